//! A race's result: who may see it, and what it keeps.

use pulsegrid_shared::RaceId;
use pulsegrid_shared::race::Finish;

use super::quick_match::won_by;
use super::*;

const RACE: RaceId = RaceId([1; 16]);

/// Stores a private race on Ann's own song, which she won against `rival`.
async fn private_race(server: &TestServer, ann: &Caller, rival: &Caller) {
    let song: Song = ann.upload("?name=Lullaby", &wav(0.5)).await.ok();
    let finish = won_by(ann, rival, &ann.ticket(pick(song.id)).await.summary);
    let finish = Finish { access: Access::Private, is_rated: false, ..finish };
    server.app.store.add_race_result(RACE, &finish).await.unwrap();
}

async fn result(viewer: &Caller) -> RaceResult {
    viewer.get(&format!("/races/{RACE}")).await.ok()
}

async fn delete(player: &Caller) {
    assert_eq!(player.post("/accounts/me/delete", &json!({})).await.status, 204);
}

#[tokio::test]
async fn a_private_race_has_a_page_for_anyone_whom_a_racer_gives_its_link() {
    let server = TestServer::start().await;
    let (ann, bob) = (server.person("Ann").await, server.person("Bob").await);
    private_race(&server, &ann, &bob).await;
    let link = result(&bob).await.page;
    let history: Vec<RaceResult> = ann.get(&format!("/players/{}/races", ann.id())).await.ok();
    assert_eq!(history[0].page, link);

    let (status, page) = server.stranger.page(&link).await;
    assert!(status == 200 && page.contains("Won by") && page.contains(&link), "{page}");
    assert!(!page.contains("Lullaby"));
    for path in [format!("/races/{RACE}"), format!("/races/{RACE}?key="), format!("{link}0")] {
        assert_eq!(server.stranger.page(&path).await.0, 404, "{path}");
    }
}

#[tokio::test]
async fn a_songs_title_leaves_a_rivals_result_with_its_senders_account() {
    let server = TestServer::start().await;
    let (ann, bob) = (server.person("Ann").await, server.person("Bob").await);
    private_race(&server, &ann, &bob).await;
    assert_eq!(result(&bob).await.course.song.unwrap().title, "Lullaby");
    delete(&ann).await;
    assert_eq!(result(&bob).await.course.song.unwrap().title, "A player’s own song");
    let stored = sqlx::query_scalar::<_, String>("SELECT course FROM race_results");
    assert!(!stored.fetch_one(&mut server.database().await).await.unwrap().contains("Lullaby"));
}

#[tokio::test]
async fn a_result_keeps_a_bot_whose_account_goes_before_or_after_it_is_stored() {
    for goes_first in [false, true] {
        let server = TestServer::start().await;
        let (ann, bot) = (server.person("Ann").await, server.sign_up("Unit 7", League::Bots).await);
        if goes_first {
            delete(&bot).await;
        }
        private_race(&server, &ann, &bot).await;
        let places = async || {
            let places = result(&ann).await.places.into_iter();
            places.map(|one| (one.place, one.player, one.deleted)).collect::<Vec<_>>()
        };
        let [winner, loser] = [&ann, &bot].map(|racer| racer.account.clone().unwrap().player);
        if !goes_first {
            assert_eq!(places().await, [(1, winner.clone(), false), (2, loser.clone(), false)]);
            delete(&bot).await;
        }
        assert_eq!(places().await, [(1, winner, false), (2, loser, true)]);
        let page = server.stranger.page(&result(&ann).await.page).await.1;
        assert!(page.contains("Unit 7") && !page.contains(&bot.id().to_string()));
    }
}
