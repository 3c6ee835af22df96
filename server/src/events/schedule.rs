//! What time does to events: each week and month gets its own, and those that have ended close.

use pulsegrid_shared::protocol::limits::TICKET_LIFE;
use pulsegrid_shared::protocol::{Date, EventKind, EventPhase};
use pulsegrid_shared::run::Mode;
use pulsegrid_shared::{EventId, Timestamp};

use super::Events;
use crate::http::Result;
use crate::limits::{CLOSING_MARGIN, EVENT_GRACE};
use crate::seasons;
use crate::secrets::derive;
use crate::store::{EventToAdd, Programme};

/// A weekly has this many songs, with this many attempts at each, and one course of any other mode.
const WEEKLY_SONGS: usize = 3;
const WEEKLY_ATTEMPTS: u8 = 5;

impl Events {
    /// Sees that this week and this month have their events, and closes those that are due.
    pub(crate) async fn advance(&self) -> Result<()> {
        let today = Date::of(self.clock.now());
        let mut scheduled = self.scheduled.lock().await;
        if *scheduled != Some(today) {
            seasons::open(&self.store, today).await?;
            self.open_weekly(today.plus_days(-i32::from(today.weekday()))).await?;
            *scheduled = Some(today);
        }
        drop(scheduled);
        self.close_ended().await
    }

    async fn open_weekly(&self, monday: Date) -> Result<()> {
        let id = EventId(derive("pulsegrid weekly", &monday.to_string()));
        if self.store.has_event(id).await? {
            return Ok(());
        }
        let mut weekly = EventToAdd {
            id,
            kind: EventKind::Weekly,
            name: format!("Week of {}", seasons::written(monday, "%-d %B %Y")),
            organiser: None,
            is_private: false,
            starts_at: monday.start(),
            ends_at: monday.plus_days(7).start(),
            programme: Programme::default(),
            courses: Vec::new(),
            sources: Vec::new(),
        };
        let count = |mode: Mode| if mode.has_song() { WEEKLY_SONGS } else { 1 };
        let modes = Mode::ALL.into_iter().flat_map(|mode| std::iter::repeat_n(mode, count(mode)));
        for (position, mode) in modes.enumerate().collect::<Vec<_>>() {
            let seeds = self.courses.dailies.weekly_seeds(monday, position);
            let ways = self.fresh_course(mode, seeds).await?;
            weekly = self.add_course(weekly, ways, Some(WEEKLY_ATTEMPTS)).await?;
        }
        let sunday = monday.plus_days(6);
        let season = seasons::open(&self.store, sunday).await?;
        for (_, leaderboard, source) in weekly.sources.clone() {
            weekly.sources.push((season, leaderboard, seasons::weekly_source(sunday, source)));
        }
        Ok(self.store.add_event(weekly).await?)
    }

    pub(super) async fn close_ended(&self) -> Result<()> {
        let now = self.clock.now();
        for (id, kind, ends_at) in self.store.unclosed_events(now).await? {
            if now > self.deadline(kind, ends_at).await? + CLOSING_MARGIN {
                self.store.close_event(id, now).await?;
            }
        }
        Ok(())
    }

    /// Whether a run of this event that arrives at `now` is in time to count.
    pub(crate) async fn takes_runs(&self, id: EventId, now: Timestamp) -> Result<bool> {
        let Some((event, _)) = self.store.event(id, now).await? else { return Ok(false) };
        Ok(match event.phase {
            EventPhase::Closing => now <= self.deadline(event.kind, event.ends_at).await?,
            phase => phase != EventPhase::Over,
        })
    }

    /// When the last run that began in time must have arrived. Time when the server was down is
    /// not counted, since no run could arrive then.
    async fn deadline(&self, kind: EventKind, ends_at: Timestamp) -> Result<Timestamp> {
        // A daily's run counts for as long as its ticket lasts.
        let grace = if kind == EventKind::Season { TICKET_LIFE } else { EVENT_GRACE };
        // The server inside the game is down most of the time, and has its player's runs at once.
        if self.courses.dailies.is_local() {
            return Ok(ends_at + grace);
        }
        let lead = self.clock.moment().lead();
        let end = Timestamp(ends_at.0 - lead);
        let mut outages = self.uptime.outages_since(end).await?;
        outages.sort_by_key(|outage| outage.began_at);
        let mut deadline = end + grace;
        for outage in outages {
            if outage.began_at < deadline {
                deadline.0 += outage.ended_at.0 - outage.began_at.max(end).0;
            }
        }
        Ok(Timestamp(deadline.0 + lead))
    }
}
