//! What the panel and the full screen both draw: an entry on one line, and the choice of league.

use macroquad::prelude::{Color, Rect, Vec2, vec2};
use pulsegrid_shared::protocol::{Entry, League, View};

use crate::ui::theme::{BODY, CYAN, GOLD, MUTED, ORANGE, SMALL, TEXT, Tint, WHITE};
use crate::ui::{Canvas, Style, format};

const GAP: f32 = 14.0;

pub(super) fn rank_color(rank: u32) -> Color {
    match rank {
        1 => GOLD,
        2 => WHITE,
        3 => ORANGE,
        _ => MUTED,
    }
}

/// Rank, name and score across `area`. Gives where the name ends.
pub(super) fn entry(canvas: &mut Canvas, area: Rect, entry: &Entry, is_own: bool) -> Vec2 {
    let (y, ink) = (area.center().y, Style::new(BODY, if is_own { CYAN } else { TEXT }));
    let place = Style::new(BODY, rank_color(entry.rank)).bold();
    let indent = canvas.text(format::number(entry.rank), vec2(area.x, y), place).max(34.0) + GAP;
    let used = canvas.text(format::number(entry.score), vec2(area.right(), y), ink.bold().right());
    let name = ink.within(area.w - indent - used - 3.0 * GAP);
    vec2(area.x + indent + canvas.text(&entry.name, vec2(area.x + indent, y), name), y)
}

/// "People" and "Bots", ending at `at`, with the one that is shown lit.
pub(super) fn leagues(canvas: &mut Canvas, mut at: Vec2, shown: League) {
    for (league, name) in [(League::Bots, "Bots"), (League::People, "People")] {
        let style = Style::new(SMALL, if league == shown { CYAN } else { MUTED.fade(0.6) });
        let width = canvas.text(name, at, style.bold().right());
        if league == shown {
            canvas.rect(Rect::new(at.x - width, at.y + 11.0, width, 2.0), CYAN);
        }
        at.x -= width + 18.0;
    }
}

pub(super) fn other(league: League) -> League {
    if league == League::People { League::Bots } else { League::People }
}

/// What to say in place of a list with no entries.
pub(super) fn emptiness(league: League, view: View) -> &'static str {
    match (league, view) {
        (_, View::Followed) => {
            "Nobody you follow has a score here. Choose an entry under Top to follow its player."
        }
        (League::Bots, _) => "No bot has played this yet.",
        (League::People, _) => "No scores yet. First place is open.",
    }
}
