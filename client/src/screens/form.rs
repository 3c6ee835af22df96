//! A list of things to set or to do, worked by keys, pad or pointer.

use std::ops::RangeInclusive;

use macroquad::prelude::{Rect, Vec2, vec2};
use pulsegrid_shared::Millis;

use super::Go;
use crate::game::Context;
use crate::platform::Moment;
use crate::platform::input::{Event, Glyph, Nav, Touch};
use crate::synth::Cue;
use crate::ui::symbols::{Symbol, ring};
use crate::ui::theme::{BODY, CYAN, GREEN, LARGE, MUTED, ORANGE, PADDING, SMALL, TEXT, WHITE};
use crate::ui::{Canvas, List, Page, Style};

const ROW_HEIGHT: f32 = 44.0;
/// The width of the arrows that step a value.
const ARROW: f32 = 44.0;
/// The room at the left of a slider for its number.
const READOUT: f32 = 84.0;
/// Steps this close together are a held key, and after this many of them each goes five times as far.
const HURRY: (Millis, u32) = (Millis(120), 12);

enum Value {
    /// With a remark at its right.
    Button(String),
    Choice {
        text: String,
        index: i32,
        count: i32,
    },
    Slider {
        text: String,
        number: i32,
        range: RangeInclusive<i32>,
        step: i32,
    },
    /// Pressing it gives 0, and its plus gives 1.
    Caps(Vec<Glyph>),
}

type Response<S> = Box<dyn Fn(i32, &mut S, &mut Context) -> Go>;

/// One row. Lines are made afresh from the state `S` whenever they are needed.
pub(super) struct Line<S> {
    label: &'static str,
    help: &'static str,
    value: Value,
    response: Response<S>,
}

impl<S> Line<S> {
    pub(super) fn button(
        label: &'static str,
        remark: impl Into<String>,
        press: impl Fn(&mut S, &mut Context) -> Go + 'static,
    ) -> Self {
        let response =
            Box::new(move |_, state: &mut S, context: &mut Context| press(state, context));
        Self { label, help: "", value: Value::Button(remark.into()), response }
    }

    /// The `index`th of `count` choices, which is called `text`.
    pub(super) fn choice(
        label: &'static str,
        text: impl Into<String>,
        (index, count): (usize, usize),
        set: impl Fn(usize, &mut S, &mut Context) + 'static,
    ) -> Self {
        let value = Value::Choice { text: text.into(), index: index as i32, count: count as i32 };
        Self::setting(label, value, move |index, state, context| {
            set(index as usize, state, context)
        })
    }

    pub(super) fn switch(
        label: &'static str,
        on: bool,
        set: impl Fn(bool, &mut Context) + 'static,
    ) -> Self {
        let text = if on { "On" } else { "Off" };
        Self::choice(label, text, (on.into(), 2), move |index, _, context| set(index == 1, context))
    }

    pub(super) fn slider(
        label: &'static str,
        (number, unit): (i32, &str),
        (range, step): (RangeInclusive<i32>, i32),
        set: impl Fn(i32, &mut S, &mut Context) + 'static,
    ) -> Self {
        let sign = if *range.start() < 0 && number > 0 { "+" } else { "" };
        let text = format!("{sign}{number}{unit}");
        Self::setting(label, Value::Slider { text, number, range, step }, set)
    }

    /// `bind` is told whether a control is to be added to those that it has.
    pub(super) fn caps(
        label: &'static str,
        caps: Vec<Glyph>,
        bind: impl Fn(bool) -> Go + 'static,
    ) -> Self {
        let response = Box::new(move |plus, _: &mut S, _: &mut Context| bind(plus == 1));
        Self { label, help: "", value: Value::Caps(caps), response }
    }

    pub(super) fn help(self, help: &'static str) -> Self {
        Self { help, ..self }
    }

    /// Acts on the number that [`Form::handle`] gave.
    pub(super) fn respond(&self, number: i32, state: &mut S, context: &mut Context) -> Go {
        (self.response)(number, state, context)
    }

    fn setting(
        label: &'static str,
        value: Value,
        set: impl Fn(i32, &mut S, &mut Context) + 'static,
    ) -> Self {
        let response = Box::new(move |number, state: &mut S, context: &mut Context| {
            set(number, state, context);
            Go::Stay
        });
        Self { label, help: "", value, response }
    }
}

/// The places within one row.
struct Parts {
    less: Rect,
    middle: Rect,
    track: Rect,
    more: Rect,
}

impl Parts {
    fn of(row: Rect) -> Self {
        let start = row.x + row.w * 0.36;
        let less = Rect { x: start, w: ARROW, ..row };
        let more = Rect { x: row.right() - ARROW - 6.0, ..less };
        let middle = Rect { x: less.right(), w: more.x - less.right(), ..row };
        let track = Rect { x: middle.x + READOUT, w: middle.w - READOUT - 6.0, ..row };
        Self { less, middle, track, more }
    }
}

pub(super) struct Form {
    list: List,
    /// The track of the slider that is being dragged.
    dragging: Option<Rect>,
    /// When the last step was, and how many came quickly before it.
    stepped: (Moment, u32),
}

impl Form {
    /// It will always be given as many lines as these.
    pub(super) fn new<S>(lines: &[Line<S>]) -> Self {
        let list = List::column(Rect::default(), ROW_HEIGHT, lines.len());
        Self { list, dragging: None, stepped: (Moment::default(), 0) }
    }

    pub(super) fn place(&mut self, area: Rect, page: &Page) {
        self.list.place_rows(area, page.target(ROW_HEIGHT));
    }

    /// What the selected line is for.
    pub(super) fn help<S>(&self, lines: &[Line<S>]) -> &'static str {
        lines.get(self.list.selected()).map_or("", |line| line.help)
    }

    /// Gives the line that was changed or pressed, and the number to respond with.
    pub(super) fn handle<'a, S>(
        &mut self,
        event: &Event,
        lines: &'a [Line<S>],
        context: &Context,
    ) -> Option<(&'a Line<S>, i32)> {
        if matches!(event, Event::Pointer(Touch::Release, _)) {
            self.dragging = None;
        }
        // A finger that goes across a slider's track works it as a mouse would.
        if let Event::Swipe { from, to, by } = *event
            && by.x != 0.0
        {
            let (index, row) = self.list.rows().find(|(_, row)| row.contains(from))?;
            let (line, track) = (lines.get(index)?, Parts::of(row).track);
            let Value::Slider { range, step, .. } = &line.value else { return None };
            self.list.select(index);
            return (from.x > track.x - READOUT)
                .then(|| (line, number_at(to.x, track, range, *step)));
        }
        let pressed = self.dragging.is_none() && self.list.handle(event, context.audio()).is_some();
        let line = lines.get(self.list.selected())?;
        let parts =
            Parts::of(self.list.rows().find(|(index, _)| *index == self.list.selected())?.1);
        let side = match *event {
            Event::Nav(Nav::Left) => -1,
            Event::Nav(Nav::Right) => 1,
            Event::Pointer(_, at) if pressed && parts.less.contains(at) => -1,
            Event::Pointer(_, at) if pressed && parts.more.contains(at) => 1,
            Event::Pointer(_, at) if pressed && parts.track.contains(at) => {
                self.dragging = matches!(line.value, Value::Slider { .. }).then_some(parts.track);
                0
            }
            _ => 0,
        };
        if side != 0 && !pressed && !matches!(line.value, Value::Button(_)) {
            context.audio().cue(Cue::Move);
        }
        let number = match (&line.value, self.dragging, event) {
            (Value::Slider { range, step, .. }, Some(track), Event::Pointer(_, at)) => {
                number_at(at.x, track, range, *step)
            }
            (Value::Slider { number, range, step, .. }, ..) if side != 0 => {
                (number + side * step * self.hurry(context.now)).clamp(*range.start(), *range.end())
            }
            (Value::Choice { index, count, .. }, ..) if pressed || side != 0 => {
                (index + if side < 0 { -1 } else { 1 }).rem_euclid(*count)
            }
            (Value::Caps(_), ..) if pressed || side > 0 => side.max(0),
            (Value::Button(_), ..) if pressed => 0,
            _ => return None,
        };
        Some((line, number))
    }

    pub(super) fn draw<S>(&self, canvas: &mut Canvas, lines: &[Line<S>]) {
        self.list.draw_each(canvas, |canvas, index, area| {
            if let Some(line) = lines.get(index) {
                draw_line(canvas, line, area, index == self.list.selected());
            }
        });
    }

    /// What the controls do on the selected line.
    pub(super) fn hint<S>(&self, lines: &[Line<S>]) -> (Nav, &'static str) {
        match lines.get(self.list.selected()).map(|line| &line.value) {
            Some(Value::Choice { .. } | Value::Slider { .. }) => (Nav::Right, "Change"),
            Some(Value::Caps(_)) => (Nav::Confirm, "Rebind"),
            _ => (Nav::Confirm, "Choose"),
        }
    }

    fn hurry(&mut self, now: Moment) -> i32 {
        let quick = if now < self.stepped.0 + HURRY.0 { self.stepped.1 + 1 } else { 0 };
        self.stepped = (now, quick);
        if quick > HURRY.1 { 5 } else { 1 }
    }
}

fn number_at(x: f32, track: Rect, range: &RangeInclusive<i32>, step: i32) -> i32 {
    let span = (range.end() - range.start()) as f32;
    let steps = ((x - track.x) / track.w).clamp(0.0, 1.0) * span / step as f32;
    range.start() + steps.round() as i32 * step
}

fn draw_line<S>(canvas: &mut Canvas, line: &Line<S>, area: Rect, selected: bool) {
    let (parts, y) = (Parts::of(area), area.center().y);
    let (ink, accent) = if selected { (WHITE, CYAN) } else { (TEXT, MUTED) };
    let is_button = matches!(line.value, Value::Button(_));
    List::plate(canvas, area, if is_button { GREEN } else { CYAN }, selected);
    let size = if area.h > ROW_HEIGHT { LARGE } else { BODY };
    let width = canvas.text(line.label, vec2(area.x + PADDING, y), Style::new(size, ink).bold());
    if matches!(line.value, Value::Choice { .. } | Value::Slider { .. }) {
        for (arrow, toward) in [(parts.less, Vec2::NEG_X), (parts.more, Vec2::X)] {
            canvas.symbol(Symbol::Chevron(toward), arrow.center(), Vec2::splat(8.0), accent);
        }
    }
    match &line.value {
        Value::Button(remark) => {
            let style = Style::new(SMALL, accent).right().within(area.w - width - 3.0 * PADDING);
            canvas.text(remark, vec2(area.right() - PADDING, y), style);
        }
        Value::Choice { text, .. } => {
            let style = Style::new(BODY, ink).centered().within(parts.middle.w);
            canvas.text(text, parts.middle.center(), style);
        }
        Value::Slider { text, number, range, .. } => {
            canvas.text(text, vec2(parts.track.x - 14.0, y), Style::new(SMALL, ink).bold().right());
            let share = |n: i32| (n - range.start()) as f32 / (range.end() - range.start()) as f32;
            let (origin, knob) = (share(0).max(0.0), share(*number));
            let bar = Rect { y: y - 2.0, h: 4.0, ..parts.track };
            canvas.bar(bar, origin.min(knob), origin.max(knob), CYAN);
            canvas.fill(&ring::<13>(vec2(bar.x + bar.w * knob, y), Vec2::splat(7.0), 0.0), ink);
        }
        Value::Caps(caps) => {
            let mut at = vec2(parts.middle.x, y);
            for &glyph in caps {
                at.x += canvas.cap(glyph, at) + 8.0;
            }
            if caps.is_empty() {
                canvas.text("None", at, Style::new(SMALL, ORANGE));
            }
            canvas.text('+', parts.more.center(), Style::new(BODY, accent).bold().centered());
        }
    }
}
