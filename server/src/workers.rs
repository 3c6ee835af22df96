//! Work too heavy for the async threads, behind a bounded queue.

use std::sync::Arc;

use pulsegrid_shared::protocol::ErrorCode;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};

use crate::http::{Refusal, Result};

pub(crate) struct Workers {
    capacity: usize,
    places: Arc<Semaphore>,
    threads: Arc<Semaphore>,
}

/// A place in the queue, given up when it is dropped.
pub(crate) struct Place {
    held: OwnedSemaphorePermit,
    threads: Arc<Semaphore>,
}

impl Workers {
    /// `places` counts running jobs as well as waiting ones.
    pub(crate) fn new(threads: usize, places: usize) -> Self {
        let threads = Semaphore::new(threads).into();
        Self { capacity: places, places: Semaphore::new(places).into(), threads }
    }

    /// How many places are taken.
    pub(crate) fn jobs(&self) -> usize {
        self.capacity - self.places.available_permits()
    }

    /// Refuses at once if the queue is full.
    pub(crate) fn reserve(&self) -> Result<Place> {
        let held = (Arc::clone(&self.places).try_acquire_owned())
            .map_err(|_| Refusal::new(ErrorCode::Busy, "the server is busy; try again shortly"))?;
        Ok(Place { held, threads: Arc::clone(&self.threads) })
    }

    pub(crate) async fn run<T: Send + 'static>(
        &self,
        job: impl FnOnce() -> Result<T> + Send + 'static,
    ) -> Result<T> {
        self.reserve()?.run(job).await
    }
}

impl Place {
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
