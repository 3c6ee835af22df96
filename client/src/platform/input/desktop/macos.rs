//! Keys by position from an `NSEvent` monitor, with the time at which the system saw each.
//!
//! A local monitor hears only this program's events. They come with the frame, but keep their stamps.
#![allow(unsafe_code, reason = "AppKit's event monitor has no safe binding")]

use std::ptr::NonNull;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::Sender;

use anyhow::Context;
use block2::RcBlock;
use keycode::{KeyMapping, KeyMappingCode as Code};
use objc2_app_kit::{
    NSEvent, NSEventMask, NSEventModifierFlags, NSEventType, NSWindowDidResignKeyNotification,
};
use objc2_foundation::{NSNotification, NSNotificationCenter, NSProcessInfo};

use super::{Event, Key, Raw, Source};
use crate::platform::Moment;

pub(super) const NAME: &str = "AppKit timestamps";
/// Focus is reported here, because the window library takes moving the window for losing it.
pub(super) const REPORTS_FOCUS: bool = true;
pub(super) const REPORTS_TYPING: bool = false;

/// Each modifier's own bit in an event's flags, as `IOLLEvent.h` gives them.
const MODIFIERS: [(Code, usize); 8] = [
    (Code::ControlLeft, 0x1),
    (Code::ShiftLeft, 0x2),
    (Code::ShiftRight, 0x4),
    (Code::MetaLeft, 0x8),
    (Code::MetaRight, 0x10),
    (Code::AltLeft, 0x20),
    (Code::AltRight, 0x40),
    (Code::ControlRight, 0x2000),
];
/// AppKit gives arrows and function keys characters from here up.
const PRIVATE_USE: char = '\u{e000}';

/// How far a touchpad scrolls for one row, in points.
const POINTS_PER_NOTCH: f32 = 50.0;

/// Whether the last scrolling was measured in points, as a touchpad's is. The window does not say.
static SCROLLS_BY_POINTS: AtomicBool = AtomicBool::new(false);

/// The notches in a turn of the wheel as the window reports it. A real wheel sends an event for
/// each notch, whose size only tells how fast it spins.
pub(super) fn wheel_notches(turn: f32) -> f32 {
    if SCROLLS_BY_POINTS.load(Ordering::Relaxed) || turn == 0.0 {
        turn / POINTS_PER_NOTCH
    } else {
        turn.signum()
    }
}

pub(super) fn start(sender: Sender<Raw>) -> anyhow::Result<()> {
    let keys = sender.clone();
    let handler = RcBlock::new(move |pointer: NonNull<NSEvent>| {
        // SAFETY: AppKit keeps the event alive while its monitor runs.
        let event = unsafe { pointer.as_ref() };
        if event.r#type() == NSEventType::ScrollWheel {
            SCROLLS_BY_POINTS.store(event.hasPreciseScrollingDeltas(), Ordering::Relaxed);
        } else {
            hear(event, &keys);
        }
        pointer.as_ptr()
    });
    let mask = NSEventMask::KeyDown
        | NSEventMask::KeyUp
        | NSEventMask::FlagsChanged
        | NSEventMask::ScrollWheel;
    // SAFETY: the handler returns the event that it was given, which is valid.
    let monitor = unsafe { NSEvent::addLocalMonitorForEventsMatchingMask_handler(mask, &handler) };
    // It lasts as long as the program.
    std::mem::forget(monitor.context("AppKit refused a key monitor")?);
    watch_focus(sender);
    Ok(())
}

fn watch_focus(sender: Sender<Raw>) {
    let handler = RcBlock::new(move |_: NonNull<NSNotification>| {
        sender.send(Raw::Gone(Source::Keyboard, Moment::now())).ok();
        sender.send(Raw::Event(Event::FocusLost)).ok();
    });
    // SAFETY: the name is AppKit's own constant, and the handler may run on any thread.
    let observer = unsafe {
        let name = Some(NSWindowDidResignKeyNotification);
        NSNotificationCenter::defaultCenter()
            .addObserverForName_object_queue_usingBlock(name, None, None, &handler)
    };
    std::mem::forget(observer);
}

fn hear(event: &NSEvent, sender: &Sender<Raw>) -> Option<()> {
    let age = (NSProcessInfo::processInfo().systemUptime() - event.timestamp()).clamp(0.0, 2.0);
    let at = Moment(Moment::now().0 - (age * 1e6) as i64);
    let (key, flags) = (Key::at(KeyMapping::Mac(event.keyCode()))?, event.modifierFlags());
    let down = match event.r#type() {
        NSEventType::FlagsChanged => {
            flags.0 & MODIFIERS.iter().find(|(code, _)| *code == key.0)?.1 != 0
        }
        kind => kind == NSEventType::KeyDown,
    };
    // A key's legend is learnt when it is first pressed.
    if event.r#type() == NSEventType::KeyDown && !flags.contains(NSEventModifierFlags::Shift) {
        let typed =
            event.charactersIgnoringModifiers().and_then(|text| text.to_string().chars().next());
        sender.send(Raw::Legend(key, typed.filter(|&typed| typed < PRIVATE_USE))).ok();
    }
    sender.send(Raw::key(key, down, at)).ok()
}
