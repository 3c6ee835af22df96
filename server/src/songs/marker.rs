//! An empty object, named in the database, that shows which audio store is the server's.
//!
//! A node with another store would find no files, and drop them for every node.

use pulsegrid_shared::protocol::ErrorCode;

use crate::app::{App, random};
use crate::http::{Refusal, Result};

const SETTING: &str = "audio_store";

/// Fails unless this is the database's audio store, which it becomes if there has been none.
pub(crate) async fn require_own_store(app: &App) -> Result<()> {
    if !app.audio.may_be_shared {
        return Ok(());
    }
    let recorded = match app.store.setting(SETTING).await? {
        Some(recorded) => recorded,
        // The object comes first, for a node that starts at the same time to find.
        None => {
            let own = new_marker(app).await?;
            let recorded = app.store.setting_or(SETTING, &own).await?;
            if recorded != own {
                drop(app.audio.remove(&own).await);
            }
            recorded
        }
    };
    app.audio.get(&recorded).await?.map(drop).ok_or_else(|| {
        let message = format!(
            "this is not the database's audio store, which holds {recorded}: give every node and \
             command the same --audio-url or songs folder; if that store is lost, run \
             `pulsegrid-server adopt-audio-store`"
        );
        Refusal::new(ErrorCode::Busy, message)
    })
}

/// Makes this the database's audio store, in place of any other.
pub(crate) async fn adopt_store(app: &App) -> Result<()> {
    Ok(app.store.change_setting(SETTING, &new_marker(app).await?).await?)
}

async fn new_marker(app: &App) -> Result<String> {
    let name = format!("store-{:016x}", u64::from_le_bytes(random()));
    app.audio.put(&name, app.audio.scratch().await?).await?;
    Ok(name)
}
