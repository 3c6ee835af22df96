//! What the player sees of each judgment: its word, a flash, sparks and the timing bar.

use std::collections::VecDeque;

use pulsegrid_shared::Millis;
use pulsegrid_shared::rhythm::{Grade, Judgment, Lane, Windows};

use super::road::Road;
use super::shapes::Shape;
use crate::platform::Moment;
use crate::services::settings::{Look, Placement};
use crate::ui::Particles;
use crate::ui::prelude::*;

const WORD_SECONDS: f32 = 0.55;
const FLASH_SECONDS: f32 = 0.22;
const TICK_SECONDS: f32 = 4.0;
const TICKS: usize = 32;
/// A combo is worth showing from this length.
const SHOWN_COMBO: u32 = 4;
/// Each time that the combo grows by this much, a wave runs up the road, for this long.
const MILESTONE: u32 = 50;
const WAVE_SECONDS: f32 = 0.7;
/// A note that is held throws a spark this often.
const SPARK_INTERVAL: Millis = Millis(25);

/// A judgment's word and colour.
pub(super) fn describe(judgment: Judgment) -> (&'static str, Color) {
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
    /// Each lane's last judgment: whether it went well, and when it came.
    flashes: [Option<(bool, Moment)>; Lane::COUNT],
    ticks: VecDeque<(Millis, Grade, Moment)>,
    milestone: Option<Moment>,
    sparks: Particles,
    sparked_at: Moment,
}

impl Feedback {
    pub(super) fn new() -> Self {
        Self {
            last: None,
            flashes: [None; Lane::COUNT],
            ticks: VecDeque::with_capacity(TICKS),
            milestone: None,
            sparks: Particles::new(),
            sparked_at: Moment::default(),
        }
    }

    pub(super) fn add(&mut self, judgment: Judgment, combo: u32, road: Road, now: Moment) {
        let (lane, sparks) = match judgment {
            Judgment::Hit { lane, grade, error } => {
                if self.ticks.len() == TICKS {
                    self.ticks.pop_front();
                }
                self.ticks.push_back((error, grade, now));
                (lane, if grade == Grade::Perfect { 14 } else { 6 })
            }
            Judgment::Kept { lane } => (lane, 10),
            Judgment::Miss { lane } | Judgment::Stray { lane } | Judgment::Dropped { lane } => {
                (lane, 0)
            }
        };
        // A kept hold needs no word, and a missed one has just had its "miss".
        let just_missed = self.last == Some((Judgment::Miss { lane }, now));
        if !just_missed && !matches!(judgment, Judgment::Kept { .. }) {
            self.last = Some((judgment, now));
        }
        if combo > 0 && combo.is_multiple_of(MILESTONE) {
            self.milestone = Some(now);
        }
        self.flashes[lane.index()] = Some((sparks > 0, now));
        let at = road.point(lane, 1.0);
        self.sparks.burst(at, -150.0 * road.onward(), sparks, road.colors[lane.index()], now);
    }

    /// Throws sparks from the lanes whose notes are being held.
    pub(super) fn spark_holds(
        &mut self,
        lanes: impl Iterator<Item = Lane>,
        road: Road,
        now: Moment,
    ) {
        if now >= self.sparked_at + SPARK_INTERVAL {
            self.sparked_at = now;
            for lane in lanes {
                let at = road.point(lane, 1.0);
                self.sparks.burst(at, -220.0 * road.onward(), 1, road.colors[lane.index()], now);
            }
        }
    }

    /// The part that notes pass over.
    pub(super) fn draw_behind(&self, canvas: &mut Canvas, road: Road, combo: u32, look: &Look) {
        let Some((judgment, at)) = self.last else { return };
        let (age, limits) = (canvas.now.seconds_since(at), canvas.limits);
        let is_still = limits.reduced_motion || limits.reduced_flash;
        let pop = if is_still { 1.0 } else { 1.0 + 0.16 * (-age * 22.0).exp() };
        let wave = self.milestone.map_or(1.0, |at| canvas.now.seconds_since(at) / WAVE_SECONDS);
        if wave < 1.0 && !is_still {
            let front = (1.0 - wave).powi(2);
            for lane in road.lanes.iter() {
                road.strip(canvas, lane, 1.0, [(front, GOLD.light(0.22)), (front * 1.25, CLEAR)]);
            }
        }
        let beside = if canvas.page.is_tall { vec2(604.0, 440.0) } else { vec2(1090.0, 286.0) };
        let place = |placement: Placement| match placement {
            Placement::Near => Some(road.at(0.0, 0.76)),
            Placement::Middle => Some(road.at(0.0, 0.56)),
            Placement::Far => Some(road.at(0.0, 0.34)),
            Placement::Beside => Some(beside),
            Placement::None => None,
        };
        if let Some(center) = place(look.combo).filter(|_| combo >= SHOWN_COMBO) {
            let (size, color) = (
                if look.combo == Placement::Beside { 44.0 } else { 32.0 } * pop,
                if wave < 1.0 { GOLD } else { TEXT },
            );
            if look.combo == Placement::Beside {
                canvas.halo(center + vec2(0.0, 10.0), vec2(190.0, 95.0), NIGHT);
                let style = Style::new(SMALL, MUTED).bold().centered();
                canvas.text("COMBO", center + vec2(0.0, 44.0), style);
            }
            canvas.lettering(combo, center, Style::new(size, color).centered().within(190.0));
        }
        let Some(center) = place(look.judgment) else { return };
        // In one place, the judgment goes above the combo.
        let center = center - vec2(0.0, if look.judgment == look.combo { 72.0 } else { 0.0 });
        let (word, color) = describe(judgment);
        canvas.faded((WORD_SECONDS - age) * 5.0, |canvas| {
            canvas.lettering(word, center, Style::new(20.0 * pop, color).centered());
            if let Judgment::Hit { grade: Grade::Great | Grade::Good, error, .. } = judgment {
                let (word, color, side) = if error < Millis::ZERO {
                    ("EARLY", BLUE, -1.0)
                } else {
                    ("LATE", ORANGE, 1.0)
                };
                let style = Style::new(SMALL + 2.0, color).bold().centered();
                canvas.text(word, center + vec2(44.0 * side, 30.0), style);
            }
        });
    }

    pub(super) fn draw_in_front(&self, canvas: &mut Canvas, road: Road) {
        for (lane, flash) in road.lanes.iter().zip(self.flashes) {
            let Some((went_well, at)) = flash else { continue };
            let left = 1.0 - canvas.now.seconds_since(at) / FLASH_SECONDS;
            if left <= 0.0 {
                continue;
            }
            let color =
                if went_well { road.colors[lane.index()].mix(WHITE, 0.4) } else { RED.fade(0.6) };
            let (center, limits) = (road.point(lane, 1.0), canvas.limits);
            if !limits.reduced_flash {
                road.strip(canvas, lane, 1.0, [(0.62, CLEAR), (1.0, color.light(0.34 * left))]);
                canvas.halo(center, vec2(105.0, 62.0), color.light(left));
                canvas.halo(center, vec2(190.0, 9.0), color.light(left));
            }
            let growth = if limits.reduced_motion { 0.25 } else { 0.75 * (1.0 - left * left) };
            let ripple = Shape::on(road, lane, 1.0, 1.0 + growth * (0.4 + 0.6 * road.taper));
            canvas.stroke(&ripple.outline, 1.0 + 2.5 * left, color.light(left));
        }
        self.sparks.draw(canvas, canvas.now);
    }

    /// Recent presses' errors, early to the left and late to the right, under a mark at their mean.
    pub(super) fn draw_timing_bar(&self, canvas: &mut Canvas, center: Vec2, windows: Windows) {
        const HALF_WIDTH: f32 = 140.0;
        let reach = |error: Millis| HALF_WIDTH * error.0 as f32 / windows.good.0 as f32;
        let around = |x: f32, half: Vec2| {
            Rect::new(center.x + x - half.x, center.y - half.y, half.x * 2.0, half.y * 2.0)
        };
        for (window, grade) in [
            (windows.good, Grade::Good),
            (windows.great, Grade::Great),
            (windows.perfect, Grade::Perfect),
        ] {
            let color =
                canvas.colors.theme.night.mix(canvas.colors.ink(describe_grade(grade).1), 0.5);
            canvas.rect(around(0.0, vec2(reach(window), 2.5)), color);
        }
        let style = Style::new(11.0, MUTED).bold();
        canvas.text("EARLY", center - vec2(HALF_WIDTH + 10.0, 0.0), style.right());
        canvas.text("LATE", center + vec2(HALF_WIDTH + 10.0, 0.0), style);
        for &(error, grade, at) in &self.ticks {
            let left = 1.0 - canvas.now.seconds_since(at) / TICK_SECONDS;
            let color = describe_grade(grade).1.light(left * 0.8);
            canvas.rect(around(reach(error), vec2(1.0, 7.0)), color);
        }
        canvas.rect(around(0.0, vec2(1.0, 10.0)), WHITE);
        if !self.ticks.is_empty() {
            let mean = self.ticks.iter().map(|&(error, ..)| reach(error)).sum::<f32>()
                / self.ticks.len() as f32;
            let at = center + vec2(mean, -15.0);
            canvas.symbol(Symbol::Wedge(Vec2::Y), at, Vec2::splat(4.5), WHITE);
        }
    }
}
