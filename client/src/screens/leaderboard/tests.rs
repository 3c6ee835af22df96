//! The full leaderboard, against the real server.

use macroquad::math::Vec2;

use super::*;
use crate::game::Driver;
use crate::online::Target;
use crate::online::tests::machine::{person, play, short_song, wait_to_rank};
use crate::platform::{clipboard, task};

const CROWD: usize = 110;

fn press(full: &mut Full, navs: impl IntoIterator<Item = Nav>, game: &mut Driver) {
    for nav in navs {
        let go = full.handle(&Event::Nav(nav), &mut game.context);
        game.go(go);
    }
}

fn click(full: &mut Full, at: Vec2, game: &mut Driver) -> Go {
    full.handle(&Event::Pointer(Touch::Press, at), &mut game.context)
}

fn act(full: &mut Full, action: Action, game: &mut Driver) -> Go {
    let (_, area) = full.actions.rows().nth(action as usize).unwrap();
    click(full, area.center(), game)
}

fn ranks(full: &Full) -> Vec<u32> {
    full.pages.entries().iter().map(|entry| entry.rank).collect()
}

/// A leaderboard of `count` people, with the game's own player in the middle.
fn among(count: usize) -> (Driver, Full) {
    let mut game = Driver::on(Target::Embedded);
    let own = game.context.connection.session().unwrap().clone();
    let player = |index| if index == count / 2 { own.clone() } else { person(&own.api, index) };
    let runs: Vec<_> = (0..count).map(|index| play(&player(index), short_song())).collect();
    let mut plays: Vec<_> = runs.iter().map(|(_, run)| run).collect();
    plays.sort_by_key(|run| run.claimed_score);
    wait_to_rank(&runs[count - 1]);
    for ((entrant, _), run) in runs.iter().zip(plays) {
        let run = entrant.submission(&run.play, run.claimed_score);
        assert_eq!(task::block_on(entrant.session.api.submit(&run)).unwrap().unranked, None);
    }
    let mut full = Full::new(runs[0].0.ticket.summary.leaderboard_id, String::new());
    full.arrange(&Page::WIDE);
    full.shown(&mut game.context);
    press(&mut full, [Nav::Switch], &mut game);
    game.tend(&mut full, |full| full.pages.joined.get().is_some());
    assert_eq!(full.entry(), None, "no bot has played");
    press(&mut full, [Nav::Switch], &mut game);
    game.tend(&mut full, |full| full.entry().is_some());
    (game, full)
}

#[test]
fn scrolling_from_around_me_pages_both_ways_and_meets_every_rank_once() {
    let (mut game, mut full) = among(CROWD);
    press(&mut full, [Nav::Right], &mut game);
    game.tend(&mut full, |full| full.entry().is_some());
    let own = full.pages.joined.get().unwrap().own.clone().unwrap();
    assert_eq!(full.entry(), Some(&own));
    assert!(ranks(&full)[0] > 1 && ranks(&full).len() < CROWD / 2);

    let (up, down) = (
        (1..own.rank).rev().map(|rank| (Nav::Up, rank)),
        (2..=CROWD as u32).map(|rank| (Nav::Down, rank)),
    );
    for (nav, rank) in up.chain(down) {
        game.tend(&mut full, |full| ranks(full).contains(&rank));
        press(&mut full, [nav], &mut game);
        assert_eq!(full.entry().unwrap().rank, rank);
    }
    assert_eq!(ranks(&full), Vec::from_iter(1..=CROWD as u32));
}

#[test]
fn an_entry_is_verified_followed_linked_and_raced_with_the_pointer_alone() {
    let (mut game, mut full) = among(4);
    let (_, last_row) = full.rows.rows().last().unwrap();
    click(&mut full, last_row.center(), &mut game);
    let entry = full.entry().unwrap().clone();
    assert_eq!(entry.rank, 4);

    act(&mut full, Action::Verify, &mut game);
    game.tend(&mut full, |full| full.verification.as_ref().unwrap().1.get().is_some());
    let said = full.verification.as_ref().unwrap().1.get().unwrap().clone().unwrap();
    assert!(said.contains(&crate::ui::format::number(entry.score)), "{said}");

    act(&mut full, Action::CopyLink, &mut game);
    let address = game.context.connection.session().unwrap().api.address();
    assert_eq!(clipboard::paste(), Some(format!("{address}/runs/{}", entry.run_id)));

    act(&mut full, Action::Follow, &mut game);
    game.tend(&mut full, |full| full.is_followed(&entry));
    let third_tab = full.leagues.point() + Vec2::new(-10.0, 10.0);
    click(&mut full, third_tab, &mut game);
    game.tend(&mut full, |full| full.entry().is_some());
    assert_eq!(ranks(&full), [2, 4]);
    press(&mut full, [Nav::Down], &mut game);
    act(&mut full, Action::Follow, &mut game);
    game.tend(&mut full, |full| !full.is_followed(&entry));

    let race = act(&mut full, Action::Race, &mut game);
    game.go(race);
    game.until_playing();
}
