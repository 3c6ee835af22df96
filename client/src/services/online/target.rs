//! Which server the game talks to.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::Api;
use crate::platform::embedded::Embedded;
use crate::platform::http::Address;

/// Which server the game is to use.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Target {
    /// The server inside the game.
    #[default]
    Embedded,
    Remote(Address),
}

impl Target {
    /// Starts the embedded server, if that is the one and it is not running yet.
    pub(super) async fn api(&self, embedded: &Embedded) -> anyhow::Result<Api> {
        Ok(Api::new(match self {
            Self::Embedded => embedded.address().await?,
            Self::Remote(address) => address.clone(),
        })?)
    }
}

impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Embedded => f.write_str("this computer"),
            Self::Remote(address) => address.fmt(f),
        }
    }
}
