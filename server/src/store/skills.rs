//! The skill that players' runs show, and their figures from day to day.

use std::collections::BTreeSet;

use pulsegrid_shared::protocol::{Date, League};
use pulsegrid_shared::{CourseId, LaneCount, LeaderboardId, PlayerId, RunId, SongId, Timestamp};
use sqlx::any::AnyRow;
use sqlx::{AnyConnection, Row};

use super::columns::{lanes, number, parsed};
use super::standings::set_total;
use super::{Result, Store};
use crate::secrets::derive;
use crate::skill_points::{self, SONGS_COUNTED};

/// What a run shows of its player's skill.
#[derive(Clone, Copy)]
pub(crate) struct Performance {
    pub(crate) run: RunId,
    pub(crate) course: CourseId,
    pub(crate) song: SongId,
    pub(crate) lanes: LaneCount,
    /// The chart's, in tenths.
    pub(crate) rating: u16,
    pub(crate) accuracy: u16,
    pub(crate) skill: u32,
    /// Whether the server made the chart or its operator added it.
    pub(crate) is_ranked: bool,
}

/// A player's figures at the end of a day.
#[derive(Clone, Copy)]
pub(crate) struct SkillDay {
    pub(crate) lanes: LaneCount,
    pub(crate) date: Date,
    pub(crate) skill: u32,
    pub(crate) ranked_skill: u32,
}

/// The leaderboard that ranks players by their skill on this many lanes.
pub(crate) fn skill_ranking_id(lanes: LaneCount) -> LeaderboardId {
    LeaderboardId(derive("pulsegrid skill ranking", &lanes.to_string()))
}

impl Store {
    /// By lanes, and then by date.
    pub(crate) async fn skill_days(&self, player: PlayerId) -> Result<Vec<SkillDay>> {
        let query = sqlx::query(
            "SELECT lanes, date, skill, ranked_skill FROM skills WHERE player_id = $1
             ORDER BY lanes, date",
        );
        let rows = query.bind(player.to_string()).fetch_all(&self.readers).await?;
        let read = |row: &AnyRow| {
            Ok(SkillDay {
                lanes: lanes(row, "lanes")?,
                date: parsed(row, "date")?,
                skill: number(row, "skill")?,
                ranked_skill: number(row, "ranked_skill")?,
            })
        };
        rows.iter().map(read).collect()
    }

    /// The player's best on each song, best first, with its leaderboard. With `only_public`, it
    /// leaves out charts that are not ranked, and private events.
    pub(crate) async fn best_performances(
        &self,
        player: PlayerId,
        lanes: LaneCount,
        only_public: bool,
    ) -> Result<Vec<(LeaderboardId, Performance)>> {
        let rows = sqlx::query(
            "SELECT * FROM performances WHERE player_id = $1 AND lanes + 0 = $2 AND is_ranked >= $3
                 AND ($3 = 0 OR (SELECT is_private FROM leaderboards WHERE id = leaderboard_id) = 0)
             ORDER BY skill DESC, leaderboard_id",
        )
        .bind(player.to_string())
        .bind(i64::from(u8::from(lanes)))
        .bind(i64::from(only_public))
        .fetch_all(&self.readers)
        .await?;
        let (mut best, mut songs) = (Vec::new(), BTreeSet::new());
        for row in rows {
            if songs.insert(row.try_get::<String, _>("song")?) {
                best.push((parsed(&row, "leaderboard_id")?, performance(&row)?));
            }
        }
        Ok(best)
    }

    /// Ranked charts with a rating in this range, the most played first. It looks at `sample`
    /// runs at most, from the lowest rating up.
    pub(crate) async fn charts_played(
        &self,
        lanes: LaneCount,
        [lowest, highest]: [u16; 2],
        [sample, limit]: [u32; 2],
    ) -> Result<Vec<(CourseId, SongId)>> {
        let rows = sqlx::query(
            "SELECT course_id, song FROM (
                 SELECT course_id, song, is_ranked FROM performances
                 WHERE lanes = $1 AND rating BETWEEN $2 AND $3 ORDER BY rating LIMIT $4
             ) AS near WHERE is_ranked = 1
             GROUP BY course_id, song ORDER BY COUNT(*) DESC, course_id LIMIT $5",
        )
        .bind(i64::from(u8::from(lanes)))
        .bind(i64::from(lowest))
        .bind(i64::from(highest))
        .bind(i64::from(sample))
        .bind(i64::from(limit))
        .fetch_all(&self.readers)
        .await?;
        rows.iter().map(|row| Ok((parsed(row, "course_id")?, parsed(row, "song")?))).collect()
    }
}

/// Puts `new` in place of what the player's runs on a leaderboard showed. Returns the lanes of both.
pub(super) async fn replace(
    transaction: &mut AnyConnection,
    player: PlayerId,
    leaderboard: LeaderboardId,
    new: Vec<Performance>,
) -> Result<Vec<LaneCount>> {
    let old = sqlx::query(
        "DELETE FROM performances WHERE player_id = $1 AND leaderboard_id = $2 RETURNING lanes",
    );
    let old = old.bind(player.to_string()).bind(leaderboard.to_string());
    let old = old.fetch_all(&mut *transaction).await?;
    for new in &new {
        sqlx::query(
            "INSERT INTO performances (player_id, leaderboard_id, run_id, course_id, song, lanes,
                 rating, accuracy, skill, is_ranked)
             VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10)",
        )
        .bind(player.to_string())
        .bind(leaderboard.to_string())
        .bind(new.run.to_string())
        .bind(new.course.to_string())
        .bind(new.song.to_string())
        .bind(i64::from(u8::from(new.lanes)))
        .bind(i64::from(new.rating))
        .bind(i64::from(new.accuracy))
        .bind(i64::from(new.skill))
        .bind(i64::from(new.is_ranked))
        .execute(&mut *transaction)
        .await?;
    }
    old.iter().map(|row| lanes(row, "lanes")).chain(new.iter().map(|new| Ok(new.lanes))).collect()
}

/// Works out the player's figures on this many lanes, for the ranking and for their graph.
pub(super) async fn recount(
    transaction: &mut AnyConnection,
    who @ (player, _): (PlayerId, League),
    is_banned: bool,
    lanes: LaneCount,
    now: Timestamp,
) -> Result<()> {
    if is_banned {
        return set_total(transaction, skill_ranking_id(lanes), who, None, now).await;
    }
    let [skill, ranked] = [
        figure(transaction, player, lanes, false).await?,
        figure(transaction, player, lanes, true).await?,
    ];
    let total = (ranked > 0).then_some(ranked);
    set_total(transaction, skill_ranking_id(lanes), who, total, now).await?;
    sqlx::query(
        "INSERT INTO skills (player_id, lanes, date, skill, ranked_skill) SELECT $1, $2, $3, $4, $5
         WHERE NOT EXISTS (SELECT 1 FROM (
             SELECT skill, ranked_skill FROM skills WHERE player_id = $1 AND lanes = $2
             ORDER BY date DESC LIMIT 1
         ) AS latest WHERE skill = $4 AND ranked_skill = $5)
         ON CONFLICT (player_id, lanes, date) DO UPDATE SET skill = $4, ranked_skill = $5",
    )
    .bind(player.to_string())
    .bind(i64::from(u8::from(lanes)))
    .bind(Date::of(now).to_string())
    .bind(i64::from(skill))
    .bind(i64::from(ranked))
    .execute(transaction)
    .await
    .map(drop)
}

/// The player's highest figure in any of the rankings.
pub(super) async fn highest(
    connection: &mut AnyConnection,
    player: PlayerId,
) -> Result<Option<u32>> {
    let query = sqlx::query_scalar(
        "SELECT MAX(ranked_skill) FROM skills AS own WHERE player_id = $1 AND ranked_skill > 0
         AND date = (SELECT MAX(date) FROM skills WHERE player_id = $1 AND lanes = own.lanes)",
    );
    let highest: Option<i64> = query.bind(player.to_string()).fetch_one(connection).await?;
    Ok(highest.map(|skill| skill as u32))
}

async fn figure(
    connection: &mut AnyConnection,
    player: PlayerId,
    lanes: LaneCount,
    only_ranked: bool,
) -> Result<u32> {
    // Adding 0 keeps the planner on the player's rows, and off the index of everyone's by lanes.
    let rows = sqlx::query(
        "SELECT MAX(skill) AS best FROM performances
         WHERE player_id = $1 AND lanes + 0 = $2 AND is_ranked >= $3
         GROUP BY song ORDER BY best DESC LIMIT $4",
    )
    .bind(player.to_string())
    .bind(i64::from(u8::from(lanes)))
    .bind(i64::from(only_ranked))
    .bind(SONGS_COUNTED as i64)
    .fetch_all(connection)
    .await?;
    let best: Vec<u32> = rows.iter().map(|row| number(row, "best")).collect::<Result<_>>()?;
    Ok(skill_points::combine(&best))
}

fn performance(row: &AnyRow) -> Result<Performance> {
    Ok(Performance {
        run: parsed(row, "run_id")?,
        course: parsed(row, "course_id")?,
        song: parsed(row, "song")?,
        lanes: lanes(row, "lanes")?,
        rating: number(row, "rating")?,
        accuracy: number(row, "accuracy")?,
        skill: number(row, "skill")?,
        is_ranked: row.try_get::<i64, _>("is_ranked")? != 0,
    })
}
