//! Hashing and checking passwords, on threads of their own.

use argon2::Argon2;
use argon2::password_hash::{Error, PasswordHasher, PasswordVerifier};
use pulsegrid_shared::PlayerId;
use pulsegrid_shared::protocol::{ErrorCode, Password};
use unicode_normalization::UnicodeNormalization;

use super::Accounts;
use crate::addresses::{Origin, too_many};
use crate::http::{Refusal, Result};
use crate::limits::GUESS_PERIOD;
use crate::store::Guess;
use crate::workers::QueueSlot;

pub(crate) async fn hash(accounts: &Accounts, password: &Password) -> Result<String> {
    let bytes = bytes(password);
    let job = move || Argon2::default().hash_password(&bytes).map_err(Refusal::internal);
    Ok(accounts.hashers.run(job).await?.to_string())
}

/// Refuses a guess that is not the player's password. Returns the hash that it matched, or `None`
/// if they have no password.
pub(super) async fn check(
    accounts: &Accounts,
    player: PlayerId,
    origin: Origin,
    guess: Option<&Password>,
) -> Result<Option<String>> {
    // A guess that the queue turns away is not counted, nor one past its address's limit against
    // the account.
    let (slot, now) = (accounts.hashers.reserve()?, accounts.clock.steady());
    accounts.addresses.count_sign_in(origin, now)?;
    accounts.addresses.count_guess(player, origin, now)?;
    let hash = match accounts.store.count_guess(player, now).await? {
        Guess::NoPassword => None,
        Guess::Allowed(hash) => Some(verify(slot, hash, guess).await?),
        Guess::TooMany => return Err(too_many("wrong passwords", GUESS_PERIOD)),
    };
    accounts.addresses.forgive_guesses(player, origin);
    Ok(hash)
}

/// Gives the hash back if the guess matches it.
async fn verify(slot: QueueSlot, hash: String, guess: Option<&Password>) -> Result<String> {
    let missing = || Refusal::new(ErrorCode::WrongPassword, "this needs the account's password");
    let bytes = bytes(guess.ok_or_else(missing)?);
    let job = move || match Argon2::default().verify_password(&bytes, hash.as_str()) {
        Ok(()) => Ok(hash),
        Err(Error::PasswordInvalid) => Err(wrong_password()),
        Err(other) => Err(Refusal::internal(other)),
    };
    slot.run(job).await
}

pub(super) fn wrong_password() -> Refusal {
    Refusal::new(ErrorCode::WrongPassword, "the password is wrong")
}

/// Keyboards differ in whether they type "é" as one character or as two.
fn bytes(password: &Password) -> Vec<u8> {
    password.reveal().nfkc().collect::<String>().into_bytes()
}
