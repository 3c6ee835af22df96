//! Every achievement, with how far the player has come.

use super::figure;
use crate::screens::notices::medal;
use crate::services::profile::{Achievement, Profile};
use crate::ui::prelude::*;

pub(super) fn view(profile: &Profile) -> Node {
    let rows = profile
        .achievements()
        .map(|goal| line(goal, profile).pad(PADDING, 6.0).plate(goal.icon.color).hint(""));
    col![rows].scrolls("achievements")
}

pub(super) fn line(achievement: &Achievement, profile: &Profile) -> Node {
    let (is_earned, color) = (profile.has_earned(achievement), achievement.icon.color);
    let goal = achievement.goal;
    let progress = if is_earned { goal } else { achievement.progress(profile.career()) };
    let state = match is_earned {
        true => text("Earned", SMALL, color),
        false => text(format!("{} / {}", figure(progress), figure(goal)), SMALL, TEXT),
    };
    let name = text(achievement.name, BODY, if is_earned { WHITE } else { TEXT }).bold();
    row![
        medal(achievement.icon, is_earned),
        col![name, text(achievement.task, SMALL, MUTED)].gap(0.0).share(3.0),
        col![state.bold().right(), bar(progress as f32 / goal as f32, 5.0, color)]
            .gap(6.0)
            .share(1.0)
            .min_width(124.0),
    ]
    .gap(16.0)
}
