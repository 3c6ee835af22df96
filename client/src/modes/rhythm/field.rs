//! The rhythm mode's part of the play screen.

use std::sync::Arc;

use pulsegrid_shared::rhythm::{self, Chart, Lane, NoteState};
use pulsegrid_shared::run::{Action, Judge, Judgment, State};
use pulsegrid_shared::words::Percent;
use pulsegrid_shared::{Difficulty, LaneCount, Millis};

use super::approach::Approach;
use super::feedback::Feedback;
use super::fingers::{self, Fingers};
use super::highway::Highway;
use super::road::{self, Road};
use crate::platform::Moment;
use crate::platform::audio::Cue;
use crate::platform::input::{Event, Touch};
use crate::ruleset::{Actions, Areas, Field, FieldContext, FieldSetup, Pacing};
use crate::services::song::Song;
use crate::ui::backdrop::Scene;
use crate::ui::prelude::*;

/// The first note comes no sooner than this after the screen does.
const TIME_TO_FIRST_NOTE: Millis = Millis(3000);
/// Losing a combo of at least this length makes a sound.
const LONG_COMBO: u32 = 10;

/// The road, its notes, and the keys or fingers that play them.
pub(super) struct RhythmField {
    lanes: LaneCount,
    fingers: Fingers,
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
    pub(super) fn new(chart: &Chart, setup: FieldSetup) -> Self {
        Self {
            lanes: chart.lanes(),
            fingers: Fingers::default(),
            song: setup.song,
            first_note: chart.start(),
            longest_hold: chart.notes().iter().map(|note| note.hold).max().unwrap_or_default(),
            held: [false; Lane::COUNT],
            combo: 0,
            feedback: Feedback::new(),
            is_watched: setup.is_watched,
        }
    }

    fn is_touched(&self, context: &FieldContext) -> bool {
        context.controls.is_touch && !self.is_watched
    }

    fn road(&self, context: &FieldContext, breath: f32) -> Road {
        Road::new(context, self.lanes, breath, self.is_touched(context))
    }
}

impl Field for RhythmField {
    fn pacing(&self) -> Pacing {
        let lead_in = (TIME_TO_FIRST_NOTE - self.first_note).max(Millis(600));
        Pacing { lead_in, run_up: Millis(2000), ranked_may_pause: true, counts_unfinished: false }
    }

    fn areas(&self, context: &FieldContext) -> Areas {
        let (rivals, notices) = match (context.page.is_tall, self.is_touched(context)) {
            (true, _) => {
                (Rect::new(8.0, 322.0, 236.0, 250.0), Rect::new(40.0, 116.0, 640.0, 190.0))
            }
            (false, true) => {
                (Rect::new(8.0, 112.0, 270.0, 250.0), Rect::new(440.0, 12.0, 400.0, 160.0))
            }
            (false, false) => {
                (Rect::new(24.0, 188.0, 290.0, 304.0), Rect::new(440.0, 12.0, 400.0, 160.0))
            }
        };
        // A flat road reaches the top of the page, so notices stand beside it where there is room.
        let is_flat = self.road(context, 0.0).taper < 1.0 || context.settings.field.upscroll;
        let has_room = !context.page.is_tall && !self.is_touched(context);
        let notices =
            if is_flat && has_room { Rect::new(964.0, 380.0, 304.0, 200.0) } else { notices };
        Areas { rivals, notices, buttons: &[] }
    }

    fn scene(&self) -> Scene {
        road::SCENE
    }

    fn handle(&mut self, event: &Event, _: &Judge, context: &FieldContext) -> Actions {
        let (road, mut actions) = (Road::new(context, self.lanes, 0.0, true), Actions::new());
        let mut act = |at, lane: Lane, down| {
            self.held[lane.index()] = down;
            actions.push((
                at,
                if down { rhythm::Action::Down(lane) } else { rhythm::Action::Up(lane) }.into(),
            ));
        };
        match *event {
            Event::Lane { lane, down, at } if lane < self.lanes.get() => {
                act(at, Lane::ALL[lane], down)
            }
            Event::Finger { id, action: action @ (Touch::Press | Touch::Release), at, when } => {
                // A press by a finger that is down already means that its release was lost.
                self.fingers.lift(id).into_iter().for_each(|lane| act(when, lane, false));
                if action == Touch::Press
                    && let Some(lane) = self.fingers.press(id, at, road, context.page)
                {
                    tracing::debug!("press of lane {} by a finger", lane.index());
                    act(when, lane, true);
                }
            }
            Event::FocusLost => {
                self.fingers.lift_all().for_each(|lane| act(context.now, lane, false))
            }
            _ => {}
        }
        actions
    }

    fn clear_held(&mut self) {
        (self.held, self.fingers) = Default::default();
    }

    fn releases(&self, now: Moment) -> Actions {
        let idle = self.lanes.iter().filter(|lane| !self.held[lane.index()]);
        idle.map(|lane| (now, rhythm::Action::Up(lane).into())).collect()
    }

    fn show_action(&mut self, action: Action) {
        if let Action::Rhythm(action @ (rhythm::Action::Down(lane) | rhythm::Action::Up(lane))) =
            action
        {
            self.held[lane.index()] = action == rhythm::Action::Down(lane);
        }
    }

    fn update(&mut self, judge: &Judge, time: Millis, context: &FieldContext) {
        let State::Rhythm(state) = judge.state() else { return };
        let notes = state.chart().notes();
        let first = notes.partition_point(|note| note.time + self.longest_hold < time);
        let begun = notes[first..]
            .iter()
            .zip(&state.states()[first..])
            .take_while(|(note, _)| note.time <= time);
        let holding =
            begun.filter(|(_, state)| **state == NoteState::Holding).map(|(note, _)| note.lane);
        self.feedback.spark_holds(holding, self.road(context, 0.0), context.now);
    }

    fn react(&mut self, judgment: Judgment, _: &Judge, context: &FieldContext) {
        let Judgment::Rhythm(judgment) = judgment else { return };
        match judgment {
            rhythm::Judgment::Hit { .. } => {
                self.combo += 1;
                context.cue(Cue::Hit);
            }
            rhythm::Judgment::Kept { .. } => self.combo += 1,
            _ if std::mem::take(&mut self.combo) >= LONG_COMBO => context.cue(Cue::Miss),
            _ => {}
        }
        let road = self.road(context, 0.0);
        self.feedback.add(judgment, self.combo, road, context.now);
    }

    fn draw(&self, canvas: &mut Canvas, judge: &Judge, time: Millis, context: &FieldContext) {
        let State::Rhythm(state) = judge.state() else { return };
        let (road, play, tally) =
            (self.road(context, canvas.breath), &context.settings.play, state.tally());
        let look = &context.settings.field;
        let pace = if look.same_speed {
            Difficulty::ALL[4]
        } else {
            state.chart().window_set().difficulty()
        };
        let approach = Approach::new(time, pace, state.rate(), play.scroll_speed, play.perspective);
        let beats = match (state.chart().beats(), &self.song) {
            ([], Some(song)) => &song.analysis.beats,
            (own, _) => own,
        };
        let highway = Highway { road, approach, judge: state, beats, look };
        if look.background_dim > 0 {
            let night = canvas.colors.theme.night;
            canvas.rect(context.page.bounds(), night.fade(f32::from(look.background_dim) / 100.0));
        }
        road.draw(canvas);
        highway.draw_beats(canvas);
        self.feedback.draw_behind(canvas, road, judge.standing().combo, look);
        let is_touched = self.is_touched(context);
        if is_touched {
            fingers::draw_pads(canvas, road, self.held);
        }
        let has_keys = !context.controls.is_touch && !self.is_watched;
        highway.draw_receptors(canvas, self.held, has_keys.then_some(context.controls));
        highway.draw_notes(canvas, self.longest_hold);
        road.draw_cover(canvas, f32::from(look.lane_cover) / 100.0);
        self.feedback.draw_in_front(canvas, road);
        let at = road.at(0.0, 1.0)
            + road.onward() * if has_keys { 98.0 } else { road.note_radii().y + 24.0 };
        self.feedback.draw_timing_bar(canvas, at, state.windows());
        let at = vec2(context.page.size.x - 32.0, 88.0);
        canvas.halo(at - vec2(40.0, 0.0), vec2(120.0, 44.0), NIGHT);
        canvas.text(Percent(tally.accuracy), at, Style::new(LARGE, TEXT).bold().right());
        if judge.is_over() && tally.is_full_combo() {
            let (at, age) = (road.at(0.0, 0.43) - vec2(0.0, 84.0), time - state.chart().end());
            canvas.faded(age.0 as f32 / 250.0, |canvas| {
                canvas.halo(at, vec2(420.0, 90.0), NIGHT);
                canvas.lettering("Full combo", at, Style::new(52.0, GOLD).centered());
            });
        }
    }
}

#[cfg(test)]
mod tests {
    use pulsegrid_shared::Difficulty;
    use pulsegrid_shared::run::Rate;

    use super::*;
    use crate::modes::rhythm::chart_of;
    use crate::services::profile::fixtures;
    use crate::ui::Page;

    #[test]
    fn each_finger_presses_the_lane_under_it_at_its_own_time_until_it_lifts() {
        use Touch::{Move, Press, Release};
        use rhythm::Action::{Down, Up};
        let ((mut context, _folder), (_, course)) =
            (crate::app::offline(), fixtures::chart(0, Difficulty::ALL[0]));
        context.page = Page::of(vec2(390.0, 844.0));
        let touches = [
            (1, Press, -5.0, 1400.0),
            (2, Press, 400.0, 900.0),
            (3, Press, 400.0, 300.0),
            // A slide keeps its lane, and a lane is held until its last finger lifts.
            (1, Move, 700.0, 200.0),
            (4, Press, 410.0, 1100.0),
            (2, Release, 400.0, 900.0),
            (1, Release, 700.0, 200.0),
            (3, Release, 400.0, 1100.0),
        ];
        let finger =
            |(when, (id, action, x, y))| Event::Finger { id, action, at: vec2(x, y), when };
        let events = (0..).map(Moment).zip(touches).map(finger).chain([Event::FocusLost]);
        let mut field = RhythmField::new(chart_of(&course), FieldSetup::default());
        let judge = Judge::new(&course, Rate::NORMAL);
        let actions: Vec<_> =
            events.flat_map(|event| field.handle(&event, &judge, &context.for_field())).collect();
        let [left, right] = [Lane::ALL[0], Lane::ALL[4]];
        let expected = [
            (0, Down(left)),
            (1, Down(right)),
            (4, Down(right)),
            (6, Up(left)),
            (context.now.0, Up(right)),
        ];
        assert_eq!(actions, expected.map(|(at, action)| (Moment(at), action.into())));
    }
}
