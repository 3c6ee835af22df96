//! `https` and `wss` for real, through a TLS front on loopback. The game is told which authority
//! to trust by `SSL_CERT_FILE`, and `openssl` makes the throwaway certificates.

use std::io::{BufRead, BufReader};
use std::net::SocketAddr;
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::{Arc, mpsc};
use std::time::Duration;

use pulsegrid_server::{Config, Server};
use serde_json::Value;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::{TcpListener, TcpStream};
use tokio_rustls::LazyConfigAcceptor;
use tokio_rustls::rustls::ServerConfig;
use tokio_rustls::rustls::pki_types::pem::PemObject;
use tokio_rustls::rustls::pki_types::{CertificateDer, PrivateKeyDer};
use tokio_rustls::rustls::server::Acceptor;

use crate::support::GAME;

struct Site {
    url: String,
    /// The first request of each connection, or why its handshake failed.
    heard: mpsc::Receiver<Result<String, String>>,
    _runtime: tokio::runtime::Runtime,
    folder: tempfile::TempDir,
}

impl Site {
    /// Requests are shown one certificate and sockets another: `good`, `stranger` or `elsewhere`.
    fn start(for_requests: &str, for_sockets: &str) -> Self {
        let (folder, runtime) =
            (tempfile::tempdir().unwrap(), tokio::runtime::Runtime::new().unwrap());
        let here = "-addext basicConstraints=CA:FALSE -addext subjectAltName=IP:127.0.0.1";
        for (name, extra) in [
            ("trusted", String::new()),
            ("unknown", String::new()),
            ("good", format!("-CA trusted.pem -CAkey trusted.key {here}")),
            ("stranger", format!("-CA unknown.pem -CAkey unknown.key {here}")),
            ("elsewhere", format!("-CA trusted.pem -CAkey trusted.key {here}1")),
        ] {
            let arguments = format!(
                "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 1 \
                 -subj /CN={name} -keyout {name}.key -out {name}.pem {extra}"
            );
            let mut openssl = Command::new("openssl");
            let made = openssl.args(arguments.split_whitespace()).current_dir(&folder).output();
            assert!(made.as_ref().is_ok_and(|made| made.status.success()), "{made:?}");
        }
        let shown = [for_requests, for_sockets].map(|name| identity(folder.path(), name));
        let (hear, heard) = mpsc::channel();
        let url = runtime.block_on(async {
            let config = Config::new("127.0.0.1:0".parse().unwrap(), folder.path().join("server"));
            let server = Server::bind(config).await.unwrap();
            let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
            let (url, behind) =
                (format!("https://{}", listener.local_addr().unwrap()), server.address());
            tokio::spawn(server.serve(std::future::pending()));
            tokio::spawn(async move {
                while let Ok((client, _)) = listener.accept().await {
                    tokio::spawn(carry(client, shown.clone(), behind, hear.clone()));
                }
            });
            url
        });
        Self { url, heard, _runtime: runtime, folder }
    }

    fn bot(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(GAME);
        command.args(["bot", "--json", "--server", &self.url]).args(arguments);
        command.env("SSL_CERT_FILE", self.folder.path().join("trusted.pem"));
        command.env_remove("SSL_CERT_DIR").stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }
}

fn identity(folder: &Path, name: &str) -> Arc<ServerConfig> {
    let certificate = CertificateDer::from_pem_file(folder.join(format!("{name}.pem"))).unwrap();
    let key = PrivateKeyDer::from_pem_file(folder.join(format!("{name}.key"))).unwrap();
    #[allow(deprecated, reason = "it takes the one provider that the game is built with")]
    let config = ServerConfig::builder().with_no_client_auth();
    Arc::new(config.with_single_cert(vec![certificate], key).unwrap())
}

async fn carry(
    client: TcpStream,
    [for_requests, for_sockets]: [Arc<ServerConfig>; 2],
    behind: SocketAddr,
    hear: mpsc::Sender<Result<String, String>>,
) -> std::io::Result<()> {
    let greeting = LazyConfigAcceptor::new(Acceptor::default(), client).await?;
    // Only the game's requests name the protocols that they speak.
    let shown = if greeting.client_hello().alpn().is_some() { for_requests } else { for_sockets };
    let mut client = (greeting.into_stream(shown).await)
        .inspect_err(|error| drop(hear.send(Err(error.to_string()))))?;
    let (mut first, mut server) = (Vec::with_capacity(4096), TcpStream::connect(behind).await?);
    client.read_buf(&mut first).await?;
    hear.send(Ok(String::from_utf8_lossy(&first).to_lowercase())).ok();
    server.write_all(&first).await?;
    tokio::io::copy_bidirectional(&mut client, &mut server).await.map(drop)
}

#[test]
#[ignore = "a system test: it needs openssl"]
fn two_bots_race_over_https_and_wss() {
    let site = Site::start("good", "good");
    let mut host = site.bot(&["--open-room", "--seconds", "8"]).spawn().unwrap();
    let line = BufReader::new(host.stderr.as_mut().unwrap()).lines().next().unwrap().unwrap();
    let guest = site.bot(&["--room", line.strip_prefix("Room ").expect(&line)]).output();
    for output in [guest, host.wait_with_output()] {
        let report: Value = serde_json::from_slice(&output.unwrap().stdout).unwrap();
        assert!(report["rank"].is_u64() && report["client_score"] == report["server_score"]);
    }
    let sockets =
        site.heard.try_iter().flatten().filter(|head| head.contains("upgrade: websocket"));
    assert!(sockets.count() >= 2);
}

#[test]
#[ignore = "a system test: it needs openssl"]
fn a_certificate_that_is_not_trusted_is_refused_with_the_reason_before_any_request() {
    for (shown, reason) in [("stranger", "no authority"), ("elsewhere", "for another address")] {
        let site = Site::start(shown, "good");
        let output = site.bot(&[]).output().unwrap();
        let said = String::from_utf8(output.stderr).unwrap();
        assert!(said.contains("certificate is not trusted") && said.contains(reason), "{said}");
        assert_eq!((output.status.code(), said.lines().count()), (Some(1), 1));
        assert_eq!(site.heard.try_iter().flatten().count(), 0);
    }
}

#[test]
#[ignore = "a system test: it needs openssl"]
fn a_socket_refuses_a_certificate_that_is_not_trusted_too() {
    let site = Site::start("good", "stranger");
    let mut bot = site.bot(&["--open-room", "--seconds", "8"]).spawn().unwrap();
    let socket = std::iter::from_fn(|| site.heard.recv_timeout(Duration::from_secs(60)).ok())
        .find(|heard| heard.as_ref().map_or(true, |head| head.contains("upgrade: websocket")));
    bot.kill().and_then(|()| bot.wait()).unwrap();
    assert!(matches!(&socket, Some(Err(alert)) if alert.contains("UnknownCA")), "{socket:?}");
}
