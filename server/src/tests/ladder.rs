//! The puzzle ladder, and the checkpoints that every ranked puzzle run sends.

use pulsegrid_shared::TicketId;
use pulsegrid_shared::protocol::limits::{CHECKPOINT_WINDOW, CHECKPOINTS, TICKET_LIFE};
use pulsegrid_shared::puzzle::{self, NodeId};
use pulsegrid_shared::run::{Aid, Content, Move, MovesHash, Replay, Tally};

use super::*;

/// How long after its ticket the game starts a run.
const LEAD_IN: Millis = Millis(1000);

/// A ladder run of one level, not yet sent.
struct Climb {
    server: TestServer,
    ann: Caller,
    ticket: Ticket,
    run: Submission,
    due: Checkpoint,
}

impl Climb {
    /// The player looks at the board for 15 s first, so that a checkpoint can be early too.
    async fn new() -> Self {
        let server = TestServer::start().await;
        let ann = server.person("Ann").await;
        let ticket = ann.ticket(Pick::Ladder).await;
        let mut run = run_of_levels(&ticket, 1000, 1);
        run.play.moves.iter_mut().for_each(|next| next.at += Millis::from_seconds(15));
        let due = checkpoints(&ticket, &run)[0];
        Self { server, ann, ticket, run, due }
    }

    async fn send(&self, checkpoint: Checkpoint, lateness: Millis) {
        self.server.pass_until(START + self.due.at + lateness);
        assert_eq!(self.ann.checkpoint(&self.ticket, checkpoint).await.status, 204);
    }

    /// Submits the run an hour later.
    async fn unranked(&self) -> Option<Unranked> {
        self.server.pass(Millis::from_seconds(3600));
        let verdict: Verdict = self.ann.submit(&self.run).await.ok();
        let total = self.ann.leaderboard(ladder_leaderboard(), "").await.total;
        assert_eq!(total, u32::from(verdict.unranked.is_none()));
        verdict.unranked
    }
}

#[tokio::test]
async fn each_ticket_has_fresh_boards_and_all_rank_together() {
    let server = TestServer::start().await;
    assert_eq!(server.stranger.leaderboard(ladder_leaderboard(), "").await.total, 0);
    let (mut courses, mut scores) = (Vec::new(), Vec::new());
    for (name, levels) in [("Ann", 30), ("Bob", 2)] {
        let player = server.person(name).await;
        let ticket = player.ticket(Pick::Ladder).await;
        let Content::Puzzle(set) = ticket.course.content() else { panic!("not a puzzle") };
        assert!(set.boards().iter().map(|board| board.level().number()).eq(1..=30));
        assert_eq!(ticket.summary.id, ticket.course.id());
        let run = run_of_levels(&ticket, 1000, levels);
        let verdict = server.play_out(&player, &ticket, &run, server.now() + LEAD_IN).await;
        assert_eq!((verdict.unranked, verdict.leaderboard_id), (None, ladder_leaderboard()));
        let file = server.stranger.get(&format!("/runs/{}/replay", verdict.run_id)).await.body;
        assert_eq!(Replay::from_bytes(&file).unwrap().verify().unwrap().score, verdict.score);
        courses.push(ticket.course);
        scores.push(run.claimed_score);
    }
    assert_ne!(courses[0], courses[1]);
    let entries = server.stranger.leaderboard(ladder_leaderboard(), "").await.entries;
    assert!(entries.iter().map(|entry| entry.score).eq(scores));
}

#[tokio::test]
async fn a_run_given_up_in_mid_level_ranks_at_once_with_the_levels_before() {
    let server = TestServer::start().await;
    let ann = server.person("Ann").await;
    let ticket = ann.ticket(Pick::Ladder).await;
    let mut run = run_of_levels(&ticket, 1000, 4);
    run.play.moves.pop();
    run.claimed_score = run_of_levels(&ticket, 1000, 3).claimed_score;
    let verdict = server.play_out(&ann, &ticket, &run, START).await;
    assert!(matches!(verdict.tally, Tally::Puzzle(puzzle::Tally { completed: 3, .. })));
    assert_eq!((verdict.unranked, verdict.corrected), (None, false));
    assert_eq!(verdict.entry.unwrap().score, run.claimed_score);
}

#[tokio::test]
async fn a_checkpoint_may_be_ten_seconds_early_or_late_and_no_more() {
    let (edge, past) = (CHECKPOINT_WINDOW.0, CHECKPOINT_WINDOW.0 + 1);
    let late = Some(Unranked::Late);
    for (lateness, unranked) in [(-past, late), (-edge, None), (edge, None), (past, late)] {
        let climb = Climb::new().await;
        climb.send(climb.due, Millis(lateness)).await;
        assert_eq!(climb.unranked().await, unranked, "{lateness} ms");
    }
}

#[tokio::test]
async fn a_checkpoint_that_differs_from_the_moves_makes_the_run_late_and_cannot_be_replaced() {
    let changes: [fn(Checkpoint) -> Checkpoint; 2] = [
        |due| Checkpoint { hash: MovesHash([7; 16]), ..due },
        |due| Checkpoint { at: due.at + Millis(1), ..due },
    ];
    for change in changes {
        let climb = Climb::new().await;
        climb.send(change(climb.due), Millis::ZERO).await;
        climb.send(climb.due, Millis::ZERO).await;
        assert_eq!(climb.unranked().await, Some(Unranked::Late));
    }
}

#[tokio::test]
async fn the_first_checkpoint_stands_through_a_late_repeat_a_rival_and_a_restart() {
    let mut climb = Climb::new().await;
    climb.send(climb.due, Millis::ZERO).await;
    climb.send(climb.due, Millis::from_seconds(60)).await;
    climb.send(Checkpoint { at: Millis(1), ..climb.due }, Millis::from_seconds(60)).await;
    climb.server = climb.server.restart(&mut [&mut climb.ann]).await;
    assert_eq!(climb.unranked().await, None);
}

#[tokio::test]
async fn a_run_ranks_as_far_as_its_last_board_that_arrived_on_time() {
    let server = TestServer::start().await;
    let ann = server.person("Ann").await;
    for (is_on_time, counted) in
        [([true, true, false], 2), ([true, false, false], 1), ([true, false, true], 3)]
    {
        let (ticket, zero) = (ann.ticket(Pick::Ladder).await, server.now());
        let run = run_of_levels(&ticket, 1000, 3);
        let (timely, late): (Vec<_>, Vec<_>) = checkpoints(&ticket, &run)
            .into_iter()
            .partition(|due| is_on_time[usize::from(due.index)]);
        for checkpoint in timely {
            server.pass_until(zero + checkpoint.at);
            ann.checkpoint(&ticket, checkpoint).await;
        }
        server.pass(Millis::from_seconds(60));
        for checkpoint in late {
            assert_eq!(ann.checkpoint(&ticket, checkpoint).await.status, 204);
        }
        let so_far = ann.get(&format!("/tickets/{}/checkpoints", ticket.id)).await;
        assert_eq!(so_far.ok::<Counted>().boards, counted);

        let verdict: Verdict = ann.submit(&run).await.ok();
        let earned = run_of_levels(&ticket, 1000, counted as usize).claimed_score;
        assert_eq!(
            (verdict.unranked, verdict.score, verdict.late_boards),
            (None, earned, 3 - counted)
        );
        assert_eq!(ann.submit(&run).await.ok::<Verdict>(), verdict);
        let file = ann.get(&format!("/runs/{}/replay", verdict.run_id)).await.body;
        assert_eq!(Replay::from_bytes(&file).unwrap().verify().unwrap().score, earned);
    }
}

#[tokio::test]
async fn no_board_counts_after_one_whose_checkpoint_never_came() {
    let server = TestServer::start().await;
    let ann = server.person("Ann").await;
    for (missing, expected) in [(0, (Some(Unranked::Late), 0)), (1, (None, 2)), (2, (None, 1))] {
        let (ticket, zero) = (ann.ticket(Pick::Ladder).await, server.now());
        let run = run_of_levels(&ticket, 1000, 3);
        for checkpoint in checkpoints(&ticket, &run) {
            server.pass_until(zero + checkpoint.at);
            if checkpoint.index != missing {
                assert_eq!(ann.checkpoint(&ticket, checkpoint).await.status, 204);
            }
        }
        let verdict: Verdict = ann.submit(&run).await.ok();
        assert_eq!((verdict.unranked, verdict.late_boards), expected);
    }
}

#[tokio::test]
async fn checkpoints_are_for_the_owner_of_a_live_ticket_and_bounded() {
    let Climb { server, ann, ticket, due, .. } = Climb::new().await;
    let bob = server.person("Bob").await;
    bob.checkpoint(&ticket, due).await.assert_refused(403, ErrorCode::Forbidden);
    let unknown = Ticket { id: TicketId([1; 16]), ..ticket.clone() };
    ann.checkpoint(&unknown, due).await.assert_refused(404, ErrorCode::NotFound);
    let numbered = |index: usize| Checkpoint { index: index as u16, ..due };
    assert_eq!(ann.checkpoint(&ticket, numbered(CHECKPOINTS - 1)).await.status, 204);
    ann.checkpoint(&ticket, numbered(CHECKPOINTS)).await.assert_refused(413, ErrorCode::TooLarge);
    let (path, body) = (format!("/tickets/{}/checkpoints", ticket.id), json!({"index": 0}));
    ann.post(&path, &body).await.assert_refused(400, ErrorCode::Malformed);
    server.pass(TICKET_LIFE + Millis(1));
    ann.checkpoint(&ticket, due).await.assert_refused(410, ErrorCode::TicketExpired);
}

#[tokio::test]
async fn hints_haste_and_impossible_moves_count_against_a_puzzle_as_against_a_song() {
    let mut hinted = Climb::new().await;
    hinted.run.play.aids.insert(Aid::Hints);
    hinted.send(hinted.due, Millis::ZERO).await;
    assert_eq!(hinted.unranked().await, Some(Unranked::Aided { aid: Aid::Hints }));

    let hasty = Climb::new().await;
    let mut impossible = hasty.run.clone();
    let action = puzzle::Action::Begin(NodeId(99)).into();
    impossible.play.moves.insert(0, Move { at: Millis(1), action });
    hasty.ann.submit(&impossible).await.assert_refused(422, ErrorCode::BadMoves);
    hasty.send(hasty.due, Millis(-1)).await;
    let verdict: Verdict = hasty.ann.submit(&hasty.run).await.ok();
    assert_eq!(verdict.unranked, Some(Unranked::TooSoon));
}

#[tokio::test]
async fn the_first_rules_ladder_keeps_its_entries_beside_the_new_one() {
    use pulsegrid_shared::protocol::ladder_leaderboard_of;

    let server = TestServer::start().await;
    let (ann, store) = (server.person("Ann").await, &server.app.store);
    let [first, new] = puzzle::Version::ALL.map(ladder_leaderboard_of);
    // As the first release named it.
    assert_eq!(first.to_string(), "37537166853c1914c547fb54860d5a0f");
    let page = async |id| server.stranger.page(&format!("/leaderboards/{id}")).await.1;
    assert!(!page(new).await.contains(&first.to_string()));

    assert!(ann.leaderboard(first, "").await.entries.is_empty());
    let veteran = ann.account.clone().unwrap().player;
    store.fill(first, &[(veteran, 800_000)], 0).await.unwrap();
    server.tidy().await;
    assert_eq!(ann.ticket(Pick::Ladder).await.summary.leaderboard_id, new);
    assert_eq!(ann.leaderboard(first, "").await.entries[0].score, 800_000);
    assert!(ann.leaderboard(new, "").await.entries.is_empty());
    assert!(
        page(first).await.contains("First puzzle ladder")
            && page(new).await.contains(&first.to_string())
    );
}
