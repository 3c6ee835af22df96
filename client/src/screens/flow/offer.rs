//! From a chosen course to a run of it.

use std::sync::Arc;

use pulsegrid_shared::LeaderboardId;
use pulsegrid_shared::protocol::{CourseSummary, Pick, RoomCode, Ticket};
use pulsegrid_shared::rhythm::{Chart, Difficulty};
use pulsegrid_shared::run::Course;

use super::{Purpose, race};
use crate::online::Session;
use crate::screens::waiting::{then, wait_for};
use crate::screens::{Go, Screen, play};
use crate::song::Song;

/// A course that the player can choose.
#[derive(Clone)]
pub(in crate::screens) struct Offer {
    /// How to ask the server for it.
    pub(in crate::screens) pick: Pick,
    /// What to play when the server gives no ticket.
    pub(in crate::screens) course: Course,
    pub(in crate::screens) leaderboard: LeaderboardId,
    pub(in crate::screens) song: Option<Arc<Song>>,
    pub(in crate::screens) title: String,
    /// Which course of that title it is, such as the difficulty.
    pub(in crate::screens) label: String,
}

/// Where a run will be sent and its ticket, or why it is unranked.
pub(in crate::screens) type Ranking = Result<(Session, Ticket), String>;

impl Offer {
    pub(in crate::screens) fn of_chart(song: &Arc<Song>, chart: Chart) -> Self {
        let (difficulty, seed) = (chart.difficulty(), chart.seed());
        let course = Course::from(chart);
        Self {
            pick: Pick::Song { song: song.id, difficulty, seed },
            leaderboard: course.id().into(),
            course,
            song: Some(Arc::clone(song)),
            title: song.title.clone(),
            label: match seed.0 {
                0 => difficulty.name().into(),
                seed => format!("{} · seed {seed}", difficulty.name()),
            },
        }
    }

    pub(in crate::screens) fn of_ticket(
        ticket: &Ticket,
        code: RoomCode,
        song: Option<Arc<Song>>,
    ) -> Self {
        let ((title, label), leaderboard) =
            (Self::names(&ticket.summary), ticket.summary.leaderboard_id);
        Self {
            pick: Pick::Room { code },
            course: ticket.course.clone(),
            leaderboard,
            song,
            title,
            label,
        }
    }

    /// The title and label of a course that the server describes.
    pub(in crate::screens) fn names(course: &CourseSummary) -> (String, String) {
        let title = course.song.as_ref().map(|song| song.title.clone()).unwrap_or_default();
        (title, course.difficulty.map_or("", Difficulty::name).into())
    }

    /// The server's course replaces the one made here.
    fn ticketed(self, ticket: &Ticket) -> Self {
        Self { course: ticket.course.clone(), leaderboard: ticket.summary.leaderboard_id, ..self }
    }
}

/// Plays an offer, or takes it to a room.
pub(in crate::screens) fn take(offer: Offer, purpose: Purpose) -> Box<dyn Screen> {
    if purpose.is_race() {
        return race::propose(offer);
    }
    wait_for("Getting ready", |context, _| {
        let session = match offer.song.as_ref().and_then(|song| song.unranked.as_deref()) {
            Some(reason) => Err(reason),
            None => context.connection.session(),
        };
        let session = session.cloned().map_err(str::to_owned);
        async move {
            let (mut offer, mut failed) = (offer, None);
            let ranking = match session {
                Err(reason) => Err(reason),
                Ok(session) => match session.api.ticket(offer.pick).await {
                    // A daily asked for just after midnight is for a song that is not loaded.
                    Ok(ticket)
                        if ticket.course.content().song() != offer.course.content().song() =>
                    {
                        Err("this daily has ended".into())
                    }
                    Ok(ticket) => {
                        offer = offer.ticketed(&ticket);
                        Ok((session, ticket))
                    }
                    Err(failure) => Err(failed.insert(failure).to_string()),
                },
            };
            then(move |context| {
                if let Some(failure) = failed {
                    context.connection.report(&failure, context.now);
                }
                Go::Replace(play::solo(offer, ranking, context))
            })
        }
    })
}
