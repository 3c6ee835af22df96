//! A run's timing in pictures: a histogram of errors, the errors over time, and each lane's accuracy.

use std::rc::Rc;

use pulsegrid_shared::rhythm::{Grade, Hand, Tally, TimingSummary};
use pulsegrid_shared::{Millis, words};

use super::feedback::describe_grade;
use super::road::lane_colors;
use crate::ruleset::Count;
use crate::ui::prelude::*;

/// Odd, so that one bar stands for being on time.
const BARS: usize = 31;
const NOTE: Style = Style::new(TINY, MUTED);

pub(super) fn counts(tally: &Tally) -> Vec<Count> {
    let notes = (tally.perfect + tally.great + tally.good + tally.miss).max(1);
    let rows = [
        (describe_grade(Grade::Perfect), tally.perfect, notes),
        (describe_grade(Grade::Great), tally.great, notes),
        (describe_grade(Grade::Good), tally.good, notes),
        (("Miss", RED), tally.miss, notes),
        (("No note", MUTED), tally.stray, notes),
        (("Holds kept", CYAN), tally.holds_kept, tally.holds_kept + tally.holds_dropped),
    ];
    let rows =
        rows.into_iter().map(|((name, color), count, out_of)| Count { name, color, count, out_of });
    rows.filter(|row| row.out_of > 0).collect()
}

/// `grown` goes from 0 to 1 as the plots are revealed.
pub(super) fn view(timing: &Rc<TimingSummary>, grown: f32) -> Node {
    let plot = |name, remark: String, draw: fn(&TimingSummary, &mut Canvas, Rect, f32)| {
        let timing = Rc::clone(timing);
        let heading = row![caption(name).rigid(), text(remark, SMALL, TEXT).right().share(1.0)];
        col![
            heading,
            picture(move |canvas, area| draw(&timing, canvas, area, grown)).min_height(62.0).grow()
        ]
        .gap(4.0)
        .grow()
    };
    let spread = timing.spread().map(|spread| spread.to_string()).unwrap_or_default();
    let end = timing.notes.last().map_or(Millis::ZERO, |note| note.time);
    col![
        plot("Timing", spread, draw_histogram),
        plot(
            "Through the song",
            format!("Early above, late below · {}", words::length(end)),
            draw_over_time
        ),
        plot("Accuracy by lane", String::new(), draw_lanes),
    ]
}

/// From -1 to 1 across the widest window.
fn share(timing: &TimingSummary, error: Millis) -> f32 {
    (error.0 as f32 / timing.windows.good.0 as f32).clamp(-1.0, 1.0)
}

fn draw_histogram(timing: &TimingSummary, canvas: &mut Canvas, area: Rect, grown: f32) {
    let (mut bars, half) = ([0u32; BARS], (BARS / 2) as f32);
    for &error in &timing.errors {
        bars[((share(timing, error) + 1.0) * half).round() as usize] += 1;
    }
    let (tallest, step) = (bars.into_iter().fold(1, u32::max), area.w / BARS as f32);
    for (index, count) in bars.into_iter().enumerate() {
        let error = Millis(((index as f32 / half - 1.0) * timing.windows.good.0 as f32) as i32);
        let color = describe_grade(timing.windows.grade(error).unwrap_or(Grade::Good)).1;
        let height = 2.0 + (area.h - 2.0) * grown * count as f32 / tallest as f32;
        let bar =
            Rect::new(area.x + step * index as f32, area.bottom() - height, step - 2.0, height);
        let color = color.fade(if count > 0 { 1.0 } else { 0.35 });
        canvas.shade_down(bar, color, color.fade(0.45));
    }
    let good = timing.windows.good.0;
    // An end's label gives way to a bar that reaches it.
    let is_clear = |end: &[u32]| end.iter().all(|&count| 2 * count <= tallest);
    if is_clear(&bars[..BARS / 5]) {
        canvas.text(format_args!("{good} ms early"), vec2(area.x, area.y + 8.0), NOTE);
    }
    if is_clear(&bars[BARS - BARS / 5..]) {
        canvas.text(format_args!("{good} ms late"), vec2(area.right(), area.y + 8.0), NOTE.right());
    }
    if let Some(median) = timing.median() {
        let x = area.center().x - 1.0 + share(timing, median) * half * step;
        canvas.stroke(&[vec2(x, area.y - 2.0), vec2(x, area.bottom())], 1.5, WHITE.fade(grown));
    }
}

fn draw_over_time(timing: &TimingSummary, canvas: &mut Canvas, area: Rect, grown: f32) {
    let [Some(start), Some(end)] =
        [timing.notes.first(), timing.notes.last()].map(|note| Some(note?.time))
    else {
        return;
    };
    let (middle, reach) = (area.center().y, area.h / 2.0);
    canvas.rect(area, VIOLET.fade(0.1));
    for window in [timing.windows.great, timing.windows.perfect] {
        let half = share(timing, window) * reach;
        canvas.rect(Rect { y: middle - half, h: 2.0 * half, ..area }, VIOLET.fade(0.1));
    }
    canvas.rect(Rect { y: middle - 0.5, h: 1.0, ..area }, MUTED.fade(0.5));
    for note in &timing.notes {
        let along = (note.time - start).0 as f32 / (end - start).0.max(1) as f32;
        let x = area.x + (area.w - 2.0) * along;
        match note.hit {
            _ if along > grown => break,
            Some(hit) => {
                let y = middle + share(timing, hit.error) * (reach - 1.5);
                canvas.rect(Rect::new(x, y - 1.2, 2.4, 2.4), describe_grade(hit.grade).1);
            }
            None => canvas.rect(Rect { x, w: 1.5, ..area }, RED.fade(0.55)),
        }
    }
}

fn draw_lanes(timing: &TimingSummary, canvas: &mut Canvas, area: Rect, grown: f32) {
    // The bars start a little below the worst lane, so that a few percent can be seen.
    let floor =
        timing.lane_accuracy.iter().flatten().min().map_or(0, |worst| worst.saturating_sub(1000));
    // Half a column parts the hands.
    let step = area.w / (timing.lanes.get() as f32 + 0.5);
    for (index, (lane, accuracy)) in timing.lanes.iter().zip(timing.lane_accuracy).enumerate() {
        let x = area.x
            + step * (index as f32 + 0.5 + 0.5 * f32::from(lane.hand(timing.lanes) == Hand::Right));
        let color = lane_colors(timing.lanes, canvas.colors.lanes)[index];
        let well = Rect::new(x - step * 0.36, area.y + 18.0, step * 0.72, area.h - 36.0);
        let share = f32::from(accuracy.unwrap_or(floor) - floor) / f32::from(10_000 - floor);
        let height = well.h * grown * share;
        canvas.rect(well, VIOLET.fade(0.2));
        let bar = Rect { y: well.bottom() - height, h: height, ..well };
        canvas.shade_down(bar, color, color.fade(0.35));
        let figure = accuracy.map_or("–".into(), |accuracy| format!("{}%", accuracy / 100));
        let style = Style::new(SMALL - 1.0, TEXT).bold().centered();
        canvas.text(&figure, vec2(x, area.y + 7.0), style);
        let key = vec2(x, area.bottom() - 4.0);
        match canvas.controls.is_touch {
            true => _ = canvas.text(index + 1, key, Style::new(TINY, color).bold().centered()),
            false => canvas.glyph(canvas.controls.lane(timing.lanes, index), key, 13.0, color),
        }
    }
}
