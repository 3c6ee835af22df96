//! Work that runs between frames. A page has one thread, so what takes long is for `work`.

use std::cell::RefCell;

use futures_executor::{LocalPool, LocalSpawner};
use futures_util::FutureExt;
use futures_util::future::RemoteHandle;
use futures_util::task::SpawnExt;
use pulsegrid_shared::Millis;
use tokio::sync::oneshot;

use super::bridge::Channel;

thread_local! {
    static POOL: (LocalSpawner, RefCell<LocalPool>) = {
        let pool = LocalPool::new();
        (pool.spawner(), RefCell::new(pool))
    };
}

/// Runs every task until it has to wait.
pub(super) fn run() {
    POOL.with(|(_, pool)| pool.borrow_mut().run_until_stalled());
}

/// A result that is on its way. Dropping it abandons the work.
pub(crate) struct Task<T>(Option<RemoteHandle<T>>);

impl<T: Send + 'static> Task<T> {
    pub(crate) fn spawn(work: impl Future<Output = T> + Send + 'static) -> Self {
        let (work, handle) = work.remote_handle();
        detach(work);
        Self(Some(handle))
    }

    /// The result, once: the first time that this is called after the work ends.
    pub(crate) fn poll(&mut self) -> Option<T> {
        let result = self.0.as_mut()?.now_or_never()?;
        self.0 = None;
        Some(result)
    }

    pub(crate) fn spawn_to_completion(work: impl Future<Output = T> + Send + 'static) -> Self {
        Self::spawn(to_completion(work))
    }
}

impl<T> Default for Task<T> {
    fn default() -> Self {
        Self(None)
    }
}

pub(crate) fn detach(work: impl Future<Output = ()> + Send + 'static) {
    POOL.with(|(spawner, _)| spawner.spawn(work)).expect("the pool lasts as long as the page");
}

pub(crate) fn to_completion<T: Send + 'static>(
    work: impl Future<Output = T> + Send + 'static,
) -> impl Future<Output = T> {
    let (sender, result) = oneshot::channel();
    detach(work.map(|done| drop(sender.send(done))));
    result.map(|result| result.expect("a task is never dropped"))
}

pub(crate) fn blocking<T: Send + 'static>(
    work: impl FnOnce() -> T + Send + 'static,
) -> impl Future<Output = T> {
    to_completion(async { work() })
}

pub(crate) use to_completion as lengthy;

pub(crate) async fn sleep(length: Millis) {
    Channel::open(("sleep", length), &[]).next::<()>().await.ok();
}

/// Only the command line and the fixtures wait, and a page has neither.
pub(crate) fn block_on<T>(work: impl Future<Output = T>) -> T {
    work.now_or_never().expect("a page cannot wait")
}
