//! The client's side of bad connections, against the real server on loopback.

mod bad_lines;
mod checkpoints;
pub(crate) mod front;
mod hosts;
mod kills;
pub(crate) mod machine;
mod nodes;
mod released;
mod tokens;
mod waiting_runs;
