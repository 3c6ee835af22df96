//! osu!mania's files, and the mending that all formats share.

use pulsegrid_shared::Millis;
use pulsegrid_shared::import::ChartFormat::Osu;
use pulsegrid_shared::import::LeftOut;

use super::support::{osu, osu_taps};
use super::{beats, notes, only_chart, why_skipped};

#[test]
fn taps_holds_and_old_holds_come_in_their_lanes() {
    let objects = "36,192,100,1,0\n511,192,200,128,0,450:0:0:0:0:\n\
                   109,0,2000,2,0,L|109:90,2,50\n";
    let chart = only_chart(Osu, &osu("a.mp3", "Insane", 7, objects));
    assert_eq!(notes(&chart), [(100, 0, 0), (200, 6, 250), (2000, 1, 500)]);
    assert_eq!(
        (chart.credit.name(), chart.credit.author(), chart.lanes.get()),
        ("Insane", "Ann", 7)
    );
    assert_eq!((chart.left_out, chart.mended), (LeftOut::default(), 0));
}

#[test]
fn spinners_take_the_lanes_that_osu_draws_for_them() {
    let objects = "256,192,0,12,0,500\n256,192,1000,12,0,1099\n\
                   256,192,2000,12,0,2100\n256,192,3000,12,0,3500\n";
    let difficulty = "[Difficulty]\nHPDrainRate:5\nOverallDifficulty:5\nApproachRate:0";
    let chart =
        only_chart(Osu, &osu("a.mp3", "Old", 4, objects).replace("[Difficulty]", difficulty));
    assert_eq!(notes(&chart), [(0, 0, 500), (1000, 0, 0), (2000, 1, 100), (3000, 3, 500)]);
}

#[test]
fn the_heading_names_the_song_its_files_and_its_preview() {
    let heading = Osu.read_heading(osu("a b.mp3", "Easy", 4, "").as_bytes()).unwrap();
    let names = [heading.title, heading.artist, heading.audio, heading.art].map(Option::unwrap);
    assert_eq!(names, ["Night Bus", "Zoë", "a b.mp3", "bg.png"]);
    assert_eq!(heading.preview, Some(Millis(1500)));
}

#[test]
fn each_timing_point_starts_a_bar_and_scroll_effects_and_key_sounds_are_noted() {
    let file = osu("a.mp3", "Easy", 4, "64,192,0,1,0,0:0:0:70:clap.wav\n");
    let points = "0,500,4,2,0,100,1,0\n600,-50,4,2,0,100,0,0\n1000,250,3,2,0,100,1,0";
    let chart = only_chart(Osu, &file.replace("0,500,4,2,0,100,1,0", points));
    assert_eq!(beats(&chart, 1800), [(0, 0), (500, 1), (1000, 0), (1250, 1), (1500, 2), (1750, 0)]);
    assert_eq!(chart.left_out, LeftOut { mines: 0, key_sounds: true, scroll_effects: true });
}

#[test]
fn a_mappers_slips_are_mended_and_counted() {
    let objects = "64,0,0,128,0,1000:\n64,0,500,1,0\n\
                   192,0,0,128,0,700:\n192,0,700,1,0\n\
                   320,0,900,1,0\n320,0,900,128,0,950:\n\
                   448,0,oops,1,0\n";
    let chart = only_chart(Osu, &osu("a.mp3", "Easy", 4, objects));
    assert_eq!(notes(&chart), [(0, 0, 440), (0, 1, 699), (500, 0, 0), (700, 1, 0), (900, 2, 50)]);
    assert_eq!(chart.mended, 4);
}

#[test]
fn other_modes_lane_counts_and_empty_charts_are_skipped_with_the_reason() {
    let file = |lanes| osu("a.mp3", "Easy", lanes, &osu_taps([100]));
    for (file, reason) in [
        (file(4).replace("Mode: 3", "Mode: 1"), "it is for osu!taiko, not osu!mania"),
        (file(4).replace("Mode: 3\n", ""), "it is for osu!standard, not osu!mania"),
        (file(1), "it has 1 lane, and a chart has 4 to 8"),
        (file(9), "it has 9 lanes, and a chart has 4 to 8"),
        (osu("a.mp3", "Easy", 4, ""), "it has no notes"),
        (osu("a.mp3", "Easy", 4, &osu_taps(0..60_001)), "it has more than 60000 notes"),
    ] {
        assert_eq!(why_skipped(Osu, &file), reason);
    }
}

#[test]
fn a_name_that_cannot_be_shown_is_tidied_and_cut() {
    let name = format!("\u{202e}Too\tlong {}", "x".repeat(99));
    let chart = only_chart(Osu, &osu("a.mp3", &name, 4, &osu_taps([100])));
    assert_eq!(chart.credit.name(), format!("Too long {}", "x".repeat(55)));
}
