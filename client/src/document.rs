//! Versioned JSON files in the player's data folder.

use anyhow::{Context, ensure};
use pulsegrid_shared::run::UpdateNeeded;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::platform::Storage;

const VERSION: u16 = 1;

#[derive(Deserialize)]
struct Header {
    version: u16,
}

#[derive(Serialize)]
struct Versioned<'a, T> {
    version: u16,
    #[serde(flatten)]
    content: &'a T,
}

/// `None` if there is no such file. The error names the file and what is wrong with it.
pub(crate) fn load<T: DeserializeOwned>(
    storage: &Storage,
    name: &str,
) -> anyhow::Result<Option<T>> {
    let read = || {
        let Some(bytes) = storage.read(name)? else { return Ok(None) };
        let Header { version } = serde_json::from_slice(&bytes)?;
        ensure!(version == VERSION, UpdateNeeded { what: "file format", version });
        Ok(Some(serde_json::from_slice(&bytes)?))
    };
    read().with_context(|| format!("cannot read {}", storage.path(name).display()))
}

pub(crate) fn save(storage: &Storage, name: &str, content: &impl Serialize) -> anyhow::Result<()> {
    let bytes = serde_json::to_vec(&Versioned { version: VERSION, content })?;
    storage
        .write(name, &bytes)
        .with_context(|| format!("cannot save {}", storage.path(name).display()))
}
