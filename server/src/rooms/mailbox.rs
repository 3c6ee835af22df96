//! The messages that wait for one socket.
//!
//! A channel of tokio's would do, but keeps over 2 KiB for each socket however little it carries.

use std::collections::VecDeque;
use std::future::poll_fn;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::task::{Poll, Waker};

use axum::body::Bytes;

use super::limits::OUTGOING_MESSAGES;
use super::shared_writer::{DirectWriter, Written};

/// Room for this many messages is kept once a burst has passed.
const USUAL_MESSAGES: usize = 4;

/// The room's end. Dropping it closes the mailbox, once what is in it has been taken.
pub(super) struct Sender(Arc<Mutex<Mailbox>>);

/// The socket's end.
pub(super) struct Receiver(Arc<Mutex<Mailbox>>);

#[derive(Default)]
struct Mailbox {
    /// Each is one or more whole frames.
    messages: VecDeque<Bytes>,
    bytes: usize,
    most_bytes: usize,
    /// Set only while the socket has written all that it was given.
    waiting: Option<Waker>,
    direct_writer: DirectWriter,
    needs_flush: bool,
    is_closed: bool,
}

/// A mailbox that takes nothing more once `most_bytes`, or [`OUTGOING_MESSAGES`], wait in it.
pub(super) fn open(most_bytes: usize) -> (Sender, Receiver) {
    let mailbox = Arc::new(Mutex::new(Mailbox { most_bytes, ..Mailbox::default() }));
    (Sender(Arc::clone(&mailbox)), Receiver(mailbox))
}

impl Sender {
    /// Says whether the socket is still there, and had room.
    pub(super) fn send(&self, message: Bytes) -> bool {
        if Arc::strong_count(&self.0) == 1 {
            return false;
        }
        let mut mailbox = lock(&self.0);
        if mailbox.waiting.is_some() {
            match mailbox.direct_writer.try_write(&message) {
                Written::All => return true,
                Written::Part => {
                    mailbox.needs_flush = true;
                    wake(mailbox);
                    return true;
                }
                Written::Nothing => {}
            }
        }
        let has_room =
            mailbox.messages.len() < OUTGOING_MESSAGES && mailbox.bytes < mailbox.most_bytes;
        if has_room {
            mailbox.bytes += message.len();
            mailbox.messages.push_back(message);
            wake(mailbox);
        }
        has_room
    }
}

impl Drop for Sender {
    fn drop(&mut self) {
        let mut mailbox = lock(&self.0);
        mailbox.is_closed = true;
        wake(mailbox);
    }
}

impl Receiver {
    /// From now on, a message that has none before it goes straight to the socket.
    pub(super) fn connect(&self, direct_writer: DirectWriter) {
        lock(&self.0).direct_writer = direct_writer;
    }

    /// Waits until there is something to write, or says that there never will be.
    pub(super) fn has_more(&self) -> impl Future<Output = bool> {
        poll_fn(|context| {
            let mut mailbox = lock(&self.0);
            if std::mem::take(&mut mailbox.needs_flush) {
                return Poll::Ready(true);
            }
            if mailbox.messages.is_empty() && !mailbox.is_closed {
                mailbox.messages.shrink_to(USUAL_MESSAGES);
                if !mailbox.waiting.as_ref().is_some_and(|known| known.will_wake(context.waker())) {
                    mailbox.waiting = Some(context.waker().clone());
                }
                return Poll::Pending;
            }
            Poll::Ready(!mailbox.messages.is_empty())
        })
    }

    /// Takes messages one at a time, until there are none.
    pub(super) fn drain(&self) -> impl Iterator<Item = Bytes> {
        std::iter::from_fn(|| {
            let mut mailbox = lock(&self.0);
            mailbox.messages.pop_front().inspect(|message| mailbox.bytes -= message.len())
        })
    }

    #[cfg(test)]
    pub(super) fn is_closed(&self) -> bool {
        lock(&self.0).is_closed
    }
}

fn wake(mut mailbox: MutexGuard<'_, Mailbox>) {
    let waiting = mailbox.waiting.take();
    drop(mailbox);
    waiting.into_iter().for_each(Waker::wake);
}

fn lock(mailbox: &Mutex<Mailbox>) -> MutexGuard<'_, Mailbox> {
    mailbox.lock().unwrap_or_else(PoisonError::into_inner)
}

#[cfg(test)]
mod tests {
    use futures_util::FutureExt;

    use super::*;

    #[test]
    fn what_was_sent_before_closing_is_still_taken_in_order() {
        let (sender, receiver) = open(usize::MAX);
        assert_eq!(receiver.has_more().now_or_never(), None);
        assert!(sender.send("first".into()) && sender.send("second".into()));
        drop(sender);
        assert_eq!(receiver.has_more().now_or_never(), Some(true));
        assert!(receiver.drain().eq(["first", "second"]));
        assert_eq!(receiver.has_more().now_or_never(), Some(false));
    }

    #[test]
    fn a_mailbox_refuses_while_too_many_bytes_wait_and_once_its_socket_has_gone() {
        let (sender, receiver) = open(10);
        assert!(sender.send("one long message".into()) && !sender.send("next".into()));
        assert_eq!(receiver.drain().count(), 1);
        assert!(sender.send("next".into()));
        drop(receiver);
        assert!(!sender.send("next".into()));
    }

    #[test]
    fn a_full_mailbox_refuses_and_gives_its_memory_back_once_emptied() {
        let (sender, receiver) = open(usize::MAX);
        let taken = (0..=OUTGOING_MESSAGES).filter(|_| sender.send("message".into())).count();
        assert_eq!((taken, receiver.drain().count()), (OUTGOING_MESSAGES, OUTGOING_MESSAGES));
        assert_eq!(receiver.has_more().now_or_never(), None);
        assert!(lock(&receiver.0).messages.capacity() <= USUAL_MESSAGES);
    }
}
