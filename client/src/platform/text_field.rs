//! A text field that the browser puts over the game, so that a phone shows its own keyboard.

use serde::Serialize;

/// What the field asks for. It reports back with `Event::TextEdited` and `Event::TextSubmitted`.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub(crate) struct TextField {
    /// Its name, for a screen reader.
    pub(crate) label: &'static str,
    pub(crate) keyboard: Keyboard,
    /// What it holds as it opens. From then on the browser edits the text.
    pub(crate) text: String,
}

/// Which keyboard suits the text.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) enum Keyboard {
    Text,
    Password,
    Address,
    Capitals,
}

impl TextField {
    /// The id of the control that it covers.
    pub(crate) const ID: &str = "text field";
}
