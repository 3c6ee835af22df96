#![no_main]

#[path = "../checks/share_code.rs"]
mod share_code;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    share_code::check(input);
});
