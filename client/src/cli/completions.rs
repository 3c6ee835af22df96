//! `pulsegrid completions`: a script with which a shell completes the commands and flags.

use std::io::Write;

use clap::CommandFactory;
use clap_complete::Shell;

pub(super) fn run(shell: Shell, common: &super::Common) -> anyhow::Result<()> {
    if common.json {
        super::usage_error("a completion script is not JSON; leave out --json");
    }
    // The generator panics if it cannot write, as when a pipe is closed.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut super::Cli::command(), "pulsegrid", &mut script);
    Ok(std::io::stdout().write_all(&script)?)
}
