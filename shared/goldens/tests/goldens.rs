//! Pins analysis, generators and judges to the bit, here and in WebAssembly.
//! After a deliberate change, `PULSEGRID_BLESS=1` rewrites the files.

use std::collections::BTreeMap;
use std::path::Path;
use std::process::{Command, Stdio};

/// Runs a module's `main`, and prints what it left between the marks.
const RUNNER: &str = r#"
    const module = new WebAssembly.Module(require("node:fs").readFileSync(process.argv[1]));
    const { main, memory } = new WebAssembly.Instance(module).exports;
    main(0, 0);
    console.log(Buffer.from(memory.buffer).toString().match(/report<(\{.*?\})>report/)[1]);
"#;

fn root() -> &'static Path {
    Path::new(concat!(env!("CARGO_MANIFEST_DIR"), "/../.."))
}

fn assert_golden(name: &str, text: &str) {
    let golden = std::fs::read_to_string(root().join("shared/tests/golden").join(name)).unwrap();
    for (number, (made, golden)) in (1..).zip(text.lines().zip(golden.lines())) {
        assert_eq!(made, golden, "line {number} of {name}");
    }
    assert_eq!(text.len(), golden.len(), "the length of {name}");
}

fn output(command: &mut Command) -> Vec<u8> {
    let output = command.current_dir(root()).stderr(Stdio::inherit()).output().unwrap();
    assert!(output.status.success(), "{command:?} failed");
    output.stdout
}

#[test]
fn this_machine_makes_the_golden_files() {
    for (name, text) in pulsegrid_goldens::files() {
        if std::env::var_os("PULSEGRID_BLESS").is_some() {
            std::fs::write(root().join("shared/tests/golden").join(name), &text).unwrap();
        }
        assert_golden(name, &text);
    }
}

#[test]
#[ignore = "needs node, and Rust's wasm32-unknown-unknown target"]
fn wasm_makes_the_golden_files() {
    // The bundle's own profile, flags and features, so that this is the code that a browser runs.
    let build = "build --package pulsegrid-goldens --package pulsegrid --no-default-features \
        --example report --profile web --locked";
    output(Command::new(root().join("client/web/cargo")).args(build.split(' ')));
    let module = "target/wasm/wasm32-unknown-unknown/web/examples/report.wasm";
    let report = output(Command::new("node").args(["--eval", RUNNER, module]));
    let files: BTreeMap<String, String> = serde_json::from_slice(&report).unwrap();
    assert!(files.keys().eq(pulsegrid_goldens::files().keys()));
    for (name, text) in files {
        assert_golden(&name, &text);
    }
}
