//! What the panel and the full screen both show: an entry on one line, and the choice of league.

use pulsegrid_shared::protocol::{LeaderboardEntry, League, View};
use pulsegrid_shared::words;

use crate::platform::input::Nav;
use crate::ui::prelude::*;

pub(crate) fn rank_color(rank: u32) -> Color {
    match rank {
        1 => GOLD,
        2 => WHITE,
        3 => ORANGE,
        _ => MUTED,
    }
}

/// Rank, name and score.
pub(super) fn entry(entry: &LeaderboardEntry, is_own: bool, is_followed: bool) -> Node {
    let ink = if is_own { CYAN } else { TEXT };
    row![
        text(words::number(entry.rank), BODY, rank_color(entry.rank))
            .bold()
            .min_width(34.0)
            .rigid(),
        text(&entry.name, BODY, ink).one_line(),
        is_followed.then(|| icon(Icon { color: PINK, corners: 4 }, 6.0)),
        spacer(),
        text(words::number(entry.score), BODY, ink).bold(),
    ]
    .gap(12.0)
}

/// The control that changes league, with the one that is shown lit.
pub(super) fn leagues(shown: League) -> Node {
    let names = [(League::People, "People"), (League::Bots, "Bots")].map(|(league, name)| {
        let name = text(name, SMALL, if league == shown { CYAN } else { MUTED.fade(0.6) }).bold();
        name.when(league == shown, |name| {
            name.painted(|canvas, area| {
                canvas.rect(Rect { y: area.bottom(), h: 2.0, ..area }, CYAN)
            })
        })
    });
    row![names].gap(18.0).focus(Focus::Never).shortcut(Nav::Switch, Input::Press, "People or bots")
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
