//! Shows each control as it arrives, and the lanes that it moves.

use std::collections::VecDeque;

use macroquad::prelude::{Rect, vec2};
use pulsegrid_shared::Millis;
use pulsegrid_shared::rhythm::Lane;

use crate::game::Context;
use crate::platform::Moment;
use crate::platform::input::{Button, Control, Event, Reading, Touch};
use crate::screens::twice::Twice;
use crate::screens::{Fixture, Go, Screen};
use crate::ui::chrome::{BACK_BUTTON, inset};
use crate::ui::theme::{BODY, CYAN, GREEN, MUTED, PADDING, SMALL, TEXT, WHITE};
use crate::ui::{Canvas, List, Style};

const KEPT: usize = 12;

pub(in crate::screens) const FIXTURES: &[Fixture] = &[Fixture::new("input-test", |context| {
    let key = |name: &str| Control::Key(name.parse().expect("it is a key"));
    let changes = [
        (key("A"), 1.0, 900),
        (key("A"), 0.0, 820),
        (key("ShiftLeft"), 1.0, 610),
        (Control::Pad(Button::South), 1.0, 300),
        (Control::Pad(Button::RightStickUp), 0.8, 4),
    ];
    let readings = changes.map(|(control, to, ago): (Control, f32, i32)| {
        let at = context.now - Millis(ago);
        Event::Control(Reading { control, from: 1.0 - to.ceil(), to, edge: Some(to > 0.0), at })
    });
    let lane = Event::Lane { lane: Lane::ALL[5], down: true, at: context.now };
    Fixture::after(open(), readings.into_iter().chain([lane]), context)
})];

struct Arrival {
    reading: Reading,
    /// Milliseconds since the one before it, and until a frame saw it.
    gap: Option<f32>,
    wait: f32,
}

#[derive(Default)]
struct InputTest {
    lanes: [bool; Lane::COUNT],
    /// The controls that are not at rest, and their travel.
    moved: Vec<(Control, f32)>,
    /// Newest first.
    log: VecDeque<Arrival>,
    /// Every control can be tested, so it is left by pausing twice.
    leaving: Twice,
}

pub(super) fn open() -> Box<dyn Screen> {
    Box::<InputTest>::default()
}

impl InputTest {
    fn note(&mut self, reading: Reading, now: Moment) {
        match self.moved.iter_mut().find(|(control, _)| *control == reading.control) {
            Some((_, travel)) => *travel = reading.to,
            None => self.moved.push((reading.control, reading.to)),
        }
        self.moved.retain(|&(_, travel)| travel > 0.0);
        if reading.edge.is_some() {
            let gap =
                self.log.front().map(|last| reading.at.seconds_since(last.reading.at) * 1000.0);
            let wait = now.seconds_since(reading.at).max(0.0) * 1000.0;
            self.log.push_front(Arrival { reading, gap, wait });
            self.log.truncate(KEPT);
        }
    }

    fn draw_held(&self, canvas: &mut Canvas, area: Rect, context: &Context) {
        canvas.caption("Lanes", area.point() + vec2(0.0, 10.0));
        let step = area.w / Lane::COUNT as f32;
        for (lane, held) in Lane::ALL.into_iter().zip(self.lanes) {
            let place =
                Rect::new(area.x + step * lane.index() as f32, area.y + 32.0, step - 8.0, 64.0);
            List::plate(canvas, place, canvas.colors.lanes[lane.index()], held);
            canvas.glyph(
                context.controls.lane(lane),
                place.center(),
                19.0,
                if held { WHITE } else { MUTED },
            );
        }
        canvas.caption("Held now", area.point() + vec2(0.0, 130.0));
        for (index, &(control, travel)) in self.moved.iter().take(14).enumerate() {
            let at = area.point()
                + vec2(area.w / 2.0 * (index / 7) as f32, 166.0 + 36.0 * (index % 7) as f32);
            canvas.cap(context.controls.glyph(control), at);
            canvas.bar(
                Rect::new(at.x + 116.0, at.y - 2.5, area.w / 2.0 - 136.0, 5.0),
                0.0,
                travel,
                CYAN,
            );
        }
        let keys = context.controls.key_source.unwrap_or("the frame, which is less exact");
        let facts =
            format_args!("Keys are timed by {keys}. Pads plugged in: {}.", context.controls.pads);
        canvas.text(
            facts,
            vec2(area.x, area.bottom() - 10.0),
            Style::new(SMALL, MUTED).within(area.w),
        );
    }

    fn draw_log(&self, canvas: &mut Canvas, area: Rect, context: &Context) {
        let column = |share: f32, y: f32| vec2(area.x + area.w * share, y);
        for (name, share) in [("Control", 0.0), ("After", 0.52), ("To screen", 0.78)] {
            canvas.caption(name, column(share, area.y + 10.0));
        }
        for (row, Arrival { reading, gap, wait }) in self.log.iter().enumerate() {
            let (y, style) = (area.y + 48.0 + 37.0 * row as f32, Style::new(BODY, TEXT));
            let (change, color) =
                if reading.edge == Some(true) { ("down", GREEN) } else { ("up", MUTED) };
            canvas.cap(context.controls.glyph(reading.control), column(0.0, y));
            canvas.text(change, column(0.3, y), Style::new(BODY, color).bold());
            if let Some(gap) = gap.filter(|&gap| gap < 10_000.0) {
                canvas.text(format_args!("{gap:.1} ms"), column(0.52, y), style);
            }
            canvas.text(format_args!("{wait:.1} ms"), column(0.78, y), style);
        }
    }
}

impl Screen for InputTest {
    fn handle(&mut self, event: &Event, context: &mut Context) -> Go {
        match *event {
            Event::Control(reading) => self.note(reading, context.now),
            Event::Lane { lane, down, .. } => self.lanes[lane.index()] = down,
            Event::Escape | Event::Pause if self.leaving.ask(context.now) => return Go::Back,
            Event::Pointer(Touch::Press, at) if BACK_BUTTON.contains(at) => return Go::Back,
            _ => {}
        }
        Go::Stay
    }

    fn draw(&self, canvas: &mut Canvas, context: &Context) {
        let page = &context.page;
        canvas.heading("Test input", "Press anything");
        canvas.panel(page.left);
        canvas.panel(page.right);
        self.draw_held(canvas, inset(page.left, PADDING), context);
        self.draw_log(canvas, inset(page.right, PADDING), context);
        let is_asked = self.leaving.is_asked(context.now);
        canvas.pause_hint(if is_asked { "Again to go back" } else { "Twice to go back" });
    }

    fn is_playing(&self) -> bool {
        true
    }
}
