//! The text of announcements, in Discord's Markdown.

use std::fmt::Write;

use pulsegrid_shared::protocol::{EventKind, EventSummary, StandingsEntry};
use pulsegrid_shared::{Difficulty, words};

/// The places that final standings list, ties included.
pub(super) const LISTED: usize = 5;
/// Joint winners of a division who are named. It keeps a message under Discord's 2,000 characters.
const NAMED: usize = 3;

pub(super) fn opening(event: &EventSummary) -> String {
    let what = match event.kind {
        EventKind::Season => "Every daily and weekly counts".into(),
        _ => words::count(event.course_count.into(), "course"),
    };
    // Discord shows this as a time in each reader's own zone.
    format!("**{}** is open. {what}, until <t:{}:f>.", plain(&event.name), event.ends_at.0 / 1000)
}

pub(super) fn leader(event: &EventSummary, first: &StandingsEntry) -> String {
    let (name, points) = (plain(first.name.as_str()), words::count(first.points, "point"));
    format!("**{name}** takes the lead in **{}** with {points}.", plain(&event.name))
}

/// `top` and each of `divisions` are the first few of those standings.
pub(super) fn final_standings(
    event: &EventSummary,
    top: &[StandingsEntry],
    divisions: &[(Difficulty, Vec<StandingsEntry>)],
) -> String {
    let players = words::count(event.entrants, "player");
    let mut text = format!("Final standings of **{}**, with {players}:", plain(&event.name));
    let placed: Vec<_> = top.iter().filter(|entry| entry.rank <= 3 && entry.points > 0).collect();
    for entry in placed.iter().take(LISTED) {
        // Numbers would make a list, which Discord numbers again by itself, ties or not.
        let medal = ["🥇", "🥈", "🥉"][entry.rank as usize - 1];
        let _ = write!(
            text,
            "\n{medal} **{}** · {}",
            plain(entry.name.as_str()),
            words::number(entry.points)
        );
    }
    if placed.len() > LISTED {
        text += "\n…and more in a tie";
    }
    for (division, top) in divisions {
        let winners = top.iter().filter(|entry| entry.rank == 1 && entry.points > 0).take(NAMED);
        let names: Vec<_> = winners.map(|entry| plain(entry.name.as_str())).collect();
        if !names.is_empty() {
            let _ = write!(text, "\nBest on {}: {}", division.name(), names.join(", "));
        }
    }
    text
}

/// A user's text, with nothing in it that would format, link or mention.
fn plain(text: &str) -> String {
    let mut plain = String::new();
    for character in text.chars() {
        if "\\*_~`|<>[]()#:/".contains(character) {
            plain.push('\\');
        }
        plain.push(character);
        // A backslash does not stop a mention, but a space of no width does.
        if character == '@' {
            plain.push('\u{200b}');
        }
    }
    plain
}
