//! A ranked list on the server, which grows here a page at a time in either direction.

use pulsegrid_shared::protocol::{
    Cursor, Leaderboard, LeaderboardEntry, Standings, StandingsEntry,
};
use pulsegrid_shared::{Millis, PlayerId};

use crate::platform::Moment;
use crate::screens::Context;
use crate::screens::fetch::Fetch;
use crate::services::online::{Listing, PageRequest, StandingsListing};

/// The next page is asked for this many rows ahead, so that a held key never meets the end.
const LOOK_AHEAD: usize = 15;
/// The wait before a page that failed is asked for again.
const RETRY: Millis = Millis(3000);

/// Names a list that comes in pages.
pub(super) trait Paged: Copy {
    type Page: Default + Send + 'static;
    type Entry;

    fn fetch(self, turn: PageRequest, context: &Context) -> Fetch<Self::Page>;
    fn entries(page: &Self::Page) -> &[Self::Entry];
    fn parts(page: &mut Self::Page) -> Parts<'_, Self::Entry>;
    fn player(entry: &Self::Entry) -> PlayerId;
}

/// A page's entries, its total, and its cursors for the pages above and below.
pub(super) type Parts<'a, Entry> = (&'a mut Vec<Entry>, &'a mut u32, [&'a mut Option<Cursor>; 2]);

macro_rules! paged {
    ($listing:ty, $page:ty, $entry:ty, $request:ident) => {
        impl Paged for $listing {
            type Page = $page;
            type Entry = $entry;

            fn fetch(self, turn: PageRequest, context: &Context) -> Fetch<$page> {
                Fetch::new(context, move |api| async move { api.$request(self, turn).await })
            }

            fn entries(page: &$page) -> &[$entry] {
                &page.entries
            }

            fn parts(page: &mut $page) -> Parts<'_, $entry> {
                (&mut page.entries, &mut page.total, [&mut page.previous, &mut page.next])
            }

            fn player(entry: &$entry) -> PlayerId {
                entry.player_id
            }
        }
    };
}

paged!(Listing, Leaderboard, LeaderboardEntry, page);
paged!(StandingsListing, Standings, StandingsEntry, standings);

pub(super) struct Pages<L: Paged> {
    pub(super) listing: L,
    /// All pages so far, as one.
    pub(super) joined: Fetch<L::Page>,
    further: Option<(PageRequest, Fetch<L::Page>, Moment)>,
}

/// How the rows changed.
pub(super) enum Growth {
    /// They are all new.
    Fresh,
    /// This many came in front of those that were there.
    Ahead(usize),
    Behind,
}

impl<L: Paged> Pages<L> {
    pub(super) fn new(listing: L, context: &Context) -> Self {
        Self { listing, joined: listing.fetch(PageRequest::First, context), further: None }
    }

    /// Asks for nothing.
    pub(super) fn idle(listing: L) -> Self {
        Self { listing, joined: Fetch::default(), further: None }
    }

    /// Asks for the first page again. What is there stays in view meanwhile.
    pub(super) fn refresh(&mut self, context: &Context) {
        self.further = None;
        self.joined.refresh(context);
    }

    pub(super) fn entries(&self) -> &[L::Entry] {
        self.joined.get().map_or(&[], L::entries)
    }

    pub(super) fn update(&mut self, selected: usize, context: &mut Context) -> Option<Growth> {
        // Once there are rows they stay put, even across a reconnection.
        if self.joined.get().is_none() || self.joined.is_under_way() {
            return self.joined.update(context).then_some(Growth::Fresh);
        }
        let (entries, total, [previous, next]) = L::parts(self.joined.get_mut()?);
        let Some((turn, page, asked)) = &mut self.further else {
            let above = previous.filter(|_| selected < LOOK_AHEAD).map(PageRequest::Before);
            let is_near_end = selected + LOOK_AHEAD >= entries.len();
            let turn = above.or(next.filter(|_| is_near_end).map(PageRequest::After))?;
            self.further = Some((turn, self.listing.fetch(turn, context), context.now));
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
        let (new, new_total, [new_previous, new_next]) = L::parts(&mut page);
        // Somebody who has just improved may be on both pages.
        new.retain(|new| entries.iter().all(|old| L::player(old) != L::player(new)));
        *total = *new_total;
        Some(if let PageRequest::Before(_) = turn {
            let count = new.len();
            entries.splice(..0, new.drain(..));
            *previous = *new_previous;
            Growth::Ahead(count)
        } else {
            entries.append(new);
            *next = *new_next;
            Growth::Behind
        })
    }
}
