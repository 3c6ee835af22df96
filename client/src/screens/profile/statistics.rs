//! The career's totals, for each mode and for online play.

use super::{figure, share};
use crate::screens::Context;
use crate::ui::{Node, Ui, caption, col, fact, panel, row};

pub(super) fn view(ui: &Ui, context: &Context) -> Node {
    let (career, online) = (context.profile.career(), &context.profile.career().online);
    let online = vec![
        ("Ranked runs", figure(online.ranked_runs)),
        ("Dailies", figure(online.dailies)),
        ("Longest daily streak", figure(online.longest_streak)),
        ("Races", figure(online.races)),
        ("Wins", share(online.wins, online.races)),
        ("Wins over people", figure(online.wins_over_people)),
        ("Ghosts beaten", figure(career.ghosts_beaten)),
    ];
    let groups = context
        .modes
        .iter()
        .map(|mode| (mode.mode().name(), mode.statistics(career)))
        .chain([("Competing", online)]);
    let panels =
        groups.map(|(name, facts)| {
            panel(col![
                caption(name),
                facts.into_iter().map(|(name, value)| fact(name, value)
                    .min_height(if ui.is_phone() { 0.0 } else { 42.0 }))
            ])
        });
    if ui.is_tall {
        col![panels].gap(14.0)
    } else {
        row![panels.map(|panel| panel.share(1.0))].gap(16.0).stretch()
    }
}
