//! Invitations, which let their holders sign up where nobody else may.

use pulsegrid_shared::{Invitation, Timestamp};
use sqlx::AnyConnection;

use super::{Result, Store};

impl Store {
    pub(crate) async fn add_invitation(
        &self,
        invitation: Invitation,
        uses: u32,
        expires_at: Timestamp,
    ) -> Result<()> {
        let query = sqlx::query(
            "INSERT INTO invitations (hash, uses_left, expires_at) VALUES ($1, $2, $3)",
        );
        let query = query.bind(hash(invitation)).bind(i64::from(uses)).bind(expires_at.0);
        query.execute(&self.writer).await.map(drop)
    }

    /// Returns false if there is no such invitation.
    pub(crate) async fn remove_invitation(&self, invitation: Invitation) -> Result<bool> {
        let query = sqlx::query("DELETE FROM invitations WHERE hash = $1").bind(hash(invitation));
        Ok(query.execute(&self.writer).await?.rows_affected() > 0)
    }
}

/// Takes one of its uses. Returns false if it is unknown, used up or out of date.
pub(super) async fn spend(
    transaction: &mut AnyConnection,
    invitation: Invitation,
    now: Timestamp,
) -> Result<bool> {
    let query = sqlx::query(
        "UPDATE invitations SET uses_left = uses_left - 1
         WHERE hash = $1 AND uses_left > 0 AND expires_at > $2",
    );
    Ok(query.bind(hash(invitation)).bind(now.0).execute(transaction).await?.rows_affected() > 0)
}

/// So that a copy of the database invites nobody.
fn hash(invitation: Invitation) -> String {
    blake3::hash(&invitation.0).to_string()
}
