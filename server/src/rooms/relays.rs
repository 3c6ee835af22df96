//! The threads that serve rooms' sockets.
//!
//! The members of a room share one thread, so a batch is read, judged and sent on with no other
//! thread woken. Watchers have other threads, so it never waits behind them or behind a request.

use std::hash::{BuildHasher, RandomState};
use std::{io, thread};

use pulsegrid_shared::protocol::RoomCode;
use tokio::runtime::{Builder, Handle};
use tokio_util::sync::{CancellationToken, DropGuard};

use super::limits::RELAY_PAUSE;

/// The threads that serve rooms' sockets, each with a runtime of its own.
pub(crate) struct Relays {
    for_members: Vec<Handle>,
    for_watchers: Vec<Handle>,
    spread: RandomState,
    /// The runtime that serves requests.
    home: Handle,
    _stop: DropGuard,
}

impl Relays {
    /// Starts so many of each kind. They end, and their sockets close, when this is dropped or the
    /// caller's runtime is.
    pub(crate) fn start(threads: usize) -> io::Result<Self> {
        let (home, stop) = (Handle::current(), CancellationToken::new());
        let with_self = stop.clone().drop_guard();
        // Sockets keep the rooms alive, and this with them, so they would outlive a runtime that ended.
        let (with_home, stopped) = (stop.clone().drop_guard(), stop.clone().cancelled_owned());
        home.spawn(async move {
            stopped.await;
            drop(with_home);
        });
        let start = |name| {
            (0..threads).map(|_| start_thread(name, stop.clone())).collect::<io::Result<_>>()
        };
        let (for_members, for_watchers) = (start("relay")?, start("watchers")?);
        Ok(Self { for_members, for_watchers, spread: RandomState::new(), home, _stop: with_self })
    }

    pub(super) fn thread_of(&self, room: RoomCode) -> &Handle {
        &self.for_members[self.index_of(room)]
    }

    pub(super) fn watchers_thread_of(&self, room: RoomCode) -> &Handle {
        &self.for_watchers[self.index_of(room)]
    }

    fn index_of(&self, room: RoomCode) -> usize {
        self.spread.hash_one(room) as usize % self.for_members.len()
    }

    /// Runs work that needs the store or the workers on the runtime that serves requests, which owns
    /// the database's connections. `None` if the server is stopping.
    pub(super) async fn on_request_runtime<T: Send + 'static>(
        &self,
        work: impl Future<Output = T> + Send + 'static,
    ) -> Option<T> {
        self.home.spawn(work).await.ok()
    }
}

fn start_thread(name: &str, stop: CancellationToken) -> io::Result<Handle> {
    let pause = || thread::sleep(RELAY_PAUSE);
    let runtime = Builder::new_current_thread().enable_all().on_thread_park(pause).build()?;
    let handle = runtime.handle().clone();
    thread::Builder::new().name(name.into()).spawn(move || runtime.block_on(stop.cancelled()))?;
    Ok(handle)
}

#[cfg(test)]
mod tests {
    use std::sync::mpsc::{self, RecvTimeoutError};
    use std::time::Duration;

    use super::*;

    #[test]
    fn sockets_end_with_the_runtime_that_started_their_threads() {
        let runtime = Builder::new_current_thread().build().unwrap();
        let relays = runtime.block_on(async { Relays::start(2) }).unwrap();
        let (alive, watch) = mpsc::channel();
        relays.thread_of(RoomCode::from_random([0; 5])).spawn(async move {
            alive.send(()).unwrap();
            std::future::pending::<()>().await;
        });
        watch.recv().unwrap();
        drop(runtime);
        let ended = watch.recv_timeout(Duration::from_secs(30));
        assert_eq!(ended, Err(RecvTimeoutError::Disconnected));
    }
}
