//! The full leaderboard, against the real server.

use super::{LeaderboardScreen as Full, *};
use crate::app::Driver;
use crate::platform::input::Nav;
use crate::platform::{clipboard, task};
use crate::services::online::Target;
use crate::services::online::tests::machine::{person, play, short_song, wait_to_rank};

const CROWD: usize = 110;

fn full(game: &Driver) -> &Full {
    game.screen()
}

fn ranks(full: &Full) -> Vec<u32> {
    full.pages.entries().iter().map(|entry| entry.rank).collect()
}

/// A leaderboard of `count` people, with the game's own player in the middle.
fn among(count: usize) -> Driver {
    let mut game = Driver::on(Target::Embedded);
    let own = game.context.connection.session().unwrap().clone();
    let player = |index| if index == count / 2 { own.clone() } else { person(&own.api, index) };
    let runs: Vec<_> = (0..count).map(|index| play(&player(index), short_song())).collect();
    let mut plays: Vec<_> = runs.iter().map(|(_, run)| run).collect();
    plays.sort_by_key(|run| run.claimed_score);
    wait_to_rank(&runs[count - 1]);
    for ((ranked, _), run) in runs.iter().zip(plays) {
        let run = ranked.submission(&run.play, run.claimed_score);
        assert_eq!(task::block_on(ranked.session.api.submit(&run)).unwrap().unranked, None);
    }
    game.go(Go::Push(open(runs[0].0.ticket.summary.leaderboard_id, String::new())));
    game.press([Nav::Switch]);
    game.until_screen(|full: &Full| full.pages.joined.get().is_some());
    assert_eq!(full(&game).entry(), None, "no bot has played");
    game.press([Nav::Switch]);
    game.until_screen(|full: &Full| full.entry().is_some());
    game
}

#[test]
fn scrolling_from_around_me_pages_both_ways_and_meets_every_rank_once() {
    let mut game = among(CROWD);
    game.press([Nav::Right]);
    game.until_screen(|full: &Full| full.entry().is_some());
    let own = full(&game).pages.joined.get().unwrap().own.clone().unwrap();
    assert_eq!(full(&game).entry(), Some(&own));
    assert!(ranks(full(&game))[0] > 1 && ranks(full(&game)).len() < CROWD / 2);

    let up = (1..own.rank).rev().map(|rank| (Nav::Up, rank));
    let down = (2..=CROWD as u32).map(|rank| (Nav::Down, rank));
    for (nav, rank) in up.chain(down) {
        game.until_screen(|full: &Full| ranks(full).contains(&rank));
        game.press([nav]);
        assert_eq!(full(&game).entry().unwrap().rank, rank);
    }
    assert_eq!(ranks(full(&game)), Vec::from_iter(1..=CROWD as u32));
}

#[test]
fn an_entry_is_verified_followed_linked_and_raced_with_the_pointer_alone() {
    let mut game = among(4);
    let last = full(&game).pages.entries()[3].name.clone();
    game.click(last.as_str());
    let entry = full(&game).entry().unwrap().clone();
    assert_eq!(entry.rank, 4);

    game.click("Verify");
    game.until_screen(|full: &Full| full.verification.as_ref().unwrap().1.get().is_some());
    let said = full(&game).verification.as_ref().unwrap().1.get().unwrap().clone().unwrap();
    assert!(said.contains(&pulsegrid_shared::words::number(entry.score)), "{said}");

    game.click("Copy link");
    let address = game.context.connection.session().unwrap().api.address();
    assert_eq!(clipboard::paste(), Some(format!("{address}/runs/{}", entry.run_id)));

    game.click("Follow");
    game.until_screen(|full: &Full| full.is_followed(&entry));
    game.click_control("Followed");
    game.until_screen(|full: &Full| full.entry().is_some());
    assert_eq!(ranks(full(&game)), [2, 4]);
    game.click(entry.name.as_str());
    game.click("Unfollow");
    game.until_screen(|full: &Full| !full.is_followed(&entry));

    game.click("Race ghost");
    game.until_playing();
}
