//! A running server process, as the others know it, and the addresses of its rooms.

use std::net::SocketAddr;

use axum::http::Uri;
use axum::http::uri::Authority;
use pulsegrid_shared::protocol::{ErrorCode, RoomAddress, RoomCode};

use super::Rooms;
use crate::addresses::Scope;
use crate::http::{self, Refusal};
use crate::store::Node;
use crate::{Config, StartError};

impl Node {
    /// This process, which listens on `bound`.
    pub(crate) async fn own(
        rooms: &Rooms,
        config: &Config,
        mut bound: SocketAddr,
    ) -> Result<Self, StartError> {
        let address = if let Some(given) = stated(&config.peer_address) {
            let address = given.parse().ok().filter(|to| is_plain(to) && to.port().is_some());
            let wanted = "the peer address must be a host and a port, such as node-1:7878";
            address.ok_or(StartError::Setting(wanted))?.to_string()
        } else {
            if bound.ip().is_unspecified() {
                let host = rooms.store.own_host().await;
                let host = host.map_err(|error| StartError::Database(error.to_string()))?;
                // A listener on 0.0.0.0 hears nothing that is sent to ::1.
                let is_deaf = host.is_loopback() && bound.is_ipv4();
                bound.set_ip(if is_deaf { [127, 0, 0, 1].into() } else { host });
            }
            bound.to_string()
        };
        let (id, url) = (rooms.directory.node_id.clone(), rooms.url.clone());
        Ok(Self { id, address, url, is_draining: false })
    }

    /// Where a player who came in by another node finds this one, if they can.
    pub(super) fn public_url(&self, player: Scope) -> Option<String> {
        self.url.clone().or_else(|| peer_url(&self.address, player))
    }

    pub(super) fn room_address(&self, code: RoomCode, player: Scope) -> http::Result<RoomAddress> {
        Ok(room_address(Some(&self.public_url(player).ok_or_else(needs_url)?), code))
    }
}

/// From further away, a loopback or private address is some other machine's, and the game would
/// send its token there.
pub(super) fn peer_url(address: &str, player: Scope) -> Option<String> {
    let scope = match address.parse::<SocketAddr>() {
        Ok(address) => Scope::of(address.ip()),
        Err(_) if address.to_ascii_lowercase().starts_with("localhost:") => Scope::Machine,
        Err(_) => Scope::Public,
    };
    (player <= scope).then(|| format!("http://{address}"))
}

pub(super) fn needs_url() -> Refusal {
    tracing::warn!("a player cannot reach a room's node: give each node its own --node-url");
    let message = "the room is on a node that has no address for you; \
        the server's operator must give each node its own --node-url";
    Refusal::new(ErrorCode::NotFound, message)
}

/// The URL that the operator gave this node, if they gave one.
pub(super) fn configured_url(config: &Config) -> Result<Option<String>, StartError> {
    let checked = |given: &str| {
        let url = given.parse::<Uri>().ok().filter(|url| url.query().is_none())?;
        let scheme = url.scheme_str().filter(|scheme| ["http", "https"].contains(scheme))?;
        let host = url.authority().filter(|host| is_plain(host))?;
        Some(format!("{scheme}://{host}{}", url.path().trim_end_matches('/')))
    };
    let wanted = "the node's URL must be like https://example.com/node/1, with no user or query";
    stated(&config.node_url).map(|url| checked(url).ok_or(StartError::Setting(wanted))).transpose()
}

/// An empty setting counts as none, since Compose passes an unset variable as an empty one.
fn stated(setting: &Option<String>) -> Option<&str> {
    setting.as_deref().filter(|text| !text.is_empty())
}

fn is_plain(host: &Authority) -> bool {
    !host.host().is_empty() && !host.as_str().contains(['@', ';', ',', '\''])
}

/// The sockets of a room on the node at `url`, or with none, on whichever server was asked.
pub(super) fn room_address(url: Option<&str>, code: RoomCode) -> RoomAddress {
    let root = url.unwrap_or_default().replacen("http", "ws", 1);
    let url = |kind| format!("{root}/api/v1/rooms/{code}/{kind}");
    RoomAddress { code, socket_url: url("socket"), watch_url: url("watch") }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn socket_url(node_url: &str) -> Option<String> {
        let mut config = Config::new(([127, 0, 0, 1], 0).into(), "".into());
        config.node_url = Some(node_url.into());
        let url = configured_url(&config).ok()?;
        Some(room_address(url.as_deref(), "K7MQ2".parse().unwrap()).socket_url)
    }

    #[test]
    fn a_socket_is_as_secure_as_its_nodes_url_and_keeps_its_prefix() {
        for (given, root) in [
            ("https://example.com/node/1/", "wss://example.com/node/1"),
            ("HTTP://[::1]:81", "ws://[::1]:81"),
            ("", ""),
        ] {
            assert_eq!(socket_url(given), Some(format!("{root}/api/v1/rooms/K7MQ2/socket")));
        }
    }

    #[test]
    fn a_peer_address_is_named_only_to_players_for_whom_it_means_the_same() {
        let scopes = [Scope::Machine, Scope::Private, Scope::Public];
        for (address, expected) in [
            ("127.0.0.1:1", [true, false, false]),
            ("[::1]:1", [true, false, false]),
            ("localhost:1", [true, false, false]),
            ("10.0.0.2:1", [true, true, false]),
            ("192.0.2.1:1", [true; 3]),
        ] {
            assert_eq!(scopes.map(|player| peer_url(address, player).is_some()), expected);
        }
    }

    #[test]
    fn a_url_that_players_could_not_use_is_refused() {
        for given in ["example.com", "/node/1", "ws://a", "http://ann:secret@a", "http://a/?b"] {
            assert_eq!(socket_url(given), None, "{given}");
        }
    }
}
