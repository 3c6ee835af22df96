//! Runs played by the autoplayer, for tests and screenshots.

use pulsegrid_shared::compose::{ALBUM, compose};
use pulsegrid_shared::puzzle::BoardSet;
use pulsegrid_shared::rhythm::{self};
use pulsegrid_shared::run::{Course, Play, Replay, Skill};
use pulsegrid_shared::{ComposedId, Difficulty, LaneCount, Seed, SongId};

use super::{Kind, Run};

/// The title and standard chart of a song of the album.
pub(crate) fn chart(track: usize, difficulty: Difficulty) -> (String, Course) {
    let id = ComposedId::full(ALBUM[track]);
    let song = compose(id).expect("the album is by this build's composer");
    let chart = rhythm::generate(
        SongId::Composed(id),
        &song.analysis(),
        LaneCount::EIGHT,
        difficulty,
        Seed(0),
    );
    (song.title().into(), chart.expect("composed songs have notes").into())
}

pub(crate) fn boards() -> Course {
    BoardSet::daily(Seed(7)).into()
}

/// `skill` is in thousandths.
pub(crate) fn replay(course: &Course, skill: u16) -> Replay {
    let moves = course.autoplay(Skill::per_mille(skill), Seed(skill.into()));
    Replay { course: course.clone(), play: Play { moves, ..Play::default() } }
}

pub(crate) fn run(id: u64, kind: Kind, names: [&str; 2], replay: &Replay) -> Run {
    let outcome = replay.verify().expect("the autoplayer keeps the rules");
    Run::new(id, replay.course.id().into(), kind, names.map(String::from), replay, &outcome)
}
