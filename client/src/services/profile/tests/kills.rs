//! Real processes that save at the same time, and are killed at any point.

use std::collections::BTreeSet;
use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};

use pulsegrid_shared::puzzle::Level;

use super::ledger::PAGE_ENTRIES;
use super::*;

const TEST: &str =
    "services::profile::tests::kills::two_copies_killed_at_random_keep_every_saved_run";
/// When this is set, the test is one of the copies: it holds the first run's id and the folder.
const COPY: &str = "PULSEGRID_TEST_COPY";
const ROUNDS: u64 = 20;
/// Each copy is left to save this many, so that kills also fall around the turn of a page.
const RUNS_BEFORE_KILL: usize = 6;

fn save_until_killed(first: u64, storage: &Storage) {
    let replay = fixtures::replay(&fixtures::boards(), 900);
    let mut profile = Profile::load(storage).unwrap();
    // The range ends so that a copy whose parent has died stops by itself.
    for id in first..first + 1000 {
        profile.modes.puzzle_level = Level::try_from(id as u32).unwrap();
        play(&mut profile, id, replay.clone());
        assert_eq!(save(&mut profile, Moment::now()), "");
        println!("\nsaved {id}");
    }
}

fn start_copy(first: u64, storage: &Storage) -> (Child, impl Iterator<Item = u64> + use<>) {
    let mut child = Command::new(std::env::current_exe().unwrap())
        .args([TEST, "--exact", "--nocapture"])
        .env(COPY, format!("{first} {}", storage.path("").display()))
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let lines = BufReader::new(child.stdout.take().unwrap()).lines();
    (child, lines.filter_map(|line| line.unwrap().strip_prefix("saved ")?.parse().ok()))
}

#[test]
fn two_copies_killed_at_random_keep_every_saved_run() {
    if let Ok(task) = std::env::var(COPY) {
        let (first, folder) = task.split_once(' ').unwrap();
        let storage = Storage::new(Some(folder.into())).unwrap();
        return save_until_killed(first.parse().unwrap(), &storage);
    }
    let (_folder, storage) = folder();
    let mut saved = BTreeSet::new();
    for round in 0..ROUNDS {
        let mut copies = [1, 2].map(|copy| start_copy((2 * round + copy) * 1000, &storage));
        for (_, ids) in &mut copies {
            let before = saved.len();
            saved.extend(ids.take(RUNS_BEFORE_KILL));
            assert_eq!(saved.len(), before + RUNS_BEFORE_KILL, "a copy stopped by itself");
        }
        for (mut child, ids) in copies {
            std::thread::sleep(Duration::from_micros(round * 300));
            child.kill().unwrap();
            child.wait().unwrap();
            saved.extend(ids);
        }
    }

    let mut profile = Profile::load(&storage).unwrap();
    assert_eq!(profile.update(Moment::now()), None);
    assert!(u64::from(profile.modes.puzzle_level.number()) >= *saved.last().unwrap());
    let (mut recounted, mut ids) = (Career::default(), BTreeSet::new());
    for entry in entries(&storage) {
        recounted.add(&entry);
        let Event::Run(run) = entry.event else { panic!("only runs were saved") };
        assert!(ids.insert(run.id), "run {} is there twice", run.id);
        let replay = Replay::from_bytes(&storage.read(&run.replay_name()).unwrap().unwrap());
        assert_eq!(replay.unwrap().verify().unwrap().score, run.score);
    }
    assert!(ids.len() > PAGE_ENTRIES);
    assert_eq!(saved.difference(&ids).next(), None, "a saved run is missing");
    assert_eq!(profile.career, recounted);
}
