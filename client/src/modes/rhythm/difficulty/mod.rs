//! Choosing one of a song's five charts, beside its leaderboard, and what to do with it.

mod beat;
mod bests;
mod fixtures;
mod row;
#[cfg(all(test, feature = "embedded-server"))]
mod tests;
mod view;

use std::sync::Arc;

use beat::{BeatSwitches, Switch};
pub(super) use fixtures::FIXTURES;
use pulsegrid_shared::Millis;
use pulsegrid_shared::protocol::{CourseSummary, Daily};
pub(super) use row::ChartRow;

use super::loading::{self, Purpose};
use super::practice;
use crate::platform::Moment;
use crate::platform::task::Task;
use crate::screens::leaderboard::{self, LeaderboardPanel};
use crate::screens::{Context, Go, Screen, flow};
use crate::services::online::Failure;
use crate::services::song::Song;
use crate::ui::{Node, Ui};

/// What a button does with the selected chart.
#[derive(Clone, Copy, PartialEq)]
enum Action {
    Play,
    Practice,
    Ghost,
    Bests,
    Leaderboard,
    Beat(Switch),
}

struct Difficulties {
    song: Arc<Song>,
    charts: Vec<ChartRow>,
    purpose: Purpose,
    /// The daily that this is, and when it ends.
    daily: Option<(Daily, Moment)>,
    selected: usize,
    beat: BeatSwitches,
    /// What was pressed while the song was being charted on another beat.
    postponed: Option<Action>,
    leaderboard: LeaderboardPanel,
    /// The server's own charts. Its generator may be another version, and then so are their ids.
    served: Task<Result<Vec<CourseSummary>, Failure>>,
    was_online: bool,
}

/// `charts` is not empty.
pub(super) fn open(
    song: Arc<Song>,
    charts: Vec<ChartRow>,
    purpose: Purpose,
    daily: Option<(Daily, Moment)>,
    context: &Context,
) -> Box<dyn Screen> {
    Box::new(build(song, charts, purpose, daily, context))
}

fn build(
    song: Arc<Song>,
    charts: Vec<ChartRow>,
    purpose: Purpose,
    daily: Option<(Daily, Moment)>,
    context: &Context,
) -> Difficulties {
    tracing::info!("charted {}", song.title);
    let selected = charts.partition_point(|chart| chart.difficulty < context.profile.difficulty);
    let mut screen = Difficulties {
        beat: BeatSwitches::new(&song),
        song,
        charts,
        purpose,
        daily,
        selected,
        postponed: None,
        leaderboard: LeaderboardPanel::new(),
        served: Task::default(),
        was_online: context.connection.session().is_ok(),
    };
    screen.ask_for_charts(context);
    screen
}

impl Difficulties {
    fn chart(&self) -> &ChartRow {
        &self.charts[self.selected]
    }

    /// A daily comes with its leaderboards, and a server knows nothing of an unranked file.
    fn ask_for_charts(&mut self, context: &Context) {
        if let (Ok(session), None, None) =
            (context.connection.session(), &self.daily, &self.song.unranked)
        {
            let (api, song, beat) = (session.api.clone(), self.song.id, self.song.beat());
            self.served = Task::spawn(async move { api.charts(song, beat).await });
        }
    }

    fn adopt(&mut self, served: &[CourseSummary], context: &Context) {
        let (shown, beat) = (self.chart().request.leaderboard, self.song.beat());
        for chart in &mut self.charts {
            if let Some(same) =
                served.iter().find(|it| (it.difficulty, it.beat) == (Some(chart.difficulty), beat))
            {
                chart.request.leaderboard = same.leaderboard_id;
            }
        }
        if self.chart().request.leaderboard != shown {
            self.leaderboard.load(self.chart().request.leaderboard, context);
        }
    }

    fn act(&mut self, action: Action, context: &mut Context) -> Go {
        let ChartRow { difficulty, request, .. } = &self.charts[self.selected];
        context.profile.difficulty = *difficulty;
        Go::Push(match action {
            Action::Beat(switch) => {
                self.beat.press(switch, &self.song, context);
                return Go::Stay;
            }
            _ if self.beat.is_ahead_of(&self.song) => {
                self.postponed = Some(action);
                return Go::Stay;
            }
            Action::Bests => bests::open(&self.song, &self.charts),
            Action::Play => match request.pick.filter(|_| self.purpose == Purpose::Race) {
                Some(pick) => flow::propose(pick, request.song.clone()),
                None => flow::play(request.clone()),
            },
            Action::Practice => practice::open(Arc::clone(&self.song), *difficulty),
            Action::Leaderboard => leaderboard::open(
                request.leaderboard,
                format!("{} · {}", request.title, request.full_label()),
            ),
            Action::Ghost if context.profile.best(request.leaderboard).is_none() => {
                context.notify("play this chart first: its ghost is your best run");
                return Go::Stay;
            }
            Action::Ghost => flow::race_best(request.clone(), context),
        })
    }
}

impl Screen for Difficulties {
    fn view(&self, ui: &Ui, context: &Context) -> Node {
        self.page(ui, context)
    }

    fn shown(&mut self, context: &mut Context) {
        self.beat.stop_click(&self.song, context);
        self.leaderboard.load(self.chart().request.leaderboard, context);
    }

    fn leave(&mut self, context: &mut Context) -> Go {
        self.beat.stop_click(&self.song, context);
        Go::Back
    }

    fn update(&mut self, context: &mut Context) -> Go {
        self.leaderboard.update(context);
        if let Some(recharted) = self.beat.update(&self.song, context) {
            ((self.song, self.charts), self.served) = (recharted, Task::default());
            self.leaderboard.load(self.chart().request.leaderboard, context);
            self.ask_for_charts(context);
        }
        if let Some(action) = self.postponed.take() {
            return self.act(action, context);
        }
        match self.served.poll() {
            Some(Ok(charts)) => self.adopt(&charts, context),
            Some(Err(failure)) => context.connection.report(&failure, context.now),
            None => {}
        }
        let is_online = context.connection.session().is_ok();
        if !std::mem::replace(&mut self.was_online, is_online) && is_online {
            if let Some(again) = loading::rank_again(&self.song, self.purpose, context) {
                context.profile.difficulty = self.chart().difficulty;
                return Go::Replace(again);
            }
            self.ask_for_charts(context);
        }
        match &self.daily {
            // The server's next day has another song.
            Some((daily, ends))
                if daily.remaining > Millis::ZERO && context.now > *ends + Millis(1000) =>
            {
                Go::Replace(loading::daily(None))
            }
            _ => Go::Stay,
        }
    }
}
