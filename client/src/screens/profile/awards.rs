//! The player's places among the winners of this server's events.

use pulsegrid_shared::protocol::{Award, Date};
use pulsegrid_shared::{Millis, words};

use crate::screens::fetch::Fetch;
use crate::screens::leaderboard::rank_color;
use crate::screens::notices::medal;
use crate::screens::{Handlers, events};
use crate::ui::prelude::*;

pub(super) fn view(awards: &Fetch<Vec<Award>>) -> Node {
    match awards.get() {
        None => col![message(awards.problem().unwrap_or("Fetching…"))],
        Some(awards) if awards.is_empty() => col![message(
            "Finish in the top three of an event on this server, or win your division, and it is kept here."
        )],
        Some(awards) => {
            col![awards.iter().enumerate().map(|(index, it)| line(it).id(index))].scrolls("awards")
        }
    }
}

fn line(award: &Award) -> Node {
    let color = award.division.map_or(rank_color(award.rank), |it| DIFFICULTIES[it.index()]);
    let facts = format!(
        "{} · {}",
        words::count(award.points, "point"),
        Date::of(award.ended_at + Millis(-1))
    );
    let about = col![text(&award.name, BODY, WHITE).bold().one_line(), text(facts, SMALL, MUTED)];
    let (event, title) = (award.event, text(award.title(), BODY, color).bold().rigid());
    let row = row![
        medal(Icon { color, corners: 6 }, true),
        about.gap(0.0).share(1.0).min_width(0.0),
        title
    ];
    row.gap(16.0)
        .pad(PADDING, 6.0)
        .plate(color)
        .hint("Standings")
        .does(move |_| events::open_event(event))
}
