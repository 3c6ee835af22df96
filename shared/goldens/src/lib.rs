//! What the golden files in `shared/tests/golden` hold, made afresh.
//!
//! It is a crate apart because the tests of `pulsegrid-shared` need files and randomness, which
//! WebAssembly has none of.

#[path = "../../tests/audio/recordings.rs"]
#[expect(dead_code, reason = "the audio tests use the rest")]
mod recordings;

use std::collections::BTreeMap;

use pulsegrid_shared::audio::Analysis;
use pulsegrid_shared::compose::{ALBUM, compose};
use pulsegrid_shared::puzzle::{self, BoardSet};
use pulsegrid_shared::rhythm;
use pulsegrid_shared::run::{Course, Play, Replay, Skill};
use pulsegrid_shared::{ComposedId, Seed, SongId};
use pulsegrid_shared::{Difficulty, LaneCount};
use recordings::{Recording, beats, chart};

/// Each file's name and text.
pub fn files() -> BTreeMap<&'static str, String> {
    let analysis = analysis();
    let json = serde_json::to_string(&analysis).unwrap();
    BTreeMap::from([
        ("analysis.json", json.replace("},{", "},\n{") + "\n"),
        ("charts.txt", charts(&analysis)),
        ("keyboard-charts.txt", keyboard_charts(&analysis)),
        ("composed-v1.txt", scores()),
        ("puzzle_boards.jsonl", boards()),
        ("runs.txt", runs()),
    ])
}

/// Steady and then speeding up, so that both the grid and the tracker are pinned.
fn analysis() -> Analysis {
    let beats = beats(40.0, |time| if time < 20.0 { 104.0 } else { 120.0 + time });
    let mut recording = Recording::band(&beats, 4, 0.5, 0.05);
    for (index, &time) in beats.iter().enumerate().skip(16) {
        recording.tone(time, 0.35, [72, 74, 76, 79, 76][index % 5], 0.12);
    }
    recording.analysis()
}

fn charts(analysis: &Analysis) -> String {
    let mut text = String::new();
    for level in 0..5 {
        let chart = chart(analysis, level, 1);
        text += &format!(
            "difficulty {level}, rated {}: time lane hold\n",
            chart.rating(Default::default())
        );
        for note in chart.notes() {
            text += &format!("{} {} {}\n", note.time.0, note.lane.index(), note.hold.0);
        }
    }
    text
}

fn keyboard_charts(analysis: &Analysis) -> String {
    let generator = rhythm::Generator::new(SongId::Composed(ComposedId::full(ALBUM[0])), analysis);
    let line = |lanes, difficulty| {
        let chart = generator.chart(lanes, difficulty, Seed(1)).unwrap();
        let (notes, rating) = (chart.notes().len(), chart.rating(Default::default()));
        format!(
            "{lanes} lanes at {difficulty}: {notes} notes, rated {rating}, {}\n",
            Course::from(chart).id()
        )
    };
    let of_lanes = |lanes| Difficulty::ALL.map(|difficulty| line(lanes, difficulty));
    [LaneCount::FOUR, LaneCount::SIX].map(of_lanes).concat().concat()
}

/// A song's id must name the same music for good, so a change here needs a new composer's version.
fn scores() -> String {
    let mut text = String::new();
    for (seed, seconds) in ALBUM.into_iter().flat_map(|seed| [0, 8, 30, 600].map(|s| (seed, s))) {
        let song = compose(ComposedId { seconds, ..ComposedId::full(seed) }).unwrap();
        let mut hasher = blake3::Hasher::new();
        for note in song.notes() {
            hasher.update(&note.start.0.to_le_bytes()).update(&note.length.0.to_le_bytes());
            hasher.update(&[note.instrument as u8, note.pitch, note.velocity, note.brightness]);
        }
        for onset in song.analysis().onsets {
            let heard = (onset.time, onset.strength, onset.bands, onset.pitch, onset.sustain);
            hasher.update(&serde_json::to_vec(&heard).unwrap());
        }
        let hash = hasher.update(&[song.timbre()]).finalize().to_hex();
        let (length, bpm) = (song.duration().0, song.milli_bpm() / 1000);
        let (style, title) = (song.style_name(), song.title());
        text += &format!("{seed} {seconds} {:.16} {length} {bpm} {style} {title}\n", &*hash);
    }
    text
}

fn boards() -> String {
    let board = |level: u32| puzzle::generate(level.try_into().unwrap(), Seed(7 * level));
    (1..=31).map(|level| serde_json::to_string(&board(level)).unwrap() + "\n").collect()
}

/// The golden replays, and a bot's runs of whole songs and ladders, as they are judged from a file.
/// A ten-minute song has the largest products, which a 32-bit `usize` would not hold.
fn runs() -> String {
    let songs = ALBUM.into_iter().zip([0, 600].into_iter().cycle()).flat_map(|(seed, seconds)| {
        let id = ComposedId { seconds, ..ComposedId::full(seed) };
        let analysis = compose(id).unwrap().analysis();
        Difficulty::ALL.map(|difficulty| {
            Course::from(
                rhythm::generate(
                    SongId::Composed(id),
                    &analysis,
                    LaneCount::EIGHT,
                    difficulty,
                    seed,
                )
                .unwrap(),
            )
        })
    });
    let seeds = [0, 1, 1 << 31, u32::MAX].map(Seed);
    let sets = seeds.into_iter().flat_map(|seed| [BoardSet::ladder(seed), BoardSet::daily(seed)]);
    let played = songs.chain(sets.map(Course::from)).map(|course| {
        let moves = course.autoplay(Skill::per_mille(800), Seed(u32::MAX));
        Replay { course, play: Play { moves, ..Play::default() } }.to_bytes()
    });
    let judge = |file: Vec<u8>| {
        let replay = Replay::from_bytes(&file).unwrap();
        let outcome = replay.verify().unwrap();
        let details =
            serde_json::to_vec(&(outcome.tally, outcome.time_needed, outcome.checkpoints));
        let hash = blake3::hash(&details.unwrap()).to_hex();
        format!("{} {} {:.16}\n", replay.course.id(), outcome.score, &*hash)
    };
    let rhythm = include_bytes!("../../tests/golden/rhythm-replay-1.json").to_vec();
    let puzzle = include_bytes!("../../tests/golden/puzzle-replay-1.json").to_vec();
    [rhythm, puzzle].into_iter().chain(played).map(judge).collect()
}
