//! The row of switches with which a player overrules the beat that was heard, and checks it by ear.

use std::sync::Arc;

use pulsegrid_shared::audio::{BeatFix, Tempo};
use pulsegrid_shared::rhythm::ChartError;

use super::ChartRow;
use crate::platform::task::{self, Task};
use crate::screens::Context;
use crate::services::song::{self, Song};
use crate::ui::prelude::*;

/// One of the switches.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Switch {
    Shift,
    Half,
    Double,
    Click,
}

impl Switch {
    pub(super) const ALL: [Self; 4] = [Self::Shift, Self::Half, Self::Double, Self::Click];

    /// Its button, and its hint.
    pub(super) fn names(self) -> (&'static str, &'static str) {
        match self {
            Self::Shift => ("Beat +½", "Move the beat by half"),
            Self::Half => ("BPM ÷2", "Halve the tempo"),
            Self::Double => ("BPM ×2", "Double the tempo"),
            Self::Click => ("Metronome", "Hear a click on each beat"),
        }
    }
}

/// A song on another beat, with its charts.
type Charted = (Arc<Song>, Vec<ChartRow>);

/// What the switches are set to, and the work that they have started.
pub(super) struct BeatSwitches {
    /// What the player has asked for. The charts follow a moment later.
    fix: BeatFix,
    is_clicking: bool,
    /// 1 on a beat of the music, falling to 0.
    pulse: f32,
    charting: Task<Result<Charted, ChartError>>,
    clicking: Task<Arc<Song>>,
}

impl BeatSwitches {
    pub(super) fn new(song: &Song) -> Self {
        let (charting, clicking) = Default::default();
        Self { fix: song.beat(), is_clicking: false, pulse: 0.0, charting, clicking }
    }

    pub(super) fn press(&mut self, switch: Switch, song: &Arc<Song>, context: &mut Context) {
        let (tempo, is_shifted) = (self.fix.tempo(), self.fix.is_shifted());
        let toggled = |wanted| if tempo == wanted { Tempo::AsHeard } else { wanted };
        self.fix = match switch {
            Switch::Shift => BeatFix::new(tempo, !is_shifted),
            Switch::Half => BeatFix::new(toggled(Tempo::Half), is_shifted),
            Switch::Double => BeatFix::new(toggled(Tempo::Double), is_shifted),
            Switch::Click if self.is_clicking => return self.stop_click(song, context),
            Switch::Click => return self.start_click(song),
        };
        let (song, fix) = (Arc::clone(song), self.fix);
        self.charting = Task::spawn(task::blocking(move || {
            let song = song.with_beat(fix);
            ChartRow::all(&song, None).map(|charts| (song, charts))
        }));
    }

    fn start_click(&mut self, song: &Arc<Song>) {
        (self.is_clicking, self.clicking) = (true, Task::spawn(song::with_click(Arc::clone(song))));
    }

    /// Plays the song as any menu does.
    pub(super) fn stop_click(&mut self, song: &Arc<Song>, context: &mut Context) {
        (self.is_clicking, self.clicking) = (false, Task::default());
        context.music.preview(song);
    }

    /// Whether the charts on the screen are not yet those of the beat that was asked for.
    pub(super) fn is_ahead_of(&self, song: &Song) -> bool {
        self.fix != song.beat()
    }

    /// Gives the song and its charts once they are on the new beat.
    pub(super) fn update(&mut self, shown: &Song, context: &mut Context) -> Option<Charted> {
        self.pulse = context.music.pulse(context.now);
        if let Some(passage) = self.clicking.poll() {
            context.music.check_beat(passage, context.now);
        }
        let (song, charts) = match self.charting.poll()? {
            Ok(charted) => charted,
            Err(error) => {
                self.fix = shown.beat();
                context.notify(&format!("the beat is unchanged: {error}"));
                return None;
            }
        };
        context.settings_mut().timing.set_beat(song.id, song.beat());
        self.start_click(&song);
        Some((song, charts))
    }

    pub(super) fn button(&self, switch: Switch) -> Node {
        let is_on = match switch {
            Switch::Shift => self.fix.is_shifted(),
            Switch::Half => self.fix.tempo() == Tempo::Half,
            Switch::Double => self.fix.tempo() == Tempo::Double,
            Switch::Click => self.is_clicking,
        };
        let ((label, hint), pulse) = (switch.names(), self.pulse);
        let color = if is_on { GOLD } else { CYAN };
        button(label, color).hint(hint).painted_lit(move |canvas, area, is_lit| {
            canvas.plate(area, color, is_lit);
            // The metronome's lamp keeps time, for a player who cannot hear it.
            let keeps_time = switch == Switch::Click && !canvas.limits.reduced_motion;
            let width = if keeps_time { 16.0 + 64.0 * pulse } else { 40.0 };
            if is_on {
                let lamp =
                    Rect::new(area.center().x - width / 2.0, area.bottom() - 7.0, width, 3.0);
                canvas.rect(lamp, GOLD);
            }
        })
    }
}
