//! The commands that open no window, run as another program would run them.

mod failures;
mod offline;
mod online;
#[path = "../support/mod.rs"]
mod support;
