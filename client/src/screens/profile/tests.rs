use pulsegrid_shared::Timestamp;

use super::*;
use crate::app::Driver;
use crate::services::profile::{self, JournalEntry, Kind, ProgressEvent, fixtures};
use crate::ui::Theme;

#[test]
fn the_history_is_newest_first_and_is_read_as_it_is_scrolled() {
    let mut game = Driver::offline();
    let replay = fixtures::replay(&fixtures::boards(), 900);
    for id in 0..300 {
        let event = profile::Event::Run(fixtures::run(id, Kind::Solo, ["", ""], &replay).into());
        game.context.profile.add(JournalEntry { at: Timestamp(0), event }, None);
        game.context.profile.record(ProgressEvent::ReplayWatched);
    }
    game.go(Go::Push(open()));
    game.click("History");
    game.until_screen(|screen: &ProfileScreen| !screen.history.runs.rows.is_empty());
    assert!(game.screen::<ProfileScreen>().history.runs.rows.len() < 150);
    for row in 1..300 {
        game.until_screen(|screen: &ProfileScreen| screen.history.runs.rows.len() > row);
        game.press([Nav::Down]);
    }
    let screen: &ProfileScreen = game.screen();
    assert!(screen.history.runs.rows.iter().map(|row| row.run.id).eq((0..300).rev()));
}

#[test]
fn a_theme_can_be_used_only_once_its_level_is_reached() {
    let mut game = Driver::offline();
    game.go(Go::Push(open()));
    game.press([Nav::Left, Nav::Down, Nav::Confirm]);
    assert_eq!(game.context.profile.theme, Theme::ALL[0]);
    game.context.profile.record(ProgressEvent::RaceFinished { place: 1, racers: 6, people: 3 });
    game.context.profile.record(ProgressEvent::TutorialDone);
    game.press([Nav::Confirm]);
    assert_eq!(game.context.profile.theme, Theme::ALL[1]);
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
