//! The title and the main menu.

use macroquad::prelude::{Rect, vec2};

use super::flow::{self, Purpose};
use super::{Fixture, Go, Screen, daily, online, puzzles, songs};
use crate::game::Context;
use crate::platform::input::{Event, Nav};
use crate::ui::backdrop::Scene;
use crate::ui::theme::{CYAN, SCREEN, Tint, WHITE};
use crate::ui::{Canvas, List, Row, Style};

pub(super) const FIXTURES: &[Fixture] = &[Fixture::new("menu", |_| menu())];

struct Item {
    label: &'static str,
    detail: &'static str,
    open: fn(&Context) -> Go,
}

const ITEMS: [Item; 7] = [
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
    Item { label: "Race", detail: "Head to head, live", open: |_| Go::Push(flow::race()) },
    Item {
        label: "Profile",
        detail: "History, bests and achievements",
        open: |_| Go::Push(super::profile::open()),
    },
    Item {
        label: "Online",
        detail: "Your account, servers and hosting",
        open: |context| Go::Push(online::open(context)),
    },
    Item { label: "Quit", detail: " ", open: |_| Go::Quit },
];

struct Menu {
    list: List,
}

pub(crate) fn menu() -> Box<dyn Screen> {
    let area = Rect::new(SCREEN.x / 2.0 - 240.0, 414.0, 480.0, 270.0);
    Box::new(Menu { list: List::column(area, 36.0, ITEMS.len()) })
}

impl Screen for Menu {
    fn shown(&mut self, context: &mut Context) {
        context.room = None;
        context.music.ensure_background();
    }

    fn handle(&mut self, event: &Event, context: &mut Context) -> Go {
        let chosen = self.list.handle(event, context.audio());
        chosen.map_or(Go::Stay, |index| (ITEMS[index].open)(context))
    }

    /// One press too many on the way back must not close the game.
    fn back(&mut self, _: &mut Context) -> Go {
        self.list.select(ITEMS.len() - 1);
        Go::Stay
    }

    fn draw(&self, canvas: &mut Canvas, context: &Context) {
        let color = CYAN.mix(WHITE, 0.25 * context.music.pulse(context.now));
        canvas.lettering(
            "Pulsegrid",
            vec2(SCREEN.x / 2.0, 92.0),
            Style::new(84.0, color).centered(),
        );
        self.list.draw(canvas, |index| Row {
            detail: ITEMS[index].detail,
            ..Row::new(ITEMS[index].label)
        });
        canvas.hints(context.controls.device, &[(Nav::Confirm, "Choose")]);
    }

    fn scene(&self) -> Scene {
        Scene::TITLE
    }
}
