//! Standings: leaderboards whose entries hold players' totals, and not runs.
//!
//! They are paged and ranked as any other, except that equal totals share a rank.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use futures_util::TryStreamExt;
use pulsegrid_shared::protocol::{
    Award, Leaderboard, LeaderboardEntry, League, Standings, StandingsEntry,
};
use pulsegrid_shared::{Difficulty, EventId, LeaderboardId, PlayerId, RunId, Timestamp};
use sqlx::{AnyConnection, AssertSqlSafe, Row};

use super::columns::{from_json, league_name, number, optional_difficulty, parsed, to_json};
use super::entries::{self, NewEntry, RANK, SortKey};
use super::leaderboards::read_page;
use super::{Dialect, PageRequest, Result, Store};
use crate::secrets::derive;

/// Places among everyone that earn an award.
const PODIUM: u32 = 3;

/// The leaderboard of an event's standings: among everyone, or in one division.
pub(crate) fn standings_id(event: EventId, division: Option<Difficulty>) -> LeaderboardId {
    let of_division = |division| derive("pulsegrid division", &format!("{event} {division}"));
    LeaderboardId(division.map_or(event.0, of_division))
}

impl Store {
    /// A page of standings, which are empty until somebody has a total. If they are an `event`'s,
    /// each entry has its division and its parts.
    pub(crate) async fn standings(
        &self,
        id: LeaderboardId,
        event: Option<EventId>,
        request: PageRequest,
    ) -> Result<Standings> {
        let mut snapshot = self.snapshot().await?;
        let Leaderboard { entries, total, own, previous, next } =
            read_page(&mut snapshot, id, request).await?.unwrap_or_default();
        if total == 0 {
            return Ok(Standings::default());
        }
        let [first, own_rank] =
            shared_ranks(&mut snapshot, id, request.league, [entries.first(), own.as_ref()])
                .await?;
        let results = match event {
            Some(event) => {
                let players = entries.iter().chain(&own).map(|entry| entry.player_id).collect();
                self.results(&mut snapshot, event, players).await?
            }
            None => BTreeMap::new(),
        };
        let complete = |LeaderboardEntry { name, score, player_id, .. }, rank| {
            let (division, parts) = results.get(&player_id).cloned().unwrap_or_default();
            StandingsEntry { rank, name, points: score, player_id, division, parts }
        };
        let mut listed = Vec::<StandingsEntry>::new();
        for entry in entries {
            let rank = match listed.last() {
                None => first,
                Some(above) if above.points == entry.score => above.rank,
                Some(_) => entry.rank,
            };
            listed.push(complete(entry, rank));
        }
        let own = own.map(|own| complete(own, own_rank));
        Ok(Standings { entries: listed, total, own, previous, next })
    }

    /// Each player's division and parts. They come as one row, which costs less than one for each.
    async fn results(
        &self,
        connection: &mut AnyConnection,
        event: EventId,
        players: Vec<PlayerId>,
    ) -> Result<BTreeMap<PlayerId, (Option<Difficulty>, Vec<Option<u32>>)>> {
        let list = match self.dialect {
            Dialect::Sqlite => "json_each($2)",
            Dialect::Postgres => "json_array_elements_text(CAST($2 AS JSON))",
        };
        let sql = format!(
            "SELECT '{{' || COALESCE(string_agg((
                 SELECT '\"' || player_id || '\":[' || COALESCE(CAST(division AS TEXT), 'null')
                     || ',' || parts || ']'
                 FROM event_results WHERE event_id = $1 AND player_id = value
             ), ','), '') || '}}' FROM {list}"
        );
        let query = sqlx::query_scalar(AssertSqlSafe(sql)).bind(event.to_string());
        let json: String = query.bind(to_json(&players)?).fetch_one(connection).await?;
        from_json(&json)
    }

    /// Gives `each` all the people in an event's standings, in order, as they were at one moment.
    pub(crate) async fn whole_standings(
        &self,
        event: EventId,
        division: Option<Difficulty>,
        mut each: impl FnMut(StandingsEntry),
    ) -> Result<()> {
        let mut rows = sqlx::query(
            "SELECT place, entries.player_id, division, parts,
                 (SELECT name FROM players WHERE id = entries.player_id) AS name
             FROM entries JOIN event_results
                 ON event_id = $2 AND event_results.player_id = entries.player_id
             WHERE leaderboard_id = $1 AND league = 'people' ORDER BY place",
        )
        .bind(standings_id(event, division).to_string())
        .bind(event.to_string())
        .fetch(&self.readers);
        let (mut count, mut above) = (0, None);
        while let Some(row) = rows.try_next().await? {
            let points = SortKey(row.try_get("place")?).score();
            count += 1;
            let rank =
                above.filter(|&(theirs, _)| theirs == points).map_or(count, |(_, rank)| rank);
            above = Some((points, rank));
            each(StandingsEntry {
                rank,
                name: parsed(&row, "name")?,
                points,
                player_id: parsed(&row, "player_id")?,
                division: optional_difficulty(&row, "division")?,
                parts: from_json(row.try_get("parts")?)?,
            });
        }
        Ok(())
    }

    /// The latest first. Those of private events come only `with_private`.
    pub(crate) async fn awards(&self, player: PlayerId, with_private: bool) -> Result<Vec<Award>> {
        static SQL: LazyLock<String> = LazyLock::new(|| {
            let above = |leaderboard| {
                format!(
                    "(SELECT COUNT(*) FROM (SELECT 1 FROM entries
                         WHERE leaderboard_id = {leaderboard} AND league = own.league
                             AND place < ((own.place >> 32) << 32) LIMIT {PODIUM}) AS better)"
                )
            };
            format!(
                "SELECT id, name, ends_at, division, own.place, {} AS above, {} AS above_in_division
                 FROM event_results JOIN events ON id = event_id
                 JOIN entries AS own ON own.player_id = $1 AND own.leaderboard_id = event_id
                 WHERE event_results.player_id = $1 AND closed_at IS NOT NULL AND is_private <= $2
                     AND own.league || '' = 'people'
                 ORDER BY ends_at DESC, id",
                above("event_id"),
                above("division_id")
            )
        });
        let query =
            sqlx::query(SQL.as_str()).bind(player.to_string()).bind(i64::from(with_private));
        let mut awards = Vec::new();
        for row in query.fetch_all(&self.readers).await? {
            let (rank, points) =
                (1 + number::<u32>(&row, "above")?, SortKey(row.try_get("place")?).score());
            let leads_division = number::<u32>(&row, "above_in_division")? == 0;
            let division = optional_difficulty(&row, "division")?.filter(|_| leads_division);
            // The winner has won their division too, which goes without saying.
            let places = [
                (rank <= PODIUM).then_some((None, rank)),
                division.filter(|_| rank > 1).map(|it| (Some(it), 1)),
            ];
            for (division, rank) in places.into_iter().flatten().filter(|_| points > 0) {
                awards.push(Award {
                    event: parsed(&row, "id")?,
                    name: row.try_get("name")?,
                    ended_at: Timestamp(row.try_get("ends_at")?),
                    division,
                    rank,
                    points,
                });
            }
        }
        Ok(awards)
    }
}

/// For each entry, the rank of the first with its total.
async fn shared_ranks(
    connection: &mut AnyConnection,
    id: LeaderboardId,
    league: League,
    entries: [Option<&LeaderboardEntry>; 2],
) -> Result<[u32; 2]> {
    static SQL: LazyLock<String> = LazyLock::new(|| {
        let rank =
            |key| format!("(SELECT {} FROM (SELECT CAST({key} AS BIGINT) AS place) AS own)", *RANK);
        format!("SELECT {} AS one, {} AS other", rank("$3"), rank("$4"))
    });
    let [one, other] = entries.map(|entry| entry.map_or(0, |entry| SortKey::new(entry.score, 0).0));
    let query = sqlx::query(SQL.as_str()).bind(id.to_string()).bind(league_name(league));
    let row = query.bind(one).bind(other).fetch_one(connection).await?;
    Ok([number(&row, "one")?, number(&row, "other")?])
}

/// Gives the player this total in some standings, or with `None` takes them out.
pub(super) async fn set_total(
    transaction: &mut AnyConnection,
    id: LeaderboardId,
    (player, league): (PlayerId, League),
    total: Option<u32>,
    now: Timestamp,
) -> Result<()> {
    let held = sqlx::query_scalar(
        "SELECT place FROM entries WHERE player_id = $1 AND leaderboard_id = $2",
    );
    let held = held.bind(player.to_string()).bind(id.to_string());
    let held = held.fetch_optional(&mut *transaction).await?.map(SortKey);
    if held.map(SortKey::score) == total {
        return Ok(());
    }
    let Some(total) = total else { return entries::withdraw(transaction, id, player).await };
    // Standings rank no course, so they have no subject.
    let arrival = sqlx::query(
        "INSERT INTO leaderboards (id, subject, runs) VALUES ($1, 'null', 1)
         ON CONFLICT (id) DO UPDATE SET runs = leaderboards.runs + 1 RETURNING runs",
    );
    let arrival =
        number(&arrival.bind(id.to_string()).fetch_one(&mut *transaction).await?, "runs")?;
    let entry = NewEntry {
        leaderboard: id,
        league,
        player,
        place: SortKey::new(total, arrival),
        run: RunId([0; _]),
        set_at: now,
        replaces: held,
    };
    entries::enter(transaction, &[entry]).await
}

/// Deletes all of an event's standings.
pub(super) async fn remove(transaction: &mut AnyConnection, event: EventId) -> Result<()> {
    for division in Difficulty::ALL.map(Some).into_iter().chain([None]) {
        for sql in [
            "DELETE FROM entries WHERE leaderboard_id = $1",
            "DELETE FROM entry_counts WHERE leaderboard_id = $1",
            "DELETE FROM leaderboards WHERE id = $1",
        ] {
            let id = standings_id(event, division).to_string();
            sqlx::query(sql).bind(id).execute(&mut *transaction).await?;
        }
    }
    Ok(())
}
