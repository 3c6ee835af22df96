//! The line by which a chart file shows that it is our own export, and that nobody has changed it.

const SIGNATURE: &str = "// Exported from Pulsegrid ";

/// Puts the line, a comment with a hash of `rest`, between the two.
pub(crate) fn signed(start: &str, rest: &str) -> String {
    format!("{start}{SIGNATURE}{}\n{rest}", hash(rest))
}

pub(crate) fn is_signed(text: &str) -> bool {
    let parts = text.split_once(SIGNATURE).and_then(|(_, rest)| rest.split_once('\n'));
    parts.is_some_and(|(stated, rest)| stated.trim() == hash(rest))
}

/// The same for any line ends, and any space around the lines.
fn hash(text: &str) -> String {
    let mut hasher = blake3::Hasher::new();
    for line in text.lines().map(str::trim).filter(|line| !line.is_empty()) {
        hasher.update(line.as_bytes()).update(b"\n");
    }
    format!("{:.16}", hasher.finalize().to_hex())
}
