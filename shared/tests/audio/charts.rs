//! What every chart keeps to, and what makes one musical.

use std::collections::BTreeSet;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use pulsegrid_shared::audio::{Analysis, Beat, Onset, Section};
use pulsegrid_shared::compose::{ALBUM, compose};
use pulsegrid_shared::rhythm::{Chart, ChartError, Difficulty, Hand, Note, generate};
use pulsegrid_shared::{ComposedId, FileHash, Millis, Seed, SongId};

use crate::studio::{chart, seconds};

const DENSITIES: [(f64, f64); 5] = [(0.7, 1.6), (1.4, 2.6), (2.2, 3.8), (3.0, 5.4), (3.8, 8.0)];

fn album() -> impl Iterator<Item = Analysis> {
    ALBUM.into_iter().map(|seed| compose(ComposedId::full(seed)).unwrap().analysis())
}

fn times(chart: &Chart) -> BTreeSet<Millis> {
    chart.notes().iter().map(|note| note.time).collect()
}

fn hit(time: i32, strength: u16) -> Onset {
    Onset { time: Millis(time), strength, bands: [strength; 4], pitch: None, sustain: Millis::ZERO }
}

/// A song of 64 seconds at 120 BPM in 4/4, with sections of 16 seconds.
fn song(onsets: impl Iterator<Item = Onset>, form: [(u8, u16); 4]) -> Analysis {
    let section =
        |(index, (label, intensity))| Section { start: Millis(16_000 * index), label, intensity };
    Analysis {
        duration: Millis(64_000),
        milli_bpm: 120_000,
        beats: (0..128)
            .map(|beat| Beat { time: Millis(500 * beat), in_bar: beat as u8 % 4 })
            .collect(),
        onsets: onsets.collect(),
        sections: (0..).zip(form).map(section).collect(),
    }
}

const EVEN: [(u8, u16); 4] = [(0, 600), (1, 600), (2, 600), (3, 600)];

fn sixteenths() -> impl Iterator<Item = Onset> {
    (0..512).map(|step| hit(125 * step, 400 + (step % 32 * 37 % 200) as u16))
}

#[test]
fn the_album_is_charted_in_range_with_both_hands_and_every_lane() {
    for analysis in album() {
        let charts = [0, 1, 2, 3, 4].map(|level| chart(&analysis, level, 7));
        for (chart, (low, high)) in charts.iter().zip(DENSITIES) {
            let notes = chart.notes();
            let density = times(chart).len() as f64 / seconds(chart.end() - chart.start());
            assert!((low..=high).contains(&density), "{density} at {}", chart.difficulty());
            let left = notes.iter().filter(|note| note.lane.hand() == Hand::Left).count();
            assert!((42..58).contains(&(100 * left / notes.len())));
            assert_eq!(notes.iter().map(|note| note.lane).collect::<BTreeSet<_>>().len(), 8);
        }
        assert!(charts.is_sorted_by(|easier, harder| easier.notes().len() < harder.notes().len()));
        assert!(charts.is_sorted_by(|easier, harder| easier.rating() < harder.rating()));
    }
}

#[test]
fn notes_are_sounds_and_holds_last_no_longer_than_theirs() {
    for analysis in album() {
        let chart = chart(&analysis, 2, 0);
        assert!(chart.notes().iter().any(Note::is_hold));
        assert!(times(&chart).len() < chart.notes().len(), "there are chords");
        for note in chart.notes() {
            let sound = analysis.onsets.iter().find(|onset| onset.time == note.time).unwrap();
            assert!(note.hold <= sound.sustain + Millis(70), "{note:?} on {sound:?}");
        }
    }
}

#[test]
fn the_seed_picks_lanes_only() {
    let analysis = album().next().unwrap();
    for level in 0..5 {
        let (standard, reroll) = (chart(&analysis, level, 0), chart(&analysis, level, 1));
        let pairs = || standard.notes().iter().zip(reroll.notes());
        assert_eq!(standard.notes().len(), reroll.notes().len());
        assert!(pairs().all(|(one, other)| (one.time, one.hold) == (other.time, other.hold)));
        assert!(
            4 * pairs().filter(|(one, other)| one.lane != other.lane).count() > pairs().count()
        );
    }
}

#[test]
fn easy_charts_keep_to_beats_and_harder_ones_divide_them() {
    let analysis = song(sixteenths(), EVEN);
    let finest = |level| {
        let times = times(&chart(&analysis, level, 0));
        [500, 250, 125].into_iter().find(|step| times.iter().all(|time| time.0 % step == 0))
    };
    assert_eq!([0, 2, 4].map(finest), [Some(500), Some(250), Some(125)]);
}

#[test]
fn triplets_are_charted_where_the_music_has_them() {
    let analysis = song((0..384).map(|third| hit(third * 500 / 3, 600)), EVEN);
    assert_eq!(times(&chart(&analysis, 4, 0)).len(), 384);
}

#[test]
fn density_follows_intensity() {
    let analysis = song(sixteenths(), [(0, 200), (1, 1000), (0, 200), (1, 1000)]);
    for level in 0..3 {
        let times = times(&chart(&analysis, level, 0));
        let count = |start| times.range(Millis(start)..Millis(start + 16_000)).count();
        assert!(count(16_000) * 10 > count(0) * 12, "{level}");
    }
}

#[test]
fn a_sparse_song_is_not_padded() {
    let analysis = song((0..64).map(|second| hit(1000 * second, 700)), EVEN);
    assert_eq!(times(&chart(&analysis, 4, 0)).len(), 64);
}

#[test]
fn a_chorus_plays_like_the_last_chorus() {
    let analysis = song(sixteenths(), [(0, 500), (1, 900), (2, 500), (1, 900)]);
    for level in 0..5 {
        let chart = chart(&analysis, level, 0);
        let part = |start: i32| -> BTreeSet<_> {
            let notes = chart.notes().iter().map(|note| (note.time.0 - start, note.lane));
            notes.filter(|(time, _)| (0..16_000).contains(time)).collect()
        };
        let shared =
            |one, other| 100 * part(one).intersection(&part(other)).count() / part(one).len();
        assert!(shared(16_000, 48_000) >= 85, "{level}: {}", shared(16_000, 48_000));
        assert!(shared(0, 32_000) < 60, "{level}: other music has other lanes");
    }
}

#[test]
fn a_rising_scale_climbs_the_lanes() {
    let scale = [60, 62, 64, 65, 67, 69, 71, 72];
    let tune =
        (0..128).map(|beat| Onset { pitch: Some(scale[beat % 8]), ..hit(500 * beat as i32, 700) });
    let chart = chart(&song(tune, EVEN), 4, 0);
    let in_place = |note: &&Note| note.lane.index() as i32 == note.time.0 / 500 % 8;
    assert!(chart.notes().iter().filter(in_place).count() > 80);
}

#[test]
fn a_song_without_sounds_has_no_chart() {
    let id = SongId::File(FileHash([0; 32]));
    let chart = generate(id, &song([].into_iter(), EVEN), Difficulty::ALL[0], Seed(0));
    assert_eq!(chart, Err(ChartError::NoNotes));
}

fn any_analysis() -> impl Strategy<Value = Analysis> {
    let time = || prop_oneof![20 => 0..20_000, 1 => any::<i32>()].prop_map(Millis);
    let onset = (time(), any::<(u16, [u16; 4], Option<u8>)>(), -100..3000).prop_map(
        |(time, (strength, bands, pitch), sustain)| Onset {
            time,
            strength,
            bands,
            pitch,
            sustain: Millis(sustain),
        },
    );
    let beat = (time(), any::<u8>()).prop_map(|(time, in_bar)| Beat { time, in_bar: in_bar % 6 });
    let section = (time(), any::<(u8, u16)>()).prop_map(|(start, (label, intensity))| Section {
        start,
        label,
        intensity,
    });
    use proptest::collection::vec;
    (vec(onset, 0..300), vec(beat, 0..60), vec(section, 0..5)).prop_map(
        |(mut onsets, mut beats, sections)| {
            onsets.push(hit(10_000, 1));
            beats.sort_by_key(|beat| beat.time);
            Analysis { duration: Millis(20_000), milli_bpm: 0, beats, onsets, sections }
        },
    )
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(3), failure_persistence: None, ..Config::default() })]

    /// `Chart::new` refuses a chart that breaks a gap, so being given one is the proof.
    #[test]
    fn any_analysis_with_a_sound_gives_a_playable_chart(analysis in any_analysis(), seed: u32) {
        for difficulty in Difficulty::ALL {
            let chart = generate(SongId::File(FileHash([0; 32])), &analysis, difficulty, Seed(seed));
            prop_assert!(chart.is_ok(), "{chart:?}");
        }
    }
}
