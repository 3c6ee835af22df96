//! The transaction that stores runs and ranks them.

use std::collections::{BTreeMap, BTreeSet};

use pulsegrid_shared::protocol::{League, Unranked};
use pulsegrid_shared::{LeaderboardId, PlayerId, RunId};
use sqlx::{AnyConnection, AnyPool, Row};

use super::bulk_values::{Cell, for_rows};
use super::columns::{from_text, number, parsed, to_json};
use super::entries::{self, NewEntry, SortKey};
use super::runs::run_of;
use super::{NewRun, Result, StoredRun, copies, recounts};

/// What the database already holds for a new run's ticket, moves and player.
struct PriorState {
    is_spent: bool,
    /// The run that has its fingerprint.
    twin: Option<RunId>,
    entry: Option<SortKey>,
}

/// The runs must be of different players, and none may resemble another. Returns each ticket's run,
/// or `None` if its player is banned or deleted.
pub(super) async fn add_runs(
    database: &AnyPool,
    runs: &[NewRun],
) -> Result<Vec<Option<StoredRun>>> {
    let mut transaction = database.begin().await?;
    // Counting first makes a player's runs take turns, and likewise a leaderboard's.
    let numbers = count_for_players(&mut transaction, runs).await?;
    let mut arrivals = count_for_leaderboards(&mut transaction, runs).await?;
    let mut prior_states = prior_states(&mut transaction, runs).await?;
    let candidates = copies::candidates(&mut transaction, runs).await?;
    let (mut is_copy, mut has_compared) = (vec![false; runs.len()], false);
    for (index, (new, prior)) in runs.iter().zip(&prior_states).enumerate() {
        // Bots are deterministic, so theirs may be the same moves honestly.
        let is_new = numbers.contains_key(&new.ticket.player) && !prior.is_spent;
        if is_new && new.league == League::People {
            let others = candidates[index].iter().filter(|&&run| Some(run) != prior.twin);
            for &old in prior.twin.iter().chain(others.collect::<Vec<_>>()) {
                is_copy[index] |= copies::check_against(&mut transaction, new, old).await?;
                has_compared = true;
            }
        }
    }
    if has_compared {
        // One of these players may just have lost their entry.
        prior_states = self::prior_states(&mut transaction, runs).await?;
    }
    let (mut stored, mut rows, mut entries) = (Vec::new(), Vec::new(), Vec::new());
    let (mut originals, mut ranked) = (Vec::new(), BTreeSet::new());
    for ((new, prior), is_copy) in runs.iter().zip(prior_states).zip(is_copy) {
        let NewRun { ticket, league, .. } = *new;
        let Some(&number) = numbers.get(&ticket.player) else {
            stored.push(None);
            continue;
        };
        if prior.is_spent {
            let uncount = sqlx::query("UPDATE players SET runs = runs - 1 WHERE id = $1");
            uncount.bind(ticket.player.to_string()).execute(&mut *transaction).await?;
            stored.push(run_of(&mut transaction, ticket.id).await?);
            continue;
        }
        let arrival = arrivals.get_mut(&ticket.leaderboard).ok_or(sqlx::Error::RowNotFound)?;
        *arrival += 1;
        let mut run = new.run.clone();
        if is_copy {
            run.unranked.get_or_insert(Unranked::Copied);
        } else {
            originals.push((run.id, &new.signature.keys[..]));
        }
        if run.unranked.is_none() {
            ranked.insert((ticket.player, ticket.leaderboard));
        }
        let place = SortKey::new(run.score, *arrival);
        if run.unranked.is_none() && prior.entry.is_none_or(|best| place < best) {
            entries.push(NewEntry {
                leaderboard: ticket.leaderboard,
                league,
                player: ticket.player,
                place,
                run: run.id,
                set_at: new.received.wall,
                replaces: prior.entry,
            });
        }
        rows.push(cells(new, &run, [number, *arrival], prior.twin.is_some())?);
        stored.push(Some(run));
    }
    let sql = "INSERT INTO runs (id, ticket_id, course_id, player_id, leaderboard_id, number,
            arrival, moves_hash, fingerprint, score, tally, unranked, flag, received_at,
            clock_lead, late_boards, copy_keys, moves)
        SELECT * FROM {values}";
    for_rows(&mut transaction, sql, rows).await?;
    copies::index(&mut transaction, &originals).await?;
    entries::enter(&mut transaction, &entries).await?;
    recounts::add(&mut transaction, ranked).await?;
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
        "UPDATE leaderboards SET runs = runs + (SELECT column2 FROM {values} WHERE column1 = id)
        WHERE id IN ({keys}) RETURNING id, runs";
    let mut before = BTreeMap::new();
    for row in for_rows(transaction, sql, rows).await? {
        let id = parsed(&row, "id")?;
        before.insert(id, number::<u32>(&row, "runs")? - arrivals[&id]);
    }
    Ok(before)
}

async fn prior_states(transaction: &mut AnyConnection, runs: &[NewRun]) -> Result<Vec<PriorState>> {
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
            (SELECT id FROM runs WHERE course_id = column3 AND fingerprint = column4),
            (SELECT place FROM entries WHERE player_id = column5 AND leaderboard_id = column6)
        FROM {values} ORDER BY column1";
    let found = for_rows(transaction, sql, rows).await?;
    let read = |row: &sqlx::any::AnyRow| {
        let column = |index| row.try_get::<Option<i64>, usize>(index);
        let twin = row.try_get::<Option<&str>, _>(1)?.map(from_text).transpose()?;
        Ok(PriorState { is_spent: column(0)?.is_some(), twin, entry: column(2)?.map(SortKey) })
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
    has_twin: bool,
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
        Cell::Text(fingerprint(new).filter(|_| !has_twin)),
        Cell::integer(run.score),
        Cell::Text(Some(to_json(&run.tally)?)),
        Cell::Text(run.unranked.as_ref().map(to_json).transpose()?),
        Cell::Text(new.flag.clone()),
        Cell::integer(new.received.wall.0),
        Cell::integer(new.received.lead()),
        Cell::integer(run.late_boards),
        Cell::Bytes(Some(copies::to_bytes(&new.signature.keys))),
        Cell::Bytes(Some(new.play.0.clone())),
    ])
}
