//! One list of a leaderboard's entries, which grows a page at a time in either direction.

use pulsegrid_shared::Millis;
use pulsegrid_shared::protocol::{Leaderboard, LeaderboardEntry};

use crate::platform::Moment;
use crate::screens::Context;
use crate::screens::fetch::Fetch;
use crate::services::online::{Listing, PageRequest};

/// The next page is asked for this many rows ahead, so that a held key never meets the end.
const LOOK_AHEAD: usize = 15;
/// The wait before a page that failed is asked for again.
const RETRY: Millis = Millis(3000);

pub(super) struct Pages {
    pub(super) listing: Listing,
    /// All pages so far, as one.
    pub(super) joined: Fetch<Leaderboard>,
    further: Option<(PageRequest, Fetch<Leaderboard>, Moment)>,
}

/// How the rows changed.
pub(super) enum Growth {
    /// They are all new.
    Fresh,
    /// This many came in front of those that were there.
    Ahead(usize),
    Behind,
}

impl Pages {
    pub(super) fn new(listing: Listing, context: &Context) -> Self {
        Self { listing, joined: fetch(listing, PageRequest::First, context), further: None }
    }

    /// Asks for nothing.
    pub(super) fn idle(listing: Listing) -> Self {
        Self { listing, joined: Fetch::default(), further: None }
    }

    pub(super) fn entries(&self) -> &[LeaderboardEntry] {
        self.joined.get().map_or(&[], |joined| &joined.entries)
    }

    pub(super) fn update(&mut self, selected: usize, context: &mut Context) -> Option<Growth> {
        // Once there are rows they stay put, even across a reconnection.
        if self.joined.get().is_none() {
            return self.joined.update(context).then_some(Growth::Fresh);
        }
        let joined = self.joined.get_mut()?;
        let Some((turn, page, asked)) = &mut self.further else {
            let above = joined.previous.filter(|_| selected < LOOK_AHEAD).map(PageRequest::Before);
            let is_near_end = selected + LOOK_AHEAD >= joined.entries.len();
            let turn = above.or(joined.next.filter(|_| is_near_end).map(PageRequest::After))?;
            self.further = Some((turn, fetch(self.listing, turn, context), context.now));
            return None;
        };
        if !page.update(context) {
            if !page.is_under_way() && context.now > *asked + RETRY {
                self.further = None;
            }
            return None;
        }
        let (turn, mut page) = (*turn, std::mem::take(page.get_mut()?));
        self.further = None;
        // Somebody who has just improved may be on both pages.
        page.entries.retain(|new| joined.entries.iter().all(|old| old.player_id != new.player_id));
        joined.total = page.total;
        Some(if let PageRequest::Before(_) = turn {
            let count = page.entries.len();
            joined.entries.splice(..0, page.entries);
            joined.previous = page.previous;
            Growth::Ahead(count)
        } else {
            joined.entries.append(&mut page.entries);
            joined.next = page.next;
            Growth::Behind
        })
    }
}

fn fetch(listing: Listing, turn: PageRequest, context: &Context) -> Fetch<Leaderboard> {
    Fetch::new(context, move |api| async move { api.page(listing, turn).await })
}
