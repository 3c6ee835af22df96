//! The real server's process, killed again and again while runs are being sent to it.

use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hasher};
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use pulsegrid_shared::Millis;
use pulsegrid_shared::protocol::{League, Verdict};

use super::front::Front;
use super::machine::{Machine, play, short_song, stored_runs, wait_to_rank};
use crate::platform::http::Address;
use crate::platform::{Moment, task};
use crate::services::online::Target;

const PLAYERS: usize = 10;
const RUNS_EACH: usize = 100;
const KILLS: usize = 30;
const SEED: u8 = 7;
/// Bounds the test on a machine too busy to finish it.
const PATIENCE: Millis = Millis(300_000);

/// Dropping it is a SIGKILL.
struct Process(Child, Address);

impl Process {
    fn start(data: &Path) -> Self {
        let tests = std::env::current_exe().unwrap();
        let name = format!("pulsegrid-server{}", std::env::consts::EXE_SUFFIX);
        let mut child = Command::new(tests.ancestors().nth(2).unwrap().join(name))
            .args(["--listen", "127.0.0.1:0", "--data-dir"])
            .arg(data)
            .env_remove("PULSEGRID_DATABASE_URL")
            .stderr(Stdio::piped())
            .spawn()
            .expect("`cargo test --workspace` builds the server beside the tests");
        let mut log = BufReader::new(child.stderr.take().unwrap()).lines().map_while(Result::ok);
        let address = log.find_map(|line| line.split_once("listening on ")?.1.parse().ok());
        std::thread::spawn(move || log.count());
        Self(child, address.expect("the server starts again after a kill"))
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.0.kill().unwrap();
        self.0.wait().unwrap();
    }
}

#[test]
#[ignore = "a system test: it kills the real server's process"]
fn a_server_killed_during_a_thousand_submissions_loses_and_doubles_none() {
    let data = tempfile::tempdir().unwrap();
    let mut server = Process::start(data.path());
    // Each start has a port of its own, and the players one address.
    let front = Front::before(&server.1);
    let mut machines: Vec<_> = (0..PLAYERS).map(|_| Machine::on(&front.address)).collect();
    let sessions: Vec<_> = machines.iter().map(Machine::session).collect();
    let mut unsent: Vec<Vec<_>> = (sessions.iter())
        .map(|session| (0..RUNS_EACH).map(|_| play(session, short_song())).collect())
        .collect();
    let claimed: Vec<_> =
        unsent.iter().map(|runs| sorted(runs.iter().map(|(_, run)| run.claimed_score))).collect();
    wait_to_rank(&unsent[PLAYERS - 1][RUNS_EACH - 1]);

    let mut hasher = DefaultHasher::new();
    let mut below = |bound: usize| {
        hasher.write_u8(SEED);
        (hasher.finish() % bound as u64) as u32
    };
    let mut kill_at = sorted((0..KILLS).map(|_| below(PLAYERS * RUNS_EACH - 50)));
    kill_at.reverse();
    let mut posts: Vec<_> = machines.iter().map(|_| None).collect();
    let (mut acknowledged, mut interrupted) = (BTreeMap::new(), 0);
    let deadline = Moment::now() + PATIENCE;
    while acknowledged.len() < PLAYERS * RUNS_EACH {
        assert!(Moment::now() < deadline, "only {} were acknowledged", acknowledged.len());
        for (index, machine) in machines.iter_mut().enumerate() {
            let post = &mut posts[index];
            if post.is_none() {
                *post =
                    unsent[index].pop().map(|(ranked, run)| machine.connection.submit(ranked, run));
            }
            let answer = post.as_mut().and_then(task::Task::poll);
            post.take_if(|_| answer.is_some());
            machine.tick();
            for answer in answer.into_iter().chain(machine.late.drain(..)) {
                match answer {
                    Ok(Verdict { run_id, score, unranked, .. }) => {
                        assert_eq!(unranked, None);
                        acknowledged.insert(run_id, score);
                    }
                    Err(failure) if failure.keeps_run() => interrupted += 1,
                    Err(failure) => panic!("a run was refused: {failure}"),
                }
            }
        }
        if kill_at.pop_if(|at| acknowledged.len() >= *at as usize).is_some() {
            std::thread::sleep(Duration::from_micros(below(3000).into()));
            drop(server);
            server = Process::start(data.path());
            front.lead_to(&server.1);
        }
        std::thread::sleep(Duration::from_millis(1));
    }
    assert!(kill_at.is_empty() && interrupted >= KILLS / 2, "{interrupted} were interrupted");
    println!("{KILLS} kills interrupted {interrupted} submissions");

    drop(server);
    let server = Process::start(data.path());
    front.lead_to(&server.1);
    let mut stored = BTreeMap::new();
    for (mut machine, claimed) in machines.into_iter().zip(claimed) {
        assert_eq!(machine.outbox(), [""; 0]);
        machine.restart(Target::Remote(front.address.clone()));
        let (session, runs) = (machine.session(), stored_runs(&machine.session()));
        assert_eq!(sorted(runs.iter().map(|run| run.score)), claimed);
        let leaderboard = session.api.leaderboard(runs[0].subject.leaderboard_id, League::People);
        let leaderboard = task::block_on(leaderboard).unwrap();
        let best = leaderboard.own.map(|own| own.score);
        assert_eq!((leaderboard.total as usize, best), (PLAYERS, claimed.last().copied()));
        stored.extend(runs.iter().map(|run| (run.id, run.score)));
    }
    assert_eq!(stored, acknowledged);
}

fn sorted(numbers: impl Iterator<Item = u32>) -> Vec<u32> {
    let mut numbers: Vec<_> = numbers.collect();
    numbers.sort_unstable();
    numbers
}
