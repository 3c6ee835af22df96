//! Putting an event's courses together, each with its leaderboards and its worth.

use std::collections::{BTreeMap, BTreeSet};

use pulsegrid_shared::protocol::{COURSE_WORTH, DailySeeds, EventCourse, EventLeaderboard};
use pulsegrid_shared::run::{Mode, Variant};
use pulsegrid_shared::{Difficulty, LeaderboardId};

use super::Events;
use crate::event_points::{PointsSource, worth};
use crate::http::Result;
use crate::modes;
use crate::picked::Picked;
use crate::secrets::random;
use crate::store::{CourseToAdd, EventToAdd, Packed, StoredSubject};

impl Events {
    /// Every way to play a new course of this mode, as a daily has.
    pub(super) async fn fresh_course(&self, mode: Mode, seeds: DailySeeds) -> Result<Vec<Picked>> {
        self.songs.generators.run(move || modes::of(mode).daily_courses(seeds)).await
    }

    /// Gives the event one more course. `ways` has at least one way to play it.
    pub(super) async fn add_course(
        &self,
        mut event: EventToAdd,
        ways: Vec<Picked>,
        attempts: Option<u8>,
    ) -> Result<EventToAdd> {
        let job = move || add_course(&mut event, ways, attempts).map(|()| event);
        self.songs.generators.run(job).await
    }
}

fn add_course(event: &mut EventToAdd, ways: Vec<Picked>, attempts: Option<u8>) -> Result<()> {
    let (first, position) = (ways[0].summary.clone(), event.programme.courses.len() as u8);
    let is_secret = first.mode.has_secret_course();
    let attempts = if is_secret { Some(1) } else { attempts };
    let difficulties: BTreeSet<_> = ways.iter().map(|way| way.summary.difficulty).collect();
    let lanes: BTreeSet<_> = ways.iter().map(|way| way.summary.variant.lanes).collect();
    let variant = match lanes.len() {
        1 => first.variant,
        _ => Variant { lanes: Default::default(), ..first.variant },
    };
    // A leaderboard names its song, so nobody may be able to work out its id before the event opens.
    let leaderboard_ids: BTreeMap<_, _> =
        difficulties.iter().map(|&difficulty| (difficulty, LeaderboardId(random()))).collect();
    let mut leaderboards = Vec::new();
    for (&difficulty, &id) in &leaderboard_ids {
        let division = difficulty.filter(|_| difficulties.len() > 1);
        let (slot, worth) = (position.into(), worth(COURSE_WORTH, division));
        let perfect_score = ways[0].course.content().perfect_score();
        event.sources.push((
            event.id,
            id,
            PointsSource { slot, part: slot, division, worth, perfect_score },
        ));
        leaderboards.push(EventLeaderboard { id, difficulty, worth, score: None });
    }
    for Picked { mut summary, course } in ways {
        summary.leaderboard_id = leaderboard_ids[&summary.difficulty];
        event.courses.push(CourseToAdd {
            position,
            subject: StoredSubject {
                variant: variant.clone(),
                is_of_event: true,
                ..StoredSubject::of(&summary)
            },
            summary,
            course: Packed::course(&course)?,
            attempts,
            secret_until: is_secret.then_some(event.ends_at),
        });
    }
    if difficulties.len() > 1 {
        event.programme.divisions = Difficulty::ALL.into();
    }
    let course = EventCourse {
        mode: first.mode,
        song: first.song,
        variant,
        beat: first.beat,
        lanes: lanes.into_iter().collect(),
        leaderboards,
        attempts,
        attempts_used: 0,
    };
    event.programme.parts.push(course.title().into());
    event.programme.courses.push(course);
    Ok(())
}
