//! What a member can do in a lobby.

use pulsegrid_shared::protocol::limits::ROOM_MEMBERS;
use pulsegrid_shared::protocol::{
    Access, ClientMessage, Member, MemberState, Order, Phase, Queue, RoomView,
};
use pulsegrid_shared::{PlayerId, RaceId};

use crate::platform::clipboard;
use crate::screens::{Context, EntryPoint, Go, flow, races};
use crate::services::room::Room;
use crate::ui::prelude::*;

/// One of the lobby's buttons.
#[derive(Clone, Copy, Debug, PartialEq, Hash)]
pub(super) enum Action {
    Ready,
    Watch,
    Invite,
    SitOut,
    ChangeCourse,
    AddBot,
    List,
    Start,
    NewRival,
    /// Copies the link to the last race's page.
    RaceLink(RaceId),
    Leave,
    MakeHost(PlayerId),
    Kick(PlayerId),
    /// Goes back from those two to the usual buttons.
    Cancel,
}

impl Action {
    /// The main one first. `chosen` is the member whom the host has singled out.
    pub(super) fn offered(room: &Room, view: &RoomView, chosen: Option<PlayerId>) -> Vec<Self> {
        use Action::*;
        let main = if matches!(view.phase, Phase::Racing { .. }) { Watch } else { Ready };
        let mut actions = match chosen {
            Some(member) => return vec![Cancel, MakeHost(member), Kick(member)],
            None if view.access == Access::QuickMatch => vec![main, NewRival],
            None if view.host == room.link.id() => {
                vec![main, Invite, ChangeCourse, AddBot, List, Start, SitOut]
            }
            None => vec![main, Invite, SitOut],
        };
        let link = view.result.filter(|_| room.link.own_racer().is_some()).map(RaceLink);
        actions.extend(link.into_iter().chain([Leave]));
        actions
    }

    /// Why it cannot be chosen now, if it cannot.
    fn disabled_reason(self, room: &Room, view: &RoomView) -> Option<&'static str> {
        use Action::*;
        let is_ready = |member: &&Member| member.state == MemberState::Ready;
        match self {
            Leave | NewRival | Cancel | Invite | Watch | RaceLink(_) => None,
            _ if !room.link.is_connected() => Some("the room is out of reach"),
            Ready | ChangeCourse | Start if view.phase != Phase::Lobby => {
                Some("a race is under way")
            }
            List if view.access == Access::Private && view.phase != Phase::Lobby => {
                Some("a private race cannot be listed while it is under way")
            }
            Ready if view.access == Access::QuickMatch && view.members.len() < 2 => {
                Some("your rival has left")
            }
            AddBot if view.members.len() >= ROOM_MEMBERS => Some("the room is full"),
            Start if view.members.iter().filter(is_ready).count() < 2 => {
                Some("a race needs two players who are ready")
            }
            _ => None,
        }
    }

    pub(super) fn label(
        self,
        room: &Room,
        view: &RoomView,
        context: &Context,
    ) -> (&'static str, Color) {
        let (label, color) = match self {
            Self::Ready if room.song.problem().is_some() => ("Try the song again", ORANGE),
            Self::Ready if view.phase == Phase::Loading => ("Loading…", GREEN),
            Self::Ready if room.is_ready() => ("Wait, I am not ready", ORANGE),
            Self::Ready if room.link.own_racer().is_some() => ("Rematch", GREEN),
            Self::Ready => ("I am ready", GREEN),
            Self::Watch => ("Watch the race", GREEN),
            Self::Invite if context.connection.invite(view.code).is_some() => {
                ("Copy the invite", CYAN)
            }
            Self::Invite => ("Let friends in", CYAN),
            Self::SitOut if is_sitting_out(room) => ("Take part again", CYAN),
            Self::SitOut => ("Sit out and watch", CYAN),
            Self::ChangeCourse => ("Change the course", CYAN),
            Self::AddBot if room.bots.are_rising() => ("Add a stronger bot", CYAN),
            Self::AddBot => ("Add a bot", CYAN),
            Self::List if view.access == Access::Open => ("Make it private", CYAN),
            Self::List => ("List it for anyone", CYAN),
            Self::Start => ("Start with those ready", CYAN),
            Self::NewRival => ("Find another rival", CYAN),
            Self::RaceLink(_) => ("Copy race link", CYAN),
            Self::Leave => ("Leave", CYAN),
            Self::MakeHost(_) => ("Make them host", CYAN),
            Self::Kick(_) => ("Remove from the room", RED),
            Self::Cancel => ("Never mind", CYAN),
        };
        let color = if self.disabled_reason(room, view).is_some() { DISABLED } else { color };
        (label, color)
    }

    pub(super) fn take(self, context: &mut Context) -> Go {
        let Some(room) = &mut context.room else { return Go::Stay };
        let Some(view) = room.link.view() else { return Go::Stay };
        if let Some(reason) = self.disabled_reason(room, view) {
            context.notify(reason);
            return Go::Stay;
        }
        let order = |order| room.link.send(&ClientMessage::Order(order));
        match self {
            Self::Ready if room.song.problem().is_some() => room.song.try_again(),
            Self::Ready => room.set_ready(!room.is_ready()),
            Self::Watch => return Go::Push(races::spectate::open()),
            Self::Invite => match context.connection.invite(view.code) {
                Some(invite) => {
                    clipboard::copy(&invite.to_string());
                    context.notify(&format!("copied {invite}"));
                }
                None => context.connection.hosting.open(),
            },
            Self::SitOut => {
                let spectating = !is_sitting_out(room);
                room.set_ready(false);
                room.link.send(&ClientMessage::Spectate { spectating });
            }
            Self::ChangeCourse => {
                room.set_ready(false);
                return Go::Push(context.open(EntryPoint::RaceCourse));
            }
            Self::AddBot => room.bots.add(),
            Self::List => order(Order::List { listed: view.access != Access::Open }),
            Self::Start => order(Order::Start),
            Self::MakeHost(to) => order(Order::HandOver { to }),
            Self::Kick(player) => order(Order::Kick { player }),
            Self::NewRival => {
                let (mode, lanes) = (view.course.mode, view.course.variant.lanes);
                let queue =
                    view.course.difficulty.map(|difficulty| Queue { mode, difficulty, lanes });
                context.room = None;
                context.music.ensure_background();
                return Go::FromMenu(races::quick_match(queue, context));
            }
            Self::RaceLink(race) => return Go::Push(flow::copy_race_link(race)),
            Self::Leave => return Go::FromMenu(races::open()),
            Self::Cancel => {}
        }
        Go::Stay
    }
}

fn is_sitting_out(room: &Room) -> bool {
    room.link.me().is_some_and(|me| me.state == MemberState::Spectating)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::app::offline;
    use crate::screens::races::fixtures::mid_race;

    #[test]
    fn a_private_room_can_be_listed_only_between_races() {
        let (mut context, _folder) = offline();
        mid_race(&mut context, 2, |_| {});
        let room = context.room.as_ref().unwrap();
        let racing = room.link.view().unwrap();
        let may_choose = |access, phase| {
            Action::List
                .disabled_reason(room, &RoomView { access, phase, ..racing.clone() })
                .is_none()
        };
        assert!(
            may_choose(Access::Private, Phase::Lobby) && may_choose(Access::Open, racing.phase)
        );
        assert!(!may_choose(Access::Private, Phase::Loading));
        assert!(!may_choose(Access::Private, racing.phase));
    }
}
