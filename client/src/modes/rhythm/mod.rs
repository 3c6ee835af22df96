//! How the rhythm mode looks and is played in the window. Its rules are in the shared crate.

mod approach;
mod charts;
mod daily;
mod difficulty;
pub(crate) mod drafts;
pub(crate) mod editor;
pub(crate) mod export;
mod feedback;
mod field;
mod fingers;
pub(crate) mod fixtures;
mod highway;
mod links;
pub(crate) mod loading;
mod plots;
mod practice;
#[cfg(all(test, feature = "embedded-server"))]
mod practice_tests;
mod progress;
mod road;
mod ruleset;
mod sample;
mod shapes;
mod snap;
mod songs;
#[cfg(all(test, feature = "embedded-server"))]
mod tests;
mod tutorial;

use std::sync::Arc;

use charts::Charts;
pub(crate) use charts::Generated;
use loading::Purpose;
pub(crate) use loading::play_song;
use pulsegrid_shared::protocol::{Daily, DailySeeds, Date, Pick};
use pulsegrid_shared::rhythm::{Chart, TimingSummary};
use pulsegrid_shared::run::{Content, Course, Replay};
use pulsegrid_shared::{ComposedId, Millis};

use crate::screens::daily::is_over;
use crate::screens::flow::PlayRequest;
use crate::screens::{Context, DailyCard, EntryPoint, Fixture, GameMode, Go, Screen};
use crate::services::song::{Song, Source};

/// The rhythm mode.
pub(super) struct Rhythm;

pub(crate) fn chart_of(course: &Course) -> &Chart {
    let Content::Rhythm(chart) = course.content() else {
        unreachable!("a mode gets only its own courses")
    };
    chart
}

impl GameMode for Rhythm {
    fn selection(&self, _: &Context) -> Box<dyn Screen> {
        songs::open(Purpose::Solo)
    }

    fn open(&self, entry: EntryPoint) -> Option<Box<dyn Screen>> {
        Some(match entry {
            EntryPoint::Library => songs::open(Purpose::Solo),
            EntryPoint::RaceCourse => songs::open(Purpose::Race),
            EntryPoint::EventCourse => songs::open(Purpose::Event),
            EntryPoint::Tutorial => tutorial::open(),
            EntryPoint::Code(code) => links::open_shared(code),
            EntryPoint::Chart(link) => links::open_linked(link),
        })
    }

    fn daily_card(&self, daily: &Daily, _: bool) -> DailyCard {
        daily::card(daily)
    }

    fn play_daily(&self, daily: &Daily) -> Box<dyn Screen> {
        loading::daily(is_over(daily).then_some(daily.date))
    }

    fn play_local_daily(&self, today: Date) -> Box<dyn Screen> {
        let song = ComposedId::full(DailySeeds::of(today, "").song);
        loading::load_song(Source::Composed(song), Purpose::Solo)
    }

    fn ghost_request(&self, replay: &Replay, song: Option<Arc<Song>>) -> Option<PlayRequest> {
        let (song, course) = (song?, &replay.course);
        let request = song.request(course.clone());
        if song.makes(course) || song.imports.has(course) {
            return Some(request);
        }
        // Any other chart ranks only on a server that has stored it.
        let stored = Pick::Course { course: course.id(), modifiers: course.modifiers() };
        Some(PlayRequest { pick: Some(stored), persons_chart: None, ..request })
    }

    fn misses(&self, replay: &Replay) -> Vec<Millis> {
        let notes =
            TimingSummary::of(&replay.course, &replay.play).into_iter().flat_map(|it| it.notes);
        notes.filter(|note| note.hit.is_none()).map(|note| note.time).collect()
    }

    fn practise_around(
        &self,
        course: &Course,
        song: Arc<Song>,
        miss: Millis,
        context: &mut Context,
    ) -> Go {
        practice::loop_around(song, course, miss, context)
    }

    fn fixtures(&self) -> &'static [&'static [Fixture]] {
        &[
            songs::FIXTURES,
            difficulty::FIXTURES,
            editor::fixtures::FIXTURES,
            practice::FIXTURES,
            tutorial::FIXTURES,
            fixtures::FIXTURES,
        ]
    }
}
