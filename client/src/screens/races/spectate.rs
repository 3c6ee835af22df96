//! A race seen from outside it, with its song in time.

use macroquad::prelude::{Rect, vec2};
use pulsegrid_shared::Millis;
use pulsegrid_shared::protocol::Phase;
use pulsegrid_shared::run::Rate;

use super::describe;
use crate::game::Context;
use crate::platform::Moment;
use crate::platform::input::{Event, Nav};
use crate::screens::dialog::Dialog;
use crate::screens::focus::split;
use crate::screens::{Go, Screen, lobby, standings};
use crate::ui::format::Length;
use crate::ui::theme::{BODY, CYAN, GOLD, MUTED, ORANGE, PADDING, PINK};
use crate::ui::{Canvas, List, Style};

/// A member is shown the final order for this long, and then their lobby.
const LAST_LOOK: Millis = Millis(5000);

#[derive(Default)]
struct Spectate {
    /// The race whose song is playing.
    playing: Option<Phase>,
    /// When a race was last seen under way.
    live_at: Moment,
}

pub(in crate::screens) fn open() -> Box<dyn Screen> {
    Box::new(Spectate::default())
}

impl Screen for Spectate {
    fn handle(&mut self, event: &Event, context: &mut Context) -> Go {
        context.room.iter().for_each(|room| lobby::emote_by_key(event, room));
        Go::Stay
    }

    fn update(&mut self, context: &mut Context) -> Go {
        let Some(room) = &context.room else { return Go::Back };
        let is_member = room.link.id().is_some();
        match room.link.ended() {
            Some(_) if is_member => return Go::Back,
            Some(reason) => return Go::Replace(Dialog::failure("Nothing to watch", reason)),
            None => {}
        }
        let Some(view) = room.link.view() else { return Go::Stay };
        if let Phase::Racing { starts_at } = view.phase {
            self.live_at = context.now;
            let zero = room.link.moment(starts_at).filter(|_| self.playing != Some(view.phase));
            if let (Some(zero), Some(song)) = (zero, room.song.get()) {
                self.playing = Some(view.phase);
                context.music.perform(&song.with_beat(view.course.beat), zero, Rate::NORMAL);
            }
        } else if is_member && (room.is_ready() || context.now > self.live_at + LAST_LOOK) {
            return Go::Back;
        } else if self.playing.take().is_some() {
            context.music.ensure_background();
        }
        Go::Stay
    }

    fn draw(&self, canvas: &mut Canvas, context: &Context) {
        let Some((room, view)) =
            context.room.as_ref().and_then(|room| Some((room, room.link.view()?)))
        else {
            return canvas.heading("Watching", "Entering…");
        };
        let (title, label) = describe(&view.course, false);
        canvas.heading("Watching", &format!("{title} · {label}"));
        let page = context.page;
        let (strip, rest) = split(if page.is_tall { page.column } else { page.content() }, 44.0);
        let time = match view.phase {
            Phase::Racing { starts_at } => {
                room.link.moment(starts_at).map(|at| context.now.since(at))
            }
            _ => None,
        };
        let (state, color) = match (view.phase, time) {
            _ if !room.link.is_connected() => ("Reconnecting…".into(), ORANGE),
            (_, Some(Millis(time @ ..0))) => {
                (format!("Starting in {}", -time.div_euclid(1000)), GOLD)
            }
            (_, Some(time)) => (format!("Live · {}", Length(time)), PINK),
            (Phase::Racing { .. }, _) => ("Live".into(), PINK),
            (Phase::Loading, _) => ("The next race is loading".into(), GOLD),
            _ if view.racers.is_empty() => ("Waiting for the next race".into(), CYAN),
            _ => ("Final standings".into(), GOLD),
        };
        List::plate(canvas, strip, CYAN, false);
        canvas.text(
            state,
            vec2(strip.x + PADDING, strip.center().y),
            Style::new(BODY, color).bold(),
        );
        if view.watchers > 0 {
            let at = vec2(strip.right() - PADDING, strip.center().y);
            canvas.text(
                format_args!("{} watching", view.watchers),
                at,
                Style::new(BODY, MUTED).right(),
            );
        }
        if view.racers.is_empty() {
            lobby::draw_members(
                canvas,
                Rect { h: rest.h.min(520.0), ..rest },
                room,
                None,
                context.now,
            );
        } else {
            standings::draw(canvas, rest, room, None, context.now);
        }
        let back = if room.link.id().is_some() { "Back to the room" } else { "Stop watching" };
        canvas.hints(&[(Nav::Back, back)]);
    }
}
