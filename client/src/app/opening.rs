//! What the game shows first: the menu, or whatever the command line or a link named.

use crate::screens::{Context, Screen, flow};
use crate::services::online::Destination;

type Open = Box<dyn FnOnce(&mut Context) -> Option<Box<dyn Screen>>>;

/// Makes the screen to put over the menu, once the game has started.
pub(crate) struct Opening(Option<Open>);

impl Opening {
    pub(crate) const MENU: Self = Self(None);

    pub(crate) fn with(open: impl FnOnce(&mut Context) -> Box<dyn Screen> + 'static) -> Self {
        Self(Some(Box::new(|context| Some(open(context)))))
    }

    /// From the query of the page that the game is on.
    #[cfg(any(test, target_family = "wasm"))]
    pub(crate) fn from_query(query: &str) -> Self {
        Destination::from_query(query)
            .map_or_else(|cause| Self::with(move |_| flow::broken_link(&cause)), Self::from)
    }

    pub(super) fn is_menu(&self) -> bool {
        self.0.is_none()
    }

    pub(super) fn screen(self, context: &mut Context) -> Option<Box<dyn Screen>> {
        self.0?(context)
    }
}

impl From<Destination> for Opening {
    fn from(destination: Destination) -> Self {
        match destination {
            Destination::Menu => Self::MENU,
            Destination::Code(code) => Self::with(move |context| flow::offer_shared(code, context)),
            _ => Self(Some(Box::new(move |context| flow::visit(destination, context)))),
        }
    }
}
