//! The Online screens in each of their states.

use pulsegrid_shared::ServerId;

use super::{account, describe, hosting, servers, sheet};
use crate::platform::http::Address;
use crate::screens::{Context, Fixture, Screen, flow};
use crate::services::online::fixtures::{fake_hosting, fake_sign_in};
use crate::services::online::{SignInError, Target};

const KNOWN: [&str; 3] = [
    "http://192.0.2.20:7878",
    "https://quiet-neon-harbour-tunnel.example",
    "https://pulsegrid.example",
];

pub(crate) const FIXTURES: &[Fixture] = &[
    Fixture::new("online", |_| sheet::open(describe)),
    Fixture::new("online-offline", |context| {
        away(Some(offline()), context);
        sheet::open(describe)
    }),
    Fixture::new("online-new-address", |context| {
        let name = context.profile.name.clone();
        let error = SignInError::NewAddress {
            server: ServerId([0; _]),
            name,
            known_at: Target::Remote(address(KNOWN[1])),
        };
        flow::account::confirm_address(away(Some(error), context))
    }),
    Fixture::new("account", |context| account(None, context)),
    Fixture::new("account-offline", |context| account(Some(offline()), context)),
    Fixture::new("account-signed-out", |context| {
        account(Some(SignInError::SignedOut(context.profile.name.clone())), context)
    }),
    Fixture::new("account-banned", |context| {
        account(Some(SignInError::Banned("this account is banned".into())), context)
    }),
    Fixture::new("account-delete", |context| flow::account::delete(away(None, context))),
    Fixture::new("account-signing-out", |context| crate::screens::flow::account::sign_out(context)),
    Fixture::new("account-deleted", |context| account(Some(SignInError::Deleted), context)),
    Fixture::new("servers", |context| {
        away(None, context);
        sheet::open(servers::describe)
    }),
    Fixture::new("servers-one", |context| {
        let target = Target::Remote(address(KNOWN[1]));
        away(None, context);
        sheet::open(move |context| servers::describe_one(&target, context))
    }),
    Fixture::new("host-closed", |_| sheet::open(hosting::describe)),
    Fixture::new("host-open", |context| {
        fake_hosting(&mut context.connection, [KNOWN[0], "198.51.100.7"].map(address).into());
        sheet::open(hosting::describe)
    }),
];

fn address(text: &str) -> Address {
    text.parse().expect("it is an address")
}

fn offline() -> SignInError {
    SignInError::Offline(format!("cannot reach {}: it did not answer in time", KNOWN[2]))
}

/// Puts the game on somebody else's server.
fn away(error: Option<SignInError>, context: &mut Context) -> &Context {
    KNOWN.map(address).iter().for_each(|known| context.connection.servers.remember(known));
    fake_sign_in(&mut context.connection, Target::Remote(address(KNOWN[2])), error);
    context
}

fn account(error: Option<SignInError>, context: &mut Context) -> Box<dyn Screen> {
    away(error, context);
    sheet::open(account::describe)
}
