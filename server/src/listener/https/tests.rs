//! All that needs no authority. `client/web/tests/https.test.js` has a real one.

use std::net::SocketAddr;
use std::time::Duration;

use axum::http::StatusCode;
use rcgen::{CertificateParams, KeyPair, date_time_ymd};
use tempfile::TempDir;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpListener;

use super::*;
use crate::Server;

const DOMAIN: &str = "play.example";

/// A server's folder and settings, with an authority that takes connections and never answers.
struct Site {
    config: Config,
    settings: HttpsConfig,
    root: String,
    _authority: TcpListener,
    _folder: TempDir,
}

/// A key and a certificate for [`DOMAIN`] that holds from the start of one year to that of another.
fn pem(from: i32, to: i32) -> (String, String) {
    let key = KeyPair::generate().unwrap();
    let mut contents = CertificateParams::new([DOMAIN.into()]).unwrap();
    (contents.not_before, contents.not_after) =
        (date_time_ymd(from, 1, 1), date_time_ymd(to, 1, 1));
    (key.serialize_pem(), contents.self_signed(&key).unwrap().pem())
}

impl Site {
    async fn new(from: i32, to: i32) -> Self {
        let (folder, any) = (tempfile::tempdir().unwrap(), SocketAddr::from(([127, 0, 0, 1], 0)));
        let (authority, (key, root)) = (TcpListener::bind(any).await.unwrap(), pem(from, to));
        let mut settings: HttpsConfig = DOMAIN.parse().unwrap();
        settings.listen = Some(any);
        settings.acme_directory = format!("https://{}/", authority.local_addr().unwrap());
        settings.acme_ca = Some(folder.path().join("root.pem"));
        std::fs::write(folder.path().join("root.pem"), &root).unwrap();
        let mut config = Config::new(any, folder.path().into());
        config.serve_https(settings.clone());
        let files = Files::open(folder.path(), &settings).unwrap();
        files.write(&files.certificate, &(key + &root)).unwrap();
        Self { config, settings, root, _authority: authority, _folder: folder }
    }

    fn open(&self) -> Arc<Https> {
        Https::open(&self.config, &self.settings).unwrap()
    }

    /// Starts the server, and gives its usual address and a client that finds the domain there.
    async fn serve(&self) -> (SocketAddr, reqwest::Client) {
        let server = Server::bind(self.config.clone()).await.unwrap();
        let address = server.address();
        tokio::spawn(server.serve(std::future::pending()));
        let client = reqwest::Client::builder()
            .no_proxy()
            .redirect(reqwest::redirect::Policy::none())
            .resolve(DOMAIN, address)
            .tls_certs_only(reqwest::Certificate::from_pem(self.root.as_bytes()));
        (address, client.build().unwrap())
    }
}

#[tokio::test]
async fn plain_http_is_sent_to_https_but_for_monitors_and_the_local_network() {
    let site = Site::new(2000, 3000).await;
    let (address, client) = site.serve().await;
    let get = async |url: String| client.get(url).send().await.unwrap();
    let host = format!("{DOMAIN}:{}", address.port());

    let page = get(format!("https://{host}/")).await;
    assert_eq!(page.headers()[STRICT_TRANSPORT_SECURITY], HTTPS_ONLY);
    let page = page.text().await.unwrap();
    assert!(page.contains(&format!("https://{host}/")) && !page.contains("http://play"), "{page}");

    let moved = get(format!("http://{host}//play/?room=K7MQ2")).await;
    assert_eq!(moved.status(), StatusCode::PERMANENT_REDIRECT);
    assert_eq!(moved.headers()["location"], "https://play.example//play/?room=K7MQ2");
    let refused = get(format!("http://{host}/api/v1/server")).await;
    assert_eq!(refused.status(), StatusCode::FORBIDDEN);
    assert!(refused.text().await.unwrap().contains("use https://play.example"));
    for url in [format!("{host}/healthz"), format!("{host}/readyz"), format!("{address}/")] {
        assert_eq!(get(format!("http://{url}")).await.status(), StatusCode::OK, "{url}");
    }
}

#[tokio::test]
async fn with_no_valid_certificate_plain_http_says_so_and_the_node_is_not_ready() {
    let site = Site::new(2000, 2001).await;
    let (address, client) = site.serve().await;
    let host = format!("{DOMAIN}:{}", address.port());
    let failure = client.get(format!("https://{host}/")).send().await.unwrap_err();
    assert!(format!("{failure:?}").contains("AccessDenied"), "{failure:?}");
    for url in [format!("{host}/"), format!("{host}/api/v1/server"), format!("{address}/readyz")] {
        let reply = client.get(format!("http://{url}")).send().await.unwrap();
        assert_eq!(reply.status(), StatusCode::SERVICE_UNAVAILABLE);
        assert!(reply.text().await.unwrap().contains("has no certificate yet"));
    }
}

#[tokio::test]
async fn a_visit_is_local_only_from_a_local_address_and_to_a_local_name() {
    let mut site = Site::new(2000, 3000).await;
    site.config.peer_address = Some("one.nodes.example:7878".into());
    let https = site.open();
    let is_local = |peer: &str, host| https.is_local_visit(peer.parse().unwrap(), host);
    for host in ["10.0.0.2:7878", "[::1]", "server-2:1", "Pi.Local", "one.nodes.example:7878"] {
        assert!(is_local("::ffff:10.0.0.1", host) && !is_local("192.0.2.1", host), "{host}");
    }
    for host in [DOMAIN, "PLAY.example.:80", "www.example", "192.0.2.2", "[2001:db8::1]", ""] {
        assert!(!is_local("10.0.0.1", host), "{host}");
    }
}

#[tokio::test]
async fn a_handshake_that_stalls_or_trickles_is_ended() {
    let (site, limit) = (Site::new(2000, 3000).await, Duration::from_millis(100));
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    // The start of a record of 16,000 bytes.
    for sent in [&[][..], &[HANDSHAKE, 3, 1, 0x3e, 0x80]] {
        let mut client = TcpStream::connect(listener.local_addr().unwrap()).await.unwrap();
        client.write_all(sent).await.unwrap();
        let trickle = async {
            while sent.is_empty() || client.write_all(&[0]).await.is_ok() {
                tokio::time::sleep(limit / 10).await;
            }
        };
        let (tcp, https) = (listener.accept().await.unwrap().0, site.open());
        tokio::select! {
            opened = crate::listener::open(tcp, Some(&https), limit) => {
                assert_eq!(opened.err().unwrap().kind(), io::ErrorKind::TimedOut);
            }
            () = trickle => panic!("the connection broke before its time was up"),
        }
        assert!(client.read_u8().await.is_err());
    }
}

#[test]
fn a_certificate_is_due_with_a_third_of_its_life_left_and_must_match_its_key() {
    let ((key, chain), (other_key, _)) = (pem(2001, 2004), pem(2001, 2004));
    let certificate = Certificate::parse((key + &chain).as_bytes()).unwrap();
    assert_eq!(certificate.due.to_string(), "2003-01-01T00:00:00Z");
    for useless in [other_key.clone() + &chain, other_key, chain, "junk".into()] {
        assert!(Certificate::parse(useless.as_bytes()).is_err());
    }
}

#[tokio::test]
async fn a_stored_certificate_serves_only_its_own_authority_and_a_broken_one_stops_nothing() {
    let mut site = Site::new(2000, 3000).await;
    let https = site.open();
    assert!(https.certificates.usable().is_some());
    assert_eq!(https.files.account_key().unwrap(), site.open().files.account_key().unwrap());
    site.settings.acme_directory += "other";
    assert!(site.open().certificates.usable().is_none());
    std::fs::write(&site.open().files.certificate, "junk").unwrap();
    assert!(site.open().certificates.usable().is_none());
}
