//! The name and author of a course that a person wrote.

use serde::{Deserialize, Serialize};

use crate::protocol::limits::CREDIT_CHARS;
use crate::protocol::steers_display;

/// What a person called their chart, and who they are.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(try_from = "UncheckedCredit")]
pub struct Credit {
    /// Such as "Insane": 1 to 64 characters.
    name: String,
    /// Up to 64 characters, and empty if unknown.
    author: String,
}

#[derive(Deserialize)]
struct UncheckedCredit {
    name: String,
    author: String,
}

/// A name or an author that cannot be shown on one short line.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "a chart needs a name, and that and its author each have at most {CREDIT_CHARS} characters, \
     with no control or invisible ones"
)]
pub struct InvalidCredit;

impl Credit {
    pub fn new(name: &str, author: &str) -> Result<Self, InvalidCredit> {
        let fits =
            |text: &str| text.chars().count() <= CREDIT_CHARS && !text.contains(steers_display);
        let is_valid = !name.trim().is_empty() && fits(name) && fits(author);
        is_valid.then(|| Self { name: name.into(), author: author.into() }).ok_or(InvalidCredit)
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn author(&self) -> &str {
        &self.author
    }
}

impl TryFrom<UncheckedCredit> for Credit {
    type Error = InvalidCredit;

    fn try_from(unchecked: UncheckedCredit) -> Result<Self, InvalidCredit> {
        Self::new(&unchecked.name, &unchecked.author)
    }
}
