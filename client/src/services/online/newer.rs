//! Reading what a newer server sends: whatever this version knows, and a count of the rest.

use serde::de::DeserializeOwned;
use serde_json::Value;

use super::{Api, Failure};

/// A reply without the items that are of a newer version.
#[derive(Clone, Debug)]
pub(crate) struct KnownItems<T> {
    pub(crate) known: T,
    /// How many were taken out.
    pub(crate) newer: usize,
}

/// Takes out of a list the items that cannot be read as `Item`, and counts them.
pub(super) fn sift<Item: DeserializeOwned>(list: Option<&mut Value>) -> usize {
    let Some(Value::Array(items)) = list else { return 0 };
    let before = items.len();
    items.retain(|item| Item::deserialize(item).is_ok());
    before - items.len()
}

/// JSON of another shape, under this API's version, holds a kind of thing that came later.
pub(super) fn failure(error: &serde_json::Error) -> Failure {
    if !error.is_data() {
        return Failure::Unreadable(error.to_string());
    }
    tracing::warn!("a reply is of a newer version: {error}");
    Failure::Newer
}

impl Api {
    pub(super) async fn get_sifted<T: DeserializeOwned>(
        &self,
        path: &str,
        query: &[(&str, &str)],
        sift: impl FnOnce(&mut Value) -> usize,
    ) -> Result<KnownItems<T>, Failure> {
        let mut reply: Value = self.get(path, query).await?;
        let newer = sift(&mut reply);
        Ok(KnownItems { known: T::deserialize(reply).map_err(|error| failure(&error))?, newer })
    }

    pub(super) async fn get_list<Item: DeserializeOwned>(
        &self,
        path: &str,
        query: &[(&str, &str)],
    ) -> Result<KnownItems<Vec<Item>>, Failure> {
        self.get_sifted(path, query, |list| sift::<Item>(Some(list))).await
    }
}
