//! Asking for a ticket so that a lost reply costs an attempt at a daily or an event only a moment.

use futures_util::StreamExt;
use futures_util::stream::FuturesUnordered;
use pulsegrid_shared::protocol::limits::TICKET_LIFE;
use pulsegrid_shared::protocol::{Date, Pick, Ticket};
use pulsegrid_shared::{EventId, Millis};
use serde::{Deserialize, Serialize};

use super::api::{DEFAULT_LIMITS, json, parse};
use super::{Api, Failure, Session};
use crate::platform::http::Method;
use crate::platform::{self, Moment, task};
use crate::services::document::{self, Document};

/// When each request for a one-attempt daily starts, in milliseconds, unless a reply has come by then.
/// The run's clock runs from the first that the server hears, so the next must not wait for it
/// to time out. The earlier ones stay open, so a slow line still gets its reply. They go on for
/// as long as the first board could still be drawn.
fn request_times() -> impl Iterator<Item = i32> {
    [0, 1000, 2000, 3500, 5500].into_iter().chain((8000..=50_000).step_by(3000))
}

/// A reply says how long the clock had run when it was sent. If it took longer than this to come,
/// the game's clock would start so far behind that every board came late.
const STALE_REPLY: Millis = Millis(2000);

/// A request that has had no reply. The server answers the same key with the same ticket.
#[derive(Serialize, Deserialize)]
pub(super) struct Unanswered {
    key: String,
    /// What it was for, if that is one of an event's courses.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pick: Option<Pick>,
}

impl Document for Unanswered {
    const NAME: &str = "ticket request";
}

fn new_key() -> String {
    format!("{:08x}{:08x}", platform::random(), platform::random())
}

/// The day on which a ticket was given out, by the server's clock. Its run counts for that day.
pub(crate) fn ticket_day(ticket: &Ticket) -> Date {
    Date::of(ticket.expires_at + Millis(-TICKET_LIFE.0))
}

impl Session {
    fn unanswered_file(&self) -> String {
        format!("tickets/{}-{}.json", self.server, self.player.id)
    }

    fn unanswered_event_file(&self, event: EventId, position: u8) -> String {
        format!("tickets/{}-{}-{event}-{position}.json", self.server, self.player.id)
    }

    /// The last attempt at an event's course, if its request had no reply. The same pick takes it up.
    pub(crate) async fn unanswered_attempt(self, event: EventId, position: u8) -> Option<Pick> {
        let (file, storage) = (self.unanswered_event_file(event, position), self.storage?);
        task::blocking(move || document::load::<Unanswered>(&storage, &file).ok()??.pick).await
    }

    /// Whether a request for a one-attempt daily has had no reply, so that its attempt can be taken up.
    pub(crate) async fn has_unanswered_request(self) -> bool {
        let file = self.unanswered_file();
        let Some(storage) = self.storage else { return false };
        task::blocking(move || matches!(storage.read(&file), Ok(Some(_)))).await
    }

    pub(crate) async fn ticket(&self, pick: Pick) -> Result<Ticket, Failure> {
        let (file, event_pick) = match pick {
            Pick::Event { event, position, practice: false, .. } => {
                (self.unanswered_event_file(event, position), Some(pick))
            }
            _ if pick.has_one_attempt() => (self.unanswered_file(), None),
            _ => return self.api.ticket(pick).await,
        };
        let Some(storage) = self.storage.clone() else { return self.api.ticket(pick).await };
        let (folder, name) = (storage.clone(), file.clone());
        let earlier = task::blocking(move || document::load(&folder, &name).ok().flatten()).await;
        let Unanswered { key, .. } = match earlier {
            Some(unanswered) => unanswered,
            None => {
                self.api.check_courses_are_readable(pick).await?;
                let (folder, name, fresh) = (
                    storage.clone(),
                    file.clone(),
                    Unanswered { key: new_key(), pick: event_pick },
                );
                task::blocking(move || {
                    // A disk that fails must not stop the run: the key still covers the tries below.
                    document::save(&folder, &name, &fresh).ok();
                    fresh
                })
                .await
            }
        };
        let reply = self.api.prompt_ticket(pick, &key).await;
        let is_refused = reply.as_ref().is_err_and(|it| it.code().is_some() && !it.is_passing());
        if reply.is_ok() || is_refused && event_pick.is_some() {
            task::blocking(move || storage.remove(&file).ok()).await;
        }
        // A song is played from its start, however long ago its ticket was issued.
        reply.map(|ticket| match ticket.summary.mode.has_song() {
            true => Ticket { elapsed: Millis::ZERO, ..ticket },
            false => ticket,
        })
    }
}

impl Api {
    /// A server of another version may have a judge that this game lacks. Finding that out from the
    /// daily's ticket would spend the attempt, so a ticket for another course of its mode is read first.
    async fn check_courses_are_readable(&self, daily: Pick) -> Result<(), Failure> {
        let sample = daily.mode().and_then(|mode| Pick::without_song(mode, false));
        if let Some(sample) = sample
            && self.server().await?.version != env!("CARGO_PKG_VERSION")
        {
            self.ticket(sample).await?;
        }
        Ok(())
    }

    /// A ticket whose reply took too long is asked for once more.
    async fn prompt_ticket(&self, pick: Pick, key: &str) -> Result<Ticket, Failure> {
        let (ticket, took) = self.keyed_ticket(pick, key).await?;
        Ok(if took > STALE_REPLY { self.keyed_ticket(pick, key).await?.0 } else { ticket })
    }

    /// Gives the first reply that another try would not change, or else the last failure. A ticket
    /// comes with how long its own request took.
    async fn keyed_ticket(&self, pick: Pick, key: &str) -> Result<(Ticket, Millis), Failure> {
        let ask = |delay| async move {
            task::sleep(Millis(delay)).await;
            let (query, body, sent) = ([("key", key)], json(&pick), Moment::now());
            let ticket =
                parse(&self.call(Method::POST, "/tickets", &query, body, DEFAULT_LIMITS).await?)?;
            Ok((ticket, Moment::now().since(sent)))
        };
        let mut tries: FuturesUnordered<_> = request_times().map(ask).collect();
        loop {
            match tries.next().await.expect("the last try ends the loop") {
                Err(failure @ Failure::Newer) => return Err(failure),
                Err(failure) if failure.is_passing() && !tries.is_empty() => {}
                reply => return reply,
            }
        }
    }
}
