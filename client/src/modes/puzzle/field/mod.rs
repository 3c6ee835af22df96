//! The puzzle mode's part of the play screen.

mod guidance;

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
use crate::platform::audio::Cue;
use crate::platform::input::{Command, Device, Event, Nav};
use crate::ruleset::{Actions, Areas, Field, FieldContext, FieldSetup, Pacing};
use crate::ui::backdrop::Scene;
use crate::ui::prelude::*;

/// No board can be drawn again in less.
const LEAST_TIME_TO_REDRAW: Millis = Millis(2000);
/// A new board fades in for this long.
const ARRIVAL_MS: f32 = 180.0;

pub(super) fn state_of(judge: &Judge) -> &puzzle::Judge {
    let State::Puzzle(state) = judge.state() else { unreachable!("a mode gets only its own runs") };
    state
}

/// A board, its readouts, and the pointer or keys that draw on it.
pub(super) struct PuzzleField {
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
    has_rivals: bool,
    /// The whole seconds that were left when the clock last sounded.
    warned_at: i32,
    effects: Effects,
}

impl PuzzleField {
    pub(super) fn new(set: &BoardSet, setup: &FieldSetup) -> Self {
        Self {
            dragging: Dragging::default(),
            steering: Steering::new(set.boards()[0].source()),
            steered: setup.has_pad,
            board_index: 0,
            offers_hints: setup.is_practice && !setup.is_watched,
            shows_hints: false,
            explanation: None,
            is_lesson: *set == *LESSONS,
            time: Millis::ZERO,
            had_par: false,
            is_watched: setup.is_watched,
            has_rivals: setup.has_rivals,
            warned_at: i32::MAX,
            effects: Effects::new(),
        }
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

    fn areas(&self, context: &FieldContext) -> Areas {
        let layout = Layout::of(context.page);
        let buttons = &layout.buttons[..if self.offers_hints { 3 } else { 2 }];
        Areas { rivals: layout.rivals, notices: layout.notices, buttons }
    }

    fn handle(&mut self, event: &Event, judge: &Judge, context: &FieldContext) -> Actions {
        let (state, layout) = (state_of(judge), Layout::of(context.page));
        let (board, attempt) = (state.board(), state.attempt());
        self.follow_board(state);
        let right_click =
            *event == Event::Nav(Nav::Back) && context.controls.device == Device::Keyboard;
        let mut actions = match *event {
            _ if *event == Event::Command(Command::Undo) || right_click => {
                Steps::from_iter([puzzle::Action::Undo])
            }
            Event::Command(Command::Hints) => {
                self.press_hints();
                Steps::new()
            }
            Event::Command(Command::Restart) if self.can_restart(state) => {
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

    fn update(&mut self, judge: &Judge, time: Millis, context: &FieldContext) {
        let state = state_of(judge);
        self.follow_board(state);
        self.steering.follow(state.attempt());
        self.time = time;
        if self.shows_hints {
            Explanation::follow(&mut self.explanation, state, time);
        }
        let has_par = state.attempt().is_par_in_reach();
        if std::mem::replace(&mut self.had_par, has_par) && !has_par {
            context.cue(Cue::Warning);
        }
        let left = panel::time_left(state, time).filter(|left| *left <= panel::WARNING);
        let seconds = left.map_or(i32::MAX, |left| (left.0 + 999) / 1000);
        if seconds < std::mem::replace(&mut self.warned_at, seconds) {
            context.cue(Cue::Warning);
        }
    }

    fn react(&mut self, judgment: Judgment, judge: &Judge, context: &FieldContext) {
        let Judgment::Puzzle(judgment) = judgment else { return };
        let (state, layout) = (state_of(judge), Layout::of(context.page));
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
                    let warning = "That undo is a mistake";
                    self.effects.warn([from, to], warning, state.board(), context.now);
                }
                Cue::Back
            }
            puzzle::Judgment::Restart { .. } => Cue::Back,
            puzzle::Judgment::Complete { .. } => Cue::Complete,
            puzzle::Judgment::TimeOut { .. } => Cue::Miss,
        };
        context.cue(cue);
    }

    fn draw(&self, canvas: &mut Canvas, judge: &Judge, time: Millis, context: &FieldContext) {
        let (state, layout) = (state_of(judge), Layout::of(context.page));
        let view = BoardView { board: state.board(), attempt: state.attempt(), layout, time };
        view.draw_ground(canvas);
        let title = self.is_lesson.then(|| lessons::TITLES[state.index()]);
        panel::draw(canvas, layout, state, title, time);
        if !self.is_watched {
            self.draw_buttons(canvas, layout, state);
        }
        let covered_by_rivals = context.page.is_tall && self.has_rivals;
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
