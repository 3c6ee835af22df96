//! Deciding when the sound drops out often enough to need a larger buffer.

use pulsegrid_shared::Millis;

use crate::platform::Moment;

/// This many gaps within this long are more than a passing hiccup.
const TOO_MANY: (u32, Millis) = (4, Millis(10_000));
/// A device that has just been opened again has gaps while it settles.
const SETTLING: Millis = Millis(2000);
/// About 85 ms. With more, hit sounds would come too late to be of use.
const LARGEST_BUFFER_FRAMES: u16 = 4096;

/// Counts the recent gaps in the music.
#[derive(Default)]
pub(crate) struct Dropouts {
    /// The device's own count, as it was last seen.
    seen: u32,
    /// How many gaps there have been since `since`.
    recent: u32,
    since: Moment,
}

impl Dropouts {
    /// Gives a larger buffer than `buffer_frames` if one is needed. `gaps` is the device's count,
    /// which starts again with each song.
    pub(crate) fn larger_buffer(
        &mut self,
        gaps: u32,
        buffer_frames: u16,
        now: Moment,
    ) -> Option<u16> {
        let new = gaps.saturating_sub(std::mem::replace(&mut self.seen, gaps));
        if new == 0 || now < self.since {
            return None;
        }
        if self.recent == 0 || now > self.since + TOO_MANY.1 {
            (self.recent, self.since) = (0, now);
        }
        self.recent += new;
        if self.recent < TOO_MANY.0 || buffer_frames >= LARGEST_BUFFER_FRAMES {
            return None;
        }
        (self.recent, self.since) = (0, now + SETTLING);
        Some((2 * buffer_frames).min(LARGEST_BUFFER_FRAMES))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The buffers that are asked for in two minutes with a gap every `apart` milliseconds.
    fn raised(apart: i32) -> Vec<u16> {
        let (mut dropouts, mut buffers) = (Dropouts::default(), vec![512]);
        for time in (0..120_000).step_by(20) {
            let (gaps, now) = ((time / apart) as u32, Moment(0) + Millis(time));
            buffers.extend(dropouts.larger_buffer(gaps, buffers[buffers.len() - 1], now));
        }
        buffers
    }

    #[test]
    fn frequent_gaps_double_the_buffer_up_to_a_limit_and_rare_ones_do_not() {
        assert_eq!(raised(500), [512, 1024, 2048, 4096]);
        assert_eq!(raised(6000), [512]);
    }
}
