//! Text for people, written once for the game and the web pages.

mod figures;
mod matches;
mod titles;

pub use figures::{Boards, Length, Number, Percent, count, length, number, percent, tenths};
pub use matches::{ChartName, bot_strength, chart_label, match_rules};
pub use titles::{
    PRIVATE_SONG, beat_fix, course_label, course_name, course_title, import_remarks, race_label,
    race_title, song_facts, subject_label, subject_title,
};

/// The parts that are present, with a dot between them: `Hard · 118 BPM`.
pub fn line(parts: impl IntoIterator<Item = Option<String>>) -> String {
    parts.into_iter().flatten().collect::<Vec<_>>().join(" · ")
}

/// An error's message, made into a sentence.
pub fn sentence(message: &str) -> String {
    let mut rest = message.trim_end_matches('.').chars();
    let first: String = rest.next().into_iter().flat_map(char::to_uppercase).collect();
    format!("{first}{}.", rest.as_str())
}

/// What is said of a file that lacks some of its audio.
pub const CUT_SHORT: &str = "the file is cut short or damaged, and plays as far as it goes";
