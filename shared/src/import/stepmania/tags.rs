//! The syntax of `.sm` and `.ssc` files: a series of `#NAME:value;`.

use std::collections::BTreeMap;

/// Values by their tag's name in capitals.
#[derive(Default)]
pub(super) struct Tags(pub(super) BTreeMap<String, String>);

impl Tags {
    /// Empty if there is no such tag.
    pub(super) fn get(&self, name: &str) -> &str {
        self.0.get(name).map_or("", |value| value.trim())
    }

    /// The first of these tags that has a value.
    pub(super) fn first<const N: usize>(&self, names: [&str; N]) -> &str {
        names.map(|name| self.get(name)).into_iter().find(|value| !value.is_empty()).unwrap_or("")
    }
}

/// One tag. Its name is in capitals, and its fields are what its colons part.
pub(super) struct Tag {
    pub(super) name: String,
    pub(super) fields: Vec<String>,
}

/// As in StepMania, `//` starts a comment, a backslash escapes the next character, and a line that
/// starts with `#` ends a tag whose semicolon was forgotten.
pub(super) fn tags(text: &str) -> impl Iterator<Item = Tag> {
    let mut characters = text.chars().peekable();
    std::iter::from_fn(move || {
        // Empty until the tag's `#`.
        let mut fields: Vec<String> = Vec::new();
        let mut is_line_start = false;
        while let Some(character) =
            characters.next_if(|&next| !(next == '#' && is_line_start && !fields.is_empty()))
        {
            is_line_start = character == '\n' || is_line_start && character.is_whitespace();
            match (character, fields.last_mut()) {
                ('/', _) if characters.peek() == Some(&'/') => {
                    while characters.next_if(|&next| next != '\n').is_some() {}
                }
                ('#', None) | (':', Some(_)) => fields.push(String::new()),
                (_, None) => {}
                (';', Some(_)) => break,
                ('\\', Some(field)) => field.extend(characters.next()),
                (_, Some(field)) => field.push(character),
            }
        }
        let name = fields.first()?.trim().to_ascii_uppercase();
        Some(Tag { name, fields: fields.split_off(1) })
    })
}
