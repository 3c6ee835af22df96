//! The transaction that stores runs and ranks them.

use std::collections::{BTreeMap, BTreeSet};

use pulsegrid_shared::protocol::{League, Unranked};
use pulsegrid_shared::{LeaderboardId, PlayerId};
use sqlx::{AnyConnection, AnyPool, Row};

use super::columns::{number, parsed, to_json};
use super::entries::{self, NewEntry, Place};
use super::given::{Cell, for_rows};
use super::runs::run_of;
use super::{NewRun, Result, StoredRun};

/// What the database holds that bears on a new run.
struct Precedent {
    is_spent: bool,
    is_copy: bool,
    entry: Option<Place>,
}

/// Each run is another player's. Returns each ticket's run, or `None` if its player is gone.
pub(super) async fn add_runs(
    database: &AnyPool,
    runs: &[NewRun],
) -> Result<Vec<Option<StoredRun>>> {
    let mut transaction = database.begin().await?;
    // Counting first makes a player's runs take turns, and likewise a leaderboard's.
    let numbers = count_for_players(&mut transaction, runs).await?;
    let mut arrivals = count_for_leaderboards(&mut transaction, runs).await?;
    let precedents = precedents(&mut transaction, runs).await?;
    let (mut stored, mut rows, mut entries) = (Vec::new(), Vec::new(), Vec::new());
    let mut fingerprints = BTreeSet::new();
    for (new, precedent) in runs.iter().zip(precedents) {
        let NewRun { ticket, league, .. } = *new;
        let Some(&number) = numbers.get(&ticket.player) else {
            stored.push(None);
            continue;
        };
        if precedent.is_spent {
            let uncount = sqlx::query("UPDATE players SET runs = runs - 1 WHERE id = $1");
            uncount.bind(ticket.player.to_string()).execute(&mut *transaction).await?;
            stored.push(run_of(&mut transaction, ticket.id).await?);
            continue;
        }
        let arrival = arrivals.get_mut(&ticket.leaderboard).ok_or(sqlx::Error::RowNotFound)?;
        *arrival += 1;
        let is_copy = precedent.is_copy
            || new.fingerprint.is_some_and(|moves| !fingerprints.insert((ticket.course, moves)));
        let mut run = new.run.clone();
        // Bots are deterministic, so theirs may be the same moves honestly.
        if is_copy && league == League::People {
            run.unranked.get_or_insert(Unranked::Copied);
        }
        let place = Place::new(run.score, *arrival);
        if run.unranked.is_none() && precedent.entry.is_none_or(|best| place < best) {
            entries.push(NewEntry {
                leaderboard: ticket.leaderboard,
                league,
                player: ticket.player,
                place,
                run: run.id,
                set_at: new.received_at,
                replaces: precedent.entry,
            });
        }
        rows.push(cells(new, &run, [number, *arrival], is_copy)?);
        stored.push(Some(run));
    }
    let sql = "INSERT INTO runs (id, ticket_id, course_id, player_id, leaderboard_id, number,
            arrival, moves_hash, fingerprint, score, tally, unranked, flag, received_at, play)
        SELECT * FROM {given}";
    for_rows(&mut transaction, sql, rows).await?;
    entries::enter(&mut transaction, &entries).await?;
    transaction.commit().await?;
    Ok(stored)
}

/// The number of each player's new run. Those who are banned or deleted have none.
async fn count_for_players(
    transaction: &mut AnyConnection,
    runs: &[NewRun],
) -> Result<BTreeMap<PlayerId, u32>> {
    let players: BTreeSet<_> = runs.iter().map(|run| run.ticket.player).collect();
    let rows: Vec<_> = players.into_iter().map(|player| vec![Cell::text(player)]).collect();
    let sql = "UPDATE players SET runs = runs + 1 WHERE id IN ({keys}) AND banned = 0
        RETURNING id, runs";
    let counted = for_rows(transaction, sql, rows).await?;
    counted.iter().map(|row| Ok((parsed(row, "id")?, number(row, "runs")?))).collect()
}

/// Each leaderboard's last arrival before these. A number that goes unused harms nothing.
async fn count_for_leaderboards(
    transaction: &mut AnyConnection,
    runs: &[NewRun],
) -> Result<BTreeMap<LeaderboardId, u32>> {
    let mut arrivals = BTreeMap::<_, u32>::new();
    for run in runs {
        *arrivals.entry(run.ticket.leaderboard).or_default() += 1;
    }
    let rows: Vec<_> =
        arrivals.iter().map(|(id, &new)| vec![Cell::text(id), Cell::integer(new)]).collect();
    let sql =
        "UPDATE leaderboards SET runs = runs + (SELECT column2 FROM {given} WHERE column1 = id)
        WHERE id IN ({keys}) RETURNING id, runs";
    let mut before = BTreeMap::new();
    for row in for_rows(transaction, sql, rows).await? {
        let id = parsed(&row, "id")?;
        before.insert(id, number::<u32>(&row, "runs")? - arrivals[&id]);
    }
    Ok(before)
}

async fn precedents(transaction: &mut AnyConnection, runs: &[NewRun]) -> Result<Vec<Precedent>> {
    let row = |(index, run): (u32, &NewRun)| {
        vec![
            Cell::integer(index),
            Cell::text(run.ticket.id),
            Cell::text(run.ticket.course),
            Cell::Text(fingerprint(run)),
            Cell::text(run.ticket.player),
            Cell::text(run.ticket.leaderboard),
        ]
    };
    let rows: Vec<_> = (0..).zip(runs).map(row).collect();
    let sql = "SELECT (SELECT 1 FROM runs WHERE ticket_id = column2),
            (SELECT 1 FROM runs WHERE course_id = column3 AND fingerprint = column4),
            (SELECT place FROM entries WHERE player_id = column5 AND leaderboard_id = column6)
        FROM {given} ORDER BY column1";
    let found = for_rows(transaction, sql, rows).await?;
    let read = |row: &sqlx::any::AnyRow| {
        let column = |index| row.try_get::<Option<i64>, usize>(index);
        let (is_spent, is_copy) = (column(0)?.is_some(), column(1)?.is_some());
        Ok(Precedent { is_spent, is_copy, entry: column(2)?.map(Place) })
    };
    found.iter().map(read).collect()
}

fn fingerprint(run: &NewRun) -> Option<String> {
    run.fingerprint.map(|bytes| format!("{:032x}", u128::from_be_bytes(bytes)))
}

fn cells(
    new: &NewRun,
    run: &StoredRun,
    [number, arrival]: [u32; 2],
    is_copy: bool,
) -> Result<Vec<Cell>> {
    Ok(vec![
        Cell::text(run.id),
        Cell::text(new.ticket.id),
        Cell::text(new.ticket.course),
        Cell::text(new.ticket.player),
        Cell::text(new.ticket.leaderboard),
        Cell::integer(number),
        Cell::integer(arrival),
        Cell::text(run.moves_hash),
        Cell::Text(fingerprint(new).filter(|_| !is_copy)),
        Cell::integer(run.score),
        Cell::Text(Some(to_json(&run.tally)?)),
        Cell::Text(run.unranked.as_ref().map(to_json).transpose()?),
        Cell::Text(new.flag.clone()),
        Cell::integer(new.received_at.0),
        Cell::text(&new.play.0),
    ])
}
