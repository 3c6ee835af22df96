//! A room between races: its course, its members, the ready check, emotes and the host's orders.

mod actions;
mod entry;
mod panels;

use macroquad::prelude::Rect;
use pulsegrid_shared::PlayerId;
use pulsegrid_shared::protocol::{Access, ClientMessage, Emote, Phase};

use super::dialog::Dialog;
use super::focus::{Focus, cells, split};
use super::races::spectate;
use super::standings::Label;
use super::{Go, Screen};
use crate::game::{Context, Room, Topic};
use crate::platform::input::{Event, Nav};
use crate::ui::theme::{GOLD, MUTED, SMALL, WHITE};
use crate::ui::{Canvas, List, Page, Style};
use actions::Action;
use entry::Entry;
pub(super) use panels::draw_members;

const EMOTES_HEIGHT: f32 = 80.0;

#[derive(Clone, Copy, PartialEq)]
enum Control {
    Action(Action),
    Member(PlayerId),
    Emote(Emote),
}

struct Lobby {
    focus: Focus<Control>,
    /// The member whom the host has singled out.
    chosen: Option<PlayerId>,
    entry: Entry,
    /// The last race that the player was taken to, to play it or to watch.
    shown_race: Phase,
}

pub(super) fn open() -> Box<dyn Screen> {
    Box::new(Lobby::new())
}

/// For fixtures: as it is after its first update.
pub(super) fn posed(context: &Context) -> Box<dyn Screen> {
    let mut lobby = Lobby::new();
    lobby.lay_out(context);
    Box::new(lobby)
}

/// Goes back to the room, ready for its next race.
pub(super) fn rematch(context: &mut Context) -> Go {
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

/// The course's card, the actions below it, the members, and the emotes below those.
fn layout(page: &Page) -> [Rect; 4] {
    let (card, actions) = split(page.left, panels::CARD_HEIGHT);
    let (members, emotes) = split(page.right, page.right.h - EMOTES_HEIGHT - 8.0);
    [card, actions, members, emotes]
}

impl Lobby {
    fn new() -> Self {
        let focus = Focus::on(Control::Action(Action::Ready));
        Self { focus, chosen: None, entry: Entry::None, shown_race: Phase::Lobby }
    }

    fn lay_out(&mut self, context: &Context) {
        let Some((room, view)) =
            context.room.as_ref().and_then(|room| Some((room, room.link.view()?)))
        else {
            return;
        };
        let is_host = view.host.is_some() && view.host == room.link.id();
        self.chosen.take_if(|chosen| !is_host || view.member(*chosen).is_none());
        let ([_, area, members, emotes], actions) =
            (layout(&context.page), Action::offered(room, view, self.chosen));
        let columns = if actions.len() > 4 { 2 } else { 1 };
        let places = cells(area, columns, actions.len().div_ceil(columns));
        let actions = actions.into_iter().map(Control::Action).zip(places);
        let guests =
            (view.members.iter().map(|member| member.player.id).zip(panels::seats(members, view)))
                .filter(|&(id, _)| is_host && Some(id) != view.host)
                .map(|(id, seat)| (Control::Member(id), seat));
        let emotes = Emote::ALL.map(Control::Emote).into_iter().zip(cells(emotes, 4, 2));
        self.focus.place(actions.chain(guests).chain(emotes));
    }
}

impl Screen for Lobby {
    fn shown(&mut self, context: &mut Context) {
        self.lay_out(context);
    }

    fn handle(&mut self, event: &Event, context: &mut Context) -> Go {
        let Some(room) = &context.room else { return Go::Stay };
        emote_by_key(event, room);
        let mut go = Go::Stay;
        match self.focus.handle(event, context.audio()) {
            Some(Control::Emote(emote)) => room.link.send(&ClientMessage::Emote(emote)),
            Some(Control::Member(member)) => {
                (self.chosen, self.focus.selected) =
                    (Some(member), Control::Action(Action::Cancel));
            }
            Some(Control::Action(action)) => (self.chosen, go) = (None, action.take(context)),
            None => {}
        }
        self.lay_out(context);
        go
    }

    /// One press too many on the way back from a race must not leave the others behind.
    fn back(&mut self, context: &mut Context) -> Go {
        let view = context.room.as_ref().and_then(|room| room.link.view());
        let leave = Control::Action(Action::Leave);
        if self.chosen.take().is_some() {
            return Go::Stay;
        }
        if view.is_some_and(|view| view.members.len() > 1) && self.focus.selected != leave {
            self.focus.selected = leave;
            return Go::Stay;
        }
        Go::FromMenu(super::races::open())
    }

    fn update(&mut self, context: &mut Context) -> Go {
        self.lay_out(context);
        let Some(room) = &mut context.room else { return Go::Back };
        if let Some(reason) = room.link.ended() {
            return Go::Replace(Dialog::failure("Out of the room", reason));
        }
        let prepared = self.entry.prepare(room);
        let phase = room.link.view().map_or(Phase::Lobby, |view| view.phase);
        if matches!(phase, Phase::Racing { .. }) && phase != self.shown_race {
            // A racer who comes back without their run, as after a crash, can only watch.
            if room.link.is_racing() && !matches!(self.entry, Entry::Loaded(_)) {
                room.link.give_up();
                context.notices.keep(
                    "the game was closed during the race, so you have given it up",
                    Topic::Forfeit,
                );
            }
            (self.shown_race, self.focus.selected) = (phase, Control::Action(Action::Ready));
            return Go::Push(self.entry.begin(context).unwrap_or_else(spectate::open));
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

    fn draw(&self, canvas: &mut Canvas, context: &Context) {
        let Some((room, view)) =
            context.room.as_ref().and_then(|room| Some((room, room.link.view()?)))
        else {
            canvas.heading("Room", "Entering…");
            return canvas.hints(&[(Nav::Back, "Leave")]);
        };
        let aside = match (self.chosen.and_then(|id| view.member(id)), view.watchers) {
            (Some(member), _) => format!("What about {}?", Label(&member.player)),
            (_, 0) => String::new(),
            (_, watchers) => format!("{watchers} watching"),
        };
        canvas.heading(
            if view.access == Access::QuickMatch { "Quick match" } else { "Room" },
            &aside,
        );
        let [card, _, members, _] = layout(&context.page);
        panels::draw_card(canvas, card, room, view, context);
        let selected =
            if let Control::Member(id) = self.focus.selected { Some(id) } else { self.chosen };
        draw_members(canvas, members, room, selected, context.now);
        for (control, area, is_selected) in self.focus.each() {
            match control {
                Control::Action(action) => {
                    List::draw_row(canvas, area, action.row(room, view, context), is_selected)
                }
                Control::Emote(emote) => {
                    List::plate(canvas, area, GOLD, is_selected);
                    let style = Style::new(SMALL, if is_selected { WHITE } else { MUTED }).bold();
                    canvas.text(emote.text(), area.center(), style.centered());
                }
                Control::Member(_) => {}
            }
        }
        let choose = match self.focus.selected {
            Control::Action(_) => "Choose",
            Control::Member(_) => "Hand over or remove",
            Control::Emote(_) => "Say it (or keys 1 to 8)",
        };
        let back = if self.chosen.is_some() { "Never mind" } else { "Leave" };
        canvas.hints(&[(Nav::Confirm, choose), (Nav::Back, back)]);
    }
}
