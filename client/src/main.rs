//! The `pulsegrid` command.

// On Windows the game opens no console. Commands print to the one that they were typed in.
#![cfg_attr(not(test), windows_subsystem = "windows")]

fn main() -> std::process::ExitCode {
    pulsegrid::main()
}
