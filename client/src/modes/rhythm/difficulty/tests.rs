use std::f32::consts::TAU;
use std::path::PathBuf;

use pulsegrid_shared::audio::BeatFix;
use pulsegrid_shared::rhythm::Chart;
use pulsegrid_shared::run::Course;
use pulsegrid_shared::{Difficulty, Seed, ShareCode, words};

use super::*;
use crate::app::Driver;
use crate::modes::rhythm::{Charts, songs};
use crate::platform::input::{Event, Nav};
use crate::platform::task;
use crate::services::library::Library;
use crate::services::online::Target;
use crate::services::profile::{Kind, fixtures};
use crate::services::song::{self, Progress, Sharing, Source};

const EASY: Difficulty = Difficulty::ALL[0];

/// A game at the screen of a file with a low note on each beat at 120 BPM and a tick between them.
fn at_a_file() -> (Driver, Arc<Song>, PathBuf, tempfile::TempDir) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().canonicalize().unwrap().join("Pulse.wav");
    let sample_format = hound::SampleFormat::Int;
    let spec =
        hound::WavSpec { channels: 1, sample_rate: 16_000, bits_per_sample: 16, sample_format };
    let mut wav = hound::WavWriter::create(&path, spec).unwrap();
    for frame in 0..16 * 16_000 {
        let age = (frame % 4000) as f32 / 16_000.0;
        let (hertz, level) = if frame % 8000 < 4000 { (110.0, 20e3) } else { (5000.0, 3e3) };
        wav.write_sample(((TAU * hertz * age).sin() * (-age * 40.0).exp() * level) as i16).unwrap();
    }
    wav.finalize().unwrap();

    let mut game = Driver::on(Target::Embedded);
    game.context.library = Library::start(game.context.storage.clone());
    game.context.profile.difficulty = EASY;
    game.go(Go::Push(loading::load_song(Source::File(path.clone()), Purpose::Solo)));
    game.until_shown("120 BPM");
    let (source, storage) = (Source::File(path.clone()), game.context.storage.clone());
    let loading = song::load(
        source,
        Default::default(),
        Sharing::No(String::new()),
        storage,
        Progress::default(),
    );
    let song = task::block_on(loading).ok().unwrap();
    assert_eq!(song.id, song::SongFile::open(&path).unwrap().id());
    game.until(|context| context.library.locate(song.id).is_some());
    (game, song, path, folder)
}

#[test]
fn one_press_overrules_the_beat_and_the_song_is_ranked_and_opened_again_that_way() {
    let (mut game, song, path, _folder) = at_a_file();
    game.choose(Nav::Left, "BPM ×2");
    game.until_shown("240 BPM");
    game.press([Nav::Left, Nav::Confirm]);
    game.until_shown("60 BPM");
    game.press([Nav::Confirm, Nav::Left, Nav::Confirm]);
    game.until_shown("shifted beat");
    assert_eq!(game.context.settings().timing.beat(song.id), BeatFix::Shifted);

    game.go(Go::FromMenu(loading::load_song(Source::File(path), Purpose::Solo)));
    game.until_shown("shifted beat");
    // Play is pressed before the charts for the new tempo are there.
    game.click("BPM ×2");
    game.click("Play");
    game.until_playing();
    assert!(game.shows("Easy · double tempo, shifted") && !game.shows("Unranked"));
}

#[test]
fn a_share_code_and_a_ghost_bring_their_own_beat() {
    let (mut game, song, _, _folder) = at_a_file();
    let beat = BeatFix::Shifted;
    let code = ShareCode {
        song: song.id.into(),
        difficulty: EASY,
        seed: Seed(0),
        beat,
        lanes: Default::default(),
        modifiers: Default::default(),
    };
    let course = song.with_beat(beat).course(EASY).unwrap();
    let ghost = flow::race_ghost(fixtures::replay(&course, 800), "Rival".into());
    for (screen, is_code) in
        [(crate::modes::rhythm::links::open_shared(code), true), (ghost, false)]
    {
        game.go(Go::FromMenu(screen));
        if is_code {
            game.until_shown("Practice");
            game.press([Nav::Confirm]);
        }
        game.until_playing();
        assert!(game.shows("Easy · shifted beat") && !game.shows("Unranked"));
    }
    assert_eq!(game.context.settings().timing.beat(song.id), BeatFix::AsHeard);
}

#[test]
fn a_best_on_an_earlier_chart_stays_in_view_and_can_be_played_again() {
    let (mut game, song, path, _folder) = at_a_file();
    let notes = crate::modes::rhythm::chart_of(&song.course(EASY).unwrap()).notes()[1..].to_vec();
    let earlier =
        Course::from(Chart::generated(song.id, Default::default(), EASY, Seed(0), notes).unwrap());
    let replay = fixtures::replay(&earlier, 800);
    let run = fixtures::run(1, Kind::Solo, ["Pulse", "Easy"], &replay);
    let score = words::number(run.score);
    game.context.profile.record_run(run, Arc::new(replay));
    game.until(|context| !context.profile.is_saving());

    game.go(Go::FromMenu(songs::open(Purpose::Solo)));
    "pulse.wav".chars().for_each(|letter| game.send(Event::Text(letter)));
    game.until_shown("Other chart");

    game.go(Go::FromMenu(loading::load_song(Source::File(path), Purpose::Solo)));
    game.until_shown(&format!("{score} on another chart"));
    game.press([Nav::Right, Nav::Right, Nav::Right, Nav::Right, Nav::Confirm]);
    game.until_shown("Easy · just now");
    game.press([Nav::Confirm, Nav::Right, Nav::Confirm]);
    game.until_playing();
    assert!(game.shows("Your best"));
}

#[test]
fn the_click_falls_on_the_corrected_beats() {
    let (_game, song, _, _folder) = at_a_file();
    for (fix, first) in [(BeatFix::AsHeard, 1000), (BeatFix::Shifted, 1250)] {
        let passage = task::block_on(song::with_click(song.with_beat(fix)));
        while !passage.track.has(Millis::from_seconds(60)) {
            task::block_on(task::sleep(Millis(5)));
        }
        let added = |at: i64| passage.track.frame(at)[0] - 0.55 * song.track.frame(at)[0];
        let loud = (14_400..48_000).filter(|&at| added(at).abs() > 0.2);
        let mut clicks: Vec<i64> = loud.map(|at| at / 16).collect();
        clicks.dedup_by(|later, click| *later - *click < 100);
        let errors = clicks.iter().zip(0..4).map(|(click, beat)| click - first - 500 * beat);
        assert_eq!(errors.filter(|error| error.abs() <= 3).count(), 4, "{fix}: {clicks:?}");
    }
}
