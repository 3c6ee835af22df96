//! Every failure as an [`ApiError`] with a fitting status.

use std::fmt::Display;

use axum::Json;
use axum::http::header::{CONTENT_LENGTH, CONTENT_TYPE, RETRY_AFTER, WWW_AUTHENTICATE};
use axum::http::{HeaderValue, StatusCode};
use axum::response::{IntoResponse, Response};
use pulsegrid_shared::protocol::limits::{BODY_BYTES, RUN_BODY_BYTES};
use pulsegrid_shared::protocol::{ApiError, ErrorCode};

use crate::store::TransientError;

/// The result of anything that a request can be refused for.
pub(crate) type Result<T> = std::result::Result<T, Refusal>;

/// A parser's message may quote the request, which can be megabytes long.
const MESSAGE_CHARS: usize = 300;

/// An error, and the seconds after which trying again may help, if that is known.
#[derive(Debug)]
pub(crate) struct Refusal(pub(crate) ApiError, Option<u32>);

impl Refusal {
    pub(crate) fn new(code: ErrorCode, message: impl Display) -> Self {
        let message = message.to_string();
        let line = message.chars().map(|c| if c.is_control() { ' ' } else { c });
        ApiError { code, message: line.take(MESSAGE_CHARS).collect() }.into()
    }

    pub(crate) fn retry_after(self, seconds: u32) -> Self {
        Self(self.0, Some(seconds))
    }

    /// The cause goes to the log alone, since it may name the server's files.
    pub(crate) fn internal(cause: impl Display) -> Self {
        tracing::error!("a request failed: {cause}");
        Self::new(ErrorCode::Internal, "the server failed; try again")
    }

    pub(crate) fn of_storage(transient: Option<TransientError>, cause: impl Display) -> Self {
        let Some(transient) = transient else { return Self::internal(cause) };
        tracing::warn!("a request was put off: {cause}");
        Self::new(ErrorCode::Busy, transient)
    }
}

impl From<ApiError> for Refusal {
    fn from(error: ApiError) -> Self {
        let wait = (error.code == ErrorCode::Busy).then_some(1);
        Self(error, wait)
    }
}

impl From<sqlx::Error> for Refusal {
    fn from(error: sqlx::Error) -> Self {
        Self::of_storage(TransientError::of(&error), error)
    }
}

impl From<std::io::Error> for Refusal {
    fn from(error: std::io::Error) -> Self {
        Self::of_storage(TransientError::of_file(&error), error)
    }
}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        use ErrorCode::*;
        let status = match self.0.code {
            Malformed => StatusCode::BAD_REQUEST,
            Unauthorized => StatusCode::UNAUTHORIZED,
            Forbidden | Kicked | WrongPassword | Banned | NotInvited => StatusCode::FORBIDDEN,
            NotFound => StatusCode::NOT_FOUND,
            TimedOut => StatusCode::REQUEST_TIMEOUT,
            NameTaken | TicketUsed | RoomFull | WrongPhase => StatusCode::CONFLICT,
            TicketExpired => StatusCode::GONE,
            TooLarge => StatusCode::PAYLOAD_TOO_LARGE,
            BadAudio | WrongCourse | BadMoves => StatusCode::UNPROCESSABLE_ENTITY,
            TooFast => StatusCode::TOO_MANY_REQUESTS,
            Busy => StatusCode::SERVICE_UNAVAILABLE,
            _ => StatusCode::INTERNAL_SERVER_ERROR,
        };
        let challenge = (self.0.code == Unauthorized).then_some([(WWW_AUTHENTICATE, "Bearer")]);
        (status, challenge, self.1.map(|seconds| [(RETRY_AFTER, seconds)]), Json(self.0))
            .into_response()
    }
}

/// Rewrites the refusals that axum makes by itself, which are plain text or empty.
pub(crate) async fn as_api_error(response: Response) -> Response {
    let json = HeaderValue::from_static("application/json");
    if response.status().as_u16() < 400 || response.headers().get(CONTENT_TYPE) == Some(&json) {
        return response;
    }
    let (mut parts, body) = response.into_parts();
    let text = axum::body::to_bytes(body, usize::MAX).await.unwrap_or_default();
    let text = String::from_utf8_lossy(&text);
    let Refusal(error, _) = match parts.status {
        StatusCode::NOT_FOUND => Refusal::new(ErrorCode::NotFound, "there is no such route"),
        StatusCode::METHOD_NOT_ALLOWED => {
            Refusal::new(ErrorCode::Malformed, "this route does not take that method")
        }
        StatusCode::PAYLOAD_TOO_LARGE => {
            let (run, other) = (RUN_BODY_BYTES >> 20, BODY_BYTES >> 10);
            let message = format!("the body is too large: {run} MiB for a run, else {other} KiB");
            Refusal::new(ErrorCode::TooLarge, message)
        }
        status if status.is_server_error() => Refusal::internal(text),
        status => {
            // JSON of the wrong shape is as malformed as any other.
            if status == StatusCode::UNPROCESSABLE_ENTITY {
                parts.status = StatusCode::BAD_REQUEST;
            }
            Refusal::new(ErrorCode::Malformed, text)
        }
    };
    parts.headers.remove(CONTENT_LENGTH);
    parts.headers.insert(CONTENT_TYPE, json);
    (parts, Json(error)).into_response()
}
