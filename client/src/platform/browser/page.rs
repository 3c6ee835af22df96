//! What only a page has: a link for a command line, a console, a history and a text field.

use std::io;

use macroquad::math::Rect;
use tracing::level_filters::LevelFilter;
use url::Url;

use super::bridge;
use crate::platform::Storage;
use crate::platform::http::Address;
use crate::platform::text_field::TextField;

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

/// The browser's Back leaves the page only from the menu. The address keeps the link that opened the
/// page while the player `is_in_opening`, so that a reload opens it again.
pub(crate) fn set_place(is_at_menu: bool, is_in_opening: bool) {
    bridge::tell(("setPlace", is_at_menu, is_in_opening));
}

/// Puts a field on this area of the window, in place of any other, and gives it the focus.
pub(crate) fn open_text_field(field: &TextField, Rect { x, y, w, h }: Rect) {
    bridge::tell(("openTextField", field, [x, y, w, h]));
}

pub(crate) fn move_text_field(Rect { x, y, w, h }: Rect) {
    bridge::tell(("moveTextField", [x, y, w, h]));
}

pub(crate) fn close_text_field() {
    bridge::tell(("closeTextField",));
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
