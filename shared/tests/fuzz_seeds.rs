//! The checks of the fuzz targets, run on their seeds, so that neither falls behind the code.
//!
//! With `PULSEGRID_BLESS=1` it first makes the seeds anew.

#[path = "../../fuzz/checks/chart_file.rs"]
mod chart_file;
#[path = "../../fuzz/checks/replay.rs"]
mod replay;
#[path = "../../fuzz/checks/share_code.rs"]
mod share_code;
#[path = "../../fuzz/checks/socket.rs"]
mod socket;

use std::fs;
use std::path::Path;

use pulsegrid_shared::Difficulty;
use pulsegrid_shared::LaneCount;
use pulsegrid_shared::import::ChartFormat;
use pulsegrid_shared::protocol::{ClientMessage, Emote, Order, Token};
use pulsegrid_shared::puzzle::BoardSet;
use pulsegrid_shared::race::batches_of;
use pulsegrid_shared::rhythm::{Chart, Lane, Note};
use pulsegrid_shared::run::{Course, Credit, Modifiers, Play, Replay, Skill};
use pulsegrid_shared::{ComposedId, Millis, PlayerId, Seed, ShareCode, SharedSong};

fn check_seeds<const N: usize>(
    target: &str,
    check: fn(&[u8]) -> bool,
    seeds: [(&str, Vec<u8>); N],
) {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../fuzz/seeds").join(target);
    if std::env::var_os("PULSEGRID_BLESS").is_some() {
        seeds.iter().for_each(|(name, bytes)| fs::write(folder.join(name), bytes).unwrap());
    }
    for (name, _) in seeds {
        assert!(check(&fs::read(folder.join(name)).unwrap()), "{name} is out of date");
    }
    assert!(!check(b"\xff"));
}

#[test]
fn each_seed_replay_earns_a_score() {
    let replay = |course: &Course, skill| {
        let moves = course.autoplay(Skill::per_mille(skill), Seed(0));
        Replay { course: course.clone(), play: Play { moves, ..Play::default() } }.to_bytes()
    };
    let [chart, board] = &*socket::COURSES;
    let tap = |(time, lane): (i32, usize)| Note {
        time: Millis(time),
        lane: Lane::ALL[lane],
        hold: Millis::ZERO,
    };
    let notes = [(100, 0), (100, 1), (100, 3), (160, 0), (220, 0)].map(tap).into();
    let (song, credit) = (chart.content().song().unwrap(), Credit::new("Jacks", "Ann").unwrap());
    let by_person = Chart::by_person(song, LaneCount::FOUR, credit, notes).unwrap();
    let modifiers = Modifiers::new(130.try_into().unwrap(), true).unwrap();
    let modified = Course::from(by_person).with_modifiers(modifiers).unwrap();
    let seeds = [
        ("chart", replay(chart, 1000)),
        ("chart-with-slips", replay(chart, 400)),
        ("four-lanes-with-modifiers", replay(&modified, 700)),
        ("board", replay(board, 1000)),
        ("boards-with-slips", replay(&BoardSet::race(Seed(1)).into(), 400)),
    ];
    check_seeds("replay", replay::check, seeds);
}

#[test]
fn each_seed_share_code_is_read() {
    let code = |song| ShareCode {
        song,
        difficulty: Difficulty::ALL[4],
        seed: Seed(99),
        beat: Default::default(),
        lanes: Default::default(),
        modifiers: Default::default(),
    };
    let seeds = [
        ("composed", code(SharedSong::Composed(ComposedId::full(Seed(7)))).to_string().into()),
        ("file", code(SharedSong::File([0xa7; 4])).to_string().into()),
        ("content", vec![10, 1, 63, 90, 7]),
    ];
    check_seeds("share_code", share_code::check, seeds);
}

#[test]
fn each_seed_conversation_finishes_a_race() {
    let names = ["hosted-chart", "hosted-board", "matched-chart", "matched-board"];
    check_seeds("socket", socket::check, [0, 1, 2, 3].map(|kind| (names[kind], race(kind))));
}

/// Players 0 and 1 race, while player 2 says all else that there is to say.
fn race(kind: usize) -> Vec<u8> {
    use ClientMessage::*;
    let hello = || Hello { token: Token::from_random([0; 32]) };
    let mut lines = vec![
        ("00", hello()),
        ("10", hello()),
        ("20", hello()),
        ("20", Spectate { spectating: true }),
        ("20", Download { percent: Some(50) }),
        ("20", Emote(self::Emote::Nice)),
        ("20", Ping { sent: 1 }),
        ("00", Order(self::Order::List { listed: true })),
        ("00", Order(self::Order::HandOver { to: PlayerId([1; 8]) })),
        ("00", Ready { ready: true }),
        ("10", Order(self::Order::Start)),
        ("10", Ready { ready: true }),
        ("00", Loaded),
        ("10", Loaded),
        ("16", Order(self::Order::Kick { player: PlayerId([2; 8]) })),
    ];
    let course = &socket::COURSES[kind % 2];
    let mut batches = batches_of(course, &course.autoplay(Skill::FLAWLESS, Seed(0))).unwrap();
    let last = batches.len() as u32;
    batches.retain(|batch| !batch.moves.is_empty() || batch.number == last);
    for (number, mut batch) in (1..).zip(batches) {
        batch.number = number;
        lines.extend((number < 3).then(|| ("10", Batch(batch.clone()))));
        lines.push(("00", Batch(batch)));
    }
    lines.extend([("12", GiveUp), ("03", Ready { ready: true }), ("13", Leave)]);
    let line = |(head, message)| format!("{head}{}\n", serde_json::to_string(&message).unwrap());
    format!("{kind}\n{}03\n", lines.into_iter().map(line).collect::<String>()).into()
}

/// These seeds are written by hand.
#[test]
fn each_seed_chart_file_gives_a_chart() {
    for (format, seed) in [
        (ChartFormat::Osu, &include_bytes!("../../fuzz/seeds/osu/holds")[..]),
        (ChartFormat::Quaver, include_bytes!("../../fuzz/seeds/quaver/holds")),
        (ChartFormat::StepMania, include_bytes!("../../fuzz/seeds/stepmania/sm")),
        (ChartFormat::StepMania, include_bytes!("../../fuzz/seeds/stepmania/ssc")),
    ] {
        assert!(chart_file::check(format, seed) && !chart_file::check(format, b"\xff"));
    }
}
