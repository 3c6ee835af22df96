//! The one subcommand of `pulsegrid-server` that needs no data: shell completions.

use std::io::Write;

use clap::{CommandFactory, Subcommand};
use clap_complete::Shell;

/// Every subcommand.
#[derive(Subcommand)]
pub(crate) enum AnyCommand {
    #[command(flatten)]
    Operator(crate::commands::Command),
    /// Print a script with which a shell completes these commands
    Completions { shell: Shell },
}

pub(crate) fn print(shell: Shell) -> anyhow::Result<()> {
    // The generator panics if it cannot write, as when a pipe is closed.
    let (mut command, mut script) = (crate::Arguments::command(), Vec::new());
    clap_complete::generate(shell, &mut command, "pulsegrid-server", &mut script);
    Ok(std::io::stdout().write_all(&script)?)
}
