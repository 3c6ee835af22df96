//! Work too heavy for the async threads, behind a bounded queue.

use std::sync::Arc;

use pulsegrid_shared::protocol::ErrorCode;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};

use crate::http::{Refusal, Result};

/// Some threads, and a queue for them. A clone shares both.
#[derive(Clone)]
pub(crate) struct Workers {
    capacity: usize,
    slots: Arc<Semaphore>,
    threads: Arc<Semaphore>,
}

/// A slot in the queue, given up when it is dropped.
pub(crate) struct QueueSlot {
    held: OwnedSemaphorePermit,
    threads: Arc<Semaphore>,
}

/// How many threads can run at once.
pub(crate) fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}

/// The threads for work that must leave room for scores and races.
pub(crate) fn half_the_cores() -> usize {
    cores().div_ceil(2)
}

impl Workers {
    /// `slots` counts running jobs as well as waiting ones.
    pub(crate) fn new(threads: usize, slots: usize) -> Self {
        let threads = Semaphore::new(threads).into();
        Self { capacity: slots, slots: Semaphore::new(slots).into(), threads }
    }

    /// How many slots are taken.
    pub(crate) fn jobs(&self) -> usize {
        self.capacity - self.slots.available_permits()
    }

    /// Refuses at once if the queue is full.
    pub(crate) fn reserve(&self) -> Result<QueueSlot> {
        let held = (Arc::clone(&self.slots).try_acquire_owned())
            .map_err(|_| Refusal::new(ErrorCode::Busy, "the server is busy; try again shortly"))?;
        Ok(QueueSlot { held, threads: Arc::clone(&self.threads) })
    }

    pub(crate) async fn run<T: Send + 'static>(
        &self,
        job: impl FnOnce() -> Result<T> + Send + 'static,
    ) -> Result<T> {
        self.reserve()?.run(job).await
    }
}

impl QueueSlot {
    pub(crate) async fn run<T: Send + 'static>(
        self,
        job: impl FnOnce() -> Result<T> + Send + 'static,
    ) -> Result<T> {
        self.run_on(async { Ok(()) }, |()| job()).await
    }

    /// The input is fetched only when a thread is free, so jobs that wait hold nothing.
    pub(crate) async fn run_on<I: Send + 'static, T: Send + 'static>(
        self,
        input: impl Future<Output = Result<I>>,
        job: impl FnOnce(I) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let thread = self.threads.acquire_owned().await.map_err(Refusal::internal)?;
        let input = input.await?;
        // The job outlives a request that is abandoned, so it holds the permits itself.
        let permits = (self.held, thread);
        let running = tokio::task::spawn_blocking(move || {
            let _permits = permits;
            job(input)
        });
        running.await.map_err(Refusal::internal)?
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn a_full_queue_refuses_until_a_job_ends_even_by_panicking() {
        let workers = Workers::new(1, 2);
        let (first, _second) = (workers.reserve().unwrap(), workers.reserve().unwrap());
        assert_eq!(workers.run(|| Ok(())).await.unwrap_err().0.code, ErrorCode::Busy);
        let failed = first.run::<()>(|| panic!("a job that fails")).await;
        assert_eq!(failed.unwrap_err().0.code, ErrorCode::Internal);
        assert_eq!(workers.run(|| Ok(7)).await.unwrap(), 7);
    }
}
