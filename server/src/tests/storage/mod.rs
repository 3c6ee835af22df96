//! What the databases and the audio store must do, whichever they are.

mod audio;
#[cfg(feature = "s3")]
mod bucket;
mod contention;
#[cfg(all(target_os = "linux", feature = "postgres"))]
mod faults;
mod pending_checkpoints;
mod player_tasks;
#[cfg(all(target_os = "linux", feature = "postgres", feature = "s3"))]
mod pooler;
mod pruning;
#[cfg(feature = "postgres")]
mod schema;
mod size;
mod transfer;

use sqlx::AssertSqlSafe;

use super::*;

const HOUR: Millis = Millis::from_seconds(60 * 60);

impl TestServer {
    /// Does what the server does every hour.
    pub(super) async fn tidy(&self) {
        self.app.tidy().await.unwrap();
    }

    pub(super) fn pass_days(&self, days: usize) {
        (0..days).for_each(|_| self.pass(DAY));
    }

    /// `rows` is a table, with a condition if one is wanted.
    async fn count(&self, rows: &str) -> i64 {
        let query = sqlx::query_scalar(AssertSqlSafe(format!("SELECT COUNT(*) FROM {rows}")));
        query.fetch_one(&mut self.database().await).await.unwrap()
    }

    /// A run of [`short_song`] that is ready to send.
    async fn finished_run(&self, player: &Caller, skill: u16) -> Submission {
        let ticket = player.ticket(short_song()).await;
        self.pass(SONG_TIME);
        run_of(&ticket, skill)
    }
}

async fn delete(player: &Caller) -> Reply {
    player.post("/accounts/me/delete", &json!({})).await
}
