//! Leaderboards made from sample data.

use pulsegrid_shared::protocol::{Entry, Leaderboard, League, Player, View, ladder_leaderboard};
use pulsegrid_shared::{PlayerId, RunId, Timestamp};

use super::{Full, VIEWS, actions};
use crate::game::Context;
use crate::screens::fetch::Fetch;
use crate::screens::tiles::Tabs;
use crate::screens::{Fixture, Screen};

const NAMES: [&str; 12] = [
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

pub(in crate::screens) const FIXTURES: &[Fixture] = &[
    Fixture::new("leaderboard", |context| Box::new(posed(View::Top, sample(1, context), context))),
    Fixture::new("leaderboard-verified", |context| {
        let mut full = posed(View::Around, sample(OWN_RANK - 20, context), context);
        full.rows.select(18);
        full.actions.select(2);
        full.verification = full
            .entry()
            .map(|entry| (entry.run_id, Fetch::ready(Ok(actions::verified(1284, entry.score)))));
        full.is_acting = true;
        Box::new(full)
    }),
    Fixture::new("leaderboard-empty", |context| {
        Box::new(posed(View::Followed, Leaderboard::default(), context))
    }),
];

fn posed(view: View, page: Leaderboard, context: &Context) -> Full {
    let mut full = Full::new(ladder_leaderboard(), "Midnight Circuit · Hard".into());
    let followed = page.entries.iter().skip(1).step_by(4).map(|entry| Player {
        id: entry.player_id,
        name: entry.name.clone(),
        league: League::People,
    });
    full.follows = Fetch::ready(followed.collect());
    full.views = Tabs::new(VIEWS.into(), view as usize);
    (full.pages.listing.view, full.pages.joined) = (view, Fetch::ready(page));
    full.arrange(&context.page);
    full.start_rows();
    full
}

/// A page that starts at the rank `first`.
pub(super) fn sample(first: u32, context: &Context) -> Leaderboard {
    let entry = |rank: u32| Entry {
        rank,
        name: match rank {
            OWN_RANK => context.profile().name.clone(),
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
