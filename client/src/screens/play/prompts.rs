//! What the play screen offers or counts in the middle of the field.

use macroquad::prelude::{Rect, vec2};

use super::Play;
use crate::game::Context;
use crate::platform::input::Command;
use crate::ui::theme::{BODY, CYAN, GOLD, TEXT, Tint};
use crate::ui::{Canvas, List, Page, Style};

/// A resumed run is counted in from this number.
const COUNT_FROM: f32 = 3.0;

pub(super) fn skip_button(page: &Page) -> Rect {
    page.centered(250.0, page.target(48.0)).offset(vec2(0.0, 70.0))
}

pub(super) fn draw(canvas: &mut Canvas, play: &Play, context: &Context) {
    if play.skip_target().is_some() {
        let area = skip_button(&context.page);
        let (glyph, style) =
            (context.controls.command(Command::Skip), Style::new(BODY, TEXT).bold());
        List::plate(canvas, area, CYAN, false);
        let used = canvas.prompt(glyph, vec2(area.x + 18.0, area.center().y));
        canvas.text("Skip the intro", area.center() + vec2(used * 0.6, 0.0), style.centered());
    }
    if let Some(left) = play.count_in() {
        let (count, at) = (left.ceil(), context.page.size / 2.0 - vec2(0.0, 130.0));
        let fresh = 1.0 - (count - left);
        let style = Style::new(64.0 + 20.0 * fresh * fresh, GOLD.fade(fresh * 3.0)).centered();
        canvas.lettering(count, at, style);
    }
}

impl Play {
    /// Falls from 3 to 0 through the run-up to where the run was paused.
    pub(super) fn count_in(&self) -> Option<f32> {
        let run_up = self.offer.drill.rate.to_run_time(self.field.pacing().run_up).0;
        let left = (self.resumes_at - self.clock.time()).0.min(run_up);
        (left > 0 && self.is_running()).then(|| COUNT_FROM * left as f32 / run_up as f32)
    }
}
