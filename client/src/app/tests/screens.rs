//! Every fixture, in the windows of a laptop, a monitor and a phone held either way.

use std::any::Any;
use std::collections::HashSet;

use macroquad::math::{Vec2, vec2};

use crate::app::Headless;
use crate::modes;
use crate::screens::{Fixture, Handler};
use crate::ui::{Page, transcript};

const WINDOWS: [Vec2; 4] =
    [vec2(1280.0, 720.0), vec2(1920.0, 1080.0), vec2(390.0, 844.0), vec2(844.0, 390.0)];

/// What is wrong with the screen as it stands.
fn faults(headless: &mut Headless) -> Vec<String> {
    headless.draw_with_fonts();
    headless.view.canvas.transcript = Some(Vec::new());
    headless.draw();
    let (lines, top) =
        (headless.view.canvas.transcript.take().unwrap(), headless.stack.top().unwrap());
    let mut faults =
        [transcript::faults(&lines, headless.context.page.window), top.surface.faults()].concat();
    let screen = (&*top.screen as &dyn Any).type_id();
    let needs = top
        .surface
        .handlers()
        .filter_map(|handler| handler.downcast_ref::<Handler>().unwrap().needs);
    let strays = needs
        .filter(|&needed| needed != screen)
        .map(|_| "a control is for another screen".to_owned());
    faults.extend(strays);
    faults
}

/// Each fixture is checked in every window with keys, and then with a finger and a notice up.
#[test]
fn every_screen_fits_a_laptop_a_monitor_and_a_phone_held_either_way() {
    let (mut names, mut found) = (HashSet::new(), Vec::new());
    for fixture in Fixture::all(modes::ALL) {
        assert!(names.insert(fixture.name), "two fixtures are called {}", fixture.name);
        let mut headless = Headless::of(fixture, WINDOWS[0]).unwrap();
        for way in ["", " by touch"] {
            for window in WINDOWS {
                headless.context.page = Page::of(window);
                let name = format!("{}{way} at {window}", fixture.name);
                found.extend(faults(&mut headless).iter().map(|fault| format!("{name}: {fault}")));
            }
            headless.context.controls.is_touch = true;
            headless.context.notify("a waiting run counts as 48,260, since 2 boards came too late");
        }
    }
    assert!(found.is_empty(), "{}", found.join("\n"));
}
