//! Aligning a chart with its song.

use pulsegrid_shared::audio::Analysis;
use pulsegrid_shared::compose::{ALBUM, compose};
use pulsegrid_shared::import::{self, ChartFormat, ImportedChart};
use pulsegrid_shared::rhythm::{Chart, generate};
use pulsegrid_shared::{ComposedId, Difficulty, LaneCount, Millis, Seed, SongId};

use super::only_chart;
use super::support::{osu, osu_taps};

const SONG: ComposedId = ComposedId { seconds: 60, ..ComposedId::full(ALBUM[0]) };

/// A chart of the song whose notes and beats come this long before its sounds.
fn early_by(early: i32, analysis: &Analysis, level: usize) -> ImportedChart {
    let own = generate(
        SongId::Composed(SONG),
        analysis,
        LaneCount::EIGHT,
        Difficulty::ALL[level],
        Seed(0),
    );
    let file =
        osu("a.mp3", "Easy", 4, &osu_taps(own.unwrap().notes().iter().map(|it| it.time.0 - early)));
    let tempo =
        format!("{},{},4", analysis.beats[0].time.0 - early, 6e7 / f64::from(analysis.milli_bpm));
    only_chart(ChartFormat::Osu, &file.replace("0,500,4", &tempo))
}

#[test]
fn every_chart_of_a_song_gets_the_offset_that_puts_it_on_the_sounds() {
    let analysis = compose(SONG).unwrap().analysis();
    for (early, level) in [-30, 0, 9, 46, 70].into_iter().flat_map(|it| [(it, 0), (it, 4)]) {
        assert_eq!(import::offset(&early_by(early, &analysis, level), &analysis), Millis(early));
    }
}

#[test]
fn the_chart_holds_the_offset_in_its_notes_and_its_beats() {
    let analysis = compose(SONG).unwrap().analysis();
    let [early, exact] = [26, 0].map(|early| {
        Chart::imported(SongId::Composed(SONG), &analysis, &early_by(early, &analysis, 2)).unwrap()
    });
    assert_eq!((early.notes(), &early.beats()[..9]), (exact.notes(), &analysis.beats[..9]));
}

#[test]
fn a_chart_of_other_music_is_left_where_it_is() {
    let times = (0..600).map(|index| 500 + index * 97 + index * index % 53);
    let chart = only_chart(ChartFormat::Osu, &osu("a.mp3", "Easy", 4, &osu_taps(times)));
    assert_eq!(import::offset(&chart, &compose(SONG).unwrap().analysis()), Millis::ZERO);
}

#[test]
fn notes_just_before_the_song_are_moved_to_its_start_and_those_far_outside_it_are_dropped() {
    let chart = only_chart(
        ChartFormat::Osu,
        &osu("a.mp3", "Easy", 4, &osu_taps([-9, 1, 2, 3, 4, 90, -500, 6000, 6100])),
    );
    let moved = chart
        .notes_within(Millis(-5), Millis(1000))
        .into_iter()
        .map(|note| (note.time.0, note.lane));
    assert!(moved.eq([(0, 0), (0, 1), (0, 2), (0, 3), (85, 1), (5995, 3)]));
}
