//! One player's data folder and the game's connection, and a server for them to use.

use std::net::Ipv4Addr;
use std::time::Duration;

use pulsegrid_shared::protocol::{History, League, Pick, RunSummary, SignUp, Submission, Verdict};
use pulsegrid_shared::run::{Play, Skill};
use pulsegrid_shared::{ComposedId, Difficulty, Millis, Seed, SongId};
use tempfile::TempDir;

use crate::platform::http::Address;
use crate::platform::task::{self, Task};
use crate::platform::{Moment, Storage, embedded};
use crate::services::online::{Api, Connection, Failure, RankedRun, Session, Target};

/// How often and how long a test looks for what it waits for: a minute in all.
const LOOKS: (usize, Duration) = (12_000, Duration::from_millis(5));

pub(crate) struct Server {
    pub(crate) address: Address,
    _folder: TempDir,
}

impl Server {
    pub(crate) fn start() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let starting = embedded::start((Ipv4Addr::LOCALHOST, 0).into(), folder.path().into());
        Self { address: task::block_on(starting).unwrap(), _folder: folder }
    }
}

pub(crate) struct Machine {
    pub(crate) connection: Connection,
    pub(crate) storage: Storage,
    /// The answers for runs that had to wait.
    pub(crate) late: Vec<Result<Verdict, Failure>>,
    pub(crate) notices: Vec<String>,
    /// Runs a hundred times too fast, so that retries fall due.
    pub(crate) now: Moment,
    _folder: TempDir,
}

impl Machine {
    pub(crate) fn on(address: &Address) -> Self {
        Self::start(Target::Remote(address.clone()))
    }

    pub(crate) fn start(target: Target) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let storage = Storage::new(Some(folder.path().into())).unwrap();
        let connection = Connection::start(target, storage.clone(), "Ada".parse().unwrap());
        let (late, notices) = Default::default();
        let mut machine =
            Self { connection, storage, late, notices, now: Moment(0), _folder: folder };
        machine.settle();
        machine
    }

    /// Closes the game, keeping only what is on disk, and opens it again.
    pub(crate) fn restart(&mut self, target: Target) {
        self.connection = Connection::start(target, self.storage.clone(), "Ada".parse().unwrap());
        self.settle();
    }

    pub(crate) fn switch(&mut self, address: &Address) {
        self.connection.switch(Target::Remote(address.clone()));
        self.settle();
    }

    pub(crate) fn settle(&mut self) {
        self.until(|machine| !machine.connection.is_starting());
    }

    pub(crate) fn tick(&mut self) {
        self.now = self.now + Millis(500);
        let answers = self.connection.update(self.now).into_iter();
        self.late.extend(answers.filter(|answer| answer.has_waited).map(|answer| answer.result));
        self.notices.extend(self.connection.take_notice());
    }

    #[track_caller]
    pub(crate) fn until(&mut self, mut done: impl FnMut(&mut Self) -> bool) {
        for _ in 0..LOOKS.0 {
            self.tick();
            if done(self) {
                return;
            }
            std::thread::sleep(LOOKS.1);
        }
        panic!("it never got there; the session is {:?}", self.connection.session());
    }

    fn wait_for<T: Send + 'static>(&mut self, mut task: Task<T>) -> T {
        let mut result = None;
        self.until(|_| {
            result = task.poll();
            result.is_some()
        });
        result.unwrap()
    }

    #[track_caller]
    pub(crate) fn session(&self) -> Session {
        self.connection.session().unwrap().clone()
    }

    pub(crate) fn token(&self) -> String {
        self.session().api.token().unwrap().reveal().into()
    }

    pub(crate) fn submit(&mut self, (ranked, run): Finished) -> Result<Verdict, Failure> {
        let sending = self.connection.submit(ranked, run);
        self.wait_for(sending)
    }

    pub(crate) fn outbox(&self) -> Vec<String> {
        self.storage.list("outbox")
    }
}

pub(crate) type Finished = (RankedRun, Submission);

pub(crate) fn short_song() -> Pick {
    let song = SongId::Composed(ComposedId { seconds: 8, ..ComposedId::full(Seed(1)) });
    Pick::song(song, Difficulty::ALL[4], Seed(0))
}

/// Another for each run of a test, so that none is a copy, and the same each time that it is run.
fn next_seed() -> Seed {
    thread_local!(static RUNS: std::cell::Cell<u32> = const { std::cell::Cell::new(0) });
    Seed(RUNS.replace(RUNS.get() + 1))
}

/// Takes a ticket, and plays its course in no time.
pub(crate) fn play(session: &Session, pick: Pick) -> Finished {
    let ticket = task::block_on(session.api.ticket(pick)).unwrap();
    let moves = ticket.course.autoplay(Skill::per_mille(700), next_seed());
    let play = Play { moves, ..Play::default() };
    let score = play.verify(&ticket.course).unwrap().score;
    let ranked = RankedRun::new(session.clone(), ticket);
    let run = ranked.submission(&play, score);
    (ranked, run)
}

/// Sleeps until there has been time to play a run whose ticket has just been taken.
pub(crate) fn wait_to_rank((ranked, run): &Finished) {
    let needed = run.play.verify(&ranked.ticket.course).unwrap().time_needed;
    task::block_on(task::sleep(needed + Millis(100)));
}

/// Another person on the same server.
pub(crate) fn person(api: &Api, number: usize) -> Session {
    let name = format!("Player {number}").parse().unwrap();
    let account =
        task::block_on(api.sign_up(&SignUp { name, league: League::People, invitation: None }))
            .unwrap();
    let server = task::block_on(api.server()).unwrap().id;
    Session::new(api.signed_in(account.token), server, account.player)
}

/// Every run that the server holds for the player.
pub(crate) fn stored_runs(session: &Session) -> Vec<RunSummary> {
    let (path, mut runs) = (format!("/players/{}/runs", session.player.id), Vec::new());
    let mut after: Option<String> = None;
    loop {
        let query: Vec<_> = after.iter().map(|cursor| ("after", cursor.as_str())).collect();
        let page: History = task::block_on(session.api.get(&path, &query)).unwrap();
        runs.extend(page.runs);
        match page.next {
            Some(next) => after = Some(next.to_string()),
            None => return runs,
        }
    }
}
