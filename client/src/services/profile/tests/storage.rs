//! Saving, damage, and sharing a folder.

use pulsegrid_shared::Millis;

use super::ledger::PAGE_ENTRIES;
use super::*;
use crate::ui::Theme;

const FIRST_PAGE: &str = "journal/000000.jsonl";

fn watch_replays(storage: &Storage, count: usize) {
    let mut profile = Profile::load(storage).unwrap();
    (0..count).for_each(|_| profile.record(ProgressEvent::ReplayWatched));
    save(&mut profile, Moment::now());
}

#[test]
fn a_profile_is_the_same_at_the_next_launch() {
    let (_folder, storage) = folder();
    let mut profile = Profile::load(&storage).unwrap();
    play(&mut profile, 1, fixtures::replay(&CHART, 800));
    assert_eq!(save(&mut profile, Moment::now()), "");
    let next = Profile::load(&storage).unwrap();
    assert_eq!((&next.preferences, &next.career), (&profile.preferences, &profile.career));
    assert_eq!(next.career.modes.rhythm.runs, 1);
}

#[test]
fn two_copies_keep_each_others_runs_and_choices() {
    let (_folder, storage) = folder();
    let [mut one, mut other] = [(); 2].map(|()| Profile::load(&storage).unwrap());
    (one.theme, one.modes.puzzle_level) = (Theme::ALL[1], 9.try_into().unwrap());
    (other.difficulty, other.modes.puzzle_level) = (Difficulty::ALL[4], 3.try_into().unwrap());
    let best = play(&mut one, 1, fixtures::replay(&CHART, 950));
    play(&mut other, 2, fixtures::replay(&CHART, 500));
    save(&mut one, Moment::now());
    save(&mut other, Moment::now());
    assert_eq!(other.best_run(best.leaderboard), Some(&best));
    let next = Profile::load(&storage).unwrap();
    assert_eq!(next.career, other.career);
    assert_eq!(
        (next.theme, next.difficulty, next.modes.puzzle_level.number()),
        (Theme::ALL[1], Difficulty::ALL[4], 9)
    );
}

#[test]
fn a_damaged_line_is_named_and_kept_and_costs_no_other() {
    let (_folder, storage) = folder();
    watch_replays(&storage, 3);
    let mut damaged = storage.read(FIRST_PAGE).unwrap().unwrap();
    damaged.truncate(damaged.len() - 9);
    storage.write(FIRST_PAGE, &damaged).unwrap();
    watch_replays(&storage, 1);
    let mut profile = Profile::load(&storage).unwrap();
    let told = save(&mut profile, Moment::now());
    assert!(told.contains("line 3 of journal/000000.jsonl"), "{told}");
    assert_eq!(profile.career.replays_watched, 3);
    assert!(storage.read(FIRST_PAGE).unwrap().unwrap().starts_with(&damaged));
}

#[test]
fn damaged_totals_and_preferences_are_named_kept_and_made_again() {
    let (_folder, storage) = folder();
    watch_replays(&storage, PAGE_ENTRIES + 5);
    for name in ["journal/totals.json", preferences::FILE] {
        for (content, number) in [("{\n\"version\": 1,,", 1), ("", 2)] {
            storage.write(name, content.as_bytes()).unwrap();
            let mut profile = Profile::load(&storage).unwrap();
            let (told, kept) =
                (save(&mut profile, Moment::now()), format!("{name}.damaged-{number}"));
            assert!(told.contains(&kept), "{told}");
            assert_eq!(storage.read(&kept).unwrap().unwrap(), content.as_bytes());
            assert_eq!(profile.career.replays_watched, PAGE_ENTRIES as u64 + 5);
        }
    }
}

#[test]
fn starting_reads_no_full_page() {
    let (_folder, storage) = folder();
    watch_replays(&storage, PAGE_ENTRIES);
    storage.write(FIRST_PAGE, b"this would be reported if it were read").unwrap();
    let mut profile = Profile::load(&storage).unwrap();
    assert_eq!(profile.update(Moment::now()), None);
    assert_eq!(profile.career.replays_watched, PAGE_ENTRIES as u64);
}

#[test]
fn a_profile_from_a_later_release_is_refused_and_untouched() {
    let (_folder, storage) = folder();
    storage.write(preferences::FILE, br#"{"version":9}"#).unwrap();
    let error = format!("{:#}", Profile::load(&storage).err().unwrap());
    assert!(error.contains(preferences::FILE) && error.contains("update needed"), "{error}");
    assert_eq!(storage.read(preferences::FILE).unwrap().unwrap(), br#"{"version":9}"#);
}

#[test]
fn a_run_that_cannot_be_written_is_reported_and_written_later() {
    let (_folder, storage) = folder();
    let mut profile = Profile::load(&storage).unwrap();
    storage.write("replays", b"a file where the folder should be").unwrap();
    play(&mut profile, 1, fixtures::replay(&CHART, 800));
    let told = save(&mut profile, Moment(0));
    assert!(told.contains("cannot save") && told.contains("replays"), "{told}");
    storage.remove("replays").unwrap();
    assert_eq!(save(&mut profile, Moment(0) + Millis(60_000)), "");
    assert_eq!(entries(&storage).len(), 1);
}
