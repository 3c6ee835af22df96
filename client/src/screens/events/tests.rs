//! Events, skill and invitations, against the real server.

use pulsegrid_server::{Config, Operator};
use pulsegrid_shared::protocol::{EventDetails, NewEvent, NewEventCourse, Pick};
use pulsegrid_shared::run::Mode;
use pulsegrid_shared::{ComposedId, Difficulty, Seed, SongId};

use super::event::EventScreen;
use super::*;
use crate::app::Driver;
use crate::platform::http::Address;
use crate::platform::input::Nav;
use crate::platform::task;
use crate::services::online::tests::front::{Fault, Front};
use crate::services::online::{Api, Destination, Link, Target};

/// A server apart from the game, with its operator.
struct Remote {
    target: Target,
    address: Address,
    operator: Operator,
    _folder: tempfile::TempDir,
}

impl Remote {
    fn start(invite_only: bool) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let mut config = Config::new(([127, 0, 0, 1], 0).into(), folder.path().into());
        config.invite_only = invite_only;
        let server = task::block_on(pulsegrid_server::Server::bind(config)).unwrap();
        let (address, operator) = (Address::from(server.address()), server.handle().into());
        task::detach(async { server.serve(std::future::pending()).await.unwrap() });
        Self { target: Target::Remote(address.clone()), address, operator, _folder: folder }
    }
}

fn api(game: &Driver) -> Api {
    game.context.connection.session().unwrap().api.clone()
}

fn shown_event(game: &mut Driver) -> EventDetails {
    game.until_shown("Copy link");
    game.screen::<EventScreen>().details.get().unwrap().0.clone()
}

#[test]
fn a_player_makes_an_event_on_their_own_server_and_can_call_it_off() {
    let mut game = Driver::on(Target::Embedded);
    game.click("Events");
    game.until_shown("Week of");
    game.click("Make an event");
    game.click("Make the event");
    assert!(game.notice().contains("a name"), "{}", game.notice());
    game.click("Name");
    game.enter("Kitchen cup");
    game.click("New puzzle");
    game.click("Choose a song");
    game.until_shown("BPM");
    game.press([Nav::Confirm]);
    game.click("Add");
    game.click("Any difficulty · any lanes");
    game.click("These lanes only");
    game.choose(Nav::Down, "Attempts");
    game.click("Make the event");

    let EventDetails { summary, courses, .. } = shown_event(&mut game);
    assert_eq!((&*summary.name, summary.phase), ("Kitchen cup", EventPhase::Open));
    let shapes: Vec<_> = courses
        .iter()
        .map(|it| (it.mode, it.leaderboards.len(), it.lanes.len(), it.attempts))
        .collect();
    assert_eq!(shapes, [(Mode::Puzzle, 1, 1, Some(1)), (Mode::Rhythm, 5, 1, Some(1))]);
    game.click("Call off");
    game.until_shown("cannot be undone");
    game.click("Call off");
    game.until_shown("Week of");
    assert!(!game.shows("Kitchen cup"));
}

#[test]
fn no_attempt_is_spent_without_asking_or_twice_on_a_lost_reply_and_practice_is_left_after_the_last()
{
    let server = Remote::start(false);
    let front = Front::before(&server.address);
    let mut game = Driver::on(Target::Remote(front.address.clone()));
    let (api, name) = (api(&game), game.context.profile.name.to_string());
    task::block_on(server.operator.set_organiser(&name, true)).unwrap();
    let song = SongId::Composed(ComposedId { seconds: 8, ..ComposedId::full(Seed(1)) });
    let pick = Pick::song(song, Difficulty::ALL[0], Seed(0));
    let event = NewEvent {
        name: "Cup".into(),
        starts_at: None,
        ends_at: task::block_on(api.server()).unwrap().now + Millis::from_seconds(3600),
        attempts: Some(2),
        is_private: true,
        courses: vec![NewEventCourse::Picked { pick, any_difficulty: true, any_lanes: true }],
    };
    let id = task::block_on(api.make_event(&event)).unwrap().summary.id;
    let used = || task::block_on(api.event(id)).unwrap().courses[0].attempts_used;

    game.go(Go::Push(flow::visit(Destination::Event(id), &game.context).unwrap()));
    game.until_shown("2 of 2 attempts left");
    game.press([Nav::Confirm]);
    front.fail("POST /api/v1/tickets", Fault::LoseReply);
    game.click("Start attempt 1");
    game.until(|_| used() == 1);
    front.mend();
    game.until_playing();
    game.until_shown("Verified");
    assert_eq!(used(), 1);

    game.skip(Millis(2000));
    game.click("Play again");
    game.until_shown("This is attempt 2 of 2");
    game.click("Practice");
    game.until_shown("Practice sets no best");
    assert_eq!(used(), 1);
    game.skip(Millis(2000));
    game.click("Continue");
    game.click("Start attempt 2");
    front.fail("POST /api/v1/tickets", Fault::LoseReply);
    game.click("Start");
    game.until(|_| used() == 2);
    game.press([Nav::Back]);
    game.until_shown("takes up the same attempt");
    game.press([Nav::Back]);
    front.mend();
    game.click("Resume attempt");
    game.until_shown("Verified");
    game.skip(Millis(2000));
    game.click("Play again");
    game.until_shown("Your best run stands");
    game.click("Back");
    game.until_shown("No attempts left");
    game.press([Nav::Back]);
    game.until_shown("#1 of 1");
}

#[test]
fn a_suggested_chart_starts_a_ranked_run() {
    let mut game = Driver::on(Target::Embedded);
    game.click("Skill");
    game.until_shown("Finish a ranked song on 8 lanes");
    game.until_shown("New to you");
    game.press([Nav::Down, Nav::Confirm]);
    game.until_playing();
    assert!(!game.shows("nranked"));
}

#[test]
fn an_invitation_lets_a_player_into_a_closed_server_by_its_link_or_its_code() {
    let server = Remote::start(true);
    let invitation = task::block_on(server.operator.invite(2, 1)).unwrap();
    let mut by_link = Driver::on(server.target.clone());
    assert!(by_link.shows("Invitation needed"));
    let link = format!("{}/play/?invitation={invitation}", server.address);
    let link: Link = link.parse().unwrap();
    by_link.go(Go::Push(flow::visit(link.to, &by_link.context).unwrap()));
    by_link.until_shown("How leaderboards will show you");
    by_link.enter("Ann");
    by_link.until_shown("Ann on");

    let mut by_code = Driver::on(server.target.clone());
    for label in ["Online", "Account", "Use an invitation"] {
        by_code.click(label);
    }
    by_code.enter("0000000000000000");
    by_code.enter("Bob");
    by_code.until_shown("used up, out of date");
    by_code.click("Try again");
    by_code.enter(&format!(" {} ", invitation.to_string().to_uppercase()));
    by_code.enter("Bob");
    by_code.until_shown("Bob on");
}
