//! The servers, tokens, unsent runs and unanswered requests that releases kept.

use pulsegrid_shared::protocol::Pick;

use super::front::{Fault, Front};
use super::machine::{Machine, Server, play, short_song};
use crate::platform::embedded::Embedded;
use crate::platform::http::Address;
use crate::platform::task::Task;
use crate::platform::{Storage, task};
use crate::services::online::keys::Keys;
use crate::services::online::outbox::Outbox;
use crate::services::online::tickets::Unanswered;
use crate::services::online::{Connection, Servers, Target};
use crate::services::{document, released};

/// They are only ever stored.
fn addresses() -> [Address; 2] {
    ["https://pulsegrid.example", "http://[2001:db8::1]:7878"].map(|text| text.parse().unwrap())
}

fn outbox(storage: &Storage) -> Outbox {
    Outbox::new(storage.clone(), Embedded::new(storage.path("embedded-server")))
}

fn write(storage: &Storage) {
    let mut machine = Machine::start(Target::Embedded);
    machine.connection =
        Connection::start(Target::Embedded, storage.clone(), "Zoë".parse().unwrap());
    machine.settle();
    let (ranked, run) = play(&machine.session(), short_song());
    drop(machine);
    // The run is saved at once, and would be sent only if this were awaited.
    let _unsent = outbox(storage).post(ranked, run);
    while storage.list("outbox").is_empty() {
        std::thread::yield_now();
    }
    let (mut servers, [friend, own]) = (Servers::default(), addresses());
    servers.remember(&friend);
    (servers.home, servers.public_address) = (Target::Remote(friend), Some(own));
    document::save(storage, "servers.json", &servers).unwrap();
}

#[test]
fn every_releases_servers_tokens_and_waiting_runs_are_read_whole() {
    released::check_each(write, |storage| {
        let (servers, [friend, own]) = (Servers::load(storage).unwrap(), addresses());
        assert_eq!(servers.remembered(), std::slice::from_ref(&friend));
        assert_eq!((servers.home, servers.public_address), (Target::Remote(friend), Some(own)));

        let (runs, problems) = outbox(storage).read();
        let ([(name, waiting)], []) = (&runs[..], &problems[..]) else { panic!("{problems:?}") };
        assert_eq!(*name, format!("outbox/{}.json", waiting.run.ticket));
        assert!(waiting.run.claimed_score > 0 && waiting.run.play.moves.len() > 10);

        let keys = task::block_on(Keys::load(storage, waiting.server)).unwrap();
        let key = keys.at(&Target::Embedded).unwrap();
        assert_eq!((key.player.id, key.player.name.as_str()), (waiting.player, "Zoë"));
        assert_eq!(key.token.as_ref().unwrap().reveal().len(), 64);
    });
}

#[test]
fn every_releases_unanswered_request_is_repeated_with_its_key() {
    let server = Server::start();
    let front = Front::before(&server.address);
    let write = |storage: &Storage| {
        let mut machine = Machine::on(&front.address);
        front.fail("POST /api/v1/tickets", Fault::Stall);
        let session = machine.session();
        let _asking = Task::spawn(async move { session.ticket(Pick::DailyPuzzle).await });
        machine.until(|_| front.faults_met() > 0);
        let name = &machine.storage.list("tickets")[0];
        storage.write(name, &machine.storage.read(name).unwrap().unwrap()).unwrap();
    };
    released::check_each(write, |storage| {
        let [name] = &storage.list("tickets")[..] else { panic!("there should be one") };
        let bytes = storage.read(name).unwrap().unwrap();
        let stored: serde_json::Value = serde_json::from_slice(&bytes).unwrap();
        let (server, player) = name["tickets/".len()..].split_once('-').unwrap();
        assert_eq!((server.len(), player.len()), (32, 16 + ".json".len()));

        // The server that it was for is gone, so the file goes to an account on this one.
        front.mend();
        let machine = Machine::on(&front.address);
        let session = machine.session();
        let name = format!("tickets/{}-{}.json", session.server, session.player.id);
        machine.storage.write(&name, &bytes).unwrap();
        task::block_on(session.ticket(Pick::DailyPuzzle)).unwrap();
        assert!(front.heard().contains(&format!("?key={}", stored["key"].as_str().unwrap())));
        assert_eq!(machine.storage.list("tickets"), [""; 0]);
    });
}

#[test]
fn every_releases_browser_keeps_its_token_its_waiting_run_and_its_unanswered_request() {
    released::check_each_browser(|storage| {
        let (runs, problems) = outbox(storage).read();
        let ([(_, waiting)], []) = (&runs[..], &problems[..]) else { panic!("{problems:?}") };
        assert!(waiting.run.claimed_score > 0);
        let servers = Servers::load(storage).unwrap();
        let keys = task::block_on(Keys::load(storage, waiting.server)).unwrap();
        let key = keys.at(&Target::Remote(servers.remembered()[0].clone())).unwrap();
        assert_eq!((key.player.id, key.token.is_some()), (waiting.player, true));
        let name = format!("tickets/{}-{}.json", waiting.server, waiting.player);
        assert!(document::load::<Unanswered>(storage, &name).unwrap().is_some());
    });
}
