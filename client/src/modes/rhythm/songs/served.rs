//! The songs that the server's operator offers, listed among the player's own.

use std::sync::Arc;

use pulsegrid_shared::protocol;

use crate::platform::task::{self, Task};
use crate::screens::Context;
use crate::services::library::{ChartFacts, Facts, LibraryEntry, Origin, Pack, Stage, View};
use crate::services::online::Failure;

#[derive(Default)]
pub(super) struct Served {
    was_online: bool,
    listing: Task<Result<Vec<protocol::Song>, Failure>>,
    /// The key of the song whose ratings were asked for last.
    asked: Option<u64>,
    rating: Task<Result<LibraryEntry, Failure>>,
}

impl Served {
    /// A song's ratings need its analysis, which is fetched only once the selection `has_rested`.
    pub(super) fn update(&mut self, view: &mut View, has_rested: bool, context: &mut Context) {
        let api = context.connection.session().ok().map(|session| &session.api);
        let was_online = std::mem::replace(&mut self.was_online, api.is_some());
        if let Some(api) = api.filter(|_| !was_online).cloned() {
            self.listing = Task::spawn(async move { api.library().await });
        }
        if let (Some(api), Some(entry)) = (api, view.current().filter(|_| has_rested))
            && let Origin::Server(song) = entry.origin
            && entry.facts().is_some_and(|facts| facts.density.is_empty())
            && self.asked.replace(entry.key) != Some(entry.key)
        {
            let (api, entry) = (api.clone(), Arc::clone(entry));
            self.rating = Task::spawn(async move {
                let analysis = api.analysis(song).await?;
                let imported = api.imported_charts(song).await?;
                let charts = ChartFacts::of_courses(imported.iter());
                let facts = task::blocking(move || Facts::of(song, &analysis)).await;
                let mut record = entry.record.clone();
                record.pack = (!imported.is_empty()).then(|| Pack::of(charts));
                record.stage =
                    facts.map_or_else(|e| Stage::Unplayable(e.to_string()), Stage::Heard);
                Ok(LibraryEntry::new(Origin::Server(song), record))
            });
        }
        let listed = self
            .listing
            .poll()
            .map(|songs| Ok(songs?.into_iter().map(LibraryEntry::on_server).collect()));
        match listed.or_else(|| self.rating.poll().map(|entry| Ok(vec![entry?]))) {
            Some(Ok(entries)) => view.add_served(entries),
            Some(Err(failure)) => context.connection.report(&failure, context.now),
            None => {}
        }
    }
}
