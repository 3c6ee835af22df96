//! The tutorial: one minute of a song on the real field, one thing at a time.

mod coach;
mod lessons;
mod overlay;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use coach::Coach;
use pulsegrid_shared::run::{Action, Rate};
use pulsegrid_shared::{LaneCount, Millis, rhythm};

use super::Charts;
use super::field::RhythmField;
use crate::platform::audio::SongClock;
use crate::platform::input::{Command, Event};
use crate::platform::{Moment, task};
use crate::ruleset::{Field, FieldSetup};
use crate::screens::dialog::Dialog;
use crate::screens::double_press::DoublePress;
use crate::screens::flow::PlayRequest;
use crate::screens::play::{INPUT_GRACE, draw_score};
use crate::screens::waiting::{then, wait_for};
use crate::screens::{Context, Fixture, Go, Handlers, Screen, results};
use crate::services::profile::ProgressEvent;
use crate::services::settings::LookPreset;
use crate::services::song::{self, Song};
use crate::ui::backdrop::Scene;
use crate::ui::prelude::*;

/// The first lesson can be read for this long before the music starts.
const LEAD_IN: Millis = Millis(1000);
/// The field stays in view this long after the last note.
const OUTRO: Millis = Millis(1800);
/// A lesson fades in, and a note that was not taken slides back to the line, in this long.
const EASE_SECONDS: f32 = 0.25;
const SKIP_BUTTON: Rect = Rect { x: 12.0, y: 12.0, w: 190.0, h: 88.0 };

/// The song standing still for the player.
struct Wait {
    since: Moment,
    /// Where it will go on from.
    resumes_at: Millis,
}

struct Tutorial {
    song: Arc<Song>,
    lanes: LaneCount,
    request: PlayRequest,
    field: RhythmField,
    coach: Coach,
    clock: SongClock,
    wait: Option<Wait>,
    /// When the results open, once the last note is done.
    ends: Option<Moment>,
    /// Until when another request skips the tutorial.
    skipping: DoublePress,
}

/// It ends on its results, or goes back if it is skipped.
pub(super) fn open() -> Box<dyn Screen> {
    wait_for("Tuning up", |_, _| async {
        let song = song::composed(lessons::SONG).await;
        then(|context| {
            Go::Replace(match song.and_then(|song| Tutorial::new(song, context)) {
                Ok(tutorial) => Box::new(tutorial),
                Err(error) => Dialog::failure("No tutorial", &format!("{error:#}")),
            })
        })
    })
}

impl Tutorial {
    fn new(song: Arc<Song>, context: &mut Context) -> anyhow::Result<Self> {
        let lanes = context.profile.lanes.nearest_generated();
        let (chart, zero) = (lessons::chart(&song, lanes)?, context.now + LEAD_IN);
        let mut request = song.request(chart.clone());
        (request.pick, request.label) = (None, "Tutorial".into());
        tracing::info!("the tutorial starts in {} ms", zero.since(Moment::now()).0);
        context.music.perform(&song, zero, Rate::NORMAL);
        Ok(Self {
            field: RhythmField::new(
                &chart,
                FieldSetup { song: Some(Arc::clone(&song)), ..FieldSetup::default() },
            ),
            coach: Coach::new(chart),
            clock: SongClock::new(zero, Rate::NORMAL, context.now),
            song,
            lanes,
            request,
            wait: None,
            ends: None,
            skipping: DoublePress::default(),
        })
    }

    /// Stops the song for a note, or takes it up again from that note once it has been played.
    fn keep_pace(&mut self, context: &mut Context) {
        if self.wait.is_none() {
            self.clock.tick(context.now, context.audio().heard_zero());
        }
        let time = self.clock.time();
        let must_wait = self.coach.awaited(time).next().is_some();
        match (&self.wait, must_wait) {
            (None, true) => {
                self.wait =
                    Some(Wait { since: context.now, resumes_at: self.coach.resumes_at(time) });
                self.coach.note_wait();
                context.music.stop();
            }
            (Some(wait), false) => {
                let zero = context.now - wait.resumes_at;
                (self.clock, self.wait) = (SongClock::new(zero, Rate::NORMAL, context.now), None);
                context.music.perform(&self.song, zero, Rate::NORMAL);
            }
            _ => {}
        }
    }

    fn shown_time(&self, context: &Context) -> Millis {
        let Some(wait) = &self.wait else {
            return self.clock.shown(context.settings().timing.visual.get());
        };
        let left = (1.0 - context.now.seconds_since(wait.since) / EASE_SECONDS).max(0.0);
        wait.resumes_at
            + Millis(((self.clock.time() - wait.resumes_at).0 as f32 * left * left) as i32)
    }

    fn finish(&mut self, context: &mut Context) -> Box<dyn Screen> {
        let standing = self.coach.run.judge().standing();
        let (replay, outcome) = self.coach.run.finish(|_| {});
        tracing::info!("the tutorial is cleared with {}", outcome.score);
        context.profile.record(ProgressEvent::TutorialDone);
        let run = results::Finished { replay, outcome, standing, given_up: false };
        let reason = "this was the tutorial. You are ready for the album".into();
        results::open(self.request.clone(), Err(reason), run, context)
    }

    fn ask_to_skip(&mut self, context: &mut Context) -> Go {
        if self.ends.is_none() && self.skipping.ask(context.now) { Go::Back } else { Go::Stay }
    }
}

impl Screen for Tutorial {
    fn view(&self, ui: &Ui, context: &Context) -> Node {
        let (label, color) = if self.skipping.is_asked(context.now) {
            ("Again to skip", ORANGE)
        } else {
            ("Skip", TEXT)
        };
        let skip = match context.controls.is_touch {
            true => button(label, CYAN),
            false => row![cap(context.controls.command(Command::Pause)), text(label, BODY, color)]
                .pad(12.0, 0.0),
        };
        col![ui.on_page(SKIP_BUTTON, skip).on(Self::ask_to_skip).focus(Focus::Never)]
    }

    fn handle(&mut self, event: &Event, context: &mut Context) -> Go {
        // The coach decides which of the field's actions reach the judge.
        for (at, action) in self.field.handle(event, self.coach.run.judge(), &context.for_field()) {
            let at = if self.wait.is_some() { self.clock.time() } else { self.clock.time_at(at) };
            if let Action::Rhythm(
                action @ (rhythm::Action::Down(lane) | rhythm::Action::Up(lane)),
            ) = action
            {
                self.coach.act(lane, action == rhythm::Action::Down(lane), at);
            }
        }
        if context.controls.pauses(event) { self.ask_to_skip(context) } else { Go::Stay }
    }

    fn update(&mut self, context: &mut Context) -> Go {
        self.keep_pace(context);
        if self.wait.is_none() {
            self.coach.advance(self.clock.time() - INPUT_GRACE);
        }
        let judge = self.coach.run.judge();
        for judgment in self.coach.judgments.drain(..) {
            self.field.react(judgment, judge, &context.for_field());
        }
        self.field.update(judge, self.clock.time(), &context.for_field());
        if judge.is_over() && context.now >= *self.ends.get_or_insert(context.now + OUTRO) {
            return Go::Replace(self.finish(context));
        }
        Go::Stay
    }

    fn draw(&self, canvas: &mut Canvas, context: &Context) {
        let (time, judge) = (self.shown_time(context), self.coach.run.judge());
        self.field.draw(canvas, judge, time, &context.for_field());
        draw_score(canvas, judge.standing());
        let (lesson, began) = lessons::at(time, &self.song);
        let shown = if lesson == 0 { 1.0 } else { (time - began).0 as f32 / 1000.0 / EASE_SECONDS };
        overlay::draw_lesson(canvas, lesson, shown, (self.lanes, self.coach.held), context);
        if self.wait.is_some() {
            overlay::draw_wait(canvas, self.lanes, self.coach.awaited(self.clock.time()), context);
        }
    }

    fn scene(&self) -> Scene {
        self.field.scene()
    }

    fn lanes(&self, _: &Context) -> LaneCount {
        self.lanes
    }

    fn shows_field(&self) -> bool {
        true
    }
}

pub(super) const FIXTURES: &[Fixture] = &[
    Fixture::new("tutorial", |context| fixture(Millis(3900), context)),
    Fixture::new("tutorial-touch", |context| {
        context.controls.is_touch = true;
        fixture(Millis(35_900), context)
    }),
    Fixture::new("tutorial-four-lanes", |context| {
        context.profile.lanes = LaneCount::FOUR;
        LookPreset::ALL[1].apply(context.settings_mut());
        fixture(Millis(35_900), context)
    }),
    Fixture::new("tutorial-holds", |context| fixture(Millis(26_300), context)),
    Fixture::new("tutorial-waiting", |context| fixture(Millis(35_900), context)),
    Fixture::new("tutorial-finale", |context| fixture(Millis(53_100), context)),
];

/// The tutorial at `time`, for a player who took every note up to half a second before.
fn fixture(time: Millis, context: &mut Context) -> Box<dyn Screen> {
    let song = task::block_on(song::composed(lessons::SONG)).expect("the album composes");
    let chart = lessons::chart(&song, context.profile.lanes).expect("the lessons keep the rules");
    let mut tutorial = Tutorial::new(song, context).expect("the lessons keep the rules");
    for note in chart.notes().iter().filter(|note| note.end() + Millis(500) < time) {
        tutorial.coach.act(note.lane, true, note.time);
        tutorial.coach.act(note.lane, false, note.end());
    }
    tutorial.coach.advance(time);
    tutorial.clock = SongClock::new(context.now - time, Rate::NORMAL, context.now);
    tutorial.keep_pace(context);
    context.now = context.now + Millis(300);
    Box::new(tutorial)
}
