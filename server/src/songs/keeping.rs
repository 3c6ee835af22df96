//! Keeping audio within its quotas, and the database and the audio store in step.

use std::fs::File;
use std::io;
use std::sync::Arc;

use axum::body::Body;
use futures_util::{TryStreamExt, stream};
use pulsegrid_shared::protocol::ErrorCode;
use pulsegrid_shared::{FileHash, PlayerId};

use super::Songs;
use super::files::Chunks;
use crate::http::{Refusal, Result};
use crate::secrets::random;
use crate::store::{Claim, Claimed};

/// Keeps an analysed file under `name` for a player, or with none for the library.
pub(super) async fn keep(
    songs: &Songs,
    player: Option<PlayerId>,
    hash: FileHash,
    name: &str,
    file: File,
) -> Result<()> {
    let bytes = i64::try_from(file.metadata()?.len()).map_err(Refusal::internal)?;
    forget_if_damaged(songs, hash).await?;
    let object = &format!("{hash}-{:016x}", u64::from_le_bytes(random()));
    let (quotas, now) = (songs.audio.quotas, songs.clock.now());
    let claim = Claim { player, hash, name, bytes, object, quotas, now };
    let mut claimed = songs.store.claim_audio(&claim, false).await.map_err(Refusal::from);
    if matches!(claimed, Ok(Claimed::Reserved)) {
        // Evicted audio is deleted first, in case the disk has no room for both.
        sweep(songs).await;
        claimed = match songs.audio.put(object, file).await {
            Ok(()) => songs.store.claim_audio(&claim, true).await.map_err(Refusal::from),
            Err(refusal) => Err(refusal),
        };
        if !matches!(claimed, Ok(Claimed::Kept)) {
            // If this fails too, housekeeping finds the object later.
            drop(songs.store.abandon_object(object).await);
        }
    }
    sweep(songs).await;
    let (whose, quota) = match claimed? {
        Claimed::Kept => return Ok(()),
        Claimed::AccountFull => ("each account", quotas.account),
        Claimed::ServerFull | Claimed::Reserved => ("all players together", quotas.overall),
    };
    let why = if bytes > quota { "this file is larger" } else { "that is in use; try in an hour" };
    let message = format!("the server keeps {} MiB of audio for {whose}, and {why}", quota >> 20);
    Err(Refusal::new(ErrorCode::TooLarge, message))
}

/// A kept file's length and bytes. The caller has checked that the player may have it.
pub(crate) async fn download(songs: &Arc<Songs>, hash: FileHash) -> Result<(u64, Body)> {
    let (object, length, chunks) = open(songs, hash).await?.ok_or_else(super::gone)?;
    note_use(songs, hash).await;
    // The last chunk is held back unless the file is sound, so a damaged one never arrives whole.
    let state = (chunks, Box::new(blake3::Hasher::new()), Arc::clone(songs), object);
    let checked =
        stream::try_unfold(state, move |(mut chunks, mut hasher, songs, object)| async move {
            let Some(chunk) = chunks.try_next().await? else { return Ok(None) };
            if hasher.update(&chunk).count() == length && hasher.finalize() != hash.0 {
                drop(forget(&songs, &object).await);
                return Err(io::Error::other("the kept file is damaged"));
            }
            Ok(Some((chunk, (chunks, hasher, songs, object))))
        });
    Ok((length, Body::from_stream(checked)))
}

/// A kept file's object, length and bytes. One that is missing or of the wrong length is forgotten.
async fn open(songs: &Songs, hash: FileHash) -> Result<Option<(String, u64, Chunks)>> {
    let Some((object, bytes)) = songs.store.object_of(hash).await? else { return Ok(None) };
    match songs.audio.get(&object).await? {
        Some((length, chunks)) if length.cast_signed() == bytes => {
            Ok(Some((object, length, chunks)))
        }
        _ => forget(songs, &object).await.map(|()| None),
    }
}

/// Reads a kept file through, so that sending it again mends any damage.
async fn forget_if_damaged(songs: &Songs, hash: FileHash) -> Result<()> {
    let Some((object, _, mut chunks)) = open(songs, hash).await? else { return Ok(()) };
    let mut hasher = blake3::Hasher::new();
    while let Some(chunk) = chunks.try_next().await? {
        hasher.update(&chunk);
    }
    if hasher.finalize() == hash.0 { Ok(()) } else { forget(songs, &object).await }
}

async fn forget(songs: &Songs, object: &str) -> Result<()> {
    // A folder that has come unmounted has lost nothing.
    super::require_own_store(songs)
        .await
        .map_err(|refusal| Refusal::internal(refusal.0.message))?;
    tracing::warn!("the audio store has lost or damaged {object}, so its file must be sent again");
    Ok(songs.store.note_lost_object(object).await?)
}

/// Puts off a file's eviction. Nobody is refused their song because that cannot be written.
pub(crate) async fn note_use(songs: &Songs, hash: FileHash) {
    if let Err(error) = songs.store.note_audio_use(hash, songs.clock.now()).await {
        tracing::warn!("a use of kept audio is not noted: {error}");
    }
}

/// Deletes the objects that the database has marked for deletion. What fails is left for the next sweep.
pub(crate) async fn sweep(songs: &Songs) {
    let deleting = async {
        for object in songs.store.objects_to_delete().await? {
            songs.audio.remove(&object).await?;
            songs.store.note_deleted_object(&object).await?;
        }
        anyhow::Ok(())
    };
    if let Err(error) = deleting.await {
        tracing::warn!("unused audio is not deleted yet: {error}");
    }
}
