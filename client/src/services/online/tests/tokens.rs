//! A token goes only to the server that gave it out.

use pulsegrid_shared::ServerId;

use super::front::{Fault, Front};
use super::machine::{Machine, Server, play, short_song};
use crate::platform::socket::{Incoming, Socket};
use crate::platform::task;
use crate::services::online::{Session, SignInError, Target};

fn has_heard_a_token(front: &Front) -> bool {
    front.heard().to_lowercase().contains("authorization")
}

#[test]
fn each_server_gets_its_own_token_and_the_account_is_there_on_return() {
    let servers = [Server::start(), Server::start()];
    let [one, two] = servers.each_ref().map(|server| Front::before(&server.address));
    let mut machine = Machine::on(&one.address);
    let (first_token, first_player) = (machine.token(), machine.session().player);
    machine.switch(&two.address);
    let second_token = machine.token();
    machine.until(|_| two.heard().contains(&second_token));
    machine.switch(&one.address);
    assert_eq!(machine.session().player, first_player);
    assert!(one.heard().contains(&first_token));
    assert!(!one.heard().contains(&second_token) && !two.heard().contains(&first_token));
}

#[test]
fn a_redirect_is_not_followed_by_a_request_or_a_socket() {
    let server = Server::start();
    let (front, elsewhere) = (Front::before(&server.address), Front::before(&server.address));
    let mut machine = Machine::on(&front.address);
    let session = machine.session();
    for status in ["301 Moved", "302 Found", "307 Temporary", "308 Permanent"] {
        let head = format!("{status}\r\nlocation: {}/api/v1/accounts/me", elsewhere.address);
        front.fail("GET", Fault::Answer(head));
        let failure = task::block_on(session.api.me()).unwrap_err().to_string();
        assert!(failure.contains("redirects"), "{failure}");
        let socket = Socket::connect(front.address.socket_url("/socket"));
        machine.until(|_| matches!(socket.receive(), Some(Incoming::Closed(_))));
    }
    assert_eq!(elsewhere.heard(), "");
}

#[test]
fn an_address_that_claims_a_known_id_gets_no_token_and_no_run_until_the_player_agrees() {
    let server = Server::start();
    let (known, claimant) = (Front::before(&server.address), Front::before(&server.address));
    let mut machine = Machine::on(&known.address);
    let Session { player, server: id, .. } = machine.session();
    known.fail("POST /api/v1/runs", Fault::Answer("502 Bad Gateway".into()));
    machine.submit(play(&machine.session(), short_song())).unwrap_err();

    machine.switch(&claimant.address);
    assert!(machine.connection.take_address_question());
    let tries = known.faults_met();
    machine
        .until(|_| claimant.heard().matches("GET").count() > 3 && known.faults_met() > tries + 1);
    assert!(matches!(machine.connection.sign_in_error(), Some(SignInError::NewAddress { .. })));
    assert!(!has_heard_a_token(&claimant) && !machine.connection.take_address_question());

    machine.connection.trust_address(ServerId([0; _]), machine.now);
    assert!(!machine.connection.is_starting(), "a yes about another id is no yes");
    machine.connection.trust_address(id, machine.now);
    machine.until(|machine| machine.connection.session().is_ok() && machine.outbox().is_empty());
    assert_eq!(machine.session().player, player);

    // The player's word was for that address alone.
    let third = Front::before(&server.address);
    machine.switch(&third.address);
    assert!(machine.connection.take_address_question() && !has_heard_a_token(&third));
}

#[test]
fn an_account_made_at_one_address_is_not_shared_with_another_that_claims_the_id() {
    let server = Server::start();
    let (claimant, real) = (Front::before(&server.address), Front::before(&server.address));
    let mut machine = Machine::on(&claimant.address);
    let first_token = machine.token();
    machine.switch(&real.address);
    let fresh = machine.connection.anonymous().unwrap().sign_up("Bo".parse().unwrap());
    machine.connection.enter(task::block_on(fresh).unwrap(), machine.now);
    let real_token = machine.token();
    machine.switch(&claimant.address);
    assert_eq!(machine.token(), first_token);
    assert!(!claimant.heard().contains(&real_token) && !real.heard().contains(&first_token));
}

#[test]
fn the_token_of_the_games_own_server_waits_for_the_players_word_too() {
    let mut machine = Machine::start(Target::Embedded);
    let claimant = Front::before(machine.session().api.address());
    machine.switch(&claimant.address);
    assert!(machine.connection.take_address_question() && !has_heard_a_token(&claimant));
}

#[test]
fn another_server_that_takes_over_the_address_in_mid_run_gets_neither_token_nor_run() {
    let (first, second) = (Server::start(), Server::start());
    let front = Front::before(&first.address);
    let mut machine = Machine::on(&front.address);
    let (token, server) = (machine.token(), machine.session().server);
    let finished = play(&machine.session(), short_song());
    front.lead_to(&second.address);
    let failure = machine.submit(finished).unwrap_err();
    assert!(failure.to_string().contains("another server"), "{failure}");
    machine.until(|machine| {
        machine.connection.session().is_ok_and(|session| session.server != server)
            && machine.connection.waiting_runs() == 1
    });
    assert!(!front.heard().contains(&token) && !front.heard().contains("/runs"));
    front.lead_to(&first.address);
    machine.until(|machine| machine.late.iter().any(Result::is_ok));
}
