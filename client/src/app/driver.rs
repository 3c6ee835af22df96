//! For tests: the real stack of screens with no window, on a real server.

use std::any::Any;
use std::hash::Hash;
use std::time::{Duration, Instant};

use macroquad::math::Vec2;
use pulsegrid_shared::Millis;
use pulsegrid_shared::puzzle::Level;

use super::{Opening, Stack};
use crate::modes;
use crate::platform::audio::Audio;
use crate::platform::input::{Event, Nav, Touch};
use crate::platform::{Moment, Storage};
use crate::screens::{Context, Fixture, Go, Screen};
use crate::services::online::Target;
use crate::services::profile::Profile;
use crate::ui::{Canvas, Id};

/// A whole game, which the test gives its events and its frames.
pub(crate) struct Driver {
    pub(crate) context: Context,
    pub(super) stack: Stack,
    /// How far the frames' clock is ahead of the real one.
    skipped: Millis,
    canvas: Option<Canvas>,
    _folder: tempfile::TempDir,
}

fn new_player() -> (Storage, Profile, tempfile::TempDir) {
    let folder = tempfile::tempdir().unwrap();
    let storage = Storage::new(Some(folder.path().into())).unwrap();
    let profile = Profile::load(&storage).unwrap();
    (storage, profile, folder)
}

/// A context with no sound and no server, whose profile is saved in the folder.
pub(crate) fn offline() -> (Context, tempfile::TempDir) {
    let (storage, profile, folder) = new_player();
    (Fixture::context(modes::ALL, storage, profile), folder)
}

impl Driver {
    /// At the main menu, with a server that never answers.
    pub(crate) fn offline() -> Self {
        let (context, folder) = offline();
        Self::of(context, Opening::Menu, folder)
    }

    fn of(mut context: Context, opening: Opening, _folder: tempfile::TempDir) -> Self {
        Self {
            stack: Stack::new(opening, &mut context),
            context,
            skipped: Millis::ZERO,
            canvas: None,
            _folder,
        }
    }

    /// At the main menu, once the game has heard from its server.
    pub(crate) fn on(target: Target) -> Self {
        let mut driver = Self::opening(target, Opening::Menu);
        driver.until(|context| !context.connection.is_starting());
        driver
    }

    /// Just launched, for the first time.
    pub(crate) fn opening(target: Target, opening: Opening) -> Self {
        let (storage, profile, folder) = new_player();
        let context = Context::new(modes::ALL, Audio::default(), target, storage, profile);
        Self::of(context, opening, folder)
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
        self.context = Context::new(modes::ALL, Audio::default(), target, storage, profile);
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
        self.until_so(|driver| driver.stack.is_playing());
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
        self.until(|context| context.profile.modes.puzzle_level > Level::FIRST);
    }

    /// Moves the game's clock on at once. A server's clock stays as it is.
    pub(crate) fn skip(&mut self, time: Millis) {
        self.skipped += time;
        self.frame(self.context.now + time);
    }

    /// The screen on top, which must be of this kind.
    #[track_caller]
    pub(crate) fn screen<S: Screen>(&self) -> &S {
        (&*self.stack.top().unwrap().screen as &dyn Any).downcast_ref().unwrap()
    }

    #[track_caller]
    pub(crate) fn until_screen<S: Screen>(&mut self, done: impl Fn(&S) -> bool) {
        self.until_so(|driver| done(driver.screen()));
    }

    /// Each line of running text on the top screen, and its middle on the page.
    pub(crate) fn lines(&mut self) -> Vec<(String, Vec2)> {
        self.stack.arrange(&self.context);
        let (canvas, page) = (self.canvas.get_or_insert_with(Canvas::new), self.context.page);
        canvas.begin(page.window, 1.0);
        (canvas.controls, canvas.now) = (self.context.controls, self.context.now);
        canvas.transcript = Some(Vec::new());
        self.stack.top().expect("the game is open").draw(canvas, &self.context);
        let lines = canvas.transcript.take().unwrap_or_default().into_iter();
        lines.map(|line| (line.text, page.viewport().to_screen(line.area.center()))).collect()
    }

    /// Where a line with just this text is drawn last, once there is one.
    #[track_caller]
    pub(crate) fn find(&mut self, label: &str) -> Vec2 {
        self.until_so(|driver| driver.lines().iter().any(|(line, _)| line == label));
        self.lines().into_iter().rfind(|(line, _)| line == label).unwrap().1
    }

    #[track_caller]
    pub(crate) fn click(&mut self, label: &str) {
        let at = self.find(label);
        self.click_at(at);
    }

    /// Where the control with this id is on the page.
    #[track_caller]
    pub(crate) fn place_of(&mut self, name: impl Hash) -> Vec2 {
        self.stack.arrange(&self.context);
        self.stack.top().unwrap().surface.place_of(Id::of(name)).unwrap()
    }

    #[track_caller]
    pub(crate) fn click_control(&mut self, name: impl Hash) {
        let at = self.place_of(name);
        self.click_at(at);
    }

    fn click_at(&mut self, at: Vec2) {
        [Touch::Move, Touch::Press, Touch::Release]
            .into_iter()
            .for_each(|touch| self.send(Event::Pointer(touch, at)));
    }

    /// Presses `step` until the control with this label has the focus, and then chooses it.
    #[track_caller]
    pub(crate) fn choose(&mut self, step: Nav, label: &str) {
        for _ in 0..20 {
            self.stack.arrange(&self.context);
            if self.stack.top().unwrap().surface.focused_label() == label {
                return self.press([Nav::Confirm]);
            }
            self.press([step]);
        }
        panic!("{step:?} never leads to {label}");
    }

    /// The text may run over the end of a line.
    pub(crate) fn shows(&mut self, text: &str) -> bool {
        self.lines().into_iter().map(|(line, _)| line + " ").collect::<String>().contains(text)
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
        while start.elapsed() < Duration::from_secs(60) {
            self.frame(Moment::now() + self.skipped);
            if done(self) {
                return;
            }
            std::thread::sleep(Duration::from_millis(8));
        }
        let shown: Vec<_> = self.lines().into_iter().map(|(line, _)| line).collect();
        panic!("the game never got there; it last said {:?}, and shows {shown:?}", self.notice());
    }
}
