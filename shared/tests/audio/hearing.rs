//! Onsets, pitch, sustain and sections.

use pulsegrid_shared::Millis;

use super::recordings::{RATE, Recording, agreement, beats, chart, hear, note_times, seconds};

#[test]
fn clicks_with_no_pulse_get_notes_within_two_milliseconds() {
    let gaps = (0..40).map(|index| 0.2 + f64::from(index * index * 37 % 101) / 250.0);
    let times: Vec<f64> =
        gaps.scan(0.3, |time, gap| Some(std::mem::replace(time, *time + gap))).collect();
    let mut recording = Recording::new(RATE, times[39] + 1.0);
    times.iter().for_each(|&time| recording.click(time));
    assert_eq!(agreement(&times, &note_times(&recording.analysis()), 0.002), 1.0);
}

#[test]
fn a_tune_is_heard_with_its_pitches_and_lengths() {
    let tune = [(60, 0.2), (64, 0.2), (67, 1.5), (72, 0.2), (71, 0.9), (62, 0.2)];
    let mut recording = Recording::new(RATE, 13.0);
    for (index, (note, length)) in tune.into_iter().enumerate() {
        recording.tone(0.5 + 2.0 * index as f64, length, note, 0.3);
    }
    let onsets = recording.analysis().onsets;
    assert_eq!(onsets.len(), tune.len(), "{onsets:?}");
    for (onset, (note, length)) in onsets.iter().zip(tune) {
        assert_eq!(onset.pitch, Some(note));
        let sustain = if length > 0.25 { length } else { 0.0 };
        assert!((seconds(onset.sustain) - sustain).abs() < 0.15, "{onset:?}");
    }
}

#[test]
fn a_pause_gets_no_notes_even_if_it_hisses() {
    for hiss in [0.0, 0.004] {
        let mut recording = Recording::band(&beats(40.0, |_| 120.0), 4, 0.5, 0.03);
        recording.samples[16 * RATE as usize..24 * RATE as usize].fill(0.0);
        recording.add(0.0, 60.0, |_, noise| hiss * noise);
        let analysis = recording.analysis();
        for level in 0..5 {
            let chart = chart(&analysis, level, 0);
            let pause = Millis(16_100)..Millis(23_900);
            assert!(chart.notes().iter().all(|note| !pause.contains(&note.end())), "{chart:?}");
        }
    }
}

#[test]
fn a_section_that_comes_back_has_the_same_label() {
    let beats = beats(65.0, |_| 120.0);
    let mut recording = Recording::band(&beats, 4, 0.5, 0.02);
    for (index, &time) in beats.iter().enumerate().filter(|(index, _)| index / 32 % 2 == 1) {
        recording.tone(time, 0.4, [76, 79, 81, 83, 74][index % 32 % 5], 0.15);
        [0.125, 0.25, 0.375].into_iter().for_each(|later| recording.hat(time + later, 0.08));
    }
    let sections = recording.analysis().sections;
    let form: Vec<_> = sections.iter().map(|at| ((at.start.0 + 250) / 500, at.label)).collect();
    assert_eq!(form, [(0, 0), (33, 1), (65, 0), (97, 1)]);
    assert!(sections[1].intensity > sections[0].intensity);
}

#[test]
fn the_shortest_sounds_are_analysed_without_fault() {
    for length in [0.001, 0.05, 0.4, 1.3, 2.5] {
        let mut recording = Recording::new(RATE, length);
        (0..20).for_each(|index| recording.click(f64::from(index) * 0.13));
        let analysis = recording.analysis();
        assert!((seconds(analysis.duration) - length).abs() <= 0.001);
        // A millisecond of a click is not yet a sound.
        let first = analysis.onsets.first().map(|onset| onset.time.0 <= 2);
        assert!(first.unwrap_or(length == 0.001), "{length}");
    }
}

#[test]
fn tones_that_swell_in_get_a_note_each() {
    let times: Vec<f64> = (0..20).map(|index| 0.5 + 0.8 * f64::from(index)).collect();
    let mut recording = Recording::new(RATE, 17.5);
    for (index, &start) in times.iter().enumerate() {
        let hertz = [262.0, 330.0, 294.0, 392.0, 349.0][index % 5];
        recording.add(start, 1.0, |time, _| {
            let turns = std::f64::consts::TAU * hertz * time;
            (0.2 * libm::sin(turns) + 0.08 * libm::sin(2.0 * turns)) * (time / 0.12).min(1.0)
        });
    }
    assert!(agreement(&times, &note_times(&recording.analysis()), 0.06) >= 0.95);
}

#[test]
fn a_quiet_first_half_and_an_inverted_channel_keep_their_notes() {
    let mut recording = Recording::band(&beats(30.0, |_| 120.0), 4, 0.5, 0.03);
    let plain = note_times(&recording.analysis());
    let inverted = hear(recording.wav_as(16, &[1.0, -1.0])).unwrap();
    assert_eq!(note_times(&inverted), plain);
    recording.samples[..15 * RATE as usize].iter_mut().for_each(|sample| *sample *= 0.03);
    assert!(agreement(&plain, &note_times(&recording.analysis()), 0.01) >= 0.9);
}
