//! Decides what music is playing: a run's song, a preview, or the title track.

use std::sync::Arc;

use pulsegrid_shared::run::Rate;
use pulsegrid_shared::{ComposedId, Millis, SongId};

use crate::platform::Moment;
use crate::platform::audio::{Audio, Timeline, Track};
use crate::platform::task::Task;
use crate::services::settings::{Settings, Timing};
use crate::services::song::{self, Song};

/// Behind the menus, music is this loud beside a run's.
const MENU_VOLUME: f32 = 0.6;
/// A beat's pulse falls to a third in this long.
const PULSE_SECONDS: f32 = 0.16;
/// A preview starts once its track has this much beyond its starting point.
const PREVIEW_AHEAD: Millis = Millis(1500);

/// A hit sound answers a press, so no offset can bring it forward. Later than this it only misleads.
const LATEST_HIT_SOUND: Millis = Millis(100);

/// Why a song is playing.
#[derive(Clone, Copy, PartialEq)]
enum Role {
    Run,
    /// Behind a menu, where it starts again at its end.
    Background,
    /// The same, with a click on its beats, which no other screen keeps.
    BeatCheck,
}

struct Playing {
    song: Arc<Song>,
    timeline: Timeline,
    role: Role,
}

/// The service that plays music.
pub(crate) struct Music {
    audio: Audio,
    /// What plays behind the menus when nothing else does.
    pub(crate) title_track: Option<ComposedId>,
    timing: Timing,
    playing: Option<Playing>,
    /// A composed track that is wanted, and the work of making it.
    composing: Option<(ComposedId, Task<anyhow::Result<Arc<Song>>>)>,
    /// What to play as soon as enough of its sound is there, and from where.
    next: Option<(Arc<Song>, Millis, Role)>,
}

impl Music {
    pub(crate) fn new(audio: Audio) -> Self {
        let (title_track, timing, playing, composing, next) = Default::default();
        Self { audio, title_track, timing, playing, composing, next }
    }

    pub(crate) fn audio(&self) -> &Audio {
        &self.audio
    }

    pub(crate) fn configure(&mut self, settings: &Settings) {
        // The ear hears the square of a slider's position as even steps.
        let gain = |volume: u16| (f32::from(volume) / 100.0).powi(2) * 1.25;
        let Settings { sound, timing, .. } = settings;
        let hits = if timing.audio.get() > LATEST_HIT_SOUND { 0 } else { sound.hit_volume };
        let music = gain(sound.music_volume).min(1.0);
        self.audio.set_gains(music, gain(hits), gain(sound.menu_volume));
        self.audio.set_output(&sound.device, sound.buffer_frames.into());
        self.audio.keeps_pitch = sound.keep_pitch;
        self.timing.clone_from(&settings.timing);
    }

    /// Plays a run's song once, so that the player hears its start at `zero`.
    pub(crate) fn perform(&mut self, song: &Arc<Song>, zero: Moment, rate: Rate) {
        self.stop();
        song.track.mark_attacks(song.analysis.onsets.iter().map(|onset| onset.time));
        self.start(Arc::clone(song), Timeline { zero, rate }, Role::Run);
    }

    /// Plays a track as it is, with no offset, to measure one by.
    pub(crate) fn play_bare(&mut self, track: Arc<Track>, zero: Moment) {
        self.stop();
        self.audio.play(track, Timeline { zero, rate: Rate::NORMAL }, Millis::ZERO, 1.0);
    }

    /// Fills `out` with the mono samples that have just been heard, and gives their rate.
    pub(crate) fn recent(&self, now: Moment, out: &mut [f32]) -> Option<u32> {
        let Playing { song, timeline, .. } = self.playing.as_ref()?;
        Some(song.track.before(timeline.time_at(now), out))
    }

    /// Plays a song behind the menus, from its liveliest part.
    pub(crate) fn preview(&mut self, song: &Arc<Song>) {
        (self.composing, self.next) = (None, None);
        if !self.is_previewing(song.id) {
            self.next = Some((Arc::clone(song), song.liveliest(), Role::Background));
        }
    }

    /// Plays a passage with its clicks. If one is playing already, this carries on from there.
    pub(crate) fn check_beat(&mut self, passage: Arc<Song>, now: Moment) {
        let checking = self.playing.as_ref().filter(|playing| playing.role == Role::BeatCheck);
        let from = checking.map_or(Millis::ZERO, |playing| playing.timeline.time_at(now));
        (self.composing, self.next) = (None, Some((passage, from, Role::BeatCheck)));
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
        self.next.take_if(|(.., role)| *role == Role::BeatCheck);
        let is_on = self.playing.as_ref().is_some_and(|playing| playing.role == Role::Background);
        if !is_on && self.next.is_none() && self.composing.is_none() {
            self.title_track.into_iter().for_each(|id| self.preview_composed(id));
        }
    }

    pub(crate) fn stop(&mut self) {
        (self.playing, self.composing, self.next) = (None, None, None);
        self.audio.stop();
    }

    /// 1 on a beat of the music, falling to 0.
    pub(crate) fn pulse(&self, now: Moment) -> f32 {
        let since_beat = self.playing.as_ref().and_then(|Playing { song, timeline, .. }| {
            let (beats, time) =
                (&song.analysis.beats, timeline.time_at(now + self.timing.visual.get()));
            let last = beats.partition_point(|beat| beat.time <= time).checked_sub(1)?;
            Some(time - beats[last].time)
        });
        since_beat.map_or(0.0, |since| (-since.0 as f32 / 1000.0 / PULSE_SECONDS).exp())
    }

    pub(crate) fn update(&mut self, now: Moment) {
        if let Some(result) = self.composing.as_mut().and_then(|(_, task)| task.poll()) {
            self.composing = None;
            // A track that cannot be composed says why when it is chosen.
            if let Ok(song) = result {
                self.preview(&song);
            }
        }
        if let Some(playing) = &mut self.playing {
            playing.timeline.zero = self.audio.heard_zero().unwrap_or(playing.timeline.zero);
            let Playing { song, timeline, role } = playing;
            if *role != Role::Run && timeline.time_at(now) > song.analysis.duration {
                self.next.get_or_insert((Arc::clone(song), Millis::ZERO, *role));
            }
        }
        if let Some((song, from, role)) =
            self.next.take_if(|(song, from, _)| song.track.has(*from + PREVIEW_AHEAD))
        {
            self.start(song, Timeline::through(from, now, Rate::NORMAL), role);
        }
    }

    fn start(&mut self, song: Arc<Song>, timeline: Timeline, role: Role) {
        let own = self.timing.song(song.id).0 * 100 / i32::from(timeline.rate.percent());
        let lead = self.timing.audio.get() + Millis(own);
        let volume = if role == Role::Background { MENU_VOLUME } else { 1.0 };
        self.audio.play(Arc::clone(&song.track), timeline, lead, volume);
        self.playing = Some(Playing { song, timeline, role });
    }

    fn is_previewing(&self, id: SongId) -> bool {
        let is_it = |playing: &Playing| playing.role == Role::Background && playing.song.id == id;
        self.playing.as_ref().is_some_and(is_it)
    }
}
