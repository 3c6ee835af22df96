//! Gives the Windows program its icon, its name and version, and the stack that other systems give.

use std::env;

const ICON: &str = "../packaging/pulsegrid.ico";
/// The main thread's stack on Linux and macOS. Windows gives only 1 or 2 MiB unless it is asked.
const STACK_BYTES: u32 = 8 << 20;

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    if env::var_os("CARGO_CFG_WINDOWS").is_none() {
        return;
    }
    match env::var("CARGO_CFG_TARGET_ENV").as_deref() {
        Ok("msvc") => println!("cargo::rustc-link-arg-bins=/STACK:{STACK_BYTES}"),
        _ => println!("cargo::rustc-link-arg-bins=-Wl,--stack,{STACK_BYTES}"),
    }
    println!("cargo::rerun-if-changed={ICON}");
    let mut resources = winresource::WindowsResource::new();
    // Task Manager and the firewall's prompt show the description as the program's name.
    resources.set_icon(ICON).set("ProductName", "Pulsegrid").set("FileDescription", "Pulsegrid");
    // A type check from another system has no resource compiler, and needs none.
    // `packaging/archive` refuses a program that has no icon.
    if let Err(error) = resources.compile() {
        println!("cargo::warning=the program gets no icon: the resource compiler failed: {error}");
    }
}
