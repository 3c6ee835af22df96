//! The browser's storage for this site.
//!
//! Documents are in `localStorage`, which every tab sees alike and which says at once when it is
//! full. Replays are too many for it: they go beside the player's files, and are read as files.

use std::io;
use std::path::PathBuf;

use super::bridge;

/// Named blobs that outlast the page. A name is a relative path with `/` between its parts.
#[derive(Clone, Debug)]
pub(crate) struct Storage;

/// One tab's writes cannot interleave, and only the tab in view is played in.
pub(crate) struct Lock;

impl Storage {
    /// A site has one.
    pub(crate) fn new(_: Option<PathBuf>) -> anyhow::Result<Self> {
        Ok(Self)
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        name.into()
    }

    pub(crate) fn read(&self, name: &str) -> io::Result<Option<Vec<u8>>> {
        let (is_there, bytes): (bool, _) =
            bridge::call(("readDocument", name), &[]).map_err(io::Error::other)?;
        Ok(is_there.then_some(bytes))
    }

    pub(crate) fn write(&self, name: &str, bytes: &[u8]) -> io::Result<()> {
        let message = match name.split_once('/') {
            Some(("replays", _)) => ("keep", name),
            Some(("exports", name)) => ("download", name.rsplit('/').next().unwrap_or(name)),
            _ => ("writeDocument", name),
        };
        bridge::call::<()>(message, bytes).map(drop).map_err(io::Error::other)
    }

    /// A site's storage is closed to other sites and other users already.
    pub(crate) fn make_private(&self, _: &[&str]) {}

    pub(crate) fn lock(&self, _: &str) -> io::Result<Lock> {
        Ok(Lock)
    }

    pub(crate) fn rename(&self, name: &str, to: &str) -> io::Result<()> {
        self.write(to, &self.read(name)?.ok_or(io::ErrorKind::NotFound)?)?;
        self.remove(name)
    }

    /// A write is whole or absent, so none leaves anything behind.
    pub(crate) fn sweep(&self, _: &str, _: &Lock) {}

    pub(crate) fn remove(&self, name: &str) -> io::Result<()> {
        bridge::ask(("removeDocument", name)).map_err(io::Error::other)
    }

    /// The names of the JSON and JSON Lines blobs in `folder`.
    pub(crate) fn list(&self, folder: &str) -> Vec<String> {
        let mut names: Vec<String> = bridge::ask(("listDocuments", folder)).unwrap_or_default();
        names.retain(|name| name.ends_with(".json") || name.ends_with(".jsonl"));
        names
    }
}
