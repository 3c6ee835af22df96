//! The settings file, which people edit too: their comments, order and changes are kept.

use std::borrow::Cow;
use std::ops::Range;

use anyhow::{Context, anyhow, ensure};
use pulsegrid_shared::run::UpdateNeeded;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use toml_edit::{Document, DocumentMut, Item, TableLike};

use super::Settings;
use crate::platform::Storage;
use crate::platform::input::{Command, Device};

pub(super) const NAME: &str = "settings.toml";
pub(super) const DEFAULT_FILE: &str = include_str!("default.toml");
/// Room for an offset for each of 50,000 songs.
const MOST_BYTES: usize = 4 << 20;

/// Rewrites the file from one version of its format to the next, keeping the player's comments.
pub(super) type Migration = fn(&mut DocumentMut);

/// The first takes version 1 to 2, and so on. To change the format, add one at the end.
pub(super) const MIGRATIONS: &[Migration] = &[keep_controls_from_restart];

/// Version 2 adds the puzzle's `restart`. It gets no control on a device where the player has given
/// its default to another command that works in a puzzle.
fn keep_controls_from_restart(file: &mut DocumentMut) {
    let others = "retry pause move_left move_down move_up move_right draw undo hints debug_panel full_screen";
    for (device, default) in [("keyboard", "KeyR"), ("pad", "left_bumper")] {
        let controls = file.get_mut("controls").and_then(Item::as_table_like_mut);
        let table = controls.and_then(|controls| controls.get_mut(device)?.as_table_like_mut());
        let Some(table) = table else { continue };
        let bound = others.split(' ').filter_map(|command| table.get(command)?.as_array());
        let is_taken = bound.flatten().any(|control| control.as_str() == Some(default));
        if is_taken && !table.contains_key("restart") {
            table.insert("restart", toml_edit::value(toml_edit::Array::new()));
        }
    }
}

#[derive(Deserialize)]
struct Header {
    /// A file that names none is of version 1.
    version: Option<u16>,
}

/// `None` if there is no file. An error names the file and the line.
pub(super) fn load(storage: &Storage) -> anyhow::Result<Option<Settings>> {
    let settings = read(storage).and_then(|text| text.as_deref().map(parse).transpose());
    settings.with_context(|| storage.path(NAME).display().to_string())
}

/// Writes what differs between `old` and `new` into the file as it is now, unless that is mistyped.
pub(super) fn save(storage: &Storage, old: &Settings, new: &Settings) -> anyhow::Result<()> {
    let write = || {
        let _lock = storage.lock("settings")?;
        let text = read(storage)?;
        // A file that has gone is made anew, with every choice in it.
        let (text, old) = match &text {
            Some(text) => (text.as_str(), old),
            None => (DEFAULT_FILE, &Settings::default()),
        };
        parse(text)?;
        let mut document: DocumentMut = migrate(text, MIGRATIONS)?.parse()?;
        let [old, new] = [old, new].map(toml_edit::ser::to_document);
        merge(document.as_table_mut(), Some(old?.as_table()), new?.as_table());
        let text = document.to_string();
        parse(&text).context("it was edited meanwhile, and the changes clash")?;
        anyhow::Ok(storage.write(NAME, text.as_bytes())?)
    };
    write().with_context(|| format!("settings not saved: {}", storage.path(NAME).display()))
}

fn read(storage: &Storage) -> anyhow::Result<Option<String>> {
    let Some(bytes) = storage.read(NAME)? else { return Ok(None) };
    ensure!(bytes.len() <= MOST_BYTES, "it is larger than {} MiB", MOST_BYTES >> 20);
    String::from_utf8(bytes).map(Some).map_err(|error| {
        let line = line_at(error.as_bytes(), error.utf8_error().valid_up_to());
        anyhow!("line {line}: this is not UTF-8; save the file with that encoding")
    })
}

pub(super) fn parse(written: &str) -> anyhow::Result<Settings> {
    let text = &*migrate(written, MIGRATIONS)?;
    let mut settings: Settings = from_toml(text, written)?;
    settings.controls.complete().map_err(|(device, command, problem)| {
        fault(text, written, binding_span(text, device, command), &problem)
    })?;
    Ok(settings)
}

/// The file's text in the version that the last of `migrations` leads to.
pub(super) fn migrate<'a>(text: &'a str, migrations: &[Migration]) -> anyhow::Result<Cow<'a, str>> {
    let latest = migrations.len() as u16 + 1;
    let version = from_toml::<Header>(text, text)?.version.unwrap_or(1);
    ensure!(version <= latest, UpdateNeeded { what: "settings file", version });
    ensure!(version > 0, "there is no version 0");
    if version == latest {
        return Ok(text.into());
    }
    let mut document: DocumentMut = text.parse()?;
    for migrate in &migrations[usize::from(version) - 1..] {
        migrate(&mut document);
    }
    document["version"] = toml_edit::value(i64::from(latest));
    Ok(document.to_string().into())
}

/// `text` is the file after its migrations, and `written` as the player sees it.
fn from_toml<T: DeserializeOwned>(text: &str, written: &str) -> anyhow::Result<T> {
    toml_edit::de::from_str(text)
        .map_err(|error| fault(text, written, error.span(), error.message()))
}

/// Names the line as it is in `written`, which lacks any that a migration added to `text`.
fn fault(text: &str, written: &str, span: Option<Range<usize>>, message: &str) -> anyhow::Error {
    fn key(line: &str) -> Option<&str> {
        line.trim_start_matches('\u{feff}').split('=').next().map(str::trim)
    }
    let Some(span) = span else { return anyhow!("{message}") };
    let (line, mut old) = (line_at(text.as_bytes(), span.start), written.lines().peekable());
    let added =
        text.lines().take(line).filter(|new| old.next_if(|old| key(old) == key(new)).is_none());
    anyhow!("line {}: {message}", line - added.count())
}

fn line_at(bytes: &[u8], at: usize) -> usize {
    1 + bytes.iter().take(at).filter(|&&byte| byte == b'\n').count()
}

fn binding_span(text: &str, device: Device, command: Command) -> Option<Range<usize>> {
    let name = serde_json::to_value(command).ok()?;
    let table = if device == Device::Pad { "pad" } else { "keyboard" };
    Document::parse(text).ok()?.get("controls")?.get(table)?.get(name.as_str()?)?.span()
}

fn merge(file: &mut dyn TableLike, old: Option<&dyn TableLike>, new: &dyn TableLike) {
    for (name, _) in old.iter().flat_map(|old| old.iter()) {
        if !new.contains_key(name) {
            file.remove(name);
        }
    }
    for (name, item) in new.iter() {
        let before = old.and_then(|old| old.get(name));
        if before.is_some_and(|before| before.to_string() == item.to_string()) {
            continue;
        }
        if let Some(table) = item.as_table_like() {
            if !file.contains_key(name) {
                let mut section = toml_edit::Table::new();
                section.set_implicit(true);
                file.insert(name, Item::Table(section));
            }
            if let Some(inner) = file.get_mut(name).and_then(Item::as_table_like_mut) {
                merge(inner, before.and_then(Item::as_table_like), table);
            }
        } else if let Some((written, value)) =
            file.get_mut(name).and_then(Item::as_value_mut).zip(item.as_value())
        {
            let remarks = written.decor().clone();
            *written = value.clone();
            *written.decor_mut() = remarks;
        } else {
            file.insert(name, item.clone());
        }
    }
}
