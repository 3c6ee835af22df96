//! A server's other nodes, which take a run when the one that the player came in by has gone.

use std::sync::{Arc, Mutex, PoisonError};

use pulsegrid_shared::ServerId;
use pulsegrid_shared::protocol::ServerInfo;

use super::{Api, Failure};
use crate::platform::http::Address;

/// Each one that is down costs a run some seconds.
const MOST_NODES: usize = 8;

#[derive(Debug)]
struct Named {
    server: ServerId,
    addresses: Vec<Address>,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Nodes {
    /// What the address said last. Clones share it.
    latest: Arc<Mutex<Option<Arc<Named>>>>,
    /// What it had said when it was given the token. Whoever takes it over cannot change these.
    trusted: Option<Arc<Named>>,
}

impl Nodes {
    pub(super) fn hear(&self, from: &Address, info: &ServerInfo) {
        let is_fit = |node: &Address| {
            (node.is_secure() || !from.is_secure()) && (from.is_loopback() || !node.is_loopback())
        };
        let addresses = info.other_nodes.iter().filter_map(|url| url.parse().ok());
        let addresses = addresses.filter(is_fit).take(MOST_NODES).collect();
        let named = Named { server: info.id, addresses };
        *self.latest.lock().unwrap_or_else(PoisonError::into_inner) = Some(named.into());
    }

    pub(super) fn at_sign_in(&self) -> Self {
        let trusted = self.latest.lock().unwrap_or_else(PoisonError::into_inner).clone();
        Self { trusted, ..self.clone() }
    }

    pub(super) fn has_others(&self) -> bool {
        self.trusted.as_ref().is_some_and(|named| !named.addresses.is_empty())
    }
}

impl Api {
    /// Makes a request that is safe to repeat, at the other nodes if this one cannot be reached.
    pub(crate) async fn at_any_node<T, Attempt: Future<Output = Result<T, Failure>>>(
        &self,
        request: impl Fn(Self) -> Attempt,
    ) -> Result<T, Failure> {
        let failure = match request(self.clone()).await {
            Err(failure @ Failure::Unreachable { .. }) => failure,
            answer => return answer,
        };
        let (Some(named), Some(token)) = (&self.nodes.trusted, self.token()) else {
            return Err(failure);
        };
        for address in &named.addresses {
            let node = Self::new(address.clone())?;
            if node.server().await.is_ok_and(|info| info.id == named.server) {
                match request(node.signed_in(token.clone())).await {
                    Err(Failure::Unreachable { .. }) => {}
                    answer => return answer,
                }
            }
        }
        Err(failure)
    }
}

#[cfg(test)]
mod tests {
    use pulsegrid_shared::Timestamp;

    use super::*;

    fn hear(nodes: &Nodes, from: &str, others: &[&str]) {
        let other_nodes = others.iter().map(ToString::to_string).collect();
        let (id, version, now) = (ServerId([1; _]), String::new(), Timestamp(0));
        nodes.hear(&from.parse().unwrap(), &ServerInfo { id, version, now, other_nodes });
    }

    fn trusted(nodes: &Nodes) -> Vec<String> {
        nodes.trusted.iter().flat_map(|named| &named.addresses).map(Address::to_string).collect()
    }

    #[test]
    fn a_secure_servers_token_goes_to_no_plain_address_and_a_remote_ones_not_to_this_machine() {
        let nodes = Nodes::default();
        hear(&nodes, "https://a.test", &["http://b.test", "https://c.test", "https://localhost"]);
        assert_eq!(trusted(&nodes.at_sign_in()), ["https://c.test"]);
    }

    #[test]
    fn nodes_that_are_named_after_signing_in_get_no_token() {
        let nodes = Nodes::default();
        hear(&nodes, "http://a.test", &["http://b.test"]);
        let signed_in = nodes.at_sign_in();
        hear(&signed_in, "http://a.test", &["http://impostor.test"]);
        assert_eq!(trusted(&signed_in), ["http://b.test"]);
    }
}
