//! Keeping audio within its quotas, and the database and the audio store in step.

use std::fs::File;

use axum::body::Body;
use pulsegrid_shared::protocol::ErrorCode;
use pulsegrid_shared::{FileHash, PlayerId};

use crate::app::{App, random};
use crate::http::{Refusal, Result};
use crate::store::{Claim, Claimed};

/// Keeps an analysed file under `name` for a player, or with none for the library.
pub(super) async fn keep(
    app: &App,
    player: Option<PlayerId>,
    hash: FileHash,
    name: &str,
    file: File,
) -> Result<()> {
    let bytes = i64::try_from(file.metadata()?.len()).map_err(Refusal::internal)?;
    let object = &format!("{hash}-{:016x}", u64::from_le_bytes(random()));
    let (quotas, now) = (app.audio.quotas, app.clock.now());
    let claim = Claim { player, hash, name, bytes, object, quotas, now };
    let mut claimed = app.store.claim_audio(&claim, false).await.map_err(Refusal::from);
    if matches!(claimed, Ok(Claimed::Reserved)) {
        // What made way goes first, in case the disk has no room for both.
        sweep(app).await;
        claimed = match app.audio.put(object, file).await {
            Ok(()) => app.store.claim_audio(&claim, true).await.map_err(Refusal::from),
            Err(refusal) => Err(refusal),
        };
        if !matches!(claimed, Ok(Claimed::Kept)) {
            // If this fails too, housekeeping finds the object later.
            drop(app.store.abandon_object(object).await);
        }
    }
    sweep(app).await;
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
pub(crate) async fn download(app: &App, hash: FileHash) -> Result<(u64, Body)> {
    let object = app.store.object_of(hash).await?.ok_or_else(super::gone)?;
    let Some(found) = app.audio.get(&object).await? else {
        // A folder that has come unmounted has lost nothing.
        super::require_own_store(app)
            .await
            .map_err(|refusal| Refusal::internal(refusal.0.message))?;
        tracing::warn!("the audio store has lost {object}, so its file must be sent again");
        app.store.note_lost_object(&object).await?;
        return Err(super::gone());
    };
    note_use(app, hash).await;
    Ok(found)
}

/// Puts off a file's eviction. Nobody is refused their song because that cannot be written.
pub(crate) async fn note_use(app: &App, hash: FileHash) {
    if let Err(error) = app.store.note_audio_use(hash, app.clock.now()).await {
        tracing::warn!("a use of kept audio is not noted: {error}");
    }
}

/// Deletes the objects that the database has let go of. What fails is left for the next sweep.
pub(crate) async fn sweep(app: &App) {
    let deleting = async {
        for object in app.store.objects_to_delete().await? {
            app.audio.remove(&object).await?;
            app.store.note_deleted_object(&object).await?;
        }
        anyhow::Ok(())
    };
    if let Err(error) = deleting.await {
        tracing::warn!("unused audio is not deleted yet: {error}");
    }
}
