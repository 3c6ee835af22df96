//! Onsets, pitch, sustain and sections.

use pulsegrid_shared::Millis;

use crate::studio::{RATE, Tape, agreement, beats, chart, note_times, seconds};

#[test]
fn clicks_with_no_pulse_get_notes_within_two_milliseconds() {
    let gaps = (0..40).map(|index| 0.2 + f64::from(index * index * 37 % 101) / 250.0);
    let times: Vec<f64> =
        gaps.scan(0.3, |time, gap| Some(std::mem::replace(time, *time + gap))).collect();
    let mut tape = Tape::new(RATE, times[39] + 1.0);
    times.iter().for_each(|&time| tape.click(time));
    assert_eq!(agreement(&times, &note_times(&tape.analysis()), 0.002), 1.0);
}

#[test]
fn a_tune_is_heard_with_its_pitches_and_lengths() {
    let tune = [(60, 0.2), (64, 0.2), (67, 1.5), (72, 0.2), (71, 0.9), (62, 0.2)];
    let mut tape = Tape::new(RATE, 13.0);
    for (index, (note, length)) in tune.into_iter().enumerate() {
        tape.tone(0.5 + 2.0 * index as f64, length, note, 0.3);
    }
    let onsets = tape.analysis().onsets;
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
        let mut tape = Tape::band(&beats(40.0, |_| 120.0), 4, 0.5, 0.03);
        tape.samples[16 * RATE as usize..24 * RATE as usize].fill(0.0);
        tape.add(0.0, 60.0, |_, noise| hiss * noise);
        let analysis = tape.analysis();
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
    let mut tape = Tape::band(&beats, 4, 0.5, 0.02);
    for (index, &time) in beats.iter().enumerate().filter(|(index, _)| index / 32 % 2 == 1) {
        tape.tone(time, 0.4, [76, 79, 81, 83, 74][index % 32 % 5], 0.15);
        [0.125, 0.25, 0.375].into_iter().for_each(|later| tape.hat(time + later, 0.08));
    }
    let sections = tape.analysis().sections;
    let form: Vec<_> = sections.iter().map(|at| ((at.start.0 + 250) / 500, at.label)).collect();
    assert_eq!(form, [(0, 0), (33, 1), (65, 0), (97, 1)]);
    assert!(sections[1].intensity > sections[0].intensity);
}

#[test]
fn the_shortest_sounds_are_analysed_without_fault() {
    for length in [0.001, 0.05, 0.4, 1.3, 2.5] {
        let mut tape = Tape::new(RATE, length);
        (0..20).for_each(|index| tape.click(f64::from(index) * 0.13));
        let analysis = tape.analysis();
        assert!((seconds(analysis.duration) - length).abs() <= 0.001);
        assert_eq!(analysis.onsets.first().map(|onset| onset.time.0 <= 2), Some(true), "{length}");
    }
}
