//! PostgreSQL behind PgBouncer, on loopback.

use std::net::{TcpListener, TcpStream};
use std::os::unix::fs::MetadataExt;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use reqwest::Url;
use tempfile::TempDir;

use super::databases::Cluster;
use super::*;
use crate::{Config, Server};

struct PgBouncer {
    process: Child,
    /// The database's URL through it.
    url: String,
    folder: TempDir,
}

impl PgBouncer {
    /// In session mode, with more lines for its configuration.
    fn start(database: &str, settings: &str) -> Self {
        let (folder, mut url) = (TempDir::new().unwrap(), Url::parse(database).unwrap());
        let port = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
        let users = format!("\"{}\" \"{}\"\n", url.username(), url.password().unwrap());
        let config = format!(
            "[databases]\n* = host=127.0.0.1 port={}\n[pgbouncer]\nlisten_addr = 127.0.0.1\n\
             listen_port = {port}\nunix_socket_dir =\nauth_type = scram-sha-256\n\
             auth_file = users.txt\npool_mode = session\n{settings}\n",
            url.port().unwrap()
        );
        std::fs::write(folder.path().join("users.txt"), users).unwrap();
        std::fs::write(folder.path().join("pgbouncer.ini"), config).unwrap();
        let mut command = Command::new("/usr/sbin/pgbouncer");
        // It does not run as root.
        if folder.path().metadata().unwrap().uid() == 0 {
            command.arg("--user=postgres");
        }
        command.arg("pgbouncer.ini").current_dir(folder.path()).stderr(Stdio::null());
        url.set_port(Some(port)).unwrap();
        let pooler = Self { process: command.spawn().unwrap(), url: url.into(), folder };
        let start = Instant::now();
        while TcpStream::connect(("127.0.0.1", port)).is_err() {
            assert!(start.elapsed() < Duration::from_secs(60), "PgBouncer did not start");
            std::thread::sleep(Duration::from_millis(50));
        }
        pooler
    }
}

impl Drop for PgBouncer {
    fn drop(&mut self) {
        drop(self.process.kill());
        drop(self.process.wait());
    }
}

#[tokio::test]
#[ignore = "needs PostgreSQL and PgBouncer"]
async fn a_pooler_that_refuses_the_server_works_with_the_line_that_the_error_gives() {
    let cluster = Cluster::start();
    let database = cluster.new_database();
    let strict = PgBouncer::start(&database, "");
    let mut config = Config::new(([127, 0, 0, 1], 0).into(), strict.folder.path().join("data"));
    config.database_url = Some(strict.url.clone());
    let said = Server::bind(config).await.err().unwrap().to_string();
    let line = said.split('`').nth(1).unwrap_or_else(|| panic!("{said}"));

    let pooler = PgBouncer::start(&database, line);
    let url = pooler.url.clone();
    let server = TestServer::start_changed(|config| config.database_url = Some(url)).await;
    let ann = server.sign_up("Ann", League::Bots).await;
    let run = server.finished_run(&ann, 900).await;
    assert_eq!(ann.submit(&run).await.status, 200);
    assert_eq!(cluster.query(&database, "SELECT COUNT(*) FROM runs"), "1");
}
