//! The row of switches with which a player overrules the beat that was heard, and checks it by ear.

use std::sync::Arc;

use pulsegrid_shared::audio::{BeatFix, Tempo};

use crate::platform::task::Task;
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

    /// The correction after a press of it.
    pub(super) fn applied_to(self, fix: BeatFix) -> BeatFix {
        let (tempo, is_shifted) = (fix.tempo(), fix.is_shifted());
        let toggled = |wanted| if tempo == wanted { Tempo::AsHeard } else { wanted };
        match self {
            Self::Shift => BeatFix::new(tempo, !is_shifted),
            Self::Half => BeatFix::new(toggled(Tempo::Half), is_shifted),
            Self::Double => BeatFix::new(toggled(Tempo::Double), is_shifted),
            Self::Click => fix,
        }
    }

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

/// The metronome, with which a beat is checked.
#[derive(Default)]
pub(super) struct Metronome {
    is_clicking: bool,
    /// 1 on a beat of the music, falling to 0.
    pulse: f32,
    clicking: Task<Arc<Song>>,
}

impl Metronome {
    pub(super) fn toggle(&mut self, song: &Arc<Song>, context: &mut Context) {
        if self.is_clicking { self.stop_click(song, context) } else { self.start_click(song) }
    }

    pub(super) fn start_click(&mut self, song: &Arc<Song>) {
        (self.is_clicking, self.clicking) = (true, Task::spawn(song::with_click(Arc::clone(song))));
    }

    /// Plays the song as any menu does.
    pub(super) fn stop_click(&mut self, song: &Arc<Song>, context: &mut Context) {
        (self.is_clicking, self.clicking) = (false, Task::default());
        context.music.preview(song);
    }

    pub(super) fn update(&mut self, context: &mut Context) {
        self.pulse = context.music.pulse(context.now);
        if let Some(passage) = self.clicking.poll() {
            context.music.check_beat(passage, context.now);
        }
    }

    pub(super) fn button(&self, switch: Switch, fix: BeatFix) -> Node {
        let is_on = match switch {
            Switch::Shift => fix.is_shifted(),
            Switch::Half => fix.tempo() == Tempo::Half,
            Switch::Double => fix.tempo() == Tempo::Double,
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
