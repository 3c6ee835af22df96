//! Events: the list of them, each one's courses and standings, and the form that makes one.

mod course;
mod draft;
mod event;
mod fixtures;
mod form;
#[cfg(all(test, feature = "embedded-server"))]
mod tests;

pub(crate) use draft::Draft;
pub(crate) use event::open as open_event;
pub(super) use fixtures::{FIXTURES, sample_standings};
pub(crate) use form::add_chart;
use pulsegrid_shared::protocol::{EventKind, EventList, EventPhase, EventSummary};
use pulsegrid_shared::{Millis, Timestamp, words};

use super::fetch::Fetch;
use super::{Context, Frame, Go, Handlers, Screen, flow};
use crate::platform::Moment;
use crate::platform::input::Event;
use crate::ui::prelude::*;

/// Ranks move, and events open and end.
const REFRESH: Millis = Millis(15_000);

/// The server's clock, as one of its replies showed it. The player's own is never used.
#[derive(Clone, Copy)]
struct ServerTime {
    was: Timestamp,
    at: Moment,
}

impl ServerTime {
    fn heard(now: Timestamp) -> Self {
        Self { was: now, at: Moment::now() }
    }

    fn now(self, context: &Context) -> Timestamp {
        self.was + context.now.since(self.at).max(Millis::ZERO)
    }
}

#[derive(Default)]
struct EventsScreen {
    list: Fetch<(EventList, ServerTime)>,
    refreshed_at: Moment,
    selected: usize,
}

pub(crate) fn open() -> Box<dyn Screen> {
    Box::<EventsScreen>::default()
}

fn color(event: &EventSummary) -> Color {
    match event.kind {
        _ if event.phase == EventPhase::Over => VIOLET,
        EventKind::Weekly => CYAN,
        EventKind::Season => GOLD,
        EventKind::Custom => PINK,
    }
}

fn line(event: &EventSummary, now: Timestamp) -> Node {
    let is_over = event.phase == EventPhase::Over;
    let leader = event.leader.as_ref().map(|it| format!("{} {it}", event.lead_words()));
    let kind = if event.is_private { "Private" } else { event.kind.name() };
    let facts =
        words::line([Some(kind.into()), Some(words::count(event.entrants, "player")), leader]);
    let status = text(event.status(now), SMALL, if is_over { MUTED } else { color(event) }).bold();
    let top =
        row![text(&event.name, LARGE - 2.0, WHITE).bold().one_line().share(1.0), status.rigid()];
    col![top.gap(PADDING), text(facts, SMALL, MUTED).one_line()]
        .gap(0.0)
        .midway()
        .pad(PADDING, 0.0)
        .plate(color(event))
}

impl Screen for EventsScreen {
    fn view(&self, ui: &Ui, context: &Context) -> Node {
        let Some((list, time)) = self.list.get() else {
            let problem = self.list.problem().filter(|_| !context.connection.is_starting());
            let body = col![message(problem.unwrap_or("Fetching the events…"))];
            return Frame::new("Events").around(body, ui, context);
        };
        let now = time.now(context);
        let rows = Rows {
            count: list.events.len(),
            selected: self.selected,
            height: 72.0,
            ..Rows::default()
        };
        let events = ui.list("events", rows, &|index| line(&list.events[index], now)).hint("Open");
        let events = events.on_input(|screen: &mut Self, input, _| {
            screen.selected = input.pick(screen.selected, 1);
            let chosen = screen.list.get().and_then(|(list, _)| list.events.get(screen.selected));
            match (input, chosen) {
                (Input::Choose(_), Some(event)) => Go::Push(event::open(event.id)),
                _ => Go::Stay,
            }
        });
        let may_organise = list.may_organise;
        let make = button("Make an event", if may_organise { PINK } else { DISABLED }).does(
            move |context| {
                if !may_organise {
                    context.notify("ask this server's operator to let you make events");
                }
                if may_organise { Go::Push(form::open()) } else { Go::Stay }
            },
        );
        let link = button("Open a link", PINK).does(|_| flow::ask_for_link());
        let buttons = row![make.share(1.0), link.share(1.0)];
        let body = col![events, spacer(), buttons].gap(6.0).max_width(860.0);
        Frame::new("Events")
            .aside("A weekly every Monday, a season every month")
            .around(body, ui, context)
    }

    fn shown(&mut self, context: &mut Context) {
        context.music.ensure_background();
        self.refreshed_at = context.now;
        let own_server = context.connection.own_server();
        self.list.replace(context, move |api| {
            let own_server = own_server.clone();
            async move {
                let mut list = api.events().await?;
                // Whoever runs the game is the operator of the server inside it.
                if let Some(server) = own_server.filter(|_| !list.may_organise) {
                    server.allow_events(api.me().await?.id).await?;
                    list.may_organise = true;
                }
                let time = ServerTime::heard(list.now);
                Ok((list, time))
            }
        });
    }

    fn handle(&mut self, event: &Event, context: &mut Context) -> Go {
        if *event == Event::Paste { flow::open_pasted(context) } else { Go::Stay }
    }

    fn update(&mut self, context: &mut Context) -> Go {
        if context.now >= self.refreshed_at + REFRESH && !self.list.is_under_way() {
            self.refreshed_at = context.now;
            self.list.refresh(context);
        }
        let chosen = |list: &Fetch<(EventList, ServerTime)>, index: usize| {
            Some(list.get()?.0.events.get(index)?.id)
        };
        let was_selected = chosen(&self.list, self.selected);
        if self.list.update(context)
            && let Some((list, _)) = self.list.get()
        {
            self.selected =
                list.events.iter().position(|it| Some(it.id) == was_selected).unwrap_or(0);
        }
        Go::Stay
    }
}
