//! The routes for leaderboards, replays, follows and the daily.

use pulsegrid_shared::protocol::{
    Calendar, CourseSummary, Cursor, Daily, DailyResult, Date, ErrorCode, Leaderboard, League,
    Player, RunSummary, View,
};
use pulsegrid_shared::run::{Replay, ReplayError};
use pulsegrid_shared::{LaneCount, LeaderboardId, PlayerId, RunId};
use serde_json::Value;

use super::api::DEFAULT_LIMITS;
use super::newer::sift;
use super::{Api, Failure, KnownItems};
use crate::platform::http::{Body, Method};
use crate::platform::task;

/// Several screens of rows, so that a page arrives before it is needed.
pub(super) const PAGE_ENTRIES: &str = "40";

/// Which list of entries.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Listing {
    pub(crate) id: LeaderboardId,
    pub(crate) league: League,
    pub(crate) view: View,
}

/// Which page of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum PageRequest {
    First,
    Before(Cursor),
    After(Cursor),
}

impl PageRequest {
    /// Its part of a request's query.
    pub(super) fn cursor(self) -> Option<(&'static str, String)> {
        match self {
            Self::First => None,
            Self::Before(cursor) => Some(("before", cursor.to_string())),
            Self::After(cursor) => Some(("after", cursor.to_string())),
        }
    }
}

impl Api {
    pub(crate) async fn leaderboard(
        &self,
        id: LeaderboardId,
        league: League,
    ) -> Result<Leaderboard, Failure> {
        self.page(Listing { id, league, view: View::Top }, PageRequest::First).await
    }

    /// A course that nobody has played yet has an empty leaderboard.
    pub(crate) async fn page(
        &self,
        listing: Listing,
        turn: PageRequest,
    ) -> Result<Leaderboard, Failure> {
        let league = if listing.league == League::Bots { "bots" } else { "people" };
        let view = listing.view.to_string();
        let cursor = turn.cursor();
        let mut query = vec![("league", league), ("view", &view), ("limit", PAGE_ENTRIES)];
        query.extend(cursor.as_ref().map(|(side, cursor)| (*side, cursor.as_str())));
        match self.get(&format!("/leaderboards/{}", listing.id), &query).await {
            Err(failure) if failure.code() == Some(ErrorCode::NotFound) => {
                Ok(Leaderboard::default())
            }
            result => result,
        }
    }

    pub(crate) async fn replay(&self, run: RunId) -> Result<Replay, Failure> {
        let path = format!("/runs/{run}/replay");
        let bytes = self.call(Method::GET, &path, &[], Body::None, DEFAULT_LIMITS).await?;
        let replay = task::blocking(move || Replay::from_bytes(&bytes)).await;
        replay.map_err(|error| match error {
            ReplayError::UpdateNeeded(_) | ReplayError::Unreadable(_) => Failure::Newer,
            _ => Failure::Unreadable(error.to_string()),
        })
    }

    pub(crate) async fn run(&self, run: RunId) -> Result<RunSummary, Failure> {
        self.get(&format!("/runs/{run}"), &[]).await
    }

    pub(crate) async fn follows(&self) -> Result<Vec<Player>, Failure> {
        self.get("/follows", &[]).await
    }

    pub(crate) async fn set_followed(&self, player: PlayerId, on: bool) -> Result<(), Failure> {
        let method = if on { Method::PUT } else { Method::DELETE };
        self.call(method, &format!("/follows/{player}"), &[], Body::None, DEFAULT_LIMITS).await?;
        Ok(())
    }

    pub(crate) async fn daily(&self) -> Result<Daily, Failure> {
        Ok(self.day(None, LaneCount::default()).await?.known)
    }

    /// The daily of a date, or with none today's. Its results need not match its courses in order.
    pub(crate) async fn day(
        &self,
        date: Option<Date>,
        lanes: LaneCount,
    ) -> Result<KnownItems<Daily>, Failure> {
        let path = date.map_or("/daily".into(), |date| format!("/daily/{date}"));
        let known = |daily: &mut Value| {
            sift::<DailyResult>(daily.get_mut("results"));
            sift::<CourseSummary>(daily.get_mut("courses"))
        };
        self.get_sifted(&path, &[("lanes", &lanes.nearest_generated().to_string())], known).await
    }

    /// The month that `date` is in.
    pub(crate) async fn calendar(&self, date: Date) -> Result<Calendar, Failure> {
        let known = |calendar: &mut Value| {
            let days = calendar.get_mut("days").and_then(Value::as_array_mut).into_iter().flatten();
            days.map(|day| sift::<DailyResult>(day.get_mut("results"))).sum()
        };
        Ok(self.get_sifted("/daily/calendar", &[("month", &date.to_string())], known).await?.known)
    }
}
