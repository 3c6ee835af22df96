//! The library's lists, and scores that follow their songs.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use pulsegrid_shared::run::Replay;
use pulsegrid_shared::{Difficulty, FileHash, Millis, ShareCode, SongId};
use tempfile::TempDir;

use super::links::share_code;
use super::signed_in;
use crate::app::Driver;
use crate::platform::input::Event;
use crate::platform::task;
use crate::screens::{Context, Go, flow};
use crate::services::library::{LibraryEntry, write_song};
use crate::services::released;
use crate::services::song::{Need, Sharing, Source, load};

fn music_folder() -> (PathBuf, TempDir) {
    let folder = TempDir::new().unwrap();
    (folder.path().canonicalize().unwrap(), folder)
}

/// The song with this title, once it has been listened to.
fn heard(game: &mut Driver, title: &str) -> Arc<LibraryEntry> {
    let find = |context: &Context| {
        let mut entries = context.library.contents().entries.iter();
        entries.find(|entry| entry.title == title && !entry.is_waiting()).cloned()
    };
    game.until(|context| find(context).is_some());
    find(&game.context).unwrap()
}

/// At the song screen, with the files `a`, `b` and `c` added by typing their folder's path.
fn with_three_songs() -> (Driver, TempDir) {
    let (music, folder) = music_folder();
    (0..).zip(["a.wav", "b.wav", "c.wav"]).for_each(|(it, name)| write_song(&music.join(name), it));
    let mut game = signed_in();
    ["Rhythm", "Add music", "Type a path"].into_iter().for_each(|label| game.click(label));
    game.enter(&format!("\"{}\"", music.display()));
    game.until_shown("a.wav");
    game.click("Add this whole folder");
    for title in ["a", "b", "c"] {
        heard(&mut game, title);
    }
    (game, folder)
}

fn open_options(game: &mut Driver, title: &str) {
    format!("{title}.wav").chars().for_each(|letter| game.send(Event::Text(letter)));
    game.until_shown("1 of 1");
    // The list is sorted in the background, so it learns a little later that a song was heard.
    game.until_shown(" BPM");
    game.click("Song");
}

/// Leaves a song's options, and clears the search that found it.
fn close_options(game: &mut Driver) {
    game.send(Event::Escape);
    game.send(Event::Escape);
}

#[test]
fn a_favourite_and_a_corrected_title_follow_a_song_that_is_moved() {
    let (mut game, folder) = with_three_songs();
    open_options(&mut game, "b");
    game.click("Favourite");
    game.until_shown("Yes");
    game.click("Title");
    game.enter("böse 曲");
    let song = heard(&mut game, "böse 曲").record.song;

    fs::rename(folder.path().join("b.wav"), folder.path().join("z.wav")).unwrap();
    game.restart();
    game.until(|context| {
        context.library.locate(song.unwrap()).is_some_and(|it| it.ends_with("z.wav"))
    });
    game.click("Rhythm");
    game.until_shown("1 of ");
    ["All", "Favourites"].into_iter().for_each(|label| game.click(label));
    game.until_shown("1 of 1");
    assert!(game.shows("böse 曲"));
}

#[test]
fn a_playlist_plays_on_in_its_own_order_with_no_press_between_songs() {
    let (mut game, _folder) = with_three_songs();
    open_options(&mut game, "c");
    game.click("New playlist");
    game.enter("Warm-up");
    game.until_shown("Song 1 of 1");
    close_options(&mut game);
    open_options(&mut game, "a");
    game.click("Warm-up");
    game.until_shown("Song 2 of 2");
    close_options(&mut game);

    ["All", "Warm-up"].into_iter().for_each(|label| game.click(label));
    game.until_shown("1 of 2");
    game.click("Play on");
    for place in ["1 of 2", "2 of 2"] {
        game.until_shown("Play now");
        assert!(game.shows(place));
        game.until_playing();
        game.until_shown("Continue in");
    }
    game.until_shown("Play on");
    let played = ["a", "c"].map(|title| heard(&mut game, title).record.song.unwrap());
    assert_eq!(game.context.library.contents().lists.recent, played);
}

/// Loads a file as a room's host does, and gives the title that the room's members will see.
fn title_for_a_room(game: &mut Driver, path: &Path) -> String {
    let context = &game.context;
    let session = context.connection.session().unwrap().clone();
    let sharing =
        Sharing::Yes { session: session.clone().into(), need: Need::Copy, consented: true };
    let (known, storage) = (context.library.known(Some(path)), context.storage.clone());
    let loading = load(Source::File(path.into()), known, sharing, storage, Default::default());
    let Ok(song) = task::block_on(loading) else { panic!("it did not load") };
    task::block_on(session.api.song(song.id)).unwrap().title
}

#[test]
fn a_room_gets_the_title_that_a_song_has_now() {
    let (mut game, folder) = with_three_songs();
    let path = folder.path().canonicalize().unwrap().join("b.wav");
    assert_eq!(title_for_a_room(&mut game, &path), "b");
    open_options(&mut game, "b");
    game.click("Title");
    game.enter("Corrected");
    heard(&mut game, "Corrected");
    assert_eq!(title_for_a_room(&mut game, &path), "Corrected");
}

/// The first release stored this profile in a browser, with a flawless run on an MP3.
#[test]
fn the_first_releases_best_replay_share_code_and_offset_follow_a_file_that_is_retagged() {
    let stored = Path::new(released::FIXTURES).join("0.1.0-extra/browser");
    let bytes = fs::read(stored.join("indexedDB/songs/Night drive.mp3")).unwrap();
    let former = SongId::from(FileHash::of_bytes(&bytes));
    let ((music, _folder), mut game) = (music_folder(), signed_in());
    let (file, data) = (music.join("Night drive.mp3"), game.context.storage.path(""));
    game.restart();
    released::copy(&stored.join("localStorage/pulsegrid/journal"), &data.join("journal"));
    released::copy(&stored.join("indexedDB/replays"), &data);
    fs::write(&file, &bytes).unwrap();
    game.crash();
    game.context.settings_mut().timing.set_song(former, Millis(-12));
    game.context.library.add(vec![music]);
    let song = heard(&mut game, "Night drive").record.song.unwrap();
    assert_ne!(song, former);
    game.until(|context| context.profile.song_best(song, Difficulty::ALL[1]).is_some());
    assert_eq!(game.context.settings().timing.song(song), Millis(-12));

    let title = b"ID3\x03\0\0\0\0\0\x12TIT2\0\0\0\x08\0\0\0Tagged!";
    let frames = bytes.windows(2).position(|pair| pair[0] == 0xff && pair[1] >= 0xe0).unwrap();
    fs::write(&file, [title, &bytes[frames..]].concat()).unwrap();
    game.restart();
    let retagged = heard(&mut game, "Tagged!");
    assert_eq!((retagged.record.song, &retagged.record.mark), (Some(song), &None));
    let profile = &game.context.profile;
    assert_eq!(profile.song_best(song, Difficulty::ALL[1]).unwrap().score, 1_000_000);

    let name = profile.records_of(song).next().unwrap().run.replay_name();
    let replay = Replay::from_bytes(&fs::read(data.join(name)).unwrap()).unwrap();
    game.go(Go::Push(flow::watch_replay(replay)));
    game.until_playing();
    assert_eq!(game.notice(), "");

    let code = ShareCode { song: former.into(), ..share_code() };
    let screen = game.context.open(crate::screens::EntryPoint::Code(code));
    game.go(Go::FromMenu(screen));
    game.until_shown("Practice");
    game.press([crate::platform::input::Nav::Confirm]);
    game.until_playing();
    assert!(game.shows("Tagged!"));
}
