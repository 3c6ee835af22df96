//! Stopping the command: gently at the first signal, and at once at the second.

use std::io;
use std::time::Duration;

use pulsegrid_server::Server;
use tokio_util::sync::CancellationToken;

/// After a second signal, the time to give up the lease and store the last results.
const FINAL_GRACE: Duration = Duration::from_secs(1);

/// The signals that stop the server. They are watched from the moment that this is made, so that
/// none is missed after "listening".
pub(crate) struct Signals {
    #[cfg(unix)]
    watched: [tokio::signal::unix::Signal; 2],
    #[cfg(windows)]
    watched: tokio::signal::windows::CtrlC,
}

impl Signals {
    /// Serves until a signal has come and the races under way have ended, or a second has come.
    pub(crate) async fn serve(mut self, server: Server) -> io::Result<()> {
        let (drain, stop) = (server.drain(), CancellationToken::new());
        let serving = server.serve(stop.clone().cancelled_owned());
        let watching = async {
            self.next().await;
            tokio::select! {
                () = drain => {
                    stop.cancel();
                    self.next().await;
                }
                () = self.next() => stop.cancel(),
            }
            tokio::time::sleep(FINAL_GRACE).await;
        };
        tokio::select! {
            result = serving => result,
            () = watching => Ok(()),
        }
    }
}

#[cfg(unix)]
impl Signals {
    pub(crate) fn watch() -> io::Result<Self> {
        use tokio::signal::unix::{SignalKind, signal};
        Ok(Self { watched: [signal(SignalKind::terminate())?, signal(SignalKind::interrupt())?] })
    }

    async fn next(&mut self) {
        let [terminate, interrupt] = &mut self.watched;
        tokio::select! {
            _ = terminate.recv() => {}
            _ = interrupt.recv() => {}
        }
    }
}

#[cfg(windows)]
impl Signals {
    pub(crate) fn watch() -> io::Result<Self> {
        Ok(Self { watched: tokio::signal::windows::ctrl_c()? })
    }

    async fn next(&mut self) {
        self.watched.recv().await;
    }
}
