//! Pulsegrid's server: accounts, songs, tickets, verified scores, leaderboards, the daily, events
//! and races.
//!
//! [`Server::bind`] opens the data folder and the port; [`Server::serve`] answers until told to stop.
//! An [`Operator`] works on the same folder, whether or not a server is running.
//!
//! Each feature is a module with a state of its own, built in `app` from the services that it needs.
//! A module imports only those before it in the list that `tests/layers.rs` checks.

mod accounts;
mod addresses;
#[cfg(feature = "webhook")]
mod announcer;
mod app;
mod auth;
#[cfg(feature = "bench")]
pub mod bench;
mod cache;
mod clock;
mod config;
mod courses;
#[cfg(any(feature = "https", feature = "s3", feature = "webhook"))]
mod cryptography;
mod daily;
mod event_points;
mod events;
mod handle;
mod http;
mod leaderboards;
mod limits;
mod listener;
mod modes;
mod operator;
mod past_runs;
mod picked;
mod players;
mod private_files;
mod races;
mod recounts;
mod replays;
mod rooms;
mod runs;
mod seasons;
mod secrets;
mod server;
mod skill;
mod skill_points;
mod skill_rating;
mod songs;
mod store;
#[cfg(test)]
mod tests;
mod tickets;
mod timers;
mod uptime;
mod web;
mod workers;

pub use config::{Config, HttpsConfig, StartError};
pub use handle::ServerHandle;
pub use operator::{AddedSongs, FlaggedRun, Operator, OperatorError};
pub use server::Server;
