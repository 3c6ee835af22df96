//! What makes a node answer to keys, a pad, the pointer and fingers.

use std::any::Any;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::rc::Rc;

use macroquad::math::{Rect, Vec2};

use super::{Node, Ui};
use crate::platform::input::{Nav, Touch};

/// Names a control from one frame to the next.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Id(u64);

impl Id {
    /// A control that is given no other id has that of its first text.
    pub(crate) fn of(name: impl Hash) -> Self {
        let mut hasher = DefaultHasher::new();
        name.hash(&mut hasher);
        Self(hasher.finish())
    }
}

/// What the player did to a control.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Input {
    #[default]
    Press,
    /// It has just been given the focus.
    Focus,
    /// Go back or on: by one, or by more for a key that has been held a while.
    Step(i32),
    /// A row of a list, or a tab, has become the selected one.
    Select(usize),
    /// A row of a list was pressed.
    Choose(usize),
    /// The pointer holds it at this share of its width.
    Drag(f32),
    /// The pointer has let it go.
    Drop,
    /// The pointer did this at a point, on a control that has this area. See [`Node::takes_pointer`].
    Pointer(Touch, Vec2, Rect),
}

/// What can give a control the focus.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) enum Focus {
    #[default]
    Never,
    /// Keys and pads. The pointer presses it and leaves the focus where it is.
    ByKeys,
    ByAnything,
}

/// What the keys do at the ends of a list.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) enum Ends {
    #[default]
    Wrap,
    Stop,
}

/// A list of rows of one height, of which only those in view are built.
#[derive(Clone, Copy, Default)]
pub(crate) struct Rows {
    pub(crate) count: usize,
    pub(crate) selected: usize,
    pub(crate) height: f32,
    pub(crate) ends: Ends,
    /// Whether a row is chosen only by a second press, and passing over it selects nothing.
    pub(crate) takes_two_presses: bool,
    /// Names what is selected. While that stays the same, rows that come before it do not move it.
    pub(crate) anchor: Option<Id>,
}

/// A key that works a control.
pub(super) struct Key {
    pub(super) nav: Nav,
    pub(super) input: Input,
    /// What the hints say of it. An empty one is not listed.
    pub(super) hint: &'static str,
    /// Whether it works wherever the focus is.
    pub(super) is_global: bool,
}

/// How a node is operated.
#[derive(Default)]
pub(super) struct Control {
    pub(super) id: Id,
    /// What is told of its input. With none, that goes to the nearest node around it that has one.
    pub(super) handler: Option<Rc<dyn Any>>,
    pub(super) focus: Focus,
    pub(super) is_preferred: bool,
    pub(super) is_silent: bool,
    /// What a press gives, unless it takes none.
    pub(super) press: Option<Input>,
    pub(super) hint: Option<&'static str>,
    pub(super) help: &'static str,
    pub(super) keys: Vec<Key>,
    pub(super) rows: Option<Rows>,
}

impl Node {
    pub(super) fn controlled(mut self, change: impl FnOnce(&mut Control)) -> Self {
        let id = Id::of(self.label().unwrap_or_default());
        change(self.control.get_or_insert_with(|| {
            Box::new(Control {
                id,
                focus: Focus::ByAnything,
                press: Some(Input::Press),
                ..Control::default()
            })
        }));
        self
    }

    /// Makes it a control, whose input is given back with `handler`.
    pub(crate) fn handled_by(self, handler: Rc<dyn Any>) -> Self {
        self.controlled(|control| control.handler = Some(handler))
    }

    pub(crate) fn id(self, name: impl Hash) -> Self {
        self.controlled(|control| control.id = Id::of(name))
    }

    pub(crate) fn focus(self, focus: Focus) -> Self {
        self.controlled(|control| control.focus = focus)
    }

    /// Gives it the focus when nothing has that, in place of the first control.
    pub(crate) fn preferred(self, is_preferred: bool) -> Self {
        self.controlled(|control| control.is_preferred = is_preferred)
    }

    /// Leaves out the sound that working it would make.
    pub(crate) fn silent(self) -> Self {
        self.controlled(|control| control.is_silent = true)
    }

    /// Makes it a part of the control around it, to which a press on it gives `input`.
    pub(crate) fn sends(self, input: Input) -> Self {
        self.controlled(|control| (control.press, control.focus) = (Some(input), Focus::Never))
    }

    /// Gives it every move of the pointer over it, and from a press on it until the release. The
    /// wheel over it is left to the screen.
    pub(crate) fn takes_pointer(self) -> Self {
        self.sends(Input::Pointer(Touch::Press, Vec2::ZERO, Rect::default()))
    }

    /// Leaves the pointer to its parts, and to its keys.
    pub(crate) fn without_press(self) -> Self {
        self.controlled(|control| control.press = None)
    }

    /// What the hints say that choosing it does. An empty one is not listed.
    pub(crate) fn hint(self, hint: &'static str) -> Self {
        self.controlled(|control| control.hint = Some(hint))
    }

    /// A longer explanation, which a screen may show while it has the focus.
    pub(crate) fn help(self, help: &'static str) -> Self {
        self.controlled(|control| control.help = help)
    }

    /// While it has the focus, `nav` gives it `input`.
    pub(crate) fn key(self, nav: Nav, input: Input, hint: &'static str) -> Self {
        self.controlled(|control| control.keys.push(Key { nav, input, hint, is_global: false }))
    }

    /// Wherever the focus is, `nav` gives it `input`.
    pub(crate) fn shortcut(self, nav: Nav, input: Input, hint: &'static str) -> Self {
        self.controlled(|control| control.keys.push(Key { nav, input, hint, is_global: true }))
    }

    /// While it has the focus, Left and Right give it [`Input::Step`].
    pub(crate) fn steps(self, hint: &'static str) -> Self {
        self.key(Nav::Left, Input::Step(-1), "").key(Nav::Right, Input::Step(1), hint)
    }

    /// The same for any two keys, wherever the focus is.
    pub(crate) fn steps_by(self, back: Nav, on: Nav, hint: &'static str) -> Self {
        self.shortcut(back, Input::Step(-1), "").shortcut(on, Input::Step(1), hint)
    }

    fn controls<'a>(&'a self, found: &mut Vec<&'a Control>) {
        found.extend(self.control.as_deref());
        self.children.iter().for_each(|child| child.controls(found));
    }

    /// The help of the control in it that has the focus.
    pub(crate) fn focused_help(&self, ui: &Ui) -> &'static str {
        let mut controls = Vec::new();
        self.controls(&mut controls);
        controls
            .into_iter()
            .find(|control| ui.has_focus(control))
            .map_or("", |control| control.help)
    }

    /// What each key does now, for the hints.
    pub(crate) fn hints(&self, ui: &Ui) -> Vec<(Nav, &'static str)> {
        let mut controls = Vec::new();
        self.controls(&mut controls);
        let focused = controls.iter().find(|control| ui.has_focus(control));
        let choose = focused.map(|control| (Nav::Confirm, control.hint.unwrap_or("Choose")));
        let own = focused.into_iter().flat_map(|control| &control.keys);
        let global = controls.iter().flat_map(|control| &control.keys).filter(|key| key.is_global);
        let mut hints: Vec<(Nav, &str)> = Vec::new();
        for hint in choose.into_iter().chain(own.chain(global).map(|key| (key.nav, key.hint))) {
            if hints.iter().all(|(nav, _)| *nav != hint.0) {
                hints.push(hint);
            }
        }
        hints.retain(|(_, hint)| !hint.is_empty());
        hints
    }
}
