//! How the difficulty screen looks. Up and Down choose the chart, and Left and Right the button.

use pulsegrid_shared::{Millis, SongId, words};

use super::{Action, Difficulties, Purpose, Switch};
use crate::modes::rhythm::songs;
use crate::platform::input::Nav;
use crate::screens::{Context, Frame, Go, Handlers};
use crate::ui::prelude::*;

/// The first button's name as a control.
const PLAY: &str = "play";

impl Difficulties {
    pub(super) fn page(&self, ui: &Ui, context: &Context) -> Node {
        let charts = col![self.song_panel(ui), self.chart_rows(ui, context).grow()].gap(12.0);
        let top = self
            .leaderboard
            .view(if ui.is_phone() { 5 } else { 10 }, |this: &mut Self| &mut this.leaderboard)
            .grow();
        let (actions, switches) = (self.actions(context), self.switches());
        let rest =
            if ui.is_tall { col![actions, switches, top] } else { col![top, switches, actions] };
        let frame = match &self.daily {
            Some((daily, _)) if daily.remaining == Millis::ZERO => {
                Frame::new("Daily").aside(format!("{} · over, so unranked", daily.date))
            }
            Some((daily, ends)) => {
                let local = if daily.local { " · local" } else { "" };
                let left = words::length(ends.since(context.now));
                Frame::new("Daily").aside(format!("{}{local} · {left} left", daily.date))
            }
            None => Frame::new("Difficulty").aside(words::beat_fix(self.song.beat()).unwrap_or("")),
        };
        frame.around(ui.panes(0.5, charts, rest), ui, context)
    }

    fn song_panel(&self, ui: &Ui) -> Node {
        let (song, chart) = (&self.song, self.chart());
        let facts =
            words::song_facts(&song.byline, song.analysis.milli_bpm, song.analysis.duration);
        let unranked =
            song.unranked.as_ref().map(|reason| text(format!("Unranked: {reason}"), SMALL, ORANGE));
        if ui.is_short {
            // All five charts must fit under it.
            return col![text(&song.title, BODY, WHITE).bold().one_line(), unranked].gap(0.0);
        }
        let title = text(&song.title, TITLE, WHITE).bold().one_line();
        let about = col![title, text(facts, BODY, MUTED).one_line(), unranked];

        // All difficulties share one scale, so that a harder chart looks it.
        let tallest =
            self.charts.iter().flat_map(|chart| &chart.density).max().copied().unwrap_or(0);
        let graph =
            songs::density(&chart.density, tallest.into(), DIFFICULTIES[chart.difficulty.index()]);
        let art = (!ui.is_phone()).then(|| cover(&song.title).size(136.0, 84.0));
        let graph = graph.height(if ui.is_tall { 36.0 } else { 72.0 });
        panel(col![row![art, about.gap(0.0).share(1.0)].gap(16.0), graph])
    }

    /// A pointer on its way to a button crosses rows, so only a press selects one.
    fn chart_rows(&self, ui: &Ui, context: &Context) -> Node {
        let rows = self.charts.iter().enumerate().map(|(index, chart)| {
            chart
                .view(&context.profile)
                .lit(index == self.selected)
                .grow()
                .sends(Input::Choose(index))
        });
        let rows = col![rows].gap(6.0).id("charts").focus(Focus::Never).without_press();
        // Whoever chooses a chart means to play it next, and not to press a beat switch.
        let is_on_switch = Switch::ALL.iter().any(|switch| ui.is_focused(switch.names().0));
        rows.steps_by(Nav::Up, Nav::Down, "Difficulty").on_input(
            move |this: &mut Self, input, context| {
                if input == Input::Choose(this.selected) {
                    return this.act(Action::Play, context);
                }
                this.selected = input.pick(this.selected, this.charts.len());
                this.leaderboard.load(this.chart().request.leaderboard, context);
                if is_on_switch { Go::Focus(Id::of(PLAY)) } else { Go::Stay }
            },
        )
    }

    fn actions(&self, context: &Context) -> Node {
        let is_solo = self.purpose != Purpose::Race;
        let has_ghost = context.profile.best(self.chart().request.leaderboard).is_some();
        let action = |action, label, hint| {
            let color = if action == Action::Ghost && !has_ghost { DISABLED } else { CYAN };
            acting(button(label, color).hint(hint), action)
        };
        let (play, hint) = if is_solo { ("Play", "Play") } else { ("Race", "Race on this") };
        let play = action(Action::Play, play, hint).id(PLAY).preferred(true);
        let practice =
            action(Action::Practice, "Practice", "Speed, sections, loops and share codes");
        let ghost = action(Action::Ghost, "Ghost", "Race your best run");
        let scores = action(Action::Leaderboard, "Leaderboard", "All the scores");
        let bests =
            action(Action::Bests, "Bests", "Your bests on every chart that this song has had");
        if is_solo { row![play, practice, ghost, scores, bests] } else { row![play, scores] }
            .stretch()
    }

    /// A composed song has none, since its beat is read from its score and is never wrong.
    fn switches(&self) -> Option<Node> {
        let was_heard = matches!(self.song.id, SongId::File(_)) && self.song.analysis.milli_bpm > 0;
        was_heard.then(|| {
            row![Switch::ALL.map(|switch| acting(self.beat.button(switch), Action::Beat(switch)))]
                .stretch()
        })
    }
}

fn acting(button: Node, action: Action) -> Node {
    button.grow().on(move |this: &mut Difficulties, context| this.act(action, context))
}
