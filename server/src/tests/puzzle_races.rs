//! Rooms whose course is a fresh set of boards for each race.

use pulsegrid_shared::Timestamp;
use pulsegrid_shared::protocol::limits::RACE_WINDOW;
use pulsegrid_shared::puzzle;
use pulsegrid_shared::race::batches_of;
use pulsegrid_shared::run::{Content, Judgment};

use super::socket::Socket;
use super::*;

struct Duel {
    server: TestServer,
    room: RoomAddress,
    players: [Caller; 2],
    sockets: [Socket; 2],
}

impl Duel {
    async fn new(pick: Pick) -> Self {
        let server = TestServer::start().await;
        let players = [server.person("Ann").await, server.person("Bob").await];
        let room = players[0].open_room(pick).await;
        let sockets =
            [Socket::join(&players[0], &room).await, Socket::join(&players[1], &room).await];
        Self { server, room, players, sockets }
    }

    async fn ask_ticket(&self, index: usize) -> Reply {
        self.players[index].post("/tickets", &Pick::Room { code: self.room.code }).await
    }

    async fn load(&mut self) -> [Ticket; 2] {
        for socket in &mut self.sockets {
            socket.send(ClientMessage::Ready { ready: true }).await;
        }
        let view = self.view(|view| view.phase == Phase::Loading).await;
        let tickets: [Ticket; 2] = [self.ask_ticket(0).await.ok(), self.ask_ticket(1).await.ok()];
        assert_eq!(tickets[0].course, tickets[1].course);
        assert_eq!((&view.course, view.course.id), (&tickets[0].summary, tickets[0].course.id()));
        tickets
    }

    /// Ends loading, which takes the second player 55 s, and returns run time zero.
    async fn start(&mut self) -> Timestamp {
        self.sockets[0].send(ClientMessage::Loaded).await;
        self.server.pass(Millis::from_seconds(55));
        self.sockets[1].send(ClientMessage::Loaded).await;
        match self.view(|view| view.phase != Phase::Loading).await.phase {
            Phase::Racing { starts_at } => starts_at,
            other => panic!("the room went to {other:?}"),
        }
    }

    async fn view(&mut self, wanted: impl Fn(&RoomView) -> bool) -> RoomView {
        self.sockets[1].view(&wanted).await;
        self.sockets[0].view(&wanted).await
    }

    /// Lets both run out of time on the first board.
    async fn idle(&mut self, ticket: &Ticket, zero: Timestamp) -> RoomView {
        self.server.pass_until(zero + first_limit(ticket));
        for socket in &mut self.sockets {
            socket.send_batches(&[silence_until(first_limit(ticket) + Millis(1))]).await;
        }
        self.view(|view| view.phase == Phase::Lobby).await
    }
}

fn first_limit(ticket: &Ticket) -> Millis {
    let Content::Puzzle(set) = ticket.course.content() else { panic!("not a puzzle") };
    set.boards()[0].time_limit()
}

fn silence_until(until: Millis) -> Batch {
    Batch { number: 1, moves: Vec::new(), until, judgments: Vec::new(), score: 0 }
}

fn statuses(view: &RoomView) -> Vec<RacerStatus> {
    view.racers.iter().map(|racer| racer.status).collect()
}

#[tokio::test]
async fn racers_see_each_other_finish_and_rank_however_slowly_one_loaded() {
    let mut duel = Duel::new(Pick::PuzzleRace).await;
    let tickets = duel.load().await;
    let zero = duel.start().await;
    let runs = [run_of(&tickets[0], 1000), run_of(&tickets[1], 900)];
    let due =
        |index| checkpoints(&tickets[index], &runs[index]).into_iter().map(move |c| (c, index));
    let mut due: Vec<_> = due(0).chain(due(1)).collect();
    due.sort_by_key(|(checkpoint, _)| checkpoint.at);
    assert_eq!(due.len(), 6);
    let stream = |index: usize| {
        let batches = batches_of(&tickets[0].course, &runs[index].play.moves).unwrap();
        batches.into_iter().map(move |batch| (batch, index))
    };
    let mut batches: Vec<_> = stream(0).chain(stream(1)).collect();
    batches.sort_by_key(|(batch, _)| batch.until);
    let (mut due, mut progress) = (due.into_iter().peekable(), [0; 2]);
    for (batch, index) in batches {
        duel.server.pass_until(zero + batch.until);
        while let Some((checkpoint, own)) = due.next_if(|(next, _)| next.at <= batch.until) {
            assert_eq!(duel.players[own].checkpoint(&tickets[own], checkpoint).await.status, 204);
        }
        duel.sockets[index].send(ClientMessage::Batch(batch.clone())).await;
        let (judgments, standing) = loop {
            match duel.sockets[1 - index].next().await {
                Some(ServerMessage::Progress { judgments, standing, .. }) => {
                    break (judgments, standing);
                }
                Some(ServerMessage::Room(_)) => {}
                heard => panic!("{heard:?} for batch {}", batch.number),
            }
        };
        assert_eq!((&judgments, standing.score), (&batch.judgments, batch.score));
        progress[index] = standing.progress;
    }
    assert_eq!(progress, [1000; 2]);
    let result = duel.view(|view| view.phase == Phase::Lobby).await;
    assert_eq!(statuses(&result), [RacerStatus::Finished; 2]);
    for (player, run) in duel.players.iter().zip(&runs) {
        let verdict: Verdict = player.submit(run).await.ok();
        assert_eq!((verdict.unranked, verdict.leaderboard_id), (None, run.course_id.into()));
    }
    let entries = duel.players[0].leaderboard(result.course.leaderboard_id, "").await.entries;
    let raced = result.racers.iter().map(|racer| racer.standing.score);
    assert!(entries.iter().map(|entry| entry.score).eq(raced));
}

#[tokio::test]
async fn every_race_has_new_boards_that_no_lobby_gives_away_and_its_own_start() {
    let mut duel = Duel::new(Pick::PuzzleRace).await;
    let mut seen = vec![duel.view(|_| true).await.course.id];
    for _ in 0..3 {
        duel.sockets[0].send(ClientMessage::Ready { ready: true }).await;
        let lobby = duel.view(|view| view.members[0].state == MemberState::Ready).await;
        assert_eq!(Some(&lobby.course.id), seen.last());
        duel.ask_ticket(0).await.assert_refused(409, ErrorCode::WrongPhase);
        let [ticket, _] = duel.load().await;
        assert!(!seen.contains(&ticket.summary.id));
        seen.push(ticket.summary.id);
        let (zero, run) = (duel.start().await, run_of_levels(&ticket, 1000, 1));
        let verdict = duel.server.play_out(&duel.players[0], &ticket, &run, zero).await;
        assert_eq!(verdict.unranked, None);
        assert_eq!(statuses(&duel.idle(&ticket, zero).await), [RacerStatus::Finished; 2]);
    }
}

#[tokio::test]
async fn boards_shown_for_a_race_that_was_called_off_are_not_used_again() {
    let mut duel = Duel::new(Pick::PuzzleRace).await;
    let [shown, _] = duel.load().await;
    duel.server.pass(Millis::from_seconds(60));
    for socket in &mut duel.sockets {
        assert_eq!(socket.error().await, ErrorCode::TimedOut);
    }
    assert_ne!(duel.load().await[0].course, shown.course);
}

#[tokio::test]
async fn the_host_can_change_between_songs_and_puzzles() {
    let mut duel = Duel::new(short_song()).await;
    let path = format!("/rooms/{}/course", duel.room.code);
    for solo in [Pick::Ladder, Pick::DailyPuzzle] {
        duel.players[0].call("PUT", &path, &solo).await.assert_refused(400, ErrorCode::Malformed);
    }
    assert_eq!(duel.players[0].call("PUT", &path, &Pick::PuzzleRace).await.status, 204);
    duel.sockets[0].send(ClientMessage::Ready { ready: true }).await;
    assert_eq!(
        duel.view(|view| view.members[0].state == MemberState::Ready).await.course.mode,
        Mode::Puzzle
    );
    duel.ask_ticket(1).await.assert_refused(409, ErrorCode::WrongPhase);
    assert_eq!(duel.players[0].call("PUT", &path, &short_song()).await.status, 204);
    assert_eq!(duel.load().await[0].summary.mode, Mode::Rhythm);
}

#[tokio::test]
async fn a_race_is_timed_from_its_start_for_a_later_ticket_too_and_after_a_restart() {
    let mut duel = Duel::new(Pick::PuzzleRace).await;
    let [early, _] = duel.load().await;
    let zero = duel.start().await;
    duel.server.pass_until(zero + RACE_WINDOW + Millis(1));
    let (later, issued): (Ticket, _) = (duel.ask_ticket(1).await.ok(), duel.server.now());
    let Duel { server, players: [mut ann, mut bob], .. } = duel;
    let server = server.restart(&mut [&mut ann, &mut bob]).await;

    let mut slow = run_of_levels(&early, 1000, 1);
    slow.play.moves.iter_mut().for_each(|next| next.at += Millis::from_seconds(11));
    let quick = run_of_levels(&later, 1000, 1);
    assert_eq!(ann.checkpoint(&early, checkpoints(&early, &slow)[0]).await.status, 204);
    assert_eq!(ann.submit(&slow).await.ok::<Verdict>().unranked, None);
    assert_eq!(server.play_out(&bob, &later, &quick, issued).await.unranked, Some(Unranked::Late));
}

#[tokio::test]
async fn another_server_on_the_folder_learns_a_races_start_while_its_room_lives() {
    let mut duel = Duel::new(Pick::PuzzleRace).await;
    let [ticket, _] = duel.load().await;
    let zero = duel.start().await;
    // The start is saved in real time, which the test's clock does not move.
    let races = async || {
        sqlx::query("SELECT 1 FROM races").fetch_all(&mut duel.server.database().await).await
    };
    until(async || !races().await.unwrap().is_empty()).await;
    let elsewhere = Caller { address: duel.server.twin().await, ..duel.players[0].clone() };
    let verdict = duel.server.play_out(&elsewhere, &ticket, &run_of(&ticket, 1000), zero).await;
    assert_eq!(verdict.unranked, None);
}

#[tokio::test]
async fn a_batch_may_pass_the_races_clock_only_if_its_run_is_over_by_then() {
    let mut duel = Duel::new(Pick::PuzzleRace).await;
    let [ticket, _] = duel.load().await;
    let (zero, run) = (duel.start().await, run_of(&ticket, 1000));
    let end = run.play.moves.last().unwrap().at;
    let (early, rest) = run
        .play
        .moves
        .split_at(run.play.moves.partition_point(|next| next.at + Millis(3000) < end));
    for (number, &next) in (1..).zip(early) {
        duel.server.pass_until(zero + next.at);
        duel.sockets[0]
            .send_batches(&[Batch { number, moves: vec![next], ..silence_until(next.at) }])
            .await;
        duel.sockets[0].catch_up().await;
    }
    let whole = [Batch {
        number: early.len() as u32 + 1,
        moves: rest.into(),
        ..silence_until(Millis::MAX)
    }];
    duel.server.pass_until(zero + end + Millis(-2001));
    duel.sockets[0].send_batches(&whole).await;
    assert_eq!(duel.sockets[0].error().await, ErrorCode::TooFast);
    duel.server.pass(Millis(1));
    duel.sockets[0].send_batches(&whole).await;
    let view = duel.view(|view| view.racers[0].status == RacerStatus::Finished).await;
    assert_eq!(view.racers[0].standing.score, run.claimed_score);

    duel.sockets[1].send_batches(&[silence_until(Millis::MAX)]).await;
    assert_eq!(duel.sockets[1].error().await, ErrorCode::TooFast);
    duel.server.pass_until(zero + first_limit(&ticket));
    duel.sockets[1].send_batches(&[silence_until(Millis::MAX)]).await;
    let Some(ServerMessage::Progress { judgments, .. }) = duel.sockets[0].next().await else {
        panic!("no progress");
    };
    assert!(matches!(judgments[..], [Judgment::Puzzle(puzzle::Judgment::TimeOut { .. })]));
    let result = duel.view(|view| view.phase == Phase::Lobby).await;
    assert_eq!(statuses(&result), [RacerStatus::Finished; 2]);
}

#[tokio::test]
async fn a_silent_racer_may_finish_until_thirty_seconds_after_the_longest_run() {
    let mut duel = Duel::new(Pick::PuzzleRace).await;
    let [ticket, _] = duel.load().await;
    let zero = duel.start().await;
    duel.server.pass_until(zero + ticket.course.longest_run() + Millis(29_999));
    duel.sockets[0].send_batches(&[silence_until(Millis::MAX)]).await;
    let view = duel.view(|view| view.racers[0].status == RacerStatus::Finished).await;
    assert_eq!(view.phase, Phase::Racing { starts_at: zero });
    duel.server.pass(Millis(1));
    let result = duel.view(|view| view.phase == Phase::Lobby).await;
    assert_eq!(statuses(&result), [RacerStatus::Finished, RacerStatus::Left]);
}

#[tokio::test]
async fn a_racers_moves_may_be_thirty_seconds_late_and_no_more() {
    let mut duel = Duel::new(Pick::PuzzleRace).await;
    let [ticket, _] = duel.load().await;
    let (zero, first) = (duel.start().await, run_of(&ticket, 1000).play.moves[0]);
    let batch = [Batch { moves: vec![first], ..silence_until(first.at) }];
    duel.server.pass_until(zero + first.at + RACE_WINDOW);
    duel.sockets[0].send_batches(&batch).await;
    assert!(matches!(duel.sockets[1].next().await, Some(ServerMessage::Progress { .. })));
    duel.server.pass(Millis(1));
    duel.sockets[1].send_batches(&batch).await;
    let view = duel.sockets[0].view(|view| view.racers[1].status == RacerStatus::Left).await;
    assert_eq!(view.racers[1].player.id, duel.players[1].id());
    assert_eq!(duel.sockets[1].error().await, ErrorCode::TimedOut);
}

#[tokio::test]
async fn a_racers_checkpoint_may_be_thirty_seconds_late_and_no_more() {
    let mut duel = Duel::new(Pick::PuzzleRace).await;
    let tickets = duel.load().await;
    let zero = duel.start().await;
    for (index, unranked) in [None, Some(Unranked::Late)].into_iter().enumerate() {
        let (ticket, late) = (&tickets[index], RACE_WINDOW + Millis(index as i32));
        let run = run_of_levels(ticket, 1000, 1);
        let verdict = duel.server.play_out(&duel.players[index], ticket, &run, zero + late).await;
        assert_eq!(verdict.unranked, unranked);
    }
}
