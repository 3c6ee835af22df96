//! Keeps the catalog true, a small step at a time: the list first, then tags, then analysis.

use std::collections::{HashSet, VecDeque};
use std::path::PathBuf;
use std::sync::Arc;

use pulsegrid_shared::{Millis, import};

use super::catalog::Catalog;
use super::finder::{self, Finder};
use super::listen::Interrupt;
use super::walk::Walk;
use super::{
    ChartFacts, Choices, Identity, Lists, ListsChange, MAX_FILES, Mark, Order, Record, stored,
};
use crate::platform::{Storage, files};

pub(super) enum Command {
    Add(Vec<PathBuf>),
    Remove(PathBuf),
    /// The player has opened this file, which turned out to be this song, of this length and with these
    /// imported charts.
    Opened(PathBuf, Identity, Millis, Vec<ChartFacts>),
    Lists(ListsChange),
    ForgetMissing,
    RestoreHidden,
    Sort(Order),
    Save,
}

/// What a step was spent on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Work {
    /// Something that the player is looking at.
    Wanted,
    Listing,
    Listening,
}

struct Round {
    walk: Walk,
    seen: HashSet<u64>,
    arrival: u32,
}

pub(super) struct Scanner {
    storage: Storage,
    pub(super) choices: Choices,
    pub(super) lists: Arc<Lists>,
    pub(super) catalog: Catalog,
    round: Option<Round>,
    finder: Finder,
    /// Files to read: each once for its tags, and then each again for its sound.
    queue: VecDeque<PathBuf>,
    /// Places added since the last whole walk. What is found in them is no news to the player.
    just_added: HashSet<PathBuf>,
    saved_revision: u64,
    /// Why the last walk left something out.
    pub(super) gap: Option<String>,
    pub(super) notices: Vec<String>,
    /// The first of the places that were added last, for the song screen to go to.
    pub(super) reveal: Option<PathBuf>,
}

impl Scanner {
    pub(super) fn load(storage: Storage) -> Self {
        Self {
            catalog: Catalog::new(stored::load_index(&storage)),
            storage,
            choices: Choices::default(),
            lists: Arc::default(),
            round: None,
            finder: Finder::default(),
            queue: VecDeque::new(),
            just_added: HashSet::new(),
            saved_revision: 0,
            gap: None,
            notices: Vec::new(),
            reveal: None,
        }
    }

    pub(super) fn is_walking(&self) -> bool {
        self.round.is_some()
    }

    /// Whether every file has been found, and has had its tags read.
    pub(super) fn is_listed(&self) -> bool {
        let next = self.queue.front().and_then(|path| self.catalog.get(path));
        !self.is_walking() && next.is_none_or(|entry| !entry.record.is_unread())
    }

    /// Starts a walk, with whatever another copy of the game has added or removed meanwhile.
    pub(super) fn look_again(&mut self) {
        match Lists::load(&self.storage) {
            Ok(lists) => self.lists = lists.into(),
            Err(error) => self.report_gap(Some(format!("{error:#}"))),
        }
        match Choices::load(&self.storage) {
            Ok(choices) => self.adopt(choices),
            Err(error) => self.report_gap(Some(format!("{error:#}"))),
        }
    }

    fn adopt(&mut self, choices: Choices) {
        self.catalog.retain(|path, _| choices.includes(path));
        let latest = self.catalog.entries().map(|entry| entry.record.arrival).max();
        self.round = Some(Round {
            walk: Walk::new(choices.added.iter().cloned()),
            seen: HashSet::new(),
            arrival: latest.unwrap_or(0).saturating_add(1),
        });
        self.finder.start_walk();
        self.choices = choices;
    }

    fn choose(&mut self, change: impl FnOnce(&mut Choices)) {
        match Choices::change(&self.storage, change) {
            Ok(choices) => self.adopt(choices),
            Err(error) => self.notices.push(format!("the library is unchanged: {error:#}")),
        }
    }

    pub(super) async fn obey(&mut self, command: Command) {
        match command {
            Command::Add(given) => {
                let mut paths = Vec::new();
                for path in given {
                    paths.extend(self.find(path).await);
                }
                // A folder's whole content comes with its pictures, playlists and hit sounds.
                let has_charts = paths.iter().any(|(_, is_charted)| *is_charted);
                if paths.iter().any(|(path, _)| files::is_addable(path)) {
                    let is_other = |(path, is_charted): &mut (PathBuf, bool)| {
                        let is_hit_sound = has_charts && !*is_charted && import::is_audio(path);
                        (is_hit_sound || !files::is_addable(path)) && files::stamp(path).is_ok()
                    };
                    paths.extract_if(.., is_other).for_each(|(other, _)| files::release(&other));
                }
                let paths: Vec<_> = paths.into_iter().map(|(path, _)| path).collect();
                self.reveal = paths.first().cloned();
                self.just_added.extend(paths.iter().cloned());
                self.choose(|choices| paths.into_iter().for_each(|path| choices.add(path)));
            }
            Command::Remove(path) => {
                files::release(&path);
                self.choose(|choices| choices.remove(path));
            }
            Command::Opened(path, song, duration, charts) => {
                self.opened(path, song, duration, charts)
            }
            Command::Lists(change) => self.change_lists(change),
            Command::ForgetMissing => {
                let missing = self.catalog.entries().filter(|entry| entry.is_missing());
                let missing: HashSet<_> =
                    missing.filter_map(|e| e.path().map(PathBuf::from)).collect();
                self.catalog.retain(|_, entry| !entry.is_missing());
                self.choose(|choices| choices.added.retain(|path| !missing.contains(path)));
            }
            Command::RestoreHidden => self.choose(|choices| choices.hidden.clear()),
            Command::Sort(order) => {
                // It is no loss worth a message if this cannot be saved.
                Choices::change(&self.storage, |choices| choices.order = order).ok();
                self.choices.order = order;
            }
            Command::Save => self.save(),
        }
    }

    fn change_lists(&mut self, change: ListsChange) {
        match Lists::change(&self.storage, change) {
            Ok(lists) => self.lists = lists.into(),
            Err(error) => self.notices.push(format!("your lists are unchanged: {error:#}")),
        }
    }

    /// A file that is replaced, as by a whole copy of one that was cut short, stays in its lists.
    /// They keep the old song instead while another file has it.
    fn relist_replaced(&mut self) {
        for (old, new) in std::mem::take(&mut self.catalog.replaced) {
            if self.lists.has(old) && self.catalog.entries().all(|it| it.record.song != Some(old)) {
                self.change_lists(ListsChange::Replace(old, new));
            }
        }
    }

    /// The one full name of something that the player gave by any of its names, and whether that
    /// was a chart file, which stands for its audio.
    async fn find(&mut self, path: PathBuf) -> Option<(PathBuf, bool)> {
        let found = match files::resolve(&path) {
            Ok(real) => {
                finder::place_to_add(real.clone()).await.map(|place| (place.clone(), place != real))
            }
            Err(error) => Err(format!("cannot add {}: {error}", path.display())),
        };
        found.map_err(|problem| self.notices.push(problem)).ok()
    }

    /// A song that is played joins the library, so that its replays can find it again.
    fn opened(&mut self, path: PathBuf, song: Identity, duration: Millis, charts: Vec<ChartFacts>) {
        let known = self.catalog.get(&path).map(|_| path.clone());
        let Some(path) = known.or_else(|| files::resolve(&path).ok()) else { return };
        let Ok(stamp) = files::stamp(&path) else { return };
        if !self.choices.includes(&path) {
            self.choose(|choices| choices.add(path.clone()));
        }
        let arrival = self.round.as_ref().map_or(0, |round| round.arrival);
        let pack = self.catalog.get(&path).and_then(|entry| entry.record.pack.clone());
        self.catalog.sight(&path, Record { stamp, arrival, pack, ..Record::default() });
        self.catalog.identify(&path, song, duration);
        self.relist_replaced();
        self.catalog.change(&path, |record| {
            record.mark = None;
            if let Some(pack) = record.pack.as_mut().filter(|_| !charts.is_empty()) {
                pack.charts = Some(charts);
            }
        });
        self.queue.extend([path.clone(), path]);
    }

    pub(super) fn save(&mut self) {
        if std::mem::replace(&mut self.saved_revision, self.catalog.revision) != self.saved_revision
            && let Err(error) =
                stored::save_index(&self.storage, self.catalog.entries().map(|e| &**e))
        {
            self.notices.push(format!("{error:#}"));
        }
    }

    /// Does the most pressing piece of work, if there is any. `wanted` is what is in view, with the
    /// selected file first.
    pub(super) async fn step(&mut self, wanted: &[PathBuf], interrupt: &Interrupt) -> Option<Work> {
        let waiting = |path: &PathBuf| self.catalog.get(path).filter(|entry| entry.is_waiting());
        let is_untagged = |path| waiting(path).is_some_and(|it| it.record.is_unread());
        let is_unheard = |path| waiting(path).is_some_and(|it| !it.record.is_unread());
        // Until the walk ends it is not known what is missing, and so which new files have moved.
        let untagged = wanted.iter().find(|path| !self.is_walking() && is_untagged(path));
        let selected = wanted.first().filter(|path| is_unheard(path));
        let is_listing = !self.is_listed();
        let unheard = wanted.iter().find(|path| !self.is_walking() && is_unheard(path));
        if let Some(path) = untagged.or(selected).or(unheard) {
            self.catalog.read(path, interrupt).await;
            self.relist_replaced();
            return Some(Work::Wanted);
        }
        if self.is_walking() {
            self.walk_on().await;
        } else {
            self.catalog.read(self.queue.front()?, interrupt).await;
            self.relist_replaced();
            if !interrupt.is_raised() {
                self.queue.pop_front();
            }
        }
        Some(if is_listing { Work::Listing } else { Work::Listening })
    }

    async fn walk_on(&mut self) {
        let Some(round) = &mut self.round else { return };
        let Some(place) = round.walk.step() else {
            self.catalog.account_for_unseen(&round.seen);
            let gap = round.walk.gap.take();
            self.report_gap(gap);
            return self.end_round();
        };
        let found = self.finder.find(place).await;
        found.problem.into_iter().for_each(|problem| round.walk.leave_out(problem));
        // A chart may name audio in a folder below its own, which the walk comes to afterwards.
        let is_named = |path: &PathBuf, catalog: &Catalog, seen: &HashSet<u64>| {
            catalog.get(path).is_some_and(|it| it.record.pack.is_some() && seen.contains(&it.key))
        };
        for path in found.other_sounds.iter().filter(|path| !self.choices.added.contains(*path)) {
            if !is_named(path, &self.catalog, &round.seen) {
                self.catalog.remove(path);
            }
        }
        for (path, stamp, pack) in found.songs {
            if !self.choices.includes(&path) || is_named(&path, &self.catalog, &round.seen) {
                continue;
            }
            let is_expected = path.ancestors().any(|place| self.just_added.contains(place));
            let mark = (!is_expected).then_some(Mark::New);
            let first = Record { stamp, arrival: round.arrival, mark, pack, ..Record::default() };
            if !self.catalog.sight(&path, first) {
                round.walk.gap = Some(format!("the library is full, at {MAX_FILES} songs"));
            }
            round.seen.extend(self.catalog.get(&path).map(|entry| entry.key));
        }
    }

    fn end_round(&mut self) {
        self.round = None;
        self.just_added.clear();
        let waiting = || self.catalog.entries().filter(|entry| entry.is_waiting());
        let untagged = waiting().filter(|entry| entry.record.is_unread());
        self.queue =
            untagged.chain(waiting()).filter_map(|e| e.path().map(PathBuf::from)).collect();
        let has_songs = |place: &PathBuf| {
            self.catalog.entries().filter_map(|e| e.path()).any(|path| path.starts_with(place))
        };
        if let Some(place) = self.reveal.take_if(|place| !has_songs(place)) {
            let cause = self.gap.as_ref().map(|gap| format!(": {gap}")).unwrap_or_default();
            self.notices.retain(|notice| Some(notice) != self.gap.as_ref());
            self.notices.push(format!("there are no songs in {}{cause}", place.display()));
        }
    }

    /// Says it once, not at every walk.
    fn report_gap(&mut self, gap: Option<String>) {
        if gap != self.gap {
            self.notices.extend(gap.clone());
            self.gap = gap;
        }
    }
}
