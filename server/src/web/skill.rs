//! The ranking by skill, and a player's skill on their page.

use axum::extract::{Query, State};
use maud::{Markup, html};
use pulsegrid_shared::protocol::{Cursor, LaneSkill, SkillOnDay, SkillRun, skill_text};
use pulsegrid_shared::{LaneCount, words};
use serde::Deserialize;

use super::{Page, dates, parts};
use crate::http::Result;
use crate::leaderboards;
use crate::store::{PageRequest, Store, skill_ranking_id};

const ROWS: u32 = 50;
/// Of a player's best runs, those that their page lists.
const BEST_RUNS: usize = 5;

#[derive(Deserialize)]
pub(super) struct Paging {
    #[serde(default)]
    lanes: LaneCount,
    after: Option<Cursor>,
    before: Option<Cursor>,
}

pub(super) async fn ranking(
    State(store): State<Store>,
    Query(Paging { lanes, after, before }): Query<Paging>,
) -> Result<Page> {
    let start = leaderboards::start(after, before)?;
    let request = PageRequest { start, limit: ROWS, ..PageRequest::default() };
    let page = store.standings(skill_ranking_id(lanes), None, request).await?;
    let body = html! {
        div.column {
            nav.tabs aria-label="Lanes" {
                @for count in LaneCount::ALL {
                    a href={ "skill?lanes=" (count) } aria-current=[(count == lanes).then_some("page")] {
                        (count) " lanes"
                    }
                }
            }
            section.panel.pink {
                ol.rows {
                    @for entry in &page.entries {
                        li value=(entry.rank) {
                            (parts::place(entry.rank))
                            span.who { (parts::name(entry.player_id, &entry.name)) }
                            span.score { (skill_text(entry.points)) }
                        }
                    }
                }
                @if page.entries.is_empty() { p.empty { "Nobody ranks on these lanes yet." } }
            }
            (parts::pager(
                page.previous.map(|cursor| ("Higher", format!("skill?lanes={lanes}&before={cursor}"))),
                page.next.map(|cursor| ("Lower", format!("skill?lanes={lanes}&after={cursor}"))),
            ))
            p.note.centered {
                "Skill is about the rating of the charts that a player can play at 93%. It follows from "
                "their best 20 songs, on charts that this server made or its operator added."
            }
        }
    };
    let summary = format!("{lanes} lanes · {}", words::count(page.total, "player"));
    Ok(Page::new("Ranking", "Skill", summary).body(body))
}

/// One panel of a player's page.
pub(super) fn panel(skill: &LaneSkill) -> Markup {
    html! {
        section.panel.pink {
            h2 {
                "Skill " (skill_text(skill.skill))
                small {
                    a href={ "skill?lanes=" (skill.lanes) } {
                        @if let Some(rank) = skill.rank { "#" (words::number(rank)) " of " (words::number(skill.total)) " on " }
                        (skill.lanes) " lanes"
                    }
                }
            }
            @if let [first, .., last] = &skill.history[..] { (graph(&skill.history, first, last)) }
            ul.rows { @for run in skill.best.iter().take(BEST_RUNS) { (best_run(run)) } }
        }
    }
}

fn graph(history: &[SkillOnDay], first: &SkillOnDay, last: &SkillOnDay) -> Markup {
    let figures = || history.iter().map(|day| day.skill);
    let (low, high) = (figures().min().unwrap_or(0), figures().max().unwrap_or(0));
    let start = first.date.start().0;
    let point = |day: &SkillOnDay| {
        let x = 1000 * (day.date.start().0 - start) / (last.date.start().0 - start);
        format!("{x},{} ", 95 - 90 * (day.skill - low) / (high - low).max(1))
    };
    let points: String = history.iter().map(point).collect();
    let label = format!("From {} to {}", skill_text(first.skill), skill_text(last.skill));
    html! {
        div.plot {
            svg.trend viewBox="0 0 1000 100" preserveAspectRatio="none" role="img" aria-label=(label) {
                polygon points={ "0,100 " (points) "1000,100" } {}
                polyline points=(points) {}
            }
            span.above { (skill_text(high)) }
        }
        p.scale {
            span { (dates::day(first.date)) " · " (skill_text(first.skill)) }
            span { (dates::day(last.date)) }
        }
    }
}

fn best_run(run: &SkillRun) -> Markup {
    let subject = &run.subject;
    html! {
        li {
            span.who {
                a href={ "leaderboards/" (subject.leaderboard_id) } { bdi { (words::subject_title(subject)) } }
                small {
                    (parts::badge(subject.mode, subject.difficulty, &words::subject_label(subject)))
                    "Rated " (words::tenths(run.rating)) " · " (words::percent(run.accuracy))
                }
            }
            a.score href={ "runs/" (run.run_id) } { (skill_text(run.skill)) }
        }
    }
}
