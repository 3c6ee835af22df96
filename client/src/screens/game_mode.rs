//! What a mode adds to its [`Ruleset`]: screens of its own, and its parts of the shared ones.

use std::rc::Rc;
use std::sync::Arc;

use pulsegrid_shared::protocol::{Daily, Date};
use pulsegrid_shared::run::{Course, Outcome, Replay};
use pulsegrid_shared::{Millis, ShareCode};

use super::flow::PlayRequest;
use super::{Context, Fixture, Go, Screen};
use crate::ruleset::Ruleset;
use crate::services::online::ChartLink;
use crate::services::song::Song;
use crate::ui::Node;

/// Every mode, in the order of the main menu.
pub(crate) type Modes = &'static [&'static dyn GameMode];

/// Something that a shared screen opens, and that some mode has the screen for.
#[derive(Clone, Copy)]
pub(crate) enum EntryPoint {
    /// The player's songs.
    Library,
    /// Choosing what a room is to race on.
    RaceCourse,
    /// Choosing a chart for the event that is being put together.
    EventCourse,
    Tutorial,
    Code(ShareCode),
    Chart(ChartLink),
}

/// A mode's part of the daily screen.
pub(crate) struct DailyCard {
    /// Which runs count.
    pub(crate) rule: &'static str,
    pub(crate) content: Node,
}

/// A label, and what pressing it does.
pub(crate) type ResultButton = (&'static str, Rc<dyn Fn(&mut Context) -> Go>);

/// A whole mode, as the shared screens see it.
pub(crate) trait GameMode: Ruleset {
    /// The screen that the main menu opens.
    fn selection(&self, context: &Context) -> Box<dyn Screen>;

    fn open(&self, _: EntryPoint) -> Option<Box<dyn Screen>> {
        None
    }

    /// `is_unanswered` if a request for its one attempt has had no reply.
    fn daily_card(&self, daily: &Daily, is_unanswered: bool) -> DailyCard;

    fn play_daily(&self, daily: &Daily) -> Box<dyn Screen>;

    /// Plays the daily that needs no server.
    fn play_local_daily(&self, today: Date) -> Box<dyn Screen>;

    /// What to play against a replay's ghost, unless that needs a song and there is none.
    fn ghost_request(&self, replay: &Replay, song: Option<Arc<Song>>) -> Option<PlayRequest>;

    /// More to do after a run.
    fn result_buttons(&self, _: &Replay, _: &Outcome, _is_race: bool) -> Vec<ResultButton> {
        Vec::new()
    }

    /// When the run missed something that can be practised by itself, in order.
    fn misses(&self, _: &Replay) -> Vec<Millis> {
        Vec::new()
    }

    /// Loops the passage around one of those.
    fn practise_around(&self, _: &Course, _: Arc<Song>, _miss: Millis, _: &mut Context) -> Go {
        Go::Stay
    }

    /// Its screens and states, for screenshots and tests.
    fn fixtures(&self) -> &'static [&'static [Fixture]] {
        &[]
    }
}
