//! The player's data folder.

use std::fs::{DirBuilder, File};
use std::io::{self, Write};
#[cfg(unix)]
use std::os::unix::fs::{DirBuilderExt, OpenOptionsExt, PermissionsExt};
use std::path::{Path, PathBuf};

use anyhow::Context;

/// How the name of a blob starts while it is being written.
const DRAFT: &str = ".draft";

/// Named blobs that outlast the program. A name is a relative path with `/` between its parts.
#[derive(Clone, Debug)]
pub(crate) struct Storage {
    root: PathBuf,
}

/// The sole right to a lock's name, until this is dropped or the program ends in any way.
pub(crate) struct Lock {
    _file: File,
}

impl Storage {
    /// Uses `chosen`, or else the platform's usual folder. Nothing is created until a write.
    pub(crate) fn new(chosen: Option<PathBuf>) -> anyhow::Result<Self> {
        let usual = || directories::ProjectDirs::from("", "", "pulsegrid");
        let root = chosen
            .or_else(|| Some(usual()?.data_dir().to_owned()))
            .context("there is no home folder to keep data in; give one with --data-dir")?;
        Ok(Self { root: std::path::absolute(root).context("the data folder has no name")? })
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
        create_private_folder(folder)?;
        let mut draft = tempfile::NamedTempFile::with_prefix_in(DRAFT, folder)?;
        draft.write_all(bytes)?;
        draft.as_file().sync_all()?;
        draft.persist(&path)?;
        // This makes the new name outlast a power cut, where a folder can be synced at all.
        File::open(folder).and_then(|folder| folder.sync_all()).ok();
        Ok(())
    }

    /// Takes away other users' access to those of these files and folders that exist. On Windows
    /// a user's data folder is theirs alone already.
    #[cfg_attr(not(unix), expect(unused_variables))]
    pub(crate) fn make_private(&self, names: &[&str]) {
        #[cfg(unix)]
        for path in names.iter().map(|name| self.path(name)) {
            let Ok(mode) = path.metadata().map(|found| found.permissions().mode()) else {
                continue;
            };
            if mode & 0o077 != 0
                && let Err(error) =
                    std::fs::set_permissions(&path, PermissionsExt::from_mode(mode & !0o077))
            {
                tracing::warn!("other users may be able to read {}: {error}", path.display());
            }
        }
    }

    /// Waits until no other thread or copy of the game holds the lock called `name`, and takes it.
    pub(crate) fn lock(&self, name: &str) -> io::Result<Lock> {
        create_private_folder(&self.root)?;
        let mut options = File::options();
        #[cfg(unix)]
        options.mode(0o600);
        let file = options.write(true).create(true).open(self.path(&format!(".{name}.lock")))?;
        file.lock()?;
        Ok(Lock { _file: file })
    }

    pub(crate) fn rename(&self, name: &str, to: &str) -> io::Result<()> {
        std::fs::rename(self.path(name), self.path(to))
    }

    /// Removes what killed writes left in `folder`, whose writers all hold `_lock`.
    pub(crate) fn sweep(&self, folder: &str, _lock: &Lock) {
        for draft in self.names(folder).filter(|name| name.starts_with(DRAFT)) {
            self.remove(&format!("{folder}/{draft}")).ok();
        }
    }

    pub(crate) fn remove(&self, name: &str) -> io::Result<()> {
        std::fs::remove_file(self.path(name))
    }

    /// The names of the JSON and JSON Lines blobs in `folder`.
    pub(crate) fn list(&self, folder: &str) -> Vec<String> {
        self.names(folder)
            .filter(|name| name.ends_with(".json") || name.ends_with(".jsonl"))
            .map(|name| format!("{folder}/{name}"))
            .collect()
    }

    fn names(&self, folder: &str) -> impl Iterator<Item = String> + use<> {
        let entries = std::fs::read_dir(self.path(folder)).into_iter().flatten().flatten();
        entries.filter_map(|entry| entry.file_name().into_string().ok())
    }
}

/// Creates a folder, and any missing above it, for its owner alone.
fn create_private_folder(path: &Path) -> io::Result<()> {
    let mut builder = DirBuilder::new();
    #[cfg(unix)]
    builder.mode(0o700);
    builder.recursive(true).create(path)
}
