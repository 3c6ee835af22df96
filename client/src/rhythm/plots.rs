//! Draws a [`Summary`]: a histogram of errors, the errors over time, and each lane's accuracy.

use macroquad::prelude::{Color, Rect, vec2};
use pulsegrid_shared::Millis;
use pulsegrid_shared::rhythm::{Grade, Lane, Tally};

use super::feedback::describe_grade;
use super::summary::Summary;
use crate::game::Context;
use crate::ui::theme::{CYAN, MUTED, RED, SMALL, TEXT, Tint, VIOLET, WHITE};
use crate::ui::{Canvas, Style, format};

/// Odd, so that one bar stands for being on time.
const BARS: usize = 31;
/// The room that each plot leaves above itself for its caption.
const CAPTION: f32 = 26.0;
const NOTE: Style = Style::new(SMALL - 2.0, MUTED);

/// Each judgment's name and colour, its count, and what that is out of.
pub(crate) fn counts(tally: &Tally) -> Vec<((&'static str, Color), u32, u32)> {
    let notes = (tally.perfect + tally.great + tally.good + tally.miss).max(1);
    let rows = [
        (describe_grade(Grade::Perfect), tally.perfect, notes),
        (describe_grade(Grade::Great), tally.great, notes),
        (describe_grade(Grade::Good), tally.good, notes),
        (("Miss", RED), tally.miss, notes),
        (("No note", MUTED), tally.stray, notes),
        (("Holds kept", CYAN), tally.holds_kept, tally.holds_kept + tally.holds_dropped),
    ];
    rows.into_iter().filter(|&(.., of)| of > 0).collect()
}

impl Summary {
    /// `grown` goes from 0 to 1 as the plots are revealed.
    pub(crate) fn draw(&self, canvas: &mut Canvas, area: Rect, grown: f32, context: &Context) {
        let third = area.h / 3.0;
        let part = |index: f32, name, canvas: &mut Canvas| {
            let top = area.y + third * index;
            canvas.caption(name, vec2(area.x, top + 10.0));
            Rect { y: top + CAPTION, h: third - CAPTION - 10.0, ..area }
        };
        let histogram = part(0.0, "Timing", canvas);
        self.draw_histogram(canvas, histogram, grown);
        let course = part(1.0, "Through the song", canvas);
        self.draw_over_time(canvas, course, grown);
        let lanes = part(2.0, "Accuracy by lane", canvas);
        self.draw_lanes(canvas, lanes, grown, context);
    }

    /// From -1 to 1 across the widest window.
    fn share(&self, error: Millis) -> f32 {
        (error.0 as f32 / self.windows.good.0 as f32).clamp(-1.0, 1.0)
    }

    fn draw_histogram(&self, canvas: &mut Canvas, area: Rect, grown: f32) {
        let (mut bars, half) = ([0u32; BARS], (BARS / 2) as f32);
        for &error in &self.errors {
            bars[((self.share(error) + 1.0) * half).round() as usize] += 1;
        }
        let (tallest, step) = (bars.into_iter().fold(1, u32::max), area.w / BARS as f32);
        for (index, count) in bars.into_iter().enumerate() {
            let error = Millis(((index as f32 / half - 1.0) * self.windows.good.0 as f32) as i32);
            let color = describe_grade(self.windows.grade(error).unwrap_or(Grade::Good)).1;
            let height = 2.0 + (area.h - 2.0) * grown * count as f32 / tallest as f32;
            let bar =
                Rect::new(area.x + step * index as f32, area.bottom() - height, step - 2.0, height);
            let color = color.fade(if count > 0 { 1.0 } else { 0.35 });
            canvas.shade_down(bar, color, color.fade(0.45));
        }
        let good = self.windows.good.0;
        // An end's label gives way to a bar that reaches it.
        let is_clear = |end: &[u32]| end.iter().all(|&count| 2 * count <= tallest);
        if is_clear(&bars[..BARS / 5]) {
            canvas.text(format_args!("{good} ms early"), vec2(area.x, area.y + 8.0), NOTE);
        }
        if is_clear(&bars[BARS - BARS / 5..]) {
            canvas.text(
                format_args!("{good} ms late"),
                vec2(area.right(), area.y + 8.0),
                NOTE.right(),
            );
        }
        if let Some((median, spread)) = self.median().zip(self.spread()) {
            let x = area.center().x - 1.0 + self.share(median) * half * step;
            canvas.stroke(&[vec2(x, area.y - 2.0), vec2(x, area.bottom())], 1.5, WHITE.fade(grown));
            let text = format!("Median {}, give or take {}", lateness(median), spread.0);
            canvas.text(
                &text,
                vec2(area.right(), area.y - CAPTION + 10.0),
                Style::new(SMALL, TEXT).right(),
            );
        }
    }

    fn draw_over_time(&self, canvas: &mut Canvas, area: Rect, grown: f32) {
        let (Some(&(start, _)), Some(&(end, _))) = (self.marks.first(), self.marks.last()) else {
            return;
        };
        let (middle, reach) = (area.center().y, area.h / 2.0);
        canvas.rect(area, VIOLET.fade(0.1));
        for window in [self.windows.great, self.windows.perfect] {
            let half = self.share(window) * reach;
            canvas.rect(Rect { y: middle - half, h: 2.0 * half, ..area }, VIOLET.fade(0.1));
        }
        canvas.rect(Rect { y: middle - 0.5, h: 1.0, ..area }, MUTED.fade(0.5));
        for &(time, hit) in &self.marks {
            let along = (time - start).0 as f32 / (end - start).0.max(1) as f32;
            let x = area.x + (area.w - 2.0) * along;
            match hit {
                _ if along > grown => break,
                Some((error, grade)) => {
                    let y = middle + self.share(error) * (reach - 1.5);
                    canvas.rect(Rect::new(x, y - 1.2, 2.4, 2.4), describe_grade(grade).1);
                }
                None => canvas.rect(Rect { x, w: 1.5, ..area }, RED.fade(0.55)),
            }
        }
        let key = format!("Early above, late below · {}", format::length(end));
        canvas.text(&key, vec2(area.right(), area.y - CAPTION + 10.0), NOTE.right());
    }

    fn draw_lanes(&self, canvas: &mut Canvas, area: Rect, grown: f32, context: &Context) {
        // The bars start a little below the worst lane, so that a few percent can be seen.
        let floor = self.lanes.iter().flatten().min().map_or(0, |worst| worst.saturating_sub(1000));
        // Half a column parts the hands.
        let step = area.w / (Lane::COUNT as f32 + 0.5);
        for (index, (lane, accuracy)) in Lane::ALL.into_iter().zip(self.lanes).enumerate() {
            let x = area.x + step * (index as f32 + 0.5 + 0.5 * (index / 4) as f32);
            let color = canvas.colors.lanes[index];
            let well = Rect::new(x - step * 0.36, area.y + 18.0, step * 0.72, area.h - 36.0);
            let share = f32::from(accuracy.unwrap_or(floor) - floor) / f32::from(10_000 - floor);
            let height = well.h * grown * share;
            canvas.rect(well, VIOLET.fade(0.2));
            let bar = Rect { y: well.bottom() - height, h: height, ..well };
            canvas.shade_down(bar, color, color.fade(0.35));
            let figure = accuracy.map_or("–".into(), |accuracy| format!("{}%", accuracy / 100));
            canvas.text(
                &figure,
                vec2(x, area.y + 7.0),
                Style::new(SMALL - 1.0, TEXT).bold().centered(),
            );
            let key = vec2(x, area.bottom() - 4.0);
            canvas.glyph(super::lane_name(lane, &context.controls), key, 13.0, color);
        }
    }
}

/// `12 ms early`
pub(crate) fn lateness(error: Millis) -> String {
    match error.0 {
        0 => "on time".into(),
        ..0 => format!("{} ms early", error.abs().0),
        late => format!("{late} ms late"),
    }
}
