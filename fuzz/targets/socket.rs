#![no_main]

#[path = "../checks/socket.rs"]
mod socket;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    socket::check(input);
});
