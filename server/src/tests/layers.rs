//! Which of the server's modules may import which.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

/// What everything else is built on. None of these is a feature.
const FOUNDATION: &[&str] =
    &["limits", "timers", "secrets", "private_files", "clock", "config", "skill_rating", "store"];

/// The rest, from the bottom up. No feature can import `app`, so none reaches another through it.
const ABOVE_THE_STORE: &[&str] = &[
    "http",
    "workers",
    "cache",
    "picked",
    "addresses",
    "listener",
    "auth",
    "uptime",
    "songs",
    "accounts",
    "modes",
    "courses",
    "leaderboards",
    "past_runs",
    "players",
    "races",
    "replays",
    "daily",
    "rooms",
    "tickets",
    "runs",
    "web",
    "app",
    "handle",
    "server",
    "operator",
    "bench",
];

/// The crate's root, its tests, and the files of the command, which is a crate of its own.
const UNCHECKED: &[&str] =
    &["lib", "tests", "main", "commands", "completions", "logs", "open_files", "signals"];

/// The top-level modules that a file names after `crate::`, outside its tests and comments.
fn imports(source: &str) -> BTreeSet<String> {
    let code = source.split("#[cfg(test)]\nmod tests {").next().unwrap();
    let code: String = code.lines().filter(|line| !line.trim_start().starts_with("//")).collect();
    let mut found = BTreeSet::new();
    for path in code.split("crate::").skip(1) {
        let group = path.strip_prefix('{').map(|rest| rest.split(';').next().unwrap());
        for item in group.map_or(vec![path], top_level_items) {
            let name = item.trim_start().split(|c: char| !c.is_alphanumeric() && c != '_').next();
            found.insert(match name.unwrap() {
                "" => continue,
                "Config" | "StartError" => "config".into(),
                "ServerHandle" => "handle".into(),
                other => other.into(),
            });
        }
    }
    found
}

/// Splits `a, b::{c, d}` at the commas that are in no braces.
fn top_level_items(group: &str) -> Vec<&str> {
    let mut depth = 0;
    let is_separator = |character| {
        depth += i32::from(character == '{') - i32::from(character == '}');
        character == ',' && depth == 0
    };
    group.split(is_separator).collect()
}

/// Adds each import under `path`, which is `depth` folders below `src`, that is not `allowed`.
fn find_upward(path: &Path, depth: usize, allowed: &[&str], upward: &mut Vec<String>) {
    if path.is_dir() {
        for entry in fs::read_dir(path).unwrap() {
            find_upward(&entry.unwrap().path(), depth + 1, allowed, upward);
        }
    } else if !path.to_string_lossy().ends_with("_tests.rs") {
        // A path can also reach the root by enough of `super`.
        let to_root = "super::".repeat(depth + usize::from(!path.ends_with("mod.rs")));
        let source = fs::read_to_string(path).unwrap().replace(&to_root, "crate::");
        let forbidden = imports(&source).into_iter().filter(|name| !allowed.contains(&&**name));
        upward.extend(forbidden.map(|name| format!("{} imports {name}", path.display())));
    }
}

#[test]
fn the_store_imports_no_feature_and_no_module_imports_one_above_it() {
    let (order, mut upward) = ([FOUNDATION, ABOVE_THE_STORE].concat(), Vec::new());
    for entry in fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("src")).unwrap() {
        let path = entry.unwrap().path();
        let module = path.file_stem().unwrap().to_str().unwrap();
        if !UNCHECKED.contains(&module) {
            let layer = order.iter().position(|&listed| listed == module);
            let layer = layer.unwrap_or_else(|| panic!("add {module} to this file's list"));
            find_upward(&path, 0, &order[..=layer], &mut upward);
        }
    }
    assert_eq!(upward, [""; 0]);
}

#[test]
fn every_form_of_import_is_found() {
    let source = "use crate::rooms::Node;\nuse crate::{\n    Config, songs::{a, b}, web,\n};\n\
        // crate::daily\nfn f() { crate::app::g(); }\n#[cfg(test)]\nmod tests { use crate::runs; }";
    assert!(imports(source).iter().eq(["app", "config", "rooms", "songs", "web"]));
}
