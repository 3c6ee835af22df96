//! The `pulsegrid` command.

fn main() -> std::process::ExitCode {
    pulsegrid::main()
}
