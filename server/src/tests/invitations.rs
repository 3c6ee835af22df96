//! Sign-up that is closed to all but invited players.

use pulsegrid_shared::Invitation;

use super::*;

async fn sign_up(server: &TestServer, name: &str, invitation: Invitation) -> Reply {
    server.stranger.post("/accounts", &json!({"name": name, "invitation": invitation})).await
}

#[tokio::test]
async fn an_invitation_makes_as_many_accounts_as_it_was_made_for_until_it_ends() {
    let server = TestServer::start_changed(|config| config.invite_only = true).await;
    let refused = |reply: Reply| reply.assert_refused(403, ErrorCode::NotInvited);
    refused(server.stranger.post("/accounts", &json!({"name": "Ann"})).await);
    refused(sign_up(&server, "Ann", Invitation([7; 8])).await);

    let (store, tomorrow) = (&server.app.store, server.now() + DAY);
    let [twice, revoked, forgotten] = [1, 2, 3].map(|byte| Invitation([byte; 8]));
    for invitation in [twice, revoked, forgotten] {
        store.add_invitation(invitation, 2, tomorrow).await.unwrap();
    }
    assert_eq!(sign_up(&server, "Ann", twice).await.status, 200);
    // A name that is taken costs no use.
    sign_up(&server, "ann", twice).await.assert_refused(409, ErrorCode::NameTaken);
    let (bob, cat) = tokio::join!(sign_up(&server, "Bob", twice), sign_up(&server, "Cat", twice));
    assert_eq!((bob.status.min(cat.status), bob.status.max(cat.status)), (200, 403));

    server.operator().await.revoke_invitation(revoked).await.unwrap();
    refused(sign_up(&server, "Dan", revoked).await);
    server.pass(DAY);
    refused(sign_up(&server, "Dan", forgotten).await);
}

#[tokio::test]
async fn an_invited_person_may_bring_bots_but_those_cannot_look_at_secret_courses() {
    let server = TestServer::start_changed(|config| config.invite_only = true).await;
    server.app.store.add_invitation(Invitation([1; 8]), 1, server.now() + DAY).await.unwrap();
    let signed_in = |reply: Reply| Caller { account: Some(reply.ok()), ..server.stranger.clone() };
    let ann = signed_in(sign_up(&server, "Ann", Invitation([1; 8])).await);
    let new = |name, league| json!({"name": name, "league": league});
    let bot = signed_in(ann.post("/accounts", &new("Unit 7", "bots")).await);
    for (caller, league) in [(&server.stranger, "bots"), (&bot, "bots"), (&ann, "people")] {
        caller
            .post("/accounts", &new("Other", league))
            .await
            .assert_refused(403, ErrorCode::NotInvited);
    }
    bot.post("/tickets", &Pick::DailyPuzzle).await.assert_refused(403, ErrorCode::Forbidden);
    let room = ann.open_room(short_song()).await;
    let _socket = socket::Socket::join(&bot, &room).await;
    assert_eq!(bot.post("/tickets", &Pick::Room { code: room.code }).await.status, 200);
}
