//! Opening the game's window.

use macroquad::miniquad::conf::{Conf, Platform};

use crate::platform::Moment;

pub(super) const TITLE: &str = "Pulsegrid";

/// What the window is called at first. Under X11 it is found by this name, and then renamed.
pub(super) fn first_title() -> String {
    if cfg!(target_os = "linux") { format!("{TITLE} {}", std::process::id()) } else { TITLE.into() }
}

/// Says why no window can open here, where the windowing library would only panic.
pub(crate) fn check_display() -> anyhow::Result<()> {
    #[cfg(target_os = "linux")]
    if let Err(error) = x11rb::connect(None) {
        anyhow::bail!(
            "there is no display to open a window on ({error}); `pulsegrid demo` runs without one"
        );
    }
    Ok(())
}

/// Runs `game` in a new window until it returns.
pub(crate) fn open(game: impl Future<Output = ()> + 'static) {
    let conf = Conf {
        window_title: first_title(),
        window_width: 1280,
        window_height: 720,
        high_dpi: true,
        sample_count: 1,
        icon: super::icon::window_icon(),
        platform: Platform { linux_wm_class: "pulsegrid", ..Platform::default() },
        ..Conf::default()
    };
    macroquad::Window::from_config(conf, game);
}

pub(crate) fn set_full_screen(full: bool) {
    #[cfg(windows)]
    use super::win32_window as system;
    #[cfg(target_os = "linux")]
    use super::x11_window as system;

    #[cfg(any(windows, target_os = "linux"))]
    match system::set_full_screen(full) {
        Ok(()) => return,
        Err(error) => tracing::debug!("full screen is left to the window library: {error:#}"),
    }
    macroquad::miniquad::window::set_fullscreen(full);
}

/// Holds back a frame loop that the display does not pace, which would starve sound and input.
pub(crate) fn rest_until(next_frame: Moment) {
    let micros = next_frame.0 - Moment::now().0;
    std::thread::sleep(std::time::Duration::from_micros(micros.max(0) as u64));
}

/// A window is always drawn at its own resolution.
pub(crate) fn set_low_resolution(_: bool) {}

/// Turns off Windows' input method during play. With a Chinese, Japanese or Korean keyboard it
/// would take the lanes' letters for the start of a word, and open its popup over the notes.
pub(crate) fn set_activity(is_playing: bool, _: Option<pulsegrid_shared::protocol::RoomCode>) {
    if cfg!(windows) {
        macroquad::miniquad::window::set_ime_enabled(!is_playing);
    }
}

pub(crate) fn give_up(cause: &str) -> ! {
    super::console::report_failure(cause);
    std::process::exit(1)
}
