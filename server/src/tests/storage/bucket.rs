//! Audio in S3, as SeaweedFS serves it on loopback.

use std::net::TcpListener;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use futures_util::TryStreamExt;
use object_store::ObjectStore;
use object_store::aws::AmazonS3Builder;

use super::*;
use crate::{Config, Server};

const KEYS: [(&str, &str); 2] =
    [("AWS_ACCESS_KEY_ID", "pulsegrid"), ("AWS_SECRET_ACCESS_KEY", "throwaway-secret")];
const URL: &str = "s3://audio/under/prefix";
/// Tells the test that it is the copy of itself that has the variables, and which ones.
const ROLE: &str = "PULSEGRID_TEST_ROLE";

struct Seaweed(Child);

impl Seaweed {
    /// With its endpoint.
    fn start(folder: &Path) -> (Self, String) {
        let mut command = Command::new("weed");
        command.args(["server", "-dir=.", "-ip=127.0.0.1", "-ip.bind=127.0.0.1", "-filer", "-s3"]);
        command.args(["-master.telemetry=false", "-master.volumeSizeLimitMB=64"]);
        command.args(["-s3.port.iceberg=0", "-volume.minFreeSpace=0", "-master.peers=none"]);
        let listeners = [(); 8].map(|()| TcpListener::bind("127.0.0.1:0").unwrap());
        let ports = listeners.map(|listener| listener.local_addr().unwrap().port());
        for (part, ports) in ["s3", "master", "volume", "filer"].iter().zip(ports.chunks(2)) {
            command.arg(format!("-{part}.port={}", ports[0]));
            command.arg(format!("-{part}.port.grpc={}", ports[1]));
        }
        command.current_dir(folder).envs(KEYS).stdout(Stdio::null()).stderr(Stdio::null());
        let weed = Self(command.spawn().expect("weed is on the path"));
        let (endpoint, start) = (format!("http://127.0.0.1:{}", ports[0]), Instant::now());
        let mut make_bucket = Command::new("curl");
        make_bucket.args(["-fs", "--noproxy", "*", "-XPUT", "--aws-sigv4", "aws:amz:us-east-1:s3"]);
        make_bucket.args(["-u", &format!("{}:{}", KEYS[0].1, KEYS[1].1)]);
        make_bucket.arg(format!("{endpoint}/audio"));
        while !make_bucket.output().unwrap().status.success() {
            assert!(start.elapsed() < Duration::from_secs(90), "SeaweedFS did not start");
            std::thread::sleep(Duration::from_millis(200));
        }
        (weed, endpoint)
    }
}

impl Drop for Seaweed {
    fn drop(&mut self) {
        drop(self.0.kill());
        drop(self.0.wait());
    }
}

/// A process cannot safely set its own variables, so this test starts itself with them.
#[tokio::test]
#[ignore = "needs SeaweedFS"]
async fn nodes_share_audio_through_a_bucket_and_wrong_keys_stop_the_start() {
    match std::env::var(ROLE).as_deref() {
        Ok("right keys") => return share_audio().await,
        Ok(cause) => return refuse_to_start(cause).await,
        Err(_) => {}
    }
    let folder = tempfile::tempdir().unwrap();
    let (_weed, endpoint) = Seaweed::start(folder.path());
    let name = std::thread::current().name().unwrap().to_owned();
    for (role, secret) in [("right keys", KEYS[1].1), ("403", "throwaway"), ("set AWS_", "")] {
        let mut again = Command::new(std::env::current_exe().unwrap());
        again.args(["--exact", "--ignored", &name]).env_clear().envs(KEYS).env(KEYS[1].0, secret);
        let output = again.env("AWS_ENDPOINT_URL", &endpoint).env(ROLE, role).output().unwrap();
        let said = String::from_utf8_lossy(&output.stdout);
        assert!(said.contains("ok. 1 passed"), "{role}: {said}");
    }
}

async fn refuse_to_start(cause: &str) {
    let folder = tempfile::tempdir().unwrap();
    let mut config = Config::new(([127, 0, 0, 1], 0).into(), folder.path().into());
    config.audio_url = Some(URL.into());
    let said = Server::bind(config).await.err().unwrap().to_string();
    assert!(said.contains(cause) && !said.contains("throwaway") && !said.contains('\n'), "{said}");
}

async fn share_audio() {
    let server = TestServer::start_changed(|config| config.audio_url = Some(URL.into())).await;
    let ann = server.person("Ann").await;
    let elsewhere = Caller { address: server.twin().await, ..ann.clone() };
    // The second goes in several parts.
    let files = [wav(0.5), [wav(0.6), vec![7; 12 << 20]].concat()];
    for file in &files {
        let song: Song = ann.upload("", file).await.ok();
        assert!(elsewhere.get(&format!("/songs/{}/audio", song.id)).await.body == *file);
    }
    let bucket = AmazonS3Builder::from_env().with_bucket_name("audio").with_allow_http(true);
    let bucket = bucket.build().unwrap();
    let objects = async || bucket.list(None).try_collect::<Vec<_>>().await.unwrap();
    let kept = objects().await;
    assert!(kept.iter().all(|object| object.location.as_ref().starts_with("under/prefix/")));
    assert_eq!((kept.len(), server.kept_files().len()), (3, 0), "two files and the marker");
    assert_eq!(delete(&ann).await.status, 204);
    assert_eq!(objects().await.len(), 1);
}
