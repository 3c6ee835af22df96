//! Any bytes as what a room's sockets say.
//!
//! The first byte picks the mode and the kind of room. Each line after it is a player's digit, a
//! digit for the time that passes first, and a message. An empty message closes the socket.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use pulsegrid_shared::Difficulty;
use pulsegrid_shared::LaneCount;
use pulsegrid_shared::protocol::limits::ROOM_MEMBERS;
use pulsegrid_shared::protocol::{
    Access, Batch, ClientMessage, CourseSummary, League, Phase, Player, RacerStatus, RoomCode,
    ServerMessage,
};
use pulsegrid_shared::puzzle::{BoardSet, Level, Timing, generate};
use pulsegrid_shared::race::{Delivery, Event, Recipient, Room, Selection};
use pulsegrid_shared::rhythm::{Chart, Lane, Note};
use pulsegrid_shared::run::{Course, Judge, Rate};
use pulsegrid_shared::{Millis, PlayerId, Seed, SongId, SoundHash, Timestamp};

/// On both sides of each of a room's time-outs.
const WAITS: [i32; 10] = [0, 1, 100, 1_000, 4_000, 14_999, 15_000, 29_999, 30_000, 60_000];

pub(crate) static COURSES: LazyLock<[Course; 2]> = LazyLock::new(|| {
    let note = |index: i32| Note {
        time: Millis(100 + 400 * index),
        lane: Lane::ALL[(3 * index % 8) as usize],
        hold: Millis(if index % 3 == 0 { 200 } else { 0 }),
    };
    let (song, notes) = (SongId::File(SoundHash([1; 32])), (0..5).map(note).collect());
    let boards = vec![generate(Level::FIRST, Seed(1))];
    [
        Chart::generated(song, LaneCount::EIGHT, Difficulty::ALL[2], Seed(0), notes)
            .unwrap()
            .into(),
        BoardSet::new(boards, Timing::Timed).unwrap().into(),
    ]
});

/// Returns whether somebody played a race to its end.
pub(crate) fn check(input: &[u8]) -> bool {
    let Some((&kind, script)) = input.split_first() else { return false };
    let mut trial = Trial::new(&COURSES[usize::from(kind % 2)], kind & 2 != 0);
    for line in script.split(|&byte| byte == b'\n') {
        let [who, wait, text @ ..] = line else { continue };
        let digit = |byte: &u8| byte.wrapping_sub(b'0') % 10;
        trial.wait(Millis(WAITS[usize::from(digit(wait))]));
        let player = player(digit(who));
        if text.is_empty() {
            trial.handle(Event::Disconnected(player.id));
        } else if let Ok(message) = serde_json::from_slice::<ClientMessage>(text) {
            let written = serde_json::to_string(&message).unwrap();
            assert_eq!(serde_json::from_str::<ClientMessage>(&written).unwrap(), message);
            trial.say(player, message);
        }
    }
    for number in 0..10 {
        trial.handle(Event::Disconnected(player(number).id));
    }
    (0..10).for_each(|_| trial.wait(Millis::from_seconds(120)));
    assert!(trial.room.is_closed(), "a room outlives its members: {:?}", trial.room.view());
    trial.was_finished
}

fn player(number: u8) -> Player {
    let name = format!("P{number}").parse().unwrap();
    Player { id: PlayerId([number; 8]), name, league: League::People }
}

struct Trial {
    room: Room,
    now: Timestamp,
    /// For each racer, a judge apart from the room's, and the last batch that it was given.
    judges: BTreeMap<[u8; 8], (Judge, u32)>,
    last_start: Option<Timestamp>,
    was_finished: bool,
}

impl Trial {
    fn new(course: &Course, is_matched: bool) -> Self {
        let (id, mode) = (course.id(), course.mode());
        let summary = CourseSummary::bare(id, mode);
        let selection =
            Selection { summary, course: course.clone(), recipe: None, is_personal: false };
        let (code, now) = (RoomCode::from_random([0; 5]), Timestamp(1_000_000));
        let room = match is_matched {
            true => Room::matched(code, [(player(0), 1500), (player(1), 1500)], selection, now),
            false => Room::hosted(code, player(0).id, selection, now),
        };
        Self { room, now, judges: BTreeMap::new(), last_start: None, was_finished: false }
    }

    fn wait(&mut self, time: Millis) {
        if time > Millis::ZERO {
            self.now = self.now + time;
            self.handle(Event::Tick);
        }
    }

    fn say(&mut self, player: Player, message: ClientMessage) {
        let id = player.id;
        self.handle(match message {
            ClientMessage::Ping { .. } => return,
            ClientMessage::Batch(batch) => return self.send_batch(id, batch),
            ClientMessage::Hello { .. } => Event::Connected(player),
            ClientMessage::Leave => Event::Left(id),
            ClientMessage::GiveUp => Event::GaveUp(id),
            ClientMessage::Loaded => Event::Loaded(id),
            ClientMessage::Order(order) => Event::Order(id, order),
            ClientMessage::Chart(choice) => Event::ChoseChart(id, choice),
            ClientMessage::Unqueue { id: queued } => Event::Unqueued(id, queued),
            ClientMessage::Emote(emote) => Event::Emote(id, emote),
            ClientMessage::Download { percent } => Event::Download(id, percent),
            ClientMessage::Spectate { spectating } => Event::Spectate(id, spectating),
            ClientMessage::Ready { ready } => Event::Ready(id, ready),
        });
    }

    /// Whatever a batch claims, a racer's standing is what the moves that the room took earn.
    fn send_batch(&mut self, id: PlayerId, batch: Batch) {
        let before = self.room.view();
        let is_taken = self.handle(Event::Batch(id, batch.clone()));
        let after = self.room.view();
        // The room's bots play out their runs once the last person's is over.
        let is_rival = |player: &Player| player.id != id && player.league == League::People;
        for rival in before.racers.iter().filter(|racer| is_rival(&racer.player)) {
            let now = after.racer(rival.player.id);
            assert!(now.is_none_or(|now| now.standing == rival.standing), "a batch moved a rival");
        }
        let was_playing = before.racer(id).is_some_and(|own| own.status == RacerStatus::Playing);
        let Some(racer) = after.racer(id).filter(|_| is_taken && was_playing) else { return };
        let fresh = || (Judge::new(&self.room.selection().course, Rate::NORMAL), 0);
        let (judge, acked) = self.judges.entry(id.0).or_insert_with(fresh);
        if batch.number > *acked {
            assert_eq!(batch.number, *acked + 1, "the room skipped a batch");
            batch.moves.iter().for_each(|&next| judge.apply(next, |_| {}).unwrap());
            judge.advance(batch.until, |_| {});
            *acked = batch.number;
        }
        assert_eq!(racer.standing, judge.standing());
    }

    /// Says whether the room accepted the event.
    fn handle(&mut self, event: Event) -> bool {
        let (before, mut out) = (self.room.view(), Vec::new());
        let is_accepted = self.room.handle(event, self.now, &mut out).is_ok();
        let view = self.room.view();
        assert!(view.members.len() <= ROOM_MEMBERS && view.racers.len() <= ROOM_MEMBERS);
        assert!(view.racers.is_sorted_by_key(|racer| racer.place));
        assert!(view.access != Access::Private || self.room.listing().is_none());
        let host = view.host.and_then(|host| view.member(host));
        assert!(host.is_none_or(|host| host.bot.is_none()), "a bot is host");
        let is_racing = matches!(view.phase, Phase::Racing { .. });
        if is_racing && view.phase != before.phase {
            assert!(view.racers.len() >= 2, "one player alone is not a race");
            self.judges.clear();
        }
        for Delivery { to, message } in out {
            let Recipient::Member(id) = to else { panic!("nobody watches this room") };
            assert!(before.member(id).or(view.member(id)).is_some(), "an outsider is told");
            let written = serde_json::to_string(&message).unwrap();
            assert_eq!(serde_json::from_str::<ServerMessage>(&written).unwrap(), message);
        }
        if let Some(finish) = self.room.take_finish() {
            assert!(self.last_start < Some(finish.started_at), "a race ended twice");
            self.last_start = Some(finish.started_at);
            assert!(finish.racers.iter().all(|racer| racer.status != RacerStatus::Playing));
            self.was_finished |= (finish.racers.iter())
                .any(|racer| racer.status == RacerStatus::Finished && racer.standing.score > 0);
        }
        is_accepted
    }
}
