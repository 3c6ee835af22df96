//! What songs, courses and leaderboards are called.
//!
//! A course has a title, which is usually its song's, and a label, which tells it from the other
//! courses with that title.

use super::{count, length, line};
use crate::audio::BeatFix;
use crate::import::LeftOut;
use crate::protocol::{CourseSummary, Subject, ladder_title};
use crate::run::{Course, Variant};
use crate::{Difficulty, Millis};

/// The title of a player's file, for those who may not know its own.
pub const PRIVATE_SONG: &str = "A player’s own song";

/// What sets a chart on a corrected beat apart from the song's usual one.
pub fn beat_fix(fix: BeatFix) -> Option<&'static str> {
    match fix {
        BeatFix::AsHeard => None,
        BeatFix::Shifted => Some("shifted beat"),
        BeatFix::Half => Some("half tempo"),
        BeatFix::HalfShifted => Some("half tempo, shifted"),
        BeatFix::Double => Some("double tempo"),
        BeatFix::DoubleShifted => Some("double tempo, shifted"),
    }
}

/// `Hard`, or `Hard · shifted beat`
fn chart_name(difficulty: Difficulty, fix: BeatFix) -> String {
    let name = difficulty.name();
    beat_fix(fix).map_or(name.into(), |fix| format!("{name} · {fix}"))
}

/// `Left out: 12 mines, scroll effects · 2 slips mended`, if an import changed anything.
pub fn import_remarks(left_out: LeftOut, mended: u32) -> Option<String> {
    let parts = [
        (left_out.mines > 0).then(|| count(left_out.mines, "mine")),
        left_out.key_sounds.then(|| "key sounds".into()),
        left_out.scroll_effects.then(|| "scroll effects".into()),
    ];
    let parts = parts.into_iter().flatten().reduce(|first, next| format!("{first}, {next}"));
    let mended = (mended > 0).then(|| format!("{} mended", count(mended, "slip")));
    Some(line([parts.map(|parts| format!("Left out: {parts}")), mended]))
        .filter(|it| !it.is_empty())
}

/// `Outrun · 118 BPM · 2:31`
pub fn song_facts(byline: &str, milli_bpm: u32, duration: Millis) -> String {
    let facts = match (milli_bpm + 500) / 1000 {
        0 => format!("no beat · {}", length(duration)),
        bpm => format!("{bpm} BPM · {}", length(duration)),
    };
    if byline.is_empty() { facts } else { format!("{byline} · {facts}") }
}

/// The title of a room's or a race's course: its song's, or `Puzzle race`.
pub fn course_title(course: &CourseSummary) -> &str {
    match &course.song {
        Some(song) => &song.title,
        None if course.mode.has_song() => PRIVATE_SONG,
        None => course.mode.titles().race,
    }
}

/// `Hard`, `Insane by Ann · 4 lanes · 1.3× · mirror`, or with nothing else to say, `Puzzle`.
pub fn course_label(course: &CourseSummary) -> String {
    label(course.mode.name(), course.difficulty, course.beat, &course.variant)
}

/// The label of a course that comes with no summary, such as a replay's.
pub fn course_name(course: &Course) -> String {
    let difficulty = course.content().generated_from().map(|(difficulty, _)| difficulty);
    label(course.mode().name(), difficulty, BeatFix::AsHeard, &course.variant())
}

/// The title of a room's next course. If `is_fresh`, each race gets a new one: `A new song`.
pub fn race_title(course: &CourseSummary, is_fresh: bool) -> &str {
    if is_fresh { course.mode.titles().race } else { course_title(course) }
}

/// As [`course_label`], but with `Three new boards` in place of the mode's name.
pub fn race_label(course: &CourseSummary) -> String {
    label(course.mode.race_label(), course.difficulty, course.beat, &course.variant)
}

/// A leaderboard's title: its song's, `Daily puzzle`, `Puzzle ladder` and so on.
pub fn subject_title(subject: &Subject) -> &str {
    let titles = subject.mode.titles();
    match &subject.song {
        Some(song) => &song.title,
        None if subject.date.is_some() => titles.daily,
        // Without a song, only a quick match gives a course a difficulty.
        None if subject.difficulty.is_some() && !subject.mode.has_song() => titles.race,
        None => ladder_title(subject.leaderboard_id).unwrap_or(titles.other),
    }
}

/// The label of a leaderboard's course, as in [`course_label`].
pub fn subject_label(subject: &Subject) -> String {
    label(subject.mode.name(), subject.difficulty, BeatFix::AsHeard, &subject.variant)
}

fn label(
    fallback: &str,
    difficulty: Option<Difficulty>,
    fix: BeatFix,
    variant: &Variant,
) -> String {
    let name = match (&variant.credit, difficulty) {
        (Some(credit), _) if credit.author().is_empty() => credit.name().into(),
        (Some(credit), _) => format!("{} by {}", credit.name(), credit.author()),
        (None, Some(difficulty)) => chart_name(difficulty, fix),
        (None, None) => fallback.into(),
    };
    let rate = variant.modifiers.rate();
    line([
        Some(name),
        (!variant.lanes.is_default()).then(|| format!("{} lanes", variant.lanes)),
        (rate != Default::default()).then(|| rate.to_string()),
        variant.modifiers.is_mirrored().then(|| "mirror".into()),
    ])
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::protocol::ladder_leaderboard;
    use crate::run::{Credit, Mode, Modifiers};
    use crate::{CourseId, LeaderboardId};

    #[test]
    fn a_label_says_what_sets_its_course_apart() {
        let mut course = CourseSummary::bare(CourseId([0; 16]), Mode::Rhythm);
        (course.difficulty, course.beat) = (Some(Difficulty::ALL[2]), BeatFix::Half);
        assert_eq!(course_label(&course), "Hard · half tempo");
        course.variant = Variant {
            lanes: crate::LaneCount::FOUR,
            credit: Credit::new("Insane", "Ann").ok(),
            modifiers: Modifiers::new(130.try_into().unwrap(), true).unwrap(),
        };
        assert_eq!(course_label(&course), "Insane by Ann · 4 lanes · 1.3× · mirror");
        let boards = CourseSummary::bare(course.id, Mode::Puzzle);
        assert_eq!([course_label(&boards), race_label(&boards)], ["Puzzle", "Three new boards"]);
    }

    #[test]
    fn a_leaderboard_with_no_song_is_named_by_its_mode() {
        let title = |mode, leaderboard_id, difficulty, date| {
            let (variant, song, pick) = (Variant::default(), None, None);
            let subject = Subject { leaderboard_id, mode, difficulty, variant, song, date, pick };
            subject_title(&subject).to_owned()
        };
        let (id, hard) = (LeaderboardId([0; 16]), Some(Difficulty::ALL[2]));
        assert_eq!(title(Mode::Rhythm, id, hard, None), PRIVATE_SONG);
        assert_eq!(title(Mode::Rhythm, id, None, None), PRIVATE_SONG);
        assert_eq!(title(Mode::Puzzle, id, None, "2031-01-31".parse().ok()), "Daily puzzle");
        assert_eq!(title(Mode::Puzzle, id, hard, None), "Puzzle race");
        assert_eq!(title(Mode::Puzzle, ladder_leaderboard(), None, None), "Puzzle ladder");
        assert_eq!(title(Mode::Puzzle, id, None, None), "Puzzle boards");
    }
}
