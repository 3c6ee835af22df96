//! One run: its score, how it was played, and its replay.

use std::sync::Arc;

use axum::Extension;
use axum::extract::{Path, State};
use maud::{Markup, html};
use pulsegrid_shared::RunId;
use pulsegrid_shared::protocol::League;
use pulsegrid_shared::run::{Course, Play, Tally};
use pulsegrid_shared::words;

use super::{Page, dates, parts};
use crate::addresses::Origin;
use crate::clock::Clock;
use crate::http::{Refusal, Result};
use crate::replays::{self, Hidden, Replays};
use crate::store::Store;
use crate::{modes, past_runs};

pub(super) async fn page(
    State(store): State<Store>,
    State(clock): State<Clock>,
    State(replays): State<Arc<Replays>>,
    Extension(origin): Extension<Origin>,
    Path(id): Path<RunId>,
) -> Result<Page> {
    let _permit = replays.admit(origin)?;
    let run =
        past_runs::summarise(&store, &clock, None, past_runs::find(&store, id).await?).await?;
    let plots = replays::with_replay(&replays, None, id, plots).await?;
    let (subject, score) = (&run.subject, words::number(run.score));
    let summary = words::line([
        Some(format!("{score} by \u{2068}{}\u{2069}", run.player.name)),
        parts::subject_label(subject),
        subject.date.map(|date| format!("daily of {}", dates::day(date))),
    ]);
    let file = format!("pulsegrid-{}.json", &id.to_string()[..8]);
    let body = html! {
        div.column {
            section class={ "panel result " (parts::tint(subject.mode, subject.difficulty)) } {
                p.total { (score) }
                p { (parts::player(&run.player)) " · " (parts::time(run.received_at)) }
                p {
                    @if !matches!(plots, Err(Hidden::SecretCourse)) { (parts::play("Watch the replay", &format!("replay={id}"))) " " }
                    a.button href={ "leaderboards/" (subject.leaderboard_id) @if run.player.league == League::Bots { "?league=bots" } } {
                        @match run.rank {
                            Some(rank) => { "#" (words::number(rank)) " on the leaderboard" }
                            None => "Leaderboard",
                        }
                    }
                }
                @if let Some(reason) = run.unranked { p.note { "Unranked: " (reason) "." } }
            }
            dl.figures { (figures(&run.tally)) }
            @if let Ok(plots) = &plots {
                (plots)
                section.panel {
                    h2 { "Replay" }
                    p { "Drop this file on the game to watch it, or judge it again yourself:" }
                    pre { code { "pulsegrid verify " (file) } }
                    p {
                        a.button href={ "api/v1/runs/" (id) "/replay" } download=(file) {
                            "Download the replay"
                        }
                    }
                }
            } @else {
                section.panel {
                    h2 { "Replay" }
                    @if matches!(plots, Err(Hidden::SecretCourse)) {
                        p {
                            @if subject.date.is_some() {
                                "Today’s boards are a secret, so this run’s replay opens at midnight UTC."
                            } @else {
                                "These boards are a secret, so this run’s replay opens when their event ends."
                            }
                        }
                    } @else {
                        p { "Only players who have this song, or have raced it, can watch the replay." }
                    }
                }
            }
        }
    };
    Ok(Page::new("Run", words::subject_title(subject), summary).body(body))
}

fn plots(course: Course, play: Play) -> Result<Markup> {
    let plots = modes::of(course.mode()).plots(&course, &play);
    plots.ok_or_else(|| Refusal::internal("a stored run cannot be judged"))
}

fn figures(tally: &Tally) -> Markup {
    let figures = modes::of(tally.mode()).figures(tally);
    html! { @for (label, value, tint) in figures { (parts::figure(label, value, tint)) } }
}
