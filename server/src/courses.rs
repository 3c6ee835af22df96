//! From a player's pick to a course.

use pulsegrid_shared::audio::{Analysis, BeatFix};
use pulsegrid_shared::protocol::{
    CourseSummary, DailySeeds, Date, ErrorCode, Pick, Song, Unranked, ladder_leaderboard,
    ladder_leaderboard_of,
};
use pulsegrid_shared::puzzle::{BoardSet, Version};
use pulsegrid_shared::rhythm::{self, Difficulty};
use pulsegrid_shared::run::{Content, Course, Mode};
use pulsegrid_shared::{ComposedId, CourseId, LeaderboardId, PlayerId, Seed, SongId, Timestamp};

use crate::addresses::Budget;
use crate::app::{App, random};
use crate::http::{Refusal, Result};
use crate::rooms::{self, Dealer, Programme};
use crate::songs;
use crate::store::{Packed, RaceId, Store, StoredSubject};

/// A course, with what players are told of it.
#[derive(Clone)]
pub(crate) struct Picked {
    pub(crate) summary: CourseSummary,
    pub(crate) course: Course,
}

/// One of a day's courses.
pub(crate) struct Featured {
    pub(crate) picked: Picked,
    /// Whether seeing it beforehand would be most of the work of playing it.
    pub(crate) is_secret: bool,
}

/// Opens the leaderboards that belong to no one course: the ladder's, under each version of the rules.
pub(crate) async fn open_leaderboards(store: &Store) -> sqlx::Result<()> {
    for version in Version::ALL {
        store.add_leaderboard(ladder_leaderboard_of(version), &StoredSubject::PUZZLE).await?;
    }
    Ok(())
}

/// The course that `player` means by `pick` at `now`, and its race if it is a room's.
pub(crate) async fn for_ticket(
    app: &App,
    player: PlayerId,
    pick: Pick,
    now: Timestamp,
) -> Result<(Picked, Option<RaceId>)> {
    let picked = match pick {
        Pick::Song { song, difficulty, seed, beat } => {
            let song = songs::describe(app, player, song).await?;
            of_song(app, &song, difficulty, seed, beat, now).await
        }
        Pick::Daily { difficulty } => of_day(app, Date::of(now), now, Some(difficulty)).await,
        Pick::DailyPuzzle => of_day(app, Date::of(now), now, None).await,
        Pick::Ladder => app.charts.workers.run(|| Ok(ladder())).await,
        Pick::PastDaily { date, .. } if date == Date::of(now) => {
            Err(Refusal::new(ErrorCode::NotFound, "that day is not over"))
        }
        Pick::PastDaily { date, difficulty } => of_day(app, date, now, difficulty).await,
        Pick::Course { course } => of_id(app, player, course, now).await,
        Pick::PuzzleRace => {
            Err(Refusal::new(ErrorCode::Malformed, "a puzzle race's ticket comes from its room"))
        }
        Pick::Room { code } => {
            let (picked, race) = rooms::find(app, code, player).await?.entry_for(player)?;
            // A room can outlast the day of its daily, whose leaderboard is then closed.
            return Ok((on_todays_leaderboard(app, picked, now).await?, Some(race)));
        }
    };
    Ok((picked?, None))
}

/// Why no run of a course that was picked this way can rank, if none can.
pub(crate) fn objection(pick: Pick, mode: Mode) -> Option<Unranked> {
    match (pick, mode) {
        (Pick::PastDaily { .. }, _) => Some(Unranked::PastDay),
        (Pick::Course { .. }, Mode::Puzzle) => Some(Unranked::KnownBoards),
        _ => None,
    }
}

/// The pick that plays what a leaderboard ranks. `date` is set for a daily's.
pub(crate) fn pick_for(
    leaderboard: LeaderboardId,
    difficulty: Option<Difficulty>,
    date: Option<Date>,
    today: Date,
) -> Pick {
    match (date, difficulty) {
        (Some(date), _) if date != today => Pick::PastDaily { date, difficulty },
        (Some(_), Some(difficulty)) => Pick::Daily { difficulty },
        (Some(_), None) => Pick::DailyPuzzle,
        (None, _) if ladder_version(leaderboard).is_some() => Pick::Ladder,
        (None, _) => Pick::Course { course: CourseId(leaderboard.0) },
    }
}

/// The version of the rules whose ladder ranks on this leaderboard, if any's does.
pub(crate) fn ladder_version(leaderboard: LeaderboardId) -> Option<Version> {
    Version::ALL.into_iter().find(|&version| ladder_leaderboard_of(version) == leaderboard)
}

/// What a room plays once `player` gives it `pick`.
pub(crate) async fn for_room(app: &App, player: PlayerId, pick: Pick) -> Result<Programme> {
    let picked = match pick {
        Pick::Song { .. } | Pick::Daily { .. } | Pick::Course { .. } => {
            let picked = for_ticket(app, player, pick, app.clock.now()).await?.0;
            if let Some(reason) = objection(pick, picked.summary.mode) {
                return Err(Refusal::new(ErrorCode::Malformed, format!("no race: {reason}")));
            }
            picked
        }
        Pick::PuzzleRace => return Dealer::Boards(None).programme(app).await,
        Pick::Ladder | Pick::DailyPuzzle | Pick::PastDaily { .. } | Pick::Room { .. } => {
            let message = "a room's course is a song, the daily song or a puzzle race";
            return Err(Refusal::new(ErrorCode::Malformed, message));
        }
    };
    if picked.summary.song.as_ref().is_some_and(|song| !song.playable_in_rooms) {
        let message = "the server kept no copy of that file; send it again with keep=true";
        return Err(Refusal::new(ErrorCode::NotFound, message));
    }
    if let Some(SongId::File(hash)) = picked.course.content().song() {
        songs::note_use(app, hash).await;
    }
    let is_personal = picked.summary.song.as_ref().is_some_and(Song::is_personal);
    Ok(Programme { picked, dealer: None, is_personal })
}

/// A day's courses. This is work for a worker.
pub(crate) fn for_day(seeds: DailySeeds) -> Result<Vec<Featured>> {
    let (song, composition) = songs::composed(ComposedId::full(seeds.song))?;
    let analysis = composition.analysis();
    let charts = Difficulty::ALL.into_iter().map(|difficulty| {
        let picked = chart(song.clone(), &analysis, difficulty, Seed(0))?;
        Ok(Featured { picked, is_secret: false })
    });

    let picked = on_own_leaderboard(BoardSet::daily(seeds.boards));
    charts.chain([Ok(Featured { picked, is_secret: true })]).collect()
}

/// Charts a song, to rank on the course's own leaderboard. This is work for a worker.
pub(crate) fn chart(
    song: Song,
    analysis: &Analysis,
    difficulty: Difficulty,
    seed: Seed,
) -> Result<Picked> {
    let chart = rhythm::generate(song.id, analysis, difficulty, seed)
        .map_err(|error| Refusal::new(ErrorCode::BadAudio, error))?;
    let mut picked = on_own_leaderboard(chart);
    (picked.summary.difficulty, picked.summary.song) = (Some(difficulty), Some(song));
    Ok(picked)
}

/// A song's chart. The caller has checked that the player may have the song.
pub(crate) async fn of_song(
    app: &App,
    song: &Song,
    difficulty: Difficulty,
    seed: Seed,
    beat: BeatFix,
    now: Timestamp,
) -> Result<Picked> {
    let picked = app.charts.chart(app, song, difficulty, seed, beat).await?;
    on_todays_leaderboard(app, picked, now).await
}

/// The day's song at a difficulty, or with none its puzzle set.
pub(crate) async fn of_day(
    app: &App,
    date: Date,
    now: Timestamp,
    difficulty: Option<Difficulty>,
) -> Result<Picked> {
    let daily = (app.dailies.on(app, date, now).await?.into_iter())
        .find(|daily| daily.listed.difficulty == difficulty)
        .ok_or_else(|| Refusal::new(ErrorCode::NotFound, "that day has no such course"))?;
    let course = app.recent_courses.get(app, daily.id).await?;
    Ok(Picked { summary: CourseSummary { id: daily.id, ..daily.listed }, course })
}

/// A secret course is refused exactly as an unknown one, or else this would confirm a guess at it.
async fn of_id(app: &App, player: PlayerId, id: CourseId, now: Timestamp) -> Result<Picked> {
    if !app.store.is_open_course(id, now).await? {
        return Err(Refusal::new(ErrorCode::NotFound, "this server has no such course"));
    }
    let mut picked = with_id(id, app.recent_courses.get(app, id).await?);
    if let Content::Rhythm(chart) = picked.course.content() {
        picked.summary.difficulty = Some(chart.difficulty());
        picked.summary.song = Some(songs::describe(app, player, chart.song()).await?);
    }
    on_todays_leaderboard(app, picked, now).await
}

/// One of today's charts ranks on the daily's leaderboard however it was picked, and any other course
/// on its own.
async fn on_todays_leaderboard(app: &App, mut picked: Picked, now: Timestamp) -> Result<Picked> {
    let id = picked.summary.id;
    picked.summary.leaderboard_id = id.into();
    if let Some(SongId::Composed(song)) = picked.course.content().song()
        && app.dailies.may_feature(song, now)
        && let Some(daily) = app.dailies.courses(app, now).await?.iter().find(|one| one.id == id)
    {
        picked.summary.leaderboard_id = daily.listed.leaderboard_id;
    }
    Ok(picked)
}

fn ladder() -> Picked {
    let mut picked = on_own_leaderboard(BoardSet::ladder(fresh_seed()));
    picked.summary.leaderboard_id = ladder_leaderboard();
    picked
}

pub(crate) fn fresh_seed() -> Seed {
    Seed(u32::from_le_bytes(random()))
}

pub(crate) fn on_own_leaderboard(course: impl Into<Course>) -> Picked {
    let course = course.into();
    with_id(course.id(), course)
}

fn with_id(id: CourseId, course: Course) -> Picked {
    let mode = course.content().mode();
    let summary = CourseSummary::bare(id, mode);
    Picked { summary, course }
}

/// Sees that a course and its leaderboard are in the store, and stay there for a ticket's life.
pub(crate) async fn ensure_stored(
    app: &App,
    picked: &Picked,
    budget: Option<&Budget<'_>>,
) -> Result<()> {
    let now = app.clock.now();
    if !app.store.note_pick(&picked.summary, now).await? {
        let course = picked.course.clone();
        let packed = app.workers.run(move || Ok(Packed::course(&course)?)).await?;
        budget.map_or(Ok(()), |budget| budget.pay_for_course(packed.bytes()))?;
        app.store.add_course(&picked.summary, packed, now).await?;
    }
    Ok(())
}
