//! The client's side of bad connections, against the real server on loopback.

pub(crate) mod front;
mod hosts;
mod kills;
pub(crate) mod machine;
mod tokens;
mod waiting_runs;

use std::net::Ipv4Addr;
use std::sync::Arc;
use std::time::Duration;

use pulsegrid_shared::protocol::{Pick, RacerStatus, RoomView};
use pulsegrid_shared::rhythm::Difficulty;
use pulsegrid_shared::run::Skill;
use pulsegrid_shared::{ComposedId, Seed, SongId};
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::Notify;

use super::{Api, Session};
use crate::bot::Bot;
use crate::platform::http::Address;
use crate::platform::{embedded, task};

fn short_song() -> Pick {
    let song = SongId::Composed(ComposedId { seconds: 8, ..ComposedId::full(Seed(1)) });
    Pick::Song { song, difficulty: Difficulty::ALL[4], seed: Seed(0) }
}

async fn start_server(folder: &tempfile::TempDir) -> Address {
    embedded::start((Ipv4Addr::LOCALHOST, 0).into(), folder.path().join("server")).await.unwrap()
}

async fn bot(server: &Address) -> Bot {
    let session =
        Session::for_bot(&Api::new(server.clone()).unwrap(), "Bot".parse().unwrap()).await;
    Bot { session: session.unwrap(), skill: Skill::per_mille(700) }
}

/// Another address for `server`. Notifying cuts every connection that is open through it.
async fn cuttable(server: &Address) -> (Address, Arc<Notify>) {
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).await.unwrap();
    let address = listener.local_addr().unwrap().to_string().parse().unwrap();
    let (server, cut) = (server.to_string().replace("http://", ""), Arc::new(Notify::new()));
    let scissors = Arc::clone(&cut);
    task::detach(async move {
        while let Ok((mut near, _)) = listener.accept().await {
            let (mut far, cut) = (TcpStream::connect(&server).await.unwrap(), Arc::clone(&cut));
            task::detach(async move {
                tokio::select! {
                    _ = tokio::io::copy_bidirectional(&mut near, &mut far) => {}
                    () = cut.notified() => {}
                }
            });
        }
    });
    (address, scissors)
}

#[test]
fn a_racer_whose_connection_is_cut_resumes_and_rivals_see_the_whole_score() {
    task::block_on(async {
        let folder = tempfile::tempdir().unwrap();
        let server = start_server(&folder).await;
        let (shaky_address, scissors) = cuttable(&server).await;
        let (steady, shaky) = (bot(&server).await, bot(&shaky_address).await);
        let room = steady.session.api.create_room(short_song(), false).await.unwrap();
        let (mut link, mut shaky_link) = (steady.enter(room.clone()), shaky.enter(room));
        let racer = |view: &RoomView| {
            view.racers.iter().find(|r| r.player == shaky.session.player).cloned()
        };

        let mut cut_at = vec![400, 1];
        let watch = |view: &RoomView| {
            let progress = racer(view).map_or(0, |racer| racer.standing.progress);
            if cut_at.pop_if(|at| progress >= *at).is_some() {
                scissors.notify_waiters();
            }
        };
        let (_, finished) =
            tokio::join!(steady.race(&mut link, watch), shaky.race(&mut shaky_link, |_| {}));
        assert!(cut_at.is_empty());

        for _ in 0..500 {
            for link in [&mut link, &mut shaky_link] {
                link.update(crate::platform::Moment::now(), |_| {});
            }
            if racer(link.view().unwrap()).unwrap().status != RacerStatus::Playing {
                break;
            }
            tokio::time::sleep(Duration::from_millis(20)).await;
        }
        let (seen, finished) = (racer(link.view().unwrap()).unwrap(), finished.unwrap());
        assert_eq!(
            (seen.status, seen.standing.score),
            (RacerStatus::Finished, finished.client_score)
        );
        assert_eq!(finished.verdict.score, finished.client_score);
    });
}
