//! The title and the main menu.

use macroquad::prelude::{Rect, vec2};

use super::flow::{self, Purpose};
use super::{Fixture, Go, Screen, daily, online, profile, puzzles, settings, songs};
use crate::game::Context;
use crate::platform::IN_BROWSER;
use crate::platform::input::{Event, Nav};
use crate::synth::Cue;
use crate::ui::backdrop::Scene;
use crate::ui::theme::{CYAN, PINK, Tint, WHITE};
use crate::ui::{Canvas, List, Page, Row, Style};

pub(super) const FIXTURES: &[Fixture] = &[Fixture::new("menu", |_| menu())];

struct Item {
    label: &'static str,
    detail: &'static str,
    open: fn(&mut Context) -> Go,
}

/// The ways to play, in a column.
const MODES: [Item; 4] = [
    Item {
        label: "Rhythm",
        detail: "The album, or your own songs",
        open: |_| Go::Push(songs::open(Purpose::Solo)),
    },
    Item {
        label: "Puzzle",
        detail: "Wire the pattern against the clock",
        open: |context| Go::Push(puzzles::open(puzzles::Item::Ladder, context)),
    },
    Item {
        label: "Daily",
        detail: "A new song and puzzle every day",
        open: |_| Go::Push(daily::open()),
    },
    Item { label: "Race", detail: "Head to head, live", open: |_| Go::Push(super::races::open()) },
];

/// The rest, in a row under them.
const EXTRAS: [Item; 5] = [
    Item { label: "Profile", detail: "", open: |_| Go::Push(profile::open()) },
    Item { label: "Online", detail: "", open: |context| Go::Push(online::open(context)) },
    Item { label: "Code", detail: "", open: |_| Go::Push(flow::ask_for_share_code()) },
    Item { label: "Settings", detail: "", open: |context| Go::Push(settings::open(context)) },
    if IN_BROWSER { FULL_SCREEN } else { Item { label: "Quit", detail: "", open: |_| Go::Quit } },
];

/// A page cannot close itself.
const FULL_SCREEN: Item = Item {
    label: "Expand",
    detail: "",
    open: |context| {
        context.settings_mut().display.full_screen ^= true;
        Go::Stay
    },
};

struct Menu {
    modes: List,
    extras: List,
    is_in_extras: bool,
}

pub(crate) fn menu() -> Box<dyn Screen> {
    Box::new(Menu {
        modes: List::column(Rect::default(), 44.0, MODES.len()),
        extras: List::buttons(Rect::default(), EXTRAS.len()),
        is_in_extras: false,
    })
}

impl Menu {
    /// Moves between the column and the row, if the event leads out of one.
    fn cross(&mut self, event: &Event) -> bool {
        let last = MODES.len() - 1;
        let (is_in_extras, mode) = match (event, self.is_in_extras, self.modes.selected()) {
            (Event::Nav(Nav::Up), true, _) => (false, last),
            (Event::Nav(Nav::Down), true, _) => (false, 0),
            (Event::Nav(Nav::Up), false, 0) => (true, 0),
            (Event::Nav(Nav::Down), false, mode) if mode == last => (true, last),
            _ => return false,
        };
        self.is_in_extras = is_in_extras;
        self.modes.select(mode);
        true
    }
}

impl Screen for Menu {
    fn arrange(&mut self, page: &Page) {
        let (top, width) = if page.is_tall { (770.0, 656.0) } else { (416.0, 620.0) };
        let row = page.target(44.0);
        let area = Rect { y: top, ..page.centered(width, (row + 8.0) * MODES.len() as f32 - 8.0) };
        self.modes.place_rows(area, row);
        self.extras.place(Rect { y: area.bottom() + 12.0, h: page.target(38.0), ..area });
    }

    fn shown(&mut self, context: &mut Context) {
        context.room = None;
        context.music.ensure_background();
    }

    fn handle(&mut self, event: &Event, context: &mut Context) -> Go {
        if *event == Event::Paste {
            return flow::open_pasted(context);
        }
        if self.cross(event) {
            context.audio().cue(Cue::Move);
            return Go::Stay;
        }
        if let Event::Pointer(_, at) = *event {
            let is_over = |list: &List| list.rows().any(|(_, area)| area.contains(at));
            self.is_in_extras = is_over(&self.extras) || self.is_in_extras && !is_over(&self.modes);
        }
        let (list, items) = match self.is_in_extras {
            true => (&mut self.extras, &EXTRAS[..]),
            false => (&mut self.modes, &MODES[..]),
        };
        list.handle(event, context.audio()).map_or(Go::Stay, |index| (items[index].open)(context))
    }

    /// One press too many on the way back must not close the game.
    fn back(&mut self, _: &mut Context) -> Go {
        self.is_in_extras = true;
        self.extras.select(EXTRAS.len() - 1);
        Go::Stay
    }

    fn draw(&self, canvas: &mut Canvas, context: &Context) {
        let (page, color) =
            (&context.page, canvas.colors.ink(CYAN).mix(WHITE, 0.25 * canvas.pulse));
        let at = vec2(page.size.x / 2.0, if page.is_tall { 250.0 } else { 92.0 });
        canvas.lettering(
            "Pulsegrid",
            at,
            Style::new(84.0, color).centered().within(page.content().w),
        );
        let groups = [(&self.modes, &MODES[..], CYAN), (&self.extras, &EXTRAS[..], PINK)];
        for (is_extras, (list, items, color)) in [false, true].into_iter().zip(groups) {
            list.draw_each(canvas, |canvas, index, area| {
                let Item { label, detail, .. } = items[index];
                let selected = is_extras == self.is_in_extras && index == list.selected();
                List::draw_row(canvas, area, Row { label, detail, color }, selected);
            });
        }
        canvas.hints(&[(Nav::Confirm, "Choose")]);
    }

    fn scene(&self) -> Scene {
        Scene::TITLE
    }
}
