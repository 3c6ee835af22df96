//! A match night's controls: own charts, rules, the queue, bots, and the ways in and out of a lobby.

use pulsegrid_shared::LaneCount;
use pulsegrid_shared::protocol::{BotStrength, ChartChoice, MatchRules};

use super::*;
use crate::screens::races;
use crate::services::online::tests::front::{Fault, Front};

const EASY: ChartChoice = ChartChoice { difficulty: Difficulty::ALL[0], lanes: LaneCount::FOUR };

fn click(game: &mut Driver, labels: &[&str]) {
    for label in labels {
        game.until_shown(label);
        game.click(label);
    }
}

fn own_chart_button(game: &mut Driver) -> String {
    game.until_shown("You: ");
    game.lines().into_iter().map(|(line, _)| line).find(|line| line.starts_with("You: ")).unwrap()
}

#[test]
fn a_guest_chooses_their_own_chart_and_plays_it_against_the_hosts() {
    let server = Server::start();
    let mut host = host(&server, short_song());
    let mut guest = visitor(&server, Confirm);
    let button = own_chart_button(&mut guest);
    click(&mut guest, &[&button, "Easy", "4 lanes", "Done"]);
    until(&mut host, &mut guest, |view| view.members[1].chart == Some(EASY));
    assert!(host.shows("Easy · 4 lanes"));
    [&mut host, &mut guest].into_iter().for_each(|game| click(game, &["I am ready"]));
    until(&mut guest, &mut host, |view| matches!(view.phase, Phase::Racing { .. }));
    guest.until_playing();
    let charts =
        view(&guest.context).unwrap().racers.iter().map(|it| it.chart.map(|own| own.choice));
    assert!(charts.eq([None, Some(EASY)]) && guest.shows("Easy · 4 lanes"));
}

#[test]
fn the_host_sets_the_rules_and_a_guest_adds_to_the_queue_and_takes_it_back() {
    let server = Server::start();
    let mut host = host(&server, short_song());
    let mut guest = visitor(&server, Confirm);
    click(&mut host, &["Match rules"]);
    host.press([Right, Down, Right]);
    click(&mut host, &["Apply"]);
    let rules = MatchRules { first_to: Some(2), pick_passes: true, same_chart: false };
    until(&mut guest, &mut host, |view| view.rules == rules);
    click(&mut guest, &["Queue", "Add a course"]);
    guest.go(Go::Push(flow::propose(Pick::PuzzleRace, None)));
    until(&mut host, &mut guest, |view| view.queue.len() == 1);
    assert!(host.shows("Then Puzzle race"));
    guest.until_shown("I am ready");
    click(&mut guest, &["Queue", "Remove"]);
    until(&mut host, &mut guest, |view| view.queue.is_empty());
}

#[test]
fn a_bot_of_a_stated_strength_is_still_there_after_its_hosts_crash() {
    let server = Server::start();
    let mut host = host(&server, short_song());
    click(&mut host, &["Add a bot", "Neon"]);
    host.until_shown("[Bot] Neon");
    let code = view(&host.context).unwrap().code;
    host.crash();
    host.go(Go::Push(flow::join_room(code)));
    host.until_shown("Strength 3 of 7 · about");
    assert_eq!(view(&host.context).unwrap().members[1].bot, Some(BotStrength::ALL[2]));
}

#[test]
fn settings_opens_from_the_lobby_and_leads_back_to_it() {
    let server = Server::start();
    let mut host = host(&server, short_song());
    click(&mut host, &["I am ready", "Settings"]);
    host.until(|context| !context.room.as_ref().unwrap().is_ready());
    assert!(host.shows("Sound"));
    host.press([Back]);
    host.until_shown("I am ready");
}

#[test]
fn one_field_takes_a_code_or_an_invite() {
    let server = Server::start();
    let host = host(&server, short_song());
    let code = view(&host.context).unwrap().code;
    for typed in [code.to_string().to_lowercase(), format!("come: {}/join/{code}", server.address)]
    {
        let mut guest = game(&server);
        guest.go(Go::Push(races::open()));
        click(&mut guest, &["Join a room"]);
        guest.enter(&typed);
        guest.until(|context| view(context).is_some_and(|view| view.code == code));
    }
}

#[test]
fn a_host_whose_phone_slept_for_ten_minutes_goes_on_trying_and_gets_back_in() {
    let server = Server::start();
    let front = Front::before(&server.address);
    let mut host = Driver::on(Target::Remote(front.address.clone()));
    host.go(Go::Push(flow::propose(short_song(), None)));
    host.until_shown("I am ready");
    front.fail("GET /api/v1/rooms", Fault::Answer("502 Bad Gateway".into()));
    let room = host.context.room.as_mut().unwrap();
    let woken = Moment::now() + Millis::from_seconds(600);
    room.update(woken);
    assert!(!room.link.is_connected() && room.link.ended().is_none());
    front.mend();
    let began = Moment::now();
    while !room.link.is_connected() {
        assert!(room.link.ended().is_none() && Moment::now() < began + Millis::from_seconds(60));
        room.update(woken + Moment::now().since(began));
        std::thread::yield_now();
    }
    assert!(room.is_host());
}
