//! What a page has in place of a command line and a terminal.

use std::io;

use tracing::level_filters::LevelFilter;
use url::Url;

use super::bridge;
use crate::platform::Storage;
use crate::platform::http::Address;

/// What the page tells the game as it starts.
pub(crate) struct Launch {
    /// What follows the `?` in the link.
    pub(crate) query: String,
    /// The server that has the page at `/play/`. A page anywhere else is on a plain file host.
    pub(crate) server: Option<Address>,
    pub(crate) storage: Storage,
}

/// Sends the log to the console, with each step if the link says `verbose`.
pub(crate) fn start() -> anyhow::Result<Launch> {
    let link: Url = bridge::ask::<String>(("link",)).map_err(anyhow::Error::msg)?.parse()?;
    let is_verbose = link.query_pairs().any(|(key, _)| key == "verbose");
    tracing_subscriber::fmt()
        .with_writer(|| Console)
        .with_max_level(if is_verbose { LevelFilter::DEBUG } else { LevelFilter::WARN })
        .with_target(false)
        .without_time()
        .init();
    let folder = link.join(".")?;
    let server = folder.as_str().strip_suffix("/play/").and_then(|root| root.parse().ok());
    Ok(Launch { query: link.query().unwrap_or_default().into(), server, storage: Storage })
}

/// Puts why the game cannot go on in its place.
pub(crate) fn fail(cause: &str) {
    bridge::tell(("fail", cause));
}

/// miniquad sets a hook of its own as it opens the window, so this comes after that.
pub(crate) fn report_panics() {
    std::panic::set_hook(Box::new(|panic| fail(&panic.to_string())));
}

struct Console;

impl io::Write for Console {
    /// The subscriber writes a line at a time.
    fn write(&mut self, line: &[u8]) -> io::Result<usize> {
        bridge::tell(("log", String::from_utf8_lossy(line).trim()));
        Ok(line.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
