//! Files as a run gets them: the chart's notes against the very samples that are played.

use std::f32::consts::TAU;
use std::path::Path;
use std::process::Command;

use pulsegrid_shared::rhythm::generate;
use pulsegrid_shared::{Difficulty, LaneCount, Millis, Seed};

use super::*;
use crate::platform::{Storage, task};
use crate::services::library::Facts;

const RATE: u32 = 44_100;
const CLICKS: u32 = 24;
/// Half of the 25 ms by which an MP3 without a header is late, so that such a slip cannot pass.
const TOLERANCE: i32 = 12;

/// A click every half second, from 0.5 s on.
fn write_clicks(path: &Path) {
    let sample_format = hound::SampleFormat::Int;
    let spec =
        hound::WavSpec { channels: 1, sample_rate: RATE, bits_per_sample: 16, sample_format };
    let mut wav = hound::WavWriter::create(path, spec).unwrap();
    for frame in RATE / 2 - 1..RATE / 2 * (CLICKS + 2) - 1 {
        let age = ((frame + 1) % (RATE / 2)) as f32 / RATE as f32;
        let click = (TAU * 2000.0 * age).sin() * (-age * 150.0).exp();
        wav.write_sample(if frame < RATE - 1 { 0 } else { (click * 24_000.0) as i16 }).unwrap();
    }
    wav.finalize().unwrap();
}

fn load_offline(path: &Path, data: &Path) -> Arc<Song> {
    let (source, storage) = (Source::File(path.into()), Storage::new(Some(data.into())).unwrap());
    match task::block_on(load(
        source,
        Default::default(),
        Sharing::No("offline".into()),
        storage,
        Progress::default(),
    )) {
        Ok(song) => song,
        Err(LoadError::Unplayable { cause, .. }) => panic!("{cause:#}"),
        Err(LoadError::NeedsConsent) => panic!("there is no server to send it to"),
    }
}

/// When each click starts in the song's track.
fn clicks_played(song: &Song) -> Vec<Millis> {
    while !song.track.has(Millis::from_seconds(3600)) {
        task::block_on(task::sleep(Millis(5)));
    }
    let loud = (0..i64::from(RATE * CLICKS)).filter(|&at| song.track.frame(at)[0].abs() > 0.25);
    let mut times: Vec<_> = loud.map(|at| Millis((at * 1000 / i64::from(RATE)) as i32)).collect();
    times.dedup_by(|later, first| *later - *first < Millis(100));
    times
}

#[test]
#[ignore = "needs ffmpeg"]
fn notes_land_on_the_clicks_of_the_track_in_every_format() {
    let folder = tempfile::tempdir().unwrap();
    let original = folder.path().join("clicks.wav");
    write_clicks(&original);
    for (name, options, is_late) in [
        ("a.wav", "", false),
        ("a.flac", "", false),
        ("a.ogg", "-c:a libvorbis", false),
        ("xing.mp3", "-b:a 128k", false),
        ("variable xing.mp3", "-q:a 4", false),
        ("bare.mp3", "-b:a 128k -write_xing 0", true),
        ("variable bare.mp3", "-q:a 4 -write_xing 0", true),
    ] {
        let (path, mut ffmpeg) = (folder.path().join(name), Command::new("ffmpeg"));
        ffmpeg.args(["-nostdin", "-v", "error", "-i"]).arg(&original);
        assert!(ffmpeg.args(options.split_whitespace()).arg(&path).status().unwrap().success());

        let song = load_offline(&path, folder.path());
        let clicks = clicks_played(&song);
        let chart =
            generate(song.id, &song.analysis, LaneCount::EIGHT, Difficulty::ALL[4], Seed(0))
                .unwrap();
        let mut notes: Vec<_> = chart.notes().iter().map(|note| note.time).collect();
        notes.dedup();
        assert_eq!((clicks.len(), notes.len()), (CLICKS as usize, CLICKS as usize), "{name}");
        assert_eq!(clicks[0] > Millis(500 + TOLERANCE), is_late, "{name}: {clicks:?}");
        for (note, click) in notes.into_iter().zip(clicks) {
            assert!((note - click).0.abs() <= TOLERANCE / 2, "{name}: {note:?} for {click:?}");
        }
    }
}

#[test]
#[ignore = "needs ffmpeg"]
fn an_odd_name_under_an_accented_home_loads_with_a_legible_title() {
    let folder = tempfile::tempdir().unwrap();
    let (home, original) = (folder.path().join("Zoë Müller"), folder.path().join("clicks.wav"));
    std::fs::create_dir_all(home.join("曲")).unwrap();
    write_clicks(&original);
    // The second name is the first as macOS stores it.
    for name in ["曲/böse ’x’ 🎵.MP3", "曲/bo\u{308}se ’x’ 🎵.mp3"] {
        let mut ffmpeg = Command::new("ffmpeg");
        ffmpeg.args(["-nostdin", "-v", "error", "-y", "-i"]).arg(&original).arg(home.join(name));
        assert!(ffmpeg.status().unwrap().success());
        let song = load_offline(&home.join(name), &home.join("données"));
        assert_eq!(
            (song.title.as_str(), clicks_played(&song).len()),
            ("böse ’x’ 🎵", CLICKS as usize)
        );
    }
    assert_eq!(std::fs::read_dir(home.join("données/cache")).unwrap().count(), 1);
}

#[test]
fn an_excerpt_starts_at_the_highlight() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("clicks.wav");
    write_clicks(&path);
    let song = load_offline(&path, folder.path());
    let facts = Facts { highlight: Millis(9100), ..Facts::of(song.id, &song.analysis).unwrap() };
    let excerpt = task::block_on(excerpt(path, song.id, facts)).unwrap();
    assert_eq!(clicks_played(&excerpt), [400, 900, 1400, 1900, 2400, 2900].map(Millis));
}
