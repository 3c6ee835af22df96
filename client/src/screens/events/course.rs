//! One of an event's courses: choosing how to play it, beside its leaderboard.

use std::sync::Arc;

use pulsegrid_shared::protocol::{EventCourse, EventDetails, EventLeaderboard, EventPhase, Pick};
use pulsegrid_shared::{LaneCount, words};

use super::ServerTime;
use super::event::{attempts_left, fetch, own_place};
use crate::platform::task::Task;
use crate::screens::fetch::Fetch;
use crate::screens::flow::{self, PlayRequest};
use crate::screens::leaderboard::{self, LeaderboardPanel};
use crate::screens::waiting::then;
use crate::screens::{Context, Frame, Go, Handlers, Screen, form};
use crate::services::song;
use crate::ui::prelude::*;

pub(super) struct CourseScreen {
    /// It always has an answer, which the screen is opened with.
    details: Fetch<(EventDetails, ServerTime)>,
    position: usize,
    /// Which of the course's leaderboards, and so which difficulty.
    chosen: usize,
    lanes: LaneCount,
    /// Whether the server may have counted an attempt that was never played, at this difficulty
    /// and on these lanes.
    is_unanswered: bool,
    checking: Task<Option<Pick>>,
    pub(super) leaderboard: LeaderboardPanel,
}

pub(super) fn open(
    known: (EventDetails, ServerTime),
    position: usize,
    context: &Context,
) -> Box<dyn Screen> {
    Box::new(CourseScreen::new(known, position, context))
}

impl CourseScreen {
    pub(super) fn new(
        known: (EventDetails, ServerTime),
        position: usize,
        context: &Context,
    ) -> Self {
        let (course, profile) = (&known.0.courses[position], &context.profile);
        // Staying in their division is what a player expects.
        let usual = known.0.own.as_ref().and_then(|own| own.division).unwrap_or(profile.difficulty);
        let chosen =
            course.leaderboards.iter().position(|it| it.difficulty == Some(usual)).unwrap_or(0);
        let nearest =
            course.lanes.iter().min_by_key(|lanes| lanes.get().abs_diff(profile.lanes.get()));
        let lanes = nearest.copied().unwrap_or_default();
        Self {
            details: Fetch::ready(known),
            position,
            chosen,
            lanes,
            is_unanswered: false,
            checking: Task::default(),
            leaderboard: LeaderboardPanel::new(),
        }
    }

    fn event(&self) -> &EventDetails {
        &self.details.get().expect("it is opened with one").0
    }

    fn course(&self) -> &EventCourse {
        &self.event().courses[self.position]
    }

    fn chosen(&self) -> &EventLeaderboard {
        &self.course().leaderboards[self.chosen]
    }

    fn label(&self) -> String {
        self.course().label(self.chosen().difficulty, self.lanes)
    }

    fn play(&self, practice: bool, context: &mut Context) -> Box<dyn Screen> {
        let (course, &EventLeaderboard { id, difficulty, .. }) = (self.course(), self.chosen());
        if course.leaderboards.len() > 1 {
            context.profile.difficulty = difficulty.unwrap_or(context.profile.difficulty);
        }
        let (event, position, lanes) = (self.event().summary.id, self.position as u8, self.lanes);
        let label = format!("{} · {}", self.event().summary.kind.name(), self.label());
        let pick = Some(Pick::Event { event, position, difficulty, lanes, practice });
        let request =
            PlayRequest { pick, difficulty, ..PlayRequest::new(course.title(), label, id) };
        // One press too many on the way here must not cost the last attempt.
        let is_last = course.attempts_left() == Some(1) && !self.is_unanswered;
        let start = if is_last { flow::play } else { flow::start_attempt };
        let (Some(song), beat) = (course.song.clone(), course.beat) else { return start(request) };
        flow::with_server("Fetching the song", "Cannot play this", move |session, _| async move {
            let song: Arc<_> =
                song::for_event(&session, event, position, song).await?.with_beat(beat);
            Ok(then(move |_| Go::Replace(start(PlayRequest { song: Some(song), ..request }))))
        })
    }

    /// Only the very same pick takes up an attempt whose request had no reply.
    fn offer(&mut self, unanswered: Option<Pick>, context: &mut Context) {
        self.is_unanswered = unanswered.is_some();
        if let Some(Pick::Event { difficulty, lanes, .. }) = unanswered {
            let listed = &self.course().leaderboards;
            self.chosen = listed.iter().position(|it| it.difficulty == difficulty).unwrap_or(0);
            self.lanes = lanes;
            self.leaderboard.load(self.chosen().id, context);
        }
    }

    fn about(&self) -> Node {
        let (course, chosen) = (self.course(), self.chosen());
        let facts = course.song.as_ref().map(|song| {
            words::song_facts(
                song.artist.as_deref().unwrap_or_default(),
                song.milli_bpm,
                song.duration,
            )
        });
        let is_open = self.event().summary.phase == EventPhase::Open;
        let attempts = match is_open {
            true => attempts_left(course).unwrap_or("Any number of attempts".into()),
            false => "The event has ended".into(),
        };
        let name = col![
            text(course.title(), LARGE, WHITE).bold().one_line(),
            text(words::line([facts, Some(self.label())]), SMALL, MUTED).one_line(),
            text(attempts, SMALL, if is_open { CYAN } else { ORANGE }).bold(),
        ];
        let art = course.song.as_ref().map(|song| cover(&song.title, None).size(76.0, 76.0));
        panel(
            col![
                row![art, name.gap(0.0).share(1.0).min_width(0.0)].gap(PADDING),
                fact("Worth up to", words::count(chosen.worth, "point")),
                fact("Your best score", chosen.score.map_or("None yet".into(), words::number)),
                own_place(self.event()).map(|place| fact("In the event", place)),
            ]
            .gap(4.0),
        )
    }

    fn choices(&self, ui: &Ui) -> Node {
        let course = self.course();
        let difficulty =
            self.chosen().difficulty.filter(|_| course.leaderboards.len() > 1).map(|shown| {
                let place = (self.chosen, course.leaderboards.len());
                form::choice(
                    ui,
                    "Difficulty",
                    shown.name(),
                    place,
                    |index, screen: &mut Self, context| {
                        screen.chosen = index;
                        screen.leaderboard.load(screen.chosen().id, context);
                    },
                )
            });
        let lanes = (course.lanes.len() > 1).then(|| {
            let place = (
                course.lanes.iter().position(|&it| it == self.lanes).unwrap_or(0),
                course.lanes.len(),
            );
            form::choice(ui, "Lanes", self.lanes, place, |index, screen: &mut Self, _| {
                screen.lanes = screen.course().lanes[index];
            })
        });
        let has_attempt = self.is_unanswered || course.attempts_left() != Some(0);
        let can_count = self.event().summary.phase == EventPhase::Open && has_attempt;
        let label = match course.attempts {
            _ if self.is_unanswered => "Resume attempt".into(),
            Some(2..) => format!("Start attempt {}", course.attempts_used + 1),
            _ => "Start".into(),
        };
        let start = can_count.then(|| {
            button(label, GREEN)
                .id("start")
                .preferred(true)
                .on(|screen: &mut Self, context| screen.play(false, context))
        });
        let practice = (!can_count || !course.mode.has_secret_course()).then(|| {
            button("Practice", CYAN)
                .preferred(!can_count)
                .on(|screen: &mut Self, context| screen.play(true, context))
        });
        let whole = button("Leaderboard", CYAN).on(|screen: &mut Self, _| {
            let title = screen.course().title();
            let name = screen.chosen().difficulty.map(|it| it.name().into());
            leaderboard::open_of_event(screen.chosen().id, words::line([Some(title.into()), name]))
        });
        let buttons = [start, practice, Some(whole)].into_iter().flatten();
        let choices = [difficulty, lanes].into_iter().flatten();
        let choices = choices.filter(|_| !(self.is_unanswered && can_count));
        col![col![choices], row![buttons.map(|it| it.grow().min_height(50.0))].stretch()]
    }
}

impl Screen for CourseScreen {
    fn view(&self, ui: &Ui, context: &Context) -> Node {
        let rows = if ui.is_phone() { 5 } else { 12 };
        let leaderboard = self.leaderboard.view(rows, |screen: &mut Self| &mut screen.leaderboard);
        let body = ui.panes(0.55, col![self.about(), self.choices(ui)], col![leaderboard]);
        Frame::new("Course").aside(&self.event().summary.name).around(body, ui, context)
    }

    fn shown(&mut self, context: &mut Context) {
        context.music.ensure_background();
        fetch(self.event().summary.id, context, &mut self.details);
        if let Ok(session) = context.connection.session() {
            let (event, position) = (self.event().summary.id, self.position as u8);
            self.checking = Task::spawn(session.clone().unanswered_attempt(event, position));
        }
        self.leaderboard.load(self.chosen().id, context);
    }

    fn update(&mut self, context: &mut Context) -> Go {
        self.details.update(context);
        self.leaderboard.update(context);
        // Another server, or one whose clock went back, may answer with no such course.
        let is_there = self
            .event()
            .courses
            .get(self.position)
            .is_some_and(|it| it.leaderboards.len() > self.chosen);
        if !is_there {
            return Go::Back;
        }
        if let Some(unanswered) = self.checking.poll() {
            self.offer(unanswered, context);
        }
        Go::Stay
    }
}
