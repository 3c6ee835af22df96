//! Archives, and the files that charts name.

use std::io::Cursor;
use std::path::{Path, PathBuf};

use pulsegrid_shared::import::{Archive, Heading, ImportError, ListedChartFile};

use super::support::{osu, zip};

fn open(bytes: Vec<u8>) -> Result<Archive<Cursor<Vec<u8>>>, ImportError> {
    Archive::open(Cursor::new(bytes))
}

fn osz() -> Vec<u8> {
    let chart = osu("AUDIO.mp3", "Easy", 4, "");
    zip(&[
        ("a.osu", chart.as_bytes()),
        ("audio.mp3", b"song"),
        ("__MACOSX/._a.osu", b""),
        ("bg.png", b""),
    ])
}

/// The audio that a chart file finds among some files, when it names `name`.
fn audio(chart: &str, name: &str, files: &[&str]) -> Option<PathBuf> {
    let heading = Heading { audio: Some(name.into()), ..Heading::default() };
    let files: Vec<PathBuf> = files.iter().map(Into::into).collect();
    ListedChartFile::new(chart.into(), heading, &files, |path| path.ends_with("secret.mp3")).audio
}

#[test]
fn an_archive_in_an_archive_is_listed_and_read_but_none_deeper() {
    let pack = open(zip(&[("Pack/one.osz", &osz())])).unwrap();
    let listed = pack.chart_files().into_iter().map(Result::unwrap).collect::<Vec<_>>();
    let [ListedChartFile { file, audio: Some(audio), art: Some(art), .. }] = &listed[..] else {
        panic!("{listed:?}")
    };
    assert_eq!([file, art], ["Pack/one.osz/a.osu", "Pack/one.osz/bg.png"].map(Path::new));
    assert_eq!(pack.read(audio).unwrap(), b"song");

    let deeper = open(zip(&[("packs.zip", &zip(&[("one.osz", &osz())]))])).unwrap();
    assert!(matches!(deeper.chart_files()[..], [Err((_, ImportError::TooNested))]));
    assert!(matches!(
        deeper.read("packs.zip/one.osz/audio.mp3".as_ref()),
        Err(ImportError::TooNested)
    ));
}

#[test]
fn no_name_leads_out_of_its_folder() {
    assert_eq!(audio("s/a.osu", "sub\\secret.mp3", &[]), Some("s/sub/secret.mp3".into()));
    for name in
        ["../secret.mp3", "a/../../secret.mp3", "..\\secret.mp3", "/secret.mp3", "C:\\secret.mp3"]
    {
        assert_eq!(audio("s/a.osu", name, &[]), None, "{name}");
    }
    let mut bytes = zip(&[("xx/a.osu", b"")]);
    for at in 0..bytes.len() - 3 {
        if bytes[at..].starts_with(b"xx/") {
            bytes[at..at + 2].copy_from_slice(b"..");
        }
    }
    assert!(open(bytes).unwrap().chart_files().is_empty());
}

#[test]
fn only_stepmania_takes_the_one_song_beside_it_for_one_that_is_missing() {
    assert_eq!(audio("s/a.sm", "gone.mp3", &["s/a.ogg", "s/a.png"]), Some("s/a.ogg".into()));
    assert_eq!(audio("s/a.sm", "gone.mp3", &["s/a.ogg", "s/b.ogg"]), None);
    assert_eq!(audio("s/a.osu", "gone.mp3", &["s/clap.wav"]), None);
}

/// An archive of one file, whose entry in the directory has `value` at `offset`.
fn tampered(offset: usize, value: &[u8]) -> Result<Vec<u8>, ImportError> {
    let mut bytes = zip(&[("a.mp3", &vec![7; 4 << 20])]);
    let entry = bytes.windows(4).rposition(|it| it == b"PK\x01\x02").unwrap();
    bytes[entry + offset..][..value.len()].copy_from_slice(value);
    open(bytes)?.read("a.mp3".as_ref())
}

#[test]
fn each_limit_and_each_damage_is_refused_with_its_cause() {
    let refusal = |result: Result<(), ImportError>| result.unwrap_err().to_string();
    let names: Vec<String> = (0..=100_000).map(|index| index.to_string()).collect();
    let many: Vec<(&str, &[u8])> = names.iter().map(|name| (&**name, &[][..])).collect();
    let deep = "a/".repeat(17) + "a.sm";
    for (result, cause) in [
        (open(zip(&many)).map(drop), "at most 100000 files"),
        (open(zip(&[(&deep, b"")])).map(drop), "at most 16 deep"),
        (open(b"<html>".into()).map(drop), "not a zip archive"),
        (tampered(24, &(300_u32 << 20).to_le_bytes()).map(drop), "at most 256 MiB"),
        (tampered(24, &(900_u32 << 20).to_le_bytes()).map(drop), "far more than real ones"),
        (tampered(24, &9_u32.to_le_bytes()).map(drop), "size"),
        (tampered(10, &[14]).map(drop), "compression other than Deflate"),
        (tampered(8, &[1]).map(drop), "password"),
    ] {
        let refusal = refusal(result);
        assert!(refusal.contains(cause), "{refusal}");
    }
}

#[test]
fn the_archives_in_an_archive_share_its_limit() {
    let mut inner = zip(&[("a.wav", b"x")]);
    let entry = inner.windows(4).position(|bytes| bytes == b"PK\x01\x02").unwrap();
    inner[entry + 24..][..4].copy_from_slice(&(40_u32 << 20).to_le_bytes());
    let listed = open(zip(&[("a.osz", &inner), ("b.osz", &inner)])).unwrap().chart_files();
    assert!(
        matches!(&listed[..], [Err((file, ImportError::TooCompressed))] if file.ends_with("b.osz"))
    );
}
