//! The editor's keys and pad buttons, which follow those of osu! and Quaver where they can.

use keycode::KeyMappingCode as Code;
use pulsegrid_shared::Millis;
use pulsegrid_shared::rhythm::draft::Edit;
use pulsegrid_shared::rhythm::{Lane, Note};

use super::actions::NoteAction;
use super::{Action, EditorScreen, Panel};
use crate::platform::Moment;
use crate::platform::input::{Control, Device, Event, Key, Nav, Reading, Shortcut};
use crate::screens::{Context, Go};

const DIGITS: [Code; Lane::COUNT] = [
    Code::Digit1,
    Code::Digit2,
    Code::Digit3,
    Code::Digit4,
    Code::Digit5,
    Code::Digit6,
    Code::Digit7,
    Code::Digit8,
];
/// Shift comes first, and then the keys that make another key a shortcut.
const MODIFIERS: [Code; 8] = [
    Code::ShiftLeft,
    Code::ShiftRight,
    Code::ControlLeft,
    Code::ControlRight,
    Code::MetaLeft,
    Code::MetaRight,
    Code::AltLeft,
    Code::AltRight,
];
/// While the song plays, a digit that is down for less than this is a tap.
const SHORTEST_HOLD: Millis = Millis(250);
/// The cursor is on a note that is this near.
const ON_NOTE: Millis = Millis(2);

/// What is held down.
#[derive(Default)]
pub(super) struct Keys {
    modifiers: [bool; MODIFIERS.len()],
    /// For each lane whose digit is down, where the cursor was then.
    pub(super) placing: [Option<Millis>; Lane::COUNT],
    /// The lane in which a pad places notes.
    pub(super) pad_lane: usize,
}

impl Keys {
    pub(super) fn let_go(&mut self) {
        *self = Self { pad_lane: self.pad_lane, ..Self::default() };
    }

    pub(super) fn has_shift(&self) -> bool {
        self.modifiers[..2].contains(&true)
    }

    pub(super) fn has_control(&self) -> bool {
        self.modifiers[2..].contains(&true)
    }
}

/// A tap, or a hold between two times in either order.
pub(super) fn note_between(lane: Lane, one: Millis, other: Millis) -> Note {
    Note { time: one.min(other), lane, hold: (other - one).abs() }
}

impl EditorScreen {
    pub(super) fn respond(&mut self, event: &Event, context: &mut Context) -> Go {
        // Up is toward the notes that are still to come, unless those come from below.
        let up = if context.settings().field.upscroll { -1 } else { 1 };
        let action = match *event {
            Event::Control(Reading {
                control: Control::Key(Key(code)),
                edge: Some(down),
                at,
                ..
            }) => {
                self.key(code, down, at, context);
                None
            }
            Event::RightClick => {
                self.remove_pointed(context);
                None
            }
            Event::Wheel(notch) if self.keys.has_control() => Some(Action::Snap(-notch)),
            Event::Wheel(notch) if self.keys.has_shift() => Some(Action::Bar(-notch * up)),
            Event::Wheel(notch) => Some(Action::Step(-notch * up)),
            Event::Nav(Nav::Switch) => Some(Action::Menu),
            Event::Nav(nav) if self.panel == Panel::Tools => self.steer(nav, up, context),
            Event::Pause => Some(Action::Play),
            Event::Paste => Some(Action::Notes(NoteAction::Paste)),
            Event::Shortcut(shortcut) => Some(shortcut.into()),
            Event::Text(character) => self.typed(character),
            _ => None,
        };
        action.map_or(Go::Stay, |action| self.act(action, context))
    }

    fn steer(&mut self, nav: Nav, up: i32, context: &mut Context) -> Option<Action> {
        let is_pad = context.controls.device == Device::Pad;
        let sign = if matches!(nav, Nav::Up | Nav::Right) { 1 } else { -1 };
        Some(match nav {
            Nav::Up | Nav::Down if self.keys.has_control() => Action::Snap(sign),
            Nav::Up | Nav::Down if self.keys.has_shift() => {
                Action::Notes(NoteAction::Shift(sign * up))
            }
            Nav::Up | Nav::Down => Action::Step(sign * up),
            Nav::Left | Nav::Right if is_pad => {
                let lane = self.keys.pad_lane.saturating_add_signed(sign as isize);
                self.keys.pad_lane = lane.min(self.draft().lanes().get() - 1);
                return None;
            }
            Nav::Left | Nav::Right if self.keys.has_shift() => {
                Action::Notes(NoteAction::ShiftLanes(sign))
            }
            Nav::Left | Nav::Right => Action::Step(sign),
            Nav::Confirm if is_pad && self.mark.is_none() => {
                self.toggle_note(Lane::ALL[self.keys.pad_lane], self.snapped(self.cursor), context);
                return None;
            }
            Nav::Confirm => Action::Mark,
            Nav::Erase if is_pad => Action::Undo,
            Nav::Erase => Action::Notes(NoteAction::Delete),
            Nav::Back | Nav::Switch => return None,
        })
    }

    fn typed(&self, character: char) -> Option<Action> {
        Some(match character.to_ascii_lowercase() {
            ' ' => Action::Play,
            't' => Action::Test,
            '[' => Action::Snap(-1),
            ']' => Action::Snap(1),
            ',' => Action::Speed(-1),
            '.' => Action::Speed(1),
            'b' => Action::Tool,
            'c' => Action::Metronome,
            'd' => Action::Notes(NoteAction::Denser),
            'h' => Action::Notes(NoteAction::Stretch(if self.keys.has_shift() { -1 } else { 1 })),
            'm' => Action::Notes(NoteAction::Mirror),
            'n' => Action::Bar(1),
            'o' => Action::Tempo,
            'p' => Action::Bar(-1),
            'q' => Action::Notes(NoteAction::SnapNotes),
            'r' => Action::Notes(NoteAction::OtherLanes),
            's' => Action::Notes(NoteAction::Sparser),
            _ => return None,
        })
    }

    /// A digit places a tap in its lane, or a hold if the cursor moves before it is let go. On a note
    /// it removes that, unless the song is playing.
    fn key(&mut self, code: Code, down: bool, at: Moment, context: &mut Context) {
        if let Some(index) = MODIFIERS.iter().position(|&modifier| modifier == code) {
            self.keys.modifiers[index] = down;
        }
        let mut lanes = self.draft().lanes().iter();
        let Some(lane) = lanes.find(|lane| DIGITS[lane.index()] == code) else { return };
        let from = self.keys.placing[lane.index()].take();
        let playing = self.playback.time_at(at);
        let now = playing.map_or(self.cursor, |time| self.snapped(time));
        match (down, from, playing) {
            (true, ..) => {
                self.keys.placing[lane.index()] = (!self.keys.has_control()).then_some(now)
            }
            (false, None, _) => {}
            (false, Some(from), Some(time)) if time - from < SHORTEST_HOLD => {
                if self.note_near(lane, from, ON_NOTE).is_none() {
                    self.edit(Edit::Place(note_between(lane, from, from)), context);
                }
            }
            (false, Some(from), _) if from == now => self.toggle_note(lane, from, context),
            (false, Some(from), _) => {
                self.edit(Edit::Place(note_between(lane, from, now)), context)
            }
        }
    }

    fn toggle_note(&mut self, lane: Lane, time: Millis, context: &mut Context) {
        let found = self.note_near(lane, time, ON_NOTE);
        self.mark = None;
        self.edit(found.map_or(Edit::Place(note_between(lane, time, time)), Edit::Remove), context);
    }
}

impl From<Shortcut> for Action {
    fn from(shortcut: Shortcut) -> Self {
        match shortcut {
            Shortcut::Undo => Self::Undo,
            Shortcut::Redo => Self::Redo,
            Shortcut::Cut => Self::Notes(NoteAction::Cut),
            Shortcut::Copy => Self::Notes(NoteAction::Copy),
            Shortcut::SelectAll => Self::SelectAll,
            Shortcut::Save => Self::Save,
            Shortcut::Flip => Self::Notes(NoteAction::Mirror),
            Shortcut::Test => Self::Test,
            Shortcut::Delete => Self::Notes(NoteAction::Delete),
            Shortcut::Home => Self::ToStart,
            Shortcut::End => Self::ToEnd,
            Shortcut::PageUp => Self::Zoom(1),
            Shortcut::PageDown => Self::Zoom(-1),
        }
    }
}
