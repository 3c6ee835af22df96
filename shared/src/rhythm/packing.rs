//! A chart's course as columns of small numbers, for [`crate::run::Pack`].

use std::borrow::Cow;

use super::written::WrittenChart;
use super::{Chart, Note, Source, Version};
use crate::LaneCount;
use crate::Millis;
use crate::audio::Beat;
use crate::run::packing::{Kind, column, damaged, header, read_column, read_header};
use crate::run::{Content, Course, UnpackError, pack_times, read_times};

/// A header, and the notes' times, lanes and holds. [`Kind::AnyChart`] adds two columns of beats.
pub(crate) fn pack(course: &Course, chart: &Chart) -> Vec<Vec<u8>> {
    let (judge, notes, beats) = (course.judge(), chart.notes().iter(), chart.beats().iter());
    let times = pack_times(notes.clone().map(|note| note.time));
    let lanes = column(notes.clone().map(|note| u8::from(note.lane).into()));
    let holds = column(notes.map(|note| note.hold.0.cast_unsigned()));
    if let Source::Generated { difficulty, seed } = chart.source()
        && judge == Version::First as u16
        && chart.beats().is_empty()
    {
        let header = header(Kind::PlainChart, &(judge, chart.song(), difficulty, seed));
        return vec![header, times, lanes, holds];
    }
    let mut rest = WrittenChart::from(chart);
    (rest.notes, rest.beats) = (Cow::default(), Cow::default());
    let header = header(Kind::AnyChart, &(judge, course.modifiers(), rest));
    let beat_times = pack_times(beats.clone().map(|beat| beat.time));
    vec![header, times, lanes, holds, beat_times, column(beats.map(|beat| beat.in_bar.into()))]
}

/// Reads what follows the byte for [`Kind::PlainChart`].
pub(crate) fn unpack_plain(from: &mut &[u8]) -> Result<Course, UnpackError> {
    let (judge, song, difficulty, seed) = read_header(from)?;
    let chart = Chart::generated(song, LaneCount::EIGHT, difficulty, seed, read_notes(from)?);
    let content = Content::from(chart.map_err(damaged)?);
    Course::with_judge(judge, Default::default(), content).map_err(damaged)
}

/// Reads what follows the byte for [`Kind::AnyChart`].
pub(crate) fn unpack_any(from: &mut &[u8]) -> Result<Course, UnpackError> {
    let (judge, modifiers, mut written): (_, _, WrittenChart) = read_header(from)?;
    written.notes = read_notes(from)?.into();
    let beats = read_times(from)?.into_iter().zip(read_column(from)?);
    written.beats = beats.map(|(time, in_bar)| Beat { time, in_bar }).collect();
    let content = Content::from(Chart::try_from(written).map_err(damaged)?);
    Course::with_judge(judge, modifiers, content).map_err(damaged)
}

fn read_notes(from: &mut &[u8]) -> Result<Vec<Note>, UnpackError> {
    let (times, lanes, holds) = (read_times(from)?, read_column(from)?, read_column(from)?);
    let read_note = |((time, lane), hold): ((Millis, u8), i32)| {
        Ok(Note { time, lane: lane.try_into().map_err(damaged)?, hold: Millis(hold) })
    };
    times.into_iter().zip(lanes).zip(holds).map(read_note).collect()
}
