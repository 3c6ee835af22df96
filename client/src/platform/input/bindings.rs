//! Which controls give which commands.

use std::collections::BTreeMap;

use keycode::KeyMappingCode as Code;
use pulsegrid_shared::LaneCount;
use serde::{Deserialize, Serialize};

use super::{Button, Command, Control, Device, Key, Preset};

/// More than anybody's fingers can use, and as many as a row of the settings can show.
pub(crate) const CONTROLS_PER_COMMAND: usize = 4;

type Table<C> = BTreeMap<Command, Vec<C>>;

/// No control gives two commands that can be wanted at the same time.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Bindings {
    keyboard: Table<Key>,
    pad: Table<Button>,
}

impl Default for Bindings {
    fn default() -> Self {
        use Command::*;
        let keys: [(Command, &[Code]); 13] = [
            (Retry, &[Code::Backquote]),
            (Skip, &[Code::Space]),
            (Pause, &[Code::Escape]),
            (MoveLeft, &[Code::ArrowLeft, Code::KeyA]),
            (MoveDown, &[Code::ArrowDown, Code::KeyS]),
            (MoveUp, &[Code::ArrowUp, Code::KeyW]),
            (MoveRight, &[Code::ArrowRight, Code::KeyD]),
            (Draw, &[Code::Space, Code::Enter]),
            (Undo, &[Code::Backspace, Code::KeyZ]),
            (Restart, &[Code::KeyR]),
            (Hints, &[Code::Tab]),
            (DebugPanel, &[Code::F3]),
            (FullScreen, &[Code::F11]),
        ];
        let buttons: [(Command, &[Button]); 17] = [
            (Retry, &[Button::Select]),
            (Skip, &[Button::RightStickPress]),
            (Pause, &[Button::Start]),
            (MoveLeft, &[Button::DpadLeft]),
            (MoveDown, &[Button::DpadDown]),
            (MoveUp, &[Button::DpadUp]),
            (MoveRight, &[Button::DpadRight]),
            (Draw, &[Button::South]),
            (Undo, &[Button::West, Button::East]),
            (Restart, &[Button::LeftBumper]),
            (Hints, &[Button::North]),
            (Confirm, &[Button::South]),
            (Back, &[Button::East]),
            (Switch, &[Button::North]),
            (Erase, &[Button::West]),
            (DebugPanel, &[]),
            (FullScreen, &[]),
        ];
        let mut bindings = Self {
            keyboard: keys
                .map(|(command, codes)| (command, codes.iter().copied().map(Key).collect()))
                .into(),
            pad: buttons.map(|(command, buttons)| (command, buttons.to_vec())).into(),
        };
        for device in Device::ALL {
            for lanes in LaneCount::ALL {
                bindings.apply(&Preset::all(device, lanes)[0]);
            }
        }
        bindings
    }
}

impl Bindings {
    pub(crate) fn controls(
        &self,
        device: Device,
        command: Command,
    ) -> impl Iterator<Item = Control> {
        let keys = self.keyboard.get(&command).filter(|_| device == Device::Keyboard);
        let buttons = self.pad.get(&command).filter(|_| device == Device::Pad);
        let keys = keys.into_iter().flatten().copied().map(Control::Key);
        keys.chain(buttons.into_iter().flatten().copied().map(Control::Pad))
    }

    pub(crate) fn gives(&self, control: Control, command: Command) -> bool {
        self.controls(control.device(), command).any(|bound| bound == control)
    }

    /// The other commands that would have to give up `control` for `command` to have it.
    pub(crate) fn rivals(&self, command: Command, control: Control) -> Vec<Command> {
        let is_rival = |&other: &Command| command.clashes_with(other) && self.gives(control, other);
        Command::ALL.into_iter().filter(is_rival).collect()
    }

    /// Gives `control` to `command`, beside its present controls or in their place. A rival that
    /// is left with none gets one that this frees, if it can use it.
    pub(crate) fn bind(&mut self, command: Command, control: Control, beside: bool) {
        let device = control.device();
        let others = self.controls(device, command).filter(|&old| old != control);
        let (mut kept, freed): (Vec<_>, Vec<_>) = others.partition(|_| beside);
        kept.truncate(CONTROLS_PER_COMMAND - 1);
        kept.push(control);
        let rivals = self.rivals(command, control);
        self.set(device, command, &kept);
        for rival in rivals {
            let mut left: Vec<_> = self.controls(device, rival).filter(|&c| c != control).collect();
            if left.is_empty() {
                let is_free =
                    |old: &&Control| rival.can_have(**old) && self.rivals(rival, **old).is_empty();
                left.extend(freed.iter().find(is_free));
            }
            self.set(device, rival, &left);
        }
    }

    /// If the lanes would leave another command with nothing, all get their default controls.
    pub(crate) fn apply(&mut self, preset: &Preset) {
        let (before, device) = (self.clone(), preset.device);
        for (command, controls) in &preset.lanes {
            for (index, &control) in controls.iter().enumerate() {
                self.bind(*command, control, index > 0);
            }
        }
        if self.unbound_since(&before, device).is_some() {
            self.reset(device);
            self.apply(preset);
        }
    }

    /// A command that had a control on `device` and now has none.
    pub(crate) fn unbound_since(&self, before: &Self, device: Device) -> Option<Command> {
        let has_any =
            |bindings: &Self, command| bindings.controls(device, command).next().is_some();
        Command::ALL
            .into_iter()
            .find(|&command| has_any(before, command) && !has_any(self, command))
    }

    pub(crate) fn follows(&self, preset: &Preset) -> bool {
        let has = |(command, controls): &(Command, Vec<Control>)| {
            self.controls(preset.device, *command).eq(controls.iter().copied())
        };
        preset.lanes.iter().all(has)
    }

    pub(crate) fn reset(&mut self, device: Device) {
        match device {
            Device::Keyboard => self.keyboard = Self::default().keyboard,
            Device::Pad => self.pad = Self::default().pad,
        }
    }

    /// Gives each command that a file left out its default controls, and checks the result. An
    /// error names the command whose line is at fault.
    pub(crate) fn complete(&mut self) -> Result<(), (Device, Command, String)> {
        let (written, usual) = (self.clone(), Self::default());
        self.keyboard = usual.keyboard.into_iter().chain(written.keyboard.clone()).collect();
        self.pad = usual.pad.into_iter().chain(written.pad.clone()).collect();
        // A file may be older than the lane counts below eight, and use their defaults for its own ends.
        let fewer = LaneCount::ALL.into_iter().filter(|lanes| !lanes.is_default());
        for (&command, device) in
            fewer.flat_map(Command::lanes).flat_map(|it| Device::ALL.map(|device| (it, device)))
        {
            let is_taken = |control: &Control| {
                !written.gives(*control, command) && !written.rivals(command, *control).is_empty()
            };
            let left: Vec<_> = self.controls(device, command).filter(|it| !is_taken(it)).collect();
            self.set(device, command, &left);
        }
        let keys = written.keyboard.keys().map(|&command| (Device::Keyboard, command));
        for (device, command) in keys.chain(written.pad.keys().map(|&c| (Device::Pad, c))) {
            let controls: Vec<_> = self.controls(device, command).collect();
            let rival = controls.iter().find_map(|&control| self.rivals(command, control).pop());
            let problem = match rival {
                _ if !command.can_be_bound_on(device) => "menu keys cannot be changed".into(),
                _ if !controls.iter().all(|&control| command.can_have(control)) => {
                    format!("{} cannot have a control that moves through menus", command.name())
                }
                _ if controls.len() > CONTROLS_PER_COMMAND => {
                    format!("a command has at most {CONTROLS_PER_COMMAND} controls")
                }
                Some(rival) => format!("{} and {} share a control", command.name(), rival.name()),
                None => continue,
            };
            return Err((device, command, problem));
        }
        Ok(())
    }

    fn set(&mut self, device: Device, command: Command, controls: &[Control]) {
        let (mut keys, mut buttons) = (Vec::new(), Vec::new());
        for &control in controls {
            match control {
                Control::Key(key) => keys.push(key),
                Control::Pad(button) => buttons.push(button),
            }
        }
        match device {
            Device::Keyboard => drop(self.keyboard.insert(command, keys)),
            Device::Pad => drop(self.pad.insert(command, buttons)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn key(name: &str) -> Control {
        Control::Key(name.parse().unwrap())
    }

    #[test]
    fn a_lane_that_takes_the_pause_or_retry_key_swaps_with_it() {
        for (name, rival) in [("Escape", Command::Pause), ("Backquote", Command::Retry)] {
            let mut bindings = Bindings::default();
            bindings.bind(Command::Lane1, key("Q"), false);
            assert_eq!(bindings.rivals(Command::Lane1, key(name)), [rival]);
            bindings.bind(Command::Lane1, key(name), false);
            assert!(bindings.controls(Device::Keyboard, rival).eq([key("Q")]));
            assert_eq!(bindings.complete(), Ok(()));
        }
    }

    #[test]
    fn a_preset_never_leaves_a_pad_unable_to_pause() {
        let mut bindings = Bindings::default();
        bindings.bind(Command::Pause, Control::Pad(Button::LeftBumper), false);
        bindings.apply(&Preset::all(Device::Pad, LaneCount::EIGHT)[2]);
        assert!(bindings.follows(&Preset::all(Device::Pad, LaneCount::EIGHT)[2]));
        assert!(bindings.gives(Control::Pad(Button::Start), Command::Pause));
    }

    #[test]
    fn commands_of_different_modes_may_share_a_control() {
        assert_eq!(Bindings::default().rivals(Command::Lane1, key("Tab")), []);
    }

    #[test]
    fn no_series_of_changes_leaves_a_conflict() {
        let keys = ["A", "S", "Escape", "Space", "Tab", "F3", "Left"].map(key);
        let mut bindings = Bindings::default();
        for step in 0..2000_usize {
            let command = Command::ALL[step * step / 3 % Command::ALL.len()];
            let key = keys[step * 5 / 3 % keys.len()];
            if command.can_be_bound_on(Device::Keyboard) && command.can_have(key) {
                bindings.bind(command, key, step % 5 < 2);
            }
            assert_eq!(bindings.clone().complete(), Ok(()), "step {step}");
        }
    }

    #[test]
    fn every_preset_leaves_the_other_commands_alone() {
        let kinds =
            Device::ALL.into_iter().flat_map(|device| LaneCount::ALL.map(|it| (device, it)));
        for preset in kinds.flat_map(|(device, lanes)| Preset::all(device, lanes)) {
            let device = preset.device;
            let (mut bindings, usual) = (Bindings::default(), Bindings::default());
            bindings.apply(&preset);
            assert!(bindings.follows(&preset), "{}", preset.name);
            for command in
                Command::ALL.into_iter().filter(|it| preset.lanes.iter().all(|lane| lane.0 != *it))
            {
                assert!(bindings.controls(device, command).eq(usual.controls(device, command)));
            }
        }
    }
}
