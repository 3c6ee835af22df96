//! From a player's pick to a stored course.

use pulsegrid_shared::audio::Analysis;
use pulsegrid_shared::protocol::{CourseSummary, ErrorCode, Pick, Song};
use pulsegrid_shared::rhythm::{self, Difficulty};
use pulsegrid_shared::run::Course;
use pulsegrid_shared::{PlayerId, Seed, SongId, Timestamp};

use crate::app::App;
use crate::http::{Refusal, Result};
use crate::songs;
use crate::store::Document;

/// A course, with what players are told of it.
pub(crate) struct Picked {
    pub(crate) summary: CourseSummary,
    pub(crate) course: Course,
}

/// The course that `player` means by `pick` at `now`. It and its leaderboard are in the store.
pub(crate) async fn resolve(
    app: &App,
    player: PlayerId,
    pick: Pick,
    now: Timestamp,
) -> Result<Picked> {
    match pick {
        Pick::Song { song: SongId::Composed(id), difficulty, seed } => {
            make(app, move || {
                let (song, composition) = songs::composed(id)?;
                chart(song, &composition.analysis(), difficulty, seed)
            })
            .await
        }
        Pick::Song { song: SongId::File(hash), difficulty, seed } => {
            let song = songs::sent_by(app, player, hash).await?;
            let analysis = app.store.analysis(hash).await?;
            make(app, move || chart(song, &analysis.read()?, difficulty, seed)).await
        }
        Pick::Daily { difficulty } => {
            let today = app.dailies.courses(app, now).await?;
            let summary = (today.into_iter().find(|course| course.difficulty == Some(difficulty)))
                .ok_or_else(|| Refusal::new(ErrorCode::NotFound, "today has no such course"))?;
            let course = app.store.course(summary.id).await?;
            app.workers.run(move || Ok(Picked { summary, course: course.read()? })).await
        }
        Pick::Room { code } => {
            let mut picked = app.rooms.find(code)?.course_for(player)?;
            // A room can outlast the day of its daily, whose leaderboard is then closed.
            let (own, ranked_on) = (picked.summary.id.into(), picked.summary.leaderboard_id);
            if ranked_on != own {
                let today = app.dailies.courses(app, now).await?;
                if today.iter().all(|course| course.leaderboard_id != ranked_on) {
                    picked.summary.leaderboard_id = own;
                }
            }
            Ok(picked)
        }
    }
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
    let course = Course::from(chart);
    let id = course.id();
    let summary = CourseSummary {
        id,
        leaderboard_id: id.into(),
        mode: course.content().mode(),
        difficulty: Some(difficulty),
        song: Some(song),
    };
    Ok(Picked { summary, course })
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
