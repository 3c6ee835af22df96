//! A course that the player can choose, and the way from choosing it to playing it.

use std::fmt::{self, Display};
use std::sync::Arc;

use pulsegrid_shared::protocol::{
    CourseSummary, Date, Pick, RoomCode, Ticket, Unranked, ladder_leaderboard,
};
use pulsegrid_shared::puzzle::{BoardSet, Level, Timing};
use pulsegrid_shared::rhythm::{Chart, Difficulty};
use pulsegrid_shared::run::Course;
use pulsegrid_shared::{LeaderboardId, Millis, Seed};

use super::{Purpose, daily_puzzle, race};
use crate::game::Context;
use crate::ghost::Ghost;
use crate::online::{Entrant, Failure, Session, ticket_day};
use crate::platform::task::Task;
use crate::platform::{self, task};
use crate::screens::dialog::Dialog;
use crate::screens::play::Drill;
use crate::screens::waiting::{then, wait_or_cancel};
use crate::screens::{Go, Screen, play};
use crate::song::Song;
use crate::ui::format;

/// After this long with no daily puzzle, the player is told what the wait may cost.
const SLOW_REPLY: Millis = Millis(2500);

#[derive(Clone)]
pub(in crate::screens) struct Offer {
    /// How to ask the server for it. Practice has none.
    pub(in crate::screens) pick: Option<Pick>,
    /// Makes the course here, when there is no ticket. Only the server can make some.
    pub(super) local: Option<Arc<dyn Fn() -> Course + Send + Sync>>,
    pub(in crate::screens) leaderboard: LeaderboardId,
    pub(in crate::screens) song: Option<Arc<Song>>,
    pub(in crate::screens) title: String,
    /// Which course of that title it is, such as the difficulty.
    pub(in crate::screens) label: String,
    /// Of a chart.
    pub(in crate::screens) difficulty: Option<Difficulty>,
    /// The day whose daily it was, when its ticket was taken.
    pub(in crate::screens) daily: Option<Date>,
    pub(in crate::screens) ghost: Option<Arc<Ghost>>,
    pub(in crate::screens) drill: Drill,
    /// Whether it counts only as practice although it has a pick, as the daily puzzle does a second time.
    pub(in crate::screens) is_rehearsal: bool,
}

/// A run's ticket, or why it is unranked.
pub(in crate::screens) type Ranking = Result<Entrant, String>;

/// Why a run has no ticket.
#[derive(thiserror::Error, Debug)]
enum NoTicket {
    #[error(transparent)]
    Failed(Failure),
    #[error("this daily has ended")]
    DailyEnded,
    /// None was asked for, for this reason.
    #[error("{0}")]
    NotAsked(String),
}

impl Offer {
    pub(in crate::screens) fn of_chart(song: &Arc<Song>, chart: Chart) -> Self {
        let (difficulty, seed) = (chart.difficulty(), chart.seed());
        let course = Course::from(chart);
        let name = format::chart_name(difficulty, song.beat());
        Self {
            pick: Some(Pick::Song { song: song.id, difficulty, seed, beat: song.beat() }),
            leaderboard: course.id().into(),
            local: Some(Arc::new(move || course.clone())),
            song: Some(Arc::clone(song)),
            title: song.title.clone(),
            difficulty: Some(difficulty),
            daily: None,
            ghost: None,
            drill: Drill::default(),
            is_rehearsal: false,
            label: if seed == Seed(0) { name } else { format!("{name} · seed {seed}") },
        }
    }

    pub(in crate::screens) fn of_room(
        code: RoomCode,
        course: &CourseSummary,
        song: Option<Arc<Song>>,
    ) -> Self {
        let (title, label) = crate::screens::races::describe(course, false);
        let title = title.into();
        let (pick, leaderboard) = (Some(Pick::Room { code }), course.leaderboard_id);
        Self {
            pick,
            local: None,
            daily: None,
            leaderboard,
            song,
            title,
            label,
            difficulty: course.difficulty.filter(|_| course.song.is_some()),
            ghost: None,
            drill: Drill::default(),
            is_rehearsal: false,
        }
    }

    pub(in crate::screens) fn ladder() -> Self {
        Self {
            pick: Some(Pick::Ladder),
            label: "Ladder".into(),
            ..Self::practice(Level::FIRST, Timing::Timed, None)
        }
    }

    /// Taking this spends the day's one attempt, so [`daily_puzzle`] alone does, after asking.
    pub(super) fn daily_puzzle() -> Self {
        Self {
            pick: Some(Pick::DailyPuzzle),
            local: None,
            label: "Daily set".into(),
            ..Self::ladder()
        }
    }

    pub(in crate::screens) fn past_daily_puzzle(date: Date) -> Self {
        Self {
            pick: Some(Pick::PastDaily { date, difficulty: None }),
            label: format!("Daily set of {date}"),
            ..Self::daily_puzzle()
        }
    }

    pub(in crate::screens) fn puzzle_race() -> Self {
        Self { pick: Some(Pick::PuzzleRace), local: None, ..Self::ladder() }
    }

    /// Boards that no server knows of.
    pub(in crate::screens) fn unranked(course: Course, label: String) -> Self {
        Self {
            leaderboard: course.id().into(),
            local: Some(Arc::new(move || course.clone())),
            label,
            ..Self::practice(Level::FIRST, Timing::Timed, None)
        }
    }

    /// With no `seed`, each run has a fresh one.
    pub(in crate::screens) fn practice(first: Level, timing: Timing, seed: Option<Seed>) -> Self {
        let fresh = move || {
            let seed = seed.unwrap_or_else(|| Seed(platform::random()));
            BoardSet::practice(first, seed, timing).into()
        };
        Self {
            pick: None,
            local: Some(Arc::new(fresh)),
            leaderboard: ladder_leaderboard(),
            song: None,
            title: "Puzzle".into(),
            label: "Practice".into(),
            difficulty: None,
            daily: None,
            ghost: None,
            drill: Drill::default(),
            is_rehearsal: false,
        }
    }

    /// The label, which for a daily's song says that it is one.
    pub(in crate::screens) fn full_label(&self) -> impl Display {
        let is_daily = self.daily.is_some()
            || matches!(self.pick, Some(Pick::Daily { .. } | Pick::PastDaily { .. }));
        let prefix = if is_daily && self.song.is_some() { "Daily · " } else { "" };
        fmt::from_fn(move |out| write!(out, "{prefix}{}", self.label))
    }

    /// Whether it is a daily's set whose boards the player has had. They are then played again with
    /// no ticket, which after midnight would be the next day's one attempt.
    fn is_repeated_daily_puzzle(&self) -> bool {
        self.pick == Some(Pick::DailyPuzzle) && self.local.is_some()
    }

    /// Takes from a ticket where the run ranks, and whether it is for a daily.
    fn follow(&mut self, ticket: &Ticket) {
        self.leaderboard = ticket.summary.leaderboard_id;
        let is_daily = match self.pick {
            Some(Pick::Daily { .. }) => true,
            Some(Pick::DailyPuzzle) => {
                let course = ticket.course.clone();
                self.local = Some(Arc::new(move || course.clone()));
                true
            }
            // Today's song ranks on the daily's leaderboard however it is picked.
            Some(Pick::Song { .. } | Pick::Course { .. }) if self.song.is_some() => {
                self.leaderboard != ticket.course.id().into()
            }
            _ => false,
        };
        self.daily = is_daily.then(|| ticket_day(ticket));
    }
}

pub(crate) fn practise(first: Level, seed: Seed) -> Box<dyn Screen> {
    take(Offer::practice(first, Timing::Timed, Some(seed)), Purpose::Solo)
}

/// Plays an offer, or takes it to a room.
pub(in crate::screens) fn take(offer: Offer, purpose: Purpose) -> Box<dyn Screen> {
    match offer.pick.filter(|_| purpose.is_race()) {
        Some(pick) => race::propose(pick, offer.song),
        None => play_alone(offer, None),
    }
}

/// `earlier` is the session of a request that got no reply. It serves while the game is offline.
pub(super) fn play_alone(mut offer: Offer, earlier: Option<Session>) -> Box<dyn Screen> {
    let spends_attempt = offer.pick == Some(Pick::DailyPuzzle) && !offer.is_repeated_daily_puzzle();
    let session = move |context: &Context| match context.connection.session() {
        Ok(session) => Ok(session.clone()),
        Err(reason) => earlier.clone().ok_or(reason.to_owned()),
    };
    let session_now = session.clone();
    let cancel = move |context: &Context| match session_now(context) {
        Ok(session) if spends_attempt => {
            Go::Replace(daily_puzzle::no_reply("the server has not answered yet", session))
        }
        _ => Go::Back,
    };
    wait_or_cancel("Getting ready", cancel, move |context, progress| {
        let session = session(context);
        async move {
            let _warning = spends_attempt.then(|| {
                Task::spawn(async move {
                    task::sleep(SLOW_REPLY).await;
                    progress.set("No reply yet. Your clock may be running", None);
                })
            });
            let entered = enter(&offer, &session).await;
            let course = match (&entered, offer.local.clone()) {
                (Ok(Entrant { ticket, .. }), _) => {
                    offer.follow(ticket);
                    Ok(ticket.course.clone())
                }
                (Err(_), Some(make)) => Ok(task::blocking(move || make()).await),
                (Err(reason), None) => Err(reason.to_string()),
            };
            // A stored course that the server does not vouch for may be only a part of a chart.
            offer.is_rehearsal = match &entered {
                Ok(entrant) => entrant.ticket.unranked.is_some(),
                Err(NoTicket::DailyEnded) => true,
                Err(_) => matches!(offer.pick, Some(Pick::Course { .. } | Pick::DailyPuzzle)),
            };
            let failed = match &entered {
                Err(NoTicket::Failed(failure)) => Some(failure.clone()),
                _ => None,
            };
            let may_have_begun = spends_attempt
                && matches!(failed, Some(Failure::Unreachable { .. } | Failure::Unreadable(_)));
            let ranking = match entered {
                Ok(entrant) => {
                    entrant.ticket.unranked.map_or(Ok(entrant), |it| Err(it.to_string()))
                }
                Err(reason) => Err(reason.to_string()),
            };
            then(move |context| {
                if let Some(failure) = failed {
                    context.connection.report(&failure, context.now);
                }
                Go::Replace(match (course, ranking) {
                    (Ok(_), Ok(entrant)) if daily_puzzle::is_out_of_time(&entrant.ticket) => {
                        daily_puzzle::end_unplayed(offer, entrant, context)
                    }
                    (Ok(course), ranking) => play::open(offer, course, ranking, None, context),
                    (Err(reason), _) => match session {
                        Ok(session) if may_have_begun => daily_puzzle::no_reply(&reason, session),
                        _ => Dialog::failure("Cannot start", &reason),
                    },
                })
            })
        }
    })
}

/// Asks for a ticket, if the offer can be ranked.
async fn enter(offer: &Offer, session: &Result<Session, String>) -> Result<Entrant, NoTicket> {
    let pick = offer.pick.ok_or(NoTicket::NotAsked("this is practice".into()))?;
    if offer.is_repeated_daily_puzzle() {
        return Err(NoTicket::NotAsked(Unranked::NotFirst.to_string()));
    }
    if let Some(reason) = offer.song.as_ref().and_then(|song| song.unranked.clone()) {
        return Err(NoTicket::NotAsked(reason));
    }
    let session = session.clone().map_err(NoTicket::NotAsked)?;
    let ticket = session.ticket(pick).await.map_err(NoTicket::Failed)?;
    // A daily asked for just after midnight is for a song that is not loaded.
    if ticket.course.content().song() != offer.song.as_ref().map(|song| song.id) {
        return Err(NoTicket::DailyEnded);
    }
    if matches!(pick, Pick::Song { beat, .. } if beat != ticket.summary.beat) {
        return Err(NoTicket::NotAsked("this server is too old to correct the beat".into()));
    }
    Ok(Entrant::new(session, ticket))
}
