//! Work that runs beside the frame loop, which never waits for it.

use std::sync::LazyLock;
use std::time::Duration;

use futures_util::FutureExt;
use pulsegrid_shared::Millis;
use tokio::runtime::{Builder, Runtime};
use tokio::task::JoinHandle;

static RUNTIME: LazyLock<Runtime> = LazyLock::new(|| {
    Builder::new_multi_thread().worker_threads(2).enable_all().build().expect("threads can start")
});

/// A result that is on its way. Dropping it abandons the work.
pub(crate) struct Task<T>(Option<JoinHandle<T>>);

impl<T: Send + 'static> Task<T> {
    pub(crate) fn spawn(work: impl Future<Output = T> + Send + 'static) -> Self {
        Self(Some(RUNTIME.spawn(work)))
    }

    /// The result, once: the first time that this is called after the work ends.
    pub(crate) fn poll(&mut self) -> Option<T> {
        let result = self.0.as_mut()?.now_or_never()?;
        self.0 = None;
        Some(result.expect("background work does not panic"))
    }

    /// Lets the work run to its end even if nobody waits for it any more.
    pub(crate) fn spawn_to_completion(work: impl Future<Output = T> + Send + 'static) -> Self {
        Self::spawn(to_completion(work))
    }
}

/// No work, and never a result.
impl<T> Default for Task<T> {
    fn default() -> Self {
        Self(None)
    }
}

impl<T> Drop for Task<T> {
    fn drop(&mut self) {
        if let Some(handle) = &self.0 {
            handle.abort();
        }
    }
}

/// Starts work whose end nobody waits for.
pub(crate) fn detach(work: impl Future<Output = ()> + Send + 'static) {
    RUNTIME.spawn(work);
}

/// Starts work that runs to its end even if what this gives is dropped.
pub(crate) fn to_completion<T: Send + 'static>(
    work: impl Future<Output = T> + Send + 'static,
) -> impl Future<Output = T> {
    RUNTIME.spawn(work).map(|result| result.expect("background work does not panic"))
}

/// Runs computation or disk work on a thread of its own. It starts at once.
pub(crate) fn blocking<T: Send + 'static>(
    work: impl FnOnce() -> T + Send + 'static,
) -> impl Future<Output = T> {
    RUNTIME.spawn_blocking(work).map(|result| result.expect("background work does not panic"))
}

/// Runs work that both waits and uses the disk.
pub(crate) fn lengthy<T: Send + 'static>(
    work: impl Future<Output = T> + Send + 'static,
) -> impl Future<Output = T> {
    blocking(|| block_on(work))
}

pub(crate) async fn sleep(length: Millis) {
    tokio::time::sleep(Duration::from_millis(length.0.max(0) as u64)).await;
}

/// Waits for `work`. For commands and start-up, never for a frame.
pub(crate) fn block_on<T>(work: impl Future<Output = T>) -> T {
    RUNTIME.block_on(work)
}
