//! The compact form in which a server stores plays and courses.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use pulsegrid_shared::puzzle::{self, BoardSet, NodeId};
use pulsegrid_shared::rhythm::{self, Lane};
use pulsegrid_shared::run::{Action, Aid, Course, Move, Pack, Play, Replay};
use pulsegrid_shared::{Millis, Seed};

fn action() -> impl Strategy<Value = Action> {
    (0..6, any::<u8>()).prop_map(|(verb, number)| match verb {
        0 => rhythm::Action::Down(Lane::ALL[usize::from(number % 8)]).into(),
        1 => rhythm::Action::Up(Lane::ALL[usize::from(number % 8)]).into(),
        2 => puzzle::Action::Begin(NodeId(number)).into(),
        3 => puzzle::Action::Extend(NodeId(number)).into(),
        4 => puzzle::Action::End.into(),
        _ => puzzle::Action::Undo.into(),
    })
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn any_play_comes_back_whole_and_no_part_of_its_bytes_is_taken_for_one(
        moves in prop::collection::vec((any::<i32>(), action()), 0..50),
        percent in 50_u8..=200,
    ) {
        let moves = moves.into_iter().map(|(at, action)| Move { at: Millis(at), action }).collect();
        let play = Play { rate: percent.try_into().unwrap(), aids: [Aid::Seek].into(), moves };
        let bytes = play.pack().concat();
        prop_assert_eq!(Play::unpack(&bytes).unwrap(), play);
        prop_assert!((0..bytes.len()).all(|length| Play::unpack(&bytes[..length]).is_err()));
    }
}

#[test]
fn courses_come_back_whole_and_stored_bytes_keep_their_meaning() {
    let golden = Replay::from_bytes(include_bytes!("golden/rhythm-replay-1.json")).unwrap();
    for course in [golden.course, BoardSet::daily(Seed(1)).into()] {
        assert_eq!(Course::unpack(&course.pack().concat()).unwrap(), course);
    }
    let stored = Play::unpack(b"\x01\x08[100,[]]\x02\xff\xf1\x09\x32\x02\x18\x01").unwrap();
    let json = r#"{"rate":100,"aids":[],"moves":[[1520,"down",3],[1570,"up",3]]}"#;
    assert_eq!(serde_json::to_string(&stored).unwrap(), json);
}
