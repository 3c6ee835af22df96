//! The title and the main menu.

use super::{
    Context, Fixture, Frame, Go, Handlers, Screen, daily, events, flow, online, profile, races,
    settings, skill,
};
use crate::platform::IN_BROWSER;
use crate::platform::input::Event;
use crate::ui::backdrop::Scene;
use crate::ui::prelude::*;

pub(super) const FIXTURES: &[Fixture] = &[Fixture::new("menu", |_| menu())];

/// The last button. A page cannot close itself.
const LAST: &str = if IN_BROWSER { "Expand" } else { "Quit" };

struct Menu;

pub(crate) fn menu() -> Box<dyn Screen> {
    Box::new(Menu)
}

impl Screen for Menu {
    fn view(&self, ui: &Ui, context: &Context) -> Node {
        let size = if ui.is_short { 56.0 } else { 84.0 };
        let title = picture(move |canvas, area| {
            let color = canvas.colors.ink(CYAN).mix(WHITE, 0.25 * canvas.pulse);
            let style = Style::new(size, color).centered().within(area.w - 20.0);
            canvas.lettering("Pulsegrid", area.center(), style);
        });
        let modes = context.modes.iter().map(|&mode| {
            item(mode.mode().name(), mode.tagline(), CYAN)
                .does(move |context| mode.selection(context))
        });
        let others = [
            item("Daily", "A new challenge every day", CYAN).does(|_| daily::open()),
            item("Race", "Head to head, live", CYAN).does(|_| races::open()),
            item("Events", "Weeklies, seasons and your own", CYAN).does(|_| events::open()),
            item("Skill", "Your rank, and what to play next", CYAN)
                .does(|context| skill::open(context)),
        ];
        let extras = [
            button("Profile", PINK).does(|_| profile::open()),
            button("Online", PINK).does(|_| online::open()),
            button("Code", PINK).does(|_| flow::ask_for_share_code()),
            button("Settings", PINK).does(|_| settings::open()),
            button(LAST, PINK).does(|context| {
                context.settings_mut().display.full_screen ^= IN_BROWSER;
                if IN_BROWSER { Go::Stay } else { Go::Quit }
            }),
        ];
        let (columns, width) = if ui.is_short { (2, 900.0) } else { (1, 620.0) };
        let choices =
            col![grid(columns, GAP, modes.chain(others)), row![extras.map(|it| it.share(1.0))]];
        let above = ui.is_tall.then(|| spacer().share(0.25));
        let body = col![
            above,
            title.height(size * 1.25),
            spacer().share(1.0),
            choices.gap(12.0).max_width(width)
        ];
        Frame::new("").back("").around(body, ui, context)
    }

    fn shown(&mut self, context: &mut Context) {
        context.room = None;
        context.music.ensure_background();
    }

    fn handle(&mut self, event: &Event, context: &mut Context) -> Go {
        if *event == Event::Paste { flow::open_pasted(context) } else { Go::Stay }
    }

    /// One press too many on the way back must not close the game.
    fn back(&mut self, _: &mut Context) -> Go {
        Go::Focus(Id::of(LAST))
    }

    fn scene(&self) -> Scene {
        Scene::TITLE
    }
}
