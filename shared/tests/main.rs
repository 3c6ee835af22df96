//! The tests of the crate's public API. They are one program, so that they share all cores.

mod audio;
mod copying;
mod fuzz_seeds;
mod import;
mod packing;
mod puzzle;
mod replay_file;
mod rhythm;
