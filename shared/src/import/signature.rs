//! The line by which a chart file shows that it is our own export, and that nobody has changed it.

use crate::Millis;

const SIGNATURE: &str = "// Exported from Pulsegrid ";

/// Puts the line between `start` and `rest`. It is a comment with a hash of `rest`, and with the
/// offset that takes the file's times to those of our decoder.
pub(crate) fn signed(start: &str, offset: Millis, rest: &str) -> String {
    format!("{start}{SIGNATURE}{} {:+}\n{rest}", hash(rest), offset.0)
}

/// The offset that a file states, if its hash still matches.
pub(crate) fn signed_offset(text: &str) -> Option<Millis> {
    let (line, rest) = text.split_once(SIGNATURE)?.1.split_once('\n')?;
    let (stated, offset) = line.trim().split_once(' ')?;
    let offset: i8 = offset.parse().ok().filter(|_| stated == hash(rest))?;
    Some(Millis(offset.into()))
}

/// The same for any line ends, and any space around the lines.
fn hash(text: &str) -> String {
    let mut hasher = blake3::Hasher::new();
    for line in text.lines().map(str::trim).filter(|line| !line.is_empty()) {
        hasher.update(line.as_bytes()).update(b"\n");
    }
    format!("{:.16}", hasher.finalize().to_hex())
}
