//! What one address or account may do, so that nobody can take the whole server from the others.
//!
//! The counts are in this process's memory alone, so no address is ever stored.

mod attempts;
mod budgets;
mod origin;
mod permits;

use std::net::IpAddr;
use std::sync::Once;

use attempts::Attempts;
use axum::http::HeaderMap;
pub(crate) use budgets::Budget;
use budgets::Budgets;
use ipnet::IpNet;
use origin::Network;
pub(crate) use origin::{Origin, Scope};
pub(crate) use permits::Permit;
use permits::PermitPool;
use pulsegrid_shared::protocol::ErrorCode;
use pulsegrid_shared::{Millis, PlayerId, Timestamp};

use crate::http::{Refusal, Result};
use crate::{Config, limits};

/// The limits on each address and account, and how much of each is used.
pub(crate) struct Addresses {
    proxies: Vec<IpNet>,
    unlimited: Vec<IpNet>,
    metrics_readers: Vec<IpNet>,
    untrusted_proxy: Once,
    sign_ups: Attempts<Network>,
    sign_ins: Attempts<Network>,
    guesses: Attempts<(PlayerId, Network)>,
    pub(crate) connections: PermitPool,
    pub(crate) sockets: PermitPool,
    pub(crate) large_bodies: PermitPool,
    checkpoints: PermitPool,
    downloads: PermitPool,
    budgets: Budgets,
}

impl Addresses {
    pub(crate) fn new(config: &Config) -> Self {
        use limits::*;
        Self {
            proxies: config.trusted_proxies.clone(),
            unlimited: config.unlimited_addresses.clone(),
            metrics_readers: config.metrics_readers.clone(),
            untrusted_proxy: Once::new(),
            sign_ups: Attempts::new(SIGN_UPS, SIGN_UP_PERIOD),
            sign_ins: Attempts::new(SIGN_INS, GUESS_PERIOD),
            guesses: Attempts::new(GUESSES_PER_ADDRESS, GUESS_PERIOD),
            connections: PermitPool::new("connections", CONNECTIONS, CONNECTIONS_PER_ADDRESS),
            sockets: PermitPool::new("sockets", SOCKETS as usize, SOCKETS_PER_ADDRESS),
            large_bodies: PermitPool::new("large requests", LARGE_BODIES, LARGE_BODIES_PER_ADDRESS),
            budgets: Budgets::new(),
            downloads: PermitPool::new("replays under way", DOWNLOADS, DOWNLOADS_PER_ADDRESS),
            checkpoints: PermitPool::new(
                "checkpoints",
                UNSTORED_CHECKPOINTS,
                UNSTORED_CHECKPOINTS_PER_ADDRESS,
            ),
        }
    }

    pub(crate) fn origin(&self, peer: IpAddr, headers: &HeaderMap) -> Origin {
        let origin = Origin::of(peer, headers, &self.proxies);
        if origin.is_local_relay() && !origin.is_among(&self.proxies) {
            self.untrusted_proxy.call_once(|| {
                tracing::warn!(
                    address = %origin,
                    "a proxy is not in --trusted-proxies, so its players share one address's limits"
                );
            });
        }
        origin
    }

    pub(crate) fn may_read_metrics(&self, origin: Origin) -> bool {
        origin.is_surely_among(&self.metrics_readers)
    }

    /// A proxy's connections carry everybody's requests, so only the total holds for them.
    pub(crate) fn admit_connection(&self, peer: IpAddr) -> Result<Permit> {
        let origin = Origin::direct(peer);
        self.connections.take(self.limited(origin).filter(|_| !origin.is_among(&self.proxies)))
    }

    pub(crate) fn admit_socket(&self, origin: Origin) -> Result<Permit> {
        self.sockets.take(self.limited(origin))
    }

    pub(crate) fn admit_large_body(&self, origin: Origin) -> Result<Permit> {
        self.large_bodies.take(self.limited(origin))
    }

    pub(crate) fn admit_download(&self, origin: Origin) -> Result<Permit> {
        self.downloads.take(self.limited(origin))
    }

    pub(crate) fn admit_checkpoint(&self, origin: Origin) -> Result<Permit> {
        self.checkpoints.take(self.limited(origin))
    }

    pub(crate) fn count_sign_up(&self, origin: Origin, now: Timestamp) -> Result<()> {
        let counted = self.limited(origin).map_or(Ok(()), |from| self.sign_ups.count(from, now));
        counted.map_err(|wait| too_many("sign-ups from your address", wait))
    }

    /// Counts a request that may cost a password's hash.
    pub(crate) fn count_sign_in(&self, origin: Origin, now: Timestamp) -> Result<()> {
        let counted = self.limited(origin).map_or(Ok(()), |from| self.sign_ins.count(from, now));
        counted.map_err(|wait| too_many("sign-ins from your address", wait))
    }

    /// This guards an account and not the server, so it holds for unlimited addresses too.
    pub(crate) fn count_guess(
        &self,
        player: PlayerId,
        origin: Origin,
        now: Timestamp,
    ) -> Result<()> {
        let counted = self.guesses.count((player, origin.network()), now);
        counted.map_err(|wait| too_many("wrong passwords", wait))
    }

    pub(crate) fn forgive_guesses(&self, player: PlayerId, origin: Origin) {
        self.guesses.forget(&(player, origin.network()));
    }

    fn limited(&self, origin: Origin) -> Option<Network> {
        (!origin.is_surely_among(&self.unlimited)).then(|| origin.network())
    }
}

pub(crate) fn too_many(what: &str, wait: Millis) -> Refusal {
    let seconds = wait.0.unsigned_abs().div_ceil(1000);
    let when = match seconds.div_ceil(60) {
        ..=1 => "a minute".into(),
        minutes => format!("{minutes} minutes"),
    };
    Refusal::new(ErrorCode::TooFast, format!("too many {what}; try again in {when}"))
        .retry_after(seconds)
}
