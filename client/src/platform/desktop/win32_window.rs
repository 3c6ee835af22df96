//! What the game does for itself with its window on Windows: dropped files, and full screen.
//!
//! The window library reads every dropped file and panics if it cannot, as with a folder. It also
//! goes full screen only on the first monitor, and forgets the window's size. So a procedure is put
//! in front of the library's own, to take those messages.
#![allow(unsafe_code, reason = "a window procedure has no safe binding")]

use std::cell::Cell;
use std::ffi::OsString;
use std::os::windows::ffi::OsStringExt;
use std::path::PathBuf;
use std::ptr::{null, null_mut};
use std::sync::OnceLock;

use anyhow::{Context, ensure};
use windows_sys::Win32::Foundation::{HWND, LPARAM, LRESULT, RECT, WPARAM};
use windows_sys::Win32::Graphics::Gdi::{
    GetMonitorInfoW, MONITOR_DEFAULTTONEAREST, MONITORINFO, MonitorFromWindow, SC_SCREENSAVE,
};
use windows_sys::Win32::UI::Shell::{
    DefSubclassProc, DragFinish, DragQueryFileW, HDROP, SetWindowSubclass,
};
use windows_sys::Win32::UI::WindowsAndMessaging::{
    FindWindowExW, GWL_STYLE, GetWindowLongW, GetWindowPlacement, GetWindowThreadProcessId,
    HWND_TOP, PostMessageW, SC_MONITORPOWER, SWP_FRAMECHANGED, SWP_NOMOVE, SWP_NOSIZE,
    SetWindowLongW, SetWindowPlacement, SetWindowPos, WINDOWPLACEMENT, WM_APP, WM_DROPFILES,
    WM_SYSCOMMAND, WS_MAXIMIZE, WS_OVERLAPPEDWINDOW,
};
use windows_sys::core::w;

/// The game's own message. Its first parameter is 1 for full screen, or 0 for a window.
const SET_FULL_SCREEN: u32 = WM_APP;

static DELIVER_DROP: OnceLock<Box<dyn Fn(Vec<PathBuf>) + Send + Sync>> = OnceLock::new();

thread_local! {
    /// The game's window, once its messages come here.
    static WINDOW: Cell<Option<HWND>> = const { Cell::new(None) };
    /// While it is full screen, the style and the place that the window had before.
    static WINDOWED: Cell<Option<(i32, WINDOWPLACEMENT)>> = const { Cell::new(None) };
}

/// Starts taking the window's messages, and calls `deliver` with each drop. Call it in a frame.
pub(in crate::platform) fn adopt(
    deliver: impl Fn(Vec<PathBuf>) + Send + Sync + 'static,
) -> anyhow::Result<()> {
    let window = find().context("the game's window was not found")?;
    DELIVER_DROP.get_or_init(|| Box::new(deliver));
    // SAFETY: the window belongs to this thread, and the procedure has the right signature.
    let is_adopted = unsafe { SetWindowSubclass(window, Some(procedure), 0, 0) } != 0;
    ensure!(is_adopted, "Windows refused the game's window procedure");
    WINDOW.set(Some(window));
    Ok(())
}

/// The change is made between frames, since it sends messages that the window library handles.
pub(super) fn set_full_screen(full: bool) -> anyhow::Result<()> {
    let window = WINDOW.get().context("the game's window was not found")?;
    // SAFETY: the message carries plain numbers.
    let is_posted = unsafe { PostMessageW(window, SET_FULL_SCREEN, full.into(), 0) } != 0;
    ensure!(is_posted, std::io::Error::last_os_error());
    Ok(())
}

/// This process's window of the class that the window library registers.
fn find() -> Option<HWND> {
    let next = |after: &HWND| {
        // SAFETY: the class name is a static string, and the other pointers may be null.
        let window = unsafe { FindWindowExW(null_mut(), *after, w!("MINIQUADAPP"), null()) };
        (!window.is_null()).then_some(window)
    };
    std::iter::successors(next(&null_mut()), next).find(|&window| {
        let mut process = 0;
        // SAFETY: `process` is a valid place to write a number.
        unsafe { GetWindowThreadProcessId(window, &mut process) };
        process == std::process::id()
    })
}

unsafe extern "system" fn procedure(
    window: HWND,
    message: u32,
    wparam: WPARAM,
    lparam: LPARAM,
    _id: usize,
    _data: usize,
) -> LRESULT {
    // The system keeps the lowest four bits of a command for itself.
    let blanks_screen = matches!(wparam as u32 & 0xfff0, SC_SCREENSAVE | SC_MONITORPOWER);
    match message {
        WM_DROPFILES => {
            // SAFETY: this message's first parameter is a drop, which its receiver must free.
            let paths = unsafe { take_paths(wparam as HDROP) };
            if let Some(deliver) = DELIVER_DROP.get().filter(|_| !paths.is_empty()) {
                deliver(paths);
            }
        }
        SET_FULL_SCREEN if wparam == 1 => enter_full_screen(window),
        SET_FULL_SCREEN => leave_full_screen(window),
        // A player with a pad touches neither keyboard nor mouse.
        WM_SYSCOMMAND if blanks_screen && WINDOWED.get().is_some() => {}
        // SAFETY: the message is passed on as it came.
        _ => return unsafe { DefSubclassProc(window, message, wparam, lparam) },
    }
    0
}

/// The paths in a drop, however long they are. Nothing is opened.
///
/// # Safety
///
/// `drop` must be a valid drop, and is not valid afterwards.
unsafe fn take_paths(drop: HDROP) -> Vec<PathBuf> {
    // SAFETY: each buffer has room for the length that was just given, and a closing zero.
    unsafe {
        let path = |index| {
            let length = DragQueryFileW(drop, index, null_mut(), 0);
            let mut name = vec![0; length as usize + 1];
            let copied = DragQueryFileW(drop, index, name.as_mut_ptr(), length + 1);
            (copied > 0).then(|| OsString::from_wide(&name[..copied as usize]).into())
        };
        let paths = (0..DragQueryFileW(drop, u32::MAX, null_mut(), 0)).filter_map(path).collect();
        DragFinish(drop);
        paths
    }
}

/// Takes the frame off the window, and spreads it over the monitor that it is on.
fn enter_full_screen(window: HWND) {
    let mut place =
        WINDOWPLACEMENT { length: size_of::<WINDOWPLACEMENT>() as u32, ..Default::default() };
    let mut monitor = MONITORINFO { cbSize: size_of::<MONITORINFO>() as u32, ..Default::default() };
    // SAFETY: the window is open, and both structures state their sizes.
    unsafe {
        let nearest = MonitorFromWindow(window, MONITOR_DEFAULTTONEAREST);
        if WINDOWED.get().is_some()
            || GetWindowPlacement(window, &mut place) == 0
            || GetMonitorInfoW(nearest, &mut monitor) == 0
        {
            return;
        }
        // A maximised window would keep clear of the taskbar. Its placement maximises it again.
        let style = GetWindowLongW(window, GWL_STYLE) & !WS_MAXIMIZE.cast_signed();
        WINDOWED.set(Some((style, place)));
        SetWindowLongW(window, GWL_STYLE, style & !WS_OVERLAPPEDWINDOW.cast_signed());
        let RECT { left, top, right, bottom } = monitor.rcMonitor;
        SetWindowPos(window, HWND_TOP, left, top, right - left, bottom - top, SWP_FRAMECHANGED);
    }
}

fn leave_full_screen(window: HWND) {
    let Some((style, place)) = WINDOWED.take() else { return };
    // SAFETY: the window is open, and the system filled in `place`.
    unsafe {
        SetWindowLongW(window, GWL_STYLE, style);
        SetWindowPlacement(window, &place);
        SetWindowPos(window, HWND_TOP, 0, 0, 0, 0, SWP_FRAMECHANGED | SWP_NOMOVE | SWP_NOSIZE);
    }
}
