//! One song in the list.

use std::f32::consts::TAU;

use pulsegrid_shared::words;

use crate::modes::rhythm::charts::chart_color;
use crate::screens::Context;
use crate::services::library::{LibraryEntry, ListedChart, Mark, Order};
use crate::services::profile::Best;
use crate::ui::prelude::*;

/// Of more charts, the hardest have a lamp.
const MOST_LAMPS: usize = 9;

pub(super) fn view(entry: &LibraryEntry, has_focus: bool, context: &Context) -> Node {
    let trouble = entry.trouble();
    let mark = match (trouble, &entry.record.mark) {
        (Some((word, _)), _) => Some(tag(word, RED)),
        _ if entry.is_cut_short() => Some(tag("Cut short", ORANGE)),
        (_, Some(Mark::New)) => Some(tag("New", GREEN)),
        (_, Some(Mark::Changed)) => Some(tag("Changed", GOLD)),
        (_, Some(Mark::MovedFrom(_))) => Some(tag("Moved", GOLD)),
        _ => None,
    };
    let below = match trouble {
        Some((_, reason)) => &words::sentence(reason),
        None if entry.byline().is_empty() => &Order::Folder.group(entry, context.profile.lanes),
        None => entry.byline(),
    };
    let ratings = entry.charts(context.profile.lanes).map(|chart| chart.rating);
    let ratings =
        ratings.clone().min().zip(ratings.max()).map(|(least, most)| match least == most {
            true => words::tenths(most),
            false => format!("{}–{}", words::tenths(least), words::tenths(most)),
        });
    let length = entry.facts().map(|facts| words::song_facts("", facts.milli_bpm, facts.duration));
    let mut counts: Vec<_> =
        entry.record.imported().iter().map(|it| format!("{}K", it.lanes)).collect();
    counts.dedup();
    let counts = Some(counts.join(" ")).filter(|counts| !counts.is_empty());
    let facts = text(words::line([length, counts, ratings]), SMALL, MUTED).rigid();
    let (ink, color, opacity) =
        if trouble.is_some() { (MUTED, RED, 0.3) } else { (TEXT, CYAN, 1.0) };
    let favourites = &context.library.contents().lists.favourites;
    let is_favourite = entry.record.song.is_some_and(|song| favourites.contains(&song));
    let about = col![
        row![
            text(&entry.title, BODY, ink).bold().one_line().share(1.0),
            is_favourite.then(star),
            mark,
            trouble.is_none().then(|| bests(entry, context))
        ],
        row![text(below, SMALL, MUTED).one_line().share(1.0), facts],
    ];
    row![
        cover(&entry.title, context.art.get(entry.art())).size(68.0, 44.0).faded(opacity),
        about.gap(0.0).share(1.0)
    ]
    .gap(14.0)
    .pad(14.0, 0.0)
    .plate(if has_focus { color } else { VIOLET })
}

fn star() -> Node {
    let star = picture(|canvas, area| {
        let corner = |index: usize, radius: f32| {
            area.center() + Vec2::from_angle(TAU * (index as f32 / 10.0 - 0.25)) * radius
        };
        for tip in (0..10).step_by(2) {
            let point =
                [area.center(), corner(tip + 9, 3.6), corner(tip, 8.5), corner(tip + 1, 3.6)];
            canvas.fill(&point, GOLD);
        }
    });
    star.size(17.0, 17.0).rigid()
}

fn tag(word: &str, color: Color) -> Node {
    row![text(word, TINY, color).bold()]
        .pad(8.0, 1.0)
        .card(color.fade(0.16), color.fade(0.7))
        .rigid()
}

/// The best on a chart, and failing that on another that its song has had at that difficulty.
pub(super) fn best(
    entry: &LibraryEntry,
    chart: ListedChart,
    context: &Context,
) -> [Option<Best>; 2] {
    let song = entry.record.song.filter(|_| !chart.is_imported && chart.lanes.is_default());
    let any = song.and_then(|song| context.profile.song_best(song, chart.difficulty));
    [chart.leaderboard.map_or(any, |id| context.profile.best(id)), any]
}

/// A lamp for each chart, lit once it has been played, and the grade of the hardest of those.
fn bests(entry: &LibraryEntry, context: &Context) -> Node {
    let lamp = |chart| {
        let [own, any] = best(entry, chart, context);
        (own.or(any), chart_color(chart.difficulty, chart.is_imported.then_some(chart.rating)))
    };
    let bests: Vec<_> = entry.charts(context.profile.lanes).map(lamp).collect();
    let hardest = bests.iter().rev().find_map(|&(best, _)| best);
    let grade = hardest.map(|best| lettering(best.grade.name(), 14.0, best.grade.color()));
    let count = bests.len().min(MOST_LAMPS);
    let lamps = picture(move |canvas, area| {
        for (index, &(best, color)) in bests[bests.len() - count..].iter().enumerate() {
            let (x, height) =
                (area.x + 8.0 * index as f32, 4.0 + 10.0 * (index + 1) as f32 / count as f32);
            let color = best.map_or(DISABLED.fade(0.4), |_| color);
            canvas.rect(Rect::new(x, area.bottom() - height, 5.0, height), color);
        }
    });
    row![grade, lamps.size(8.0 * count.max(1) as f32 - 3.0, 14.0)].rigid()
}
