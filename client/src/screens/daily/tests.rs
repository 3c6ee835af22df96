//! The daily, against the real server.

mod attempt;

use pulsegrid_shared::protocol::{Pick, Unranked};
use pulsegrid_shared::run::Skill;
use pulsegrid_shared::{Seed, SongId};

use super::*;
use crate::game::Driver;
use crate::online::tests::front::{Fault, Front};
use crate::online::tests::machine::Server;
use crate::online::{Entrant, Session, Target};
use crate::platform::input::Touch;
use crate::platform::task;

fn session(game: &Driver) -> Session {
    game.context.connection.session().unwrap().clone()
}

fn opened(game: &mut Driver) -> DailyScreen {
    let mut screen = DailyScreen::new();
    screen.shown(&mut game.context);
    game.tend(&mut screen, |screen| screen.calendar.get().is_some());
    screen
}

fn click(screen: &mut DailyScreen, spot: Spot, game: &mut Driver) {
    let (_, area) = screen.spots().into_iter().find(|(other, _)| *other == spot).unwrap();
    let go = screen.handle(&Event::Pointer(Touch::Press, area.center()), &mut game.context);
    game.go(go);
}

#[test]
fn the_date_and_the_countdown_are_the_servers_when_this_clock_is_a_day_out() {
    let server = Server::start();
    let front = Front::before(&server.address);
    let mut game = Driver::on(Target::Remote(front.address.clone()));
    let real = task::block_on(session(&game).api.daily()).unwrap();
    let behind = Daily { date: real.date.plus_days(-1), remaining: Millis(1500), ..real.clone() };
    front
        .fail("GET /api/v1/daily ", Fault::Json("200 OK", serde_json::to_string(&behind).unwrap()));

    let asked = Moment::now();
    let mut screen = opened(&mut game);
    let (shown, ends) = screen.day.get().unwrap();
    assert_eq!(shown.known.date, behind.date);
    assert!((asked..=Moment::now()).contains(&(*ends - behind.remaining)));
    // When that runs out, the next day comes by itself, well before the usual refresh.
    let ends = *ends;
    front.mend();
    game.tend(&mut screen, |screen| screen.daily().unwrap().date >= real.date);
    assert!((ends..ends + Millis(REFRESH.0 / 2)).contains(&game.context.now));
}

#[test]
fn a_ranked_puzzle_shows_its_attempt_and_streak_and_can_be_shared() {
    let mut game = Driver::on(Target::Embedded);
    let mut screen = opened(&mut game);
    click(&mut screen, Spot::Share, &mut game);
    assert_eq!((clipboard::paste(), game.notice().contains("no ranked result")), (None, true));

    // The first board alone, in real time.
    let ticket = task::block_on(session(&game).ticket(Pick::DailyPuzzle)).unwrap();
    let (zero, mut entrant) = (Moment::now(), Entrant::new(session(&game), ticket.clone()));
    let mut run = pulsegrid_shared::run::Recorder::new(ticket.course.clone(), Default::default());
    for next in ticket.course.autoplay(Skill::per_mille(1000), Seed(1)) {
        game.until(|context| context.now >= zero + next.at);
        run.act(next.at, next.action, |_| {});
        if !run.checkpoints().is_empty() {
            break;
        }
    }
    entrant.vouch_for(&run);
    let (replay, outcome) = run.finish(|_| {});
    let submission = entrant.submission(&replay.play, outcome.score);
    let (mut sending, mut verdict) = (game.context.connection.submit(entrant, submission), None);
    game.until(|_| {
        verdict = sending.poll();
        verdict.is_some()
    });

    let day = crate::online::ticket_day(&ticket);
    screen.show_day(Some(day), &game.context);
    game.tend(&mut screen, |screen| screen.daily().is_some());
    let daily = screen.daily().unwrap();
    assert_eq!(results(daily, Mode::Puzzle).map(|result| result.attempts).sum::<u32>(), 1);
    assert_eq!(daily.streak.unwrap().current, 1);
    click(&mut screen, Spot::Share, &mut game);
    let score = crate::ui::format::number(outcome.score);
    let expected = format!("Pulsegrid daily {day}\n🧩 Puzzle · {score} · #1 of 1");
    assert_eq!(clipboard::paste().unwrap(), expected);

    let mut offer = Offer::ladder();
    assert_eq!(share_text(&offer, &outcome, &Fate::Unranked, &game.context), None);
    (offer.pick, offer.daily) = (Some(Pick::DailyPuzzle), Some(day));
    let shared = |fate| share_text(&offer, &outcome, &fate, &game.context).unwrap();
    let judged = Fate::Judged(verdict.unwrap().unwrap().into());
    assert_eq!(shared(judged), format!("{expected}\n🟩🟥⬛⬛⬛ 1 of 5 at par"));
    assert!(shared(Fate::Waiting).contains(&format!("{score} · not verified yet")));
    assert!(shared(Fate::Unranked).contains(&format!("{score} · unranked")));

    // With the run in this device's profile, the day's text has its marks too.
    let run = crate::profile::samples::run(1, crate::profile::Kind::Daily, ["Puzzle"; 2], &replay);
    let run = crate::profile::Run { leaderboard: ticket.summary.leaderboard_id, ..run };
    game.context.profile_mut().record_run(run, replay.into());
    click(&mut screen, Spot::Share, &mut game);
    assert_eq!(clipboard::paste().unwrap(), format!("{expected}\n🟩🟥⬛⬛⬛ 1 of 5 at par"));
}

#[test]
fn a_past_day_is_reached_through_the_calendar_and_plays_in_both_modes_without_counting() {
    let mut game = Driver::on(Target::Embedded);
    let mut screen = opened(&mut game);
    let yesterday = screen.daily().unwrap().date.plus_days(-1);
    if Some(yesterday) < screen.month {
        click(&mut screen, Spot::Earlier, &mut game);
    }
    click(&mut screen, Spot::Day(yesterday), &mut game);
    game.tend(&mut screen, |screen| screen.daily().is_some_and(|daily| daily.date == yesterday));
    click(&mut screen, Spot::Play(Mode::Puzzle), &mut game);
    game.until_playing();
    click(&mut screen, Spot::Play(Mode::Rhythm), &mut game);
    game.next_screen();
    game.press([Nav::Confirm]);
    game.until_playing();

    let api = session(&game).api;
    for daily in
        [None, Some(yesterday)].map(|date| task::block_on(api.day(date)).map(|day| day.known))
    {
        assert!(daily.unwrap().results.iter().all(|result| result.attempts == 0));
    }
}

#[test]
fn a_lost_reply_does_not_spend_the_puzzles_one_attempt_and_a_heard_one_does() {
    let server = Server::start();
    let front = Front::before(&server.address);
    let game = Driver::on(Target::Remote(front.address.clone()));
    let ask = || task::block_on(session(&game).ticket(Pick::DailyPuzzle));
    front.fail("POST /api/v1/tickets", Fault::LoseReply);
    ask().unwrap_err();
    front.mend();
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
    let pick = Pick::Daily { difficulty: game.context.profile().difficulty };
    let ticket = task::block_on(session(&game).ticket(pick)).unwrap();
    let replay = crate::profile::samples::replay(&ticket.course, 800);
    game.go(Go::Push(flow::race_ghost(replay, "Rival".into())));
    game.until_playing();
    assert!(game.shows("Daily · "));

    // The song passes with no press.
    let end = Moment::now() + ticket.course.content().longest_run() + Millis(10_000);
    (0..3).for_each(|step| game.frame(end + Millis(2000 * step)));
    assert!(game.shows("Share"));
    game.press([Nav::Right; 5].into_iter().chain([Nav::Confirm]));
    let day = crate::online::ticket_day(&ticket);
    assert!(clipboard::paste().unwrap().starts_with(&format!("Pulsegrid daily {day}\n🎵")));
}

#[test]
fn todays_song_counts_for_the_daily_when_it_is_practised_at_full_speed() {
    let mut game = Driver::on(Target::Embedded);
    let difficulty = game.context.profile().difficulty;
    let ticket = task::block_on(session(&game).ticket(Pick::Daily { difficulty })).unwrap();
    let Some(SongId::Composed(id)) = ticket.course.content().song() else { panic!("no song") };
    let song = task::block_on(crate::song::composed(id)).unwrap();
    game.go(Go::Push(crate::screens::practice::open(song, difficulty, &game.context)));
    game.press([Nav::Confirm]);
    game.until_playing();
    assert!(game.shows("Daily · ") && !game.shows("Unranked"));
}
