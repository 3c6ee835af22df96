//! The rhythm mode's part of the play screen.

use std::sync::Arc;

use macroquad::prelude::{Color, Rect, vec2};
use pulsegrid_shared::Millis;
use pulsegrid_shared::rhythm::{self, Chart, Lane, NoteState};
use pulsegrid_shared::run::{Judge, Judgment, State};

use super::approach::Approach;
use super::feedback::Feedback;
use super::fingers;
use super::highway::Highway;
use super::road::{self, Road};
use crate::game::Context;
use crate::platform::input::Event;
use crate::screens::{Actions, Field, Pacing};
use crate::song::Song;
use crate::synth::Cue;
use crate::ui::backdrop::Scene;
use crate::ui::format::Percent;
use crate::ui::theme::{GOLD, LARGE, NIGHT, TEXT};
use crate::ui::{Canvas, Colors, Style};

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
    /// Whether it shows someone else's run, which no key or finger plays.
    is_watched: bool,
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
            is_watched: false,
        }
    }

    pub(crate) fn watched(chart: &Chart, song: Option<Arc<Song>>) -> Self {
        Self { is_watched: true, ..Self::new(chart, song) }
    }

    fn is_touched(&self, context: &Context) -> bool {
        context.controls.is_touch && !self.is_watched
    }

    fn road(&self, context: &Context, breath: f32) -> Road {
        Road::on(&context.page, breath, self.is_touched(context))
    }
}

impl Field for RhythmField {
    fn pacing(&self) -> Pacing {
        let lead_in = (TIME_TO_FIRST_NOTE - self.first_note).max(Millis(600));
        Pacing { lead_in, run_up: Millis(2000), ranked_may_pause: true, counts_unfinished: false }
    }

    fn rivals_area(&self, context: &Context) -> Rect {
        if context.page.is_tall {
            Rect::new(8.0, 322.0, 236.0, 250.0)
        } else if self.is_touched(context) {
            Rect::new(8.0, 112.0, 270.0, 250.0)
        } else {
            Rect::new(24.0, 188.0, 290.0, 304.0)
        }
    }

    fn scene(&self) -> Scene {
        road::SCENE
    }

    fn handle(&mut self, event: &Event, _: &Judge, _: &Context) -> Actions {
        let Event::Lane { lane, down, at } = *event else { return Actions::new() };
        self.held[lane.index()] = down;
        let action = if down { rhythm::Action::Down(lane) } else { rhythm::Action::Up(lane) };
        Actions::from_iter([(at, action.into())])
    }

    fn update(&mut self, judge: &Judge, time: Millis, context: &Context) {
        let State::Rhythm(state) = judge.state() else { return };
        let notes = state.chart().notes();
        let first = notes.partition_point(|note| note.time + self.longest_hold < time);
        let begun = notes[first..]
            .iter()
            .zip(&state.states()[first..])
            .take_while(|(note, _)| note.time <= time);
        let holding =
            begun.filter(|(_, state)| **state == NoteState::Holding).map(|(note, _)| note.lane);
        self.feedback.grind(holding, self.road(context, 0.0), lane_colors(context), context.now);
    }

    fn react(&mut self, judgment: Judgment, _: &Judge, context: &mut Context) {
        let Judgment::Rhythm(judgment) = judgment else { return };
        match judgment {
            rhythm::Judgment::Hit { .. } => {
                self.combo += 1;
                context.audio().cue(Cue::Hit);
            }
            rhythm::Judgment::Kept { .. } => self.combo += 1,
            _ if std::mem::take(&mut self.combo) >= MOURNED_COMBO => context.audio().cue(Cue::Miss),
            _ => {}
        }
        self.feedback.add(
            judgment,
            self.combo,
            self.road(context, 0.0),
            lane_colors(context),
            context.now,
        );
    }

    fn draw(&self, canvas: &mut Canvas, judge: &Judge, time: Millis, context: &Context) {
        let State::Rhythm(state) = judge.state() else { return };
        let (road, play, tally) =
            (self.road(context, canvas.breath), &context.settings().play, state.tally());
        let approach = Approach::new(
            time,
            state.chart().difficulty(),
            state.rate(),
            play.scroll_speed,
            play.perspective,
        );
        let highway = Highway { road, approach, judge: state };
        road.draw(canvas);
        highway.draw_beats(canvas, self.song.as_ref().map_or(&[], |song| &song.analysis.beats));
        self.feedback.draw_behind(canvas, road, judge.standing().combo);
        let is_touched = self.is_touched(context);
        if is_touched {
            fingers::draw_pads(canvas, road, self.held);
        }
        let has_keys = !context.controls.is_touch && !self.is_watched;
        highway.draw_receptors(canvas, self.held, has_keys.then_some(&context.controls));
        highway.draw_notes(canvas, self.longest_hold);
        self.feedback.draw_in_front(canvas, road);
        let at = road.view.point(0.0, 1.0) + vec2(0.0, if has_keys { 94.0 } else { 44.0 });
        self.feedback.draw_timing_bar(canvas, at, state.windows());
        let at = vec2(context.page.size.x - 32.0, 88.0);
        canvas.halo(at - vec2(40.0, 0.0), vec2(120.0, 44.0), NIGHT);
        canvas.text(Percent(tally.accuracy), at, Style::new(LARGE, TEXT).bold().right());
        if judge.is_over() && tally.is_full_combo() {
            let (at, age) =
                (road.view.point(0.0, 0.43) - vec2(0.0, 84.0), time - state.chart().end());
            canvas.faded(age.0 as f32 / 250.0, |canvas| {
                canvas.halo(at, vec2(420.0, 90.0), NIGHT);
                canvas.lettering("Full combo", at, Style::new(52.0, GOLD).centered());
            });
        }
    }
}

fn lane_colors(context: &Context) -> [Color; Lane::COUNT] {
    Colors::new(context.profile().theme, context.settings().display.palette).lanes
}
