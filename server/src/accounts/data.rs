//! Taking one's data away, and having it deleted.

use std::sync::Arc;

use axum::body::Body;
use axum::extract::FromRef;
use axum::extract::State;
use axum::http::StatusCode;
use axum::http::header::{CONTENT_DISPOSITION, CONTENT_TYPE};
use axum::response::IntoResponse;
use axum::{Extension, Json};
use futures_util::{StreamExt, stream};
use pulsegrid_shared::protocol::DeleteAccount;
use utoipa_axum::routes;

use super::Accounts;
use super::passwords;
use crate::addresses::Origin;
use crate::auth::Owner;
use crate::http::RouterState;
use crate::http::{Refusal, Result, Routes};
use crate::songs;
use crate::store::{CHORE_TIME, Store, within};

const EXPORT_VERSION: u16 = 1;

pub(super) fn routes<S: RouterState>() -> Routes<S>
where
    Arc<Accounts>: FromRef<S>,
    Store: FromRef<S>,
{
    Routes::default().routes(routes!(export)).routes(routes!(delete_account))
}

/// All that the server holds on the player, but for the hashes of their password and tokens.
#[utoipa::path(
    get,
    path = "/accounts/me/export",
    security(("token" = [])),
    responses((status = OK, description = "A list of rows for each table", body = Object))
)]
async fn export(
    State(accounts): State<Arc<Accounts>>,
    Owner { stored, .. }: Owner,
    Extension(origin): Extension<Origin>,
) -> Result<impl IntoResponse> {
    let permit = accounts.addresses.admit_download(origin)?;
    let head = format!("{{\"pulsegrid_export\":{EXPORT_VERSION},\n");
    let rows = accounts.store.export(stored.player.id, stored.runs);
    let end = stream::once(async move {
        drop(permit);
        Ok("}\n".into())
    });
    let text = stream::iter([Ok(head)]).chain(rows).chain(end);
    let name = "attachment; filename=\"pulsegrid-account.json\"";
    Ok(([(CONTENT_TYPE, "application/json"), (CONTENT_DISPOSITION, name)], Body::from_stream(text)))
}

/// Deletes the account for good, with its runs, its places and the files that only it sent.
#[utoipa::path(
    post,
    path = "/accounts/me/delete",
    security(("token" = [])),
    request_body = DeleteAccount,
    responses((status = NO_CONTENT, description = "The account is gone"))
)]
async fn delete_account(
    State(accounts): State<Arc<Accounts>>,
    Owner { stored, .. }: Owner,
    Extension(origin): Extension<Origin>,
    Json(request): Json<DeleteAccount>,
) -> Result<StatusCode> {
    passwords::check(&accounts, stored.player.id, origin, request.password.as_ref()).await?;
    // It is a task of its own, so that a caller who hangs up cannot leave the files behind.
    let deleting = tokio::spawn(within(CHORE_TIME, async move {
        accounts.store.delete_player(stored.player.id).await?;
        songs::sweep(&accounts.songs).await;
        Ok(StatusCode::NO_CONTENT)
    }));
    deleting.await.map_err(Refusal::internal)?
}
