//! How often each key has tried something lately, in bounded memory.

use std::collections::HashMap;
use std::hash::Hash;
use std::sync::{Mutex, PoisonError};

use pulsegrid_shared::{Millis, Timestamp};

use crate::limits::REMEMBERED_ADDRESSES;

pub(super) struct Attempts<K> {
    most: u32,
    period: Millis,
    windows: Mutex<HashMap<K, Window>>,
}

/// It opens with a key's first attempt.
struct Window {
    ends_at: Timestamp,
    count: u32,
}

impl<K: Eq + Hash> Attempts<K> {
    pub(super) fn new(most: u32, period: Millis) -> Self {
        Self { most, period, windows: Mutex::default() }
    }

    /// Counts an attempt, or says how long until one is allowed.
    pub(super) fn count(&self, key: K, now: Timestamp) -> Result<(), Millis> {
        self.spend(key, 1, now)
    }

    /// The same for an attempt that counts as `amount`.
    pub(super) fn spend(&self, key: K, amount: u32, now: Timestamp) -> Result<(), Millis> {
        let mut windows = self.windows.lock().unwrap_or_else(PoisonError::into_inner);
        if windows.len() >= REMEMBERED_ADDRESSES {
            thin(&mut windows, now);
        }
        let window = windows.entry(key).or_insert(Window { ends_at: now, count: 0 });
        if window.ends_at <= now {
            *window = Window { ends_at: now + self.period, count: 0 };
        }
        if amount > self.most - window.count {
            return Err(window.ends_at.since(now));
        }
        window.count += amount;
        Ok(())
    }

    pub(super) fn refund(&self, key: &K, amount: u32) {
        let mut windows = self.windows.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(window) = windows.get_mut(key) {
            window.count = window.count.saturating_sub(amount);
        }
    }

    pub(super) fn forget(&self, key: &K) {
        self.windows.lock().unwrap_or_else(PoisonError::into_inner).remove(key);
    }
}

/// Forgets at least the half that have tried least. Refusing newcomers instead would let a crowd
/// shut everyone out, and forgetting the oldest would let it free those at their limit.
fn thin<K>(windows: &mut HashMap<K, Window>, now: Timestamp) {
    let weight = |window: &Window| if window.ends_at <= now { 0 } else { window.count };
    let mut weights: Vec<u32> = windows.values().map(weight).collect();
    let median = *weights.select_nth_unstable(windows.len() / 2).1;
    windows.retain(|_, window| weight(window) > median);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_crowd_of_addresses_neither_fills_memory_nor_frees_one_at_its_limit() {
        let (attempts, now) = (Attempts::new(2, Millis(1000)), Timestamp(0));
        assert_eq!([(); 3].map(|()| attempts.count(0, now)), [Ok(()), Ok(()), Err(Millis(1000))]);
        for key in 1..2 * REMEMBERED_ADDRESSES {
            assert_eq!(attempts.count(key, now), Ok(()));
        }
        assert!(attempts.windows.lock().unwrap().len() <= REMEMBERED_ADDRESSES);
        assert_eq!(attempts.count(0, Timestamp(999)), Err(Millis(1)));
        assert_eq!(attempts.count(0, Timestamp(1000)), Ok(()));
    }
}
