//! Rows that each set one thing: a choice, a switch or a slider.

use std::fmt::Display;
use std::ops::RangeInclusive;

use super::{Context, Handlers, Screen};
use crate::ui::prelude::*;

/// A plate with a label, and `value` beside that.
pub(crate) fn line(label: &str, value: Node) -> Node {
    let label = row![text(label, BODY, TEXT).bold()].pad(PADDING, 4.0).share(0.36);
    row![label, value.share(0.64)].gap(0.0).plate(CYAN)
}

/// A row that does something, with a remark at its right.
pub(crate) fn action(label: &str, remark: impl Display) -> Node {
    let remark = text(remark, SMALL, MUTED).right().share(1.0);
    row![text(label, BODY, TEXT).bold(), remark].gap(PADDING).pad(PADDING, 4.0).plate(GREEN)
}

/// `value` between two arrows, which give [`Input::Step`] as Left and Right do.
pub(crate) fn stepper(ui: &Ui, label: &str, value: Node) -> Node {
    let arrow =
        |side: i32| chevron(Vec2::X * side as f32, MUTED).width(ui.target).sends(Input::Step(side));
    let line = line(label, row![arrow(-1), value.share(1.0), arrow(1)].gap(0.0));
    line.hint("").steps("Change")
}

/// The `index`th of `count` choices, which is called `name`.
pub(crate) fn choice<S: Screen>(
    ui: &Ui,
    label: &str,
    name: impl Display,
    (index, count): (usize, usize),
    set: impl Fn(usize, &mut S, &mut Context) + 'static,
) -> Node {
    stepper(ui, label, text(name, BODY, TEXT).centered()).on_input(move |screen, input, context| {
        if input != Input::Focus {
            set(input.pick(index, count), screen, context);
        }
    })
}

pub(crate) fn switch<S: Screen>(
    ui: &Ui,
    label: &str,
    is_on: bool,
    set: impl Fn(bool, &mut S, &mut Context) + 'static,
) -> Node {
    let name = if is_on { "On" } else { "Off" };
    choice(ui, label, name, (is_on.into(), 2), move |index, screen, context| {
        set(index == 1, screen, context)
    })
}

pub(crate) fn slider<S: Screen>(
    ui: &Ui,
    label: &str,
    (number, unit): (i32, &str),
    (range, step): (RangeInclusive<i32>, i32),
    set: impl Fn(i32, &mut S, &mut Context) + 'static,
) -> Node {
    let sign = if *range.start() < 0 && number > 0 { "+" } else { "" };
    labelled_slider(ui, label, (number, format!("{sign}{number}{unit}")), (range, step), set)
}

/// A slider whose number is shown as `readout`.
pub(crate) fn labelled_slider<S: Screen>(
    ui: &Ui,
    label: &str,
    (number, readout): (i32, String),
    (range, step): (RangeInclusive<i32>, i32),
    set: impl Fn(i32, &mut S, &mut Context) + 'static,
) -> Node {
    let (least, most) = range.into_inner();
    let share = move |number: i32| (number - least) as f32 / (most - least) as f32;
    let track = picture(move |canvas, area| {
        let (origin, knob) = (share(0).max(0.0), share(number));
        canvas.bar(
            Rect { y: area.center().y - 2.0, h: 4.0, ..area },
            origin.min(knob),
            origin.max(knob),
            CYAN,
        );
        canvas.fill(
            &ring::<13>(vec2(area.x + area.w * knob, area.center().y), Vec2::splat(7.0), 0.0),
            TEXT,
        );
    });
    let readout = text(readout, SMALL, TEXT).bold().right().width(66.0);
    let value = row![readout, track.sends(Input::Drag(0.0)).share(1.0)].gap(14.0);
    stepper(ui, label, value).on_input(move |screen, input, context| match input {
        Input::Step(by) => set((number + by * step).clamp(least, most), screen, context),
        Input::Drag(share) => set(
            least + (share * ((most - least) / step) as f32).round() as i32 * step,
            screen,
            context,
        ),
        _ => {}
    })
}
