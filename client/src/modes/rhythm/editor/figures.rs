//! The draft's rating and counts, and whether it is saved.
//!
//! They are painted, since text of another length would have the whole screen laid out at each edit.

use std::fmt::Display;

use pulsegrid_shared::Millis;
use pulsegrid_shared::rhythm::draft::Draft;
use pulsegrid_shared::rhythm::{Demand, Rating};
use pulsegrid_shared::words::{self, Number};

use super::EditorScreen;
use super::paint::bpm;
use crate::modes::rhythm::charts::DEMAND_COLORS;
use crate::screens::Context;
use crate::ui::prelude::*;

/// The overview has this many bars.
const OVERVIEW_BARS: usize = 120;
/// The heights of the rating, of one of its demands, and of a count.
const ROWS: (f32, f32, f32) = (46.0, 20.0, 28.0);
/// That of them all, with a gap above the counts.
pub(super) const HEIGHT: f32 = ROWS.0 + Demand::ALL.len() as f32 * ROWS.1 + GAP + 4.0 * ROWS.2;

/// What follows from the notes, worked out after each edit.
pub(super) struct Figures {
    pub(super) rating: Option<Rating>,
    holds: usize,
    /// How many notes start in each stretch of the song.
    pub(super) density: Vec<u16>,
}

impl Figures {
    pub(super) fn of(draft: &Draft, duration: Millis) -> Self {
        let (notes, mut counted) = (draft.notes(), 0);
        let count = |bar: usize| {
            let end = i64::from(duration.0) * (bar as i64 + 1) / OVERVIEW_BARS as i64;
            let before = notes.partition_point(|note| i64::from(note.time.0) < end);
            (before - std::mem::replace(&mut counted, before)) as u16
        };
        Self {
            rating: draft.rating(),
            holds: notes.iter().filter(|note| note.is_hold()).count(),
            density: (0..OVERVIEW_BARS).map(count).collect(),
        }
    }
}

impl EditorScreen {
    pub(super) fn draw_figures(&self, canvas: &mut Canvas, area: Rect, _: &Context) {
        let (draft, rating, mut top) = (self.draft(), self.figures.rating, area.y);
        let mut next_row = |height: f32| {
            top += height;
            Rect { y: top - height, h: height, ..area }
        };
        let write =
            |canvas: &mut Canvas, row: Rect, name: (&str, Style), value: (&dyn Display, Style)| {
                canvas.text(name.0, vec2(row.x, row.center().y), name.1);
                canvas.text(value.0, vec2(row.right(), row.center().y), value.1.right());
            };
        let whole = rating.map_or(0, Rating::tenths);
        let name = ("RATING", Style::new(SMALL, MUTED).bold());
        write(
            canvas,
            next_row(ROWS.0),
            name,
            (&words::tenths(whole), Style::new(TITLE, GOLD).bold()),
        );
        for (demand, color) in Demand::ALL.into_iter().zip(DEMAND_COLORS) {
            let (row, part) = (next_row(ROWS.1), rating.map_or(0, |it| it.part(demand)));
            write(
                canvas,
                row,
                (demand.name(), Style::new(TINY, color)),
                (&words::tenths(part), Style::new(TINY, MUTED)),
            );
            let bar = Rect::new(row.x + 70.0, row.center().y - 2.0, row.w - 108.0, 4.0);
            canvas.bar(bar, 0.0, f32::from(part) / f32::from(whole.max(1)), color);
        }
        next_row(GAP);
        let counts = [draft.notes().len(), self.figures.holds, self.editor.selection().len()];
        let [notes, holds, selected] = counts.map(|count| Number(count as u32));
        let tempo = bpm((self.tempo().milli_bpm() + 50) / 100 * 100);
        let facts: [(&str, &dyn Display); 4] =
            [("Notes", &notes), ("Holds", &holds), ("Selected", &selected), ("Tempo", &tempo)];
        for (name, value) in facts {
            write(
                canvas,
                next_row(ROWS.2),
                (name, Style::new(SMALL + 1.0, MUTED)),
                (value, Style::new(BODY, TEXT).bold()),
            );
        }
    }

    pub(super) fn draw_saving(&self, canvas: &mut Canvas, area: Rect, context: &Context) {
        let (state, color) = match (self.is_stored, context.autosave.is_saved(&self.name)) {
            (false, _) => ("Unchanged", MUTED),
            (true, true) => ("Saved", GREEN),
            (true, false) if context.autosave.has_failed() => ("Not saved", RED),
            (true, false) => ("Saving", GOLD),
        };
        canvas.text(
            state,
            vec2(area.right() - 4.0, area.center().y),
            Style::new(SMALL, color).right(),
        );
    }
}
