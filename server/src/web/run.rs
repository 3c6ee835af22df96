//! One run: its score, how it was played, and its replay.

use axum::Extension;
use axum::extract::{Path, State};
use maud::{Markup, html};
use pulsegrid_shared::RunId;
use pulsegrid_shared::protocol::League;
use pulsegrid_shared::run::Tally;

use super::{Page, parts, plots, words};
use crate::addresses::Origin;
use crate::app::Shared;
use crate::http::Result;
use crate::replays::{self, Hidden};
use crate::runs;

pub(super) async fn page(
    State(app): Shared,
    Extension(origin): Extension<Origin>,
    Path(id): Path<RunId>,
) -> Result<Page> {
    let _place = app.addresses.admit_download(origin)?;
    let run = runs::summarise(&app, None, runs::find(&app, id).await?).await?;
    let plots =
        replays::with_replay(&app, None, id, |course, play| plots::of(&course, &play)).await?;
    let (subject, score) = (&run.subject, words::number(run.score));
    let summary = words::line([
        Some(format!("{score} by \u{2068}{}\u{2069}", run.player.name)),
        subject.difficulty.map(|difficulty| difficulty.name().into()),
        subject.date.map(|date| format!("daily of {}", words::day(date))),
    ]);
    let file = format!("pulsegrid-{}.json", &id.to_string()[..8]);
    let body = html! {
        div.column {
            section class={ "panel result " (parts::tint(subject.difficulty)) } {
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
                        p { "Today’s boards are a secret, so this run’s replay opens at midnight UTC." }
                    } @else {
                        p { "Only players who have this song, or have raced it, can watch the replay." }
                    }
                }
            }
        }
    };
    Ok(Page::new("Run", words::subject(subject), summary).body(body))
}

fn figures(tally: &Tally) -> Markup {
    let number = words::number;
    let figures = match tally {
        Tally::Rhythm(tally) => vec![
            ("Accuracy", words::accuracy(tally.accuracy), "plain"),
            (
                if tally.is_full_combo() { "Full combo" } else { "Best combo" },
                number(tally.max_combo),
                "plain",
            ),
            (
                "Holds kept",
                format!("{}/{}", tally.holds_kept, tally.holds_kept + tally.holds_dropped),
                "cyan",
            ),
            ("No note", number(tally.stray), "plain"),
            ("Perfect", number(tally.perfect), "gold"),
            ("Great", number(tally.great), "green"),
            ("Good", number(tally.good), "blue"),
            ("Miss", number(tally.miss), "red"),
        ],
        Tally::Puzzle(tally) => vec![
            ("Boards", number(tally.completed), "cyan"),
            ("At par", number(tally.at_par), "gold"),
            ("Clean", number(tally.clean), "green"),
            ("Mistakes", number(tally.mistakes()), "red"),
        ],
    };
    html! { @for (label, value, tint) in figures { (parts::figure(label, value, tint)) } }
}
