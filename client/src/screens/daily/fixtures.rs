//! Dailies made from sample data.

use pulsegrid_shared::protocol::{
    Calendar, CalendarDay, CourseSummary, Daily, DailyResult, Date, LeaderboardEntry, Song, Streak,
    ladder_leaderboard,
};
use pulsegrid_shared::run::Mode;
use pulsegrid_shared::{CourseId, Difficulty, Millis, PlayerId, RunId};

use super::calendar::days_of;
use super::{DailyScreen, Fetch};
use crate::screens::{Context, Fixture};
use crate::services::online::fixtures::fake_sign_in;
use crate::services::online::{KnownItems, SignInError, Target};

const TODAY: &str = "2031-03-19";

pub(crate) const FIXTURES: &[Fixture] = &[
    Fixture::new("daily", |context| Box::new(sample(0, true, context))),
    Fixture::new("daily-unplayed", |context| Box::new(sample(0, false, context))),
    Fixture::new("daily-past", |context| Box::new(sample(8, true, context)))
        .after(&[crate::platform::input::Nav::Right]),
    Fixture::new("daily-offline", |context| {
        let reason = "cannot reach https://pulsegrid.example: it did not answer in time";
        let error = Some(SignInError::Offline(reason.into()));
        fake_sign_in(&mut context.connection, Target::Embedded, error);
        let mut screen = DailyScreen::default();
        screen.show_day(None, context);
        Box::new(screen)
    }),
];

fn sample(days_ago: i32, is_played: bool, context: &Context) -> DailyScreen {
    let today: Date = TODAY.parse().expect("it is a date");
    let result = |difficulty: Option<Difficulty>, is_played: bool| {
        let step = difficulty.map_or(0, |difficulty| difficulty.index() as u32);
        let entry = is_played.then(|| LeaderboardEntry {
            rank: 14 + 31 * step,
            name: context.profile.name.clone(),
            score: if difficulty.is_some() { 1_012_345 - 61_873 * step } else { 48_260 },
            player_id: PlayerId([0; _]),
            run_id: RunId([0; _]),
            set_at: today.start(),
        });
        DailyResult {
            mode: if difficulty.is_some() { Mode::Rhythm } else { Mode::Puzzle },
            difficulty,
            lanes: Default::default(),
            leaderboard_id: ladder_leaderboard(),
            total: 1204,
            attempts: if is_played { step.max(1) } else { 0 },
            top_percent: entry.as_ref().map(|entry| entry.top_percent(1204)),
            entry,
        }
    };
    let chart = |it: Difficulty| result(Some(it), is_played && (1..4).contains(&it.index()));
    let song = Fixture::song();
    let course = CourseSummary {
        beat: Default::default(),
        variant: Default::default(),
        id: CourseId([0; _]),
        leaderboard_id: ladder_leaderboard(),
        mode: Mode::Rhythm,
        difficulty: None,
        song: Some(Song {
            id: song.id,
            title: song.title.clone(),
            artist: None,
            duration: song.analysis.duration,
            milli_bpm: song.analysis.milli_bpm,
            playable_in_rooms: true,
            in_library: false,
            file: None,
            outdated: false,
        }),
    };
    let daily = Daily {
        date: today.plus_days(-days_ago),
        ends_at: String::new(),
        remaining: if days_ago == 0 { Millis(26_531_000) } else { Millis::ZERO },
        local: false,
        courses: vec![CourseSummary { mode: Mode::Puzzle, song: None, ..course.clone() }, course],
        results: Difficulty::ALL.map(chart).into_iter().chain([result(None, is_played)]).collect(),
        streak: Some(Streak {
            current: 5 + u32::from(is_played),
            longest: 23,
            played_today: is_played,
        }),
    };
    let day = |date: Date| {
        let has_song = ![4, 13].contains(&date.day()) && (date < today || is_played);
        let has_puzzle = has_song && !date.day().is_multiple_of(3);
        let results = vec![result(Some(Difficulty::ALL[1]), has_song), result(None, has_puzzle)];
        CalendarDay { date, results }
    };
    let days = days_of(today.first_of_month()).filter(|&date| date <= today).map(day).collect();
    let ends = context.now + daily.remaining;
    DailyScreen {
        day: Fetch::ready((KnownItems { known: daily, newer: 0 }, ends)),
        month: Some(today.first_of_month()),
        calendar: Fetch::ready(Calendar { first_day: today.plus_days(-365), today, days }),
        ..DailyScreen::default()
    }
}
