//! Numbers, times and courses as people read them.

use pulsegrid_shared::protocol::{CourseSummary, Date, Song, Subject};
use pulsegrid_shared::puzzle::Version;
use pulsegrid_shared::rhythm::Difficulty;
use pulsegrid_shared::run::Mode;
use pulsegrid_shared::{Millis, Timestamp};

/// As 1,234,567.
pub(super) fn number(value: u32) -> String {
    match value / 1000 {
        0 => value.to_string(),
        thousands => format!("{},{:03}", number(thousands), value % 1000),
    }
}

pub(super) fn count(value: u32, noun: &str) -> String {
    format!("{} {noun}{}", number(value), if value == 1 { "" } else { "s" })
}

/// From hundredths of a percent.
pub(super) fn accuracy(hundredths: u16) -> String {
    format!("{}.{:02}%", hundredths / 100, hundredths % 100)
}

/// As 3:07.
pub(super) fn length(time: Millis) -> String {
    let seconds = time.0.max(0) / 1000;
    format!("{}:{:02}", seconds / 60, seconds % 60)
}

/// In UTC, by a `strftime` pattern.
pub(super) fn moment(time: Timestamp, pattern: &str) -> String {
    jiff::Timestamp::from_millisecond(time.0).unwrap_or_default().strftime(pattern).to_string()
}

pub(super) fn day(date: Date) -> String {
    moment(date.start(), "%-d %b %Y")
}

pub(super) fn sentence(clause: &str) -> String {
    let mut letters = clause.chars();
    let first = letters.next().into_iter().flat_map(char::to_uppercase);
    first.chain(letters).chain(['.']).collect()
}

/// The parts that there are, in a line that never wraps before a dot.
pub(super) fn line(parts: impl IntoIterator<Item = Option<String>>) -> String {
    parts.into_iter().flatten().collect::<Vec<_>>().join("\u{a0}· ")
}

pub(super) fn song_facts(song: &Song) -> String {
    let tempo = format!("{} BPM", (song.milli_bpm + 500) / 1000);
    line([song.artist.clone(), Some(tempo), Some(length(song.duration))])
}

pub(super) fn difficulty(difficulty: Option<Difficulty>) -> &'static str {
    difficulty.map_or("Puzzle", Difficulty::name)
}

pub(super) fn subject(subject: &Subject) -> &str {
    match (&subject.song, subject.mode, subject.date) {
        (Some(song), ..) => &song.title,
        (None, Mode::Rhythm, _) => crate::store::UNTITLED,
        (None, Mode::Puzzle, Some(_)) => "Daily puzzle",
        _ if subject.difficulty.is_some() => "Puzzle race",
        _ => match crate::courses::ladder_version(subject.leaderboard_id) {
            Some(Version::First) => "First puzzle ladder",
            Some(Version::Second) => "Puzzle ladder",
            None => "Puzzle boards",
        },
    }
}

pub(super) fn course(course: &CourseSummary) -> &str {
    course.song.as_ref().map_or("Puzzle race", |song| &song.title)
}
