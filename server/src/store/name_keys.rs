//! When two names are the same name.
//!
//! There are two keys, since one for both kinds of likeness would chain them: `i` reads like `I`,
//! which looks like `l`, and yet "Ali" and "All" are different names.

use pulsegrid_shared::protocol::PlayerName;
use unicode_normalization::UnicodeNormalization;
use unicode_security::skeleton;

/// Shared by names that read alike, such as "Straße", "STRASSE" and "ｓｔｒａｓｓｅ".
pub(super) fn name_key(name: &PlayerName) -> String {
    key(&name.as_str().nfkc().collect::<String>())
}

/// Shared by names that look alike as they are written, such as "BILL" and "BlLL".
pub(super) fn look_key(name: &PlayerName) -> String {
    key(&skeleton(&name.as_str().nfkc().collect::<String>()).collect::<String>())
}

/// Whether anything of the name would be seen.
pub(crate) fn is_visible(name: &PlayerName) -> bool {
    !name_key(name).is_empty()
}

/// Going by way of upper case also joins letters with two lower cases, such as σ and ς. A skeleton
/// has no joiners or variation selectors, and the spaces that they stood between become one.
fn key(text: &str) -> String {
    let plain: String = skeleton(&text.to_lowercase().to_uppercase().to_lowercase()).collect();
    plain.split_whitespace().collect::<Vec<_>>().join(" ")
}
