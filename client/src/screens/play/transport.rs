//! Moving a run through its song: starting, skipping, pausing, resuming and looping.

use pulsegrid_shared::Millis;
use pulsegrid_shared::rhythm::Lane;
use pulsegrid_shared::run::{Aid, Content, Tally};

use super::pause::PauseMenu;
use super::{Play, Stage, field};
use crate::game::Context;
use crate::platform::Moment;
use crate::platform::audio::{SongClock, Timeline};
use crate::platform::input::Event;
use crate::ui::format;

/// A skipped intro is taken up this long before the first note.
const SKIP_LEAVES: Millis = Millis(2500);
/// A skip is offered while it would save this much.
const WORTH_SKIPPING: Millis = Millis(2000);

impl Play {
    /// Starts the clock and the music, with run time zero at `zero`.
    pub(super) fn start_at(&mut self, zero: Moment, context: &mut Context) {
        let rate = self.offer.drill.rate;
        tracing::info!("{} starts in {} ms", self.offer.title, zero.since(Moment::now()).0);
        (self.clock, self.stage) = (SongClock::new(zero, rate, context.now), Stage::Running);
        match &self.offer.song {
            Some(song) => context.music.perform(song, zero, rate),
            None => context.music.ensure_background(),
        }
    }

    /// When run time is zero, for a run alone that starts now.
    pub(super) fn own_start(&self, context: &Context) -> Moment {
        // A ticket whose first reply was lost has had its clock running since then.
        if let Ok(entrant) = &self.ranking
            && entrant.ticket.elapsed > Millis::ZERO
        {
            return context.now - entrant.ticket.elapsed;
        }
        let (drill, pacing) = (self.offer.drill, self.field.pacing());
        let (from, wait) =
            drill.from.map_or((Millis::ZERO, pacing.lead_in), |from| (from, pacing.run_up));
        // Music that is sent early needs that much longer, or its first moments would be lost.
        let offset = context.settings().timing.audio.get().max(Millis::ZERO);
        let wait = if self.offer.song.is_some() { wait + offset } else { wait };
        Timeline::through(from, context.now + wait, drill.rate).zero
    }

    /// Where skipping the intro would lead, if there is enough of it left.
    pub(super) fn skip_target(&self) -> Option<Millis> {
        let Content::Rhythm(chart) = self.course.content() else { return None };
        let target = chart.start() - self.offer.drill.rate.to_run_time(SKIP_LEAVES);
        let is_worth_it = self.clock.time().max(self.resumes_at) + WORTH_SKIPPING < target;
        (is_worth_it && !self.racing && self.is_running()).then_some(target)
    }

    /// Nothing is judged in an intro, so the run stays ranked.
    pub(super) fn skip_intro(&mut self, context: &mut Context) {
        if let Some(target) = self.skip_target() {
            self.start_at(
                Timeline::through(target, context.now, self.offer.drill.rate).zero,
                context,
            );
        }
    }

    pub(super) fn may_pause(&self) -> bool {
        !self.racing && (self.ranking.is_err() || self.field.pacing().ranked_may_pause)
    }

    pub(super) fn pause(&mut self, context: &mut Context) {
        if self.offer.song.is_some() {
            context.music.stop();
        }
        self.resumes_at = self.resumes_at.max(self.clock.time());
        if self.resumes_at > Millis::ZERO {
            self.run.note_aid(Aid::Pause);
        }
        tracing::info!("paused at {} ms", self.resumes_at.0);
        self.stage = Stage::Paused(PauseMenu::default());
    }

    pub(super) fn resume(&mut self, context: &mut Context) {
        let reached = context.now + self.field.pacing().run_up;
        self.start_at(
            Timeline::through(self.resumes_at, reached, self.offer.drill.rate).zero,
            context,
        );
    }

    /// A hold goes on after a pause only if its lane is down again by the end of the count-in.
    pub(super) fn release_idle_lanes(&mut self, context: &Context) {
        for lane in Lane::ALL {
            if !self.held[lane.index()] {
                self.act_on(&Event::Lane { lane, down: false, at: context.now }, context);
            }
        }
    }

    pub(super) fn course_end(&self) -> Millis {
        match self.course.content() {
            Content::Rhythm(chart) => chart.end(),
            Content::Puzzle(_) => Millis::ZERO,
        }
    }

    /// Says how the pass went, and starts the next.
    pub(super) fn go_round(&mut self, context: &mut Context) {
        self.passes += 1;
        if let Tally::Rhythm(tally) = self.run.finish(|_| {}).1.tally {
            context.notify(&format!("pass {}: {}", self.passes, format::percent(tally.accuracy)));
        }
        self.run = self.offer.drill.recorder(&self.course);
        self.field = field::for_course(&self.course, &self.offer, context);
        self.resumes_at = Millis::MIN;
        self.start_at(self.own_start(context), context);
    }
}
