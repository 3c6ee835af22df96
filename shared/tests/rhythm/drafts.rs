//! Editing a draft, with no window.

use std::sync::LazyLock;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use pulsegrid_shared::audio::{Analysis, Beat};
use pulsegrid_shared::compose::compose;
use pulsegrid_shared::rhythm::draft::{
    Draft, Edit, EditError, Editor, Regeneration, Snap, Tempo, TempoMap,
};
use pulsegrid_shared::rhythm::{self, Chart, Lane, Note};
use pulsegrid_shared::run::Credit;
use pulsegrid_shared::{ComposedId, Difficulty, LaneCount, Millis, Seed};

use super::properties::config;
use super::support::{SONG, four_lanes, notes};

pub(super) static ANALYSIS: LazyLock<Analysis> = LazyLock::new(|| {
    compose(ComposedId { seconds: 30, ..ComposedId::full(Seed(7)) }).unwrap().analysis()
});

fn credit() -> Credit {
    Credit::new("Mine", "Ann").unwrap()
}

pub(super) fn generated(lanes: LaneCount, difficulty: usize) -> Draft {
    let chart = rhythm::generate(SONG, &ANALYSIS, lanes, Difficulty::ALL[difficulty], Seed(0));
    Draft::of_chart(&chart.unwrap(), &ANALYSIS, credit())
}

fn tempo(start: i32, bpm: u32) -> Tempo {
    let tempo = Tempo { start: Millis(start), beat_nanos: 0, beats_in_bar: 4, first_in_bar: 0 };
    tempo.with_milli_bpm(bpm * 1000)
}

/// Four lanes at 120 BPM, and at 150 from 8 s on, with everything selected.
fn editor(written: &[(i32, usize, i32)]) -> Editor {
    let mut editor = Editor::new(Draft::of_chart(&four_lanes(written), &ANALYSIS, credit()));
    editor.apply(Edit::Tempos(vec![tempo(0, 120), tempo(8000, 150)]), &ANALYSIS).unwrap();
    editor.select(|_, _| true);
    editor
}

fn after(written: &[(i32, usize, i32)], edit: Edit) -> Result<Vec<Note>, EditError> {
    let mut editor = editor(written);
    editor.apply(edit, &ANALYSIS).map(|_| editor.draft().notes().to_vec())
}

#[derive(Clone, Debug)]
pub(super) enum Step {
    Edit(Edit),
    Select(i32, i32),
    CopyTo(i32),
    Undo,
    Redo,
}

fn step() -> impl Strategy<Value = Step> {
    let time = || (-500..37_000).prop_map(Millis);
    let hold = prop_oneof![Just(0), -2..5, 0..3000].prop_map(Millis);
    let note = (time(), 0..8_usize, hold).prop_map(|(time, lane, hold)| Note {
        time,
        lane: Lane::ALL[lane],
        hold,
    });
    let tempos = vec((-2000..30_000, 5..1100_u32, 1..8_u8, 0..3_u8), 0..5).prop_map(|mut all| {
        all.sort_unstable();
        let one = |(start, bpm, beats_in_bar, first_in_bar)| Tempo {
            beats_in_bar,
            first_in_bar,
            ..tempo(start, bpm)
        };
        all.into_iter().map(one).collect()
    });
    let near = || (time(), -900..900).prop_map(|(from, by)| (from, from + Millis(by)));
    let regeneration = prop_oneof![
        Just(Regeneration::Denser),
        Just(Regeneration::Sparser),
        any::<u32>().prop_map(|seed| Regeneration::OtherLanes(Seed(seed))),
    ];
    let edit = prop_oneof![
        4 => note.prop_map(Edit::Place),
        1 => Just(Edit::Delete),
        3 => (near(), -2..3).prop_map(|((from, to), lanes)| Edit::Move { from, to, lanes }),
        2 => near().prop_map(|(from, to)| Edit::Stretch { from, to }),
        1 => Just(Edit::Mirror),
        1 => select(&Snap::ALL[..]).prop_map(Edit::Snap),
        1 => (regeneration, time(), time()).prop_map(|(how, from, to)| Edit::Regenerate(how, from..=to)),
        1 => (-60..60).prop_map(|by| Edit::Offset(Millis(by))),
        2 => tempos.prop_map(Edit::Tempos),
        1 => "[a-z]{1,4}".prop_map(|name| Edit::Rename(Credit::new(&name, "").unwrap())),
    ];
    prop_oneof![
        12 => edit.prop_map(Step::Edit),
        4 => (0..30_000, 0..8000).prop_map(|(from, length)| Step::Select(from, from + length)),
        2 => (0..32_000).prop_map(Step::CopyTo),
        1 => Just(Step::Undo),
        1 => Just(Step::Redo),
    ]
}

/// A generated or an empty draft, and things to do to it.
pub(super) fn session() -> impl Strategy<Value = (Draft, Vec<Step>)> {
    let draft = prop_oneof![
        (select(&LaneCount::GENERATED[..]), 0..5_usize)
            .prop_map(|(lanes, level)| generated(lanes, level)),
        select(&LaneCount::ALL[..]).prop_map(|lanes| Draft::empty(
            SONG,
            &ANALYSIS,
            lanes,
            credit()
        )),
    ];
    (draft, vec(step(), 0..60))
}

/// Says whether the draft changed.
pub(super) fn take(step: Step, editor: &mut Editor) -> bool {
    match step {
        Step::Edit(edit) => editor.apply(edit, &ANALYSIS) == Ok(true),
        Step::Select(from, to) => {
            editor.select(|note, _| (from..to).contains(&note.time.0));
            false
        }
        Step::CopyTo(at) => {
            editor.apply(Edit::Paste { clip: editor.copy(), at: Millis(at) }, &ANALYSIS) == Ok(true)
        }
        Step::Undo => editor.undo(),
        Step::Redo => editor.redo(),
    }
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn any_edits_leave_a_valid_draft_and_undoing_them_all_restores_it((first, steps) in session()) {
        let mut editor = Editor::new(first.clone());
        for step in steps {
            let before = editor.draft().clone();
            let has_changed = take(step, &mut editor);
            let draft = editor.draft();
            prop_assert_eq!(has_changed, *draft != before);
            prop_assert!(draft.notes().is_empty() || draft.chart().is_ok(), "{:?}", draft.chart());
            prop_assert!(editor.selection().iter().all(|note| draft.notes().contains(note)));
            let stored: Draft = serde_json::from_slice(&serde_json::to_vec(draft).unwrap()).unwrap();
            prop_assert_eq!(&stored, draft);
        }
        let (last, mut undone) = (editor.draft().clone(), 0);
        while editor.undo() {
            undone += 1;
        }
        prop_assert_eq!(editor.draft(), &first);
        prop_assert!((0..undone).all(|_| editor.redo()));
        prop_assert_eq!(editor.draft(), &last);
    }

    #[test]
    fn tempos_keep_every_beat_and_bar_that_they_were_made_from(
        runs in vec((250_000..900_000_i64, 1..40_usize, 3..6_u8), 1..8),
    ) {
        let (mut beats, mut micros, mut in_bar) = (Vec::new(), 700_400, 0);
        for (length, count, bar) in runs {
            for _ in 0..count {
                beats.push(Beat { time: Millis(((micros + 500) / 1000) as i32), in_bar });
                (micros, in_bar) = (micros + length, if in_bar + 1 >= bar { 0 } else { in_bar + 1 });
            }
        }
        prop_assume!(beats.len() > 1);
        let span = beats[0].time..=beats[beats.len() - 1].time + Millis(1);
        let found: Vec<Beat> = TempoMap::of_beats(&beats).beats(span).collect();
        prop_assert_eq!(found.len(), beats.len());
        for (found, beat) in found.iter().zip(&beats).rev().skip(1) {
            prop_assert!((found.time - beat.time).abs() <= Millis(1) && found.in_bar == beat.in_bar);
        }
    }
}

#[test]
fn a_steady_song_has_one_round_tempo() {
    let map = TempoMap::of_beats(&ANALYSIS.beats);
    let found: Vec<_> = map.tempos().iter().map(|tempo| tempo.milli_bpm()).collect();
    assert_eq!(found, [ANALYSIS.milli_bpm]);
}

#[test]
fn snapping_finds_parts_of_a_beat_sounds_and_changes_of_tempo() {
    // The change cuts the second beat short.
    let map = TempoMap::try_from(vec![tempo(0, 120), tempo(700, 60)]).unwrap();
    let nearest = |snap: Snap, time| snap.nearest(Millis(time), &map, &ANALYSIS.onsets).0;
    let found = [(1, 240), (3, 150), (16, 40), (1, 640), (2, 1150), (4, -130)];
    assert_eq!(
        found.map(|(parts, at)| nearest(Snap::Beat(parts), at)),
        [0, 167, 31, 700, 1200, -125]
    );
    let steps = |first, step: fn(Snap, Millis, &TempoMap, &[_]) -> Option<Millis>| -> Vec<i32> {
        let all =
            std::iter::successors(Some(Millis(first)), |&at| step(Snap::Beat(2), at, &map, &[]));
        all.take(5).map(|at| at.0).collect()
    };
    assert_eq!(steps(0, Snap::after), [0, 250, 500, 700, 1200]);
    assert_eq!(steps(1200, Snap::before), [1200, 700, 500, 250, 0]);
    let sound = ANALYSIS.onsets[9].time.0;
    assert_eq!(nearest(Snap::Sound, sound + 4), sound);
}

#[test]
fn notes_keep_their_rhythm_when_they_are_moved_or_pasted_to_another_tempo() {
    let triplets = [(1000, 0, 0), (1167, 1, 0), (1333, 2, 667)];
    let moved = Edit::Move { from: Millis(1000), to: Millis(8400), lanes: 1 };
    assert_eq!(after(&triplets, moved), Ok(notes(&[(8400, 1, 0), (8533, 2, 0), (8667, 3, 533)])));
    let pasted = Edit::Paste { clip: editor(&triplets).copy(), at: Millis(8000) };
    assert_eq!(
        after(&triplets, pasted).unwrap()[3..],
        notes(&[(8000, 0, 0), (8133, 1, 0), (8267, 2, 533)])
    );
}

#[test]
fn a_note_replaces_those_under_it_and_one_that_does_not_fit_is_refused() {
    let written = [(1000, 0, 0), (1500, 0, 0), (1500, 1, 0), (2001, 0, 0), (2500, 0, 0)];
    let place = |note| after(&written, Edit::Place(notes(&[note])[0]));
    assert_eq!(place((1000, 0, 1000)), Ok(notes(&[(1000, 0, 1000), (1500, 1, 0), (2500, 0, 0)])));
    assert_eq!(place((2000, 3, 0)).unwrap()[3..5], notes(&[(2001, 0, 0), (2001, 3, 0)]));
    assert_eq!(place((-1, 0, 0)), Err(EditError::OutsideSong));
    assert_eq!(place((0, 4, 0)), Err(EditError::OutsideLanes));
    let earlier = after(&[(0, 0, 500), (250, 1, 0)], Edit::Offset(Millis(-10)));
    assert_eq!(earlier, Ok(notes(&[(0, 0, 490), (240, 1, 0)])));
}

#[test]
fn stretching_makes_holds_that_stop_before_the_next_and_makes_taps_of_them_again() {
    let stretch = |from, to| Edit::Stretch { from: Millis(from), to: Millis(to) };
    let holds = [(1000, 0, 249), (1250, 0, 500)];
    assert_eq!(after(&[(1000, 0, 0), (1250, 0, 0)], stretch(0, 500)), Ok(notes(&holds)));
    assert_eq!(after(&holds, stretch(500, 0)), Ok(notes(&[(1000, 0, 0), (1250, 0, 0)])));
}

#[test]
fn regenerating_changes_only_the_passage_and_in_the_way_that_was_asked() {
    let is_inside = |note: &Note| (8000..20_000).contains(&note.time.0);
    let parts = |draft: &Draft| -> (Vec<Note>, Vec<Note>) {
        draft.notes().iter().partition(|it| is_inside(it))
    };
    let times = |notes: &[Note]| Vec::from_iter(notes.iter().map(|note| note.time));
    for lanes in LaneCount::GENERATED {
        let draft = generated(lanes, 2);
        let (inside, outside) = parts(&draft);
        let regenerated = |draft: &Draft, how| {
            let mut editor = Editor::new(draft.clone());
            editor
                .apply(Edit::Regenerate(how, Millis(8000)..=Millis(19_999)), &ANALYSIS)
                .map(|_| parts(editor.draft()))
        };
        let [denser, sparser, other] =
            [Regeneration::Denser, Regeneration::Sparser, Regeneration::OtherLanes(Seed(5))]
                .map(|how| regenerated(&draft, how).unwrap());
        assert!([&denser, &sparser, &other].iter().all(|parts| parts.1 == outside));
        assert!(sparser.0.len() < inside.len() && inside.len() < denser.0.len());
        assert!(times(&other.0) == times(&inside) && other.0 != inside);
        assert_eq!(
            regenerated(&generated(lanes, 4), Regeneration::Denser),
            Err(EditError::NothingDenser)
        );
    }
    // A person's own rhythm stays, with its jack.
    let own = [(1001, 0, 0), (1102, 0, 0), (1203, 3, 0)];
    let other =
        after(&own, Edit::Regenerate(Regeneration::OtherLanes(Seed(1)), Millis(0)..=Millis(2000)))
            .unwrap();
    assert!(
        other != notes(&own)
            && times(&other) == times(&notes(&own))
            && other[0].lane == other[1].lane
    );
}

#[test]
fn a_stored_draft_with_bad_notes_or_tempos_is_refused() {
    let chart: Chart = four_lanes(&[(1000, 0, 500), (2000, 0, 0)]);
    let text = serde_json::to_string(&Draft::of_chart(&chart, &ANALYSIS, credit())).unwrap();
    for (good, bad) in [("[1000,0,0]", "[100,0,0]"), ("\"beats_in_bar\":4", "\"beats_in_bar\":0")] {
        assert!(
            text.contains(good) && serde_json::from_str::<Draft>(&text.replace(good, bad)).is_err()
        );
    }
}
