//! The song screen over a real library.

use Nav::{Confirm, Down, Erase, Right, Switch, Up};

use super::*;
use crate::app::Driver;
use crate::platform::task;
use crate::services::library::{LibraryEntry, write_song};
use crate::services::online::{Connection, SignInError, Target, fixtures};

/// The song screen, with `a.wav` added, and `more/b.wav` and `more/c.wav` beside it.
fn start() -> (Driver, PathBuf, tempfile::TempDir) {
    let (mut game, folder) = (Driver::offline(), tempfile::tempdir().unwrap());
    let music = folder.path().canonicalize().unwrap().join("music");
    for (variant, name) in (0..).zip(["a.wav", "more/b.wav", "more/c.wav"]) {
        write_song(&music.join(name), variant);
    }
    game.send(Event::FilesDropped(vec![music.join("a.wav")]));
    until_selected(&mut game, "a");
    (game, music, folder)
}

fn until_selected(game: &mut Driver, title: &str) {
    let is_wanted = |song: &LibraryEntry| song.title == title && song.facts().is_some();
    game.until_screen(|songs: &Songs| songs.view.current().is_some_and(|song| is_wanted(song)));
}

#[test]
fn a_pad_alone_adds_a_folder_searches_it_and_removes_a_song() {
    let (mut game, music, _folder) = start();
    game.context.controls.device = Device::Pad;
    game.context.profile.song_folder = Some(music.join("more"));
    game.press([Switch]);
    game.choose(Right, "Add music");
    game.press([Switch]);
    until_selected(&mut game, "b");
    assert_eq!(game.context.library.contents().files, 3);

    game.press([Erase]);
    game.enter("C.WAV");
    until_selected(&mut game, "c");
    game.press([Down, Up, Up, Switch]);
    game.choose(Right, "Manage");
    game.press([Confirm]);
    game.until(|context| context.library.contents().files == 2);
    assert!(game.context.library.contents().choices.hidden.contains(&music.join("more/c.wav")));
}

#[test]
fn a_drop_ends_a_search_and_leaves_out_what_is_not_music() {
    let (mut game, music, _folder) = start();
    game.enter("no such song");
    std::fs::write(music.join("cover.jpg"), "").unwrap();
    let paths = ["cover.jpg", "more/c.wav", "more/b.wav"].map(|name| music.join(name));
    game.send(Event::FilesDropped(paths.into()));
    until_selected(&mut game, "c");
    assert_eq!(game.context.library.contents().files, 3);
}

#[test]
fn a_file_that_was_opened_offline_goes_to_the_server_once_that_is_back() {
    let (mut game, _, _folder) = start();
    let song = game.screen::<Songs>().view.current().unwrap().record.song.unwrap();
    let offline = Some(SignInError::Offline("it is away".into()));
    fixtures::fake_sign_in(&mut game.context.connection, Target::Embedded, offline);
    game.press([Confirm]);
    game.until_shown("Unranked");

    let (storage, name) = (game.context.storage.clone(), game.context.profile.name.clone());
    game.context.connection = Connection::start(Target::Embedded, storage, name);
    // The loading screen comes and goes.
    (0..2).for_each(|_| game.next_screen());
    let api = &game.context.connection.session().unwrap().api;
    assert_eq!(
        task::block_on(api.charts(song, Default::default(), Default::default())).unwrap().len(),
        5
    );
}

#[test]
fn a_press_on_a_difficultys_tile_opens_the_song_on_it() {
    let (mut game, _, _folder) = start();
    game.click("Master");
    assert_eq!(game.context.profile.difficulty.name(), "Master");
}
