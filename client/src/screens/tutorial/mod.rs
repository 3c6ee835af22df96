//! The tutorial: one minute of a song on the real field, one thing at a time.

mod board;
mod coach;
mod lessons;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use coach::Coach;
use macroquad::prelude::{Rect, vec2};
use pulsegrid_shared::Millis;
use pulsegrid_shared::run::Rate;

use super::dialog::Dialog;
use super::flow::Offer;
use super::play::INPUT_GRACE;
use super::twice::Twice;
use super::waiting::{then, wait_for};
use super::{Field, Fixture, Go, Screen, results};
use crate::game::Context;
use crate::platform::audio::SongClock;
use crate::platform::input::{Command, Event, Touch};
use crate::platform::{Moment, task};
use crate::profile::Deed;
use crate::rhythm::RhythmField;
use crate::song::{self, Song};
use crate::ui::backdrop::Scene;
use crate::ui::format::Number;
use crate::ui::theme::{CYAN, ORANGE, TEXT};
use crate::ui::{Canvas, List, Row, Style};

/// The first lesson can be read for this long before the music starts.
const LEAD_IN: Millis = Millis(1000);
/// The field stays in view this long after the last note.
const OUTRO: Millis = Millis(1800);
/// A lesson fades in, and a note that was not taken slides back to the line, in this long.
const EASE_SECONDS: f32 = 0.25;
const SKIP_BUTTON: Rect = Rect { x: 0.0, y: 16.0, w: 200.0, h: 60.0 };

/// The song standing still for the player.
struct Wait {
    since: Moment,
    /// Where it will go on from.
    resumes_at: Millis,
}

struct Tutorial {
    song: Arc<Song>,
    offer: Offer,
    field: RhythmField,
    coach: Coach,
    clock: SongClock,
    wait: Option<Wait>,
    /// When the results open, once the last note is done.
    ends: Option<Moment>,
    /// Until when another request skips the tutorial.
    skipping: Twice,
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
        let (chart, zero) = (lessons::chart(&song)?, context.now + LEAD_IN);
        let mut offer = Offer::of_chart(&song, chart.clone());
        (offer.pick, offer.label) = (None, "Tutorial".into());
        tracing::info!("the tutorial starts in {} ms", zero.since(Moment::now()).0);
        context.music.perform(&song, zero, Rate::NORMAL);
        Ok(Self {
            field: RhythmField::new(&chart, Some(Arc::clone(&song))),
            coach: Coach::new(chart),
            clock: SongClock::new(zero, Rate::NORMAL, context.now),
            song,
            offer,
            wait: None,
            ends: None,
            skipping: Twice::default(),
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
        context.record(Deed::TutorialDone);
        let run = results::Finished { replay, outcome, standing, given_up: false };
        let reason = "this was the tutorial. You are ready for the album".into();
        results::open(self.offer.clone(), Err(reason), run, context)
    }
}

impl Screen for Tutorial {
    fn handle(&mut self, event: &Event, context: &mut Context) -> Go {
        // The field lights its receptors; what reaches the judge is for the coach to say.
        self.field.handle(event, self.coach.run.judge(), context);
        let asks_to_skip = match *event {
            Event::Lane { lane, down, at } => {
                let at =
                    if self.wait.is_some() { self.clock.time() } else { self.clock.time_at(at) };
                self.coach.act(lane, down, at);
                false
            }
            Event::Pointer(Touch::Press, at) => SKIP_BUTTON.contains(at),
            _ => context.controls.pauses(event),
        };
        if asks_to_skip && self.ends.is_none() && self.skipping.ask(context.now) {
            return Go::Back;
        }
        Go::Stay
    }

    fn update(&mut self, context: &mut Context) -> Go {
        self.keep_pace(context);
        if self.wait.is_none() {
            self.coach.advance(self.clock.time() - INPUT_GRACE);
        }
        let judge = self.coach.run.judge();
        for judgment in self.coach.judgments.drain(..) {
            self.field.react(judgment, judge, context);
        }
        self.field.update(judge, self.clock.time(), context);
        if judge.is_over() && context.now >= *self.ends.get_or_insert(context.now + OUTRO) {
            return Go::Replace(self.finish(context));
        }
        Go::Stay
    }

    fn draw(&self, canvas: &mut Canvas, context: &Context) {
        let (time, judge) = (self.shown_time(context), self.coach.run.judge());
        self.field.draw(canvas, judge, time, context);
        let progress = f32::from(judge.standing().progress) / 1000.0;
        canvas.bar(Rect { h: 4.0, ..canvas.bounds() }, 0.0, progress, CYAN);
        let at = vec2(context.page.size.x - 34.0, 46.0);
        canvas.lettering(Number(judge.standing().score), at, Style::new(30.0, CYAN).right());
        let (lesson, began) = lessons::at(time, &self.song);
        let shown = if lesson == 0 { 1.0 } else { (time - began).0 as f32 / 1000.0 / EASE_SECONDS };
        board::draw_lesson(canvas, lesson, shown, self.coach.held, context);
        if self.wait.is_some() {
            board::draw_wait(canvas, self.coach.awaited(self.clock.time()), context);
        }
        let (text, color) = if self.skipping.is_asked(context.now) {
            ("Again to skip", ORANGE)
        } else {
            ("Skip", TEXT)
        };
        if context.controls.is_touch {
            let area = Rect { x: 12.0, w: SKIP_BUTTON.w - 24.0, ..SKIP_BUTTON };
            return List::draw_row(canvas, area, Row::new(text), false);
        }
        canvas.command_hint(Command::Pause, text, vec2(24.0, SKIP_BUTTON.center().y), color);
    }

    fn scene(&self) -> Scene {
        self.field.scene()
    }

    fn is_playing(&self) -> bool {
        true
    }
}

pub(super) const FIXTURES: &[Fixture] = &[
    Fixture::new("tutorial", |context| fixture(Millis(3900), context)),
    Fixture::new("tutorial-touch", |context| {
        context.controls.is_touch = true;
        fixture(Millis(35_900), context)
    }),
    Fixture::new("tutorial-holds", |context| fixture(Millis(26_300), context)),
    Fixture::new("tutorial-waiting", |context| fixture(Millis(35_900), context)),
    Fixture::new("tutorial-finale", |context| fixture(Millis(53_100), context)),
];

/// The tutorial at `time`, for a player who took every note up to half a second before.
fn fixture(time: Millis, context: &mut Context) -> Box<dyn Screen> {
    let song = task::block_on(song::composed(lessons::SONG)).expect("the album composes");
    let chart = lessons::chart(&song).expect("the lessons keep the rules");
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
