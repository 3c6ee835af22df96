//! Bare MP3 and MP2 frames. Each has its own rate and channels, which may change, and stray bytes
//! can look like one. Looking a few frames ahead tells a change from a stray.

use std::collections::VecDeque;

use symphonia::core::audio::layouts::{CHANNEL_LAYOUT_MONO, CHANNEL_LAYOUT_STEREO};
use symphonia::core::codecs::audio::AudioCodecParameters;
use symphonia::core::codecs::audio::well_known::{CODEC_ID_MP1, CODEC_ID_MP2, CODEC_ID_MP3};
use symphonia::core::packet::Packet;
use symphonia::core::units::Duration;

/// Frames to hold: more than an encoder's padding can fill.
const LOOK_AHEAD: usize = 10;

/// Frames in a row that must agree on new settings.
const AGREEING_FRAMES: usize = 4;

/// What a decoder cannot change from one frame to the next.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Settings {
    /// 3 for MPEG-1, 2 for MPEG-2 and 0 for MPEG-2.5.
    version: u8,
    layer: u8,
    rate_index: u8,
    is_mono: bool,
}

impl Settings {
    /// The demuxer has checked the frame's header.
    fn of(frame: &Packet) -> Self {
        let [_, a, b, c] = *frame.data.first_chunk().unwrap_or(&[0; 4]);
        Self {
            version: a >> 3 & 3,
            layer: 4 - (a >> 1 & 3),
            rate_index: b >> 2 & 3,
            is_mono: c >> 6 == 3,
        }
    }

    fn frame_length(self) -> Duration {
        Duration::new(match (self.layer, self.version) {
            (1, _) => 384,
            (2, _) | (_, 3) => 1152,
            _ => 576,
        })
    }

    pub(super) fn parameters(self) -> AudioCodecParameters {
        let rate = [44_100, 48_000, 32_000, 0][usize::from(self.rate_index)];
        let codec = match self.layer {
            1 => CODEC_ID_MP1,
            2 => CODEC_ID_MP2,
            _ => CODEC_ID_MP3,
        };
        let mut parameters = AudioCodecParameters::new();
        parameters
            .for_codec(codec)
            .with_sample_rate(rate / [4, 4, 2, 1][usize::from(self.version)])
            .with_channels(if self.is_mono { CHANNEL_LAYOUT_MONO } else { CHANNEL_LAYOUT_STEREO });
        parameters
    }
}

#[derive(Default)]
pub(super) struct Frames {
    ahead: VecDeque<Packet>,
    current: Option<Settings>,
    /// Whether there is more audio than the encoder's header says, so that none of it is padding.
    has_overrun: bool,
}

/// What the next frame turned out to be.
pub(super) enum Frame {
    Stray,
    /// With its settings, if they are new.
    Audio(Packet, Option<Settings>),
}

impl Frames {
    pub(super) fn has_room(&self) -> bool {
        self.ahead.len() < LOOK_AHEAD
    }

    pub(super) fn push(&mut self, frame: Packet) {
        self.ahead.push_back(frame);
    }

    /// There must be no room, or no more frames to push.
    pub(super) fn pop(&mut self) -> Option<Frame> {
        let is_far_from_end = !self.has_room();
        let mut frame = self.ahead.pop_front()?;
        let settings = Settings::of(&frame);
        let is_new = self.current != Some(settings);
        let agreeing = self.ahead.iter().take_while(|next| Settings::of(next) == settings);
        if is_new && 1 + agreeing.count() < AGREEING_FRAMES {
            return Some(Frame::Stray);
        }
        self.current = Some(settings);
        self.has_overrun |= is_far_from_end && frame.trim_end > Duration::ZERO;
        let length = settings.frame_length().saturating_sub(frame.trim_start);
        frame.trim_end = if self.has_overrun { Duration::ZERO } else { frame.trim_end.min(length) };
        frame.dur = length.saturating_sub(frame.trim_end);
        Some(Frame::Audio(frame, is_new.then_some(settings)))
    }
}
