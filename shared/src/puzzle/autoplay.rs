//! Plays boards: at par and a quick person's pace at full skill, and slower and worse below it.

use std::sync::Arc;

use super::{Action, BoardSet, Hint, Judge, NodeId, PAUSE, RESTART_COST, Version};
use crate::rng::Rng;
use crate::run::Skill;
use crate::{Millis, Seed};

/// Reading a new board, for each of its edges.
const READING_MS: u32 = 70;
/// Drawing one edge, at full skill and at none.
const EDGE_MS: [u32; 2] = [330, 2100];
/// One round of deduction before an edge, at full skill and at none.
const THINKING_MS: [u32; 2] = [350, 1000];
/// Moving to the start of a stroke.
const REACH_MS: u32 = 280;
/// Letting go at the end of one.
const LIFT_MS: u32 = 60;
/// Seeing a slip, at full skill and at none.
const NOTICE_MS: [u32; 2] = [300, 900];
/// With no skill, this many edges in a thousand follow a slip.
const MOST_SLIPS: u32 = 125;

pub(crate) fn autoplay(
    set: &Arc<BoardSet>,
    version: Version,
    skill: Skill,
    seed: Seed,
) -> Vec<(Millis, Action)> {
    let mut bot = Bot {
        judge: Judge::new(Arc::clone(set), version),
        rng: Rng::new(seed, "puzzle autoplay"),
        lack: skill.lack_per_mille(),
        now: Millis::ZERO,
        moves: Vec::new(),
    };
    while !bot.judge.is_over() {
        bot.wait(READING_MS * bot.judge.board().edges().len() as u32);
        while let Some(best) = bot.judge.hint() {
            bot.draw_an_edge(&best);
            bot.consider_restarting();
        }
        bot.now += PAUSE;
        bot.judge.advance(bot.now, &mut |_| {});
    }
    bot.moves
}

struct Bot {
    judge: Judge,
    rng: Rng,
    lack: u32,
    now: Millis,
    moves: Vec<(Millis, Action)>,
}

impl Bot {
    fn draw_an_edge(&mut self, best: &Hint) {
        let [from, to] = if self.rng.chance(self.lack) {
            self.unplanned()
        } else {
            self.wait(best.depth * self.by_skill(THINKING_MS));
            [best.from, best.to]
        };
        if self.judge.attempt().head() != Some(from) {
            if self.judge.attempt().head().is_some() {
                self.act(LIFT_MS, Action::End);
            }
            self.act(REACH_MS, Action::Begin(from));
        }
        if self.rng.chance(MOST_SLIPS * self.lack / 1000) {
            self.slip(from);
        }
        self.act(self.by_skill(EDGE_MS), Action::Extend(to));
    }

    /// Any edge that is left and not against its arrow, going on from the head if one does.
    fn unplanned(&mut self) -> [NodeId; 2] {
        let (attempt, position) = (self.judge.attempt(), self.judge.attempt().position());
        let mut steps: Vec<_> = position.steps().map(|ends| ends.map(NodeId::at)).collect();
        if steps.iter().any(|&[from, _]| Some(from) == attempt.head()) {
            steps.retain(|&[from, _]| Some(from) == attempt.head());
        }
        steps[self.rng.below(steps.len() as u32) as usize]
    }

    /// When an edge has just lost par, a skilled bot starts again if it has ample time for that.
    fn consider_restarting(&mut self) {
        let (attempt, board) = (self.judge.attempt(), self.judge.board());
        let has_lost_par = attempt.made().last().is_some_and(|made| made.loses_par);
        let each_edge = self.by_skill(EDGE_MS) + self.by_skill(THINKING_MS);
        let needed = Millis((3 * each_edge * board.edges().len() as u32 / 2) as i32);
        let deadline =
            attempt.deadline().unwrap_or(attempt.appeared() + board.time_limit()) - RESTART_COST;
        if has_lost_par && self.now + needed < deadline && !self.rng.chance(self.lack) {
            self.act(self.by_skill(NOTICE_MS), Action::Restart);
        }
    }

    /// Drags to the nearest wrong node, and takes back the edge if that made one.
    fn slip(&mut self, from: NodeId) {
        let (nodes, left) = (self.judge.board().nodes(), self.judge.attempt().position().left);
        let wrong = (0..nodes.len())
            .filter(|&node| node != from.index() && !left.has([from.index(), node]))
            .min_by_key(|&node| (nodes[node].point() - nodes[from.index()].point()).length());
        let wrong = wrong.map_or(from, NodeId::at);
        self.act(self.by_skill(EDGE_MS) / 2, Action::Extend(wrong));
        if self.judge.attempt().head() != Some(from) {
            self.act(self.by_skill(NOTICE_MS), Action::Undo);
        }
    }

    fn by_skill(&self, [best, worst]: [u32; 2]) -> u32 {
        best + (worst - best) * self.lack / 1000
    }

    /// Even a flawless bot's pace wavers, so that no two of its runs look like copies.
    fn wait(&mut self, about_ms: u32) {
        self.now += Millis(about_ms as i32 * self.rng.between(700..=1300) / 1000);
        self.judge.advance(self.now, &mut |_| {});
    }

    fn act(&mut self, after_ms: u32, action: Action) {
        self.wait(after_ms);
        if !self.judge.is_over() && self.judge.apply(self.now, action, &mut |_| {}).is_ok() {
            self.moves.push((self.now, action));
        }
    }
}
