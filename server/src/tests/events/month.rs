//! A month of dailies and weeklies on two nodes, against a recount that shares no code with the server's.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::net::SocketAddr;

use pulsegrid_shared::run::Content;

use super::*;
use crate::secrets::derive;

const PLAYERS: usize = 200;
/// These play only the opening notes of one song a week, and so tie.
const DABBLERS: usize = 12;
const BANNED: usize = 20;
const DELETED: usize = 21;
const PARDONED: usize = 22;
const LAST_MINUTE: usize = 23;
const TOO_LATE: usize = 24;

/// A run that should count.
struct Played {
    player: usize,
    /// `None` for a daily.
    weekly: Option<EventId>,
    /// The day of its daily, or the last of its weekly.
    day: Date,
    /// Its position in the weekly, or its mode's in the daily.
    course: usize,
    difficulty: Option<usize>,
    score: u64,
    perfect: u64,
}

/// Rank, name, points and division.
type Row = (u32, String, u32, Option<usize>);

struct Month {
    server: TestServer,
    twin: SocketAddr,
    players: Vec<Caller>,
    played: Vec<Played>,
    absent: BTreeSet<usize>,
    draws: u32,
}

impl Month {
    fn draw(&mut self, below: usize) -> usize {
        self.draws += 1;
        u32::from_le_bytes(derive("a month", &self.draws.to_string())) as usize % below
    }

    /// The player, at either node.
    fn caller(&mut self, player: usize) -> Caller {
        let address = [self.server.stranger.address, self.twin][self.draw(2)];
        Caller { address, ..self.players[player].clone() }
    }

    /// A course of the weekly, or with none of the daily, near the player's usual difficulty.
    fn pick(&mut self, player: usize, weekly: Option<EventId>, course: usize) -> Pick {
        let difficulty = Difficulty::ALL[(player % 5 + self.draw(8) / 7).min(4)];
        let lanes = LaneCount::GENERATED[player % 3];
        match weekly {
            Some(event) => Pick::Event {
                event,
                position: course as u8,
                difficulty: Some(difficulty),
                lanes,
                practice: false,
            },
            None => Pick::daily(Mode::ALL[course], difficulty, lanes),
        }
    }

    /// Plays a ticket and, if `should_count`, notes the run for the recount.
    async fn finish(
        &mut self,
        player: usize,
        ticket: &Ticket,
        at: (Option<EventId>, Date, usize),
        should_count: bool,
    ) {
        let (skill, zero) = (Skill::per_mille(500 + self.draw(480) as u16), self.server.now());
        let mut run = submission(ticket, ticket.course.autoplay(skill, Seed(self.draws)));
        let perfect = match ticket.course.content() {
            Content::Rhythm(_) => {
                if player < DABBLERS {
                    run = opening_notes(ticket, 2);
                }
                self.server.pass(ticket.course.longest_run());
                1_000_000
            }
            Content::Puzzle(set) => {
                let Some(end) = checkpoints(ticket, &run).first().map(|first| first.at) else {
                    return;
                };
                run = submission(
                    ticket,
                    run.play.moves.into_iter().filter(|it| it.at <= end).collect(),
                );
                set.boards()
                    .iter()
                    .map(|board| 8000 + 2000 * u64::from(board.level().number()))
                    .sum()
            }
        };
        let caller = self.caller(player);
        let verdict = self.server.play_out(&caller, ticket, &run, zero).await;
        assert_eq!(verdict.unranked.is_none(), should_count, "{verdict:?}");
        if should_count {
            let (weekly, day, course) = at;
            let (difficulty, score) =
                (ticket.summary.difficulty.map(Difficulty::index), run.claimed_score.into());
            self.played.push(Played { player, weekly, day, course, difficulty, score, perfect });
        }
    }

    async fn play(
        &mut self,
        player: usize,
        at @ (weekly, _, course): (Option<EventId>, Date, usize),
    ) {
        let pick = self.pick(player, weekly, course);
        let reply = self.caller(player).post("/tickets", &pick).await;
        // They may be out of attempts at it.
        if reply.status != 403 || weekly.is_none() {
            self.finish(player, &reply.ok(), at, true).await;
        }
    }

    /// The standings of a weekly, or with none of the season, which is February's.
    fn recount(&self, weekly: Option<EventId>, division: Option<usize>) -> Vec<Row> {
        let mut best = BTreeMap::new();
        for run in self.played.iter().filter(|run| !self.absent.contains(&run.player)) {
            let worth = match (weekly, run.weekly) {
                (Some(_), _) if weekly == run.weekly => 1_000_000,
                (None, None) if run.day.month() == 2 => 10_000,
                (None, Some(_)) if run.day.month() == 2 => 20_000,
                _ => continue,
            };
            let tenths = run.difficulty.map_or(10, |difficulty| 6 + difficulty as u64);
            let new = (run.score * worth * tenths / 10 / run.perfect, Reverse(run.difficulty));
            let held = best.entry((run.player, run.weekly, run.day, run.course)).or_insert(new);
            *held = new.max(*held);
        }
        let mut totals = BTreeMap::<usize, (u64, Option<usize>)>::new();
        for ((player, ..), (points, Reverse(difficulty))) in best {
            let total = totals.entry(player).or_default();
            *total = (total.0 + points, total.1.max(difficulty));
        }
        totals.retain(|_, total| division.is_none() || total.1 == division);
        let row = |(player, &(points, division)): (&usize, &(u64, Option<usize>))| {
            let above = totals.values().filter(|other| other.0 > points).count();
            (above as u32 + 1, format!("Pilot {player}"), points as u32, division)
        };
        totals.iter().map(row).collect::<BTreeSet<_>>().into_iter().collect()
    }

    /// Reads them all, in small pages from both nodes.
    async fn served(&mut self, event: EventId, division: Option<usize>) -> Vec<Row> {
        let first =
            format!("?limit=7{}", division.map_or(String::new(), |it| format!("&division={it}")));
        let (mut rows, mut query) = (Vec::new(), Some(first.clone()));
        while let Some(next) = query {
            let page = self.caller(0).standings(event, &next).await;
            let row = |it: StandingsEntry| {
                (it.rank, it.name.to_string(), it.points, it.division.map(Difficulty::index))
            };
            rows.extend(page.entries.into_iter().map(row));
            query = page.next.map(|cursor| format!("{first}&after={cursor}"));
        }
        assert!(rows.is_sorted_by_key(|row| row.0));
        rows.sort();
        rows
    }
}

#[tokio::test]
#[ignore = "plays some 3,000 runs"]
async fn a_month_of_dailies_and_weeklies_on_two_nodes_equals_an_independent_recount() {
    let server = TestServer::start().await;
    let (twin, mut players) = (server.twin().await, Vec::new());
    for player in 0..PLAYERS {
        players.push(server.person(&format!("Pilot {player}")).await);
    }
    let mut month =
        Month { server, twin, players, played: Vec::new(), absent: BTreeSet::new(), draws: 0 };
    let (first, mut weeklies) = (Date::of(START).plus_days(1), BTreeSet::new());
    for day in (0..30).map(|index| first.plus_days(index)) {
        month.server.pass_until(day.start() + HOUR + HOUR + HOUR);
        let weekly = month.caller(0).events().await.remove(0).id;
        let sunday = day.plus_days(6 - i32::from(day.weekday()));
        weeklies.insert(weekly);
        for player in 0..PLAYERS {
            if player < DABBLERS && day == sunday {
                month.play(player, (Some(weekly), sunday, 0)).await;
            }
            if player < DABBLERS || month.absent.contains(&player) {
                continue;
            }
            // The players that things happen to are regulars, so that it shows.
            let odds = if (BANNED..=PARDONED).contains(&player) { 1 } else { 5 };
            if month.draw(odds) == 0 {
                let mode = month.draw(4) / 3;
                month.play(player, (None, day, mode)).await;
            }
            if month.draw(odds) == 0 && ![LAST_MINUTE, TOO_LATE].contains(&player) {
                let course = month.draw(4);
                month.play(player, (Some(weekly), sunday, course)).await;
            }
        }

        let operator = month.server.operator().await;
        let mut set_banned = async |player: usize, is_banned| {
            operator.set_banned(&format!("Pilot {player}"), is_banned).await.unwrap();
            if is_banned { month.absent.insert(player) } else { month.absent.remove(&player) }
        };
        match day.day() {
            11 => assert!(set_banned(BANNED, true).await && set_banned(PARDONED, true).await),
            19 => assert!(set_banned(PARDONED, false).await),
            24 => {
                let reply = month.caller(DELETED).post("/accounts/me/delete", &json!({})).await;
                assert!(reply.status == 204 && month.absent.insert(DELETED));
            }
            _ => {}
        }
        operator.close().await;
        if day.day() % 6 == 0 {
            let mut players: Vec<_> = month.players.iter_mut().collect();
            month.server = month.server.restart_after(Millis::from_seconds(90), &mut players).await;
            month.twin = month.server.twin().await;
        }

        // Runs that begin in the day's last second, and end in the next day.
        month.server.pass_until(day.plus_days(1).start() + Millis(-1000));
        let mut tickets = Vec::new();
        let last_runs =
            [(LAST_MINUTE, None), (LAST_MINUTE, Some(weekly)), (TOO_LATE, Some(weekly))];
        for (player, weekly) in last_runs.into_iter().take(if day == sunday { 3 } else { 1 }) {
            let pick = month.pick(player, weekly, 0);
            tickets.push((player, weekly, month.caller(player).ticket(pick).await));
        }
        for (player, weekly, ticket) in tickets {
            month.server.pass(if player == TOO_LATE { HOUR } else { Millis::ZERO });
            month.finish(player, &ticket, (weekly, day, 0), player != TOO_LATE).await;
        }
    }

    month.server.pass(DAY + DAY);
    month.server.recounted().await;
    let events = month.caller(0).events().await;
    let season = events.iter().find(|event| event.name == "February 2031 season").unwrap();
    assert_eq!((season.phase, season.entrants, weeklies.len()), (EventPhase::Over, 198, 5));
    assert!(month.played.len() > 2000, "{}", month.played.len());
    for weekly in weeklies.into_iter().map(Some).chain([None]) {
        let id = weekly.unwrap_or(season.id);
        for division in (0..5).map(Some).chain([None]) {
            assert_eq!(
                month.served(id, division).await,
                month.recount(weekly, division),
                "{division:?}"
            );
        }
        let everyone = month.recount(weekly, None);
        assert!(everyone.windows(2).any(|pair| pair[0].0 == pair[1].0), "nobody tied");
        let winner = month
            .players
            .iter()
            .find(|it| it.account.as_ref().unwrap().player.name.as_str() == everyone[0].1);
        let name = &events.iter().find(|event| event.id == id).unwrap().name;
        assert!(
            month
                .server
                .stranger
                .awards(winner.unwrap())
                .await
                .contains(&format!("{name}: Winner"))
        );
    }
}
