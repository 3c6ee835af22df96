//! Numbers and times as people read them.

use std::fmt::{self, Display};

use pulsegrid_shared::Millis;
use pulsegrid_shared::audio::BeatFix;
use pulsegrid_shared::rhythm::Difficulty;

/// `1,000,000`. This and its like are for what is drawn during a run, since they allocate nothing.
pub(crate) struct Number(pub(crate) u32);
/// `98.75%`, from hundredths of a percent.
pub(crate) struct Percent(pub(crate) u16);
/// `3:07`, or `5:03:07` from an hour up.
pub(crate) struct Length(pub(crate) Millis);

impl Display for Number {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self.0 / 1000 {
            0 => write!(out, "{}", self.0),
            thousands => write!(out, "{},{:03}", Self(thousands), self.0 % 1000),
        }
    }
}

impl Display for Percent {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}.{:02}%", self.0 / 100, self.0 % 100)
    }
}

impl Display for Length {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let seconds = self.0.0.max(0) / 1000;
        match seconds / 3600 {
            0 => write!(out, "{}:{:02}", seconds / 60, seconds % 60),
            hours => write!(out, "{hours}:{:02}:{:02}", seconds / 60 % 60, seconds % 60),
        }
    }
}

/// `1 board`, or `3 boards`.
pub(crate) struct Boards(pub(crate) u32);

impl fmt::Display for Boards {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{} board{}", self.0, if self.0 == 1 { "" } else { "s" })
    }
}

pub(crate) fn number(value: u32) -> String {
    Number(value).to_string()
}

pub(crate) fn percent(hundredths: u16) -> String {
    Percent(hundredths).to_string()
}

pub(crate) fn length(time: Millis) -> String {
    Length(time).to_string()
}

/// What sets a chart on a corrected beat apart from the song's usual one.
pub(crate) fn beat_fix(fix: BeatFix) -> Option<&'static str> {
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
pub(crate) fn chart_name(difficulty: Difficulty, fix: BeatFix) -> String {
    let name = difficulty.name();
    beat_fix(fix).map_or(name.into(), |fix| format!("{name} · {fix}"))
}

/// `Outrun · 118 BPM · 2:31`
pub(crate) fn song_facts(byline: &str, milli_bpm: u32, duration: Millis) -> String {
    let facts = match (milli_bpm + 500) / 1000 {
        0 => format!("no beat · {}", length(duration)),
        bpm => format!("{bpm} BPM · {}", length(duration)),
    };
    if byline.is_empty() { facts } else { format!("{byline} · {facts}") }
}

/// An error's message, made into a sentence.
pub(crate) fn sentence(message: &str) -> String {
    let mut rest = message.trim_end_matches('.').chars();
    let first: String = rest.next().into_iter().flat_map(char::to_uppercase).collect();
    format!("{first}{}.", rest.as_str())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn figures_keep_their_zeros() {
        assert_eq!([0, 999, 7_005, 1_000_000].map(number), ["0", "999", "7,005", "1,000,000"]);
        assert_eq!([5, 10_000].map(percent), ["0.05%", "100.00%"]);
        assert_eq!([-5, 67_900, 3_607_000].map(Millis).map(length), ["0:00", "1:07", "1:00:07"]);
    }
}
