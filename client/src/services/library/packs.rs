//! Songs that come with people's charts: which audio the chart files of a folder or an archive
//! name, and what is in those files.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use pulsegrid_shared::Millis;
use pulsegrid_shared::import::{
    self, Archive, ChartFile, ChartFormat, Heading, ImportError, ListedChartFile, Skipped,
};
use serde::{Deserialize, Serialize};

use super::facts::ChartFacts;
use super::text::{StoredPath, legible};
use crate::platform::files;
use crate::platform::work::{self, JobInput};

/// A chart file with what it names, or with why it cannot be read.
pub(crate) type Listed = Result<ListedChartFile, (PathBuf, String)>;

/// What its chart files say of a song.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Pack {
    /// Changes whenever one of the files may have.
    pub(super) fingerprint: u64,
    pub(crate) title: Option<String>,
    pub(crate) artist: Option<String>,
    pub(crate) preview: Option<Millis>,
    pub(super) art: Option<StoredPath>,
    pub(super) files: Vec<StoredPath>,
    /// By lanes and then rating. `None` until the scan has read the files through.
    pub(crate) charts: Option<Vec<ChartFacts>>,
}

impl Pack {
    /// One with no files of its own.
    pub(crate) fn of(charts: Vec<ChartFacts>) -> Self {
        Self { charts: Some(charts), ..Self::default() }
    }

    pub(crate) fn art(&self) -> Option<&Path> {
        self.art.as_ref().map(AsRef::as_ref)
    }

    /// The charts of all its files. A file that cannot be read is among the skipped.
    pub(crate) async fn read(&self) -> ChartFile {
        let mut all = ChartFile::default();
        for path in self.files.iter().map(AsRef::as_ref) {
            match read_charts(path).await {
                Ok(file) => {
                    all.charts.extend(file.charts);
                    all.skipped.extend(file.skipped);
                }
                Err(reason) => {
                    let name = legible(path.file_name().unwrap_or_default());
                    all.skipped.push(Skipped { name, reason });
                }
            }
        }
        all
    }
}

/// The songs that the chart files name, by their audio. The first file of each gives its title.
pub(super) fn songs(listed: &[Listed], fingerprint: u64) -> BTreeMap<PathBuf, Pack> {
    let mut by_audio: BTreeMap<&PathBuf, Vec<&ListedChartFile>> = BTreeMap::new();
    for file in listed.iter().flatten() {
        file.audio.iter().for_each(|audio| by_audio.entry(audio).or_default().push(file));
    }
    let pack = |(audio, listed): (&PathBuf, Vec<&ListedChartFile>)| {
        let paths = || listed.iter().map(|it| it.file.as_path());
        let current = paths().filter(|path| !import::is_superseded(path, paths()));
        let Heading { title, artist, preview, .. } = listed[0].heading.clone();
        let art = listed.iter().find_map(|it| it.art.clone()).map(Into::into);
        let files = current.map(|path| path.to_owned().into()).collect();
        (audio.clone(), Pack { fingerprint, title, artist, preview, art, files, charts: None })
    };
    by_audio.into_iter().map(pack).collect()
}

/// Leaves out each `.sm` file that a `.ssc` beside it replaces.
#[cfg(not(target_family = "wasm"))]
pub(super) fn current(mut listed: Vec<Listed>) -> Vec<Listed> {
    let songs = songs(&listed, 0);
    let is_in = |pack: &Pack, file: &Path| pack.files.iter().any(|own| own.as_ref() == file);
    listed.retain(|listed| match listed {
        Ok(ListedChartFile { file, audio: Some(audio), .. }) => is_in(&songs[audio], file),
        _ => true,
    });
    listed
}

/// Why a chart file gives no song, if it gives none.
pub(super) fn problem(listed: &Listed) -> Option<String> {
    let (file, cause) = match listed {
        Ok(ListedChartFile { audio: Some(_), .. }) => return None,
        Ok(ListedChartFile { file, heading, .. }) => match &heading.audio {
            Some(name) => {
                (file, format!("its audio, {}, is not beside it", legible(name.as_ref())))
            }
            None => (file, "it names no audio".into()),
        },
        Err((file, cause)) => (file, cause.clone()),
    };
    Some(format!("{} is left out: {cause}", legible(file.file_name().unwrap_or_default())))
}

/// Reads a chart file beside the frame loop.
async fn with_chart_file<T: work::Data>(
    path: &Path,
    job: work::Job<ChartFormat, T>,
) -> Result<T, String> {
    let format = ChartFormat::of(path).ok_or("it is not named like a chart file")?;
    work::run(JobInput::File(path.into()), format, job).await.map_err(|error| error.to_string())
}

pub(crate) async fn read_charts(path: &Path) -> Result<ChartFile, String> {
    with_chart_file(path, |file, format, _| Ok(format.read(file.open()?.0)?)).await
}

/// `around` are the files of its folder.
pub(super) async fn list_file(path: &Path, around: &[PathBuf]) -> Listed {
    let heading = with_chart_file(path, |file, format, _| Ok(format.read_heading(file.open()?.0)?));
    let heading = heading.await.map_err(|cause| (path.into(), cause))?;
    Ok(ListedChartFile::new(path.into(), heading, around, |path| files::stamp(path).is_ok()))
}

pub(super) async fn is_only_music(archive: &Path) -> bool {
    let looking = work::run(JobInput::File(archive.into()), (), |file, (), _| {
        Ok(Archive::open(file.open()?.0)?.is_only_music())
    });
    looking.await.unwrap_or(false)
}

/// The paths that it gives lead through the archive's own.
pub(super) async fn list_archive(path: &Path) -> Vec<Listed> {
    let listing = work::run(JobInput::File(path.into()), (), |file, (), _| {
        let listed = Archive::open(file.open()?.0)?.chart_files().into_iter();
        let told = |(file, error): (PathBuf, ImportError)| (file, error.to_string());
        Ok(listed.map(|file| file.map_err(told)).collect::<Vec<Listed>>())
    });
    let inside = |listed: Listed| match listed {
        Ok(ListedChartFile { file, heading, audio, art }) => {
            let [audio, art] = [audio, art].map(|member| Some(path.join(member?)));
            Ok(ListedChartFile { file: path.join(file), heading, audio, art })
        }
        Err((file, cause)) => Err((path.join(file), cause)),
    };
    match listing.await {
        Ok(listed) => listed.into_iter().map(inside).collect(),
        Err(error) => vec![Err((path.into(), error.to_string()))],
    }
}
