//! Quaver's files.

use pulsegrid_shared::import::ChartFormat::Quaver;
use pulsegrid_shared::import::LeftOut;

use super::{beats, notes, only_chart, why_skipped};

pub(super) const FILE: &str = "AudioFile: audio.mp3
SongPreviewTime: 2000
Mode: Keys4
Title: 'Re: Night Bus'
Artist: Zoë
Creator: Ann
DifficultyName: 7
EditorLayers:
- Name: Lane
TimingPoints:
- Bpm: 120
  Signature: Triple
SliderVelocities: []
HitObjects:
- Lane: 1
  KeySounds: []
- StartTime: 500
  Lane: 4
  EndTime: 750
- {StartTime: -20, Lane: 2}
";

#[test]
fn a_number_that_is_left_out_is_zero_and_a_number_may_be_a_name() {
    let chart = only_chart(Quaver, FILE);
    assert_eq!(notes(&chart), [(-20, 1, 0), (0, 0, 0), (500, 3, 250)]);
    assert_eq!((chart.credit.name(), chart.left_out, chart.mended), ("7", LeftOut::default(), 0));
    assert_eq!(beats(&chart, 1500), [(0, 0), (500, 1), (1000, 2), (1500, 0)]);
    let heading = Quaver.read_heading(FILE.as_bytes()).unwrap();
    assert_eq!(
        (heading.title.unwrap(), heading.audio.unwrap()),
        ("Re: Night Bus".into(), "audio.mp3".into())
    );
}

#[test]
fn a_scratch_key_is_a_lane_and_what_is_left_out_is_noted() {
    let more = "- Lane: 8\n  KeySounds:\n  - Sample: 1\n- Lane: 3\n  Type: Mine\n- Lane: 9\nHasScratchKey: true\n";
    let file = FILE.replace("Keys4", "Keys7").replace("[]\nHit", "\n- Multiplier: 0.5\nHit") + more;
    let chart = only_chart(Quaver, &file);
    assert_eq!((chart.lanes.get(), notes(&chart)[2], chart.mended), (8, (0, 7, 0), 1));
    assert_eq!(chart.left_out, LeftOut { mines: 1, key_sounds: true, scroll_effects: true });
    assert_eq!(
        why_skipped(Quaver, &FILE.replace("Keys4", "Keys10")),
        "it has 10 lanes, and a chart has 4 to 8"
    );
}

#[test]
fn a_file_that_is_not_understood_is_refused_with_the_cause() {
    for (file, cause) in [
        (FILE.replace("500", "1,5"), "StartTime is not a number"),
        (FILE.replace("Mode: Keys4", ""), "it has no Mode such as Keys4"),
        (FILE.replace("Ann", "'Ann"), "line"),
        (format!("A: &a [1]\nB: *a\n{FILE}"), "line 2: it has an alias"),
        ("[".repeat(99), "nests more than 16 deep"),
    ] {
        let refusal = Quaver.read(file.as_bytes()).unwrap_err().to_string();
        assert!(refusal.contains(cause), "{refusal}");
    }
}
