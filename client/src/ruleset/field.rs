//! The part of the play screen that is a mode's own.

use std::sync::Arc;

use arrayvec::ArrayVec;
use macroquad::math::Rect;
use pulsegrid_shared::Millis;
use pulsegrid_shared::run::{Action, Judge, Judgment};

use crate::platform::Moment;
use crate::platform::audio::{Audio, Cue};
use crate::platform::input::{Command, Controls, Event};
use crate::services::settings::Settings;
use crate::services::song::Song;
use crate::ui::backdrop::Scene;
use crate::ui::{Canvas, Colors, Page, Theme};

/// What one event does, each action with the moment that it happened. The most is a drag across
/// every node of a board.
pub(crate) type Actions = ArrayVec<(Moment, Action), 20>;

/// All that a field may use.
pub(crate) struct FieldContext<'a> {
    pub(crate) now: Moment,
    pub(crate) page: &'a Page,
    pub(crate) controls: &'a Controls,
    pub(crate) settings: &'a Settings,
    pub(crate) theme: Theme,
    pub(crate) audio: &'a Audio,
}

impl FieldContext<'_> {
    pub(crate) fn cue(&self, cue: Cue) {
        self.audio.cue(cue);
    }

    pub(crate) fn colors(&self) -> Colors {
        Colors::new(self.theme, self.settings.display.palette)
    }
}

/// What kind of run a field is for.
#[derive(Default)]
pub(crate) struct FieldSetup {
    pub(crate) song: Option<Arc<Song>>,
    /// Whether it cannot rank, so that the field may offer help.
    pub(crate) is_practice: bool,
    /// Whether a race's standings or a ghost will be drawn beside it.
    pub(crate) has_rivals: bool,
    /// Whether it is a replay, which has no controls.
    pub(crate) is_watched: bool,
    pub(crate) has_pad: bool,
}

/// How a mode's runs start, pause and end.
pub(crate) struct Pacing {
    /// How long to wait before run time zero when playing alone.
    pub(crate) lead_in: Millis,
    /// How far back a paused run is taken up.
    pub(crate) run_up: Millis,
    /// Whether a ranked run may pause, and so become unranked.
    pub(crate) ranked_may_pause: bool,
    /// Whether a run that is given up still earns what it has done.
    pub(crate) counts_unfinished: bool,
}

/// Where on the page a field leaves room for others, and has its buttons.
pub(crate) struct Areas {
    pub(crate) rivals: Rect,
    pub(crate) notices: Rect,
    /// The field draws these. A press on one comes to it as the command.
    pub(crate) buttons: &'static [(Command, Rect)],
}

/// Shows a run, and turns the player's input into its actions. A frame allocates nothing.
pub(crate) trait Field {
    fn pacing(&self) -> Pacing;

    fn scene(&self) -> Scene;

    fn areas(&self, context: &FieldContext) -> Areas;

    fn handle(&mut self, event: &Event, judge: &Judge, context: &FieldContext) -> Actions;

    /// Forgets what is held, since another screen has heard the releases.
    fn clear_held(&mut self) {}

    /// The releases for all that is not held as a paused run goes on.
    fn releases(&self, _: Moment) -> Actions {
        Actions::new()
    }

    /// Shows an action of a replay as if the player had made it.
    fn show_action(&mut self, _: Action) {}

    fn uses_hints(&self) -> bool {
        false
    }

    /// Called once a frame while the run goes on.
    fn update(&mut self, _: &Judge, _time: Millis, _: &FieldContext) {}

    /// Shows and sounds a judgment.
    fn react(&mut self, judgment: Judgment, judge: &Judge, context: &FieldContext);

    fn draw(&self, canvas: &mut Canvas, judge: &Judge, time: Millis, context: &FieldContext);
}
