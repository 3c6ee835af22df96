//! For tests: the real stack of screens with no window, on a real server.

use std::time::{Duration, Instant};

use macroquad::math::Vec2;
use pulsegrid_shared::Millis;
use pulsegrid_shared::puzzle::Level;

use super::{Context, Opening, Stack};
use crate::online::Target;
use crate::platform::audio::Audio;
use crate::platform::input::{Event, Nav};
use crate::platform::{Moment, Storage};
use crate::profile::Profile;
use crate::screens::{Go, Screen};
use crate::ui::Canvas;

pub(crate) struct Driver {
    pub(crate) context: Context,
    pub(super) stack: Stack,
    canvas: Option<Canvas>,
    _folder: tempfile::TempDir,
}

impl Driver {
    /// At the main menu, once the game has heard from its server.
    pub(crate) fn on(target: Target) -> Self {
        let mut driver = Self::opening(target, Opening::Menu);
        driver.until(|context| !context.connection.is_starting());
        driver
    }

    /// Just launched, for the first time.
    pub(crate) fn opening(target: Target, opening: Opening) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let storage = Storage::new(Some(folder.path().into())).unwrap();
        let profile = Profile::load(&storage).unwrap();
        let mut context = Context::new(Audio::unplugged(), target, storage, profile);
        let stack = Stack::new(opening, &mut context);
        Self { context, stack, canvas: None, _folder: folder }
    }

    pub(crate) fn go(&mut self, go: Go) {
        self.stack.follow(go, &mut self.context);
    }

    /// Closes the game as its window's button does, and opens it again on the same data.
    pub(crate) fn restart(&mut self) {
        self.stack.close(&mut self.context);
        self.context.room = None;
        while self.context.is_saving() {
            self.context.update(Moment::now());
            std::thread::yield_now();
        }
        self.reopen();
    }

    /// Opens the game again with no goodbye to anybody.
    pub(crate) fn crash(&mut self) {
        std::mem::forget(self.context.room.take());
        self.reopen();
    }

    fn reopen(&mut self) {
        let (storage, target) =
            (self.context.storage.clone(), self.context.connection.target().clone());
        let profile = Profile::load(&storage).unwrap();
        self.context = Context::new(Audio::unplugged(), target, storage, profile);
        self.stack = Stack::new(Opening::Menu, &mut self.context);
    }

    pub(crate) fn send(&mut self, event: Event) {
        self.stack.handle(&event, &mut self.context);
    }

    pub(crate) fn press(&mut self, navs: impl IntoIterator<Item = Nav>) {
        navs.into_iter().for_each(|nav| self.send(Event::Nav(nav)));
    }

    /// Types `text` and presses Enter.
    pub(crate) fn enter(&mut self, text: &str) {
        text.chars().for_each(|character| self.send(Event::Text(character)));
        self.press([Nav::Confirm]);
    }

    pub(crate) fn frame(&mut self, now: Moment) {
        self.context.update(now);
        self.stack.update(&mut self.context);
    }

    #[track_caller]
    pub(crate) fn until(&mut self, mut done: impl FnMut(&mut Context) -> bool) {
        self.until_so(|driver| done(&mut driver.context));
    }

    /// Waits for the screen on top to give way to another.
    #[track_caller]
    pub(crate) fn next_screen(&mut self) {
        let before = self.stack.changed_at();
        self.until_so(|driver| driver.stack.changed_at() != before);
    }

    #[track_caller]
    pub(crate) fn until_playing(&mut self) {
        self.until_so(|driver| driver.stack.top().is_some_and(Screen::is_playing));
    }

    /// Draws level 1 of the puzzle that has just opened, slowly enough to rank.
    pub(crate) fn draw_first_level(&mut self) {
        let mut due = Moment::now() + Millis(1500);
        self.until(|context| context.now > due);
        // It is a chain, so with the grip held, turning the aim finds the one way on.
        self.send(Event::Grip(true));
        for _ in 0..4 {
            let turns = [(0, true), (1, true), (1, false), (1, true), (1, false), (0, false)];
            turns.into_iter().for_each(|(side, down)| self.send(Event::Direction { side, down }));
            due = Moment::now() + Millis(130);
            self.until(|context| context.now > due);
        }
        self.until(|context| context.profile().puzzle_level > Level::FIRST);
    }

    /// Updates a screen that the test holds on to, until it is as wanted.
    #[track_caller]
    pub(crate) fn tend<S: Screen>(&mut self, screen: &mut S, done: impl Fn(&S) -> bool) {
        self.until(|context| {
            screen.update(context);
            done(screen)
        });
    }

    /// Each line of running text on the top screen, and where it is.
    pub(crate) fn lines(&mut self) -> Vec<(String, Vec2)> {
        let canvas = self.canvas.get_or_insert_with(Canvas::new);
        canvas.begin(self.context.page.size, 1.0);
        (canvas.controls, canvas.now) = (self.context.controls, self.context.now);
        canvas.transcript = Some(Vec::new());
        self.stack.top().expect("the game is open").draw(canvas, &self.context);
        canvas.transcript.take().unwrap_or_default()
    }

    pub(crate) fn shows(&mut self, text: &str) -> bool {
        self.lines().iter().any(|(line, _)| line.contains(text))
    }

    #[track_caller]
    pub(crate) fn until_shown(&mut self, text: &str) {
        self.until_so(|driver| driver.shows(text));
    }

    /// What the game is telling the player.
    pub(crate) fn notice(&self) -> String {
        self.context.notices.shown(false).collect::<Vec<_>>().join("\n")
    }

    #[track_caller]
    fn until_so(&mut self, mut done: impl FnMut(&mut Self) -> bool) {
        let start = Instant::now();
        while start.elapsed() < Duration::from_secs(90) {
            self.frame(Moment::now());
            if done(self) {
                return;
            }
            std::thread::sleep(Duration::from_millis(2));
        }
        let shown: Vec<_> = self.lines().into_iter().map(|(line, _)| line).collect();
        panic!("the game never got there; it last said {:?}, and shows {shown:?}", self.notice());
    }
}
