//! A player's profile, awards, skill, runs and races.

use std::sync::Arc;

use axum::extract::{Path, Query, State};
use maud::{Markup, html};
use pulsegrid_shared::PlayerId;
use pulsegrid_shared::protocol::{Award, Date, League, Profile, RaceResult, Rating, RunSummary};
use pulsegrid_shared::words;

use super::{Page, dates, parts, races, skill};
use crate::clock::Clock;
use crate::events::Events;
use crate::http::Result;
use crate::modes;
use crate::players::{self, Earlier};
use crate::store::Store;

const RACES: u32 = 5;

pub(super) async fn page(
    State(store): State<Store>,
    State(clock): State<Clock>,
    State(events): State<Arc<Events>>,
    Path(id): Path<PlayerId>,
    Query(earlier): Query<Earlier>,
) -> Result<Page> {
    let Profile { player, joined_at, runs, streak, .. } =
        players::profile(&store, &clock, None, id).await?;
    let history = players::history(&store, &clock, None, id, &earlier).await?;
    let ratings = store.ratings(id, clock.now()).await?;
    let races = store.races_of(id, false, RACES).await?;
    let (mut awards, mut skills) = (Vec::new(), Vec::new());
    if earlier.after.is_none() {
        awards = events.awards(None, id).await?;
        skills = crate::skill::describe(&store, &clock, None, &player).await?;
    }
    let since = format!("playing since {}", dates::day(Date::of(joined_at)));
    let summary = words::line([Some(words::count(runs, "run")), Some(since)]);
    let body = html! {
        div.column {
            dl.figures {
                (parts::figure("Daily streak", streak.current, "gold"))
                (parts::figure("Longest streak", streak.longest, "plain"))
                @for one in &ratings { (rating(one)) }
            }
            @if !awards.is_empty() {
                section.panel.gold {
                    h2 { "Awards" }
                    ul.rows { @for one in &awards { (award(one)) } }
                }
            }
            @for one in &skills { (skill::panel(one)) }
            @if !races.is_empty() && earlier.after.is_none() {
                section.panel {
                    h2 { "Races" }
                    ul.rows { @for one in &races { (race(one, id)) } }
                }
            }
            section.panel {
                h2 { "Runs" }
                ul.rows { @for one in &history.runs { (run(one)) } }
                @if history.runs.is_empty() { p.empty { "No runs yet." } }
            }
            (parts::pager(
                earlier.after.map(|_| ("Latest", format!("players/{id}"))),
                history.next.map(|cursor| ("Earlier", format!("players/{id}?after={cursor}"))),
            ))
        }
    };
    let kind = if player.league == League::Bots { "Bot" } else { "Player" };
    Ok(Page::new(kind, &player.name, summary).body(body))
}

fn rating(rating: &Rating) -> Markup {
    let label = format!("{} rating", rating.mode.name());
    let value = html! {
        @if rating.races == 0 { "-" } @else {
            (rating.rating)
            @if rating.provisional { abbr title="Provisional: it rests on few races" { "?" } }
        }
    };
    parts::figure(&label, value, modes::of(rating.mode).rating_tint())
}

fn award(award: &Award) -> Markup {
    html! {
        li {
            (parts::place(award.rank))
            span.who {
                a href={ "events/" (award.event) @if let Some(it) = award.division { "?division=" (it) } } {
                    bdi { (award.name) }
                }
                small { (award.title()) }
            }
            span.score { (words::number(award.points)) }
        }
    }
}

fn run(run: &RunSummary) -> Markup {
    let subject = &run.subject;
    html! {
        li {
            span.who {
                a href={ "leaderboards/" (subject.leaderboard_id) } { bdi { (words::subject_title(subject)) } }
                small {
                    (parts::badge(subject.mode, subject.difficulty, &words::subject_label(subject)))
                    @if subject.date.is_some() { span.tag { "daily" } }
                    @if run.unranked.is_some() { span.tag { "unranked" } }
                    (parts::time(run.received_at))
                }
            }
            @if let Some(rank) = run.rank { span.rank { "#" (words::number(rank)) } }
            a.score href={ "runs/" (run.id) } { (words::number(run.score)) }
        }
    }
}

fn race(race: &RaceResult, player: PlayerId) -> Markup {
    html! {
        @for own in race.places.iter().filter(|placing| placing.player.id == player) {
            li {
                (parts::place(own.place.into()))
                span.who {
                    a href={ "races/" (race.id) } { bdi { (words::course_title(&race.course)) } }
                    small {
                        @if own.chart.is_some() { (races::chart_badge(&race.course, own, None)) } @else {
                            (parts::badge(race.course.mode, race.course.difficulty, &words::course_label(&race.course)))
                        }
                        (races::rating_change(own.rating))
                        (parts::time(race.ended_at))
                    }
                }
                a.score href={ "races/" (race.id) } { (words::number(own.score)) }
            }
        }
    }
}
