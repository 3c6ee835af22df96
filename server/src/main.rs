//! The `pulsegrid-server` command.

mod commands;
mod completions;
mod logs;
mod open_files;
mod signals;

use std::net::{IpAddr, Ipv4Addr, SocketAddr};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Context;
use clap::Parser;
use completions::AnyCommand;
use ipnet::IpNet;
use pulsegrid_server::{Config, HttpsConfig, Server};
use pulsegrid_shared::protocol::DEFAULT_PORT;

/// Serves Pulsegrid's verified scores, leaderboards, daily and races.
///
/// With a command, it works on the data of a server, which may be running.
#[derive(Parser)]
#[command(version)]
struct Arguments {
    /// The address to listen on; port 0 takes any free port
    #[arg(long, env = "PULSEGRID_LISTEN", value_name = "ADDR")]
    #[arg(default_value_t = (Ipv4Addr::UNSPECIFIED, DEFAULT_PORT).into())]
    listen: SocketAddr,
    /// Serves https for this name, with a certificate from Let's Encrypt, whose terms this accepts
    #[arg(long, env = "PULSEGRID_DOMAIN", value_name = "NAME", global = true)]
    domain: Option<String>,
    /// Where the domain's port 443 leads [default: port 443, on the address of --listen]
    #[arg(long, env = "PULSEGRID_HTTPS_LISTEN", value_name = "ADDR", requires = "domain")]
    https_listen: Option<SocketAddr>,
    /// The ACME directory of another authority than Let's Encrypt
    #[arg(long, env = "PULSEGRID_ACME_DIRECTORY", value_name = "URL", requires = "domain")]
    acme_directory: Option<String>,
    /// A PEM file of the certificates to trust for that directory [default: the system's]
    #[arg(long, env = "PULSEGRID_ACME_CA", value_name = "FILE", requires = "acme_directory")]
    acme_ca: Option<PathBuf>,
    /// The folder for the database and kept audio [default: the platform's data folder]
    #[arg(long, env = "PULSEGRID_DATA_DIR", value_name = "DIR", global = true)]
    data_dir: Option<PathBuf>,
    /// A postgres:// or sqlite: URL [default: pulsegrid.db in the data folder]
    #[arg(long, env = "PULSEGRID_DATABASE_URL", value_name = "URL", hide_env_values = true)]
    #[arg(global = true)]
    database_url: Option<String>,
    /// s3://BUCKET/PREFIX, to keep audio there [default: songs in the data folder]
    #[arg(long, env = "PULSEGRID_AUDIO_URL", value_name = "URL", global = true)]
    audio_url: Option<String>,
    /// The most audio to keep for all players together [default: 10240]
    #[arg(long, env = "PULSEGRID_AUDIO_QUOTA_MIB", value_name = "MIB")]
    audio_quota_mib: Option<u32>,
    /// The most audio to keep for one account [default: 1024]
    #[arg(long, env = "PULSEGRID_ACCOUNT_AUDIO_QUOTA_MIB", value_name = "MIB")]
    account_audio_quota_mib: Option<u32>,
    /// With several nodes, the URL at which players reach this one and no other
    #[arg(long, env = "PULSEGRID_NODE_URL", value_name = "URL")]
    node_url: Option<String>,
    /// Where other nodes reach this one [default: its port, on the address that the database sees]
    #[arg(long, env = "PULSEGRID_PEER_ADDRESS", value_name = "HOST:PORT")]
    peer_address: Option<String>,
    /// How long the song of a quick match lasts [default: 90]
    #[arg(long, env = "PULSEGRID_QUICK_MATCH_SECONDS", value_name = "SECONDS")]
    #[arg(value_parser = clap::value_parser!(u16).range(8..=600))]
    quick_match_seconds: Option<u16>,
    /// The game for browsers, served at /play/ [default: web, beside this program or its folder]
    #[arg(long, env = "PULSEGRID_WEB_DIR", value_name = "DIR")]
    web_dir: Option<PathBuf>,
    /// Lets only those who hold an invitation make an account; the invite command makes them
    #[arg(long, env = "PULSEGRID_INVITE_ONLY")]
    #[arg(value_parser = clap::builder::FalseyValueParser::new())]
    invite_only: bool,
    /// A webhook in Discord's format, for events' openings, new leaders and final standings
    #[arg(long, env = "PULSEGRID_WEBHOOK_URL", value_name = "URL", hide_env_values = true)]
    webhook_url: Option<String>,
    /// The address that players use, for the links in announcements and invitations [default: the domain's]
    #[arg(long, env = "PULSEGRID_PUBLIC_URL", value_name = "URL", global = true)]
    public_url: Option<String>,
    /// Proxies whose X-Forwarded-For is believed, such as 127.0.0.1,10.0.0.0/8
    #[arg(long, env = "PULSEGRID_TRUSTED_PROXIES", value_name = "NETWORKS")]
    #[arg(value_parser = networks)]
    trusted_proxies: Option<Networks>,
    /// Addresses that the limits for each address and account pass over, such as a load test's
    #[arg(long, env = "PULSEGRID_UNLIMITED_ADDRESSES", value_name = "NETWORKS")]
    #[arg(value_parser = networks)]
    unlimited_addresses: Option<Networks>,
    /// Addresses that may read /metrics [default: 127.0.0.1,::1]
    #[arg(long, env = "PULSEGRID_METRICS_READERS", value_name = "NETWORKS")]
    #[arg(value_parser = networks)]
    metrics_readers: Option<Networks>,
    /// How the log is written
    #[arg(long, env = "PULSEGRID_LOG_FORMAT", value_name = "FORMAT", default_value = "text")]
    log_format: logs::Format,
    /// Logs each request's route, status, duration and address
    #[arg(long, env = "PULSEGRID_LOG_REQUESTS")]
    #[arg(value_parser = clap::builder::FalseyValueParser::new())]
    log_requests: bool,
    #[command(subcommand)]
    command: Option<AnyCommand>,
}

/// One value, where clap would take a `Vec` for many.
type Networks = Vec<IpNet>;

fn networks(list: &str) -> Result<Networks, String> {
    let network = |item: &str| {
        (item.parse().or_else(|_| item.parse::<IpAddr>().map(IpNet::from)))
            .map_err(|_| format!("{item:?} is neither an address nor a network like 10.0.0.0/8"))
    };
    list.split(',').map(str::trim).filter(|item| !item.is_empty()).map(network).collect()
}

fn main() -> ExitCode {
    let arguments = Arguments::parse();
    logs::start(arguments.log_format, arguments.log_requests);
    match run(arguments) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("pulsegrid-server: {error:#}");
            ExitCode::FAILURE
        }
    }
}

fn run(arguments: Arguments) -> anyhow::Result<()> {
    if let Some(AnyCommand::Completions { shell }) = arguments.command {
        return completions::print(shell);
    }
    let data_dir = (arguments.data_dir.or_else(default_data_dir))
        .context("this user has no home folder; pass --data-dir")?;
    let mut config = Config::new(arguments.listen, data_dir);
    config.database_url = arguments.database_url;
    config.audio_url = arguments.audio_url;
    config.audio_quota_mib = arguments.audio_quota_mib.unwrap_or(config.audio_quota_mib);
    config.account_audio_quota_mib =
        arguments.account_audio_quota_mib.unwrap_or(config.account_audio_quota_mib);
    config.node_url = arguments.node_url;
    config.peer_address = arguments.peer_address;
    config.web_dir = arguments.web_dir;
    config.invite_only = arguments.invite_only;
    config.webhook_url = arguments.webhook_url;
    config.public_url = arguments.public_url.filter(|url| !url.is_empty());
    config.quick_match_seconds =
        arguments.quick_match_seconds.unwrap_or(config.quick_match_seconds);
    config.trusted_proxies = arguments.trusted_proxies.unwrap_or_default();
    // Not even this machine's own: a tunnel that ends here brings everyone in from it.
    config.unlimited_addresses = arguments.unlimited_addresses.unwrap_or_default();
    config.metrics_readers = arguments.metrics_readers.unwrap_or(config.metrics_readers);
    // Compose passes an unset variable as an empty one.
    if let Some(domain) = arguments.domain.filter(|domain| !domain.is_empty()) {
        let mut https: HttpsConfig =
            domain.parse().map_err(|why| anyhow::anyhow!("--domain {domain:?}: {why}"))?;
        https.listen = arguments.https_listen;
        https.acme_directory = arguments.acme_directory.unwrap_or(https.acme_directory);
        https.acme_ca = arguments.acme_ca;
        config.serve_https(https);
    }
    let runtime = tokio::runtime::Runtime::new().context("cannot start threads")?;
    let result = runtime.block_on(async {
        if let Some(AnyCommand::Operator(command)) = arguments.command {
            return command.run(&config).await;
        }
        open_files::raise_limit();
        let signals = signals::Signals::watch().context("cannot watch for signals")?;
        let server = Server::bind(config).await?;
        tracing::info!("listening on http://{}", server.address());
        if let Some(address) = server.https_address() {
            tracing::info!("listening for https on {address}");
        }
        signals.serve(server).await?;
        tracing::info!("stopped");
        Ok(())
    });
    // An analysis still running has nobody left to answer.
    runtime.shutdown_background();
    result
}

fn default_data_dir() -> Option<PathBuf> {
    directories::ProjectDirs::from("", "", "pulsegrid").map(|dirs| dirs.data_dir().join("server"))
}
