//! Writes what a network is shown for an audio file, as little-endian `f32`s, to standard output.
//!
//! Usage: `training_data listener|charter FILE`

use std::error::Error;
use std::fs::File;
use std::io::Write;

use pulsegrid_shared::audio::{Decoder, training};

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let open = |path: &str| Decoder::open(File::open(path)?);
    let numbers = match &arguments[..] {
        [network, path] if network == "listener" => training::listener_inputs(open(path)?)?,
        [network, path] if network == "charter" => training::charter_inputs(open(path)?)?,
        _ => return Err("usage: training_data listener|charter FILE".into()),
    };
    let bytes: Vec<u8> = numbers.into_iter().flat_map(f32::to_le_bytes).collect();
    Ok(std::io::stdout().write_all(&bytes)?)
}
