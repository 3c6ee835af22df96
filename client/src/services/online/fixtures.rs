//! Stand-ins for servers and rooms, for screenshots and tests. Nothing here uses the network.

use std::net::{Ipv4Addr, SocketAddr};

use pulsegrid_shared::protocol::{DEFAULT_PORT, League, Player, RoomView};
use pulsegrid_shared::{Millis, PlayerId, ServerId};
use url::Url;

use super::presence::{Presence, SignInContext, with_text};
use super::room_socket::RoomSocket;
use super::{AnonymousConnection, Api, Connection, RoomLink, Session, SignInError, Target};
use crate::platform::Moment;
use crate::platform::embedded::HostListener;
use crate::platform::http::{Address, Exchange, Http, Meter, Request, Transport};

const NEVER: Moment = Moment(i64::MAX);

/// Sends nothing, and never answers.
#[derive(Debug)]
pub(super) struct NoNetwork;

impl Transport for NoNetwork {
    fn carry<'a>(&'a self, _: Url, _: Request<'a>, _: Meter) -> Exchange<'a> {
        Box::pin(std::future::pending())
    }
}

/// Makes the connection appear to be signed in to `target`, or to have met `error` there.
pub(crate) fn fake_sign_in(
    connection: &mut Connection,
    target: Target,
    error: Option<SignInError>,
) {
    let SignInContext { storage, name, .. } = connection.sign_in.clone();
    let address = match &target {
        Target::Embedded => SocketAddr::from((Ipv4Addr::LOCALHOST, DEFAULT_PORT)).into(),
        Target::Remote(address) => address.clone(),
    };
    let (api, server) = (Api::over(Http::over(NoNetwork, address)), ServerId([0; _]));
    let anonymous =
        AnonymousConnection { api: api.clone(), server, place: target.clone(), storage };
    let player = Player { id: PlayerId([0; _]), name, league: League::People };
    let has_answered = !matches!(error, Some(SignInError::Offline(_) | SignInError::Connecting));
    let mut presence = Presence::new(target);
    presence.state = error.map(with_text).map_or(Ok(anonymous.session(api, player)), Err);
    presence.anonymous = has_answered.then_some((anonymous, Millis(23)));
    (presence.due, connection.retrier.due) = (NEVER, NEVER);
    connection.presence = presence;
}

/// Makes the game appear to host at these addresses, with a listener that accepts no connections.
pub(crate) fn fake_hosting(connection: &mut Connection, addresses: Vec<Address>) {
    let _open = tokio::sync::oneshot::channel().0;
    connection.hosting.listener = Some(HostListener { addresses, _open });
}

/// A link that shows `view`, and connects to nothing.
pub(crate) fn fake_room(session: Session, view: RoomView) -> RoomLink {
    let is_member = view.member(session.player.id).is_some();
    let mut link = RoomLink::new(session, view.code, is_member, RoomSocket::new(None, None));
    link.see(view);
    link
}
