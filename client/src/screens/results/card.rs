//! The run's own panel, revealed in steps: score and grade, the best, and then experience.

use std::f32::consts::{FRAC_PI_2, TAU};

use pulsegrid_shared::words;

use super::verdict::Status;
use crate::ruleset::{Count, Summary};
use crate::screens::profile::level_bar;
use crate::services::profile::{Best, Experience, Grade, Run};
use crate::ui::prelude::*;

/// When each step starts and ends, in seconds.
pub(super) const COUNTING: (f32, f32) = (0.0, 0.9);
const STAMP: (f32, f32) = (0.9, 1.3);
const BEST: (f32, f32) = (1.1, 1.4);
const EXPERIENCE: (f32, f32) = (1.3, 2.2);

const RADIUS: f32 = 78.0;

/// How far `step` has come after `seconds`, from 0 to 1, slowing toward its end.
pub(super) fn eased((start, end): (f32, f32), seconds: f32) -> f32 {
    1.0 - (1.0 - ((seconds - start) / (end - start)).clamp(0.0, 1.0)).powi(3)
}

/// What the panel shows.
pub(super) struct Card {
    pub(super) run: Run,
    /// What it is marked with if it had no mistakes.
    pub(super) clean_mark: &'static str,
    /// What the player's best was before this run.
    pub(super) best: Option<Best>,
    /// Before and after it.
    pub(super) experience: [Experience; 2],
    /// The name and score of the ghost that was raced.
    pub(super) ghost: Option<(String, u32)>,
    pub(super) status: Status,
}

impl Card {
    pub(super) fn experience_shown(&self, seconds: f32) -> Experience {
        let [before, after] = self.experience.map(|experience| experience.0);
        Experience(before + (eased(EXPERIENCE, seconds) * (after - before) as f32).round() as u64)
    }

    /// The figures that count up are pictures, so that the card is not laid out for each step.
    pub(super) fn view(&self, summary: &Summary, seconds: f32) -> Node {
        let (counted, grade) = (eased(COUNTING, seconds), self.run.grade);
        let so_far = move |value: u32| (f64::from(value) * f64::from(counted)).round() as u32;
        let ring = picture(move |canvas, area| draw_grade(canvas, area.center(), grade, seconds))
            .height(2.0 * RADIUS + 12.0);
        let score = so_far(self.run.score);
        let score = picture(move |canvas, area: Rect| {
            let style = Style::new(44.0, CYAN).within(area.w - 8.0);
            canvas.lettering(words::Number(score), area.center().with_x(area.x + 4.0), style);
        });
        let counts = summary.counts.iter().map(|&Count { name, color, count, out_of }| {
            let count = so_far(count);
            let figure = picture(move |canvas, area: Rect| {
                let style = Style::new(BODY, TEXT).bold().right();
                canvas.text(count, area.center().with_x(area.right()), style);
            });
            let bar = bar(count as f32 / out_of as f32, 5.0, color).share(1.0);
            row![text(name, SMALL, color).bold().width(88.0), bar, figure.size(50.0, 28.0)]
        });
        let (change, color) = self.against_best();
        let change = text(change, BODY, color).bold().faded(eased(BEST, seconds));
        let marks = self.marks(&summary.remark).faded(eased(STAMP, seconds));
        let (before, shown) = (self.experience[0], self.experience_shown(seconds));
        let note = match (shown.0 - before.0, shown.level() > before.level()) {
            (gained, true) => text(format!("Level up!  +{gained} XP"), BODY - 2.0, GOLD),
            (gained, false) => text(format!("+{gained} XP"), BODY - 2.0, GREEN),
        };
        let Status { text: status, color, rank } = &self.status;
        let rank = rank.map(|rank| lettering(format!("#{rank}"), 26.0, *color).rigid());
        let figures = col![score.height(58.0), change, counts].gap(3.0).share(1.0);
        let top =
            row![col![ring, marks].width(2.0 * RADIUS + 20.0), figures].gap(PADDING).stretch();
        let status = row![rank, text(status, BODY - 2.0, *color).bold().share(1.0)].gap(PADDING);
        // Whether the run ranks comes first, since a short window has to scroll to the rest.
        panel(col![top, status.min_height(48.0), level_bar(shown, Some(note.bold()))].spread())
    }

    /// Under the grade: the run's headline, its mark or a remark, and how the ghost did.
    fn marks(&self, remark: &str) -> Node {
        let mark = match self.run.is_full_combo() {
            true => {
                row![text(self.clean_mark, SMALL, GOLD).bold()].pad(12.0, 3.0).card(CLEAR, GOLD)
            }
            false => text(remark, SMALL, MUTED),
        };
        let ghost = self.ghost.iter().flat_map(|(name, score)| {
            let color = if self.run.score > *score { GREEN } else { ORANGE };
            let lead = format!("{} on the ghost", format_change(self.run.score, *score));
            let lead = text(lead, SMALL, color);
            let name = text(name, TINY, MUTED).one_line().max_width(2.0 * RADIUS);
            [lead.bold().centered(), name.centered()]
        });
        col![text(self.run.tally.headline(), BODY + 2.0, TEXT).bold(), mark, ghost]
            .gap(3.0)
            .centered()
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
}

/// The ring fills and the letter climbs with the score, and then it lands.
fn draw_grade(canvas: &mut Canvas, center: Vec2, earned: Grade, seconds: f32) {
    let is_calm = canvas.limits.reduced_motion || canvas.limits.reduced_flash;
    let (counted, landed) = (eased(COUNTING, seconds), eased(STAMP, seconds));
    let steps = (earned as usize + 1) as f32 * counted;
    let passing = Grade::ALL[(steps as usize).min(earned as usize)];
    let grade = if is_calm { earned } else { passing };
    let (color, radii) = (canvas.colors.ink(grade.color()), Vec2::splat(RADIUS));
    canvas.fill(&ring::<41>(center, radii, 0.0), canvas.colors.theme.night.mix(color, 0.08));
    // One arc of the ring for each grade.
    for arc in 0..Grade::ALL.len() {
        let path = |share: f32| -> [Vec2; 9] {
            std::array::from_fn(|point| {
                let turn = arc as f32 + 0.06 + 0.88 * share * point as f32 / 8.0;
                center + Vec2::from_angle(TAU * turn / Grade::ALL.len() as f32 - FRAC_PI_2) * RADIUS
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
        canvas.neon(&ring::<41>(center, radii * (1.0 + 0.5 * landed), 0.0), 2.0, color.fade(kick));
    }
    let size = if grade == Grade::DoubleS { 58.0 } else { 76.0 } * (1.0 + 0.4 * kick);
    canvas.lettering(grade.name(), center, Style::new(size, color.mix(WHITE, kick)).centered());
}

/// `+1,250` or `−1,250`
fn format_change(score: u32, from: u32) -> String {
    format!("{}{}", if score < from { '−' } else { '+' }, words::number(score.abs_diff(from)))
}
