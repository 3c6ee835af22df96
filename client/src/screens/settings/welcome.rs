//! What the game says as it opens, on a first visit or when the settings file cannot be read.

use pulsegrid_shared::LaneCount;

use super::preview::Preview;
use super::{beside_preview, calibrate, field};
use crate::screens::dialog::Dialog;
use crate::screens::{Context, EntryPoint, Frame, Go, Handlers, Screen, flow, form};
use crate::ui::prelude::*;

/// A window whose shorter side has fewer pixels is a phone's, which two thumbs play.
const PHONE_SIDE: f32 = 500.0;

/// Makes the screen that comes next, unless that is the menu.
pub(crate) type Open = Box<dyn FnOnce(&mut Context) -> Option<Box<dyn Screen>>>;

/// Asks for a name and a layout.
struct Welcome {
    preview: Preview,
    next: Option<Open>,
}

/// The welcome is shown at each launch from now on, until the player has been through it.
pub(crate) fn note_first_visit(context: &mut Context) {
    context.profile.awaits_welcome = true;
    if context.page.window.min_element() < PHONE_SIDE {
        context.profile.lanes = LaneCount::FOUR;
    }
}

pub(crate) fn welcome(next: Open) -> Box<dyn Screen> {
    Box::new(Welcome { preview: Preview::default(), next: Some(next) })
}

impl Screen for Welcome {
    fn view(&self, ui: &Ui, context: &Context) -> Node {
        let name = context.connection.session().map_or(&context.profile.name, |it| &it.player.name);
        let lines = col![
            form::action("Your name", name)
                .does(|context| flow::account::rename(context))
                .help("How leaderboards and rivals see you."),
            field::lanes_line::<Self>(ui, context).help(
                "Eight are Pulsegrid's own. Four are easiest, and what most chart packs have."
            ),
            field::preset_line::<Self>(ui, context),
            button("Start", GREEN)
                .on(Self::leave)
                .preferred(true)
                .min_height(64.0)
                .help("You can change all of this later, in Settings and Online."),
        ];
        let help = text(lines.focused_help(ui), BODY, TEXT).centered().min_height(54.0);
        let preview = col![].drawn_by(|this: &Self, canvas, area, context| {
            this.preview.draw(canvas, area, context)
        });
        Frame::new("Welcome").back("").around(beside_preview(lines, preview, help, ui), ui, context)
    }

    fn shown(&mut self, context: &mut Context) {
        tracing::info!("asking for a name and a layout");
        context.music.ensure_background();
    }

    fn update(&mut self, context: &mut Context) -> Go {
        self.preview.update(context);
        Go::Stay
    }

    fn leave(&mut self, context: &mut Context) -> Go {
        context.profile.awaits_welcome = false;
        self.next.take().and_then(|next| next(context)).map_or(Go::Back, Go::Replace)
    }
}

/// Offers calibration, and then the tutorial.
pub(crate) fn first_steps() -> Box<dyn Screen> {
    let text = "Speakers, headphones and screens are each a little late. Tap along for a minute, \
                and the game will allow for yours. With Bluetooth it makes all the difference.\n\n\
                You can do it later, in Settings.";
    let teach = || {
        Dialog::new(
            "New here?",
            "Learn to play in one minute, on a song that you cannot fail.".into(),
        )
        .choice("Play the tutorial", |context| Go::Replace(context.open(EntryPoint::Tutorial)))
        .choice("Not now", |_| Go::Back)
        .open()
    };
    Dialog::new("In time?", text.into())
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
