//! The lines that set how the field looks.

use std::ops::RangeInclusive;

use pulsegrid_shared::LaneCount;

use crate::screens::dialog::Dialog;
use crate::screens::{Context, Go, Handlers, Screen, form};
use crate::services::settings::{
    BarLines, LANE_COVERS, LANE_WIDTHS, Look, LookPreset, NoteColors, NoteStyle, PERCENTAGES,
    PERSPECTIVES, Placement, SCROLL_SPEEDS, Settings,
};
use crate::ui::prelude::*;

const NOTES: &[(NoteStyle, &str)] =
    &[(NoteStyle::Arrows, "Arrows"), (NoteStyle::Bars, "Bars"), (NoteStyle::Circles, "Circles")];
const COLORS: &[(NoteColors, &str)] =
    &[(NoteColors::Lane, "By lane"), (NoteColors::Beat, "By beat")];
const LINES: &[(BarLines, &str)] =
    &[(BarLines::Beats, "Each beat"), (BarLines::Bars, "Each bar"), (BarLines::None, "None")];
const DIRECTIONS: &[(bool, &str)] = &[(false, "Down"), (true, "Up")];
const SPEEDS: &[(bool, &str)] = &[(false, "Slower"), (true, "Same speed")];
const PLACES: &[(Placement, &str)] = &[
    (Placement::Near, "Near the line"),
    (Placement::Middle, "Middle"),
    (Placement::Far, "Far"),
    (Placement::Beside, "Beside"),
    (Placement::None, "Hidden"),
];

fn slider<S: Screen>(
    ui: &Ui,
    label: &str,
    percent: u16,
    range: (RangeInclusive<i32>, i32),
    field: fn(&mut Settings) -> &mut u16,
) -> Node {
    let set =
        move |to, _: &mut S, context: &mut Context| *field(context.settings_mut()) = to as u16;
    form::slider(ui, label, (percent.into(), "%"), range, set)
}

fn choice<S: Screen, T: Copy + PartialEq>(
    ui: &Ui,
    label: &str,
    mut look: Look,
    choices: &'static [(T, &str)],
    field: fn(&mut Look) -> &mut T,
) -> Node {
    let index = choices.iter().position(|choice| choice.0 == *field(&mut look)).unwrap_or(0);
    let set = move |index: usize, _: &mut S, context: &mut Context| {
        *field(&mut context.settings_mut().field) = choices[index].0
    };
    form::choice(ui, label, choices[index].1, (index, choices.len()), set)
}

/// How the notes come along the field.
pub(crate) fn field_lines<S: Screen>(ui: &Ui, context: &Context) -> [Node; 2] {
    let play = context.settings().play;
    [
        slider::<S>(ui, "Scroll speed", play.scroll_speed, (SCROLL_SPEEDS, 10), |it| {
            &mut it.play.scroll_speed
        })
        .help("Faster notes are farther apart, which makes dense charts easier to read."),
        slider::<S>(ui, "Perspective", play.perspective, (PERSPECTIVES, 10), |it| {
            &mut it.play.perspective
        })
        .help("At 0 the lanes are parallel, and notes keep one size and speed."),
    ]
}

pub(super) fn lanes_line<S: Screen>(ui: &Ui, context: &Context) -> Node {
    let lanes = context.profile.lanes;
    let index = LaneCount::ALL.iter().position(|&count| count == lanes).unwrap_or(0);
    let set = |index: usize, _: &mut S, context: &mut Context| {
        context.profile.lanes = LaneCount::ALL[index]
    };
    form::choice(ui, "Lanes", lanes, (index, LaneCount::ALL.len()), set)
}

/// A look of the player's own is not replaced without asking.
pub(super) fn preset_line<S: Screen>(ui: &Ui, context: &Context) -> Node {
    let apply =
        |index: usize, context: &mut Context| LookPreset::ALL[index].apply(context.settings_mut());
    let line = match LookPreset::ALL.iter().position(|it| it.is_followed(context.settings())) {
        Some(index) => {
            let place = (index, LookPreset::ALL.len());
            form::choice(
                ui,
                "Look",
                LookPreset::ALL[index].name,
                place,
                move |index, _: &mut S, context| apply(index, context),
            )
        }
        None => form::action("Look", "Your own").does(move |_| {
            let dialog = Dialog::new("Your own look", "A preset would replace all of it.".into());
            let replace = move |context: &mut Context| {
                apply(0, context);
                Go::Back
            };
            dialog.choice("Keep mine", |_| Go::Back).choice("Use a preset", replace).open()
        }),
    };
    line.help("The flat looks are those of osu!mania, Quaver and Etterna.")
}

pub(super) fn lines<S: Screen>(ui: &Ui, context: &Context) -> Node {
    let look = context.settings().field;
    let width = slider::<S>(ui, "Lane width", look.lane_width, (LANE_WIDTHS, 5), |it| {
        &mut it.field.lane_width
    });
    let cover = slider::<S>(ui, "Lane cover", look.lane_cover, (LANE_COVERS, 5), |it| {
        &mut it.field.lane_cover
    });
    let dim = slider::<S>(ui, "Background dim", look.background_dim, (PERCENTAGES, 10), |it| {
        &mut it.field.background_dim
    });
    col![
        preset_line::<S>(ui, context),
        field_lines::<S>(ui, context),
        choice::<S, _>(ui, "Direction", look, DIRECTIONS, |it| &mut it.upscroll)
            .help("Up has the line at the top, as in StepMania."),
        choice::<S, _>(ui, "Notes", look, NOTES, |it| &mut it.notes)
            .help("Bars are the thinnest, so they overlap least in a fast chart."),
        choice::<S, _>(ui, "Note colours", look, COLORS, |it| &mut it.note_colors)
            .help("By beat: red on it, blue half way, yellow on quarters and green on thirds."),
        width.help("Narrow lanes are easier to take in at a glance."),
        cover.help("Hides the far end of the lanes, so that fewer notes are in view."),
        dim.help("Darkens everything behind the lanes."),
        choice::<S, _>(ui, "Bar lines", look, LINES, |it| &mut it.bar_lines)
            .help("Which beats have a line across the lanes."),
        choice::<S, _>(ui, "Judgment", look, PLACES, |it| &mut it.judgment)
            .help("Where each hit's grade is shown."),
        choice::<S, _>(ui, "Combo", look, PLACES, |it| &mut it.combo)
            .help("Where your run of hits is counted."),
        choice::<S, _>(ui, "Easier charts", look, SPEEDS, |it| &mut it.same_speed)
            .help("Whether easier charts scroll more slowly than the hardest."),
        lanes_line::<S>(ui, context)
            .help("The lanes that songs open with, and that the preview shows."),
    ]
}
