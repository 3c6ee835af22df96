//! The side panel of timing and connection facts.

use std::fmt::Display;

use arrayvec::ArrayVec;
use macroquad::prelude::{Color, Rect, Vec2, vec2};
use pulsegrid_shared::rhythm::{self, Note};
use pulsegrid_shared::run::{Content, Course, Judgment};
use pulsegrid_shared::{CourseId, Millis, Seed, SongId};

use super::Context;
use crate::platform::audio::Opened;
use crate::song::Song;
use crate::ui::theme::{CYAN, GREEN, MUTED, NIGHT, ORANGE, RED, TEXT, Tint, VIOLET};
use crate::ui::{Canvas, Style};

const FRAMES: usize = 120;
const ERRORS: usize = 8;
const WIDTH: f32 = 330.0;
const TYPE: f32 = 13.0;
const LINE: f32 = 18.0;
/// The graph's top, in milliseconds: a frame at 30 a second.
const SLOW_FRAME: f32 = 33.4;

/// What is known of the present run, or of the last.
struct RunFacts {
    course: CourseId,
    /// The song, the chart's seed, and its counts of notes and of holds.
    chart: Option<(SongId, Seed, usize, usize)>,
    milli_bpm: Option<u32>,
    errors: ArrayVec<Millis, ERRORS>,
}

pub(crate) struct DebugPanel {
    pub(crate) is_open: bool,
    /// How far the sound device has fallen behind the system's clock in this run, in milliseconds.
    pub(crate) drift: f32,
    /// In milliseconds, oldest first.
    frames: [f32; FRAMES],
    run: Option<RunFacts>,
    last_error: Option<String>,
}

impl DebugPanel {
    pub(super) fn new() -> Self {
        Self { is_open: false, drift: 0.0, frames: [0.0; FRAMES], run: None, last_error: None }
    }

    pub(crate) fn add_frame(&mut self, seconds: f32) {
        self.frames.rotate_left(1);
        self.frames[FRAMES - 1] = seconds * 1000.0;
    }

    pub(crate) fn frames_a_second(&self) -> f32 {
        1000.0 * FRAMES as f32 / self.frames.iter().sum::<f32>().max(1.0)
    }

    pub(crate) fn begin_run(&mut self, course: &Course, song: Option<&Song>) {
        let chart = match course.content() {
            Content::Rhythm(chart) => {
                let holds = chart.notes().iter().filter(|note| Note::is_hold(note)).count();
                Some((chart.song(), chart.seed(), chart.notes().len(), holds))
            }
            Content::Puzzle(_) => None,
        };
        let milli_bpm = song.map(|song| song.analysis.milli_bpm);
        self.run =
            Some(RunFacts { course: course.id(), chart, milli_bpm, errors: ArrayVec::new() });
    }

    pub(crate) fn add_judgment(&mut self, judgment: Judgment) {
        if let (Some(run), Judgment::Rhythm(rhythm::Judgment::Hit { error, .. })) =
            (&mut self.run, judgment)
        {
            run.errors.truncate(ERRORS - 1);
            run.errors.insert(0, error);
        }
    }

    pub(super) fn add_error(&mut self, error: &str) {
        self.last_error = Some(error.into());
    }

    pub(super) fn draw(&self, canvas: &mut Canvas, context: &Context) {
        if !self.is_open {
            return;
        }
        let bounds = canvas.bounds();
        let area = Rect::new(bounds.right() - WIDTH, bounds.y + 110.0, WIDTH, 440.0);
        canvas.rect(area, NIGHT.fade(0.92));
        canvas.rect(Rect { w: 2.0, ..area }, VIOLET);
        let mut rows = Rows { canvas, at: area.point() + vec2(14.0, 18.0) };
        let slowest = self.frames.into_iter().fold(0.0, f32::max);
        rows.add(
            "Frames",
            format_args!("{:.0} a second, worst {slowest:.1} ms", self.frames_a_second()),
        );
        self.draw_graph(&mut rows);
        self.draw_devices(&mut rows, context);
        if let Some(run) = &self.run {
            run.draw(&mut rows);
        }
        match context.connection.round_trip() {
            Some(time) => rows.add("Round trip", format_args!("{} ms", time.0)),
            None => rows.add("Round trip", "not measured"),
        }
        let errors = [self.last_error.as_deref(), context.connection.last_error()];
        let errors = errors.into_iter().flatten().collect::<Vec<_>>().join("\n");
        rows.add("Last error", if errors.is_empty() { "none" } else { "" });
        let rest = Rect::new(rows.at.x, rows.at.y - 8.0, WIDTH - 28.0, area.bottom() - rows.at.y);
        canvas.paragraph(&errors, rest, Style::new(TYPE, ORANGE));
    }

    fn draw_graph(&self, rows: &mut Rows) {
        let graph = Rect::new(rows.at.x, rows.at.y - 4.0, WIDTH - 28.0, 44.0);
        let step = graph.w / FRAMES as f32;
        rows.canvas.rect(graph, VIOLET.fade(0.14));
        for (index, millis) in self.frames.into_iter().enumerate() {
            let height = graph.h * (millis / SLOW_FRAME).min(1.0);
            let color: Color = if millis > SLOW_FRAME { RED } else { GREEN.fade(0.8) };
            let x = graph.x + step * index as f32;
            rows.canvas.rect(Rect::new(x, graph.bottom() - height, step, height), color);
        }
        rows.canvas.rect(Rect { y: graph.center().y, h: 1.0, ..graph }, CYAN.fade(0.5));
        rows.at.y += graph.h + 14.0;
    }

    fn draw_devices(&self, rows: &mut Rows, context: &Context) {
        let (health, timing) = (context.audio().health(), &context.settings().timing);
        match context.audio().opened() {
            Some(Opened { device, sample_rate }) => {
                rows.add("Output", device.name);
                rows.add(
                    "Buffer",
                    format_args!("{} frames at {sample_rate} Hz", health.buffer_frames),
                );
                rows.add("Latency", format_args!("{:.1} ms", health.latency_millis));
            }
            None => rows.add("Output", "none: timed by the system clock"),
        }
        rows.add("Clock drift", format_args!("{:+.1} ms, {} gaps", self.drift, health.gaps));
        let [audio, visual] = [timing.audio, timing.visual].map(|offset| offset.get().0);
        rows.add("Offsets", format_args!("audio {audio:+}, visual {visual:+} ms"));
        rows.add("Keys", context.controls.key_source.unwrap_or("frame time (less exact)"));
        rows.add("Pads", context.controls.pads);
        rows.at.y += LINE / 2.0;
    }
}

impl RunFacts {
    fn draw(&self, rows: &mut Rows) {
        rows.add("Course", self.course);
        if let Some((song, seed, notes, holds)) = self.chart {
            rows.add("Song", song);
            rows.add("Seed", seed);
            rows.add("Notes", format_args!("{notes}, of which {holds} holds"));
            let errors = |out: &mut std::fmt::Formatter| {
                self.errors.iter().try_for_each(|error| write!(out, "{:+} ", error.0))
            };
            rows.add("Last hits", std::fmt::from_fn(errors));
        }
        if let Some(milli_bpm) = self.milli_bpm {
            rows.add("Tempo", format_args!("{:.2} BPM", milli_bpm as f32 / 1000.0));
        }
        rows.at.y += LINE / 2.0;
    }
}

struct Rows<'a> {
    canvas: &'a mut Canvas,
    at: Vec2,
}

impl Rows<'_> {
    fn add(&mut self, name: &str, value: impl Display) {
        self.canvas.text(name, self.at, Style::new(TYPE, MUTED));
        self.canvas.text(
            value,
            self.at + vec2(82.0, 0.0),
            Style::new(TYPE, TEXT).within(WIDTH - 110.0),
        );
        self.at.y += LINE;
    }
}
