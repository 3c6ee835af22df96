use std::f64::consts::TAU;

use pulsegrid_shared::compose::{ALBUM, Instrument, Style, compose};
use pulsegrid_shared::{ComposedId, Seed};

use super::echo::Echo;
use super::filter::Filter;
use super::oscillator::{Noise, advance, saw, sine};
use super::reverb::Reverb;
use super::*;
use crate::platform::audio::Cue;

fn song(seed: Seed, seconds: u16) -> Composition {
    compose(ComposedId { seconds, ..ComposedId::full(seed) }).unwrap()
}

/// A second and a half that holds one note, from 100 ms to 1100 ms.
fn alone(style: Style, instrument: Instrument, pitch: u8) -> Vec<Frame> {
    let (start, length) = (Millis(100), Millis(1000));
    let note = Note { start, length, instrument, pitch, velocity: 100, brightness: 80 };
    let sound = Sound::new(style, 0, 120_000);
    Renderer::playing(vec![note], sound, Millis(1500), Millis(100)).into_frames()
}

fn peak(frames: &[Frame]) -> f32 {
    frames.as_flattened().iter().fold(0.0, |peak, sample| peak.max(sample.abs()))
}

/// The mean power, in decibels.
fn level(frames: &[Frame]) -> f32 {
    let energy: f32 = frames.as_flattened().iter().map(|sample| sample * sample).sum();
    10.0 * (energy / (2 * frames.len()) as f32).log10()
}

/// The amplitude of one frequency in the left channel.
fn amplitude(frames: &[Frame], frequency: f32) -> f64 {
    let (mut real, mut imaginary) = (0.0, 0.0);
    for (at, frame) in frames.iter().enumerate() {
        let angle = TAU * f64::from(frequency) * at as f64 / f64::from(RATE);
        real += f64::from(frame[0]) * angle.cos();
        imaginary += f64::from(frame[0]) * angle.sin();
    }
    2.0 * real.hypot(imaginary) / frames.len() as f64
}

#[test]
fn every_style_is_exactly_as_long_as_its_score_loud_unclipped_and_stereo() {
    let album = ALBUM.map(|seed| song(seed, 8));
    for style in Style::ALL {
        let song = album.iter().find(|song| song.style() == style).unwrap();
        let frames = Renderer::new(song).into_frames();
        assert_eq!(frames.len(), 8 * SAMPLE_RATE as usize);
        assert!(peak(&frames) <= limiter::CEILING + 1e-5);
        assert!((-19.0..-12.0).contains(&level(&frames)), "{style:?}: {}", level(&frames));
        assert!(peak(&frames[frames.len() - TICK..]) < 1e-4, "{style:?} is cut off");
        let sides: Vec<_> = frames.iter().map(|[left, right]| [(left - right) / 2.0; 2]).collect();
        assert!((5.0..18.0).contains(&(level(&frames) - level(&sides))), "{style:?}");
    }
}

#[test]
fn a_song_sounds_the_same_on_any_thread_and_stays_ended() {
    let song = song(ALBUM[0], 8);
    let renderer = Renderer::new(&song);
    let elsewhere = std::thread::spawn(|| renderer.into_frames()).join().unwrap();
    let (mut again, mut at) = (Renderer::new(&song), 0);
    while let Some(block) = again.next_frames() {
        assert_eq!(block, &elsewhere[at..at + block.len()]);
        at += block.len();
    }
    assert_eq!((at, again.next_frames()), (elsewhere.len(), None));
}

#[test]
fn every_struck_sound_starts_in_its_own_millisecond() {
    use Instrument::*;
    let drums = [Kick, Snare, Clap, ClosedHat, OpenHat, Tom, Crash, Impact];
    for instrument in drums.into_iter().chain([Bass, Arpeggio, Pad, Stab, Lead, Harmony, Bell]) {
        let frames = alone(Style::Outrun, instrument, 57);
        let first = frames.iter().position(|frame| frame[0].abs() > 1e-5).unwrap();
        assert_eq!(first / TICK, 100, "{instrument:?}");
        assert!(peak(&frames[..110 * TICK]) > 0.25 * peak(&frames), "{instrument:?} is slow");
    }
}

#[test]
fn instruments_are_in_tune() {
    use Instrument::{Arpeggio, Bass, Bell, Lead, Pad};
    for style in Style::ALL {
        for (instrument, pitch) in [(Bass, 33), (Pad, 60), (Arpeggio, 64), (Lead, 69), (Bell, 76)] {
            let frames = alone(style, instrument, pitch);
            let heard = |pitch: u8| {
                let wanted = 440.0 * 2f32.powf((f32::from(pitch) - 69.0) / 12.0);
                amplitude(&frames[100 * TICK..400 * TICK], wanted)
            };
            let neighbours = heard(pitch - 1).max(heard(pitch + 1));
            assert!(heard(pitch) > 2.0 * neighbours, "{style:?} {instrument:?}");
        }
    }
}

#[test]
fn a_drop_is_louder_than_a_break() {
    let song = song(ALBUM[0], 75);
    let (frames, sections) = (Renderer::new(&song).into_frames(), song.analysis().sections);
    let opening = |start: Millis| level(&frames[start.0 as usize * TICK..][..2500 * TICK]);
    let calmest = sections.iter().min_by_key(|section| section.intensity).unwrap();
    let busiest = sections.iter().max_by_key(|section| section.intensity).unwrap();
    assert!(opening(busiest.start) > opening(calmest.start) + 3.0);
}

#[test]
fn the_kick_ducks_the_pad_and_lets_it_back() {
    let note = |instrument, start, pitch| Note {
        start: Millis(start),
        length: Millis(1000),
        instrument,
        pitch,
        velocity: 100,
        brightness: 100,
    };
    let (pad, kick) = (note(Instrument::Pad, 0, 69), note(Instrument::Kick, 300, 0));
    let [pad, kick, both] = [vec![pad], vec![kick], vec![pad, kick]].map(|notes| {
        let sound = Sound::new(Style::Outrun, 0, 120_000);
        Renderer::playing(notes, sound, Millis(900), Millis(1)).into_frames()
    });
    let ducked: Vec<_> = both.iter().zip(kick).map(|(a, b)| [a[0] - b[0], a[1] - b[1]]).collect();
    let dip = |at: usize| level(&pad[at * TICK..][..2000]) - level(&ducked[at * TICK..][..2000]);
    assert!(dip(310) > 6.0 && dip(700) < 1.0, "{} {}", dip(310), dip(700));
}

#[test]
fn the_saw_aliases_far_less_than_a_naive_one() {
    // The 15th harmonic of 3 100 Hz is 46 500 Hz, which folds back to 1 500 Hz.
    let step = 3100.0 / RATE;
    let alias = |wave: &dyn Fn(f32) -> f32| {
        let phases = std::iter::successors(Some(0.0), |&phase| Some(advance(phase, step)));
        amplitude(&phases.take(48_000).map(|phase| [wave(phase); 2]).collect::<Vec<_>>(), 1500.0)
    };
    assert!(alias(&|phase| saw(phase, step)) < alias(&|phase| 2.0 * phase - 1.0) / 100.0);
}

#[test]
fn the_quick_sine_is_within_a_thousandth() {
    for phase in (-2000..2000).map(|at| at as f32 / 997.0) {
        assert!((f64::from(sine(phase)) - (TAU * f64::from(phase)).sin()).abs() < 0.001);
    }
}

#[test]
fn the_filter_is_3_db_down_at_its_cutoff_and_falls_12_db_an_octave() {
    for (frequency, expected) in [(50.0, 0.0), (500.0, -3.0), (2000.0, -24.2)] {
        let mut filter = Filter::flat(500.0);
        let mut passed = |at| [filter.low_pass(sine(at as f32 * frequency / RATE)); 2];
        let frames: Vec<_> = (0..9600).map(&mut passed).collect();
        let gain = 20.0 * amplitude(&frames[4800..], frequency).log10();
        assert!((gain - expected).abs() < 0.2, "{frequency} Hz: {gain} dB");
    }
}

#[test]
fn the_limiter_holds_any_burst_and_leaves_quiet_sound_alone() {
    let (mut limiter, mut noise) = (Limiter::new(), Noise::new(0));
    let quiet = [[0.3, -0.3]; TICK];
    limiter.process(quiet);
    assert_eq!(limiter.process(quiet), quiet);
    for _ in 0..500 {
        let gain = (4.0 * noise.sample()).exp();
        let burst = std::array::from_fn(|_| [gain * noise.sample(), gain * noise.sample()]);
        assert!(peak(&limiter.process(burst)) <= limiter::CEILING + 1e-5);
    }
    let recovered = (0..600).fold(SILENCE, |_, _| limiter.process(quiet));
    assert!(peak(&recovered) > 0.299);
}

#[test]
fn the_echo_bounces_from_left_to_right_on_dotted_eighths() {
    let mut echo = Echo::new(0.4);
    let frames: Vec<_> = (0..1000 * TICK).map(|at| echo.process(f32::from(at == 0))).collect();
    for (millis, side) in [(300, 0), (600, 1), (900, 0)] {
        let repeat = &frames[millis * TICK..][..TICK];
        assert!(repeat.iter().any(|frame| frame[side].abs() > 0.02), "{millis} ms");
        assert!(repeat.iter().all(|frame| frame[1 - side].abs() < 1e-6), "{millis} ms");
    }
}

#[test]
fn the_reverb_dies_away_in_its_stated_time_and_never_goes_subnormal() {
    let mut reverb = Reverb::new(1.0);
    let burst = |at: usize| if at < 4800 { sine(at as f32 * 500.0 / RATE) } else { 0.0 };
    let frames: Vec<_> = (0..20_000 * TICK).map(|at| reverb.process(burst(at))).collect();
    let fall = level(&frames[300 * TICK..600 * TICK]) - level(&frames[1300 * TICK..1600 * TICK]);
    assert!((52.0..68.0).contains(&fall), "{fall} dB");
    assert!(!frames.as_flattened().iter().any(|sample| sample.is_subnormal()));
}

#[test]
fn cues_are_distinct_prompt_and_end_in_silence() {
    let sounds = Cue::ALL.map(cue::render);
    for (at, (cue, frames)) in Cue::ALL.into_iter().zip(&sounds).enumerate() {
        assert_eq!(cue as usize, at);
        assert!((0.1..0.51).contains(&peak(frames)), "{cue:?}");
        assert!(peak(&frames[..10 * TICK]) > 0.2 * peak(frames), "{cue:?} is late");
        assert!(peak(&frames[frames.len() - TICK..]) < 1e-3, "{cue:?} is cut off");
        assert!(!sounds[..at].contains(frames));
    }
}

#[test]
fn the_hit_peaks_in_its_first_millisecond() {
    let frames = cue::render(Cue::Hit);
    assert_eq!(peak(&frames[..TICK]), peak(&frames));
    assert!(frames.len() <= 40 * TICK);
}
