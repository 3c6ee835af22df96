//! Pieces that several pages have.

use maud::{Markup, Render, html};
use pulsegrid_shared::Difficulty;
use pulsegrid_shared::protocol::{LeaderboardEntry, League, Player, PlayerName, Song, Subject};
use pulsegrid_shared::run::Mode;
use pulsegrid_shared::{PlayerId, Timestamp, words};

use super::dates;

/// The class that colours a course: its difficulty's, or with none its mode's.
pub(super) fn tint(mode: Mode, difficulty: Option<Difficulty>) -> String {
    difficulty.map_or(mode.name(), Difficulty::name).to_lowercase()
}

/// A course's label, in its colour.
pub(super) fn badge(mode: Mode, difficulty: Option<Difficulty>, label: &str) -> Markup {
    html! { span class={ "badge " (tint(mode, difficulty)) } { (label) } }
}

/// A leaderboard's label, unless that would only repeat its mode, which its title names.
pub(super) fn subject_label(subject: &Subject) -> Option<String> {
    Some(words::subject_label(subject)).filter(|label| label != subject.mode.name())
}

pub(super) fn song_facts(song: &Song) -> String {
    words::song_facts(song.artist.as_deref().unwrap_or_default(), song.milli_bpm, song.duration)
}

/// `bdi` keeps a right-to-left name from turning its neighbours round.
pub(super) fn name(id: PlayerId, name: &PlayerName) -> Markup {
    html! { a href={ "players/" (id) } { bdi { (name) } } }
}

pub(super) fn player(player: &Player) -> Markup {
    html! {
        (name(player.id, &player.name))
        @if player.league == League::Bots { " " span.tag { "bot" } }
    }
}

/// In UTC, until the page's script makes it local.
pub(super) fn time(time: Timestamp) -> Markup {
    html! {
        time datetime=(dates::moment(time, "%FT%TZ")) { (dates::moment(time, "%-d %b %Y, %R UTC")) }
    }
}

/// The time until `end`, which the page's script counts down.
pub(super) fn countdown(end: Timestamp, now: Timestamp, words: &str) -> Markup {
    const DAY: i64 = 24 * 60 * 60 * 1000;
    let left = end.0 - now.0;
    let days = (left - 1) / DAY;
    html! {
        p.countdown {
            span data-left-ms=(left) {
                @if days > 0 { (days) "d " }
                (dates::moment(Timestamp(left - 1), "%T"))
            }
            " " (words)
        }
    }
}

pub(super) fn place(place: u32) -> Markup {
    html! { span.place data-place=(place) { (words::number(place)) } }
}

/// A list of entries. A `detailed` one also says when each was set.
pub(super) fn entries(entries: &[LeaderboardEntry], detailed: bool) -> Markup {
    html! {
        ol.rows {
            @for entry in entries {
                li value=(entry.rank) {
                    (place(entry.rank))
                    span.who { (name(entry.player_id, &entry.name)) }
                    @if detailed { span.aside { (time(entry.set_at)) } }
                    a.score href={ "runs/" (entry.run_id) } { (words::number(entry.score)) }
                }
            }
        }
        @if entries.is_empty() { p.empty { "No scores yet." } }
    }
}

/// One figure of a `dl.figures`.
pub(super) fn figure(label: &str, value: impl Render, tint: &str) -> Markup {
    html! { div class=(tint) { dt { (label) } dd { (value) } } }
}

/// A button that opens the game in the browser, at what `query` names.
pub(super) fn play(label: &str, query: &str) -> Markup {
    html! { a.button.play href={ "play/?" (query) } { (label) } }
}

/// Links to the pages on either side, each a label and an address.
pub(super) fn pager(before: Option<(&str, String)>, after: Option<(&str, String)>) -> Markup {
    html! {
        nav.pager aria-label="Pages" {
            @if let Some((label, url)) = before { a.button rel="prev" href=(url) { "← " (label) } }
            @if let Some((label, url)) = after { a.button rel="next" href=(url) { (label) " →" } }
        }
    }
}
