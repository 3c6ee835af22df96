//! Remembering what is costly to make, and making it once however many ask for it together.

use std::hash::Hash;

use quick_cache::sync::DefaultLifecycle;
use quick_cache::{DefaultHashBuilder, OptionsBuilder, Weighter};

use crate::http::Result;

/// Each value counts as at least this share of the cache, so that many small ones, each used once,
/// do not fill it for nothing.
const MOST_VALUES: u64 = 256;

/// Values by their keys, up to a number of bytes. Those that are asked for again stay longest.
pub(crate) struct Cache<K, V> {
    held: quick_cache::sync::Cache<K, (V, u64), StatedSize>,
    least_bytes: u64,
}

/// Weighs a value by the bytes that are stored beside it.
#[derive(Clone)]
struct StatedSize;

impl<K, V> Weighter<K, (V, u64)> for StatedSize {
    fn weight(&self, _: &K, (_, bytes): &(V, u64)) -> u64 {
        *bytes
    }
}

impl<K: Clone + Eq + Hash, V: Clone> Cache<K, V> {
    pub(crate) fn new(bytes: u64) -> Self {
        // With one shard, a single value may take most of the bytes.
        let options = OptionsBuilder::new()
            .shards(1)
            .estimated_items_capacity(MOST_VALUES as usize)
            .weight_capacity(bytes)
            .build()
            .expect("both capacities are set");
        let (hasher, lifecycle) = (DefaultHashBuilder::default(), DefaultLifecycle::default());
        let held = quick_cache::sync::Cache::with_options(options, StatedSize, hasher, lifecycle);
        Self { held, least_bytes: bytes / MOST_VALUES }
    }

    /// `make` gives a value and its bytes. It runs only if nobody has made that or is making it.
    pub(crate) async fn get(
        &self,
        key: K,
        make: impl Future<Output = Result<(V, usize)>>,
    ) -> Result<V> {
        let weighed =
            async { make.await.map(|(value, bytes)| (value, self.least_bytes.max(bytes as u64))) };
        Ok(self.held.get_or_insert_async(&key, weighed).await?.0)
    }
}
