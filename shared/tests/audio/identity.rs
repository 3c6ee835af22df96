//! A song is its sound.

use std::io::Cursor;

use lofty::tag::TagType;
use pulsegrid_shared::audio::{Tags, cover};
use pulsegrid_shared::rhythm::generate;
use pulsegrid_shared::run::Course;
use pulsegrid_shared::{CourseId, Difficulty, LaneCount, Seed, SongId};

use super::ffmpeg::{convert, encode, sound};
use super::recordings::{RATE, Recording, beats, clicks, hear};
use super::tags::tagged;

fn course_id(file: &[u8]) -> CourseId {
    let (song, analysis) = (SongId::File(sound(file)), hear(file.to_vec()).unwrap());
    let chart = generate(song, &analysis, LaneCount::EIGHT, Difficulty::ALL[3], Seed(0)).unwrap();
    Course::from(chart).id()
}

#[test]
#[ignore = "needs ffmpeg"]
fn a_retagged_file_keeps_its_course_id() {
    let recording = Recording::band(&beats(6.0, |_| 124.0), 4, 0.5, 0.05);
    // A cover is any bytes at all, such as those of another song.
    let picture = encode(&clicks(RATE).0, "mp3", "");
    for (extension, kinds) in [
        ("mp3", &[TagType::Id3v2, TagType::Ape, TagType::Id3v1][..]),
        ("flac", &[TagType::VorbisComments]),
        ("ogg", &[TagType::VorbisComments]),
        ("opus", &[TagType::VorbisComments]),
        ("m4a", &[TagType::Mp4Ilst]),
        ("wav", &[TagType::Id3v2, TagType::RiffInfo]),
        ("aiff", &[TagType::Id3v2]),
    ] {
        let mut file = encode(&recording, extension, "");
        let first = course_id(&file);
        for &kind in kinds {
            let retagged = tagged(&file, kind, "Another title", &picture);
            assert!(retagged != file, "{extension} {kind:?}");
            assert_eq!(course_id(&retagged), first, "{extension} {kind:?}");
            file = retagged;
        }
        assert_eq!(Tags::of(Cursor::new(file.clone())).unwrap().title.unwrap(), "Another title");
        assert!(cover(Cursor::new(file)) == Some(picture.clone()), "{extension}");
    }
}

#[test]
#[ignore = "needs ffmpeg"]
fn a_file_that_ffmpeg_rewrites_with_new_tags_is_the_same_song() {
    for extension in ["mp3", "flac", "ogg", "opus", "m4a", "wav", "webm"] {
        let file = encode(&clicks(RATE).0, extension, "");
        let rewritten = convert(&file, extension, "-c copy -metadata title=Another");
        assert_eq!(sound(&rewritten), sound(&file), "{extension}");
    }
}

#[test]
fn one_sample_or_the_rate_makes_another_song() {
    let wav = clicks(RATE).0.wav();
    let (mut changed, mut slower) = (wav.clone(), wav.clone());
    *changed.last_mut().unwrap() ^= 1;
    slower[24..28].copy_from_slice(&(RATE / 2).to_le_bytes());
    for other in [changed, slower] {
        assert_ne!(sound(&other), sound(&wav));
    }
}

/// Scores are kept under these ids, so no new version of a demuxer may change them.
#[test]
fn sounds_keep_their_ids_for_ever() {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/audio/sounds");
    let listed = std::fs::read_to_string(format!("{folder}/ids.txt")).unwrap();
    assert_eq!(listed.lines().count(), 9);
    for (id, name) in listed.lines().map(|line| line.split_once(' ').unwrap()) {
        let file = std::fs::read(format!("{folder}/{name}")).unwrap();
        assert_eq!(sound(&file).to_string(), id, "{name}");
    }
}

#[test]
#[ignore = "needs ffmpeg"]
fn the_same_samples_for_other_speakers_are_another_song() {
    let wav = encode(&clicks(RATE).0, "wav", "-ac 4");
    // Its channel mask, changed from 4.0 to quadraphonic.
    let mut moved = wav.clone();
    moved[40..44].copy_from_slice(&0x33_u32.to_le_bytes());
    assert_ne!(sound(&moved), sound(&wav));
}
