//! What strangers, and other users of the server's machine, cannot see.

use super::socket::Socket;
use super::*;

#[tokio::test]
async fn the_replay_of_a_players_own_song_is_only_for_those_who_have_it_or_raced_it() {
    let server = TestServer::start().await;
    let (ann, bob) = (server.person("Ann").await, server.person("Bob").await);
    let cat = server.person("Cat").await;
    let song: Song = ann.upload("", &wav(0.5)).await.ok();
    let run = server.play_pick(&ann, pick(song.id), 900).await.run_id;
    let path = format!("/runs/{run}/replay");
    let statuses = async || {
        let asked = [&server.stranger, &ann, &bob, &cat].map(|viewer| viewer.get(&path));
        let replies = futures_util::future::join_all(asked).await;
        replies.iter().map(|reply| reply.status).collect::<Vec<_>>()
    };
    assert_eq!(statuses().await, [403, 200, 403, 403]);
    let page = server.stranger.page(&format!("/runs/{run}")).await.1;
    assert!(page.contains("Only players who have this song") && !page.contains("<svg"));

    bob.upload("?keep=false", &wav(0.5)).await;
    let easy = Pick::song(song.id, Difficulty::ALL[0], Seed(0));
    let room = ann.open_room(easy).await;
    let _member = Socket::join(&cat, &room).await;
    cat.ticket(Pick::Room { code: room.code }).await;
    assert_eq!(statuses().await, [403, 200, 200, 200]);
    server.library_song("Now for all", 0.5).await;
    assert_eq!(statuses().await, [200; 4]);
}

#[cfg(unix)]
#[tokio::test]
async fn no_other_user_can_read_the_database_its_log_or_audio_even_if_they_once_could() {
    use std::fs::{self, Permissions};
    use std::os::unix::fs::PermissionsExt;

    let server = TestServer::start_changed(|config| config.database_url = None).await;
    server.person("Ann").await.upload("", &wav(0.5)).await;
    let data = server.folder.path().to_owned();
    let files = || {
        let inside = [data.clone(), data.join("songs")].map(|folder| fs::read_dir(folder).unwrap());
        inside.into_iter().flatten().map(|entry| entry.unwrap().path()).collect::<Vec<_>>()
    };
    let assert_private = || {
        let files = files();
        assert!(files.len() >= 7 && files.contains(&data.join("pulsegrid.db-wal")), "{files:?}");
        for file in files {
            assert_eq!(file.metadata().unwrap().permissions().mode() & 0o077, 0, "{file:?}");
        }
    };
    assert_private();
    for file in files() {
        fs::set_permissions(file, Permissions::from_mode(0o755)).unwrap();
    }
    let _server = server.restart(&mut []).await;
    assert_private();
}
