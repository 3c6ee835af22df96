//! Between the game's types and the text and integers that every database has.

use std::fmt::Display;
use std::str::FromStr;

use pulsegrid_shared::protocol::{League, Player};
use pulsegrid_shared::{Difficulty, LaneCount};
use serde::Serialize;
use serde::de::DeserializeOwned;
use sqlx::Row;
use sqlx::any::AnyRow;

use super::Result;

pub(super) fn damaged(error: impl Display) -> sqlx::Error {
    sqlx::Error::Decode(error.to_string().into())
}

pub(super) fn from_text<T: FromStr<Err: Display>>(text: &str) -> Result<T> {
    text.parse().map_err(damaged)
}

pub(super) fn parsed<T: FromStr<Err: Display>>(row: &AnyRow, column: &str) -> Result<T> {
    from_text(row.try_get(column)?)
}

pub(super) fn optional<T: FromStr<Err: Display>>(row: &AnyRow, column: &str) -> Result<Option<T>> {
    row.try_get::<Option<&str>, _>(column)?.map(from_text).transpose()
}

pub(super) fn optional_json<T: DeserializeOwned>(row: &AnyRow, column: &str) -> Result<Option<T>> {
    row.try_get::<Option<&str>, _>(column)?.map(from_json).transpose()
}

pub(super) fn number<T: TryFrom<i64, Error: Display>>(row: &AnyRow, column: &str) -> Result<T> {
    row.try_get::<i64, _>(column)?.try_into().map_err(damaged)
}

pub(super) fn lanes(row: &AnyRow, column: &str) -> Result<LaneCount> {
    number::<u8>(row, column)?.try_into().map_err(damaged)
}

pub(super) fn optional_difficulty(row: &AnyRow, column: &str) -> Result<Option<Difficulty>> {
    let index = row.try_get::<Option<i64>, _>(column)?;
    index.map(|_| number::<u8>(row, column)?.try_into().map_err(damaged)).transpose()
}

pub(super) fn from_json<T: DeserializeOwned>(text: &str) -> Result<T> {
    serde_json::from_str(text).map_err(damaged)
}

pub(super) fn to_json(value: &impl Serialize) -> Result<String> {
    serde_json::to_string(value).map_err(|error| sqlx::Error::Encode(error.into()))
}

pub(super) fn league_name(league: League) -> &'static str {
    match league {
        League::People => "people",
        League::Bots => "bots",
    }
}

pub(super) fn league(row: &AnyRow) -> Result<League> {
    match row.try_get("league")? {
        "people" => Ok(League::People),
        "bots" => Ok(League::Bots),
        other => Err(damaged(format!("unknown league {other}"))),
    }
}

/// From the columns `player_id`, `name` and `league`.
pub(super) fn player(row: &AnyRow) -> Result<Player> {
    Ok(Player { id: parsed(row, "player_id")?, name: parsed(row, "name")?, league: league(row)? })
}
