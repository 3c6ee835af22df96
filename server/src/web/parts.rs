//! Pieces that several pages have.

use maud::{Markup, Render, html};
use pulsegrid_shared::protocol::{Entry, League, Player, PlayerName};
use pulsegrid_shared::rhythm::Difficulty;
use pulsegrid_shared::{PlayerId, Timestamp};

use super::words;

/// The class that gives a difficulty, or the puzzle, its colour.
pub(super) fn tint(difficulty: Option<Difficulty>) -> String {
    words::difficulty(difficulty).to_lowercase()
}

pub(super) fn badge(difficulty: Option<Difficulty>) -> Markup {
    html! { span class={ "badge " (tint(difficulty)) } { (words::difficulty(difficulty)) } }
}

/// `bdi` keeps a right-to-left name from turning its neighbours round.
fn name(id: PlayerId, name: &PlayerName) -> Markup {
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
        time datetime=(words::moment(time, "%FT%TZ")) { (words::moment(time, "%-d %b %Y, %R UTC")) }
    }
}

pub(super) fn place(place: u32) -> Markup {
    html! { span.place data-place=(place) { (words::number(place)) } }
}

/// A list of entries. A `detailed` one also says when each was set.
pub(super) fn entries(entries: &[Entry], detailed: bool) -> Markup {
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
