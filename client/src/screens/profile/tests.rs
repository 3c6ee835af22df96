use pulsegrid_shared::Timestamp;

use super::*;
use crate::profile::{self, Deed, Entry, Kind, samples};
use crate::screens::testing::{offline, until};

#[test]
fn the_history_is_newest_first_and_is_read_as_it_is_scrolled() {
    let (mut context, _folder) = offline();
    let replay = samples::replay(&samples::boards(), 900);
    for id in 0..300 {
        let event = profile::Event::Run(samples::run(id, Kind::Solo, ["", ""], &replay).into());
        context.profile_mut().add(Entry { at: Timestamp(0), event }, None);
        context.record(Deed::ReplayWatched);
    }
    let mut screen = ProfileScreen::new(Tab::History);
    screen.arrange(&Page::WIDE);
    until(&mut context, |context| {
        screen.update(context);
        !screen.history.runs.rows.is_empty()
    });
    assert!(screen.history.runs.rows.len() < 150);
    until(&mut context, |context| {
        screen.history.runs.list.select(usize::MAX);
        screen.update(context);
        screen.history.runs.rows.len() >= 300
    });
    assert!(screen.history.runs.rows.iter().map(|row| row.run.id).eq((0..300).rev()));
}

#[test]
fn a_theme_can_be_used_only_once_its_level_is_reached() {
    let (mut context, _folder) = offline();
    let mut screen = ProfileScreen::new(Tab::Overview);
    screen.arrange(&Page::TALL);
    for nav in [Nav::Left, Nav::Down, Nav::Confirm] {
        screen.handle(&Event::Nav(nav), &mut context);
    }
    assert_eq!(context.profile().theme, Theme::ALL[0]);
    context.record(Deed::RaceFinished { place: 1, racers: 4, people: 3 });
    context.record(Deed::TutorialDone);
    screen.handle(&Event::Nav(Nav::Confirm), &mut context);
    assert_eq!(context.profile().theme, Theme::ALL[1]);
}

#[test]
fn a_runs_age_reads_well_even_if_the_clock_was_set_back() {
    let ages = [0, 1, 119, 2880, 50_000, -5000].map(|minutes: i64| {
        runs::ago(Timestamp(1_000_000_000_000), Timestamp(1_000_000_000_000 + minutes * 60_000))
    });
    assert_eq!(
        ages,
        ["just now", "1 minute ago", "1 hour ago", "2 days ago", "2001-09-09", "2001-09-09"]
    );
}
