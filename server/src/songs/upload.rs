//! Receiving a file and analysing it.

use std::fs::File;
use std::io::Seek;

use axum::Json;
use axum::body::{Body, HttpBody};
use axum::extract::{Query, State};
use futures_util::StreamExt;
use pulsegrid_shared::FileHash;
use pulsegrid_shared::audio::{self, Decoder, MAX_FILE_BYTES};
use pulsegrid_shared::protocol::limits::TITLE_CHARS;
use pulsegrid_shared::protocol::{ErrorCode, Song};
use serde::Deserialize;
use tokio::io::AsyncWriteExt;
use tokio::time::timeout;

use crate::accounts::SignedIn;
use crate::app::Shared;
use crate::http::{AudioFile, Refusal, Result};
use crate::limits::UPLOAD_SILENCE;
use crate::store::{AnalyzedFile, Document};

#[derive(Deserialize, utoipa::IntoParams)]
#[into_params(parameter_in = Query)]
pub(super) struct Options {
    /// The title, if the file's tags have none.
    name: Option<String>,
    /// Whether to keep the audio, which a room needs. True by default.
    keep: Option<bool>,
}

/// Sends an audio file, which the server analyses. This player can then pick it by its hash.
#[utoipa::path(
    post,
    path = "/songs",
    security(("token" = [])),
    params(Options),
    request_body(content = AudioFile, content_type = "application/octet-stream"),
    responses((status = OK, description = "The song", body = Song))
)]
pub(super) async fn upload_song(
    State(app): Shared,
    SignedIn(player): SignedIn,
    Query(options): Query<Options>,
    body: Body,
) -> Result<Json<Song>> {
    check_size(body.size_hint().lower())?;
    let place = app.analysts.reserve()?;
    let (hash, file) = receive(body, app.audio.scratch().await?).await?;
    if !app.store.has_current_analysis(hash).await? {
        let file = file.try_clone()?;
        app.store.add_file(hash, place.run(move || analyze(file)).await?).await?;
    }
    let keep = options.keep.unwrap_or(true);
    if keep {
        app.audio.put(hash, file).await?;
    }
    let name = options.name.as_deref().and_then(tidy).unwrap_or_else(|| "Untitled".into());
    app.store.add_upload(player.id, hash, &name, keep, app.clock.now()).await?;
    super::sent_by(&app, player.id, hash).await.map(Json)
}

fn check_size(bytes: u64) -> Result<()> {
    if bytes > MAX_FILE_BYTES {
        let message = format!("the file is over {} MiB", MAX_FILE_BYTES >> 20);
        return Err(Refusal::new(ErrorCode::TooLarge, message));
    }
    Ok(())
}

async fn receive(body: Body, file: File) -> Result<(FileHash, File)> {
    let mut file = tokio::fs::File::from_std(file);
    let mut hasher = blake3::Hasher::new();
    let mut chunks = body.into_data_stream();
    let stalled = |_| Refusal::new(ErrorCode::TimedOut, "the upload stalled");
    while let Some(chunk) = timeout(UPLOAD_SILENCE, chunks.next()).await.map_err(stalled)? {
        let chunk =
            chunk.map_err(|_| Refusal::new(ErrorCode::Malformed, "the upload broke off"))?;
        check_size(hasher.update(&chunk).count())?;
        file.write_all(&chunk).await?;
    }
    file.flush().await?;
    Ok((FileHash(hasher.finalize().into()), file.into_std().await))
}

fn analyze(mut file: File) -> Result<AnalyzedFile> {
    let bad_audio = |error| Refusal::new(ErrorCode::BadAudio, error);
    file.rewind()?;
    let decoder = Decoder::open(file).map_err(bad_audio)?;
    let tags = decoder.tags();
    let [title, artist] = [&tags.title, &tags.artist].map(|tag| tag.as_deref().and_then(tidy));
    let analysis = audio::analyze(decoder, |_| {}).map_err(bad_audio)?;
    let (duration, milli_bpm) = (analysis.duration, analysis.milli_bpm);
    Ok(AnalyzedFile { title, artist, duration, milli_bpm, analysis: Document::write(&analysis)? })
}

/// One short line with nothing in it that steers a display, or `None` if nothing is left.
fn tidy(text: &str) -> Option<String> {
    let steers = |c| matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    let words = text.split(|c: char| c.is_whitespace() || c.is_control() || steers(c));
    let spaced = words.filter(|word| !word.is_empty()).flat_map(|word| word.chars().chain([' ']));
    let line: String = spaced.take(TITLE_CHARS).collect();
    (!line.is_empty()).then(|| line.trim_end().into())
}
