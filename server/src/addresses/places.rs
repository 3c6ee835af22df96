//! Things that are held for a while, with a limit in all and one for each address or account.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use pulsegrid_shared::PlayerId;
use pulsegrid_shared::protocol::ErrorCode;

use super::origin::Network;
use crate::http::{Refusal, Result};

pub(crate) struct Places {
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
    /// Only those who hold a place, so the total bounds it.
    by_holder: HashMap<Holder, usize>,
}

/// It is given up when it is dropped.
pub(crate) struct Place {
    holder: Option<Holder>,
    held: Arc<Mutex<Held>>,
}

impl Places {
    pub(super) fn new(what: &'static str, most: usize, most_each: usize) -> Self {
        Self { what, most, most_each, held: Arc::default() }
    }

    pub(crate) fn taken(&self) -> usize {
        lock(&self.held).total
    }

    /// With no holder, only the total counts.
    pub(super) fn take(&self, address: Option<Network>) -> Result<Place> {
        self.take_as(address.map(Holder::Address))
    }

    pub(super) fn take_as(&self, holder: Option<Holder>) -> Result<Place> {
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
        Ok(Place { holder, held: Arc::clone(&self.held) })
    }
}

impl Drop for Place {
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
    fn one_address_cannot_take_every_place_and_nothing_is_kept_of_those_who_left() {
        let places = Places::new("seats", 3, 2);
        let take = |last| places.take(Some(Origin::direct([192, 0, 2, last].into()).network()));
        let mut held = vec![take(1).unwrap(), take(1).unwrap()];
        assert!(take(1).err().unwrap().0.message.starts_with("your address has too many seats"));
        held.push(take(2).unwrap());
        assert!(places.take(None).err().unwrap().0.message.starts_with("the server has too many"));
        held.clear();
        assert_eq!(places.taken(), 0);
        assert!(lock(&places.held).by_holder.is_empty());
    }
}
