//! Opus, which symphonia demuxes but does not decode. Surround sound is several mono or stereo
//! streams in each packet (RFC 7845, section 5.1.1).

use opus_rs::OpusDecoder;
use symphonia::core::audio::Channels;
use symphonia::core::codecs::audio::AudioCodecParameters;
use symphonia::core::packet::Packet;

use crate::audio::AudioError;

/// A packet lasts at most 120 ms.
const MAX_PACKET_FRAMES: usize = 5760;

/// For 1 to 8 channels: where each plane, in symphonia's order, stands in Opus's order.
const CHANNEL_ORDERS: [&[usize]; 8] = [
    &[0],
    &[0, 1],
    &[0, 2, 1],
    &[0, 1, 2, 3],
    &[0, 2, 1, 3, 4],
    &[0, 2, 1, 5, 3, 4],
    &[0, 2, 1, 6, 5, 3, 4],
    &[0, 2, 1, 7, 5, 6, 3, 4],
];

pub(super) struct Opus {
    /// Each stream's decoder and its number of channels.
    streams: Vec<(OpusDecoder, usize)>,
    channels: Channels,
    /// For each plane, which of the streams' channels fills it.
    sources: Vec<usize>,
    frames_to_skip: usize,
    /// The factor that the header asks to have every sample multiplied by.
    gain: f32,
    interleaved: Vec<f32>,
}

impl Opus {
    pub(super) const SAMPLE_RATE: u32 = 48_000;

    pub(super) fn new(
        parameters: &AudioCodecParameters,
        delay: Option<u32>,
    ) -> Result<Self, AudioError> {
        let channels = parameters.channels.clone().ok_or(AudioError::Damaged)?;
        let count = channels.count();
        let header = parameters.extra_data.as_deref().unwrap_or_default();
        let (stream_count, stereo_count, sources) = match header.get(18..) {
            Some([1, streams, stereo, table @ ..]) if table.len() >= count => {
                let sources = CHANNEL_ORDERS[count - 1].iter().map(|&at| table[at].into());
                (*streams, *stereo, sources.collect())
            }
            _ if count <= 2 => (1, count as u8 - 1, (0..count).collect()),
            _ => return Err(AudioError::UnsupportedCodec),
        };
        if !(1..=count).contains(&stream_count.into()) {
            return Err(AudioError::Damaged);
        }
        let streams = (0..stream_count)
            .map(|stream| {
                let width = if stream < stereo_count { 2 } else { 1 };
                let decoder = OpusDecoder::new(Self::SAMPLE_RATE as i32, width);
                Ok((decoder.map_err(|_| AudioError::Damaged)?, width))
            })
            .collect::<Result<_, AudioError>>()?;
        // MP4's form of the header has version 0, and the other order of bytes.
        let number =
            if header.get(8) == Some(&0) { u16::from_be_bytes } else { u16::from_le_bytes };
        let field =
            |at: usize| header.get(at..).and_then(<[u8]>::first_chunk).map_or(0, |it| number(*it));
        let decibels = f32::from(field(16).cast_signed()) / 256.0;
        Ok(Self {
            streams,
            channels,
            sources,
            frames_to_skip: delay.unwrap_or(field(10).into()) as usize,
            gain: libm::powf(10.0, decibels / 20.0),
            interleaved: vec![0.0; 2 * MAX_PACKET_FRAMES],
        })
    }

    pub(super) fn channels(&self) -> &Channels {
        &self.channels
    }

    pub(super) fn decode(&mut self, packet: &Packet, planes: &mut Vec<Vec<f32>>) -> Option<()> {
        let length = frames_in(&packet.data)?.min(MAX_PACKET_FRAMES);
        let skipped = self.frames_to_skip.min(length);
        self.frames_to_skip -= skipped;
        let kept = skipped..length.saturating_sub(packet.trim_end.get() as usize).max(skipped);
        planes.resize(self.sources.len(), Vec::new());
        for plane in planes.iter_mut() {
            plane.clear();
            plane.resize(kept.len(), 0.0);
        }
        let (mut rest, mut first_channel) = (&packet.data[..], 0);
        let last = self.streams.len() - 1;
        for (index, (decoder, width)) in self.streams.iter_mut().enumerate() {
            let bytes = if index == last { rest.to_vec() } else { take_delimited(&mut rest)? };
            let samples = &mut self.interleaved[..length * *width];
            decoder.decode(&bytes, length, samples).ok()?;
            for (plane, source) in planes.iter_mut().zip(&self.sources) {
                if (first_channel..first_channel + *width).contains(source) {
                    for (sample, frame) in plane.iter_mut().zip(kept.clone()) {
                        *sample = self.gain * samples[frame * *width + source - first_channel];
                    }
                }
            }
            first_channel += *width;
        }
        Some(())
    }
}

/// How many frames a packet decodes to, which Matroska does not say (RFC 6716, section 3.1).
fn frames_in(packet: &[u8]) -> Option<usize> {
    let first = usize::from(*packet.first()?);
    let each = match first >> 3 {
        mode @ 0..12 => [480, 960, 1920, 2880][mode % 4],
        mode @ 12..16 => 480 << (mode % 2),
        mode => 120 << (mode % 4),
    };
    let count = match first & 3 {
        0 => 1,
        1 | 2 => 2,
        _ => usize::from(packet.get(1)? & 0x3f),
    };
    Some(each * count)
}

/// Takes a self-delimited packet off the front and returns it as an ordinary one, which is the
/// same less its last frame's length (RFC 6716, appendix B).
fn take_delimited(bytes: &mut &[u8]) -> Option<Vec<u8>> {
    let whole = *bytes;
    // The bytes that the ordinary header accounts for, and the frames that it gives no length.
    let (mut known_bytes, mut unknown_frames) = (0, 1);
    match bytes.split_off_first()? & 3 {
        0 => {}
        1 => unknown_frames = 2,
        2 => known_bytes = take_length(bytes)?,
        _ => {
            let layout = *bytes.split_off_first()?;
            let mut has_padding = layout & 0x40 != 0;
            while has_padding {
                let padding = *bytes.split_off_first()?;
                known_bytes += usize::from(padding.min(254));
                has_padding = padding == 255;
            }
            let frames = usize::from(layout & 0x3f);
            if layout & 0x80 == 0 {
                unknown_frames = frames;
            } else {
                for _ in 1..frames {
                    known_bytes += take_length(bytes)?;
                }
            }
        }
    }
    let header = &whole[..whole.len() - bytes.len()];
    let body_length = known_bytes + unknown_frames * take_length(bytes)?;
    Some([header, bytes.split_off(..body_length)?].concat())
}

fn take_length(bytes: &mut &[u8]) -> Option<usize> {
    let first = usize::from(*bytes.split_off_first()?);
    Some(if first < 252 { first } else { first + 4 * usize::from(*bytes.split_off_first()?) })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_delimited_packet_loses_only_its_extra_length() {
        let cases: [(&[u8], &[u8]); 5] = [
            (&[0, 2, 7, 8, 99], &[0, 7, 8]),
            (&[1, 1, 7, 8, 99], &[1, 7, 8]),
            (&[2, 1, 2, 7, 8, 9, 99], &[2, 1, 7, 8, 9]),
            (&[3, 0x42, 1, 1, 7, 8, 0, 99], &[3, 0x42, 1, 7, 8, 0]),
            (&[3, 0x82, 2, 1, 7, 8, 9, 99], &[3, 0x82, 2, 7, 8, 9]),
        ];
        for (mut delimited, ordinary) in cases {
            assert_eq!(take_delimited(&mut delimited).as_deref(), Some(ordinary));
            assert_eq!(delimited, [99]);
        }
        assert_eq!(take_delimited(&mut &[0, 9, 1][..]), None);
    }
}
