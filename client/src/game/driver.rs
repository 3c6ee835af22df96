//! For tests: the real stack of screens with no window, on a real server.

use std::time::Duration;

use super::{Context, Opening, Stack};
use crate::online::Target;
use crate::platform::audio::Audio;
use crate::platform::input::{Event, Nav};
use crate::platform::{Moment, Storage};
use crate::profile::Profile;
use crate::screens::{Go, Screen};

pub(crate) struct Driver {
    pub(crate) context: Context,
    pub(super) stack: Stack,
    _folder: tempfile::TempDir,
}

impl Driver {
    /// At the main menu, once the game has heard from its server.
    pub(crate) fn on(target: Target) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let storage = Storage::new(Some(folder.path().into())).unwrap();
        let profile = Profile::load(&storage).unwrap();
        let mut context = Context::new(Audio::unplugged(), target, storage, profile);
        let stack = Stack::new(Opening::Menu, &mut context);
        let mut driver = Self { context, stack, _folder: folder };
        driver.until(|context| !context.connection.is_starting());
        driver
    }

    pub(crate) fn go(&mut self, go: Go) {
        self.stack.follow(go, &mut self.context);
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

    /// Updates a screen that the test holds on to, until it is as wanted.
    #[track_caller]
    pub(crate) fn tend<S: Screen>(&mut self, screen: &mut S, done: impl Fn(&S) -> bool) {
        self.until(|context| {
            screen.update(context);
            done(screen)
        });
    }

    /// What the game is telling the player.
    pub(crate) fn notice(&self) -> &str {
        self.context.notice().unwrap_or_default()
    }

    #[track_caller]
    fn until_so(&mut self, mut done: impl FnMut(&mut Self) -> bool) {
        for _ in 0..30_000 {
            self.frame(Moment::now());
            if done(self) {
                return;
            }
            std::thread::sleep(Duration::from_millis(2));
        }
        panic!("the game never got there; it last said {:?}", self.notice());
    }
}
