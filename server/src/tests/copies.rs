//! Runs made from another's moves, and who owns those.

use pulsegrid_shared::race::batches_of;
use pulsegrid_shared::run::{Content, Judgment, Move};
use pulsegrid_shared::{RunId, rhythm};

use super::socket::{Socket, start_race};
use super::*;

const LENGTH: Millis = Millis::from_seconds(50);

fn song() -> Pick {
    pick(composed(3, 45))
}

/// The same moves, with every tenth press moved by a millisecond or two.
pub(super) fn nudged(ticket: &Ticket, moves: &[Move]) -> Submission {
    let mut moves = moves.to_vec();
    let is_press = |next: &&mut Move| {
        matches!(next.action, pulsegrid_shared::run::Action::Rhythm(rhythm::Action::Down(_)))
    };
    let presses = moves.iter_mut().filter(is_press).step_by(10);
    presses.zip([2, -1, 1, -2].into_iter().cycle()).for_each(|(next, by)| next.at += Millis(by));
    moves.sort_by_key(|next| next.at);
    submission(ticket, moves)
}

async fn unranked(server: &TestServer, run: RunId) -> Option<Unranked> {
    server.stranger.get(&format!("/runs/{run}")).await.ok::<RunSummary>().unranked
}

async fn ranked_names(server: &TestServer, verdict: &Verdict) -> Vec<String> {
    let entries = server.stranger.leaderboard(verdict.leaderboard_id, "").await.entries;
    entries.iter().map(|entry| entry.name.to_string()).collect()
}

#[tokio::test]
async fn a_nudged_copy_does_not_rank_until_the_operator_restores_it_and_another_players_run_does() {
    let server = TestServer::start().await;
    let (ann, bob) = (server.person("Ann").await, server.person("Bob").await);
    let (own, other) = (bob.ticket(song()).await, bob.ticket(song()).await);
    let source = server.play_pick(&ann, song(), 900).await;
    let copy: Verdict = bob.submit(&nudged(&own, &run_of(&own, 900).play.moves)).await.ok();
    assert_eq!(copy.unranked, Some(Unranked::Copied));
    assert_eq!(ranked_names(&server, &source).await, ["Ann"]);

    let operator = server.operator().await;
    operator.restore_score(copy.run_id).await.unwrap();
    assert_eq!(ranked_names(&server, &source).await.len(), 2);
    let mut honest = submission(&other, other.course.autoplay(Skill::per_mille(900), Seed(1)));
    honest.play.aids.insert(pulsegrid_shared::run::Aid::Pause);
    let paused: Verdict = bob.submit(&honest).await.ok();
    let said = operator.restore_score(paused.run_id).await.unwrap_err().to_string();
    assert!(said.contains("pause"), "{said}");

    let cat = server.person("Cat").await;
    let ticket = cat.ticket(song()).await;
    server.pass(LENGTH);
    let honest = submission(&ticket, ticket.course.autoplay(Skill::per_mille(900), Seed(2)));
    assert_eq!(cat.submit(&honest).await.ok::<Verdict>().unranked, None);
}

#[tokio::test]
async fn of_near_copies_sent_at_once_exactly_one_ranks() {
    let server = TestServer::start().await;
    let mut runs = Vec::new();
    for index in 0..8 {
        let player = server.person(&format!("Twin {index}")).await;
        let ticket = player.ticket(song()).await;
        let mut moves = run_of(&ticket, 900).play.moves;
        let presses = moves.len() / 20;
        moves[..presses * index].iter_mut().step_by(19).for_each(|next| next.at += Millis(-1));
        moves.sort_by_key(|next| next.at);
        runs.push((player, submission(&ticket, moves)));
    }
    server.pass(LENGTH);
    let sent = runs.iter().map(|(player, run)| player.submit(run));
    let replies = futures_util::future::join_all(sent).await;
    assert_eq!(replies.iter().filter(|reply| reply.ok::<Verdict>().unranked.is_none()).count(), 1);
}

/// A listed race of [`song`] that has just begun.
struct Race {
    server: TestServer,
    players: [Caller; 2],
    tickets: [Ticket; 2],
    sockets: [Socket; 2],
    watcher: Socket,
}

impl Race {
    async fn start(server: TestServer) -> Self {
        let players = [server.person("Ann").await, server.person("Bob").await];
        let room: RoomAddress = players[0].post("/rooms?listed=true", &song()).await.ok();
        let mut sockets =
            [Socket::join(&players[0], &room).await, Socket::join(&players[1], &room).await];
        let in_room = Pick::Room { code: room.code };
        let tickets = [players[0].ticket(in_room).await, players[1].ticket(in_room).await];
        start_race(sockets.each_mut()).await;
        let watcher = Socket::watch(&server.stranger, &room).await.unwrap();
        Self { server, players, tickets, sockets, watcher }
    }

    /// Streams a racer's run a second after the last, and returns what a watcher heard of it.
    async fn stream(&mut self, racer: usize, run: &Submission) -> Vec<Judgment> {
        self.server.pass(Millis(1000));
        let batches = batches_of(&self.tickets[racer].course, &run.play.moves).unwrap();
        self.sockets[racer].send_batches(&batches).await;
        self.sockets[racer].catch_up().await;
        let judgments = |heard| match heard {
            ServerMessage::Progress { judgments, .. } => judgments,
            _ => Vec::new(),
        };
        self.watcher.catch_up().await.into_iter().flat_map(judgments).collect()
    }
}

/// The presses that earn these judgments.
fn rebuilt(ticket: &Ticket, judgments: &[Judgment]) -> Vec<Move> {
    let Content::Rhythm(chart) = ticket.course.content() else { panic!("not a chart") };
    let (mut notes, mut moves) = (chart.notes().to_vec(), Vec::new());
    for &judgment in judgments {
        let (lane, error) = match judgment {
            Judgment::Rhythm(rhythm::Judgment::Hit { lane, error, .. }) => (lane, Some(error)),
            Judgment::Rhythm(rhythm::Judgment::Miss { lane }) => (lane, None),
            _ => continue,
        };
        let note = notes.remove(notes.iter().position(|note| note.lane == lane).unwrap());
        let action = rhythm::Action::Down(lane).into();
        moves.extend(error.map(|error| Move { at: note.time + error, action }));
    }
    moves
}

#[tokio::test]
async fn a_racer_owns_the_moves_that_a_watcher_rebuilds_and_submits_first() {
    for is_nudged in [false, true] {
        let mut race = Race::start(TestServer::start().await).await;
        let mut eve = race.server.person("Eve").await;
        let ticket = eve.ticket(song()).await;
        race.server.pass(LENGTH);
        let run = run_of(&race.tickets[0], 900);
        let moves = rebuilt(&ticket, &race.stream(0, &run).await);
        race.server.pass(Millis(1));
        let stolen = if is_nudged { nudged(&ticket, &moves) } else { submission(&ticket, moves) };
        let stolen: Verdict = eve.submit(&stolen).await.ok();

        // What the room saw outlasts the room.
        let Race { server, players: [mut ann, _], .. } = race;
        let server = server.restart(&mut [&mut ann, &mut eve]).await;
        let own: Verdict = ann.submit(&run).await.ok();
        assert_eq!((own.unranked, own.total), (None, 1));
        assert_eq!(unranked(&server, stolen.run_id).await, Some(Unranked::Copied));
        assert_eq!(ranked_names(&server, &own).await, ["Ann"]);
    }
}

#[tokio::test]
async fn a_rival_who_echoes_a_racer_is_the_copy_whoever_submits_first() {
    for order in [[0, 1], [1, 0]] {
        let mut race = Race::start(TestServer::start().await).await;
        race.server.pass(LENGTH);
        let run = run_of(&race.tickets[0], 900);
        let runs = [run.clone(), nudged(&race.tickets[1], &run.play.moves)];
        race.stream(0, &runs[0]).await;
        race.stream(1, &runs[1]).await;
        let mut verdicts = Vec::new();
        for racer in order {
            race.server.pass(Millis(1000));
            verdicts.push(race.players[racer].submit(&runs[racer]).await.ok::<Verdict>());
        }
        assert_eq!(ranked_names(&race.server, &verdicts[0]).await, ["Ann"], "{order:?}");
    }
}

#[tokio::test]
async fn racing_an_earlier_run_again_or_holding_a_races_ticket_does_not_take_it_from_its_player() {
    let server = TestServer::start().await;
    let cat = server.person("Cat").await;
    let earlier = server.play_pick(&cat, song(), 900).await;
    let mut race = Race::start(server).await;
    let later = race.server.play_pick(&cat, song(), 700).await;
    race.server.pass(Millis(5000));
    let copies = [run_of(&race.tickets[0], 900), run_of(&race.tickets[1], 700)];
    race.stream(0, &copies[0]).await;
    for (player, copy) in race.players.iter().zip(&copies) {
        assert_eq!(player.submit(copy).await.ok::<Verdict>().unranked, Some(Unranked::Copied));
    }
    for source in [earlier, later] {
        assert_eq!(unranked(&race.server, source.run_id).await, None);
    }
}
