//! The rhythm mode's part of the play screen.

use std::sync::Arc;

use macroquad::prelude::{Rect, vec2};
use pulsegrid_shared::Millis;
use pulsegrid_shared::rhythm::{self, Chart, Lane};
use pulsegrid_shared::run::{Action, Judge, Judgment, State};

use super::feedback::Feedback;
use super::highway::{Highway, VIEW};
use crate::game::Context;
use crate::platform::Moment;
use crate::platform::input::Event;
use crate::screens::{Field, Pacing};
use crate::song::Song;
use crate::synth::Cue;
use crate::ui::backdrop::Scene;
use crate::ui::theme::{BODY, SCREEN, TEXT};
use crate::ui::{Canvas, Page, Style, format};

/// The first note comes no sooner than this after the screen does.
const TIME_TO_FIRST_NOTE: Millis = Millis(3000);
/// Losing a combo this long is worth a sound.
const MOURNED_COMBO: u32 = 10;

pub(crate) struct RhythmField {
    song: Option<Arc<Song>>,
    first_note: Millis,
    longest_hold: Millis,
    held: [bool; Lane::COUNT],
    combo: u32,
    feedback: Feedback,
}

impl RhythmField {
    pub(crate) fn new(chart: &Chart, song: Option<Arc<Song>>) -> Self {
        Self {
            song,
            first_note: chart.start(),
            longest_hold: chart.notes().iter().map(|note| note.hold).max().unwrap_or_default(),
            held: [false; Lane::COUNT],
            combo: 0,
            feedback: Feedback::new(),
        }
    }
}

impl Field for RhythmField {
    fn pacing(&self) -> Pacing {
        let lead_in = (TIME_TO_FIRST_NOTE - self.first_note).max(Millis(600));
        Pacing { lead_in, run_up: Millis(2000), ranked_may_pause: true, counts_unfinished: false }
    }

    fn rivals_area(&self, _: &Page) -> Rect {
        Rect::new(24.0, 182.0, 290.0, 260.0)
    }

    fn scene(&self) -> Scene {
        Scene {
            horizon: VIEW.vanishing.y,
            sun_radius: 104.0,
            brightness: 0.62,
            speed: vec2(0.0, 2.2),
        }
    }

    fn handle(&mut self, event: &Event, _: &Judge, _: &Context) -> Vec<(Moment, Action)> {
        let Event::Lane { lane, down, at } = *event else { return Vec::new() };
        self.held[lane.index()] = down;
        let action = if down { rhythm::Action::Down(lane) } else { rhythm::Action::Up(lane) };
        vec![(at, action.into())]
    }

    fn react(&mut self, judgment: Judgment, _: &Judge, context: &mut Context) {
        let Judgment::Rhythm(judgment) = judgment else { return };
        self.feedback.add(judgment, context.now);
        match judgment {
            rhythm::Judgment::Hit { .. } => {
                self.combo += 1;
                context.audio().cue(Cue::Hit);
            }
            rhythm::Judgment::Kept { .. } => self.combo += 1,
            _ if std::mem::take(&mut self.combo) >= MOURNED_COMBO => context.audio().cue(Cue::Miss),
            _ => {}
        }
    }

    fn draw(&self, canvas: &mut Canvas, judge: &Judge, time: Millis, context: &Context) {
        let State::Rhythm(state) = judge.state() else { return };
        let (highway, now) = (Highway { judge: state, time }, context.now);
        let beats = self.song.as_ref().map_or(&[][..], |song| &song.analysis.beats);
        highway.draw_road(canvas, beats, context.music.pulse(now));
        self.feedback.draw_behind(canvas, judge.standing().combo, now);
        Highway::draw_receptors(canvas, self.held, context.controls);
        highway.draw_notes(canvas, self.longest_hold);
        self.feedback.draw_in_front(canvas, state.chart().difficulty().windows(), now);
        let accuracy = format::percent(state.tally().accuracy);
        canvas.text(&accuracy, vec2(SCREEN.x - 34.0, 88.0), Style::new(BODY, TEXT).bold().right());
    }
}
