//! Any bytes as a replay file.

use pulsegrid_shared::Millis;
use pulsegrid_shared::rhythm::FLAWLESS;
use pulsegrid_shared::run::{Course, Judge, Mode, MoveError, Outcome, Pack, Replay};

/// Returns whether the input was a replay that earned something.
pub(crate) fn check(input: &[u8]) -> bool {
    let Ok(replay) = Replay::from_bytes(input) else { return false };
    let copy = Replay::from_bytes(&replay.to_bytes()).expect("what is written can be read");
    assert_eq!((&copy, copy.course.id()), (&replay, replay.course.id()));

    let verdict = replay.verify();
    let examined = replay.play.examine(&replay.course).map(|examination| examination.outcome);
    assert_eq!(examined, verdict, "the server and `verify` disagree");
    assert_eq!(judge_live(&replay), verdict, "live play and `verify` disagree");

    let Ok(outcome) = verdict else { return false };
    let course = &replay.course;
    assert_eq!(
        &Course::unpack(&course.pack().concat()).expect("what is packed can be read"),
        course
    );
    assert!(course.mode() != Mode::Rhythm || outcome.score <= FLAWLESS);
    let longest = course.modifiers().rate().to_real_time(course.longest_run());
    assert!((Millis::ZERO..=longest).contains(&outcome.time_needed));
    assert!(outcome.checkpoints.is_sorted_by(|a, b| a.index + 1 == b.index && a.at <= b.at));
    outcome.score > 0
}

/// As the game does, with frames between the moves.
fn judge_live(Replay { course, play }: &Replay) -> Result<Outcome, MoveError> {
    let mut judge = Judge::new(course, play.rate);
    let mut progress = 0;
    for &next in &play.moves {
        for early in [300, 17, 1, 0] {
            judge.advance(next.at - Millis(early), |_| {});
        }
        judge.apply(next, |_| {})?;
        assert!(judge.standing().progress <= 1000);
        if course.mode() == Mode::Rhythm {
            assert!(judge.standing().progress >= progress, "a song goes only forward");
            progress = judge.standing().progress;
        }
    }
    Ok(judge.finish(|_| {}))
}
