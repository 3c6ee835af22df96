//! The `SONG` argument: a file's path, or a composed track's seed.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Context;
use clap::Args;
use pulsegrid_shared::audio::Analysis;
use pulsegrid_shared::compose::compose;
use pulsegrid_shared::{ComposedId, Seed, SongId, protocol, words};

use super::output::StatusLine;
use super::{Common, usage_error};
use crate::platform::{Storage, task};
use crate::services::online::Session;
use crate::services::song::{self, LoadError, Sharing, Song, SongFile, Source};

/// The length of the track that `demo` and `bot` play unless told otherwise.
const SHORT_TRACK_SECONDS: u16 = 30;

#[derive(Args)]
pub(super) struct SongArgs {
    /// An audio file
    #[arg(value_name = "FILE", group = "song")]
    file: Option<PathBuf>,
    /// A composed track instead of a file
    #[arg(long, value_name = "N", group = "song")]
    song_seed: Option<Seed>,
    #[command(flatten)]
    length: Length,
}

#[derive(Args)]
pub(super) struct Length {
    /// Condense a composed track to this many seconds
    #[arg(long, value_name = "S", value_parser = clap::value_parser!(u16).range(8..=600))]
    seconds: Option<u16>,
}

impl Length {
    pub(super) fn of(&self, seed: Seed) -> ComposedId {
        ComposedId { seconds: self.seconds.unwrap_or(0), ..ComposedId::full(seed) }
    }
}

impl SongArgs {
    pub(super) fn given(&self) -> Option<Source> {
        if self.file.is_some() && self.length.seconds.is_some() {
            usage_error("--seconds is for composed tracks, not files");
        }
        let composed = self.song_seed.map(|seed| Source::Composed(self.length.of(seed)));
        self.file.clone().map(Source::File).or(composed)
    }

    pub(super) fn required(&self) -> Source {
        self.given().unwrap_or_else(|| usage_error("give a song: a FILE, or --song-seed N"))
    }

    pub(super) fn or_short_track(&self) -> Source {
        self.given().unwrap_or_else(|| {
            let seconds = self.length.seconds.unwrap_or(SHORT_TRACK_SECONDS);
            Source::Composed(ComposedId { seconds, ..ComposedId::full(Seed(1)) })
        })
    }
}

fn warn_if_cut_short(file: &SongFile, analysis: &Analysis) {
    if analysis.is_cut_short {
        eprintln!("warning: {}: {}", file.name(), words::CUT_SHORT);
    }
}

/// Analyses a song here. A command uses the cache only when it is given a data folder.
pub(super) fn analyze(source: &Source, common: &Common) -> anyhow::Result<(SongId, Analysis)> {
    match source {
        Source::Composed(id) => Ok((SongId::Composed(*id), compose(*id)?.analysis())),
        Source::File(path) => {
            analyze_file(path, common).map(|(file, analysis)| (file.id(), analysis))
        }
    }
}

pub(super) fn analyze_file(path: &Path, common: &Common) -> anyhow::Result<(SongFile, Analysis)> {
    let (file, mut status) = (SongFile::open(path)?, StatusLine::new());
    let cache = common.data_dir.as_ref().map(|_| common.storage()).transpose()?;
    let report = |done: u16| status.show(format!("Listening: {}%", done / 10));
    let analysis = file.analyze(cache.as_ref(), report)?;
    drop(status);
    warn_if_cut_short(&file, &analysis);
    Ok((file, analysis))
}

/// Loads a song with its sound, and sends nothing anywhere.
pub(super) fn load(source: &Source, common: &Common) -> anyhow::Result<Arc<Song>> {
    let scratch = tempfile::tempdir().context("cannot make a temporary folder")?;
    let cache = Storage::new(common.data_dir.clone().or(Some(scratch.path().into())))?;
    let (known, sharing, progress) =
        (Default::default(), Sharing::No(String::new()), Default::default());
    let song = match task::block_on(song::load(source.clone(), known, sharing, cache, progress)) {
        Ok(song) => song,
        Err(LoadError::Unplayable { cause, .. }) => return Err(cause),
        Err(LoadError::NeedsConsent) => unreachable!("nothing is to be sent"),
    };
    if song.analysis.is_cut_short {
        eprintln!("warning: {}: {}", song.title, words::CUT_SHORT);
    }
    Ok(song)
}

/// Makes a song known to the server. Naming a file on the command line is consent to send it.
pub(super) async fn send(
    source: &Source,
    session: &Session,
    keep: bool,
) -> anyhow::Result<protocol::Song> {
    match source {
        Source::Composed(id) => Ok(session.api.song(SongId::Composed(*id)).await?),
        Source::File(path) => {
            let file = SongFile::open(path)?;
            let (body, title) = (file.body().await?, file.title(None));
            let sent = session.api.upload(body, &title, [None; 2], keep).await;
            let song = sent.with_context(|| file.name())?;
            warn_if_cut_short(&file, &session.api.analysis(song.id).await?);
            Ok(song)
        }
    }
}
