//! How far some long work has got, shared with whoever shows it.

use std::sync::{Arc, Mutex, PoisonError};

/// What is being done, and how much of it in thousandths where that is known.
pub(crate) type Step = (&'static str, Option<u16>);

/// What some work is doing and how far it has got, shared with its screen.
#[derive(Clone, Default)]
pub(crate) struct Progress(Arc<Mutex<Step>>);

impl Progress {
    pub(crate) fn set(&self, doing: &'static str, done: Option<u16>) {
        *self.0.lock().unwrap_or_else(PoisonError::into_inner) = (doing, done);
    }

    pub(crate) fn get(&self) -> Step {
        *self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
