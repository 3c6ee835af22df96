//! What the puzzle teaches: three small boards of its own, and a few words on the first levels.

use std::sync::LazyLock;

use pulsegrid_shared::puzzle::{BoardSet, Judge, Level};

/// One untimed board each for strokes, par and arrows.
pub(crate) static LESSONS: LazyLock<BoardSet> = LazyLock::new(|| {
    serde_json::from_str(include_str!("lessons.json")).expect("the lessons' boards keep the rules")
});

/// What each of those boards is headed.
pub(super) const TITLES: [&str; 3] = ["Strokes", "Par", "Arrows"];

/// What to say on a board of [`LESSONS`]. Each is tried again until it is drawn at par.
pub(super) fn of_lesson(state: &Judge) -> &'static str {
    let attempt = state.attempt();
    let last = attempt.made().last().filter(|_| !attempt.is_par_in_reach());
    match (state.index(), last) {
        (_, Some(last)) if last.is_extra => {
            "That line is not in the pattern. Let go and start again."
        }
        (_, Some(last)) if last.is_backwards => {
            "Going against an arrow takes a stroke of its own, so par is lost. Let go and start again."
        }
        (0, Some(_)) => {
            "Letting go ends a stroke, and this board takes one. Start again at one end, and keep hold to the other."
        }
        (1, Some(_)) => {
            "That will take more than two strokes. Start again: each stroke must run from one odd node to another."
        }
        (_, Some(last)) if last.loses_par && last.to == state.board().target() => {
            "You have left a loop behind, with no way back. Let go and start again, and go round it before you cross."
        }
        (_, Some(last)) if last.loses_par && attempt.made()[0].from == state.board().source() => {
            "The arrow ahead points back at you. Let go and start again, and enter that loop by its other line."
        }
        (_, Some(_)) => {
            "This board takes one stroke. Start again at the triangle, and keep hold to the end."
        }
        (0, None) => {
            "Drag over every dashed line, from the triangle to the diamond. A stroke lasts until you let go."
        }
        (1, None) => {
            "Par is the fewest strokes that can draw a board: here, two. Start and end each at an odd node, where 1, 3 or 5 lines meet."
        }
        (_, None) => {
            "Follow the arrows. Start at the triangle, and look ahead: going in by the wrong line leaves you facing an arrow."
        }
    }
}

/// What to say on a level that brings something new.
pub(super) fn of_level(state: &Judge) -> Option<&'static str> {
    let (level, has_arrows) = (state.board().level(), !state.board().arrows().is_empty());
    Some(match level.number() {
        1 if state.attempt().strokes() == 0 => {
            "Drag over the dashes, from the triangle to the diamond."
        }
        1 => "Keep hold to the end. A stroke lasts until you let go.",
        2 => "Par is the fewest strokes that can draw the board, and earns the most points.",
        3 => "At par, each stroke starts and ends at an odd node: one where 1, 3 or 5 lines meet.",
        _ if level == Level::FIRST_WITH_ARROWS && has_arrows => {
            "Follow the arrows: going against one takes a stroke of its own. Start at the triangle."
        }
        5 if has_arrows => "Go round a loop before you cross the line that leaves it.",
        6 | 8 if has_arrows => {
            "A stroke that enters a node must leave it. Count ways in and out to see where a line must lead."
        }
        11 => "Crossed-out nodes are dead. Steer clear of them.",
        _ => return None,
    })
}

/// What to say once par is out of reach.
pub(super) fn of_lost_par(state: &Judge, can_restart: bool) -> &'static str {
    let made = state.attempt().made();
    match (made.iter().any(|made| made.loses_par), can_restart) {
        (true, true) => {
            "The thick orange line lost par. Play on, or restart, which costs only time. Undoing that line is a mistake."
        }
        (true, false) => "The thick orange line lost par. Play on: undoing it is a mistake.",
        _ if !state.may_restart() => "Par is out of reach. Undo, or play on.",
        _ if made.iter().any(|made| made.is_extra) => {
            "The red line broke your stroke. Undo it to keep par in reach, or play on."
        }
        _ => {
            "A stroke ended too soon for par. Undo its last line and go on from there, or play on."
        }
    }
}
