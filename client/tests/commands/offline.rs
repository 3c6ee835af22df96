use crate::support::{json, run, write_drums};

#[test]
fn analyze_and_chart_put_beats_and_notes_on_the_drums() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("böse ’x’ 🎵.MP3");
    write_drums(&path, 12, 1.0);
    let file = path.to_str().unwrap();
    let off_beat = |time: &serde_json::Value| ((time.as_i64().unwrap() + 250) % 500 - 250).abs();

    let analysis = json(&["analyze", file]);
    assert_eq!(analysis["song_id"].as_str().unwrap().len(), 64);
    assert_eq!(analysis["duration_ms"], 12_000);
    assert_eq!(analysis["bpm"].as_f64().unwrap().round(), 120.0);
    assert_eq!(analysis["onsets_ms"].as_array().unwrap().len(), 23);
    let beats = analysis["beats_ms"].as_array().unwrap();
    assert!(beats.len() >= 22 && beats.iter().all(|beat| off_beat(beat) <= 10), "{beats:?}");

    let chart = json(&["chart", file, "--difficulty", "4", "--seed", "0"]);
    let notes = chart["notes"].as_array().unwrap();
    assert!(
        notes.len() >= 23 && notes.iter().all(|note| off_beat(&note["time_ms"]) <= 10),
        "{notes:?}"
    );
}

#[test]
fn a_charts_seed_changes_its_lanes_and_id_and_nothing_else() {
    let chart = |seed| {
        json(&["chart", "--song-seed", "4294967295", "--difficulty", "expert", "--seed", seed])
    };
    let column = |chart: &serde_json::Value, field: &str| -> Vec<i64> {
        chart["notes"]
            .as_array()
            .unwrap()
            .iter()
            .map(|note| note[field].as_i64().unwrap())
            .collect()
    };
    let (standard, reroll) = (chart("0"), chart("9"));
    assert_eq!(standard, chart("0"));
    assert_ne!(standard["course_id"], reroll["course_id"]);
    assert_ne!(column(&standard, "lane"), column(&reroll, "lane"));
    assert_eq!(column(&standard, "time_ms"), column(&reroll, "time_ms"));
}

#[test]
fn an_analysis_is_cached_in_the_data_folder_by_the_songs_hash() {
    let folder = tempfile::tempdir().unwrap();
    let (song, data) = (folder.path().join("a.wav"), folder.path().join("data"));
    write_drums(&song, 6, 1.0);
    let analyze =
        || json(&["analyze", song.to_str().unwrap(), "--data-dir", data.to_str().unwrap()]);
    let first = analyze();
    let entry = std::fs::read_dir(data.join("cache")).unwrap().next().unwrap().unwrap().path();
    let cached = std::fs::read_to_string(&entry).unwrap();

    std::fs::write(&entry, cached.replace(r#""duration":6000"#, r#""duration":6001"#)).unwrap();
    assert_eq!(analyze()["duration_ms"], 6001);
    std::fs::write(&entry, &cached[..20]).unwrap();
    assert_eq!(analyze(), first);
}

#[test]
fn compose_writes_a_stereo_wav_of_the_length_that_it_reports() {
    let folder = tempfile::tempdir().unwrap();
    let out = folder.path().join("track.wav");
    let report =
        json(&["compose", "--song-seed", "3", "--seconds", "8", "--out", out.to_str().unwrap()]);
    let mut wav = hound::WavReader::open(&out).unwrap();
    assert_eq!(report["duration_ms"], 8000);
    assert_eq!((wav.spec().channels, wav.duration()), (2, 8 * wav.spec().sample_rate));
    assert!(wav.samples::<i16>().any(|sample| sample.unwrap() > 8000));
}

#[test]
fn puzzle_prints_a_line_of_json_for_each_seed() {
    let output = run(&["puzzle", "--level", "12", "--seed", "7", "--count", "3", "--json"]).stdout;
    let lines = String::from_utf8(output).unwrap();
    let boards: Vec<serde_json::Value> =
        lines.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert_eq!(boards.len(), 3);
    assert_eq!(boards[2], json(&["puzzle", "--level", "12", "--seed", "9"]));
    assert_eq!(
        (&boards[0]["time_limit_s"], boards[0]["edges"].as_array().unwrap().len()),
        (&52.into(), 17)
    );
    let count = |board: &serde_json::Value, field: &str| board[field].as_array().unwrap().len();
    assert!(count(&boards[0], "arrows") > 0 && boards[0]["par"] == count(&boards[0], "solution"));
    assert_eq!(count(&json(&["puzzle", "--level", "1"]), "arrows"), 0);
}
