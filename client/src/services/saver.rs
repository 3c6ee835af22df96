//! Writes files in the background, for every service that keeps some.

use pulsegrid_shared::Millis;

use crate::platform::Moment;
use crate::platform::task::{self, Task};

/// The wait before a write that failed is tried again.
pub(super) const RETRY: Millis = Millis(5000);

/// Runs one write at a time, and holds the next back for a while after a failure. A write gives a
/// `T`, which says how far it got.
pub(crate) struct Saver<T> {
    writing: Option<Task<(T, anyhow::Result<()>)>>,
    retry_at: Option<Moment>,
    /// Why the last write failed, if it did.
    failure: Option<String>,
    is_failure_new: bool,
}

impl<T> Default for Saver<T> {
    fn default() -> Self {
        Self { writing: None, retry_at: None, failure: None, is_failure_new: false }
    }
}

impl<T: Send + 'static> Saver<T> {
    /// For a file that could not be read, and whose player has been told so.
    pub(crate) fn after(failure: Option<String>) -> Self {
        Self { failure, ..Self::default() }
    }

    pub(crate) fn can_start(&self, now: Moment) -> bool {
        self.writing.is_none() && self.retry_at.is_none_or(|at| now >= at)
    }

    pub(crate) fn start(
        &mut self,
        write: impl FnOnce() -> (T, anyhow::Result<()>) + Send + 'static,
    ) {
        self.writing = Some(Task::spawn(task::blocking(write)));
    }

    /// Lets the next write start without waiting out a failure.
    pub(crate) fn hurry(&mut self) {
        self.retry_at = None;
    }

    /// The same, and has a failure reported even if its cause is the last one's.
    pub(crate) fn start_afresh(&mut self) {
        (self.retry_at, self.failure) = (None, None);
    }

    /// What a write gave, once, when it has ended.
    pub(crate) fn poll(&mut self, now: Moment) -> Option<T> {
        let (value, result) = self.writing.as_mut()?.poll()?;
        (self.writing, self.retry_at) = (None, result.is_err().then_some(now + RETRY));
        // Only the start of an error is compared, since the rest may name a temporary file.
        let is_known = |error: &anyhow::Error| {
            self.failure.as_ref().is_some_and(|known| known.starts_with(&error.to_string()))
        };
        self.is_failure_new = result.as_ref().is_err_and(|error| !is_known(error));
        self.failure = result.err().map(|error| format!("{error:#}"));
        Some(value)
    }

    pub(crate) fn failure(&self) -> Option<&str> {
        self.failure.as_deref()
    }

    /// The failure, the first time that a write fails for that cause.
    pub(crate) fn take_new_failure(&mut self) -> Option<String> {
        std::mem::take(&mut self.is_failure_new).then(|| self.failure.clone())?
    }

    /// Whether closing the game now would lose something that can still be written.
    pub(crate) fn is_busy(&self, has_changes: bool) -> bool {
        self.writing.is_some() || has_changes && self.retry_at.is_none()
    }
}

impl<T: Send + 'static> Saver<Option<T>> {
    /// Starts a write of a whole value, which is given back if it succeeds.
    pub(crate) fn write(
        &mut self,
        value: T,
        write: impl FnOnce(&T) -> anyhow::Result<()> + Send + 'static,
    ) {
        self.start(move || {
            let result = write(&value);
            (result.is_ok().then_some(value), result)
        });
    }
}
