//! The screens that are open, one above another.

use std::any::Any;

use macroquad::math::Rect;
use pulsegrid_shared::LaneCount;

use super::Opening;
use crate::platform::Moment;
use crate::platform::audio::Cue;
use crate::platform::input::{Event, Nav};
use crate::screens::{self, Context, Go, Handler, Screen, flow};
use crate::ui::{Canvas, Page, Response, Surface};

/// A screen, and its controls as they were last arranged.
pub(super) struct Open {
    pub(super) screen: Box<dyn Screen>,
    pub(super) surface: Surface,
    /// The page and the screen's key that they were arranged for.
    arranged_for: Option<(Page, u64)>,
}

/// Passes events and frames to the top screen, and follows where that leads.
pub(super) struct Stack {
    screens: Vec<Open>,
    changed_at: Moment,
    went_back: bool,
    /// Whether an event or a change of screen has come since the top screen was arranged.
    is_stale: bool,
    /// Whether the screen that the game opened with, or one that replaced it, is still above the menu.
    is_in_opening: bool,
}

impl Open {
    fn new(screen: Box<dyn Screen>) -> Self {
        Self { screen, surface: Surface::default(), arranged_for: None }
    }

    pub(super) fn draw(&self, canvas: &mut Canvas, context: &Context) {
        self.screen.draw(canvas, context);
        let deferred = |painter: &dyn Any, canvas: &mut Canvas, area: Rect| {
            screens::paint_deferred(painter, &*self.screen, canvas, area, context);
        };
        self.surface.draw(canvas, &deferred);
    }

    fn respond(&mut self, Response { input, cue }: Response, context: &mut Context) -> Go {
        cue.into_iter().for_each(|cue| context.audio().cue(cue));
        let Some((handler, input)) = input else { return Go::Stay };
        let handler: &Handler =
            handler.downcast_ref().expect("screens make their handlers with `Handlers`");
        (handler.respond)(&mut *self.screen, input, context)
    }

    fn handle(&mut self, event: &Event, context: &mut Context) -> Go {
        let is_playing = self.screen.is_playing();
        let event = match event {
            Event::Escape if !is_playing => &Event::Nav(Nav::Back),
            Event::RightClick if !self.screen.takes_right_click() => &Event::Nav(Nav::Back),
            _ => event,
        };
        if self.screen.accepts_input(context)
            && let Some(response) =
                self.surface.handle(event, context.controls.is_touch && !is_playing)
        {
            return self.respond(response, context);
        }
        if *event == Event::Nav(Nav::Back) && !is_playing {
            context.audio().cue(Cue::Back);
            return self.screen.back(context);
        }
        self.screen.handle(event, context)
    }
}

impl Stack {
    pub(super) fn new(opening: Opening, context: &mut Context) -> Self {
        let mut stack = Self::of(screens::menu(), context.now);
        stack.screens.extend(opening.screen(context).map(Open::new));
        stack.is_in_opening = !stack.is_at_menu();
        stack.show(context);
        stack
    }

    /// One screen, which came into view at `since`.
    pub(super) fn of(screen: Box<dyn Screen>, since: Moment) -> Self {
        Self {
            screens: vec![Open::new(screen)],
            changed_at: since,
            went_back: false,
            is_stale: true,
            is_in_opening: false,
        }
    }

    /// 1 if the top screen was opened, and -1 if it was come back to.
    pub(super) fn direction(&self) -> f32 {
        if self.went_back { -1.0 } else { 1.0 }
    }

    /// `None` once the player has quit.
    pub(super) fn top(&self) -> Option<&Open> {
        self.screens.last()
    }

    pub(super) fn is_playing(&self) -> bool {
        self.top().is_some_and(|top| top.screen.is_playing())
    }

    pub(super) fn is_unfinished(&self) -> bool {
        self.top().is_some_and(|top| top.screen.is_unfinished())
    }

    pub(super) fn is_at_menu(&self) -> bool {
        self.screens.len() == 1
    }

    #[cfg(target_family = "wasm")]
    pub(super) fn is_in_opening(&self) -> bool {
        self.is_in_opening
    }

    pub(super) fn lanes(&self, context: &Context) -> LaneCount {
        self.top().map(|top| top.screen.lanes(context)).unwrap_or_default()
    }

    /// When the top screen came into view.
    pub(super) fn changed_at(&self) -> Moment {
        self.changed_at
    }

    /// Brings the top screen's controls up to date.
    pub(super) fn arrange(&mut self, context: &Context) {
        self.is_stale = false;
        let Some(Open { screen, surface, arranged_for }) = self.screens.last_mut() else { return };
        let wanted = screen.view_key().map(|key| (context.page, key));
        if std::mem::replace(arranged_for, wanted) != wanted || wanted.is_none() {
            let is_still = context.settings().display.reduced_motion;
            surface.arrange(&context.page, screen.shows_field(), (context.now, is_still), &|ui| {
                screen.view(ui, context)
            });
        }
    }

    pub(super) fn handle(&mut self, event: &Event, context: &mut Context) {
        // An event may depend on what the one before it changed, even within a frame.
        let is_for_controls = matches!(
            event,
            Event::Nav(_)
                | Event::Escape
                | Event::RightClick
                | Event::Wheel(_)
                | Event::Pointer(..)
        );
        if is_for_controls && self.is_stale {
            self.arrange(context);
        }
        self.is_stale = true;
        let Some(last) = self.screens.len().checked_sub(1) else { return };
        let go = match event {
            Event::FilesDropped(paths) => {
                // A run under another screen must not be closed by it.
                let run = self.screens.iter().position(|open| open.screen.is_playing());
                self.screens[run.unwrap_or(last)].screen.dropped(paths.clone(), context)
            }
            _ => self.screens[last].handle(event, context),
        };
        self.follow(go, context);
    }

    pub(super) fn update(&mut self, context: &mut Context) {
        // Over a run, the presses meant for its lanes would answer the question.
        if !self.is_playing() && context.connection.take_address_question() {
            self.follow(Go::Push(flow::confirm_address(context)), context);
        }
        context.update_around_run(self.is_playing());
        if let Some(top) = self.screens.last_mut() {
            if let Some(response) = top.surface.coast(context.now) {
                top.respond(response, context);
            }
            let go = top.screen.update(context);
            self.follow(go, context);
        }
        self.arrange(context);
    }

    pub(super) fn close(&mut self, context: &mut Context) {
        while let Some(mut open) = self.screens.pop() {
            open.screen.closing(context);
        }
        context.autosave.hurry();
    }

    pub(super) fn follow(&mut self, go: Go, context: &mut Context) {
        let (screens, went_back) = (&mut self.screens, matches!(go, Go::Back));
        match go {
            Go::Stay => return,
            Go::Focus(id) => {
                return screens.last_mut().into_iter().for_each(|top| top.surface.set_focus(id));
            }
            Go::Push(screen) => screens.push(Open::new(screen)),
            Go::Replace(screen) => {
                screens.pop();
                screens.push(Open::new(screen));
            }
            Go::Back => drop(screens.pop()),
            Go::FromMenu(screen) => {
                screens.truncate(1);
                self.is_in_opening = false;
                screens.push(Open::new(screen));
            }
            Go::Quit => screens.clear(),
        }
        self.went_back = went_back;
        self.is_in_opening &= !self.is_at_menu();
        self.show(context);
    }

    fn show(&mut self, context: &mut Context) {
        (self.changed_at, self.is_stale) = (context.now, true);
        if let Some(top) = self.screens.last_mut() {
            top.surface.let_go();
            top.screen.shown(context);
        }
    }
}
