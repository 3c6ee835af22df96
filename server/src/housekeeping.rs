//! Chores for now and then: clearing away what would grow for ever, and renewing what is outdated.

use std::convert::Infallible;
use std::sync::Arc;
use std::time::Duration;

use tokio::time::sleep;

use crate::app::App;
use crate::songs;
use crate::store::{CHORE_TIME, within};

/// Soon enough for a server inside a game, which may not run for long.
const FIRST_WAIT: Duration = Duration::from_secs(5 * 60);
const PERIOD: Duration = Duration::from_secs(60 * 60);

/// Every node does this, and what one has done the others find done.
pub(crate) async fn keep_tidy(app: &App) -> Infallible {
    if let Err(error) = within(CHORE_TIME, app.store.finish_player_tasks()).await {
        tracing::warn!("a ban or a deletion that was cut short is not finished yet: {error}");
    }
    sleep(FIRST_WAIT).await;
    loop {
        if let Err(error) = within(CHORE_TIME, tidy(app)).await {
            tracing::warn!("old tickets and audio stay until the next hour: {error}");
        }
        sleep(PERIOD).await;
    }
}

/// Apart from the other chores, which a large library would hold up. What fails is tried again.
pub(crate) async fn keep_library_current(app: &Arc<App>) -> Infallible {
    loop {
        if let Err(error) = songs::renew_library(app).await {
            tracing::warn!("the library's analyses are not renewed yet: {error}");
        }
        sleep(PERIOD).await;
    }
}

pub(crate) async fn tidy(app: &App) -> sqlx::Result<()> {
    let now = app.clock.moment();
    app.store.finish_player_tasks().await?;
    app.store.evict_unused_audio(now.wall).await?;
    songs::sweep(app).await;
    app.store.prune(now).await?;
    Ok(app.audio.remove_unfinished().await?)
}
