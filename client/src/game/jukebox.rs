//! Decides what music is playing: a run's song, a preview, or the title track.

use std::sync::Arc;

use pulsegrid_shared::compose::ALBUM;
use pulsegrid_shared::{ComposedId, Millis, SongId};

use crate::platform::Moment;
use crate::platform::audio::Audio;
use crate::platform::task::Task;
use crate::song::{self, Song};

/// Both leave room for cues above the music.
const RUN_VOLUME: f32 = 0.8;
const MENU_VOLUME: f32 = 0.5;
/// A beat's pulse falls to a third in this long.
const PULSE_SECONDS: f32 = 0.16;
/// A preview starts once its track has this much beyond its starting point.
const PREVIEW_AHEAD: Millis = Millis(1500);

struct Playing {
    song: Arc<Song>,
    zero: Moment,
    /// Whether it is behind a menu, and so starts again at its end.
    repeats: bool,
}

pub(crate) struct Jukebox {
    audio: Audio,
    playing: Option<Playing>,
    /// A composed track that is wanted, and the work of making it.
    composing: Option<(ComposedId, Task<anyhow::Result<Arc<Song>>>)>,
    /// What to play as soon as enough of its sound is there, and from where.
    next: Option<(Arc<Song>, Millis)>,
}

impl Jukebox {
    pub(super) fn new(audio: Audio) -> Self {
        Self { audio, playing: None, composing: None, next: None }
    }

    pub(super) fn audio(&self) -> &Audio {
        &self.audio
    }

    /// Plays a run's song once, with its start at `zero`.
    pub(crate) fn perform(&mut self, song: &Arc<Song>, zero: Moment) {
        self.stop();
        self.audio.play(Arc::clone(&song.track), zero, RUN_VOLUME);
        self.playing = Some(Playing { song: Arc::clone(song), zero, repeats: false });
    }

    /// Plays a song behind the menus, from its liveliest part.
    pub(crate) fn preview(&mut self, song: &Arc<Song>) {
        (self.composing, self.next) = (None, None);
        if !self.is_previewing(song.id) {
            let liveliest = song.analysis.sections.iter().rev().max_by_key(|part| part.intensity);
            self.next = Some((Arc::clone(song), liveliest.map_or(Millis::ZERO, |part| part.start)));
        }
    }

    pub(crate) fn preview_composed(&mut self, id: ComposedId) {
        if self.is_previewing(SongId::Composed(id)) {
            (self.composing, self.next) = (None, None);
        } else if self.composing.as_ref().is_none_or(|(wanted, _)| *wanted != id) {
            (self.composing, self.next) = (Some((id, Task::spawn(song::composed(id)))), None);
        }
    }

    /// Keeps whatever is behind the menus, or else starts the title track.
    pub(crate) fn ensure_background(&mut self) {
        let repeating = self.playing.as_ref().is_some_and(|playing| playing.repeats);
        if !repeating && self.next.is_none() && self.composing.is_none() {
            self.preview_composed(ComposedId::full(ALBUM[0]));
        }
    }

    pub(crate) fn stop(&mut self) {
        (self.playing, self.composing, self.next) = (None, None, None);
        self.audio.stop();
    }

    /// 1 on a beat of the music, falling to 0.
    pub(crate) fn pulse(&self, now: Moment) -> f32 {
        let since_beat = self.playing.as_ref().and_then(|Playing { song, zero, .. }| {
            let (beats, time) = (&song.analysis.beats, now.since(*zero));
            let last = beats.partition_point(|beat| beat.time <= time).checked_sub(1)?;
            Some(time - beats[last].time)
        });
        since_beat.map_or(0.0, |since| (-since.0 as f32 / 1000.0 / PULSE_SECONDS).exp())
    }

    pub(super) fn update(&mut self, now: Moment) {
        if let Some(result) = self.composing.as_mut().and_then(|(_, task)| task.poll()) {
            self.composing = None;
            // A track that cannot be composed says why when it is chosen.
            if let Ok(song) = result {
                self.preview(&song);
            }
        }
        if let Some(playing) = &mut self.playing {
            playing.zero = self.audio.heard_zero().unwrap_or(playing.zero);
            if playing.repeats && now > playing.zero + playing.song.analysis.duration {
                self.next.get_or_insert((Arc::clone(&playing.song), Millis::ZERO));
            }
        }
        if let Some((song, from)) =
            self.next.take_if(|(song, from)| song.track.has(*from + PREVIEW_AHEAD))
        {
            self.audio.play(Arc::clone(&song.track), now - from, MENU_VOLUME);
            self.playing = Some(Playing { song, zero: now - from, repeats: true });
        }
    }

    fn is_previewing(&self, id: SongId) -> bool {
        self.playing.as_ref().is_some_and(|playing| playing.repeats && playing.song.id == id)
    }
}
