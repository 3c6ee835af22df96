//! Pins analysis and generation to the bit. `benches/aarch64.sh` runs this on a second processor.
//! After a deliberate change, `PULSEGRID_BLESS=1` rewrites the files.

use std::fmt::Write;

use pulsegrid_shared::audio::Analysis;

use crate::studio::{Tape, beats, chart};

fn path(name: &str) -> String {
    format!("{}/tests/golden/{name}", env!("CARGO_MANIFEST_DIR"))
}

fn assert_golden(name: &str, text: &str) {
    if std::env::var_os("PULSEGRID_BLESS").is_some() {
        std::fs::write(path(name), text).unwrap();
    }
    assert_eq!(text, std::fs::read_to_string(path(name)).unwrap());
}

/// Steady and then speeding up, so that both the grid and the tracker are pinned.
fn analysis() -> Analysis {
    let beats = beats(40.0, |time| if time < 20.0 { 104.0 } else { 120.0 + time });
    let mut tape = Tape::band(&beats, 4, 0.5, 0.05);
    for (index, &time) in beats.iter().enumerate().skip(16) {
        tape.tone(time, 0.35, [72, 74, 76, 79, 76][index % 5], 0.12);
    }
    tape.analysis()
}

#[test]
fn the_same_wav_gives_the_same_analysis() {
    let json = serde_json::to_string(&analysis()).unwrap();
    assert_golden("analysis.json", &(json.replace("},{", "},\n{") + "\n"));
}

#[test]
fn the_same_analysis_gives_the_same_charts() {
    let analysis = analysis();
    let mut text = String::new();
    for level in 0..5 {
        let chart = chart(&analysis, level, 1);
        writeln!(text, "difficulty {level}, rated {}: time lane hold", chart.rating()).unwrap();
        for note in chart.notes() {
            writeln!(text, "{} {} {}", note.time.0, note.lane.index(), note.hold.0).unwrap();
        }
    }
    assert_golden("charts.txt", &text);
}
