//! How the difficulty screen looks. Up and Down choose the chart, and Left and Right the button.

use pulsegrid_shared::rhythm::{Demand, Rating};
use pulsegrid_shared::{Millis, Seed, SongId, words};

use super::{Action, Change, Difficulties, Purpose, Switch};
use crate::modes::rhythm::charts::DEMAND_COLORS;
use crate::modes::rhythm::songs;
use crate::platform::input::Nav;
use crate::screens::dialog::Dialog;
use crate::screens::{Context, Frame, Go, Handlers, Screen};
use crate::services::song::Song;
use crate::ui::prelude::*;

/// The first button's name as a control.
const PLAY: &str = "play";

impl Difficulties {
    pub(super) fn page(&self, ui: &Ui, context: &Context) -> Node {
        let charts =
            col![self.song_panel(ui, context), self.chart_rows(ui, context).grow()].gap(12.0);
        let (actions, switches) = (self.actions(context), self.switches());
        let setup = self.wanted.buttons(ui, self.daily.is_some(), self.chart().is_by_person());
        let count = self.song.imports.skipped.len() as u32;
        let skipped = (count > 0).then(|| {
            let label = format!("{} skipped", words::count(count, "chart"));
            acting(button(label, ORANGE).hint("See why"), Action::Skipped)
        });
        let switches = (switches.is_some() || count > 0)
            .then(|| row![switches.map(|it| it.share(4.0)), skipped].stretch());
        let rows = match (ui.is_phone(), &switches) {
            (true, Some(_)) => 1,
            (true, None) => 3,
            (false, _) => 8,
        };
        let top = self.leaderboard.view(rows, |this: &mut Self| &mut this.leaderboard).grow();
        let rest = if ui.is_tall {
            // A phone has no room for both a long list of charts and the leaderboard.
            col![
                actions,
                setup,
                self.chart_actions(),
                switches,
                (!ui.is_phone() || !self.has_peoples_charts()).then_some(top)
            ]
        } else {
            col![top, switches, self.chart_actions(), setup, actions]
        };
        let frame = match &self.daily {
            Some((daily, _)) if daily.remaining == Millis::ZERO => {
                Frame::new("Daily").aside(format!("{} · over, so unranked", daily.date))
            }
            Some((daily, ends)) => {
                let local = if daily.local { " · local" } else { "" };
                let left = words::length(ends.since(context.now));
                Frame::new("Daily").aside(format!("{}{local} · {left} left", daily.date))
            }
            None => {
                let seed = (self.shown.seed != Seed(0))
                    .then(|| format!("rerolled, seed {}", self.shown.seed));
                Frame::new("Difficulty")
                    .aside(words::line([words::beat_fix(self.song.beat()).map(Into::into), seed]))
            }
        };
        frame.around(ui.panes(0.5, charts, rest), ui, context)
    }

    fn song_panel(&self, ui: &Ui, context: &Context) -> Node {
        let (song, chart) = (&self.song, self.chart());
        let rate = self.shown.modifiers.rate();
        let milli_bpm = song.analysis.milli_bpm * u32::from(rate.percent()) / 100;
        let facts =
            words::song_facts(&song.byline, milli_bpm, rate.to_real_time(song.analysis.duration));
        let remarks = (!song.imports.charts.is_empty())
            .then(|| text(chart.remarks.as_deref().unwrap_or(" "), SMALL, GOLD).one_line());
        let unranked =
            song.unranked.as_ref().map(|reason| text(format!("Unranked: {reason}"), SMALL, ORANGE));
        let is_cut_short = song.analysis.is_cut_short;
        let cut_short =
            is_cut_short.then(|| text(words::sentence(words::CUT_SHORT), SMALL, ORANGE).one_line());
        if ui.is_short {
            let title = text(&song.title, BODY, WHITE).bold().one_line();
            return col![title, unranked.or(cut_short), demands(chart.rating), remarks].gap(0.0);
        }
        let title = text(&song.title, TITLE, WHITE).bold().one_line();
        let about = col![title, text(facts, BODY, MUTED).one_line(), unranked, cut_short];

        // All difficulties share one scale, so that a harder chart looks it.
        let tallest =
            self.charts.iter().flat_map(|chart| &chart.density).max().copied().unwrap_or(0);
        let graph = songs::density(&chart.density, tallest.into(), chart.color());
        let art = (!ui.is_phone()).then(|| {
            cover(&song.title, context.art.get(song.imports.art.as_deref())).size(136.0, 84.0)
        });
        let graph = graph.height(if ui.is_tall { 28.0 } else { 40.0 });
        panel(
            col![
                row![art, about.gap(0.0).share(1.0)].gap(16.0),
                graph,
                demands(chart.rating),
                remarks
            ]
            .gap(6.0),
        )
    }

    /// A pointer on its way to a button crosses rows, so only a press selects one.
    fn chart_rows(&self, ui: &Ui, context: &Context) -> Node {
        let (count, selected) = (self.charts.len(), self.selected);
        let height = if ui.is_phone() { 0.0 } else { 56.0 };
        let rows = Rows { count, selected, height, takes_two_presses: true, ..Rows::default() };
        let row = |index: usize| {
            self.charts[index]
                .view(&context.profile, self.has_peoples_charts())
                .lit(index == selected)
        };
        let rows = ui.list("charts", rows, &row).focus(Focus::Never);
        // Whoever chooses a chart means to play it next, and not to press a beat switch.
        let is_on_switch = Switch::ALL.iter().any(|switch| ui.is_focused(switch.names().0));
        rows.steps_by(Nav::Up, Nav::Down, "Difficulty").on_input(
            move |this: &mut Self, input, context| {
                if matches!(input, Input::Choose(_)) {
                    return this.act(Action::Play, context);
                }
                this.selected = input.pick(this.selected, this.charts.len());
                this.leaderboard.load(this.chart().request.leaderboard, context);
                if is_on_switch { Go::Focus(Id::of(PLAY)) } else { Go::Stay }
            },
        )
    }

    fn actions(&self, context: &Context) -> Node {
        let is_solo = !self.purpose.is_for_others();
        let has_ghost = context.profile.best(self.chart().request.leaderboard).is_some();
        let action = |action, label, hint| {
            let color = if action == Action::Ghost && !has_ghost { DISABLED } else { CYAN };
            acting(button(label, color).hint(hint), action)
        };
        let (play, hint) = match self.purpose {
            Purpose::Race => ("Race", "Race on this"),
            Purpose::Event => ("Add", "Add to the event"),
            _ => ("Play", "Play"),
        };
        let play = action(Action::Play, play, hint).id(PLAY).preferred(true);
        let practice = action(Action::Practice, "Practice", "Slow down or loop a passage");
        let ghost = action(Action::Ghost, "Ghost", "Race your best run");
        let scores = action(Action::Leaderboard, "Leaderboard", "All the scores");
        let bests =
            action(Action::Bests, "Bests", "Your bests on every chart that this song has had");
        if is_solo { row![play, practice, ghost, scores, bests] } else { row![play, scores] }
            .stretch()
    }

    fn has_peoples_charts(&self) -> bool {
        self.charts[0].is_by_person()
    }

    fn chart_actions(&self) -> Option<Node> {
        let is_generated = !self.chart().is_by_person();
        let changing = |label, color, hint, change| {
            acting(button(label, color).hint(hint), Action::Change(change))
        };
        self.is_solo_song().then(|| {
            row![
                acting(
                    button("Edit", CYAN).hint("Fix this chart, or write your own (E)"),
                    Action::Edit
                ),
                acting(button("Share", CYAN).hint("A link to this chart"), Action::Share),
                is_generated.then(|| changing(
                    "Reroll",
                    CYAN,
                    "The same rhythm on other lanes (R)",
                    Change::Reroll
                )),
                is_generated.then(|| changing(
                    "Standard",
                    if self.wanted.seed == Seed(0) { DISABLED } else { GOLD },
                    "The lanes that everyone has",
                    Change::Standard
                )),
            ]
            .stretch()
        })
    }

    /// A composed song has none, since its beat is read from its score and is never wrong. Nor has a
    /// person's chart, which no correction changes.
    fn switches(&self) -> Option<Node> {
        let was_heard = matches!(self.song.id, SongId::File(_)) && self.song.analysis.milli_bpm > 0;
        let was_heard = was_heard && !self.chart().is_by_person();
        was_heard.then(|| {
            row![Switch::ALL.map(|switch| acting(
                self.metronome.button(switch, self.wanted.beat),
                Action::Beat(switch)
            ))]
            .stretch()
        })
    }
}

fn acting(button: Node, action: Action) -> Node {
    button.grow().on(move |this: &mut Difficulties, context| this.act(action, context))
}

/// What makes a chart hard: a bar in which each demand has its share, over their names.
fn demands(rating: Rating) -> Node {
    let parts = Demand::ALL.into_iter().zip(DEMAND_COLORS);
    let present = parts.clone().filter(|&(demand, _)| rating.part(demand) > 0);
    let shares = present.map(|(demand, color)| {
        bar(1.0, 4.0, color).share(rating.part(demand).into()).min_width(0.0)
    });
    let names = parts.map(|(demand, color)| {
        text(format!("{} {}", demand.name(), words::tenths(rating.part(demand))), TINY, color)
            .rigid()
    });
    col![row![shares].gap(2.0), row![names].spread()].gap(3.0)
}

/// Says why some of a song's charts cannot be played here.
pub(super) fn skipped_charts(song: &Song) -> Box<dyn Screen> {
    let lines =
        song.imports.skipped.iter().map(|chart| format!("{}: {}.", chart.name, chart.reason));
    Dialog::new("Skipped", lines.collect::<Vec<_>>().join("\n")).choice("Back", |_| Go::Back).open()
}
