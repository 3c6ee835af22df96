//! The settings' screens, for screenshots.

use pulsegrid_shared::run::Rate;
use pulsegrid_shared::{LaneCount, Millis};

use super::calibrate::{INPUT_DELAY, Step, Wizard};
use super::capture::{self, Capture};
use super::taps::{self, BEAT, Sense, Taps};
use super::{SettingsScreen, calibrate, first_steps, input_test, mistyped_settings, welcome};
use crate::platform::audio::SongClock;
use crate::platform::input::{Button, Command, Control, Device, Event, Maker, Reading};
use crate::screens::{Context, Fixture, Screen};

pub(crate) const FIXTURES: &[Fixture] = &[
    Fixture::new("settings-timing", |_| on_tab(0)),
    Fixture::new("settings-keys", |_| on_tab(1)),
    Fixture::new("settings-pad", |context| {
        (context.controls.device, context.controls.maker) = (Device::Pad, Maker::PlayStation);
        on_tab(2)
    }),
    Fixture::new("settings-sound", |_| on_tab(3)),
    Fixture::new("settings-display", |_| on_tab(4)),
    Fixture::new("settings-field", |context| {
        context.profile.lanes = LaneCount::FOUR;
        crate::services::settings::LookPreset::ALL[3].apply(context.settings_mut());
        updated(on_tab(5), context)
    }),
    Fixture::new("calibrate", |_| calibrate::open()),
    Fixture::new("calibrate-ear", |context| tapping(Sense::Ear, 30, context)),
    Fixture::new("calibrate-eye", |context| tapping(Sense::Eye, 12, context)),
    Fixture::new("calibrate-found", |context| {
        let mut wizard = tapping(Sense::Ear, 100, context);
        wizard.update(context);
        context.now = context.now + INPUT_DELAY;
        wizard
    }),
    Fixture::new("rebind", |context| {
        let mut screen = capture::open(Device::Pad, Command::Lane3, false);
        screen.shown(context);
        screen
    }),
    Fixture::new("rebind-conflict", |context| {
        let capture = Capture::new(Device::Pad, Command::Lane1, false);
        capture.conflict(Control::Pad(Button::Start), context).expect("Start pauses")
    }),
    Fixture::new("input-test", tested),
    Fixture::new("welcome", |context| updated(welcome(Box::new(|_| None)), context)),
    Fixture::new("first-steps", |_| first_steps()),
    Fixture::new("settings-mistyped", |_| {
        mistyped_settings("pulsegrid/settings.toml: line 21: 700 is not from 0 to 100")
    }),
];

fn updated(mut screen: Box<dyn Screen>, context: &mut Context) -> Box<dyn Screen> {
    screen.update(context);
    screen
}

fn on_tab(tab: usize) -> Box<dyn Screen> {
    Box::new(SettingsScreen { tab, ..SettingsScreen::default() })
}

fn tapping(sense: Sense, count: usize, context: &Context) -> Box<dyn Screen> {
    let mut taps = Taps::new(sense);
    let times = taps::clicks(sense).zip([12, -9, 3, 20, -17, 0].into_iter().cycle());
    times.take(count).for_each(|(click, slip)| taps.add(click + Millis(184 + slip)));
    let zero = context.now - BEAT - taps::clicks(sense).take(count).last().unwrap_or_default();
    let step = Step::Tapping(SongClock::new(zero - Millis(150), Rate::NORMAL, context.now), taps);
    Box::new(Wizard { sense, step, ..Wizard::new(None) })
}

fn tested(context: &mut Context) -> Box<dyn Screen> {
    let key = |name: &str| Control::Key(name.parse().expect("it is a key"));
    let changes = [
        (key("A"), 1.0, 900),
        (key("A"), 0.0, 820),
        (key("ShiftLeft"), 1.0, 610),
        (Control::Pad(Button::South), 1.0, 300),
        (Control::Pad(Button::RightStickUp), 0.8, 4),
    ];
    let readings = changes.map(|(control, to, ago): (Control, f32, i32)| {
        let at = context.now - Millis(ago);
        Event::Control(Reading { control, from: 1.0 - to.ceil(), to, edge: Some(to > 0.0), at })
    });
    let lane = Event::Lane { lane: 5, down: true, at: context.now };
    let mut screen = input_test::open();
    readings.into_iter().chain([lane]).for_each(|event| _ = screen.handle(&event, context));
    screen
}
