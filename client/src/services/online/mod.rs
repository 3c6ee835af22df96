//! Talking to a server: requests, signing in, unsent runs and rooms. Bots use the same code.

mod account;
mod api;
mod checkpoints;
mod connection;
mod event_api;
pub(crate) mod fixtures;
mod hosting;
mod invite;
mod keys;
mod link;
mod newer;
mod nodes;
mod outbox;
mod presence;
mod ranked_run;
mod retrier;
mod room;
mod room_api;
mod room_inquiry;
mod room_socket;
mod scores;
mod server_clock;
mod servers;
mod session;
mod song_api;
mod target;
#[cfg(all(test, feature = "embedded-server"))]
pub(crate) mod tests;
mod tickets;

pub(crate) use account::Owner;
pub(crate) use api::{Api, Failure, persist};
pub(crate) use checkpoints::Counting;
pub(crate) use connection::Connection;
pub(crate) use event_api::StandingsListing;
pub(crate) use invite::{Invite, PASTED_CHARS, TypedRoom, typed_server};
pub(crate) use link::{ChartLink, Destination, Link};
pub(crate) use newer::KnownItems;
pub(crate) use outbox::Answer;
pub(crate) use ranked_run::RankedRun;
pub(crate) use room::{RoomEvent, RoomLink};
pub(crate) use scores::{Listing, PageRequest};
pub(crate) use servers::Servers;
pub(crate) use session::{AnonymousConnection, Session, SignInError};
pub(crate) use target::Target;
pub(crate) use tickets::ticket_day;
