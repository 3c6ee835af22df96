//! The API's description, generated from the same routes that serve it.

use std::sync::LazyLock;

use axum::Json;
use pulsegrid_shared::protocol::{ApiError, ClientMessage, League, ServerMessage, View};
use utoipa::openapi::security::{Http, HttpAuthScheme, SecurityScheme};
use utoipa::openapi::{self, Content, Ref, ResponseBuilder};
use utoipa::{OpenApi, ToSchema};
use utoipa_axum::routes;

use super::App;
use crate::http::Routes;

#[derive(OpenApi)]
#[openapi(
    info(title = "Pulsegrid"),
    components(schemas(ApiError, League, View, ClientMessage, ServerMessage))
)]
struct Outline;

/// What no route's bodies bring with them.
pub(super) fn outline() -> openapi::OpenApi {
    let mut outline = Outline::openapi();
    outline.info.license = None;
    let bearer = SecurityScheme::Http(Http::new(HttpAuthScheme::Bearer));
    outline.components.get_or_insert_default().add_security_scheme("token", bearer);
    outline
}

pub(super) fn routes() -> Routes<App> {
    Routes::default().routes(routes!(describe))
}

/// This document.
#[utoipa::path(
    get,
    path = "/openapi.json",
    responses((status = OK, description = "OpenAPI 3.1", body = Object))
)]
async fn describe() -> Json<&'static openapi::OpenApi> {
    Json(description())
}

pub(super) fn description() -> &'static openapi::OpenApi {
    static DOCUMENT: LazyLock<openapi::OpenApi> = LazyLock::new(document);
    &DOCUMENT
}

fn document() -> openapi::OpenApi {
    let mut document = super::router::all_routes().into_openapi();
    let items = document.paths.paths.values_mut();
    let operations = items.flat_map(|item| {
        [&mut item.get, &mut item.post, &mut item.put, &mut item.patch, &mut item.delete]
    });
    for operation in operations.flatten() {
        for (statuses, description) in [
            ("4XX", "The request is refused; `code` says why"),
            ("5XX", "The server is busy or has failed; try again"),
        ] {
            let error = Content::new(Some(Ref::from_schema_name(ApiError::name())));
            let reply =
                ResponseBuilder::new().description(description).content("application/json", error);
            operation.responses.responses.insert(statuses.into(), reply.into());
        }
    }
    document
}
