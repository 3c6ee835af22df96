//! Checks on the source of all three crates: what may import what, and which files may name a mode.

mod layers;
mod modes;

use std::fs;
use std::path::{Path, PathBuf};

/// One file's code, without its tests and comments.
struct Source {
    /// From the root of the repository.
    path: PathBuf,
    code: String,
}

/// Every file under `folder` that is not a test.
fn sources(folder: impl AsRef<Path>) -> Vec<Source> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap();
    let mut found = Vec::new();
    for entry in fs::read_dir(root.join(&folder)).unwrap() {
        let path = folder.as_ref().join(entry.unwrap().file_name());
        if path.file_stem().unwrap().to_str().unwrap().ends_with("tests") {
            continue;
        } else if root.join(&path).is_dir() {
            found.extend(sources(&path));
        } else if path.extension().is_some_and(|extension| extension == "rs") {
            found.push(Source {
                code: code_of(&fs::read_to_string(root.join(&path)).unwrap()),
                path,
            });
        }
    }
    found
}

fn code_of(text: &str) -> String {
    let lines = text.lines().take_while(|line| *line != "mod tests {");
    lines.filter(|line| !line.trim_start().starts_with("//")).collect::<Vec<_>>().join("\n")
}
