//! What a room's rules, its racers' charts and its bots are called.

use std::fmt::{self, Display};

use super::line;
use crate::protocol::{BotStrength, ChartChoice, CourseSummary, MatchRules};

/// The chart that a racer plays, shown as `Hard · 4 lanes`: their own, or else the race's course.
#[derive(Clone, Copy, Debug)]
pub struct ChartName<'a>(pub &'a CourseSummary, pub Option<ChartChoice>);

impl Display for ChartName<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Self(course, own) = *self;
        match (own.or(ChartChoice::of(course)), &course.variant.credit) {
            (Some(chart), _) => write!(out, "{} · {} lanes", chart.difficulty.name(), chart.lanes),
            (None, Some(credit)) => {
                write!(out, "{} · {} lanes", credit.name(), course.variant.lanes)
            }
            (None, None) => out.write_str(course.mode.name()),
        }
    }
}

pub fn chart_label(course: &CourseSummary, own: Option<ChartChoice>) -> String {
    ChartName(course, own).to_string()
}

/// `First to 3 · Picks in turn`, unless every rule is off.
pub fn match_rules(rules: MatchRules) -> Option<String> {
    let parts = line([
        rules.first_to.map(|wins| format!("First to {wins}")),
        rules.pick_passes.then(|| "Picks in turn".into()),
        rules.same_chart.then(|| "One chart for all".into()),
    ]);
    Some(parts).filter(|parts| !parts.is_empty())
}

/// `Strength 3 of 7`, and on a generated chart, `Strength 3 of 7 · about 84%`.
pub fn bot_strength(strength: BotStrength, course: &CourseSummary) -> String {
    let accuracy = ChartChoice::of(course).map(|chart| strength.accuracy(chart.difficulty));
    line([
        Some(format!("Strength {} of {}", strength.get(), BotStrength::ALL.len())),
        accuracy.map(|percent| format!("about {percent}%")),
    ])
}
