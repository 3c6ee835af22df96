//! An empty object, named in the database, that shows which audio store is the server's.
//!
//! A node with another store would find no files, and drop them for every node. A database
//! that has been emptied would start as a new server, and its players would lose their accounts.

use pulsegrid_shared::protocol::ErrorCode;

use super::Songs;
use crate::http::{Refusal, Result};
use crate::secrets::{derive, random};

const SETTING: &str = "audio_store";
const PREFIX: &str = "store-";

/// Whether the database has never had an audio store, although the store belongs to some database.
pub(crate) async fn is_database_emptied(songs: &Songs) -> Result<bool> {
    if songs.store.setting(SETTING).await?.is_some() {
        return Ok(false);
    }
    let (names, own) = (songs.audio.names().await?, own_marker(songs));
    Ok(names.iter().any(|name| name.starts_with(PREFIX) && *name != own))
}

/// Fails unless this is the database's audio store, which it becomes if there has been none.
pub(crate) async fn require_own_store(songs: &Songs) -> Result<()> {
    let Some(recorded) = songs.store.setting(SETTING).await? else {
        return mark(songs, &own_marker(songs)).await;
    };
    if !songs.audio.may_be_shared {
        return Ok(());
    }
    songs.audio.get(&recorded).await?.map(drop).ok_or_else(|| {
        let message = format!(
            "this is not the database's audio store, which holds {recorded}: give every node and \
             command the same --audio-url or songs folder; if that store is lost, run \
             `pulsegrid-server adopt-audio-store`"
        );
        Refusal::new(ErrorCode::Busy, message)
    })
}

/// Makes this the database's audio store, in place of any other.
pub(crate) async fn adopt_store(songs: &Songs) -> Result<()> {
    mark(songs, &format!("{PREFIX}{:016x}", u64::from_le_bytes(random()))).await
}

async fn mark(songs: &Songs, name: &str) -> Result<()> {
    // The object comes first, for a node that starts at the same time to find.
    songs.audio.put(name, songs.audio.scratch().await?).await?;
    Ok(songs.store.change_setting(SETTING, name).await?)
}

/// The first marker follows from the server's id, so that nodes which start together agree on it.
fn own_marker(songs: &Songs) -> String {
    let id = derive("pulsegrid audio store", &songs.server_id.to_string());
    format!("{PREFIX}{:016x}", u64::from_le_bytes(id))
}
