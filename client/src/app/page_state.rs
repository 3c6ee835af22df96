//! Tells a browser's page where the player is, for its history, its address and its text field.

use macroquad::math::Rect;

use super::Stack;
use crate::platform::text_field::TextField;
use crate::platform::{Moment, page};
use crate::ui::Id;

/// What the page was last told.
#[derive(Default)]
pub(super) struct PageState {
    /// Whether the player is at the menu, and whether the first screen is still open.
    place: Option<(bool, bool)>,
    /// When the field's screen came into view, and the field's area in the window.
    field: Option<(Moment, Rect)>,
}

impl PageState {
    /// After its Back button the page waits to hear where the player is, even if they have not moved.
    pub(super) fn note_back(&mut self) {
        self.place = None;
    }

    pub(super) fn update(&mut self, stack: &Stack) {
        let (is_at_menu, is_in_opening) = (stack.is_at_menu(), stack.is_in_opening());
        if self.place.replace((is_at_menu, is_in_opening)) != self.place {
            page::set_place(is_at_menu, is_in_opening);
        }

        let field = stack.top().and_then(|top| {
            Some((top.screen.text_field()?, top.surface.window_area(Id::of(TextField::ID))?))
        });
        let wanted = field.as_ref().map(|(_, area)| (stack.changed_at(), *area));
        match (std::mem::replace(&mut self.field, wanted), field) {
            (Some(_), None) => page::close_text_field(),
            (Some((since, was)), Some((_, area))) if since == stack.changed_at() => {
                if was != area {
                    page::move_text_field(area);
                }
            }
            (_, Some((field, area))) => page::open_text_field(&field, area),
            (None, None) => {}
        }
    }
}
