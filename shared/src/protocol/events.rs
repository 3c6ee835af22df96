//! Events: some courses, a time in which to play them, and combined standings.

use serde::{Deserialize, Serialize};

use super::{CourseSummary, Cursor, Pick, Player, PlayerName, Song};
use crate::audio::BeatFix;
use crate::run::{Mode, Variant};
use crate::{CourseId, Difficulty, EventId, LaneCount, LeaderboardId, PlayerId, Timestamp, words};

/// An event's name: enough for a series, its number and its round.
pub const EVENT_NAME_CHARS: usize = 60;
/// The courses of one event: a tournament's whole pool.
pub const EVENT_COURSES: usize = 16;

/// The points for a flawless run of an event's course.
pub const COURSE_WORTH: u32 = 1_000_000;
/// The same in a season, for each of a day's courses and for each of a weekly's.
pub const SEASON_DAILY_WORTH: u32 = 10_000;
pub const SEASON_WEEKLY_WORTH: u32 = 20_000;
/// Where players choose a difficulty, each is worth this percentage. A clean run then beats a
/// ragged one that is a step harder, and a beginner's points stay within sight of an expert's.
pub const DIFFICULTY_PERCENT: [u32; 5] = [60, 70, 80, 90, 100];

/// The reply to `GET /events`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct EventList {
    /// Those under way, then those to come, and then those that are over, the latest first.
    pub events: Vec<EventSummary>,
    /// Whether the player who asked may make one.
    pub may_organise: bool,
    /// The server's clock.
    pub now: Timestamp,
}

/// Who made an event, and what of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
pub enum EventKind {
    /// The server's own, from Monday to Sunday.
    Weekly,
    /// A month's dailies and weeklies, added up. It has no courses of its own.
    Season,
    /// One that a player made.
    #[serde(other)]
    Custom,
}

impl EventKind {
    pub const fn name(self) -> &'static str {
        match self {
            Self::Weekly => "Weekly",
            Self::Season => "Season",
            Self::Custom => "Event",
        }
    }
}

/// How far an event has got.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
pub enum EventPhase {
    Open,
    /// It has ended, but runs that began in time may still arrive.
    Closing,
    /// Its courses are still secret.
    Upcoming,
    /// Its standings are final.
    Over,
}

/// An event, without its courses.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct EventSummary {
    pub id: EventId,
    pub name: String,
    pub kind: EventKind,
    pub starts_at: Timestamp,
    pub ends_at: Timestamp,
    pub phase: EventPhase,
    /// Whether it is only for those who have its link.
    pub is_private: bool,
    pub organiser: Option<Player>,
    pub course_count: u8,
    /// How many people are in its standings.
    pub entrants: u32,
    /// The first of them, once anyone has points. In a tie, it is the one who had those first.
    pub leader: Option<PlayerName>,
    pub is_lead_shared: bool,
}

impl EventSummary {
    /// What comes before its leader's name.
    pub fn lead_words(&self) -> &'static str {
        match (self.phase == EventPhase::Over, self.is_lead_shared) {
            (true, true) => "won in a tie by",
            (true, false) => "won by",
            (false, true) => "led in a tie by",
            (false, false) => "led by",
        }
    }
}

/// The reply to `GET /events/{id}` and `POST /events`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct EventDetails {
    #[serde(flatten)]
    pub summary: EventSummary,
    /// The server's clock.
    pub now: Timestamp,
    /// Empty until it opens.
    pub courses: Vec<EventCourse>,
    /// The difficulties that have standings of their own.
    pub divisions: Vec<Difficulty>,
    /// What each of an entry's `parts` is for. Empty until it opens.
    pub parts: Vec<String>,
    /// Where the player who asked stands among everyone.
    pub own: Option<StandingsEntry>,
}

impl EventDetails {
    /// How its points and divisions work, in a sentence or two.
    pub fn rules(&self) -> String {
        let [course, daily, weekly] =
            [COURSE_WORTH, SEASON_DAILY_WORTH, SEASON_WEEKLY_WORTH].map(words::number);
        let points = match self.summary.kind {
            EventKind::Season => format!(
                "Each daily is worth up to {daily} points, and each course of a weekly {weekly}."
            ),
            _ => format!("Your best run of each course counts, for up to {course} points."),
        };
        if self.divisions.is_empty() {
            return points;
        }
        format!(
            "{points} Easy earns {}% of that, and Master all of it. Your division is the hardest \
             difficulty that counts for you.",
            DIFFICULTY_PERCENT[0]
        )
    }
}

/// One of an event's courses. A player's best run of it counts, whichever way they chose to play it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct EventCourse {
    pub mode: Mode,
    pub song: Option<Song>,
    /// It has the default `lanes` if there is a choice of them.
    #[serde(default, skip_serializing_if = "Variant::is_standard")]
    pub variant: Variant,
    #[serde(default, skip_serializing_if = "BeatFix::is_as_heard")]
    pub beat: BeatFix,
    /// The lanes that it can be played on.
    pub lanes: Vec<LaneCount>,
    /// One for each difficulty, easiest first, or else just one.
    pub leaderboards: Vec<EventLeaderboard>,
    /// How many runs of it a player may start, at all difficulties together. `None` for any number.
    pub attempts: Option<u8>,
    /// How many the player who asked has started.
    #[serde(default)]
    pub attempts_used: u32,
}

/// Where the runs of an event's course rank, at one difficulty.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct EventLeaderboard {
    pub id: LeaderboardId,
    pub difficulty: Option<Difficulty>,
    /// The points for a flawless run.
    pub worth: u32,
    /// The best score here of the player who asked.
    pub score: Option<u32>,
}

impl EventCourse {
    /// Its song's title, or else what its mode's courses are called.
    pub fn title(&self) -> &str {
        self.song.as_ref().map_or(self.mode.titles().other, |song| &song.title)
    }

    /// How it is played with these choices: `Hard · 4 lanes`.
    pub fn label(&self, difficulty: Option<Difficulty>, lanes: LaneCount) -> String {
        let variant = Variant { lanes, ..self.variant.clone() };
        let bare = CourseSummary::bare(CourseId([0; _]), self.mode);
        words::course_label(&CourseSummary { difficulty, variant, beat: self.beat, ..bare })
    }

    /// The ways that it can be played: `Any difficulty · 4, 6 or 8 lanes`.
    pub fn description(&self) -> String {
        let only = match &self.leaderboards[..] {
            [only] => Some(only.difficulty),
            _ => None,
        };
        let label = self.label(only.flatten(), self.variant.lanes);
        let label = match only {
            Some(_) => label,
            None => label.replacen(self.mode.name(), "Any difficulty", 1),
        };
        words::line([Some(label), (self.lanes.len() > 1).then(|| "4, 6 or 8 lanes".into())])
    }

    /// `None` if there is no limit.
    pub fn attempts_left(&self) -> Option<u32> {
        self.attempts.map(|allowed| u32::from(allowed).saturating_sub(self.attempts_used))
    }
}

/// The body of `POST /events`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct NewEvent {
    pub name: String,
    /// At once, by default.
    pub starts_at: Option<Timestamp>,
    pub ends_at: Timestamp,
    /// For each song; any number by default. Boards always have one.
    pub attempts: Option<u8>,
    #[serde(default)]
    pub is_private: bool,
    pub courses: Vec<NewEventCourse>,
}

/// One course of a [`NewEvent`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum NewEventCourse {
    /// A new song at every difficulty and on any lanes, or new boards. Not even the organiser sees
    /// it beforehand.
    Fresh { mode: Mode },
    /// A chart, by a `song` or `course` pick. Only a `song` can leave players a choice.
    Picked {
        pick: Pick,
        #[serde(default)]
        any_difficulty: bool,
        #[serde(default)]
        any_lanes: bool,
    },
}

/// A page of players by their points: an event's standings, or the ranking by skill.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Standings {
    /// The most points first.
    pub entries: Vec<StandingsEntry>,
    /// How many players the league has in them.
    pub total: u32,
    /// The entry of the player who asked, if they have one.
    pub own: Option<StandingsEntry>,
    /// Send it as `before` for the page above, if there is one.
    pub previous: Option<Cursor>,
    /// Send it as `after` for the page below, if there is one.
    pub next: Option<Cursor>,
}

/// One player's place in some [`Standings`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct StandingsEntry {
    /// One more than the number of players with more points, so equal points share a rank.
    pub rank: u32,
    pub name: PlayerName,
    pub points: u32,
    pub player_id: PlayerId,
    /// In an event, the hardest difficulty among the runs that count for them.
    pub division: Option<Difficulty>,
    /// In an event, the points from each of its `parts`; `null` for one that they have not played.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub parts: Vec<Option<u32>>,
}

/// A place among the first three of an event that is over, or the first of one of its divisions.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Award {
    pub event: EventId,
    pub name: String,
    pub ended_at: Timestamp,
    /// `None` for a place among everyone.
    pub division: Option<Difficulty>,
    pub rank: u32,
    pub points: u32,
}

impl Award {
    /// `Winner`, `Second`, or `Winner on Hard`.
    pub fn title(&self) -> String {
        match (self.division, self.rank) {
            (Some(division), _) => format!("Winner on {}", division.name()),
            (None, 1) => "Winner".into(),
            (None, 2) => "Second".into(),
            (None, _) => "Third".into(),
        }
    }
}

impl EventSummary {
    /// `Ends in 2 days 5 hours`, `Opens in 12 minutes`, `Counting the last runs` or `Final`.
    pub fn status(&self, now: Timestamp) -> String {
        match self.phase {
            EventPhase::Upcoming => format!("Opens in {}", time_until(self.starts_at, now)),
            EventPhase::Open => format!("Ends in {}", time_until(self.ends_at, now)),
            EventPhase::Closing => "Counting the last runs".into(),
            EventPhase::Over => "Final".into(),
        }
    }
}

/// In its two largest units, rounded up to a whole minute.
pub fn time_until(end: Timestamp, now: Timestamp) -> String {
    let minutes =
        u32::try_from(end.0.saturating_sub(now.0).max(1).cast_unsigned().div_ceil(60_000));
    let minutes = minutes.unwrap_or(u32::MAX);
    let units =
        [(minutes / (24 * 60), "day"), (minutes / 60 % 24, "hour"), (minutes % 60, "minute")];
    let largest = units.into_iter().skip_while(|&(count, _)| count == 0).take(2);
    let shown = largest.filter(|&(count, _)| count > 0);
    shown.map(|(count, unit)| words::count(count, unit)).collect::<Vec<_>>().join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_wait_is_told_in_its_two_largest_units() {
        let wait = |seconds: i64| time_until(Timestamp(seconds * 1000), Timestamp(0));
        assert_eq!(wait(-5), "1 minute");
        assert_eq!(wait(61), "2 minutes");
        assert_eq!(wait(3600), "1 hour");
        assert_eq!(wait(86_400 + 60), "1 day");
        assert_eq!(wait(40 * 86_400 + 2 * 3600 + 60), "40 days 2 hours");
    }
}
