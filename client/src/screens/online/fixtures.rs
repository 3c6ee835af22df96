//! The Online screens in each of their states.

use pulsegrid_shared::ServerId;

use super::{account, describe, hosting, servers, sheet};
use crate::game::Context;
use crate::online::{Obstacle, Target};
use crate::platform::http::Address;
use crate::screens::{Fixture, Screen, flow};

const KNOWN: [&str; 3] = [
    "http://192.0.2.20:7878",
    "https://quiet-neon-harbour-tunnel.example",
    "https://pulsegrid.example",
];

pub(in crate::screens) const FIXTURES: &[Fixture] = &[
    Fixture::new("online", |context| sheet::open(describe, context)),
    Fixture::new("online-offline", |context| sheet::open(describe, away(Some(offline()), context))),
    Fixture::new("online-new-address", |context| {
        let name = context.profile().name.clone();
        let obstacle = Obstacle::NewAddress {
            server: ServerId([0; _]),
            name,
            known_at: Target::Remote(address(KNOWN[1])),
        };
        flow::account::confirm_address(away(Some(obstacle), context))
    }),
    Fixture::new("account", |context| account(None, context)),
    Fixture::new("account-offline", |context| account(Some(offline()), context)),
    Fixture::new("account-signed-out", |context| {
        account(Some(Obstacle::SignedOut(context.profile().name.clone())), context)
    }),
    Fixture::new("account-banned", |context| {
        account(Some(Obstacle::Banned("this account is banned".into())), context)
    }),
    Fixture::new("account-delete", |context| flow::account::delete(away(None, context))),
    Fixture::new("account-signing-out", |context| crate::screens::flow::account::sign_out(context)),
    Fixture::new("account-deleted", |context| account(Some(Obstacle::Deleted), context)),
    Fixture::new("servers", |context| sheet::open(servers::describe, away(None, context))),
    Fixture::new("servers-one", |context| {
        let target = Target::Remote(address(KNOWN[1]));
        sheet::open(move |context| servers::describe_one(&target, context), away(None, context))
    }),
    Fixture::new("host-closed", |context| sheet::open(hosting::describe, context)),
    Fixture::new("host-open", |context| {
        context.connection.hosting.pose([KNOWN[0], "198.51.100.7"].map(address).into());
        sheet::open(hosting::describe, context)
    }),
];

fn address(text: &str) -> Address {
    text.parse().expect("it is an address")
}

fn offline() -> Obstacle {
    Obstacle::Offline(format!("cannot reach {}: it did not answer in time", KNOWN[2]))
}

/// Puts the game on somebody else's server.
fn away(obstacle: Option<Obstacle>, context: &mut Context) -> &Context {
    KNOWN.map(address).iter().for_each(|known| context.connection.servers.remember(known));
    context.connection.pose(Target::Remote(address(KNOWN[2])), obstacle);
    context
}

fn account(obstacle: Option<Obstacle>, context: &mut Context) -> Box<dyn Screen> {
    sheet::open(account::describe, away(obstacle, context))
}
