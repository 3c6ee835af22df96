//! One player: signing up, joining a room, racing, and checking what the server kept.

use std::collections::VecDeque;
use std::pin::pin;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use pulsegrid_shared::Difficulty;
use pulsegrid_shared::protocol::limits::BATCH_INTERVAL;
use pulsegrid_shared::protocol::{
    Account, Batch, ClientMessage, Phase, Pick, RaceResult, RacerStatus, RoomAddress, RoomCode,
    ServerMessage, Submission, Ticket, Verdict,
};
use pulsegrid_shared::{ComposedId, PlayerId, RaceId, Seed, SongId, Timestamp};
use tokio::time::{Instant, sleep_until};

use super::api::{Api, PATIENCE};
use super::line::Line;
use super::meter::Meter;
use super::script::Script;

const INTERVAL: Duration = Duration::from_millis(BATCH_INTERVAL.0 as u64);

/// A racer's batches that one rival has yet to hear of, and when each was sent.
type InFlight = Arc<Mutex<VecDeque<(Instant, Batch)>>>;

pub(super) struct Racer {
    pub(super) line: Line,
    number: u32,
    account: Account,
    room: RoomCode,
    to_rivals: Vec<InFlight>,
    from_rivals: Vec<(PlayerId, InFlight)>,
}

/// New players in a new room. It plays a song of its own, as each quick match does, at the hardest
/// difficulty. One of more than two is listed, so that it can be watched.
pub(super) async fn open_room(
    api: &Api,
    number: u32,
    seats: u32,
    seconds: u16,
) -> Result<(RoomAddress, Vec<Racer>)> {
    let numbers = seats * number..seats * (number + 1);
    let mut accounts = Vec::new();
    for number in numbers.clone() {
        accounts.push(api.sign_up(number).await?);
    }
    let song = SongId::Composed(ComposedId { seconds, ..ComposedId::full(Seed(number)) });
    let pick = Pick::song(song, Difficulty::ALL[4], Seed(0));
    let path = format!("/rooms?listed={}", seats > 2);
    let room: RoomAddress = api.post(&accounts[0], &path, &pick).await?;
    // One for each ordered pair of players.
    let queues: Vec<Vec<InFlight>> =
        numbers.clone().map(|_| numbers.clone().map(|_| InFlight::default()).collect()).collect();
    let mut racers = Vec::new();
    for ((own, account), number) in accounts.iter().enumerate().zip(numbers) {
        let found = api.get(account, &format!("/rooms/{}", room.code)).await?;
        let rivals = (0..accounts.len()).filter(|&rival| rival != own);
        racers.push(Racer {
            line: Line::join(api, &found, account).await?,
            number,
            account: account.clone(),
            room: room.code,
            to_rivals: rivals.clone().map(|rival| Arc::clone(&queues[own][rival])).collect(),
            from_rivals: (rivals
                .map(|rival| (accounts[rival].player.id, Arc::clone(&queues[rival][own]))))
            .collect(),
        });
    }
    Ok((room, racers))
}

impl Racer {
    /// Takes a ticket, and works out the run.
    pub(super) async fn prepare(&mut self, api: &Api) -> Result<Script> {
        let pick = Pick::Room { code: self.room };
        let asking = Box::pin(api.post(&self.account, "/tickets", &pick));
        let ticket: Ticket = self.line.during(asking).await??;
        Script::new(&ticket, Seed(self.number))
    }

    /// Races in real time, submits the run, and checks both with the server.
    pub(super) async fn race(
        &mut self,
        api: &Api,
        script: Script,
        meter: &Mutex<Meter>,
    ) -> Result<()> {
        self.line.send(&ClientMessage::Ready { ready: true }).await?;
        self.line.view(|view| (view.phase == Phase::Loading).then_some(())).await?;
        self.line.send(&ClientMessage::Loaded).await?;
        let start = self.line.view(|view| match view.phase {
            Phase::Racing { starts_at } => Some(starts_at),
            _ => None,
        });
        let start = on_own_clock(start.await?);
        let race = self.stream(start, script.batches, meter).await?;
        let confirming = Box::pin(confirm(api, &self.account, race, &script.submission));
        self.line.during(confirming).await??;
        meter.lock().unwrap().confirmed += 1;
        Ok(())
    }

    /// Sends each batch when it is due and hears the rivals', until the race's result is stored.
    async fn stream(
        &mut self,
        start: Instant,
        batches: Vec<Batch>,
        meter: &Mutex<Meter>,
    ) -> Result<RaceId> {
        // Racers' frames do not fall together, so each has their own moment within the interval.
        let moment = INTERVAL.mul_f64((f64::from(self.number) * 0.618_034).fract());
        let mut due = pin!(sleep_until(start + INTERVAL + moment));
        let mut batches = batches.into_iter();
        loop {
            tokio::select! {
                biased;
                heard = self.line.hear() => match heard? {
                    ServerMessage::Progress { player, judgments, standing, .. } => {
                        let rival = self.from_rivals.iter().find(|(id, _)| *id == player);
                        let sent = rival.and_then(|(_, queue)| queue.lock().unwrap().pop_front());
                        let (sent_at, batch) = sent.context("progress that no batch caused")?;
                        let delay = sent_at.elapsed();
                        ensure!(
                            (&judgments, standing.score) == (&batch.judgments, batch.score),
                            "the server relayed {judgments:?} and {standing:?} for {batch:?}"
                        );
                        let mut meter = meter.lock().unwrap();
                        meter.delays.push(delay.as_micros().try_into()?);
                        meter.moves += batch.moves.len();
                        meter.judgments += judgments.len();
                    }
                    ServerMessage::Room(view) => if let Some(race) = view.result {
                        let mut queues = self.from_rivals.iter().map(|(_, queue)| queue);
                        let is_empty = |queue: &InFlight| queue.lock().unwrap().is_empty();
                        ensure!(queues.all(is_empty), "a batch was not relayed");
                        return Ok(race);
                    },
                    _ => {}
                },
                () = &mut due => {
                    let Some(batch) = batches.next() else { bail!("a race has no result") };
                    ensure!(!batch.moves.is_empty(), "a batch has no move");
                    meter.lock().unwrap().started += u32::from(batch.number == 1);
                    meter.lock().unwrap().sent += 1;
                    for queue in &self.to_rivals {
                        queue.lock().unwrap().push_back((Instant::now(), batch.clone()));
                    }
                    self.line.send(&ClientMessage::Batch(batch)).await?;
                    let wait = if batches.as_slice().is_empty() { PATIENCE } else { INTERVAL };
                    let next = due.deadline() + wait;
                    due.as_mut().reset(next);
                }
            }
        }
    }
}

/// The server runs on this machine, so its clock needs no estimating.
fn on_own_clock(moment: Timestamp) -> Instant {
    let ahead = moment.0 - jiff::Timestamp::now().as_millisecond();
    Instant::now() + Duration::from_millis(ahead.max(0).unsigned_abs())
}

/// Submits the run, which must rank with its score, and stand with it in the race's result.
async fn confirm(api: &Api, who: &Account, race: RaceId, run: &Submission) -> Result<()> {
    let score = run.claimed_score;
    let verdict: Verdict = api.post(who, "/runs", run).await?;
    let entry = verdict.entry.as_ref().map(|entry| (entry.run_id, entry.score));
    ensure!(entry == Some((verdict.run_id, score)), "a run of {score} got {verdict:?}");
    let result: RaceResult = api.get(who, &format!("/races/{race}")).await?;
    let own = result.places.iter().find(|placing| placing.player.id == who.player.id);
    let own = own.map(|placing| (placing.status, placing.score, placing.run_id));
    let expected = (RacerStatus::Finished, score, Some(verdict.run_id));
    ensure!(own == Some(expected), "a racer with {score} is not so in {result:?}");
    Ok(())
}
