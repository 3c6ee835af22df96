//! When races started, and how they ended.

use pulsegrid_shared::protocol::{
    Access, ChartChoice, CourseSummary, League, OwnChart, Placing, Player, RaceResult, RacerStatus,
    RatingChange, Song,
};
use pulsegrid_shared::race::Finish;
use pulsegrid_shared::words::PRIVATE_SONG;
use pulsegrid_shared::{PlayerId, RaceId, SongId, Timestamp};
use sqlx::Row;
use sqlx::any::AnyRow;

use super::columns::{damaged, from_json, league, number, optional, parsed, to_json};
use super::{Result, Store, ratings};

impl Store {
    pub(crate) async fn add_race_starts(&self, starts: &[(RaceId, Timestamp)]) -> Result<()> {
        let mut transaction = self.writer.begin().await?;
        for (race, starts_at) in starts {
            sqlx::query("INSERT INTO races (id, starts_at) VALUES ($1, $2) ON CONFLICT DO NOTHING")
                .bind(race.to_string())
                .bind(starts_at.0)
                .execute(&mut *transaction)
                .await?;
        }
        transaction.commit().await
    }

    pub(crate) async fn race_start(&self, race: RaceId) -> Result<Option<Timestamp>> {
        let start = sqlx::query_scalar("SELECT starts_at FROM races WHERE id = $1")
            .bind(race.to_string())
            .fetch_optional(&self.readers)
            .await?;
        Ok(start.map(Timestamp))
    }

    /// Stores a race and its change of ratings, both or neither. A repeat changes nothing.
    pub(crate) async fn add_race_result(&self, race: RaceId, finish: &Finish) -> Result<()> {
        let mut transaction = self.writer.begin().await?;
        let added = sqlx::query(
            "INSERT INTO race_results (id, access, course, started_at, ended_at)
             VALUES ($1, $2, $3, $4, $5) ON CONFLICT DO NOTHING",
        )
        .bind(race.to_string())
        .bind(to_json(&finish.access)?)
        .bind(to_json(&without_title(&finish.course))?)
        .bind(finish.started_at.0)
        .bind(finish.ended_at.0)
        .execute(&mut *transaction)
        .await?;
        if added.rows_affected() == 0 {
            return Ok(());
        }
        let mut placed = Vec::new();
        for racer in &finish.racers {
            let difficulty = racer.chart.map(|own| own.choice.difficulty.index() as i64);
            let lanes = racer.chart.map(|own| own.choice.lanes.get() as i64);
            let leaderboard = racer.chart.map(|own| own.leaderboard_id.to_string());
            // A room's bot has no account, and a racer may have deleted theirs since the start.
            let added = sqlx::query(
                "INSERT INTO race_places (race_id, player_id, place, score, finished, ended_at,
                     chart_difficulty, chart_lanes, chart_leaderboard)
                 SELECT $1, id, $3, $4, $5, $6, $7, $8, $9 FROM players WHERE id = $2",
            )
            .bind(race.to_string())
            .bind(racer.player.id.to_string())
            .bind(i64::from(racer.place))
            .bind(i64::from(racer.standing.score))
            .bind(i64::from(racer.status == RacerStatus::Finished))
            .bind(finish.ended_at.0)
            .bind(difficulty)
            .bind(lanes)
            .bind(leaderboard.clone())
            .execute(&mut *transaction)
            .await?;
            placed.extend((added.rows_affected() > 0).then_some(racer.player.id));
            if racer.player.league == League::Bots {
                sqlx::query("INSERT INTO race_bots VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9)")
                    .bind(race.to_string())
                    .bind(racer.player.id.to_string())
                    .bind(racer.player.name.as_str())
                    .bind(i64::from(racer.place))
                    .bind(i64::from(racer.standing.score))
                    .bind(i64::from(racer.status == RacerStatus::Finished))
                    .bind(difficulty)
                    .bind(lanes)
                    .bind(leaderboard)
                    .execute(&mut *transaction)
                    .await?;
            }
        }
        match &finish.racers[..] {
            _ if placed.is_empty() => return Ok(()),
            [first, second] if finish.is_rated => {
                let (mode, at) = (finish.course.mode, finish.ended_at);
                ratings::settle(&mut transaction, race, mode, [first, second], &placed, at).await?;
            }
            _ => {}
        }
        transaction.commit().await
    }

    /// The caller must check access: a private race is only for its racers. Banned players are left out.
    pub(crate) async fn race_result(&self, race: RaceId) -> Result<Option<RaceResult>> {
        let rows = sqlx::query(
            "SELECT access, course, started_at, ended_at, places.* FROM race_results, (
                 SELECT place, score, finished, rating_before, rating_after, player_id, name, league,
                     (SELECT MIN(runs.id) FROM tickets JOIN runs ON runs.ticket_id = tickets.id
                      WHERE tickets.race_id = $1 AND tickets.player_id = players.id) AS run_id,
                     CAST(0 AS BIGINT) AS deleted, chart_difficulty, chart_lanes, chart_leaderboard
                 FROM race_places JOIN players ON players.id = player_id
                 WHERE race_id = $1 AND banned = 0
                 UNION ALL SELECT place, score, finished, NULL, NULL, bot_id, name, 'bots', NULL, 1,
                     chart_difficulty, chart_lanes, chart_leaderboard
                 FROM race_bots WHERE race_id = $1 AND NOT EXISTS
                     (SELECT 1 FROM players WHERE id = bot_id AND COALESCE(pending_task, '') <> 'delete')
             ) AS places WHERE race_results.id = $1 ORDER BY place, player_id",
        )
        .bind(race.to_string())
        .fetch_all(&self.readers)
        .await?;
        let Some(row) = rows.first() else { return Ok(None) };
        let mut course: CourseSummary = from_json(row.try_get("course")?)?;
        if let Some(song) = course.song.as_mut().filter(|song| song.is_personal()) {
            self.name_file(race, song).await?;
        }
        Ok(Some(RaceResult {
            id: race,
            access: from_json(row.try_get("access")?)?,
            course,
            started_at: Timestamp(row.try_get("started_at")?),
            ended_at: Timestamp(row.try_get("ended_at")?),
            places: rows.iter().map(placing).collect::<Result<_>>()?,
            page: format!("/races/{race}"),
        }))
    }

    /// Gives a raced file the title that it has now: its tag, or else what a racer calls it.
    async fn name_file(&self, race: RaceId, song: &mut Song) -> Result<()> {
        let found: Option<(Option<String>, Option<String>)> = sqlx::query_as(
            "SELECT COALESCE(title, (SELECT name FROM uploads WHERE file_hash = $2
                     AND player_id IN (SELECT player_id FROM race_places WHERE race_id = $1)
                 ORDER BY sent_at LIMIT 1)), artist
             FROM files WHERE hash = $2",
        )
        .bind(race.to_string())
        .bind(song.file.map_or(song.id, SongId::from).to_string())
        .fetch_optional(&self.readers)
        .await?;
        if let Some((Some(title), artist)) = found {
            (song.title, song.artist) = (title, artist);
        }
        Ok(())
    }

    /// A player's latest races, newest first. Those in private rooms are only for the player themselves.
    pub(crate) async fn races_of(
        &self,
        player: PlayerId,
        with_private: bool,
        most: u32,
    ) -> Result<Vec<RaceResult>> {
        let rows = sqlx::query(
            "SELECT race_id FROM race_places JOIN race_results ON id = race_id
             WHERE player_id = $1 AND ($2 = 1 OR access <> $3)
             ORDER BY race_places.ended_at DESC LIMIT $4",
        )
        .bind(player.to_string())
        .bind(i64::from(with_private))
        .bind(to_json(&Access::Private)?)
        .bind(i64::from(most))
        .fetch_all(&self.readers)
        .await?;
        let mut races = Vec::new();
        for row in rows {
            races.extend(self.race_result(parsed(&row, "race_id")?).await?);
        }
        Ok(races)
    }
}

/// A player's file is stored without its names, so that they go when its sender's account does.
pub(crate) fn without_title(course: &CourseSummary) -> CourseSummary {
    let mut course = course.clone();
    if let Some(song) = course.song.as_mut().filter(|song| song.is_personal()) {
        (song.title, song.artist) = (PRIVATE_SONG.into(), None);
        course.variant.credit = None;
    }
    course
}

fn placing(row: &AnyRow) -> Result<Placing> {
    let (id, name) = (parsed(row, "player_id")?, parsed(row, "name")?);
    let rating = match row.try_get::<Option<i64>, _>("rating_after")? {
        Some(_) => {
            let (before, after) = (number(row, "rating_before")?, number(row, "rating_after")?);
            Some(RatingChange { before, after })
        }
        None => None,
    };
    let has_finished = row.try_get::<i64, _>("finished")? != 0;
    let run_id = row.try_get::<Option<&str>, _>("run_id")?.map(|_| parsed(row, "run_id"));
    Ok(Placing {
        place: number(row, "place")?,
        player: Player { id, name, league: league(row)? },
        score: number(row, "score")?,
        status: if has_finished { RacerStatus::Finished } else { RacerStatus::Left },
        rating,
        run_id: run_id.transpose()?,
        deleted: row.try_get::<i64, _>("deleted")? != 0,
        chart: own_chart(row)?,
    })
}

fn own_chart(row: &AnyRow) -> Result<Option<OwnChart>> {
    let Some(leaderboard_id) = optional(row, "chart_leaderboard")? else { return Ok(None) };
    let difficulty = number::<u8>(row, "chart_difficulty")?.try_into().map_err(damaged)?;
    let lanes = number::<u8>(row, "chart_lanes")?.try_into().map_err(damaged)?;
    Ok(Some(OwnChart { choice: ChartChoice { difficulty, lanes }, leaderboard_id }))
}
