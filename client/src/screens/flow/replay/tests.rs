use pulsegrid_shared::puzzle::BoardSet;
use pulsegrid_shared::rhythm::generate;
use pulsegrid_shared::run::Play;
use pulsegrid_shared::{Difficulty, LaneCount, Millis, Seed};

use super::*;
use crate::app::Driver;
use crate::platform::Moment;
use crate::platform::input::Event;
use crate::services::library::Library;
use crate::services::online::Target;
use crate::services::profile::fixtures;

#[test]
fn a_run_against_a_ghost_is_ranked() {
    let mut game = Driver::on(Target::Embedded);
    let idle = Replay { course: BoardSet::ladder(Seed(1)).into(), play: Play::default() };
    game.go(Go::Push(race_ghost(idle, "Rival".into())));
    game.until_playing();
    game.draw_first_level();
    (0..2).for_each(|_| game.send(Event::Escape));
    game.until(|context| context.profile.career().online.ranked_runs == 1);
    assert_eq!(game.context.profile.career().ghosts_beaten, 1);
}

#[test]
fn an_exported_replay_that_is_dropped_on_the_window_plays_to_its_end() {
    let mut game = Driver::on(Target::Embedded);
    let replay = fixtures::replay(&fixtures::boards(), 800);
    let path = replays::export(&game.context.storage, &replay, "Puzzle").unwrap();
    game.send(Event::FilesDropped(vec![path]));
    game.until_playing();
    game.frame(Moment::now() + Millis::from_seconds(600));
    assert_eq!(game.context.profile.career().replays_watched, 1);
}

#[test]
fn a_song_is_found_in_the_library_or_the_reason_is_given() {
    let mut game = Driver::on(Target::Embedded);
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("tick.wav");
    let spec = hound::WavSpec {
        channels: 1,
        sample_rate: 8000,
        bits_per_sample: 16,
        sample_format: hound::SampleFormat::Int,
    };
    let write = |period: i32| {
        let mut wav = hound::WavWriter::create(&path, spec).unwrap();
        for frame in 0..80_000 {
            wav.write_sample(if frame % period < 40 { 20_000 } else { 0 }).unwrap();
        }
    };
    write(4000);
    let identity = song::SongFile::open(&path).unwrap().identity;
    let id = identity.song;
    let find = |context: &Context| {
        task::block_on(find_song(id, context, Progress::default())).map(|song| song.id)
    };
    assert_eq!(find(&game.context), Err("the song's file is not in your library".into()));

    game.context.library = Library::start(game.context.storage.clone());
    game.context.library.opened(&path, identity, Millis(10_000), Vec::new());
    game.until(|context| context.library.locate(id).is_some());
    assert_eq!(find(&game.context), Ok(id));

    // A replay that is opened at launch waits for the library to be read.
    let song = task::block_on(find_song(id, &game.context, Progress::default())).unwrap();
    let course =
        generate(id, &song.analysis, LaneCount::EIGHT, Difficulty::ALL[0], Seed(0)).unwrap().into();
    game.context.library.save();
    game.until(|context| !context.library.is_saving());
    game.context.library = Library::start(game.context.storage.clone());
    game.go(Go::Push(race_ghost(fixtures::replay(&course, 800), "Rival".into())));
    game.until_playing();

    write(3000);
    assert_eq!(find(&game.context), Err("the song's file has changed since this run".into()));
    std::fs::remove_file(&path).unwrap();
    assert!(find(&game.context).unwrap_err().starts_with("tick.wav: "));
}
