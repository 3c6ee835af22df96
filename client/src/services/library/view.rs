//! The library as the song screen lists it: sorted, searched, and with one song selected.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;

use pulsegrid_shared::{LaneCount, SongId};

use super::text::fold;
use super::{Contents, LibraryEntry, Order, RatingBand, SongFilter, release};
use crate::platform::task::{self, Task};

/// A leap goes to the next group, but no further than this share of the list, or this many rows.
const LEAP: (usize, usize) = (25, 12);

type Entries = Vec<Arc<LibraryEntry>>;

/// The library as it is searched and sorted, with one song selected.
#[derive(Default)]
pub(crate) struct View {
    order: Order,
    filter: SongFilter,
    band: RatingBand,
    /// Ratings are those of the charts for this many lanes.
    lanes: LaneCount,
    query: String,
    contents: Arc<Contents>,
    /// Songs that are listed beside the library's own.
    served: Entries,
    is_stale: bool,
    /// Sorting takes too long for a frame. Searching does not, so it answers each key at once.
    sorting: Option<Task<Entries>>,
    sorted: Entries,
    /// The places in `sorted` of the songs that are listed.
    rows: Vec<u32>,
    selected: usize,
    /// The key of the song that the selection stays on while the list changes around it.
    anchor: Option<u64>,
    reveal: Option<PathBuf>,
}

impl View {
    pub(crate) fn new(contents: &Arc<Contents>, anchor: Option<u64>) -> Self {
        let (order, contents) = (contents.choices.order, Arc::clone(contents));
        Self { order, contents, is_stale: true, anchor, ..Self::default() }
    }

    /// Sorts here and now, for a fixture.
    pub(crate) fn settle(&mut self) {
        (self.is_stale, self.sorting) = (false, None);
        self.take(sort(&self.contents, self.served.clone(), self.order, self.lanes));
    }

    /// Follows the library.
    pub(crate) fn update(&mut self, contents: &Arc<Contents>) {
        if !Arc::ptr_eq(contents, &self.contents) {
            if self.contents.entries.is_empty() {
                self.order = contents.choices.order;
            }
            release(std::mem::replace(&mut self.contents, Arc::clone(contents)));
            if matches!(&self.filter, SongFilter::Playlist(name) if !contents.lists.playlists.contains_key(name))
            {
                self.filter = SongFilter::All;
            }
            self.is_stale = true;
        }
        if let Some(sorted) = self.sorting.as_mut().and_then(Task::poll) {
            self.sorting = None;
            self.take(sorted);
        }
        if self.sorting.is_none() && std::mem::take(&mut self.is_stale) {
            let (contents, served, order, lanes) =
                (Arc::clone(contents), self.served.clone(), self.order, self.lanes);
            self.sorting =
                Some(Task::spawn(task::blocking(move || sort(&contents, served, order, lanes))));
        }
    }

    fn take(&mut self, sorted: Entries) {
        if self.is_loading() {
            tracing::info!("listing {} songs", sorted.len());
        }
        release(std::mem::replace(&mut self.sorted, sorted));
        if let Some(place) = &self.reveal
            && let Some(first) =
                self.sorted.iter().find(|entry| entry.path().is_some_and(|p| p.starts_with(place)))
        {
            tracing::info!("showing {}", first.title);
            (self.anchor, self.reveal) = (Some(first.key), None);
        }
        self.filter(self.selected);
    }

    /// Lists what matches. If the anchor does not, the selection goes to row `otherwise`.
    fn filter(&mut self, otherwise: usize) {
        let folded = fold(&self.query);
        let words: Vec<_> = folded.split_whitespace().collect();
        let matches = |entry: &LibraryEntry| {
            self.band.holds(entry, self.lanes)
                && words.iter().all(|word| entry.searched.contains(word))
        };
        let (lists, places) = (&self.contents.lists, (0..).zip(&self.sorted));
        self.rows.clear();
        match self.filter.sequence(lists) {
            Some(songs) => {
                let found = places_of(songs, &self.sorted).into_iter().flatten();
                self.rows.extend(found.filter(|&place| matches(&self.sorted[place as usize])));
            }
            None => {
                let held =
                    places.filter(|(_, entry)| self.filter.holds(entry, lists) && matches(entry));
                self.rows.extend(held.map(|(place, _)| place));
            }
        }
        let anchored = self.entries().position(|entry| self.anchor == Some(entry.key));
        self.select(anchored.unwrap_or(otherwise));
    }

    /// The songs that are listed.
    pub(crate) fn entries(&self) -> impl Iterator<Item = &Arc<LibraryEntry>> {
        self.rows.iter().map(|&place| &self.sorted[place as usize])
    }

    /// The name of the stretch of the list that a song lies in.
    pub(crate) fn group(&self, entry: &LibraryEntry) -> String {
        match self.filter.sequence(&self.contents.lists) {
            Some(_) => self.filter.name().into(),
            None => self.order.group(entry, self.lanes),
        }
    }

    /// Selects another song that can be played, as `dice` falls.
    pub(crate) fn select_at_random(&mut self, dice: u32) {
        let is_other = |&(row, entry): &(usize, &Arc<LibraryEntry>)| {
            row != self.selected && entry.trouble().is_none()
        };
        let rows: Vec<_> =
            self.entries().enumerate().filter(is_other).map(|(row, _)| row).collect();
        if !rows.is_empty() {
            self.select(rows[dice as usize % rows.len()]);
        }
    }

    pub(crate) fn len(&self) -> usize {
        self.rows.len()
    }

    /// Whether the first list is still on its way.
    pub(crate) fn is_loading(&self) -> bool {
        self.sorted.is_empty()
    }

    pub(crate) fn row(&self, row: usize) -> Option<&Arc<LibraryEntry>> {
        self.rows.get(row).map(|&place| &self.sorted[place as usize])
    }

    pub(crate) fn selected(&self) -> usize {
        self.selected
    }

    pub(crate) fn current(&self) -> Option<&Arc<LibraryEntry>> {
        self.row(self.selected)
    }

    pub(crate) fn select(&mut self, row: usize) {
        self.selected = row.min(self.len().saturating_sub(1));
        self.anchor = self.current().map(|entry| entry.key).or(self.anchor);
    }

    /// Goes to the start of the next group, or back to the start of this one or the one before.
    pub(crate) fn leap(&mut self, forward: bool) {
        let group = |row: usize| self.row(row).map(|entry| self.group(entry));
        let reach = (self.len() / LEAP.0).max(LEAP.1);
        let row = if forward {
            let (own, last) = (group(self.selected), self.selected + reach);
            (self.selected..last).find(|&row| group(row) != own).unwrap_or(last)
        } else {
            let (from, first) =
                (self.selected.saturating_sub(1), self.selected.saturating_sub(reach));
            let own = group(from);
            (first..from).rfind(|&row| group(row) != own).map_or(first, |row| row + 1)
        };
        self.select(row);
    }

    pub(crate) fn query(&self) -> &str {
        &self.query
    }

    /// Lists the songs that have every word of `query` somewhere.
    pub(crate) fn search(&mut self, query: String) {
        self.query = query;
        self.filter(0);
    }

    pub(crate) fn order(&self) -> Order {
        self.order
    }

    pub(crate) fn sort_by(&mut self, order: Order) {
        (self.order, self.is_stale) = (order, true);
    }

    pub(crate) fn shown_filter(&self) -> &SongFilter {
        &self.filter
    }

    pub(crate) fn band(&self) -> RatingBand {
        self.band
    }

    pub(crate) fn next_band(&mut self) {
        self.band = self.band.next();
        self.filter(0);
    }

    pub(crate) fn set_lanes(&mut self, lanes: LaneCount) {
        self.is_stale |= std::mem::replace(&mut self.lanes, lanes) != lanes;
    }

    /// The groups that have any songs, each with how many.
    pub(crate) fn filters(&self) -> Vec<(SongFilter, usize)> {
        let lists = &self.contents.lists;
        let count = |filter: &SongFilter| match filter.sequence(lists) {
            Some(songs) => places_of(songs, &self.sorted).into_iter().flatten().count(),
            None => self.sorted.iter().filter(|entry| filter.holds(entry, lists)).count(),
        };
        let counted = SongFilter::all(lists).map(|filter| (count(&filter), filter));
        counted.filter(|(count, _)| *count > 0).map(|(count, filter)| (filter, count)).collect()
    }

    pub(crate) fn show_only(&mut self, filter: SongFilter) {
        self.filter = filter;
        // A list with an order of its own opens at its start.
        self.anchor.take_if(|_| self.filter.sequence(&self.contents.lists).is_some());
        self.filter(0);
    }

    /// Lists these too, each in place of any earlier one from the same origin.
    pub(crate) fn add_served(&mut self, served: impl IntoIterator<Item = LibraryEntry>) {
        let known = self.served.len();
        for guest in served {
            match self.served[..known].iter_mut().find(|earlier| earlier.key == guest.key) {
                Some(earlier) => *earlier = Arc::new(guest),
                None => self.served.push(Arc::new(guest)),
            }
        }
        self.is_stale = true;
    }

    /// Lists everything, and selects the first song in `place` as soon as one is listed.
    pub(crate) fn reveal(&mut self, place: PathBuf) {
        (self.reveal, self.filter, self.is_stale) = (Some(place), SongFilter::All, true);
        self.band = RatingBand::default();
        // A sort that is under way is of a list that may hold only some of its songs.
        self.sorting = None;
        self.search(String::new());
    }
}

/// Where each song is in `entries`. Of several copies, it is the first that can be played.
fn places_of(songs: &[SongId], entries: &Entries) -> Vec<Option<u32>> {
    let order: HashMap<SongId, usize> = songs.iter().copied().zip(0..).collect();
    let mut places = vec![None; songs.len()];
    for (place, entry) in (0..).zip(entries) {
        if let Some(&index) = entry.record.song.and_then(|song| order.get(&song))
            && places[index].is_none_or(|known: u32| entries[known as usize].trouble().is_some())
        {
            places[index] = Some(place);
        }
    }
    places
}

fn sort(contents: &Contents, served: Entries, order: Order, lanes: LaneCount) -> Entries {
    let mut entries: Entries = contents.entries.iter().cloned().chain(served).collect();
    order.sort(&mut entries, lanes);
    entries
}

#[cfg(test)]
mod tests {
    use super::super::{Choices, Origin, Record};
    use super::*;

    fn contents(songs: &[(&str, &str)]) -> Arc<Contents> {
        let entry = |&(path, artist): &(&str, &str)| {
            let record = Record { artist: Some(artist.into()), ..Record::default() };
            Arc::new(LibraryEntry::new(Origin::File(path.into()), record))
        };
        Arc::new(Contents::new(songs.iter().map(entry).collect(), Choices::default()))
    }

    const SONGS: [(&str, &str); 4] = [
        ("/home/me/music/one/Zebra.mp3", "Björk"),
        ("/home/me/music/one/Élan.mp3", ""),
        ("/home/me/music/two/echo.mp3", "Abe"),
        ("/home/me/music/two/曲.mp3", "björk"),
    ];

    fn view(order: Order) -> View {
        let mut view = View::new(&contents(&SONGS), None);
        view.sort_by(order);
        view.settle();
        view
    }

    fn titles(view: &View) -> Vec<&str> {
        (0..view.len()).map(|row| view.row(row).unwrap().title.as_str()).collect()
    }

    #[test]
    fn a_search_wants_every_word_in_any_case_with_or_without_accents() {
        let mut view = view(Order::Folder);
        for (query, found) in [
            ("BJORK", &["Zebra", "曲"][..]),
            ("two bjö", &["曲"]),
            ("elan", &["Élan"]),
            ("home", &[]),
            (" ", &["Zebra", "Élan", "echo", "曲"]),
        ] {
            view.search(query.into());
            assert_eq!(titles(&view), found, "{query}");
        }
    }

    #[test]
    fn sorting_ignores_case_and_accents_and_puts_the_unknown_last() {
        assert_eq!(titles(&view(Order::Title)), ["echo", "Élan", "Zebra", "曲"]);
        assert_eq!(titles(&view(Order::Artist)), ["echo", "Zebra", "曲", "Élan"]);
    }

    #[test]
    fn the_selection_stays_on_its_song_while_the_list_changes() {
        let mut view = view(Order::Title);
        view.select(2);
        view.update(&contents(&[&SONGS[..], &[("/a.mp3", "")]].concat()));
        view.settle();
        for query in ["no such song", ""] {
            view.search(query.into());
        }
        assert_eq!((view.selected(), view.current().unwrap().title.as_str()), (3, "Zebra"));
    }

    #[test]
    fn leaps_go_from_group_to_group_and_stop_at_the_ends() {
        let mut view = view(Order::Title);
        let rows = [true, true, true, false, false, false].map(|forward| {
            view.leap(forward);
            view.selected()
        });
        assert_eq!(rows, [2, 3, 3, 2, 0, 0]);
    }
}
