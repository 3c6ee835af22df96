//! What the tutorial teaches, and the notes that it teaches it with.

use pulsegrid_shared::compose::ALBUM;
use pulsegrid_shared::rhythm::{Chart, ChartError, Lane, Note};
use pulsegrid_shared::{ComposedId, Difficulty, LaneCount, Millis, Seed};

use crate::services::song::Song;

/// The title track, in a minute. Its form and tempo are fixed, so the notes below stay on its beats.
pub(super) const SONG: ComposedId = ComposedId { seconds: 60, ..ComposedId::full(ALBUM[0]) };

pub(super) struct Lesson {
    pub(super) title: &'static str,
    pub(super) text: &'static str,
    /// The lanes whose controls are shown, of eight.
    pub(super) lanes: &'static [usize],
    /// The beat on which it appears, which leaves time to read it.
    from: i32,
    /// Each note's beat and lane, and for how many beats it is held.
    notes: &'static [(i32, usize, i32)],
}

const BOTH_HANDS: &[usize] = &[0, 1, 2, 3, 4, 5, 6, 7];

#[rustfmt::skip]
pub(super) const LESSONS: [Lesson; 5] = [
    Lesson {
        title: "Left hand",
        text: "Press each note's control as it reaches the line.",
        lanes: &[0, 1, 2, 3],
        from: 0,
        notes: &[(8, 0, 0), (10, 0, 0), (12, 1, 0), (14, 1, 0), (16, 2, 0), (18, 2, 0), (20, 3, 0), (22, 3, 0)],
    },
    Lesson {
        title: "Right hand",
        text: "The lanes on the right work the same way.",
        lanes: &[4, 5, 6, 7],
        from: 23,
        notes: &[(28, 4, 0), (30, 4, 0), (32, 5, 0), (34, 5, 0), (36, 6, 0), (38, 6, 0), (40, 7, 0), (42, 7, 0)],
    },
    Lesson {
        title: "Holds",
        text: "Keep the control down until the note's tail has gone by.",
        lanes: &[0, 3, 4],
        from: 43,
        notes: &[(48, 3, 2), (52, 4, 2), (56, 0, 3)],
    },
    Lesson {
        title: "Chords",
        text: "Two notes side by side are pressed together, one by each hand.",
        lanes: &[0, 3, 4, 7],
        from: 60,
        notes: &[(64, 3, 0), (64, 4, 0), (66, 3, 0), (66, 4, 0), (68, 0, 0), (68, 7, 0), (70, 0, 0), (70, 7, 0)],
    },
    Lesson {
        title: "All together",
        text: "Follow the beat, and play the song out.",
        lanes: BOTH_HANDS,
        from: 71,
        notes: &[
            (76, 0, 0), (78, 4, 0), (80, 1, 0), (82, 5, 0), (84, 2, 2), (88, 6, 0), (89, 3, 0), (90, 7, 0),
            (92, 4, 2), (96, 0, 0), (97, 4, 0), (98, 3, 0), (99, 7, 0), (100, 3, 0), (100, 4, 0),
            (104, 0, 0), (104, 7, 0),
        ],
    },
];

fn time_of(beat: i32, song: &Song) -> Millis {
    Millis((i64::from(beat) * 60_000_000 / i64::from(song.analysis.milli_bpm)) as i32)
}

/// The lane among `lanes` that stands for one of the eight that the lessons are written for.
pub(super) fn lane_among(lanes: LaneCount, lane: usize) -> Lane {
    let from_side = lane.min(Lane::COUNT - 1 - lane) * lanes.get() / Lane::COUNT;
    Lane::ALL[if lane < Lane::COUNT / 2 { from_side } else { lanes.get() - 1 - from_side }]
}

pub(super) fn chart(song: &Song, lanes: LaneCount) -> Result<Chart, ChartError> {
    let note = |&(beat, lane, held): &(i32, usize, i32)| Note {
        time: time_of(beat, song),
        lane: lane_among(lanes, lane),
        hold: time_of(held, song),
    };
    let notes = LESSONS.iter().flat_map(|lesson| lesson.notes).map(note).collect();
    Chart::generated(song.id, lanes, Difficulty::ALL[0], Seed(0), notes)
}

/// Which lesson is on at `time`, and when it began.
pub(super) fn at(time: Millis, song: &Song) -> (usize, Millis) {
    let index = LESSONS.iter().rposition(|lesson| time_of(lesson.from, song) <= time).unwrap_or(0);
    (index, time_of(LESSONS[index].from, song))
}
