//! An earlier run to race against: its score at each point of the course, and the lead over it.
//!
//! A ghost only looks on, so a run against one is ranked like any other.

use pulsegrid_shared::run::{Judge, Replay};
use pulsegrid_shared::{Millis, words};

use crate::ruleset::Ruleset;
use crate::ui::prelude::*;

const SIZE: (f32, f32) = (290.0, 84.0);

/// The score of an earlier run, all along its course.
pub(crate) struct Ghost {
    pub(crate) name: String,
    /// Its score from each position on, in order.
    scores: Vec<(i64, u32)>,
    ruleset: &'static dyn Ruleset,
}

impl Ghost {
    pub(crate) fn new(replay: &Replay, name: String, ruleset: &'static dyn Ruleset) -> Self {
        let (mut judge, mut scores) = (Judge::new(&replay.course, replay.play.rate), Vec::new());
        let mut note = |judge: &Judge, time| {
            scores.push((ruleset.position(judge, time), judge.standing().score))
        };
        for &next in &replay.play.moves {
            judge.advance(next.at, |_| {});
            note(&judge, next.at);
            _ = judge.apply(next, |_| {});
            note(&judge, next.at);
        }
        judge.finish(|_| {});
        note(&judge, Millis::MAX);
        Self { name, scores, ruleset }
    }

    pub(crate) fn final_score(&self) -> u32 {
        self.scores.last().map_or(0, |&(_, score)| score)
    }

    /// How far the run that `judge` follows is ahead of the ghost at the same point.
    fn lead(&self, judge: &Judge, time: Millis) -> i64 {
        let reached = self.ruleset.position(judge, time);
        let passed = &self.scores[..self.scores.partition_point(|&(at, _)| at <= reached)];
        i64::from(judge.standing().score) - passed.last().map_or(0, |&(_, score)| i64::from(score))
    }

    /// Draws the lead at the top of `area`. It allocates nothing.
    pub(crate) fn draw(&self, canvas: &mut Canvas, area: Rect, judge: &Judge, time: Millis) {
        let (card, lead) =
            (Rect { w: area.w.min(SIZE.0), h: SIZE.1, ..area }, self.lead(judge, time));
        let (sign, color) = [("−", RED), ("", TEXT), ("+", GREEN)][(lead.signum() + 1) as usize];
        canvas.card(card, PANEL.fade(0.88), VIOLET.fade(0.6));
        let (left, right, y) = (card.x + 14.0, card.right() - 14.0, card.y + 30.0);
        let gap = words::Number(lead.unsigned_abs() as u32);
        let style = Style::new(LARGE, color).bold().right();
        let used = canvas.text(format_args!("{sign}{gap}"), vec2(right, y), style);
        canvas.text("GHOST", vec2(left, y - 12.0), Style::new(SMALL - 3.0, MUTED).bold());
        let name = Style::new(SMALL, TEXT).bold().cut_at(right - left - used - 10.0);
        canvas.text(&self.name, vec2(left, y + 8.0), name);

        // The bar is half full at a lead of a fiftieth of the ghost's score, and never overflows.
        let half_full = (self.final_score() as f32 / 50.0).max(1000.0);
        let tip = 0.5 + 0.5 * lead as f32 / (lead.abs() as f32 + half_full);
        let track = Rect::new(left, card.bottom() - 22.0, right - left, 6.0);
        canvas.bar(track, tip.min(0.5), tip.max(0.5), color);
        canvas.rect(Rect::new(track.center().x - 1.0, track.y - 4.0, 2.0, 14.0), WHITE);
    }
}

#[cfg(test)]
mod tests {
    use pulsegrid_shared::Difficulty;
    use pulsegrid_shared::run::{Course, Rate};

    use super::*;
    use crate::services::profile::fixtures;

    /// The lead of `run` over `ghost` after each of its moves, and at its end.
    fn leads(run: &Replay, ghost: &Replay) -> Vec<i64> {
        let ghost = Ghost::new(ghost, String::new(), crate::modes::ALL[run.course.mode().index()]);
        let mut judge = Judge::new(&run.course, Rate::NORMAL);
        let mut leads = Vec::new();
        for &next in &run.play.moves {
            judge.apply(next, |_| {}).unwrap();
            leads.push(ghost.lead(&judge, next.at));
        }
        judge.finish(|_| {});
        leads.push(ghost.lead(&judge, Millis::MAX));
        leads
    }

    fn courses() -> [Course; 2] {
        [fixtures::chart(0, Difficulty::ALL[3]).1, fixtures::boards()]
    }

    #[test]
    fn a_run_is_always_level_with_its_own_ghost() {
        for run in courses().map(|course| fixtures::replay(&course, 1000)) {
            assert_eq!(leads(&run, &run).iter().find(|&&lead| lead != 0), None);
        }
    }

    #[test]
    fn a_flawless_run_never_trails_and_ends_ahead_by_the_difference() {
        for course in courses() {
            let [run, ghost] = [1000, 700].map(|skill| fixtures::replay(&course, skill));
            let [own, other] = [&run, &ghost].map(|run| i64::from(run.verify().unwrap().score));
            let leads = leads(&run, &ghost);
            assert_eq!(leads.iter().find(|&&lead| lead < 0), None);
            assert_eq!(leads.last(), Some(&(own - other)));
        }
    }
}
