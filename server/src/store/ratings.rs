//! Each player's rating in each mode.

use pulsegrid_shared::protocol::{Racer, RacerStatus, Rating};
use pulsegrid_shared::run::Mode;
use pulsegrid_shared::{PlayerId, RaceId, Timestamp};
use sqlx::any::AnyRow;
use sqlx::{AnyConnection, Row};

use super::columns::number;
use super::{Result, Store, skills};
use crate::limits::{RATED_REMATCHES, REMATCH_PERIOD};
use crate::skill_points;
use crate::skill_rating::SkillRating;

impl Store {
    /// A player's rating in a mode. With no rated race, it is a newcomer's.
    pub(crate) async fn rating(
        &self,
        player: PlayerId,
        mode: Mode,
        now: Timestamp,
    ) -> Result<Rating> {
        let row = sqlx::query(
            "SELECT rating, deviation, volatility, races, wins, rated_at FROM ratings
             WHERE player_id = $1 AND mode = $2",
        )
        .bind(player.to_string())
        .bind(mode.key())
        .fetch_optional(&self.readers)
        .await?;
        let (strength, races, wins) = match row {
            Some(row) => (strength(&row, now)?, number(&row, "races")?, number(&row, "wins")?),
            None => (newcomer(&mut *self.readers.acquire().await?, player, mode).await?, 0, 0),
        };
        let (rating, provisional) = (strength.points(), strength.is_provisional());
        Ok(Rating { mode, rating, provisional, races, wins })
    }

    /// One for each mode.
    pub(crate) async fn ratings(&self, player: PlayerId, now: Timestamp) -> Result<Vec<Rating>> {
        let mut ratings = Vec::new();
        for mode in Mode::ALL {
            ratings.push(self.rating(player, mode, now).await?);
        }
        Ok(ratings)
    }
}

/// Rates a race whose places this transaction has just stored.
///
/// A racer who is not among `placed` has deleted their account, and counts as a newcomer.
pub(super) async fn settle(
    transaction: &mut AnyConnection,
    race: RaceId,
    mode: Mode,
    mut racers: [&Racer; 2],
    placed: &[PlayerId],
    at: Timestamp,
) -> Result<()> {
    // Every transaction locks players in one order, so that no two can wait for each other.
    racers.sort_by_key(|racer| racer.player.id);
    let mut before = [SkillRating::default(); 2];
    for (strength, racer) in before.iter_mut().zip(racers) {
        if placed.contains(&racer.player.id) {
            *strength = lock_rating(transaction, racer.player.id, mode, at).await?;
        }
    }
    let after = SkillRating::after_race(before, racers.map(|racer| racer.place));
    for (index, racer) in racers.into_iter().enumerate() {
        if !counts_for(transaction, racer, racers[1 - index], at).await? {
            continue;
        }
        let (player, SkillRating(rated)) = (racer.player.id.to_string(), after[index]);
        sqlx::query(
            "UPDATE ratings
             SET rating = $3, deviation = $4, volatility = $5, races = races + 1, wins = wins + $6,
                 rated_at = $7
             WHERE player_id = $1 AND mode = $2",
        )
        .bind(&player)
        .bind(mode.key())
        .bind(rated.rating)
        .bind(rated.deviation)
        .bind(rated.volatility)
        .bind(i64::from(racer.place < racers[1 - index].place))
        .bind(at.0)
        .execute(&mut *transaction)
        .await?;
        sqlx::query(
            "UPDATE race_places SET rating_before = $3, rating_after = $4
             WHERE race_id = $1 AND player_id = $2",
        )
        .bind(race.to_string())
        .bind(&player)
        .bind(i64::from(before[index].points()))
        .bind(i64::from(after[index].points()))
        .execute(&mut *transaction)
        .await?;
    }
    Ok(())
}

/// Whether a race moves this racer's rating. Only a few against one rival do, or a second account
/// could feed them points, fastest by giving up. The racer who gives up always loses points.
async fn counts_for(
    transaction: &mut AnyConnection,
    own: &Racer,
    rival: &Racer,
    at: Timestamp,
) -> Result<bool> {
    let recent_wins: Vec<i64> = sqlx::query_scalar(
        "SELECT CAST(CASE WHEN own.place < rival.place THEN 1 ELSE 0 END AS BIGINT)
         FROM race_places AS own CROSS JOIN race_places AS rival
         WHERE own.player_id = $1 AND own.ended_at > $3 AND own.rating_after IS NOT NULL
             AND rival.race_id = own.race_id AND rival.player_id = $2",
    )
    .bind(own.player.id.to_string())
    .bind(rival.player.id.to_string())
    .bind(at.0 - REMATCH_PERIOD)
    .fetch_all(transaction)
    .await?;
    let has_forfeited =
        |one: &Racer, other: &Racer| one.status == RacerStatus::Left && one.place > other.place;
    let is_repeated_forfeit = has_forfeited(rival, own) && recent_wins.contains(&1);
    Ok(has_forfeited(own, rival) || (recent_wins.len() < RATED_REMATCHES && !is_repeated_forfeit))
}

/// The rating that a player starts with. Where songs are raced, their skill on songs moves it.
async fn newcomer(
    connection: &mut AnyConnection,
    player: PlayerId,
    mode: Mode,
) -> Result<SkillRating> {
    let skill = if mode.has_song() { skills::highest(connection, player).await? } else { None };
    let mut rating = SkillRating::default();
    rating.0.rating += f64::from(skill.map_or(0, skill_points::rating_shift));
    Ok(rating)
}

/// Reads a rating by writing its row, which then stays locked until the transaction ends.
async fn lock_rating(
    transaction: &mut AnyConnection,
    player: PlayerId,
    mode: Mode,
    at: Timestamp,
) -> Result<SkillRating> {
    let SkillRating(new) = newcomer(transaction, player, mode).await?;
    let row = sqlx::query(
        "INSERT INTO ratings (player_id, mode, rating, deviation, volatility, races, wins, rated_at)
         VALUES ($1, $2, $3, $4, $5, 0, 0, $6)
         ON CONFLICT (player_id, mode) DO UPDATE SET races = ratings.races
         RETURNING CAST(rating AS DOUBLE PRECISION) AS rating,
             CAST(deviation AS DOUBLE PRECISION) AS deviation, volatility, rated_at",
    )
    .bind(player.to_string())
    .bind(mode.key())
    .bind(new.rating)
    .bind(new.deviation)
    .bind(new.volatility)
    .bind(at.0)
    .fetch_one(transaction)
    .await?;
    strength(&row, at)
}

fn strength(row: &AnyRow, now: Timestamp) -> Result<SkillRating> {
    let stored = (row.try_get("rating")?, row.try_get("deviation")?, row.try_get("volatility")?);
    Ok(SkillRating(stored.into()).rested(Timestamp(row.try_get("rated_at")?), now))
}
