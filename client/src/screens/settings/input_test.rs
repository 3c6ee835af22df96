//! Shows each control as it arrives, and the lanes that it moves.

use std::collections::{HashSet, VecDeque};

use crate::platform::Moment;
use crate::platform::input::{Command, Control, Event, LANES, Reading, Touch};
use crate::screens::double_press::DoublePress;
use crate::screens::{Context, Frame, Go, Screen};
use crate::ui::prelude::*;

const KEPT: usize = 12;

struct Arrival {
    reading: Reading,
    /// Milliseconds since the one before it, and until a frame saw it.
    gap: Option<f32>,
    wait: f32,
}

#[derive(Default)]
struct InputTest {
    lanes: [bool; LANES],
    /// The controls that are not at rest, and their travel.
    moved: Vec<(Control, f32)>,
    fingers: HashSet<u64>,
    /// Newest first.
    log: VecDeque<Arrival>,
    /// Every control can be tested, so it is left by pausing twice.
    leaving: DoublePress,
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

    fn held(&self, context: &Context) -> Node {
        let controls = &context.controls;
        let count = context.profile.lanes;
        let lanes = self.lanes.into_iter().take(count.get()).enumerate().map(|(lane, is_held)| {
            let control = controls.lane(count, lane);
            let paint = move |canvas: &mut crate::ui::Canvas, area| {
                canvas.plate(area, canvas.colors.lanes[lane], is_held);
                canvas.glyph(control, area.center(), 17.0, if is_held { WHITE } else { MUTED });
            };
            picture(paint).height(64.0).share(1.0)
        });
        let moved = self.moved.iter().take(14).map(|&(control, travel)| {
            row![
                row![cap(controls.glyph(control))].min_width(100.0),
                bar(travel, 5.0, CYAN).share(1.0)
            ]
        });
        let keys = controls.key_source.unwrap_or("the frame, which is less exact");
        let (pads, fingers) = (controls.pads, self.fingers.len());
        let facts =
            format!("Keys are timed by {keys}. Pads plugged in: {pads}. Fingers down: {fingers}.");
        let facts = text(facts, SMALL, MUTED);
        let held = grid(2, 10.0, moved).min_height(100.0);
        panel(
            col![caption("Lanes"), row![lanes], caption("Held now"), held, spacer(), facts]
                .gap(14.0),
        )
    }

    fn log(&self, context: &Context) -> Node {
        let line = |cells: [Node; 4]| row![cells.map(|cell| row![cell].share(1.0).min_width(0.0))];
        let lines = self.log.iter().map(|Arrival { reading, gap, wait }| {
            let (change, color) =
                if reading.edge == Some(true) { ("down", GREEN) } else { ("up", MUTED) };
            let gap = gap
                .filter(|&gap| gap < 10_000.0)
                .map_or(String::new(), |gap| format!("{gap:.1} ms"));
            let control = cap(context.controls.glyph(reading.control));
            line([
                control,
                text(change, BODY, color).bold(),
                text(gap, BODY, TEXT),
                text(format!("{wait:.1} ms"), BODY, TEXT),
            ])
        });
        panel(col![line(["Control", "", "After", "To screen"].map(caption)), lines])
            .pad(PADDING, 16.0)
    }
}

impl Screen for InputTest {
    fn handle(&mut self, event: &Event, context: &mut Context) -> Go {
        match *event {
            Event::Control(reading) => self.note(reading, context.now),
            Event::Lane { lane, down, .. } => self.lanes[lane] = down,
            Event::Finger { id, action: Touch::Press, .. } => _ = self.fingers.insert(id),
            Event::Finger { id, action: Touch::Release, .. } => _ = self.fingers.remove(&id),
            Event::Escape | Event::Pause if self.leaving.ask(context.now) => return Go::Back,
            _ => {}
        }
        Go::Stay
    }

    fn view(&self, ui: &Ui, context: &Context) -> Node {
        let action = if self.leaving.is_asked(context.now) {
            "Again to go back"
        } else {
            "Twice to go back"
        };
        let frame = Frame::new("Test input")
            .aside("Press anything")
            .back_hint(context.controls.command(Command::Pause), action);
        frame.around(ui.panes(0.55, self.held(context), self.log(context)), ui, context)
    }

    fn is_playing(&self) -> bool {
        true
    }
}
