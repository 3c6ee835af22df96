//! Settings, the profile, replays and the library. `online::tests::released` has the other files.

use std::sync::Arc;
use std::time::{Duration, Instant};

use pulsegrid_shared::puzzle::Level;
use pulsegrid_shared::run::{Mode, Replay};
use pulsegrid_shared::{ComposedId, Difficulty, Millis, Seed, SongId, Timestamp};

use super::check_each;
use crate::platform::input::{Button, Command, Control};
use crate::platform::{Moment, Storage};
use crate::services::library::{Library, Order, write_song};
use crate::services::profile::{
    Event, Journal, JournalEntry, Kind, Profile, ProgressEvent, fixtures,
};
use crate::services::settings::{Display, Offset, Play, Settings, SettingsStore, Sound};
use crate::ui::{Palette, Theme};

#[track_caller]
fn until(mut done: impl FnMut() -> bool) {
    let start = Instant::now();
    while !done() {
        assert!(start.elapsed() < Duration::from_secs(120), "it never got there");
        std::thread::sleep(Duration::from_millis(2));
    }
}

/// Nothing in them has its usual value, so a setting that is dropped shows.
fn unusual_settings() -> Settings {
    let mut settings = Settings::default();
    let song = ComposedId { version: 1, seed: Seed(7), seconds: 30 };
    settings.timing.audio = Offset::new(Millis(184));
    settings.timing.visual = Offset::new(Millis(-9));
    settings.timing.set_song(SongId::Composed(song), Millis(-12));
    settings.sound = Sound {
        device: "alsa:Kopfhörer".into(),
        buffer_frames: 256,
        music_volume: 55,
        hit_volume: 100,
        menu_volume: 0,
        keep_pitch: true,
    };
    settings.play = Play { scroll_speed: 220, perspective: 40, rumble: true };
    settings.display = Display {
        full_screen: true,
        frame_cap: 144,
        low_effects: true,
        reduced_flash: true,
        reduced_motion: true,
        palette: Palette::BlueYellow,
    };
    // It takes the key that restarts a board by default, and leaves that command with none.
    for beside in [true, false] {
        settings.controls.bind(Command::Retry, Control::Key("KeyR".parse().unwrap()), beside);
    }
    settings.controls.bind(Command::Skip, Control::Pad(Button::RightStickUp), true);
    settings
}

#[test]
fn every_releases_settings_are_read_whole() {
    let write = |storage: &Storage| {
        let mut store = SettingsStore::open(storage);
        *store.get_mut() = unusual_settings();
        until(|| store.update(Moment::now()).is_none() && !store.is_saving());
    };
    check_each(write, |storage| {
        let store = SettingsStore::open(storage);
        assert_eq!((store.trouble(), store.get()), (None, &unusual_settings()));
    });
}

/// With the other entries, these fill the journal's first page, so that it has totals too.
const SONGS_ADDED: usize = 130;

fn write_profile(storage: &Storage) {
    let mut profile = Profile::load(storage).unwrap();
    profile.name = "Zoë 曲".parse().unwrap();
    (profile.difficulty, profile.theme) = (Difficulty::ALL[3], Theme::Ember);
    profile.modes.puzzle_level = "12".parse::<Level>().unwrap();
    profile.song_folder = Some("/music/böse".into());
    let at = Timestamp(1_800_000_000_000);
    let (title, chart) = fixtures::chart(0, Difficulty::ALL[1]);
    for (id, kind, course, names) in [
        (1, Kind::Race, chart, [&title, "Normal"]),
        (2, Kind::Daily, fixtures::boards(), ["Puzzle", "Daily"]),
    ] {
        let replay = fixtures::replay(&course, 700);
        let event = Event::Run(Box::new(fixtures::run(id, kind, names, &replay)));
        profile.add(JournalEntry { at, event }, Some(Arc::new(replay)));
    }
    let deeds = [
        ProgressEvent::TutorialDone,
        ProgressEvent::RaceFinished { place: 1, racers: 3, people: 1 },
        ProgressEvent::DailyStreak(4),
        ProgressEvent::Ranked { rank: 1, shared: true },
        ProgressEvent::GhostBeaten,
        ProgressEvent::ReplayWatched,
    ];
    for event in deeds.into_iter().chain([ProgressEvent::SongsAdded(1); SONGS_ADDED]) {
        profile.add(JournalEntry { at, event: Event::Progress(event) }, None);
    }
    until(|| profile.update(Moment::now()).is_none() && !profile.is_saving());
}

#[test]
fn every_releases_profile_adds_up_and_its_replays_keep_their_scores() {
    check_each(write_profile, |storage| {
        let mut profile = Profile::load(storage).unwrap();
        assert_eq!(profile.update(Moment::now()), None, "nothing is reported as damaged");
        assert_eq!((profile.name.as_str(), profile.modes.puzzle_level.number()), ("Zoë 曲", 12));
        assert_eq!((profile.difficulty, profile.theme), (Difficulty::ALL[3], Theme::Ember));
        assert_eq!(profile.song_folder, Some("/music/böse".into()));
        let (career, online) = (profile.career(), &profile.career().online);
        assert_eq!(
            (career.modes.rhythm.runs, career.modes.puzzle.runs, career.tutorial_done),
            (1, 1, true)
        );
        assert_eq!((career.songs_added, career.ghosts_beaten), (SONGS_ADDED as u64, 1));
        assert_eq!((online.wins_over_people, online.longest_streak, online.firsts), (1, 4, 1));

        let (mut troubles, mut modes) = (Vec::new(), Vec::new());
        for entry in Journal::read_page(storage, 0, &mut troubles).unwrap() {
            let Event::Run(run) = entry.event else { continue };
            let replay =
                Replay::from_bytes(&storage.read(&run.replay_name()).unwrap().unwrap()).unwrap();
            let outcome = replay.verify().unwrap();
            assert!(run.score > 0);
            assert_eq!((outcome.score, outcome.tally), (run.score, run.tally));
            assert_eq!(profile.best_run(replay.course.id().into()), Some(&*run));
            modes.push(replay.course.content().mode());
        }
        assert_eq!((modes, troubles), (vec![Mode::Rhythm, Mode::Puzzle], Vec::new()));

        storage.remove("journal/totals.json").unwrap();
        assert_eq!(Profile::load(storage).unwrap().career(), career, "the lines give the totals");
    });
}

#[test]
fn every_releases_library_still_knows_its_songs_while_their_drive_is_away() {
    let heard = |library: &Library| {
        let entries = library.contents().entries.iter().filter(|entry| entry.path().is_some());
        let facts =
            entries.filter_map(|entry| Some((entry.title.clone(), entry.facts()?.duration)));
        facts.collect::<Vec<_>>()
    };
    let write = |storage: &Storage| {
        let folder = tempfile::tempdir().unwrap();
        let music = folder.path().canonicalize().unwrap();
        write_song(&music.join("böse.wav"), 0);
        write_song(&music.join("hidden.wav"), 1);
        let mut library = Library::start(storage.clone());
        library.add(vec![music.clone()]);
        until(|| library.update(false).is_none() && heard(&library).len() == 2);
        library.remove(&music.join("hidden.wav"));
        library.remember_order(Order::Tempo);
        library.save();
        until(|| {
            library.update(false).is_none() && heard(&library).len() == 1 && !library.is_saving()
        });
    };
    check_each(write, |storage| {
        let mut library = Library::start(storage.clone());
        until(|| {
            assert_eq!(library.update(false), None);
            library.contents().files > 0
        });
        let choices = &library.contents().choices;
        let hidden = choices.added.first().unwrap().join("hidden.wav");
        assert_eq!((choices.order, choices.hidden.first()), (Order::Tempo, Some(&hidden)));
        assert_eq!(heard(&library), [("böse".into(), Millis(3000))]);
    });
}
