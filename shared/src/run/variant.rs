//! What tells one course of a song from another, besides its difficulty.

use serde::{Deserialize, Serialize};

use super::{Credit, Modifiers};
use crate::LaneCount;

/// How a course differs from a generated eight-lane chart with no modifiers.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Variant {
    /// Left out for eight.
    #[serde(default, skip_serializing_if = "LaneCount::is_default")]
    pub lanes: LaneCount,
    /// Its name and author, if a person wrote it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub credit: Option<Credit>,
    #[serde(default, skip_serializing_if = "Modifiers::is_none")]
    pub modifiers: Modifiers,
}

impl Variant {
    /// Whether it differs in nothing.
    pub fn is_standard(&self) -> bool {
        *self == Self::default()
    }
}
