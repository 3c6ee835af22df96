//! The objects that hold kept audio, in a folder or a bucket. Nothing else knows which.

use std::error::Error;
use std::fs::File;
use std::io::{self, Seek};
use std::path::PathBuf;
use std::sync::Arc;

use axum::body::Body;
use object_store::buffered::BufWriter;
use object_store::local::LocalFileSystem;
use object_store::{GetResultPayload, ObjectStore, ObjectStoreExt};
use pulsegrid_shared::protocol::ErrorCode;
use tokio::io::{AsyncWriteExt, BufReader};
use tokio_util::io::ReaderStream;

use crate::http::{Refusal, Result};
use crate::store::{Quotas, Trouble};
use crate::{Config, StartError};

/// Each read is a trip to a blocking thread, so it should carry more than the default 4 KiB.
const READ_BYTES: usize = 64 << 10;
/// The least that S3 takes as a part of an object. An upload holds two in memory.
const PART_BYTES: usize = 5 << 20;

pub(crate) struct AudioFiles {
    /// Uploads arrive here, wherever they are kept.
    folder: PathBuf,
    objects: Arc<dyn ObjectStore>,
    pub(super) quotas: Quotas,
    /// A game's own server has no other nodes, and must start even if its folder was emptied.
    pub(super) may_be_shared: bool,
}

impl AudioFiles {
    pub(crate) async fn open(config: &Config) -> std::result::Result<Self, StartError> {
        let folder = config.data_dir.join("songs");
        let unusable = |cause| StartError::DataDir { path: config.data_dir.clone(), cause };
        std::fs::create_dir_all(&folder).map_err(unusable)?;
        let objects: Arc<dyn ObjectStore> = match config.audio_url.as_deref() {
            None | Some("") => {
                let local = LocalFileSystem::new_with_prefix(&folder);
                Arc::new(local.map_err(|error| unusable(error.into()))?.with_fsync(true))
            }
            #[cfg(feature = "s3")]
            Some(url) => super::bucket::open(url).await.map_err(StartError::Audio)?,
            #[cfg(not(feature = "s3"))]
            Some(_) => return Err(StartError::Audio("this build lacks the `s3` feature".into())),
        };
        let quotas = Quotas {
            account: i64::from(config.account_audio_quota_mib) << 20,
            overall: i64::from(config.audio_quota_mib) << 20,
        };
        Ok(Self { folder, objects, quotas, may_be_shared: !config.local_daily })
    }

    /// A file with no name, so that nothing is left of it even after a crash.
    pub(super) async fn scratch(&self) -> io::Result<File> {
        let folder = self.folder.clone();
        tokio::task::spawn_blocking(move || tempfile::tempfile_in(folder)).await?
    }

    /// Keeps a copy, which appears whole or not at all.
    pub(super) async fn put(&self, object: &str, mut source: File) -> Result<()> {
        source.rewind()?;
        let mut source = BufReader::with_capacity(READ_BYTES, tokio::fs::File::from_std(source));
        let writer = BufWriter::with_capacity(Arc::clone(&self.objects), object.into(), PART_BYTES);
        let mut writer = writer.with_max_concurrency(1);
        if let Err(error) = tokio::io::copy_buf(&mut source, &mut writer).await {
            drop(writer.abort().await);
            return Err(failed(&error));
        }
        writer.shutdown().await.map_err(|error| failed(&error))
    }

    pub(super) async fn remove(&self, object: &str) -> object_store::Result<()> {
        match self.objects.delete(&object.into()).await {
            Err(object_store::Error::NotFound { .. }) => Ok(()),
            other => other,
        }
    }

    /// An object's length and bytes.
    pub(super) async fn get(&self, object: &str) -> Result<Option<(u64, Body)>> {
        let found = match self.objects.get(&object.into()).await {
            Err(object_store::Error::NotFound { .. }) => return Ok(None),
            found => found.map_err(|error| failed(&error))?,
        };
        let body = match found.payload {
            GetResultPayload::Stream(stream) => Body::from_stream(stream),
            GetResultPayload::File(file, _) => {
                let file = tokio::fs::File::from_std(file);
                Body::from_stream(ReaderStream::with_capacity(file, READ_BYTES))
            }
        };
        Ok(Some((found.meta.size, body)))
    }
}

fn failed(error: &(dyn Error + 'static)) -> Refusal {
    let causes = std::iter::successors(Some(error), |&error| error.source());
    let trouble = causes.filter_map(|cause| cause.downcast_ref()).find_map(Trouble::of_file);
    if trouble.is_some() {
        return Refusal::of_storage(trouble, error);
    }
    tracing::error!("the audio store failed: {error}");
    Refusal::new(ErrorCode::Busy, "the server cannot reach its store of audio; try again shortly")
}
