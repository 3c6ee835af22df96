//! Accounts, as their owners and as others see them.

use serde::{Deserialize, Serialize};

use super::{Password, PlayerName, Streak, Token};
use crate::{Invitation, PlayerId, Timestamp};

/// Whether an account is a person's or a bot's. The two rank apart.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
pub enum League {
    #[default]
    People,
    Bots,
}

/// The body of `POST /accounts`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct SignUp {
    pub name: PlayerName,
    #[serde(default)]
    pub league: League,
    /// Needed where sign-up is closed to all but invited players.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub invitation: Option<Invitation>,
}

/// An account as everyone sees it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Player {
    pub id: PlayerId,
    pub name: PlayerName,
    pub league: League,
}

/// A player who has just been signed in. The token is never shown again.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Account {
    pub player: Player,
    pub token: Token,
}

/// The body of `PATCH /accounts/me`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Rename {
    pub name: PlayerName,
}

/// The reply to `GET /accounts/me`: a [`Player`], and what only they may know.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct OwnAccount {
    #[serde(flatten)]
    pub player: Player,
    /// Without one, the account is lost with its last token.
    pub has_password: bool,
    /// How many tokens sign it in: one for each machine.
    pub sessions: u32,
}

/// The body of `POST /sessions`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct SignIn {
    pub name: PlayerName,
    pub password: Password,
}

/// The body of `PUT /accounts/me/password`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct SetPassword {
    pub password: Password,
    /// Needed if the account has one.
    pub current: Option<Password>,
}

/// The body of `POST /accounts/me/delete`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct DeleteAccount {
    /// Needed if the account has one.
    pub password: Option<Password>,
}

/// The reply to `GET /players/{id}`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Profile {
    pub player: Player,
    pub joined_at: Timestamp,
    /// How many runs they have sent, ranked or not.
    pub runs: u32,
    pub streak: Streak,
    /// Whether the player who asked follows them.
    pub followed: bool,
}
