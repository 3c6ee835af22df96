//! A run's timing, drawn from its moves. Widths are percentages, so text and dots keep their size
//! on any screen.

use maud::{Markup, html};
use pulsegrid_shared::Millis;
use pulsegrid_shared::puzzle::{self, BOARD_SIZE, Board, BoardSet, NodeKind, PAUSE};
use pulsegrid_shared::rhythm::{self, Chart, Grade};
use pulsegrid_shared::run::{Content, Course, Judge, Judgment, Play};

use super::words;
use crate::http::{Refusal, Result};

/// More would only cover each other. A longer run shows every second mark, or every third.
const MOST_MARKS: usize = 2500;
/// Odd, so that one bar is centred on the beat.
const BARS: usize = 45;

/// This is work for a worker.
pub(super) fn of(course: &Course, play: &Play) -> Result<Markup> {
    let mut judge = Judge::new(course, play.rate);
    let mut judgments = Vec::new();
    for &next in &play.moves {
        judge
            .apply(next, |judgment| judgments.push((next.at, judgment)))
            .map_err(Refusal::internal)?;
    }
    Ok(match course.content() {
        Content::Rhythm(chart) => timing(chart, &judgments),
        Content::Puzzle(set) => boards(set, &judgments),
    })
}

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

fn timing(chart: &Chart, judgments: &[(Millis, Judgment)]) -> Markup {
    let hits = judgments.iter().filter_map(|&(at, judgment)| match judgment {
        Judgment::Rhythm(rhythm::Judgment::Hit { lane, grade, error }) => {
            Some((at - error, lane, grade, error.0))
        }
        _ => None,
    });
    let hits: Vec<_> = hits.collect();
    let mut struck: Vec<_> = hits.iter().map(|&(time, lane, ..)| (time, lane.index())).collect();
    struck.sort_unstable();
    let notes = chart.notes().iter();
    let misses: Vec<_> = notes
        .filter(|note| struck.binary_search(&(note.time, note.lane.index())).is_err())
        .collect();
    let errors: Vec<_> = hits.iter().map(|&(.., error)| error).collect();

    let windows = chart.difficulty().windows();
    let reach = windows.good.0;
    let x = |time: Millis| percent((time - chart.start()).0, (chart.end() - chart.start()).0);
    let y = |error: i32| percent(error + reach, 2 * reach);
    let stride = |marks: usize| marks.div_ceil(MOST_MARKS).max(1);
    html! {
        section.panel {
            h2 { "Timing" small { (bias(&errors)) } }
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
                    @for &(time, _, grade, error) in hits.iter().step_by(stride(hits.len())) {
                        circle class=(tint(Some(grade))) cx=(x(time)) cy=(y(error)) r="2" {}
                    }
                }
            }
            p.scale {
                span { (words::length(chart.start())) }
                @if !misses.is_empty() { span { "Red lines are misses" } }
                span { (words::length(chart.end())) }
            }
            @if !errors.is_empty() { (histogram(&errors, chart)) }
        }
    }
}

fn bias(errors: &[i32]) -> String {
    if errors.is_empty() {
        return "no note was hit".into();
    }
    let mean_of = |term: &dyn Fn(f64) -> f64| {
        errors.iter().map(|&error| term(error.into())).sum::<f64>() / errors.len() as f64
    };
    let mean = mean_of(&|error| error);
    let deviation = mean_of(&|error| (error - mean).powi(2)).sqrt();
    let side = if mean < 0.0 { "early" } else { "late" };
    format!("{:.1} ms {side} on average, ± {deviation:.1} ms", mean.abs())
}

fn histogram(errors: &[i32], chart: &Chart) -> Markup {
    let windows = chart.difficulty().windows();
    // Bars of a whole, odd number of milliseconds each hold equally many possible errors.
    let width = (2 * windows.good.0 / BARS as i32) | 1;
    let side = (windows.good.0 + width / 2) / width;
    let mut bars = vec![0; 2 * side as usize + 1];
    for error in errors {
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

fn boards(set: &BoardSet, judgments: &[(Millis, Judgment)]) -> Markup {
    let mut shown_at = Millis::ZERO;
    let completed = judgments.iter().filter_map(|&(at, judgment)| match judgment {
        Judgment::Puzzle(puzzle::Judgment::Complete { board, points, .. }) => {
            let taken = at - std::mem::replace(&mut shown_at, at + PAUSE);
            Some((set.boards().get(usize::from(board))?, points, taken))
        }
        _ => None,
    });
    let completed: Vec<_> = completed.collect();
    html! {
        section.panel.puzzle {
            h2 { "Timing" small { "each board’s share of its time limit" } }
            @if completed.is_empty() { p.empty { "No board was completed." } }
            ol.rows {
                @for (board, points, taken) in completed {
                    li {
                        (picture(board))
                        span.who {
                            "Level " (board.level())
                            small {
                                (format!("{:.1} s", f64::from(taken.0) / 1000.0))
                                @if points.par > 0 { span.badge.gold { "Par" } }
                                @if points.clean > 0 { span.badge.green { "Clean" } }
                            }
                            progress max=(board.time_limit().0) value=(taken.0) aria-label="Time used" {}
                        }
                        span.score { (words::number(points.total())) }
                    }
                }
            }
        }
    }
}

fn picture(board: &Board) -> Markup {
    html! {
        svg.board viewBox={ "0 0 " (BOARD_SIZE) " " (BOARD_SIZE) } aria-hidden="true" {
            @for edge in board.edges() {
                @let [from, to] = edge.0.map(|end| board.nodes()[end.index()]);
                line x1=(from.x) y1=(from.y) x2=(to.x) y2=(to.y) {}
            }
            @for arrow in board.arrows() {
                @let [from, to] = arrow.0.map(|end| board.nodes()[end.index()]);
                @let degrees = f64::from(to.y - from.y).atan2(f64::from(to.x - from.x)).to_degrees();
                @let place = format!("translate({} {}) rotate({degrees:.0})", from.x.midpoint(to.x), from.y.midpoint(to.y));
                path d="M55 0L-40 45V-45Z" fill="white" transform=(place) {}
            }
            @for node in board.nodes() {
                @let tint = match node.kind {
                    NodeKind::Source => "green",
                    NodeKind::Target => "orange",
                    NodeKind::Disabled => "dim",
                    _ => "cyan",
                };
                circle class=(tint) cx=(node.x) cy=(node.y) r="44" {}
            }
        }
    }
}
