//! What the audio callback runs: it mixes music and cues, and neither locks nor allocates.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicI64, AtomicU32, AtomicU64, Ordering};

use super::stretch::Stretch;
use super::{Timeline, Track};
use crate::platform::Moment;
use crate::platform::audio::Cue;

const CUE_VOICES: usize = 24;

/// Music that starts or stops in mid-song fades for this long, so that it does not click.
const FADE_SECONDS: f32 = 0.08;
/// Sound that is this far from its steady course has had gaps, and skips to rejoin it.
const GAP_MICROS: i64 = 15_000;
/// The steady course bends by at most one part in this many, which is more than any crystal needs.
const CRYSTAL: i64 = 2000;
/// The system's clock is slow once the music has skipped this often, and back by this share in all.
///
/// Song time follows that clock, so a gap in the sound does not change it: the music only skips
/// ahead. Music that keeps skipping back is being played faster than the clock runs, which no gap
/// explains, and then the notes come slower than they should.
const OFF_SPEED: (u32, f64) = (40, 0.1);
/// The reported zero is the median of this many buffers', which sheds a late callback.
const MEASURES: usize = 7;

#[derive(Clone)]
pub(super) enum Command {
    /// `take` tells this playing of music from the ones before it.
    Play {
        track: Arc<Track>,
        timeline: Timeline,
        volume: f32,
        keeps_pitch: bool,
        take: u32,
    },
    Stop,
    /// Scales the volume of all music.
    Level(f32),
    Cue(Cue, f32),
    /// A cue that is to be heard at this moment.
    CueAt(Cue, f32, Moment),
}

/// What the callback tells the other threads.
#[derive(Default)]
pub(super) struct Report {
    /// When the music's first sample was heard. Valid for `take`.
    pub(super) zero: AtomicI64,
    pub(super) take: AtomicU32,
    /// Whether the system's clock runs slow against the device. See [`OFF_SPEED`].
    pub(super) off_speed: AtomicBool,
    pub(super) buffers: AtomicU64,
    pub(super) silent: AtomicBool,
    /// The frames in the last buffer, and the microseconds until its first was heard.
    pub(super) buffer_frames: AtomicU32,
    pub(super) latency: AtomicU32,
    /// How often that music has had to skip over a gap.
    pub(super) gaps: AtomicU32,
}

struct Music {
    track: Arc<Track>,
    /// In the track's frames. Negative before it starts.
    position: f64,
    /// The track's frames in a real second.
    pace: f64,
    /// If it keeps its pitch at another speed.
    stretch: Option<Stretch>,
    gain: f32,
    volume: f32,
    take: u32,
    began: Moment,
    zeros: [i64; MEASURES],
    /// Where zero would be with no gaps, and when that was last worked out.
    steady: (i64, Moment),
    /// How often, and by how many of the track's frames ahead in all, it has skipped.
    skips: (u32, f64),
}

pub(super) struct Deck {
    rate: f64,
    music: Option<Music>,
    fading: Option<Music>,
    /// Each cue's frames at the device's rate, in the order of `Cue::ALL`.
    cues: Vec<Vec<[f32; 2]>>,
    level: f32,
    /// A cue, the next frame of it, and its volume. The frame is negative while it waits.
    voices: [Option<(usize, i64, f32)>; CUE_VOICES],
    next_voice: usize,
}

impl Deck {
    pub(super) fn new(rate: u32, cues: Vec<Vec<[f32; 2]>>) -> Self {
        let voices = [None; CUE_VOICES];
        Self {
            rate: rate.into(),
            music: None,
            fading: None,
            cues,
            level: 1.0,
            voices,
            next_voice: 0,
        }
    }

    /// `heard` is when the next frame will reach the ear. The sender keeps every track alive, so
    /// none is freed here.
    pub(super) fn obey(&mut self, command: Command, heard: Moment) {
        match command {
            Command::Play { track, timeline, volume, keeps_pitch, take } => {
                let (zero, pace) = (timeline.zero, track.rate() * timeline.speed());
                self.obey(Command::Stop, heard);
                let position = (heard.0 - zero.0) as f64 / 1e6 * pace;
                let gain = if position > 0.0 { 0.0 } else { volume * self.level };
                let zeros = [zero.0; MEASURES];
                let is_stretched = keeps_pitch && timeline.rate != Default::default();
                self.music = Some(Music {
                    track,
                    position,
                    pace,
                    stretch: is_stretched.then(|| Stretch::new(timeline.speed())),
                    gain,
                    volume,
                    take,
                    began: heard,
                    zeros,
                    steady: (zero.0, heard),
                    skips: (0, 0.0),
                });
            }
            Command::Stop => {
                if let Some(music) = self.music.take() {
                    self.fading = Some(Music { volume: 0.0, ..music });
                }
            }
            Command::Level(level) => self.level = level,
            Command::Cue(cue, volume) => self.obey(Command::CueAt(cue, volume, heard), heard),
            Command::CueAt(cue, volume, at) => {
                let wait = ((at.0 - heard.0).max(0) as f64 / 1e6 * self.rate) as i64;
                self.voices[self.next_voice] = Some((cue as usize, -wait, volume));
                self.next_voice = (self.next_voice + 1) % CUE_VOICES;
            }
        }
    }

    /// Publishes when the music began, given that its next frame will be heard at `heard`.
    pub(super) fn measure(&mut self, heard: Moment, report: &Report) {
        report.buffers.fetch_add(1, Ordering::Relaxed);
        let Some(music) = &mut self.music else { return };
        music.zeros.rotate_right(1);
        music.zeros[0] = heard.0 - (music.position / music.pace * 1e6).round() as i64;
        let mut sorted = music.zeros;
        sorted.sort_unstable();
        let (mut zero, (steady, since)) = (sorted[MEASURES / 2], music.steady);
        let bend = (heard.0 - since.0).abs() / CRYSTAL;
        music.steady = (zero.clamp(steady - bend, steady + bend), heard);
        if (zero - steady).abs() > GAP_MICROS {
            // The notes, and any rivals, went on through the gap, so it is the music that must catch up.
            let frames = (music.zeros[0] - steady) as f64 / 1e6 * music.pace;
            music.position += frames;
            music.skips = (music.skips.0 + 1, music.skips.1 + frames);
            (zero, music.zeros, music.steady.0) = (steady, [steady; MEASURES], steady);
        }
        let played = (heard.0 - music.began.0) as f64 / 1e6 * music.pace;
        let off_speed = music.skips.0 > OFF_SPEED.0 && -music.skips.1 > played * OFF_SPEED.1;
        report.gaps.store(music.skips.0, Ordering::Relaxed);
        report.off_speed.store(off_speed, Ordering::Relaxed);
        report.zero.store(zero, Ordering::Relaxed);
        report.take.store(music.take, Ordering::Release);
    }

    pub(super) fn next_frame(&mut self) -> [f32; 2] {
        let mut mix = [0.0; 2];
        let mut add = |frame: [f32; 2], gain: f32| {
            mix = [mix[0] + frame[0] * gain, mix[1] + frame[1] * gain];
        };
        let fade = 1.0 / (FADE_SECONDS * self.rate as f32);
        for music in self.music.iter_mut().chain(&mut self.fading) {
            music.gain += (music.volume * self.level - music.gain).clamp(-fade, fade);
            let Music { track, position, .. } = music;
            let places = match &mut music.stretch {
                Some(stretch) => stretch.next(track, *position, track.rate() / self.rate),
                None => [(*position, 1.0), (0.0, 0.0)],
            };
            for (place, share) in places.into_iter().filter(|&(_, share)| share > 0.0) {
                add(interpolate(track, place), share * music.gain);
            }
            music.position += music.pace / self.rate;
        }
        self.fading.take_if(|music| music.gain <= 0.0);
        for voice in &mut self.voices {
            *voice = voice.and_then(|(cue, at, volume)| {
                if let Ok(at) = usize::try_from(at) {
                    add(*self.cues.get(cue)?.get(at)?, volume);
                }
                Some((cue, at + 1, volume))
            });
        }
        mix.map(|sample| sample.clamp(-1.0, 1.0))
    }
}

/// A Catmull-Rom curve through the four frames around `position`. It adds no delay, and since
/// `position` is kept as a fraction the music cannot drift against the device.
fn interpolate(track: &Track, position: f64) -> [f32; 2] {
    let whole = position.floor();
    let t = (position - whole) as f32;
    let frames = [-1, 0, 1, 2].map(|offset| track.frame(whole as i64 + offset));
    [0, 1].map(|side| {
        let [a, b, c, d] = frames.map(|frame| frame[side]);
        let curve = 2.0 * a - 5.0 * b + 4.0 * c - d + t * (3.0 * (b - c) + d - a);
        b + 0.5 * t * (c - a + t * curve)
    })
}

#[cfg(test)]
mod tests {
    use pulsegrid_shared::run::Rate;

    use super::*;

    #[test]
    fn a_cue_for_a_later_moment_starts_on_that_very_frame() {
        let mut deck = Deck::new(48_000, vec![vec![[0.5; 2]; 2]]);
        deck.obey(Command::CueAt(Cue::Hit, 1.0, Moment(1_010_000)), Moment(1_000_000));
        let heard: Vec<_> = (0..1000).filter(|_| deck.next_frame()[0] > 0.0).collect();
        assert_eq!(heard, [480, 481]);
    }

    /// A deck at 48 kHz, told to play a track with a click `click_at` seconds in.
    fn deck_with_click(rate: u32, click_at: usize, zero: Moment) -> Deck {
        let (track, mut writer) = Track::new(rate);
        writer.write(&vec![[0.0; 2]; rate as usize * click_at]);
        writer.write(&[[0.9; 2]; 8]);
        drop(writer);
        let mut deck = Deck::new(48_000, Vec::new());
        let timeline = Timeline { zero, rate: Rate::NORMAL };
        deck.obey(
            Command::Play { track, timeline, volume: 1.0, take: 1, keeps_pitch: false },
            Moment(0),
        );
        deck
    }

    #[test]
    fn a_sound_is_heard_at_its_song_time_whatever_the_rate() {
        for rate in [8_000, 44_100, 48_000, 192_000] {
            let mut deck = deck_with_click(rate, 30, Moment(500_000));
            let frame = (0..).find(|_| deck.next_frame()[0] > 0.4).unwrap();
            assert!((frame - 30_500 * 48_i64).abs() <= 4, "{rate} Hz: frame {frame}");
        }
    }

    #[test]
    fn after_a_gap_the_music_skips_ahead_and_song_time_is_unbroken() {
        let (mut deck, report) = (deck_with_click(44_100, 1, Moment(0)), Report::default());
        let mut heard = (0..10).chain(50..).map(|buffer| Moment(buffer * 10_000));
        let click = heard.find(|&heard| {
            deck.measure(heard, &report);
            assert_eq!(report.zero.load(Ordering::Relaxed), 0);
            (0..480).filter(|_| deck.next_frame()[0] > 0.8).count() > 0
        });
        assert_eq!(click, Some(Moment(1_000_000)));
    }

    /// Plays two minutes of 10 ms buffers, each heard when `heard` says. Gives zero and the verdict.
    fn measure_for_two_minutes(heard: impl Fn(i64) -> i64) -> (i64, bool) {
        let (mut deck, report) = (deck_with_click(8_000, 1, Moment(0)), Report::default());
        for buffer in 0..12_000 {
            deck.measure(Moment(heard(buffer)), &report);
            deck.music.as_mut().unwrap().position += 80.0;
        }
        (report.zero.into_inner(), report.off_speed.into_inner())
    }

    #[test]
    fn a_slow_crystal_is_followed_but_small_gaps_do_not_add_up() {
        let (zero, off_speed) = measure_for_two_minutes(|buffer| buffer * 10_002);
        assert!((zero - 24_000).abs() < 100 && !off_speed, "{zero}");
        let (zero, off_speed) =
            measure_for_two_minutes(|buffer| buffer * 10_000 + buffer / 100 * 5_000);
        assert!(zero < 75_000 && !off_speed, "{zero} of 600 ms of gaps");
    }

    #[test]
    fn dropouts_leave_song_time_true_and_are_no_change_of_speed() {
        // 60 ms are lost in every 260, and then half of all the time.
        for heard in [|buffer| buffer * 10_000 + buffer / 20 * 60_000, |buffer| buffer * 20_000] {
            let (zero, off_speed) = measure_for_two_minutes(heard);
            assert!(zero.abs() < 240_000_000 / CRYSTAL + GAP_MICROS && !off_speed, "{zero}");
        }
    }

    #[test]
    fn a_clock_that_runs_slow_against_the_device_is_noticed() {
        assert!(measure_for_two_minutes(|buffer| buffer * 8_000).1);
    }

    #[test]
    fn the_reported_zero_follows_the_device_and_ignores_one_late_callback() {
        let (mut deck, report) = (deck_with_click(44_100, 1, Moment(0)), Report::default());
        for buffer in 0..20 {
            let late = if buffer == 19 { 9_000 } else { 0 };
            deck.measure(Moment(buffer * 10_000 + 3_000 + late), &report);
            for _ in 0..480 {
                deck.next_frame();
            }
        }
        assert_eq!(report.zero.load(Ordering::Relaxed), 3_000);
    }
}
