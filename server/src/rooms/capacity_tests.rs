//! The limits that it takes a crowd to reach.

use futures_util::future::try_join_all;
use pulsegrid_shared::protocol::{ErrorCode, Order};
use pulsegrid_shared::puzzle::BoardSet;
use pulsegrid_shared::race::{Event, Room};
use pulsegrid_shared::{PlayerId, Seed};

use super::limits::{ROOMS, WATCHERS};
use crate::clock::Clock;
use crate::courses::RoomCourse;
use crate::limits::SOCKETS;
use crate::picked::Picked;
use crate::{Config, Server};

#[tokio::test]
async fn rooms_their_watchers_and_sockets_are_refused_past_their_limits() {
    let folder = tempfile::tempdir().unwrap();
    let config = Config::new(([127, 0, 0, 1], 0).into(), folder.path().into());
    let now = Clock::system().now();
    let server = Server::bind_with_clock(config, Clock::new(move || now)).await.unwrap();
    let app = server.handle().0;
    tokio::spawn(server.serve(std::future::pending()));

    let boards = Picked::new(BoardSet::graded_race(0, Seed(0)));
    let host = |number: usize| PlayerId((number as u64).to_le_bytes());
    let open = |number| {
        let picked = boards.clone();
        let hosted = move |code, selection, now| Room::hosted(code, host(number), selection, now);
        app.rooms.open(
            host(number),
            RoomCourse { picked, generator: None, is_personal: false },
            hosted,
        )
    };
    let rooms = try_join_all((0..ROOMS).map(open)).await.unwrap();
    assert_eq!(open(ROOMS).await.err().unwrap().0.code, ErrorCode::Busy);

    let (_, room) = &rooms[0];
    room.handle(Event::Order(host(0), Order::List { listed: true })).unwrap();
    let _watchers: Vec<_> = (0..WATCHERS).map(|_| room.watch().unwrap()).collect();
    assert_eq!(room.watch().err().unwrap().code, ErrorCode::RoomFull);

    let _sockets: Vec<_> = (0..SOCKETS).map(|_| app.rooms.admit_socket().unwrap()).collect();
    assert_eq!(app.rooms.admit_socket().unwrap_err().0.code, ErrorCode::Busy);
}
