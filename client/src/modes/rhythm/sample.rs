//! A few bars of notes, on which the settings show how the field looks.

use pulsegrid_shared::audio::Beat;
use pulsegrid_shared::compose::ALBUM;
use pulsegrid_shared::rhythm::{Chart, Lane, Note};
use pulsegrid_shared::{ComposedId, Difficulty, LaneCount, Millis, Seed, SongId};

const SIXTEENTH: i32 = 110;
const BARS: i32 = 16;
/// One bar: each note's sixteenth, its place among four lanes, and how many sixteenths it is held.
const BAR: [(i32, usize, i32); 11] = [
    (0, 0, 0),
    (0, 3, 0),
    (2, 1, 0),
    (4, 2, 4),
    (6, 0, 0),
    (7, 1, 0),
    (8, 0, 0),
    (10, 3, 0),
    (12, 1, 0),
    (13, 2, 0),
    (14, 3, 0),
];

pub(super) fn chart(lanes: LaneCount) -> Chart {
    let bar = |bar: i32| {
        BAR.map(|(step, place, held)| Note {
            time: Millis((16 * bar + step) * SIXTEENTH),
            // Each bar is a lane further on, so that every lane gets notes.
            lane: Lane::ALL[(place * lanes.get() / 4 + bar as usize) % lanes.get()],
            hold: Millis(held * SIXTEENTH),
        })
    };
    let mut notes: Vec<Note> = (0..BARS).flat_map(bar).collect();
    notes.sort_by_key(|note| (note.time, note.lane));
    let beats = (0..=4 * BARS)
        .map(|beat| Beat { time: Millis(4 * beat * SIXTEENTH), in_bar: (beat % 4) as u8 });
    let song = SongId::Composed(ComposedId::full(ALBUM[0]));
    let chart = Chart::generated(song, lanes, Difficulty::ALL[2], Seed(0), notes);
    chart.and_then(|chart| chart.with_beats(beats.collect())).expect("no note is under a hold")
}
