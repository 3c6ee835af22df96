//! One song in the list.

use pulsegrid_shared::{Difficulty, words};

use crate::screens::Context;
use crate::services::library::{LibraryEntry, Mark, Order};
use crate::ui::prelude::*;

pub(super) fn view(entry: &LibraryEntry, has_focus: bool, context: &Context) -> Node {
    let trouble = entry.trouble();
    let mark = match (trouble, &entry.record.mark) {
        (Some((word, _)), _) => Some(tag(word, RED)),
        (_, Some(Mark::New)) => Some(tag("New", GREEN)),
        (_, Some(Mark::Changed)) => Some(tag("Changed", GOLD)),
        (_, Some(Mark::MovedFrom(_))) => Some(tag("Moved", GOLD)),
        _ => None,
    };
    let below = match trouble {
        Some((_, reason)) => &words::sentence(reason),
        None if entry.byline().is_empty() => &Order::Folder.group(entry),
        None => entry.byline(),
    };
    let facts = entry.facts().map(|facts| {
        text(words::song_facts("", facts.milli_bpm, facts.duration), SMALL, MUTED).rigid()
    });
    let (ink, color, opacity) =
        if trouble.is_some() { (MUTED, RED, 0.3) } else { (TEXT, CYAN, 1.0) };
    let about = col![
        row![
            text(&entry.title, BODY, ink).bold().one_line().share(1.0),
            mark,
            trouble.is_none().then(|| bests(entry, context))
        ],
        row![text(below, SMALL, MUTED).one_line().share(1.0), facts],
    ];
    row![cover(&entry.title).size(68.0, 44.0).faded(opacity), about.gap(0.0).share(1.0)]
        .gap(14.0)
        .pad(14.0, 0.0)
        .plate(if has_focus { color } else { VIOLET })
}

fn tag(word: &str, color: Color) -> Node {
    row![text(word, TINY, color).bold()]
        .pad(8.0, 1.0)
        .card(color.fade(0.16), color.fade(0.7))
        .rigid()
}

/// A lamp for each difficulty, lit once it has been played, and the grade of the hardest of those.
fn bests(entry: &LibraryEntry, context: &Context) -> Node {
    let bests =
        Difficulty::ALL.map(|difficulty| context.profile.song_best(entry.record.song?, difficulty));
    let lamps = picture(move |canvas, area| {
        for (index, (best, color)) in bests.iter().zip(DIFFICULTIES).enumerate() {
            let (x, height) = (area.x + 8.0 * index as f32, 6.0 + 2.0 * index as f32);
            let color = best.map_or(DISABLED.fade(0.4), |_| color);
            canvas.rect(Rect::new(x, area.bottom() - height, 5.0, height), color);
        }
    });
    let grade = bests
        .into_iter()
        .flatten()
        .last()
        .map(|best| lettering(best.grade.name(), 14.0, best.grade.color()));
    row![grade, lamps.size(37.0, 14.0)].rigid()
}
