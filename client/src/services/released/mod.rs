//! For tests: the data folders that releases wrote, which every later game must open whole.

mod tests;

use std::fs;
use std::path::{Path, PathBuf};

use tempfile::TempDir;

use crate::platform::Storage;

pub(crate) const FIXTURES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../fixtures");

/// Ends the name of a folder of files that a release wrote, and that its own folder lacks.
const EXTRA: &str = "-extra";

/// Checks a folder that `write` fills today, and then a copy of each release's.
///
/// `fixtures/record` sets the variable by which today's files become this version's fixture.
pub(crate) fn check_each(write: impl FnOnce(&Storage), check: impl Fn(&Storage)) {
    let scratch = || {
        let folder = TempDir::new().unwrap();
        (Storage::new(Some(folder.path().into())).unwrap(), folder)
    };
    let (storage, folder) = scratch();
    write(&storage);
    if std::env::var_os("RECORD_FIXTURES").is_some() {
        copy(folder.path(), &Path::new(FIXTURES).join(env!("CARGO_PKG_VERSION")).join("game"));
        return check(&storage);
    }
    check(&storage);

    let is_release = |path: &PathBuf| !path.to_string_lossy().ends_with(EXTRA);
    let releases: Vec<_> = folders().filter(is_release).collect();
    assert!(!releases.is_empty());
    for release in releases {
        println!("opening {}", release.display());
        let (storage, folder) = scratch();
        copy(&release.join("game"), folder.path());
        let extra = PathBuf::from(format!("{}{EXTRA}/game", release.display()));
        if extra.is_dir() {
            copy(&extra, folder.path());
        }
        check(&storage);
    }
}

/// Checks a copy of what each release kept in a browser's `localStorage`, as a data folder.
pub(crate) fn check_each_browser(check: impl Fn(&Storage)) {
    let stored = folders().map(|release| release.join("browser/localStorage/pulsegrid"));
    let stored: Vec<_> = stored.filter(|path| path.is_dir()).collect();
    assert!(!stored.is_empty());
    for files in stored {
        println!("opening {}", files.display());
        let folder = TempDir::new().unwrap();
        copy(&files, folder.path());
        check(&Storage::new(Some(folder.path().into())).unwrap());
    }
}

fn folders() -> impl Iterator<Item = PathBuf> {
    let entries = fs::read_dir(FIXTURES).unwrap().map(|entry| entry.unwrap().path());
    entries.filter(|path| path.is_dir())
}

/// Leaves out locks, and the game's own server, whose database has a fixture of its own.
pub(crate) fn copy(from: &Path, to: &Path) {
    fs::create_dir_all(to).unwrap();
    for entry in fs::read_dir(from).unwrap().map(Result::unwrap) {
        let name = entry.file_name().into_string().unwrap();
        if name.starts_with('.') || name == "embedded-server" {
            continue;
        } else if entry.path().is_dir() {
            copy(&entry.path(), &to.join(name));
        } else {
            fs::copy(entry.path(), to.join(name)).unwrap();
        }
    }
}
