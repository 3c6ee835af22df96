//! Practice and rerolls, driven by events with no window.

use pulsegrid_shared::{ComposedId, Difficulty, Millis, Seed, ShareCode, SongId};

use super::Charts;
use super::loading::{Purpose, load_song};
use crate::app::Driver;
use crate::platform::input::{Event, Nav};
use crate::platform::{clipboard, task};
use crate::screens::{Go, watch};
use crate::services::online::Target;
use crate::services::profile::{SongChoices, fixtures};
use crate::services::song::{self, Source};

const SONG: ComposedId = ComposedId { version: 1, seed: Seed(7), seconds: 30 };

fn open_song(game: &mut Driver) {
    game.go(Go::FromMenu(load_song(Source::Composed(SONG), Purpose::Solo)));
    game.until_shown("Reroll");
}

fn choices(game: &Driver) -> SongChoices {
    game.context.profile.songs.get(SongId::Composed(SONG))
}

#[test]
fn a_songs_reroll_and_practice_are_remembered_and_its_code_has_the_reroll() {
    use Nav::{Down, Left, Right};
    let mut game = Driver::on(Target::Embedded);
    open_song(&mut game);
    game.click("Reroll");
    game.click("Practice");
    game.until_shown("The whole song");
    // Slower, three beats on, a beat back, and a loop that speeds up.
    game.press([
        Down, Down, Left, Down, Down, Right, Right, Right, Down, Left, Down, Right, Down, Right,
    ]);
    let chosen = choices(&game);
    assert_eq!((chosen.rate.percent(), chosen.loops, chosen.speed_up), (95, true, 2));
    assert!(chosen.seed != Seed(0) && chosen.passage.is_some());

    game.until(|context| !context.is_saving());
    game.restart();
    open_song(&mut game);
    assert_eq!(choices(&game), chosen);
    assert!(game.shows(&format!("seed {}", chosen.seed)));
    game.click("Share");
    game.click("Copy the code");
    assert_eq!(clipboard::paste().unwrap().parse::<ShareCode>().unwrap().seed, chosen.seed);
    game.click("Practice");
    game.until_shown("Your own");
    assert!(game.shows("95%") && game.shows("By 2%"));
    game.send(Event::Escape);
    game.click("Standard");
    assert_eq!(choices(&game), SongChoices { seed: Seed(0), ..chosen });
}

#[test]
fn one_press_loops_the_passage_around_a_replays_miss() {
    let (mut game, song) =
        (Driver::on(Target::Embedded), task::block_on(song::composed(SONG)).unwrap());
    let mut replay = fixtures::replay(&song.course(Difficulty::ALL[1]).unwrap(), 1000);
    let notes = super::chart_of(&replay.course).notes();
    let miss =
        notes.iter().find(|note| note.time > Millis(15_000) && !note.is_hold()).unwrap().time;
    replay.play.moves.retain(|next| !(miss - Millis(20)..miss + Millis(20)).contains(&next.at));
    game.go(Go::Push(watch::open(replay, Some(song), "A replay".into())));
    game.press([Nav::Erase]);
    game.until_shown("practice at 100%");
    assert_eq!(choices(&game), SongChoices::default());
}

#[test]
fn results_offer_to_practise_a_miss() {
    let mut game = Driver::on(Target::Embedded);
    open_song(&mut game);
    game.press([Nav::Confirm]);
    game.until_playing();
    (0..4).for_each(|_| game.skip(Millis(12_000)));
    game.until_shown("Practise miss");
    game.skip(Millis(1000));
    game.click("Practise miss");
    game.until_shown("practice at 100%");
    assert_eq!(choices(&game), SongChoices::default());
}
