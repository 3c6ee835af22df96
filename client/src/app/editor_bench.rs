//! The editor on a long draft, scrolled and edited a frame at a time.

use crate::app::Headless;
use crate::modes;
use crate::platform::input::{Control, Event, Nav, Reading, Shortcut};
use crate::ui::Page;

/// Sixty frames a second.
const FRAME_MICROS: i64 = 16_667;

/// For the frame benchmark alone, which is a crate of its own. It may change at any time.
pub struct EditorBench {
    headless: Headless,
    frames: u32,
}

impl EditorBench {
    /// At 1280×720, on a draft of this many notes.
    pub fn new(notes: i32) -> anyhow::Result<Self> {
        let mut headless = Headless::open(Page::WIDE.size, |_| modes::long_draft(notes))?;
        headless.finish_saving();
        headless.draw();
        Ok(Self { headless, frames: 0 })
    }

    /// Does all of our own work for one frame, and says whether it made an edit.
    ///
    /// Every frame scrolls a beat. Each second, six notes are placed or removed, and a passage is
    /// selected, mirrored, copied and pasted, with an undo and a redo. Every ten seconds all the
    /// notes are moved.
    pub fn frame(&mut self) -> anyhow::Result<bool> {
        let Headless { context, stack, .. } = &mut self.headless;
        let (mut now, frame) = (context.now, self.frames);
        (now.0, self.frames) = (now.0 + FRAME_MICROS, frame + 1);
        context.update(now);
        let control =
            Control::Key(format!("{}", 1 + frame % 7).parse().map_err(anyhow::Error::msg)?);
        let digit = |down| {
            Event::Control(Reading { control, from: 0.0, to: 0.0, edge: Some(down), at: now })
        };
        let (edits, others) = match frame % 60 {
            _ if frame % 600 == 599 => {
                (vec![Event::Shortcut(Shortcut::SelectAll), Event::Text('m')], None)
            }
            0 | 5 | 10 | 15 | 20 | 25 => (vec![digit(true), digit(false)], None),
            30 => (vec![], Some(Event::Nav(Nav::Confirm))),
            38 => (vec![Event::Text('m')], None),
            42 => (vec![], Some(Event::Shortcut(Shortcut::Copy))),
            46 => (vec![Event::Paste], None),
            50 => (vec![Event::Shortcut(Shortcut::Undo)], None),
            54 => (vec![Event::Shortcut(Shortcut::Redo)], None),
            _ => (vec![], None),
        };
        // It turns round before the end of the song.
        let wheel = Event::Wheel(if frame / 1500 % 2 == 0 { -1 } else { 1 });
        for event in std::iter::repeat_n(&wheel, 4).chain(&edits).chain(&others) {
            stack.handle(event, context);
        }
        stack.update(context);
        self.headless.draw();
        Ok(!edits.is_empty())
    }
}
