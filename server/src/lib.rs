//! Pulsegrid's server: accounts, songs, tickets, verified scores, leaderboards, the daily and races.
//!
//! [`Server::bind`] opens the data folder and the port; [`Server::serve`] answers until told to stop.
//! An [`Operator`] works on the same folder, whether or not a server is running.

mod accounts;
mod addresses;
mod app;
mod arrivals;
#[cfg(feature = "bench")]
pub mod bench;
mod cache;
mod charts;
mod checkpoints;
mod clock;
mod config;
mod courses;
mod daily;
mod entrance;
mod evidence;
mod housekeeping;
mod http;
mod leaderboards;
mod limits;
mod metrics;
mod operator;
mod players;
mod private_files;
mod recent_courses;
mod replays;
mod rooms;
mod runs;
mod server;
mod songs;
mod store;
#[cfg(test)]
mod tests;
mod tickets;
mod uptime;
mod web;
mod workers;

pub use config::{Config, StartError};
pub use entrance::Entrance;
pub use operator::{FlaggedRun, Operator, OperatorError};
pub use server::Server;
