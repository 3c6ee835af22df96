//! Calls between the game and its page. Each is a JSON array that starts with a name, and some bytes.
#![allow(unsafe_code, reason = "WebAssembly's imports and exports are foreign functions")]

use std::cell::{Cell, RefCell};
use std::collections::HashMap;

use serde::Serialize;
use serde::de::DeserializeOwned;
use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender, unbounded_channel};

#[link(wasm_import_module = "page")]
unsafe extern "C" {
    /// Milliseconds since the page began to load.
    pub(super) safe fn now() -> f64;
    /// Leaves a reply waiting.
    fn request(text: *const u8, text_length: usize, bytes: *const u8, bytes_length: usize);
    /// Of the waiting reply's text, which is part 0, or of its bytes.
    safe fn length(part: u32) -> usize;
    fn take(part: u32, into: *mut u8);
}

type Raw = [Vec<u8>; 2];

/// A value and some bytes, or what went wrong.
pub(in crate::platform) type Reply<T> = Result<(T, Vec<u8>), String>;

thread_local! {
    static CHANNELS: RefCell<HashMap<u32, UnboundedSender<Raw>>> = RefCell::default();
    static LAST_CHANNEL: Cell<u32> = const { Cell::new(0) };
}

fn waiting_reply() -> Raw {
    [0, 1].map(|part| {
        let mut bytes = vec![0; length(part)];
        // SAFETY: the page writes as many bytes as it has just said.
        unsafe { take(part, bytes.as_mut_ptr()) };
        bytes
    })
}

fn read<T: DeserializeOwned>([text, bytes]: Raw) -> Reply<T> {
    let value: Result<T, String> = serde_json::from_slice(&text).map_err(|e| e.to_string())?;
    Ok((value?, bytes))
}

pub(in crate::platform) fn call<T: DeserializeOwned>(
    message: impl Serialize,
    bytes: &[u8],
) -> Reply<T> {
    let text = serde_json::to_vec(&message).map_err(|error| error.to_string())?;
    // SAFETY: the page only reads these, and only during the call.
    unsafe { request(text.as_ptr(), text.len(), bytes.as_ptr(), bytes.len()) };
    read(waiting_reply())
}

pub(in crate::platform) fn ask<T: DeserializeOwned>(message: impl Serialize) -> Result<T, String> {
    Ok(call(message, &[])?.0)
}

/// For what the game goes on the same without.
pub(in crate::platform) fn tell(message: impl Serialize) {
    ask::<()>(message).ok();
}

/// Replies that come later. Dropping it calls off whatever sends them.
pub(in crate::platform) struct Channel {
    pub(super) id: u32,
    replies: UnboundedReceiver<Raw>,
}

impl Channel {
    pub(in crate::platform) fn open(message: impl Serialize, bytes: &[u8]) -> Self {
        let (id, (sender, replies)) = (LAST_CHANNEL.get() + 1, unbounded_channel());
        LAST_CHANNEL.set(id);
        if let Err(error) = call::<()>(("open", id, message), bytes) {
            let text = serde_json::to_vec(&Err::<(), _>(error)).unwrap_or_default();
            sender.send([text, Vec::new()]).ok();
        }
        CHANNELS.with_borrow_mut(|channels| channels.insert(id, sender));
        Self { id, replies }
    }

    pub(in crate::platform) async fn next<T: DeserializeOwned>(&mut self) -> Reply<T> {
        read(self.replies.recv().await.expect("its sender is kept until it is dropped"))
    }

    pub(in crate::platform) fn poll<T: DeserializeOwned>(&mut self) -> Option<Reply<T>> {
        self.replies.try_recv().ok().map(read)
    }
}

impl Drop for Channel {
    fn drop(&mut self) {
        CHANNELS.with_borrow_mut(|channels| channels.remove(&self.id));
        tell(("close", self.id));
    }
}

/// The page has left a reply waiting for a channel.
#[unsafe(no_mangle)]
extern "C" fn pulsegrid_receive(channel: u32) {
    let reply = waiting_reply();
    CHANNELS.with_borrow(|channels| channels.get(&channel)?.send(reply).ok());
    super::task::run();
}

/// Called after each frame.
#[unsafe(no_mangle)]
extern "C" fn pulsegrid_run_tasks() {
    super::task::run();
}

/// Two functions that a worker is to call, the first with the second. Every copy of the program
/// gives a function the same number.
#[derive(Serialize)]
pub(super) struct WorkerEntry([usize; 2]);

impl WorkerEntry {
    /// `Function` must be a function pointer.
    pub(super) fn new<Function>(serve: fn(Function), function: Function) -> Self {
        const { assert!(size_of::<Function>() == size_of::<usize>()) };
        // SAFETY: it is as large as a number, and any bits are one.
        Self([serve as usize, unsafe { std::mem::transmute_copy(&function) }])
    }
}

/// A worker starts on an [`WorkerEntry`]. To WebAssembly, a function pointer is a number.
#[unsafe(no_mangle)]
#[expect(improper_ctypes_definitions, reason = "only this program calls what it points to")]
extern "C" fn pulsegrid_work(serve: fn(usize), function: usize) {
    super::page::report_panics();
    serve(function);
}

/// A worker goes on with its sound.
#[unsafe(no_mangle)]
extern "C" fn pulsegrid_step() {
    super::work::step();
}
