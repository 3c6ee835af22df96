//! What a racer is told of the race's result, whatever becomes of the room and of their line.

use pulsegrid_shared::protocol::{ApiError, ErrorCode};

use super::*;
use crate::platform::clipboard;
use crate::screens::races;
use crate::services::last_race::RaceOutcome;
use crate::services::online::tests::front::{Fault, Front};

const ROOMS: &str = "GET /api/v1/rooms";

/// A private race on a short song that has just begun. The guest's line goes through `front`.
struct Race {
    server: Server,
    front: Front,
    host: Driver,
    guest: Driver,
}

impl Race {
    fn start() -> Self {
        let server = Server::start();
        let front = Front::before(&server.address);
        let (mut host, mut guest) =
            (game(&server), Driver::on(Target::Remote(front.address.clone())));
        let api = host.context.connection.session().unwrap().api.clone();
        let code = task::block_on(api.create_room(short_song(), false)).unwrap().code;
        for game in [&mut host, &mut guest] {
            game.go(Go::Push(flow::join_room(code)));
            game.until(|context| view(context).is_some());
            game.context.room.as_mut().unwrap().set_ready(true);
        }
        wait_for_start(&mut guest, &mut host);
        Self { server, front, host, guest }
    }

    /// Runs both games until the guest's knows this of the result.
    #[track_caller]
    fn until(&mut self, wanted: impl Fn(&RaceOutcome) -> bool) {
        self.guest.until(|context| {
            self.host.frame(Moment::now());
            context.last_race.as_ref().is_some_and(|race| wanted(&race.outcome))
        });
    }

    /// Cuts the guest's connections, and answers new ones to the room like this.
    fn cut(&self, fault: Fault) {
        self.front.fail(ROOMS, fault);
        self.front.lead_to(&self.server.address);
    }
}

fn wait_for_start(own: &mut Driver, other: &mut Driver) {
    own.until(|context| {
        other.frame(Moment::now());
        let start = context.room.as_ref().and_then(|room| room.link.start());
        start.is_some_and(|start| context.now > start + Millis(200))
    });
}

fn is_stored(outcome: &RaceOutcome) -> bool {
    matches!(outcome, RaceOutcome::Final { id: Some(_), .. })
}

fn name(game: &Driver) -> String {
    game.context.profile.name.to_string()
}

#[test]
fn a_guest_keeps_the_result_and_its_link_when_the_host_picks_another_course() {
    let mut race = Race::start();
    race.until(is_stored);
    let Race { server: _server, mut host, mut guest, front } = race;
    let link = &host.context.room.as_ref().unwrap().link;
    task::block_on(link.session().api.set_course(link.code(), Pick::PuzzleRace)).unwrap();
    until(&mut guest, &mut host, |view| view.course.mode == Mode::Puzzle);
    guest.until_shown("Race link");
    assert!(guest.shows(&name(&host)) && guest.shows("Winner"));

    guest.skip(Millis(800));
    guest.choose(Right, "Race link");
    guest.next_screen();
    let id = guest.context.last_race.as_ref().unwrap().id().unwrap();
    let copied = clipboard::paste().unwrap();
    assert!(copied.starts_with(&format!("{}/races/{id}?key=", front.address)), "{copied}");
}

#[test]
fn with_the_line_down_the_result_is_pending_until_the_server_gives_it() {
    let mut race = Race::start();
    race.cut(Fault::Answer("502 Bad Gateway".into()));
    race.until(|outcome| *outcome == RaceOutcome::Pending);
    race.guest.until_shown("cannot tell who won");
    assert!(!race.guest.shows(&name(&race.host)));

    // The guest has left the room by the time that their line is back.
    race.guest.go(Go::FromMenu(races::open()));
    race.front.mend();
    race.until(is_stored);
    assert_eq!(race.guest.context.profile.career().online.races, 1);
}

#[test]
fn a_race_whose_room_has_gone_has_no_result() {
    let mut race = Race::start();
    let gone = ApiError::new(ErrorCode::NotFound, "there is no room with that code");
    race.cut(Fault::Json("404 Not Found", serde_json::to_string(&gone).unwrap()));
    race.guest.until_shown("The room is gone");
    race.until(|outcome| *outcome == RaceOutcome::Lost);
    race.guest.until_shown("Nobody won it");
    assert!(!race.guest.shows(&name(&race.host)));
    race.guest.until_shown("Continue");
    assert!(!race.guest.shows("Rematch"));
    assert_eq!(race.guest.context.profile.career().online.races, 0);
}

#[test]
fn a_racer_who_comes_back_after_a_crash_is_told_that_it_gave_the_race_up() {
    let Race { server: _server, mut guest, .. } = Race::start();
    let code = guest.context.room.as_ref().unwrap().link.code();
    guest.crash();
    guest.go(Go::Push(flow::join_room(code)));
    guest.until(|context| context.notices.shown(false).any(|it| it.contains("given it up")));
}

#[test]
fn a_second_forfeit_says_why_it_is_not_rated_and_closing_the_game_says_that_it_forfeits() {
    let server = Server::start();
    let [mut ann, mut bob] = [game(&server), game(&server)];
    for game in [&mut ann, &mut bob] {
        let queue =
            Queue { mode: Mode::Puzzle, difficulty: Difficulty::ALL[0], lanes: Default::default() };
        game.go(Go::Push(races::quick_match(Some(queue), &game.context)));
    }
    let give_up = |game: &mut Driver| (0..2).for_each(|_| game.send(Event::Pause));
    for is_rated in [true, false] {
        wait_for_start(&mut ann, &mut bob);
        assert!(ann.shows("Puzzle") && !ann.shows("song"));
        give_up(&mut ann);
        until(&mut bob, &mut ann, |view| view.racers[1].status == RacerStatus::Left);
        bob.send(Event::Pause);
        assert!(bob.shows("Press again to give up the race"), "it is no forfeit any more");
        bob.send(Event::Pause);
        until(&mut bob, &mut ann, |view| view.result.is_some());
        until(&mut ann, &mut bob, |view| view.result.is_some());
        assert_eq!((bob.shows("A forfeit by a rival"), ann.shows("not rated")), (!is_rated, false));
        assert!(ann.shows("Copy race link"));
        for game in [&mut ann, &mut bob] {
            game.context.room.as_mut().unwrap().set_ready(true);
        }
    }
    wait_for_start(&mut ann, &mut bob);
    ann.restart();
    assert!(ann.notice().contains("forfeited your quick match"), "{}", ann.notice());
}
