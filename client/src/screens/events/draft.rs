//! An event that is being put together. It outlasts its form, which closes while a song is chosen.

use pulsegrid_shared::protocol::{Date, NewEvent, NewEventCourse, Pick};
use pulsegrid_shared::{Timestamp, words};

const MINUTE: i64 = 60 * 1000;

/// How long an event may last, each with its minutes.
pub(super) const LENGTHS: [(&str, i64); 13] = [
    ("15 minutes", 15),
    ("30 minutes", 30),
    ("1 hour", 60),
    ("2 hours", 2 * 60),
    ("3 hours", 3 * 60),
    ("6 hours", 6 * 60),
    ("12 hours", 12 * 60),
    ("1 day", 24 * 60),
    ("2 days", 2 * 24 * 60),
    ("3 days", 3 * 24 * 60),
    ("1 week", 7 * 24 * 60),
    ("2 weeks", 14 * 24 * 60),
    ("4 weeks", 28 * 24 * 60),
];
pub(super) const ATTEMPTS: [Option<u8>; 6] = [None, Some(1), Some(2), Some(3), Some(5), Some(10)];
/// The days from today on which an event may open, and the half hours of each.
pub(super) const DAYS: usize = 60;
pub(super) const HALF_HOURS: usize = 48;

/// What the organiser has chosen so far.
pub(crate) struct Draft {
    pub(super) name: String,
    /// `None` to open at once.
    pub(super) day: Option<Date>,
    pub(super) half_hour: usize,
    /// Of [`LENGTHS`], and of [`ATTEMPTS`].
    pub(super) length: usize,
    pub(super) attempts: usize,
    pub(super) is_private: bool,
    pub(super) courses: Vec<DraftCourse>,
}

/// One of a draft's courses.
pub(super) struct DraftCourse {
    pub(super) course: NewEventCourse,
    pub(super) title: String,
    /// The chart that was picked, such as `Hard · 4 lanes`.
    pub(super) label: String,
    /// Whether its song is the organiser's own file, which only a private event may have.
    pub(super) is_personal: bool,
}

impl Default for Draft {
    fn default() -> Self {
        let (name, day, is_private, courses) = Default::default();
        Self { name, day, half_hour: 38, length: 7, attempts: 0, is_private, courses }
    }
}

impl Draft {
    pub(super) fn starts_at(&self) -> Option<Timestamp> {
        self.day.map(|day| Timestamp(day.start().0 + 30 * MINUTE * self.half_hour as i64))
    }

    pub(super) fn must_be_private(&self) -> bool {
        self.courses.iter().any(|course| course.is_personal)
    }

    /// `now` is the server's time. The error says what is still to be done.
    pub(super) fn request(&self, now: Timestamp) -> Result<NewEvent, &'static str> {
        let starts_at = self.starts_at();
        if self.name.is_empty() {
            return Err("give the event a name");
        } else if self.courses.is_empty() {
            return Err("add at least one course");
        } else if starts_at.is_some_and(|start| start < now) {
            return Err("that opening time has passed");
        }
        Ok(NewEvent {
            name: self.name.clone(),
            starts_at,
            ends_at: Timestamp(starts_at.unwrap_or(now).0 + MINUTE * LENGTHS[self.length].1),
            attempts: ATTEMPTS[self.attempts],
            is_private: self.is_private || self.must_be_private(),
            courses: self.courses.iter().map(|it| it.course).collect(),
        })
    }
}

impl DraftCourse {
    /// Whether players may choose its difficulty and its lanes, if the organiser has a say in that.
    pub(super) fn freedoms(&mut self) -> Option<(&mut bool, &mut bool)> {
        match &mut self.course {
            NewEventCourse::Picked { pick: Pick::Song { .. }, any_difficulty, any_lanes } => {
                Some((any_difficulty, any_lanes))
            }
            _ => None,
        }
    }

    /// How it will be played.
    pub(super) fn description(&self) -> String {
        match self.course {
            NewEventCourse::Picked {
                pick: Pick::Song { difficulty, lanes, modifiers, .. },
                any_difficulty,
                any_lanes,
            } => words::line([
                Some(if any_difficulty { "Any difficulty" } else { difficulty.name() }.into()),
                Some(if any_lanes { "any lanes".into() } else { format!("{lanes} lanes") }),
                (modifiers.rate() != Default::default()).then(|| modifiers.rate().to_string()),
                modifiers.is_mirrored().then(|| "mirror".into()),
            ]),
            _ => self.label.clone(),
        }
    }
}
