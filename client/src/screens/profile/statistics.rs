//! The career's totals, for each mode and for online play.

use macroquad::prelude::{Rect, vec2};

use crate::profile::{Career, Grade};
use crate::ui::chrome::inset;
use crate::ui::theme::{BODY, MUTED, PADDING, TEXT};
use crate::ui::{Canvas, Page, Style, format};

const GAP: f32 = 16.0;

pub(super) fn figure(count: u64) -> String {
    format::number(u32::try_from(count).unwrap_or(u32::MAX))
}

/// `1,250 (83%)`
fn share(count: u64, of: u64) -> String {
    match (100 * count).checked_div(of) {
        Some(percent) => format!("{} ({percent}%)", figure(count)),
        None => figure(count),
    }
}

fn groups(career: &Career) -> [(&'static str, Vec<(&'static str, String)>); 3] {
    let Career { rhythm, puzzle, online, .. } = career;
    let notes = rhythm.judgments.iter().sum();
    let rhythm = vec![
        ("Runs", figure(rhythm.runs)),
        ("Clears", figure(rhythm.clears.iter().sum())),
        ("Grade S or SS", figure(rhythm.grades[Grade::S as usize..].iter().sum())),
        ("Full combos", figure(rhythm.full_combos)),
        ("Longest combo", figure(rhythm.longest_combo)),
        ("Notes hit", share(rhythm.notes_hit(), notes)),
        ("Perfects", share(rhythm.judgments[0], notes)),
        ("Holds kept", figure(rhythm.holds_kept)),
    ];
    let puzzle = vec![
        ("Runs", figure(puzzle.runs)),
        ("Boards", figure(puzzle.boards)),
        ("At par", share(puzzle.at_par, puzzle.boards)),
        ("Clean", share(puzzle.clean, puzzle.boards)),
        ("Highest ladder level", figure(puzzle.ladder_level)),
        ("Longest flawless run", figure(puzzle.most_flawless_boards)),
        ("Longest combo", figure(puzzle.longest_combo)),
    ];
    let online = vec![
        ("Ranked runs", figure(online.ranked_runs)),
        ("Dailies", figure(online.dailies)),
        ("Longest daily streak", figure(online.longest_streak)),
        ("Races", figure(online.races)),
        ("Wins", share(online.wins, online.races)),
        ("Wins over people", figure(online.wins_over_people)),
        ("Ghosts beaten", figure(career.ghosts_beaten)),
    ];
    [("Rhythm", rhythm), ("Puzzle", puzzle), ("Competing", online)]
}

pub(super) fn draw(canvas: &mut Canvas, area: Rect, career: &Career, page: &Page) {
    let along = if page.is_tall { vec2(0.0, 1.0) } else { vec2(1.0, 0.0) };
    let step = along * (area.size() + GAP) / 3.0;
    let size = area.size() - 2.0 * step;
    for (index, (name, rows)) in groups(career).into_iter().enumerate() {
        let panel = Rect { w: size.x, h: size.y, ..area }.offset(step * index as f32);
        let inner = inset(panel, PADDING + 2.0);
        canvas.panel(panel);
        canvas.caption(name, inner.point() + vec2(0.0, 6.0));
        for (row, (label, value)) in (1..).zip(rows) {
            let y = inner.y + 6.0 + (inner.h - 16.0) * row as f32 / 8.0;
            canvas.text(label, vec2(inner.x, y), Style::new(BODY - 2.0, MUTED));
            canvas.text(&value, vec2(inner.right(), y), Style::new(BODY, TEXT).bold().right());
        }
    }
}
