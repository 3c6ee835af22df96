//! What a mode gives the play screen.

use std::sync::Arc;

use arrayvec::ArrayVec;
use macroquad::math::Rect;
use pulsegrid_shared::Millis;
use pulsegrid_shared::run::{Action, Content, Course, Judge, Judgment};

use crate::game::Context;
use crate::platform::Moment;
use crate::platform::input::Event;
use crate::puzzle::PuzzleField;
use crate::rhythm::RhythmField;
use crate::screens::flow::Offer;
use crate::song::Song;
use crate::ui::Canvas;
use crate::ui::backdrop::Scene;

/// What one event does. The most is a drag across every node of a board.
pub(crate) type Actions = ArrayVec<(Moment, Action), 20>;

pub(crate) struct Pacing {
    /// How long to wait before run time zero when playing alone.
    pub(crate) lead_in: Millis,
    /// How far back a paused run is taken up.
    pub(crate) run_up: Millis,
    /// Whether a ranked run may pause, and so become unranked.
    pub(crate) ranked_may_pause: bool,
    /// Whether a run that is given up still earns what it has done.
    pub(crate) counts_unfinished: bool,
}

pub(crate) trait Field {
    fn pacing(&self) -> Pacing;

    fn scene(&self) -> Scene;

    /// Where a race's standings go.
    fn rivals_area(&self, context: &Context) -> Rect;

    /// Turns an event into actions, each with the moment that it happened.
    fn handle(&mut self, event: &Event, judge: &Judge, context: &Context) -> Actions;

    fn uses_hints(&self) -> bool {
        false
    }

    /// Called once a frame while the run goes on.
    fn update(&mut self, _: &Judge, _time: Millis, _: &Context) {}

    /// Shows and sounds a judgment.
    fn react(&mut self, judgment: Judgment, judge: &Judge, context: &mut Context);

    fn draw(&self, canvas: &mut Canvas, judge: &Judge, time: Millis, context: &Context);
}

pub(super) fn for_course(course: &Course, offer: &Offer, context: &Context) -> Box<dyn Field> {
    match course.content() {
        Content::Rhythm(chart) => Box::new(RhythmField::new(chart, offer.song.clone())),
        Content::Puzzle(set) => Box::new(
            PuzzleField::new(set, offer.pick.is_none(), context.controls.device)
                .with_ghost(offer.ghost.is_some()),
        ),
    }
}

/// A field for a run that someone else is playing.
pub(in crate::screens) fn field_to_watch(
    course: &Course,
    song: Option<Arc<Song>>,
) -> Box<dyn Field> {
    match course.content() {
        Content::Rhythm(chart) => Box::new(RhythmField::watched(chart, song)),
        Content::Puzzle(set) => Box::new(PuzzleField::watched(set)),
    }
}
