//! A player's audio file, and the cache of its analysis.

use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use pulsegrid_shared::audio::{self, ANALYSIS_VERSION, Analysis, Decoder, MAX_FILE_BYTES};
use pulsegrid_shared::{FileHash, SongId};
use serde::{Deserialize, Serialize};

use crate::platform::http::Body;
use crate::platform::{Storage, files, work};
use crate::services::library;

/// A file that could be read and hashed. Every error starts with its name.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct SongFile {
    path: PathBuf,
    hash: FileHash,
}

impl SongFile {
    pub(crate) fn open(path: &Path) -> anyhow::Result<Self> {
        let hash = || {
            let (file, bytes) = files::open(path)?;
            ensure!(bytes <= MAX_FILE_BYTES, "the file is over {} GiB", MAX_FILE_BYTES >> 30);
            Ok(FileHash::of(file)?)
        };
        Ok(Self { path: path.into(), hash: hash().with_context(|| name_of(path))? })
    }

    pub(crate) fn id(&self) -> SongId {
        SongId::File(self.hash)
    }

    pub(crate) fn name(&self) -> String {
        name_of(&self.path)
    }

    /// Its name stands in when the file has no `tag`.
    pub(crate) fn title(&self, tag: Option<&str>) -> String {
        library::title(tag, &self.path)
    }

    /// Its bytes, to send.
    pub(crate) async fn body(&self) -> anyhow::Result<Body> {
        let body = match files::in_archive(&self.path) {
            Some(_) => work::read(self.path.clone()).await.map(Body::Bytes),
            None => files::open_plain(&self.path)
                .map(|(file, size)| Body::File(file, size))
                .map_err(Into::into),
        };
        body.with_context(|| self.name())
    }

    pub(crate) fn decoder(&self) -> anyhow::Result<Decoder> {
        let (content, _) = files::open(&self.path).with_context(|| self.name())?;
        Decoder::open(content).with_context(|| self.name())
    }

    /// Analyses the file, unless `cache` has done so before. A cache that cannot be read or
    /// written only costs time.
    pub(crate) fn analyze(
        &self,
        cache: Option<&Storage>,
        progress: impl FnMut(u16),
    ) -> anyhow::Result<Analysis> {
        let entry = format!("cache/{}.{ANALYSIS_VERSION}.json", self.hash);
        let cached = |cache: &Storage| serde_json::from_slice(&cache.read(&entry).ok()??).ok();
        if let Some(analysis) = cache.and_then(cached) {
            return Ok(analysis);
        }
        let analysis = audio::analyze(self.decoder()?, progress).with_context(|| self.name())?;
        if let Some(cache) = cache {
            cache.write(&entry, &serde_json::to_vec(&analysis)?).ok();
        }
        Ok(analysis)
    }
}

fn name_of(path: &Path) -> String {
    library::legible(path.file_name().unwrap_or(path.as_os_str()))
}
