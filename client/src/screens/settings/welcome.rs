//! What the game says as it opens, when the settings file is new or cannot be read.

use super::calibrate;
use crate::screens::dialog::Dialog;
use crate::screens::{EntryPoint, Go, Screen};

pub(crate) fn welcome() -> Box<dyn Screen> {
    let text = "Speakers, headphones and screens are each a little late. Tap along for a minute, \
                and the game will allow for yours. With Bluetooth it makes all the difference.\n\n\
                You can do it later, in Settings.";
    let teach = || {
        Dialog::new(
            "New here?",
            "Learn the eight lanes in one minute, on a song that you cannot fail.".into(),
        )
        .choice("Play the tutorial", |context| Go::Replace(context.open(EntryPoint::Tutorial)))
        .choice("Not now", |_| Go::Back)
        .open()
    };
    Dialog::new("Welcome", text.into())
        .choice("Calibrate", move |_| Go::Replace(calibrate::open_before(teach())))
        .choice("Later", move |_| Go::Replace(teach()))
        .open()
}

pub(crate) fn mistyped_settings(trouble: &str) -> Box<dyn Screen> {
    let text = format!(
        "{trouble}\n\nThe file is left as it is. Until it is corrected the game has its default \
         settings, and saves no changes to them."
    );
    Dialog::new("Cannot read the settings", text)
        .choice("Read it again", |context| {
            context.read_settings();
            context
                .settings
                .trouble()
                .map_or(Go::Back, |trouble| Go::Replace(mistyped_settings(trouble)))
        })
        .choice("Go on", |_| Go::Back)
        .open()
}
