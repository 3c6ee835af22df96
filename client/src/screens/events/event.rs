//! One event: how long is left, its courses, and its standings.

use pulsegrid_shared::protocol::{EventCourse, EventDetails, EventKind, EventPhase, time_until};
use pulsegrid_shared::{Difficulty, EventId, Millis, Timestamp, words};

use super::{REFRESH, ServerTime, color, course};
use crate::platform::Moment;
use crate::platform::input::Nav;
use crate::screens::dialog::Dialog;
use crate::screens::fetch::Fetch;
use crate::screens::standings_list::StandingsList;
use crate::screens::waiting::then;
use crate::screens::{Context, Frame, Go, Handlers, Screen, daily, flow};
use crate::services::online::{Destination, StandingsListing};
use crate::ui::prelude::*;

/// The least wait between two requests for an event that should have opened or ended.
const TURNING: Millis = Millis(1000);
/// With less than this to go, the time is counted in seconds.
const LAST_DAY: Millis = Millis::from_seconds(24 * 60 * 60);

pub(super) struct EventScreen {
    id: EventId,
    pub(super) details: Fetch<(EventDetails, ServerTime)>,
    refreshed_at: Moment,
    division: Option<Difficulty>,
    /// An upright phone has room for the courses or the standings, and not for both.
    pub(super) shows_standings: bool,
    pub(super) standings: StandingsList,
}

pub(crate) fn open(id: EventId) -> Box<dyn Screen> {
    Box::new(EventScreen::new(id))
}

pub(super) fn fetch(id: EventId, context: &Context, into: &mut Fetch<(EventDetails, ServerTime)>) {
    into.replace(context, move |api| async move {
        let details = api.event(id).await?;
        let time = ServerTime::heard(details.now);
        Ok((details, time))
    });
}

/// `#12 of 340 · 2,345,678 points`
pub(super) fn own_place(details: &EventDetails) -> Option<String> {
    let own = details.own.as_ref()?;
    let [rank, total] = [own.rank, details.summary.entrants.max(own.rank)].map(words::number);
    Some(format!("#{rank} of {total} · {}", words::count(own.points, "point")))
}

/// `2 of 5 attempts left`, if there is a limit.
pub(super) fn attempts_left(course: &EventCourse) -> Option<String> {
    Some(match (course.attempts_left()?, course.attempts?) {
        (0, _) => "No attempts left".into(),
        (_, 1) => "One attempt".into(),
        (left, allowed) => format!("{left} of {allowed} attempts left"),
    })
}

impl EventScreen {
    pub(super) fn new(id: EventId) -> Self {
        let standings = StandingsList::idle(StandingsListing::Event(id, None));
        let (details, refreshed_at, division, shows_standings) = Default::default();
        Self { id, details, refreshed_at, division, shows_standings, standings }
    }

    fn show_division(&mut self, division: Option<Difficulty>, context: &Context) {
        self.division = division;
        self.standings.show(StandingsListing::Event(self.id, division), context);
    }

    fn courses(&self, details: &EventDetails, time: ServerTime, context: &Context) -> Node {
        let (event, id) = (&details.summary, self.id);
        let points = |index: usize| details.own.as_ref()?.parts.get(index).copied().flatten();
        let cards = details.courses.iter().enumerate().map(|(index, listed)| {
            let card = card(listed, points(index), event.phase).id(("course", index)).hint("Play");
            card.plate(context.mode(listed.mode).icon().color).on(
                move |screen: &mut Self, context| {
                    let known = screen.details.get().cloned();
                    known.map_or(Go::Stay, |known| Go::Push(course::open(known, index, context)))
                },
            )
        });
        let is_season = event.kind == EventKind::Season;
        let parts = details.parts.iter().enumerate();
        let parts = is_season.then(|| {
            panel(col![
                parts.map(|(index, name)| fact(name, words::number(points(index).unwrap_or(0))))
            ])
        });
        let secret = (details.courses.is_empty() && !is_season).then(|| {
            message(format!(
                "{}, secret until it opens.",
                words::count(event.course_count.into(), "course")
            ))
        });
        let is_own = (context.connection.session().ok().zip(event.organiser.as_ref()))
            .is_some_and(|(session, organiser)| session.player.id == organiser.id);
        let rules = details.rules();
        let buttons = [
            (is_season && event.phase == EventPhase::Open)
                .then(|| button("Play the daily", CYAN).does(|_| daily::open())),
            Some(
                button("Copy link", PINK)
                    .does(move |context| flow::copy_link(Destination::Event(id), context)),
            ),
            Some(button("Rules", PINK).does(move |_| {
                Dialog::new("Rules", rules.clone()).choice("Back", |_| Go::Back).open()
            })),
            (is_own && matches!(event.phase, EventPhase::Upcoming | EventPhase::Open))
                .then(|| button("Call off", RED).does(move |_| call_off(id))),
        ];
        let buttons = row![buttons.into_iter().flatten().map(Node::grow)].stretch();
        col![banner(details, time, context), cards, parts, secret, buttons]
    }

    fn standings(&self, details: &EventDetails, ui: &Ui) -> Node {
        let divisions: Vec<_> =
            [None].into_iter().chain(details.divisions.iter().copied().map(Some)).collect();
        let open = divisions.iter().position(|&it| it == self.division).unwrap_or(0);
        let heading = match divisions.len() {
            1 => caption("Standings"),
            _ => tabs(divisions.iter().map(|it| it.map_or("All", Difficulty::name)), open)
                .shortcut(Nav::Switch, Input::Step(1), "Next division")
                .on_input(move |screen: &mut Self, input, context| {
                    screen.show_division(divisions[input.pick(open, divisions.len())], context);
                }),
        };
        let if_empty = match details.summary.phase {
            EventPhase::Upcoming => "It has not opened yet.",
            EventPhase::Open => "No points yet. First place is open.",
            _ => "Nobody played.",
        };
        col![heading, self.standings.view(ui, if_empty, |screen: &mut Self| &mut screen.standings)]
    }
}

fn banner(details: &EventDetails, time: ServerTime, context: &Context) -> Node {
    let (event, now) = (&details.summary, time.now(context));
    let clock = |end: Timestamp| match end.since(now) {
        left if left < LAST_DAY => words::length(left),
        _ => time_until(end, now),
    };
    let status = match event.phase {
        EventPhase::Upcoming => format!("Opens in {}", clock(event.starts_at)),
        EventPhase::Open => format!("{} left", clock(event.ends_at)),
        _ => event.status(now),
    };
    let organiser = event.organiser.as_ref().map(|player| format!("By {}", player.name));
    let about = words::line([organiser, event.is_private.then(|| "private to its link".into())]);
    let division = details.own.as_ref().and_then(|own| own.division);
    let own = own_place(details).map(|place| {
        let division = division.map(|it| text(it.name(), SMALL, DIFFICULTIES[it.index()]).bold());
        row![text(place, BODY, GOLD).bold(), division].gap(12.0).wrap()
    });
    let name = text(&event.name, LARGE, WHITE).bold().one_line();
    let status = row![
        text(status, BODY, color(event).mix(TEXT, 0.2)).bold().rigid(),
        text(about, SMALL, MUTED).one_line()
    ];
    panel(col![name, status.gap(PADDING), own].gap(2.0)).pad(PADDING, 10.0)
}

fn card(course: &EventCourse, points: Option<u32>, phase: EventPhase) -> Node {
    let attempts = attempts_left(course).filter(|_| phase == EventPhase::Open);
    let facts = words::line([attempts, Some(course.description())]);
    let about = col![
        text(course.title(), BODY, WHITE).bold().one_line(),
        text(facts, SMALL, MUTED).one_line()
    ];
    let points = match points {
        Some(points) => text(words::number(points), BODY, GOLD).bold(),
        None => text("Not played", SMALL, MUTED),
    };
    row![about.gap(0.0).share(1.0).min_width(0.0), points.rigid()].gap(PADDING).pad(PADDING, 6.0)
}

fn call_off(id: EventId) -> Box<dyn Screen> {
    let remove = move |_: &mut Context| {
        Go::Replace(flow::with_server(
            "Calling it off",
            "Not called off",
            move |session, _| async move {
                session.api.remove_event(id).await?;
                Ok(then(|_| Go::FromMenu(super::open())))
            },
        ))
    };
    let text = "The event and its standings are removed for everyone. This cannot be undone.";
    Dialog::new("Call it off?", text.into())
        .choice("Keep it", |_| Go::Back)
        .choice("Call off", remove)
        .open()
}

impl Screen for EventScreen {
    fn view(&self, ui: &Ui, context: &Context) -> Node {
        let Some((details, time)) = self.details.get() else {
            let problem = self.details.problem().filter(|_| !context.connection.is_starting());
            return Frame::new("Event").around(
                col![message(problem.unwrap_or("Fetching the event…"))],
                ui,
                context,
            );
        };
        let (courses, standings) =
            (self.courses(details, *time, context), self.standings(details, ui));
        let body = if ui.is_tall {
            let halves = tabs(["Courses", "Standings"], self.shows_standings.into())
                .steps_by(Nav::Left, Nav::Right, "Courses or standings")
                .on_input(|screen: &mut Self, input, _| {
                    screen.shows_standings = input.pick(screen.shows_standings.into(), 2) == 1;
                });
            col![halves, if self.shows_standings { standings } else { courses.scrolls("courses") }]
        } else {
            ui.panes(0.5, courses, standings)
        };
        Frame::new(details.summary.kind.name()).around(body, ui, context)
    }

    fn shown(&mut self, context: &mut Context) {
        context.music.ensure_background();
        self.refreshed_at = context.now;
        fetch(self.id, context, &mut self.details);
        self.show_division(self.division, context);
    }

    fn update(&mut self, context: &mut Context) -> Go {
        let has_turned = self.details.get().is_some_and(|(EventDetails { summary, .. }, time)| {
            match summary.phase {
                EventPhase::Upcoming => time.now(context) >= summary.starts_at,
                EventPhase::Open => time.now(context) >= summary.ends_at,
                _ => false,
            }
        });
        let due = self.refreshed_at + if has_turned { TURNING } else { REFRESH };
        if context.now >= due && !self.details.is_under_way() {
            self.refreshed_at = context.now;
            self.details.refresh(context);
            self.standings.refresh(context);
        }
        let had_courses =
            self.details.get().is_some_and(|(details, _)| !details.courses.is_empty());
        let has_come = self.details.update(context);
        self.standings.update(context);
        if let Some((details, _)) = self.details.get().filter(|_| has_come && !had_courses) {
            tracing::info!("showing the event {}", details.summary.name);
            if !details.courses.is_empty() {
                return Go::Focus(Id::of(("course", 0_usize)));
            }
        }
        Go::Stay
    }
}
