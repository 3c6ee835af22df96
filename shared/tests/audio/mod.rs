//! Decoding, analysis and charts, tried on sounds that the tests make themselves.

mod charts;
mod files;
mod formats;
mod hearing;
mod pulse;
mod recordings;

pub(crate) use charts::style_gaps;
