//! Playing the song from the cursor, with a sound for each note and each beat.

use std::sync::Arc;

use pulsegrid_shared::Millis;
use pulsegrid_shared::rhythm::draft::Draft;
use pulsegrid_shared::run::Rate;

use crate::platform::Moment;
use crate::platform::audio::{Cue, SongClock, Timeline};
use crate::screens::Context;
use crate::services::song::Song;

/// In percent.
const SPEEDS: [u8; 4] = [50, 65, 80, 100];
/// Sounds are sent this long before the device needs them, so that a slow frame does not delay one.
const AHEAD: Millis = Millis(70);
/// Against the music, a hit sound must be louder here than in a run.
const HIT_VOLUME: f32 = 2.0;
const CLICK_VOLUME: f32 = 2.5;

pub(super) struct Playback {
    /// While it plays: its clock, where it started, and the first time whose sounds are not sent.
    playing: Option<(SongClock, Millis, Millis)>,
    /// An index into the speeds.
    speed: usize,
    pub(super) has_hit_sounds: bool,
    pub(super) has_metronome: bool,
}

impl Default for Playback {
    fn default() -> Self {
        Self { playing: None, speed: SPEEDS.len() - 1, has_hit_sounds: true, has_metronome: false }
    }
}

impl Playback {
    pub(super) fn is_playing(&self) -> bool {
        self.playing.is_some()
    }

    pub(super) fn rate(&self) -> Rate {
        SPEEDS[self.speed].try_into().unwrap_or_default()
    }

    pub(super) fn change_speed(&mut self, by: i32) {
        self.speed = self.speed.saturating_add_signed(by as isize).min(SPEEDS.len() - 1);
    }

    /// The song's time at a moment, if it is playing.
    pub(super) fn time_at(&self, moment: Moment) -> Option<Millis> {
        self.playing.as_ref().map(|(clock, ..)| clock.time_at(moment))
    }

    /// `from` is heard as soon as the device can, so that a note there has its sound.
    pub(super) fn play(&mut self, song: &Arc<Song>, from: Millis, context: &mut Context) {
        let start = context.now + context.audio().delay().max(Millis::ZERO) + AHEAD;
        let zero = Timeline::through(from, start, self.rate()).zero;
        self.playing =
            Some((SongClock::new(zero, self.rate(), context.now), from, from - Millis(1)));
        context.music.perform(song, zero, self.rate());
    }

    /// Says whether it was playing.
    pub(super) fn stop(&mut self, context: &mut Context) -> bool {
        self.playing.take().map(|_| context.music.stop()).is_some()
    }

    /// Sends the sounds that are due. While it plays, gives the time that is heard and the time to draw.
    pub(super) fn update(&mut self, draft: &Draft, context: &Context) -> Option<(Millis, Millis)> {
        let (rate, audio) = (self.rate(), context.audio());
        let (clock, from, unsent) = self.playing.as_mut()?;
        clock.tick(context.now, audio.heard_zero());
        let until = clock.time_at(context.now + audio.delay() + AHEAD).max(*unsent);
        // After a stall, the sounds that are already late are left out.
        let first = std::mem::replace(unsent, until).max(clock.time());
        let timeline = Timeline { zero: clock.zero(), rate };
        if self.has_hit_sounds {
            let notes = &draft.notes()[draft.notes().partition_point(|note| note.time < first)..];
            let due = &notes[..notes.partition_point(|note| note.time < until)];
            for chord in due.chunk_by(|one, next| next.time - one.time <= Millis(2)) {
                audio.cue_at(Cue::Hit, HIT_VOLUME, timeline.moment_of(chord[0].time));
            }
        }
        if self.has_metronome {
            for beat in draft.tempos().beats(first..=until - Millis(1)) {
                let volume = CLICK_VOLUME * if beat.in_bar == 0 { 1.6 } else { 1.0 };
                audio.cue_at(Cue::Move, volume, timeline.moment_of(beat.time));
            }
        }
        let shown = clock.shown(context.settings().timing.visual.get());
        Some((clock.time().max(*from), shown.max(*from)))
    }
}
