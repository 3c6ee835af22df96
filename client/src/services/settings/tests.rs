use pulsegrid_shared::{ComposedId, Seed};

use super::file::{DEFAULT_FILE, NAME, parse};
use super::*;
use crate::platform::input::{Command, Device, Preset};
use crate::platform::{Moment, Storage};

const SONG: SongId = SongId::Composed(ComposedId::full(Seed(7)));

fn folder_with(text: &[u8]) -> (tempfile::TempDir, Storage) {
    let folder = tempfile::tempdir().unwrap();
    let storage = Storage::new(Some(folder.path().join("Zoë"))).unwrap();
    storage.write(NAME, text).unwrap();
    (folder, storage)
}

fn text(storage: &Storage) -> String {
    String::from_utf8(storage.read(NAME).unwrap().unwrap()).unwrap()
}

/// Waits for the save, and gives what the player was told.
fn settle(store: &mut SettingsStore) -> Option<String> {
    let mut message = None;
    while store.is_saving() {
        message = store.update(Moment::now()).or(message);
        std::thread::sleep(std::time::Duration::from_millis(1));
    }
    message
}

fn change_much(settings: &mut Settings) {
    settings.timing.correct(Millis(200));
    settings.timing.set_song(SONG, Millis(-12));
    settings.sound.device = "alsa:\"Kopfhörer\"\\\n[x]".into();
    settings.display.palette = Palette::RedGreen;
    settings.controls.apply(&Preset::all(Device::Keyboard, Default::default())[1]);
}

#[test]
fn the_usual_file_states_every_usual_setting() {
    assert_eq!(parse(DEFAULT_FILE).unwrap(), Settings::default());
    let file: serde_json::Value = toml_edit::de::from_str(DEFAULT_FILE).unwrap();
    let mut all = serde_json::to_value(Settings::default()).unwrap();
    all["version"] = 2.into();
    assert_eq!(file, all);
}

#[test]
fn the_first_launch_writes_the_commented_file() {
    let (_folder, storage) = folder_with(b"");
    storage.remove(NAME).unwrap();
    let mut store = SettingsStore::open(&storage);
    assert_eq!((store.is_new(), settle(&mut store)), (true, None));
    assert_eq!(
        (text(&storage).as_str(), SettingsStore::open(&storage).is_new()),
        (DEFAULT_FILE, false)
    );
}

#[test]
fn changes_come_back_whatever_shape_the_file_had() {
    for start in [
        DEFAULT_FILE,
        "",
        "timing = {}\ncontrols = {}",
        "timing.audio_offset_ms = 0\nsound = { hit_volume = 5 }\n[controls.pad]",
    ] {
        let (_folder, storage) = folder_with(start.as_bytes());
        let mut store = SettingsStore::open(&storage);
        change_much(store.get_mut());
        assert_eq!(settle(&mut store), None);
        assert_eq!(SettingsStore::open(&storage).get(), store.get(), "{}", text(&storage));
        store.get_mut().timing.set_song(SONG, Millis::ZERO);
        settle(&mut store);
        assert!(!text(&storage).contains(&SONG.to_string()));
    }
}

#[test]
fn a_section_that_the_file_lacks_is_added_as_people_write_one() {
    let (_folder, storage) = folder_with(b"[play]\nrumble = true\n");
    let mut store = SettingsStore::open(&storage);
    store.get_mut().timing.set_song(SONG, Millis(9));
    settle(&mut store);
    assert_eq!(
        text(&storage),
        format!("version = 2\n[play]\nrumble = true\n\n[timing.songs]\n{SONG} = 9\n")
    );
}

#[test]
fn comments_and_edits_made_while_the_game_runs_are_kept() {
    let (_folder, storage) = folder_with(DEFAULT_FILE.as_bytes());
    let mut store = SettingsStore::open(&storage);
    let edited = DEFAULT_FILE
        .replace("audio_offset_ms = 0", "audio_offset_ms = 0 # the sofa")
        .replace("hit_volume = 70", "hit_volume = 5");
    storage.write(NAME, edited.as_bytes()).unwrap();
    store.get_mut().timing.audio = Offset::new(Millis(40));
    settle(&mut store);
    assert_eq!(text(&storage), edited.replace("0 # the sofa", "40 # the sofa"));
}

#[test]
fn a_file_as_notepad_saves_it_reads_the_same() {
    let changed = DEFAULT_FILE.replace("lane1 = [\"KeyA\"]", "lane1\t=\t[ 'q', ]");
    let notepad = format!("\u{feff}{}", changed.replace('\n', "  \r\n").trim_end());
    assert_eq!(parse(&notepad).unwrap(), parse(&changed.replace("'q'", "'KeyQ'")).unwrap());
}

#[test]
fn a_mistyped_file_is_named_with_its_line_and_never_overwritten() {
    for (right, wrong, cause) in [
        ("hit_volume = 70", &b"hit_volume = 700"[..], "700 is not from 0 to 100"),
        ("audio_offset_ms = 0", b"audio_offset_ms = -1001", "from -1000 to 1000"),
        ("audio_offset_ms = 0", b"audio_offset_ms = 12,5", ""),
        ("rumble = false", b"rumbel = true", "rumbel"),
        ("rumble = false", b"rumble = yes", ""),
        ("[display]", b"[display", ""),
        ("palette = \"standard\"", "palette = “standard”".as_bytes(), ""),
        ("device = \"\"", b"device = \"Kopfh\xf6rer\"", "not UTF-8"),
        ("lane2 = [\"KeyS\"]", b"lane2 = [\"Sss\"]", "no key is called `Sss`"),
        ("lane2 = [\"KeyS\"]", b"lane2 = [\"Escape\"]", "Lane 2 and Pause share a control"),
        ("lane5 = [\"west\"]", b"lane5 = [\"square\"]", "expected one of"),
    ] {
        let (before, after) = DEFAULT_FILE.split_once(right).unwrap();
        let content = [before.as_bytes(), wrong, after.as_bytes()].concat();
        let line = format!("{NAME}: line {}: ", before.lines().count() + 1);
        let (_folder, storage) = folder_with(&content);
        let mut store = SettingsStore::open(&storage);
        let trouble = store.trouble().unwrap().to_owned();
        assert!(trouble.contains(&line) && trouble.contains(cause), "{trouble}");
        change_much(store.get_mut());
        assert!(settle(&mut store).unwrap().contains(&line));
        assert_eq!(storage.read(NAME).unwrap().unwrap(), content);
    }
}

#[test]
fn a_change_that_could_not_be_saved_is_saved_once_it_can_be() {
    let (_folder, storage) = folder_with(b"[sound");
    let mut store = SettingsStore::open(&storage);
    store.get_mut().timing.correct(Millis(40));
    assert!(settle(&mut store).is_some());
    storage.write(NAME, b"[sound]").unwrap();
    store.update(Moment::now() + Millis(6000));
    assert_eq!((settle(&mut store), store.trouble()), (None, None));
    assert_eq!(SettingsStore::open(&storage).get(), store.get());
}

#[test]
fn a_newer_file_asks_for_an_update() {
    let error = parse("version = 3\n[hologram]\n").unwrap_err().to_string();
    assert!(error.contains("update needed"), "{error}");
}

#[test]
fn an_older_file_is_migrated_with_its_comments() {
    let migrations: &[file::Migration] =
        &[|file| file["second"] = toml_edit::value(true), |file| drop(file.remove("old"))];
    let migrated = |text| file::migrate(text, migrations).unwrap();
    assert_eq!(
        migrated("# Mine\nkept = 1\nold = 1\n"),
        "# Mine\nkept = 1\nsecond = true\nversion = 3\n"
    );
    assert_eq!(migrated("# Mine\nversion = 2\nold = 1\n"), "# Mine\nversion = 3\n");
    assert_eq!(migrated("version = 3\nold = 1\n"), "version = 3\nold = 1\n");
    assert!(file::migrate("version = 4", migrations).is_err());
}

#[test]
fn a_version_1_file_that_uses_the_restart_key_for_something_else_keeps_it() {
    use crate::platform::input::{Command, Device};

    let count = |text: &str, device, command| {
        file::parse(text).unwrap().controls.controls(device, command).count()
    };
    let taken = "version = 1\n[controls.keyboard]\nretry = [\"KeyR\"]\n";
    assert_eq!(count(taken, Device::Keyboard, Command::Retry), 1);
    assert_eq!(count(taken, Device::Keyboard, Command::Restart), 0);
    assert_eq!(count(taken, Device::Pad, Command::Restart), 1);
    assert_eq!(count(&taken.replace("retry", "lane1"), Device::Keyboard, Command::Restart), 1);
}

#[test]
fn a_fault_in_an_older_file_is_named_by_its_line_as_it_is_written() {
    let keys = "[controls.keyboard]\nretry = [\"KeyR\"]\n";
    for start in ["", "# Mine\n\n", "version = 1\n", "\u{feff}", keys, "# Mine\r\n"] {
        let text = format!("{start}[display]\nhologram = 20\n");
        let error = parse(&text).unwrap_err().to_string();
        assert!(error.starts_with(&format!("line {}:", text.lines().count())), "{text}: {error}");
    }
}

#[test]
fn a_file_that_uses_a_new_lanes_default_key_for_something_else_still_opens() {
    let settings = file::parse("[controls.keyboard]\nretry = ['KeyF']").unwrap();
    let keys = |command| settings.controls.controls(Device::Keyboard, command).count();
    assert_eq!([Command::Retry, Command::Four1, Command::Four2].map(keys), [1, 1, 0]);
}
