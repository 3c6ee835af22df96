//! Only a few files outside the modes' own folders name a mode. All others ask it.

use super::{Source, sources};

const MODES: [&str; 2] = ["Rhythm", "Puzzle"];

/// These are the files that a new mode must touch, which `docs/contributor/README.md` also lists.
const MAY_NAME_A_MODE: [&str; 12] = [
    "client/src/cli/modes.rs",
    "client/src/modes/mod.rs",
    "client/src/platform/input/command.rs",
    "client/src/services/library/facts.rs",
    "client/src/services/profile/ledger/modes.rs",
    "server/src/courses/mod.rs",
    "server/src/modes/mod.rs",
    "shared/src/protocol/pick.rs",
    "shared/src/run/content.rs",
    "shared/src/run/mode.rs",
    "shared/src/run/moves.rs",
    "shared/src/run/state.rs",
];

/// By a type or a variant, a path into its module, or a field that is called after it.
fn names(code: &str, mode: &str) -> bool {
    let module = mode.to_lowercase();
    [mode, &format!("{module}::"), &format!("::{module}"), &format!(".{module}")]
        .iter()
        .any(|name| code.contains(name))
}

#[test]
fn only_the_listed_files_name_a_mode_outside_its_own_folders() {
    let is_in = |source: &Source, name: &str| {
        source.path.with_extension("").iter().any(|part| part.eq_ignore_ascii_case(name))
    };
    // Sample data for screenshots and tests has to be of some mode.
    let is_exempt = |source: &Source| {
        ["fixtures", "driver"].iter().chain(&MODES).any(|name| is_in(source, name))
    };
    let all = ["client/src", "server/src", "shared/src"].into_iter().flat_map(sources);
    let naming = all
        .filter(|source| !is_exempt(source) && MODES.iter().any(|mode| names(&source.code, mode)));
    let mut paths: Vec<_> = naming.map(|source| source.path).collect();
    paths.sort();
    assert_eq!(paths, MAY_NAME_A_MODE.map(std::path::PathBuf::from));
}
