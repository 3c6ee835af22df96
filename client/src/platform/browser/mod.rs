//! The platform as a web page gives it. The other half of each module is in `client/web/src`.

pub(super) mod bridge;
pub(super) mod files;
pub(super) mod http;
pub(crate) mod page;
pub(super) mod socket;
pub(super) mod storage;
pub(crate) mod task;
pub(super) mod work;

use super::Moment;

pub(super) fn micros_since_start() -> i64 {
    moment(bridge::now()).0
}

/// From milliseconds on the page's clock, which stamps its events and its sound.
pub(super) fn moment(millis: f64) -> Moment {
    Moment((millis * 1000.0) as i64)
}

/// An unpredictable number.
pub(crate) fn random() -> u32 {
    bridge::ask(("random",)).expect("a browser provides random numbers")
}

pub(crate) mod calendar {
    use pulsegrid_shared::Timestamp;

    pub(crate) fn now() -> Timestamp {
        Timestamp(super::bridge::ask(("date",)).unwrap_or_default())
    }

    pub(in crate::platform) fn micros() -> i64 {
        now().0 * 1000
    }
}

pub(crate) mod clipboard {
    use super::bridge;

    pub(crate) fn copy(text: &str) {
        bridge::tell(("copy", text));
    }

    /// What the player has just pasted. If they have not, the browser asks them, and then there is
    /// an event to paste again.
    pub(crate) fn paste() -> Option<String> {
        bridge::ask(("paste",)).ok()?
    }
}

pub(crate) mod fonts {
    /// A page cannot read the installed fonts.
    pub(crate) fn search(_: impl FnMut(&[u8], u32) -> bool) {}

    /// The coverage of some text as the browser draws it, and its width. It is 1.25 em high, with
    /// the baseline 1 em from the top.
    pub(crate) fn picture(text: &str) -> Option<(Vec<u8>, usize)> {
        let (width, coverage) = super::bridge::call(("glyph", text), &[]).ok()?;
        (width > 0).then_some((coverage, width))
    }
}

pub(crate) mod window {
    use pulsegrid_shared::protocol::RoomCode;

    use super::{Moment, bridge};

    /// The page has checked for WebGL before it starts the game.
    pub(crate) fn check_display() -> anyhow::Result<()> {
        Ok(())
    }

    pub(crate) fn open(game: impl Future<Output = ()> + 'static) {
        let conf = macroquad::miniquad::conf::Conf { sample_count: 1, ..Default::default() };
        macroquad::Window::from_config(conf, game);
    }

    pub(crate) fn set_full_screen(full: bool) {
        bridge::tell(("setFullScreen", full));
    }

    pub(crate) fn rest_until(next_frame: Moment) {
        bridge::tell(("restUntil", next_frame.0 as f64 / 1000.0));
    }

    /// The page asks before it closes on a run, and keeps the room in its address.
    pub(crate) fn set_activity(is_playing: bool, room: Option<RoomCode>) {
        bridge::tell(("setActivity", is_playing, room));
    }

    pub(crate) fn give_up(cause: &str) -> ! {
        super::page::fail(cause);
        std::process::abort()
    }

    /// A phone has far more pixels than its graphics can fill with effects to spare.
    pub(crate) fn set_low_resolution(low: bool) {
        bridge::tell(("setLowResolution", low));
    }
}
