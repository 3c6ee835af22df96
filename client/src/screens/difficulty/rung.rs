//! One of a song's charts, as a row of the difficulty screen.

use std::sync::Arc;

use macroquad::prelude::{Rect, vec2};
use pulsegrid_shared::protocol::{Daily, Pick};
use pulsegrid_shared::rhythm::{Chart, ChartError, Difficulty, Rating};
use pulsegrid_shared::{Millis, Seed};

use crate::library;
use crate::profile::Profile;
use crate::screens::flow::Offer;
use crate::song::Song;
use crate::ui::theme::{BODY, DIFFICULTIES, LARGE, MUTED, PADDING, SMALL, TEXT, WHITE};
use crate::ui::{Canvas, List, Style, format};

pub(in crate::screens) struct Rung {
    pub(super) difficulty: Difficulty,
    pub(super) offer: Offer,
    rating: Rating,
    notes: usize,
    /// How many notes start in each stretch of the song.
    pub(super) density: Vec<u16>,
}

impl Rung {
    /// The song's standard chart at each difficulty.
    pub(in crate::screens) fn all(
        song: &Arc<Song>,
        daily: Option<&Daily>,
    ) -> Result<Vec<Self>, ChartError> {
        let rung = |difficulty| Ok(Self::new(song, song.chart(difficulty, Seed(0))?, daily));
        Difficulty::ALL.into_iter().map(rung).collect()
    }

    fn new(song: &Arc<Song>, chart: Chart, daily: Option<&Daily>) -> Self {
        let (difficulty, rating, notes) = (chart.difficulty(), chart.rating(), chart.notes().len());
        let density = library::density(&chart, song.analysis.duration);
        let mut offer = Offer::of_chart(song, chart);
        if let Some(daily) = daily
            && let Some(course) = daily.courses.iter().find(|c| c.difficulty == Some(difficulty))
        {
            offer.pick = Some(match daily.remaining {
                Millis::ZERO => Pick::PastDaily { date: daily.date, difficulty: Some(difficulty) },
                _ => Pick::Daily { difficulty },
            });
            offer.leaderboard = course.leaderboard_id;
        }
        Self { difficulty, offer, rating, notes, density }
    }

    pub(super) fn draw(&self, canvas: &mut Canvas, area: Rect, profile: &Profile, selected: bool) {
        let color = DIFFICULTIES[self.difficulty.index()];
        let (ink, faint) = if selected { (WHITE, TEXT) } else { (TEXT, MUTED) };
        let at = |x: f32| vec2(x, area.center().y);
        List::plate(canvas, area, color, selected);
        canvas.text(
            self.rating.to_string(),
            at(area.x + 44.0),
            Style::new(LARGE, color).bold().centered(),
        );
        canvas.text(self.difficulty.name(), at(area.x + 88.0), Style::new(LARGE, ink).bold());
        let plural = if self.notes == 1 { "" } else { "s" };
        let notes = format!("{} note{plural}", format::number(self.notes as u32));
        canvas.text(&notes, at(area.x + 208.0), Style::new(SMALL, faint));
        let right = area.right() - PADDING;
        let Some(best) = profile.best(self.offer.leaderboard) else {
            let song = self.offer.song.as_ref();
            let remark = match song.and_then(|song| profile.song_best(song.id, self.difficulty)) {
                Some(other) => format!("{} on another chart", format::number(other.score)),
                None => "Not played".into(),
            };
            canvas.text(remark, at(right), Style::new(SMALL, MUTED).right());
            return;
        };
        canvas.lettering(
            best.grade.name(),
            at(right - 18.0),
            Style::new(20.0, best.grade.color()).centered(),
        );
        let style = Style::new(BODY, ink).bold().right();
        let used = canvas.text(format::number(best.score), at(right - 54.0), style);
        if best.full_combo {
            canvas.text("Full combo", at(right - 68.0 - used), Style::new(SMALL, color).right());
        }
    }
}
