//! A list of runs, each of which can be watched, raced or exported.

use macroquad::prelude::{Rect, vec2};
use pulsegrid_shared::Timestamp;
use pulsegrid_shared::protocol::Date;
use pulsegrid_shared::run::{Replay, Tally};

use crate::game::Context;
use crate::platform::calendar;
use crate::platform::input::Event;
use crate::profile::{Kind, Record, Run};
use crate::screens::dialog::Dialog;
use crate::screens::{Go, Screen, flow};
use crate::ui::theme::{BODY, CYAN, GOLD, MUTED, PADDING, SMALL, TEXT, WHITE};
use crate::ui::{Canvas, List, Style, format};

pub(super) const ROW: f32 = 60.0;

pub(in crate::screens) struct Runs {
    pub(super) rows: Vec<Record>,
    pub(in crate::screens) list: List,
}

impl Default for Runs {
    fn default() -> Self {
        Self { rows: Vec::new(), list: List::column(Rect::default(), ROW, 0) }
    }
}

impl Runs {
    pub(in crate::screens) fn set(&mut self, rows: Vec<Record>) {
        self.rows.clear();
        self.extend(rows);
    }

    pub(super) fn extend(&mut self, rows: Vec<Record>) {
        self.rows.extend(rows);
        self.list.set_length(self.rows.len());
    }

    /// `ghost` is what to call a run of this list when it is raced.
    pub(in crate::screens) fn handle(
        &mut self,
        event: &Event,
        ghost: &'static str,
        context: &Context,
    ) -> Go {
        let chosen = self.list.handle(event, context.audio());
        chosen.map_or(Go::Stay, |index| Go::Push(offer_actions(&self.rows[index], ghost)))
    }

    /// Gives what choosing does, unless the list is empty and says `if_empty`.
    pub(in crate::screens) fn draw(
        &self,
        canvas: &mut Canvas,
        area: Rect,
        if_empty: &str,
    ) -> Option<&'static str> {
        if self.rows.is_empty() {
            let area = Rect { h: 2.0 * ROW, ..area };
            canvas.panel(area);
            canvas.text(if_empty, area.center(), Style::new(BODY, MUTED).centered());
            return None;
        }
        self.list.draw_each(canvas, |canvas, index, area| {
            List::plate(canvas, area, CYAN, index == self.list.selected());
            draw_run(canvas, area, &self.rows[index]);
        });
        Some("Watch, race or export")
    }
}

pub(super) fn draw_run(canvas: &mut Canvas, area: Rect, Record { at, run, full_combo }: &Record) {
    let (top, bottom) = (area.center().y - 10.0, area.center().y + 13.0);
    let (left, right) = (area.x + 78.0, area.right() - PADDING);
    let grade = Style::new(22.0, run.grade.color()).centered();
    canvas.lettering(run.grade.name(), vec2(area.x + 40.0, area.center().y), grade);
    let used = canvas.text(
        format::Number(run.score),
        vec2(right, top),
        Style::new(BODY, WHITE).bold().right(),
    );
    canvas.text(
        &run.title,
        vec2(left, top),
        Style::new(BODY, TEXT).bold().within(right - left - used - PADDING),
    );

    let mut end =
        right - canvas.text(measure(run), vec2(right, bottom), Style::new(SMALL, MUTED).right());
    if *full_combo {
        let mark = if run.chart.is_some() { "FULL COMBO" } else { "NO MISTAKES" };
        end -= 12.0
            + canvas.text(
                mark,
                vec2(end - 12.0, bottom),
                Style::new(SMALL - 2.0, GOLD).bold().right(),
            );
    }
    let facts = format!("{} · {}", conditions(run), ago(*at, calendar::now()));
    canvas.text(&facts, vec2(left, bottom), Style::new(SMALL, MUTED).within(end - left - 12.0));
}

fn measure(run: &Run) -> String {
    match run.tally {
        Tally::Rhythm(tally) => format::percent(tally.accuracy),
        Tally::Puzzle(tally) => {
            tally.highest_level.map_or("No level".into(), |level| format!("Level {level}"))
        }
    }
}

/// `Hard · race · with pause`
fn conditions(run: &Run) -> String {
    let kind = match run.kind {
        Kind::Race => " · race",
        Kind::Daily if run.chart.is_some() => " · daily",
        _ => "",
    };
    let aid = run.aid.map(|aid| format!(" · with {aid}")).unwrap_or_default();
    format!("{}{kind}{aid}", run.label)
}

/// Recent times are relative, which is right in every time zone.
pub(super) fn ago(then: Timestamp, now: Timestamp) -> String {
    let count = |count, unit| format!("{count} {unit}{} ago", if count == 1 { "" } else { "s" });
    match now.0.saturating_sub(then.0).div_euclid(60_000) {
        -1..1 => "just now".into(),
        minutes @ 1..60 => count(minutes, "minute"),
        minutes @ 60..1440 => count(minutes / 60, "hour"),
        minutes @ 1440..43_200 => count(minutes / 1440, "day"),
        _ => Date::of(then).to_string(),
    }
}

fn offer_actions(Record { at, run, .. }: &Record, ghost: &'static str) -> Box<dyn Screen> {
    let text = format!(
        "{}\n{} · {}\n\n{} · grade {} · {}",
        run.title,
        conditions(run),
        ago(*at, calendar::now()),
        format::number(run.score),
        run.grade.name(),
        measure(run),
    );
    let with_replay = |next: fn(Replay, String) -> Box<dyn Screen>, name: String| {
        let run = run.clone();
        move |_: &mut Context| {
            let name = name.clone();
            Go::Replace(flow::with_saved_replay(run.clone(), move |replay| next(replay, name)))
        }
    };
    Dialog::new(ghost, text)
        .choice(
            "Watch",
            with_replay(|replay, title| flow::watch_titled(replay, Some(title)), run.name()),
        )
        .choice("Race ghost", with_replay(flow::race_ghost, ghost.into()))
        .choice("Export", with_replay(flow::export_replay, run.name()))
        .open()
}
