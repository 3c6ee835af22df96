//! Whole lives of rooms, each reproducible from its seed.

use super::simulated_client::{COURSES, Client, NEVER};
use super::simulated_match::Referee;
use super::*;
use crate::protocol::limits::HOST_ABSENCE;
use crate::protocol::{BotStrength, MatchRules};
use crate::race::Finish;
use crate::rng::Rng;

const ROOMS: u32 = 10_000;
const STEP: Millis = Millis(250);
/// The step while nothing is on its way and nobody plays.
const IDLE_STEP: Millis = Millis(2000);
/// Time for a race and a rematch, if all goes well.
const STORM: Millis = Millis::from_seconds(14);
/// Time for a first to two.
const MATCH_STORM: Millis = Millis::from_seconds(36);
/// Far more than all of a room's time-outs in a row, other than its wait for the host.
const PATIENCE: Millis = Millis::from_seconds(400);

/// A room's `handle`, or a broken one in its place.
type Handle = fn(&mut Room, Event, Timestamp, &mut Vec<Delivery>);
pub(super) type Verdict<T> = Result<T, &'static str>;

fn sound(room: &mut Room, event: Event, now: Timestamp, out: &mut Vec<Delivery>) {
    room.handle(event, now, out).ok();
}

pub(super) fn require(holds: bool, broken: &'static str) -> Verdict<()> {
    holds.then_some(()).ok_or(broken)
}

struct World {
    bench: Bench,
    handle: Handle,
    rng: Rng,
    clients: Vec<Client>,
    /// The room as pieced together by an outsider, who starts watching at any moment.
    watched: Option<RoomView>,
    finishes: Vec<Finish>,
    /// When the players stop meeting trouble and asking for races.
    calm_from: Timestamp,
    referee: Referee,
}

impl World {
    fn new(seed: u32, handle: Handle) -> Self {
        let (mut rng, selection) = (Rng::new(Seed(seed), "race simulation"), COURSES[0].clone());
        let (room, players) = match rng.chance(300) {
            true => (Room::matched(code(), [1, 2].map(|n| (player(n), 0)), selection, OPENED), 2),
            false => (Room::hosted(code(), id(1), selection, OPENED), rng.between(2..=8) as u8),
        };
        let client = |number| {
            let delay = if rng.chance(200) { rng.between(0..=STORM.0) } else { 0 };
            Client::new(number, OPENED + Millis(delay), &mut rng)
        };
        let mut clients: Vec<_> = (1..=players).map(client).collect();
        let mut bench = Bench::of(room);
        sound(
            &mut bench.room,
            Event::Order(id(1), Order::List { listed: true }),
            OPENED,
            &mut vec![],
        );
        let is_match = bench.room.access() != Access::QuickMatch && rng.chance(300);
        if is_match {
            let first_to = rng.chance(800).then_some(2);
            let rules =
                MatchRules { first_to, pick_passes: rng.chance(700), same_chart: rng.chance(100) };
            bench.accept(order(1, Order::Rules(rules)));
            for _ in 0..rng.below(3).min(8 - u32::from(players)) {
                let strength = BotStrength::ALL[rng.below(7) as usize];
                bench.accept(order(1, Order::AddBot { strength }));
            }
            for client in &mut clients {
                client.choice = rng.chance(600).then(|| choice(rng.below(5) as usize));
            }
        }
        let calm_from = OPENED + if is_match { MATCH_STORM } else { STORM };
        let (watched, finishes, referee) = Default::default();
        Self { bench, handle, rng, clients, watched, finishes, calm_from, referee }
    }

    fn give(&mut self, event: Event) -> Verdict<()> {
        let Bench { room, now, mail } = &mut self.bench;
        let before = room.view();
        (self.handle)(room, event, *now, mail);
        let finish = room.take_finish();
        let is_told = mail.iter().any(|it| matches!(it.message, ServerMessage::Room(_)));
        if is_told || before.phase != room.phase() {
            self.referee.check(&before, &room.view(), finish.as_deref())?;
        }
        self.finishes.extend(finish.map(|finish| *finish));
        for Delivery { to, message } in mail.drain(..) {
            match (to, message, &mut self.watched) {
                (Recipient::Member(id), message, _) => {
                    self.clients[usize::from(id.0[0]) - 1].post(message, *now, &mut self.rng);
                }
                (_, ServerMessage::Room(view), watched) => *watched = Some(*view),
                (_, ServerMessage::Progress { player, standing, .. }, Some(view)) => {
                    let own = view.racers.iter_mut().filter(|racer| racer.player.id == player);
                    own.for_each(|racer| racer.standing = standing);
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn step(&mut self) -> Verdict<()> {
        let is_stormy = self.bench.now < self.calm_from;
        let is_idle = !is_stormy && self.clients.iter().all(Client::is_quiet);
        self.bench.now = self.bench.now + if is_idle { IDLE_STEP } else { STEP };
        let now = self.bench.now;
        require(now < OPENED + PATIENCE, "the room did not end")?;
        self.give(Event::Tick)?;
        for index in 0..self.clients.len() {
            self.clients[index].step(is_stormy, now, &mut self.rng);
            while let Some((_, event)) = self.clients[index].up.pop_front_if(|(due, _)| now >= *due)
            {
                self.give(event)?;
            }
        }
        if self.rng.chance(60) { self.watch() } else { Ok(()) }
    }

    fn watch(&mut self) -> Verdict<()> {
        let truth = self.bench.room.view();
        let Some(watched) = &self.watched else {
            self.watched = Some(truth);
            return self.give(Event::Watched(1));
        };
        let seen =
            |racer: &crate::protocol::Racer| watched.racer(racer.player.id).map(|r| r.standing);
        let is_true = truth.racers.iter().all(|racer| seen(racer) == Some(racer.standing));
        require(is_true, "a watcher's standings are wrong")
    }

    fn has_settled(&self) -> bool {
        let is_settled =
            |client: &Client| client.is_quiet() && client.dials_at.is_none_or(|at| at == NEVER);
        self.bench.now >= self.calm_from
            && self.bench.room.phase() == Phase::Lobby
            && self.clients.iter().all(is_settled)
    }

    fn check_results(&self) -> Verdict<()> {
        let (room, truth) = (&self.bench.room, self.bench.room.view());
        for client in self.clients.iter().filter(|client| client.dials_at.is_none()) {
            let agrees = client.view.as_ref().is_some_and(|view| view.racers == truth.racers);
            require(agrees || !room.is_member(id(client.number)), "members see different results")?;
        }
        require(
            self.finishes.is_sorted_by(|a, b| a.ended_at < b.started_at),
            "a race ended twice",
        )?;
        for finish in &self.finishes {
            for racer in finish.racers.iter().filter(|it| it.player.league == League::People) {
                let client = &self.clients[usize::from(racer.player.id.0[0]) - 1];
                let attempt = client.attempts.iter().find(|own| own.starts_at == finish.started_at);
                let played = racer.chart.map(|own| own.choice);
                require(
                    played.is_none() || played == client.choice,
                    "a racer got the wrong chart",
                )?;
                if racer.status == RacerStatus::Finished {
                    let replayed = attempt.map(|own| own.run.play().verify(&own.course));
                    let score = replayed.and_then(Result::ok).map(|outcome| outcome.score);
                    require(
                        score == Some(racer.standing.score),
                        "a score differs from its replay's",
                    )?;
                } else {
                    require(!attempt.is_some_and(|own| own.is_honest), "a drop ended a race")?;
                }
            }
        }
        require(
            !self.clients.iter().any(|client| client.was_corrected),
            "an honest batch was corrected",
        )
    }
}

/// Gives one room at the end of its life, or names a rule that it broke.
fn simulate(seed: u32, handle: Handle) -> Verdict<World> {
    let mut world = World::new(seed, handle);
    while !world.has_settled() {
        world.step()?;
    }
    world.check_results()?;
    // Everyone vanishes without a word, so only its time-outs can close the room.
    for number in 1..=world.clients.len() {
        world.clients[number - 1].dials_at = Some(NEVER);
        world.give(Event::Disconnected(id(number as u8)))?;
    }
    while !world.bench.room.is_closed() {
        if world.bench.room.is_unattended() {
            world.bench.now = world.bench.now + HOST_ABSENCE;
            world.give(Event::Tick)?;
            require(world.bench.room.is_closed(), "the room did not end")?;
        } else {
            world.step()?;
        }
    }
    Ok(world)
}

#[test]
fn ten_thousand_rooms_end_and_agree_through_drops_delays_duplicates_and_departures() {
    let (mut races, mut finished, mut left) = (0, 0, 0);
    let (mut mixed, mut matches, mut turns) = (0, 0, 0);
    for seed in 0..ROOMS {
        let World { finishes, referee, .. } =
            simulate(seed, sound).unwrap_or_else(|rule| panic!("seed {seed}: {rule}"));
        (matches, turns) = (matches + referee.matches_won, turns + referee.turns_passed);
        let is_mixed = |finish: &&Finish| finish.racers.iter().any(|racer| racer.chart.is_some());
        mixed += finishes.iter().filter(is_mixed).count() as u32;
        races += finishes.len() as u32;
        for racer in finishes.iter().flat_map(|finish| &finish.racers) {
            *(if racer.status == RacerStatus::Left { &mut left } else { &mut finished }) += 1;
        }
    }
    println!("{races} races, in which {finished} racers finished and {left} left");
    assert!(races > ROOMS * 3 / 4 && finished > 2 * ROOMS && left > ROOMS / 10, "too few to tell");
    println!("{mixed} races were mixed, {matches} matches were won and {turns} turns passed");
    assert!(mixed > ROOMS / 10 && matches > ROOMS / 50 && turns > ROOMS / 10, "too few to tell");
}

#[test]
fn the_simulation_fails_a_room_that_is_broken() {
    let loses_moves: Handle = |room, mut event, now, out| {
        if let Event::Batch(_, batch @ Batch { number: 5, .. }) = &mut event {
            batch.moves.clear();
        }
        sound(room, event, now, out);
    };
    let never_times_out: Handle = |room, event, now, out| {
        if !matches!(event, Event::Tick) {
            sound(room, event, now, out);
        }
    };
    let ends_a_race_at_a_drop: Handle = |room, event, now, out| match event {
        Event::Disconnected(player) => sound(room, Event::Left(player), now, out),
        event => sound(room, event, now, out),
    };
    let keeps_the_result_from_one: Handle = |room, event, now, out| {
        sound(room, event, now, out);
        let is_over = room.phase() == Phase::Lobby && !room.view().racers.is_empty();
        out.retain(|delivery| !is_over || delivery.to != Recipient::Member(id(2)));
    };
    let starves_watchers: Handle = |room, event, now, out| {
        sound(room, event, now, out);
        out.retain(|d| d.to != Recipient::Watchers || matches!(d.message, ServerMessage::Room(_)));
    };
    let forgets_wins_at_a_drop: Handle = |room, event, now, out| {
        if matches!(event, Event::Disconnected(_)) {
            room.tally = Default::default();
        }
        sound(room, event, now, out);
    };
    let skips_a_turn: Handle = |room, event, now, out| {
        sound(room, event, now, out);
        if room.finish.is_some() {
            room.pass_pick();
        }
    };
    let judges_the_rooms_chart: Handle = |room, mut event, now, out| {
        if let Event::Charted(_, made) = &mut event {
            made.course = room.selection().course.clone();
        }
        sound(room, event, now, out);
    };
    for (broken, rule) in [
        (forgets_wins_at_a_drop, "the tally differs from a recount"),
        (skips_a_turn, "the pick went out of turn"),
        (judges_the_rooms_chart, "a drop ended a race"),
        (loses_moves, "a score differs from its replay's"),
        (never_times_out, "the room did not end"),
        (ends_a_race_at_a_drop, "a drop ended a race"),
        (keeps_the_result_from_one, "members see different results"),
        (starves_watchers, "a watcher's standings are wrong"),
    ] {
        assert!(
            (0..200).any(|seed| simulate(seed, broken).err() == Some(rule)),
            "never found that {rule}"
        );
    }
}
