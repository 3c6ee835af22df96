//! What every chart keeps to, and what makes one musical.

use std::collections::BTreeSet;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use pulsegrid_shared::Difficulty;
use pulsegrid_shared::LaneCount;
use pulsegrid_shared::audio::{Analysis, Beat, BeatFix, Onset, Parts, Section};
use pulsegrid_shared::compose::{ALBUM, compose};
use pulsegrid_shared::rhythm::{Chart, ChartError, Hand, Note, generate};
use pulsegrid_shared::{ComposedId, Millis, Seed, SongId, SoundHash};

use super::recordings::{chart, seconds};

const DENSITIES: [(f64, f64); 5] = [(0.7, 1.6), (1.4, 2.6), (2.2, 3.8), (3.0, 5.4), (3.8, 12.0)];

fn album() -> impl Iterator<Item = Analysis> {
    ALBUM.into_iter().map(|seed| compose(ComposedId::full(seed)).unwrap().analysis())
}

/// The generator's shortest gaps: between note times, within a hand and within a lane.
pub(crate) fn style_gaps(difficulty: Difficulty) -> [i32; 3] {
    [[400, 400, 270], [220, 300, 250], [140, 200, 230], [90, 160, 210], [60, 120, 190]]
        [difficulty.index()]
}

/// It also shows that a hand plays one note at a time.
#[track_caller]
fn assert_in_style(chart: &Chart) {
    let [any_gap, hand_gap, lane_gap] = style_gaps(chart.difficulty().unwrap()).map(Millis);
    for pair in chart.notes().windows(2) {
        let gap = pair[1].time - pair[0].time;
        assert!(gap == Millis::ZERO || gap >= any_gap, "{pair:?}");
    }
    let (mut hand_free, mut lane_free) = ([Millis::MIN; 2], [Millis::MIN; 8]);
    for note in chart.notes() {
        let (hand, lane) = (note.lane.hand(chart.lanes()) as usize, note.lane.index());
        assert!(note.time >= hand_free[hand] && note.time >= lane_free[lane], "{note:?}");
        (hand_free[hand], lane_free[lane]) = (note.end() + hand_gap, note.end() + lane_gap);
    }
}

fn times(chart: &Chart) -> BTreeSet<Millis> {
    chart.notes().iter().map(|note| note.time).collect()
}

fn hit(time: i32, strength: u16) -> Onset {
    let (time, sustain, parts) = (Millis(time), Millis::ZERO, Parts::default());
    Onset { time, strength, bands: [strength; 4], pitch: None, sustain, parts }
}

/// A song of 64 seconds at 120 BPM in 4/4, with sections of 16 seconds.
fn song(onsets: impl Iterator<Item = Onset>, form: [(u8, u16); 4]) -> Analysis {
    let section =
        |(index, (label, intensity))| Section { start: Millis(16_000 * index), label, intensity };
    Analysis {
        is_cut_short: false,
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
            assert_in_style(chart);
            let notes = chart.notes();
            let density = times(chart).len() as f64 / seconds(chart.end() - chart.start());
            assert!((low..=high).contains(&density), "{density} at {:?}", chart.difficulty());
            let left =
                notes.iter().filter(|note| note.lane.hand(LaneCount::EIGHT) == Hand::Left).count();
            assert!((42..58).contains(&(100 * left / notes.len())));
            assert_eq!(notes.iter().map(|note| note.lane).collect::<BTreeSet<_>>().len(), 8);
        }
        assert!(charts.is_sorted_by(|easier, harder| easier.notes().len() < harder.notes().len()));
        assert!(
            charts.is_sorted_by(|easier, harder| easier.rating(Default::default())
                < harder.rating(Default::default()))
        );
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
        let rhythm = |chart: &Chart| {
            let mut notes: Vec<_> = chart.notes().iter().map(|at| (at.time, at.hold)).collect();
            notes.sort_unstable();
            notes
        };
        assert_eq!(rhythm(&standard), rhythm(&reroll));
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
        assert!(count(16_000) * 10 > count(0) * 11, "{level}");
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
    // Easy has not yet opened all its lanes at the first.
    for level in 1..5 {
        let shared = |seed: u32, one: i32, other: i32| {
            let chart = chart(&analysis, level, seed);
            let part = |start: i32| -> BTreeSet<_> {
                let notes = chart.notes().iter().map(|note| (note.time.0 - start, note.lane));
                notes.filter(|(time, _)| (0..16_000).contains(time)).collect()
            };
            100 * part(one).intersection(&part(other)).count() / part(one).len()
        };
        assert!(shared(0, 16_000, 48_000) >= 85, "{level}: {}", shared(0, 16_000, 48_000));
        let by_chance = (0..8).map(|seed| shared(seed, 0, 32_000)).sum::<usize>() / 8;
        assert!(by_chance < 45, "{level}: other music has other lanes, but {by_chance}");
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
fn master_is_as_dense_as_the_song_up_to_twelve_a_second() {
    let density = |per_second: i32| {
        let sounds = (0..64 * per_second).map(|index| hit(index * 1000 / per_second, 600));
        times(&chart(&song(sounds, EVEN), 4, 0)).len() as f64 / 64.0
    };
    assert_eq!([4, 8].map(density), [4.0, 8.0]);
    assert!((11.0..=12.0).contains(&density(12)) && density(16) <= 12.0, "{}", density(12));
}

#[test]
fn on_a_steady_grid_notes_sit_on_it_unless_the_song_swings() {
    let loosely = |step: i32| hit(250 * step + [0, 9, 2, -8, 28, -4, 7][step as usize % 7], 600);
    let steady = times(&chart(&song((1..256).map(loosely), EVEN), 4, 0));
    assert!(steady.len() == 255 && steady.iter().all(|time| time.0 % 250 <= 3), "{steady:?}");

    let swung = |step: i32| 125 * step + 24 * (step % 2);
    let chart = chart(&song((0..512).map(|step| hit(swung(step), 600)), EVEN), 4, 0);
    let times = times(&chart);
    assert!(times.len() > 400 && times.is_subset(&(0..512).map(swung).map(Millis).collect()));
}

#[test]
fn chords_are_on_the_crashes_and_a_song_with_no_accents_has_next_to_none() {
    let chords = |crash: u8| -> Vec<i32> {
        let eighth = |step: i32| {
            let crash = if step % 16 == 6 { crash } else { 0 };
            Onset { parts: Parts { crash, ..Parts::default() }, ..hit(250 * step, 600) }
        };
        let chart = chart(&song((0..256).map(eighth), EVEN), 4, 0);
        let pairs = chart.notes().windows(2).filter(|pair| pair[0].time == pair[1].time);
        // A section's first beat is an accent by itself.
        pairs.map(|pair| pair[0].time.0).filter(|time| time % 16_000 != 0).collect()
    };
    assert_eq!(chords(100), (0..16).map(|pair| 4000 * pair + 1500).collect::<Vec<_>>());
    assert_eq!(chords(0), [0; 0]);
}

#[test]
fn master_holds_a_long_note_while_the_other_hand_plays_the_drums() {
    let eighth = |step: i32| match step % 8 {
        0 => Onset { pitch: Some(72), sustain: Millis(1000), ..hit(250 * step, 700) },
        _ => hit(250 * step, 600),
    };
    let chart = chart(&song((0..256).map(eighth), EVEN), 4, 0);
    assert_eq!(times(&chart).len(), 256);
    assert!(chart.notes().iter().filter(|note| note.hold == Millis(1000)).count() >= 28);
}

#[test]
fn a_tune_of_long_notes_is_all_holds() {
    let (sustain, parts) = (Millis(1900), Parts { lead: 90, ..Parts::default() });
    let tune = (0..32).map(|bar| Onset { sustain, parts, ..hit(2000 * bar, 700) });
    let analysis = song(tune, EVEN);
    for level in 0..5 {
        assert!(chart(&analysis, level, 0).notes().iter().all(Note::is_hold), "{level}");
    }
}

#[test]
fn a_passage_follows_its_tune_and_the_drums_only_where_it_has_none() {
    // The drums are on the second third of each beat, and for half of the song a tune is on the last.
    let third = |step: i32| {
        let (lead, drums) = (u8::from(step % 3 == 2 && step < 192), u8::from(step % 3 == 1));
        let parts = Parts { lead: 100 * lead, drums: 100 * drums, crash: 0 };
        Onset { parts, ..hit(500 * step / 3, 500) }
    };
    let times = times(&chart(&song((0..384).map(third), EVEN), 2, 0));
    let counts = |start: i32| {
        let half = || times.range(Millis(start)..Millis(start + 32_000));
        [166, 333].map(|place| half().filter(|time| time.0 % 500 == place).count())
    };
    let ([drums, tune], [later_drums, rest]) = (counts(0), counts(32_000));
    assert!(tune > 4 * drums && later_drums > 4 * rest, "{drums} {tune} {later_drums} {rest}");
}

#[test]
fn hands_do_not_just_take_turns_where_one_could_play_on() {
    let chart = chart(&song((0..256).map(|step| hit(250 * step, 600)), EVEN), 4, 0);
    let pairs = chart.notes().windows(2);
    let turns = pairs
        .filter(|pair| pair[0].lane.hand(LaneCount::EIGHT) != pair[1].lane.hand(LaneCount::EIGHT))
        .count();
    assert!((25..75).contains(&(100 * turns / chart.notes().len())), "{turns}");
}

#[test]
fn easy_starts_on_the_four_middle_lanes_and_adds_the_rest() {
    for analysis in album() {
        let chart = chart(&analysis, 0, 0);
        let lanes = |percent: usize| -> BTreeSet<usize> {
            let first = &chart.notes()[..chart.notes().len() * percent / 100];
            first.iter().map(|note| note.lane.index()).collect()
        };
        assert!(lanes(15).is_subset(&(2..6).collect()) && lanes(40).is_subset(&(1..7).collect()));
        assert_eq!(lanes(100).len(), 8);
        let left =
            chart.notes().iter().filter(|note| note.lane.hand(LaneCount::EIGHT) == Hand::Left);
        let left: Vec<_> = left.map(|note| note.lane).collect();
        assert!(left.chunk_by(PartialEq::eq).all(|repeats| repeats.len() <= 4), "{left:?}");
    }
}

#[test]
fn a_corrected_beat_moves_the_beats_and_easy_with_them() {
    let heard = song(sixteenths(), EVEN);
    for (fix, bpm, first, gap) in [
        (BeatFix::Shifted, 120, 250, 500),
        (BeatFix::Half, 60, 0, 1000),
        (BeatFix::HalfShifted, 60, 500, 1000),
        (BeatFix::Double, 240, 0, 250),
        (BeatFix::DoubleShifted, 240, 125, 250),
    ] {
        let fixed = fix.apply(&heard);
        assert_eq!(fixed.milli_bpm, 1000 * bpm);
        assert!(fixed.beats.iter().zip(0..).all(|(beat, at)| beat.time.0 == first + gap * at));
        assert!(fixed.beats.windows(2).all(|two| (two[0].in_bar + 1) % 4 == two[1].in_bar));
        let easy = times(&chart(&fixed, 0, 0));
        // At 60 BPM there are too few beats, and Easy takes some of their halves too.
        let on_beats = easy.iter().filter(|time| time.0 % gap == first).count();
        assert!(on_beats >= easy.len().min(60) && on_beats > 45, "{fix}");
    }
}

#[test]
fn half_tempo_stays_on_the_strong_beats_after_an_odd_bar() {
    let mut heard = song(sixteenths(), EVEN);
    heard.beats.iter_mut().skip(63).zip(0..).for_each(|(beat, count)| beat.in_bar = count % 4);
    let strong = heard.beats.iter().filter(|beat| beat.in_bar % 2 == 0).map(|beat| beat.time);
    assert!(BeatFix::Half.apply(&heard).beats.iter().map(|beat| beat.time).eq(strong));
}

#[test]
fn a_song_without_sounds_has_no_chart() {
    let id = SongId::File(SoundHash([0; 32]));
    let chart =
        generate(id, &song([].into_iter(), EVEN), LaneCount::EIGHT, Difficulty::ALL[0], Seed(0));
    assert_eq!(chart, Err(ChartError::NoNotes));
}

fn any_analysis() -> impl Strategy<Value = Analysis> {
    let time = || prop_oneof![20 => 0..20_000, 1 => any::<i32>()].prop_map(Millis);
    let onset = (time(), any::<(u16, [u16; 4], Option<u8>, [u8; 3])>(), -100..3000).prop_map(
        |(time, (strength, bands, pitch, [lead, drums, crash]), sustain)| Onset {
            time,
            strength,
            bands,
            pitch,
            sustain: Millis(sustain),
            parts: Parts { lead, drums, crash },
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
            Analysis {
                duration: Millis(20_000),
                is_cut_short: false,
                milli_bpm: 0,
                beats,
                onsets,
                sections,
            }
        },
    )
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(3), failure_persistence: None, ..Config::default() })]

    #[test]
    fn any_analysis_with_a_sound_gives_a_chart_in_style(analysis in any_analysis(), seed: u32) {
        let analysis = BeatFix::ALL[seed as usize % BeatFix::ALL.len()].apply(&analysis);
        for difficulty in Difficulty::ALL {
            let song = SongId::File(SoundHash([0; 32]));
            let chart = generate(song, &analysis, LaneCount::EIGHT, difficulty, Seed(seed));
            for lanes in [LaneCount::FOUR, LaneCount::SIX] {
                prop_assert_eq!(generate(song, &analysis, lanes, difficulty, Seed(seed)).err(), chart.clone().err());
            }
            assert_in_style(&chart.unwrap());
        }
    }
}
