//! The two small networks that are built in. docs/contributor/charts.md says what they learned from.

mod charter;
mod dense;
mod listener;
mod stack;

pub(super) use charter::{CHARTER_INPUTS, chart_odds};
pub(super) use listener::{Listener, OUTPUTS, Output};
