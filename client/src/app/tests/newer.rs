//! The game against a server of a later release: the real one, behind a proxy that rewords it.

use pulsegrid_shared::protocol::{ClientMessage, Emote, MemberState, Pick};
use pulsegrid_shared::{ComposedId, Seed, ShareCode, SharedSong};

use super::links::share_code;
use crate::app::Driver;
use crate::platform::input::Nav::{Back, Confirm, Down};
use crate::platform::task;
use crate::screens::Go;
use crate::screens::flow::visit;
use crate::services::online::tests::front::Front;
use crate::services::online::tests::machine::{Machine, Server, play, short_song};
use crate::services::online::{Destination, Target};

type Rewrite = (&'static str, &'static str);

const JUDGE: Rewrite = (r#""judge":1"#, r#""judge":9"#);
const PUZZLE_JUDGE: Rewrite = (r#""judge":2"#, r#""judge":9"#);
const VERSION: Rewrite = (r#""version":"0."#, r#""version":"9."#);
const MODE: Rewrite = (r#""mode":"puzzle""#, r#""mode":"racing""#);
const COMPOSER: Rewrite = (r#""song":{"id":"0001"#, r#""song":{"id":"0009"#);
const SONG_KIND: Rewrite = (r#""song":{"id":"0001"#, r#""song":{"id":"mod:"#);

fn open(server: &Server, rewrites: &[Rewrite], to: Destination) -> (Driver, Front) {
    let front = Front::before(&server.address);
    front.rewrite(rewrites);
    (Driver::opening(Target::Remote(front.address.clone()), to.into()), front)
}

#[test]
fn a_daily_course_that_is_too_new_says_so_and_the_other_is_played() {
    let server = Server::start();
    let (mut game, _front) = open(&server, &[MODE], Destination::Daily);
    game.until_shown("From a newer version");
    game.press([Confirm]);
    game.until_shown("Practice");
    for rewrite in [COMPOSER, SONG_KIND] {
        let (mut game, _front) = open(&server, &[rewrite], Destination::Daily);
        game.until_shown("From a newer version");
        game.press([Confirm]);
        game.until_shown("Update needed: ");
        game.press([Back, Down, Confirm, Confirm]);
        game.until_playing();
    }
}

#[test]
fn a_ticket_for_a_newer_judge_leaves_a_song_playable_and_the_daily_attempt_unspent() {
    let server = Server::start();
    let (mut game, _front) = open(&server, &[JUDGE], Destination::Code(share_code()));
    game.until_shown("Practice");
    game.press([Confirm]);
    game.until_playing();
    assert!(game.shows("Unranked: update needed"));

    let (mut game, front) = open(&server, &[PUZZLE_JUDGE, VERSION], Destination::Daily);
    game.until_shown("Your first attempt counts");
    game.press([Down, Confirm, Confirm]);
    game.until_shown("Update needed");
    front.rewrite(&[]);
    assert!(!front.heard().contains("daily_puzzle"), "its clock would be running");
    let session = game.context.connection.session().unwrap();
    assert_eq!(task::block_on(session.ticket(Pick::DailyPuzzle)).unwrap().unranked, None);
}

#[test]
fn a_room_that_is_too_new_is_counted_in_the_list_and_left_at_once() {
    let server = Server::start();
    let [(song, _first_host), (puzzle, mut host)] = [short_song(), Pick::PuzzleRace].map(|pick| {
        let mut host = Driver::on(Target::Remote(server.address.clone()));
        let api = &host.context.connection.session().unwrap().api;
        let code = task::block_on(api.create_room(pick, true)).unwrap().code;
        host.go(Go::Push(visit(Destination::Room(code), &host.context).unwrap()));
        host.until_shown("I am ready");
        (code, host)
    });
    let (mut game, _front) = open(&server, &[MODE], Destination::Menu);
    game.press([Down, Down, Down, Confirm]);
    game.until_shown("UPDATE NEEDED FOR 1 MORE");
    assert!(game.shows("Master"));
    open(&server, &[MODE], Destination::Room(song)).0.until_shown("I am ready");

    let (mut game, front) = open(&server, &[MODE], Destination::Room(puzzle));
    game.until_shown("Update needed");
    host.until(|context| {
        let api = &context.connection.session().unwrap().api;
        let rooms = task::block_on(api.open_rooms()).unwrap().known;
        rooms.iter().any(|room| room.code == puzzle && room.players.len() == 1)
    });
    assert!(front.faults_met() > 0);
}

#[test]
fn a_replay_or_a_share_code_that_is_too_new_says_so() {
    let server = Server::start();
    let mut friend = Machine::on(&server.address);
    let run = friend.submit(play(&friend.session(), short_song())).unwrap().run_id;
    for rewrite in [
        JUDGE,
        (r#"{"rhythm":"#, r#"{"racing":"#),
        (r#""song":"0001"#, r#""song":"mod:"#),
        (r#""pulsegrid_replay":1"#, r#""pulsegrid_replay":9"#),
    ] {
        open(&server, &[rewrite], Destination::Run(run)).0.until_shown("Update needed");
    }
    let composer = (r#""song":"0001"#, r#""song":"0009"#);
    open(&server, &[composer], Destination::Run(run)).0.until_shown("pdate needed");
    let song = SharedSong::Composed(ComposedId { version: 9, ..ComposedId::full(Seed(1)) });
    let opening = Destination::Code(ShareCode { song, ..share_code() }).into();
    let mut game = Driver::opening(Target::Embedded, opening);
    game.until_shown("Update needed");
}

#[test]
fn unknown_fields_messages_and_error_codes_break_nothing() {
    let server = Server::start();
    let friend = Machine::on(&server.address);
    let code = task::block_on(friend.session().api.create_room(short_song(), false)).unwrap().code;
    let rewrites = [
        (r#""last_call":null"#, r#""fireworks":[{}]"#),
        (r#""artist":"#, r#""studio":"#),
        (r#"{"emote":{"#, r#"{"dance":{"#),
        (r#""not_found""#, r#""misplaced""#),
    ];
    let (mut game, front) = open(&server, &rewrites, Destination::Room(code));
    game.until_shown("I am ready");
    game.context.room.as_ref().unwrap().link.send(&ClientMessage::Emote(Emote::Hello));
    game.press([Confirm]);
    game.until(|context| {
        context.room.as_ref().unwrap().link.me().is_some_and(|me| me.state != MemberState::Idle)
    });
    assert!(front.faults_met() >= 3 && game.context.room.as_ref().unwrap().link.is_connected());
    open(&server, &rewrites, Destination::Room("ZZZZZ".parse().unwrap())).0.until_shown("no room");
}
