//! The replay format, pinned by a file that every later release must still judge the same.

use pulsegrid_shared::run::{MAX_REPLAY_BYTES, Replay};

const GOLDEN: &str = include_str!("golden/rhythm-replay-1.json");

fn refusal(text: &str) -> String {
    Replay::from_bytes(text.as_bytes()).unwrap_err().to_string()
}

#[test]
fn a_version_1_replay_keeps_its_course_id_and_score() {
    let replay = Replay::from_bytes(GOLDEN.as_bytes()).unwrap();
    assert_eq!(replay.course.id().to_string(), "6cecc9c1e5857b6717e2814590989e49");
    // Points: 1000 + 700 + 350 + 500 (tail) - 500 (stray) + 0 + 988, of 5500.
    // Combo: 1 + 2 + 3 + 4, broken, then 1, of 21.
    assert_eq!(replay.verify().unwrap().score, 900_000 * 3038 / 5500 + 100_000 * 11 / 21);
    assert_eq!(Replay::from_bytes(&replay.to_bytes()).unwrap(), replay);
}

#[test]
fn a_bad_replay_is_refused_by_its_cause() {
    for (text, cause) in [
        ("", "empty"),
        (&GOLDEN[..300], "cut short"),
        ("OggS", "not a Pulsegrid replay"),
        (r#"{"score": 5}"#, "not a Pulsegrid replay"),
        (&"[".repeat(100_000), "not a Pulsegrid replay"),
        (&" ".repeat(MAX_REPLAY_BYTES + 1), "too large"),
        (&GOLDEN.replace(r#""down", 7"#, r#""down", 8"#), "a lane is 0 to 7"),
        (&GOLDEN.replace("3500", "1001"), "out of order"),
    ] {
        assert!(refusal(text).contains(cause), "{cause}: {}", refusal(text));
    }
}

#[test]
fn a_later_format_or_judge_asks_for_an_update() {
    for field in ["pulsegrid_replay", "judge"] {
        let later = GOLDEN.replace(&format!(r#""{field}": 1"#), &format!(r#""{field}": 2"#));
        assert!(refusal(&later).contains("update needed"), "{}", refusal(&later));
    }
}
