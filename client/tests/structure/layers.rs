//! No module imports one above it, so there is no circle among a crate's top-level modules.

use std::collections::BTreeSet;
use std::path::Path;

use super::{Source, code_of, sources};

/// From the bottom up.
const CLIENT: &[&str] =
    &["platform", "synth", "grid", "ui", "services", "ruleset", "screens", "modes", "app", "cli"];

/// From the bottom up. No feature is below `store`, and none can reach another through `app`.
#[rustfmt::skip]
const SERVER: &[&str] = &[
    "limits", "timers", "secrets", "cryptography", "private_files", "clock", "config", "skill_rating",
    "skill_points", "event_points", "store",
    "http", "workers", "cache", "picked", "addresses", "listener", "auth", "uptime",
    "songs", "accounts", "modes", "courses", "leaderboards", "past_runs", "players", "races", "replays",
    "daily", "seasons", "recounts", "events", "skill", "announcer", "rooms", "tickets", "runs", "web",
    "app", "handle", "server", "operator", "bench",
];

/// A crate's root, and the files of the server's command, which is a crate of its own.
const UNCHECKED: &[&str] =
    &["lib", "main", "commands", "completions", "logs", "open_files", "signals"];

/// The top-level modules that code names after `crate::`.
fn imports(code: &str) -> BTreeSet<String> {
    let mut found = BTreeSet::new();
    for path in code.split("crate::").skip(1) {
        let group = path.strip_prefix('{').map(|rest| rest.split(';').next().unwrap());
        for item in group.map_or(vec![path], top_level_items) {
            let name = item.trim_start().split(|c: char| !c.is_alphanumeric() && c != '_').next();
            found.insert(match name.unwrap() {
                "" => continue,
                "Config" | "HttpsConfig" | "StartError" => "config".into(),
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

/// Each import under `folder` of a module that comes later in `layers`.
fn upward_imports(folder: &str, layers: &[&str]) -> Vec<String> {
    let mut upward = Vec::new();
    for Source { path, code } in sources(folder) {
        let inside = path.strip_prefix(folder).unwrap();
        let module =
            Path::new(inside.iter().next().unwrap()).file_stem().unwrap().to_str().unwrap();
        if UNCHECKED.contains(&module) {
            continue;
        }
        let layer = layers.iter().position(|&listed| listed == module);
        let allowed = &layers[..=layer.unwrap_or_else(|| panic!("add {module} to the layers"))];
        // A path can also reach the root by enough of `super`.
        let to_root =
            "super::".repeat(inside.iter().count() - usize::from(path.ends_with("mod.rs")));
        let named = imports(&code.replace(&to_root, "crate::")).into_iter();
        let forbidden = named.filter(|name| !allowed.contains(&&**name));
        upward.extend(forbidden.map(|name| format!("{} imports {name}", path.display())));
    }
    upward
}

#[test]
fn no_module_of_the_client_or_the_server_imports_one_above_it() {
    assert_eq!(upward_imports("client/src", CLIENT), [""; 0]);
    assert_eq!(upward_imports("server/src", SERVER), [""; 0]);
}

#[test]
fn an_import_that_runs_up_the_layers_is_found() {
    let mut swapped = CLIENT.to_vec();
    swapped.swap(6, 7);
    assert!(
        upward_imports("client/src", &swapped)
            .contains(&"client/src/modes/mod.rs imports screens".into())
    );
}

#[test]
fn every_form_of_import_is_found() {
    let source = "use crate::rooms::Node;\nuse crate::{\n    Config, songs::{a, b}, web,\n};\n\
        // crate::daily\nfn f() { crate::app::g(); }\n#[cfg(test)]\nmod tests {\n use crate::runs; }";
    assert!(imports(&code_of(source)).iter().eq(["app", "config", "rooms", "songs", "web"]));
}
