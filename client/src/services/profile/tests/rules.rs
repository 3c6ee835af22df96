//! What counts, and for how much.

use pulsegrid_shared::run::{Aid, Rate};
use pulsegrid_shared::{Timestamp, puzzle};

use super::*;

fn new_profile() -> Profile {
    let mut profile = Profile::default();
    profile.set_mode_achievements(
        crate::modes::ALL.iter().flat_map(|mode| mode.achievements()).collect(),
    );
    profile
}

fn rewards(profile: &mut Profile) -> Vec<&'static str> {
    let name = |reward| match reward {
        Reward::Achievement(achievement) => achievement.name,
        Reward::Theme(theme) => theme.name(),
    };
    profile.take_rewards().into_iter().map(name).collect()
}

#[test]
fn only_a_higher_score_takes_the_best() {
    let (mut profile, song) = (new_profile(), CHART.content().song().unwrap());
    let runs = [(1, 600), (2, 900), (3, 900), (4, 700)]
        .map(|(id, skill)| play(&mut profile, id, fixtures::replay(&CHART, skill)));
    assert_eq!(profile.best_run(CHART.id().into()), Some(&runs[1]));
    assert_eq!(profile.song_best(song, Difficulty::ALL[1]).unwrap().score, runs[1].score);
    assert_eq!(profile.song_best(song, Difficulty::ALL[2]), None);
}

#[test]
fn aids_and_practice_earn_half_and_no_best_and_autoplay_earns_nothing() {
    let flawless = fixtures::replay(&CHART, 1000);
    let half = run_of(0, &flawless).experience / 2;
    assert!(half > 40);
    let with = |change: &dyn Fn(&mut Replay)| {
        let mut replay = flawless.clone();
        change(&mut replay);
        run_of(0, &replay)
    };
    let cases = [
        (with(&|replay| replay.play.aids.extend([Aid::Pause])), half),
        (with(&|replay| replay.play.rate = Rate::try_from(50).unwrap()), half),
        (fixtures::run(0, Kind::Practice, ["", ""], &flawless), half),
        (with(&|replay| replay.play.aids.extend([Aid::Pause, Aid::Autoplay])), 0),
    ];
    for (run, experience) in cases {
        let mut profile = new_profile();
        profile.record_run(run, Arc::new(flawless.clone()));
        assert_eq!(profile.best(CHART.id().into()), None);
        assert_eq!(profile.career.experience, u64::from(experience));
        assert_eq!(profile.career.modes.rhythm.full_combos, 0);
        assert_eq!(profile.career.modes.rhythm.runs, u64::from(experience > 0));
    }
}

#[test]
fn entries_give_the_same_career_in_any_order() {
    let runs = [(&*CHART, 1000), (&*CHART, 1000), (&*CHART, 400), (&fixtures::boards(), 700)];
    let entries: Vec<_> = (0..)
        .zip(runs)
        .map(|(id, (course, skill))| JournalEntry {
            at: Timestamp(id * 50_000_000),
            event: Event::Run(run_of(id as u64, &fixtures::replay(course, skill)).into()),
        })
        .collect();
    let [mut forwards, mut backwards] = [(); 2].map(|()| Career::default());
    entries.iter().for_each(|entry| forwards.add(entry));
    entries.iter().rev().for_each(|entry| backwards.add(entry));
    assert_eq!(forwards, backwards);
    assert_eq!((forwards.records.len(), forwards.days.len()), (2, 2));
}

#[test]
fn an_achievement_is_announced_once_and_its_reward_can_unlock_a_theme() {
    let mut profile = new_profile();
    profile.record(ProgressEvent::SongsAdded(9));
    assert_eq!(rewards(&mut profile), [""; 0]);
    profile.record(ProgressEvent::SongsAdded(1));
    profile.record(ProgressEvent::SongsAdded(1));
    assert_eq!(rewards(&mut profile), ["Mixtape"]);
    profile.record(ProgressEvent::RaceFinished { place: 1, racers: 6, people: 0 });
    assert_eq!(rewards(&mut profile), ["Starting grid", "Rush hour"]);
    profile.record(ProgressEvent::Edits(100));
    assert_eq!(rewards(&mut profile), ["Red pen", crate::ui::Theme::ALL[1].name()]);
}

/// A flawless Master chart, the first place on a shared server, and a race won against a person.
fn play_first_minutes(profile: &mut Profile) {
    let course = fixtures::chart(0, Difficulty::ALL[4]).1;
    for (id, kind) in [(1, Kind::Daily), (2, Kind::Race)] {
        let replay = fixtures::replay(&course, 1000);
        profile.record_run(fixtures::run(id, kind, ["", ""], &replay), replay.into());
        profile.record(ProgressEvent::Ranked { rank: 1, shared: true });
    }
    profile.record(ProgressEvent::RaceFinished { place: 1, racers: 4, people: 1 });
    profile.record(ProgressEvent::ReplayWatched);
}

fn earned(profile: &Profile) -> Vec<&'static str> {
    profile.achievements().filter(|it| profile.has_earned(it)).map(|it| it.name).collect()
}

#[test]
fn the_best_first_minutes_earn_only_a_few_achievements() {
    let mut profile = new_profile();
    play_first_minutes(&mut profile);
    assert_eq!(earned(&profile), ["First light", "Unbroken", "Chain reaction", "Starting grid"]);
}

#[test]
fn what_was_earned_at_the_first_versions_goals_stays_earned_and_no_more_is_earned_at_them() {
    let mut profile = Profile::default();
    play_first_minutes(&mut profile);
    let achievements = || crate::modes::ALL.iter().flat_map(|mode| mode.achievements()).collect();
    profile.set_mode_achievements(achievements());
    let kept = earned(&profile);
    assert!(kept.len() == 17 && kept.contains(&"Redline"), "{kept:?}");
    (0..5).for_each(|_| profile.record(ProgressEvent::GhostBeaten));
    profile.set_mode_achievements(achievements());
    assert_eq!(earned(&profile), kept);
}

#[test]
fn a_year_of_flawless_play_and_everything_else_earn_every_achievement() {
    use pulsegrid_shared::rhythm::{Chart, Note};
    use pulsegrid_shared::run::{Course, Credit, Modifiers};
    use pulsegrid_shared::{LaneCount, Millis};

    let mut profile = new_profile();
    assert_eq!(profile.achievements_earned(), 0);
    let ladder = puzzle::BoardSet::ladder(pulsegrid_shared::Seed(1)).into();
    let album = (0..12).map(|track| fixtures::chart(track, Difficulty::ALL[4]).1);
    let streams = LaneCount::GENERATED.map(|lanes| {
        let notes = lanes.iter().cycle().zip(0..2000);
        let notes = notes.map(|(lane, step)| Note {
            time: Millis(1000 + 55 * step),
            lane,
            hold: Millis::ZERO,
        });
        let credit = Credit::new("Stream", "").unwrap();
        let chart =
            Chart::by_person(CHART.content().song().unwrap(), lanes, credit, notes.collect());
        let fast = Modifiers::new(120.try_into().unwrap(), false).unwrap();
        Course::from(chart.unwrap()).with_modifiers(fast).unwrap()
    });
    for course in album.chain(streams).chain([ladder]) {
        let run = fixtures::run(0, Kind::Solo, ["", ""], &fixtures::replay(&course, 1000));
        for day in 0..365 {
            let kind = if day == 0 { Kind::Daily } else { run.kind };
            let event = Event::Run(Run { kind, ..run.clone() }.into());
            profile.career.add(&JournalEntry { at: Timestamp(day * 86_400_000), event });
        }
    }
    let daily = [
        ProgressEvent::TutorialDone,
        ProgressEvent::SongsAdded(1),
        ProgressEvent::DailyStreak(30),
        ProgressEvent::ReplayWatched,
        ProgressEvent::RaceFinished { place: 1, racers: 6, people: 1 },
        ProgressEvent::Ranked { rank: 1, shared: true },
        ProgressEvent::GhostBeaten,
        ProgressEvent::EventAttempt,
        ProgressEvent::CleanPass,
        ProgressEvent::CleanPass,
        ProgressEvent::Edits(100),
        ProgressEvent::ChartExported,
    ];
    daily.repeat(365).into_iter().for_each(|event| profile.record(event));
    let missed = profile.achievements().filter(|achievement| !profile.has_earned(achievement));
    assert_eq!(missed.map(|achievement| achievement.name).collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn a_grade_starts_at_its_score_and_a_puzzle_counts_the_board_it_stopped_on() {
    let names = [0, 549_999, 550_000, 979_999, 980_000].map(|score| Grade::of_score(score).name());
    assert_eq!(names, ["D", "D", "C", "S", "SS"]);
    let flawless = |boards| puzzle::Tally {
        completed: boards,
        at_par: boards,
        clean: boards,
        ..Default::default()
    };
    let names = [0, 1, 6, 14, 30].map(|boards| Grade::of_boards(&flawless(boards), 30).name());
    assert_eq!(names, ["D", "D", "A", "S", "SS"]);
}
