//! A room between races: its code, its members, its course and the ready check.

use macroquad::prelude::{Rect, vec2};
use pulsegrid_shared::protocol::limits::ROOM_MEMBERS;
use pulsegrid_shared::protocol::{MemberState, Phase, RoomView, Ticket};

use super::dialog::Dialog;
use super::flow::{Offer, Purpose};
use super::{Go, Screen, play, songs, standings};
use crate::game::{Context, Room};
use crate::online::{Connection, Entrant, Failure};
use crate::platform::input::{Event, Nav};
use crate::platform::task::Task;
use crate::ui::chrome::inset;
use crate::ui::theme::{
    BODY, CYAN, DISABLED, GOLD, GREEN, LARGE, LEFT_COLUMN, MUTED, ORANGE, PADDING, RIGHT_COLUMN,
    SMALL, TEXT, WHITE,
};
use crate::ui::{Canvas, List, Row, Style, format};

const ROOM_PANEL: Rect = Rect { h: 290.0, ..LEFT_COLUMN };

#[derive(Clone, Copy, PartialEq)]
enum Item {
    Ready,
    AddBot,
    RemoveBot,
    ChangeCourse,
    Leave,
}

const ITEMS: [Item; 5] =
    [Item::Ready, Item::AddBot, Item::RemoveBot, Item::ChangeCourse, Item::Leave];

/// How far this member has got with the race that is loading.
enum Entry {
    None,
    Asking(Task<Result<Ticket, Failure>>),
    Holding(Box<Ticket>),
    Loaded(Box<Ticket>),
    Failed,
}

struct Lobby {
    list: List,
    entry: Entry,
}

pub(super) fn open() -> Box<dyn Screen> {
    let top = ROOM_PANEL.bottom() + 16.0;
    let area = Rect { y: top, h: LEFT_COLUMN.bottom() - top, ..ROOM_PANEL };
    Box::new(Lobby { list: List::column(area, 36.3, ITEMS.len()), entry: Entry::None })
}

impl Item {
    /// Why it cannot be chosen now, if it cannot.
    fn obstacle(self, room: &Room) -> Option<&'static str> {
        let view = room.link.view().filter(|_| room.link.is_connected());
        match (self, view) {
            (Self::Leave, _) => None,
            (_, None) => Some("the room is out of reach"),
            (Self::AddBot, Some(view)) if view.members.len() >= ROOM_MEMBERS => {
                Some("the room is full")
            }
            (Self::RemoveBot, _) if !room.has_bots() => Some("you have added no bots"),
            (Self::ChangeCourse, Some(view)) if view.host != room.link.id() => {
                Some("only the host can change the course")
            }
            (Self::Ready | Self::ChangeCourse, Some(view)) if view.phase != Phase::Lobby => {
                Some("a race is under way")
            }
            _ => None,
        }
    }
}

impl Lobby {
    /// Gets a ticket and the song while the room loads, and then says so.
    fn prepare(&mut self, room: &mut Room) -> Result<(), Failure> {
        let Some(view) = room.link.view() else { return Ok(()) };
        let has_sound = view.course.song.is_none() || matches!(room.song(), Some(Ok(_)));
        self.entry = match (std::mem::replace(&mut self.entry, Entry::Failed), view.phase) {
            (_, Phase::Lobby) => Entry::None,
            (Entry::None, Phase::Loading) => Entry::Asking(Task::spawn(room.link.ask_for_ticket())),
            (Entry::Asking(mut task), _) => match task.poll().transpose()? {
                Some(ticket) => Entry::Holding(Box::new(ticket)),
                None => Entry::Asking(task),
            },
            (Entry::Holding(ticket), Phase::Loading) if has_sound => {
                room.link.set_loaded();
                Entry::Loaded(ticket)
            }
            (entry, _) => entry,
        };
        Ok(())
    }

    fn draw_room(canvas: &mut Canvas, view: &RoomView, room: &Room, connection: &Connection) {
        let inner = inset(ROOM_PANEL, PADDING);
        let line = |down: f32| vec2(inner.x, ROOM_PANEL.y + down);
        canvas.panel(ROOM_PANEL);
        canvas.caption("Code", line(32.0));
        // Lettering would make B and 8, or S and 5, too alike to read out.
        canvas.text(&view.code.to_string(), line(84.0), Style::new(64.0, GOLD).bold());
        let invitation = match connection.invite(view.code) {
            Some(invite) => format!("Friends join with:\n{invite}"),
            None => "Only bots can join you here. To race friends, host under Online.".into(),
        };
        let beside = Rect::new(inner.x + 290.0, ROOM_PANEL.y + 40.0, inner.w - 290.0, 92.0);
        canvas.paragraph(&invitation, beside, Style::new(SMALL, MUTED));

        let Offer { title, label, .. } = Offer::of_room(view.code, &view.course, None);
        canvas.caption("Course", line(158.0));
        canvas.text(&title, line(192.0), Style::new(LARGE, WHITE).bold().within(inner.w));
        let facts = view.course.song.as_ref().map_or(label.clone(), |song| {
            format::song_facts(&label, song.milli_bpm, song.duration)
        });
        canvas.text(&facts, line(222.0), Style::new(BODY, MUTED).within(inner.w));
        let (status, color) = match (view.phase, room.song()) {
            _ if !room.link.is_connected() => ("Reconnecting…".into(), ORANGE),
            (_, Some(Err(reason))) => (format::sentence(reason), ORANGE),
            (_, None) if view.course.song.is_some() => ("Getting the song…".into(), GOLD),
            (Phase::Loading, _) => ("Everyone is ready. Loading…".into(), GREEN),
            (Phase::Racing { .. }, _) => ("A race is on. You can join the next one.".into(), GOLD),
            _ if view.members.len() < 2 => ("A race needs at least one rival.".into(), CYAN),
            _ => ("The race starts when everyone is ready.".into(), CYAN),
        };
        canvas.text(&status, line(260.0), Style::new(BODY, color).within(inner.w));
    }

    fn draw_members(canvas: &mut Canvas, view: &RoomView, room: &Room, context: &Context) {
        let area = RIGHT_COLUMN;
        let inner = inset(area, PADDING);
        let step = if view.members.len() > 4 { 22.0 } else { 30.0 };
        let line = |row: usize| area.y + 64.0 + step * row as f32;
        canvas.panel(area);
        canvas.caption(
            &format!("Players {}/{ROOM_MEMBERS}", view.members.len()),
            vec2(inner.x, area.y + 32.0),
        );
        for (row, member) in view.members.iter().enumerate() {
            let (state, color) = match (
                view.phase,
                matches!(member.state, MemberState::Ready | MemberState::Loaded),
            ) {
                _ if !member.connected => ("Away", ORANGE),
                (Phase::Racing { .. }, _) => ("", MUTED),
                (Phase::Loading, false) => ("Loading", GOLD),
                (_, true) => ("Ready", GREEN),
                (_, false) => ("Not ready", MUTED),
            };
            canvas.text(
                state,
                vec2(inner.right(), line(row)),
                Style::new(SMALL, color).bold().right(),
            );
            let ink = if member.player.id == room.link.session().player.id { CYAN } else { TEXT };
            let style = Style::new(BODY, ink).within(inner.w - 140.0);
            let used =
                canvas.text(&standings::label(&member.player), vec2(inner.x, line(row)), style);
            if Some(member.player.id) == view.host {
                canvas.text(
                    "Host",
                    vec2(inner.x + used + 10.0, line(row)),
                    Style::new(SMALL, GOLD),
                );
            }
        }
        if !view.racers.is_empty() {
            let top = line(view.members.len()) + 6.0;
            let racing = matches!(view.phase, Phase::Racing { .. });
            canvas.caption(if racing { "This race" } else { "Last race" }, vec2(inner.x, top));
            let below = Rect::new(inner.x, top + 16.0, inner.w, area.bottom() - top - 24.0);
            standings::draw(canvas, below, room, None, context.now);
        }
    }
}

impl Screen for Lobby {
    fn handle(&mut self, event: &Event, context: &mut Context) -> Go {
        let chosen = self.list.handle(event, context.audio());
        let (Some(index), Some(room)) = (chosen, &mut context.room) else { return Go::Stay };
        if let Some(obstacle) = ITEMS[index].obstacle(room) {
            context.notify(obstacle);
            return Go::Stay;
        }
        match ITEMS[index] {
            Item::Ready if matches!(room.song(), Some(Err(_))) => room.refetch(),
            Item::Ready => room
                .link
                .set_ready(!room.link.me().is_some_and(|me| me.state == MemberState::Ready)),
            Item::AddBot => room.add_bot(),
            Item::RemoveBot => room.remove_bot(),
            Item::ChangeCourse => {
                room.link.set_ready(false);
                return Go::Push(songs::open(Purpose::Race));
            }

            Item::Leave => return Go::Back,
        }
        Go::Stay
    }

    fn update(&mut self, context: &mut Context) -> Go {
        let Some(room) = &mut context.room else { return Go::Back };
        if let Some(reason) = room.link.ended() {
            return Go::Replace(Dialog::failure("Out of the room", reason));
        }
        let prepared = self.prepare(room);
        let song = room.song().and_then(|song| song.clone().ok());
        if let (Some(start), Entry::Loaded(ticket)) = (room.link.start(), &self.entry) {
            let (offer, course) =
                (Offer::of_room(room.link.code(), &ticket.summary, song), ticket.course.clone());
            let ranking = Ok(Entrant::new(room.link.session().clone(), Ticket::clone(ticket)));
            self.entry = Entry::None;
            self.list.select(0);
            return Go::Push(play::open(offer, course, ranking, Some(start), context));
        }
        match song {
            Some(song) => context.music.preview(&song),
            None => context.music.ensure_background(),
        }
        if let Err(failure) = prepared {
            context.notify(&format!("you cannot join this race: {failure}"));
        }
        Go::Stay
    }

    fn draw(&self, canvas: &mut Canvas, context: &Context) {
        let Some((room, view)) =
            context.room.as_ref().and_then(|room| Some((room, room.link.view()?)))
        else {
            return canvas.heading("Room", "Entering…");
        };
        canvas.heading("Room", "");
        Self::draw_room(canvas, view, room, &context.connection);
        Self::draw_members(canvas, view, room, context);
        let ready = view.phase == Phase::Loading
            || room.link.me().is_some_and(|me| me.state == MemberState::Ready);
        self.list.draw(canvas, |index| {
            let row = match ITEMS[index] {
                Item::Ready if matches!(room.song(), Some(Err(_))) => {
                    Row::new("Try the song again")
                }
                Item::Ready if ready => Row { color: ORANGE, ..Row::new("Wait, I am not ready") },
                Item::Ready => Row { color: GREEN, ..Row::new("I am ready") },
                Item::AddBot if room.has_bots() => Row::new("Add a stronger bot"),
                Item::AddBot => Row::new("Add a bot"),
                Item::RemoveBot => Row::new("Remove a bot"),
                Item::ChangeCourse => Row::new("Change the course"),
                Item::Leave => Row::new("Leave"),
            };
            if ITEMS[index].obstacle(room).is_some() { Row { color: DISABLED, ..row } } else { row }
        });
        canvas.hints(context.controls.device, &[(Nav::Confirm, "Choose"), (Nav::Back, "Leave")]);
    }
}
