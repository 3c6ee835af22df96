//! The result of the last race that the player played to its end.
//!
//! A room shows its last race only until the host picks another course, and the line to it may be
//! lost. So the game keeps a copy of the result, and asks the server for one that it has missed.

use pulsegrid_shared::protocol::{
    Access, CourseSummary, ErrorCode, League, Phase, Placing, RaceResult, Racer, RacerStatus,
    RoomCode, RoomView,
};
use pulsegrid_shared::run::Standing;
use pulsegrid_shared::{Millis, PlayerId, RaceId, Timestamp};

use crate::platform::Moment;
use crate::platform::task::Task;
use crate::services::online::{Api, Failure, RoomLink, Session};
use crate::services::profile::ProgressEvent;

/// The first wait between two questions to the server. It grows by as much each time, up to the second.
const ASK_AGAIN: (Millis, Millis) = (Millis(1000), Millis(15_000));
/// A result is stored just after its race ends, so one answer that it is missing proves nothing.
const DENIALS: u8 = 3;

/// What is known of how the race ended.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum RaceOutcome {
    /// Others are still racing, as the room shows.
    UnderWay,
    /// The room has not said, and the server has yet to.
    Pending,
    /// The room went before the race could end.
    Lost,
    /// The racers, best first, and the stored result's id once there is one.
    Final { racers: Vec<Racer>, id: Option<RaceId> },
}

/// What the server knows of the race.
enum Found {
    Stored(Box<RaceResult>),
    Missing { is_room_gone: bool },
}

/// A race whose result the game follows, even after the player has left its room.
pub(crate) struct LastRace {
    pub(crate) outcome: RaceOutcome,
    pub(crate) access: Access,
    /// The room's course in that race, which is that of each racer who has no chart of their own.
    pub(crate) course: Option<CourseSummary>,
    session: Session,
    code: RoomCode,
    start: Option<Timestamp>,
    asking: Option<Task<Result<Found, Failure>>>,
    /// When the server was last asked, and how long to wait from then.
    asked: (Moment, Millis),
    denials: u8,
    is_credited: bool,
}

impl LastRace {
    /// Follows the race that the link's member has just played.
    pub(crate) fn of(link: &RoomLink, now: Moment) -> Self {
        let mut race = Self {
            outcome: RaceOutcome::Pending,
            access: link.view().map_or(Access::Private, |view| view.access),
            course: None,
            session: link.session().clone(),
            code: link.code(),
            start: link.last_start(),
            asking: None,
            asked: (now, Millis::ZERO),
            denials: 0,
            is_credited: false,
        };
        race.follow(Some(link), now);
        race
    }

    pub(crate) fn player(&self) -> PlayerId {
        self.session.player.id
    }

    /// The id of the stored result, once that is known.
    pub(crate) fn id(&self) -> Option<RaceId> {
        if let RaceOutcome::Final { id, .. } = self.outcome { id } else { None }
    }

    /// `link` is to whichever room the player is in now. Gives their part in the race once, when
    /// its order is final.
    pub(crate) fn update(&mut self, link: Option<&RoomLink>, now: Moment) -> Option<ProgressEvent> {
        if self.id().is_none() && self.denials < DENIALS {
            self.follow(link, now);
        }
        let RaceOutcome::Final { racers, .. } = &self.outcome else { return None };
        if std::mem::replace(&mut self.is_credited, true) {
            return None;
        }
        let (own, rivals): (Vec<_>, Vec<_>) =
            racers.iter().partition(|racer| racer.player.id == self.player());
        let own = own.first().filter(|own| own.status == RacerStatus::Finished)?;
        let people = rivals.iter().filter(|rival| rival.player.league == League::People).count();
        let (place, racers) = (own.place.into(), racers.len() as u32);
        tracing::info!("the race is over: place {place} of {racers}");
        Some(ProgressEvent::RaceFinished { place, racers, people: people as u32 })
    }

    fn follow(&mut self, link: Option<&RoomLink>, now: Moment) {
        let link = link.filter(|link| link.code() == self.code && link.is_connected());
        let shows_race =
            |link: &&RoomLink| link.own_racer().is_some() && link.last_start() == self.start;
        match link.filter(shows_race).and_then(RoomLink::view) {
            Some(view) => self.copy(view),
            None => {
                if self.outcome == RaceOutcome::UnderWay {
                    self.outcome = RaceOutcome::Pending;
                }
                self.ask(link.is_some(), now);
            }
        }
    }

    fn copy(&mut self, view: &RoomView) {
        let is_same = matches!(&self.outcome, RaceOutcome::Final { racers, id } if (racers, id) == (&view.racers, &view.result));
        if matches!(view.phase, Phase::Racing { .. }) {
            self.outcome = RaceOutcome::UnderWay;
        } else if !is_same {
            self.course = Some(view.race_course().clone());
            self.outcome = RaceOutcome::Final { racers: view.racers.clone(), id: view.result };
        }
    }

    /// `has_room_moved_on` if the room is in reach and no longer shows the race.
    fn ask(&mut self, has_room_moved_on: bool, now: Moment) {
        let (asked_at, rest) = self.asked;
        if self.asking.is_none() && now >= asked_at + rest {
            self.asked = (now, (rest + ASK_AGAIN.0).min(ASK_AGAIN.1));
            self.asking = Some(Task::spawn(find(self.session.clone(), self.code, self.start)));
        }
        let Some(found) = self.asking.as_mut().and_then(Task::poll) else { return };
        self.asking = None;
        match found {
            Ok(Found::Stored(result)) => {
                let RaceResult { id, places, course, .. } = *result;
                self.course = Some(course);
                let racers = places.into_iter().map(racer).collect();
                self.outcome = RaceOutcome::Final { racers, id: Some(id) };
            }
            Ok(Found::Missing { is_room_gone }) if is_room_gone || has_room_moved_on => {
                self.denials += 1;
                if self.denials == DENIALS && self.outcome == RaceOutcome::Pending {
                    tracing::info!("the race has no result");
                    self.outcome = RaceOutcome::Lost;
                }
            }
            Ok(Found::Missing { .. }) => self.denials = 0,
            Err(_) => {}
        }
    }
}

/// Asks after the room first, so that a result that is stored as the room closes is not missed.
async fn find(
    session: Session,
    code: RoomCode,
    start: Option<Timestamp>,
) -> Result<Found, Failure> {
    let player = session.player.id;
    let ask = |node: Api| async move {
        let is_room_gone = match node.find_room(code).await {
            Err(failure) if failure.is_passing() => return Err(failure),
            found => found.is_err_and(|failure| failure.code() == Some(ErrorCode::NotFound)),
        };
        let stored =
            node.races_of(player).await?.into_iter().find(|it| Some(it.started_at) == start);
        Ok(stored.map_or(Found::Missing { is_room_gone }, |race| Found::Stored(race.into())))
    };
    session.api.at_any_node(ask).await
}

fn racer(Placing { place, player, score, status, rating, chart, .. }: Placing) -> Racer {
    let progress = if status == RacerStatus::Finished { 1000 } else { 0 };
    Racer { player, standing: Standing { score, combo: 0, progress }, status, place, rating, chart }
}
