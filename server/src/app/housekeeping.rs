//! Chores for now and then: clearing away what would grow for ever, and renewing what is outdated.

use std::convert::Infallible;
use std::time::Duration;

use tokio::time::sleep;

use super::App;
use crate::songs;
use crate::store::{CHORE_TIME, within};

/// Soon enough for a server inside a game, which may not run for long.
const FIRST_WAIT: Duration = Duration::from_secs(5 * 60);
const PERIOD: Duration = Duration::from_secs(60 * 60);

impl App {
    /// Every node does this, and what one has done the others find done.
    pub(crate) async fn keep_tidy(&self) -> Infallible {
        if let Err(error) = within(CHORE_TIME, self.store.finish_player_tasks()).await {
            tracing::warn!("a ban or a deletion that was cut short is not finished yet: {error}");
        }
        sleep(FIRST_WAIT).await;
        loop {
            if let Err(error) = within(CHORE_TIME, self.tidy()).await {
                tracing::warn!("old tickets and audio stay until the next hour: {error}");
            }
            sleep(PERIOD).await;
        }
    }

    /// Apart from the other chores, which a large library would hold up. What fails is tried again.
    pub(crate) async fn keep_library_current(&self) -> Infallible {
        loop {
            if let Err(error) = songs::renew_library(&self.songs).await {
                tracing::warn!("the library's analyses are not renewed yet: {error}");
            }
            sleep(PERIOD).await;
        }
    }

    /// Keeps standings and skill up to date, and announces events if there is a webhook.
    pub(crate) async fn keep_events_current(&self) -> Infallible {
        #[cfg(feature = "webhook")]
        if let Some(announcer) = &self.announcer {
            return tokio::join!(self.recounts.keep_counting(), announcer.keep_announcing()).0;
        }
        self.recounts.keep_counting().await
    }

    /// Waits for an announcement that is on its way, which would otherwise be sent again.
    pub(crate) async fn finish_announcing(&self) {
        #[cfg(feature = "webhook")]
        if let Some(announcer) = &self.announcer {
            announcer.finish().await;
        }
    }

    pub(crate) async fn tidy(&self) -> sqlx::Result<()> {
        let now = self.clock.moment();
        self.store.finish_player_tasks().await?;
        self.store.evict_unused_audio(now.wall).await?;
        songs::sweep(&self.songs).await;
        self.store.prune(now).await?;
        Ok(self.songs.audio.remove_unfinished().await?)
    }
}
