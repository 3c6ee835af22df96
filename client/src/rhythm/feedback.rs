//! What the player sees of each judgment: its word, a flash, sparks and the timing bar.

use std::collections::VecDeque;

use macroquad::prelude::{Color, Rect, Vec2, vec2};
use pulsegrid_shared::Millis;
use pulsegrid_shared::rhythm::{Grade, Judgment, Lane, Windows};

use super::highway::{self, VIEW};
use crate::platform::Moment;
use crate::ui::theme::{
    BLUE, CLEAR, GOLD, GREEN, LANES, MUTED, NIGHT, ORANGE, RED, SMALL, TEXT, Tint, WHITE,
};
use crate::ui::{Canvas, Particles, Style};

const WORD_SECONDS: f32 = 0.55;
const FLASH_SECONDS: f32 = 0.22;
const TICK_SECONDS: f32 = 4.0;
const TICKS: usize = 32;
/// A combo is worth showing from this length.
const SHOWN_COMBO: u32 = 4;

/// A judgment's word and colour.
pub(crate) fn describe(judgment: Judgment) -> (&'static str, Color) {
    match judgment {
        Judgment::Hit { grade, .. } => describe_grade(grade),
        Judgment::Miss { .. } => ("Miss", RED),
        Judgment::Stray { .. } => ("No note", MUTED),
        Judgment::Kept { .. } => ("Held", GOLD),
        Judgment::Dropped { .. } => ("Dropped", RED),
    }
}

pub(super) fn describe_grade(grade: Grade) -> (&'static str, Color) {
    match grade {
        Grade::Perfect => ("Perfect", GOLD),
        Grade::Great => ("Great", GREEN),
        Grade::Good => ("Good", BLUE),
    }
}

pub(super) struct Feedback {
    last: Option<(Judgment, Moment)>,
    flashes: [Option<(Color, Moment)>; Lane::COUNT],
    ticks: VecDeque<(Millis, Grade, Moment)>,
    sparks: Particles,
}

impl Feedback {
    pub(super) fn new() -> Self {
        let ticks = VecDeque::with_capacity(TICKS);
        Self { last: None, flashes: [None; Lane::COUNT], ticks, sparks: Particles::new() }
    }

    pub(super) fn add(&mut self, judgment: Judgment, now: Moment) {
        let (lane, sparks) = match judgment {
            Judgment::Hit { lane, grade, error } => {
                if self.ticks.len() == TICKS {
                    self.ticks.pop_front();
                }
                self.ticks.push_back((error, grade, now));
                (lane, if grade == Grade::Perfect { 12 } else { 5 })
            }
            Judgment::Kept { lane } => (lane, 8),
            Judgment::Miss { lane } | Judgment::Stray { lane } | Judgment::Dropped { lane } => {
                (lane, 0)
            }
        };
        // A kept hold needs no word, and a missed one has just had its "miss".
        let just_missed = self.last == Some((Judgment::Miss { lane }, now));
        if !just_missed && !matches!(judgment, Judgment::Kept { .. }) {
            self.last = Some((judgment, now));
        }
        let color = if sparks > 0 { LANES[lane.index()].mix(WHITE, 0.4) } else { RED.fade(0.5) };
        self.flashes[lane.index()] = Some((color, now));
        self.sparks.burst(
            highway::receptor(lane),
            vec2(0.0, -130.0),
            sparks,
            LANES[lane.index()],
            now,
        );
    }

    /// The part that notes pass over.
    pub(super) fn draw_behind(&self, canvas: &mut Canvas, combo: u32, now: Moment) {
        let Some((judgment, at)) = self.last else { return };
        let (age, center) = (now.seconds_since(at), VIEW.vanishing.x);
        let pop = 1.0 + 0.16 * (-age * 22.0).exp();
        if combo >= SHOWN_COMBO {
            canvas.halo(vec2(center, 100.0), vec2(170.0, 95.0), NIGHT.fade(0.85));
            let style = Style::new(40.0 * pop, TEXT.fade(0.9)).centered();
            canvas.lettering(&combo.to_string(), vec2(center, 92.0), style);
            canvas.text("COMBO", vec2(center, 132.0), Style::new(13.0, TEXT).bold().centered());
        }
        let ((word, color), opacity) = (describe(judgment), (WORD_SECONDS - age) * 5.0);
        if opacity > 0.0 {
            canvas.lettering(
                word,
                vec2(center, 420.0),
                Style::new(22.0 * pop, color.fade(opacity)).centered(),
            );
        }
        if let Judgment::Hit { grade: Grade::Great | Grade::Good, error, .. } = judgment {
            let (side, color) =
                if error < Millis::ZERO { ("EARLY", BLUE) } else { ("LATE", ORANGE) };
            canvas.text(
                side,
                vec2(center, 450.0),
                Style::new(SMALL, color.fade(opacity)).bold().centered(),
            );
        }
    }

    pub(super) fn draw_in_front(&self, canvas: &mut Canvas, windows: Windows, now: Moment) {
        for (lane, flash) in Lane::ALL.into_iter().zip(self.flashes) {
            let Some((color, at)) = flash else { continue };
            let left = 1.0 - now.seconds_since(at) / FLASH_SECONDS;
            if left > 0.0 {
                let center = highway::receptor(lane);
                highway::strip(canvas, lane, 1.0, [(0.7, CLEAR), (1.0, color.light(0.3 * left))]);
                canvas.halo(center, vec2(95.0, 55.0), color.light(left));
                let ripple = highway::plate(
                    center,
                    vec2(46.0, 18.0) + Vec2::splat(24.0 * (1.0 - left * left)),
                );
                canvas.stroke(&ripple, 1.0 + 2.5 * left, color.light(left));
            }
        }
        self.sparks.draw(canvas, now);
        self.draw_timing_bar(canvas, windows, now);
    }

    /// Recent presses' errors: early to the left, late to the right.
    fn draw_timing_bar(&self, canvas: &mut Canvas, windows: Windows, now: Moment) {
        const HALF_WIDTH: f32 = 130.0;
        let center = vec2(VIEW.vanishing.x, 696.0);
        let reach = |error: Millis| HALF_WIDTH * error.0 as f32 / windows.good.0 as f32;
        let around = |x: f32, half: Vec2| {
            Rect::new(center.x + x - half.x, center.y - half.y, half.x * 2.0, half.y * 2.0)
        };
        for (window, grade) in [
            (windows.good, Grade::Good),
            (windows.great, Grade::Great),
            (windows.perfect, Grade::Perfect),
        ] {
            let color = NIGHT.mix(describe_grade(grade).1, 0.45);
            canvas.rect(around(0.0, vec2(reach(window), 2.0)), color);
        }
        for &(error, grade, at) in &self.ticks {
            let left = 1.0 - now.seconds_since(at) / TICK_SECONDS;
            canvas.rect(
                around(reach(error), vec2(1.0, 7.0)),
                describe_grade(grade).1.light(left * 0.8),
            );
        }
        canvas.rect(around(0.0, vec2(1.0, 10.0)), WHITE);
    }
}
