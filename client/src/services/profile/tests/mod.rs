mod kills;
mod rules;
mod storage;

use std::sync::{Arc, LazyLock};
use std::time::Duration;

use pulsegrid_shared::run::Course;

use super::*;

static CHART: LazyLock<Course> = LazyLock::new(|| fixtures::chart(0, Difficulty::ALL[1]).1);

fn run_of(id: u64, replay: &Replay) -> Run {
    fixtures::run(id, Kind::Solo, ["Song", "Normal"], replay)
}

fn play(profile: &mut Profile, id: u64, replay: Replay) -> Run {
    let run = run_of(id, &replay);
    profile.record_run(run.clone(), Arc::new(replay));
    run
}

fn folder() -> (tempfile::TempDir, Storage) {
    let folder = tempfile::tempdir().unwrap();
    let storage = Storage::new(Some(folder.path().join("Zoë"))).unwrap();
    (folder, storage)
}

/// Waits until nothing is being saved, and gives all that the player was told meanwhile.
fn save(profile: &mut Profile, now: Moment) -> String {
    let mut told = profile.update(now).unwrap_or_default();
    while profile.is_saving() {
        std::thread::sleep(Duration::from_micros(200));
        told.extend(profile.update(now));
    }
    told
}

/// Every entry on disk, none of them damaged.
fn entries(storage: &Storage) -> Vec<JournalEntry> {
    let mut troubles = Vec::new();
    let pages = 0..=Journal::last_page(storage).unwrap();
    let all: Vec<_> =
        pages.flat_map(|page| Journal::read_page(storage, page, &mut troubles).unwrap()).collect();
    assert_eq!(troubles, [""; 0]);
    all
}
