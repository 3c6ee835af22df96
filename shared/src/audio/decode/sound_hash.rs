//! Which song a file is, from its packets and without decoding them.

use std::io::{Read, Seek};

use symphonia::core::audio::Channels;

use super::demuxer::{AudioPacket, Stream};
use super::packets::Packets;
use super::source::Source;
use super::{check_length, contain_panic};
use crate::SoundHash;
use crate::audio::AudioError;

/// The same for all files that differ only in their tags and covers. It takes about a twentieth of
/// the time that decoding does, so it also refuses hours of sound in a small file long before that would.
pub fn sound_hash(file: impl Read + Seek + Send + 'static) -> Result<SoundHash, AudioError> {
    let source = Source::new(file)?;
    contain_panic(|| {
        let (mut packets, mut seconds) = (Packets::open(source)?, 0.0);
        let mut hasher = SoundHasher::new();
        while let Some(packet) = packets.next_packet()? {
            seconds += packet.seconds;
            check_length(seconds)?;
            hasher.add(&packet);
        }
        Ok(hasher.finish())
    })
}

/// Hashes all that decides what is heard. Scores are kept under the result, so it must never change.
struct SoundHasher {
    /// The packets' bytes, one after the other.
    audio: blake3::Hasher,
    /// How to decode them.
    layout: blake3::Hasher,
    is_continuous: bool,
}

impl SoundHasher {
    fn new() -> Self {
        let layout = blake3::Hasher::new_derive_key("pulsegrid sound");
        Self { audio: blake3::Hasher::new(), layout, is_continuous: false }
    }

    fn add(&mut self, AudioPacket { packet, starts, hole, .. }: &AudioPacket) {
        if let Some(Stream { parameters, delay, is_continuous }) = starts {
            let setup = parameters.extra_data.as_deref().unwrap_or_default();
            self.layout.update(format!("stream {}\n", parameters.codec).as_bytes());
            self.add_numbers(&[
                self.audio.count(),
                parameters.sample_rate.unwrap_or(0).into(),
                parameters.channels.as_ref().map_or(0, |channels| channels.count() as u64),
                parameters.channels.as_ref().map_or(0, surround_positions),
                // Other containers may state any depth for a codec that has none.
                parameters.bits_per_sample.filter(|_| *is_continuous).unwrap_or(0).into(),
                parameters.frames_per_block.unwrap_or(0),
                delay.unwrap_or(0).into(),
                setup.len() as u64,
            ]);
            self.layout.update(setup);
            self.is_continuous = *is_continuous;
        }
        if !self.is_continuous {
            let length = packet.data.len() as u64;
            self.add_numbers(&[length, *hole, packet.trim_start.get(), packet.trim_end.get()]);
        }
        self.audio.update(&packet.data);
    }

    fn add_numbers(&mut self, numbers: &[u64]) {
        for number in numbers {
            self.layout.update(&number.to_le_bytes());
        }
    }

    fn finish(mut self) -> SoundHash {
        SoundHash(self.layout.update(self.audio.finalize().as_bytes()).finalize().into())
    }
}

/// The speakers decide how more than two channels are mixed down, and nothing about one or two.
fn surround_positions(channels: &Channels) -> u64 {
    match channels {
        Channels::Positioned(positions) if channels.count() > 2 => positions.bits(),
        _ => 0,
    }
}
