//! A small live picture of the field, played by a bot, which shows each setting as it is changed.

use pulsegrid_shared::run::{Course, Judge, Move, Rate, Skill};
use pulsegrid_shared::{LaneCount, Millis, Seed};

use crate::platform::Moment;
use crate::platform::audio::Audio;
use crate::ruleset::{Field, FieldContext, FieldSetup};
use crate::screens::Context;
use crate::ui::Cover;
use crate::ui::prelude::*;

/// It makes a mistake now and then, so that every judgment is seen.
const SKILL: Skill = Skill::per_mille(900);
/// It starts with notes on their way already.
const START: Millis = Millis(600);

struct Run {
    course: Course,
    field: Box<dyn Field>,
    judge: Judge,
    /// Those still to come, with the next one last.
    moves: Vec<Move>,
    zero: Moment,
}

/// The preview, which starts at its first update.
#[derive(Default)]
pub(super) struct Preview {
    run: Option<Run>,
    /// Its hits make no sound.
    silence: Audio,
}

impl Run {
    fn new(lanes: LaneCount, context: &Context) -> Option<Self> {
        let (mode, course) =
            context.modes.iter().find_map(|mode| Some((mode, mode.sample(lanes)?)))?;
        let mut moves = course.autoplay(SKILL, Seed(1));
        moves.reverse();
        // Lanes that are wide enough for thumbs would not fit.
        let setup = FieldSetup { is_watched: context.controls.is_touch, ..FieldSetup::default() };
        let (field, judge) = (mode.field(&course, setup), Judge::new(&course, Rate::NORMAL));
        Some(Self { course, field, judge, moves, zero: context.now - START })
    }
}

fn for_field<'a>(context: &'a Context, silence: &'a Audio) -> FieldContext<'a> {
    FieldContext { page: &Page::WIDE, audio: silence, ..context.for_field() }
}

impl Preview {
    pub(super) fn update(&mut self, context: &Context) {
        let lanes = context.profile.lanes;
        self.run.take_if(|run| run.judge.is_over() || run.course.content().lanes() != Some(lanes));
        if self.run.is_none() {
            self.run = Run::new(lanes, context);
        }
        let Some(Run { field, judge, moves, zero, .. }) = &mut self.run else { return };
        let (time, mut judgments) = (context.now.since(*zero), Vec::new());
        while let Some(next) = moves.pop_if(|next| next.at <= time) {
            // A bot's moves are never refused.
            _ = judge.apply(next, &mut |judgment| judgments.push(judgment));
            field.show_action(next.action);
        }
        judge.advance(time, &mut |judgment| judgments.push(judgment));
        let context = for_field(context, &self.silence);
        judgments.into_iter().for_each(|judgment| field.react(judgment, judge, &context));
        field.update(judge, time, &context);
    }

    /// As large as it fits at the top of `area`.
    pub(super) fn draw(&self, canvas: &mut Canvas, area: Rect, context: &Context) {
        let size = Page::WIDE.size * (area.size() / Page::WIDE.size).min_element();
        let area = Rect::new(area.center().x - size.x / 2.0, area.y, size.x, size.y);
        canvas.inset_page(Page::WIDE, area, |canvas| {
            Cover::of("").draw(canvas, Page::WIDE.bounds(), 0.5, 0.0);
            canvas.rect(Page::WIDE.bounds(), NIGHT.fade(0.45));
            if let Some(Run { field, judge, zero, .. }) = &self.run {
                field.draw(
                    canvas,
                    judge,
                    context.now.since(*zero),
                    &for_field(context, &self.silence),
                );
            }
        });
        canvas.stroke(&cut_corners(area, 1.0), 1.5, VIOLET);
    }
}
