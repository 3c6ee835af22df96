//! Hints: the deductions that lead to the next edge, one at a time, each with its reason.

use arrayvec::ArrayString;
use macroquad::prelude::{Vec2, vec2};
use pulsegrid_shared::Millis;
use pulsegrid_shared::puzzle::{Deduction, Hint, Judge, NodeKind, Reason, Role, Rule, Way};

use super::board_view::BoardView;
use crate::ui::Canvas;
use crate::ui::symbols::ring;
use crate::ui::theme::{GOLD, ORANGE, Tint, WHITE};

/// A finger that is drawing cannot press a button, so each deduction gives way to the next by itself.
const READING: Millis = Millis(5000);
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
        let sentences = match self.deduction() {
            Some(deduction) => explain_deduction(deduction, state),
            None => explain_edge(&self.hint, state),
        };
        let mut words = Words::new();
        for sentence in sentences.into_iter().filter(|sentence| !sentence.is_empty()) {
            words.push_str(sentence);
            words.push(' ');
        }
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
                view.draw_arrowhead(
                    canvas,
                    ends,
                    if is_new { GOLD } else { GOLD.fade(0.7) },
                    false,
                );
            }
        }
        let node = self.deduction().map_or(self.hint.from, |deduction| deduction.node);
        canvas.neon(
            &ring::<33>(view.at(node), Vec2::splat(view.node_radius() * 2.4), 0.0),
            2.4,
            GOLD,
        );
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

fn explain_deduction(deduction: Deduction, state: &Judge) -> [&'static str; 3] {
    let Deduction { node, role, rule, .. } = deduction;
    let fact = match (rule, role, state.board().nodes()[node.index()].kind) {
        (Rule::Count, Role::Start, _) => {
            "Every stroke's end is found, so a stroke starts at this odd node."
        }
        (Rule::Count, ..) => "Every stroke's start is found, so a stroke ends at this odd node.",
        (Rule::Majority(_), Role::Start, _) => {
            "Most edges of this odd node lead out, so a stroke starts here."
        }
        (Rule::Majority(_), ..) => "Most edges of this odd node lead in, so a stroke ends here.",
        (_, Role::Through, _) => {
            "No stroke is left to start or end here, so this node has as many ways out as in."
        }
        (_, Role::Start, NodeKind::Source) => {
            "A stroke starts at the triangle, so it has one more way out than in."
        }
        (_, Role::Start, _) => "A stroke starts here, so this node has one more way out than in.",
        (_, Role::End, NodeKind::Target) => {
            "A stroke ends at the diamond, so it has one more way in than out."
        }
        (_, Role::End, _) => "A stroke ends here, so this node has one more way in than out.",
    };
    let is_head = state.attempt().drawing_at() == Some(node) && rule != Rule::Count;
    let conclusion = match rule {
        _ if deduction.edges().next().is_none() => "",
        Rule::Balance(Way::In) => "It needs no more ways out, so the rest lead in.",
        Rule::Balance(Way::Out) => "It needs no more ways in, so the rest lead out.",
        Rule::Majority(Way::In) => "The rest lead in.",
        Rule::Majority(Way::Out) | Rule::Count => "The rest lead out.",
    };
    [fact, if is_head { "Your stroke is one way in." } else { "" }, conclusion]
}

fn explain_edge(hint: &Hint, state: &Judge) -> [&'static str; 3] {
    let (attempt, board) = (state.attempt(), state.board());
    let start = match attempt.drawing_at() {
        Some(head) if head == hint.from => "",
        Some(_) => "Let go, and start the next stroke here.",
        None if !attempt.is_par_in_reach() => "",
        None if hint.from == board.source() => "Start at the triangle.",
        None => "Start a stroke at this odd node.",
    };
    let why = match hint.reason {
        Reason::OnlyWay => "This is the only way out.",
        Reason::Arrow => "An arrow that leads out is safe, if it cuts no loop off.",
        Reason::Deduced => "This edge leads out, so draw it.",
        Reason::AnyWay => "With no arrows ahead, any edge will do that cuts no loop off.",
        Reason::BridgeLast(_) => {
            "The edge with the cross is a bridge: going over now would cut a loop off. Take the loop first."
        }
        Reason::FewestStrokes if attempt.is_par_in_reach() => "This way makes par.",
        Reason::FewestStrokes => "Par is out of reach. This way finishes in the fewest strokes.",
    };
    [start, why, ""]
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
        for words in ["as many ways out as in", "Most edges", "is found", "bridge", "Your stroke"] {
            assert!(said.iter().any(|said| said.contains(words)), "{words}");
        }
        assert!(
            !said.iter().any(|said| said.contains("makes par") || said.contains("out of reach"))
        );
    }
}
