//! The player at a glance: their level, their latest runs, and the nearest goals.

use std::cmp::Reverse;
use std::f32::consts::FRAC_PI_2;

use super::{achievements, figure, runs};
use crate::screens::Context;
use crate::services::profile::{Achievement, Experience, Profile, Record, theme_levels};
use crate::ui::prelude::*;

/// How many runs, and how many goals, are shown.
const SHOWN: usize = 4;

/// A level and its bar, with any `note` at the right.
pub(crate) fn level_bar(experience: Experience, note: Option<Node>) -> Node {
    let (earned, needed) = experience.within_level();
    let progress = text(format!("{} / {} XP", figure(earned), figure(needed)), SMALL, MUTED);
    let line = row![
        text(format!("Level {}", experience.level()), BODY, TEXT).bold(),
        progress,
        spacer(),
        note
    ];
    col![line.gap(12.0), bar(earned as f32 / needed as f32, 7.0, PINK)].gap(4.0)
}

pub(super) fn view(latest: &[Record], ui: &Ui, context: &Context) -> Node {
    let section = |name, if_empty, lines: Vec<Node>| {
        let remark = lines
            .is_empty()
            .then(|| col![text(if_empty, BODY, MUTED)].centered().min_height(80.0).grow());
        panel(col![caption(name), remark, lines])
    };
    let runs = latest.iter().take(SHOWN).map(|record| runs::line(record, context));
    let goals = within_reach(&context.profile)
        .into_iter()
        .take(SHOWN)
        .map(|goal| achievements::line(goal, &context.profile));
    let sections = [
        section("Latest runs", "Nothing yet: every run counts.", runs.collect()),
        section("Within reach", "You have earned them all.", goals.collect()),
    ];
    let sections =
        if ui.is_tall { col![sections] } else { row![sections.map(|it| it.share(1.0))].stretch() };
    col![player(ui, context), sections.gap(14.0).grow()].gap(14.0)
}

/// The achievements still to earn, nearest first. Among equals the kinds take turns.
fn within_reach(profile: &Profile) -> Vec<&'static Achievement> {
    let open: Vec<_> = profile.achievements().filter(|goal| !profile.has_earned(goal)).collect();
    let mut keyed: Vec<_> = open.iter().enumerate().collect();
    keyed.sort_by_cached_key(|&(index, goal)| {
        let turn = open[..index].iter().filter(|earlier| earlier.icon == goal.icon).count();
        (Reverse(100 * goal.progress(profile.career()) / goal.goal), turn)
    });
    keyed.into_iter().map(|(_, goal)| *goal).collect()
}

fn player(ui: &Ui, context: &Context) -> Node {
    let profile = &context.profile;
    let (experience, career) = (profile.experience(), profile.career());
    let badge = row![lettering(experience.level(), 38.0, PINK)].centered().pad(24.0, 0.0);
    let badge = badge.size(124.0, 124.0).painted(|canvas, area| {
        let outline = ring::<7>(area.center(), Vec2::splat(62.0), FRAC_PI_2);
        canvas.fill(&outline, PINK.fade(0.14));
        canvas.neon(&outline, 3.0, PINK);
    });
    let name = context.connection.session().map_or(&profile.name, |session| &session.player.name);
    let next = match theme_levels().find(|&(_, unlocks)| unlocks > experience.level()) {
        Some((theme, unlocks)) => format!("Level {unlocks} unlocks the {} theme", theme.name()),
        None => "Every theme is unlocked".into(),
    };
    let about = col![
        text(name, TITLE, WHITE).bold().one_line(),
        level_bar(experience, None),
        text(next, SMALL, GOLD)
    ];
    let minutes = career.played_ms / 60_000;
    let figures = [
        (figure(career.modes.runs()), "Runs"),
        (format!("{}:{:02}", minutes / 60, minutes % 60), "Hours played"),
        (
            format!("{}/{}", profile.achievements_earned(), profile.achievements().count()),
            "Achievements",
        ),
    ];
    let figures = row![figures.map(|(value, name)| {
        col![lettering(value, 24.0, CYAN), text(name, SMALL, MUTED)].centered().share(1.0)
    })];
    let who = row![badge, about.share(1.0)].gap(PADDING);
    panel(
        if ui.is_tall { col![who, figures] } else { row![who.share(0.55), figures.share(0.45)] }
            .gap(PADDING),
    )
}
