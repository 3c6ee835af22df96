//! Replay files: reading one from anywhere, and writing one under a name that can be passed on.

use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::Context;
use pulsegrid_shared::FileHash;
use pulsegrid_shared::run::{MAX_REPLAY_BYTES, Outcome, Replay};

use super::Run;
use crate::platform::work::{self, JobInput};
use crate::platform::{Storage, files};

/// Of a title, in a file's name: at 4 bytes each, the whole name fits every file system's 255.
const TITLE_CHARACTERS: usize = 48;

pub(crate) fn is_replay(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("json"))
}

/// Reads and judges a file. The error starts with its path.
pub(crate) fn read(path: &Path) -> anyhow::Result<(Replay, Outcome)> {
    let read = || {
        let mut bytes = Vec::new();
        files::open(path)?.0.take(MAX_REPLAY_BYTES as u64 + 1).read_to_end(&mut bytes)?;
        let replay = Replay::from_bytes(&bytes)?;
        let outcome = replay.verify()?;
        anyhow::Ok((replay, outcome))
    };
    read().with_context(|| path.display().to_string())
}

/// The same, beside the frame loop.
pub(crate) async fn load(path: PathBuf) -> anyhow::Result<Replay> {
    let checked = work::run(JobInput::File(path.clone()), path, |_, path, _| {
        Ok(String::from_utf8(read(&path)?.0.to_bytes())?)
    });
    Ok(Replay::from_bytes(checked.await?.as_bytes())?)
}

/// The replay of a run of the history.
pub(crate) fn saved(
    storage: &Storage,
    run: &Run,
) -> impl Future<Output = anyhow::Result<Replay>> + use<> {
    load(storage.path(&run.replay_name()))
}

/// Writes a copy named for `title` and the score. The same replay always gets the same name.
pub(crate) fn export(storage: &Storage, replay: &Replay, title: &str) -> anyhow::Result<PathBuf> {
    let words = title.split(|character: char| !character.is_alphanumeric());
    let words: String =
        words.filter(|word| !word.is_empty()).flat_map(|word| [word, "-"]).collect();
    let stem: String = words.chars().take(TITLE_CHARACTERS).collect();
    let (bytes, score) = (replay.to_bytes(), replay.verify()?.score);
    let name = format!("exports/{stem}{score}-{:.6}.json", FileHash::of_bytes(&bytes));
    let path = storage.path(&name);
    storage.write(&name, &bytes).with_context(|| format!("cannot save {}", path.display()))?;
    Ok(path)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::services::profile::fixtures;

    #[test]
    fn an_export_stays_in_its_folder_whatever_its_title_and_reads_back() {
        let folder = tempfile::tempdir().unwrap();
        let storage = Storage::new(Some(folder.path().into())).unwrap();
        let replay = fixtures::replay(&fixtures::boards(), 800);
        for title in ["../../böse ’x’ 🎵: 曲?", "", &"𠮷".repeat(500)] {
            let path = export(&storage, &replay, title).unwrap();
            assert_eq!(path.parent().unwrap(), storage.path("exports"));
            assert!(is_replay(&path));
            assert_eq!(read(&path).unwrap().0, replay);
        }
        assert!(storage.list("exports").iter().any(|name| name.starts_with("exports/böse-x-曲-")));
    }
}
