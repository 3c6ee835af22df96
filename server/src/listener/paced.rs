//! A request's body that must keep coming.

use std::pin::Pin;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::task::{Context, Poll, ready};
use std::time::Duration;

use axum::body::{Body, Bytes, HttpBody};
use hyper::body::{Frame, SizeHint};
use tokio::time::{Instant, Sleep, sleep};

use crate::limits::{BODY_SILENCE, LEAST_BODY_BYTES_PER_SECOND};

/// A body in which each byte extends the deadline a little. With a limit on silence alone, one byte
/// now and then could hold a permit for days.
pub(super) struct Paced {
    body: Body,
    /// How much longer the server will wait. Time that it spends between reads takes nothing away.
    allowance: Duration,
    /// Runs while the server waits.
    timer: Option<Pin<Box<Sleep>>>,
    has_stalled: Arc<AtomicBool>,
}

impl Paced {
    pub(super) fn new(body: Body, grace: Duration, has_stalled: Arc<AtomicBool>) -> Self {
        Self { body, allowance: grace, timer: None, has_stalled }
    }
}

fn earn(allowance: Duration, bytes: usize) -> Duration {
    (allowance + Duration::from_secs(bytes as u64) / LEAST_BODY_BYTES_PER_SECOND).min(BODY_SILENCE)
}

impl HttpBody for Paced {
    type Data = Bytes;
    type Error = axum::Error;

    fn poll_frame(
        self: Pin<&mut Self>,
        context: &mut Context<'_>,
    ) -> Poll<Option<Result<Frame<Bytes>, axum::Error>>> {
        let Self { body, allowance, timer, has_stalled } = self.get_mut();
        let Poll::Ready(frame) = Pin::new(body).poll_frame(context) else {
            ready!(timer.get_or_insert_with(|| Box::pin(sleep(*allowance))).as_mut().poll(context));
            has_stalled.store(true, Ordering::Relaxed);
            return Poll::Ready(Some(Err(axum::Error::new("the body stalled"))));
        };
        if let Some(Ok(frame)) = &frame {
            let left = timer.take().map_or(*allowance, |timer| timer.deadline() - Instant::now());
            *allowance = earn(left, frame.data_ref().map_or(0, Bytes::len));
        }
        Poll::Ready(frame)
    }

    fn is_end_stream(&self) -> bool {
        self.body.is_end_stream()
    }

    fn size_hint(&self) -> SizeHint {
        self.body.size_hint()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const BODY_GRACE: Duration = Duration::from_secs(10);

    #[test]
    fn the_least_pace_makes_up_for_its_wait_and_a_fast_start_buys_only_one_pause() {
        let after_a_second = BODY_GRACE - Duration::from_secs(1);
        assert_eq!(earn(after_a_second, LEAST_BODY_BYTES_PER_SECOND as usize), BODY_GRACE);
        assert_eq!(earn(BODY_GRACE, 1 << 30), BODY_SILENCE);
    }
}
