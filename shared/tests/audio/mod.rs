//! Decoding, analysis and charts, tried on sounds that the tests make themselves.

mod charts;
mod ffmpeg;
mod files;
mod formats;
mod hearing;
mod identity;
mod pulse;
mod recordings;
mod tags;
mod untidy;

pub(crate) use charts::style_gaps;
