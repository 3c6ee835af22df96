//! The wizard that finds the audio offset by ear, and then the visual offset by eye.

use pulsegrid_shared::run::Rate;
use pulsegrid_shared::{Millis, words};

use super::taps::{self as calibration, BEATS_IN_BAR, Sense, Taps};
use crate::platform::Moment;
use crate::platform::audio::SongClock;
use crate::platform::input::{Command, Event, Reading, Touch};
use crate::screens::dialog::centered_panel;
use crate::screens::{Context, Frame, Go, Handlers, Screen};
use crate::services::settings::Offset;
use crate::ui::prelude::*;

const LEAD_IN: Millis = Millis(1500);
/// A player who is still tapping must not choose a button by it.
pub(super) const INPUT_DELAY: Millis = Millis(900);
/// A mark is in view for this long before it reaches the line.
const APPROACH: f32 = 1600.0;

/// How far one measurement has come.
pub(super) enum Step {
    Ready,
    Tapping(SongClock, Taps),
    Ended(Result<Millis, calibration::Failure>),
}

#[derive(Clone, Copy)]
enum Choice {
    Start,
    Next,
}

/// The calibration screen.
pub(super) struct Wizard {
    pub(super) sense: Sense,
    pub(super) step: Step,
    /// The buttons ignore presses until then.
    pub(super) ignores_until: Moment,
    /// What opens after it.
    pub(super) next: Option<Box<dyn Screen>>,
}

pub(super) fn open() -> Box<dyn Screen> {
    Box::new(Wizard::new(None))
}

pub(super) fn open_before(next: Box<dyn Screen>) -> Box<dyn Screen> {
    Box::new(Wizard::new(Some(next)))
}

impl Wizard {
    pub(super) fn new(next: Option<Box<dyn Screen>>) -> Self {
        Self { sense: Sense::Ear, step: Step::Ready, ignores_until: Moment::default(), next }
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
            (Choice::Next, Sense::Eye) => return self.leave(context),
        }
        // No control has this id, so the first one gets the focus.
        Go::Focus(crate::ui::Id::default())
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
            let color = GREEN.mix(GOLD, slip.abs().0 as f32 / 60.0);
            canvas.fill(&ring::<9>(center, Vec2::splat(3.5), 0.0), color);
        }
    }
}

impl Screen for Wizard {
    fn view(&self, ui: &Ui, context: &Context) -> Node {
        let (is_ear, timing) = (self.sense == Sense::Ear, &context.settings().timing);
        let mut frame =
            Frame::new("Calibrate").aside(if is_ear { "Step 1 of 2" } else { "Step 2 of 2" });
        let buttons = self.choices().map(|(choice, label)| {
            button(label, CYAN)
                .share(1.0)
                .on(move |wizard: &mut Self, context| wizard.choose(choice, context))
        });
        let mut below =
            row![buttons].gap(14.0).faded(if context.now < self.ignores_until { 0.3 } else { 1.0 });
        let stage = match &self.step {
            Step::Tapping(clock, _) => {
                frame = frame.back("").back_hint(context.controls.command(Command::Pause), "Stop");
                below = col![bar(clock.time().0 as f32 / self.sense.length().0 as f32, 5.0, CYAN)]
                    .midway();
                col![].drawn_by(|wizard: &Self, canvas, area, _| {
                    match (&wizard.step, wizard.sense) {
                        (Step::Tapping(_, taps), Sense::Ear) => {
                            Self::draw_scatter(canvas, area, taps)
                        }
                        (Step::Tapping(clock, _), Sense::Eye) => {
                            Self::draw_marks(canvas, area, clock.time())
                        }
                        _ => {}
                    }
                })
            }
            Step::Ended(Err(failure)) => {
                col![text(words::sentence(&failure.to_string()), LARGE, ORANGE).bold().centered()]
            }
            step => {
                let (name, offset) =
                    if is_ear { ("audio", timing.audio) } else { ("visual", timing.visual) };
                let color = if matches!(step, Step::Ready) { MUTED } else { GREEN };
                let figure = text(format!("{:+} ms", offset.get().0), 48.0, color).bold();
                col![text(format!("The {name} offset is now"), BODY, MUTED), figure]
                    .gap(0.0)
                    .centered()
            }
        };
        let title = lettering(if is_ear { "By ear" } else { "By eye" }, 24.0, PINK);
        let content = col![
            title,
            text(self.instruction(), BODY, TEXT),
            stage.min_height(110.0),
            below.min_height(ui.target)
        ];
        frame.around(centered_panel(860.0, content, ui), ui, context)
    }

    fn accepts_input(&self, context: &Context) -> bool {
        context.now >= self.ignores_until
    }

    fn shown(&mut self, context: &mut Context) {
        context.music.stop();
    }

    fn handle(&mut self, event: &Event, context: &mut Context) -> Go {
        if let Step::Tapping(clock, taps) = &mut self.step {
            match *event {
                Event::Escape | Event::Pause | Event::FocusLost => self.enter(Step::Ready, context),
                Event::Control(Reading { edge: Some(true), at, .. }) => taps.add(clock.time_at(at)),
                Event::Finger { action: Touch::Press, when, .. } => taps.add(clock.time_at(when)),
                Event::Pointer(Touch::Press, _) if !context.controls.is_touch => {
                    taps.add(clock.time_at(context.now))
                }
                _ => {}
            }
        } else if context.now < self.ignores_until
            && let Event::Control(Reading { edge: Some(true), .. })
            | Event::Pointer(Touch::Press, _) = event
        {
            self.ignores_until = context.now + INPUT_DELAY;
        }
        Go::Stay
    }

    fn leave(&mut self, _: &mut Context) -> Go {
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
            self.ignores_until = context.now + INPUT_DELAY;
        }
        Go::Stay
    }

    fn is_playing(&self) -> bool {
        matches!(self.step, Step::Tapping(..)) || Moment::now() < self.ignores_until
    }
}
