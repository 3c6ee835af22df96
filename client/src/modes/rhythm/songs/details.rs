//! The panel about the selected song.

use std::path::Path;

use pulsegrid_shared::words;

use super::{Songs, row};
use crate::modes::rhythm::charts::chart_color;
use crate::platform::Moment;
use crate::screens::{Context, Handlers};
use crate::services::library::{LibraryEntry, ListedChart, Mark, Origin, RatingBand, legible};
use crate::ui::Cover;
use crate::ui::prelude::*;

/// The graph grows to its height in this long after a song is selected.
const GROW_SECONDS: f32 = 0.25;

/// Of more charts, this many have a tile.
const MOST_TILES: usize = 5;

/// `since` is when the song was selected. A phone has no room for the picture.
pub(super) fn view(
    entry: &LibraryEntry,
    band: RatingBand,
    since: Moment,
    ui: &Ui,
    context: &Context,
) -> Node {
    let cover = Cover::of(&entry.title);
    let age = if context.settings().display.reduced_motion {
        0.5
    } else {
        context.now.seconds_since(since)
    };
    let own = context.art.get(entry.art());
    let art = picture(move |canvas, area| match &own {
        Some(own) => canvas.image(own, area),
        None => cover.draw(canvas, area, age, canvas.pulse),
    });
    let art = art.min_height(100.0).grow();
    // Of too many, those in the chosen range of ratings are spread over the tiles.
    let mut charts: Vec<_> = entry.charts(context.profile.lanes).collect();
    if charts.len() > MOST_TILES && charts.iter().any(|chart| band.contains(chart.rating)) {
        charts.retain(|chart| band.contains(chart.rating));
    }
    let count = charts.len().min(MOST_TILES);
    let shown = (0..count).map(|index| charts[index * (charts.len() - 1) / (count - 1).max(1)]);
    let tiles = row![shown.map(|chart| tile(chart, entry, context))].gap(6.0).stretch();
    let figures = entry.facts().map(|facts| {
        text(words::song_facts("", facts.milli_bpm, facts.duration), BODY, CYAN).bold().rigid()
    });
    let body = match (entry.trouble(), entry.facts().filter(|facts| !facts.density.is_empty())) {
        (Some((word, reason)), _) => {
            col![lettering(word, 18.0, RED), text(words::sentence(reason), BODY, TEXT)].midway()
        }
        (None, None) => {
            let waiting = col![text("Listening to the song…", BODY, MUTED), busy_bar(age)];
            col![waiting.midway().grow(), tiles]
        }
        (None, Some(facts)) => {
            let grown = 1.0 - (1.0 - age / GROW_SECONDS).max(0.0).powi(3);
            let tallest =
                f32::from(facts.density.iter().copied().max().unwrap_or(0)) / grown.max(0.01);
            col![density(&facts.density, tallest, cover.color()).grow(), tiles]
        }
    };
    let artist = Some(entry.byline().to_owned()).filter(|artist| !artist.is_empty());
    let byline = words::line([artist, entry.record.album.clone()]);
    let (note, color) = footnote(entry, context);
    let content = col![
        (!ui.is_phone()).then_some(art),
        text(&entry.title, TITLE, WHITE).bold().one_line(),
        row![text(byline, BODY, MUTED).one_line().share(1.0), figures].gap(PADDING),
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

/// A chart's rating, and the player's best. A press opens the song on that difficulty.
fn tile(chart: ListedChart, entry: &LibraryEntry, context: &Context) -> Node {
    let (difficulty, profile) = (chart.difficulty, &context.profile);
    let [own, any] = row::best(entry, chart, context);
    let grade = match (own, any) {
        (Some(best), _) => lettering(
            format!("{}{}", best.grade.name(), if best.full_combo { " FC" } else { "" }),
            TINY,
            best.grade.color(),
        ),
        (None, _) if chart.lanes != profile.lanes => {
            text(format!("{} lanes", chart.lanes), TINY, MUTED)
        }
        (None, other) => {
            text(if other.is_some() { "Other chart" } else { "Not played" }, TINY, MUTED)
        }
    };
    let score = own.or(any).map(|best| {
        text(words::number(best.score), TINY, if own.is_some() { TEXT } else { MUTED })
    });
    let rating = text(words::tenths(chart.rating), 26.0, WHITE).bold();
    let color = chart_color(difficulty, chart.is_imported.then_some(chart.rating));
    let (ground, rim) = if difficulty == profile.difficulty && !chart.is_imported {
        (0.16, 0.95)
    } else {
        (0.05, 0.35)
    };
    let content = col![
        row![text(chart.name, SMALL, color).bold().one_line().centered().share(1.0)].pad(4.0, 0.0),
        rating.centered(),
        col![grade, score].gap(0.0).centered().midway().height(42.0)
    ];
    let tile = content.gap(0.0).pad(0.0, 4.0).share(1.0).min_width(0.0).id((
        chart.name,
        chart.lanes,
        chart.rating,
    ));
    let tile = tile.card(color.fade(ground), color.fade(rim)).focus(Focus::Never);
    tile.on(move |songs: &mut Songs, context| {
        context.profile.difficulty = difficulty;
        songs.choose(context)
    })
}

/// What has happened to the song, or else where it is.
fn footnote(entry: &LibraryEntry, context: &Context) -> (String, Color) {
    if entry.is_cut_short() && entry.trouble().is_none() {
        return (words::sentence(words::CUT_SHORT), ORANGE);
    }
    let beat = entry.record.song.map(|song| context.settings().timing.beat(song));
    if let Some(fix) = beat.and_then(words::beat_fix) {
        return (format!("Shown as heard; it opens with {fix}"), GOLD);
    }
    match (entry.record.mark.as_ref().filter(|_| entry.trouble().is_none()), &entry.origin) {
        (Some(Mark::New), _) => ("New since its folder was added".into(), GREEN),
        (Some(Mark::Changed), _) => {
            ("The file has changed. Bests stay with its earlier sound.".into(), GOLD)
        }
        (Some(Mark::MovedFrom(old)), _) => (format!("Moved from {old}"), GOLD),
        (None, Origin::File(path)) => match entry.record.imported() {
            [] => (tail(path), MUTED),
            charts => {
                let mut authors: Vec<_> = charts.iter().map(|it| it.credit.author()).collect();
                authors.sort_unstable();
                authors.dedup();
                authors.retain(|author| !author.is_empty());
                let (count, authors) =
                    (words::count(charts.len() as u32, "chart"), authors.join(", "));
                (if authors.is_empty() { count } else { format!("{count} by {authors}") }, MUTED)
            }
        },
        (None, Origin::BuiltIn(id)) => (format!("Built in · song seed {}", id.seed), MUTED),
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
