//! Pages of a leaderboard. Each is read from one snapshot, so its ranks and total agree.

use std::sync::LazyLock;

use pulsegrid_shared::protocol::{Cursor, Leaderboard, LeaderboardEntry, League, View};
use pulsegrid_shared::{LeaderboardId, PlayerId, Timestamp};
use sqlx::any::{AnyArguments, AnyRow};
use sqlx::query::Query;
use sqlx::{Any, AnyConnection, AnyPool, Row};

use super::bulk_values::{Cell, for_rows};
use super::columns::{from_text, league_name, number};
use super::entries::{RANK, SortKey, TOTAL};
use super::{NewRun, Result, Store};

/// Which page to read.
#[derive(Clone, Copy, Default)]
pub(crate) struct PageRequest {
    pub(crate) league: League,
    pub(crate) view: View,
    /// Overrides where the view would begin.
    pub(crate) start: Option<PageStart>,
    pub(crate) limit: u32,
    pub(crate) viewer: Option<PlayerId>,
}

/// The cursor that a page begins after, or ends before.
#[derive(Clone, Copy)]
pub(crate) enum PageStart {
    After(Cursor),
    Before(Cursor),
}

const FROM_THE_TOP: PageStart = PageStart::After(Cursor(-1));
/// An entry as one line of text. A name has no line break, and comes last since it has spaces.
const LINE: &str = "own.place || ' ' || own.player_id || ' ' || own.run_id || ' ' || own.set_at
    || ' ' || (SELECT name FROM players WHERE players.id = own.player_id) AS line";

/// How many players a league has on a leaderboard, and the entry of one of them.
pub(super) type Standing = (u32, Option<LeaderboardEntry>);
type KeyedEntry = (SortKey, LeaderboardEntry);

impl Store {
    /// `None` if there is no such leaderboard.
    pub(crate) async fn leaderboard(
        &self,
        id: LeaderboardId,
        request: PageRequest,
    ) -> Result<Option<Leaderboard>> {
        // Without a page there is only one statement, which needs no transaction.
        if request.limit == 0 {
            let connection = &mut *self.readers.acquire().await?;
            let request = PageRequest { view: View::Top, ..request };
            return Reader { connection, id, request }.page().await;
        }
        // It has written nothing, so the reply need not wait for its end.
        read_page(&mut *self.snapshot().await?, id, request).await
    }

    pub(crate) async fn standing(
        &self,
        id: LeaderboardId,
        league: League,
        viewer: Option<PlayerId>,
    ) -> Result<Standing> {
        let request = PageRequest { league, viewer, ..PageRequest::default() };
        let connection = &mut *self.readers.acquire().await?;
        let (total, own) = Reader { connection, id, request }.standing().await?.unwrap_or_default();
        Ok((total, own.map(|(_, entry)| entry)))
    }
}

/// The connection must be in a snapshot.
pub(super) async fn read_page(
    connection: &mut AnyConnection,
    id: LeaderboardId,
    request: PageRequest,
) -> Result<Option<Leaderboard>> {
    Reader { connection, id, request }.page().await
}

/// What [`Store::standing`] gives for the player of each run, from one statement.
pub(super) async fn standings(database: &AnyPool, runs: &[NewRun]) -> Result<Vec<Standing>> {
    static SQL: LazyLock<String> = LazyLock::new(|| {
        let sql = format!(
            "SELECT {} AS total, (SELECT {} || ' ' || {LINE} FROM entries AS own
                 WHERE player_id = column4 AND leaderboard_id = $1 AND league || '' = $2) AS own
             FROM {{values}} ORDER BY column1",
            *TOTAL, *RANK
        );
        sql.replace("$1", "column2").replace("$2", "column3")
    });
    let cells = |(index, NewRun { ticket, league, .. }): (u32, &NewRun)| {
        let (leaderboard, player) = (Cell::text(ticket.leaderboard), Cell::text(ticket.player));
        vec![Cell::integer(index), leaderboard, Cell::text(league_name(*league)), player]
    };
    let rows: Vec<_> = (0..).zip(runs).map(cells).collect();
    let found = for_rows(&mut *database.acquire().await?, &SQL, rows).await?;
    let read = |row: &AnyRow| {
        let own = row.try_get::<Option<&str>, _>("own")?.and_then(|own| own.split_once(' '));
        let own = own.map(|(rank, line)| placed(from_text(rank)?, line)).transpose()?;
        Ok((number(row, "total")?, own.map(|(_, entry)| entry)))
    };
    found.iter().map(read).collect()
}

struct Reader<'a> {
    connection: &'a mut AnyConnection,
    id: LeaderboardId,
    request: PageRequest,
}

impl Reader<'_> {
    async fn page(&mut self) -> Result<Option<Leaderboard>> {
        let Some((total, own)) = self.standing().await? else { return Ok(None) };
        let PageRequest { view, start, limit, .. } = self.request;
        let (page, [has_above, has_below]) = if view == View::Followed {
            self.followed(start.unwrap_or(FROM_THE_TOP), own.as_ref()).await?
        } else {
            let page = match (start, view, &own) {
                (None, View::Around, Some(own)) if limit > 0 => self.around(own, total).await?,
                (None, ..) => self.stretch(FROM_THE_TOP, limit, 1).await?,
                (Some(start), ..) => self.stretch_from(start).await?,
            };
            let has_above = page.first().is_some_and(|(_, first)| first.rank > 1);
            let has_below = page.last().is_some_and(|(_, last)| last.rank < total);
            (page, [has_above, has_below])
        };
        let cursor = |(place, _): &KeyedEntry| Cursor(place.0);
        Ok(Some(Leaderboard {
            previous: page.first().filter(|_| has_above).map(cursor),
            next: page.last().filter(|_| has_below).map(cursor),
            entries: page.into_iter().map(|(_, entry)| entry).collect(),
            total,
            own: own.map(|(_, entry)| entry),
        }))
    }

    fn query(&self, sql: &'static str) -> Query<'static, Any, AnyArguments> {
        sqlx::query(sql).bind(self.id.to_string()).bind(league_name(self.request.league))
    }

    fn viewer(&self) -> String {
        self.request.viewer.map(|player| player.to_string()).unwrap_or_default()
    }

    async fn standing(&mut self) -> Result<Option<(u32, Option<KeyedEntry>)>> {
        static SQL: LazyLock<String> = LazyLock::new(|| {
            format!(
                "SELECT {} AS total, {} AS rank, {LINE} FROM leaderboards
                 LEFT JOIN entries AS own
                     ON own.player_id = $3 AND own.leaderboard_id = $1 AND own.league || '' = $2
                 WHERE leaderboards.id = $1",
                *TOTAL, *RANK
            )
        });
        let query = self.query(&SQL).bind(self.viewer());
        let Some(row) = query.fetch_optional(&mut *self.connection).await? else { return Ok(None) };
        let own = row.try_get::<Option<&str>, _>("line")?.map(|_| ranked(&row));
        Ok(Some((number(&row, "total")?, own.transpose()?)))
    }

    async fn around(&mut self, own: &KeyedEntry, total: u32) -> Result<Vec<KeyedEntry>> {
        let (SortKey(place), rank, limit) = (own.0, own.1.rank, self.request.limit);
        // Near either end, the other side gets the rows that are left over.
        let above = (limit / 2).max(limit.saturating_sub(total + 1 - rank)).min(rank - 1);
        let mut page = self.stretch(PageStart::Before(Cursor(place)), above, rank - above).await?;
        page.extend(self.stretch(PageStart::After(Cursor(place - 1)), limit - above, rank).await?);
        Ok(page)
    }

    async fn stretch_from(&mut self, start: PageStart) -> Result<Vec<KeyedEntry>> {
        static SQL: LazyLock<String> = LazyLock::new(|| {
            format!("SELECT {} AS rank FROM (SELECT CAST($3 AS BIGINT) AS place) AS own", *RANK)
        });
        let mut page = self.stretch(start, self.request.limit, 0).await?;
        if let Some(&(first, _)) = page.first() {
            let row = self.query(&SQL).bind(first.0).fetch_one(&mut *self.connection).await?;
            let first_rank: u32 = number(&row, "rank")?;
            page.iter_mut().for_each(|(_, entry)| entry.rank += first_rank);
        }
        Ok(page)
    }

    /// The entries next to a cursor, in rank order and numbered from `first_rank`.
    async fn stretch(
        &mut self,
        start: PageStart,
        limit: u32,
        first_rank: u32,
    ) -> Result<Vec<KeyedEntry>> {
        // One row for the page, since handing over a row costs more than finding it.
        static SQL: LazyLock<[String; 2]> = LazyLock::new(|| {
            each_way(|compare, order| {
                format!(
                    "SELECT COALESCE(string_agg(line, '\n'), '') AS lines FROM (
                         SELECT {LINE} FROM entries AS own
                         WHERE leaderboard_id = $1 AND own.league = $2 AND place {compare} $3
                         ORDER BY place {order} LIMIT $4
                     ) AS page"
                )
            })
        });
        if limit == 0 {
            return Ok(Vec::new());
        }
        let (sql, cursor) = start.choose(&SQL);
        let query = self.query(sql).bind(cursor.0).bind(i64::from(limit));
        let row = query.fetch_one(&mut *self.connection).await?;
        let lines = row.try_get::<&str, _>("lines")?.lines();
        let mut page = lines.map(|line| placed(0, line)).collect::<Result<Vec<_>>>()?;
        page.sort_unstable_by_key(|&(place, _)| place);
        (first_rank..).zip(&mut page).for_each(|(rank, (_, entry))| entry.rank = rank);
        Ok(page)
    }

    /// The page, and whether there is more above and below it.
    async fn followed(
        &mut self,
        start: PageStart,
        own: Option<&KeyedEntry>,
    ) -> Result<(Vec<KeyedEntry>, [bool; 2])> {
        // One look-up for each followed player. As a join, it might walk the whole leaderboard.
        static SQL: LazyLock<[String; 2]> = LazyLock::new(|| {
            each_way(|compare, order| {
                format!(
                    "WITH found AS MATERIALIZED (
                         SELECT (SELECT place FROM entries WHERE player_id = followed_id
                             AND leaderboard_id = $1 AND league || '' = $2) AS at
                         FROM (SELECT followed_id FROM follows WHERE player_id = $5 UNION SELECT $5)
                             AS circle
                     )
                     SELECT CASE WHEN at = $6 THEN $7 ELSE {} END AS rank,
                         (SELECT {LINE} FROM entries AS own
                         WHERE leaderboard_id = $1 AND league = $2 AND place = at) AS line
                     FROM (SELECT at, at AS place FROM found WHERE at {compare} $3
                         ORDER BY at {order} LIMIT $4) AS own
                     ORDER BY at {order}",
                    *RANK
                )
            })
        });
        let ((sql, cursor), limit) = (start.choose(&SQL), self.request.limit);
        let query = self.query(sql).bind(cursor.0).bind(i64::from(limit) + 1).bind(self.viewer());
        // The viewer's own rank is known already.
        let (place, rank) = own.map_or((-1, 0), |(place, entry)| (place.0, i64::from(entry.rank)));
        let rows = query.bind(place).bind(rank).fetch_all(&mut *self.connection).await?;
        let mut page = rows.iter().take(limit as usize).map(ranked).collect::<Result<Vec<_>>>()?;
        let has_more = rows.len() > page.len();
        if let PageStart::Before(_) = start {
            page.reverse();
            return Ok((page, [has_more, true]));
        }
        Ok((page, [self.request.start.is_some(), has_more]))
    }
}

/// A query that walks down the leaderboard from a cursor, and one that walks up.
fn each_way(write: impl Fn(&str, &str) -> String) -> [String; 2] {
    [write(">", "ASC"), write("<", "DESC")]
}

impl PageStart {
    fn choose(self, [down, up]: &'static [String; 2]) -> (&'static str, Cursor) {
        match self {
            Self::After(cursor) => (down, cursor),
            Self::Before(cursor) => (up, cursor),
        }
    }
}

fn ranked(row: &AnyRow) -> Result<KeyedEntry> {
    placed(number(row, "rank")?, row.try_get("line")?)
}

fn placed(rank: u32, line: &str) -> Result<KeyedEntry> {
    let mut fields = line.splitn(5, ' ');
    let mut next = || fields.next().unwrap_or_default();
    let place = SortKey(from_text(next())?);
    let entry = LeaderboardEntry {
        rank,
        score: place.score(),
        player_id: from_text(next())?,
        run_id: from_text(next())?,
        set_at: Timestamp(from_text(next())?),
        name: from_text(next())?,
    };
    Ok((place, entry))
}
