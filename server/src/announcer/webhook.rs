//! Posting one message to a webhook in Discord's format, and reading what it answers.

use std::time::Duration;

use reqwest::header::HeaderMap;
use reqwest::redirect::Policy;
use reqwest::{Client, StatusCode, Url};
use serde_json::{Value, json};

use crate::StartError;

/// A wait that the webhook asks for is cut to this, in case it is a mistake.
const LONGEST_LIMIT: Duration = Duration::from_secs(60 * 60);
/// The wait when it is limiting but does not say for how long.
const USUAL_LIMIT: Duration = Duration::from_secs(5);

/// Its URL is a secret, and is in no message or log.
pub(super) struct Webhook {
    client: Client,
    url: Url,
}

/// What came of a message. A cause completes "the webhook …".
pub(super) enum Reply {
    /// The next message must wait this long.
    Taken {
        wait: Duration,
    },
    Limited {
        wait: Duration,
    },
    /// It objects to this very message.
    Rejected(String),
    /// It was sent the message, and may have posted it.
    Silent,
    Failed(String),
}

impl Webhook {
    pub(super) fn new(url: &str, patience: Duration) -> Result<Self, StartError> {
        let url =
            Url::parse(url.trim()).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
        let mut url =
            url.ok_or(StartError::Setting("--webhook-url must be an http or https URL"))?;
        // Without this, Discord answers before it knows whether it has kept the message.
        url.query_pairs_mut().append_pair("wait", "true");
        crate::cryptography::provider();
        let client = Client::builder().connect_timeout(patience / 2).timeout(patience);
        let client = client.redirect(Policy::none());
        let client = client.user_agent(concat!("pulsegrid-server/", env!("CARGO_PKG_VERSION")));
        let no_roots = "--webhook-url needs this system's root certificates, which cannot be read";
        Ok(Self { client: client.build().or(Err(StartError::Setting(no_roots)))?, url })
    }

    /// A receiver that knows the `Idempotency-Key` header can tell a repeat by `key`.
    pub(super) async fn post(&self, text: &str, key: &str) -> Reply {
        let body = json!({"content": text, "allowed_mentions": {"parse": []}});
        let request = self.client.post(self.url.clone()).header("idempotency-key", key);
        let response = match request.json(&body).send().await {
            Ok(response) => response,
            Err(error) if error.is_timeout() && !error.is_connect() => return Reply::Silent,
            Err(error) => {
                let cause = anyhow::Error::from(error.without_url());
                return Reply::Failed(format!("cannot be reached: {}", cause.root_cause()));
            }
        };
        let (status, headers) = (response.status(), response.headers());
        let is_spent = headers.get("x-ratelimit-remaining").is_some_and(|left| left == "0");
        let reset = seconds(headers, "x-ratelimit-reset-after").filter(|_| is_spent);
        let retry = seconds(headers, "retry-after").max(reset);
        match status {
            _ if status.is_success() => Reply::Taken { wait: reset.unwrap_or_default() },
            StatusCode::TOO_MANY_REQUESTS => {
                // Its first piece is all of Discord's body, and bounds what is read of any other.
                let mut response = response;
                let body = response.chunk().await.ok().flatten().unwrap_or_default();
                let body: Value = serde_json::from_slice(&body).unwrap_or_default();
                let said = body["retry_after"].as_f64().and_then(wait_of);
                Reply::Limited { wait: retry.max(said).unwrap_or(USUAL_LIMIT) }
            }
            StatusCode::BAD_REQUEST | StatusCode::PAYLOAD_TOO_LARGE => {
                Reply::Rejected(format!("answered {status}"))
            }
            _ => match retry {
                Some(wait) => Reply::Limited { wait },
                None => Reply::Failed(format!("answered {status}")),
            },
        }
    }
}

fn seconds(headers: &HeaderMap, name: &str) -> Option<Duration> {
    wait_of(headers.get(name)?.to_str().ok()?.parse().ok()?)
}

fn wait_of(seconds: f64) -> Option<Duration> {
    Some(Duration::try_from_secs_f64(seconds).ok()?.min(LONGEST_LIMIT))
}
