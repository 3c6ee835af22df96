//! The objects that hold kept audio, in a folder or a bucket. Nothing else knows which.

use std::error::Error;
use std::fs::File;
use std::io::{self, Seek};
use std::path::PathBuf;
use std::sync::Arc;

use axum::body::Bytes;
use futures_util::stream::BoxStream;
use futures_util::{StreamExt, TryStreamExt};
use object_store::buffered::BufWriter;
use object_store::local::LocalFileSystem;
use object_store::{GetResultPayload, ObjectStore, ObjectStoreExt};
use pulsegrid_shared::protocol::ErrorCode;
use tokio::io::{AsyncWriteExt, BufReader};
use tokio_util::io::ReaderStream;

use super::folder;
use crate::http::{Refusal, Result};
use crate::secrets::random;
use crate::store::{Quotas, TransientError};
use crate::{Config, StartError};

/// Each read is a trip to a blocking thread, so it should carry more than the default 4 KiB.
const READ_BYTES: usize = 64 << 10;
/// The least that S3 takes as a part of an object. An upload holds two in memory.
const PART_BYTES: usize = 5 << 20;

/// An object's bytes, as they are read.
pub(super) type Chunks = BoxStream<'static, io::Result<Bytes>>;

/// The folder or bucket that holds kept audio.
pub(crate) struct AudioFiles {
    /// Uploads arrive here, wherever they are kept.
    folder: PathBuf,
    objects: Arc<dyn ObjectStore>,
    is_in_folder: bool,
    pub(super) quotas: Quotas,
    /// A game's own server has no other nodes, and must start even if its songs folder was emptied.
    pub(super) may_be_shared: bool,
}

impl AudioFiles {
    pub(crate) async fn open(config: &Config) -> std::result::Result<Self, StartError> {
        let folder = config.data_dir.join("songs");
        let unusable = |cause| StartError::DataDir { path: config.data_dir.clone(), cause };
        folder::open(&folder).map_err(unusable)?;
        let url = config.audio_url.as_deref().filter(|url| !url.is_empty());
        let objects: Arc<dyn ObjectStore> = match url {
            None => {
                let local = LocalFileSystem::new_with_prefix(&folder);
                Arc::new(local.map_err(|error| unusable(error.into()))?)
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
        let (is_in_folder, may_be_shared) = (url.is_none(), !config.local_daily);
        Ok(Self { folder, objects, is_in_folder, quotas, may_be_shared })
    }

    /// A file with no name, so that nothing is left of it even after a crash.
    pub(crate) async fn scratch(&self) -> io::Result<File> {
        let folder = self.folder.clone();
        tokio::task::spawn_blocking(move || tempfile::tempfile_in(folder)).await?
    }

    /// Keeps a copy, which appears whole or not at all.
    pub(super) async fn put(&self, object: &str, mut source: File) -> Result<()> {
        source.rewind()?;
        if self.is_in_folder {
            let (path, name) = (self.folder.clone(), object.to_owned());
            let writing = tokio::task::spawn_blocking(move || folder::put(&path, &name, source));
            return writing.await.map_err(Refusal::internal)?.map_err(|error| failed(&error));
        }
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

    /// Removes what other nodes that share the folder left unfinished when they died.
    pub(crate) async fn remove_unfinished(&self) -> io::Result<()> {
        let path = self.folder.clone();
        tokio::task::spawn_blocking(move || folder::remove_unfinished(&path)).await?
    }

    /// The names of all the objects, without those that are still being written.
    pub(super) async fn names(&self) -> Result<Vec<String>> {
        let listed =
            self.objects.list_with_delimiter(None).await.map_err(|error| failed(&error))?;
        let names = listed.objects.iter().map(|object| object.location.to_string());
        Ok(names.filter(|name| !name.contains(folder::UNFINISHED)).collect())
    }

    /// An object's length and bytes.
    pub(super) async fn get(&self, object: &str) -> Result<Option<(u64, Chunks)>> {
        let found = match self.objects.get(&object.into()).await {
            Err(object_store::Error::NotFound { .. }) => return Ok(None),
            // S3 does not tell a key that may not list the bucket that an object is missing.
            Err(object_store::Error::PermissionDenied { .. })
                if self.hides_missing_objects().await =>
            {
                return Ok(None);
            }
            found => found.map_err(|error| failed(&error))?,
        };
        let chunks = match found.payload {
            GetResultPayload::Stream(stream) => stream.map_err(io::Error::from).boxed(),
            GetResultPayload::File(file, _) => {
                ReaderStream::with_capacity(tokio::fs::File::from_std(file), READ_BYTES).boxed()
            }
        };
        Ok(Some((found.meta.size, chunks)))
    }

    /// Whether this key is refused an object that is missing, and can read one that is there.
    async fn hides_missing_objects(&self) -> bool {
        let probe = format!("probe-{:016x}", u64::from_le_bytes(random())).into();
        let missing = self.objects.get(&probe).await;
        if !matches!(missing, Err(object_store::Error::PermissionDenied { .. })) {
            return false;
        }
        let is_written = self.objects.put(&probe, "pulsegrid".into()).await.is_ok();
        let is_read = is_written && self.objects.get(&probe).await.is_ok();
        drop(self.objects.delete(&probe).await);
        is_read
    }
}

fn failed(error: &(dyn Error + 'static)) -> Refusal {
    let causes = std::iter::successors(Some(error), |&error| error.source());
    let transient =
        causes.filter_map(|cause| cause.downcast_ref()).find_map(TransientError::of_file);
    if transient.is_some() {
        return Refusal::of_storage(transient, error);
    }
    tracing::error!("the audio store failed: {error}");
    Refusal::new(ErrorCode::Busy, "the server cannot reach its store of audio; try again shortly")
}

#[cfg(all(test, feature = "s3"))]
mod tests {
    use std::collections::HashMap;
    use std::sync::Mutex;

    use axum::http::{Method, StatusCode, Uri};
    use object_store::aws::AmazonS3Builder;

    use super::*;

    type Objects = Arc<Mutex<HashMap<String, Bytes>>>;

    /// A bucket on loopback that answers 403 for a missing object, and for these methods.
    async fn unlisted_bucket(refused: &'static [Method]) -> (AudioFiles, Objects) {
        let kept = Objects::new(Mutex::new([("/audio/song".into(), "music".into())].into()));
        let objects = Arc::clone(&kept);
        let answer = move |method: Method, uri: Uri, body: Bytes| async move {
            let (mut objects, name) = (objects.lock().unwrap(), uri.path().to_owned());
            let reply = match method {
                _ if refused.contains(&method) => None,
                Method::PUT => objects.insert(name, body).or(Some(Bytes::new())),
                Method::DELETE => objects.remove(&name).or(Some(Bytes::new())),
                _ => objects.get(&name).cloned(),
            };
            let headers = [("etag", "\"1\""), ("last-modified", "Thu, 01 Jan 2026 00:00:00 GMT")];
            reply.map(|body| (headers, body)).ok_or(StatusCode::FORBIDDEN)
        };
        let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
        let endpoint = format!("http://{}", listener.local_addr().unwrap());
        tokio::spawn(axum::serve(listener, axum::Router::new().fallback(answer)).into_future());

        crate::cryptography::provider();
        let bucket = AmazonS3Builder::new()
            .with_endpoint(endpoint)
            .with_allow_http(true)
            .with_bucket_name("audio")
            .with_access_key_id("pulsegrid")
            .with_secret_access_key("throwaway-secret")
            .with_disable_bulk_delete(true);
        let files = AudioFiles {
            folder: PathBuf::new(),
            objects: Arc::new(bucket.build().unwrap()),
            is_in_folder: false,
            quotas: Quotas { account: 0, overall: 0 },
            may_be_shared: true,
        };
        (files, kept)
    }

    async fn length(
        files: &AudioFiles,
        object: &str,
    ) -> std::result::Result<Option<u64>, ErrorCode> {
        let found = files.get(object).await.map_err(|refusal| refusal.0.code)?;
        Ok(found.map(|(length, _)| length))
    }

    #[tokio::test]
    async fn a_403_for_one_object_means_that_it_is_missing() {
        let (files, objects) = unlisted_bucket(&[]).await;
        assert_eq!(length(&files, "song").await, Ok(Some(5)));
        assert_eq!(length(&files, "lost").await, Ok(None));
        assert_eq!(objects.lock().unwrap().len(), 1, "no probe is left");
    }

    #[tokio::test]
    async fn a_key_that_may_read_nothing_has_lost_nothing() {
        for refused in [&[Method::GET][..], &[Method::GET, Method::PUT, Method::DELETE]] {
            let (files, objects) = unlisted_bucket(refused).await;
            assert_eq!(length(&files, "song").await, Err(ErrorCode::Busy));
            assert_eq!(objects.lock().unwrap().len(), 1);
        }
    }
}
