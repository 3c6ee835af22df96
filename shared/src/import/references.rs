//! Finds the audio and the picture that a chart file names, among the files around it.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::{ChartFormat, Heading};

/// The extensions of the audio that can be decoded.
pub const AUDIO_EXTENSIONS: [&str; 23] = [
    "aac", "aif", "aifc", "aiff", "bwf", "flac", "m4a", "m4b", "m4r", "mka", "mkv", "mp1", "mp2",
    "mp3", "mp4", "mpa", "oga", "ogg", "opus", "rf64", "wav", "weba", "webm",
];

/// Those of audio in formats that cannot be played.
const OTHER_AUDIO_EXTENSIONS: [&str; 21] = [
    "ac3", "amr", "ape", "au", "caf", "dff", "dsf", "dts", "eac3", "m4p", "mid", "midi", "mpc",
    "ofr", "ra", "spx", "tak", "tta", "w64", "wma", "wv",
];

pub(super) fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    let extension = path.extension().unwrap_or_default();
    extensions.iter().any(|known| extension.eq_ignore_ascii_case(known))
}

/// Whether it is named like an audio file.
pub fn is_audio(path: &Path) -> bool {
    has_extension(path, &AUDIO_EXTENSIONS)
}

/// Whether it is named like audio in a format that cannot be played.
pub fn is_other_audio(path: &Path) -> bool {
    has_extension(path, &OTHER_AUDIO_EXTENSIONS)
}

/// Whether it is named like a picture that can be decoded.
pub fn is_picture(path: &Path) -> bool {
    has_extension(path, &["jpeg", "jpg", "png"])
}

/// Whether it is a `.sm` file with a `.ssc` beside it, which has the same charts with more in them.
pub fn is_superseded<'a>(file: &Path, mut others: impl Iterator<Item = &'a Path>) -> bool {
    has_extension(file, &["sm"])
        && others.any(|other| has_extension(other, &["ssc"]) && other.parent() == file.parent())
}

/// A chart file, with the files that it names.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ListedChartFile {
    pub file: PathBuf,
    pub heading: Heading,
    pub audio: Option<PathBuf>,
    pub art: Option<PathBuf>,
}

impl ListedChartFile {
    /// `files` are those in the chart file's folder, and any that are known of below it. No name
    /// leads anywhere else. `exists` is asked about a name that is not among them.
    pub fn new(
        file: PathBuf,
        heading: Heading,
        files: &[PathBuf],
        exists: impl Fn(&Path) -> bool,
    ) -> Self {
        let folder = file.parent().unwrap_or(Path::new(""));
        let find = |name: &Option<String>| {
            let wanted = folder.join(inside(name.as_deref()?)?);
            // Charts are made on Windows, where case does not matter.
            let folded = |path: &Path| path.to_string_lossy().to_lowercase();
            let in_any_case = || {
                let wanted = folded(&wanted);
                files.iter().find(|file| folded(file) == wanted).cloned()
            };
            if files.contains(&wanted) || exists(&wanted) { Some(wanted) } else { in_any_case() }
        };
        // StepMania finds a song's audio by itself, so many of its files name none, or a wrong one.
        let only_audio = || {
            let mut audio = files.iter().filter(|it| it.parent() == Some(folder) && is_audio(it));
            let is_stepmania = ChartFormat::of(&file) == Some(ChartFormat::StepMania);
            audio.next().filter(|_| is_stepmania && audio.next().is_none()).cloned()
        };
        let audio = find(&heading.audio).filter(|it| is_audio(it)).or_else(only_audio);
        let art = find(&heading.art).filter(|it| is_picture(it));
        Self { file, heading, audio, art }
    }
}

/// A name as a relative path, unless it leads out of its folder on any system.
pub(super) fn inside(name: &str) -> Option<PathBuf> {
    let parts = name.split(['/', '\\']).filter(|part| !matches!(*part, "" | "."));
    let is_drive = |part: &str| part.as_bytes().get(1) == Some(&b':');
    let leaves = |part: &str| part.trim_end() == ".." || is_drive(part) || part.contains('\0');
    let is_inside = !name.starts_with(['/', '\\']) && !parts.clone().any(leaves);
    Some(parts.collect::<PathBuf>()).filter(|path| is_inside && path.file_name().is_some())
}
