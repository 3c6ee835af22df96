//! Carries HTTP requests, with `fetch`.

use serde::Deserialize;
use url::Url;

use super::bridge::Channel;
use crate::platform::http::{Address, Body, Meter, Reply, Request, TOO_LARGE, TOO_SLOW};

#[derive(Deserialize)]
enum Part {
    Head { status: u16, length: Option<u64> },
    Chunk,
    End,
    TimedOut,
}

/// Sends requests with the browser's `fetch`.
#[derive(Clone, Debug)]
pub(in crate::platform) struct Client;

impl Client {
    pub(in crate::platform) fn new(_: &Address) -> Result<Self, String> {
        Ok(Self)
    }

    /// A page cannot learn where a name leads, so only those count that are local by definition.
    pub(in crate::platform) async fn local(name: &str) -> Result<Option<Self>, String> {
        let ending = name.trim_end_matches('.').rsplit('.').next();
        Ok(matches!(ending, Some("localhost" | "local")).then_some(Self))
    }

    pub(in crate::platform) async fn send(
        &self,
        url: Url,
        request: Request<'_>,
        meter: Meter,
    ) -> Result<Reply, String> {
        let (bytes, file) = match &request.body {
            Body::None => (&[][..], None),
            Body::Json(bytes) | Body::Bytes(bytes) => (&bytes[..], None),
            Body::File(file, _) => (&[][..], Some(&file.path)),
        };
        let (method, token) = (request.method.as_str(), request.token.map(|token| token.reveal()));
        let patience = request.patience.as_millis() as u64;
        let is_json = matches!(request.body, Body::Json(_));
        let mut parts =
            Channel::open(("fetch", method, url.as_str(), token, patience, file, is_json), bytes);
        let (mut status, mut length, mut body) = (0, None, Vec::new());
        loop {
            match parts.next().await? {
                (Part::Head { status: said, length: all }, _) => (status, length) = (said, all),
                (Part::Chunk, chunk) if (body.len() + chunk.len()) as u64 > request.reply_bytes => {
                    return Err(TOO_LARGE.into());
                }
                (Part::Chunk, chunk) => body.extend(chunk),
                (Part::End, _) => return Ok(Reply { status, body }),
                (Part::TimedOut, _) => return Err(TOO_SLOW.into()),
            }
            meter.show(body.len() as u64, length);
        }
    }
}
