//! The daily, against the real server.

mod attempt;

use pulsegrid_shared::protocol::{Pick, Unranked};
use pulsegrid_shared::run::Skill;
use pulsegrid_shared::{Seed, SongId};

use super::*;
use crate::app::Driver;
use crate::modes::puzzle::requests;
use crate::modes::rhythm::loading::{Purpose, load_song};
use crate::platform::input::{Event, Nav};
use crate::platform::{clipboard, task};
use crate::screens::flow;
use crate::services::online::tests::front::{Fault, Front};
use crate::services::online::tests::machine::Server;
use crate::services::online::{RankedRun, Session, Target};
use crate::services::profile::{Kind, Run, fixtures};
use crate::services::song::Source;

fn session(game: &Driver) -> Session {
    game.context.connection.session().unwrap().clone()
}

fn open_daily(game: &mut Driver) {
    game.go(Go::Push(open()));
    game.until_screen(|screen: &DailyScreen| screen.calendar.get().is_some());
}

#[test]
fn the_date_and_the_countdown_are_the_servers_when_this_clock_is_a_day_out() {
    let server = Server::start();
    let front = Front::before(&server.address);
    let mut game = Driver::on(Target::Remote(front.address.clone()));
    let real = task::block_on(session(&game).api.daily()).unwrap();
    let behind = Daily { date: real.date.plus_days(-1), remaining: Millis(1500), ..real.clone() };
    front
        .fail("GET /api/v1/daily?", Fault::Json("200 OK", serde_json::to_string(&behind).unwrap()));

    let asked = Moment::now();
    open_daily(&mut game);
    let (shown, ends) = game.screen::<DailyScreen>().day.get().unwrap();
    assert_eq!(shown.known.date, behind.date);
    assert!((asked..=Moment::now()).contains(&(*ends - behind.remaining)));
    // When that runs out, the next day comes by itself, well before the usual refresh.
    let ends = *ends;
    front.mend();
    game.until_screen(|screen: &DailyScreen| screen.daily().unwrap().date >= real.date);
    assert!((ends..ends + Millis(REFRESH.0 / 2)).contains(&game.context.now));
}

#[test]
fn a_ranked_puzzle_shows_its_attempt_and_streak_and_can_be_shared() {
    let mut game = Driver::on(Target::Embedded);
    open_daily(&mut game);
    game.click("Copy result");
    assert_eq!((clipboard::paste(), game.notice().contains("no ranked result")), (None, true));

    // The first board alone, in real time.
    let ticket = task::block_on(session(&game).ticket(Pick::DailyPuzzle)).unwrap();
    let (zero, mut ranked) = (Moment::now(), RankedRun::new(session(&game), ticket.clone()));
    let mut run = pulsegrid_shared::run::Recorder::new(ticket.course.clone(), Default::default());
    for next in ticket.course.autoplay(Skill::per_mille(1000), Seed(1)) {
        game.until(|context| context.now >= zero + next.at);
        run.act(next.at, next.action, |_| {});
        if !run.checkpoints().is_empty() {
            break;
        }
    }
    ranked.send_checkpoints(&run);
    let (replay, outcome) = run.finish(|_| {});
    let submission = ranked.submission(&replay.play, outcome.score);
    let (mut sending, mut verdict) = (game.context.connection.submit(ranked, submission), None);
    game.until(|_| {
        verdict = sending.poll();
        verdict.is_some()
    });

    let day = crate::services::online::ticket_day(&ticket);
    game.click_control(day);
    game.until_screen(|screen: &DailyScreen| !screen.day.is_under_way());
    let daily = game.screen::<DailyScreen>().daily().unwrap();
    assert_eq!(results(daily, Mode::Puzzle).map(|result| result.attempts).sum::<u32>(), 1);
    assert_eq!(daily.streak.unwrap().current, 1);
    game.click("Copy result");
    let score = pulsegrid_shared::words::number(outcome.score);
    let expected = format!("Pulsegrid daily {day}\n🧩 Puzzle · {score} · #1 of 1");
    assert_eq!(clipboard::paste().unwrap(), expected);

    let mut request = requests::ladder();
    assert_eq!(share_text(&request, &outcome, &SubmissionStatus::Unranked, &game.context), None);
    (request.pick, request.daily) = (Some(Pick::DailyPuzzle), Some(day));
    let shared = |status| share_text(&request, &outcome, &status, &game.context).unwrap();
    let judged = SubmissionStatus::Judged(verdict.unwrap().unwrap().into());
    assert_eq!(shared(judged), format!("{expected}\n🟩🟥⬛⬛⬛ 1 of 5 at par"));
    assert!(shared(SubmissionStatus::Waiting).contains(&format!("{score} · not verified yet")));
    assert!(shared(SubmissionStatus::Unranked).contains(&format!("{score} · unranked")));

    // With the run in this device's profile, the day's text has its marks too.
    let run = fixtures::run(1, Kind::Daily, ["Puzzle"; 2], &replay);
    let run = Run { leaderboard: ticket.summary.leaderboard_id, ..run };
    game.context.profile.record_run(run, replay.into());
    game.click("Copy result");
    assert_eq!(clipboard::paste().unwrap(), format!("{expected}\n🟩🟥⬛⬛⬛ 1 of 5 at par"));
}

#[test]
fn a_past_day_is_reached_through_the_calendar_and_plays_in_both_modes_without_counting() {
    let mut game = Driver::on(Target::Embedded);
    open_daily(&mut game);
    let screen: &DailyScreen = game.screen();
    let yesterday = screen.daily().unwrap().date.plus_days(-1);
    if Some(yesterday) < screen.month {
        game.click_control(-1);
    }
    game.click_control(yesterday);
    assert!(!game.shows("Your best run counts"), "today's card could be pressed by mistake");
    game.until_screen(|screen: &DailyScreen| {
        screen.daily().is_some_and(|daily| daily.date == yesterday)
    });
    game.click_control(Mode::Puzzle);
    game.until_playing();
    game.go(Go::Back);
    game.click_control(Mode::Rhythm);
    game.next_screen();
    game.press([Nav::Confirm]);
    game.until_playing();

    let api = session(&game).api;
    for daily in [None, Some(yesterday)]
        .map(|date| task::block_on(api.day(date, Default::default())).map(|day| day.known))
    {
        assert!(daily.unwrap().results.iter().all(|result| result.attempts == 0));
    }
}

#[test]
fn a_lost_reply_does_not_spend_the_puzzles_one_attempt_and_a_heard_one_does() {
    let server = Server::start();
    let front = Front::before(&server.address);
    let mut game = Driver::on(Target::Remote(front.address.clone()));
    front.fail("POST /api/v1/tickets", Fault::LoseReply);
    let asking = session(&game);
    let lost = Task::spawn(async move { asking.ticket(Pick::DailyPuzzle).await });
    game.until(|_| front.faults_met() > 1);
    drop(lost);
    front.mend();
    let ask = || task::block_on(session(&game).ticket(Pick::DailyPuzzle));
    let (first, second) = (ask().unwrap(), ask().unwrap());
    let is_same_day = first.summary.leaderboard_id == second.summary.leaderboard_id;
    assert_eq!(
        (first.unranked, second.unranked),
        (None, is_same_day.then_some(Unranked::NotFirst))
    );
}

#[test]
fn todays_song_counts_for_the_daily_when_it_is_raced_as_a_ghost() {
    let mut game = Driver::on(Target::Embedded);
    let pick =
        Pick::Daily { difficulty: game.context.profile.difficulty, lanes: Default::default() };
    let ticket = task::block_on(session(&game).ticket(pick)).unwrap();
    let replay = fixtures::replay(&ticket.course, 800);
    game.go(Go::Push(flow::race_ghost(replay, "Rival".into())));
    game.until_playing();
    assert!(game.shows("Daily · "));

    // The song passes with no press.
    let end = Moment::now() + ticket.course.longest_run() + Millis(10_000);
    (0..3).for_each(|step| game.frame(end + Millis(2000 * step)));
    game.choose(Nav::Right, "Share");
    let day = crate::services::online::ticket_day(&ticket);
    assert!(clipboard::paste().unwrap().starts_with(&format!("Pulsegrid daily {day}\n🎵")));
}

#[test]
fn todays_song_counts_for_the_daily_when_it_is_practised_at_full_speed() {
    let mut game = Driver::on(Target::Embedded);
    let difficulty = game.context.profile.difficulty;
    let ticket = task::block_on(
        session(&game).ticket(Pick::Daily { difficulty, lanes: Default::default() }),
    )
    .unwrap();
    let Some(SongId::Composed(id)) = ticket.course.content().song() else { panic!("no song") };
    game.go(Go::Push(load_song(Source::Composed(id), Purpose::Solo)));
    game.click("Practice");
    game.press([Nav::Confirm]);
    game.until_playing();
    assert!(game.shows("Daily · ") && !game.shows("Unranked"));
}
