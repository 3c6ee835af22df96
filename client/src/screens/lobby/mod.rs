//! A room between races: its course, its members, the ready check, emotes and the host's orders.

mod actions;
mod panels;
mod preparation;
mod seats;
mod sheets;

use actions::Action;
use preparation::Preparation;
use pulsegrid_shared::protocol::{Access, ClientMessage, Emote, Member, Phase, RoomView};
use pulsegrid_shared::{Millis, PlayerId, words};
pub(super) use seats::seats;
pub(super) use sheets::Sheet;

use super::dialog::Dialog;
use super::races::spectate;
use super::standings::Label;
use super::{Context, Frame, Go, Handlers, Screen};
use crate::platform::Moment;
use crate::platform::input::{Event, Nav};
use crate::services::notices::Topic;
use crate::services::room::Room;
use crate::ui::prelude::*;

/// For this long after a race, Back does nothing: one press too many on the way out of it must not
/// leave the others behind.
const AFTER_RACE: Millis = Millis(1000);

struct Lobby {
    /// The member whom the host has singled out.
    chosen: Option<PlayerId>,
    sheet: Option<Sheet>,
    preparation: Preparation,
    /// The last race that the player was taken to, to play it or to watch.
    shown_race: Phase,
    /// Whether they are still there, and when they came back.
    is_away: bool,
    returned_at: Option<Moment>,
}

pub(super) fn open() -> Box<dyn Screen> {
    open_at(None)
}

pub(super) fn open_at(sheet: Option<Sheet>) -> Box<dyn Screen> {
    let (chosen, is_away, returned_at) = Default::default();
    let (preparation, shown_race) = (Preparation::None, Phase::Lobby);
    Box::new(Lobby { chosen, sheet, preparation, shown_race, is_away, returned_at })
}

/// What [`go_on`] would do.
pub(super) fn next_race_label(room: &Room) -> &'static str {
    match room.link.view() {
        _ if room.owes_pick() => "Your pick",
        view => view.map_or("Rematch", actions::ready_label),
    }
}

/// Goes back to the room, ready for its next race; or first to pick that, if it is the player's turn.
pub(super) fn go_on(context: &mut Context) -> Go {
    if context.room.as_ref().is_some_and(Room::owes_pick) {
        return Go::Replace(actions::choose_course(false, context));
    }
    context.room.iter_mut().for_each(|room| room.set_ready(true));
    Go::Back
}

/// The keys 1 to 8 are the emotes, in order.
pub(super) fn emote_by_key(event: &Event, room: &Room) {
    if let Event::Text(digit @ '1'..='8') = *event
        && room.link.id().is_some()
    {
        room.link.send(&ClientMessage::Emote(Emote::ALL[usize::from(digit as u8 - b'1')]));
    }
}

impl Lobby {
    /// The large buttons, and the small ones.
    fn actions(
        room: &Room,
        view: &RoomView,
        chosen: Option<&Member>,
        context: &Context,
    ) -> [Node; 2] {
        let control = |action: Action, is_large| {
            let (label, color) = action.label(room, view, context);
            let ink = if color == DISABLED { DISABLED } else { TEXT };
            let label = text(label, if is_large { BODY } else { SMALL }, ink).bold().centered();
            let label = label.when(action == Action::Chart, Node::one_line);
            let plate = row![label].centered().pad(GAP, 4.0).plate(color);
            plate.id(action).on(move |lobby: &mut Self, context| lobby.take(action, context))
        };
        let [large, small] = Action::offered(room, view, chosen);
        let columns = if large.contains(&Action::Invite) { 2 } else { 1 };
        let cancel = chosen.map(|_| {
            shortcut(Nav::Back, "Never mind").on(|lobby: &mut Self, _| lobby.chosen = None)
        });
        [
            grid(columns, GAP, large.into_iter().map(|it| control(it, true))).with(cancel),
            grid(3, 6.0, small.into_iter().map(|it| control(it, false))),
        ]
    }

    fn take(&mut self, action: Action, context: &mut Context) -> Go {
        (self.chosen, self.sheet) = (None, context.room.as_ref().and_then(|it| action.sheet(it)));
        match self.sheet.zip(context.room.as_ref()) {
            Some((sheet, room)) => Go::Focus(sheet.first(room)),
            None => action.take(context),
        }
    }

    fn close_sheet(&mut self, _: &mut Context) -> Go {
        self.sheet.take().map_or(Go::Stay, |sheet| Go::Focus(Id::of(sheet.opener())))
    }
}

fn emotes() -> Node {
    let buttons = Emote::ALL.map(|emote| {
        let button =
            row![text(emote.text(), SMALL, MUTED).bold().centered()].centered().plate(GOLD);
        button.hint("Say it (or keys 1 to 8)").does(move |context| {
            context.room.iter().for_each(|room| room.link.send(&ClientMessage::Emote(emote)));
        })
    });
    grid(4, 6.0, buttons)
}

impl Screen for Lobby {
    fn view(&self, ui: &Ui, context: &Context) -> Node {
        let Some((room, view)) =
            context.room.as_ref().and_then(|room| Some((room, room.link.view()?)))
        else {
            return Frame::new("Room").aside("Entering…").back("Leave").around(col![], ui, context);
        };
        let is_host = room.is_host();
        let chosen = self.chosen.filter(|_| is_host).and_then(|id| view.member(id));
        let watchers = (view.watchers > 0).then(|| format!("{} watching", view.watchers));
        let aside = match chosen {
            Some(member) => format!("What about {}?", Label(&member.player)),
            None => words::line([words::match_rules(view.rules), watchers]),
        };
        let [large, small] = Self::actions(room, view, chosen, context);
        let (chosen, may_choose) = (chosen.map(|it| it.player.id), is_host && self.sheet.is_none());
        let members = seats(room, view, ui, context.now, &|id, seat| {
            seat.lit(chosen == Some(id)).when(may_choose && Some(id) != view.host, |seat| {
                seat.id(id).hint("Hand over or remove").on(move |lobby: &mut Self, _| {
                    lobby.chosen = Some(id);
                    Go::Focus(Id::of(Action::Cancel))
                })
            })
        });
        let card = panels::card(room, view, context);
        let body = match self.sheet {
            Some(sheet) => ui.panes(0.56, sheet.view(room, view, ui), col![members.grow()]),
            // The members come before the buttons that are seldom needed.
            None if ui.is_tall => {
                ui.panes(0.56, col![card, large], col![members.grow(), small, emotes()])
            }
            None => ui.panes(0.56, col![card, large.grow(), small], col![members.grow(), emotes()]),
        };
        let title = if view.access == Access::QuickMatch { "Quick match" } else { "Room" };
        Frame::new(title).aside(aside).back("Leave").around(body, ui, context)
    }

    fn handle(&mut self, event: &Event, context: &mut Context) -> Go {
        context.room.iter().for_each(|room| emote_by_key(event, room));
        Go::Stay
    }

    fn back(&mut self, context: &mut Context) -> Go {
        let is_just_back =
            self.is_away || self.returned_at.is_some_and(|at| context.now < at + AFTER_RACE);
        if is_just_back { Go::Stay } else { self.leave(context) }
    }

    fn leave(&mut self, _: &mut Context) -> Go {
        Go::FromMenu(super::races::open())
    }

    fn update(&mut self, context: &mut Context) -> Go {
        if std::mem::take(&mut self.is_away) {
            self.returned_at = Some(context.now);
            let owes_pick = context.room.as_ref().is_some_and(Room::owes_pick);
            return Go::Focus(Id::of(if owes_pick { Action::ChangeCourse } else { Action::Ready }));
        }
        let Some(room) = &mut context.room else { return Go::Back };
        if let Some(reason) = room.link.ended() {
            return Go::Replace(Dialog::failure("Out of the room", reason));
        }
        let prepared = self.preparation.prepare(room);
        let phase = room.link.view().map_or(Phase::Lobby, |view| view.phase);
        if matches!(phase, Phase::Racing { .. }) && phase != self.shown_race {
            // A racer who comes back without their run, as after a crash, can only watch.
            if room.link.is_racing() && !matches!(self.preparation, Preparation::Loaded(_)) {
                room.link.give_up();
                context.notices.keep(
                    "the game was closed during the race, so you have given it up",
                    Topic::Forfeit,
                );
            }
            (self.shown_race, self.is_away, self.sheet) = (phase, true, None);
            return Go::Push(self.preparation.begin(context).unwrap_or_else(spectate::open));
        }
        match room.song.get() {
            Some(song) => context.music.preview(song),
            None => context.music.ensure_background(),
        }
        if let Err(reason) = prepared {
            context.notify(&format!("you cannot join this race: {reason}"));
        }
        Go::Stay
    }
}
