//! Names as they are shown, as they are searched, and as they are stored.

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

use icu_normalizer::{ComposingNormalizerBorrowed, DecomposingNormalizerBorrowed};
use pulsegrid_shared::protocol::{steers_display, tidy_title};
use serde::{Deserialize, Serialize};

/// A file's name as one line. Accents are joined to their letters, which macOS stores apart.
pub(crate) fn legible(name: &OsStr) -> String {
    let line = name.to_string_lossy().replace(char::is_control, " ").replace(steers_display, "");
    ComposingNormalizerBorrowed::new_nfc().normalize(&line).into_owned()
}

/// What a song is called: by its tag, or else by its file's name.
pub(crate) fn title(tag: Option<&str>, path: &Path) -> String {
    let tidy = |name: &OsStr| tidy_title(&legible(name));
    let tagged = tag.and_then(|tag| tidy(tag.as_ref()));
    tagged.or_else(|| tidy(path.file_stem()?)).unwrap_or_else(|| "Untitled".into())
}

/// `text` as somebody would type it in a hurry: no case, no accents and plain quotation marks.
pub(super) fn fold(text: &str) -> String {
    let parts = DecomposingNormalizerBorrowed::new_nfkd().normalize(text);
    let mut folded = String::with_capacity(parts.len());
    for character in parts.chars().flat_map(char::to_lowercase) {
        // Unicode does not take these letters apart.
        match character {
            '\u{300}'..='\u{36f}' => {}
            'ß' => folded.push_str("ss"),
            'æ' => folded.push_str("ae"),
            'œ' => folded.push_str("oe"),
            'ø' => folded.push('o'),
            'ł' => folded.push('l'),
            'đ' | 'ð' => folded.push('d'),
            'ı' => folded.push('i'),
            'ς' => folded.push('σ'),
            '‘' | '’' => folded.push('\''),
            '“' | '”' => folded.push('"'),
            other => folded.push(other),
        }
    }
    folded
}

/// A path in JSON, which can hold only Unicode as text.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(untagged)]
pub(super) enum StoredPath {
    Text(String),
    /// A browser's names are all Unicode.
    #[cfg_attr(target_family = "wasm", serde(skip))]
    Raw(OsString),
}

impl From<PathBuf> for StoredPath {
    fn from(path: PathBuf) -> Self {
        path.into_os_string().into_string().map_or_else(Self::Raw, Self::Text)
    }
}

impl AsRef<Path> for StoredPath {
    fn as_ref(&self) -> &Path {
        match self {
            Self::Text(text) => text.as_ref(),
            Self::Raw(raw) => raw.as_ref(),
        }
    }
}

impl From<StoredPath> for PathBuf {
    fn from(stored: StoredPath) -> Self {
        match stored {
            StoredPath::Text(text) => text.into(),
            StoredPath::Raw(raw) => raw.into(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn folding_drops_case_and_accents_in_any_script() {
        assert_eq!(fold("BÖSE ’x’ Straße Røyksopp İz"), "bose 'x' strasse royksopp iz");
        assert_eq!(fold("ΟΔΌΣ Ёлка ＡＢ 曲"), fold("οδος елка ab 曲"));
    }

    #[test]
    fn a_name_is_one_line_with_its_accents_joined() {
        assert_eq!(legible("bo\u{308}se\nx".as_ref()), "böse x");
    }
}
