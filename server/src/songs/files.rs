//! Kept audio, by hash. Nothing else knows where it lies.

use std::fs::File;
use std::io::{self, Seek};
use std::path::PathBuf;

use axum::body::Body;
use pulsegrid_shared::FileHash;
use tempfile::NamedTempFile;
use tokio_util::io::ReaderStream;

/// Each read is a trip to a blocking thread, so it should carry more than the default 4 KiB.
const READ_BYTES: usize = 64 << 10;

pub(crate) struct AudioFiles {
    folder: PathBuf,
}

impl AudioFiles {
    pub(crate) fn open(folder: PathBuf) -> io::Result<Self> {
        std::fs::create_dir_all(&folder)?;
        Ok(Self { folder })
    }

    /// A file with no name, so that nothing is left of it even after a crash.
    pub(super) async fn scratch(&self) -> io::Result<File> {
        let folder = self.folder.clone();
        tokio::task::spawn_blocking(move || tempfile::tempfile_in(folder)).await?
    }

    /// Keeps a copy, which appears whole or not at all.
    pub(super) async fn put(&self, hash: FileHash, mut source: File) -> io::Result<()> {
        let (folder, path) = (self.folder.clone(), self.path(hash));
        let copy = move || {
            if !path.exists() {
                let mut copy = NamedTempFile::new_in(folder)?;
                source.rewind()?;
                io::copy(&mut source, copy.as_file_mut())?;
                copy.as_file().sync_all()?;
                copy.persist(path)?;
            }
            Ok(())
        };
        tokio::task::spawn_blocking(copy).await?
    }

    pub(super) async fn remove(&self, hash: FileHash) -> io::Result<()> {
        match tokio::fs::remove_file(self.path(hash)).await {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
            other => other,
        }
    }

    /// A kept file's length and bytes.
    pub(crate) async fn get(&self, hash: FileHash) -> io::Result<(u64, Body)> {
        let file = tokio::fs::File::open(self.path(hash)).await?;
        let length = file.metadata().await?.len();
        Ok((length, Body::from_stream(ReaderStream::with_capacity(file, READ_BYTES))))
    }

    fn path(&self, hash: FileHash) -> PathBuf {
        self.folder.join(hash.to_string())
    }
}
