//! From a player's pick to a stored course.

use pulsegrid_shared::audio::Analysis;
use pulsegrid_shared::protocol::{
    CourseSummary, DailySeeds, Date, ErrorCode, Pick, Song, Unranked, ladder_leaderboard,
};
use pulsegrid_shared::puzzle::BoardSet;
use pulsegrid_shared::rhythm::{self, Difficulty};
use pulsegrid_shared::run::{Content, Course, Mode};
use pulsegrid_shared::{ComposedId, CourseId, LeaderboardId, PlayerId, Seed, SongId, Timestamp};

use crate::app::{App, random};
use crate::http::{Refusal, Result};
use crate::rooms::{self, Dealer, Programme};
use crate::songs;
use crate::store::{Document, RaceId, Store, StoredSubject};

/// A course, with what players are told of it.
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

/// Opens the leaderboards that belong to no one course.
pub(crate) async fn open_leaderboards(store: &Store) -> sqlx::Result<()> {
    store.add_leaderboard(ladder_leaderboard(), &StoredSubject::PUZZLE).await
}

/// The course that `player` means by `pick` at `now`, and its race if it is a room's. The course
/// and its leaderboard are in the store.
pub(crate) async fn for_ticket(
    app: &App,
    player: PlayerId,
    pick: Pick,
    now: Timestamp,
) -> Result<(Picked, Option<RaceId>)> {
    let picked = match pick {
        Pick::Song { song, difficulty, seed } => of_song(app, player, song, difficulty, seed).await,
        Pick::Daily { difficulty } => of_day(app, Date::of(now), now, Some(difficulty)).await,
        Pick::DailyPuzzle => of_day(app, Date::of(now), now, None).await,
        Pick::Ladder => make(app, || Ok(ladder())).await,
        Pick::PastDaily { date, .. } if date == Date::of(now) => {
            Err(Refusal::new(ErrorCode::NotFound, "that day is not over"))
        }
        Pick::PastDaily { date, difficulty } => of_day(app, date, now, difficulty).await,
        Pick::Course { course } => of_id(app, player, course, now).await,
        Pick::PuzzleRace => {
            Err(Refusal::new(ErrorCode::Malformed, "a puzzle race's ticket comes from its room"))
        }
        Pick::Room { code } => {
            let (picked, is_dealt, race) =
                rooms::find(app, code, player).await?.entry_for(player)?;
            return Ok((of_room(app, picked, is_dealt, now).await?, Some(race)));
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
        (None, _) if leaderboard == ladder_leaderboard() => Pick::Ladder,
        (None, _) => Pick::Course { course: CourseId(leaderboard.0) },
    }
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
    let is_personal = (picked.summary.song.as_ref())
        .is_some_and(|song| matches!(song.id, SongId::File(_)) && !song.in_library);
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

async fn of_song(
    app: &App,
    player: PlayerId,
    song: SongId,
    difficulty: Difficulty,
    seed: Seed,
) -> Result<Picked> {
    match song {
        SongId::Composed(id) => {
            make(app, move || {
                let (song, composition) = songs::composed(id)?;
                chart(song, &composition.analysis(), difficulty, seed)
            })
            .await
        }
        SongId::File(hash) => {
            let song = songs::file_for(app, player, hash).await?;
            let analysis = app.store.analysis(hash).await?;
            make(app, move || chart(song, &analysis.read()?, difficulty, seed)).await
        }
    }
}

/// The day's song at a difficulty, or with none its puzzle set.
async fn of_day(
    app: &App,
    date: Date,
    now: Timestamp,
    difficulty: Option<Difficulty>,
) -> Result<Picked> {
    let daily = (app.dailies.on(app, date, now).await?.into_iter())
        .find(|daily| daily.listed.difficulty == difficulty)
        .ok_or_else(|| Refusal::new(ErrorCode::NotFound, "that day has no such course"))?;
    let course = app.store.course(daily.id).await?;
    let summary = CourseSummary { id: daily.id, ..daily.listed };
    app.workers.run(move || Ok(Picked { summary, course: course.read()? })).await
}

/// A secret course is refused exactly as an unknown one, or else this would confirm a guess at it.
async fn of_id(app: &App, player: PlayerId, id: CourseId, now: Timestamp) -> Result<Picked> {
    let stored = (app.store.open_course(id, now).await?)
        .ok_or_else(|| Refusal::new(ErrorCode::NotFound, "this server has no such course"))?;
    let mut picked = app.workers.run(move || Ok(on_own_leaderboard(stored.read()?))).await?;
    if let Content::Rhythm(chart) = picked.course.content() {
        picked.summary.difficulty = Some(chart.difficulty());
        picked.summary.song = Some(songs::describe(app, player, chart.song()).await?);
    }
    make(app, || Ok(picked)).await
}

async fn of_room(app: &App, mut picked: Picked, is_dealt: bool, now: Timestamp) -> Result<Picked> {
    if is_dealt {
        // A room cannot wait for the store, so a dealt course gets there with its first ticket.
        return make(app, || Ok(picked)).await;
    }
    // A room can outlast the day of its daily, whose leaderboard is then closed.
    let (own, ranked_on) = (picked.summary.id.into(), picked.summary.leaderboard_id);
    if ranked_on != own {
        let today = app.dailies.courses(app, now).await?;
        if today.iter().all(|daily| daily.listed.leaderboard_id != ranked_on) {
            picked.summary.leaderboard_id = own;
        }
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
    let (id, mode) = (course.id(), course.content().mode());
    let summary =
        CourseSummary { id, leaderboard_id: id.into(), mode, difficulty: None, song: None };
    Picked { summary, course }
}

/// Generates a course on a worker and stores it.
async fn make(
    app: &App,
    generate: impl FnOnce() -> Result<Picked> + Send + 'static,
) -> Result<Picked> {
    let job = || generate().and_then(|picked| Ok((Document::write(&picked.course)?, picked)));
    let (document, picked) = app.workers.run(job).await?;
    app.store.add_course(&picked.summary, document).await?;
    Ok(picked)
}
