//! What the game shows first: the menu, or whatever the command line or a link named.

use crate::screens::settings::Open;
use crate::screens::{Context, Screen, flow, settings};
use crate::services::online::Destination;

/// Makes the screen to put over the menu, once the game has started.
pub(crate) enum Opening {
    Menu,
    /// What a link leads to.
    Link(Open),
    /// What a command asked for, which nothing comes before.
    Command(Open),
}

impl Opening {
    pub(crate) fn with(open: impl FnOnce(&mut Context) -> Box<dyn Screen> + 'static) -> Self {
        Self::Command(Box::new(|context| Some(open(context))))
    }

    /// From the query of the page that the game is on.
    #[cfg(any(test, target_family = "wasm"))]
    pub(crate) fn from_query(query: &str) -> Self {
        Destination::from_query(query)
            .map_or_else(|cause| Self::with(move |_| flow::broken_link(&cause)), Self::from)
    }

    /// The same for a first visit, which asks for a name and a layout first.
    pub(super) fn after_welcome(self) -> Self {
        let next: Open = match self {
            Self::Command(_) => return self,
            Self::Menu => Box::new(|_| Some(settings::first_steps())),
            Self::Link(open) => open,
        };
        Self::with(|_| settings::welcome(next))
    }

    pub(super) fn screen(self, context: &mut Context) -> Option<Box<dyn Screen>> {
        match self {
            Self::Menu => None,
            Self::Link(open) | Self::Command(open) => open(context),
        }
    }
}

impl From<Destination> for Opening {
    fn from(destination: Destination) -> Self {
        Self::Link(match destination {
            Destination::Menu => return Self::Menu,
            _ => Box::new(move |context| flow::visit(destination, context)),
        })
    }
}
