//! A room's watchers, who are written to in rounds.
//!
//! The room encodes each message once and adds it to the next round, however many watch. A task on
//! another thread then gives each watcher the whole round in one write, and pauses. Every message
//! is still a frame of its own.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use axum::body::Bytes;
use pulsegrid_shared::Timestamp;
use pulsegrid_shared::protocol::ServerMessage;
use tokio::sync::Notify;
use tokio::task::yield_now;
use tokio::time::timeout;

use super::limits::{WATCHER_INTERVAL, WATCHER_UNSENT_BYTES};
use super::mailbox::{self, Receiver, Sender};
use super::message_socket::framed;
use crate::clock::PinnedClock;

/// Writes after which the thread sees to its other sockets and rooms: about half a millisecond.
const WRITES_PER_TURN: usize = 64;

/// The room's end. Dropping it closes the watchers' sockets, once they have had the last round.
pub(super) struct Audience {
    shared: Arc<Shared>,
    watchers: usize,
    arrivals: u64,
}

/// One watcher's end.
pub(super) struct WatcherHandle {
    shared: Arc<Shared>,
    number: u64,
}

/// Something for one watcher alone. It waits for the next round like the rest.
pub(super) enum Reply {
    /// To a ping that was heard at this time on the room's clock.
    Pong {
        sent: i64,
        heard_at: Timestamp,
    },
    Frame(Bytes),
}

#[derive(Default)]
struct Shared {
    next: Mutex<Round>,
    has_news: Notify,
    is_closing: Notify,
}

#[derive(Default)]
struct Round {
    frames: Vec<u8>,
    newcomers: Vec<Watcher>,
    replies: HashMap<u64, Vec<Reply>>,
    is_last: bool,
}

struct Watcher {
    number: u64,
    queue: Sender,
    /// For a newcomer: the room as it stood, and how many bytes of the round came before that.
    start: Option<(Bytes, usize)>,
}

impl Audience {
    /// The rounds are written on the caller's runtime.
    pub(super) fn start(clock: PinnedClock) -> Self {
        let shared = Arc::<Shared>::default();
        tokio::spawn(write_rounds(Arc::clone(&shared), clock));
        Self { shared, watchers: 0, arrivals: 0 }
    }

    pub(super) fn watchers(&self) -> usize {
        self.watchers
    }

    /// Adds a watcher, who hears `first` and then all that is sent from now on.
    pub(super) fn admit(&mut self, first: &ServerMessage) -> (WatcherHandle, Receiver) {
        (self.watchers, self.arrivals) = (self.watchers + 1, self.arrivals + 1);
        let (number, first) = (self.arrivals, framed(first));
        let (queue, receiver) = mailbox::open(WATCHER_UNSENT_BYTES);
        self.shared.change(|round| {
            round.newcomers.push(Watcher {
                number,
                queue,
                start: Some((first, round.frames.len())),
            })
        });
        (WatcherHandle { shared: Arc::clone(&self.shared), number }, receiver)
    }

    /// A watcher of an earlier audience of the room changes nothing.
    pub(super) fn release(&mut self, handle: &WatcherHandle) {
        self.watchers -= usize::from(Arc::ptr_eq(&self.shared, &handle.shared));
    }

    pub(super) fn send(&self, message: &ServerMessage) {
        let frame = framed(message);
        self.shared.change(|round| round.frames.extend_from_slice(&frame));
    }
}

impl Drop for Audience {
    fn drop(&mut self) {
        self.shared.change(|round| round.is_last = true);
        self.shared.is_closing.notify_one();
    }
}

impl WatcherHandle {
    pub(super) fn reply(&self, reply: Reply) {
        self.shared.change(|round| round.replies.entry(self.number).or_default().push(reply));
    }
}

impl Shared {
    fn change(&self, change: impl FnOnce(&mut Round)) {
        change(&mut self.lock());
        self.has_news.notify_one();
    }

    fn lock(&self) -> MutexGuard<'_, Round> {
        self.next.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

async fn write_rounds(shared: Arc<Shared>, clock: PinnedClock) {
    let mut watchers = Vec::new();
    loop {
        shared.has_news.notified().await;
        let Round { frames, newcomers, mut replies, is_last } = std::mem::take(&mut *shared.lock());
        let (frames, mut staying) = (Bytes::from(frames), Vec::with_capacity(watchers.len()));
        for (index, mut watcher) in watchers.into_iter().chain(newcomers).enumerate() {
            let replies = replies.remove(&watcher.number).unwrap_or_default();
            let own = watcher.part_of(&frames, replies, &clock);
            if own.is_empty() || watcher.queue.send(own) {
                staying.push(watcher);
            }
            if (index + 1).is_multiple_of(WRITES_PER_TURN) {
                yield_now().await;
            }
        }
        if is_last {
            return;
        }
        watchers = staying;
        // A farewell does not wait, since the server may be about to stop.
        drop(timeout(WATCHER_INTERVAL, shared.is_closing.notified()).await);
    }
}

impl Watcher {
    /// As a rule this is `frames` itself, which all watchers share.
    fn part_of(&mut self, frames: &Bytes, replies: Vec<Reply>, clock: &PinnedClock) -> Bytes {
        let mut own = match self.start.take() {
            None if replies.is_empty() => return frames.clone(),
            None => frames.to_vec(),
            Some((first, missed)) => [&first, &frames[missed..]].concat(),
        };
        for reply in replies {
            own.extend_from_slice(&match reply {
                Reply::Frame(frame) => frame,
                // A client takes `now` for the middle of the round trip, so the wait cancels out.
                Reply::Pong { sent, heard_at } => {
                    let now = Timestamp(heard_at.0.midpoint(clock.now().0));
                    framed(&ServerMessage::Pong { sent, now })
                }
            });
        }
        own.into()
    }
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicI64, Ordering};

    use pulsegrid_shared::protocol::{ApiError, ErrorCode};
    use tokio::time::Instant;

    use super::*;
    use crate::clock::Clock;

    fn audience() -> Audience {
        Audience::start(Clock::new(|| Timestamp(0)).pin())
    }

    fn said(text: impl ToString) -> ServerMessage {
        ServerMessage::Error(ApiError::new(ErrorCode::Busy, text))
    }

    fn frames(texts: &[&str]) -> Vec<u8> {
        texts.iter().flat_map(|text| framed(&said(text))).collect()
    }

    /// What the watcher's socket would next be given in one write.
    async fn next_write(queue: &Receiver) -> Bytes {
        assert!(queue.has_more().await);
        queue.drain().next().unwrap()
    }

    #[tokio::test]
    async fn a_watcher_hears_all_from_their_arrival_to_the_farewell_in_order() {
        let mut audience = audience();
        let (_, early) = audience.admit(&said("first view"));
        audience.send(&said("a"));
        let (_, late) = audience.admit(&said("second view"));
        audience.send(&said("b"));
        assert_eq!(next_write(&early).await, frames(&["first view", "a", "b"]));
        assert_eq!(next_write(&late).await, frames(&["second view", "b"]));
        audience.send(&said("bye"));
        drop(audience);
        for queue in [early, late] {
            assert_eq!(next_write(&queue).await, frames(&["bye"]));
            assert!(!queue.has_more().await);
        }
    }

    #[tokio::test]
    async fn however_much_is_said_and_asked_writes_are_a_tenth_of_a_second_apart() {
        let (mut audience, began) = (audience(), Instant::now());
        let (handle, queue) = audience.admit(&said("view"));
        let mut writes = 0;
        while writes < 4 {
            audience.send(&said("news"));
            handle.reply(Reply::Pong { sent: 0, heard_at: Timestamp(0) });
            tokio::time::sleep(WATCHER_INTERVAL / 20).await;
            writes += queue.drain().count();
        }
        assert!(began.elapsed().as_millis() >= 300);
    }

    #[tokio::test]
    async fn a_pong_follows_the_news_and_names_the_middle_of_its_wait() {
        static NOW: AtomicI64 = AtomicI64::new(1000);
        let clock = Clock::new(|| Timestamp(NOW.load(Ordering::Relaxed))).pin();
        let mut audience = Audience::start(clock.clone());
        let [(handle, asking), (_, other)] = [(); 2].map(|()| audience.admit(&said("view")));
        handle.reply(Reply::Pong { sent: 7, heard_at: clock.now() });
        audience.send(&said("news"));
        NOW.store(1080, Ordering::Relaxed);
        let pong = framed(&ServerMessage::Pong { sent: 7, now: Timestamp(1040) });
        assert_eq!(next_write(&asking).await, [&frames(&["view", "news"]), &pong[..]].concat());
        assert_eq!(next_write(&other).await, frames(&["view", "news"]));
    }

    #[tokio::test]
    async fn a_watcher_who_does_not_read_is_dropped_and_the_others_miss_nothing() {
        let mut audience = audience();
        let [(_, reading), (_, stalled)] = [(); 2].map(|()| audience.admit(&said("view")));
        next_write(&reading).await;
        let long = "a".repeat(WATCHER_UNSENT_BYTES / 2);
        for _ in 0..3 {
            assert!(!stalled.is_closed());
            audience.send(&said(&long));
            assert!(next_write(&reading).await == frames(&[&long]));
        }
        assert!(stalled.is_closed() && !reading.is_closed());
        assert_eq!(stalled.drain().count(), 3);
    }
}
