//! Finds the songs and charts in a pack that the operator adds: a folder, an archive or a chart file.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{Seek, Write};
use std::path::{Path, PathBuf};

use pulsegrid_shared::import::{
    self, Archive, ChartFile, ChartFormat, Heading, ImportError, ListedChartFile,
};
use walkdir::WalkDir;

/// How far below a folder songs are looked for. Packs are two or three deep.
const MAX_DEPTH: usize = 32;

/// Whether it is something other than one audio file.
pub(crate) fn is_pack(path: &Path) -> bool {
    path.is_dir() || import::is_archive(path) || ChartFormat::of(path).is_some()
}

/// The chart files of one folder or archive.
pub(crate) struct Pack {
    /// If there is one, the chart files' paths are inside it.
    archive: Option<Archive<File>>,
    files: Vec<ListedChartFile>,
}

/// One song of a pack.
pub(crate) struct PackSong<'a> {
    pub(crate) audio: &'a Path,
    pub(crate) heading: &'a Heading,
    pub(crate) chart_files: Vec<&'a Path>,
}

/// Each folder, archive and lone chart file at or below `path`. What cannot be read goes to `problems`.
pub(crate) fn places(path: &Path, problems: &mut Vec<String>) -> Vec<PathBuf> {
    let entries = WalkDir::new(path).max_depth(MAX_DEPTH).follow_links(true).sort_by_file_name();
    let found = entries.into_iter().filter_map(|entry| {
        let entry = entry.map_err(|error| problems.push(error.to_string())).ok()?;
        let is_place = entry.file_type().is_dir() || import::is_archive(entry.path());
        (is_place || entry.depth() == 0).then(|| entry.into_path())
    });
    found.collect()
}

impl Pack {
    /// A chart file that cannot be read, or lacks its audio, goes to `problems`.
    pub(crate) fn open(place: &Path, problems: &mut Vec<String>) -> Result<Self, ImportError> {
        let (archive, listed) = if import::is_archive(place) && !place.is_dir() {
            let archive = Archive::open(File::open(place)?)?;
            let listed = archive.chart_files();
            (Some(archive), listed)
        } else {
            (None, on_disk(place)?)
        };
        let mut files = Vec::new();
        for file in listed {
            match file {
                Ok(file) if file.audio.is_some() => files.push(file),
                Ok(file) => problems.push(format!("{:?}: its audio is not beside it", file.file)),
                Err((file, error)) => problems.push(format!("{file:?}: {error}")),
            }
        }
        Ok(Self { archive, files })
    }

    pub(crate) fn songs(&self) -> impl Iterator<Item = PackSong<'_>> {
        let mut songs = BTreeMap::new();
        for ListedChartFile { file, heading, audio, .. } in &self.files {
            let Some(audio) = audio.as_deref() else { continue };
            let song = PackSong { audio, heading, chart_files: Vec::new() };
            songs.entry(audio).or_insert(song).chart_files.push(file);
        }
        songs.into_values()
    }

    /// A song's audio. One in an archive is unpacked into `scratch`.
    pub(crate) fn audio(&self, song: &PackSong, mut scratch: File) -> Result<File, ImportError> {
        let Some(archive) = &self.archive else { return Ok(File::open(song.audio)?) };
        scratch.write_all(&archive.read(song.audio)?)?;
        scratch.rewind()?;
        Ok(scratch)
    }

    /// What each of a song's chart files holds.
    pub(crate) fn charts<'a>(
        &self,
        song: &PackSong<'a>,
    ) -> Vec<(&'a Path, Result<ChartFile, ImportError>)> {
        let files = || song.chart_files.iter().copied();
        let read = |file: &'a Path| {
            let format = ChartFormat::of(file).filter(|_| !import::is_superseded(file, files()))?;
            let charts = match &self.archive {
                Some(archive) => archive.read(file).and_then(|bytes| format.read(&bytes[..])),
                None => File::open(file).map_err(Into::into).and_then(|text| format.read(text)),
            };
            Some((file, charts))
        };
        files().filter_map(read).collect()
    }
}

type Listed = Result<ListedChartFile, (PathBuf, ImportError)>;

/// The chart files in a folder, or the one that `place` is.
fn on_disk(place: &Path) -> std::io::Result<Vec<Listed>> {
    let place = place.canonicalize()?;
    let folder = if place.is_dir() { &place } else { place.parent().unwrap_or(&place) };
    let entries = std::fs::read_dir(folder)?.flatten().map(|entry| entry.path());
    let mut files: Vec<PathBuf> = entries.filter(|path| path.is_file()).collect();
    files.sort();
    let list = |file: &PathBuf| {
        let format = ChartFormat::of(file).filter(|_| folder == place || *file == place)?;
        let heading = File::open(file).map_err(Into::into).and_then(|it| format.read_heading(it));
        Some(match heading {
            Ok(heading) => Ok(ListedChartFile::new(file.clone(), heading, &files, Path::is_file)),
            Err(error) => Err((file.clone(), error)),
        })
    };
    Ok(files.iter().filter_map(list).collect())
}
