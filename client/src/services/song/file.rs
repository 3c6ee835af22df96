//! A player's audio file, and the cache of its analysis.

use std::path::{Path, PathBuf};

use anyhow::{Context, anyhow};
use pulsegrid_shared::SongId;
use pulsegrid_shared::audio::{self, ANALYSIS_VERSION, Analysis, Decoder};
use serde::{Deserialize, Serialize};

use crate::platform::http::Body;
use crate::platform::{Storage, files, work};
use crate::services::library::{self, Identity};

/// A file that holds a song. Every error starts with its name.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct SongFile {
    path: PathBuf,
    pub(crate) identity: Identity,
}

impl SongFile {
    pub(crate) fn open(path: &Path) -> anyhow::Result<Self> {
        let identity = Identity::of(|| anyhow::Ok(files::open(path)?.0));
        let identity = identity.map_err(|error| match error.downcast_ref() {
            Some(cause) => anyhow!(library::explain(cause, path)),
            None => error,
        });
        Ok(Self { path: path.into(), identity: identity.with_context(|| name_of(path))? })
    }

    pub(crate) fn id(&self) -> SongId {
        self.identity.song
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
        let entry = format!("cache/{}.{ANALYSIS_VERSION}.json", self.id());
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
