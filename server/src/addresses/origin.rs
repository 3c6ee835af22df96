//! Which address a request is from, when proxies may stand between.

use std::fmt;
use std::net::{IpAddr, Ipv6Addr, SocketAddr};

use axum::http::HeaderMap;
use ipnet::IpNet;

use crate::limits::IPV6_PREFIX_BITS;

const FORWARDED_FOR: &str = "x-forwarded-for";
/// Any of these shows that the peer speaks for someone else.
const RELAY_HEADERS: [&str; 4] = [FORWARDED_FOR, "forwarded", "x-real-ip", "via"];

/// The address that a request is from, looking through trusted proxies. Every request has one as an extension.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Origin {
    address: IpAddr,
    /// Whether it says that it speaks for someone else. It then has no privilege of its own, or a
    /// proxy on the server's machine would lend the operator's to everyone.
    is_relay: bool,
}

/// Addresses that are counted as one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Network(IpAddr);

/// From where an address can be reached: this machine, a private network, or anywhere.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Scope {
    Machine,
    Private,
    Public,
}

impl Scope {
    pub(crate) fn of(address: IpAddr) -> Self {
        match address.to_canonical() {
            address if address.is_loopback() => Self::Machine,
            IpAddr::V4(address) if address.is_private() => Self::Private,
            IpAddr::V6(address) if address.is_unique_local() => Self::Private,
            _ => Self::Public,
        }
    }
}

impl Origin {
    pub(super) fn direct(peer: IpAddr) -> Self {
        Self { address: peer.to_canonical(), is_relay: false }
    }

    /// Each proxy appends its own peer, so the list is read from its end, and only as far as those
    /// who wrote it are trusted: the rest is whatever the client chose to send.
    pub(super) fn of(peer: IpAddr, headers: &HeaderMap, proxies: &[IpNet]) -> Self {
        let mut origin = Self::direct(peer);
        let lines = headers.get_all(FORWARDED_FOR).into_iter();
        let mut hops = lines.flat_map(|line| line.as_bytes().split(|&byte| byte == b',')).rev();
        let mut is_relay = RELAY_HEADERS.iter().any(|&name| headers.contains_key(name));
        while origin.is_among(proxies)
            && let Some(hop) = hops.next()
        {
            let Some(address) = parse(hop) else { return Self { is_relay: true, ..origin } };
            (origin, is_relay) = (Self::direct(address), false);
        }
        Self { is_relay: is_relay || hops.next().is_some(), ..origin }
    }

    pub(super) fn is_among(self, networks: &[IpNet]) -> bool {
        networks.iter().any(|network| network.contains(&self.address))
    }

    pub(super) fn is_surely_among(self, networks: &[IpNet]) -> bool {
        !self.is_relay && self.is_among(networks)
    }

    /// Whether it is likely to be the operator's own proxy.
    pub(super) fn is_local_relay(self) -> bool {
        self.is_relay && Scope::of(self.address) < Scope::Public
    }

    /// A request through an untrusted proxy counts as public, since it could be anyone's.
    pub(crate) fn scope(self) -> Scope {
        if self.is_relay { Scope::Public } else { Scope::of(self.address) }
    }

    pub(super) fn network(self) -> Network {
        Network(match self.address {
            IpAddr::V6(address) => {
                (address & Ipv6Addr::from_bits(u128::MAX << (128 - IPV6_PREFIX_BITS))).into()
            }
            whole => whole,
        })
    }
}

impl fmt::Display for Origin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.address.fmt(f)
    }
}

/// Some proxies add the port.
fn parse(hop: &[u8]) -> Option<IpAddr> {
    let hop = str::from_utf8(hop).ok()?.trim();
    hop.parse().or_else(|_| hop.parse().map(|with_port: SocketAddr| with_port.ip())).ok()
}

#[cfg(test)]
mod tests {
    use axum::http::HeaderValue;

    use super::*;

    #[test]
    fn a_forwarded_address_is_believed_only_from_a_trusted_proxy() {
        let proxies = ["10.0.0.0/24".parse().unwrap()];
        for (peer, lines, address, is_relay) in [
            ("192.0.2.1", &[][..], "192.0.2.1", false),
            ("192.0.2.1", &["127.0.0.1"], "192.0.2.1", true),
            ("10.0.0.1", &[], "10.0.0.1", false),
            ("10.0.0.1", &["192.0.2.1"], "192.0.2.1", false),
            ("::ffff:10.0.0.1", &["::ffff:192.0.2.1"], "192.0.2.1", false),
            ("10.0.0.1", &["192.0.2.1:4711, 10.0.0.2"], "192.0.2.1", false),
            ("10.0.0.1", &["[2001:db8::1]:4711"], "2001:db8::1", false),
            ("10.0.0.1", &["127.0.0.1, 10.0.0.2, 192.0.2.1"], "192.0.2.1", true),
            ("10.0.0.1", &["127.0.0.1", "192.0.2.1"], "192.0.2.1", true),
            ("10.0.0.1", &["曲,192.0.2.1"], "192.0.2.1", true),
            ("10.0.0.1", &["127.0.0.1, unknown"], "10.0.0.1", true),
        ] {
            let mut headers = HeaderMap::new();
            for line in lines {
                headers.append(FORWARDED_FOR, HeaderValue::from_bytes(line.as_bytes()).unwrap());
            }
            let expected = Origin { address: address.parse().unwrap(), is_relay };
            assert_eq!(
                Origin::of(peer.parse().unwrap(), &headers, &proxies),
                expected,
                "{lines:?}"
            );
        }
    }

    #[test]
    fn a_households_ipv6_addresses_are_one_and_ipv4_neighbours_are_not() {
        let network = |address: &str| Origin::direct(address.parse().unwrap()).network();
        assert_eq!(network("2001:db8:0:100::1"), network("2001:db8:0:1ff:ffff::2"));
        assert_ne!(network("2001:db8:0:100::1"), network("2001:db8:0:200::1"));
        assert_ne!(network("::ffff:192.0.2.1"), network("::ffff:192.0.2.2"));
    }
}
