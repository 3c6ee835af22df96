//! Hosting, and remembering servers.

use std::net::{Ipv4Addr, TcpListener};

use super::front::{Fault, Front};
use super::machine::{Machine, Server, short_song};
use crate::platform::{Moment, task};
use crate::services::online::{Invite, RoomLink, Servers, SignInError, Target};

fn host(machine: &mut Machine, port: u16) {
    machine.connection.hosting.listen = (Ipv4Addr::LOCALHOST, port).into();
    machine.connection.hosting.open();
    machine.until(|machine| !machine.connection.hosting.is_opening());
}

#[test]
fn a_friend_enters_a_room_that_was_opened_before_hosting_began() {
    let mut ada = Machine::start(Target::Embedded);
    let room = task::block_on(ada.session().api.create_room(short_song(), false)).unwrap();
    let mut own_link = RoomLink::join(ada.session(), room.clone());
    assert_eq!(ada.connection.invite(room.code), None);
    host(&mut ada, 0);

    let invite: Invite = ada.connection.invite(room.code).unwrap().to_string().parse().unwrap();
    let mut friend = Machine::on(&invite.address);
    let found = task::block_on(friend.session().api.find_room(invite.code)).unwrap();
    let mut link = RoomLink::join(friend.session(), found);
    ada.until(|_| {
        link.update(Moment::now(), |_| {});
        own_link.update(Moment::now(), |_| {});
        own_link.view().is_some_and(|view| view.members.len() == 2)
    });

    ada.switch(&invite.address);
    assert_eq!(ada.connection.target(), &Target::Embedded, "her own invite leads nowhere else");
    ada.connection.hosting.close();
    friend
        .until(|friend| matches!(friend.connection.sign_in_error(), Some(SignInError::Offline(_))));
    assert!(task::block_on(ada.session().api.me()).is_ok());
}

#[test]
fn hosting_takes_a_later_port_when_its_own_is_in_use_and_invites_name_the_public_address() {
    let taken = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).unwrap();
    let (mut machine, wanted) = (Machine::start(Target::Embedded), taken.local_addr().unwrap());
    host(&mut machine, wanted.port());
    let address = machine.connection.hosted_address().unwrap().clone();
    assert_ne!(address, wanted.into());
    assert_eq!(Machine::on(&address).session().server, machine.session().server);

    machine.connection.servers.public_address = "https://localhost/ada".parse().ok();
    let invite = machine.connection.invite("K7MQ2".parse().unwrap()).unwrap();
    assert_eq!(invite.to_string(), "https://localhost/ada/join/K7MQ2");
}

#[test]
fn only_a_server_that_answered_is_remembered_and_forgetting_it_keeps_the_account() {
    let server = Server::start();
    let broken = Front::before(&server.address);
    broken.fail("GET", Fault::Answer("404 Not Found".into()));
    let mut machine = Machine::on(&broken.address);
    assert!(machine.connection.last_error().unwrap().contains("status 404"));
    assert_eq!(machine.connection.round_trip(), None);
    machine.switch(&server.address);
    assert!(machine.connection.round_trip().is_some());
    let player = machine.session().player;
    machine.connection.servers.home = machine.connection.target().clone();
    machine.until(|machine| Servers::load(&machine.storage).unwrap() == machine.connection.servers);

    machine.restart(Target::Embedded);
    assert_eq!(machine.connection.servers.remembered(), std::slice::from_ref(&server.address));
    machine.connection.servers.forget(&server.address);
    machine.until(|machine| Servers::load(&machine.storage).unwrap() == Servers::default());
    machine.switch(&server.address);
    assert_eq!(machine.session().player, player);
}

#[test]
fn a_list_of_servers_that_cannot_be_read_is_named_and_kept() {
    let server = Server::start();
    let mut machine = Machine::start(Target::Embedded);
    machine.storage.write("servers.json", b"{").unwrap();
    machine.restart(Target::Remote(server.address.clone()));
    machine.until(|machine| !machine.connection.is_sending());
    assert!(machine.notices[0].contains("servers.json"));
    assert_eq!(machine.storage.read("servers.json").unwrap().unwrap(), b"{");
}
