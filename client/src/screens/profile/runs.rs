//! A list of runs, each of which can be watched, raced or exported.

use pulsegrid_shared::protocol::Date;
use pulsegrid_shared::run::Replay;
use pulsegrid_shared::{Timestamp, words};

use crate::platform::calendar;
use crate::screens::dialog::Dialog;
use crate::screens::{Context, Go, Handlers, Screen, flow};
use crate::services::profile::{Grade, Kind, Record, Run};
use crate::ui::prelude::*;

impl Grade {
    pub(crate) fn color(self) -> Color {
        [ORANGE, BLUE, CYAN, GREEN, GOLD, GOLD][self as usize]
    }
}

/// Runs, of which one is selected.
#[derive(Default)]
pub(crate) struct Runs {
    pub(crate) rows: Vec<Record>,
    pub(super) selected: usize,
}

impl Runs {
    /// `ghost` is what to call one of them when it is raced, and `find` gives this list again, from
    /// its screen.
    pub(crate) fn view<S: Screen>(
        &self,
        [ghost, if_empty]: [&'static str; 2],
        find: fn(&mut S) -> &mut Self,
        ui: &Ui,
        context: &Context,
    ) -> Node {
        let Some(last) = self.rows.len().checked_sub(1) else { return col![message(if_empty)] };
        let rows = Rows {
            count: last + 1,
            selected: self.selected.min(last),
            height: 60.0,
            ..Rows::default()
        };
        let list = ui.list(ghost, rows, &|index| {
            line(&self.rows[index], context).pad(PADDING, 0.0).plate(CYAN)
        });
        list.hint("Watch, race or export").on_input(move |screen, input, _| {
            let runs = find(screen);
            runs.selected = input.pick(rows.selected, rows.count);
            let chosen = runs.rows.get(runs.selected).filter(|_| matches!(input, Input::Choose(_)));
            chosen.map_or(Go::Stay, |record| Go::Push(offer_actions(record, ghost)))
        })
    }
}

pub(super) fn line(Record { at, run, full_combo }: &Record, context: &Context) -> Node {
    let mark = full_combo.then(|| {
        text(context.mode(run.tally.mode()).clean_mark(&run.tally), TINY, GOLD).bold().rigid()
    });
    let facts = text(format!("{} · {}", conditions(run), ago(*at, calendar::now())), SMALL, MUTED)
        .one_line();
    let about = col![
        row![
            text(&run.title, BODY, TEXT).bold().one_line().share(1.0),
            text(words::number(run.score), BODY, WHITE).bold()
        ],
        row![facts.share(1.0), mark, text(run.tally.headline(), SMALL, MUTED).rigid()],
    ];
    row![
        lettering(run.grade.name(), 22.0, run.grade.color()).centered().width(40.0),
        about.gap(0.0).share(1.0)
    ]
    .gap(16.0)
}

/// `Hard · race · with pause`
fn conditions(run: &Run) -> String {
    let kind = match run.kind {
        Kind::Race => " · race",
        Kind::Daily if run.tally.mode().has_song() => " · daily",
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
        words::number(run.score),
        run.grade.name(),
        run.tally.headline(),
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
