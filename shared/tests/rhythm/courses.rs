//! A chart's lanes, source and beats, and a course's modifiers: their ids, and how they are written.

use std::collections::BTreeSet;

use pulsegrid_shared::LaneCount;
use pulsegrid_shared::audio::Beat;
use pulsegrid_shared::puzzle::BoardSet;
use pulsegrid_shared::rhythm::{Chart, ChartError, FLAWLESS};
use pulsegrid_shared::run::{Course, Credit, Modifiers, Pack, Play, Rate};
use pulsegrid_shared::{Difficulty, Millis, Seed};
use serde_json::{Value, json};

use super::support::{SONG, course, down, four_lanes, judge, modifiers, notes, play};

const NOTES: [(i32, usize, i32); 3] = [(1000, 0, 0), (1000, 1, 0), (3000, 3, 600)];

fn beats(times: &[i32]) -> Vec<Beat> {
    (0..).zip(times).map(|(in_bar, &time)| Beat { time: Millis(time), in_bar }).collect()
}

fn generated(lanes: LaneCount) -> Chart {
    Chart::generated(SONG, lanes, Difficulty::ALL[2], Seed(0), notes(&NOTES)).unwrap()
}

fn refusal(course: &Value) -> String {
    serde_json::from_value::<Course>(course.clone()).unwrap_err().to_string()
}

#[test]
fn a_generated_eight_lane_chart_is_written_as_the_first_release_wrote_it() {
    let written = serde_json::to_string(&course(2, &[(1000, 7, 0)])).unwrap();
    let chart = format!(
        r#"{{"song":"{SONG}","difficulty":2,"seed":0,"notes":[{{"time_ms":1000,"lane":7,"hold_ms":0}}]}}"#
    );
    assert_eq!(written, format!(r#"{{"judge":1,"content":{{"rhythm":{chart}}}}}"#));
}

/// A change to these would part stored courses from their ids.
#[test]
fn a_persons_chart_with_modifiers_keeps_its_form_and_its_id() {
    let chart = four_lanes(&[(1000, 0, 0)]).with_beats(beats(&[500])).unwrap();
    let course = Course::from(chart).with_modifiers(modifiers(130, true)).unwrap();
    let chart = json!({
        "song": SONG, "credit": {"name": "Insane", "author": "Ann"}, "windows": 0, "lanes": 4,
        "notes": [{"time_ms": 1000, "lane": 3, "hold_ms": 0}], "beats": [{"time": 500, "in_bar": 0}],
    });
    let modifiers = json!({"rate": 130, "mirror": true});
    assert_eq!(
        json!(course),
        json!({"judge": 3, "modifiers": modifiers, "content": {"rhythm": chart}})
    );
    assert_eq!(course.id().to_string(), "50a81b2d737e6a93872fe1d24646f319");
}

#[test]
fn every_combination_has_its_own_id_and_survives_json_and_packing() {
    let by = |name, author| {
        let credit = Credit::new(name, author).unwrap();
        Chart::by_person(SONG, LaneCount::FOUR, credit, notes(&NOTES)).unwrap()
    };
    let charts = (4..=8).map(|lanes| generated(lanes.try_into().unwrap()));
    let mut ids = BTreeSet::new();
    for chart in charts.chain([by("a", "bc"), by("ca", "b"), by("a", "")]) {
        for (percent, mirror) in [(100, false), (100, true), (70, false), (200, true)] {
            let make =
                |chart| Course::from(chart).with_modifiers(modifiers(percent, mirror)).unwrap();
            let bare = make(chart.clone());
            let with_beats = make(chart.clone().with_beats(beats(&[0, 500, 1000])).unwrap());
            assert!(ids.insert(bare.id()));
            assert_eq!(with_beats.id(), bare.id());
            assert_eq!(bare.with_modifiers(Modifiers::NONE), Ok(chart.clone().into()));
            for course in [bare, with_beats] {
                assert_eq!(serde_json::from_value::<Course>(json!(course)).unwrap(), course);
                assert_eq!(Course::unpack(&course.pack().concat()).unwrap(), course);
            }
        }
    }
}

/// Earlier releases know judges 1 and 2 only, and pass over fields that they do not know.
#[test]
fn whatever_an_earlier_release_would_misjudge_names_a_judge_that_it_lacks() {
    let plain = Course::from(generated(LaneCount::EIGHT));
    let newer = [
        generated(LaneCount::FOUR).into(),
        four_lanes(&NOTES).into(),
        course(4, &[(1000, 0, 0), (1189, 0, 0)]),
        plain.with_modifiers(modifiers(105, false)).unwrap(),
        plain.with_modifiers(modifiers(100, true)).unwrap(),
    ];
    for course in newer {
        let mut written = json!(course);
        assert_eq!(written["judge"], 3);
        written["judge"] = 1.into();
        assert!(refusal(&written).contains("update needed"));
    }
}

#[test]
fn a_course_that_this_release_does_not_understand_is_refused() {
    let sound =
        json!(Course::from(four_lanes(&NOTES)).with_modifiers(modifiers(130, false)).unwrap());
    for (path, value, cause) in [
        ("/judge", json!(4), "update needed"),
        ("/modifiers", json!({"shuffle": true}), "unknown field"),
        ("/modifiers/rate", json!(131), "in steps of 5"),
        ("/modifiers/rate", json!(65), "70 to 200"),
        ("/content/rhythm/lanes", json!(3), "4 to 8 lanes"),
        ("/content/rhythm/windows", Value::Null, "a credit and windows"),
        ("/content/rhythm/credit/name", json!(" "), "needs a name"),
        ("/content/rhythm/credit/author", json!("x".repeat(65)), "at most 64"),
        ("/content/rhythm/credit/author", json!("a\nb"), "control"),
    ] {
        let mut written = sound.clone();
        *written.pointer_mut(path).unwrap() = value;
        assert!(refusal(&written).contains(cause), "{cause}: {}", refusal(&written));
    }
    assert_eq!(four_lanes(&NOTES).with_beats(beats(&[500, 500])), Err(ChartError::BadBeats));
}

#[test]
fn boards_take_no_modifiers() {
    let boards = Course::from(BoardSet::graded_race(0, Seed(0)));
    let refused = boards.with_modifiers(modifiers(130, false)).unwrap_err();
    assert_eq!(refused.to_string(), "a set of boards has no modifiers");
    let mut written = json!(boards);
    written["modifiers"] = json!({"mirror": true});
    assert!(refusal(&written).contains("update needed"));
}

#[test]
fn a_persons_chart_gets_tighter_windows_the_harder_it_is() {
    let windows = |gap: i32| {
        let notes: Vec<_> =
            (0..200).map(|index| (index * gap, index as usize % 2 * 3, 0)).collect();
        four_lanes(&notes).window_set().difficulty().index()
    };
    assert_eq!([1000, 330, 220, 150, 100].map(windows), [0, 1, 2, 3, 4]);
}

#[test]
fn a_mirrored_course_is_played_in_the_opposite_lanes() {
    let five = Course::from(generated(5.try_into().unwrap()));
    let mirrored = five.with_modifiers(modifiers(100, true)).unwrap();
    let play = play(&[down(1000, 4), down(1000, 3), down(3000, 1)]);
    assert_eq!((judge(&mirrored, &play).0, judge(&five, &play).1.miss), (FLAWLESS, 3));
}

#[test]
fn a_courses_rate_keeps_its_windows_in_real_time_and_ranks() {
    let double =
        course(4, &[(1000, 0, 0), (5000, 0, 0)]).with_modifiers(modifiers(200, false)).unwrap();
    let perfect = |rate: u8, late: i32| {
        let play = Play { rate: Rate::try_from(rate).unwrap(), ..play(&[down(1000 + late, 0)]) };
        (judge(&double, &play).1.perfect, play.aid_used().is_some())
    };
    assert_eq!([perfect(100, 50), perfect(100, 51)], [(1, false), (0, false)]);
    // Practice at half of the course's speed is the song's own.
    assert_eq!([perfect(50, 25), perfect(50, 26)], [(1, true), (0, true)]);
    assert_eq!(double.longest_run(), Millis(5000 + 190 + 1));
    assert_eq!(play(&[]).verify(&double).unwrap().time_needed, Millis(2000));
}
