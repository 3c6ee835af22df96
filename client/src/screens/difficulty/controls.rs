//! The screen's buttons: a row of actions and, for a file, a row of beat switches.
//!
//! Up and down choose the chart, so left and right go round both rows.

use macroquad::prelude::Rect;
use pulsegrid_shared::SongId;

use super::beat::{BeatSwitches, Switch};
use crate::platform::audio::Audio;
use crate::platform::input::{Event, Nav};
use crate::screens::flow::Purpose;
use crate::screens::focus::Focus;
use crate::song::Song;
use crate::ui::chrome::inset;
use crate::ui::theme::{CYAN, DISABLED};
use crate::ui::{Canvas, List, Row};

const GAP: f32 = 10.0;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Action {
    Play,
    Practice,
    Race,
    Ghost,
    Bests,
    Leaderboard,
    Beat(Switch),
}

impl Action {
    /// Its button, and its hint.
    pub(super) fn names(self) -> (&'static str, &'static str) {
        match self {
            Self::Practice => ("Practice", "Speed, sections, loops and share codes"),
            Self::Play => ("Play", "Play"),
            Self::Race => ("Race", "Race on this"),
            Self::Ghost => ("Ghost", "Race your best run"),
            Self::Bests => ("Bests", "Your bests on every chart that this song has had"),
            Self::Leaderboard => ("Scores", "All the scores"),
            Self::Beat(switch) => switch.names(),
        }
    }
}

pub(super) struct Controls {
    /// The actions, and then any switches.
    actions: Vec<Action>,
    focus: Focus<Action>,
}

impl Controls {
    pub(super) fn new(song: &Song, purpose: Purpose) -> Self {
        use Action::{Bests, Ghost, Leaderboard, Play, Practice, Race};
        let actions: &[Action] = match purpose.is_race() {
            true => &[Race, Leaderboard],
            false => &[Play, Practice, Ghost, Leaderboard, Bests],
        };
        // A composed song's beat is read from its score, and is never wrong.
        let was_heard = matches!(song.id, SongId::File(_)) && song.analysis.milli_bpm > 0;
        let switches = Switch::ALL.into_iter().filter(|_| was_heard).map(Action::Beat);
        let actions: Vec<Action> = actions.iter().copied().chain(switches).collect();
        Self { focus: Focus::in_rows(actions[0]), actions }
    }

    pub(super) fn first(&self) -> Action {
        self.actions[0]
    }

    pub(super) fn selected(&self) -> Action {
        self.focus.selected
    }

    /// The height of all the rows, if each is `row` high.
    pub(super) fn height(&self, row: f32) -> f32 {
        self.actions.chunk_by(share_a_row).count() as f32 * (row + GAP) - GAP
    }

    /// Puts the actions in `area`, and the switches `down` rows from it.
    pub(super) fn place(&mut self, mut area: Rect, down: f32) {
        // A button's share of the row grows with its label.
        let share = |action: &Action| (action.names().0.chars().count() + 5) as f32;
        let mut buttons = Vec::new();
        for row in self.actions.chunk_by(share_a_row) {
            let (unit, mut x) = ((area.w + GAP) / row.iter().map(share).sum::<f32>(), area.x);
            for action in row {
                // Each takes half of the gaps around it, for the pointer.
                let button = Rect { x, w: unit * share(action) - GAP, ..area };
                buttons.push((*action, inset(button, -GAP / 2.0)));
                x = button.right() + GAP;
            }
            area.y += down * (area.h + GAP);
        }
        self.focus.place(buttons);
    }

    /// Moves the selection, and gives the action if the event chose one.
    pub(super) fn handle(&mut self, event: &Event, audio: &Audio) -> Option<Action> {
        if !matches!(event, Event::Nav(Nav::Up | Nav::Down)) {
            return self.focus.handle(event, audio);
        }
        // Whoever chooses a chart means to play it next.
        if let Action::Beat(_) = self.selected() {
            self.focus.selected = self.first();
        }
        None
    }

    pub(super) fn draw(&self, canvas: &mut Canvas, beat: &BeatSwitches, has_ghost: bool) {
        for (action, reach, is_selected) in self.focus.each() {
            let area = inset(reach, GAP / 2.0);
            if let Action::Beat(switch) = action {
                beat.draw(canvas, switch, area, is_selected);
            } else {
                let color = if action == Action::Ghost && !has_ghost { DISABLED } else { CYAN };
                let row = Row { color, ..Row::new(action.names().0) };
                List::draw_row(canvas, area, row, is_selected);
            }
        }
    }
}

fn share_a_row(one: &Action, next: &Action) -> bool {
    matches!(one, Action::Beat(_)) == matches!(next, Action::Beat(_))
}
