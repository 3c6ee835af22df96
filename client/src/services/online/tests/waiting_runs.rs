//! Whatever goes wrong on the way, a finished run arrives, once.

use pulsegrid_shared::TicketId;
use pulsegrid_shared::protocol::{ApiError, ErrorCode, Password};

use super::front::{Fault, Front};
use super::machine::{Machine, Server, play, short_song, stored_runs};
use crate::platform::task;
use crate::services::online::{Session, SignInError, Target};

const SUBMIT: &str = "POST /api/v1/runs";

fn bad_gateway() -> Fault {
    Fault::Answer("502 Bad Gateway".into())
}

fn behind_a_front() -> (Server, Front, Machine) {
    let server = Server::start();
    let front = Front::before(&server.address);
    let machine = Machine::on(&front.address);
    (server, front, machine)
}

/// Submits a run that must fail for now, and gives its score.
fn strand(machine: &mut Machine) -> u32 {
    let finished = play(&machine.session(), short_song());
    let score = finished.1.claimed_score;
    assert!(machine.submit(finished).unwrap_err().keeps_run());
    score
}

#[track_caller]
fn assert_arrives_once(machine: &mut Machine, session: &Session, score: u32) {
    machine.until(|machine| !machine.late.is_empty());
    let stored: Vec<_> = stored_runs(session).iter().map(|run| (run.id, run.score)).collect();
    assert_eq!(stored, [(machine.late[0].as_ref().unwrap().run_id, score)]);
    assert_eq!(machine.outbox().len(), 0);
    machine.until(|machine| machine.connection.waiting_runs() == 0);
}

#[test]
fn a_run_that_gets_a_502_or_a_portals_page_arrives_once() {
    for fault in [bad_gateway(), Fault::Answer("200 OK".into())] {
        let (_server, front, mut machine) = behind_a_front();
        let session = machine.session();
        front.fail(SUBMIT, fault);
        let score = strand(&mut machine);
        machine.until(|machine| machine.connection.waiting_runs() == 1 && front.faults_met() > 2);
        assert!(stored_runs(&session).is_empty());
        front.mend();
        assert_arrives_once(&mut machine, &session, score);
    }
}

#[test]
fn a_run_whose_reply_is_lost_arrives_once() {
    let (_server, front, mut machine) = behind_a_front();
    let session = machine.session();
    front.fail(SUBMIT, Fault::LoseReply);
    let score = strand(&mut machine);
    assert_eq!((stored_runs(&session).len(), machine.outbox().len()), (1, 1));
    machine.until(|_| front.faults_met() > 2);
    front.mend();
    assert_arrives_once(&mut machine, &session, score);
}

#[test]
fn a_run_under_way_when_the_game_closes_arrives_even_if_it_reopens_on_another_server() {
    let (_server, front, mut machine) = behind_a_front();
    let session = machine.session();
    front.fail(SUBMIT, Fault::Stall);
    let (ranked, run) = play(&session, short_song());
    let score = run.claimed_score;
    drop(machine.connection.submit(ranked, run));
    machine.until(|_| front.faults_met() == 1);
    assert_eq!(machine.outbox().len(), 1);
    front.mend();
    machine.restart(Target::Embedded);
    assert_arrives_once(&mut machine, &session, score);
}

#[test]
fn a_damaged_file_is_named_once_and_kept_and_holds_up_no_other() {
    let (_server, front, mut machine) = behind_a_front();
    let (session, damaged) = (machine.session(), ("outbox/0.json", br#"{"version":1,"ser"#));
    machine.storage.write(damaged.0, damaged.1).unwrap();
    front.fail(SUBMIT, bad_gateway());
    strand(&mut machine);
    machine.until(|_| front.faults_met() > 3);
    front.mend();
    machine.until(|machine| !machine.late.is_empty());
    assert_eq!(stored_runs(&session).len(), 1);
    assert_eq!(machine.storage.read(damaged.0).unwrap().unwrap(), damaged.1);
    let [notice] = &machine.notices[..] else { panic!("{:?}", machine.notices) };
    assert!(notice.contains("0.json") && notice.contains("column 17"), "{notice}");
}

#[test]
fn a_run_that_is_refused_for_good_is_reported_and_holds_up_no_other() {
    let (_server, front, mut machine) = behind_a_front();
    front.fail(SUBMIT, bad_gateway());
    let (ranked, mut forged) = play(&machine.session(), short_song());
    forged.ticket = TicketId([0; 16]);
    machine.submit((ranked, forged)).unwrap_err();
    strand(&mut machine);
    front.mend();
    machine.until(|machine| machine.late.len() == 2);
    let refusals: Vec<_> =
        machine.late.iter().filter_map(|late| late.as_ref().err()?.code()).collect();
    assert_eq!((refusals, machine.outbox().len()), (vec![ErrorCode::NotFound], 0));
}

#[test]
fn a_run_that_the_disk_refuses_is_still_sent() {
    let (_server, front, mut machine) = behind_a_front();
    let session = machine.session();
    machine.storage.write("outbox", b"a file where the folder should be").unwrap();
    front.fail(SUBMIT, bad_gateway());
    let score = strand(&mut machine);
    machine.until(|machine| machine.notices.iter().any(|notice| notice.contains("if you quit")));
    front.mend();
    assert_arrives_once(&mut machine, &session, score);
}

#[test]
fn a_run_outlasts_being_signed_out_from_another_machine() {
    let server = Server::start();
    let (mut home, mut away) = (Machine::on(&server.address), Machine::on(&server.address));
    let (name, password) = (home.session().player.name, Password::from("nine neon lanes"));
    task::block_on(home.connection.owner().unwrap().set_password(password.clone(), None)).unwrap();
    let sign_in = |machine: &mut Machine| {
        let anonymous = machine.connection.anonymous().unwrap();
        let session = task::block_on(anonymous.sign_in(name.clone(), password.clone())).unwrap();
        machine.connection.enter(session, machine.now);
    };
    let finished = play(&home.session(), short_song());
    let score = finished.1.claimed_score;
    sign_in(&mut away);
    task::block_on(away.connection.owner().unwrap().sign_out_everywhere()).unwrap();

    assert_eq!(home.submit(finished).unwrap_err().code(), Some(ErrorCode::Unauthorized));
    home.restart(Target::Remote(server.address.clone()));
    home.until(|home| home.connection.waiting_runs() == 1);
    assert!(
        matches!(home.connection.sign_in_error(), Some(SignInError::SignedOut(who)) if *who == name)
    );
    sign_in(&mut home);
    let session = home.session();
    assert_arrives_once(&mut home, &session, score);
}

#[test]
fn a_run_is_sent_for_its_own_account_after_another_has_signed_in() {
    let (_server, front, mut machine) = behind_a_front();
    let first = machine.session();
    front.fail(SUBMIT, bad_gateway());
    let score = strand(&mut machine);
    let second = machine.connection.anonymous().unwrap().sign_up("Bo".parse().unwrap());
    let second = task::block_on(second).unwrap();
    machine.connection.enter(second.clone(), machine.now);
    front.mend();
    assert_arrives_once(&mut machine, &first, score);
    assert_eq!((machine.session().player, stored_runs(&second)), (second.player, Vec::new()));
}

#[test]
fn a_ban_is_told_once_and_a_run_waits_for_it_to_be_lifted() {
    let (_server, front, mut machine) = behind_a_front();
    let (session, ban) = (machine.session(), ApiError::new(ErrorCode::Banned, "you are banned"));
    let ban = Fault::Json("403 Forbidden", serde_json::to_string(&ban).unwrap());
    front.fail(SUBMIT, ban.clone());
    let score = strand(&mut machine);
    front.fail("GET /api/v1/accounts/me", ban);
    machine.until(|machine| {
        matches!(machine.connection.sign_in_error(), Some(SignInError::Banned(_)))
    });
    let checks = front.faults_met();
    machine.until(|_| front.faults_met() > checks + 3);
    assert_eq!(machine.notices, ["you are banned"]);
    front.mend();
    assert_arrives_once(&mut machine, &session, score);
    machine.until(|machine| machine.connection.session().is_ok());
}
