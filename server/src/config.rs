//! How a server is set up, and why it may fail to start.

use std::io;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};
use std::path::PathBuf;
use std::sync::Arc;

use ipnet::IpNet;

use crate::secrets::{SeedSource, random};
use crate::timers::Timers;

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
            timers: Timers::default(),
            seeds: Arc::new(random),
        }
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
    #[error("cannot start threads: {0}")]
    Threads(io::Error),
    #[error("{0}")]
    Setting(&'static str),
    #[error("cannot listen on {address}: {cause}")]
    Listen { address: SocketAddr, cause: io::Error },
}
