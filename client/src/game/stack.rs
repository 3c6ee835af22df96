//! The screens that are open, one above another.

use macroquad::math::Vec2;

use super::gesture::{Gesture, Meaning};
use super::{Context, Opening};
use crate::platform::Moment;
use crate::platform::input::{Event, Nav, Touch};
use crate::rhythm::Fingers;
use crate::screens::{self, Go, Screen};
use crate::synth::Cue;
use crate::ui::Page;
use crate::ui::chrome::{BACK_BUTTON, is_back_for_a_finger};

pub(super) struct Stack {
    screens: Vec<Box<dyn Screen>>,
    changed_at: Moment,
    went_back: bool,
    /// What the top screen is arranged for.
    page: Page,
    gesture: Gesture,
    fingers: Fingers,
}

impl Stack {
    pub(super) fn new(opening: Opening, context: &mut Context) -> Self {
        let mut stack = Self::of(screens::menu(), context.now, context);
        stack.screens.extend(opening.screen(context));
        stack.show(context);
        stack
    }

    /// One screen, which came into view at `since`.
    pub(super) fn of(screen: Box<dyn Screen>, since: Moment, context: &Context) -> Self {
        let (page, (gesture, fingers)) = (context.page, Default::default());
        Self { screens: vec![screen], changed_at: since, went_back: false, page, gesture, fingers }
    }

    /// 1 if the top screen was opened, and -1 if it was come back to.
    pub(super) fn direction(&self) -> f32 {
        if self.went_back { -1.0 } else { 1.0 }
    }

    /// `None` once the player has quit.
    pub(super) fn top(&self) -> Option<&dyn Screen> {
        self.screens.last().map(Box::as_ref)
    }

    /// When the top screen came into view.
    pub(super) fn changed_at(&self) -> Moment {
        self.changed_at
    }

    pub(super) fn handle(&mut self, event: &Event, context: &mut Context) {
        self.follow_page(context);
        let is_playing = self.top().is_some_and(Screen::is_playing);
        let mut lanes = Vec::new();
        self.fingers.handle(event, context, &mut lanes);
        for lane in lanes.iter().filter(|_| is_playing) {
            self.deliver(lane, context);
        }
        match *event {
            // A finger may be about to scroll, so it chooses only as it lifts.
            Event::Pointer(touch, at) if context.controls.is_touch && !is_playing => {
                match self.gesture.handle(touch, at) {
                    Some(Meaning::Tap(at)) => self.tap(at, context),
                    Some(Meaning::Swipe(swipe)) => self.deliver(&swipe, context),
                    None => {}
                }
            }
            _ => self.deliver(event, context),
        }
    }

    fn tap(&mut self, at: Vec2, context: &mut Context) {
        if is_back_for_a_finger(&context.page, at) {
            return self.deliver(&Event::Nav(Nav::Back), context);
        }
        for touch in [Touch::Press, Touch::Release] {
            self.deliver(&Event::Pointer(touch, at), context);
        }
    }

    fn deliver(&mut self, event: &Event, context: &mut Context) {
        if let Event::FilesDropped(paths) = event {
            // A run under another screen must not be closed by it.
            let run = self.screens.iter().position(|screen| screen.is_playing());
            if let Some(index) = run.or(self.screens.len().checked_sub(1)) {
                let go = self.screens[index].dropped(paths.clone(), context);
                self.follow(go, context);
            }
            return;
        }
        let Some(top) = self.screens.last_mut() else { return };
        let go = match event {
            _ if top.is_playing() => top.handle(event, context),
            Event::Escape | Event::Nav(Nav::Back) => back(top.as_mut(), context),
            Event::Pointer(Touch::Press, at) if BACK_BUTTON.contains(*at) => {
                back(top.as_mut(), context)
            }
            _ => top.handle(event, context),
        };
        self.follow(go, context);
    }

    pub(super) fn update(&mut self, context: &mut Context) {
        self.follow_page(context);
        if let Some(swipe) = self.gesture.coast(context.now) {
            self.deliver(&swipe, context);
        }
        // Over a run, the presses meant for its lanes would answer the question.
        let playing = self.top().is_some_and(Screen::is_playing);
        crate::profile::toast::update(context, playing);
        screens::follow_library(context, playing);
        if !playing && context.connection.take_address_question() {
            self.follow(Go::Push(screens::confirm_address(context)), context);
        }
        if let Some(top) = self.screens.last_mut() {
            let go = top.update(context);
            self.follow(go, context);
        }
        context.notices.count_frame(context.now, playing);
    }

    pub(super) fn close(&mut self, context: &mut Context) {
        while let Some(mut screen) = self.screens.pop() {
            screen.closing(context);
        }
    }

    pub(super) fn follow(&mut self, go: Go, context: &mut Context) {
        let (screens, went_back) = (&mut self.screens, matches!(go, Go::Back));
        match go {
            Go::Stay => return,
            Go::Push(screen) => screens.push(screen),
            Go::Replace(screen) => {
                screens.pop();
                screens.push(screen);
            }
            Go::Back => drop(screens.pop()),
            Go::FromMenu(screen) => {
                screens.truncate(1);
                screens.push(screen);
            }
            Go::Quit => screens.clear(),
        }
        (self.went_back, self.gesture) = (went_back, Gesture::default());
        self.show(context);
    }

    fn follow_page(&mut self, context: &Context) {
        if std::mem::replace(&mut self.page, context.page) != context.page
            && let Some(top) = self.screens.last_mut()
        {
            top.arrange(&context.page);
        }
    }

    fn show(&mut self, context: &mut Context) {
        self.changed_at = context.now;
        if let Some(top) = self.screens.last_mut() {
            top.arrange(&context.page);
            top.shown(context);
        }
    }
}

fn back(screen: &mut dyn Screen, context: &mut Context) -> Go {
    context.audio().cue(Cue::Back);
    screen.back(context)
}
