//! The form that makes an event.

use pulsegrid_shared::protocol::{
    Date, EVENT_COURSES, EVENT_NAME_CHARS, NewEventCourse, Pick, tidy_title, time_until,
};
use pulsegrid_shared::run::Mode;

use super::draft::{ATTEMPTS, DAYS, DraftCourse, HALF_HOURS, LENGTHS};
use super::{Draft, ServerTime, event};
use crate::screens::dialog::Dialog;
use crate::screens::fetch::Fetch;
use crate::screens::flow::{PlayRequest, with_server};
use crate::screens::text_entry::Question;
use crate::screens::waiting::then;
use crate::screens::{Context, EntryPoint, Frame, Go, Handlers, Screen, form};
use crate::ui::prelude::*;

const WEEKDAYS: [&str; 7] = ["Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"];

/// What is chosen on it is in the context's draft.
#[derive(Default)]
pub(super) struct EventForm {
    pub(super) time: Fetch<ServerTime>,
}

pub(super) fn open() -> Box<dyn Screen> {
    Box::<EventForm>::default()
}

/// Adds a chart that was chosen from the songs to the draft, and goes back to the form.
pub(crate) fn add_chart(pick: Pick, request: &PlayRequest) -> Box<dyn Screen> {
    let (chart, song) =
        (request.chart_to_send().cloned(), request.song.as_ref().map(|song| song.id));
    let (title, label) = (request.title.clone(), request.label.clone());
    with_server("Adding the chart", "Cannot add this", move |session, _| async move {
        let pick = match chart {
            Some(chart) => session.api.send_course(&chart).await?,
            None => pick,
        };
        let mut is_personal = false;
        if let Some(song) = song {
            is_personal = session.api.song(song).await?.is_personal();
        }
        let is_generated = matches!(pick, Pick::Song { .. });
        let course =
            NewEventCourse::Picked { pick, any_difficulty: is_generated, any_lanes: is_generated };
        Ok(then(move |context| {
            context.event_draft.courses.push(DraftCourse { course, title, label, is_personal });
            Go::FromMenu(open())
        }))
    })
}

fn add_fresh(mode: Mode, draft: &mut Draft) {
    let label = if mode.has_song() { "Any difficulty · any lanes" } else { "One attempt" };
    draft.courses.push(DraftCourse {
        course: NewEventCourse::Fresh { mode },
        title: format!("A new {}", mode.daily_name().to_lowercase()),
        label: format!("{label} · secret even from you"),
        is_personal: false,
    });
}

fn ask_for_name(context: &Context) -> Box<dyn Screen> {
    let question = Question::new("Name", "What the event is called", EVENT_NAME_CHARS);
    question.starting_with(&context.event_draft.name).ask(|text, context| {
        context.event_draft.name = tidy_title(text).ok_or("an event needs a name")?;
        Ok(Go::Back)
    })
}

/// What can be done with one of the draft's courses.
fn edit(index: usize, context: &mut Context) -> Box<dyn Screen> {
    let course = &mut context.event_draft.courses[index];
    let mut dialog = Dialog::new("Course", format!("{}\n{}", course.title, course.description()));
    let toggle = |is_lanes: bool| {
        move |context: &mut Context| {
            if let Some((difficulty, lanes)) = context.event_draft.courses[index].freedoms() {
                *(if is_lanes { lanes } else { difficulty }) ^= true;
            }
            Go::Back
        }
    };
    if let Some((any_difficulty, any_lanes)) = course.freedoms() {
        dialog = dialog
            .choice(
                if *any_difficulty { "One difficulty" } else { "Any difficulty" },
                toggle(false),
            )
            .choice(if *any_lanes { "These lanes only" } else { "Any lanes" }, toggle(true));
    }
    let remove = move |context: &mut Context| {
        context.event_draft.courses.remove(index);
        Go::Back
    };
    dialog.choice("Remove", remove).open()
}

impl EventForm {
    fn settings(&self, ui: &Ui, context: &Context, time: ServerTime) -> Node {
        let (draft, now) = (&context.event_draft, time.now(context));
        let today = Date::of(now);
        let name =
            form::action("Name", if draft.name.is_empty() { "Choose one" } else { &draft.name });
        let day_index =
            (0..DAYS).position(|index| draft.day == Some(today.plus_days(index as i32)));
        let day = draft.day.map_or("At once".into(), |day| {
            format!("{} {day}", WEEKDAYS[usize::from(day.weekday())])
        });
        let place = (day_index.map_or(0, |index| index + 1), DAYS + 1);
        let day = form::choice(ui, "Opens", day, place, move |index, _: &mut Self, context| {
            context.event_draft.day = index.checked_sub(1).map(|days| today.plus_days(days as i32));
        });
        let hour = draft.day.map(|_| {
            let shown = format!("{:02}:{:02} UTC", draft.half_hour / 2, draft.half_hour % 2 * 30);
            form::choice(
                ui,
                "At",
                shown,
                (draft.half_hour, HALF_HOURS),
                |index, _: &mut Self, context| {
                    context.event_draft.half_hour = index;
                },
            )
        });
        let place = (draft.length, LENGTHS.len());
        let length = form::choice(
            ui,
            "Lasts",
            LENGTHS[draft.length].0,
            place,
            |index, _: &mut Self, context| {
                context.event_draft.length = index;
            },
        );
        let shown = ATTEMPTS[draft.attempts]
            .map_or("Any number".into(), |count| format!("{count} at each song"));
        let place = (draft.attempts, ATTEMPTS.len());
        let attempts =
            form::choice(ui, "Attempts", shown, place, |index, _: &mut Self, context| {
                context.event_draft.attempts = index;
            });
        let is_private = draft.is_private || draft.must_be_private();
        let shown = if is_private { "Those with its link" } else { "Everyone" };
        let access = form::choice(
            ui,
            "Open to",
            shown,
            (is_private.into(), 2),
            |index, _: &mut Self, context| match context.event_draft.must_be_private() {
                true => context.notify(
                    "an event with your own file is private, since its players download that",
                ),
                false => context.event_draft.is_private = index == 1,
            },
        );
        col![name.does(|context| ask_for_name(context)), day, hour, length, attempts, access]
    }

    /// Its button, and how long it is until it opens, since few people think in UTC.
    fn ending(context: &Context, time: ServerTime) -> Node {
        let now = time.now(context);
        let wait = context.event_draft.starts_at().map(|start| match start < now {
            true => text("That time has passed.", SMALL, ORANGE),
            false => text(format!("It opens in {}.", time_until(start, now)), SMALL, CYAN),
        });
        let make = button("Make the event", GREEN).min_height(50.0).on(Self::make);
        col![wait.map(Node::centered), make]
    }

    fn courses(context: &Context) -> Node {
        let courses = &context.event_draft.courses;
        let rows = courses.iter().enumerate().map(|(index, course)| {
            let title = text(&course.title, BODY, WHITE).bold().one_line();
            let row = col![title, text(course.description(), SMALL, MUTED).one_line()]
                .gap(0.0)
                .pad(PADDING, 6.0);
            row.plate(CYAN)
                .id(("course", index))
                .hint("Change")
                .does(move |context| edit(index, context))
        });
        let fresh = context.modes.iter().map(|mode| {
            let mode = mode.mode();
            let label = format!("New {}", mode.daily_name().to_lowercase());
            button(label, PINK).does(move |context| add_fresh(mode, &mut context.event_draft))
        });
        let choose =
            button("Choose a song", PINK).does(|context| context.open(EntryPoint::EventCourse));
        let adding = row![choose.into_iter().chain(fresh).map(Node::grow)].stretch();
        let empty = courses.is_empty().then(|| {
            message(
                "Add the songs and puzzles to compete on. They stay secret until the event opens.",
            )
        });
        col![(courses.len() < EVENT_COURSES).then_some(adding), rows, empty]
    }

    fn make(&mut self, context: &mut Context) -> Go {
        let Some(time) = self.time.get() else { return Go::Stay };
        let event = match context.event_draft.request(time.now(context)) {
            Ok(event) => event,
            Err(missing) => {
                context.notify(missing);
                return Go::Stay;
            }
        };
        Go::Push(with_server("Making the event", "No event", move |session, _| async move {
            let id = session.api.make_event(&event).await?.summary.id;
            Ok(then(move |context| {
                context.event_draft = Draft::default();
                Go::FromMenu(event::open(id))
            }))
        }))
    }
}

impl Screen for EventForm {
    fn view(&self, ui: &Ui, context: &Context) -> Node {
        let body = match self.time.get() {
            Some(&time) => {
                let (settings, courses) =
                    (self.settings(ui, context, time), Self::courses(context));
                let ending = Self::ending(context, time);
                match ui.is_tall {
                    true => ui.panes(0.5, settings, col![courses, ending]),
                    false => ui.panes(0.5, col![settings, ending], courses),
                }
            }
            None => col![message(self.time.problem().unwrap_or("Asking the server…"))],
        };
        Frame::new("New event").around(body, ui, context)
    }

    fn shown(&mut self, context: &mut Context) {
        context.music.ensure_background();
        self.time
            .replace(context, |api| async move { Ok(ServerTime::heard(api.server().await?.now)) });
    }

    fn update(&mut self, context: &mut Context) -> Go {
        self.time.update(context);
        Go::Stay
    }
}
