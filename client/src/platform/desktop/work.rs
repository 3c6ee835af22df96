//! Heavy work, on threads.

use std::sync::Arc;

use super::task;
use crate::platform::audio::Track;
use crate::platform::work::{Data, Job, JobInput, Opener};

pub(crate) fn run_reporting<In: Data, Out: Data>(
    file: JobInput,
    input: In,
    job: Job<In, Out>,
    mut progress: impl FnMut(u16) + Send + 'static,
) -> impl Future<Output = anyhow::Result<Out>> {
    task::blocking(move || job(file, input, &mut progress))
}

pub(crate) fn run_for_bytes<In: Data>(
    file: JobInput,
    input: In,
    job: Job<In, Vec<u8>>,
) -> impl Future<Output = anyhow::Result<Vec<u8>>> {
    run_reporting(file, input, job, |_| {})
}

/// A track that fills with what `open` gives. If that fails, the track is empty.
pub(crate) fn sound<In: Data>(
    rate: u32,
    file: JobInput,
    input: In,
    open: Opener<In>,
) -> Arc<Track> {
    Track::fill(rate, move |mut writer| match open(file, input) {
        Ok(mut sound) => while sound.next_block().is_some_and(|frames| writer.write(frames)) {},
        Err(error) => tracing::warn!("a song is silent: {error:#}"),
    })
}
