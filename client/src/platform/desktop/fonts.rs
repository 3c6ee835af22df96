//! The fonts that are installed on the computer.

use std::sync::LazyLock;

use fontdb::{Database, FaceInfo, Style};

/// Every installed face, with those that best match the game's own typeface first.
static INSTALLED: LazyLock<(Database, Vec<fontdb::ID>)> = LazyLock::new(|| {
    let mut database = Database::new();
    database.load_system_fonts();
    let mut faces: Vec<&FaceInfo> = database.faces().collect();
    faces.sort_by_key(|face| {
        let name = face.post_script_name.as_str();
        // Apple's LastResort has a placeholder for every character.
        let is_poor = name.contains("LastResort") || name.contains("Unifont");
        let is_plain =
            face.style == Style::Normal && !name.contains("Mono") && !name.contains("Serif");
        let kind = ["Sans", "Emoji", ""].iter().position(|kind| name.contains(kind));
        (is_poor, !is_plain, face.weight.0.abs_diff(400), kind, name)
    });
    let order = faces.iter().map(|face| face.id).collect();
    (database, order)
});

/// Gives `read` each face, as a file's bytes and an index in it, until it returns `true`.
/// This reads the disk, so it is for a task.
pub(crate) fn search(mut read: impl FnMut(&[u8], u32) -> bool) {
    let (database, order) = &*INSTALLED;
    order.iter().any(|&id| database.with_face_data(id, &mut read) == Some(true));
}
