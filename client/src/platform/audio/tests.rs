//! From a request to play to the samples that a device would get.

use std::process::Command as Program;
use std::sync::mpsc;

use pulsegrid_shared::audio::Decoder;
use pulsegrid_shared::run::Rate;

use super::deck::Deck;
use super::*;

const DEVICE_RATE: i64 = 48_000;

/// Stands where the device does, and so hears each frame exactly when the deck is told that it will.
struct Ear {
    audio: Audio,
    requests: mpsc::Receiver<Request>,
    deck: Deck,
    frames: i64,
}

impl Ear {
    fn new() -> Self {
        let (sender, requests) = mpsc::sync_channel(64);
        let audio = Audio { line: Some(OutputHandle(sender)), ..Audio::default() };
        Self {
            audio,
            requests,
            deck: Deck::new(DEVICE_RATE as u32, vec![vec![[0.1; 2]; 99]]),
            frames: 0,
        }
    }

    fn now(&self) -> Moment {
        Moment(self.frames * 1_000_000 / DEVICE_RATE)
    }

    /// Plays until the next loud sample, and gives its moment.
    fn next_click(&mut self) -> Moment {
        while let Ok(Request::Deck(command)) = self.requests.try_recv() {
            self.deck.obey(command, self.now());
        }
        for frame in 0..10 * DEVICE_RATE {
            if frame % 512 == 0 {
                self.deck.measure(self.now(), &self.audio.report);
            }
            self.frames += 1;
            if self.deck.next_frame()[0].abs() > 0.4 {
                return self.now();
            }
        }
        panic!("nothing was heard");
    }
}

fn click_at_three_seconds() -> Arc<Track> {
    let (track, mut writer) = Track::new(44_100);
    writer.write(&vec![[0.0; 2]; 3 * 44_100]);
    writer.write(&[[0.9; 2]; 4]);
    track
}

#[test]
fn with_an_offset_and_at_any_rate_a_sound_reaches_the_ear_at_its_song_time() {
    for (percent, offset) in [(100, 200), (100, -100), (50, 650), (135, 0), (200, 200)] {
        let (mut ear, rate, offset) =
            (Ear::new(), Rate::try_from(percent).unwrap(), Millis(offset));
        let timeline = Timeline::through(Millis(1000), Moment(0), rate);
        ear.audio.play(click_at_three_seconds(), timeline, offset, 1.0);
        let heard = ear.next_click() + offset;
        let mut clock = SongClock::new(timeline.zero, rate, Moment(0));
        clock.tick(heard, Some(ear.audio.heard_zero().unwrap()));
        assert_eq!(
            (clock.time(), clock.time_at(heard)),
            (Millis(3000), Millis(3000)),
            "{percent}%"
        );
    }
}

#[test]
fn the_callbacks_work_neither_allocates_nor_frees() {
    let (mut ear, track) = (Ear::new(), click_at_three_seconds());
    for _ in 0..3 {
        let timeline = Timeline { zero: ear.now(), rate: Rate::NORMAL };
        ear.audio.play(Arc::clone(&track), timeline, Millis::ZERO, 1.0);
        ear.audio.cue(Cue::Hit);
        let used = allocation_counter::measure(|| _ = ear.next_click());
        assert_eq!((used.count_total, used.count_current), (0, 0));
    }
}

#[test]
#[ignore = "needs ffmpeg"]
fn fifty_loops_from_a_minute_into_a_variable_bitrate_mp3_build_up_no_offset() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("clicks.mp3");
    // Noise that comes and goes varies the bitrate, under a click at each whole second.
    let sound = "aevalsrc='if(lt(mod(t,1),0.002),0.9*cos(9000*mod(t,1)),0.1*random(0)*gt(mod(t,7),4))':s=44100:d=64";
    let mut ffmpeg = Program::new("ffmpeg");
    ffmpeg.args(["-v", "error", "-f", "lavfi", "-i", sound, "-q:a", "4"]).arg(&path);
    assert!(ffmpeg.status().unwrap().success());
    let mut decoder = Decoder::open(std::fs::File::open(path).unwrap()).unwrap();
    let (track, mut writer) = Track::new(decoder.sample_rate());
    while let Some(frames) = decoder.next_frames().unwrap() {
        writer.write(frames);
    }
    drop(writer);

    let mut ear = Ear::new();
    for pass in 0..50 {
        let timeline = Timeline::through(Millis(60_200), ear.now(), Rate::NORMAL);
        ear.audio.play(Arc::clone(&track), timeline, Millis::ZERO, 1.0);
        // The last pass fades out on the rest of its click.
        let clicks = std::iter::repeat_with(|| timeline.time_at(ear.next_click()));
        assert_eq!(
            { clicks }.find(|&time| time > Millis(60_300)),
            Some(Millis(61_000)),
            "pass {pass}"
        );
    }
}

/// What the tests of screens need of a device.
impl Audio {
    pub(crate) fn lead(&self) -> Millis {
        self.lead
    }

    /// Reports the present music as heard from `zero`, or with `None` that the device has gone.
    pub(crate) fn pretend(&self, zero: Option<Moment>, off_speed: bool) {
        self.report.take.store(self.take, Ordering::Relaxed);
        self.report.zero.store(zero.unwrap_or_default().0, Ordering::Relaxed);
        self.report.silent.store(zero.is_none(), Ordering::Relaxed);
        self.report.off_speed.store(off_speed, Ordering::Relaxed);
    }

    /// Reports that the present music has had this many gaps.
    pub(crate) fn pretend_gaps(&self, gaps: u32) {
        self.report.gaps.store(gaps, Ordering::Relaxed);
    }
}
