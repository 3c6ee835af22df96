//! A racer's side of the stream: a run cut into batches, each kept until it is acknowledged.

use std::collections::VecDeque;

use crate::Millis;
use crate::protocol::Batch;
use crate::protocol::limits::{BATCH_INTERVAL, BATCH_ITEMS};
use crate::run::{Course, Judge, Judgment, Move, MoveError, Rate, Recorder};

/// The batches of one race.
#[derive(Clone, Debug, Default)]
pub struct Feed {
    /// What has not been put in a batch yet, and the run's time and score after it.
    moves: Vec<Move>,
    judgments: Vec<Judgment>,
    until: Millis,
    score: u32,
    /// How many of the run's moves have been taken.
    moves_seen: usize,
    last_number: u32,
    unacked: VecDeque<Batch>,
}

impl Feed {
    /// Takes the run's new moves, and the judgments made since the last call.
    pub fn record(&mut self, run: &Recorder, judgments: &[Judgment]) {
        let moves = &run.play().moves;
        self.moves.extend(moves.iter().skip(self.moves_seen));
        self.judgments.extend(judgments);
        self.moves_seen = moves.len();
        self.until = run.judge().reached();
        self.score = run.judge().standing().score;
    }

    /// The next batch, if there is anything to tell.
    pub fn cut(&mut self) -> Option<&Batch> {
        if self.moves.is_empty() && self.judgments.is_empty() {
            return None;
        }
        let moves = self.moves.drain(..self.moves.len().min(BATCH_ITEMS)).collect();
        let judgments = self.judgments.drain(..self.judgments.len().min(BATCH_ITEMS)).collect();
        let until = self.moves.first().map_or(self.until, |next| next.at);
        self.last_number += 1;
        let (number, score) = (self.last_number, self.score);
        self.unacked.push_back(Batch { number, moves, until, judgments, score });
        self.unacked.back()
    }

    /// Whether any batch has been cut.
    pub fn has_begun(&self) -> bool {
        self.last_number > 0
    }

    pub fn acknowledge(&mut self, acked: u32) {
        while self.unacked.pop_front_if(|batch| batch.number <= acked).is_some() {}
    }

    /// What to send on a new connection, whose welcome acknowledged `acked`.
    ///
    /// The room has none of the later batches and will never get them, so they are joined and
    /// numbered anew. However long the drop, they then fit well within a socket's rate.
    pub fn resume(&mut self, acked: u32) -> impl Iterator<Item = &Batch> {
        self.acknowledge(acked);
        self.last_number = acked;
        for batch in std::mem::take(&mut self.unacked) {
            match self.unacked.back_mut().filter(|last| has_space(last, &batch)) {
                Some(last) => {
                    last.moves.extend(batch.moves);
                    last.judgments.extend(batch.judgments);
                    (last.until, last.score) = (batch.until, batch.score);
                }
                None => {
                    self.last_number += 1;
                    self.unacked.push_back(Batch { number: self.last_number, ..batch });
                }
            }
        }
        self.unacked.iter()
    }
}

fn has_space(batch: &Batch, more: &Batch) -> bool {
    batch.moves.len() + more.moves.len() <= BATCH_ITEMS
        && batch.judgments.len() + more.judgments.len() <= BATCH_ITEMS
}

/// A whole run as a client could stream it at the full rate: a batch for every interval, even an
/// empty one. For driving a room without playing in real time.
pub fn batches_of(course: &Course, mut moves: &[Move]) -> Result<Vec<Batch>, MoveError> {
    let mut judge = Judge::new(course, Rate::NORMAL);
    let (mut batches, mut until) = (Vec::new(), Millis::ZERO);
    while !judge.is_over() {
        until += course.modifiers().rate().to_run_time(BATCH_INTERVAL);
        let (stretch, rest) = moves.split_at(moves.partition_point(|next| next.at < until));
        let mut judgments = Vec::new();
        for &next in stretch {
            judge.apply(next, |judgment| judgments.push(judgment))?;
        }
        judge.advance(until, |judgment| judgments.push(judgment));
        let (number, score) = (batches.len() as u32 + 1, judge.standing().score);
        batches.push(Batch { number, moves: stretch.into(), until, judgments, score });
        moves = rest;
    }
    Ok(batches)
}
