//! What servers say about runs reaches the player with no results screen open.

use pulsegrid_shared::TicketId;
use pulsegrid_shared::protocol::Verdict;

use crate::app::Driver;
use crate::platform::task;
use crate::services::online::Target;
use crate::services::online::tests::front::{Fault, Front};
use crate::services::online::tests::machine::{Finished, Server, play, short_song, wait_to_rank};

fn finished(game: &Driver) -> Finished {
    play(game.context.connection.session().unwrap(), short_song())
}

fn submit(game: &mut Driver, (ranked, run): Finished) {
    drop(game.context.connection.submit(ranked, run));
}

/// Submits runs that cannot get through, and then mends the line.
fn submit_late(game: &mut Driver, front: &Front, runs: Vec<Finished>) {
    let count = runs.len();
    front.fail("POST /api/v1/runs", Fault::Answer("502 Bad Gateway".into()));
    runs.into_iter().for_each(|run| submit(game, run));
    game.until(|context| context.connection.waiting_runs() == count);
    front.mend();
    game.context.connection.refresh();
}

#[test]
fn a_ranked_run_is_credited_at_the_menu_whether_it_is_sent_at_once_or_later() {
    let server = Server::start();
    let front = Front::before(&server.address);
    let mut game = Driver::on(Target::Remote(front.address.clone()));
    let (first, second) = (finished(&game), finished(&game));
    wait_to_rank(&second);
    wait_to_rank(&first);
    submit(&mut game, first);
    game.until(|context| context.profile.career().online.firsts == 1);
    assert_eq!(game.notice(), "");
    submit_late(&mut game, &front, vec![second]);
    game.until(|context| context.profile.career().online.ranked_runs == 2);
    assert!(game.notice().starts_with("A waiting run was sent: "), "{}", game.notice());
}

#[test]
fn a_refused_run_is_told_of_beside_other_news_and_again_if_the_game_closes_first() {
    let server = Server::start();
    let front = Front::before(&server.address);
    let mut game = Driver::on(Target::Remote(front.address.clone()));
    let (mut forged, honest) = (finished(&game), finished(&game));
    forged.1.ticket = TicketId([0; 16]);
    submit_late(&mut game, &front, vec![forged, honest]);
    game.until(|context| context.connection.waiting_runs() == 0);
    game.context.notify("link copied");
    for news in ["was refused", "was sent", "Link copied"] {
        assert!(game.notice().contains(news), "{}", game.notice());
    }
    game.restart();
    assert!(game.notice().contains("was refused"), "{}", game.notice());
}

#[test]
fn a_run_that_lost_late_boards_says_what_it_counts_as() {
    let server = Server::start();
    let front = Front::before(&server.address);
    let mut game = Driver::on(Target::Remote(front.address.clone()));
    let (ranked, run) = finished(&game);
    let real = task::block_on(ranked.session.api.submit(&run)).unwrap();
    let cut = Verdict { unranked: None, score: 1200, late_boards: 2, ..real };
    front.fail("POST /api/v1/runs", Fault::Json("200 OK", serde_json::to_string(&cut).unwrap()));
    submit(&mut game, (ranked, run));
    game.until(|context| context.notices.shown(false).next().is_some());
    assert!(game.notice().contains("counts as 1,200: 2 boards came too late"), "{}", game.notice());
}
