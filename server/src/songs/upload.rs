//! Receiving a file and analysing it.

use std::fs::File;
use std::sync::Arc;

use axum::body::{Body, HttpBody};
use axum::extract::{Query, State};
use axum::{Extension, Json};
use futures_util::StreamExt;
use pulsegrid_shared::FileHash;
use pulsegrid_shared::audio::{self, ANALYSIS_VERSION, Decoder, MAX_FILE_BYTES, Tags};
use pulsegrid_shared::protocol::{ErrorCode, Song, tidy_title};
use serde::Deserialize;
use tokio::io::AsyncWriteExt;

use super::Songs;
use crate::addresses::Origin;
use crate::auth::SignedIn;
use crate::http::{AudioFile, Refusal, Result};
use crate::limits::UPLOAD_TIME;
use crate::store::AnalyzedFile;
use crate::workers::QueueSlot;

#[derive(Deserialize, utoipa::IntoParams)]
#[into_params(parameter_in = Query)]
pub(super) struct Options {
    /// The title, if the file's tags have none.
    name: Option<String>,
    /// The title and the artist that the song's charts give it, which come before its tags.
    title: Option<String>,
    artist: Option<String>,
    /// Whether to keep the audio, which a room needs. True by default.
    keep: Option<bool>,
}

/// Sends an audio file, which the server analyses. This player can then pick it by its id.
#[utoipa::path(
    post,
    path = "/songs",
    security(("token" = [])),
    params(Options),
    request_body(content = AudioFile, content_type = "application/octet-stream"),
    responses((status = OK, description = "The song", body = Song))
)]
pub(super) async fn upload_song(
    State(songs): State<Arc<Songs>>,
    SignedIn(player): SignedIn,
    Query(options): Query<Options>,
    Extension(origin): Extension<Origin>,
    body: Body,
) -> Result<Json<Song>> {
    check_size(body.size_hint().lower())?;
    let slot = songs.analysts.reserve()?;
    let _share = songs.addresses.budget(player.id, origin, songs.clock.steady()).admit_upload()?;
    let (hash, file) = receive(&songs, body, songs.audio.scratch().await?).await?;
    analyze_if_outdated(&songs, slot, hash, &file).await?;
    let name = title(options.name.as_deref().unwrap_or_default());
    if options.keep.unwrap_or(true) {
        super::keeping::keep(&songs, Some(player.id), hash, &name, file).await?;
    } else {
        songs.store.add_upload(player.id, hash, &name, songs.clock.now()).await?;
    }
    let names = [options.title, options.artist].map(|name| tidy_title(&name?));
    if names.iter().any(Option::is_some) {
        songs.store.name_song(Some(player.id), hash, names).await?;
    }
    super::file_for(&songs, player.id, hash.into()).await.map(Json)
}

/// Analyses and keeps one of the operator's files. `name` is its title if its tags have none.
pub(crate) async fn add_to_library(songs: &Songs, file: File, name: &str) -> Result<FileHash> {
    let source = file.try_clone()?;
    let hash = songs.analysts.run(move || Ok(FileHash::of(source)?)).await?;
    analyze_if_outdated(songs, songs.analysts.reserve()?, hash, &file).await?;
    super::keeping::keep(songs, None, hash, &title(name), file).await?;
    Ok(hash)
}

/// Analyses afresh, one at a time, the library's songs that an earlier version analysed. Players'
/// own files are renewed when their games send them again.
pub(crate) async fn renew_library(songs: &Arc<Songs>) -> sqlx::Result<()> {
    for song in songs.store.library_files().await?.into_iter().filter(|song| song.outdated) {
        let Some(hash) = song.file else { continue };
        // Another node may have got there first.
        if !is_outdated(songs, hash).await? {
            continue;
        }
        let renewing = async {
            let (_, body) = super::download(songs, hash).await?;
            let (_, file) = receive(songs, body, songs.audio.scratch().await?).await?;
            analyze_if_outdated(songs, songs.analysts.reserve()?, hash, &file).await
        };
        if let Err(refusal) = renewing.await {
            tracing::warn!("{hash} keeps its earlier analysis for now: {}", refusal.0.message);
        }
    }
    Ok(())
}

/// Whether the file has no analysis of the current version.
async fn is_outdated(songs: &Songs, hash: FileHash) -> sqlx::Result<bool> {
    Ok(songs.store.analysis_version(hash).await? < Some(ANALYSIS_VERSION.into()))
}

/// Analyses a file, unless that has been done.
async fn analyze_if_outdated(
    songs: &Songs,
    slot: QueueSlot,
    hash: FileHash,
    file: &File,
) -> Result<()> {
    if is_outdated(songs, hash).await? {
        let file = file.try_clone()?;
        songs.store.add_file(hash, slot.run(move || analyze(file)).await?).await?;
    }
    Ok(())
}

fn title(name: &str) -> String {
    tidy_title(name).unwrap_or_else(|| "Untitled".into())
}

fn check_size(bytes: u64) -> Result<()> {
    if bytes > MAX_FILE_BYTES {
        let message = format!("the file is over {} MiB", MAX_FILE_BYTES >> 20);
        return Err(Refusal::new(ErrorCode::TooLarge, message));
    }
    Ok(())
}

async fn receive(songs: &Songs, body: Body, file: File) -> Result<(FileHash, File)> {
    let mut file = tokio::fs::File::from_std(file);
    let mut hasher = blake3::Hasher::new();
    let mut chunks = body.into_data_stream();
    let deadline = songs.clock.steady() + UPLOAD_TIME;
    // A body that pauses is ended by its pace, so the time is looked at often enough.
    while let Some(chunk) = chunks.next().await {
        if songs.clock.steady() > deadline {
            let message = format!("the file took over {} minutes to send", UPLOAD_TIME.0 / 60_000);
            return Err(Refusal::new(ErrorCode::TimedOut, message));
        }
        let chunk =
            chunk.map_err(|_| Refusal::new(ErrorCode::Malformed, "the upload broke off"))?;
        check_size(hasher.update(&chunk).count())?;
        file.write_all(&chunk).await?;
    }
    file.flush().await?;
    Ok((FileHash(hasher.finalize().into()), file.into_std().await))
}

fn analyze(file: File) -> Result<AnalyzedFile> {
    let bad_audio = |error| Refusal::new(ErrorCode::BadAudio, error);
    let sound = audio::sound_hash(file.try_clone()?).map_err(bad_audio)?;
    let tags = Tags::of(file.try_clone()?).map_err(bad_audio)?;
    let decoder = Decoder::open(file).map_err(bad_audio)?;
    let [title, artist] =
        [&tags.title, &tags.artist].map(|tag| tag.as_deref().and_then(tidy_title));
    let analysis = audio::analyze(decoder, |_| {}).map_err(bad_audio)?;
    let (duration, milli_bpm) = (analysis.duration, analysis.milli_bpm);
    let analysis = serde_json::to_string(&analysis).map_err(Refusal::internal)?;
    Ok(AnalyzedFile { sound, title, artist, duration, milli_bpm, analysis })
}
