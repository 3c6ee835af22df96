//! Hints: the deductions that lead to the next edge, one at a time, each with its reason.

use std::fmt::{self, Write};

use arrayvec::ArrayString;
use pulsegrid_shared::Millis;
use pulsegrid_shared::puzzle::{Deduction, Hint, Judge, NodeKind, Reason, Role, Rule, Way};

use super::board_view::BoardView;
use super::lines_left;
use crate::ui::prelude::*;

/// A finger that is drawing cannot press a button, so each deduction gives way to the next by itself.
const READING: Millis = Millis(9000);
/// The dot that shows an edge to draw crosses it in this long.
const DOT_MS: i32 = 1100;

/// Room for the longest explanation, so that showing one allocates nothing.
pub(super) type Words = ArrayString<256>;

/// The hint that is being shown.
pub(super) struct Explanation {
    hint: Hint,
    /// How many of its deductions are behind. After the last comes the edge to draw.
    step: usize,
    since: Millis,
}

impl Explanation {
    /// Keeps `shown` on the position's hint, and moves it on as time passes.
    pub(super) fn follow(shown: &mut Option<Self>, state: &Judge, time: Millis) {
        match (shown.as_mut(), state.hint()) {
            (Some(shown), Some(hint)) if shown.hint == hint => {
                if time > shown.since + READING {
                    shown.go_on(time);
                }
            }
            (_, hint) => *shown = hint.map(|hint| Self { hint, step: 0, since: time }),
        }
    }

    pub(super) fn has_more(&self) -> bool {
        self.deduction().is_some()
    }

    pub(super) fn go_on(&mut self, time: Millis) {
        (self.step, self.since) = (self.step + usize::from(self.has_more()), time);
    }

    fn deduction(&self) -> Option<Deduction> {
        self.hint.deductions.get(self.step).copied()
    }

    pub(super) fn words(&self, state: &Judge) -> Words {
        let (mut words, attempt) = (Words::new(), state.attempt());
        if attempt.head().is_some_and(|head| lines_left(state, head) == 0) {
            words.push_str("Let go. ");
        }
        let written = match self.deduction() {
            Some(deduction) => {
                write!(words, "Step {} of {}. ", self.step + 1, self.hint.deductions.len() + 1)
                    .and_then(|()| explain_deduction(&mut words, deduction, state))
            }
            None => explain_edge(&mut words, &self.hint, state),
        };
        debug_assert!(written.is_ok(), "{words}");
        words
    }

    /// Pencils in the directions found so far, and marks what the words are about.
    pub(super) fn draw(&self, canvas: &mut Canvas, view: &BoardView) {
        for (index, deduction) in self.hint.deductions.iter().enumerate().take(self.step + 1) {
            for ends in deduction.edges() {
                let is_new = index == self.step;
                if is_new {
                    canvas.glow(&ends.map(|end| view.at(end)), 9.0, GOLD.light(0.4));
                }
                let color = if is_new { GOLD } else { GOLD.fade(0.7) };
                view.draw_arrowhead(canvas, ends, color, false);
            }
        }
        let node = self.deduction().map_or(self.hint.from, |deduction| deduction.node);
        let outline = ring::<33>(view.at(node), Vec2::splat(view.node_radius() * 2.4), 0.0);
        canvas.neon(&outline, 2.4, GOLD);
        if self.has_more() {
            return;
        }
        if let Reason::BridgeLast(other) = self.hint.reason {
            let center = view.at(self.hint.from).lerp(view.at(other), 0.35);
            for arm in [vec2(9.0, 9.0), vec2(9.0, -9.0)] {
                canvas.neon(&[center - arm, center + arm], 3.0, ORANGE);
            }
        }
        draw_dot(canvas, view, &self.hint);
    }
}

/// A dot that runs along the edge to draw.
pub(super) fn draw_dot(canvas: &mut Canvas, view: &BoardView, hint: &Hint) {
    let (from, to) = (view.at(hint.from), view.at(hint.to));
    let along = view.time.0.rem_euclid(DOT_MS) as f32 / DOT_MS as f32;
    let (tip, fade) = (from.lerp(to, along), (1.0 - along) * 5.0);
    canvas.glow(&[from, tip], 11.0, GOLD.light(0.55).fade(fade));
    canvas.stroke(&[from, tip], 2.5, GOLD.fade(fade));
    canvas.halo(tip, Vec2::splat(24.0), GOLD.mix(WHITE, 0.4).light(fade));
}

fn explain_deduction(out: &mut Words, deduction: Deduction, state: &Judge) -> fmt::Result {
    let Deduction { node, role, rule, .. } = deduction;
    let (left, has_arrived) = (lines_left(state, node), state.attempt().drawing_at() == Some(node));
    let place = match state.board().nodes()[node.index()].kind {
        NodeKind::Source => "the triangle",
        NodeKind::Target => "the diamond",
        _ => "the gold ring",
    };
    let (verb, most) = if role == Role::Start { ("start", "out") } else { ("end", "in") };
    let total = left + usize::from(has_arrived);
    let arrival = if has_arrived { ", counting the one that you came by" } else { "" };
    match rule {
        Rule::Count => {
            let others = if role == Role::Start { "end" } else { "start" };
            return write!(
                out,
                "Every stroke's {others} is found, so one must {verb} at {place}, an odd node."
            );
        }
        Rule::Majority(_) if total == 1 => {
            return write!(
                out,
                "The only line left at {place} leads {most}, so a stroke must {verb} there."
            );
        }
        Rule::Balance(_) if total == 1 => {
            return write!(out, "A stroke must {verb} at {place}, so its one line leads {most}.");
        }
        Rule::Majority(_) => {
            let count = total.div_ceil(2);
            write!(
                out,
                "Of {total} lines at {place}{arrival}, {count} lead {most}, so a stroke must {verb} there."
            )?;
        }
        Rule::Balance(_) if role == Role::Through => {
            write!(
                out,
                "At {place}, {total} lines are left{arrival}: {} in and {0} out.",
                total / 2
            )?;
        }
        Rule::Balance(_) => {
            let outs = (total + usize::from(role == Role::Start)) / 2;
            write!(
                out,
                "A stroke must {verb} at {place}, so its {total} lines{arrival} are {} in and {outs} out.",
                total - outs
            )?;
        }
    }
    out.write_str(match rule {
        _ if deduction.edges().next().is_none() => "",
        Rule::Balance(Way::In) => " Every way out is known, so the rest lead in.",
        Rule::Balance(Way::Out) => " Every way in is known, so the rest lead out.",
        Rule::Majority(Way::In) => " The rest lead in.",
        _ => " The rest lead out.",
    })
}

fn explain_edge(out: &mut Words, hint: &Hint, state: &Judge) -> fmt::Result {
    let (attempt, board) = (state.attempt(), state.board());
    out.write_str(match attempt.drawing_at() {
        Some(head) if head == hint.from => "",
        _ if !attempt.is_par_in_reach() => "",
        _ if hint.from == board.source() => "Start at the triangle. ",
        _ => "Start a stroke at the gold ring. ",
    })?;
    out.write_str(match hint.reason {
        Reason::OnlyWay => "This is the only way out.",
        Reason::Arrow => "This arrow leads out, and cuts no loop off.",
        Reason::Deduced => "This line leads out, so draw it.",
        Reason::AnyWay => "No arrows are left here, so any line will do. This one cuts no loop off.",
        Reason::BridgeLast(_) => {
            "The line with the cross is a bridge: going over now would cut a loop off. Take the loop first."
        }
        Reason::FewestStrokes if attempt.is_par_in_reach() => "This way makes par.",
        Reason::FewestStrokes => "Par is out of reach. This way finishes in the fewest strokes.",
    })
}

#[cfg(test)]
mod tests {
    use pulsegrid_shared::puzzle::Action;

    use super::super::{Bench, Steps};
    use super::*;

    #[test]
    fn hints_explain_each_deduction_in_turn_and_lead_to_par() {
        let mut said = std::collections::BTreeSet::new();
        for (level, seed) in (1..=30).flat_map(|level| [(level, 0), (level, 1)]) {
            let (mut bench, mut shown, mut time) = (Bench::new(level, seed), None, Millis::ZERO);
            while !bench.is_flawless() {
                time += READING + Millis(1);
                Explanation::follow(&mut shown, bench.state(), time);
                let shown = shown.as_ref().expect("a board in play has a hint");
                said.insert(shown.words(bench.state()).to_string());
                if !shown.has_more() {
                    let Hint { from, to, .. } = shown.hint;
                    let begin = (bench.state().attempt().head() != Some(from))
                        .then_some(Action::Begin(from));
                    bench.apply(Steps::from_iter(begin.into_iter().chain([Action::Extend(to)])));
                }
            }
        }
        for words in [
            "4 lines are left: 2 in and 2 out",
            "Of 3 lines",
            "is found",
            "bridge",
            "came by",
            "Let go",
        ] {
            assert!(said.iter().any(|said| said.contains(words)), "{words}");
        }
        assert!(
            !said.iter().any(|said| said.contains("makes par") || said.contains("out of reach"))
        );
    }
}
