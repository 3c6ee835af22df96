//! The song screen over a real library, stepped a frame at a time with no window.

use std::path::Path;

use super::{Context, Opening, Stack, View};
use crate::platform::input::{Event, Nav};
use crate::platform::{Moment, Storage};
use crate::profile::Profile;
use crate::ui::Page;

/// For the library benchmark alone, which is a crate of its own. It may change at any time.
pub struct Browsing {
    context: Context,
    stack: Stack,
    view: View,
}

impl Browsing {
    /// As `pulsegrid --data-dir DATA MUSIC` starts, but with no server or sound.
    pub fn open(data: &Path, music: &Path) -> anyhow::Result<Self> {
        let storage = Storage::new(Some(data.into()))?;
        let mut context = Context::unplugged(storage, Profile::default());
        let stack = Stack::new(Opening::Library(vec![music.into()]), &mut context);
        Ok(Self { context, stack, view: View::new() })
    }

    /// Updates the screen after these keys, of which `↓`, `→` and `⌫` do what they look like.
    pub fn update(&mut self, keys: &str) {
        self.context.update(Moment::now());
        for key in keys.chars() {
            let event = match key {
                '↓' => Event::Nav(Nav::Down),
                '→' => Event::Nav(Nav::Right),
                '⌫' => Event::Nav(Nav::Erase),
                _ => Event::Text(key),
            };
            self.stack.handle(&event, &mut self.context);
        }
        self.stack.update(&mut self.context);
    }

    /// Makes the frame's triangles.
    pub fn draw(&mut self) {
        self.view.draw(&self.stack, &self.context, Page::WIDE.size, 1.0);
    }

    /// How many files are listed, and how many of those have been heard.
    pub fn progress(&self) -> (usize, usize) {
        let contents = self.context.library.contents();
        (
            contents.files,
            contents.entries.iter().filter(|e| e.path().and(e.facts()).is_some()).count(),
        )
    }
}

#[cfg(all(test, feature = "embedded-server"))]
mod tests {
    use std::path::PathBuf;
    use std::time::{Duration, Instant};

    use Nav::{Confirm, Down, Erase, Left, Right, Switch, Up};

    use super::*;
    use crate::library::{Entry, write_song};
    use crate::online::{Connection, Target};
    use crate::platform::input::Device;
    use crate::platform::task;

    /// The song screen, with `a.wav` added, and `more/b.wav` and `more/c.wav` beside it.
    fn start() -> (Browsing, PathBuf, tempfile::TempDir) {
        let folder = tempfile::tempdir().unwrap();
        let music = folder.path().canonicalize().unwrap().join("music");
        for (variant, name) in (0..).zip(["a.wav", "more/b.wav", "more/c.wav"]) {
            write_song(&music.join(name), variant);
        }
        let mut game = Browsing::open(&folder.path().join("data"), &music.join("a.wav")).unwrap();
        game.until(|game| {
            game.selected().is_some_and(|song| song.title == "a" && song.facts().is_some())
        });
        (game, music, folder)
    }

    impl Browsing {
        fn press(&mut self, navs: &[Nav]) {
            for &nav in navs {
                self.stack.handle(&Event::Nav(nav), &mut self.context);
                self.update("");
            }
        }

        fn until(&mut self, mut done: impl FnMut(&mut Self) -> bool) {
            let start = Instant::now();
            while !done(self) {
                assert!(start.elapsed() < Duration::from_secs(120), "the game never got there");
                std::thread::sleep(Duration::from_millis(5));
                self.update("");
            }
        }

        fn selected(&self) -> Option<&Entry> {
            let library = &self.context.library;
            library
                .contents()
                .entries
                .iter()
                .map(|e| &**e)
                .find(|e| Some(e.key) == library.last_selected)
        }

        fn until_next_screen(&mut self) {
            let since = self.stack.changed_at();
            self.until(|game| game.stack.changed_at() != since);
        }

        fn until_selected(&mut self, title: &str) {
            self.until(|game| game.selected().is_some_and(|song| song.title == title));
        }
    }

    #[test]
    fn a_pad_alone_adds_a_folder_searches_it_and_removes_a_song() {
        let (mut game, music, _folder) = start();
        game.context.controls.device = Device::Pad;
        game.context.profile_mut().song_folder = Some(music.join("more"));
        game.press(&[Switch, Right, Right, Right, Confirm, Switch]);
        game.until_selected("b");
        assert_eq!(game.progress().0, 3);

        // The entry screen opens on Done, and its keys are tested with it.
        game.press(&[Erase]);
        game.update("C.WAV");
        game.press(&[Confirm]);
        game.until_selected("c");
        game.press(&[Down, Up, Up]);
        assert_eq!(game.selected().unwrap().title, "c");

        game.press(&[Switch, Right, Right, Left, Confirm, Confirm]);
        game.until(|game| game.progress().0 == 2);
        assert!(game.context.library.contents().choices.hidden.contains(&music.join("more/c.wav")));
    }

    #[test]
    fn a_drop_ends_a_search_and_leaves_out_what_is_not_music() {
        let (mut game, music, _folder) = start();
        game.update("no such song");
        std::fs::write(music.join("cover.jpg"), "").unwrap();
        let paths = ["cover.jpg", "more/c.wav", "more/b.wav"].map(|name| music.join(name));
        game.stack.handle(&Event::FilesDropped(paths.into()), &mut game.context);
        game.until_selected("c");
        assert_eq!(game.progress().0, 3);
    }

    #[test]
    fn a_file_that_was_opened_offline_goes_to_the_server_once_that_is_back() {
        let (mut game, _, _folder) = start();
        let song = game.selected().unwrap().record.song.unwrap();
        let (storage, name) = (game.context.storage.clone(), game.context.profile().name.clone());
        // It hangs up on everybody.
        let closed = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
        let target = Target::Remote(closed.local_addr().unwrap().to_string().parse().unwrap());
        std::thread::spawn(move || closed.incoming().take(50).for_each(drop));
        game.context.connection = Connection::start(target, storage.clone(), name.clone());
        game.press(&[Confirm]);
        game.until_next_screen();
        assert!(game.context.connection.session().is_err());

        game.context.connection = Connection::start(Target::Embedded, storage, name);
        // The loading screen comes and goes.
        game.until_next_screen();
        game.until_next_screen();
        let api = &game.context.connection.session().unwrap().api;
        assert_eq!(task::block_on(api.charts(song, Default::default())).unwrap().len(), 5);
    }
}
