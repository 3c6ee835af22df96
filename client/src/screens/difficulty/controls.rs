//! The screen's buttons: a row of actions and, for a file, a row of beat switches.
//!
//! Up and down choose the chart, so left and right go round both rows.

use macroquad::prelude::Rect;
use pulsegrid_shared::SongId;

use super::beat::{BeatSwitches, Switch};
use crate::platform::audio::Audio;
use crate::platform::input::{Event, Nav, Touch};
use crate::screens::flow::Purpose;
use crate::song::Song;
use crate::synth::Cue;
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
    buttons: Vec<(Action, Rect)>,
    selected: usize,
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
        let all = actions.iter().copied().chain(switches);
        Self { buttons: all.map(|action| (action, Rect::default())).collect(), selected: 0 }
    }

    pub(super) fn first(&self) -> Action {
        self.buttons[0].0
    }

    pub(super) fn selected(&self) -> Action {
        self.buttons[self.selected].0
    }

    /// The height of all the rows, if each is `row` high.
    pub(super) fn height(&self, row: f32) -> f32 {
        self.buttons.chunk_by(share_a_row).count() as f32 * (row + GAP) - GAP
    }

    /// Puts the actions in `area`, and the switches `down` rows from it.
    pub(super) fn place(&mut self, mut area: Rect, down: f32) {
        for row in self.buttons.chunk_by_mut(share_a_row) {
            // A button's share of the row grows with its label.
            let share = |action: Action| (action.names().0.chars().count() + 5) as f32;
            let unit = (area.w + GAP) / row.iter().map(|button| share(button.0)).sum::<f32>();
            let mut x = area.x;
            for (action, place) in row {
                *place = Rect { x, w: unit * share(*action) - GAP, ..area };
                x = place.right() + GAP;
            }
            area.y += down * (area.h + GAP);
        }
    }

    /// Moves the selection, and gives the action if the event chose one.
    pub(super) fn handle(&mut self, event: &Event, audio: &Audio) -> Option<Action> {
        let (before, count) = (self.selected, self.buttons.len());
        let is_chosen = match *event {
            Event::Nav(Nav::Confirm) => true,
            Event::Nav(nav @ (Nav::Left | Nav::Right)) => {
                self.selected = (before + if nav == Nav::Left { count - 1 } else { 1 }) % count;
                false
            }
            // Whoever chooses a chart means to play it next.
            Event::Nav(Nav::Up | Nav::Down) if matches!(self.selected(), Action::Beat(_)) => {
                self.selected = 0;
                return None;
            }
            Event::Pointer(touch @ (Touch::Move | Touch::Press), at) => {
                let is_under = |button: &(Action, Rect)| inset(button.1, -GAP / 2.0).contains(at);
                self.selected = self.buttons.iter().position(is_under)?;
                touch == Touch::Press
            }
            _ => false,
        };
        if is_chosen || self.selected != before {
            audio.cue(if is_chosen { Cue::Confirm } else { Cue::Move });
        }
        is_chosen.then(|| self.selected())
    }

    pub(super) fn draw(&self, canvas: &mut Canvas, beat: &BeatSwitches, has_ghost: bool) {
        for (index, &(action, area)) in self.buttons.iter().enumerate() {
            let is_selected = index == self.selected;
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

fn share_a_row(one: &(Action, Rect), next: &(Action, Rect)) -> bool {
    matches!(one.0, Action::Beat(_)) == matches!(next.0, Action::Beat(_))
}
