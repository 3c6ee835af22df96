//! Announcing public events through the operator's webhook: openings, new leaders and final standings.
//!
//! There is no queue. What is due follows from how each event stands and what has been said of it,
//! so play never waits for the webhook. One node at a time holds it, and notes what it has sent.

mod messages;
mod webhook;

use std::convert::Infallible;
use std::sync::Arc;
use std::time::Duration;

use pulsegrid_shared::protocol::{EventPhase, EventSummary, StandingsEntry};
use pulsegrid_shared::{Difficulty, Millis, Timestamp};
use tokio::sync::Mutex;
use tokio::time::sleep;
use webhook::{Reply, Webhook};

use crate::clock::Clock;
use crate::events::Events;
use crate::http::Result;
use crate::store::{News, PageRequest, QUERY_TIME, Store, Unannounced, within};
use crate::timers::Timers;
use crate::{Config, StartError};

/// An event's leaders are announced no more often than this, or its first hour would flood a channel.
const LEADER_INTERVAL: Millis = Millis::from_seconds(60);
/// Final standings that are older than this when their turn comes are no longer news.
const STALE: Millis = Millis::from_seconds(7 * 24 * 60 * 60);
/// The wait after a failure doubles up to this.
const LONGEST_WAIT: Duration = Duration::from_secs(5 * 60);
/// A message that the webhook itself objects to is dropped after so many tries, to let others by.
const REJECTIONS: u32 = 8;
/// Likewise one that it takes without answering, since it may be posting it each time.
const SILENCES: u32 = 3;

/// Tells the webhook what is new.
pub(crate) struct Announcer {
    store: Store,
    clock: Clock,
    events: Arc<Events>,
    timers: Timers,
    webhook: Webhook,
    /// With no final slash.
    site: Option<String>,
    /// It is locked while a try is under way.
    failures: Mutex<Failures>,
}

/// The tries that have failed since a message was last done with.
#[derive(Default)]
struct Failures {
    all: u32,
    rejections: u32,
    silences: u32,
}

/// One message that is due.
struct Announcement {
    event: EventSummary,
    news: News,
    /// Tells it from every other, and is the same for each try.
    key: String,
    /// `None` if there is nothing worth saying.
    text: Option<String>,
}

impl Announcer {
    /// `None` for a server with no webhook.
    pub(crate) fn new(
        config: &Config,
        store: &Store,
        clock: &Clock,
        events: &Arc<Events>,
    ) -> std::result::Result<Option<Arc<Self>>, StartError> {
        let Some(url) = config.webhook_url.as_deref().filter(|url| !url.is_empty()) else {
            return Ok(None);
        };
        Ok(Some(Arc::new(Self {
            store: store.clone(),
            clock: clock.clone(),
            events: Arc::clone(events),
            timers: config.timers,
            webhook: Webhook::new(url, config.timers.webhook_answer)?,
            site: config.public_url.as_deref().map(|url| url.trim_end_matches('/').into()),
            failures: Mutex::default(),
        })))
    }

    pub(crate) async fn keep_announcing(self: &Arc<Self>) -> Infallible {
        loop {
            // A task of its own, so that stopping the server cannot come between a message and its note.
            let announcer = Arc::clone(self);
            match tokio::spawn(async move { announcer.announce_next().await }).await {
                Ok(Ok(true)) => continue,
                Ok(Err(refusal)) => tracing::warn!("events are not announced yet: {}", refusal.0),
                Ok(Ok(false)) | Err(_) => {}
            }
            sleep(self.timers.announcement_check).await;
        }
    }

    /// Waits for a message that is on its way.
    pub(crate) async fn finish(&self) {
        drop(self.failures.lock().await);
    }

    /// Returns whether anything was announced.
    async fn announce_next(&self) -> Result<bool> {
        let mut failures = self.failures.lock().await;
        let claim = async {
            self.events.advance().await?;
            // It outlasts any answer, so another node takes over only if this one has died.
            let length = self.timers.webhook_answer + 2 * QUERY_TIME;
            Result::Ok(self.next().await?.is_some() && self.store.claim_webhook(length).await?)
        };
        if !within(QUERY_TIME, claim).await? {
            return Ok(false);
        }
        // Another node may have sent it just before the claim.
        let (mut wait, mut sent) = (Duration::ZERO, None);
        if let Some(announcement) = within(QUERY_TIME, self.next()).await? {
            let is_done;
            (wait, is_done) = self.send(&announcement, &mut failures).await;
            sent = is_done.then_some(announcement);
        }
        if let Some(Announcement { event, news, .. }) = &sent {
            // Giving up here would have the message sent again.
            while let Err(error) =
                within(QUERY_TIME, self.store.note_announced(event.id, *news, self.clock.now()))
                    .await
            {
                if matches!(error, sqlx::Error::PoolClosed) {
                    return Err(error.into());
                }
                sleep(self.timers.announcement_check).await;
            }
        }
        within(QUERY_TIME, self.store.release_webhook(wait)).await?;
        Ok(sent.is_some())
    }

    /// Gives how long the webhook must then be left alone, and whether the message is done with.
    async fn send(&self, announcement: &Announcement, failures: &mut Failures) -> (Duration, bool) {
        let Some(text) = &announcement.text else { return (Duration::ZERO, true) };
        let cause = match self.webhook.post(text, &announcement.key).await {
            Reply::Taken { wait } => {
                *failures = Failures::default();
                return (wait, true);
            }
            Reply::Limited { wait } => return (wait, false),
            Reply::Rejected(cause) => {
                failures.rejections += 1;
                cause
            }
            Reply::Silent => {
                failures.silences += 1;
                "did not answer".into()
            }
            Reply::Failed(cause) => cause,
        };
        failures.all += 1;
        if failures.rejections == REJECTIONS || failures.silences == SILENCES {
            tracing::error!("an announcement is dropped, since the webhook {cause}");
            *failures = Failures::default();
            return (Duration::ZERO, true);
        }
        let wait = (self.timers.announcement_check * (1 << failures.all.min(10))).min(LONGEST_WAIT);
        tracing::warn!("an announcement waits {} s, since the webhook {cause}", wait.as_secs());
        (wait, false)
    }

    async fn next(&self) -> Result<Option<Announcement>> {
        let now = self.clock.now();
        for unannounced in self.store.unannounced_events(now).await? {
            if let Some((news, text)) = self.news_of(&unannounced, now).await? {
                let Unannounced { event, leader_at, .. } = unannounced;
                let key = blake3::hash(format!("{} {news:?} {}", event.id, leader_at.0).as_bytes());
                let link = self.site.as_ref().map(|site| format!("\n{site}/events/{}", event.id));
                let text = text.map(|text| text + &link.unwrap_or_default());
                return Ok(Some(Announcement { event, news, key: key.to_string(), text }));
            }
        }
        Ok(None)
    }

    async fn news_of(
        &self,
        Unannounced { event, has_opening, leader, leader_at }: &Unannounced,
        now: Timestamp,
    ) -> Result<Option<(News, Option<String>)>> {
        if event.phase == EventPhase::Over {
            if now.since(event.ends_at) > STALE || event.entrants == 0 {
                return Ok(Some((News::Final, None)));
            }
            let mut divisions = Vec::new();
            for division in Difficulty::ALL {
                divisions.push((division, self.top(event, Some(division)).await?));
            }
            let text = messages::final_standings(event, &self.top(event, None).await?, &divisions);
            return Ok(Some((News::Final, Some(text))));
        }
        if event.phase == EventPhase::Open && !has_opening {
            return Ok(Some((News::Opening, Some(messages::opening(event)))));
        }
        if event.entrants == 0 || now.since(*leader_at) < LEADER_INTERVAL {
            return Ok(None);
        }
        let top = self.top(event, None).await?;
        let first =
            top.first().filter(|first| first.points > 0 && Some(first.player_id) != *leader);
        Ok(first.map(|first| (News::Leader(first.player_id), Some(messages::leader(event, first)))))
    }

    async fn top(
        &self,
        event: &EventSummary,
        division: Option<Difficulty>,
    ) -> Result<Vec<StandingsEntry>> {
        let request = PageRequest { limit: messages::LISTED as u32 + 1, ..PageRequest::default() };
        Ok(self.events.standings(event.id, division, request).await?.entries)
    }
}
