//! Asking for a ticket so that a lost reply costs the daily puzzle's one attempt only a moment.

use futures_util::StreamExt;
use futures_util::stream::FuturesUnordered;
use pulsegrid_shared::Millis;
use pulsegrid_shared::protocol::limits::TICKET_LIFE;
use pulsegrid_shared::protocol::{Date, Pick, Ticket};
use serde::{Deserialize, Serialize};

use super::api::{USUAL, json, parse};
use super::{Api, Failure, Session};
use crate::document::{self, Document};
use crate::platform::http::Method;
use crate::platform::{self, Moment, task};

/// When each request for the daily puzzle starts, in milliseconds, unless a reply has come by then.
/// The puzzle's clock runs from the first that the server hears, so the next must not wait for it
/// to time out. The earlier ones stay open, so a slow line still gets its reply. They go on for
/// as long as the first board could still be drawn.
fn daily_puzzle_tries() -> impl Iterator<Item = i32> {
    [0, 1000, 2000, 3500, 5500].into_iter().chain((8000..=50_000).step_by(3000))
}

/// A reply says how long the clock had run when it was sent. If it took longer than this to come,
/// the game's clock would start so far behind that every board came late.
const STALE_REPLY: Millis = Millis(2000);

/// A request that has had no reply. The server answers the same key with the same ticket.
#[derive(Serialize, Deserialize)]
pub(super) struct Unanswered {
    key: String,
}

impl Document for Unanswered {
    const NAME: &str = "ticket request";
}

/// The day on which a ticket was given out, by the server's clock. Its run counts for that day.
pub(crate) fn ticket_day(ticket: &Ticket) -> Date {
    Date::of(ticket.expires_at + Millis(-TICKET_LIFE.0))
}

impl Session {
    fn unanswered_file(&self) -> String {
        format!("tickets/{}-{}.json", self.server, self.player.id)
    }

    /// Whether a request for the daily puzzle has had no reply, so that its attempt can be taken up.
    pub(crate) async fn has_unanswered_request(self) -> bool {
        let file = self.unanswered_file();
        let Some(storage) = self.storage else { return false };
        task::blocking(move || matches!(storage.read(&file), Ok(Some(_)))).await
    }

    pub(crate) async fn ticket(&self, pick: Pick) -> Result<Ticket, Failure> {
        let Some(storage) = self.storage.clone().filter(|_| pick == Pick::DailyPuzzle) else {
            return self.api.ticket(pick).await;
        };
        let file = self.unanswered_file();
        let (keeper, name) = (storage.clone(), file.clone());
        let earlier = task::blocking(move || document::load(&keeper, &name).ok().flatten()).await;
        let Unanswered { key } = match earlier {
            Some(unanswered) => unanswered,
            None => {
                self.api.check_puzzles_are_readable().await?;
                let key = format!("{:08x}{:08x}", platform::random(), platform::random());
                let (keeper, name, fresh) = (storage.clone(), file.clone(), Unanswered { key });
                task::blocking(move || {
                    // A disk that fails must not stop the run: the key still covers the tries below.
                    document::save(&keeper, &name, &fresh).ok();
                    fresh
                })
                .await
            }
        };
        let (mut ticket, took) = self.api.daily_puzzle_ticket(&key).await?;
        if took > STALE_REPLY {
            (ticket, _) = self.api.daily_puzzle_ticket(&key).await?;
        }
        task::blocking(move || storage.remove(&file).ok()).await;
        Ok(ticket)
    }
}

impl Api {
    /// A server of another version may have a judge that this game lacks. Finding that out from the
    /// daily's ticket would spend the attempt, so a ladder's ticket is read first.
    async fn check_puzzles_are_readable(&self) -> Result<(), Failure> {
        if self.server().await?.version != env!("CARGO_PKG_VERSION") {
            self.ticket(Pick::Ladder).await?;
        }
        Ok(())
    }

    /// Gives the first reply that another try would not change, or else the last failure. A ticket
    /// comes with how long its own request took.
    async fn daily_puzzle_ticket(&self, key: &str) -> Result<(Ticket, Millis), Failure> {
        let ask = |delay| async move {
            task::sleep(Millis(delay)).await;
            let (query, body, sent) = ([("key", key)], json(&Pick::DailyPuzzle), Moment::now());
            let ticket = parse(&self.call(Method::POST, "/tickets", &query, body, USUAL).await?)?;
            Ok((ticket, Moment::now().since(sent)))
        };
        let mut tries: FuturesUnordered<_> = daily_puzzle_tries().map(ask).collect();
        loop {
            match tries.next().await.expect("the last try ends the loop") {
                Err(failure @ Failure::Newer) => return Err(failure),
                Err(failure) if failure.is_passing() && !tries.is_empty() => {}
                reply => return reply,
            }
        }
    }
}
