//! Keeps passwords off plain HTTP outside the local network. Every request passes through here.

use std::net::IpAddr;
use std::sync::Arc;

use url::{Host, Url};

use super::IN_BROWSER;
use super::http::{Body, SendError, Transport};

/// How a password starts in the JSON of any route. A quote inside a text is escaped, so only a
/// field can match.
const FIELD: &[u8] = br#""password":""#;

/// What may carry `body` to `url`: as a rule, `usual`.
pub(super) async fn safe_transport(
    usual: &Arc<dyn Transport>,
    url: &Url,
    body: &Body,
) -> Result<Arc<dyn Transport>, SendError> {
    if url.scheme() == "https" || !holds_password(body) {
        return Ok(Arc::clone(usual));
    }
    let if_local = |address| is_local(address).then(|| Arc::clone(usual));
    let transport = match url.host() {
        Some(Host::Ipv4(address)) => if_local(address.into()),
        Some(Host::Ipv6(address)) => if_local(address.into()),
        Some(Host::Domain(name)) => usual.confined(name).await.map_err(SendError::Unreachable)?,
        None => None,
    };
    transport.ok_or_else(|| SendError::Unsafe(refusal(url)))
}

fn holds_password(body: &Body) -> bool {
    matches!(body, Body::Json(json) if json.windows(FIELD.len()).any(|part| part == FIELD))
}

/// Whether an address is this machine's or a private network's. The range that providers share
/// among their customers, 100.64.0.0/10, is neither.
pub(super) fn is_local(address: IpAddr) -> bool {
    match address.to_canonical() {
        address if address.is_loopback() || address.is_unspecified() => true,
        IpAddr::V4(address) => address.is_private() || address.is_link_local(),
        IpAddr::V6(address) => address.is_unique_local() || address.is_unicast_link_local(),
    }
}

fn refusal(url: &Url) -> String {
    let at_home = match IN_BROWSER && url.domain().is_some() {
        true => ". If it is on your own network, open it by its IP address",
        false => "",
    };
    format!(
        "your password was not sent, since others could read it on its way to {} without https. \
         Use the server's https:// address, or ask its operator to start it with --domain{at_home}",
        url.host_str().unwrap_or_default()
    )
}

#[cfg(test)]
mod tests {
    use std::io::{Read, Write};
    use std::net::TcpListener;
    use std::time::Duration;

    use pulsegrid_shared::protocol::{DeleteAccount, SetPassword, SignIn};
    use serde_json::{json, to_vec};

    use super::*;
    use crate::platform::http::{Exchange, Http, Meter, Method, Reply, Request};
    use crate::platform::task;

    /// Answers everything without a network, and knows no name to be local.
    #[derive(Debug)]
    struct Agreeable;

    impl Transport for Agreeable {
        fn carry<'a>(&'a self, _: Url, _: Request<'a>, _: Meter) -> Exchange<'a> {
            Box::pin(async { Ok(Reply { status: 200, body: Vec::new() }) })
        }
    }

    fn post(http: &Http, json: &[u8]) -> Result<u16, SendError> {
        let request = Request {
            method: Method::POST,
            path: "/",
            query: &[],
            token: None,
            body: Body::Json(json.into()),
            patience: Duration::from_secs(30),
            reply_bytes: 0,
        };
        task::block_on(http.send(request)).map(|reply| reply.status)
    }

    fn is_sent(address: &str, json: &[u8]) -> bool {
        match post(&Http::over(Agreeable, address.parse().unwrap()), json) {
            Err(SendError::Unsafe(why)) if why.contains("https://") => false,
            sent => sent.unwrap() == 200,
        }
    }

    fn bodies_with_passwords() -> [Vec<u8>; 3] {
        let password = || "open sesame".into();
        [
            to_vec(&SignIn { name: "Ann".parse().unwrap(), password: password() }),
            to_vec(&SetPassword { password: password(), current: None }),
            to_vec(&DeleteAccount { password: Some(password()) }),
        ]
        .map(Result::unwrap)
    }

    #[test]
    fn a_password_goes_only_over_https_or_to_the_local_network() {
        let safe = "https://192.0.2.1 https://a.example 127.0.0.2 10.1.2.3 172.31.0.1 192.168.0.9 \
                    169.254.0.1 [::1] [fd00::1] [fe80::1] [::ffff:10.0.0.1]";
        let unsafe_ = "192.0.2.1 172.32.0.1 100.64.0.1 3221225985 [2001:db8::1] [::ffff:192.0.2.1] \
                       a.example 10.0.0.1.example localhost.example";
        for body in bodies_with_passwords() {
            safe.split(' ').for_each(|address| assert!(is_sent(address, &body), "{address}"));
            unsafe_.split(' ').for_each(|address| assert!(!is_sent(address, &body), "{address}"));
        }
    }

    #[test]
    fn a_request_without_one_goes_anywhere() {
        let quoting = json!({"name": r#""password":""#, "title": "password"});
        for body in [to_vec(&DeleteAccount { password: None }), to_vec(&quoting)] {
            assert!(is_sent("192.0.2.1", &body.unwrap()));
        }
    }

    #[test]
    fn a_name_that_leads_to_this_machine_gets_it_and_its_redirect_does_not() {
        let [asked, other] = [(); 2].map(|()| TcpListener::bind("127.0.0.1:0").unwrap());
        let address = format!("localhost:{}", asked.local_addr().unwrap().port());
        let reply = format!(
            "HTTP/1.1 307 Moved\r\nlocation: http://{}/\r\ncontent-length: 0\r\n\r\n",
            other.local_addr().unwrap()
        );
        let serving = std::thread::spawn(move || {
            let (mut stream, mut heard) = (asked.accept().unwrap().0, Vec::new());
            while !heard.ends_with(b"sesame\"}") {
                let mut byte = [0];
                stream.read_exact(&mut byte).unwrap();
                heard.extend(byte);
            }
            stream.write_all(reply.as_bytes()).unwrap();
        });
        let http = Http::new(address.parse().unwrap()).unwrap();
        assert_eq!(post(&http, &bodies_with_passwords()[0]).unwrap(), 307);
        serving.join().unwrap();
        other.set_nonblocking(true).unwrap();
        assert!(other.accept().is_err());
    }

    #[test]
    fn a_name_whose_addresses_are_all_public_gets_no_transport() {
        // A name in digits is looked up without any network.
        let local = |name| task::block_on(crate::platform::host::http::Client::local(name));
        assert!(local("192.0.2.1").unwrap().is_none() && local("10.0.0.1").unwrap().is_some());
    }
}
