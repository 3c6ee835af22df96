//! Beats and bars.

use pulsegrid_shared::audio::Analysis;

use super::recordings::{RATE, Recording, agreement, beats, chart, note_times, seconds};

/// Asserts that the beats found, or only the downbeats, are within 20 ms of the true ones.
#[track_caller]
fn assert_follows(analysis: &Analysis, truth: &[f64], only_downbeats: bool) {
    let played = truth[0] - 0.1..truth[truth.len() - 1] + 0.1;
    let found = analysis.beats.iter().filter(|beat| !only_downbeats || beat.in_bar == 0);
    let found: Vec<f64> =
        found.map(|beat| seconds(beat.time)).filter(|at| played.contains(at)).collect();
    let share = agreement(truth, &found, 0.02);
    let missed: Vec<_> =
        truth.iter().filter(|&&at| agreement(&[at], &found, 0.02) == 0.0).collect();
    let (count, bpm) = (truth.len(), analysis.milli_bpm / 1000);
    assert!(share >= 0.97, "found {} of {count} at {bpm} BPM, without {missed:.1?}", found.len());
}

#[track_caller]
fn assert_band_is_followed(beats: &[f64], beats_in_bar: usize, offbeat: f64, hat: f64) -> Analysis {
    let analysis = Recording::band(beats, beats_in_bar, offbeat, hat).analysis();
    let played = &beats[..beats.len() - 1];
    assert_follows(&analysis, played, false);
    assert_follows(
        &analysis,
        &played.iter().copied().step_by(beats_in_bar).collect::<Vec<_>>(),
        true,
    );
    analysis
}

#[track_caller]
fn assert_clicks_are_followed(beats: &[f64]) {
    let mut recording = Recording::new(RATE, beats[beats.len() - 1] + 0.5);
    beats.iter().for_each(|&time| recording.click(time));
    assert_follows(&recording.analysis(), beats, false);
}

#[test]
fn a_steady_tempo_is_neither_doubled_nor_halved() {
    // With a hat on each half beat, a slower band is fairly counted at twice its tempo.
    assert_clicks_are_followed(&beats(25.0, |_| 72.0));
    for bpm in [96.0, 128.0, 174.0] {
        let beats = beats(25.0, |_| bpm);
        let found = f64::from(assert_band_is_followed(&beats, 4, 0.5, 0.03).milli_bpm) / 1000.0;
        assert!((found - bpm).abs() < 0.05, "{found} for {bpm}");
        assert_clicks_are_followed(&beats);
    }
}

#[test]
fn a_tempo_ramp_is_followed() {
    for (from, to) in [(100.0, 140.0), (160.0, 110.0), (90.0, 170.0)] {
        let beats = beats(40.0, |time| from + (to - from) * time / 40.0);
        assert_band_is_followed(&beats, 4, 0.5, 0.03);
        assert_clicks_are_followed(&beats);
    }
}

#[test]
fn a_sudden_change_of_tempo_is_followed() {
    for (from, to, when) in [
        (120.0, 150.0, 20.0),
        (140.0, 100.0, 26.0),
        (120.0, 160.0, 20.0),
        (150.0, 100.0, 20.0),
        (128.0, 134.0, 28.0),
    ] {
        let beats = beats(40.0, |time| if time < when { from } else { to });
        assert_band_is_followed(&beats, 4, 0.5, 0.03);
        assert_clicks_are_followed(&beats);
    }
}

#[test]
fn a_drummer_who_drifts_is_followed() {
    assert_band_is_followed(&beats(40.0, |time| 116.0 + 3.0 * libm::sin(time / 4.0)), 4, 0.5, 0.03);
}

#[test]
fn swing_keeps_its_beat_and_its_late_notes() {
    for (bpm, swing) in [(112.0, 2.0 / 3.0), (140.0, 0.6)] {
        let beats = beats(25.0, |_| bpm);
        let analysis = assert_band_is_followed(&beats, 4, swing, 0.08);
        let played =
            beats.windows(2).flat_map(|pair| [pair[0], pair[0] + swing * (pair[1] - pair[0])]);
        let (played, notes): (Vec<f64>, _) = (played.collect(), note_times(&analysis));
        assert!(notes.iter().all(|&note| agreement(&[note], &played, 0.005) > 0.0), "{notes:?}");
        assert!(agreement(&played, &notes, 0.005) > 0.8, "{notes:?}");
    }
}

#[test]
fn a_waltz_has_three_beats_in_a_bar() {
    for bpm in [100.0, 150.0] {
        let analysis = assert_band_is_followed(&beats(25.0, |_| bpm), 3, 0.5, 0.02);
        assert!(analysis.beats.iter().all(|beat| beat.in_bar < 3));
    }
}

#[test]
fn loud_offbeats_do_not_take_the_beat() {
    let beats = beats(25.0, |_| 126.0);
    let analysis = assert_band_is_followed(&beats, 4, 0.5, 0.3);
    for note in chart(&analysis, 0, 0).notes() {
        assert!(beats.iter().any(|beat| (beat - seconds(note.time)).abs() < 0.01), "{note:?}");
    }
}

#[test]
fn a_band_that_plays_loosely_to_a_click_gets_notes_on_the_click() {
    let click = beats(75.0, |_| 150.0);
    let played: Vec<f64> = click.iter().map(|time| time + 0.028 * libm::sin(time / 1.5)).collect();
    let notes = note_times(&Recording::band(&played, 4, 0.5, 0.08).analysis());
    let is_on_click = |time: &&f64| (*time - 0.5 + 0.012) % 0.2 < 0.024;
    assert!(
        notes.len() > 250 && notes.iter().filter(is_on_click).count() * 100 > notes.len() * 97,
        "{notes:?}"
    );
}

#[test]
fn a_long_song_that_slows_down_for_a_while_is_not_taken_for_a_band_with_a_click() {
    let bpm = |time: f64| 150.0 - 3.0 * (time - 30.0).min(70.0 - time).clamp(0.0, 10.0);
    assert_band_is_followed(&beats(100.0, bpm), 4, 0.5, 0.03);
}
