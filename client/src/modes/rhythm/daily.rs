//! The day's song on the daily screen, with the player's result at each difficulty.

use pulsegrid_shared::protocol::{Daily, DailyResult};
use pulsegrid_shared::rhythm::FLAWLESS;
use pulsegrid_shared::run::Mode;
use pulsegrid_shared::words;

use crate::screens::DailyCard;
use crate::screens::daily::{attempts, is_over, results, standing};
use crate::ui::prelude::*;

pub(super) fn card(daily: &Daily) -> DailyCard {
    let lanes = results(daily, Mode::Rhythm).next().map(|result| format!("{} lanes", result.lanes));
    let lanes = lanes.unwrap_or_default();
    let song = daily.courses.iter().find_map(|course| course.song.as_ref()).map(|song| {
        let facts =
            text(words::song_facts(&lanes, song.milli_bpm, song.duration), SMALL, MUTED).rigid();
        row![text(&song.title, LARGE, WHITE).bold().one_line().share(1.0), facts].gap(PADDING)
    });
    let rule = if is_over(daily) { "Unranked" } else { "Your best run counts" };
    DailyCard {
        rule,
        content: col![song, row![results(daily, Mode::Rhythm).filter_map(column)].stretch()],
    }
}

fn column(result: &DailyResult) -> Option<Node> {
    let (difficulty, entry) = (result.difficulty?, result.entry.as_ref());
    let color = DIFFICULTIES[difficulty.index()];
    let column = col![
        text(difficulty.name(), SMALL, color).bold(),
        bar(entry.map_or(0.0, |entry| entry.score as f32 / FLAWLESS as f32), 3.0, color),
        entry.map(|entry| text(words::number(entry.score), BODY - 3.0, TEXT).bold()),
        entry.map(|entry| text(standing(entry, result.total), SMALL, GOLD)),
        text(attempts(result), TINY, MUTED),
    ];
    Some(column.gap(3.0).share(1.0))
}
