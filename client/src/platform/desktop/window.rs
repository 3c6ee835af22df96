//! Opening the game's window.

use macroquad::miniquad::conf::{Conf, Platform};

use crate::platform::Moment;

pub(in crate::platform) const TITLE: &str = "Pulsegrid";

/// What the window is called until the X11 key reader finds it, by this name, and renames it.
pub(in crate::platform) fn first_title() -> String {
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
    macroquad::miniquad::window::set_fullscreen(full);
}

/// Holds back a frame loop that the display does not pace, which would starve sound and input.
pub(crate) fn rest_until(next_frame: Moment) {
    let micros = next_frame.0 - Moment::now().0;
    std::thread::sleep(std::time::Duration::from_micros(micros.max(0) as u64));
}

/// A window is always drawn at its own resolution.
pub(crate) fn set_low_resolution(_: bool) {}

/// A window closes and is opened again alike, whatever the game is at.
pub(crate) fn set_activity(_: bool, _: Option<pulsegrid_shared::protocol::RoomCode>) {}

pub(crate) fn give_up(cause: &str) -> ! {
    eprintln!("pulsegrid: {cause}");
    std::process::exit(1)
}
