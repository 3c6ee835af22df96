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
    for league in ["people", "bots"] {
        refused(server.stranger.post("/accounts", &json!({"name": "Ann", "league": league})).await);
    }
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
