//! Songs that come with people's charts.

use pulsegrid_shared::LaneCount;

use super::chart_files::{osu, osu_taps, zip};
use super::*;

fn chart(audio: &str, name: &str, notes: i32) -> String {
    osu(audio, name, 4, &osu_taps((0..notes).map(|index| 250 + 2000 * index / notes)))
}

fn charts(scanner: &Scanner) -> Vec<String> {
    let entry = entry(scanner, "Night Bus");
    entry.charts(LaneCount::FOUR).map(|chart| chart.name.into()).collect()
}

#[test]
fn a_chart_folder_is_one_song_and_its_hit_sounds_and_stems_are_none() {
    let home = Home::with(&["Bus/audio.wav", "Bus/clap.wav", "Bus/keys/01.wav", "other.wav"]);
    let mut scanner = home.scanned();
    assert_eq!(titles(&scanner), ["audio", "clap", "01", "other"]);

    fs::write(home.music.join("Bus/a.osu"), chart("Audio.WAV", "Hard", 20)).unwrap();
    fs::write(home.music.join("Bus/b.osu"), chart("audio.wav", "Easy", 4)).unwrap();
    rescan(&mut scanner);
    assert_eq!(titles(&scanner), ["Night Bus", "other"]);
    assert_eq!(
        (entry(&scanner, "Night Bus").byline(), charts(&scanner)),
        ("Zoë", vec!["Easy".into(), "Hard".into()])
    );

    fs::write(home.music.join("Bus/b.osu"), chart("audio.wav", "Harder", 40)).unwrap();
    let mut relaunched = home.launch();
    assert_eq!(
        (finish(&mut relaunched), charts(&relaunched)),
        (0, vec!["Hard".into(), "Harder".into()])
    );
}

#[test]
fn an_archive_is_read_where_it_lies_and_followed_when_it_changes() {
    let home = Home::with(&["../audio.wav"]);
    let (audio, pack) =
        (fs::read(home.music.join("../audio.wav")).unwrap(), home.music.join("pack.zip"));
    let osz = zip(&[
        ("a.osu", chart("audio.wav", "Hard", 9).as_bytes()),
        ("audio.wav", &audio),
        ("clap.wav", &audio),
    ]);
    fs::write(&pack, zip(&[("one.osz", &osz)])).unwrap();
    let mut scanner = home.scanned();
    let song = entry(&scanner, "Night Bus");
    assert_eq!((song.path(), titles(&scanner).len()), (Some(&*pack.join("one.osz/audio.wav")), 1));
    assert_eq!((song.facts().unwrap().duration.0, charts(&scanner)), (3000, vec!["Hard".into()]));
    assert_eq!(fs::read_dir(&home.music).unwrap().count(), 1);

    fs::write(&pack, zip(&[("renamed.osz", &osz)])).unwrap();
    rescan(&mut scanner);
    assert_eq!((titles(&scanner).len(), entry(&scanner, "Night Bus").trouble()), (1, None));
    fs::remove_file(&pack).unwrap();
    rescan(&mut scanner);
    assert!(entry(&scanner, "Night Bus").is_missing());
}

#[test]
fn a_chart_file_adds_its_song_alone_and_one_without_audio_says_so() {
    let home = Home::with(&["audio.wav", "clap.wav", "other.wav"]);
    let [whole, lone] = ["a.osu", "b.osu"].map(|name| home.music.join(name));
    fs::write(&whole, chart("audio.wav", "Hard", 9)).unwrap();
    fs::write(&lone, chart("gone.mp3", "Easy", 9)).unwrap();
    let mut scanner = home.launch();
    task::block_on(scanner.obey(Command::Add(vec![whole, lone, home.music.join("clap.wav")])));
    finish(&mut scanner);
    assert_eq!((titles(&scanner), charts(&scanner)), (vec!["Night Bus"], vec!["Hard".into()]));
    assert_eq!(scanner.notices, ["b.osu is left out: its audio, gone.mp3, is not beside it"]);
}

#[test]
fn a_damaged_archive_says_why_it_has_no_songs() {
    let home = Home::with(&[]);
    fs::write(home.music.join("pack.osz"), "<html>").unwrap();
    let notices = home.scanned().notices;
    assert!(
        notices.len() == 1 && notices[0].contains("pack.osz is left out: this is not a zip"),
        "{notices:?}"
    );
}

#[test]
fn a_zip_of_music_is_listed_as_one_to_unpack_and_a_zip_of_other_things_is_not() {
    let home = Home::with(&["../a.wav"]);
    let song = fs::read(home.music.join("../a.wav")).unwrap();
    fs::write(home.music.join("Album.zip"), zip(&[("a.wav", &song)])).unwrap();
    fs::write(home.music.join("Scans.zip"), zip(&[("front.png", b"")])).unwrap();
    let scanner = home.scanned();
    assert_eq!(titles(&scanner), ["Album"]);
    assert!(entry(&scanner, "Album").trouble().unwrap().1.contains("unpack it"));
}

#[test]
fn hit_sounds_are_no_songs_even_if_the_charts_audio_is_missing() {
    let home = Home::with(&["Bus/clap.wav", "Bus/keys/01.wav", "other.wav"]);
    fs::write(home.music.join("Bus/a.osu"), chart("virtual", "Hard", 9)).unwrap();
    assert_eq!(titles(&home.scanned()), ["other"]);
}

#[test]
fn a_folder_of_music_keeps_its_songs_when_a_chart_is_saved_in_it() {
    let home = Home::with(&["audio.wav", "album/short.wav"]);
    fs::write(home.music.join("a.osu"), chart("audio.wav", "Hard", 9)).unwrap();
    let add_song = |number: u32| {
        fs::File::create(home.music.join(format!("{number}.mp3")))
            .unwrap()
            .set_len(1 << 20)
            .unwrap()
    };
    (0..8).for_each(add_song);
    assert_eq!(titles(&home.scanned()), ["Night Bus"]);
    add_song(8);
    assert_eq!(titles(&home.scanned()).len(), 11);
}
