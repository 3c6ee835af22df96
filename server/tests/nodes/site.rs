//! Two server processes on one PostgreSQL, a balancer before them, and the game's bots.

use std::io::{BufRead, BufReader};
use std::net::SocketAddr;
use std::path::Path;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::time::Duration;

use pulsegrid_shared::protocol::{RoomCode, ServerInfo};
use serde_json::Value;
use tempfile::TempDir;
use tokio::net::{TcpListener, TcpStream};

use crate::person::get;
use crate::postgres::Cluster;

const SERVER: &str = env!("CARGO_BIN_EXE_pulsegrid-server");
/// Turns a hang into a failure.
pub(crate) const PATIENCE: Duration = Duration::from_secs(120);

pub(crate) async fn until<T>(mut found: impl AsyncFnMut() -> Option<T>) -> T {
    let waiting = async {
        loop {
            match found().await {
                Some(found) => return found,
                None => tokio::time::sleep(Duration::from_millis(50)).await,
            }
        }
    };
    tokio::time::timeout(PATIENCE, waiting).await.expect("it never came to hold")
}

/// Dropping it kills it.
pub(crate) struct Process(Child);

impl Process {
    pub(crate) fn signal(&self, name: &str) {
        let kill = format!("kill -{name} {}", self.0.id());
        assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
    }

    pub(crate) async fn exit(&mut self) -> ExitStatus {
        until(async || self.0.try_wait().unwrap()).await
    }

    /// What a bot prints once its run is stored.
    pub(crate) async fn report(&mut self) -> Value {
        assert!(self.exit().await.success(), "a bot failed");
        serde_json::from_reader(self.0.stdout.take().unwrap()).unwrap()
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        drop(self.0.kill());
        drop(self.0.wait());
    }
}

pub(crate) struct Node {
    pub(crate) process: Process,
    pub(crate) address: SocketAddr,
}

impl Node {
    fn start(database: &str, folder: &Path) -> Self {
        let mut child = Command::new(SERVER)
            .args(["--listen", "127.0.0.1:0", "--quick-match-seconds", "8"])
            .args(["--database-url", database, "--data-dir"])
            .arg(folder)
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        let log = BufReader::new(child.stderr.take().unwrap()).lines().map_while(Result::ok);
        let (process, mut log) = (Process(child), log.inspect(|line| eprintln!("{line}")));
        let address = log.find_map(|line| line.split_once("listening on http://")?.1.parse().ok());
        std::thread::spawn(move || log.count());
        Self { process, address: address.expect("the server starts") }
    }
}

pub(crate) struct Site {
    pub(crate) nodes: [Node; 2],
    pub(crate) cluster: Cluster,
    database: String,
    _folder: TempDir,
}

impl Site {
    /// It is ready once each node knows of the other.
    pub(crate) async fn start() -> Self {
        let (cluster, folder) = (Cluster::start(), TempDir::new().unwrap());
        let database = cluster.new_database();
        let nodes = [(); 2].map(|()| Node::start(&database, folder.path()));
        for node in &nodes {
            let info = async || get::<ServerInfo>(node.address, "/server").await;
            until(async || info().await.other_nodes.pop()).await;
        }
        Self { nodes, cluster, database, _folder: folder }
    }

    pub(crate) fn addresses(&self) -> [SocketAddr; 2] {
        self.nodes.each_ref().map(|node| node.address)
    }

    /// One address that leads to the first node that takes the connection.
    pub(crate) async fn balancer(&self) -> SocketAddr {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let (address, nodes) = (listener.local_addr().unwrap(), self.addresses());
        tokio::spawn(async move {
            while let Ok((mut client, _)) = listener.accept().await {
                tokio::spawn(async move {
                    let mut node = TcpStream::connect(&nodes[..]).await?;
                    tokio::io::copy_bidirectional(&mut client, &mut node).await
                });
            }
        });
        address
    }

    pub(crate) fn query(&self, sql: &str) -> String {
        self.cluster.query(&self.database, sql)
    }
}

/// The game itself, which joins a room through `entrance` and plays its next race.
pub(crate) fn bot(entrance: SocketAddr, room: RoomCode, skill: &str) -> Process {
    let child = Command::new(Path::new(SERVER).with_file_name("pulsegrid"))
        .args(["bot", "--json", "--skill", skill, "--room", &room.to_string(), "--server"])
        .arg(format!("http://{entrance}"))
        .stdout(Stdio::piped())
        .spawn();
    Process(child.expect("`cargo test --workspace` builds the game beside the server"))
}
