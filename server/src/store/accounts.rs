//! Players and their tokens.

use pulsegrid_shared::protocol::{OwnAccount, Player, PlayerName, Token};
use pulsegrid_shared::{Invitation, PlayerId, Timestamp};
use sqlx::any::AnyRow;
use sqlx::{AnyConnection, Row};

use super::columns::{self, league_name, number};
use super::name_keys::{look_key, name_key};
use super::{Result, Store, invitations};
use crate::limits::SESSIONS;

/// An account's row.
pub(crate) struct StoredPlayer {
    pub(crate) player: Player,
    pub(crate) joined_at: Timestamp,
    pub(crate) runs: u32,
    pub(crate) is_banned: bool,
}

/// What came of adding an account.
#[derive(PartialEq)]
pub(crate) enum SignedUp {
    Done,
    NameTaken,
    BadInvitation,
}

macro_rules! select_player {
    ($rest:literal) => {
        concat!(
            "SELECT id AS player_id, name, league, players.created_at, runs, banned FROM players ",
            $rest
        )
    };
}

impl Store {
    /// Stores nothing, and leaves the invitation as it was, unless it succeeds.
    pub(crate) async fn add_player(
        &self,
        player: &Player,
        token: &Token,
        invitation: Option<Invitation>,
        now: Timestamp,
    ) -> Result<SignedUp> {
        let mut transaction = self.writer.begin().await?;
        if let Some(invitation) = invitation
            && !invitations::spend(&mut transaction, invitation, now).await?
        {
            return Ok(SignedUp::BadInvitation);
        }
        if !insert_player(&mut transaction, player, now).await? {
            return Ok(SignedUp::NameTaken);
        }
        insert_token(&mut transaction, player.id, token, now).await?;
        transaction.commit().await?;
        Ok(SignedUp::Done)
    }

    /// Returns false if another player has the name.
    pub(crate) async fn rename_player(&self, id: PlayerId, name: &PlayerName) -> Result<bool> {
        let renamed =
            sqlx::query("UPDATE players SET name = $1, name_key = $2, look_key = $3 WHERE id = $4")
                .bind(name.as_str())
                .bind(name_key(name))
                .bind(look_key(name))
                .bind(id.to_string())
                .execute(&self.writer)
                .await;
        match renamed {
            Err(sqlx::Error::Database(error)) if error.is_unique_violation() => Ok(false),
            other => other.map(|_| true),
        }
    }

    pub(crate) async fn player(&self, id: PlayerId) -> Result<Option<StoredPlayer>> {
        self.find_player(select_player!("WHERE id = $1"), id.to_string()).await
    }

    pub(crate) async fn player_named(&self, name: &PlayerName) -> Result<Option<StoredPlayer>> {
        self.find_player(select_player!("WHERE name_key = $1"), name_key(name)).await
    }

    pub(crate) async fn player_with(&self, token: &Token) -> Result<Option<StoredPlayer>> {
        let query = select_player!("WHERE id = (SELECT player_id FROM tokens WHERE hash = $1)");
        self.find_player(query, token_hash(token)).await
    }

    async fn find_player(&self, query: &'static str, key: String) -> Result<Option<StoredPlayer>> {
        let row = sqlx::query(query).bind(key).fetch_optional(&self.readers).await?;
        row.as_ref().map(stored_player).transpose()
    }

    pub(crate) async fn own_account(&self, player: Player) -> Result<OwnAccount> {
        let row = sqlx::query(
            "SELECT (SELECT COUNT(*) FROM passwords WHERE player_id = $1) AS passwords,
                    (SELECT COUNT(*) FROM tokens WHERE player_id = $1) AS tokens",
        )
        .bind(player.id.to_string())
        .fetch_one(&self.readers)
        .await?;
        let has_password = row.try_get::<i64, _>("passwords")? > 0;
        Ok(OwnAccount { player, has_password, sessions: number(&row, "tokens")? })
    }

    pub(crate) async fn end_token(&self, token: &Token) -> Result<()> {
        let query = sqlx::query("DELETE FROM tokens WHERE hash = $1").bind(token_hash(token));
        query.execute(&self.writer).await.map(drop)
    }

    /// Makes `own` the player's only token. Returns false if it has been ended meanwhile.
    pub(crate) async fn end_other_tokens(&self, player: PlayerId, own: &Token) -> Result<bool> {
        let mut transaction = self.writer.begin().await?;
        lock_player(&mut transaction, player).await?;
        if !has_token(&mut transaction, own).await? {
            return Ok(false);
        }
        end_tokens(&mut transaction, player, Some(own)).await?;
        transaction.commit().await?;
        Ok(true)
    }
}

fn stored_player(row: &AnyRow) -> Result<StoredPlayer> {
    Ok(StoredPlayer {
        player: columns::player(row)?,
        joined_at: Timestamp(row.try_get("created_at")?),
        runs: number(row, "runs")?,
        is_banned: row.try_get::<i64, _>("banned")? != 0,
    })
}

/// Makes changes to one player take turns, in any process and database.
pub(super) async fn lock_player(connection: &mut AnyConnection, player: PlayerId) -> Result<()> {
    let query = sqlx::query("UPDATE players SET runs = runs WHERE id = $1");
    query.bind(player.to_string()).execute(connection).await.map(drop)
}

pub(super) async fn insert_player(
    connection: &mut AnyConnection,
    player: &Player,
    now: Timestamp,
) -> Result<bool> {
    let added = sqlx::query(
        "INSERT INTO players (id, name, name_key, look_key, league, created_at)
         VALUES ($1, $2, $3, $4, $5, $6) ON CONFLICT DO NOTHING",
    )
    .bind(player.id.to_string())
    .bind(player.name.as_str())
    .bind(name_key(&player.name))
    .bind(look_key(&player.name))
    .bind(league_name(player.league))
    .bind(now.0)
    .execute(connection)
    .await?;
    Ok(added.rows_affected() > 0)
}

/// Past the limit, the oldest other token is ended.
pub(super) async fn insert_token(
    connection: &mut AnyConnection,
    player: PlayerId,
    token: &Token,
    now: Timestamp,
) -> Result<()> {
    sqlx::query(
        "DELETE FROM tokens WHERE player_id = $1 AND hash NOT IN
             (SELECT hash FROM tokens WHERE player_id = $1 ORDER BY created_at DESC LIMIT $2)",
    )
    .bind(player.to_string())
    .bind(i64::from(SESSIONS - 1))
    .execute(&mut *connection)
    .await?;
    sqlx::query("INSERT INTO tokens (hash, player_id, created_at) VALUES ($1, $2, $3)")
        .bind(token_hash(token))
        .bind(player.to_string())
        .bind(now.0)
        .execute(connection)
        .await
        .map(drop)
}

pub(super) async fn has_token(connection: &mut AnyConnection, token: &Token) -> Result<bool> {
    let query = sqlx::query("SELECT 1 FROM tokens WHERE hash = $1").bind(token_hash(token));
    Ok(query.fetch_optional(connection).await?.is_some())
}

pub(super) async fn end_tokens(
    connection: &mut AnyConnection,
    player: PlayerId,
    except: Option<&Token>,
) -> Result<()> {
    sqlx::query("DELETE FROM tokens WHERE player_id = $1 AND hash <> $2")
        .bind(player.to_string())
        .bind(except.map(token_hash).unwrap_or_default())
        .execute(connection)
        .await
        .map(drop)
}

/// A token is 256 random bits, so a fast hash with no salt is enough.
fn token_hash(token: &Token) -> String {
    blake3::hash(token.reveal().as_bytes()).to_string()
}
