//! The game's outbox, when the node that the player came in by has gone and another is up.

use std::path::Path;

use pulsegrid_server::{Config, Server};
use tokio::runtime::Runtime;

use super::front::{Fault, Front};
use super::machine::{Machine, play, short_song, stored_runs};
use crate::platform::http::Address;
use crate::platform::task;
use crate::services::online::{Api, Session};

/// Dropping the runtime ends the node with no goodbye.
fn node(folder: &Path, url: Option<&Address>) -> (Runtime, Address) {
    let mut config = Config::new(([127, 0, 0, 1], 0).into(), folder.into());
    config.node_url = url.map(Address::to_string);
    let runtime = Runtime::new().unwrap();
    let server = runtime.block_on(Server::bind(config)).unwrap();
    let address = server.address().into();
    runtime.spawn(server.serve(std::future::pending()));
    (runtime, address)
}

#[test]
fn runs_reach_another_node_at_once_or_in_a_later_round_and_are_stored_once() {
    let folder = tempfile::tempdir().unwrap();
    // A node's URL must exist before the node does, so its front leads elsewhere at first.
    let placeholder = super::machine::Server::start();
    let front = Front::before(&placeholder.address);
    let (_other, other) = node(folder.path(), Some(&front.address));
    front.lead_to(&other);
    let (home, entrance) = node(folder.path(), None);
    let mut machine = Machine::on(&entrance);
    let session = machine.session();
    let [first, second] = [(); 2].map(|()| play(&session, short_song()));
    drop(home);

    machine.submit(first).unwrap();
    front.fail("POST /api/v1/runs", Fault::LoseReply);
    assert!(machine.submit(second).unwrap_err().keeps_run());
    front.mend();
    machine.until(|machine| !machine.late.is_empty());
    assert!(machine.late[0].is_ok() && machine.outbox().is_empty(), "{:?}", machine.late);
    let api = Api::new(other).unwrap().signed_in(session.api.token().unwrap().clone());
    assert_eq!(stored_runs(&Session { api, ..session }).len(), 2);
}

#[test]
fn no_token_goes_to_a_nodes_address_once_another_server_has_it() {
    let folders = [(); 2].map(|()| tempfile::tempdir().unwrap());
    let (_stranger, stranger) = node(folders[1].path(), None);
    let front = Front::before(&stranger);
    let _other = node(folders[0].path(), Some(&front.address));
    let (home, entrance) = node(folders[0].path(), None);
    let session = Machine::on(&entrance).session();
    let (_, run) = play(&session, short_song());
    drop(home);

    assert!(task::block_on(session.api.submit(&run)).unwrap_err().keeps_run());
    let heard = front.heard();
    assert!(heard.contains("GET /api/v1/server"), "{heard}");
    assert!(!heard.contains(session.api.token().unwrap().reveal()));
}
