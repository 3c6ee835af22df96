//! What each tab of the settings holds.

use pulsegrid_shared::Millis;

use super::{SettingsScreen, calibrate, capture, field, input_test};
use crate::platform::IN_BROWSER;
use crate::platform::audio::{Cue, OutputDevice};
use crate::platform::input::{Command, Device, Nav, Preset};
use crate::screens::dialog::Dialog;
use crate::screens::{Context, EntryPoint, Go, Handlers, form};
use crate::services::settings::{OFFSETS, Offset, PERCENTAGES, Settings, Sound};
use crate::ui::Palette;
use crate::ui::prelude::*;

const BUFFERS: [u16; 7] = [64, 128, 256, 512, 1024, 2048, 4096];
const FRAME_CAPS: [u16; 8] = [30, 60, 90, 120, 144, 240, 360, 1000];
const PALETTES: [(Palette, &str); 3] = [
    (Palette::Standard, "Standard"),
    (Palette::RedGreen, "Red-green safe"),
    (Palette::BlueYellow, "Blue-yellow safe"),
];

/// One tab of the settings.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Tab {
    Timing,
    Controls(Device),
    Sound,
    Display,
    Field,
}

pub(super) const TABS: [(&str, Tab); 6] = [
    ("Timing", Tab::Timing),
    ("Keys", Tab::Controls(Device::Keyboard)),
    ("Pad", Tab::Controls(Device::Pad)),
    ("Sound", Tab::Sound),
    ("Display", Tab::Display),
    ("Field", Tab::Field),
];

impl Tab {
    pub(super) fn lines(self, outputs: &[OutputDevice], ui: &Ui, context: &Context) -> Node {
        match self {
            Self::Timing => timing(ui, context),
            Self::Controls(device) => controls(device, ui, context),
            Self::Sound => sound(outputs, ui, context),
            Self::Display => display(ui, context),
            Self::Field => field::lines::<SettingsScreen>(ui, context),
        }
    }
}

/// A switch for one of the settings.
fn switch(ui: &Ui, label: &str, is_on: bool, set: fn(&mut Settings, bool)) -> Node {
    form::switch(ui, label, is_on, move |on, _: &mut SettingsScreen, context| {
        set(context.settings_mut(), on)
    })
}

fn timing(ui: &Ui, context: &Context) -> Node {
    let timing = &context.settings().timing;
    let slider = |label, offset: Offset, set: fn(&mut Settings, Offset)| {
        let set = move |offset, _: &mut SettingsScreen, context: &mut Context| {
            set(context.settings_mut(), Offset::new(Millis(offset)))
        };
        form::slider(ui, label, (offset.get().0, " ms"), (OFFSETS, 1), set)
    };
    col![
        form::action("Calibrate", "Tap along")
            .does(|_| calibrate::open())
            .help("Finds both offsets in about a minute. Do it again when you change headphones."),
        slider("Audio offset", timing.audio, |it, to| it.timing.audio = to)
            .help("Raise it if you hit late when you play by ear."),
        slider("Visual offset", timing.visual, |it, to| it.timing.visual = to)
            .help("Raise it if you hit late when you play by eye, as on a television."),
        form::action("Test input", "")
            .does(|_| input_test::open())
            .help("Shows each press as it arrives, and how many keys your keyboard takes at once."),
        form::action("Tutorial", "One minute").does(|context| context.open(EntryPoint::Tutorial)),
    ]
}

fn controls(device: Device, ui: &Ui, context: &Context) -> Node {
    let lanes = context.profile.lanes;
    let (settings, presets) = (context.settings(), Preset::all(device, lanes));
    let followed = presets.iter().position(|preset| settings.controls.follows(preset));
    let apply = move |index: usize, _: &mut SettingsScreen, context: &mut Context| {
        context.settings_mut().controls.apply(&Preset::all(device, lanes)[index])
    };
    let preset = match followed {
        Some(index) => {
            form::choice(ui, "Preset", presets[index].name, (index, presets.len()), apply)
        }
        None => form::action("Preset", "Your own").does(move |_| {
            let dialog = Dialog::new("Your own lanes", "A preset would replace them all.".into());
            let dialog =
                dialog.choice("Keep mine", |_| Go::Back).choice("Use a preset", move |context| {
                    context.settings_mut().controls.apply(&Preset::all(device, lanes)[0]);
                    Go::Back
                });
            Go::Push(dialog.open())
        }),
    };
    let mut lines = vec![
        field::lanes_line::<SettingsScreen>(ui, context)
            .help("Each number of lanes has controls of its own."),
        preset.help("A set of controls to start from."),
    ];
    if device == Device::Pad {
        let rumble =
            form::switch::<SettingsScreen>(ui, "Rumble", settings.play.rumble, |on, _, context| {
                context.settings_mut().play.rumble = on;
                context.rumble();
            });
        lines.push(rumble.help("The pad shakes when a combo breaks."));
    }
    let commands = Command::ALL.into_iter().filter(|command| {
        command.can_be_bound_on(device) && command.lane().is_none_or(|(count, _)| count == lanes)
    });
    lines.extend(commands.map(|command| {
        let bound = settings.controls.controls(device, command);
        let caps: Vec<_> = bound.map(|control| cap(context.controls.glyph(control))).collect();
        let none = caps.is_empty().then(|| text("None", SMALL, ORANGE));
        let plus =
            row![text('+', BODY, MUTED).bold()].centered().width(ui.target).sends(Input::Step(1));
        form::line(command.name(), row![row![].width(ui.target), caps, none, spacer(), plus])
            .hint("Rebind")
            .key(Nav::Right, Input::Step(1), "Add")
            .on_input(move |_: &mut SettingsScreen, input, _| match input {
                Input::Focus => Go::Stay,
                _ => Go::Push(capture::open(device, command, input != Input::Press)),
            })
            .help("Choose it to rebind it. Right, or the plus, adds another control.")
    }));
    let reset = form::action("Reset these controls", "");
    col![lines, reset.does(move |context| context.settings_mut().controls.reset(device))]
}

/// A choice among `steps` for a number that the file may have set to any other.
fn stepped(
    ui: &Ui,
    label: &'static str,
    (number, unit): (u16, &str),
    steps: &'static [u16],
    set: fn(&mut Settings, u16),
) -> Node {
    let index = steps.partition_point(|&step| step < number).min(steps.len() - 1);
    let set = move |index: usize, _: &mut SettingsScreen, context: &mut Context| {
        set(context.settings_mut(), steps[index])
    };
    form::choice(ui, label, format!("{number}{unit}"), (index, steps.len()), set)
}

fn sound(outputs: &[OutputDevice], ui: &Ui, context: &Context) -> Node {
    let sound = &context.settings().sound;
    let volume = |label, volume: u16, field: fn(&mut Sound) -> &mut u16, sample: Option<Cue>| {
        let set = move |to, _: &mut SettingsScreen, context: &mut Context| {
            *field(&mut context.settings_mut().sound) = to as u16;
            sample
                .filter(|_| to != i32::from(volume))
                .into_iter()
                .for_each(|cue| context.audio().cue(cue));
        };
        form::slider(ui, label, (volume.into(), "%"), (PERCENTAGES, 5), set)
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
    let count = ids.len();
    let switch_to = move |index: usize, _: &mut SettingsScreen, context: &mut Context| {
        context.settings_mut().sound.device.clone_from(&ids[index])
    };
    let output = form::choice(ui, "Output", name, (index, count), switch_to);
    let buffer = stepped(ui, "Buffer", (sound.buffer_frames, " frames"), &BUFFERS, |it, to| {
        it.sound.buffer_frames = to
    });
    col![
        volume("Music", sound.music_volume, |sound| &mut sound.music_volume, None),
        volume("Hit sounds", sound.hit_volume, |sound| &mut sound.hit_volume, Some(Cue::Hit))
            .help("They are left out when the audio offset is over 100 ms, since they would come late."),
        volume("Menu sounds", sound.menu_volume, |sound| &mut sound.menu_volume, None),
        switch(ui, "Keep pitch", sound.keep_pitch, |it, on| it.sound.keep_pitch = on)
            .help("At another rate the song keeps its pitch. Off, a faster song is higher too."),
        // A browser chooses the output and its buffer.
        (!IN_BROWSER).then(|| output.help("The system's choice stands in for an output that cannot be opened.")),
        (!IN_BROWSER).then(|| buffer.help("Smaller makes hit sounds come sooner. The game raises it if the sound drops out. Judging allows for any.")),
    ]
}

fn display(ui: &Ui, context: &Context) -> Node {
    let display = context.settings().display;
    let (palette, cap) = (display.palette as usize, (display.frame_cap, " a second"));
    let recolor = |index: usize, _: &mut SettingsScreen, context: &mut Context| {
        context.settings_mut().display.palette = PALETTES[index].0
    };
    col![
        switch(ui, "Full screen", display.full_screen, |it, on| it.display.full_screen = on),
        stepped(ui, "Frame cap", cap, &FRAME_CAPS, |it, to| it.display.frame_cap = to).help(
            "Lower saves power. Presses are timed apart from frames, so judging is the same."
        ),
        switch(ui, "Low effects", display.low_effects, |it, on| it.display.low_effects = on)
            .help("Less glow and fewer particles, for a slow computer."),
        switch(ui, "Reduced flash", display.reduced_flash, |it, on| it.display.reduced_flash = on)
            .help("Nothing flashes more than three times a second."),
        switch(ui, "Reduced motion", display.reduced_motion, |it, on| it.display.reduced_motion =
            on)
        .help("The camera and the world keep still."),
        form::choice(ui, "Colours", PALETTES[palette].1, (palette, PALETTES.len()), recolor)
            .help("For colour blindness. Each lane also has a shape of its own."),
    ]
}
