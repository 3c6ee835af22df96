//! Charts and moves written by hand.

use pulsegrid_shared::LaneCount;
use pulsegrid_shared::rhythm::{Action, Chart, Lane, Note, Tally};
use pulsegrid_shared::run::{self, Course, Credit, Modifiers, Move, Play};
use pulsegrid_shared::{Difficulty, Millis, Seed, SongId, SoundHash};

pub(super) const SONG: SongId = SongId::File(SoundHash([0; 32]));

/// Each is a time, a lane and a hold's length.
pub(super) fn notes(notes: &[(i32, usize, i32)]) -> Vec<Note> {
    let note = |&(time, lane, hold): &(i32, usize, i32)| Note {
        time: Millis(time),
        lane: Lane::ALL[lane],
        hold: Millis(hold),
    };
    notes.iter().map(note).collect()
}

/// An eight-lane chart with a difficulty's windows.
pub(super) fn course(difficulty: usize, written: &[(i32, usize, i32)]) -> Course {
    let difficulty = Difficulty::ALL[difficulty];
    Chart::generated(SONG, LaneCount::EIGHT, difficulty, Seed(0), notes(written)).unwrap().into()
}

/// A person's four-lane chart.
pub(super) fn four_lanes(written: &[(i32, usize, i32)]) -> Chart {
    let credit = Credit::new("Insane", "Ann").unwrap();
    Chart::by_person(SONG, LaneCount::FOUR, credit, notes(written)).unwrap()
}

pub(super) fn modifiers(percent: u8, mirror: bool) -> Modifiers {
    Modifiers::new(percent.try_into().unwrap(), mirror).unwrap()
}

pub(super) fn down(at: i32, lane: usize) -> Move {
    Move { at: Millis(at), action: Action::Down(Lane::ALL[lane]).into() }
}

pub(super) fn up(at: i32, lane: usize) -> Move {
    Move { at: Millis(at), action: Action::Up(Lane::ALL[lane]).into() }
}

pub(super) fn play(moves: &[Move]) -> Play {
    Play { moves: moves.to_vec(), ..Play::default() }
}

pub(super) fn judge(course: &Course, play: &Play) -> (u32, Tally) {
    let outcome = play.verify(course).unwrap();
    let run::Tally::Rhythm(tally) = outcome.tally else { panic!("a chart has a rhythm tally") };
    (outcome.score, tally)
}
