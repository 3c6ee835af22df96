//! The player's data folder.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::Context;

/// Named blobs that outlast the program. A name is a relative path with `/` between its parts.
#[derive(Clone, Debug)]
pub(crate) struct Storage {
    root: PathBuf,
}

impl Storage {
    /// Uses `chosen`, or else the platform's usual folder. Nothing is created until a write.
    pub(crate) fn new(chosen: Option<PathBuf>) -> anyhow::Result<Self> {
        let usual = || directories::ProjectDirs::from("", "", "pulsegrid");
        let root = chosen
            .or_else(|| Some(usual()?.data_dir().to_owned()))
            .context("there is no home folder to keep data in; give one with --data-dir")?;
        Ok(Self { root })
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.root.join(name)
    }

    pub(crate) fn read(&self, name: &str) -> io::Result<Option<Vec<u8>>> {
        match std::fs::read(self.path(name)) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
            result => result.map(Some),
        }
    }

    /// Replaces the blob whole or not at all. Only its owner may read it, since some hold tokens.
    pub(crate) fn write(&self, name: &str, bytes: &[u8]) -> io::Result<()> {
        let path = self.path(name);
        let folder = path.parent().unwrap_or(Path::new("."));
        std::fs::create_dir_all(folder)?;
        let mut draft = tempfile::NamedTempFile::new_in(folder)?;
        draft.write_all(bytes)?;
        draft.as_file().sync_all()?;
        draft.persist(&path)?;
        Ok(())
    }

    pub(crate) fn remove(&self, name: &str) -> io::Result<()> {
        std::fs::remove_file(self.path(name))
    }

    /// The names of the JSON blobs in `folder`.
    pub(crate) fn list(&self, folder: &str) -> Vec<String> {
        let entries = std::fs::read_dir(self.path(folder)).into_iter().flatten().flatten();
        entries
            .filter_map(|entry| entry.file_name().into_string().ok())
            .filter(|name| name.ends_with(".json"))
            .map(|name| format!("{folder}/{name}"))
            .collect()
    }
}
