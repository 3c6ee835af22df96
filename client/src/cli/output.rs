//! What commands print.

use std::io::{self, IsTerminal, Write};
use std::process::ExitCode;

use serde::Serialize;

use super::Common;
use crate::platform::console;

/// Prints a command's result: `report` as one line of JSON if that was asked for, or else `text`.
pub(super) fn print(
    common: &Common,
    report: &impl Serialize,
    text: impl FnOnce() -> String,
) -> anyhow::Result<()> {
    let line = if common.json { serde_json::to_string(report)? } else { text() };
    Ok(writeln!(io::stdout(), "{line}")?)
}

/// Prints the one line that names a failure's cause.
pub(super) fn fail(error: &anyhow::Error) -> ExitCode {
    // A reader that has seen enough, such as `head`, is no failure.
    if error.downcast_ref::<io::Error>().is_some_and(|e| e.kind() == io::ErrorKind::BrokenPipe) {
        return ExitCode::SUCCESS;
    }
    console::report_failure(&plain(&format!("{error:#}")));
    ExitCode::FAILURE
}

/// File names, tags and a server's words may hold characters that would steer the terminal.
pub(super) fn plain(text: &str) -> String {
    text.replace(char::is_control, "\u{fffd}")
}

/// A line of standard error that is redrawn as work goes on, for a person at a terminal.
pub(super) struct StatusLine {
    shown: String,
}

impl StatusLine {
    pub(super) fn new() -> Self {
        Self { shown: String::new() }
    }

    pub(super) fn show(&mut self, text: String) {
        if text != self.shown && io::stderr().is_terminal() {
            eprint!("\r{:1$}\r{text}", "", self.shown.chars().count());
            self.shown = text;
        }
    }
}

impl Drop for StatusLine {
    fn drop(&mut self) {
        self.show(String::new());
    }
}
