//! Keys by scan code from Raw Input, read on a thread of their own and stamped as they arrive.
#![allow(unsafe_code, reason = "Raw Input has no safe binding")]

use std::ptr::{null, null_mut};
use std::sync::mpsc::{self, Sender};

use keycode::{KeyMap, KeyMapping};
use windows_sys::Win32::UI::Input::KeyboardAndMouse::{
    MAPVK_VK_TO_CHAR, MAPVK_VSC_TO_VK_EX, MapVirtualKeyW,
};
use windows_sys::Win32::UI::Input::{
    GetRawInputData, RAWINPUT, RAWINPUTDEVICE, RAWINPUTHEADER, RID_INPUT, RIDEV_INPUTSINK,
    RIM_TYPEKEYBOARD, RegisterRawInputDevices,
};
use windows_sys::Win32::UI::WindowsAndMessaging::{
    CreateWindowExW, DispatchMessageW, GetForegroundWindow, GetMessageW, GetWindowThreadProcessId,
    HWND_MESSAGE, MSG, RI_KEY_BREAK, RI_KEY_E0, RI_KEY_E1, WHEEL_DELTA, WM_INPUT,
};
use windows_sys::core::w;

use super::{Event, Key, Raw};
use crate::platform::Moment;
use crate::platform::host::win32_window;

pub(super) const NAME: &str = "Raw Input";
pub(super) const REPORTS_FOCUS: bool = false;
pub(super) const REPORTS_TYPING: bool = false;

/// A keyboard's HID usage page and usage.
const KEYBOARD: (u16, u16) = (1, 6);

/// The notches in a turn of the wheel as the window reports it. A touchpad sends parts of one.
pub(super) fn wheel_notches(turn: f32) -> f32 {
    turn / WHEEL_DELTA as f32
}

pub(super) fn start(sender: Sender<Raw>) -> anyhow::Result<()> {
    let dropped = sender.clone();
    win32_window::adopt(move |paths| _ = dropped.send(Raw::Event(Event::FilesDropped(paths))))?;
    for key in Key::all() {
        // SAFETY: these calls take and give plain numbers.
        let typed = unsafe {
            let virtual_key = MapVirtualKeyW(KeyMap::from(key.0).win.into(), MAPVK_VSC_TO_VK_EX);
            MapVirtualKeyW(virtual_key, MAPVK_VK_TO_CHAR)
        };
        // The top bit marks a dead key.
        sender.send(Raw::Legend(key, char::from_u32(typed & 0xffff))).ok();
    }
    let (started, result) = mpsc::channel();
    std::thread::spawn(move || {
        let registered = register();
        let is_listening = registered.is_ok();
        if started.send(registered).is_ok() && is_listening {
            listen(&sender);
        }
    });
    Ok(result.recv()??)
}

/// Has every key sent to a message-only window of this thread.
fn register() -> std::io::Result<()> {
    // SAFETY: the class name is a static string, and the device outlives the call that reads it.
    let is_registered = unsafe {
        let (class, menu, instance) = (w!("STATIC"), null_mut(), null_mut());
        let window =
            CreateWindowExW(0, class, null(), 0, 0, 0, 0, 0, HWND_MESSAGE, menu, instance, null());
        let device = RAWINPUTDEVICE {
            usUsagePage: KEYBOARD.0,
            usUsage: KEYBOARD.1,
            dwFlags: RIDEV_INPUTSINK,
            hwndTarget: window,
        };
        !window.is_null() && RegisterRawInputDevices(&device, 1, size_of_val(&device) as u32) != 0
    };
    if is_registered { Ok(()) } else { Err(std::io::Error::last_os_error()) }
}

fn listen(sender: &Sender<Raw>) {
    let mut message = MSG::default();
    // SAFETY: `message` is a valid place to write one.
    while unsafe { GetMessageW(&mut message, null_mut(), 0, 0) } > 0 {
        let at = Moment::now();
        if message.message == WM_INPUT
            && has_focus()
            && let Some((key, down)) = read_key(&message)
            && sender.send(Raw::key(key, down, at)).is_err()
        {
            return;
        }
        // SAFETY: it is the message that was just received. This lets the system free its data.
        unsafe { DispatchMessageW(&message) };
    }
}

/// What is typed into other programs is never read.
fn has_focus() -> bool {
    let mut process = 0;
    // SAFETY: a null window is allowed, and leaves `process` as it is.
    unsafe { GetWindowThreadProcessId(GetForegroundWindow(), &mut process) };
    process == std::process::id()
}

fn read_key(message: &MSG) -> Option<(Key, bool)> {
    let (mut input, mut size) = (RAWINPUT::default(), size_of::<RAWINPUT>() as u32);
    let (handle, header) = (message.lParam as _, size_of::<RAWINPUTHEADER>() as u32);
    // SAFETY: `size` is the room in `input`, and its union is read as the kind that its header names.
    let keyboard = unsafe {
        let read = GetRawInputData(handle, RID_INPUT, (&raw mut input).cast(), &mut size, header);
        (read != u32::MAX && input.header.dwType == RIM_TYPEKEYBOARD)
            .then_some(input.data.keyboard)?
    };
    let has = |flag: u32| u32::from(keyboard.Flags) & flag != 0;
    // The Pause key arrives as a prefixed left Control, and a key with no scan code as 0.
    if has(RI_KEY_E1) || keyboard.MakeCode == 0 {
        return None;
    }
    let scan_code = keyboard.MakeCode | if has(RI_KEY_E0) { 0xe000 } else { 0 };
    Some((Key::at(KeyMapping::Win(scan_code))?, !has(RI_KEY_BREAK)))
}
