//! The panel about the selected song.

use std::path::Path;

use pulsegrid_shared::{Difficulty, words};

use super::Songs;
use crate::platform::Moment;
use crate::screens::{Context, Handlers};
use crate::services::library::{Facts, LibraryEntry, Mark, Origin, legible};
use crate::ui::Cover;
use crate::ui::prelude::*;

/// The graph grows to its height in this long after a song is selected.
const GROW_SECONDS: f32 = 0.25;

/// `since` is when the song was selected. A phone has no room for the picture.
pub(super) fn view(entry: &LibraryEntry, since: Moment, ui: &Ui, context: &Context) -> Node {
    let cover = Cover::of(&entry.title);
    let age = if context.settings().display.reduced_motion {
        0.5
    } else {
        context.now.seconds_since(since)
    };
    let art = picture(move |canvas, area| cover.draw(canvas, area, age, canvas.pulse))
        .min_height(100.0)
        .grow();
    let figures = entry.facts().map(|facts| {
        text(words::song_facts("", facts.milli_bpm, facts.duration), BODY, CYAN).bold().rigid()
    });
    let body = match (entry.trouble(), entry.facts().filter(|facts| !facts.density.is_empty())) {
        (Some((word, reason)), _) => {
            col![lettering(word, 18.0, RED), text(words::sentence(reason), BODY, TEXT)].midway()
        }
        (None, None) => col![text("Listening to the song…", BODY, MUTED), busy_bar(age)].midway(),
        (None, Some(facts)) => {
            let grown = 1.0 - (1.0 - age / GROW_SECONDS).max(0.0).powi(3);
            let tallest =
                f32::from(facts.density.iter().copied().max().unwrap_or(0)) / grown.max(0.01);
            let tiles = Difficulty::ALL.map(|difficulty| tile(difficulty, entry, facts, context));
            col![
                density(&facts.density, tallest, cover.color()).grow(),
                row![tiles].gap(6.0).stretch()
            ]
        }
    };
    let (note, color) = footnote(entry, context);
    let content = col![
        (!ui.is_phone()).then_some(art),
        text(&entry.title, TITLE, WHITE).bold().one_line(),
        row![text(entry.byline(), BODY, MUTED).one_line().share(1.0), figures].gap(PADDING),
        if ui.is_phone() { body.min_height(148.0).grow() } else { body.min_height(190.0) },
        text(note, SMALL, color).one_line(),
    ];
    panel(content.gap(if ui.is_phone() { 4.0 } else { 8.0 }))
}

/// A graph of how many notes each stretch of a song has, in which `tallest` fills the height.
pub(crate) fn density(bars: &[u16], tallest: f32, color: Color) -> Node {
    let bars = bars.to_vec();
    picture(move |canvas, area| {
        let (step, color) = ((area.w + 2.0) / bars.len() as f32, canvas.colors.ink(color));
        for (index, &count) in bars.iter().enumerate() {
            let share = f32::from(count) / tallest.max(1.0);
            let height = 2.0 + (area.h - 2.0) * share;
            let bar =
                Rect::new(area.x + step * index as f32, area.bottom() - height, step - 2.0, height);
            canvas.shade_down(bar, color.mix(WHITE, 0.45 * share * share), color.fade(0.22));
        }
    })
}

/// A difficulty's rating, and the player's best. A press opens the song on it.
fn tile(difficulty: Difficulty, entry: &LibraryEntry, facts: &Facts, context: &Context) -> Node {
    let (index, profile) = (difficulty.index(), &context.profile);
    let any = entry.record.song.and_then(|song| profile.song_best(song, difficulty));
    let own = facts.leaderboards.get(index).map_or(any, |&id| profile.best(id));
    let grade = match (own, any) {
        (Some(best), _) => lettering(
            format!("{}{}", best.grade.name(), if best.full_combo { " FC" } else { "" }),
            TINY,
            best.grade.color(),
        ),
        (None, other) => {
            text(if other.is_some() { "Other chart" } else { "Not played" }, TINY, MUTED)
        }
    };
    let score = own.or(any).map(|best| {
        text(words::number(best.score), TINY, if own.is_some() { TEXT } else { MUTED })
    });
    let rating =
        text(format!("{}.{}", facts.ratings[index] / 10, facts.ratings[index] % 10), 26.0, WHITE)
            .bold();
    let color = DIFFICULTIES[index];
    let (ground, rim) = if difficulty == profile.difficulty { (0.16, 0.95) } else { (0.05, 0.35) };
    let content = col![
        text(difficulty.name(), SMALL, color).bold(),
        rating,
        col![grade, score].gap(0.0).centered().midway().height(42.0)
    ];
    let tile = content.gap(0.0).centered().pad(0.0, 4.0).share(1.0);
    let tile = tile.card(color.fade(ground), color.fade(rim)).focus(Focus::Never);
    tile.on(move |songs: &mut Songs, context| {
        context.profile.difficulty = difficulty;
        songs.choose(context)
    })
}

/// What has happened to the song, or else where it is.
fn footnote(entry: &LibraryEntry, context: &Context) -> (String, Color) {
    let beat = entry.record.song.map(|song| context.settings().timing.beat(song));
    if let Some(fix) = beat.and_then(words::beat_fix) {
        return (format!("Shown as heard; it opens with {fix}"), GOLD);
    }
    match (entry.record.mark.as_ref().filter(|_| entry.trouble().is_none()), &entry.origin) {
        (Some(Mark::New), _) => ("New since its folder was added".into(), GREEN),
        (Some(Mark::Changed), _) => {
            ("The file has changed, so its bests start afresh".into(), GOLD)
        }
        (Some(Mark::MovedFrom(old)), _) => (format!("Moved from {old}"), GOLD),
        (None, Origin::File(path)) => (tail(path), MUTED),
        (None, Origin::Album(id)) => (format!("Built in · song seed {}", id.seed), MUTED),
        (None, Origin::Server(_)) => ("From the server's library".into(), MUTED),
    }
}

/// The last names of a path, which are the ones that tell it from others.
pub(super) fn tail(path: &Path) -> String {
    match path.ancestors().nth(3).filter(|above| above.parent().is_some()) {
        Some(above) => {
            legible(Path::new("…").join(path.strip_prefix(above).unwrap_or(path)).as_os_str())
        }
        None => legible(path.as_os_str()),
    }
}
