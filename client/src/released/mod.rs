//! For tests: the data folders that releases wrote, which every later game must open whole.

mod tests;

use std::fs;
use std::path::Path;

use tempfile::TempDir;

use crate::platform::Storage;

const FIXTURES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../fixtures");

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

    let releases = fs::read_dir(FIXTURES).unwrap().map(|entry| entry.unwrap().path());
    let releases: Vec<_> = releases.filter(|path| path.is_dir()).collect();
    assert!(!releases.is_empty());
    for release in releases {
        println!("opening {}", release.display());
        let (storage, folder) = scratch();
        copy(&release.join("game"), folder.path());
        check(&storage);
    }
}

/// Leaves out locks, and the game's own server, whose database has a fixture of its own.
fn copy(from: &Path, to: &Path) {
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
