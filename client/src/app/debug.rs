//! The side panel of timing and connection facts.

use std::fmt::Display;

use crate::platform::audio::Opened;
use crate::screens::Context;
use crate::ui::prelude::*;

const WIDTH: f32 = 330.0;
const TYPE: f32 = 13.0;
const LINE: f32 = 18.0;
/// The graph's top, in milliseconds: a frame at 30 a second.
const SLOW_FRAME: f32 = 33.4;

pub(super) fn draw(canvas: &mut Canvas, context: &Context) {
    let (debug, page) = (&context.debug, context.page);
    if !debug.is_open {
        return;
    }
    let area =
        Rect::new(page.size.x - WIDTH, if page.is_tall { 320.0 } else { 110.0 }, WIDTH, 440.0);
    canvas.card(area, NIGHT.fade(0.92), VIOLET);
    let mut rows = Rows { canvas, at: area.point() + vec2(14.0, 18.0) };
    let slowest = debug.frames.into_iter().fold(0.0, f32::max);
    let speed = format_args!("{:.0} a second, worst {slowest:.1} ms", debug.frames_a_second());
    rows.add("Frames", speed);
    draw_graph(&debug.frames, &mut rows);
    draw_devices(&mut rows, context);
    debug.run.iter().for_each(|(name, value)| rows.add(name, value));
    let hits = |out: &mut std::fmt::Formatter| {
        debug.hits.iter().try_for_each(|error| write!(out, "{:+} ", error.0))
    };
    rows.add("Last hits", std::fmt::from_fn(hits));
    match context.connection.round_trip() {
        Some(time) => rows.add("Round trip", format_args!("{} ms", time.0)),
        None => rows.add("Round trip", "not measured"),
    }
    let errors = [debug.last_error.as_deref(), context.connection.last_error()];
    let errors = errors.into_iter().flatten().collect::<Vec<_>>().join("\n");
    rows.add("Last error", if errors.is_empty() { "none" } else { "" });
    let rest = Rect::new(rows.at.x, rows.at.y - 8.0, WIDTH - 28.0, area.bottom() - rows.at.y);
    canvas.paragraph(&errors, rest, Style::new(TYPE, ORANGE));
}

fn draw_graph(frames: &[f32], rows: &mut Rows) {
    let graph = Rect::new(rows.at.x, rows.at.y - 4.0, WIDTH - 28.0, 44.0);
    let step = graph.w / frames.len() as f32;
    rows.canvas.rect(graph, VIOLET.fade(0.14));
    for (index, millis) in frames.iter().copied().enumerate() {
        let height = graph.h * (millis / SLOW_FRAME).min(1.0);
        let color: Color = if millis > SLOW_FRAME { RED } else { GREEN.fade(0.8) };
        let x = graph.x + step * index as f32;
        rows.canvas.rect(Rect::new(x, graph.bottom() - height, step, height), color);
    }
    rows.canvas.rect(Rect { y: graph.center().y, h: 1.0, ..graph }, CYAN.fade(0.5));
    rows.at.y += graph.h + 14.0;
}

fn draw_devices(rows: &mut Rows, context: &Context) {
    let (health, timing) = (context.audio().health(), &context.settings().timing);
    match context.audio().opened() {
        Some(Opened { device, sample_rate }) => {
            rows.add("Output", device.name);
            rows.add("Buffer", format_args!("{} frames at {sample_rate} Hz", health.buffer_frames));
            rows.add("Latency", format_args!("{:.1} ms", health.latency_millis));
        }
        None => rows.add("Output", "none: timed by the system clock"),
    }
    rows.add("Clock drift", format_args!("{:+.1} ms, {} gaps", context.debug.drift, health.gaps));
    let [audio, visual] = [timing.audio, timing.visual].map(|offset| offset.get().0);
    rows.add("Offsets", format_args!("audio {audio:+}, visual {visual:+} ms"));
    rows.add("Keys", context.controls.key_source.unwrap_or("frame time (less exact)"));
    rows.add("Pads", context.controls.pads);
    rows.at.y += LINE / 2.0;
}

struct Rows<'a> {
    canvas: &'a mut Canvas,
    at: Vec2,
}

impl Rows<'_> {
    fn add(&mut self, name: &str, value: impl Display) {
        self.canvas.text(name, self.at, Style::new(TYPE, MUTED));
        let style = Style::new(TYPE, TEXT).cut_at(WIDTH - 110.0);
        self.canvas.text(value, self.at + vec2(82.0, 0.0), style);
        self.at.y += LINE;
    }
}
