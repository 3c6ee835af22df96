//! The bots that a room runs itself. They have no account and no connection.

use std::sync::Arc;

use super::phases::Stage;
use super::{Delivery, Room};
use crate::protocol::{ApiError, BotStrength, League, Player};
use crate::run::{Course, Judge, Judgment, Move, MoveError};
use crate::{Millis, PlayerId, Seed, Timestamp};

/// All of a bot's moves in one race, and how many of them it has made.
#[derive(Clone, Debug)]
pub(super) struct Plan {
    moves: Arc<[Move]>,
    made: usize,
}

impl Plan {
    pub(super) fn new(
        bot: PlayerId,
        strength: BotStrength,
        course: &Course,
        now: Timestamp,
    ) -> Self {
        let [a, b, c, d, ..] = bot.0;
        let seed = Seed(u32::from_le_bytes([a, b, c, d]) ^ now.0 as u32);
        Self { moves: course.autoplay(strength.skill(), seed).into(), made: 0 }
    }

    /// Makes the moves that come before `until`.
    pub(super) fn play(
        &mut self,
        judge: &mut Judge,
        until: Millis,
        mut report: impl FnMut(Judgment),
    ) -> Result<(), MoveError> {
        for &next in self.moves[self.made..].iter().take_while(|next| next.at < until) {
            judge.apply(next, &mut report)?;
            self.made += 1;
        }
        judge.advance(until, report);
        Ok(())
    }
}

impl Room {
    pub(super) fn add_bot(&mut self, strength: BotStrength) -> Result<(), ApiError> {
        let mut id = PlayerId([0; 8]);
        let mut hasher = blake3::Hasher::new_derive_key("pulsegrid room bot");
        hasher.update(self.code.to_string().as_bytes());
        hasher.update(&self.roster.next_number().to_le_bytes()).finalize_xof().fill(&mut id.0);
        let numbered = |number| match number {
            1 => strength.name().to_owned(),
            _ => format!("{} {number}", strength.name()),
        };
        let is_free = |name: &String| self.count(|seat| seat.player.name.as_str() == name) == 0;
        let name = (1..).map(numbered).find(is_free).and_then(|name| name.parse().ok());
        let name = name.expect("a bot's name is short and plain");
        self.roster.add_bot(Player { id, name, league: League::Bots }, strength)
    }

    /// Plays each bot's moves up to now, and tells everyone, as if it had sent a batch.
    pub(super) fn play_bots(&mut self, now: Timestamp, out: &mut Vec<Delivery>) {
        let Some(race) = self.race.as_mut().filter(|_| self.stage == Stage::Racing) else { return };
        let (race_time, mut played) = (now.since(race.starts_at), Vec::new());
        if race_time <= Millis::ZERO {
            return;
        }
        for run in race.runs.iter_mut().filter(|run| run.is_bot() && run.is_playing()) {
            let mut judgments = Vec::new();
            run.play_plan(race_time, now, |judgment| judgments.push(judgment));
            self.changed |= !run.is_playing();
            if !judgments.is_empty() {
                played.push((run.player.id, judgments, run.standing()));
            }
        }
        for (bot, judgments, standing) in played {
            self.relay(bot, &judgments, standing, out);
        }
    }
}
