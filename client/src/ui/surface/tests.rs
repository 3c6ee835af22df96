//! Surfaces of plain buttons and lists, worked by each device.

use std::cell::Cell;

use pulsegrid_shared::Millis;

use super::*;
use crate::platform::input::{Nav, Touch};
use crate::ui::theme::{BODY, CYAN};
use crate::ui::{Canvas, Rows, button, col, grid, row, text, transcript};

/// A surface, and the selected row of any list on it.
struct Bench<F>(Surface, Cell<usize>, F);

impl<F: Fn(&Ui, usize) -> Node> Bench<F> {
    fn new(build: F) -> Self {
        let mut bench = Self(Surface::default(), Cell::new(0), build);
        bench.arrange();
        bench
    }

    fn arrange(&mut self) {
        let Self(surface, selected, build) = self;
        surface.arrange(&Page::WIDE, false, (surface.now + Millis(1000), false), &|ui| {
            build(ui, selected.get())
        });
    }

    fn send(&mut self, event: Event, is_finger: bool) -> Option<Input> {
        let input = self.0.handle(&event, is_finger)?.input?.1;
        if let Input::Select(row) = input {
            self.1.set(row);
        }
        // The second finds it at rest.
        (0..2).for_each(|_| self.arrange());
        Some(input)
    }
}

fn buttons<const N: usize>(labels: [&str; N]) -> [Node; N] {
    labels.map(|label| button(label, CYAN).handled_by(Rc::new(())))
}

/// A list in the page's left half, with a row every 60 units.
fn list(ui: &Ui, selected: usize) -> Node {
    let rows = Rows { count: 100_000, selected, height: 52.0, ..Rows::default() };
    col![ui.list("list", rows, &|index| button(index, CYAN)).handled_by(Rc::new(())).width(640.0)]
}

#[test]
fn arrows_reach_every_button_of_an_uneven_grid_and_go_round() {
    use Nav::{Down, Left, Right, Up};
    let mut bench = Bench::new(|_, _| grid(3, 8.0, buttons(["a", "b", "c", "d", "e"])));
    let visited = [Right, Right, Down, Down, Right, Up, Up, Left].map(|nav| {
        bench.send(Event::Nav(nav), false);
        bench.0.focused_label().to_owned()
    });
    assert_eq!(visited.concat(), "bcecdadc");
}

#[test]
fn keys_wrap_round_a_list_and_the_wheel_stops_at_its_ends() {
    let mut bench = Bench::new(list);
    assert_eq!(bench.send(Event::Wheel(-1), false), None);
    assert_eq!(bench.send(Event::Nav(Nav::Up), false), Some(Input::Select(99_999)));
    assert_eq!(bench.send(Event::Wheel(1), false), None);
    assert!(bench.0.items.len() < 40, "only the rows in view are built");
    let press = Event::Pointer(Touch::Press, vec2(9.0, 700.0));
    assert_eq!(bench.send(press, false), Some(Input::Choose(99_999)));
}

#[test]
fn the_wheel_moves_the_focus_down_a_menu_and_does_not_wrap() {
    let mut bench = Bench::new(|_, _| col![buttons(["a", "b"])]);
    (0..5).for_each(|_| _ = bench.send(Event::Wheel(1), false));
    assert_eq!(bench.0.focused_label(), "b");
}

#[test]
fn a_finger_scrolls_without_choosing_and_the_scroll_bar_follows_the_mouse() {
    let mut bench = Bench::new(list);
    let swipe = [(Touch::Press, 400.0), (Touch::Move, 100.0), (Touch::Release, 100.0)];
    let inputs = swipe.map(|(touch, y)| bench.send(Event::Pointer(touch, vec2(9.0, y)), true));
    assert_eq!(inputs, [None, Some(Input::Select(5)), None]);
    for (touch, x, y) in [(Touch::Press, 648.0, 9.0), (Touch::Move, 9.0, 2000.0)] {
        bench.send(Event::Pointer(touch, vec2(x, y)), false);
    }
    assert_eq!(bench.1.get(), 99_988);
}

#[test]
fn a_tree_is_laid_out_again_only_when_a_size_may_have_changed() {
    let mut bench = Bench::new(|_, count| col![text(count, BODY, CYAN), buttons(["a", "b"])]);
    bench.send(Event::Nav(Nav::Down), false);
    assert_eq!((bench.0.focused_label(), bench.0.layouts), ("b", 1));
    bench.1.set(1);
    bench.arrange();
    assert_eq!(bench.0.layouts, 2);
}

#[test]
fn the_audit_finds_a_small_target_a_spill_and_overlapping_and_cut_text() {
    let [narrow] = buttons(["a"]);
    let over = text("over", BODY, CYAN).at(Rect::new(0.0, 10.0, 90.0, 30.0));
    let bench = Bench::new(|_, _| col![row![buttons(["a"]).map(|it| it.width(40.0))].height(20.0)]);
    assert_eq!(
        bench.0.faults(),
        ["the target of “a” is 40 by 44 pixels", "“a” spills out of its box"]
    );

    let (mut surface, mut canvas) = (Surface::default(), Canvas::new());
    surface.lay_out(col![row![narrow], over], Page::WIDE.window, 1.0, 44.0);
    canvas.transcript = Some(Vec::new());
    surface.draw(&mut canvas, &|_, _, _| {});
    canvas.text("too long", vec2(300.0, 300.0), crate::ui::Style::new(BODY, CYAN).within(30.0));
    let faults = transcript::faults(&canvas.transcript.unwrap(), Page::WIDE.window);
    assert_eq!(faults, ["“over” overlaps “a”", "“too long” is cut"]);
}
