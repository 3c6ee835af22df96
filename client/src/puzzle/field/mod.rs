//! The puzzle mode's part of the play screen.

mod guidance;

use macroquad::prelude::{Rect, vec2};
use pulsegrid_shared::Millis;
use pulsegrid_shared::puzzle::{self, BoardSet};
use pulsegrid_shared::run::{Judge, Judgment, State};

use super::board_view::BoardView;
use super::dragging::Dragging;
use super::effects::Effects;
use super::hints::Explanation;
use super::layout::Layout;
use super::steering::Steering;
use super::{LESSONS, Steps, lessons, panel};
use crate::game::Context;
use crate::platform::input::{Command, Device, Event, Nav, Touch};
use crate::screens::{Actions, Field, Pacing};
use crate::synth::Cue;
use crate::ui::backdrop::Scene;
use crate::ui::theme::{NIGHT, ORANGE, Tint};
use crate::ui::{Canvas, Style};

/// No board can be drawn again in less.
const LEAST_TIME_TO_REDRAW: Millis = Millis(2000);
/// A new board fades in for this long.
const ARRIVAL_MS: f32 = 180.0;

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
    explanation: Option<Explanation>,
    /// Whether its boards are the lessons, which cannot be finished once par is lost.
    is_lesson: bool,
    /// The run's time at the last frame, and whether par was in reach then.
    time: Millis,
    had_par: bool,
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
            explanation: None,
            is_lesson: *set == *LESSONS,
            time: Millis::ZERO,
            had_par: false,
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

    /// A restart that would use up the board's time is not offered, since it would end the run.
    fn can_restart(&self, state: &puzzle::Judge) -> bool {
        let left = panel::time_left(state, self.time);
        state.may_restart()
            && left.is_none_or(|left| left > puzzle::RESTART_COST + LEAST_TIME_TO_REDRAW)
    }

    /// Turns hints on, goes to the next deduction, or after the last turns them off.
    fn press_hints(&mut self) {
        match &mut self.explanation {
            Some(shown) if shown.has_more() => shown.go_on(self.time),
            _ => {
                (self.shows_hints, self.explanation) =
                    (self.offers_hints && !self.shows_hints, None)
            }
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
        let (board, attempt, [undo, restart, hint]) =
            (state.board(), state.attempt(), layout.buttons);
        self.follow_board(state);
        let right_click =
            *event == Event::Nav(Nav::Back) && context.controls.device == Device::Keyboard;
        let pressed = |button: Rect| matches!(*event, Event::Pointer(Touch::Press, at) if button.contains(at));
        let mut actions = match *event {
            _ if *event == Event::Command(Command::Undo) || right_click => {
                Steps::from_iter([puzzle::Action::Undo])
            }
            _ if pressed(undo) => Steps::from_iter([puzzle::Action::Undo]),
            _ if pressed(hint) || *event == Event::Command(Command::Hints) => {
                self.press_hints();
                Steps::new()
            }
            _ if self.can_restart(state)
                && (pressed(restart) || *event == Event::Command(Command::Restart)) =>
            {
                self.dragging.let_go();
                self.steering = Steering::new(board.source());
                Steps::from_iter([puzzle::Action::Restart])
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
        if self.is_lesson && !attempt.is_par_in_reach() {
            // An undo or the next stroke clears the board, and nothing else is drawn until then.
            actions = match actions.first().copied() {
                Some(begin @ puzzle::Action::Begin(_)) => {
                    Steps::from_iter([puzzle::Action::Restart, begin])
                }
                Some(puzzle::Action::Undo) => Steps::from_iter([puzzle::Action::Restart]),
                _ => actions
                    .into_iter()
                    .filter(|action| !matches!(action, puzzle::Action::Extend(_)))
                    .collect(),
            };
        }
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
        self.steering.follow(state.attempt());
        self.time = time;
        if self.shows_hints {
            Explanation::follow(&mut self.explanation, state, time);
        }
        let has_par = state.attempt().is_par_in_reach();
        if std::mem::replace(&mut self.had_par, has_par) && !has_par {
            context.audio().cue(Cue::Warning);
        }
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
            puzzle::Judgment::Connect { from, to } => {
                if state.board().arrows().contains(&puzzle::Arrow([to, from])) {
                    self.effects.warn([from, to], "Against the arrow", state.board(), context.now);
                }
                Cue::Connect
            }
            puzzle::Judgment::Extra { .. } | puzzle::Judgment::Refuse { .. } => Cue::Refuse,
            puzzle::Judgment::Undo { from, to, is_mistake } => {
                self.steering.cursor = state.attempt().head().unwrap_or(from);
                if is_mistake {
                    self.effects.warn(
                        [from, to],
                        "That undo is a mistake",
                        state.board(),
                        context.now,
                    );
                }
                Cue::Back
            }
            puzzle::Judgment::Restart { .. } => Cue::Back,
            puzzle::Judgment::Complete { .. } if self.is_watched || self.is_lesson => Cue::Complete,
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
        let title = self.is_lesson.then(|| lessons::TITLES[state.index()]);
        panel::draw(canvas, layout, state, title, time);
        if !self.is_watched {
            self.draw_buttons(canvas, layout, state);
        }
        let covered_by_rivals = context.page.is_tall && (context.room.is_some() || self.has_ghost);
        if !covered_by_rivals && !self.is_watched {
            self.draw_help(canvas, layout.help, state);
        }

        let opacity = canvas.opacity;
        canvas.opacity *= ((time - view.attempt.appeared()).0 as f32 / ARRIVAL_MS).clamp(0.0, 1.0);
        let in_play = view.attempt.completed_at().is_none() && !judge.is_over();
        let lit = match self.steered {
            true => [Some(self.steering.cursor), self.steering.aim],
            false => [
                view.attempt.head().or(view.attempt.drawing_at()),
                self.dragging.hovered(view.board),
            ],
        };
        view.draw_pattern(canvas, lit[0].or(lit[1]));
        view.draw_made(canvas);
        view.draw_arrows(canvas);
        Effects::draw_energy(canvas, &view);
        if in_play && !self.is_watched {
            self.draw_guides(canvas, &view, state);
        }
        view.draw_nodes(canvas, |node| in_play && lit.contains(&Some(node)));
        self.effects.draw(canvas, &view, context.now);
        canvas.opacity = opacity;
        if state.tally().timed_out {
            canvas.rect(layout.board, NIGHT.fade(0.6));
            canvas.lettering("Time!", layout.board.center(), Style::new(64.0, ORANGE).centered());
        }
    }
}
