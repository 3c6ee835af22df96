//! A run's timing, drawn from its moves. Widths are percentages, so text and dots keep their size
//! on any screen.

use maud::{Markup, html};
use pulsegrid_shared::rhythm::{Grade, Hit, TimingSummary};
use pulsegrid_shared::{Millis, words};

/// More would only cover each other. A longer run shows every second mark, or every third.
const MOST_MARKS: usize = 2500;
/// Odd, so that one bar is centred on the beat.
const BARS: usize = 45;

fn percent(part: i32, whole: i32) -> String {
    format!("{:.2}%", (100.0 * f64::from(part) / f64::from(whole.max(1))).clamp(0.0, 100.0))
}

fn tint(grade: Option<Grade>) -> &'static str {
    match grade {
        Some(Grade::Perfect) => "gold",
        Some(Grade::Great) => "green",
        _ => "blue",
    }
}

/// Each press's error through the song, which runs from `start` to `end`, and a histogram of them.
pub(super) fn timing(summary: &TimingSummary, (start, end): (Millis, Millis)) -> Markup {
    let notes = summary.notes.iter();
    let hits: Vec<_> = notes.clone().filter_map(|note| Some((note.time, note.hit?))).collect();
    let misses: Vec<_> = notes.filter(|note| note.hit.is_none()).collect();
    let spread = summary.spread().map(|spread| spread.to_string());

    let windows = summary.windows;
    let reach = windows.good.0;
    let x = |time: Millis| percent((time - start).0, (end - start).0);
    let y = |error: i32| percent(error + reach, 2 * reach);
    let stride = |marks: usize| marks.div_ceil(MOST_MARKS).max(1);
    html! {
        section.panel {
            h2 { "Timing" small { (spread.unwrap_or_else(|| "no note was hit".into())) } }
            div.plot {
                span.above { (reach) " ms early" }
                span.below { (reach) " ms late" }
                svg.timing role="img" aria-label="How early or late each press was, through the song" {
                    @for window in [windows.good, windows.great, windows.perfect] {
                        rect class={ "band " (tint(windows.grade(window))) }
                            y=(y(-window.0)) width="100%" height=(percent(window.0, reach)) {}
                    }
                    line.axis x2="100%" y1="50%" y2="50%" {}
                    @for note in misses.iter().step_by(stride(misses.len())) {
                        line.miss.red x1=(x(note.time)) x2=(x(note.time)) y2="100%" {}
                    }
                    @for &(time, Hit { grade, error }) in hits.iter().step_by(stride(hits.len())) {
                        circle class=(tint(Some(grade))) cx=(x(time)) cy=(y(error.0)) r="2" {}
                    }
                }
            }
            p.scale {
                span { (words::length(start)) }
                @if !misses.is_empty() { span { "Red lines are misses" } }
                span { (words::length(end)) }
            }
            @if !hits.is_empty() { (histogram(summary)) }
        }
    }
}

fn histogram(TimingSummary { errors, windows, .. }: &TimingSummary) -> Markup {
    // Bars of a whole, odd number of milliseconds each hold equally many possible errors.
    let width = (2 * windows.good.0 / BARS as i32) | 1;
    let side = (windows.good.0 + width / 2) / width;
    let mut bars = vec![0; 2 * side as usize + 1];
    for Millis(error) in errors {
        bars[((error + width / 2).div_euclid(width) + side).clamp(0, 2 * side) as usize] += 1;
    }
    let tallest = bars.iter().copied().max().unwrap_or(1);
    html! {
        svg.histogram role="img" aria-label="How many presses were how early or late"
            viewBox={ "0 0 " (bars.len()) " " (tallest) } preserveAspectRatio="none" {
            @for (index, &count) in (0..).zip(&bars) {
                rect class=(tint(windows.grade(Millis((index - side) * width))))
                    x={ (index) ".1" } y=(tallest - count) width="0.8" height=(count) {}
            }
        }
        p.scale { span { "Early" } span { "On the beat" } span { "Late" } }
    }
}
