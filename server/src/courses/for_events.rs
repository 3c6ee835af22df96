//! From a pick of an event's course to that course.

use pulsegrid_shared::protocol::{CourseSummary, ErrorCode, EventCourse, EventPhase};
use pulsegrid_shared::{Difficulty, EventId, LaneCount, PlayerId, Timestamp};

use super::Courses;
use crate::http::{Refusal, Result};
use crate::picked::Picked;

/// The fields of a [`Pick::Event`](pulsegrid_shared::protocol::Pick::Event).
pub(super) struct EventPick {
    pub(super) event: EventId,
    pub(super) position: u8,
    pub(super) difficulty: Option<Difficulty>,
    pub(super) lanes: LaneCount,
    pub(super) practice: bool,
}

pub(crate) fn no_such_event() -> Refusal {
    Refusal::new(ErrorCode::NotFound, "there is no such event")
}

impl Courses {
    /// One of an event's courses and the event's phase, unless it has not opened.
    pub(crate) async fn listed_in_event(
        &self,
        event: EventId,
        position: u8,
        now: Timestamp,
    ) -> Result<(EventCourse, EventPhase)> {
        let (summary, programme) = self.store.event(event, now).await?.ok_or_else(no_such_event)?;
        if summary.phase == EventPhase::Upcoming {
            return Err(Refusal::new(ErrorCode::WrongPhase, "the event has not opened yet"));
        }
        let course = programme.courses.into_iter().nth(position.into());
        let missing = || Refusal::new(ErrorCode::NotFound, "the event has no such course");
        Ok((course.ok_or_else(missing)?, summary.phase))
    }

    pub(super) async fn of_event(
        &self,
        player: PlayerId,
        EventPick { event, position, difficulty, lanes, practice }: EventPick,
        now: Timestamp,
    ) -> Result<Picked> {
        let (listed, phase) = self.listed_in_event(event, position, now).await?;
        if phase != EventPhase::Open && !practice {
            let message = "the event has ended; its courses can still be practised";
            return Err(Refusal::new(ErrorCode::WrongPhase, message));
        }
        if phase == EventPhase::Open && practice && listed.mode.has_secret_course() {
            let attempts = self.store.event_attempts(player, event).await?;
            if attempts.iter().all(|&(tried, _)| tried != position) {
                let noun = listed.mode.course_noun();
                let message = format!("this {noun} is a secret until you have had your attempt");
                return Err(Refusal::new(ErrorCode::Forbidden, message));
            }
        }
        let leaderboard = match &listed.leaderboards[..] {
            [only] => Some(only),
            several => several.iter().find(|one| one.difficulty == difficulty),
        };
        let lanes = match listed.lanes[..] {
            [only] => Some(only),
            _ => listed.lanes.contains(&lanes).then_some(lanes),
        };
        let Some((leaderboard, lanes)) = leaderboard.zip(lanes) else {
            let message = "choose a difficulty from 0 to 4, and 4, 6 or 8 lanes";
            return Err(Refusal::new(ErrorCode::Malformed, message));
        };
        let id = self.store.event_course(leaderboard.id, lanes).await?;
        let course = self.stored(id).await?;
        let (leaderboard_id, song, beat) = (leaderboard.id, listed.song, listed.beat);
        let summary =
            CourseSummary { leaderboard_id, song, beat, ..CourseSummary::of(id, &course) };
        Ok(Picked { summary, course })
    }
}
