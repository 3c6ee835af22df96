//! The puzzle mode's part of the play screen.

use macroquad::prelude::{Rect, Vec2, vec2};
use pulsegrid_shared::Millis;
use pulsegrid_shared::puzzle::{self, BoardSet, Hint, Level};
use pulsegrid_shared::run::{Judge, Judgment, State};

use super::board_view::BoardView;
use super::dragging::Dragging;
use super::effects::Effects;
use super::layout::Layout;
use super::steering::Steering;
use super::{Steps, panel};
use crate::game::Context;
use crate::platform::input::{Command, Device, Event, Nav, Touch};
use crate::screens::{Actions, Field, Pacing};
use crate::synth::Cue;
use crate::ui::backdrop::Scene;
use crate::ui::theme::{GOLD, MUTED, NIGHT, NODE_LIVE, ORANGE, Tint, WHITE};
use crate::ui::{Canvas, Style};

/// A new board fades in for this long.
const ARRIVAL_MS: f32 = 180.0;
/// The teaching dot crosses an edge in this long.
const LESSON_MS: i32 = 1100;

pub(super) fn state_of(judge: &Judge) -> &puzzle::Judge {
    match judge.state() {
        State::Puzzle(state) => state,
        State::Rhythm(_) => unreachable!("a field is made for its course's mode"),
    }
}

pub(crate) struct PuzzleField {
    dragging: Dragging,
    steering: Steering,
    /// Whether keys or a pad were used more recently than the pointer.
    steered: bool,
    /// The board that the cursor belongs to.
    board_index: usize,
    offers_hints: bool,
    shows_hints: bool,
    /// Whether it shows a replay, which has no controls and earns nothing.
    is_watched: bool,
    has_ghost: bool,
    /// The whole seconds that were left when the clock last sounded.
    warned_at: i32,
    effects: Effects,
}

impl PuzzleField {
    pub(crate) fn new(set: &BoardSet, offers_hints: bool, device: Device) -> Self {
        Self {
            dragging: Dragging::default(),
            steering: Steering::new(set.boards()[0].source()),
            steered: device == Device::Pad,
            board_index: 0,
            offers_hints,
            shows_hints: false,
            is_watched: false,
            has_ghost: false,
            warned_at: i32::MAX,
            effects: Effects::new(),
        }
    }

    pub(crate) fn with_ghost(self, has_ghost: bool) -> Self {
        Self { has_ghost, ..self }
    }

    pub(crate) fn watched(set: &BoardSet) -> Self {
        Self { is_watched: true, ..Self::new(set, false, Device::Keyboard) }
    }

    fn follow_board(&mut self, state: &puzzle::Judge) {
        if std::mem::replace(&mut self.board_index, state.index()) != state.index() {
            (self.steering.cursor, self.steering.aim) = (state.board().source(), None);
            tracing::info!("level {} is up", state.board().level());
        }
    }

    /// Beside the board: a lesson on the first levels, and the controls while they are in use.
    fn draw_help(&self, canvas: &mut Canvas, area: Rect, state: &puzzle::Judge) {
        let lesson = match state.board().level().number() {
            11 => "Crossed-out nodes are dead. Steer clear of them.",
            _ if self.steered => "Hold one direction and tap another to turn your aim.",
            1 if state.attempt().strokes() == 0 && canvas.controls.is_touch => {
                "Touch the triangle and drag along the dashes to the next node."
            }
            1 if state.attempt().strokes() == 0 => {
                "Press the triangle and drag along the dashes to the next node. Or:"
            }
            1 => "Keep going without letting go. The fewer strokes, the more points.",
            2 => {
                "Link every dashed line. Par is the fewest strokes that can do it: from the triangle to the diamond is a good start."
            }
            _ => return,
        };
        panel::draw_help(canvas, area, lesson, self.steered || lesson.ends_with(':'));
    }

    fn draw_guides(&self, canvas: &mut Canvas, view: &BoardView, state: &puzzle::Judge) {
        let teaching = view.board.level() == Level::FIRST;
        if let Some(Hint { from, to }) = state.hint().filter(|_| self.shows_hints || teaching) {
            let (from, to) = (view.at(from), view.at(to));
            let along = view.time.0.rem_euclid(LESSON_MS) as f32 / LESSON_MS as f32;
            let (tip, fade) = (from.lerp(to, along), (1.0 - along) * 5.0);
            canvas.glow(&[from, tip], 11.0, GOLD.light(0.55).fade(fade));
            canvas.stroke(&[from, tip], 2.5, GOLD.fade(fade));
            canvas.halo(tip, Vec2::splat(24.0), GOLD.mix(WHITE, 0.4).light(fade));
        }
        let (from, to) = match self.steered {
            true => (Some(self.steering.cursor), self.steering.aim.map(|aim| view.at(aim))),
            false => (view.attempt.head(), self.dragging.at.map(|at| view.layout.to_screen(at))),
        };
        if let Some((from, to)) = from.zip(to) {
            let drawing = self.dragging.is_pressed() || self.steering.is_gripping();
            view.draw_preview(
                canvas,
                view.at(from),
                to,
                if drawing { NODE_LIVE } else { MUTED.fade(0.5) },
            );
        }
    }
}

impl Field for PuzzleField {
    fn pacing(&self) -> Pacing {
        Pacing {
            lead_in: Millis(1000),
            run_up: Millis::ZERO,
            ranked_may_pause: false,
            counts_unfinished: true,
        }
    }

    fn scene(&self) -> Scene {
        Scene {
            horizon: 470.0,
            sun_radius: 170.0,
            brightness: 0.6,
            speed: vec2(0.0, 0.35),
            is_covered: true,
        }
    }

    fn rivals_area(&self, context: &Context) -> Rect {
        Layout::of(&context.page).rivals
    }

    fn handle(&mut self, event: &Event, judge: &Judge, context: &Context) -> Actions {
        let (state, layout) = (state_of(judge), Layout::of(&context.page));
        let (board, attempt, [undo, hint]) = (state.board(), state.attempt(), layout.buttons);
        self.follow_board(state);
        let right_click =
            *event == Event::Nav(Nav::Back) && context.controls.device == Device::Keyboard;
        let pressed = |button: Rect| matches!(*event, Event::Pointer(Touch::Press, at) if button.contains(at));
        let actions = match *event {
            _ if *event == Event::Command(Command::Undo) || right_click => {
                Steps::from_iter([puzzle::Action::Undo])
            }
            _ if pressed(undo) => Steps::from_iter([puzzle::Action::Undo]),
            _ if pressed(hint) || *event == Event::Command(Command::Hints) => {
                self.shows_hints = self.offers_hints && !self.shows_hints;
                Steps::new()
            }
            Event::Pointer(touch, at) => {
                self.steered &= self.steering.is_gripping();
                self.dragging.is_finger = context.controls.is_touch;
                self.dragging.handle(touch, layout.to_board(at), board, attempt)
            }
            Event::FocusLost => {
                self.dragging.let_go();
                self.steering.handle(event, board, attempt);
                Steps::from_iter([puzzle::Action::End])
            }
            _ => {
                self.steered |=
                    matches!(event, Event::Direction { down: true, .. } | Event::Grip(true))
                        || event.is_tilt();
                self.steering.handle(event, board, attempt)
            }
        };
        // Until the judge has the next board, a node's number would mean one of this board's.
        let in_play = attempt.completed_at().is_none();
        actions.into_iter().filter(|_| in_play).map(|action| (context.now, action.into())).collect()
    }

    fn uses_hints(&self) -> bool {
        self.shows_hints
    }

    fn update(&mut self, judge: &Judge, time: Millis, context: &Context) {
        let state = state_of(judge);
        self.follow_board(state);
        let left = panel::time_left(state, time).filter(|left| *left <= panel::WARNING);
        let seconds = left.map_or(i32::MAX, |left| (left.0 + 999) / 1000);
        if seconds < std::mem::replace(&mut self.warned_at, seconds) {
            context.audio().cue(Cue::Warning);
        }
    }

    fn react(&mut self, judgment: Judgment, judge: &Judge, context: &mut Context) {
        let Judgment::Puzzle(judgment) = judgment else { return };
        let (state, layout) = (state_of(judge), Layout::of(&context.page));
        self.effects.add(judgment, state.board(), layout, context.now);
        let cue = match judgment {
            puzzle::Judgment::Connect { .. } => Cue::Connect,
            puzzle::Judgment::Extra { .. } | puzzle::Judgment::Refuse { .. } => Cue::Refuse,
            puzzle::Judgment::Undo { from, .. } => {
                self.steering.cursor = state.attempt().head().unwrap_or(from);
                Cue::Back
            }
            puzzle::Judgment::Complete { .. } if self.is_watched => Cue::Complete,
            puzzle::Judgment::Complete { level, points, .. } => {
                tracing::info!("level {level} is complete, for {}", points.total());
                let reached = &mut context.profile_mut().puzzle_level;
                *reached = level.next().unwrap_or(level).max(*reached);
                Cue::Complete
            }
            puzzle::Judgment::TimeOut { .. } => Cue::Miss,
        };
        context.audio().cue(cue);
    }

    fn draw(&self, canvas: &mut Canvas, judge: &Judge, time: Millis, context: &Context) {
        let (state, layout) = (state_of(judge), Layout::of(&context.page));
        let view = BoardView { board: state.board(), attempt: state.attempt(), layout, time };
        view.draw_ground(canvas);
        panel::draw(canvas, layout, state, time);
        let pointer = self.dragging.at.filter(|_| !self.steered).map(|at| layout.to_screen(at));
        let hint = if self.shows_hints { "No hints" } else { "Hints" };
        let buttons =
            [("Undo", Command::Undo), (hint, Command::Hints)].into_iter().zip(layout.buttons);
        for ((label, command), area) in
            buttons.take(usize::from(!self.is_watched) + usize::from(self.offers_hints))
        {
            panel::draw_button(
                canvas,
                area,
                label,
                command,
                pointer.is_some_and(|at| area.contains(at)),
            );
        }
        let covered_by_rivals = context.page.is_tall && (context.room.is_some() || self.has_ghost);
        if !covered_by_rivals && !self.is_watched {
            self.draw_help(canvas, layout.help, state);
        }

        let opacity = canvas.opacity;
        canvas.opacity *= ((time - view.attempt.appeared()).0 as f32 / ARRIVAL_MS).clamp(0.0, 1.0);
        view.draw_edges(canvas);
        Effects::draw_energy(canvas, &view);
        let in_play = view.attempt.completed_at().is_none() && !judge.is_over();
        if in_play && !self.is_watched {
            self.draw_guides(canvas, &view, state);
        }
        let lit = match self.steered {
            true => [Some(self.steering.cursor), self.steering.aim],
            false => [view.attempt.head(), self.dragging.hovered(view.board)],
        };
        view.draw_nodes(canvas, |node| in_play && lit.contains(&Some(node)));
        self.effects.draw(canvas, &view, context.now);
        canvas.opacity = opacity;
        if state.tally().timed_out {
            canvas.rect(layout.board, NIGHT.fade(0.6));
            canvas.lettering("Time!", layout.board.center(), Style::new(64.0, ORANGE).centered());
        }
    }
}
