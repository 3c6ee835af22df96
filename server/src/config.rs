//! How a server is set up, and why it may fail to start.

use std::io;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};
use std::path::PathBuf;
use std::str::FromStr;
use std::sync::Arc;

use ipnet::IpNet;

use crate::secrets::{SeedSource, random};
use crate::timers::Timers;

const LETS_ENCRYPT: &str = "https://acme-v02.api.letsencrypt.org/directory";

/// A server's settings. [`Config::new`] gives the defaults.
#[derive(Clone)]
#[non_exhaustive]
pub struct Config {
    /// Port 0 takes any free port.
    pub listen: SocketAddr,
    /// Holds the database and kept audio. It is created if it is missing.
    pub data_dir: PathBuf,
    /// A `postgres://` URL, or a `sqlite:` one to keep that file somewhere else.
    pub database_url: Option<String>,
    /// The `http` or `https` URL at which players reach this node and no other. Behind a proxy
    /// that serves several nodes, each needs one.
    pub node_url: Option<String>,
    /// The host and port at which other nodes reach this one. By default it is `listen`, with the
    /// address that the database sees in place of an unspecified one.
    pub peer_address: Option<String>,
    /// `s3://BUCKET/PREFIX`, to keep audio there. Its keys and endpoint are in `AWS_` variables.
    pub audio_url: Option<String>,
    /// The most audio to keep for all players together.
    pub audio_quota_mib: u32,
    /// The most audio to keep for one account.
    pub account_audio_quota_mib: u32,
    /// Derives the daily from the date alone, so that all such servers have the same one and
    /// anyone can compute tomorrow's.
    pub local_daily: bool,
    /// How long the song of a quick match lasts, from 8 to 600.
    pub quick_match_seconds: u16,
    /// Peers whose `X-Forwarded-For` is believed. None by default.
    pub trusted_proxies: Vec<IpNet>,
    /// Addresses that the limits for each address and account pass over. By default, this machine's.
    pub unlimited_addresses: Vec<IpNet>,
    /// Addresses that may read `/metrics`. By default, this machine's own.
    pub metrics_readers: Vec<IpNet>,
    /// Holds the game for browsers. Without it, `web` is looked for beside the program, and then
    /// beside the program's folder.
    pub web_dir: Option<PathBuf>,
    /// Lets only those who hold an invitation make an account.
    pub invite_only: bool,
    /// Where events are announced, in the format of Discord's webhooks.
    pub webhook_url: Option<String>,
    /// The address that announcements link to. Without it they have no links.
    pub public_url: Option<String>,
    pub(crate) https: Option<HttpsConfig>,
    pub(crate) timers: Timers,
    pub(crate) seeds: SeedSource,
}

impl Config {
    pub fn new(listen: SocketAddr, data_dir: PathBuf) -> Self {
        let loopback =
            [IpAddr::from(Ipv4Addr::LOCALHOST), Ipv6Addr::LOCALHOST.into()].map(IpNet::from);
        Self {
            listen,
            data_dir,
            database_url: None,
            audio_url: None,
            audio_quota_mib: 10 << 10,
            account_audio_quota_mib: 1 << 10,
            node_url: None,
            peer_address: None,
            local_daily: false,
            quick_match_seconds: 90,
            trusted_proxies: Vec::new(),
            unlimited_addresses: loopback.into(),
            metrics_readers: loopback.into(),
            web_dir: None,
            invite_only: false,
            webhook_url: None,
            public_url: None,
            https: None,
            timers: Timers::default(),
            seeds: Arc::new(random),
        }
    }

    /// Has the server get a certificate and serve `https`. Call it last: the domain's address
    /// becomes the public URL, and on PostgreSQL the node's, unless they are set already.
    pub fn serve_https(&mut self, https: HttpsConfig) {
        let or_domain = |url: Option<String>| url.filter(|it| !it.is_empty()).or(Some(https.url()));
        self.public_url = or_domain(self.public_url.take());
        // A lone node names its sockets by their paths, which also work on the local network.
        if self.database_url.as_ref().is_some_and(|url| url.starts_with("postgres")) {
            self.node_url = or_domain(self.node_url.take());
        }
        self.https = Some(https);
    }
}

/// How a server gets its certificate. Parsing a domain gives the defaults.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct HttpsConfig {
    domain: String,
    /// Where the domain's port 443 leads. By default, that port on the address of [`Config::listen`].
    pub listen: Option<SocketAddr>,
    /// The URL of the authority's ACME directory. By default, that of Let's Encrypt.
    pub acme_directory: String,
    /// A PEM file of the certificates to trust for that URL, in place of the system's.
    pub acme_ca: Option<PathBuf>,
}

impl HttpsConfig {
    /// In lower case, and with no dot at its end.
    pub fn domain(&self) -> &str {
        &self.domain
    }

    pub(crate) fn url(&self) -> String {
        format!("https://{}", self.domain)
    }

    /// Refuses what could never lead to a certificate.
    #[cfg(feature = "https")]
    pub(crate) fn check(&self) -> Result<(), String> {
        let (domain, directory) = (&self.domain, &self.acme_directory);
        if !directory.parse().is_ok_and(|url: reqwest::Url| url.scheme() == "https") {
            return Err(format!("the ACME directory must be an https URL, not {directory:?}"));
        }
        if directory == LETS_ENCRYPT && (!domain.contains('.') || domain.ends_with(".local")) {
            return Err(format!("Let's Encrypt signs only public names, and {domain} is not one"));
        }
        Ok(())
    }
}

impl FromStr for HttpsConfig {
    type Err = &'static str;

    fn from_str(domain: &str) -> Result<Self, Self::Err> {
        let domain = domain.strip_suffix('.').unwrap_or(domain).to_ascii_lowercase();
        let is_label = |label: &str| {
            (1..=63).contains(&label.len())
                && label.trim_matches('-') == label
                && label.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-')
        };
        if domain.parse::<IpAddr>().is_ok() {
            return Err("a certificate needs a name, such as play.example.org, and not an address");
        }
        if domain.len() > 253 || !domain.split('.').all(is_label) {
            return Err("a domain is a name such as play.example.org, in ASCII, with no scheme, \
                        port or path");
        }
        Ok(Self { domain, listen: None, acme_directory: LETS_ENCRYPT.into(), acme_ca: None })
    }
}

/// Why a server cannot start. Each displays as one line that includes its cause.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum StartError {
    #[error("cannot use the data folder {}: {cause}", path.display())]
    DataDir { path: PathBuf, cause: io::Error },
    #[error("cannot open the database: {0}")]
    Database(String),
    #[error("cannot use the audio store: {0}")]
    Audio(String),
    #[error("cannot serve https: {0}")]
    Https(String),
    #[error("cannot start threads: {0}")]
    Threads(io::Error),
    #[error("{0}")]
    Setting(&'static str),
    #[error("cannot listen on {address}: {cause}")]
    Listen { address: SocketAddr, cause: io::Error },
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_domain_is_a_bare_name() {
        assert_eq!("Play.Example.".parse::<HttpsConfig>().unwrap().domain(), "play.example");
        let long = "a".repeat(64);
        for wrong in
            ["", "https://a.b", "a.b:443", "../a", "*.a.b", "-a.b", "曲.b", "10.0.0.1", &long]
        {
            assert!(wrong.parse::<HttpsConfig>().is_err(), "{wrong}");
        }
    }

    #[test]
    fn the_domain_is_the_public_url_and_a_clustered_nodes_unless_they_are_set() {
        let urls = |database: Option<&str>, given: Option<&str>| {
            let mut config = Config::new(([127, 0, 0, 1], 0).into(), "".into());
            config.database_url = database.map(Into::into);
            (config.public_url, config.node_url) = (given.map(Into::into), given.map(Into::into));
            config.serve_https("a.example".parse().unwrap());
            [config.public_url, config.node_url].map(Option::unwrap_or_default)
        };
        assert_eq!(urls(None, None), ["https://a.example", ""]);
        assert_eq!(urls(Some("postgres://db"), Some("")), ["https://a.example"; 2]);
        assert_eq!(
            urls(Some("postgres://db"), Some("https://b.example")),
            ["https://b.example"; 2]
        );
    }
}
