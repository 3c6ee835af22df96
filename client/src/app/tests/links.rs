//! Links, opened by a first-time player while the game is still connecting, and pasted.

use pulsegrid_shared::protocol::Pick;
use pulsegrid_shared::{RunId, ShareCode};

use crate::app::{Driver, Opening};
use crate::platform::input::{Event, Nav};
use crate::platform::{clipboard, task};
use crate::services::online::Target;
use crate::services::online::tests::machine::{Machine, Server, play, short_song};

fn open(server: &Server, query: &str) -> Driver {
    let opening = Opening::from_query(query);
    let game = Driver::opening(Target::Remote(server.address.clone()), opening);
    assert!(game.context.connection.is_starting());
    game
}

pub(super) fn share_code() -> ShareCode {
    let Pick::Song { song, difficulty, seed, beat, .. } = short_song() else { unreachable!() };
    ShareCode {
        song: song.into(),
        difficulty,
        seed,
        beat,
        lanes: Default::default(),
        modifiers: Default::default(),
    }
}

#[test]
fn each_link_opens_straight_into_its_thing() {
    let server = Server::start();
    let mut friend = Machine::on(&server.address);
    let run = friend.submit(play(&friend.session(), short_song())).unwrap().run_id;
    let room = task::block_on(friend.session().api.create_room(short_song(), false)).unwrap().code;

    open(&server, &format!("room={room}")).until_shown("I am ready");
    open(&server, "?utm_source=chat&daily").until_shown("Your best run counts");
    open(&server, &format!("replay={run}")).until_shown("Ada · ");
    let mut game = open(&server, &format!("code={}", share_code()));
    // The song's screen comes first, with its leaderboard.
    game.until_shown("First place is open");
    game.press([Nav::Confirm]);
    game.until_playing();
    assert!(game.shows("Master") && !game.shows("Unranked"));
}

#[test]
fn a_link_that_leads_nowhere_says_why_and_leaves_the_player_at_the_menu() {
    let server = Server::start();
    let of_a_file = ShareCode { song: pulsegrid_shared::SharedSong::File([7; 4]), ..share_code() };
    for (query, cause) in [
        ("room=K7M".into(), "5 letters"),
        ("room=K7MQ2".into(), "no room"),
        (format!("replay={}", RunId([7; 16])), "no such run"),
        (format!("code={of_a_file}"), "song file"),
        (format!("chart={}", RunId([7; 16])), "no such course"),
        (format!("chart={}-07070707", RunId([7; 16])), "song file"),
    ] {
        let mut game = open(&server, &query);
        game.until_shown(cause);
        game.press([Nav::Confirm]);
        assert!(game.shows("Rhythm"), "{query}");
    }
}

#[test]
fn a_link_pasted_at_the_menu_or_as_a_code_moves_the_game_to_its_server() {
    let server = Server::start();
    for as_code in [false, true] {
        let mut game = Driver::on(Target::Embedded);
        clipboard::copy(&format!("beat this: {}/play/?code={}!", server.address, share_code()));
        if as_code {
            game.press([Nav::Up, Nav::Right, Nav::Right, Nav::Confirm]);
        }
        game.send(Event::Paste);
        game.press(as_code.then_some(Nav::Confirm));
        game.until_shown("Practice");
        assert_eq!(game.context.connection.session().unwrap().api.address(), &server.address);
    }
}
