//! Quotas and eviction. Each file here is a third of a mebibyte, and three are a little more.

use futures_util::future::join_all;

use super::*;

async fn with_quotas(account: u32, overall: u32) -> TestServer {
    TestServer::start_changed(|config| {
        (config.account_audio_quota_mib, config.audio_quota_mib) = (account, overall);
    })
    .await
}

fn file(number: u8) -> Vec<u8> {
    wav(0.9 - f32::from(number) / 20.0)
}

async fn send(server: &TestServer, player: &Caller, number: u8) -> Song {
    server.pass(Millis(1000));
    player.upload("", &file(number)).await.ok()
}

async fn download(player: &Caller, song: &Song) -> Reply {
    player.get(&format!("/songs/{}/audio", song.id)).await
}

#[track_caller]
fn assert_keeps(server: &TestServer, songs: &[&Song]) {
    let mut hashes: Vec<_> = songs.iter().map(|song| song.file.unwrap().to_string()).collect();
    hashes.sort();
    assert_eq!(server.kept_files(), hashes);
}

#[tokio::test]
async fn an_account_past_its_quota_loses_the_audio_it_used_least_lately_and_nothing_else() {
    let server = with_quotas(1, 100).await;
    let (ann, bob) = (server.person("Ann").await, server.person("Bob").await);
    let (first, second) = (send(&server, &ann, 1).await, send(&server, &ann, 2).await);
    let verdict = server.play_pick(&ann, pick(second.id), 900).await;
    let analysis = ann.get(&format!("/songs/{}/analysis", second.id)).await.body;
    let message = ann.upload("", &file(3)).await.assert_refused(413, ErrorCode::TooLarge);
    assert!(message.contains("1 MiB of audio for each account"), "{message}");
    assert_keeps(&server, &[&first, &second]);
    assert_eq!(ann.upload("?keep=false", &file(3)).await.status, 200);
    let bobs = send(&server, &bob, 4).await;

    ann.open_room(pick(first.id)).await;
    server.pass(HOUR);
    let third = send(&server, &ann, 3).await;
    assert_keeps(&server, &[&first, &third, &bobs]);
    assert!(!ann.get(&format!("/songs/{}", second.id)).await.ok::<Song>().playable_in_rooms);
    download(&ann, &second).await.assert_refused(404, ErrorCode::NotFound);
    assert_eq!(ann.get(&format!("/songs/{}/analysis", second.id)).await.body, analysis);
    assert_eq!(server.play_pick(&ann, pick(second.id), 500).await.entry, verdict.entry);

    assert_eq!(send(&server, &ann, 2).await, second);
    assert!(download(&ann, &second).await.body == file(2));
}

#[tokio::test]
async fn the_overall_quota_counts_a_shared_file_once_and_the_library_not_at_all() {
    let server = with_quotas(100, 1).await;
    let listed = server.library_song("Listed", 0.2).await;
    let (ann, bob) = (server.person("Ann").await, server.person("Bob").await);
    let (shared, other) = (send(&server, &ann, 1).await, send(&server, &ann, 2).await);
    send(&server, &bob, 1).await;
    let message = bob.upload("", &file(3)).await.assert_refused(413, ErrorCode::TooLarge);
    assert!(message.contains("all players together"), "{message}");
    server.pass(HOUR);
    let new = send(&server, &bob, 3).await;
    assert_keeps(&server, &[&listed, &shared, &new]);
    assert!(!ann.get(&format!("/songs/{}", other.id)).await.ok::<Song>().playable_in_rooms);
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn uploads_at_once_to_two_nodes_keep_one_copy_of_a_file_and_pass_no_quota() {
    let server = with_quotas(1, 100).await;
    let ann = server.person("Ann").await;
    let anns = [ann.clone(), Caller { address: server.twin().await, ..ann }];
    for (numbers, accepted, kept) in [([1, 1, 1, 1], 4, 1), ([2, 3, 4, 5], 1, 2)] {
        let files = numbers.map(file);
        let sent = files.iter().zip(anns.iter().cycle()).map(|(file, ann)| ann.upload("", file));
        let replies = join_all(sent).await;
        assert!(replies.iter().all(|reply| [200, 413].contains(&reply.status)), "{replies:?}");
        assert_eq!(replies.iter().filter(|reply| reply.status == 200).count(), accepted);
        assert_eq!((server.kept_files().len(), server.count("audio").await), (kept, kept as i64));
    }
}

#[tokio::test]
async fn audio_that_nobody_has_used_for_a_month_goes_unless_it_is_the_librarys() {
    let server = TestServer::start().await;
    let (listed, ann) = (server.library_song("Listed", 0.2).await, server.person("Ann").await);
    let (used, unused) = (send(&server, &ann, 1).await, send(&server, &ann, 2).await);
    server.pass_days(29);
    server.tidy().await;
    assert_keeps(&server, &[&listed, &used, &unused]);
    download(&ann, &used).await;
    server.pass_days(2);
    server.tidy().await;
    assert_keeps(&server, &[&listed, &used]);
}

#[tokio::test]
async fn a_file_whose_object_is_lost_can_be_sent_again() {
    let server = TestServer::start().await;
    let ann = server.person("Ann").await;
    let song = send(&server, &ann, 1).await;
    for object in std::fs::read_dir(server.folder.path().join("songs")).unwrap() {
        std::fs::remove_file(object.unwrap().path()).unwrap();
    }
    // With the marker gone too, this is not the store, and nothing is known to be lost.
    download(&ann, &song).await.assert_refused(500, ErrorCode::Internal);
    assert_eq!(server.count("audio").await, 1);
    server.operator().await.adopt_audio_store().await.unwrap();
    download(&ann, &song).await.assert_refused(404, ErrorCode::NotFound);
    assert!(!ann.get(&format!("/songs/{}", song.id)).await.ok::<Song>().playable_in_rooms);
    send(&server, &ann, 1).await;
    assert!(download(&ann, &song).await.body == file(1));
}

#[tokio::test]
async fn a_node_or_command_with_another_audio_store_is_refused_until_that_is_adopted() {
    let server = TestServer::start().await;
    let (mut config, other) = (server.config(), tempfile::tempdir().unwrap());
    let file = config.data_dir.join(crate::store::DATABASE_FILE);
    config.database_url.get_or_insert(format!("sqlite:{}", file.display()));
    config.data_dir = other.path().into();
    let said = crate::Server::bind(config.clone()).await.err().unwrap().to_string();
    assert!(said.contains("--audio-url") && said.ends_with("adopt-audio-store`"), "{said}");

    let (operator, song) =
        (crate::Operator::open(&config).await.unwrap(), other.path().join("a.wav"));
    std::fs::write(&song, wav(0.5)).unwrap();
    assert!(operator.add_song(&song).await.unwrap_err().to_string().contains("--audio-url"));
    operator.adopt_audio_store().await.unwrap();
    operator.add_song(&song).await.unwrap();
    crate::Server::bind(config).await.unwrap();
    assert!(crate::Server::bind(server.config()).await.is_err());
}

fn object_of(server: &TestServer, song: &Song) -> std::path::PathBuf {
    let objects = std::fs::read_dir(server.folder.path().join("songs")).unwrap();
    let mut paths = objects.map(|object| object.unwrap().path());
    paths.find(|path| path.to_string_lossy().contains(&song.file.unwrap().to_string())).unwrap()
}

#[tokio::test]
async fn a_damaged_file_is_never_served_whole_and_sending_it_again_mends_it() {
    let mut changed = file(1);
    changed[1000] ^= 1;
    for damaged in [&file(1)[..1000], &changed] {
        for is_asked_for_first in [false, true] {
            let server = TestServer::start().await;
            let ann = server.person("Ann").await;
            let song = send(&server, &ann, 1).await;
            std::fs::write(object_of(&server, &song), damaged).unwrap();
            if is_asked_for_first {
                let route = format!("GET /api/v1/songs/{}/audio", song.id);
                let mut reply = Vec::new();
                let mut stream = raw::begin(&ann, &route, "", ("", 0)).await;
                drop(tokio::io::AsyncReadExt::read_to_end(&mut stream, &mut reply).await);
                assert!(reply.len() < changed.len());
                download(&ann, &song).await.assert_refused(404, ErrorCode::NotFound);
            }
            send(&server, &ann, 1).await;
            assert!(download(&ann, &song).await.body == file(1));
            assert_keeps(&server, &[&song]);
        }
    }
}

#[tokio::test]
async fn a_part_file_is_removed_once_its_writer_is_gone() {
    let server = TestServer::start().await;
    let folder = server.folder.path().join("songs");
    let [abandoned, in_use] = ["a#1", "b#1"].map(|name| folder.join(name));
    std::fs::write(&abandoned, "half").unwrap();
    let writer = std::fs::File::create(&in_use).unwrap();
    writer.lock().unwrap();
    let server = server.restart(&mut []).await;
    assert_eq!((abandoned.exists(), in_use.exists()), (false, true));
    writer.unlock().unwrap();
    server.tidy().await;
    assert!(!in_use.exists());
}

/// The file is replaced, since a connection that the stopped server was still opening may outlive
/// it in this process, and would write its log into the old one.
fn empty_the_database(config: &mut crate::Config) {
    config.database_url = databases::new_database();
    let file = config.data_dir.join(crate::store::DATABASE_FILE);
    for suffix in ["", "-wal", "-shm"] {
        std::fs::remove_file(format!("{}{suffix}", file.display())).ok();
    }
    std::fs::write(file, "").unwrap();
}

#[tokio::test]
async fn an_emptied_database_beside_its_store_is_refused_until_the_operator_starts_afresh() {
    let (folder, mut config) = TestServer::start().await.stop().await;
    empty_the_database(&mut config);
    for _ in 0..2 {
        let said = crate::Server::bind(config.clone()).await.err().unwrap().to_string();
        assert!(said.contains("restore a backup") && said.contains("start afresh"), "{said}");
    }
    // Nor can it be backed up over a good backup, or given the store.
    let said = crate::Operator::open(&config).await.err().unwrap().to_string();
    assert!(said.contains("has been emptied"), "{said}");
    std::fs::rename(folder.path().join("songs"), folder.path().join("old songs")).unwrap();
    crate::Server::bind(config).await.unwrap();
}

#[tokio::test]
async fn a_marker_that_another_node_is_still_writing_is_no_sign_of_an_emptied_database() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::create_dir(folder.path().join("songs")).unwrap();
    let unfinished = std::fs::File::create(folder.path().join("songs/store-0123#aBc")).unwrap();
    unfinished.lock().unwrap();
    let server = TestServer::start_changed(|config| config.data_dir = folder.path().into()).await;
    assert_eq!(server.stranger.get("/server").await.status, 200);
}

#[tokio::test]
async fn a_games_own_server_refuses_an_emptied_database_but_starts_without_its_songs() {
    let (folder, mut config) =
        TestServer::start_changed(|config| config.local_daily = true).await.stop().await;
    let [songs, away] = ["songs", "away"].map(|name| folder.path().join(name));
    std::fs::rename(&songs, &away).unwrap();
    let _folder = TestServer::start_as(folder, config.clone(), START).await.stop().await;
    std::fs::remove_dir_all(&songs).unwrap();
    std::fs::rename(away, songs).unwrap();
    empty_the_database(&mut config);
    let said = crate::Server::bind(config).await.err().unwrap().to_string();
    assert!(said.contains("has been emptied"), "{said}");
}

#[tokio::test]
async fn an_emptied_database_does_not_take_its_log_with_it() {
    let folder = tempfile::tempdir().unwrap();
    let [database, log] = ["pulsegrid.db", "pulsegrid.db-wal"].map(|name| folder.path().join(name));
    std::fs::write(database, "").unwrap();
    std::fs::write(&log, "the last scores").unwrap();
    let said = crate::store::Store::open(None, folder.path()).await.err().unwrap().to_string();
    assert!(said.contains("restore a backup"), "{said}");
    assert_eq!(std::fs::read(log).unwrap(), b"the last scores");
}
