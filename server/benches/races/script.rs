//! What a racer will play: a whole run, cut into batches beforehand.

use anyhow::Result;
use pulsegrid_shared::protocol::limits::BATCH_INTERVAL;
use pulsegrid_shared::protocol::{Batch, Submission, Ticket};
use pulsegrid_shared::race::batches_of;
use pulsegrid_shared::rhythm::{self, Lane};
use pulsegrid_shared::run::{Action, Move, Play, Skill};
use pulsegrid_shared::{Millis, Seed};

/// A good player, who still earns every kind of judgment.
const SKILL: Skill = Skill::per_mille(800);
/// How long an added press stays down.
const TAP: Millis = Millis(40);

pub(super) struct Script {
    pub(super) batches: Vec<Batch>,
    pub(super) submission: Submission,
}

impl Script {
    /// The autoplayer's run, with a tap added wherever a batch would have no press. The game sends
    /// nothing through a rest in the music, so this is more than the chart asks of the server.
    pub(super) fn new(ticket: &Ticket, seed: Seed) -> Result<Self> {
        let mut moves = ticket.course.autoplay(SKILL, seed);
        moves.retain(|next| next.at >= Millis::ZERO);
        let interval = |at: Millis| (at.0 / BATCH_INTERVAL.0) as usize;
        let mut has_press = vec![false; interval(ticket.course.longest_run()) + 1];
        for next in &moves {
            if let (Action::Rhythm(rhythm::Action::Down(_)), Some(has_press)) =
                (next.action, has_press.get_mut(interval(next.at)))
            {
                *has_press = true;
            }
        }
        for index in (0..has_press.len()).filter(|&index| !has_press[index]) {
            let at = Millis(index as i32 * BATCH_INTERVAL.0);
            let lane = Lane::ALL[index % Lane::ALL.len()];
            moves.push(Move { at, action: rhythm::Action::Down(lane).into() });
            moves.push(Move { at: at + TAP, action: rhythm::Action::Up(lane).into() });
        }
        moves.sort_by_key(|next| next.at);

        let batches = batches_of(&ticket.course, &moves)?;
        let moves = batches.iter().flat_map(|batch| batch.moves.iter().copied()).collect();
        let submission = Submission {
            ticket: ticket.id,
            course_id: ticket.summary.id,
            claimed_score: batches.last().map_or(0, |last| last.score),
            play: Play { moves, ..Play::default() },
        };
        Ok(Self { batches, submission })
    }
}
