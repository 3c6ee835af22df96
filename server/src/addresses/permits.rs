//! Things that are held for a while, with a limit in all and one for each address or account.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use axum::body::Bytes;
use pulsegrid_shared::PlayerId;
use pulsegrid_shared::protocol::ErrorCode;

use super::origin::Network;
use crate::http::{Refusal, Result};

/// Hands out permits, up to a total and up to a share for each holder.
pub(crate) struct PermitPool {
    what: &'static str,
    most: usize,
    most_each: usize,
    held: Arc<Mutex<Held>>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Holder {
    Address(Network),
    Account(PlayerId),
}

#[derive(Default)]
struct Held {
    total: usize,
    /// Only those who hold a permit, so the total bounds it.
    by_holder: HashMap<Holder, usize>,
}

/// The right to hold one connection, socket or the like. Dropping it gives it back.
pub(crate) struct Permit {
    holder: Option<Holder>,
    held: Arc<Mutex<Held>>,
}

impl Permit {
    /// A reply's body that keeps the permit until its last byte has been sent.
    pub(crate) fn hold_until_sent(self, bytes: Vec<u8>) -> Bytes {
        struct Download(Vec<u8>, #[expect(dead_code, reason = "it is held to be dropped")] Permit);

        impl AsRef<[u8]> for Download {
            fn as_ref(&self) -> &[u8] {
                &self.0
            }
        }

        Bytes::from_owner(Download(bytes, self))
    }
}

impl PermitPool {
    pub(super) fn new(what: &'static str, most: usize, most_each: usize) -> Self {
        Self { what, most, most_each, held: Arc::default() }
    }

    pub(crate) fn taken(&self) -> usize {
        lock(&self.held).total
    }

    /// With no holder, only the total counts.
    pub(super) fn take(&self, address: Option<Network>) -> Result<Permit> {
        self.take_as(address.map(Holder::Address))
    }

    pub(super) fn take_as(&self, holder: Option<Holder>) -> Result<Permit> {
        let full = |whose| {
            let message = format!("{whose} has too many {}; try again shortly", self.what);
            Err(Refusal::new(ErrorCode::Busy, message))
        };
        let mut held = lock(&self.held);
        if held.total >= self.most {
            return full("the server");
        }
        if let Some(holder) = holder {
            let own = held.by_holder.entry(holder).or_default();
            if *own >= self.most_each {
                return full(match holder {
                    Holder::Address(_) => "your address",
                    Holder::Account(_) => "your account",
                });
            }
            *own += 1;
        }
        held.total += 1;
        Ok(Permit { holder, held: Arc::clone(&self.held) })
    }
}

impl Drop for Permit {
    fn drop(&mut self) {
        let mut held = lock(&self.held);
        held.total -= 1;
        if let Some(Entry::Occupied(mut own)) = self.holder.map(|by| held.by_holder.entry(by)) {
            *own.get_mut() -= 1;
            if *own.get() == 0 {
                own.remove();
            }
        }
    }
}

fn lock(held: &Mutex<Held>) -> MutexGuard<'_, Held> {
    held.lock().unwrap_or_else(PoisonError::into_inner)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::addresses::Origin;

    #[test]
    fn one_address_cannot_take_every_permit_and_nothing_is_kept_of_those_who_left() {
        let permits = PermitPool::new("seats", 3, 2);
        let take = |last| permits.take(Some(Origin::direct([192, 0, 2, last].into()).network()));
        let mut held = vec![take(1).unwrap(), take(1).unwrap()];
        assert!(take(1).err().unwrap().0.message.starts_with("your address has too many seats"));
        held.push(take(2).unwrap());
        assert!(permits.take(None).err().unwrap().0.message.starts_with("the server has too many"));
        held.clear();
        assert_eq!(permits.taken(), 0);
        assert!(lock(&permits.held).by_holder.is_empty());
    }
}
