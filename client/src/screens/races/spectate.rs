//! A race seen from outside it, with its song in time.

use pulsegrid_shared::protocol::Phase;
use pulsegrid_shared::words::Length;
use pulsegrid_shared::{Millis, words};

use crate::platform::Moment;
use crate::platform::input::Event;
use crate::screens::dialog::Dialog;
use crate::screens::{Context, Frame, Go, Handlers, Screen, lobby, standings};
use crate::ui::prelude::*;

/// A member is shown the final order for this long, and then their lobby.
const LAST_LOOK: Millis = Millis(5000);

#[derive(Default)]
struct Spectate {
    /// The race whose song is playing.
    playing: Option<Phase>,
    /// When a race was last seen under way.
    live_at: Moment,
}

pub(crate) fn open() -> Box<dyn Screen> {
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
                let rate = view.course.variant.modifiers.rate();
                context.music.perform(&song.with_beat(view.course.beat), zero, rate);
            }
        } else if is_member && (room.is_ready() || context.now > self.live_at + LAST_LOOK) {
            return Go::Back;
        } else if self.playing.take().is_some() {
            context.music.ensure_background();
        }
        Go::Stay
    }

    fn view(&self, ui: &Ui, context: &Context) -> Node {
        let Some((room, view)) =
            context.room.as_ref().and_then(|room| Some((room, room.link.view()?)))
        else {
            return Frame::new("Watching").aside("Entering…").around(col![], ui, context);
        };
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
            _ => match &view.winner {
                Some(winner) => (format!("{} wins the match", standings::Label(winner)), GOLD),
                None => ("Final standings".into(), GOLD),
            },
        };
        let watchers =
            (view.watchers > 0).then(|| text(format!("{} watching", view.watchers), BODY, MUTED));
        let strip = row![text(state, BODY, color).bold().one_line(), watchers.map(Node::rigid)]
            .spread()
            .pad(PADDING, 8.0)
            .plate(CYAN);
        let racers = match view.racers.is_empty() {
            true => lobby::seats(room, view, ui, context.now, &|_, seat| seat),
            false => col![].drawn_by(|_: &Self, canvas, area, context| {
                standings::draw(canvas, area, None, context)
            }),
        };
        let course = view.race_course();
        let label =
            if view.is_mixed() { standings::MIXED.into() } else { words::race_label(course) };
        let title = words::race_title(course, false).into();
        let aside = words::line([Some(title), Some(label), words::match_rules(view.rules)]);
        let back = if room.link.id().is_some() { "Back to the room" } else { "Stop watching" };
        let body = col![strip, racers.grow()];
        Frame::new("Watching").aside(aside).back(back).around(body, ui, context)
    }
}
