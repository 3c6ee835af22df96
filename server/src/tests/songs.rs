use std::io::Cursor;

use pulsegrid_shared::FileHash;
use pulsegrid_shared::audio::{ANALYSIS_VERSION, Analysis, MAX_FILE_BYTES, sound_hash};
use tokio::io::{AsyncReadExt, AsyncWriteExt};

use super::socket::Socket;
use super::*;

#[tokio::test]
async fn an_uploaded_file_is_charted_and_ranked_with_no_copy_kept_unless_asked() {
    let server = TestServer::start().await;
    let (ann, file) = (server.person("Ann").await, wav(0.8));
    let song: Song = ann.upload("?name=%20My%1B%0Asong&keep=false", &file).await.ok();
    assert_eq!(song.id, SongId::File(sound_hash(Cursor::new(file.clone())).unwrap()));
    assert_eq!(song.file, Some(FileHash::of_bytes(&file)));
    assert_eq!((&*song.title, song.duration), ("My song", Millis(8000)));
    assert_eq!((song.playable_in_rooms, server.kept_files().len()), (false, 0));
    let ticket = ann.ticket(pick(song.id)).await;
    server.pass(SONG_TIME);
    let verdict: Verdict = ann.submit(&run_of(&ticket, 1000)).await.ok();
    assert_eq!(verdict.entry.unwrap().score, FLAWLESS);
    ann.post("/rooms", &pick(song.id)).await.assert_refused(404, ErrorCode::NotFound);

    for query in ["", "?keep=false"] {
        assert!(ann.upload(query, &file).await.ok::<Song>().playable_in_rooms);
        assert_eq!(server.kept_files().len(), 1);
    }
}

#[tokio::test]
async fn a_title_comes_from_the_tags_before_the_name_and_is_cut_to_length() {
    let server = TestServer::start().await;
    let (ann, file) = (server.person("Ann").await, wav(0.8));
    let long = format!("?name={}", "x".repeat(500));
    assert_eq!(ann.upload(&long, &file).await.ok::<Song>().title, "x".repeat(limits::TITLE_CHARS));
    server.pass(Millis(1000));
    assert_eq!(ann.upload("?name=stem", &tagged(&file)).await.ok::<Song>().title, "Tagged!");
}

/// A WAV with the title "Tagged!".
pub(super) fn tagged(wav: &[u8]) -> Vec<u8> {
    let mut file = [wav, b"LIST\x14\0\0\0INFOINAM\x08\0\0\0Tagged!\0"].concat();
    let length = file.len() as u32 - 8;
    file[4..8].copy_from_slice(&length.to_le_bytes());
    file
}

#[tokio::test]
async fn copies_that_differ_in_their_tags_share_leaderboards_and_nothing_else() {
    let server = TestServer::start().await;
    let (ann, bob, plain) = (server.person("Ann").await, server.person("Bob").await, wav(0.8));
    let anns: Song = ann.upload("", &tagged(&plain)).await.ok();
    let bobs: Song = bob.upload("?name=Mine&keep=false", &plain).await.ok();
    assert_eq!((bobs.id, &*bobs.title, bobs.playable_in_rooms), (anns.id, "Mine", false));
    let first = server.play_pick(&ann, pick(anns.id), 900).await;
    let second = server.play_pick(&bob, pick(bobs.id), 700).await;
    assert_eq!(first.leaderboard_id, second.leaderboard_id);
    assert_eq!(bob.leaderboard(first.leaderboard_id, "").await.total, 2);

    let audio = format!("/songs/{}/audio", anns.id);
    bob.get(&audio).await.assert_refused(404, ErrorCode::NotFound);
    assert!(bob.upload("?name=Mine", &plain).await.ok::<Song>().playable_in_rooms);
    assert!(bob.get(&audio).await.body == plain);
    assert!(ann.get(&audio).await.body == tagged(&plain));
    let room = bob.open_room(pick(bobs.id)).await;
    let _guest = Socket::join(&ann, &room).await;
    assert!(ann.get(&format!("/rooms/{}/song", room.code)).await.body == plain);
}

#[tokio::test]
async fn a_file_belongs_to_those_who_sent_it_and_to_their_rooms_members() {
    let server = TestServer::start().await;
    let (ann, bob, file) = (server.person("Ann").await, server.person("Bob").await, wav(0.8));
    let song: Song = ann.upload("?name=private", &file).await.ok();
    let path = format!("/songs/{}", song.id);
    bob.get(&path).await.assert_refused(404, ErrorCode::NotFound);
    bob.get(&format!("{path}/analysis")).await.assert_refused(404, ErrorCode::NotFound);
    let analysis: Analysis = ann.get(&format!("{path}/analysis")).await.ok();
    assert_eq!(analysis.duration, song.duration);
    for route in ["/tickets", "/rooms"] {
        bob.post(route, &pick(song.id)).await.assert_refused(404, ErrorCode::NotFound);
    }

    let room = ann.open_room(pick(song.id)).await;
    let download = format!("/rooms/{}/song", room.code);
    bob.get(&download).await.assert_refused(403, ErrorCode::Forbidden);
    let room_analysis = format!("/rooms/{}/analysis", room.code);
    bob.get(&room_analysis).await.assert_refused(403, ErrorCode::Forbidden);
    let _member = Socket::join(&bob, &room).await;
    assert_eq!(bob.get(&room_analysis).await.ok::<Analysis>(), analysis);
    assert!(bob.get(&download).await.body == file);
    assert_eq!(bob.ticket(Pick::Room { code: room.code }).await.summary.song, Some(song.clone()));

    assert_eq!(bob.upload("?name=mine", &file).await.ok::<Song>().title, "mine");
    assert_eq!(ann.get(&path).await.ok::<Song>(), song);
}

#[tokio::test]
async fn an_analysis_is_reused_until_its_version_is_old() {
    let server = TestServer::start().await;
    let (ann, file) = (server.person("Ann").await, wav(0.8));
    let true_tempo = ann.upload("", &file).await.ok::<Song>().milli_bpm;
    let mut database = server.database().await;
    for (version, tempo) in [(ANALYSIS_VERSION, 1), (ANALYSIS_VERSION - 1, true_tempo)] {
        let mark = sqlx::query("UPDATE files SET milli_bpm = 1, analysis_version = $1");
        mark.bind(i64::from(version)).execute(&mut database).await.unwrap();
        assert_eq!(ann.upload("", &file).await.ok::<Song>().milli_bpm, tempo);
    }
}

#[tokio::test]
async fn after_an_upgrade_the_library_is_heard_again_and_a_players_file_asks_to_be_sent() {
    let server = TestServer::start().await;
    let (ann, listed) = (server.person("Ann").await, server.library_song("Beeps", 0.5).await);
    let own: Song = ann.upload("?keep=false", &wav(0.8)).await.ok();
    let earlier = server.play_pick(&ann, pick(listed.id), 900).await;
    let mark = sqlx::query("UPDATE files SET milli_bpm = 1, analysis_version = 1");
    mark.execute(&mut server.database().await).await.unwrap();

    crate::songs::renew_library(&server.app.songs).await.unwrap();
    assert_eq!(ann.get("/library").await.ok::<Vec<Song>>(), [listed]);
    assert!(ann.get(&format!("/songs/{}", own.id)).await.ok::<Song>().outdated);
    assert_eq!(ann.upload("?keep=false", &wav(0.8)).await.ok::<Song>(), own);
    assert_eq!(ann.leaderboard(earlier.leaderboard_id, "").await.total, 1);
}

#[tokio::test]
async fn a_bad_file_is_refused_by_its_cause_and_not_kept() {
    let server = TestServer::start().await;
    let ann = server.person("Ann").await;
    for (file, cause) in [
        (&[][..], "empty"),
        (&b"This is a letter. ".repeat(500), "not audio"),
        (&wav(0.8)[..30], "truncated"),
        (&wav(0.0), "silent"),
    ] {
        let message = ann.upload("", file).await.assert_refused(422, ErrorCode::BadAudio);
        assert!(message.contains(cause), "{message}");
    }
    assert_eq!(server.kept_files().len(), 0);
}

#[tokio::test]
async fn an_oversized_file_is_refused_before_any_of_it_is_sent() {
    let server = TestServer::start().await;
    let ann = server.person("Ann").await;
    let request = format!(
        "POST /api/v1/songs HTTP/1.1\r\nhost: test\r\nconnection: close\r\n\
         authorization: Bearer {}\r\ncontent-length: {}\r\n\r\n",
        ann.token().reveal(),
        MAX_FILE_BYTES + 1
    );
    let mut stream = tokio::net::TcpStream::connect(ann.address).await.unwrap();
    stream.write_all(request.as_bytes()).await.unwrap();
    let mut reply = String::new();
    stream.read_to_string(&mut reply).await.unwrap();
    assert!(reply.starts_with("HTTP/1.1 413") && reply.contains("too_large"), "{reply}");
}

#[tokio::test]
async fn a_composed_song_is_known_to_all_unless_it_cannot_be_composed() {
    let server = TestServer::start().await;
    let ann = server.person("Ann").await;
    let song: Song = ann.get(&format!("/songs/{}", composed(5, 8))).await.ok();
    assert!(song.playable_in_rooms && !song.title.is_empty());
    let later = SongId::Composed(ComposedId { version: u16::MAX, seed: Seed(5), seconds: 8 });
    let reply = ann.post("/tickets", &pick(later)).await;
    assert!(reply.assert_refused(404, ErrorCode::NotFound).contains("update needed"));
    let too_short = ann.get(&format!("/songs/{}", composed(5, 1))).await;
    too_short.assert_refused(404, ErrorCode::NotFound);
}

#[tokio::test]
async fn the_operator_and_every_player_learn_that_a_librarys_file_is_cut_short() {
    let (server, folder) = (TestServer::start().await, tempfile::tempdir().unwrap());
    let (operator, ann, whole) = (server.operator().await, server.person("Ann").await, wav(0.8));
    for (file, is_cut_short) in [(&whole[..], false), (&whole[..whole.len() / 2], true)] {
        let path = folder.path().join("song.wav");
        std::fs::write(&path, file).unwrap();
        let id = operator.add_song(&path).await.unwrap().id;
        assert_eq!(operator.is_cut_short(id).await.unwrap(), is_cut_short);
        let analysis: Analysis = ann.get(&format!("/songs/{id}/analysis")).await.ok();
        assert_eq!(analysis.is_cut_short, is_cut_short);
    }
}
