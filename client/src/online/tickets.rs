//! Asking for a ticket so that a lost reply costs nothing, not even the daily puzzle's one attempt.

use pulsegrid_shared::Millis;
use pulsegrid_shared::protocol::limits::TICKET_LIFE;
use pulsegrid_shared::protocol::{Date, Pick, Ticket};
use serde::{Deserialize, Serialize};

use super::api::{USUAL, json, parse};
use super::{Failure, Session, persist};
use crate::document;
use crate::platform::http::Method;
use crate::platform::{self, task};

/// Any other run can start unranked at once, but this one cannot start without its ticket.
const DAILY_PUZZLE_TRIES: usize = 3;

/// The server answers the same key with the same ticket.
#[derive(Serialize, Deserialize)]
struct Unanswered {
    key: String,
}

/// The day on which a ticket was given out, by the server's clock. Its run counts for that day.
pub(crate) fn ticket_day(ticket: &Ticket) -> Date {
    Date::of(ticket.expires_at + Millis(-TICKET_LIFE.0))
}

impl Session {
    pub(crate) async fn ticket(&self, pick: Pick) -> Result<Ticket, Failure> {
        let Some(storage) = self.storage.clone().filter(|_| pick == Pick::DailyPuzzle) else {
            return self.api.ticket(pick).await;
        };
        let file = format!("tickets/{}-{}.json", self.server, self.player.id);
        let (keeper, name) = (storage.clone(), file.clone());
        let key = task::blocking(move || {
            let fresh = || Unanswered {
                key: format!("{:08x}{:08x}", platform::random(), platform::random()),
            };
            let unanswered = document::load(&keeper, &name).ok().flatten().unwrap_or_else(fresh);
            // A disk that fails must not stop the run: the key still covers the tries below.
            document::save(&keeper, &name, &unanswered).ok();
            unanswered.key
        })
        .await;
        let query = [("key", key.as_str())];
        let ask = || self.api.call(Method::POST, "/tickets", &query, json(&pick), USUAL);
        let ticket = parse(&persist(DAILY_PUZZLE_TRIES, ask).await?)?;
        task::blocking(move || storage.remove(&file).ok()).await;
        Ok(ticket)
    }
}
