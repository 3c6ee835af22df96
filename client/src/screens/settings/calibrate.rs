//! The wizard that finds the audio offset by ear, and then the visual offset by eye.

use macroquad::prelude::{Rect, Vec2, vec2};
use pulsegrid_shared::Millis;
use pulsegrid_shared::run::Rate;

use crate::calibration::{self, BEAT, BEATS_IN_BAR, Sense, Taps};
use crate::game::Context;
use crate::platform::Moment;
use crate::platform::audio::SongClock;
use crate::platform::input::{Event, Nav, Reading, Touch};
use crate::screens::{Fixture, Go, Screen};
use crate::settings::Offset;
use crate::ui::chrome::{BACK_BUTTON, inset};
use crate::ui::symbols::ring;
use crate::ui::theme::{
    BODY, CYAN, GOLD, GREEN, LARGE, MUTED, ORANGE, PINK, TEXT, Tint, VIOLET, WHITE,
};
use crate::ui::{Canvas, List, Page, Row, Style, format};

const LEAD_IN: Millis = Millis(1500);
/// A player who is still tapping must not choose a button by it.
const COOLING: Millis = Millis(900);
/// A mark is in view for this long before it reaches the line.
const APPROACH: f32 = 1600.0;
const INSET: f32 = 40.0;

pub(in crate::screens) const FIXTURES: &[Fixture] = &[
    Fixture::new("calibrate", |_| open()),
    Fixture::new("calibrate-ear", |context| pose(Sense::Ear, 30, context)),
    Fixture::new("calibrate-eye", |context| pose(Sense::Eye, 12, context)),
    Fixture::new("calibrate-found", |context| {
        let mut wizard = pose(Sense::Ear, 100, context);
        wizard.update(context);
        context.now = context.now + COOLING;
        wizard
    }),
];

fn pose(sense: Sense, count: usize, context: &Context) -> Box<dyn Screen> {
    let mut taps = Taps::new(sense);
    let times = calibration::clicks(sense).zip([12, -9, 3, 20, -17, 0].into_iter().cycle());
    times.take(count).for_each(|(click, slip)| taps.add(click + Millis(184 + slip)));
    let zero =
        context.now - BEAT - calibration::clicks(sense).take(count).last().unwrap_or_default();
    let step = Step::Tapping(SongClock::new(zero - Millis(150), Rate::NORMAL, context.now), taps);
    Box::new(Wizard { sense, step, ..Wizard::new(None) })
}

enum Step {
    Ready,
    Tapping(SongClock, Taps),
    Ended(Result<Millis, calibration::Failure>),
}

#[derive(Clone, Copy)]
enum Choice {
    Start,
    Next,
}

struct Wizard {
    sense: Sense,
    step: Step,
    buttons: List,
    /// The buttons ignore presses until then.
    deaf_until: Moment,
    next: Option<Box<dyn Screen>>,
}

pub(super) fn open() -> Box<dyn Screen> {
    Box::new(Wizard::new(None))
}

pub(super) fn open_before(next: Box<dyn Screen>) -> Box<dyn Screen> {
    Box::new(Wizard::new(Some(next)))
}

fn panel(page: &Page) -> Rect {
    page.centered(860.0, if page.is_tall { 560.0 } else { 440.0 })
}

impl Wizard {
    fn new(next: Option<Box<dyn Screen>>) -> Self {
        let buttons = List::buttons(Rect::default(), 2);
        Self { sense: Sense::Ear, step: Step::Ready, buttons, deaf_until: Moment::default(), next }
    }

    fn choices(&self) -> [(Choice, &'static str); 2] {
        match (&self.step, self.sense) {
            (Step::Ended(Ok(_)), Sense::Ear) => [(Choice::Next, "Next"), (Choice::Start, "Again")],
            (Step::Ended(Ok(_)), Sense::Eye) => [(Choice::Next, "Done"), (Choice::Start, "Again")],
            (Step::Ended(Err(_)), _) => [(Choice::Start, "Again"), (Choice::Next, "Skip")],
            _ => [(Choice::Start, "Start"), (Choice::Next, "Skip")],
        }
    }

    fn enter(&mut self, step: Step, context: &mut Context) {
        context.music.stop();
        self.step = step;
        self.buttons.select(0);
    }

    fn choose(&mut self, choice: Choice, context: &mut Context) -> Go {
        match (choice, self.sense) {
            (Choice::Start, sense) => {
                let zero = context.now + LEAD_IN;
                let clock = SongClock::new(zero, Rate::NORMAL, context.now);
                self.enter(Step::Tapping(clock, Taps::new(sense)), context);
                tracing::info!("calibration starts in {} ms", zero.since(Moment::now()).0);
                if sense == Sense::Ear {
                    context.music.play_bare(calibration::metronome(), zero);
                }
            }
            (Choice::Next, Sense::Ear) => {
                self.sense = Sense::Eye;
                self.enter(Step::Ready, context);
            }
            (Choice::Next, Sense::Eye) => return self.back(context),
        }
        Go::Stay
    }

    fn instruction(&self) -> &'static str {
        match self.sense {
            Sense::Ear => {
                "Close your eyes, and tap any key, any button or the screen on each click that you hear. \
                           There are seven, the last one higher, and then a rest: do not tap in the rest."
            }
            Sense::Eye => {
                "With no sound this time, tap as each mark reaches the line. \
                           There are seven, and then a gap."
            }
        }
    }

    fn draw_marks(canvas: &mut Canvas, area: Rect, time: Millis) {
        let line = area.x + area.w * 0.25;
        canvas.rect(Rect { y: area.center().y - 1.0, h: 2.0, ..area }, VIOLET.fade(0.5));
        canvas.neon(&[vec2(line, area.y), vec2(line, area.bottom())], 3.0, WHITE);
        for click in calibration::clicks(Sense::Eye) {
            let ahead = (click - time).0 as f32 / APPROACH;
            if (-0.2..1.0).contains(&ahead) {
                let center = vec2(line + ahead * area.w * 0.75, area.center().y);
                let color = CYAN.fade((1.0 + ahead * 5.0).min((1.0 - ahead) * 8.0));
                canvas.fill(&ring::<5>(center, vec2(15.0, 30.0), 0.0), color);
            }
        }
    }

    /// Each tap against the others, which shows that it arrived and gives away no beat.
    fn draw_scatter(canvas: &mut Canvas, area: Rect, taps: &Taps) {
        canvas.rect(Rect { y: area.center().y - 0.5, h: 1.0, ..area }, VIOLET.fade(0.6));
        let most = (taps.sense().bars() * (BEATS_IN_BAR - 1)) as f32;
        for (index, slip) in taps.slips().enumerate().take(most as usize) {
            let down = (slip.0 as f32 / 100.0).clamp(-1.0, 1.0) * area.h / 2.0;
            let center = vec2(area.x + area.w * index as f32 / most, area.center().y + down);
            canvas.fill(
                &ring::<9>(center, Vec2::splat(3.5), 0.0),
                GREEN.mix(GOLD, slip.abs().0 as f32 / 60.0),
            );
        }
    }
}

impl Screen for Wizard {
    fn arrange(&mut self, page: &Page) {
        let inner = inset(panel(page), INSET);
        self.buttons.place(Rect { y: inner.bottom() - 46.0, h: 46.0, ..inner });
    }

    fn shown(&mut self, context: &mut Context) {
        context.music.stop();
    }

    fn handle(&mut self, event: &Event, context: &mut Context) -> Go {
        if let Step::Tapping(clock, taps) = &mut self.step {
            match *event {
                Event::Escape | Event::Pause | Event::FocusLost => self.enter(Step::Ready, context),
                Event::Pointer(Touch::Press, at) if BACK_BUTTON.contains(at) => {
                    self.enter(Step::Ready, context)
                }
                Event::Control(Reading { edge: Some(true), at, .. }) => taps.add(clock.time_at(at)),
                Event::Finger { action: Touch::Press, when, .. } => taps.add(clock.time_at(when)),
                Event::Pointer(Touch::Press, _) if !context.controls.is_touch => {
                    taps.add(clock.time_at(context.now))
                }
                _ => {}
            }
        } else if context.now < self.deaf_until {
            if matches!(
                event,
                Event::Control(Reading { edge: Some(true), .. }) | Event::Pointer(Touch::Press, _)
            ) {
                self.deaf_until = context.now + COOLING;
            }
        } else if let Some(index) = self.buttons.handle(event, context.audio()) {
            return self.choose(self.choices()[index].0, context);
        }
        Go::Stay
    }

    fn back(&mut self, _: &mut Context) -> Go {
        self.next.take().map_or(Go::Back, Go::Replace)
    }

    fn update(&mut self, context: &mut Context) -> Go {
        let Step::Tapping(clock, taps) = &mut self.step else { return Go::Stay };
        clock.tick(context.now, context.audio().heard_zero());
        let is_deaf = self.sense == Sense::Ear && context.audio().is_silent();
        let result = if is_deaf {
            Some(Err(calibration::Failure::NoSound))
        } else {
            taps.verdict(clock.time())
        };
        if let Some(result) = result {
            tracing::info!("calibration found {result:?}");
            if let Ok(delay) = result {
                let timing = &mut context.settings_mut().timing;
                *(if self.sense == Sense::Ear { &mut timing.audio } else { &mut timing.visual }) =
                    Offset::new(delay);
            }
            self.enter(Step::Ended(result), context);
            self.deaf_until = context.now + COOLING;
        }
        Go::Stay
    }

    fn draw(&self, canvas: &mut Canvas, context: &Context) {
        let (panel, is_ear) = (panel(&context.page), self.sense == Sense::Ear);
        let inner = inset(panel, INSET);
        let stage = Rect { y: inner.bottom() - 196.0, h: 120.0, ..inner };
        canvas.heading("Calibrate", if is_ear { "Step 1 of 2" } else { "Step 2 of 2" });
        canvas.panel(panel);
        canvas.lettering(
            if is_ear { "By ear" } else { "By eye" },
            inner.point() + vec2(0.0, 12.0),
            Style::new(24.0, PINK),
        );
        let words = Rect { y: inner.y + 46.0, h: stage.y - inner.y - 46.0, ..inner };
        canvas.paragraph(self.instruction(), words, Style::new(BODY, TEXT));
        let name = if is_ear { "The audio offset is now" } else { "The visual offset is now" };
        let timing = &context.settings().timing;
        match &self.step {
            Step::Tapping(clock, taps) => {
                match self.sense {
                    Sense::Ear => Self::draw_scatter(canvas, stage, taps),
                    Sense::Eye => Self::draw_marks(canvas, stage, clock.time()),
                }
                let done = clock.time().0 as f32 / self.sense.length().0 as f32;
                canvas.bar(Rect { y: inner.bottom() - 24.0, h: 5.0, ..inner }, 0.0, done, CYAN);
                canvas.pause_hint("Stop");
                return;
            }
            Step::Ended(Err(failure)) => {
                let style = Style::new(LARGE, ORANGE).bold().centered();
                canvas.paragraph(&format::sentence(&failure.to_string()), stage, style);
            }
            step => {
                let offset = if is_ear { timing.audio } else { timing.visual };
                let color = if matches!(step, Step::Ready) { MUTED } else { GREEN };
                canvas.text(
                    name,
                    stage.center() - vec2(0.0, 40.0),
                    Style::new(BODY, MUTED).centered(),
                );
                let number = format_args!("{:+} ms", offset.get().0);
                canvas.text(
                    number,
                    stage.center() + vec2(0.0, 12.0),
                    Style::new(48.0, color).bold().centered(),
                );
            }
        }
        canvas.faded(if context.now < self.deaf_until { 0.3 } else { 1.0 }, |canvas| {
            self.buttons.draw(canvas, |index| Row::new(self.choices()[index].1));
        });
        canvas.hints(&[(Nav::Confirm, "Choose"), (Nav::Back, "Back")]);
    }

    fn is_playing(&self) -> bool {
        matches!(self.step, Step::Tapping(..)) || Moment::now() < self.deaf_until
    }
}
