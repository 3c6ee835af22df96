//! What guides the player of a board: words beside it, buttons, and marks that show where to draw.

use pulsegrid_shared::puzzle::{self, Level};

use super::PuzzleField;
use crate::modes::puzzle::board_view::BoardView;
use crate::modes::puzzle::layout::Layout;
use crate::modes::puzzle::{hints, is_wanted, lessons, node_ids, panel};
use crate::platform::input::Command;
use crate::ui::prelude::*;

// The restart button names this cost.
const _: () = assert!(puzzle::RESTART_COST.0 == 5000);

impl PuzzleField {
    /// Beside the board: a hint, what to do about a lost par, or a lesson; and the controls while
    /// they are in use.
    pub(super) fn draw_help(&self, canvas: &mut Canvas, area: Rect, state: &puzzle::Judge) {
        let attempt = state.attempt();
        if let Some(shown) = &self.explanation {
            return panel::draw_help(canvas, area, &shown.words(state), false);
        }
        let lesson = match lessons::of_level(state) {
            _ if attempt.completed_at().is_some() => return,
            _ if self.is_lesson => lessons::of_lesson(state),
            _ if !attempt.is_par_in_reach() => lessons::of_lost_par(state, self.can_restart(state)),
            Some(lesson) => lesson,
            None if self.steered => "Hold one direction and tap another to turn your aim.",
            None => return,
        };
        let is_first = state.board().level() == Level::FIRST && !canvas.controls.is_touch;
        panel::draw_help(canvas, area, lesson, self.steered || is_first);
    }

    pub(super) fn draw_buttons(&self, canvas: &mut Canvas, layout: &Layout, state: &puzzle::Judge) {
        let pointer = self.dragging.at.filter(|_| !self.steered).map(|at| layout.to_screen(at));
        let hints = match &self.explanation {
            Some(shown) if shown.has_more() => "Next hint",
            _ if self.shows_hints => "Hide hints",
            _ => "Hints",
        };
        let restart =
            if state.attempt().deadline().is_some() { "Restart −5 s" } else { "Restart" };
        let buttons =
            [("Undo", true), (restart, self.can_restart(state)), (hints, self.offers_hints)];
        let attempt = state.attempt();
        for ((label, is_offered), (command, area)) in buttons.into_iter().zip(layout.buttons) {
            let is_urged = command == Command::Restart
                && attempt.completed_at().is_none()
                && !attempt.is_par_in_reach();
            let is_lit = is_urged || pointer.is_some_and(|at| area.contains(at));
            if is_offered {
                let look = (if is_urged { ORANGE } else { CYAN }, is_lit);
                panel::draw_button(canvas, area, label, command, look);
            }
        }
    }

    pub(super) fn draw_guides(&self, canvas: &mut Canvas, view: &BoardView, state: &puzzle::Judge) {
        if self.is_lesson && state.board().par() > 1 {
            mark_odd_nodes(canvas, view);
        }
        if let Some(shown) = &self.explanation {
            shown.draw(canvas, view);
        } else if view.board.level() == Level::FIRST
            && view.attempt.is_par_in_reach()
            && let Some(hint) = state.hint()
        {
            hints::draw_dot(canvas, view, &hint);
        }
        let (from, to) = match self.steered {
            true => (Some(self.steering.cursor), self.steering.aim.map(|aim| view.at(aim))),
            false => (view.attempt.head(), self.dragging.at.map(|at| view.layout.to_screen(at))),
        };
        if let Some((from, to)) = from.zip(to) {
            let is_astray = |aim| !is_wanted(view.board, view.attempt, from, aim);
            let color = match (self.dragging.is_pressed(), self.steering.is_gripping()) {
                (_, true) if self.steering.aim.is_some_and(is_astray) => RED,
                (false, false) => MUTED.fade(0.5),
                _ => NODE_LIVE,
            };
            view.draw_preview(canvas, view.at(from), to, color);
        }
    }
}

/// Writes beside each odd node how many lines meet there.
fn mark_odd_nodes(canvas: &mut Canvas, view: &BoardView) {
    for node in node_ids(view.board) {
        let lines = view.board.edges().iter().filter(|edge| edge.0.contains(&node)).count();
        let side = (view.at(node).x - view.layout.board.center().x).signum();
        if lines % 2 == 1 {
            let at = view.at(node) + vec2(side * 3.0 * view.node_radius(), 0.0);
            canvas.text(lines, at, Style::new(LARGE, GOLD).bold().centered());
        }
    }
}
