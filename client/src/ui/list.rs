//! A scrolling list of choices, worked by keys, pad or pointer.

use macroquad::prelude::{Color, Rect, Vec2, vec2};

use super::chrome::{cut_corners, inset};
use super::theme::{
    BODY, CYAN, DISABLED, LARGE, MUTED, PADDING, PANEL, SMALL, TEXT, Tint, VIOLET, WHITE,
};
use super::{Canvas, Style};
use crate::platform::Moment;
use crate::platform::audio::Audio;
use crate::platform::input::{Event, Nav, Touch};
use crate::synth::Cue;

const GAP: f32 = 8.0;
/// The rows come to rest this long after the list scrolls.
const GLIDE_SECONDS: f32 = 0.16;
/// The scrollbar can be taken hold of in a strip this wide, to the right of the rows.
const SCROLLBAR_REACH: f32 = 26.0;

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
    /// How many rows from their places the rows were when the list last scrolled, and when that was.
    glide: (f32, Moment),
    /// How far down its thumb the scrollbar is held.
    grip: Option<f32>,
    /// The part of a row that a finger has pulled it by, and that it has not scrolled yet.
    pulled: f32,
}

impl List {
    /// Rows of `height`, down `area`, with as many in view as fit.
    pub(crate) fn column(area: Rect, height: f32, length: usize) -> Self {
        let visible = ((area.h + GAP) / (height + GAP)) as usize;
        let (first_row, step) = (Rect { h: height, ..area }, vec2(0.0, height + GAP));
        Self::new(first_row, step, visible.max(1), length)
    }

    /// Buttons that share the width of `area`.
    pub(crate) fn buttons(area: Rect, length: usize) -> Self {
        let step = vec2((area.w + GAP * 2.0) / length as f32, 0.0);
        let first_row = Rect { w: step.x - GAP * 2.0, ..area };
        Self::new(first_row, step, length, length)
    }

    fn new(first_row: Rect, step: Vec2, visible: usize, length: usize) -> Self {
        let glide = (0.0, Moment::default());
        Self {
            first_row,
            step,
            visible,
            length,
            selected: 0,
            scrolled: 0,
            glide,
            grip: None,
            pulled: 0.0,
        }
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

    /// Likewise for a column, with rows of another height.
    pub(crate) fn place_rows(&mut self, area: Rect, height: f32) {
        self.first_row.h = height;
        self.place(area);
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

    /// Takes `count` more rows at the start, and keeps the same ones in view.
    pub(crate) fn insert_before(&mut self, count: usize) {
        self.length += count;
        self.selected += count;
        self.scrolled += count;
    }

    /// Moves the selection, and gives the choice if the event made one.
    pub(crate) fn handle(&mut self, event: &Event, audio: &Audio) -> Option<usize> {
        let (before, last) = (self.selected, self.length.checked_sub(1)?);
        let (back, forth) =
            if self.is_column() { (Nav::Up, Nav::Down) } else { (Nav::Left, Nav::Right) };
        let (mut chosen, scrolled) = (false, self.scrolled);
        match *event {
            Event::Pointer(touch, at) if self.drag(touch, at) => {}
            Event::Swipe { from, by, .. } if self.is_under(from) => self.pull(by.y),
            Event::Nav(nav) if nav == back => self.select(before.checked_sub(1).unwrap_or(last)),
            Event::Nav(nav) if nav == forth => self.select((before + 1) % self.length),
            Event::Nav(Nav::Confirm) => chosen = true,
            Event::Pointer(touch @ (Touch::Move | Touch::Press), at) => {
                // The gap between two rows is shared between them.
                let (index, _) =
                    self.rows().find(|&(_, area)| inset(area, -GAP / 2.0).contains(at))?;
                self.select(index);
                chosen = touch == Touch::Press;
            }
            _ => {}
        }
        if self.scrolled != scrolled {
            let (now, most) = (Moment::now(), self.visible as f32);
            let lag = self.lag(now) + scrolled as f32 - self.scrolled as f32;
            self.glide = (lag.clamp(-most, most), now);
        }
        if chosen {
            audio.cue(Cue::Confirm);
        } else if self.selected != before
            && self.grip.is_none()
            && !matches!(event, Event::Swipe { .. })
        {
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
        let (ink, y) = (
            if selected { WHITE } else { TEXT.mix(canvas.colors.mood.muted, 0.3) },
            area.center().y,
        );
        let ink = if color == DISABLED { DISABLED } else { ink };
        let style = Style::new(if area.h > 46.0 { LARGE } else { BODY }, ink).bold();
        let room = area.w - 2.0 * PADDING;
        if detail.is_empty() {
            canvas.text(label, area.center(), style.centered().within(area.w - 2.0 * GAP));
            return;
        }
        let aside = Style::new(
            if canvas.page.is_tall && area.h > 70.0 { BODY } else { SMALL },
            if selected { canvas.colors.ink(color).mix(WHITE, 0.4) } else { MUTED },
        );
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
        let lag = if canvas.restraint.reduced_motion { 0.0 } else { self.lag(canvas.now) };
        let (shown, track) = ((self.scrolled as f32 + lag).max(0.0), self.track());
        for index in shown as usize..self.length.min(shown.ceil() as usize + self.visible) {
            let place = index as f32 - shown;
            let area = self.first_row.offset(self.step * place);
            match (-place).max(place + 1.0 - self.visible as f32) {
                outside if outside > 0.0 => canvas.between(track.y, track.bottom(), |canvas| {
                    canvas.faded(1.0 - outside, |canvas| row(canvas, index, area));
                }),
                _ => row(canvas, index, area),
            }
        }
        if let Some(thumb) = self.thumb(shown) {
            canvas.rect(Rect { x: track.x + 2.0, w: 2.0, ..track }, VIOLET.fade(0.45));
            canvas.fill(&cut_corners(thumb, 2.0), if self.grip.is_some() { WHITE } else { CYAN });
        }
    }

    /// The ground that a choice's text stands on.
    pub(crate) fn plate(canvas: &mut Canvas, area: Rect, color: Color, selected: bool) {
        let outline = cut_corners(area, 10.0);
        if selected {
            let (panel, color) = (canvas.colors.mood.panel, canvas.colors.ink(color));
            let shade = |x: f32| panel.mix(color, 0.32 - 0.24 * (x - area.x) / area.w).fade(0.97);
            canvas.blend(&outline.map(|corner| (corner, shade(corner.x))));
            canvas.neon(&outline, 2.0, color);
        } else {
            canvas.fill(&outline, PANEL.fade(0.95));
            canvas.stroke(&outline, 1.0, VIOLET.fade(0.5));
        }
    }

    /// Each visible row's index, and its place once the list is at rest.
    pub(crate) fn rows(&self) -> impl Iterator<Item = (usize, Rect)> {
        (self.scrolled..self.length.min(self.scrolled + self.visible))
            .map(|index| (index, self.first_row.offset(self.step * (index - self.scrolled) as f32)))
    }

    fn lag(&self, now: Moment) -> f32 {
        let (rows, since) = self.glide;
        rows * (1.0 - now.seconds_since(since) / GLIDE_SECONDS).clamp(0.0, 1.0).powi(3)
    }

    fn track(&self) -> Rect {
        let height = self.step.y * self.visible as f32 - GAP;
        Rect::new(self.first_row.right() + GAP - 2.0, self.first_row.y, 6.0, height)
    }

    /// The scrollbar's thumb with row `shown` at the top, if there is more than fits.
    fn thumb(&self, shown: f32) -> Option<Rect> {
        let hidden =
            self.length.checked_sub(self.visible).filter(|&rows| rows > 0 && self.is_column())?;
        let track = self.track();
        let height = (track.h * self.visible as f32 / self.length as f32).max(PADDING * 1.5);
        Some(Rect { y: track.y + (track.h - height) * shown / hidden as f32, h: height, ..track })
    }

    fn is_under(&self, at: Vec2) -> bool {
        self.is_column() && inset(self.first_row.combine_with(self.track()), -GAP).contains(at)
    }

    /// Moves the rows down with a finger.
    fn pull(&mut self, by: f32) {
        self.pulled -= by / self.step.y;
        let rows = self.pulled.round();
        self.pulled -= rows;
        let last = self.length.saturating_sub(self.visible);
        self.scroll_to(self.scrolled.saturating_add_signed(rows as isize).min(last));
    }

    fn scroll_to(&mut self, row: usize) {
        self.scrolled = row;
        self.selected = self.selected.clamp(row, row + self.visible - 1);
    }

    /// Works the scrollbar, and says whether the pointer was on it.
    fn drag(&mut self, touch: Touch, at: Vec2) -> bool {
        let (track, Some(thumb)) = (self.track(), self.thumb(self.scrolled as f32)) else {
            return false;
        };
        if touch == Touch::Press {
            let reach = Rect { x: self.first_row.right(), w: SCROLLBAR_REACH, ..track };
            let down = Some(at.y - thumb.y).filter(|down| (0.0..=thumb.h).contains(down));
            self.grip = reach.contains(at).then(|| down.unwrap_or(thumb.h / 2.0));
        }
        let Some(grip) = self.grip else { return false };
        let travel = ((at.y - grip - track.y) / (track.h - thumb.h).max(1.0)).clamp(0.0, 1.0);
        self.scroll_to((travel * (self.length - self.visible) as f32).round() as usize);
        self.grip = self.grip.filter(|_| touch != Touch::Release);
        true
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
    fn the_scrollbar_follows_the_pointer_until_it_is_let_go() {
        let (mut list, audio) = (list(), Audio::unplugged());
        let path = [
            (Touch::Press, 110.0, 10.0),
            (Touch::Move, 50.0, 900.0),
            (Touch::Release, 50.0, 900.0),
            (Touch::Move, 110.0, 0.0),
        ];
        for (touch, x, y) in path {
            assert_eq!(list.handle(&Event::Pointer(touch, vec2(x, y)), &audio), None);
        }
        assert_eq!((list.rows().next().unwrap().0, list.selected()), (7, 7));
    }

    #[test]
    fn rows_glide_from_where_they_were_and_come_to_rest() {
        let mut list = list();
        list.select(2);
        list.handle(&Event::Nav(Nav::Down), &Audio::unplugged());
        let lags =
            [0, 50, 200].map(|after| list.lag(list.glide.1 + pulsegrid_shared::Millis(after)));
        assert!(lags[0] == -1.0 && (-0.9..-0.1).contains(&lags[1]) && lags[2] == 0.0, "{lags:?}");
    }

    #[test]
    fn a_list_that_is_moved_keeps_its_selection_in_view() {
        let mut list = list();
        list.select(2);
        list.place(Rect::new(0.0, 300.0, 100.0, 50.0));
        assert_eq!(list.rows().collect::<Vec<_>>(), [(2, Rect::new(0.0, 300.0, 100.0, 42.0))]);
    }

    #[test]
    fn an_empty_list_has_nothing_to_choose() {
        let mut list = list();
        list.set_length(0);
        assert_eq!(list.handle(&Event::Nav(Nav::Confirm), &Audio::unplugged()), None);
    }
}
