//! What surrounds a menu: its heading, the state of the server, the hints and the notices.

use super::{Context, Handlers, Screen, notices};
use crate::platform::IN_BROWSER;
use crate::platform::audio::Cue;
use crate::platform::input::{Glyph, Nav};
use crate::services::online::Target;
use crate::ui::prelude::*;

/// The widest that a screen's content gets.
const WIDEST: f32 = 1136.0;

/// The heading and the way back of one screen.
pub(crate) struct Frame<'a> {
    title: &'a str,
    aside: String,
    back: &'a str,
    /// Takes the place of the default hint for going back.
    hint: Option<(Glyph, &'a str)>,
}

impl<'a> Frame<'a> {
    /// With an empty title there is no heading.
    pub(crate) fn new(title: &'a str) -> Self {
        Self { title, aside: String::new(), back: "Back", hint: None }
    }

    /// A line of text beside the title.
    pub(crate) fn aside(self, aside: impl Into<String>) -> Self {
        Self { aside: aside.into(), ..self }
    }

    /// What going back is called. With an empty name it is not offered.
    pub(crate) fn back(self, back: &'a str) -> Self {
        Self { back, ..self }
    }

    /// For a screen on which the default control does not go back.
    pub(crate) fn back_hint(self, control: Glyph, action: &'a str) -> Self {
        Self { hint: Some((control, action)), ..self }
    }

    pub(crate) fn around(self, body: Node, ui: &Ui, context: &Context) -> Node {
        let footer = self.footer(&body, ui, context);
        let page = col![self.header(ui, context), body.or_scrolls("body").grow(), footer];
        let margin = if ui.is_phone() && ui.is_tall { 16.0 } else { 24.0 };
        col![page.gap(if ui.is_short { 6.0 } else { 10.0 }).max_width(WIDEST).grow()]
            .pad(margin, GAP)
    }

    fn header(&self, ui: &Ui, context: &Context) -> Node {
        let status = status(context);
        if self.title.is_empty() {
            return status;
        }
        let arrow = leaves(chevron(Vec2::NEG_X, MUTED).width(ui.target).id("leave"));
        let title =
            row![arrow, lettering(self.title, if ui.is_phone() { 26.0 } else { 32.0 }, CYAN)];
        let aside = text(&self.aside, BODY, MUTED).one_line();
        if ui.is_short {
            row![title.rigid(), aside.share(1.0), status].gap(PADDING)
        } else if ui.is_tall {
            col![status, title, (!self.aside.is_empty()).then_some(aside)].gap(2.0)
        } else {
            col![
                status,
                row![title.rigid(), aside.right().share(1.0)].gap(PADDING).min_height(72.0)
            ]
            .gap(0.0)
        }
    }

    /// Notices go beside the hints, so they cover nothing.
    fn footer(&self, body: &Node, ui: &Ui, context: &Context) -> Node {
        let controls = if context.controls.is_touch {
            // Held sideways, a phone has the heading's arrow under the thumb.
            let is_needed = !self.back.is_empty() && (!ui.is_short || self.title.is_empty());
            row![is_needed.then(|| leaves(button(self.back, CYAN).min_width(150.0).id("back")))]
        } else {
            let mut keys = body.hints(ui);
            if keys.iter().all(|(nav, _)| *nav != Nav::Back)
                && !self.back.is_empty()
                && self.hint.is_none()
            {
                keys.push((Nav::Back, self.back));
            }
            let keys = keys.into_iter().map(|(nav, action)| (context.controls.nav(nav), action));
            row![keys.chain(self.hint).map(|(control, action)| hint(control, action))]
                .gap(PADDING)
                .wrap()
        };
        row![controls, notices::strip(context)].gap(GAP + 4.0).wrap().min_height(if ui.is_short {
            0.0
        } else {
            54.0
        })
    }
}

/// A control, and what it does.
pub(crate) fn hint(control: Glyph, action: &str) -> Node {
    row![cap(control), text(action, SMALL, TEXT)]
}

/// Makes a control leave the screen.
pub(crate) fn leaves(node: Node) -> Node {
    let leave = |screen: &mut dyn Screen, _, context: &mut Context| {
        context.audio().cue(Cue::Back);
        screen.leave(context)
    };
    node.focus(Focus::Never).silent().handler(None, Box::new(leave))
}

/// Why there is no sound, if there is none.
pub(super) fn silence(context: &Context) -> Option<&'static str> {
    let cause = if IN_BROWSER { "Tap or press a key for sound" } else { "No sound device" };
    context.audio().is_silent().then_some(cause)
}

fn status(context: &Context) -> Node {
    let connection = &context.connection;
    let server = match (connection.session(), connection.target()) {
        _ if connection.is_starting() => ("Connecting…".into(), GOLD),
        (Err(_), _) => {
            let state = connection.sign_in_error().map_or("Offline", |error| error.label());
            (format!("{state}: new runs are unranked"), ORANGE)
        }
        (Ok(session), Target::Remote(address)) => {
            (format!("{} on {address}", session.player.name), GREEN)
        }
        (Ok(session), Target::Embedded) => {
            let place = if connection.hosting.is_open() { "hosting" } else { "on this computer" };
            (format!("{}, {place}", session.player.name), GREEN)
        }
    };
    let lamp = |(words, color): (String, Color)| {
        row![dot(3.5, color), text(words, SMALL, MUTED).one_line()]
    };
    row![spacer(), silence(context).map(|cause| lamp((cause.into(), ORANGE)).rigid()), lamp(server)]
        .gap(PADDING)
}
