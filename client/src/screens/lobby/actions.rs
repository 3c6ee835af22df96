//! What a member can do in a lobby.

use pulsegrid_shared::protocol::limits::ROOM_MEMBERS;
use pulsegrid_shared::protocol::{
    self, Access, ClientMessage, League, Member, MemberState, Order, Phase, RoomView,
};
use pulsegrid_shared::{PlayerId, RaceId, words};

use super::sheets::Sheet;
use crate::platform::clipboard;
use crate::screens::{Context, EntryPoint, Go, Screen, flow, races, settings};
use crate::services::room::Room;
use crate::ui::prelude::*;

/// One of the lobby's buttons.
#[derive(Clone, Copy, Debug, PartialEq, Hash)]
pub(super) enum Action {
    Ready,
    Watch,
    Invite,
    SitOut,
    /// Opens the choice of the player's own difficulty and lanes.
    Chart,
    ChangeCourse,
    Queue,
    Rules,
    Settings,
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
    /// The large buttons, the main one first, and then the small ones. `chosen` is the member whom
    /// the host has singled out.
    pub(super) fn offered(room: &Room, view: &RoomView, chosen: Option<&Member>) -> [Vec<Self>; 2] {
        use Action::*;
        let main = if matches!(view.phase, Phase::Racing { .. }) { Watch } else { Ready };
        let link = view.result.filter(|_| room.link.own_racer().is_some()).map(RaceLink);
        let (is_host, has_pick) = (room.is_host(), room.has_pick());
        let queue = (is_host || view.rules.pick_passes || !view.queue.is_empty()).then_some(Queue);
        let (large, small) = match chosen.map(|member| &member.player) {
            Some(player) => {
                let host = (player.league == League::People).then_some(MakeHost(player.id));
                (vec![Some(Cancel), host, Some(Kick(player.id))], vec![])
            }
            None if view.access == Access::QuickMatch => {
                (vec![Some(main), Some(NewRival)], vec![Some(Settings), link, Some(Leave)])
            }
            None => {
                let course = if has_pick { Some(ChangeCourse) } else { queue };
                let for_host = [Rules, AddBot, List, Start].map(|it| is_host.then_some(it));
                let for_all =
                    [queue.filter(|_| has_pick), Some(SitOut), Some(Settings), link, Some(Leave)];
                (
                    vec![Some(main), Some(Invite), Some(Chart), course],
                    [&for_host[..], &for_all].concat(),
                )
            }
        };
        [large, small].map(|actions| actions.into_iter().flatten().collect())
    }

    /// The form that it opens in the lobby, if that is what it does and it can be chosen.
    pub(super) fn sheet(self, room: &Room) -> Option<Sheet> {
        let view = room.link.view().filter(|view| self.disabled_reason(room, view).is_none())?;
        match self {
            Self::Chart => Some(Sheet::Chart),
            Self::Rules => Some(Sheet::Rules(view.rules)),
            Self::AddBot => Some(Sheet::Bots),
            Self::Queue => Some(Sheet::Queue),
            _ => None,
        }
    }

    /// Why it cannot be chosen now, if it cannot.
    fn disabled_reason(self, room: &Room, view: &RoomView) -> Option<&'static str> {
        use Action::*;
        let is_ready = |member: &&Member| member.state == MemberState::Ready;
        match self {
            Leave | NewRival | Cancel | Invite | Watch | RaceLink(_) => None,
            Settings | Chart | Queue if view.phase == Phase::Loading && room.is_ready() => {
                Some("your race is loading")
            }
            Settings => None,
            Chart if !view.course.mode.has_song() => Some("everyone plays the same boards"),
            Chart if view.rules.same_chart => Some("the host has set one chart for all"),
            _ if !room.link.is_connected() => Some("the room is out of reach"),
            Ready | ChangeCourse | Rules | Start if view.phase != Phase::Lobby => {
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

    pub(super) fn label(self, room: &Room, view: &RoomView, context: &Context) -> (String, Color) {
        let own_chart;
        let (label, color) = match self {
            Self::Ready if room.song.problem().is_some() => ("Try the song again", ORANGE),
            Self::Ready if view.phase == Phase::Loading => ("Loading…", GREEN),
            Self::Ready if room.is_ready() => ("Wait, I am not ready", ORANGE),
            Self::Ready if room.link.own_racer().is_some() => (ready_label(view), GREEN),
            Self::Ready => ("I am ready", GREEN),
            Self::Watch => ("Watch the race", GREEN),
            Self::Invite if context.connection.invite(view.code).is_some() => {
                ("Copy the invite", CYAN)
            }
            Self::Invite => ("Let friends in", CYAN),
            Self::SitOut if is_sitting_out(room) => ("Take part", CYAN),
            Self::SitOut => ("Sit out", CYAN),
            Self::Chart if view.course.mode.has_song() => {
                let choice = room.chart().filter(|it| it.applies(&view.course, view.rules));
                own_chart = format!("You: {}", words::chart_label(&view.course, choice));
                (own_chart.as_str(), CYAN)
            }
            Self::Chart => ("Your chart", CYAN),
            Self::ChangeCourse if room.owes_pick() => ("Pick the next course", GOLD),
            Self::ChangeCourse => ("Change the course", CYAN),
            Self::Queue => ("Queue", CYAN),
            Self::Rules => ("Match rules", CYAN),
            Self::Settings => ("Settings", CYAN),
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
        (label.into(), color)
    }

    pub(super) fn take(self, context: &mut Context) -> Go {
        let Some(room) = &mut context.room else { return Go::Stay };
        let Some(view) = room.link.view() else { return Go::Stay };
        if let Some(reason) = self.disabled_reason(room, view) {
            context.notify(reason);
            return Go::Stay;
        }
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
            Self::ChangeCourse => return Go::Push(choose_course(false, context)),
            Self::Settings => {
                room.set_ready(false);
                return Go::Push(settings::open());
            }
            Self::List => room.order(Order::List { listed: view.access != Access::Open }),
            Self::Start => room.order(Order::Start),
            Self::MakeHost(to) => room.order(Order::HandOver { to }),
            Self::Kick(player) => room.order(Order::Kick { player }),
            Self::NewRival => {
                let (mode, lanes) = (view.course.mode, view.course.variant.lanes);
                let queue = view.course.difficulty.map(|difficulty| protocol::Queue {
                    mode,
                    difficulty,
                    lanes,
                });
                context.room = None;
                context.music.ensure_background();
                return Go::FromMenu(races::quick_match(queue, context));
            }
            Self::RaceLink(race) => return Go::Push(flow::copy_race_link(race)),
            Self::Leave => return Go::FromMenu(races::open()),
            Self::Cancel | Self::Chart | Self::Rules | Self::AddBot | Self::Queue => {}
        }
        Go::Stay
    }
}

/// The list of songs. The lobby does not load a race from behind it, so the player is not ready.
pub(super) fn choose_course(is_for_queue: bool, context: &mut Context) -> Box<dyn Screen> {
    if let Some(room) = &mut context.room {
        room.set_ready(false);
        room.is_queueing = is_for_queue;
    }
    context.open(EntryPoint::RaceCourse)
}

/// What being ready is called after a race.
pub(super) fn ready_label(view: &RoomView) -> &'static str {
    match view.rules {
        _ if view.winner.is_some() => "New match",
        rules if rules.first_to.is_some() || rules.pick_passes || view.raced.is_some() => {
            "Next race"
        }
        _ => "Rematch",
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
