//! Seasons: each month's dailies and weeklies, added up as one event.

use pulsegrid_shared::protocol::{Date, EventKind, SEASON_DAILY_WORTH, SEASON_WEEKLY_WORTH};
use pulsegrid_shared::run::Mode;
use pulsegrid_shared::{Difficulty, EventId};

use crate::courses::Courses;
use crate::event_points::{PointsSource, worth};
use crate::http::Result;
use crate::secrets::derive;
use crate::store::{EventToAdd, Programme, Store};

/// Each day has this many of a season's slots: one for each mode's daily, and the rest for the
/// courses of a weekly that ends on it.
const SLOTS_A_DAY: u32 = 32;

/// The season that a day is in, which is added if it is new.
pub(crate) async fn open(store: &Store, day: Date) -> Result<EventId> {
    let first = day.first_of_month();
    let id = EventId(derive("pulsegrid season", &first.to_string()));
    if !store.has_event(id).await? {
        let dailies = Mode::ALL.map(|mode| format!("Daily {}s", mode.daily_name().to_lowercase()));
        let parts = dailies.into_iter().chain(["Weeklies".into()]).collect();
        let season = EventToAdd {
            id,
            kind: EventKind::Season,
            name: format!("{} season", written(first, "%B %Y")),
            organiser: None,
            is_private: false,
            starts_at: first.start(),
            ends_at: first.plus_days(first.days_in_month().into()).start(),
            programme: Programme { courses: Vec::new(), divisions: Difficulty::ALL.into(), parts },
            courses: Vec::new(),
            sources: Vec::new(),
        };
        store.add_event(season).await?;
    }
    Ok(id)
}

/// Makes a day's stored courses count in its season.
pub(crate) async fn add_day(store: &Store, courses: &Courses, day: Date) -> Result<()> {
    let (season, mut sources) = (open(store, day).await?, Vec::new());
    // A database that has served inside the game and by itself may have a day of each kind.
    for daily in [store.daily(day, false).await?, store.daily(day, true).await?].concat() {
        let packed = store.course(daily.id).await?;
        let read = move || Ok(packed.read().ok().map(|course| course.content().perfect_score()));
        // It must not hold up everyone's other points.
        let Some(perfect_score) = courses.workers.run(read).await? else {
            tracing::error!("a daily of {day} cannot be read, and does not count in its season");
            continue;
        };
        let (part, division) = (daily.listed.mode.index() as u32, daily.listed.difficulty);
        let source = PointsSource {
            slot: first_slot(day) + part,
            part,
            division,
            worth: worth(SEASON_DAILY_WORTH, division),
            perfect_score,
        };
        sources.push((season, daily.listed.leaderboard_id, source));
    }
    Ok(store.add_sources(&sources).await?)
}

/// How one of a weekly's sources counts in the season of its last day.
pub(crate) fn weekly_source(last_day: Date, in_weekly: PointsSource) -> PointsSource {
    let dailies = Mode::ALL.len() as u32;
    PointsSource {
        slot: first_slot(last_day) + dailies + in_weekly.slot,
        part: dailies,
        worth: worth(SEASON_WEEKLY_WORTH, in_weekly.division),
        ..in_weekly
    }
}

fn first_slot(day: Date) -> u32 {
    SLOTS_A_DAY * u32::from(day.day())
}

/// A day in English, by a `strftime` pattern.
pub(crate) fn written(day: Date, pattern: &str) -> String {
    let start = jiff::Timestamp::from_millisecond(day.start().0).unwrap_or_default();
    start.strftime(pattern).to_string()
}
