//! A player's profile, runs and races.

use axum::extract::{Path, Query, State};
use maud::{Markup, html};
use pulsegrid_shared::PlayerId;
use pulsegrid_shared::protocol::{Date, League, Profile, RaceResult, Rating, RunSummary};
use pulsegrid_shared::words;

use super::{Page, dates, parts, races};
use crate::clock::Clock;
use crate::http::Result;
use crate::modes;
use crate::players::{self, Earlier};
use crate::store::Store;

const RACES: u32 = 5;

pub(super) async fn page(
    State(store): State<Store>,
    State(clock): State<Clock>,
    Path(id): Path<PlayerId>,
    Query(earlier): Query<Earlier>,
) -> Result<Page> {
    let Profile { player, joined_at, runs, streak, .. } =
        players::profile(&store, &clock, None, id).await?;
    let history = players::history(&store, &clock, None, id, &earlier).await?;
    let ratings = store.ratings(id, clock.now()).await?;
    let races = store.races_of(id, false, RACES).await?;
    let since = format!("playing since {}", dates::day(Date::of(joined_at)));
    let summary = words::line([Some(words::count(runs, "run")), Some(since)]);
    let body = html! {
        div.column {
            dl.figures {
                (parts::figure("Daily streak", streak.current, "gold"))
                (parts::figure("Longest streak", streak.longest, "plain"))
                @for one in &ratings { (rating(one)) }
            }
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
                        (parts::badge(race.course.mode, race.course.difficulty, &words::course_label(&race.course)))
                        (races::rating_change(own.rating))
                        (parts::time(race.ended_at))
                    }
                }
                a.score href={ "races/" (race.id) } { (words::number(own.score)) }
            }
        }
    }
}
