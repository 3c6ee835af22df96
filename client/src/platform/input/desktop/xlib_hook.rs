//! Taking messages out of the window library's own X11 connection, before it sees them.
//!
//! A message that is sent to a window goes only to the connection that made the window. Xlib lets
//! a program replace the function that decodes each kind of event, and discard an event there.
#![allow(unsafe_code, reason = "Xlib has no safe binding")]

use std::ffi::{c_int, c_void};
use std::sync::OnceLock;

use anyhow::{Context, ensure};
use libloading::Library;
use x11rb::protocol::xproto::{CLIENT_MESSAGE_EVENT, ClientMessageEvent};
use x11rb::x11_utils::TryParse;

type Display = *mut c_void;
/// Fills in Xlib's event from the 32 bytes that came, and gives 0 if it is to be discarded.
type Decoder = unsafe extern "C" fn(Display, *mut c_void, *const [u8; 32]) -> c_int;
type SetDecoder = unsafe extern "C" fn(Display, c_int, Decoder) -> Option<Decoder>;

struct Hook {
    take: Box<dyn Fn(&ClientMessageEvent) -> bool + Send + Sync>,
    usual_decoder: Decoder,
}

static HOOK: OnceLock<Hook> = OnceLock::new();

/// Shows each client message to `take`, which says whether it has taken it. Call this once, in a
/// frame, where the current OpenGL context leads to the connection.
pub(super) fn intercept_client_messages(
    take: impl Fn(&ClientMessageEvent) -> bool + Send + Sync + 'static,
) -> anyhow::Result<()> {
    // SAFETY: the window library keeps both libraries loaded, and the types are those of their
    // headers. Only this thread reads events, so none is decoded before `HOOK` is set.
    let usual_decoder = unsafe {
        let (gl, xlib) = (Library::new("libGL.so.1")?, Library::new("libX11.so.6")?);
        let display = gl.get::<unsafe extern "C" fn() -> Display>(b"glXGetCurrentDisplay")?();
        ensure!(!display.is_null(), "the window does not draw through GLX");
        xlib.get::<SetDecoder>(b"XESetWireToEvent")?(display, CLIENT_MESSAGE_EVENT.into(), decode)
    };
    let usual_decoder = usual_decoder.context("Xlib has no decoder for client messages")?;
    HOOK.get_or_init(|| Hook { take: Box::new(take), usual_decoder });
    Ok(())
}

unsafe extern "C" fn decode(display: Display, event: *mut c_void, wire: *const [u8; 32]) -> c_int {
    let Some(hook) = HOOK.get() else { return 0 };
    // SAFETY: Xlib passes a whole event, which lasts for this call.
    match ClientMessageEvent::try_parse(unsafe { &*wire }) {
        Ok((message, _)) if (hook.take)(&message) => 0,
        // SAFETY: the arguments are passed on as they came.
        _ => unsafe { (hook.usual_decoder)(display, event, wire) },
    }
}
