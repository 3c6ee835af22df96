//! Runs the scanner beside the frame loop, at a pace that the player does not feel.

use std::path::PathBuf;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use futures_util::future::select;
use pulsegrid_shared::{Millis, SongId};
use tokio::sync::Notify;

use super::listen::Interrupt;
use super::scanner::{Command, Scanner, Work};
use super::{Contents, LibraryEntry};
use crate::platform::{Moment, Storage, task};

/// Short steps are taken together for this long.
const SLICE: Millis = Millis(10);
/// Background work is shown at most this often, since each showing is sorted again. A large library
/// waits a millisecond for so many songs instead, which keeps that work a fixed share of the time.
const SHOW_EVERY: Millis = Millis(250);
const SONGS_PER_MILLI: usize = 10;
/// A kill costs at most this much scanning.
const SAVE_EVERY: Millis = Millis::from_seconds(30);
/// While the song screen is open, folders are walked again this long after the last walk.
const LOOK_EVERY: Millis = Millis::from_seconds(10);
const IDLE: Millis = Millis::from_seconds(1);

/// What the frame loop asks for.
#[derive(Default)]
pub(super) struct WorkerRequests {
    pub(super) commands: Vec<Command>,
    /// The files in view, with the selected one first.
    pub(super) in_view: Vec<PathBuf>,
    pub(super) is_browsing: bool,
    pub(super) is_playing: bool,
}

/// What the worker has to tell.
#[derive(Default)]
pub(super) struct WorkerUpdates {
    pub(super) contents: Option<Arc<Contents>>,
    pub(super) notices: Vec<String>,
    pub(super) reveal: Option<PathBuf>,
    pub(super) arrivals: u32,
    pub(super) identified: Vec<(SongId, SongId)>,
}

/// Neither side holds a lock for longer than it takes to swap a few values.
#[derive(Default)]
pub(super) struct Link {
    requests: Mutex<WorkerRequests>,
    news: Mutex<WorkerUpdates>,
    pub(super) interrupt: Interrupt,
    pub(super) wake: Notify,
    /// Commands that have been given and are not on the disk yet.
    pub(super) unfinished: AtomicUsize,
}

impl Link {
    pub(super) fn requests(&self) -> MutexGuard<'_, WorkerRequests> {
        self.requests.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn news(&self) -> MutexGuard<'_, WorkerUpdates> {
        self.news.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

struct Worker {
    link: Arc<Link>,
    scanner: Scanner,
    selected: Option<PathBuf>,
    /// The catalog's revision and whether a walk was on, as last shown.
    shown: Option<(u64, bool)>,
    shown_at: Moment,
    saved_at: Moment,
    walked_at: Moment,
}

pub(super) async fn run(storage: Storage, link: Arc<Link>) {
    let mut worker = task::blocking(|| Worker::new(storage, link)).await;
    loop {
        let rest;
        (rest, worker) = task::lengthy(async move { (worker.turn().await, worker) }).await;
        select(Box::pin(task::sleep(rest)), Box::pin(worker.link.wake.notified())).await;
    }
}

impl Worker {
    fn new(storage: Storage, link: Arc<Link>) -> Self {
        let (mut scanner, now) = (Scanner::load(storage), Moment::now());
        scanner.look_again();
        let (shown_at, saved_at, walked_at) = (now, now, now);
        Self { link, scanner, selected: None, shown: None, shown_at, saved_at, walked_at }
    }

    /// Works for a moment, and says how long to rest.
    async fn turn(&mut self) -> Millis {
        let (began, link) = (Moment::now(), Arc::clone(&self.link));
        let WorkerRequests { commands, in_view, is_browsing, is_playing } = {
            let mut requests = link.requests();
            link.interrupt.set(false);
            let commands = std::mem::take(&mut requests.commands);
            WorkerRequests { commands, in_view: requests.in_view.clone(), ..*requests }
        };

        let count = commands.len();
        for command in commands {
            self.scanner.obey(command).await;
        }
        if count > 0 || self.shown.is_none() {
            self.show();
            link.unfinished.fetch_sub(count, Ordering::Release);
        }
        if is_playing {
            return IDLE;
        }
        if self.scanner.is_walking() {
            self.walked_at = began;
        } else if is_browsing && began > self.walked_at + LOOK_EVERY {
            self.walked_at = began;
            self.scanner.look_again();
        }
        if self.selected.as_ref() != in_view.first() {
            self.selected = in_view.first().cloned();
            self.selected.iter().for_each(|path| self.scanner.catalog.check(path));
        }

        // The end of a stage is shown before the next begins, since that may take seconds.
        let stage = |scanner: &Scanner| (scanner.is_walking(), scanner.is_listed());
        let (began, before) = (Moment::now(), stage(&self.scanner));
        let mut work = self.scanner.step(&in_view, &link.interrupt).await;
        let is_wanted = work == Some(Work::Wanted);
        while work.is_some()
            && stage(&self.scanner) == before
            && Moment::now() < began + SLICE
            && !link.interrupt.is_raised()
        {
            work = self.scanner.step(&in_view, &link.interrupt).await;
        }
        let is_pressing = is_wanted || work.is_none() || stage(&self.scanner) != before;
        let now = Moment::now();
        let has_news = self.shown != Some(self.state()) || !self.scanner.notices.is_empty();
        let songs = self.scanner.catalog.entries().len();
        let pause = SHOW_EVERY.max(Millis((songs / SONGS_PER_MILLI) as i32));
        if has_news && (is_pressing || now > self.shown_at + pause) {
            self.show();
        }
        if !link.interrupt.is_raised() && (work.is_none() || now > self.saved_at + SAVE_EVERY) {
            self.saved_at = now;
            self.scanner.save();
        }
        // Listing takes half of one core, and listening to songs that are not in view a quarter.
        let worked = now.since(began);
        match work {
            None => IDLE,
            Some(Work::Wanted) => Millis::ZERO,
            Some(Work::Listing) => worked,
            Some(Work::Listening) => Millis(worked.0.saturating_mul(3)),
        }
    }

    fn state(&self) -> (u64, bool) {
        (self.scanner.catalog.revision, self.scanner.is_walking())
    }

    fn show(&mut self) {
        (self.shown, self.shown_at) = (Some(self.state()), Moment::now());
        let scanner = &mut self.scanner;
        let files = scanner.catalog.entries().map(|entry| scanner.lists.corrected(entry));
        let entries = LibraryEntry::built_in().chain(files).collect();
        let mut contents = Contents::new(entries, scanner.choices.clone());
        contents.lists = Arc::clone(&scanner.lists);
        (contents.is_walking, contents.gap) = (scanner.is_walking(), scanner.gap.clone());
        let reveal = scanner.reveal.take_if(|_| !contents.is_walking);
        let mut news = self.link.news();
        let stale = news.contents.replace(Arc::new(contents));
        if scanner.is_listed() {
            news.arrivals += std::mem::take(&mut scanner.catalog.arrivals);
        }
        news.identified.append(&mut scanner.catalog.identified);
        news.notices.append(&mut scanner.notices);
        news.reveal = reveal.or(news.reveal.take());
        drop((news, stale));
    }
}
