//! A member's way into a race: a ticket, the song, and the start.

use pulsegrid_shared::protocol::{MemberState, Phase, Ticket};

use crate::platform::task::Task;
use crate::screens::flow::PlayRequest;
use crate::screens::{Context, Screen, play};
use crate::services::online::{Failure, RankedRun};
use crate::services::room::Room;

/// How far a member has got.
pub(super) enum Preparation {
    None,
    Asking(Task<Result<Ticket, Failure>>),
    Holding(Box<Ticket>),
    Loaded(Box<Ticket>),
    Failed,
}

impl Preparation {
    /// Goes as far as it can. If it cannot load, it drops out so that the others need not wait.
    pub(super) fn prepare(&mut self, room: &mut Room) -> Result<(), String> {
        let (Some(view), Some(me)) = (room.link.view(), room.link.me()) else { return Ok(()) };
        let (is_loading, has_song) = (me.state == MemberState::Loading, room.song.is_at_hand(view));
        let next = match std::mem::replace(self, Self::Failed) {
            _ if view.phase == Phase::Lobby => Ok(Self::None),
            Self::None if is_loading => Ok(Self::Asking(Task::spawn(room.link.ask_for_ticket()))),
            Self::Asking(mut task) => match task.poll() {
                Some(Ok(ticket)) => Ok(Self::Holding(ticket.into())),
                Some(Err(failure)) => Err(failure.to_string()),
                None => Ok(Self::Asking(task)),
            },
            Self::Holding(ticket) if has_song => {
                room.link.set_loaded();
                Ok(Self::Loaded(ticket))
            }
            Self::Holding(ticket) => {
                room.song.problem().map_or(Ok(Self::Holding(ticket)), |problem| Err(problem.into()))
            }
            same => Ok(same),
        };
        *self = next.inspect_err(|_| room.link.give_up())?;
        Ok(())
    }

    /// The run, once the room has named its start.
    pub(super) fn begin(&mut self, context: &mut Context) -> Option<Box<dyn Screen>> {
        let room = context.room.as_ref()?;
        let (start, Self::Loaded(ticket)) = (room.link.start()?, &*self) else { return None };
        let song = room.song.get().map(|song| song.with_beat(ticket.summary.beat));
        let request = PlayRequest::of_room(room.link.code(), &ticket.summary, song);
        let ranking = Ok(RankedRun::in_race(room.link.session().clone(), Ticket::clone(ticket)));
        let course = ticket.course.clone();
        *self = Self::None;
        Some(play::open(request, course, ranking, Some(start), context))
    }
}
