//! Events made from sample data.

use pulsegrid_shared::protocol::{
    Date, EventCourse, EventDetails, EventKind, EventLeaderboard, EventList, EventPhase,
    EventSummary, League, NewEventCourse, Pick, Player, Song, Standings, StandingsEntry,
    ladder_leaderboard,
};
use pulsegrid_shared::run::Mode;
use pulsegrid_shared::{Difficulty, EventId, LaneCount, Millis, PlayerId, Seed, Timestamp};

use super::course::CourseScreen;
use super::draft::DraftCourse;
use super::event::EventScreen;
use super::form::EventForm;
use super::{EventsScreen, ServerTime};
use crate::screens::fetch::Fetch;
use crate::screens::leaderboard::fixtures::{NAMES, fill};
use crate::screens::standings_list::StandingsList;
use crate::screens::{Context, Fixture};
use crate::services::online::StandingsListing;

const NOW: Timestamp = Timestamp(1_931_700_000_000);
const HOUR: i64 = 60 * 60 * 1000;
const ID: EventId = EventId([0; _]);
const OWN_RANK: u32 = 57;

pub(crate) const FIXTURES: &[Fixture] = &[
    Fixture::new("events", |context| {
        let events = vec![
            summary("Friday night finals: round 2", EventKind::Custom, EventPhase::Open, 2),
            summary("Week of 17 March 2031", EventKind::Weekly, EventPhase::Open, 110),
            summary("March 2031 season", EventKind::Season, EventPhase::Open, 300),
            summary(&"W".repeat(60), EventKind::Custom, EventPhase::Upcoming, 90),
            summary("Week of 10 March 2031", EventKind::Weekly, EventPhase::Over, -58),
        ];
        let list = EventList { events, may_organise: true, now: NOW };
        Box::new(EventsScreen {
            list: Fetch::ready((list, time(context))),
            ..EventsScreen::default()
        })
    }),
    Fixture::new("event", |context| Box::new(showing(weekly(context), context))),
    Fixture::new("event-standings", |context| {
        let mut screen = showing(weekly(context), context);
        screen.shows_standings = true;
        Box::new(screen)
    }),
    Fixture::new("event-season", |context| {
        let summary = summary("March 2031 season", EventKind::Season, EventPhase::Open, 300);
        let parts = ["Daily songs", "Daily puzzles", "Weeklies"].map(String::from).into();
        Box::new(showing(
            EventDetails { summary, courses: Vec::new(), parts, ..weekly(context) },
            context,
        ))
    }),
    Fixture::new("event-upcoming", |context| {
        let mut summary =
            summary("Friday night finals", EventKind::Custom, EventPhase::Upcoming, 26);
        let name = context.profile.name.clone();
        summary.organiser = Some(Player { id: PlayerId([0; _]), name, league: League::People });
        summary.is_private = true;
        let (courses, divisions, parts, own) = Default::default();
        Box::new(showing(
            EventDetails { summary, now: NOW, courses, divisions, parts, own },
            context,
        ))
    }),
    Fixture::new("event-course", |context| {
        let mut screen = CourseScreen::new((weekly(context), time(context)), 0, context);
        fill(&mut screen.leaderboard, context);
        Box::new(screen)
    }),
    Fixture::new("event-form", |context| {
        let pick = Pick::song(Fixture::song().id, Difficulty::ALL[2], Seed(0));
        let course = |title: &str, any_difficulty| DraftCourse {
            course: NewEventCourse::Picked { pick, any_difficulty, any_lanes: true },
            title: title.into(),
            label: String::new(),
            is_personal: false,
        };
        let draft = &mut context.event_draft;
        (draft.name, draft.day) = ("Friday night finals".into(), Some(Date::of(NOW).plus_days(2)));
        draft.courses = vec![course("Midnight Circuit", true), course("夜のドライブ", false)];
        Box::new(EventForm { time: Fetch::ready(time(context)) })
    }),
];

fn time(context: &Context) -> ServerTime {
    ServerTime { was: NOW, at: context.now }
}

fn summary(name: &str, kind: EventKind, phase: EventPhase, hours_left: i64) -> EventSummary {
    let is_upcoming = phase == EventPhase::Upcoming;
    EventSummary {
        id: ID,
        name: name.into(),
        kind,
        starts_at: Timestamp(NOW.0 + if is_upcoming { 2 * HOUR } else { -58 * HOUR }),
        ends_at: Timestamp(NOW.0 + hours_left * HOUR),
        phase,
        is_private: false,
        organiser: None,
        course_count: 4,
        entrants: if is_upcoming { 0 } else { 340 },
        leader: NAMES[name.len() % 5].parse().ok().filter(|_| !is_upcoming),
        is_lead_shared: false,
    }
}

fn weekly(context: &Context) -> EventDetails {
    let leaderboard = |difficulty: Option<Difficulty>| EventLeaderboard {
        id: ladder_leaderboard(),
        difficulty,
        worth: difficulty.map_or(1_000_000, |it| 600_000 + 100_000 * it.index() as u32),
        score: Some(931_204),
    };
    let song = |(title, attempts_used): (&str, u32)| EventCourse {
        mode: Mode::Rhythm,
        song: Some(Song {
            id: Fixture::song().id,
            title: title.into(),
            artist: None,
            duration: Millis(151_000),
            milli_bpm: 118_000,
            playable_in_rooms: true,
            in_library: false,
            file: None,
            outdated: false,
        }),
        variant: Default::default(),
        beat: Default::default(),
        lanes: LaneCount::GENERATED.into(),
        leaderboards: Difficulty::ALL.map(Some).map(leaderboard).into(),
        attempts: Some(5),
        attempts_used,
    };
    let mut courses: Vec<_> =
        [("Midnight Circuit", 2), ("Glass Avenue", 5), ("Afterimage", 0)].map(song).into();
    let (leaderboards, lanes) = (vec![leaderboard(None)], vec![LaneCount::EIGHT]);
    courses.push(EventCourse {
        mode: Mode::Puzzle,
        song: None,
        leaderboards,
        lanes,
        attempts: Some(1),
        ..song(("", 0))
    });
    EventDetails {
        summary: summary("Week of 17 March 2031", EventKind::Weekly, EventPhase::Open, 110),
        now: NOW,
        parts: courses.iter().map(|course| course.title().into()).collect(),
        courses,
        divisions: Difficulty::ALL.into(),
        own: sample_standings(3_712_480, context).own,
    }
}

fn showing(details: EventDetails, context: &Context) -> EventScreen {
    let mut screen = EventScreen::new(ID);
    let standings = details.own.as_ref().map(|_| sample_standings(3_712_480, context));
    screen.standings =
        StandingsList::ready(StandingsListing::Event(ID, None), standings.unwrap_or_default());
    screen.details = Fetch::ready((details, time(context)));
    screen
}

/// A first page whose leader has these points, with the player's own entry further down.
pub(crate) fn sample_standings(most: u32, context: &Context) -> Standings {
    let entry = |place: u32| StandingsEntry {
        // The third and the fourth tie.
        rank: if place == 4 { 3 } else { place },
        name: match place {
            OWN_RANK => context.profile.name.clone(),
            _ => NAMES[(place as usize - 1) % NAMES.len()].parse().expect("they are fit to show"),
        },
        points: most - most / 97 * (if place == 4 { 2 } else { place - 1 }),
        player_id: PlayerId(u64::from(place).to_le_bytes()),
        division: Some(Difficulty::ALL[4 - (place as usize / 3).min(2)]),
        parts: vec![Some(744_963), Some(824_229)],
    };
    let (entries, own) = ((1..=40).map(entry).collect(), Some(entry(OWN_RANK)));
    Standings { entries, total: 340, own, ..Standings::default() }
}
