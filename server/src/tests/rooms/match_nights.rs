//! Own charts, the queue, bots and an absent host, through the routes and sockets.

use pulsegrid_shared::LaneCount;
use pulsegrid_shared::run::Modifiers;

use super::*;

const EASY: ChartChoice = ChartChoice { difficulty: Difficulty::ALL[0], lanes: LaneCount::FOUR };

async fn in_room(player: &Caller, room: &RoomAddress) -> Ticket {
    player.ticket(Pick::Room { code: room.code }).await
}

async fn choose(socket: &mut Socket, choice: ChartChoice) {
    socket.send(ClientMessage::Chart(Some(choice))).await;
    socket.view(|view| view.members.iter().any(|member| member.chart == Some(choice))).await;
}

async fn stream(socket: &mut Socket, ticket: &Ticket, run: &Submission) {
    socket.send_batches(&batches_of(&ticket.course, &run.play.moves).unwrap()).await;
}

#[tokio::test]
async fn a_beginner_beats_an_expert_on_their_own_chart_and_each_run_ranks_on_its_own_leaderboard() {
    let server = TestServer::start().await;
    let (ann, bob) = (server.person("Ann").await, server.person("Bob").await);
    let room = ann.open_room(short_song()).await;
    let (mut host, mut guest) = (Socket::join(&ann, &room).await, Socket::join(&bob, &room).await);
    choose(&mut guest, EASY).await;
    let tickets = [in_room(&ann, &room).await, in_room(&bob, &room).await];
    let runs = [run_of(&tickets[0], 700), run_of(&tickets[1], 950)];
    start_race([&mut host, &mut guest]).await;
    server.pass(SONG_TIME);
    stream(&mut host, &tickets[0], &runs[0]).await;
    stream(&mut guest, &tickets[1], &runs[1]).await;
    let view = host.view(|view| view.result.is_some()).await;
    assert_eq!((view.wins(ann.id()), view.wins(bob.id())), (0, 1));

    for ((player, ticket), run) in [&ann, &bob].into_iter().zip(&tickets).zip(&runs) {
        player.submit(run).await.ok::<Verdict>();
        let entries = player.leaderboard(ticket.summary.leaderboard_id, "").await.entries;
        assert!(
            entries
                .iter()
                .map(|it| (it.player_id, it.score))
                .eq([(player.id(), run.claimed_score)])
        );
    }
    let result: RaceResult = ann.get(&format!("/races/{}", view.result.unwrap())).await.ok();
    let own = OwnChart { choice: EASY, leaderboard_id: tickets[1].summary.leaderboard_id };
    assert!(result.places.iter().map(|placing| placing.chart).eq([Some(own), None]));
    let page = server.stranger.page(&result.page).await.1;
    assert!(page.contains("Easy · 4 lanes") && page.contains("Expert · 8 lanes"), "{page}");
    assert!(page.contains(&own.leaderboard_id.to_string()));
    let page = server.stranger.page(&format!("/players/{}", bob.id())).await.1;
    assert!(page.contains("Easy · 4 lanes") && !page.contains("Expert"), "{page}");
}

#[tokio::test]
async fn an_own_chart_is_the_one_that_a_player_alone_would_get_even_of_the_hosts_file() {
    let server = TestServer::start().await;
    let (ann, bob) = (server.person("Ann").await, server.person("Bob").await);
    let file = ann.upload("?keep=true", &wav(0.5)).await.ok::<Song>().id;
    let modifiers = Modifiers::new(130.try_into().unwrap(), true).unwrap();
    let of_file = |difficulty, lanes| {
        let (seed, beat) = (Seed(7), Default::default());
        Pick::Song { song: file, difficulty, lanes, seed, beat, modifiers }
    };
    let daily = |difficulty, lanes| Pick::Daily { difficulty, lanes };
    for pick in [&of_file as &dyn Fn(Difficulty, LaneCount) -> Pick, &daily] {
        let room = ann.open_room(pick(Difficulty::ALL[3], LaneCount::EIGHT)).await;
        let mut guest = Socket::join(&bob, &room).await;
        choose(&mut guest, EASY).await;
        let alone = ann.ticket(pick(EASY.difficulty, EASY.lanes)).await.summary;
        let raced = in_room(&bob, &room).await.summary;
        assert_eq!((raced.id, raced.leaderboard_id), (alone.id, alone.leaderboard_id));
    }
}

#[tokio::test]
async fn a_guests_queued_puzzle_race_follows_the_hosts_song_and_gets_boards_of_its_own() {
    let server = TestServer::start().await;
    let (ann, bob) = (server.person("Ann").await, server.person("Bob").await);
    let room = ann.open_room(short_song()).await;
    let (mut host, mut guest) = (Socket::join(&ann, &room).await, Socket::join(&bob, &room).await);
    let path = format!("/rooms/{}/course?queued=true", room.code);
    bob.call("PUT", &path, &Pick::PuzzleRace).await.assert_refused(403, ErrorCode::Forbidden);
    let rules = MatchRules { pick_passes: true, ..MatchRules::default() };
    host.send(ClientMessage::Order(Order::Rules(rules))).await;
    guest.view(|view| view.rules == rules).await;
    assert_eq!(bob.call("PUT", &path, &Pick::PuzzleRace).await.status, 204);

    start_race([&mut host, &mut guest]).await;
    server.pass(SONG_TIME);
    host.send(ClientMessage::GiveUp).await;
    guest.send(ClientMessage::GiveUp).await;
    let next = guest.view(|view| view.result.is_some()).await;
    assert!(next.fresh && next.raced.is_some() && next.queue.is_empty());
    assert_eq!(next.turn, Some(Turn { player: bob.id(), has_picked: true }));
    start_race([&mut host, &mut guest]).await;
    assert_ne!(in_room(&bob, &room).await.summary.id, next.course.id);
}

#[tokio::test]
async fn a_bot_outlasts_its_hosts_connection_is_in_the_result_and_has_no_account() {
    let server = TestServer::start().await;
    let ann = server.person("Ann").await;
    let room = ann.open_room(short_song()).await;
    let mut first = Socket::join(&ann, &room).await;
    first.send(ClientMessage::Order(Order::AddBot { strength: BotStrength::ALL[6] })).await;
    first.view(|view| view.members.len() == 2).await;
    drop(first);

    let mut host = Socket::join(&ann, &room).await;
    host.send(ClientMessage::Ready { ready: true }).await;
    host.send(ClientMessage::Loaded).await;
    host.view(|view| matches!(view.phase, Phase::Racing { .. })).await;
    let ticket = in_room(&ann, &room).await;
    server.pass(SONG_TIME);
    stream(&mut host, &ticket, &run_of(&ticket, 300)).await;
    let race = host.view(|view| view.result.is_some()).await.result.unwrap();
    let result: RaceResult = ann.get(&format!("/races/{race}")).await.ok();
    let places = result.places.iter().map(|it| (it.player.name.as_str(), it.deleted));
    assert!(places.eq([("Turbo", true), ("Ann", false)]));
    let accounts = sqlx::query_scalar::<_, i64>("SELECT COUNT(*) FROM players");
    assert_eq!(accounts.fetch_one(&mut server.database().await).await.unwrap(), 1);
}

#[tokio::test]
async fn an_invite_works_a_quarter_of_an_hour_after_its_host_switched_away() {
    let server = TestServer::start().await;
    let (ann, bob) = (server.person("Ann").await, server.person("Bob").await);
    let room = ann.open_room(short_song()).await;
    drop(Socket::join(&ann, &room).await);
    let live = crate::rooms::find(&server.app.rooms, room.code, ann.id()).await.ok().unwrap();
    let left_at = server.now();
    let has_lost_seat = async || {
        server.pass(Millis(1000));
        live.next_race(ann.id()).is_err()
    };
    until(has_lost_seat).await;
    server.pass_until(left_at + (HOST_ABSENCE - Millis(1000)));
    assert_eq!(bob.get(&format!("/rooms/{}", room.code)).await.ok::<RoomAddress>(), room);
    let mut guest = Socket::join(&bob, &room).await;
    guest.view(|view| view.host == Some(bob.id()) && view.host_away_until.is_some()).await;
    let _host = Socket::join(&ann, &room).await;
    let is_whole = |view: &RoomView| view.members.iter().filter(|it| it.connected).count() == 2;
    assert_eq!(guest.view(is_whole).await.host, Some(ann.id()));
}

#[tokio::test]
async fn an_overlay_shows_nothing_of_a_private_room_and_is_the_same_as_for_no_room() {
    let server = TestServer::start().await;
    let room = server.person("Ann").await.open_room(short_song()).await;
    let private = server.stranger.page(&format!("/live/{}?overlay", room.code)).await;
    assert!(
        private.0 == 200 && private.1.contains("refresh") && private.1.contains("<body></body>")
    );
    assert_eq!(private, server.stranger.page("/live/ZZZZZ?overlay").await);
}
