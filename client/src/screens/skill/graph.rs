//! The graph of a player's skill from day to day.

use pulsegrid_shared::protocol::{SkillOnDay, skill_text};

use crate::ui::prelude::*;

pub(super) fn view(history: &[SkillOnDay], height: f32) -> Node {
    let [first, .., last] = history else {
        return text("Its graph begins once it changes on another day.", SMALL, MUTED);
    };
    let figures = || history.iter().map(|day| day.skill);
    let (low, high) = (figures().min().unwrap_or(0), figures().max().unwrap_or(0));
    let (start, end) = (first.date.start().0, last.date.start().0);
    // From 0 to 1, rightwards and downwards.
    let place = |day: &SkillOnDay| {
        let across = (day.date.start().0 - start) as f32 / (end - start).max(1) as f32;
        vec2(
            across,
            0.92 - 0.86 * (day.skill.saturating_sub(low)) as f32 / (high - low).max(1) as f32,
        )
    };
    let places: Vec<_> = history.iter().map(place).collect();
    let plot = picture(move |canvas, area| {
        let path: Vec<_> = places.iter().map(|&place| area.point() + place * area.size()).collect();
        for pair in path.windows(2) {
            let feet = [vec2(pair[1].x, area.bottom()), vec2(pair[0].x, area.bottom())];
            canvas.fill(&[pair[0], pair[1], feet[0], feet[1]], PINK.fade(0.12));
        }
        canvas.rect(Rect { y: area.bottom(), h: 1.0, ..area }, VIOLET.fade(0.6));
        canvas.neon(&path, 2.0, PINK);
    });
    let label =
        |day: &SkillOnDay| text(format!("{} · {}", day.date, skill_text(day.skill)), TINY, MUTED);
    col![plot.height(height), row![label(first), label(last)].spread()].gap(4.0)
}
