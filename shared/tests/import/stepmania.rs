//! StepMania's files, and their many ways to bend time.

use pulsegrid_shared::import::ChartFormat::StepMania;

use super::{beats, notes, only_chart, why_skipped};

/// At 120 beats a minute unless `tags` says otherwise. Rows are parted by spaces.
pub(super) fn sm(tags: &str, rows: &str) -> String {
    let rows = rows.replace(' ', "\n");
    format!(
        "#TITLE:Night Bus;\n#BPMS:0=120;\n{tags}\n#NOTES:\n dance-single:\n Ann:\n Hard:\n 9:\n 0,0:\n{rows}\n;\n"
    )
}

/// When each of eight beats with a note comes, if it is played.
fn times(tags: &str) -> Vec<i32> {
    let chart = only_chart(StepMania, &sm(tags, "1000 1000 1000 1000 , 1000 1000 1000 1000"));
    notes(&chart).into_iter().map(|note| note.0).collect()
}

#[test]
fn lifts_are_taps_rolls_are_holds_and_mines_and_fakes_are_left_out() {
    let chart = only_chart(StepMania, &sm("", "1200 L0M4 F300 0003 , 1[3]000 0000 0010"));
    let expected =
        [(0, 0, 0), (0, 1, 1000), (500, 0, 0), (500, 3, 1000), (2000, 0, 0), (3333, 2, 0)];
    assert_eq!(notes(&chart), expected);
    assert_eq!((chart.left_out.mines, chart.left_out.key_sounds, chart.mended), (1, true, 0));
    assert_eq!((chart.credit.name(), chart.credit.author()), ("Hard", "Ann"));
}

#[test]
fn the_offset_tempo_changes_stops_and_delays_move_the_notes() {
    assert_eq!(times("#OFFSET:-0.1;"), [100, 600, 1100, 1600, 2100, 2600, 3100, 3600]);
    assert_eq!(times("#BPMS:0=120,2.5=240;"), [0, 500, 1000, 1375, 1625, 1875, 2125, 2375]);
    // A stop comes after its row's notes, and a delay before them.
    assert_eq!(times("#STOPS:1=0.2;"), [0, 500, 1200, 1700, 2200, 2700, 3200, 3700]);
    assert_eq!(times("#DELAYS:1=0.2;"), [0, 700, 1200, 1700, 2200, 2700, 3200, 3700]);
}

#[test]
fn warps_fakes_and_time_that_runs_backwards_skip_notes() {
    assert_eq!(times("#WARPS:2=3;"), [0, 500, 1000, 1500, 2000]);
    assert_eq!(times("#WARPS:2=3;#STOPS:3=0.1;"), [0, 500, 1000, 1100, 1600, 2100]);
    assert_eq!(times("#FAKES:2=3;"), [0, 500, 2500, 3000, 3500]);
    assert_eq!(times("#BPMS:0=120,2=-120,3=120;"), [0, 500, 1000, 1500, 2000, 2500]);
    assert_eq!(times("#STOPS:1.5=-1;"), [0, 500, 1000, 1500, 2000, 2500]);
}

#[test]
fn beats_follow_the_tempo_and_wait_for_a_stop() {
    let chart = only_chart(StepMania, &sm("#BPMS:0=120,2=240;#STOPS:3=0.1;", "1000"));
    assert_eq!(beats(&chart, 1900), [(0, 0), (500, 1), (1000, 2), (1250, 3), (1600, 0), (1850, 1)]);
}

#[test]
fn a_chart_with_a_timing_of_its_own_has_none_of_the_songs_stops() {
    let chart = |tags| format!("#NOTEDATA:;#STEPSTYPE:pump-single;{tags}#NOTES:\n10000\n00001\n;");
    let charts = [
        chart("#DIFFICULTY:Easy;#OFFSET:-1;"),
        chart("#DIFFICULTY:Edit;#CHARTNAME:Mine;#BPMS:0=60;"),
    ];
    let file = format!("#OFFSET:-1;#BPMS:0=120;#STOPS:1=5;#CREDIT:Cat;{}", charts.concat());
    let charts = StepMania.read(file.as_bytes()).unwrap().charts;
    assert_eq!(notes(&charts[0]), [(1000, 0, 0), (7000, 4, 0)]);
    assert_eq!(notes(&charts[1]), [(1000, 0, 0), (3000, 4, 0)]);
    assert_eq!((charts[1].credit.name(), charts[1].credit.author()), ("Mine", "Cat"));
}

#[test]
fn comments_escapes_and_forgotten_semicolons_are_read_as_stepmania_reads_them() {
    let file =
        sm(";\n#title:Re\\;: Bus // #TITLE:No;\n #MUSIC:a.ogg\n#OFFSET:-1;", "1000 //,\n0100");
    let heading = StepMania.read_heading(file.as_bytes()).unwrap();
    assert_eq!(
        (heading.title.unwrap(), heading.audio.unwrap()),
        ("Re;: Bus".into(), "a.ogg".into())
    );
    assert_eq!(notes(&only_chart(StepMania, &file)), [(1000, 0, 0), (2000, 1, 0)]);
}

#[test]
fn a_hold_with_no_end_is_a_tap_and_an_end_with_no_hold_is_dropped() {
    let chart = only_chart(StepMania, &sm("", "2003 2000 3020 0000"));
    assert_eq!((notes(&chart), chart.mended), (vec![(0, 0, 0), (500, 0, 500), (1000, 2, 0)], 3));
}

#[test]
fn a_chart_that_cannot_be_played_or_timed_is_skipped_with_the_reason() {
    for (file, reason) in [
        (sm("", "10000000").replace("single", "couple"), "it is for two players"),
        (sm("", "1000000000"), "it has 10 lanes, and a chart has 4 to 8"),
        (sm("", "1000 , 0100 00"), "a row of bar 2 does not have 4 lanes"),
        (sm("#BPMS:0=141,5;", "1000"), "#BPMS has \"5\", not beat=number"),
        (sm("#BPMS:;", "1000"), "#BPMS gives no tempo"),
        (sm("#OFFSET:-0,1;", "1000"), "#OFFSET is not a number of seconds"),
    ] {
        assert_eq!(why_skipped(StepMania, &file), reason);
    }
}

#[test]
fn many_charts_of_a_song_with_many_tempos_are_refused() {
    let tempos: String = (0..5000).map(|beat| format!("{beat}=120,")).collect();
    let file = format!("#BPMS:{tempos};{}", "#NOTES:dance-single::Hard:9::\n1000\n;".repeat(201));
    let refusal = StepMania.read(file.as_bytes()).unwrap_err().to_string();
    assert!(refusal.contains("more than 1000000 changes of timing"), "{refusal}");
}
