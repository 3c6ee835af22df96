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

pub(crate) fn decode<T: DeserializeOwned>(bytes: &[u8]) -> anyhow::Result<T> {
    let Header { version } = serde_json::from_slice(bytes)?;
    ensure!(version == VERSION, UpdateNeeded { what: "file format", version });
    Ok(serde_json::from_slice(bytes)?)
}

/// One line of JSON, with no line end.
pub(crate) fn encode(content: &impl Serialize) -> anyhow::Result<Vec<u8>> {
    Ok(serde_json::to_vec(&Versioned { version: VERSION, content })?)
}

/// `None` if there is no such file. The error names the file and what is wrong with it.
pub(crate) fn load<T: DeserializeOwned>(
    storage: &Storage,
    name: &str,
) -> anyhow::Result<Option<T>> {
    let read = || storage.read(name)?.as_deref().map(decode).transpose();
    read().with_context(|| format!("cannot read {}", storage.path(name).display()))
}

/// Like [`load`], but a damaged file is kept under another name, reported in `troubles`, and taken
/// as missing. One from a later release, or one that the disk will not give, is still an error.
pub(crate) fn load_or_set_aside<T: DeserializeOwned>(
    storage: &Storage,
    name: &str,
    troubles: &mut Vec<String>,
) -> anyhow::Result<Option<T>> {
    match load(storage, name) {
        Err(error) if error.is::<serde_json::Error>() => {
            let kept = (1..)
                .map(|number| format!("{name}.damaged-{number}"))
                .find(|kept| matches!(storage.read(kept), Ok(None) | Err(_)))
                .expect("there are more numbers than files");
            storage.rename(name, &kept).with_context(|| format!("{error:#}"))?;
            troubles
                .push(format!("{name} is damaged ({}), and is kept as {kept}", error.root_cause()));
            Ok(None)
        }
        result => result,
    }
}

pub(crate) fn save(storage: &Storage, name: &str, content: &impl Serialize) -> anyhow::Result<()> {
    storage
        .write(name, &encode(content)?)
        .with_context(|| format!("cannot save {}", storage.path(name).display()))
}
