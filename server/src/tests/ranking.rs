//! Ranks and pages, against a list that is simply sorted.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use futures_util::future::join_all;
use pulsegrid_shared::{LeaderboardId, PlayerId, RunId};

use super::*;
use crate::Operator;
use crate::secrets::derive;

/// A number below `bound` that follows from the seed and what it is for.
fn draw(seed: u32, purpose: impl std::fmt::Debug, bound: u32) -> u32 {
    u32::from_le_bytes(derive("ranking test", &format!("{seed} {purpose:?}"))) % bound
}

/// Every entry of a view, by paging down from the top. Paging back up must give the same.
async fn walk(viewer: &Caller, id: LeaderboardId, query: &str) -> Vec<LeaderboardEntry> {
    let mut page = viewer.leaderboard(id, query).await;
    assert_eq!(page.previous, None);
    let mut down = page.entries.clone();
    while let Some(cursor) = page.next {
        page = viewer.leaderboard(id, &format!("{query}&after={cursor}")).await;
        down.extend(page.entries.clone());
    }
    let mut up = page.entries.clone();
    while let Some(cursor) = page.previous {
        page = viewer.leaderboard(id, &format!("{query}&before={cursor}")).await;
        up.splice(..0, page.entries.clone());
    }
    assert_eq!(down, up);
    down
}

#[tokio::test]
async fn every_view_agrees_with_a_sorted_list_across_all_widths_of_bucket() {
    let server = TestServer::start().await;
    let store = server.store().await;
    let id = ladder_leaderboard();
    let mut viewers = BTreeMap::new();
    let mut sorted = Vec::new();
    // The gaps spread one score's ties over narrow buckets and wide ones.
    for (batch, gap) in [0, 3, 100, 9000].into_iter().enumerate() {
        let mut scores = Vec::new();
        for index in 300 * batch as u32..300 * (batch as u32 + 1) {
            let name = format!("Pilot {index}");
            let score = match draw(index, "kind", 4) {
                0 | 1 => 500_000,
                2 => 499_800 + draw(index, "near", 400),
                _ => draw(index, "far", 3_000_000),
            };
            let mut player = PlayerId(u64::from(index).to_be_bytes());
            if index % 40 == 0 {
                let viewer = server.person(&name).await;
                player = viewer.id();
                viewers.insert(player, viewer);
            }
            scores.push((
                Player { id: player, name: name.parse().unwrap(), league: League::People },
                score,
            ));
            sorted.push((player, score));
        }
        store.fill(id, &scores, gap).await.unwrap();
    }
    sorted.sort_by_key(|&(_, score)| Reverse(score));

    let all = walk(&server.stranger, id, "?limit=37").await;
    assert!(
        all.iter().map(|entry| (entry.rank, (entry.player_id, entry.score))).eq((1..).zip(sorted))
    );
    for (index, entry) in all.iter().enumerate() {
        let standing = store.standing(id, League::People, Some(entry.player_id)).await.unwrap();
        assert_eq!(standing, (1200, Some(entry.clone())));
        if let Some(viewer) = viewers.get(&entry.player_id) {
            let first = index.saturating_sub(50).min(all.len() - 100);
            assert_eq!(
                viewer.leaderboard(id, "?view=around").await.entries,
                all[first..first + 100]
            );
        }
    }
    let viewer = viewers.values().next().unwrap();
    let mut circle = all.clone();
    circle.retain(|entry| entry.player_id == viewer.id() || entry.rank % 50 == 1);
    for entry in circle.iter().chain(&all[1..2]).filter(|entry| entry.player_id != viewer.id()) {
        assert_eq!(
            viewer.send("PUT", &format!("/follows/{}", entry.player_id), ()).await.status,
            204
        );
    }
    viewer.send("DELETE", &format!("/follows/{}", all[1].player_id), ()).await;
    assert_eq!(walk(viewer, id, "?view=followed&limit=7").await, circle);
}

/// One player, and what should count of theirs: each run's score, round and id.
struct Model {
    caller: Caller,
    runs: Vec<(u32, u32, RunId)>,
    is_banned: bool,
}

impl Model {
    fn best(&self) -> Option<(u32, u32, RunId)> {
        let best = self.runs.iter().min_by_key(|&&(score, round, _)| (Reverse(score), round));
        best.copied().filter(|_| !self.is_banned)
    }

    async fn act(&mut self, server: &TestServer, operator: &Operator, round: u32, choice: u32) {
        let id = self.caller.id().to_string();
        match (choice, self.best()) {
            (0, _) => {
                let reply = self.caller.post("/accounts/me/delete", &json!({})).await;
                assert_eq!(reply.status, 204);
                self.caller.account = server.sign_up(&id, League::Bots).await.account;
                (self.runs, self.is_banned) = (Vec::new(), false);
            }
            (1 | 2, Some((.., run))) => {
                operator.remove_score(run).await.unwrap();
                self.runs.retain(|&(.., other)| other != run);
            }
            _ if self.is_banned => {
                operator.set_banned(&id, false).await.unwrap();
                self.is_banned = false;
            }
            _ => {
                let ticket = self.caller.ticket(short_song()).await;
                server.pass(SONG_TIME);
                // Bots with the same skill tie. A ban may land before the run does, or after it.
                let run = run_of(&ticket, [400, 700, 1000][choice as usize % 3]);
                self.is_banned = choice < 5;
                let ban = async {
                    if self.is_banned {
                        operator.set_banned(&id, true).await.unwrap();
                    }
                };
                let (reply, ()) = tokio::join!(self.caller.submit(&run), ban);
                if !(self.is_banned && reply.status == 403) {
                    let verdict: Verdict = reply.ok();
                    self.runs.push((verdict.score, round, verdict.run_id));
                }
            }
        }
    }
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn ranks_stay_right_while_runs_removals_bans_and_deletions_overlap() {
    for seed in 0..2 {
        let server = TestServer::start().await;
        let (twin, operator) = (server.twin().await, server.operator().await);
        let mut models = Vec::new();
        for (index, address) in (0..10).zip([server.stranger.address, twin].into_iter().cycle()) {
            let caller = server.sign_up(&format!("Bot {index}"), League::Bots).await;
            models.push(Model {
                caller: Caller { address, ..caller },
                runs: Vec::new(),
                is_banned: false,
            });
        }
        let id = models[0].caller.ticket(short_song()).await.summary.leaderboard_id;
        for round in 0..12 {
            let acts = models.iter_mut().enumerate().map(|(index, model)| {
                model.act(&server, &operator, round, draw(seed, (round, index), 14))
            });
            join_all(acts).await;

            let entries = walk(&server.stranger, id, "?league=bots&limit=3").await;
            let mut bests: Vec<_> = models.iter().filter_map(Model::best).collect();
            // Within a round either of two ties may arrive first, so there the server's order stands.
            let listed = |run| entries.iter().position(|entry| entry.run_id == run);
            bests.sort_by_key(|&(score, round, run)| (Reverse(score), round, listed(run)));
            let expected: Vec<_> =
                (1..).zip(bests).map(|(rank, (score, _, run))| (rank, score, run)).collect();
            let found: Vec<_> =
                entries.iter().map(|entry| (entry.rank, entry.score, entry.run_id)).collect();
            assert_eq!(found, expected, "seed {seed}, round {round}");
            for Model { caller, .. } in models.iter().filter(|model| !model.is_banned) {
                let page = caller.leaderboard(id, "?league=bots&limit=0").await;
                let own = entries.iter().find(|entry| entry.player_id == caller.id());
                assert_eq!((page.total as usize, page.own.as_ref()), (entries.len(), own));
            }
        }
    }
}
