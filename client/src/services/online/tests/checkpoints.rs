//! A puzzle run learns which of its boards count, as its line comes and goes.

use pulsegrid_shared::protocol::Pick;
use pulsegrid_shared::run::{Rate, Recorder, Skill};
use pulsegrid_shared::{Millis, Seed};

use super::front::{Fault, Front};
use super::machine::{Machine, Server};
use crate::platform::http::Http;
use crate::platform::{Moment, task};
use crate::services::online::fixtures::NoNetwork;
use crate::services::online::{Api, Counting, RankedRun, Session, Target};

#[test]
fn boards_stop_counting_while_the_line_is_down_or_they_come_late_and_then_count_again() {
    let server = Server::start();
    let front = Front::before(&server.address);
    let mut machine = Machine::on(&front.address);
    let ticket = task::block_on(machine.session().ticket(Pick::Ladder)).unwrap();
    let mut moves = ticket.course.autoplay(Skill::FLAWLESS, Seed(1)).into_iter();
    let (zero, mut run) = (Moment::now(), Recorder::new(ticket.course.clone(), Rate::NORMAL));
    let mut ranked = RankedRun::new(machine.session(), ticket);
    let mut finish_board = |ranked: &mut RankedRun| {
        let done = run.checkpoints().len();
        while run.checkpoints().len() == done {
            let next = moves.next().unwrap();
            task::block_on(task::sleep((zero + next.at).since(Moment::now())));
            run.act(next.at, next.action, |_| {});
        }
        ranked.send_checkpoints(&run);
    };
    let counting = |ranked: &RankedRun| ranked.counting(Moment::now() + Millis(5000));

    front.fail("POST /api/v1/tickets/", Fault::Answer("502 Bad Gateway".into()));
    finish_board(&mut ranked);
    machine.until(|_| front.faults_met() > 1);
    assert_eq!(counting(&ranked), Counting::Unsent(1));

    front.fail("GET /api/v1/tickets/", Fault::Json("200 OK", r#"{"boards":0}"#.into()));
    machine.until(|_| counting(&ranked) == Counting::Late(1));

    front.mend();
    finish_board(&mut ranked);
    machine.until(|_| counting(&ranked) == Counting::All);
}

#[test]
fn checkpoints_that_the_game_closed_on_go_ahead_of_their_run_at_the_next_launch() {
    let server = Server::start();
    let front = Front::before(&server.address);
    let mut machine = Machine::on(&front.address);
    let ticket = task::block_on(machine.session().ticket(Pick::Ladder)).unwrap();
    let mut run = Recorder::new(ticket.course.clone(), Rate::NORMAL);
    for next in ticket.course.autoplay(Skill::FLAWLESS, Seed(1)) {
        if run.checkpoints().len() < 2 {
            run.act(next.at, next.action, |_| {});
        }
    }
    task::block_on(task::sleep(run.checkpoints()[1].at));
    // The closing game's own requests go nowhere.
    let api = Api::over(Http::over(NoNetwork, front.address.clone()));
    let mut ranked = RankedRun::new(Session { api, ..machine.session() }, ticket);
    ranked.send_checkpoints(&run);
    let (replay, outcome) = run.finish(|_| {});
    let submission = ranked.submission(&replay.play, outcome.score);
    drop(machine.connection.submit(ranked, submission));
    machine.until(|machine| machine.outbox().len() == 1);

    machine.restart(Target::Remote(front.address.clone()));
    machine.until(|machine| !machine.late.is_empty());
    let verdict = machine.late[0].as_ref().unwrap();
    assert_eq!((verdict.unranked, verdict.score), (None, outcome.score));
}
