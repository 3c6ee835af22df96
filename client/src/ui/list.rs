//! A scrolling list of choices, worked by keys, pad or pointer.

use macroquad::prelude::{Color, Rect, Vec2, vec2};

use super::chrome::cut_corners;
use super::theme::{
    BODY, CYAN, DISABLED, LARGE, MUTED, PADDING, PANEL, SMALL, TEXT, Tint, VIOLET, WHITE,
};
use super::{Canvas, Style};
use crate::platform::audio::Audio;
use crate::platform::input::{Event, Nav, Touch};
use crate::synth::Cue;

const GAP: f32 = 8.0;

/// What one choice shows.
pub(crate) struct Row<'a> {
    pub(crate) label: &'a str,
    /// Smaller text, at the right.
    pub(crate) detail: &'a str,
    pub(crate) color: Color,
}

impl<'a> Row<'a> {
    pub(crate) fn new(label: &'a str) -> Self {
        Self { label, detail: "", color: CYAN }
    }
}

pub(crate) struct List {
    /// Where the first visible row is.
    first_row: Rect,
    /// From one row to the next.
    step: Vec2,
    visible: usize,
    length: usize,
    selected: usize,
    scrolled: usize,
}

impl List {
    /// Rows of `height`, down `area`, with as many in view as fit.
    pub(crate) fn column(area: Rect, height: f32, length: usize) -> Self {
        let visible = ((area.h + GAP) / (height + GAP)) as usize;
        let (first_row, step) = (Rect { h: height, ..area }, vec2(0.0, height + GAP));
        Self { first_row, step, visible: visible.max(1), length, selected: 0, scrolled: 0 }
    }

    /// Buttons that share the width of `area`.
    pub(crate) fn buttons(area: Rect, length: usize) -> Self {
        let step = vec2((area.w + GAP * 2.0) / length as f32, 0.0);
        let first_row = Rect { w: step.x - GAP * 2.0, ..area };
        Self { first_row, step, visible: length, length, selected: 0, scrolled: 0 }
    }

    /// Moves the list to `area`, keeping its selection and the height of its rows.
    pub(crate) fn place(&mut self, area: Rect) {
        let placed = match self.is_column() {
            true => Self::column(area, self.first_row.h, self.length),
            false => Self::buttons(area, self.length),
        };
        *self = Self { selected: self.selected, scrolled: self.scrolled, ..placed };
        self.set_length(self.length);
    }

    pub(crate) fn selected(&self) -> usize {
        self.selected
    }

    pub(crate) fn select(&mut self, index: usize) {
        self.selected = index.min(self.length.saturating_sub(1));
        self.scrolled =
            self.scrolled.clamp((self.selected + 1).saturating_sub(self.visible), self.selected);
    }

    pub(crate) fn set_length(&mut self, length: usize) {
        self.length = length;
        self.scrolled = self.scrolled.min(length.saturating_sub(self.visible));
        self.select(self.selected);
    }

    /// Moves the selection, and gives the choice if the event made one.
    pub(crate) fn handle(&mut self, event: &Event, audio: &Audio) -> Option<usize> {
        let (before, last) = (self.selected, self.length.checked_sub(1)?);
        let (back, forth) =
            if self.is_column() { (Nav::Up, Nav::Down) } else { (Nav::Left, Nav::Right) };
        let mut chosen = false;
        match *event {
            Event::Nav(nav) if nav == back => self.select(before.checked_sub(1).unwrap_or(last)),
            Event::Nav(nav) if nav == forth => self.select((before + 1) % self.length),
            Event::Nav(Nav::Confirm) => chosen = true,
            Event::Pointer(touch @ (Touch::Move | Touch::Press), at) => {
                let (index, _) = self.rows().find(|(_, area)| area.contains(at))?;
                self.select(index);
                chosen = touch == Touch::Press;
            }
            _ => {}
        }
        if chosen {
            audio.cue(Cue::Confirm);
        } else if self.selected != before {
            audio.cue(Cue::Move);
        }
        chosen.then_some(self.selected)
    }

    /// Draws each visible row as `row` describes it. Rows with no detail have their label centred.
    pub(crate) fn draw<'a>(&self, canvas: &mut Canvas, row: impl Fn(usize) -> Row<'a>) {
        self.draw_each(canvas, |canvas, index, area| {
            Self::draw_row(canvas, area, row(index), index == self.selected)
        });
    }

    /// Draws one row in the usual way.
    pub(crate) fn draw_row(canvas: &mut Canvas, area: Rect, row: Row, selected: bool) {
        let Row { label, detail, color } = row;
        Self::plate(canvas, area, color, selected);
        let (ink, y) = (if selected { WHITE } else { TEXT.mix(MUTED, 0.3) }, area.center().y);
        let ink = if color == DISABLED { DISABLED } else { ink };
        let style = Style::new(if area.h > 46.0 { LARGE } else { BODY }, ink).bold();
        let room = area.w - 2.0 * PADDING;
        if detail.is_empty() {
            canvas.text(label, area.center(), style.centered().within(room));
            return;
        }
        let aside = Style::new(SMALL, if selected { color.mix(WHITE, 0.4) } else { MUTED });
        let aside = aside.right().within(room * 0.6);
        let used = canvas.text(detail, vec2(area.right() - PADDING, y), aside);
        canvas.text(label, vec2(area.x + PADDING, y), style.within(room - used - PADDING));
    }

    /// Calls `row` to draw each row that is in view, where it is as the list scrolls.
    pub(crate) fn draw_each(
        &self,
        canvas: &mut Canvas,
        mut row: impl FnMut(&mut Canvas, usize, Rect),
    ) {
        for (index, area) in self.rows() {
            row(canvas, index, area);
        }
        if self.length > self.visible {
            let height = self.step.y * self.visible as f32 - GAP;
            let track = Rect::new(self.first_row.right() + GAP, self.first_row.y, 3.0, height);
            let thumb = (height * self.visible as f32 / self.length as f32).max(PADDING);
            let travel = self.scrolled as f32 / (self.length - self.visible) as f32;
            canvas.rect(track, VIOLET.fade(0.3));
            canvas.rect(Rect { y: track.y + (height - thumb) * travel, h: thumb, ..track }, CYAN);
        }
    }

    /// The ground that a choice's text stands on.
    pub(crate) fn plate(canvas: &mut Canvas, area: Rect, color: Color, selected: bool) {
        let outline = cut_corners(area, 10.0);
        if selected {
            canvas.fill(&outline, PANEL.mix(color, 0.2).fade(0.96));
            canvas.neon(&outline, 2.0, color);
        } else {
            canvas.fill(&outline, PANEL.fade(0.88));
            canvas.stroke(&outline, 1.0, VIOLET.fade(0.5));
        }
    }

    /// Each visible row's index and place.
    pub(crate) fn rows(&self) -> impl Iterator<Item = (usize, Rect)> {
        (self.scrolled..self.length.min(self.scrolled + self.visible))
            .map(|index| (index, self.first_row.offset(self.step * (index - self.scrolled) as f32)))
    }

    fn is_column(&self) -> bool {
        self.step.y > 0.0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn list() -> List {
        List::column(Rect::new(0.0, 0.0, 100.0, 150.0), 42.0, 10)
    }

    #[test]
    fn the_selection_wraps_and_stays_in_view() {
        let (mut list, audio) = (list(), Audio::unplugged());
        assert_eq!(list.handle(&Event::Nav(Nav::Up), &audio), None);
        assert_eq!(list.rows().map(|(index, _)| index).collect::<Vec<_>>(), [7, 8, 9]);
        assert_eq!(list.handle(&Event::Nav(Nav::Confirm), &audio), Some(9));
    }

    #[test]
    fn a_press_chooses_only_the_row_under_it() {
        let (mut list, audio) = (list(), Audio::unplugged());
        list.select(5);
        assert_eq!(list.handle(&Event::Pointer(Touch::Press, vec2(50.0, 60.0)), &audio), Some(4));
        assert_eq!(list.handle(&Event::Pointer(Touch::Press, vec2(150.0, 60.0)), &audio), None);
    }

    #[test]
    fn an_empty_list_has_nothing_to_choose() {
        let mut list = list();
        list.set_length(0);
        assert_eq!(list.handle(&Event::Nav(Nav::Confirm), &Audio::unplugged()), None);
    }
}
