//! Runs that arrive together share a transaction, and so its statements and its wait for the disk.
//!
//! No run waits for others to arrive: a batch is whatever arrived while the last one was being written.

use std::collections::{BTreeSet, HashSet, VecDeque};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use pulsegrid_shared::PlayerId;
use sqlx::AnyPool;
use tokio::sync::oneshot;

use super::leaderboards::{Standing, standings};
use super::{NewRun, QUERY_TIME, Result, Store, StoredRun, TransientError, scoring, within};

/// Past this, a larger batch only holds its leaderboards' locks for longer.
const BATCH_RUNS: usize = 64;
/// Room for a full batch of ordinary replays, as they were sent. A batch ends with the run that passes it.
const BATCH_BYTES: usize = 4 << 20;
/// About a second's work. More are waiting only if the database has stalled.
const WAITING_RUNS: usize = 1024;
/// Room for that many ordinary replays.
const WAITING_BYTES: usize = 64 << 20;
/// A player's runs go one to a commit, and the game sends one at a time.
const PLAYER_RUNS: usize = 16;
/// One of the largest runs, and some ordinary ones.
const PLAYER_BYTES: usize = 8 << 20;

type Added = Option<(StoredRun, Standing)>;
type Reply = oneshot::Sender<Result<Added>>;

/// The runs that wait to be written, and the turn to write them.
#[derive(Default)]
pub(super) struct RunBatcher {
    waiting: Mutex<VecDeque<(NewRun, Reply)>>,
    writing: tokio::sync::Mutex<()>,
}

impl Store {
    /// Stores a run and ranks it, durably, unless its ticket has one. Returns the ticket's run and
    /// its player's standing, or `None` if they have been banned or deleted meanwhile.
    pub(crate) async fn add_run(&self, run: NewRun) -> Result<Added> {
        let (reply, answer) = oneshot::channel();
        {
            let mut waiting = self.run_batches.waiting();
            let size = |run: &NewRun| (run.ticket.player, run.sent_bytes);
            if !has_room(waiting.iter().map(|(run, _)| size(run)), size(&run)) {
                return Err(sqlx::Error::PoolTimedOut);
            }
            waiting.push_back((run, reply));
        }
        // Each run starts a write, so that none is left waiting. It is a task of its own, so that a
        // caller who hangs up cannot cancel the others' transaction.
        tokio::spawn(
            Arc::clone(&self.run_batches).write_batch(self.writer.clone(), self.readers.clone()),
        );
        answer.await.unwrap_or(Err(sqlx::Error::WorkerCrashed))
    }
}

impl RunBatcher {
    async fn write_batch(self: Arc<Self>, writer: AnyPool, readers: AnyPool) {
        let writing = self.writing.lock().await;
        let (runs, replies) = self.take_batch();
        if runs.is_empty() {
            return;
        }
        let stored = store(&writer, &runs).await;
        // The next batch is written while this one's ranks are read.
        drop(writing);
        let is_any_stored = stored.iter().any(Result::is_ok);
        let found = if is_any_stored {
            within(QUERY_TIME, standings(&readers, &runs)).await
        } else {
            Ok(Vec::new())
        };
        for (index, (run, reply)) in stored.into_iter().zip(replies).enumerate() {
            drop(reply.send(run.and_then(|run| match &found {
                Ok(standings) => Ok(run.zip(standings.get(index).cloned())),
                Err(error) => Err(TransientError::Unavailable.like(error)),
            })));
        }
    }

    /// A player's second run waits for a later batch, where it is weighed against their first. So
    /// does a run that resembles one of this batch.
    fn take_batch(&self) -> (Vec<NewRun>, Vec<Reply>) {
        let mut waiting = self.waiting();
        let (mut batch, mut players, mut bytes) = (Vec::new(), BTreeSet::new(), 0);
        let (mut fingerprints, mut keys, mut index) = (HashSet::new(), HashSet::<i64>::new(), 0);
        while batch.len() < BATCH_RUNS
            && bytes < BATCH_BYTES
            && let Some((run, _)) = waiting.get(index)
        {
            let is_alike = run.fingerprint.is_some_and(|moves| fingerprints.contains(&moves))
                || run.signature.look_ups.iter().any(|key| keys.contains(key));
            if players.insert(run.ticket.player) && !is_alike {
                bytes += run.sent_bytes;
                fingerprints.extend(run.fingerprint);
                keys.extend(&run.signature.keys);
                batch.extend(waiting.remove(index));
            } else {
                index += 1;
            }
        }
        batch.into_iter().unzip()
    }

    fn waiting(&self) -> MutexGuard<'_, VecDeque<(NewRun, Reply)>> {
        self.waiting.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Each run is given as its player and its bytes. One stays queued even if its caller hangs up.
fn has_room(waiting: impl Iterator<Item = (PlayerId, usize)>, new: (PlayerId, usize)) -> bool {
    let (mut runs, mut bytes, mut own_runs, mut own_bytes) = (0, 0, 0, 0);
    for (player, size) in waiting.chain([new]) {
        (runs, bytes) = (runs + 1, bytes + size);
        if player == new.0 {
            (own_runs, own_bytes) = (own_runs + 1, own_bytes + size);
        }
    }
    let is_within_share = own_runs == 1 || (own_runs <= PLAYER_RUNS && own_bytes <= PLAYER_BYTES);
    runs <= WAITING_RUNS && bytes <= WAITING_BYTES && is_within_share
}

async fn store(database: &AnyPool, runs: &[NewRun]) -> Vec<Result<Option<StoredRun>>> {
    let add = |runs| within(QUERY_TIME, scoring::add_runs(database, runs));
    let error = match add(runs).await {
        Ok(stored) => return stored.into_iter().map(Ok).collect(),
        Err(error) => error,
    };
    let mut results = Vec::new();
    for run in runs.chunks(1) {
        results.push(match TransientError::of(&error) {
            Some(transient @ (TransientError::Full | TransientError::Unavailable)) => {
                Err(transient.like(&error))
            }
            // One run may have failed the rest, or lost a race with another node.
            _ => add(run).await.map(|mut stored| stored.remove(0)),
        });
    }
    results
}

#[cfg(test)]
mod tests {
    use pulsegrid_shared::protocol::limits::RUN_BODY_BYTES;

    use super::*;

    #[test]
    fn the_queue_is_bounded_in_runs_and_bytes_and_one_player_cannot_fill_it() {
        let admitted = |players: u64, bytes| {
            let mut waiting = Vec::new();
            for number in 0..2 * WAITING_RUNS as u64 {
                let new = (PlayerId((number % players).to_be_bytes()), bytes);
                if has_room(waiting.iter().copied(), new) {
                    waiting.push(new);
                }
            }
            waiting.len()
        };
        assert_eq!([admitted(1, 35_000), admitted(1, RUN_BODY_BYTES)], [PLAYER_RUNS, 1]);
        assert_eq!([admitted(5000, 35_000), admitted(5000, RUN_BODY_BYTES)], [WAITING_RUNS, 10]);
    }
}
