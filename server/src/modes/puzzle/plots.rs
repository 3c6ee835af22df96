//! A run's boards, each with the time that it took.

use maud::{Markup, html};
use pulsegrid_shared::puzzle::{self, BOARD_SIZE, Board, BoardSet, NodeKind, PAUSE};
use pulsegrid_shared::run::Judgment;
use pulsegrid_shared::{Millis, words};

/// `judgments` are the run's, each with the time of its move.
pub(super) fn boards(set: &BoardSet, judgments: &[(Millis, Judgment)]) -> Markup {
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
