//! Leaderboards made from sample data.

use pulsegrid_shared::protocol::{
    Leaderboard, LeaderboardEntry, League, Player, View, ladder_leaderboard,
};
use pulsegrid_shared::{PlayerId, RunId, Timestamp};

use super::{LeaderboardPanel, LeaderboardScreen, actions};
use crate::platform::input::Nav;
use crate::screens::fetch::Fetch;
use crate::screens::{Context, Fixture};

pub(crate) const NAMES: [&str; 12] = [
    "Afterglow",
    "ネオン狐",
    "Böse Welle",
    "voltaic",
    "Ночная смена",
    "Pilot 4821",
    "tape_hiss",
    "WWWWWWWWWWWWWWWWWWWWWWWW",
    "Lumière",
    "808s",
    "밤의 도시",
    "Overdrive",
];
const OWN_RANK: u32 = 1042;

pub(crate) const FIXTURES: &[Fixture] = &[
    Fixture::new("leaderboard", |context| Box::new(showing(View::Top, sample(1, context)))),
    Fixture::new("leaderboard-verified", |context| {
        let mut full = showing(View::Around, sample(OWN_RANK - 20, context));
        full.selected = 18;
        full.verification = full
            .entry()
            .map(|entry| (entry.run_id, Fetch::ready(Ok(actions::verified(1284, entry.score)))));
        Box::new(full)
    })
    .after(&[Nav::Confirm, Nav::Down]),
    Fixture::new("leaderboard-empty", |_| {
        Box::new(showing(View::Followed, Leaderboard::default()))
    }),
];

fn showing(view: View, page: Leaderboard) -> LeaderboardScreen {
    let mut full = LeaderboardScreen::new(ladder_leaderboard(), "Midnight Circuit · Hard".into());
    let followed = page.entries.iter().skip(1).step_by(4).map(|entry| Player {
        id: entry.player_id,
        name: entry.name.clone(),
        league: League::People,
    });
    full.follows = Fetch::ready(followed.collect());
    (full.pages.listing.view, full.pages.joined) = (view, Fetch::ready(page));
    full.select_first();
    full
}

/// A page that starts at the rank `first`.
fn sample(first: u32, context: &Context) -> Leaderboard {
    let entry = |rank: u32| LeaderboardEntry {
        rank,
        name: match rank {
            OWN_RANK => context.profile.name.clone(),
            _ => NAMES[(rank as usize - 1) % NAMES.len()].parse().expect("they are fit to show"),
        },
        score: 999_000 - 183 * rank - rank * rank * 37 % 170,
        player_id: PlayerId(u64::from(rank).to_le_bytes()),
        run_id: RunId(u128::from(rank).to_le_bytes()),
        set_at: Timestamp(1_927_000_000_000),
    };
    let (entries, own) = ((first..first + 40).map(entry).collect(), Some(entry(OWN_RANK)));
    Leaderboard { entries, total: 12_480, own, ..Leaderboard::default() }
}

/// Shows sample entries, with the player's own further down.
pub(crate) fn fill(panel: &mut LeaderboardPanel, context: &Context) {
    panel.top = Fetch::ready(sample(1, context));
}
