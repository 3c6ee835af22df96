//! The ports that a server with a domain opens beside its usual one.

use std::io;
use std::net::{Ipv6Addr, SocketAddr};

use socket2::{Domain, Socket, Type};
use tokio::net::TcpListener;

use crate::{HttpsConfig, StartError};

const HTTPS_PORT: u16 = 443;
const HTTP_PORT: u16 = 80;
/// Connections that may wait to be accepted.
const BACKLOG: i32 = 1024;

/// The port for `https`, and beside the standard one, the standard port for `http` if it is free.
/// By default they are on the same address as `listen`.
pub(crate) async fn bind_ports(
    listen: SocketAddr,
    settings: &HttpsConfig,
) -> Result<Vec<TcpListener>, StartError> {
    let address = settings.listen.unwrap_or((listen.ip(), HTTPS_PORT).into());
    let mut ports = vec![bind(address).await.map_err(|cause| match cause.kind() {
        io::ErrorKind::PermissionDenied => StartError::Https(format!(
            "this user may not listen on {address}; allow it with `setcap cap_net_bind_service=+ep` \
             on this program, or forward port 443 to the one in --https-listen"
        )),
        _ => StartError::Listen { address, cause },
    })?];
    if address.port() == HTTPS_PORT && listen.port() != HTTP_PORT {
        match bind((address.ip(), HTTP_PORT).into()).await {
            Ok(port) => ports.push(port),
            Err(error) => tracing::warn!("port {HTTP_PORT} will not redirect to https: {error}"),
        }
    }
    Ok(ports)
}

/// Any address takes in IPv6 too where the machine has it, since an authority prefers that.
async fn bind(address: SocketAddr) -> io::Result<TcpListener> {
    if address.ip().is_unspecified()
        && let Ok(listener) = bind_both_families(address.port())
    {
        return Ok(listener);
    }
    TcpListener::bind(address).await
}

fn bind_both_families(port: u16) -> io::Result<TcpListener> {
    let socket = Socket::new(Domain::IPV6, Type::STREAM, None)?;
    socket.set_only_v6(false)?;
    // On Windows it would let another program take the port.
    socket.set_reuse_address(cfg!(unix))?;
    socket.set_nonblocking(true)?;
    socket.bind(&SocketAddr::from((Ipv6Addr::UNSPECIFIED, port)).into())?;
    socket.listen(BACKLOG)?;
    TcpListener::from_std(socket.into())
}
