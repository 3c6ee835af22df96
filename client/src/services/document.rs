//! JSON files in the player's data folder. Each kind of file has a version of its own.

use anyhow::{Context, ensure};
use pulsegrid_shared::run::UpdateNeeded;
use serde::de::{DeserializeOwned, Error};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::platform::Storage;

/// Rewrites a file's content from one version of its format to the next.
pub(crate) type Migration = fn(&mut Value);

/// A kind of stored file.
pub(crate) trait Document {
    /// What an error calls it.
    const NAME: &str;
    /// The first takes version 1 to 2, and so on. To change the format, add one at the end.
    const MIGRATIONS: &[Migration] = &[];
    /// The version that this release writes.
    const VERSION: u16 = Self::MIGRATIONS.len() as u16 + 1;
}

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

/// Reads any version up to this release's. An older file stays as it is until it is next saved.
pub(crate) fn decode<T: Document + DeserializeOwned>(bytes: &[u8]) -> anyhow::Result<T> {
    let Header { version } = serde_json::from_slice(bytes)?;
    ensure!(version <= T::VERSION, UpdateNeeded { what: T::NAME, version });
    ensure!(version > 0, serde_json::Error::custom("there is no version 0"));
    if version == T::VERSION {
        return Ok(serde_json::from_slice(bytes)?);
    }
    let mut content = Value::Object(serde_json::from_slice(bytes)?);
    for migrate in &T::MIGRATIONS[usize::from(version) - 1..] {
        migrate(&mut content);
    }
    Ok(serde_json::from_value(content)?)
}

/// One line of JSON, with no line end.
pub(crate) fn encode<T: Document + Serialize>(content: &T) -> anyhow::Result<Vec<u8>> {
    Ok(serde_json::to_vec(&Versioned { version: T::VERSION, content })?)
}

/// `None` if there is no such file. The error names the file and what is wrong with it.
pub(crate) fn load<T: Document + DeserializeOwned>(
    storage: &Storage,
    name: &str,
) -> anyhow::Result<Option<T>> {
    let read = || storage.read(name)?.as_deref().map(decode).transpose();
    read().with_context(|| format!("cannot read {}", storage.path(name).display()))
}

/// Like [`load`], but a damaged file is kept under another name, reported in `troubles`, and taken
/// as missing. One from a later release, or one that the disk will not give, is still an error.
pub(crate) fn load_or_set_aside<T: Document + DeserializeOwned>(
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

/// The default if there is no such file. A damaged one is set aside, and is an error this once.
pub(crate) fn load_or_default<T: Document + DeserializeOwned + Default>(
    storage: &Storage,
    name: &str,
) -> anyhow::Result<T> {
    let mut troubles = Vec::new();
    let content = load_or_set_aside(storage, name, &mut troubles)?;
    ensure!(troubles.is_empty(), troubles.concat());
    Ok(content.unwrap_or_default())
}

pub(crate) fn save(
    storage: &Storage,
    name: &str,
    content: &(impl Document + Serialize),
) -> anyhow::Result<()> {
    storage
        .write(name, &encode(content)?)
        .with_context(|| format!("cannot save {}", storage.path(name).display()))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Version 1 had `secs`, version 2 called that `seconds`, and version 3 has `millis`.
    #[derive(Debug, PartialEq, Serialize, Deserialize)]
    struct Lap {
        millis: u64,
    }

    impl Document for Lap {
        const NAME: &str = "lap file";
        const MIGRATIONS: &[Migration] = &[
            |lap| lap["seconds"] = lap["secs"].take(),
            |lap| lap["millis"] = lap["seconds"].as_u64().map(|seconds| seconds * 1000).into(),
        ];
    }

    #[test]
    fn a_file_goes_through_every_migration_after_its_own_version() {
        let now = r#"{"version":3,"millis":7000}"#;
        for text in [r#"{"version":1,"secs":7}"#, r#"{"version":2,"seconds":7}"#, now] {
            let lap: Lap = decode(text.as_bytes()).unwrap();
            assert_eq!(encode(&lap).unwrap(), now.as_bytes(), "{text}");
        }
    }

    #[test]
    fn a_later_version_needs_an_update_and_nonsense_is_damage() {
        let error = decode::<Lap>(br#"{"version":4,"millis":1}"#).unwrap_err();
        assert!(error.is::<UpdateNeeded>() && error.to_string().contains("lap file"), "{error}");
        for text in [r#"{"version":0,"millis":1}"#, r#"{"version":1}"#, "[1]", "{"] {
            assert!(
                decode::<Lap>(text.as_bytes()).unwrap_err().is::<serde_json::Error>(),
                "{text}"
            );
        }
    }
}
