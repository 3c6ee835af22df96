//! The menu over a paused run.

use macroquad::prelude::{Rect, Vec2, vec2};

use pulsegrid_shared::Millis;

use crate::game::Context;
use crate::platform::Moment;
use crate::platform::input::{Event, Nav};
use crate::ui::theme::{BODY, CYAN, MUTED, NIGHT, Tint};
use crate::ui::{Canvas, List, Row, Style};

const SURPRISE: Millis = Millis(700);

#[derive(Clone, Copy)]
pub(super) enum Choice {
    Resume,
    Retry,
    Settings,
    Quit,
}

const CHOICES: [(Choice, &str); 4] = [
    (Choice::Resume, "Resume"),
    (Choice::Retry, "Start again"),
    (Choice::Settings, "Settings"),
    (Choice::Quit, "Give up"),
];

/// `size` is that of the field's layout, which can change while the menu is up.
#[derive(Default)]
pub(super) struct PauseMenu {
    selected: usize,
    /// Lanes are menu controls too, so it waits until a player who is still playing has stopped.
    deaf_until: Option<Moment>,
}

impl PauseMenu {
    /// For a pause that takes the player by surprise.
    pub(super) fn unasked(now: Moment) -> Self {
        Self { selected: 0, deaf_until: Some(now + SURPRISE) }
    }

    pub(super) fn handle(
        &mut self,
        event: &Event,
        size: Vec2,
        context: &Context,
    ) -> Option<Choice> {
        if let Some(until) = self.deaf_until.as_mut().filter(|until| context.now < **until) {
            if matches!(event, Event::Lane { down: true, .. }) {
                *until = context.now + SURPRISE;
            }
            return None;
        }
        if matches!(event, Event::Escape | Event::Pause | Event::Nav(Nav::Back)) {
            return Some(Choice::Resume);
        }
        let mut list = self.list(size);
        let chosen = list.handle(event, context.audio());
        self.selected = list.selected();
        chosen.map(|index| CHOICES[index].0)
    }

    pub(super) fn draw(&self, canvas: &mut Canvas, size: Vec2, lost_rank: bool) {
        canvas.rect(canvas.bounds(), NIGHT.fade(0.9));
        canvas.lettering(
            "Paused",
            size / 2.0 - vec2(0.0, 150.0),
            Style::new(44.0, CYAN).centered(),
        );
        if lost_rank {
            let remark = "A paused run is unranked. Start again for a ranked one.";
            canvas.text(remark, size / 2.0 - vec2(0.0, 90.0), Style::new(BODY, MUTED).centered());
        }
        self.list(size).draw(canvas, |index| Row::new(CHOICES[index].1));
        if !canvas.controls.is_touch {
            canvas.hints(&[(Nav::Confirm, "Choose"), (Nav::Back, "Resume")]);
        }
    }

    fn list(&self, size: Vec2) -> List {
        let area = Rect::new(size.x / 2.0 - 170.0, size.y / 2.0 - 50.0, 340.0, 330.0);
        let mut list = List::column(area, 74.0, CHOICES.len());
        list.select(self.selected);
        list
    }
}
