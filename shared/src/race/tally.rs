//! Who has won how many of a room's races, and who has won its match.

use super::limits::TALLY_LINES;
use crate::PlayerId;
use crate::protocol::{Player, Racer, RacerStatus, Wins};

/// Wins outlast a place in the room, so whoever drops out and comes back still has theirs.
#[derive(Clone, Debug, Default)]
pub(super) struct WinCounts {
    /// Most wins first.
    lines: Vec<Wins>,
    pub(super) winner: Option<Player>,
}

impl WinCounts {
    /// Gives a win to each who finished first with any score. One of them takes the match once they
    /// have `first_to` wins, and more than anyone else who is still there.
    pub(super) fn count(
        &mut self,
        racers: &[Racer],
        first_to: Option<u8>,
        is_member: impl Fn(PlayerId) -> bool,
    ) {
        let has_won = |racer: &&Racer| {
            racer.place == 1 && racer.status == RacerStatus::Finished && racer.standing.score > 0
        };
        let is_there = |id| is_member(id) || racers.iter().any(|racer| racer.player.id == id);
        for player in racers.iter().filter(has_won).map(|racer| racer.player.id) {
            match self.lines.iter_mut().find(|line| line.player == player) {
                Some(line) => line.wins += 1,
                None => self.lines.push(Wins { player, wins: 1 }),
            }
        }
        self.lines.sort_by_key(|line| std::cmp::Reverse(line.wins));
        while self.lines.len() > TALLY_LINES
            && let Some(least) = self.lines.iter().rposition(|line| !is_there(line.player))
        {
            self.lines.remove(least);
        }
        let lines = self.of(is_there);
        let leader = lines.first().filter(|best| {
            first_to.is_some_and(|goal| best.wins >= goal.into())
                && lines.get(1).is_none_or(|second| second.wins < best.wins)
        });
        let is_leader = |racer: &&Racer| leader.is_some_and(|line| line.player == racer.player.id);
        self.winner = racers.iter().filter(has_won).find(is_leader).map(|it| it.player.clone());
    }

    /// The lines of these players, most wins first.
    pub(super) fn of(&self, is_shown: impl Fn(PlayerId) -> bool) -> Vec<Wins> {
        self.lines.iter().copied().filter(|line| is_shown(line.player)).collect()
    }
}
