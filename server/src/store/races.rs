//! When races started.

use std::fmt;
use std::str::FromStr;

use pulsegrid_shared::Timestamp;

use super::{Result, Store};

/// Names one race of one room. It never leaves the server.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct RaceId(pub(crate) u128);

impl fmt::Display for RaceId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:032x}", self.0)
    }
}

impl FromStr for RaceId {
    type Err = std::num::ParseIntError;

    fn from_str(text: &str) -> std::result::Result<Self, Self::Err> {
        u128::from_str_radix(text, 16).map(Self)
    }
}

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
}
