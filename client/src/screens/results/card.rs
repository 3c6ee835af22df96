//! The run's own panel, revealed in steps: score and grade, the best, and then experience.

use std::f32::consts::{FRAC_PI_2, TAU};

use macroquad::prelude::{Color, Rect, Vec2, vec2};
use pulsegrid_shared::run::Tally;

use super::verdict::Status;
use crate::profile::{Best, Experience, Grade, Run};
use crate::screens::profile::draw_level;
use crate::ui::chrome::{cut_corners, inset};
use crate::ui::symbols::ring;
use crate::ui::theme::{
    BODY, CYAN, GOLD, GREEN, MUTED, ORANGE, PADDING, SMALL, TEXT, Tint, VIOLET, WHITE,
};
use crate::ui::{Canvas, Style, format};

/// When each step starts and ends, in seconds.
pub(super) const COUNTING: (f32, f32) = (0.0, 0.9);
const STAMP: (f32, f32) = (0.9, 1.3);
const BEST: (f32, f32) = (1.1, 1.4);
const EXPERIENCE: (f32, f32) = (1.3, 2.2);

const RADIUS: f32 = 82.0;
/// Where the figures start, to the right of the grade.
const FIGURES_X: f32 = 212.0;

/// How far `step` has come after `seconds`, from 0 to 1, slowing toward its end.
pub(super) fn eased((start, end): (f32, f32), seconds: f32) -> f32 {
    1.0 - (1.0 - ((seconds - start) / (end - start)).clamp(0.0, 1.0)).powi(3)
}

pub(super) struct Card {
    pub(super) run: Run,
    pub(super) counts: Vec<((&'static str, Color), u32, u32)>,
    /// What the player's best was before this run.
    pub(super) best: Option<Best>,
    /// Before and after it.
    pub(super) experience: [Experience; 2],
    /// The name and score of the ghost that was raced.
    pub(super) ghost: Option<(String, u32)>,
    /// Why a puzzle run ended.
    pub(super) ending: &'static str,
    pub(super) status: Status,
}

impl Card {
    pub(super) fn experience_shown(&self, seconds: f32) -> Experience {
        let [before, after] = self.experience.map(|experience| experience.0);
        Experience(before + (eased(EXPERIENCE, seconds) * (after - before) as f32).round() as u64)
    }

    pub(super) fn draw(&self, canvas: &mut Canvas, area: Rect, seconds: f32) {
        canvas.panel(area);
        let (inner, counted) = (inset(area, PADDING + 4.0), eased(COUNTING, seconds));
        let center = inner.point() + vec2(RADIUS + 6.0, RADIUS + 4.0);
        self.draw_grade(canvas, center, seconds);
        self.draw_marks(canvas, center + vec2(0.0, RADIUS + 28.0), eased(STAMP, seconds));

        let figures = Rect { x: inner.x + FIGURES_X, w: inner.w - FIGURES_X, ..inner };
        let so_far = |value: u32| (f64::from(value) * f64::from(counted)).round() as u32;
        let at = vec2(figures.x + 4.0, figures.y + 22.0);
        canvas.lettering(
            format::Number(so_far(self.run.score)),
            at,
            Style::new(44.0, CYAN).within(figures.w),
        );
        let (change, color) = self.against_best();
        let style = Style::new(BODY, color.fade(eased(BEST, seconds))).bold().within(figures.w);
        canvas.text(&change, vec2(figures.x, figures.y + 74.0), style);
        let counts = self.counts.iter().map(|&(name, count, of)| (name, so_far(count), of));
        canvas.counts(Rect { y: figures.y + 94.0, ..figures }, counts);

        let (before, shown) = (self.experience[0], self.experience_shown(seconds));
        let gained = shown.0 - before.0;
        let (note, color) = match shown.level() > before.level() {
            true => (format!("Level up!  +{gained} XP"), GOLD),
            false => (format!("+{gained} XP"), GREEN),
        };
        draw_level(canvas, Rect { y: inner.y + 298.0, h: 36.0, ..inner }, shown, (&note, color));
        self.draw_status(canvas, Rect { y: inner.bottom() - 50.0, h: 62.0, ..inner });
    }

    /// The ring fills and the letter climbs with the score, and then it lands.
    fn draw_grade(&self, canvas: &mut Canvas, center: Vec2, seconds: f32) {
        let is_calm = canvas.restraint.reduced_motion || canvas.restraint.reduced_flash;
        let (counted, landed) = (eased(COUNTING, seconds), eased(STAMP, seconds));
        let steps = (self.run.grade as usize + 1) as f32 * counted;
        let passing = Grade::ALL[(steps as usize).min(self.run.grade as usize)];
        let grade = if is_calm { self.run.grade } else { passing };
        let (color, radii) = (canvas.colors.ink(grade.color()), Vec2::splat(RADIUS));
        canvas.fill(&ring::<41>(center, radii, 0.0), canvas.colors.mood.night.mix(color, 0.08));
        // One arc of the ring for each grade.
        for arc in 0..Grade::ALL.len() {
            let path = |share: f32| -> [Vec2; 9] {
                std::array::from_fn(|point| {
                    let turn = arc as f32 + 0.06 + 0.88 * share * point as f32 / 8.0;
                    center
                        + Vec2::from_angle(TAU * turn / Grade::ALL.len() as f32 - FRAC_PI_2)
                            * RADIUS
                })
            };
            canvas.stroke(&path(1.0), 4.0, VIOLET.fade(0.35));
            if steps > arc as f32 + 0.01 {
                canvas.neon(&path((steps - arc as f32).min(1.0)), 4.0, color);
            }
        }
        let kick = if seconds > STAMP.0 && !is_calm { 1.0 - landed } else { 0.0 };
        if kick > 0.0 {
            canvas.halo(center, radii * 1.6, color.light(0.6 * kick));
            canvas.neon(
                &ring::<41>(center, radii * (1.0 + 0.5 * landed), 0.0),
                2.0,
                color.fade(kick),
            );
        }
        let size = if grade == Grade::DoubleS { 58.0 } else { 76.0 } * (1.0 + 0.4 * kick);
        canvas.lettering(grade.name(), center, Style::new(size, color.mix(WHITE, kick)).centered());
    }

    /// Under the grade: accuracy or level, the full-combo mark, and how the ghost did.
    fn draw_marks(&self, canvas: &mut Canvas, at: Vec2, opacity: f32) {
        let (headline, mark, otherwise) = match self.run.tally {
            Tally::Rhythm(tally) => (
                format::percent(tally.accuracy),
                if tally.great + tally.good == 0 { "ALL PERFECT" } else { "FULL COMBO" },
                format!("Best combo {}", format::number(tally.max_combo)),
            ),
            Tally::Puzzle(tally) => (
                tally.highest_level.map_or("No level".into(), |level| format!("Level {level}")),
                "NO MISTAKES",
                self.ending.into(),
            ),
        };
        let style = |size, color: Color| {
            Style::new(size, color.fade(opacity)).centered().within(2.0 * RADIUS + 24.0)
        };
        canvas.text(&headline, at, style(BODY + 2.0, TEXT).bold());
        let plate = Rect::new(at.x - 68.0, at.y + 19.0, 136.0, 26.0);
        if self.run.is_full_combo() {
            canvas.neon(&cut_corners(plate, 7.0), 1.2, GOLD.fade(opacity));
            canvas.text(mark, plate.center(), style(SMALL, GOLD).bold());
        } else {
            canvas.text(&otherwise, plate.center(), style(SMALL, MUTED));
        }
        if let Some((name, score)) = &self.ghost {
            let color = if self.run.score > *score { GREEN } else { ORANGE };
            let text = format!("{} on the ghost", format_change(self.run.score, *score));
            canvas.text(&text, at + vec2(0.0, 60.0), style(SMALL, color).bold());
            canvas.text(name, at + vec2(0.0, 79.0), style(SMALL - 2.0, MUTED));
        }
    }

    fn against_best(&self) -> (String, Color) {
        let score = self.run.score;
        match self.best {
            _ if self.run.aid.is_some() => ("An aided run sets no best".into(), MUTED),
            _ if !self.run.is_fair() => ("Practice sets no best".into(), MUTED),
            _ if !self.run.can_be_best() => (String::new(), MUTED),
            None => ("Your first score here".into(), GOLD),
            Some(best) if score > best.score => {
                (format!("New best!  {}", format_change(score, best.score)), GOLD)
            }
            Some(best) if score == best.score => ("Level with your best".into(), GREEN),
            Some(best) => (format!("{} from your best", format_change(score, best.score)), MUTED),
        }
    }

    fn draw_status(&self, canvas: &mut Canvas, mut area: Rect) {
        let Status { text, color, rank } = &self.status;
        if let Some(rank) = rank {
            let at = area.point() + vec2(2.0, 24.0);
            let used =
                canvas.lettering(format_args!("#{rank}"), at, Style::new(26.0, *color)) + 22.0;
            area = Rect { x: area.x + used, w: area.w - used, ..area };
        }
        let style = Style::new(BODY - 2.0, *color).bold();
        if canvas.text_width(text, style) <= area.w {
            canvas.text(text, area.point() + vec2(0.0, 24.0), style);
        } else {
            canvas.paragraph(text, area, style);
        }
    }
}

/// `+1,250` or `−1,250`
fn format_change(score: u32, from: u32) -> String {
    format!("{}{}", if score < from { '−' } else { '+' }, format::number(score.abs_diff(from)))
}
