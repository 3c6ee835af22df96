//! Imported charts, lanes and modifiers, from the song list to a verified score.

use std::path::PathBuf;
use std::sync::Arc;

use pulsegrid_shared::protocol::League;
use pulsegrid_shared::{LaneCount, LeaderboardId, Millis};

use super::fixtures::{file, imports};
use super::{ChartRow, Difficulties, Setup, build};
use crate::app::Driver;
use crate::modes::rhythm::chart_of;
use crate::modes::rhythm::loading::{self, Purpose};
use crate::platform::input::{Event, Nav};
use crate::platform::task;
use crate::screens::{EntryPoint, Go};
use crate::services::library::sample_files::{osu, osu_taps, zip};
use crate::services::library::{Library, write_song};
use crate::services::online::Target;
use crate::services::online::tests::machine::Server;
use crate::services::song::{Song, Source};

/// A pack whose notes are 20 ms before its drums.
fn write_pack(folder: &tempfile::TempDir) -> PathBuf {
    let (audio, pack) = (folder.path().join("audio.wav"), folder.path().join("pack.osz"));
    write_song(&audio, 0);
    let chart =
        |name, lanes| osu("audio.wav", name, lanes, &osu_taps([230, 730, 1230, 1730, 2230]));
    let (hard, wide) = (chart("Insane", 4) + "64,192,230,1,0", chart("Wide", 10));
    let files = [
        ("a.osu", hard.as_bytes()),
        ("b.osu", wide.as_bytes()),
        ("audio.wav", &std::fs::read(audio).unwrap()),
    ];
    std::fs::write(&pack, zip(&files)).unwrap();
    pack
}

fn choose_pack(target: Target, pack: PathBuf) -> Driver {
    let mut game = Driver::on(target);
    game.context.library = Library::start(game.context.storage.clone());
    game.context.library.add(vec![pack]);
    game.go(Go::Push(game.context.open(EntryPoint::Library)));
    game.until_shown("1 chart by Ann");
    game.press([Nav::Confirm]);
    game
}

/// Presses each note of the selected chart, and gives its leaderboard once the server has ranked the run.
fn play(game: &mut Driver) -> LeaderboardId {
    let course = game.screen::<Difficulties>().chart().course.clone();
    game.click_control("play");
    game.until_playing();
    let (start, rate) = (game.context.now, course.modifiers().rate());
    let zero = start + Millis(3000) - chart_of(&course).start();
    for note in chart_of(&course).notes() {
        let at = zero + rate.to_real_time(note.time);
        game.skip(at.since(game.context.now));
        for down in [true, false] {
            game.send(Event::Lane { lane: note.lane.index(), down, at });
        }
    }
    // The server takes no run sooner than it could be played.
    std::thread::sleep(std::time::Duration::from_millis(2600));
    game.skip(Millis(3000));
    game.until_shown("Verified");
    course.id().into()
}

#[test]
fn a_packs_chart_is_aligned_and_ranks_at_each_rate_on_a_leaderboard_of_its_own() {
    let folder = tempfile::tempdir().unwrap();
    let mut game = choose_pack(Target::Embedded, write_pack(&folder));
    game.until_shown("1 slip mended");
    let course = &game.screen::<Difficulties>().chart().course;
    assert!(
        chart_of(course).start().0.abs_diff(250) <= 3
            && chart_of(course).lanes() == LaneCount::FOUR
    );
    game.click("1 chart skipped");
    assert!(game.shows("Wide: it has 10 lanes"));
    game.press([Nav::Back]);

    let plain = play(&mut game);
    // The results take no press until they have been revealed.
    game.skip(Millis(5000));
    game.click("Continue");
    game.until_shown("Slower");
    "--m".chars().for_each(|key| game.send(Event::Text(key)));
    game.until_screen(|screen: &Difficulties| screen.shown == screen.wanted);
    assert_eq!(
        game.screen::<Difficulties>().chart().request.label,
        "Insane by Ann · 4 lanes · 0.9× · mirror"
    );
    let slower = play(&mut game);
    assert_ne!(slower, plain);
    let api = game.context.connection.session().unwrap().api.clone();
    for id in [plain, slower] {
        assert_eq!(task::block_on(api.leaderboard(id, League::People)).unwrap().entries.len(), 1);
        assert!(game.context.profile.best(id).is_some());
    }
}

#[test]
fn an_imported_song_also_has_generated_charts_for_each_lane_count() {
    let folder = tempfile::tempdir().unwrap();
    let mut game = choose_pack(Target::Embedded, write_pack(&folder));
    game.until_shown("1 slip mended");
    game.click("Generate");
    for lanes in LaneCount::GENERATED {
        game.send(Event::Text('l'));
        game.until_screen(|screen: &Difficulties| screen.shown.lanes == lanes);
        let screen = game.screen::<Difficulties>();
        assert!(screen.charts.len() == 6 && !screen.chart().is_by_person());
        assert_eq!(
            (chart_of(&screen.chart().course).lanes(), game.context.profile.lanes),
            (lanes, lanes)
        );
    }
}

#[test]
fn charts_are_asked_about_once_even_if_the_server_has_their_audio() {
    let (server, folder) = (Server::start(), tempfile::tempdir().unwrap());
    let (pack, target) = (write_pack(&folder), Target::Remote(server.address.clone()));
    let mut game = choose_pack(target, pack);
    game.until_shown("Send this file?");
    let audio = Source::File(folder.path().join("audio.wav"));
    game.go(Go::Replace(loading::load_song(audio, Purpose::Solo)));
    game.until_shown("Send this file?");
    game.press([Nav::Confirm]);
    game.until_shown("Slower");

    for is_asked in [true, false] {
        game.press([Nav::Back]);
        game.until_shown("1 chart by Ann");
        game.press([Nav::Confirm]);
        if is_asked {
            game.until_shown("Each imported chart that you play is sent too");
            game.press([Nav::Confirm]);
        }
        game.until_shown("1 slip mended");
        assert!(game.screen::<Difficulties>().song.imports.may_be_sent);
    }
}

#[test]
fn a_song_opens_on_the_persons_chart_that_is_most_like_the_last_one_played() {
    let mut game = Driver::offline();
    let song = Arc::new(Song { imports: Arc::new(imports(&file())), ..file() });
    game.context.profile.lanes = LaneCount::FOUR;
    for (rating, name) in [(0, "Beginner"), (70, "Hyper")] {
        game.context.profile.rating = rating;
        let setup = Setup::preferred(&game.context, Default::default());
        let charts = (setup, ChartRow::all(&song, setup, None, &[]).unwrap());
        let screen = build(Arc::clone(&song), charts, Purpose::Solo, None, &game.context);
        assert!(screen.chart().request.label.starts_with(name));
    }
}
