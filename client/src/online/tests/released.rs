//! The servers, tokens and unsent runs that releases kept.

use super::machine::{Machine, play, short_song};
use crate::online::keys::Keys;
use crate::online::outbox::Outbox;
use crate::online::{Connection, Servers, Target};
use crate::platform::embedded::Embedded;
use crate::platform::http::Address;
use crate::platform::{Storage, task};
use crate::{document, released};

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
    let (entrant, run) = play(&machine.session(), short_song());
    drop(machine);
    // The run is saved at once, and would be sent only if this were awaited.
    let _unsent = outbox(storage).post(entrant, run);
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
