//! Work that would freeze a frame: on a thread of its own, or in a browser in a worker.
//!
//! A worker shares no memory with the page. So the work is a function that captures nothing, and
//! what goes in and comes out is plain data.

use std::io::{self, Cursor};
use std::path::PathBuf;
use std::sync::Arc;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::files::{self, Content};
pub(crate) use super::host::work::{run_for_bytes, run_reporting, sound};

/// What can be sent to a worker and back.
pub(crate) trait Data: Serialize + DeserializeOwned + Send + 'static {}

impl<T: Serialize + DeserializeOwned + Send + 'static> Data for T {}

/// Its last argument takes how much is done, in thousandths.
pub(crate) type Job<In, Out> = fn(JobInput, In, &mut dyn FnMut(u16)) -> anyhow::Result<Out>;

/// Starts making a sound.
pub(crate) type Opener<In> = fn(JobInput, In) -> anyhow::Result<Box<dyn Sound>>;

/// Stereo frames, a block at a time.
pub(crate) trait Sound {
    fn next_block(&mut self) -> Option<&[[f32; 2]]>;
}

/// The one file that some work may read.
#[derive(Clone, Debug)]
pub(crate) enum JobInput {
    None,
    File(PathBuf),
    Bytes(Arc<[u8]>),
}

impl JobInput {
    /// Its content and its size.
    pub(crate) fn open(&self) -> io::Result<(Box<dyn Content>, u64)> {
        Ok(match self {
            Self::None => (Box::new(io::empty()), 0),
            Self::File(path) => files::open(path)?,
            Self::Bytes(bytes) => (Box::new(Cursor::new(Arc::clone(bytes))), bytes.len() as u64),
        })
    }
}

/// Something that work can do without: a thread gets it, and a worker gets `None`.
#[derive(Serialize, Deserialize)]
#[serde(bound = "")]
pub(crate) struct NativeOnly<T> {
    #[serde(skip)]
    pub(crate) value: Option<T>,
}

impl<T> From<T> for NativeOnly<T> {
    fn from(value: T) -> Self {
        Self { value: Some(value) }
    }
}

pub(crate) fn run<In: Data, Out: Data>(
    file: JobInput,
    input: In,
    job: Job<In, Out>,
) -> impl Future<Output = anyhow::Result<Out>> {
    run_reporting(file, input, job, |_| {})
}

/// All of a file's bytes.
pub(crate) fn read(path: PathBuf) -> impl Future<Output = anyhow::Result<Vec<u8>>> {
    run_for_bytes(JobInput::File(path), (), |file, (), _| {
        let mut bytes = Vec::new();
        file.open()?.0.read_to_end(&mut bytes)?;
        Ok(bytes)
    })
}
