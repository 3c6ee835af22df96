//! Moving a run through its song: starting, skipping, pausing, resuming and looping.

use pulsegrid_shared::Millis;
use pulsegrid_shared::run::Aid;

use super::{Play, Stage};
use crate::platform::Moment;
use crate::platform::audio::{SongClock, Timeline};
use crate::screens::Context;
use crate::services::profile::ProgressEvent;

/// A resumed run is counted in from this number.
const COUNT_FROM: f32 = 3.0;
/// A skipped intro is taken up this long before the first note.
const SKIP_LEAVES: Millis = Millis(2500);
/// A skip is offered while it would save this much.
const WORTH_SKIPPING: Millis = Millis(2000);

impl Play {
    /// Starts the clock and the music, with run time zero at `zero`.
    pub(super) fn start_at(&mut self, zero: Moment, context: &mut Context) {
        let rate = self.rate();
        tracing::info!("{} starts in {} ms", self.request.title, zero.since(Moment::now()).0);
        (self.clock, self.stage) = (SongClock::new(zero, rate, context.now), Stage::Running);
        match &self.request.song {
            Some(song) => context.music.perform(song, zero, rate),
            None => context.music.ensure_background(),
        }
    }

    /// When run time is zero, for a run alone that starts now.
    pub(super) fn own_start(&self, context: &Context) -> Moment {
        // A ticket whose first reply was lost has had its clock running since then.
        if let Ok(ranked) = &self.ranking
            && ranked.ticket.elapsed > Millis::ZERO
        {
            return context.now - ranked.ticket.elapsed;
        }
        let (practice, pacing) = (self.request.practice, self.field.pacing());
        let (from, wait) =
            practice.from.map_or((Millis::ZERO, pacing.lead_in), |from| (from, pacing.run_up));
        // Music that is sent early needs that much longer, or its first moments would be lost.
        let offset = context.settings().timing.audio.get().max(Millis::ZERO);
        let wait = if self.request.song.is_some() { wait + offset } else { wait };
        Timeline::through(from, context.now + wait, self.rate()).zero
    }

    /// Where skipping the intro would lead, if there is enough of it left.
    pub(super) fn skip_target(&self) -> Option<Millis> {
        let (start, _) = self.course.content().span()?;
        let target = start - self.rate().to_run_time(SKIP_LEAVES);
        let is_worth_it = self.clock.time().max(self.resumes_at) + WORTH_SKIPPING < target;
        (is_worth_it && !self.racing && self.is_running()).then_some(target)
    }

    /// Nothing is judged in an intro, so the run stays ranked.
    pub(super) fn skip_intro(&mut self, context: &mut Context) {
        if let Some(target) = self.skip_target() {
            self.start_at(Timeline::through(target, context.now, self.rate()).zero, context);
        }
    }

    pub(super) fn may_pause(&self) -> bool {
        !self.racing && (self.ranking.is_err() || self.field.pacing().ranked_may_pause)
    }

    pub(super) fn pause(&mut self, context: &mut Context) {
        if self.request.song.is_some() {
            context.music.stop();
        }
        self.resumes_at = self.resumes_at.max(self.clock.time());
        if self.resumes_at > Millis::ZERO {
            self.run.note_aid(Aid::Pause);
        }
        tracing::info!("paused at {} ms", self.resumes_at.0);
        self.stage = Stage::Paused(context.now);
    }

    pub(super) fn resume(&mut self, context: &mut Context) {
        let reached = context.now + self.field.pacing().run_up;
        self.start_at(Timeline::through(self.resumes_at, reached, self.rate()).zero, context);
    }

    /// Falls from 3 to 0 through the run-up to where the run was paused.
    pub(super) fn count_in(&self) -> Option<f32> {
        let run_up = self.rate().to_run_time(self.field.pacing().run_up).0;
        let left = (self.resumes_at - self.clock.time()).0.min(run_up);
        (left > 0 && self.is_running()).then(|| COUNT_FROM * left as f32 / run_up as f32)
    }

    pub(super) fn course_end(&self) -> Millis {
        self.course.content().span().map_or(Millis::ZERO, |(_, end)| end)
    }

    /// Says how the pass went, and starts the next.
    pub(super) fn restart_loop(&mut self, context: &mut Context) {
        self.passes += 1;
        let (tally, before) = (self.run.finish(|_| {}).1.tally, self.request.practice.rate);
        let mut news = format!("pass {}: {}", self.passes, tally.headline());
        if tally.is_clean() {
            context.profile.record(ProgressEvent::CleanPass);
            self.request.practice.rate = self.request.practice.next_rate();
        }
        if self.request.practice.rate != before {
            news += &format!(", and clean; now at {}%", self.request.practice.rate.percent());
        }
        context.notify(&news);
        self.run = self.request.practice.recorder(&self.course);
        self.field = Self::field_for(&self.course, &self.request, self.racing, context);
        self.resumes_at = Millis::MIN;
        self.start_at(self.own_start(context), context);
    }
}
