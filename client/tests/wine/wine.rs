//! A test's desktop, with Wine on it.

use std::path::PathBuf;
use std::process::Command;

use crate::desktop::Desktop;
use crate::manager::start_manager;
use crate::process::Process;

pub(crate) struct Wine {
    _manager: Process,
    pub(crate) desktop: Desktop,
    /// What `.ci/wine` has made: the programs, and Wine's own `prefix`.
    folder: PathBuf,
}

impl Wine {
    pub(crate) fn new() -> Self {
        let folder = std::env::var_os("WINE_FOLDER").expect("run these tests with .ci/wine").into();
        let desktop = Desktop::new();
        Self { _manager: start_manager(&desktop), desktop, folder }
    }

    /// One of the programs in the folder, or of Wine's own.
    pub(crate) fn command(&self, program: &str) -> Command {
        let mut command = self.tool("wine");
        command.arg(program).current_dir(&self.folder);
        command
    }

    /// A file in the desktop's folder, as a Windows program names it.
    pub(crate) fn path(&self, name: &str) -> String {
        format!("Z:{}", self.desktop.path(name).display()).replace('/', "\\")
    }

    pub(crate) fn start_game(&self, args: &[&str]) -> Process {
        let mut command = self.command("pulsegrid.exe");
        Process::start(command.args(args).args(["-vv", "--data-dir", &self.path("data")]))
    }

    fn tool(&self, program: &str) -> Command {
        let mut command = self.desktop.command(program);
        command.env("WINEPREFIX", self.folder.join("prefix")).env("WINEDEBUG", "-all");
        // Wine reads file names in the locale's encoding.
        command.env("LC_ALL", "C.UTF-8");
        command
    }
}

/// Stops this prefix's server, which would otherwise keep to a screen that has gone.
impl Drop for Wine {
    fn drop(&mut self) {
        for order in ["--kill", "--wait"] {
            self.tool("wineserver").arg(order).status().ok();
        }
    }
}
