//! A course that the player can choose, and the way from choosing it to playing it.

use std::fmt::{self, Display};
use std::sync::Arc;

use pulsegrid_shared::protocol::{
    CourseSummary, Date, ErrorCode, Pick, RoomCode, Ticket, Unranked,
};
use pulsegrid_shared::run::Course;
use pulsegrid_shared::{Difficulty, LeaderboardId, Millis, words};

use super::{event, one_attempt};
use crate::platform::task::{self, Task};
use crate::screens::dialog::Dialog;
use crate::screens::play::{Ghost, PracticeOptions};
use crate::screens::waiting::{then, wait_or_cancel};
use crate::screens::{Context, Go, Screen};
use crate::services::online::{Failure, RankedRun, Session, ticket_day};
use crate::services::song::Song;

/// After this long with no ticket for a one-attempt daily, the player is told what the wait may cost.
const SLOW_REPLY: Millis = Millis(2500);

/// What to play, and how.
#[derive(Clone)]
pub(crate) struct PlayRequest {
    /// How to ask the server for it. Practice has none.
    pub(crate) pick: Option<Pick>,
    /// Makes the course here, when there is no ticket. Only the server can make some.
    pub(crate) local: Option<Arc<dyn Fn() -> Course + Send + Sync>>,
    /// A person's chart, which the server may not have yet.
    pub(crate) persons_chart: Option<Course>,
    pub(crate) leaderboard: LeaderboardId,
    pub(crate) song: Option<Arc<Song>>,
    pub(crate) title: String,
    /// Which course of that title it is, such as the difficulty.
    pub(crate) label: String,
    /// Its difficulty, if it comes in several.
    pub(crate) difficulty: Option<Difficulty>,
    /// The day whose daily it was, when its ticket was taken.
    pub(crate) daily: Option<Date>,
    pub(crate) ghost: Option<Arc<Ghost>>,
    pub(crate) practice: PracticeOptions,
    /// Whether it counts only as practice although it has a pick, as a second attempt does.
    pub(crate) counts_as_practice: bool,
    /// Whether another song follows it by itself.
    pub(crate) plays_on: bool,
}

/// A run's ticket, or why it is unranked.
pub(crate) type Ranking = Result<RankedRun, String>;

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

impl PlayRequest {
    /// A request with no way to get its course yet.
    pub(crate) fn new(title: &str, label: impl Into<String>, leaderboard: LeaderboardId) -> Self {
        let (
            pick,
            local,
            persons_chart,
            song,
            difficulty,
            daily,
            ghost,
            practice,
            counts_as_practice,
        ) = Default::default();
        let (title, label) = (title.into(), label.into());
        Self {
            pick,
            local,
            persons_chart,
            leaderboard,
            song,
            title,
            label,
            difficulty,
            daily,
            ghost,
            practice,
            counts_as_practice,
            plays_on: false,
        }
    }

    /// For a course that is at hand.
    pub(crate) fn of_course(title: &str, label: impl Into<String>, course: Course) -> Self {
        let request = Self::new(title, label, course.id().into());
        Self { local: Some(Arc::new(move || course.clone())), ..request }
    }

    pub(crate) fn of_room(code: RoomCode, course: &CourseSummary, song: Option<Arc<Song>>) -> Self {
        let title = words::race_title(course, false);
        let label = words::race_label(course);
        let request = Self::new(title, label, course.leaderboard_id);
        Self { pick: Some(Pick::Room { code }), song, ..request }
    }

    /// The label, which for a daily's song says that it is one.
    pub(crate) fn full_label(&self) -> impl Display {
        let is_daily =
            self.daily.is_some() || self.pick.is_some_and(|pick| pick.as_daily().is_some());
        let prefix = if is_daily && self.song.is_some() { "Daily · " } else { "" };
        fmt::from_fn(move |out| write!(out, "{prefix}{}{}", self.label, self.practice))
    }

    /// Its chart, if a person wrote that. One from another game needs the player's agreement.
    pub(crate) fn chart_to_send(&self) -> Option<&Course> {
        let imports = &self.song.as_ref()?.imports;
        self.persons_chart.as_ref().filter(|chart| imports.may_be_sent || !imports.has(chart))
    }

    pub(crate) fn has_one_attempt(&self) -> bool {
        self.pick.is_some_and(|pick| pick.has_one_attempt())
    }

    /// Whether it is a one-attempt daily that the player has had. It is then played again with no
    /// ticket, which after midnight would be the next day's one attempt.
    fn is_repeated_attempt(&self) -> bool {
        self.has_one_attempt() && self.local.is_some()
    }

    /// Takes from a ticket where the run ranks, and whether it is for a daily.
    fn follow(&mut self, ticket: &Ticket) {
        self.leaderboard = ticket.summary.leaderboard_id;
        if self.has_one_attempt() {
            let course = ticket.course.clone();
            self.local = Some(Arc::new(move || course.clone()));
        }
        let is_daily = match self.pick {
            Some(pick) if pick.is_todays_daily() => true,
            // Today's song ranks on the daily's leaderboard however it is picked.
            Some(Pick::Song { .. } | Pick::Course { .. }) if self.song.is_some() => {
                self.leaderboard != ticket.course.id().into()
            }
            _ => false,
        };
        self.daily = is_daily.then(|| ticket_day(ticket));
    }
}

/// Gets the course and a ticket for it, and plays it alone.
pub(crate) fn play(request: PlayRequest) -> Box<dyn Screen> {
    match request.pick {
        Some(Pick::Event { practice: false, .. }) => event::ask_before_attempt(request),
        _ => play_on(request, None),
    }
}

/// `earlier` is the session of a request that got no reply. It serves while the game is offline.
pub(super) fn play_on(mut request: PlayRequest, earlier: Option<Session>) -> Box<dyn Screen> {
    let spends_attempt = request.has_one_attempt() && !request.is_repeated_attempt()
        || matches!(request.pick, Some(Pick::Event { practice: false, .. }));
    let session = move |context: &Context| match context.connection.session() {
        Ok(session) => Ok(session.clone()),
        Err(reason) => earlier.clone().ok_or(reason.to_owned()),
    };
    let (session_now, again) = (session.clone(), request.clone());
    let cancel = move |context: &Context| match session_now(context) {
        Ok(session) if spends_attempt => Go::Replace(one_attempt::no_reply(
            "the server has not answered yet",
            again.clone(),
            session,
        )),
        _ => Go::Back,
    };
    wait_or_cancel("Getting ready", cancel, move |context, progress| {
        let session = session(context);
        async move {
            let _warning = (spends_attempt && request.song.is_none()).then(|| {
                Task::spawn(async move {
                    task::sleep(SLOW_REPLY).await;
                    progress.set("No reply yet. Your clock may be running", None);
                })
            });
            let entered = enter(&request, &session).await;
            let course = match (&entered, request.local.clone()) {
                (Ok(RankedRun { ticket, .. }), _) => {
                    request.follow(ticket);
                    // The server's copy of a chart may have earlier beats, which are not in its id.
                    let own =
                        request.persons_chart.as_ref().filter(|own| own.id() == ticket.course.id());
                    Ok(own.unwrap_or(&ticket.course).clone())
                }
                (Err(_), Some(make)) => Ok(task::blocking(move || make()).await),
                (Err(reason), None) => Err(reason.to_string()),
            };
            // A stored course that the server does not vouch for may be only a part of a chart.
            request.counts_as_practice = match &entered {
                Ok(ranked) => ranked.ticket.unranked.is_some(),
                Err(NoTicket::DailyEnded) => true,
                Err(_) => {
                    let is_stored = matches!(request.pick, Some(Pick::Course { .. }));
                    request.has_one_attempt() || is_stored && request.persons_chart.is_none()
                }
            };
            let failed = match &entered {
                Err(NoTicket::Failed(failure)) => Some(failure.clone()),
                _ => None,
            };
            let may_have_begun = spends_attempt
                && matches!(failed, Some(Failure::Unreachable { .. } | Failure::Unreadable(_)));
            let ranking = match entered {
                Ok(ranked) => ranked.ticket.unranked.map_or(Ok(ranked), |it| Err(it.to_string())),
                Err(reason) => Err(reason.to_string()),
            };
            then(move |context| {
                if let Some(failure) = failed {
                    context.connection.report(&failure, context.now);
                }
                Go::Replace(match (course, ranking) {
                    (Ok(_), Ok(ranked)) if one_attempt::is_out_of_time(&ranked.ticket) => {
                        one_attempt::end_unplayed(request, ranked, context)
                    }
                    (Ok(course), ranking) => {
                        crate::screens::play::open(request, course, ranking, None, context)
                    }
                    (Err(reason), _) => match session {
                        Ok(session) if may_have_begun => {
                            one_attempt::no_reply(&reason, request, session)
                        }
                        _ => Dialog::failure("Cannot start", &reason),
                    },
                })
            })
        }
    })
}

/// Asks for a ticket, if the request can be ranked.
async fn enter(
    request: &PlayRequest,
    session: &Result<Session, String>,
) -> Result<RankedRun, NoTicket> {
    let pick = request.pick.ok_or(NoTicket::NotAsked("this is practice".into()))?;
    if request.is_repeated_attempt() {
        return Err(NoTicket::NotAsked(Unranked::NotFirst.to_string()));
    }
    if let Some(reason) = request.song.as_ref().and_then(|song| song.unranked.clone()) {
        return Err(NoTicket::NotAsked(reason));
    }
    let session = session.clone().map_err(NoTicket::NotAsked)?;
    let mut ticket = session.ticket(pick).await;
    if let (Err(failure), Some(chart)) = (&ticket, request.chart_to_send())
        && failure.code() == Some(ErrorCode::NotFound)
    {
        ticket =
            session.ticket(session.api.send_course(chart).await.map_err(NoTicket::Failed)?).await;
    }
    let ticket = ticket.map_err(NoTicket::Failed)?;
    // A daily asked for just after midnight is for a song that is not loaded.
    if ticket.course.content().song() != request.song.as_ref().map(|song| song.id) {
        return Err(NoTicket::DailyEnded);
    }
    if matches!(pick, Pick::Song { beat, .. } if beat != ticket.summary.beat) {
        return Err(NoTicket::NotAsked("this server is too old to correct the beat".into()));
    }
    if matches!(pick, Pick::Song { lanes, modifiers, .. } if (lanes, modifiers) != (ticket.summary.variant.lanes, ticket.summary.variant.modifiers))
    {
        return Err(NoTicket::NotAsked(
            "this server is too old for these lanes and modifiers".into(),
        ));
    }
    Ok(RankedRun::new(session, ticket))
}
