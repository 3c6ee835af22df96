//! Taking one's data away, and having it deleted.

use std::sync::Arc;

use axum::body::Body;
use axum::extract::State;
use axum::http::StatusCode;
use axum::http::header::{CONTENT_DISPOSITION, CONTENT_TYPE};
use axum::response::IntoResponse;
use axum::{Extension, Json};
use futures_util::{StreamExt, stream};
use pulsegrid_shared::protocol::DeleteAccount;
use utoipa_axum::routes;

use super::bearer::Owner;
use super::passwords;
use crate::addresses::Origin;
use crate::app::Shared;
use crate::http::{Refusal, Result, Routes};
use crate::songs;

const EXPORT_VERSION: u16 = 1;

pub(super) fn routes() -> Routes {
    Routes::default().routes(routes!(export)).routes(routes!(delete_account))
}

/// All that the server holds on the player, but for the hashes of their password and tokens.
#[utoipa::path(
    get,
    path = "/accounts/me/export",
    security(("token" = [])),
    responses((status = OK, description = "A list of rows for each table", body = Object))
)]
async fn export(State(app): Shared, Owner { stored, .. }: Owner) -> Result<impl IntoResponse> {
    let player = stored.player.id;
    let sections = app.store.export_sections(player).await?;
    let sections: String =
        sections.iter().map(|(name, rows)| format!("\"{name}\":[{}],\n", rows.join(","))).collect();
    let head = format!("{{\"pulsegrid_export\":{EXPORT_VERSION},\n{sections}\"runs\":[");
    // Years of moves may not fit in memory, so they are read as they are sent.
    let runs = stream::iter(1..=stored.runs).then(move |number| {
        let app = Arc::clone(&app);
        async move {
            let run = app.store.export_run(player, number).await?;
            let comma = if number == 1 { "" } else { "," };
            run.map(|run| format!("{comma}\n{run}")).ok_or(sqlx::Error::RowNotFound)
        }
    });
    let text = stream::iter([Ok(head)]).chain(runs).chain(stream::iter([Ok("]}\n".into())]));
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
    State(app): Shared,
    Owner { stored, .. }: Owner,
    Extension(origin): Extension<Origin>,
    Json(request): Json<DeleteAccount>,
) -> Result<StatusCode> {
    passwords::check(&app, stored.player.id, origin, request.password.as_ref()).await?;
    // It is a task of its own, so that a caller who hangs up cannot leave the files behind.
    let deleting = tokio::spawn(async move {
        for hash in app.store.delete_player(stored.player.id).await? {
            songs::discard_unless_kept(&app, hash).await?;
        }
        Ok(StatusCode::NO_CONTENT)
    });
    deleting.await.map_err(Refusal::internal)?
}
