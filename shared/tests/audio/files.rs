//! WAV files of every shape, and files that are refused.

use std::io::{self, Cursor, Read, Seek, SeekFrom};

use pulsegrid_shared::audio::{AudioError, Decoder, MAX_FILE_BYTES, analyze, sound_hash};

use super::ffmpeg::{is_cut_short, seconds_played, sound};
use super::recordings::{RATE, Recording, agreement, beats, clicks, hear, note_times};

#[test]
fn clicks_get_their_notes_at_every_rate_and_depth() {
    for (rate, bits) in
        [(8_000, 8), (11_025, 16), (22_050, 24), (48_000, 32), (96_000, 0), (192_000, 24)]
    {
        let (recording, times) = clicks(rate);
        let notes = note_times(&hear(recording.wav_as(bits, &[1.0])).unwrap());
        assert_eq!(agreement(&times, &notes, 0.002), 1.0, "{rate} Hz: {notes:?}");
    }
}

#[test]
fn level_and_channels_do_not_change_the_notes() {
    let recording = Recording::band(&beats(15.0, |_| 124.0), 4, 0.5, 0.05);
    let usual = note_times(&recording.analysis());
    let mixes: [(&str, &[f32]); 5] = [
        ("30 dB quieter", &[0.0316]),
        ("clipped", &[6.0]),
        ("right only", &[0.0, 1.0]),
        ("one side wired backwards", &[1.0, -1.0]),
        ("the centre of 5.1", &[0.0, 0.0, 1.0, 0.0, 0.0, 0.0]),
    ];
    for (name, gains) in mixes {
        let notes = note_times(&hear(recording.wav_as(16, gains)).unwrap());
        assert!(agreement(&usual, &notes, 0.01) >= 0.9, "{name}: {notes:?}");
    }
}

#[test]
fn a_long_silence_only_delays_the_notes() {
    let mut recording = Recording::band(&beats(15.0, |_| 124.0), 4, 0.5, 0.05);
    let delayed: Vec<f64> =
        note_times(&recording.analysis()).iter().map(|time| time + 90.0).collect();
    recording.samples.splice(..0, vec![0.0; 90 * RATE as usize]);
    assert!(agreement(&delayed, &note_times(&recording.analysis()), 0.01) >= 0.9);
}

#[test]
fn samples_that_are_not_numbers_are_skipped() {
    let (mut recording, times) = clicks(RATE);
    recording.samples[100..103].copy_from_slice(&[f32::NAN, f32::INFINITY, -1e30]);
    assert_eq!(
        agreement(&times, &note_times(&hear(recording.wav_as(0, &[1.0])).unwrap()), 0.002),
        1.0
    );
}

#[test]
fn each_kind_of_bad_file_has_its_own_error() {
    let wav = clicks(RATE).0.wav();
    let noise = (0..400_000_u32).map(|index| blake3::hash(&index.to_le_bytes()).as_bytes()[0]);
    let cases = [
        (Vec::new(), AudioError::Empty),
        (b"Dear diary,\n".repeat(500), AudioError::NotAudio),
        (noise.collect(), AudioError::NotAudio),
        (wav[..30].to_vec(), AudioError::Truncated),
        ([&b"PK\x03\x04"[..], &[0; 60], &wav].concat(), AudioError::Archive("zip")),
        (Recording::new(RATE, 2.0).wav(), AudioError::Silent),
        (Recording::new(RATE, 0.0).wav(), AudioError::Silent),
        (Recording::new(4000, 1.0).wav(), AudioError::UnsupportedRate(4000)),
        (Recording::new(RATE, 0.1).wav_as(16, &[1.0; 9]), AudioError::UnsupportedChannels(9)),
    ];
    for (file, error) in cases {
        assert_eq!(hear(file).err(), Some(error));
    }
}

#[test]
fn a_song_over_an_hour_is_refused_without_being_decoded() {
    let mut wav = Recording::new(8000, 0.1).wav_as(8, &[1.0]);
    wav[40..44].fill(0xff);
    wav.resize(61 * 60 * 8000, 0x80);
    assert_eq!(sound_hash(Cursor::new(wav)).err(), Some(AudioError::TooLong));
}

#[test]
fn a_wav_is_as_long_as_its_samples_whatever_its_header_says() {
    let whole = clicks(RATE).0.wav();
    for (riff, data) in [(36, 0), (0, 0), (0x7fff_f024, 0x7fff_f000), (u32::MAX, u32::MAX)] {
        let mut wav = whole.clone();
        wav[4..8].copy_from_slice(&u32::to_le_bytes(riff));
        wav[40..44].copy_from_slice(&u32::to_le_bytes(data));
        assert_eq!((seconds_played(&wav), sound(&wav)), (10.0, sound(&whole)), "{data}");
    }
    let half = &whole[..whole.len() / 2];
    assert!(is_cut_short(half) && (seconds_played(half) - 5.0).abs() < 0.01);
}

#[test]
fn a_file_over_the_limit_is_refused_from_its_size() {
    struct Huge;
    impl Read for Huge {
        fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
            Ok(buffer.len())
        }
    }
    impl Seek for Huge {
        fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
            Ok(if to == SeekFrom::End(0) { MAX_FILE_BYTES + 1 } else { 0 })
        }
    }
    assert_eq!(Decoder::open(Huge).err(), Some(AudioError::TooLarge));
}

#[test]
fn progress_rises_to_the_whole() {
    let mut steps = Vec::new();
    let decoder = Decoder::open(Cursor::new(clicks(RATE).0.wav())).unwrap();
    analyze(decoder, |done| steps.push(done)).unwrap();
    assert!(steps.len() > 10 && steps.is_sorted() && steps.last() == Some(&1000), "{steps:?}");
}
