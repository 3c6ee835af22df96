//! Choosing one of a song's charts, beside its leaderboard, and what to do with it.

mod beat;
mod bests;
mod fixtures;
#[cfg(all(test, feature = "embedded-server"))]
mod import_tests;
mod own;
mod row;
mod setup;
mod share;
#[cfg(all(test, feature = "embedded-server"))]
mod tests;
mod view;

use std::sync::Arc;

use beat::{Metronome, Switch};
pub(super) use fixtures::{FIXTURES, imports};
use own::Others;
use pulsegrid_shared::protocol::{CourseSummary, Daily};
use pulsegrid_shared::rhythm::ChartError;
use pulsegrid_shared::{Difficulty, Millis, Seed};
pub(super) use row::ChartRow;
use setup::Change;
pub(super) use setup::Setup;

use super::loading::{self, Purpose};
use super::{editor, practice};
use crate::platform::Moment;
use crate::platform::input::Event;
use crate::platform::task::{self, Task};
use crate::screens::daily::is_over;
use crate::screens::leaderboard::{self, LeaderboardPanel};
use crate::screens::{Context, Go, Screen, events, flow};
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
    Edit,
    Share,
    Leaderboard,
    Beat(Switch),
    Change(Change),
    Skipped,
}

/// A song's charts, and what they were made with.
type Charted = (Setup, Vec<ChartRow>);

/// The work of making them again, which gives the song with its new beat too.
type Charting = Task<Result<(Arc<Song>, Charted), ChartError>>;

struct Difficulties {
    song: Arc<Song>,
    charts: Vec<ChartRow>,
    others: Others,
    purpose: Purpose,
    /// The daily that this is, and when it ends.
    daily: Option<(Daily, Moment)>,
    selected: usize,
    /// What the charts were made with, and what the player has asked for. They follow a moment later.
    shown: Setup,
    wanted: Setup,
    charting: Option<Charting>,
    metronome: Metronome,
    /// What was pressed while they had yet to follow.
    postponed: Option<Action>,
    leaderboard: LeaderboardPanel,
    /// The server's own charts. Its generator may be another version, and then so are their ids.
    served: Task<Result<Vec<CourseSummary>, Failure>>,
    was_online: bool,
}

/// There is at least one chart.
pub(super) fn open(
    song: Arc<Song>,
    charts: Charted,
    purpose: Purpose,
    daily: Option<(Daily, Moment)>,
    context: &Context,
) -> Box<dyn Screen> {
    Box::new(build(song, charts, purpose, daily, context))
}

fn build(
    song: Arc<Song>,
    (setup, charts): Charted,
    purpose: Purpose,
    daily: Option<(Daily, Moment)>,
    context: &Context,
) -> Difficulties {
    tracing::info!("charted {}", song.title);
    let named = charts.iter().position(|chart| match purpose {
        Purpose::Shared(code) => !chart.is_by_person() && chart.difficulty == code.difficulty,
        Purpose::Linked(id) => chart.course.id() == id,
        _ => false,
    });
    let (selected, mut others) =
        (named.unwrap_or_else(|| nearest(&charts, setup, context)), Others::default());
    others.linked =
        named.map(|index| &charts[index]).filter(|it| it.is_by_person()).map(ChartRow::plain);
    let mut screen = Difficulties {
        shown: setup,
        wanted: setup,
        charting: None,
        others,
        metronome: Metronome::default(),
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

/// Which chart to offer: a person's comes first, then the player's lanes, and then the one most like
/// the last played.
pub(super) fn nearest(charts: &[ChartRow], setup: Setup, context: &Context) -> usize {
    let distance = |(_, chart): &(usize, &ChartRow)| {
        let steps = chart.difficulty.index().abs_diff(context.profile.difficulty.index());
        let steps =
            chart.persons_rating().map_or(steps, |it| it.abs_diff(context.profile.rating).into());
        (!chart.is_by_person(), chart.course.content().lanes() != Some(setup.lanes), steps)
    };
    charts.iter().enumerate().min_by_key(distance).map_or(0, |(index, _)| index)
}

impl Difficulties {
    fn chart(&self) -> &ChartRow {
        &self.charts[self.selected]
    }

    /// Whether the song was opened to be played alone, and not as the daily.
    fn is_solo_song(&self) -> bool {
        self.daily.is_none() && !self.purpose.is_for_others()
    }

    /// A daily comes with its leaderboards, and a server lists no unranked file or rerolled chart.
    fn ask_for_charts(&mut self, context: &Context) {
        if let (Ok(session), None, None, Seed(0)) =
            (context.connection.session(), &self.daily, &self.song.unranked, self.shown.seed)
        {
            let (api, song, Setup { beat, lanes, .. }) =
                (session.api.clone(), self.song.id, self.shown);
            self.served =
                Task::spawn(async move { api.charts(song, lanes.nearest_generated(), beat).await });
        }
    }

    fn adopt(&mut self, served: &[CourseSummary], context: &Context) {
        let (shown, beat) = (self.chart().request.leaderboard, self.song.beat());
        for chart in &mut self.charts {
            let own = (Some(chart.difficulty), beat, chart.course.variant());
            if let Some(same) =
                served.iter().find(|it| (it.difficulty, it.beat, it.variant.clone()) == own)
            {
                chart.request.leaderboard = same.leaderboard_id;
            }
        }
        if self.chart().request.leaderboard != shown {
            self.leaderboard.load(self.chart().request.leaderboard, context);
        }
    }

    /// Starts making the charts for another setup.
    fn ask_for(&mut self, setup: Setup) {
        let (song, others) = (Arc::clone(&self.song), self.others.courses());
        self.wanted = setup;
        self.charting = Some(Task::spawn(task::blocking(move || {
            let song = song.with_beat(setup.beat);
            ChartRow::all(&song, setup, None, &others).map(|charts| (song, (setup, charts)))
        })));
    }

    fn change(&mut self, change: Change, context: &mut Context) -> Go {
        if change == Change::Lanes && self.chart().is_by_person() {
            // The generated charts are the last, and may be out of view.
            self.selected =
                self.charts.len() - Difficulty::ALL.len() + self.chart().difficulty.index();
            self.leaderboard.load(self.chart().request.leaderboard, context);
            return Go::Stay;
        }
        if change == Change::Reroll && (self.chart().is_by_person() || !self.is_solo_song()) {
            return Go::Stay;
        }
        let setup = self.wanted.changed(change);
        match &self.daily {
            Some(_) if change != Change::Lanes => {}
            // The server has the day's leaderboards for those lanes.
            Some((daily, _)) => {
                context.profile.lanes = setup.lanes;
                return Go::Replace(loading::daily(is_over(daily).then_some(daily.date)));
            }
            None => {
                (context.profile.lanes, context.profile.modifiers) = (setup.lanes, setup.modifiers);
                if setup.seed != self.wanted.seed {
                    context.profile.songs.change(self.song.id, |song| song.seed = setup.seed);
                }
                self.ask_for(setup);
            }
        }
        Go::Stay
    }

    fn show(&mut self, song: Arc<Song>, (setup, charts): Charted, context: &mut Context) {
        if setup.beat != self.shown.beat {
            context.settings_mut().timing.set_beat(song.id, setup.beat);
            self.metronome.start_click(&song);
        }
        // People's charts come and go at the top of the list, so the others are counted from its end.
        let wanted = self.others.to_select.take().unwrap_or_else(|| self.chart().plain()).id();
        let same =
            charts.iter().position(|chart| chart.is_by_person() && chart.plain().id() == wanted);
        let from_end = self.charts.len() - self.selected;
        self.selected = same.unwrap_or(charts.len().saturating_sub(from_end));
        (self.song, self.shown, self.charts, self.served) = (song, setup, charts, Task::default());
        self.leaderboard.load(self.chart().request.leaderboard, context);
        self.ask_for_charts(context);
    }

    fn act(&mut self, action: Action, context: &mut Context) -> Go {
        let ChartRow { difficulty, request, course, .. } = &self.charts[self.selected];
        match self.chart().persons_rating() {
            Some(rating) => context.profile.rating = rating,
            None => context.profile.difficulty = *difficulty,
        }
        Go::Push(match action {
            Action::Beat(Switch::Click) => {
                self.metronome.toggle(&self.song, context);
                return Go::Stay;
            }
            Action::Beat(switch) => {
                self.ask_for(Setup { beat: switch.applied_to(self.wanted.beat), ..self.wanted });
                return Go::Stay;
            }
            Action::Change(change) => return self.change(change, context),
            Action::Skipped => view::skipped_charts(&self.song),
            _ if self.charting.is_some() || self.others.holds_up(action) => {
                self.postponed = Some(action);
                return Go::Stay;
            }
            Action::Bests => bests::open(&self.song, &self.charts),
            Action::Edit => editor::choose(
                Arc::clone(&self.song),
                self.chart().plain(),
                self.others.own().into(),
            ),
            Action::Share => share::open(&self.song, self.chart()),
            Action::Play => match (request.pick, self.purpose) {
                (Some(pick), Purpose::Race) => flow::propose(pick, Some(request)),
                (Some(pick), Purpose::Event) => events::add_chart(pick, request),
                _ => flow::play(request.clone()),
            },
            Action::Practice => practice::open(Arc::clone(&self.song), course, context),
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
        self.read_own(context);
        self.metronome.stop_click(&self.song, context);
        self.leaderboard.load(self.chart().request.leaderboard, context);
    }

    fn leave(&mut self, context: &mut Context) -> Go {
        self.metronome.stop_click(&self.song, context);
        Go::Back
    }

    fn handle(&mut self, event: &Event, context: &mut Context) -> Go {
        let Event::Text(character) = *event else { return Go::Stay };
        if character.eq_ignore_ascii_case(&'e') && self.is_solo_song() {
            return self.act(Action::Edit, context);
        }
        Change::typed(character)
            .map_or(Go::Stay, |change| self.act(Action::Change(change), context))
    }

    fn update(&mut self, context: &mut Context) -> Go {
        self.leaderboard.update(context);
        self.metronome.update(context);
        self.follow_own(context);
        let charted = self.charting.as_mut().and_then(Task::poll);
        self.charting.take_if(|_| charted.is_some());
        match charted {
            Some(Ok((song, charts))) => self.show(song, charts, context),
            Some(Err(error)) => {
                self.wanted = self.shown;
                context.notify(&format!("the charts are unchanged: {error}"));
            }
            None => {}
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
