//! The player's skill on each number of lanes: its graph, what to play next, and the ranking.

mod fixtures;
mod graph;

pub(super) use fixtures::FIXTURES;
use pulsegrid_shared::protocol::{LaneSkill, SkillRun, Suggestion, skill_text};
use pulsegrid_shared::{LaneCount, words};

use super::fetch::Fetch;
use super::flow::{self, PlayRequest};
use super::standings_list::StandingsList;
use super::waiting::then;
use super::{Context, Frame, Go, Handlers, Screen, form, leaderboard};
use crate::platform::input::Nav;
use crate::services::online::StandingsListing;
use crate::services::song;
use crate::ui::prelude::*;

#[derive(Clone, Copy, PartialEq)]
enum Tab {
    Next,
    Best,
    Ranking,
}

const TABS: [(&str, Tab); 3] =
    [("Play next", Tab::Next), ("Best runs", Tab::Best), ("Ranking", Tab::Ranking)];

struct SkillScreen {
    lanes: LaneCount,
    tab: Tab,
    skills: Fetch<Vec<LaneSkill>>,
    suggestions: Fetch<Vec<Suggestion>>,
    ranking: StandingsList,
}

pub(crate) fn open(context: &Context) -> Box<dyn Screen> {
    Box::new(SkillScreen::new(context.profile.lanes))
}

impl SkillScreen {
    fn new(lanes: LaneCount) -> Self {
        let ranking = StandingsList::idle(StandingsListing::Skill(lanes));
        Self {
            lanes,
            tab: Tab::Next,
            skills: Fetch::default(),
            suggestions: Fetch::default(),
            ranking,
        }
    }

    fn skill(&self) -> Option<&LaneSkill> {
        self.skills.get()?.iter().find(|skill| skill.lanes == self.lanes)
    }

    fn show_lanes(&mut self, lanes: LaneCount, context: &Context) {
        self.lanes = lanes;
        self.suggestions =
            Fetch::new(context, move |api| async move { api.suggestions(lanes).await });
        self.ranking.show(StandingsListing::Skill(lanes), context);
    }

    fn figure(&self, ui: &Ui) -> Node {
        let about = "Skill is about the rating of the charts that you can play at 93%. It follows from your best run of each of 20 songs.";
        let Some(skill) = self.skill() else {
            return message(match (self.skills.get(), self.skills.problem()) {
                (Some(_), _) => format!(
                    "Finish a ranked song on {} lanes to get a figure.\n\n{about}",
                    self.lanes
                ),
                (None, problem) => problem.unwrap_or("Fetching…").into(),
            });
        };
        let rank = skill.rank.map(|rank| {
            text(format!("#{} of {}", words::number(rank), words::number(skill.total)), LARGE, GOLD)
                .bold()
        });
        let remark = (skill.ranked_skill != skill.skill).then(|| {
            let ranked = skill_text(skill.ranked_skill);
            text(
                format!("{ranked} in the ranking, which leaves out charts that you sent."),
                SMALL,
                ORANGE,
            )
        });
        panel(col![
            row![lettering(skill_text(skill.skill), 44.0, PINK), spacer(), rank].min_height(60.0),
            remark,
            graph::view(&skill.history, if ui.is_phone() { 90.0 } else { 200.0 }),
            (!ui.is_phone()).then(|| text(about, SMALL, MUTED)),
        ])
    }

    fn next(&self) -> Node {
        match self.suggestions.get() {
            None => message(self.suggestions.problem().unwrap_or("Looking for charts…")),
            Some(found) if found.is_empty() => {
                message("Nobody has played a chart at your level on these lanes yet.")
            }
            Some(found) => {
                col![found.iter().enumerate().map(|(index, it)| suggestion(it).id(("next", index)))]
                    .scrolls("next")
            }
        }
    }

    fn best(&self) -> Node {
        let Some(skill) = self.skill() else { return message("No runs count yet.") };
        col![skill.best.iter().enumerate().map(|(index, run)| best_run(run).id(("best", index)))]
            .scrolls("best")
    }
}

/// A title over some facts, and a figure at the right.
fn line(title: &str, facts: String, figure: Node) -> Node {
    let about =
        col![text(title, BODY, WHITE).bold().one_line(), text(facts, SMALL, MUTED).one_line()];
    row![about.gap(0.0).share(1.0).min_width(0.0), figure.bold().rigid()]
        .gap(PADDING)
        .pad(PADDING, 6.0)
}

fn suggestion(suggestion: &Suggestion) -> Node {
    let Suggestion { pick, course, rating, reason } = suggestion.clone();
    let (title, label) = (words::course_title(&course), words::course_label(&course));
    let row = line(
        title,
        format!("{reason} · {label}"),
        text(format!("Rated {}", words::tenths(rating)), SMALL, CYAN),
    );
    let request = PlayRequest::new(title, label, course.leaderboard_id);
    let request = PlayRequest { pick: Some(pick), difficulty: course.difficulty, ..request };
    row.plate(CYAN).hint("Play").does(move |_| {
        let (request, song) = (request.clone(), course.song.as_ref().map(|song| song.id));
        let Some(song) = song else { return flow::play(request) };
        flow::with_server("Fetching the song", "Cannot play this", move |session, _| async move {
            let song = Some(song::from_server(&session, song).await?);
            Ok(then(move |_| Go::Replace(flow::play(PlayRequest { song, ..request }))))
        })
    })
}

fn best_run(run: &SkillRun) -> Node {
    let (title, label) = (words::subject_title(&run.subject), words::subject_label(&run.subject));
    let (id, name) = (run.subject.leaderboard_id, format!("{title} · {label}"));
    let facts =
        format!("{} on {} · {label}", words::percent(run.accuracy), words::tenths(run.rating));
    let figure = text(skill_text(run.skill), BODY, if run.is_ranked { PINK } else { ORANGE });
    line(title, facts, figure)
        .plate(VIOLET)
        .hint("Leaderboard")
        .does(move |_| leaderboard::open(id, name.clone()))
}

impl Screen for SkillScreen {
    fn view(&self, ui: &Ui, context: &Context) -> Node {
        let place = (
            LaneCount::ALL.iter().position(|&it| it == self.lanes).unwrap_or(0),
            LaneCount::ALL.len(),
        );
        let lanes =
            form::choice(ui, "Lanes", self.lanes, place, |index, screen: &mut Self, context| {
                screen.show_lanes(LaneCount::ALL[index], context);
            });
        let heading = tabs(TABS.map(|(name, _)| name), self.tab as usize)
            .shortcut(Nav::Switch, Input::Step(1), "Next tab")
            .on_input(|screen: &mut Self, input, _| {
                screen.tab = TABS[input.pick(screen.tab as usize, TABS.len())].1
            });
        let content = match self.tab {
            Tab::Next => self.next(),
            Tab::Best => self.best(),
            Tab::Ranking => {
                self.ranking.view(ui, "Nobody ranks on these lanes yet.", |screen: &mut Self| {
                    &mut screen.ranking
                })
            }
        };
        // The lanes are above the list, so that Down leads from them into it.
        let body = ui.panes(0.46, col![self.figure(ui)], col![lanes, heading, content]);
        Frame::new("Skill")
            .aside("From your verified runs on this server")
            .around(body, ui, context)
    }

    fn shown(&mut self, context: &mut Context) {
        context.music.ensure_background();
        self.skills.replace(context, |api| async move { api.skill(api.me().await?.id).await });
        self.show_lanes(self.lanes, context);
    }

    fn update(&mut self, context: &mut Context) -> Go {
        // Asking for their own skill has their latest runs counted, which the ranking then has too.
        if self.skills.update(context) {
            self.ranking.refresh(context);
        }
        self.suggestions.update(context);
        self.ranking.update(context);
        Go::Stay
    }
}
