//! The puzzle's boards, rules and runs.

mod arrows;
mod boards;
mod judge;
mod planning;
mod runs;
mod support;
