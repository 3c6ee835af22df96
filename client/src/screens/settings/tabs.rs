//! What each tab of the settings holds.

use pulsegrid_shared::Millis;

use super::{calibrate, capture, input_test};
use crate::game::Context;
use crate::platform::IN_BROWSER;
use crate::platform::audio::OutputDevice;
use crate::platform::input::{Command, Device, Preset};
use crate::screens::dialog::Dialog;
use crate::screens::form::Line;
use crate::screens::{Go, tutorial};
use crate::settings::{OFFSETS, Offset, PERSPECTIVES, Palette, SCROLL_SPEEDS, Sound, VOLUMES};
use crate::synth::Cue;

const BUFFERS: [u16; 7] = [64, 128, 256, 512, 1024, 2048, 4096];
const FRAME_CAPS: [u16; 8] = [30, 60, 90, 120, 144, 240, 360, 1000];
const PALETTES: [(Palette, &str); 3] = [
    (Palette::Standard, "Standard"),
    (Palette::RedGreen, "Red-green safe"),
    (Palette::BlueYellow, "Blue-yellow safe"),
];

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Tab {
    Timing,
    Controls(Device),
    Sound,
    Display,
}

pub(super) const TABS: [(&str, Tab); 5] = [
    ("Timing", Tab::Timing),
    ("Keys", Tab::Controls(Device::Keyboard)),
    ("Pad", Tab::Controls(Device::Pad)),
    ("Sound", Tab::Sound),
    ("Display", Tab::Display),
];

impl Tab {
    pub(super) fn lines(self, outputs: &[OutputDevice], context: &Context) -> Vec<Line<()>> {
        match self {
            Self::Timing => timing(context),
            Self::Controls(device) => controls(device, context),
            Self::Sound => sound(outputs, context),
            Self::Display => display(context),
        }
    }
}

/// How the notes come down the field.
pub(in crate::screens) fn field_lines<S>(context: &Context) -> [Line<S>; 2] {
    let play = context.settings().play;
    [
        Line::slider(
            "Scroll speed",
            (play.scroll_speed.into(), "%"),
            (SCROLL_SPEEDS, 10),
            |speed, _, context| {
                context.settings_mut().play.scroll_speed = speed as u16;
            },
        )
        .help("Faster notes are farther apart, which makes dense charts easier to read."),
        Line::slider(
            "Perspective",
            (play.perspective.into(), "%"),
            (PERSPECTIVES, 10),
            |strength, _, context| {
                context.settings_mut().play.perspective = strength as u16;
            },
        )
        .help("How much notes speed up as they come near."),
    ]
}

fn timing(context: &Context) -> Vec<Line<()>> {
    let timing = &context.settings().timing;
    let mut lines = vec![
        Line::button("Calibrate", "Tap along", |_, _| Go::Push(calibrate::open()))
            .help("Finds both offsets in about a minute. Do it again when you change headphones."),
        Line::slider(
            "Audio offset",
            (timing.audio.get().0, " ms"),
            (OFFSETS, 1),
            |offset, _, context| {
                context.settings_mut().timing.audio = Offset::new(Millis(offset));
            },
        )
        .help("Raise it if you hit late when you play by ear."),
        Line::slider(
            "Visual offset",
            (timing.visual.get().0, " ms"),
            (OFFSETS, 1),
            |offset, _, context| {
                context.settings_mut().timing.visual = Offset::new(Millis(offset));
            },
        )
        .help("Raise it if you hit late when you play by eye, as on a television."),
    ];
    lines.extend(field_lines(context));
    lines
        .push(Line::button("Test input", "", |_, _| Go::Push(input_test::open())).help(
            "Shows each press as it arrives, and how many keys your keyboard takes at once.",
        ));
    lines.push(Line::button("Tutorial", "One minute", |_, _| Go::Push(tutorial::open())));
    lines
}

fn controls(device: Device, context: &Context) -> Vec<Line<()>> {
    let (settings, presets) = (context.settings(), Preset::all(device));
    let followed = presets.iter().position(|preset| settings.controls.follows(preset));
    let preset = match followed {
        Some(index) => Line::choice(
            "Lanes",
            presets[index].name,
            (index, presets.len()),
            move |index, _, context| {
                context.settings_mut().controls.apply(&presets[index]);
            },
        ),
        None => Line::button("Lanes", "Your own", move |_, _| {
            let dialog = Dialog::new("Your own lanes", "A preset would replace all eight.".into());
            let dialog =
                dialog.choice("Keep mine", |_| Go::Back).choice("Use a preset", move |context| {
                    context.settings_mut().controls.apply(&Preset::all(device)[0]);
                    Go::Back
                });
            Go::Push(dialog.open())
        }),
    };
    let mut lines = vec![preset.help("A set of eight controls to start from.")];
    if device == Device::Pad {
        let rumble = Line::switch("Rumble", settings.play.rumble, |on, context| {
            context.settings_mut().play.rumble = on;
            context.rumble();
        });
        lines.push(rumble.help("The pad shakes when a combo breaks."));
    }
    let commands = Command::ALL.into_iter().filter(|command| command.can_be_bound_on(device));
    lines.extend(commands.map(|command| {
        let bound = settings.controls.controls(device, command);
        let caps = bound.map(|control| context.controls.glyph(control)).collect();
        Line::caps(command.name(), caps, move |beside| {
            Go::Push(capture::open(device, command, beside))
        })
        .help("Choose it to rebind it. Right, or the plus, adds another control.")
    }));
    lines.push(Line::button("Reset these controls", "", move |_, context| {
        context.settings_mut().controls.reset(device);
        Go::Stay
    }));
    lines
}

/// A choice among `steps` for a number that the file may have set to any other.
fn stepped(
    label: &'static str,
    (number, unit): (u16, &str),
    steps: &'static [u16],
    set: fn(u16, &mut Context),
) -> Line<()> {
    let index = steps.partition_point(|&step| step < number).min(steps.len() - 1);
    Line::choice(
        label,
        format!("{number}{unit}"),
        (index, steps.len()),
        move |index, _, context| {
            set(steps[index], context);
        },
    )
}

fn sound(outputs: &[OutputDevice], context: &Context) -> Vec<Line<()>> {
    let sound = &context.settings().sound;
    let volume = |label, volume: u16, field: fn(&mut Sound) -> &mut u16, sample: Option<Cue>| {
        Line::slider(label, (volume.into(), "%"), (VOLUMES, 5), move |volume, _, context| {
            let before = std::mem::replace(field(&mut context.settings_mut().sound), volume as u16);
            if let Some(cue) = sample.filter(|_| i32::from(before) != volume) {
                context.audio().cue(cue);
            }
        })
    };
    let ids: Vec<_> = [""]
        .into_iter()
        .chain(outputs.iter().map(|output| &*output.id))
        .map(String::from)
        .collect();
    let index = ids.iter().position(|id| *id == sound.device).unwrap_or(0);
    let is_open = context.audio().opened().is_some_and(|opened| opened.device.id == sound.device);
    let name = match index.checked_sub(1).map_or(&sound.device, |index| &outputs[index].name) {
        _ if sound.device.is_empty() => "The system's choice".into(),
        name if is_open => name.clone(),
        name => format!("Not open: {name}"),
    };
    let mut lines = vec![ volume("Music", sound.music_volume, |sound| &mut sound.music_volume, None),
        volume("Hit sounds", sound.hit_volume, |sound| &mut sound.hit_volume, Some(Cue::Hit))
            .help("They are left out when the audio offset is over 100 ms, since they would come late."),
        volume("Menu sounds", sound.menu_volume, |sound| &mut sound.menu_volume, None),
        Line::choice("Output", name, (index, ids.len()), move |index, _, context| {
            context.settings_mut().sound.device.clone_from(&ids[index]);
        })
        .help("The system's choice stands in for an output that cannot be opened."),
        stepped("Buffer", (sound.buffer_frames, " frames"), &BUFFERS, |frames, context| {
            context.settings_mut().sound.buffer_frames = frames;
        })
        .help("Smaller makes hit sounds come sooner. The game raises it if the sound drops out. Judging allows for any."), ];
    // A browser chooses the output and its buffer.
    if IN_BROWSER {
        lines.truncate(3);
    }
    lines
}

fn display(context: &Context) -> Vec<Line<()>> {
    let display = context.settings().display;
    let palette = display.palette as usize;
    vec![
        Line::switch("Full screen", display.full_screen, |on, context| {
            context.settings_mut().display.full_screen = on;
        }),
        stepped("Frame cap", (display.frame_cap, " a second"), &FRAME_CAPS, |cap, context| {
            context.settings_mut().display.frame_cap = cap;
        })
        .help("Lower saves power. Presses are timed apart from frames, so judging is the same."),
        Line::switch("Low effects", display.low_effects, |on, context| {
            context.settings_mut().display.low_effects = on;
        })
        .help("Less glow and fewer particles, for a slow computer."),
        Line::switch("Reduced flash", display.reduced_flash, |on, context| {
            context.settings_mut().display.reduced_flash = on;
        })
        .help("Nothing flashes more than three times a second."),
        Line::switch("Reduced motion", display.reduced_motion, |on, context| {
            context.settings_mut().display.reduced_motion = on;
        })
        .help("The camera and the world keep still."),
        Line::choice(
            "Colours",
            PALETTES[palette].1,
            (palette, PALETTES.len()),
            |index, _, context| {
                context.settings_mut().display.palette = PALETTES[index].0;
            },
        )
        .help("For colour blindness. Each lane also has a shape of its own."),
    ]
}
