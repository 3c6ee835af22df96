//! The puzzle mode's part of the play screen.

use macroquad::prelude::{Rect, Vec2, vec2};
use pulsegrid_shared::Millis;
use pulsegrid_shared::puzzle::{self, BoardSet, Hint, Level};
use pulsegrid_shared::run::{Action, Judge, Judgment, State};

use super::board_view::BoardView;
use super::dragging::Dragging;
use super::effects::Effects;
use super::layout::Layout;
use super::panel;
use super::steering::Steering;
use crate::game::Context;
use crate::platform::Moment;
use crate::platform::input::{Command, Device, Event, Nav, Touch};
use crate::screens::{Field, Pacing};
use crate::synth::Cue;
use crate::ui::backdrop::Scene;
use crate::ui::chrome::inset;
use crate::ui::theme::{GOLD, MUTED, NIGHT, NODE_LIVE, ORANGE, SMALL, TEXT, Tint, WHITE};
use crate::ui::{Canvas, Page, Style};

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
            warned_at: i32::MAX,
            effects: Effects::new(),
        }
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

    /// What to say beside the board: a lesson on the first levels, and then the controls.
    fn help(&self, state: &puzzle::Judge, device: Device) -> &'static str {
        let (level, attempt) = (state.board().level().number(), state.attempt());
        match (level, self.steered, device) {
            (1, false, _) if attempt.strokes() == 0 => {
                "Press the green node and drag along the dashes to the next one.\n\nOr hold Space and steer with the arrows."
            }
            (1, false, _) => "Keep going without letting go. The fewer strokes, the more points.",
            (2, false, _) => {
                "Link every dashed line. Par is the fewest strokes that can do it: green to orange is a good start."
            }
            (11, ..) => "Crossed-out nodes are dead. Steer clear of them.",
            (_, false, _) => "",
            (_, true, Device::Keyboard) => {
                "Arrows move. Hold Space to draw.\n\nHold one arrow and tap another to turn your aim."
            }
            (_, true, Device::Pad) => {
                "Flick the stick or the d-pad to move. Hold the bottom button to draw.\n\nHold one direction and tap another to turn your aim."
            }
        }
    }

    fn draw_guides(&self, canvas: &mut Canvas, view: &BoardView, state: &puzzle::Judge) {
        let teaching = view.board.level() == Level::FIRST;
        if let Some(Hint { from, to }) = state.hint().filter(|_| self.shows_hints || teaching) {
            let (from, to) = (view.at(from), view.at(to));
            let along = view.time.0.rem_euclid(LESSON_MS) as f32 / LESSON_MS as f32;
            let (tip, fade) = (from.lerp(to, along), (1.0 - along) * 5.0);
            canvas.glow(&[from, tip], 11.0, GOLD.light(0.55).fade(fade));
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
        Scene { horizon: 470.0, sun_radius: 200.0, brightness: 0.45, speed: vec2(0.0, 0.35) }
    }

    fn rivals_area(&self, page: &Page) -> Rect {
        Layout::of(page).rivals
    }

    fn handle(&mut self, event: &Event, judge: &Judge, context: &Context) -> Vec<(Moment, Action)> {
        let (state, layout) = (state_of(judge), Layout::of(&context.page));
        let (board, attempt, [undo, hint]) = (state.board(), state.attempt(), layout.buttons);
        self.follow_board(state);
        let right_click =
            *event == Event::Nav(Nav::Back) && context.controls.device == Device::Keyboard;
        let pressed = |button: Rect| matches!(*event, Event::Pointer(Touch::Press, at) if button.contains(at));
        let actions = match *event {
            _ if *event == Event::Command(Command::Undo) || right_click => {
                vec![puzzle::Action::Undo]
            }
            _ if pressed(undo) => vec![puzzle::Action::Undo],
            _ if pressed(hint) || *event == Event::Command(Command::Hints) => {
                self.shows_hints = self.offers_hints && !self.shows_hints;
                Vec::new()
            }
            Event::Pointer(touch, at) => {
                self.steered &= self.steering.is_gripping();
                self.dragging.handle(touch, layout.to_board(at), board, attempt)
            }
            Event::FocusLost => {
                self.dragging.let_go();
                self.steering.handle(event, board, attempt);
                vec![puzzle::Action::End]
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
        let device = context.controls.device;
        canvas.rect(inset(layout.board, 8.0), NIGHT);
        canvas.panel(layout.board);
        panel::draw(canvas, layout, state, time);
        let pointer = self.dragging.at.filter(|_| !self.steered).map(|at| layout.to_screen(at));
        let hint = if self.shows_hints { "No hints" } else { "Hints" };
        let buttons = [("Undo", Nav::Erase), (hint, Nav::Switch)].into_iter().zip(layout.buttons);
        for ((label, nav), area) in
            buttons.take(usize::from(!self.is_watched) + usize::from(self.offers_hints))
        {
            panel::draw_button(
                canvas,
                area,
                label,
                (device, nav),
                pointer.is_some_and(|at| area.contains(at)),
            );
        }
        let help = self.help(state, device);
        let covered_by_rivals = context.page.is_tall && context.room.is_some();
        if !help.is_empty() && !covered_by_rivals && !self.is_watched {
            canvas.panel(layout.help);
            canvas.paragraph(help, inset(layout.help, 14.0), Style::new(SMALL + 1.0, TEXT));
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
