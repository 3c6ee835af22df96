//! The panel about the selected song.

use std::path::Path;

use macroquad::prelude::{Color, Rect, vec2};
use pulsegrid_shared::rhythm::Difficulty;

use super::cover::Cover;
use crate::game::Context;
use crate::library::{Entry, Facts, Mark, Origin, legible};
use crate::platform::Moment;
use crate::profile::Best;
use crate::ui::chrome::{cut_corners, inset};
use crate::ui::theme::{
    BODY, CYAN, DIFFICULTIES, GOLD, GREEN, MUTED, PADDING, RED, SMALL, TEXT, TITLE, Tint, WHITE,
};
use crate::ui::{Canvas, Style, format};

pub(super) const HEIGHT: f32 = 476.0;
const PICTURE: f32 = 148.0;
/// The graph grows to its height in this long after a song is selected.
const GROW_SECONDS: f32 = 0.25;

/// `since` is when the song was selected.
pub(super) fn draw(
    canvas: &mut Canvas,
    area: Rect,
    entry: &Entry,
    since: Moment,
    context: &Context,
) {
    let (cover, age) = (Cover::of(&entry.title), context.now.seconds_since(since));
    let is_still = canvas.restraint.reduced_motion;
    canvas.panel(area);
    let inner = inset(area, PADDING);
    let picture = Rect { h: PICTURE, ..inset(area, 12.0) };
    cover.draw(canvas, picture, if is_still { 0.5 } else { age }, canvas.pulse);

    let line = |down: f32| vec2(inner.x, picture.bottom() + down);
    canvas.text(&entry.title, line(30.0), Style::new(TITLE, WHITE).bold().within(inner.w));
    let figures =
        entry.facts().map(|facts| format::song_facts("", facts.milli_bpm, facts.duration));
    let (end, style) = (vec2(inner.right(), line(64.0).y), Style::new(BODY, CYAN).bold().right());
    let used = canvas.text(figures.unwrap_or_default(), end, style);
    canvas.text(entry.byline(), line(64.0), Style::new(BODY, MUTED).within(inner.w - used - 16.0));

    let body = Rect { y: line(86.0).y, h: 190.0, ..inner };
    match (entry.trouble(), entry.facts().filter(|facts| !facts.density.is_empty())) {
        (Some((word, reason)), _) => {
            canvas.lettering(word, line(112.0), Style::new(18.0, RED));
            let below = Rect { y: body.y + 50.0, h: body.h - 50.0, ..body };
            canvas.paragraph(&format::sentence(reason), below, Style::new(BODY, TEXT));
        }
        (None, Some(facts)) => {
            let grown =
                if is_still { 1.0 } else { 1.0 - (1.0 - age / GROW_SECONDS).max(0.0).powi(3) };
            let tallest = facts.density.iter().copied().max().unwrap_or(0);
            let graph = Rect { h: 62.0, ..body };
            draw_density(
                canvas,
                graph,
                &facts.density,
                f32::from(tallest) / grown.max(0.01),
                cover.color(),
            );
            draw_charts(canvas, Rect { y: body.y + 76.0, h: 114.0, ..body }, entry, facts, context);
        }
        (None, None) => {
            canvas.text("Listening to the song…", line(150.0), Style::new(BODY, MUTED));
            let sweep = age.fract() * 1.3;
            canvas.bar(Rect { y: line(176.0).y, h: 3.0, ..inner }, sweep - 0.3, sweep, CYAN);
        }
    }
    let (note, color) = footnote(entry, context);
    let at = vec2(inner.x, area.bottom() - 21.0);
    canvas.text(&note, at, Style::new(SMALL, color).within(inner.w));
}

/// A graph of how many notes each stretch of a song has, in which `tallest` fills the height.
pub(in crate::screens) fn draw_density(
    canvas: &mut Canvas,
    area: Rect,
    bars: &[u16],
    tallest: f32,
    color: Color,
) {
    let (step, color) = ((area.w + 2.0) / bars.len() as f32, canvas.colors.ink(color));
    for (index, &count) in bars.iter().enumerate() {
        let share = f32::from(count) / tallest.max(1.0);
        let height = 2.0 + (area.h - 2.0) * share;
        let bar =
            Rect::new(area.x + step * index as f32, area.bottom() - height, step - 2.0, height);
        canvas.shade_down(bar, color.mix(WHITE, 0.45 * share * share), color.fade(0.22));
    }
}

/// A tile for each difficulty, with its rating and the player's best.
fn draw_charts(canvas: &mut Canvas, area: Rect, entry: &Entry, facts: &Facts, context: &Context) {
    let step = (area.w + 8.0) / Difficulty::ALL.len() as f32;
    for difficulty in Difficulty::ALL {
        let (index, is_usual) = (difficulty.index(), difficulty == context.profile().difficulty);
        let (tile, color) =
            (Rect { x: area.x + step * index as f32, w: step - 8.0, ..area }, DIFFICULTIES[index]);
        let (outline, at) =
            (cut_corners(tile, 8.0), |down: f32| vec2(tile.center().x, tile.y + down));
        canvas.fill(&outline, color.fade(if is_usual { 0.16 } else { 0.05 }));
        canvas.stroke(&outline, 1.0, color.fade(if is_usual { 0.95 } else { 0.35 }));
        canvas.text(difficulty.name(), at(17.0), Style::new(SMALL, color).bold().centered());
        let rating = format!("{}.{}", facts.ratings[index] / 10, facts.ratings[index] % 10);
        canvas.text(&rating, at(44.0), Style::new(26.0, WHITE).bold().centered());
        let any = entry.record.song.and_then(|song| context.profile().song_best(song, difficulty));
        let own = facts.leaderboards.get(index).map_or(any, |&id| context.profile().best(id));
        let faint = Style::new(13.0, MUTED).centered();
        match (own, any) {
            (Some(Best { score, grade, full_combo, .. }), _) => {
                let name = format!("{}{}", grade.name(), if full_combo { " FC" } else { "" });
                canvas.lettering(&name, at(77.0), Style::new(13.0, grade.color()).centered());
                canvas.text(format::number(score), at(99.0), Style::new(13.0, TEXT).centered());
            }
            (None, Some(other)) => {
                canvas.text("Other chart", at(77.0), faint);
                canvas.text(format::number(other.score), at(99.0), faint);
            }
            (None, None) => _ = canvas.text("Not played", at(88.0), faint),
        }
    }
}

/// What has happened to the song, or else where it is.
fn footnote(entry: &Entry, context: &Context) -> (String, Color) {
    let beat = entry.record.song.map(|song| context.settings().timing.beat(song));
    if let Some(fix) = beat.and_then(format::beat_fix) {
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
