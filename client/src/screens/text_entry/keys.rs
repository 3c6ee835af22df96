//! The keys on the screen, for a pad or a pointer.

use super::TextEntry;
use crate::platform::input::Nav;
use crate::screens::Handlers;
use crate::ui::prelude::*;

const GAP: f32 = 6.0;

/// Together they hold all of printable ASCII, so that any password or address can be entered.
pub(super) const ALL: [&str; 3] = [
    "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_. ",
    "abcdefghijklmnopqrstuvwxyz0123456789:/. ",
    "!?@#$%&*+=()[]{}<>/\\:;,.'\"`^~|-_ ",
];

/// One key on the screen.
#[derive(Clone, Copy, Debug, PartialEq, Hash)]
pub(super) enum Key {
    Character(char),
    NextLayer,
    Paste,
    Erase,
    Done,
}

/// The first layer's characters in rows, and the other keys in a row under them.
pub(super) fn view(ui: &Ui, layers: &[&str]) -> Node {
    let key = |key: Key, label: &str, color| {
        let label = text(label, if label == "Space" { SMALL } else { BODY }, TEXT).bold();
        // A nudged mouse must not take Enter away from Done.
        let node = row![label].centered().min_height(50.0).plate(color).id(key);
        let node = node.focus(Focus::ByKeys).silent().hint("");
        node.on(move |screen: &mut TextEntry, context| screen.press(key, context))
    };
    let letters = layers[0].chars().map(|character| {
        let label = if character == ' ' { "Space".into() } else { character.to_string() };
        key(Key::Character(character), &label, CYAN)
    });
    let done = key(Key::Done, "Done", GREEN).preferred(true);
    let others = [
        layers.get(1).map(|next| key(Key::NextLayer, &next[..3], GOLD)),
        Some(key(Key::Paste, "Paste", GOLD)),
        Some(key(Key::Erase, "Erase", ORANGE).shortcut(Nav::Erase, Input::Press, "Erase")),
        Some(done.shortcut(Nav::Switch, Input::Press, "Done")),
    ];
    let columns = if ui.is_phone() { 7 + 7 * usize::from(ui.is_short) } else { 10 };
    col![grid(columns, GAP, letters), grid(others.len(), GAP, others.into_iter().flatten())]
        .gap(GAP)
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_printable_ascii_character_has_a_key() {
        let missing: String = (' '..='~').filter(|&c| !super::ALL.concat().contains(c)).collect();
        assert_eq!(missing, "");
    }
}
