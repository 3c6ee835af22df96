//! The editor and the song's screen, driven by events with no window.

use pulsegrid_shared::import::{Archive, ChartFormat};
use pulsegrid_shared::rhythm::{Chart, Lane, Note};
use pulsegrid_shared::run::Credit;
use pulsegrid_shared::{ComposedId, Seed, SongId};

use super::keys::note_between;
use super::*;
use crate::app::{Driver, Opening};
use crate::modes::rhythm::loading::{Purpose, load_song};
use crate::platform::input::{Control, Device, Nav, Reading, Shortcut, Touch};
use crate::platform::{Storage, clipboard};
use crate::services::autosave::Autosave;
use crate::services::online::Target;
use crate::services::online::tests::machine::Server;
use crate::services::released::check_each;
use crate::services::song::Source;
use crate::ui::prelude::*;

const SONG: ComposedId = ComposedId { version: 1, seed: Seed(7), seconds: 20 };

fn at_the_song(target: Target) -> Driver {
    let mut game = Driver::on(target);
    game.context.profile.lanes = LaneCount::FOUR;
    open_song(&mut game);
    game
}

fn open_song(game: &mut Driver) {
    game.context.settings_mut().display.reduced_motion = true;
    game.go(Go::FromMenu(load_song(Source::Composed(SONG), Purpose::Solo)));
    game.until_shown("Practice");
}

fn editing(start: &str) -> Driver {
    let mut game = at_the_song(Target::Embedded);
    game.click("Edit");
    game.click(start);
    game.until(|_| true);
    game
}

fn editor(game: &Driver) -> &EditorScreen {
    game.screen()
}

fn notes(game: &Driver) -> Vec<Note> {
    editor(game).draft().notes().to_vec()
}

fn key(game: &mut Driver, name: &str, down: bool) {
    let (control, at) = (Control::Key(name.parse().unwrap()), game.context.now);
    game.send(Event::Control(Reading { control, from: 0.0, to: 0.0, edge: Some(down), at }));
}

fn tap(game: &mut Driver, name: &str) {
    [true, false].into_iter().for_each(|down| key(game, name, down));
}

/// The time of a quarter beat, counted from the cursor.
fn quarter(game: &Driver, count: usize) -> Millis {
    let editor = editor(game);
    editor.draft().tempos().lines(editor.cursor..=Millis::MAX, 4).nth(count).unwrap().0
}

fn note(game: &Driver, lane: usize, from: usize, to: usize) -> Note {
    note_between(Lane::ALL[lane], quarter(game, from), quarter(game, to))
}

/// Where a lane's quarter beat is on the page, but a little off the line.
fn place(game: &mut Driver, (lane, count): (usize, usize)) -> Vec2 {
    let middle = game.place_of(view::SHEET);
    game.send(Event::Pointer(Touch::Move, middle));
    let sheet = editor(game).sheet(editor(game).pointer.seen.unwrap().1, &game.context);
    vec2(sheet.lane_x(lane) + 20.0, sheet.y(quarter(game, count)) + 3.0)
}

fn drag(game: &mut Driver, from: (usize, usize), to: (usize, usize)) {
    let [from, to] = [from, to].map(|at| place(game, at));
    for (touch, at) in [(Touch::Press, from), (Touch::Move, to), (Touch::Release, to)] {
        game.send(Event::Pointer(touch, at));
    }
}

#[test]
fn the_mouse_and_a_finger_place_move_stretch_select_and_remove_notes() {
    for is_touch in [false, true] {
        let mut game = editing("An empty chart");
        game.context.controls.is_touch = is_touch;
        drag(&mut game, (0, 1), (0, 1));
        drag(&mut game, (2, 2), (2, 6));
        assert_eq!(notes(&game), [note(&game, 0, 1, 1), note(&game, 2, 2, 6)]);
        drag(&mut game, (0, 1), (1, 3));
        drag(&mut game, (2, 6), (2, 4));
        assert_eq!(notes(&game), [note(&game, 2, 2, 4), note(&game, 1, 3, 3)]);

        game.click("Select");
        drag(&mut game, (0, 1), (3, 8));
        game.click("Mirror");
        assert_eq!(notes(&game), [note(&game, 1, 2, 4), note(&game, 2, 3, 3)]);
        game.send(Event::Escape);
        place(&mut game, (0, 0));
        let at = place(&mut game, (1, 3));
        game.send(Event::Pointer(Touch::Move, at));
        game.send(Event::RightClick);
        assert_eq!(notes(&game), [note(&game, 2, 3, 3)]);
    }
}

#[test]
fn the_keys_alone_write_copy_and_undo_and_so_does_a_pad() {
    let mut game = editing("An empty chart");
    let written = [(0, 0, 0), (3, 1, 3), (0, 4, 4), (3, 5, 7)]
        .map(|(lane, from, to)| note(&game, lane, from, to));
    tap(&mut game, "1");
    game.press([Nav::Up]);
    key(&mut game, "4", true);
    game.press([Nav::Up, Nav::Right]);
    key(&mut game, "4", false);
    // Lane 5 is not there, and a second press takes a note away.
    ["5", "2", "2"].into_iter().for_each(|digit| tap(&mut game, digit));
    game.press([Nav::Confirm, Nav::Down, Nav::Down, Nav::Down]);
    game.send(Event::Shortcut(Shortcut::Copy));
    game.press([Nav::Up; 4]);
    game.send(Event::Paste);
    assert_eq!(notes(&game), written);
    (0..9).for_each(|_| game.send(Event::Shortcut(Shortcut::Undo)));
    assert_eq!((notes(&game), game.notice().contains("othing to undo")), (vec![], true));

    game.context.controls.device = Device::Pad;
    game.press([Nav::Right, Nav::Confirm, Nav::Right, Nav::Confirm, Nav::Erase, Nav::Switch]);
    assert_eq!(notes(&game), [note(&game, 1, 0, 0)]);
    game.choose(Nav::Up, "Longer hold");
    assert_eq!(notes(&game), [note(&game, 1, 0, 1)]);
}

#[test]
fn an_empty_passage_is_filled_and_undo_reaches_back_past_leaving_the_editor() {
    let mut game = editing("An empty chart");
    game.send(Event::Text('n'));
    let from = editor(&game).cursor;
    game.press([Nav::Confirm]);
    "nndd".chars().for_each(|key| game.send(Event::Text(key)));
    let (filled, to) = (notes(&game), editor(&game).cursor);
    let passage = from - Millis(1)..=to + Millis(1);
    assert!(filled.len() > 4 && filled.iter().all(|note| passage.contains(&note.time)));

    game.send(Event::Shortcut(Shortcut::Delete));
    game.send(Event::Escape);
    game.click("Edit");
    game.click("New chart");
    assert_eq!((notes(&game), editor(&game).cursor), (vec![], to));
    game.send(Event::Shortcut(Shortcut::Undo));
    assert_eq!(notes(&game), filled);
}

#[test]
fn while_the_song_plays_a_digit_places_a_tap_or_a_hold_and_removes_nothing() {
    let mut game = editing("An empty chart");
    let play = |game: &mut Driver, wait, held| {
        game.skip(Millis(wait));
        key(game, "2", true);
        game.skip(Millis(held));
        key(game, "2", false);
    };
    game.send(Event::Text(' '));
    play(&mut game, 1000, 60);
    play(&mut game, 1000, 700);
    // From the tap again, this press is inside the hold.
    game.send(Event::Shortcut(Shortcut::Home));
    play(&mut game, 1400, 60);
    let holds: Vec<_> = notes(&game).iter().map(|note| note.hold > Millis(500)).collect();
    assert_eq!(holds, [false, true]);
}

#[test]
fn the_tempo_panel_moves_the_grid_and_the_offset_moves_the_notes_too() {
    let mut game = editing("A copy of Normal");
    let (before, tempo) = (notes(&game), editor(&game).tempo());
    game.send(Event::Text('o'));
    game.press([Nav::Right, Nav::Right]);
    let later: Vec<_> =
        before.iter().map(|note| Note { time: note.time + Millis(2), ..*note }).collect();
    assert_eq!(
        (notes(&game), editor(&game).tempo().start),
        (later.clone(), tempo.start + Millis(2))
    );

    (0..8).for_each(|_| game.send(Event::Wheel(-1)));
    game.send(Event::Shortcut(Shortcut::End));
    game.click("Add a change at the cursor");
    game.click("Type the BPM");
    game.enter("9");
    assert!(game.shows("10 to 1000"));
    game.press([Nav::Erase]);
    game.enter("174,5 BPM");
    game.until_shown("2 of 2");
    let tempos = editor(&game).draft().tempos().tempos().iter().map(|tempo| tempo.milli_bpm());
    assert_eq!((Vec::from_iter(tempos), notes(&game)), (vec![tempo.milli_bpm(), 174_500], later));
}

#[test]
fn a_test_starts_at_the_cursor_comes_back_and_is_not_kept() {
    let mut game = editing("A copy of Normal");
    game.send(Event::Shortcut(Shortcut::End));
    let cursor = editor(&game).cursor;
    for is_cut_short in [true, false] {
        game.send(Event::Text('t'));
        game.until_playing();
        assert!(game.shows("test at 100%"));
        if is_cut_short {
            game.send(Event::Escape);
        } else {
            game.skip(Millis(6000));
        }
        game.until_shown("Unchanged");
        assert_eq!((editor(&game).cursor, game.context.profile.career().modes.runs()), (cursor, 0));
    }
    game.send(Event::Escape);
    game.until(|context| !context.is_saving());
    assert!(!game.context.storage.path("charts").exists());
}

#[test]
fn an_edit_outlasts_a_crash_and_a_friend_gets_a_ranked_run_of_the_chart_from_its_link() {
    let server = Server::start();
    let target = Target::Remote(server.address.clone());
    let mut game = at_the_song(target.clone());
    game.send(Event::Text('e'));
    game.click("A copy of Normal");
    game.send(Event::Shortcut(Shortcut::SelectAll));
    game.send(Event::Text('d'));
    let course = pulsegrid_shared::run::Course::from(editor(&game).draft().chart().unwrap());
    game.until_shown("Saved");
    game.crash();
    open_song(&mut game);
    game.until_shown("Normal edit");
    game.click("Share");
    game.click("Copy a link");
    let link = clipboard::paste().unwrap();
    assert!(link.ends_with(&format!("/play/?chart={}", course.id())), "{link}");

    let mut friend = Driver::opening(target, Opening::from_query(link.split_once('?').unwrap().1));
    friend.until_shown("Normal edit");
    friend.press([Nav::Confirm]);
    friend.until_playing();
    assert!(friend.shows("Normal edit") && !friend.shows("Unranked"));
}

#[test]
fn leaving_selects_the_edited_chart_which_can_be_renamed_copied_and_deleted() {
    let mut game = editing("An empty chart");
    tap(&mut game, "1");
    let menu = |game: &mut Driver, label| {
        game.press([Nav::Switch, Nav::Up]);
        game.choose(Nav::Up, label);
    };
    menu(&mut game, "Make a copy");
    game.enter("Second");
    game.until_shown("Menu and keys");
    game.until_screen(|editor: &EditorScreen| editor.draft().credit().name() == "Second");
    menu(&mut game, "Delete this chart");
    game.click("Delete it");
    game.until_shown("New chart");
    assert!(!game.shows("Second"));
    game.click("Edit");
    game.until_shown("YOUR CHARTS");
    game.press([Nav::Confirm]);
    assert_eq!(notes(&game).len(), 1);
    menu(&mut game, "Name");
    game.enter("Mine");
    game.until_screen(|editor: &EditorScreen| editor.draft().credit().name() == "Mine");
    game.click_control("leave");
    game.until_shown("Mine");
    game.click("Play");
    game.until_playing();
    assert!(game.shows("Mine") && !game.shows("Unranked"));
}

#[test]
fn an_export_from_the_editor_holds_the_draft_and_the_songs_sound() {
    let mut game = editing("A copy of Normal");
    let written = notes(&game);
    game.click("Export");
    game.click("As .osz");
    game.click("Copy the path");
    let archive = Archive::open(std::fs::File::open(clipboard::paste().unwrap()).unwrap()).unwrap();
    let file = archive.chart_files().remove(0).unwrap();
    let read = ChartFormat::Osu.read(&*archive.read(&file.file).unwrap()).unwrap();
    assert_eq!(Chart::unaligned(&read.charts[0]).unwrap().notes(), written);
    let audio = archive.read(&file.audio.unwrap()).unwrap();
    let wav = hound::WavReader::new(&*audio).unwrap();
    assert_eq!(wav.duration() as usize, editor(&game).song.track.length().unwrap());
}

#[test]
fn every_releases_own_charts_open_whole() {
    let song = SongId::Composed(SONG);
    let note = |time, hold| Note { time: Millis(time), lane: Lane::ALL[4], hold: Millis(hold) };
    let credit = Credit::new("Nachtbus 曲", "Zoë").unwrap();
    let chart = Chart::by_person(
        song,
        LaneCount::ALL[1],
        credit.clone(),
        vec![note(500, 0), note(1001, 750)],
    );
    let beat = |(time, in_bar)| pulsegrid_shared::audio::Beat { time: Millis(time), in_bar };
    let beats = [(100, 2), (600, 0), (1100, 1), (1500, 2), (1900, 0)].map(beat);
    let draft = Draft::of_chart(
        &chart.unwrap().with_beats(beats.into()).unwrap(),
        &crate::screens::Fixture::song().analysis,
        credit,
    );
    let write = |storage: &Storage| {
        let mut autosave = Autosave::new(storage.clone());
        autosave.keep(&OwnChart::new(draft.clone()).name, draft.clone());
        while autosave.is_saving() {
            assert_eq!(autosave.update(Moment::now()), None);
        }
    };
    let opened = Cell::new(0);
    check_each(write, |storage| {
        // Version 0.1 had no editor.
        if storage.path("charts").exists() {
            let (found, troubles) = OwnChart::list(song, &Autosave::new(storage.clone()))();
            assert_eq!(
                (Vec::from_iter(found.iter().map(|own| &own.draft)), troubles),
                (vec![&draft], vec![])
            );
            opened.set(opened.get() + 1);
        }
    });
    // Today's, and then at least one release's.
    assert!(opened.get() > 1 || std::env::var_os("RECORD_FIXTURES").is_some());
}
