//! The `pulsegrid-server` command.

mod commands;
mod open_files;
mod signals;

use std::net::{Ipv4Addr, SocketAddr};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Context;
use clap::Parser;
use pulsegrid_server::{Config, Server};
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
    /// The folder for the database and kept audio [default: the platform's data folder]
    #[arg(long, env = "PULSEGRID_DATA_DIR", value_name = "DIR", global = true)]
    data_dir: Option<PathBuf>,
    /// A sqlite: URL [default: pulsegrid.db in the data folder]
    #[arg(long, env = "PULSEGRID_DATABASE_URL", value_name = "URL", hide_env_values = true)]
    #[arg(global = true)]
    database_url: Option<String>,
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
    #[command(subcommand)]
    command: Option<commands::Command>,
}

fn main() -> ExitCode {
    let arguments = Arguments::parse();
    tracing_subscriber::fmt().with_writer(std::io::stderr).with_target(false).init();
    match run(arguments) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("pulsegrid-server: {error:#}");
            ExitCode::FAILURE
        }
    }
}

fn run(arguments: Arguments) -> anyhow::Result<()> {
    let data_dir = (arguments.data_dir.or_else(default_data_dir))
        .context("this user has no home folder; pass --data-dir")?;
    let mut config = Config::new(arguments.listen, data_dir);
    config.database_url = arguments.database_url;
    config.node_url = arguments.node_url;
    config.peer_address = arguments.peer_address;
    config.web_dir = arguments.web_dir;
    config.quick_match_seconds =
        arguments.quick_match_seconds.unwrap_or(config.quick_match_seconds);
    let runtime = tokio::runtime::Runtime::new().context("cannot start threads")?;
    let result = runtime.block_on(async {
        if let Some(command) = arguments.command {
            return command.run(&config).await;
        }
        open_files::raise_limit();
        let signals = signals::Signals::watch().context("cannot watch for signals")?;
        let server = Server::bind(config).await?;
        tracing::info!("listening on http://{}", server.address());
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
