//! Opening the connection that a WebSocket runs over.

use std::error::Error;

use http::Uri;
use hyper_util::client::legacy::connect::HttpConnector;
use hyper_util::client::legacy::connect::dns::{GaiResolver, Name};
use tokio::net::TcpStream;
use tower_service::Service;

/// Connects to the host of a `ws` or `wss` URL as requests do: if its first kind of address, IPv6
/// or IPv4, has not answered within 300 ms, the other kind is tried beside it.
pub(super) async fn connect(url: &str) -> anyhow::Result<TcpStream> {
    connect_through(GaiResolver::new(), url).await
}

async fn connect_through<R>(resolver: R, url: &str) -> anyhow::Result<TcpStream>
where
    R: Service<Name> + Clone + Send + Sync + 'static,
    R::Response: Iterator<Item = std::net::SocketAddr>,
    R::Error: Into<Box<dyn Error + Send + Sync>>,
    R::Future: Send,
{
    let mut connector = HttpConnector::new_with_resolver(resolver);
    connector.enforce_http(false);
    connector.set_nodelay(true);
    std::future::poll_fn(|context| connector.poll_ready(context)).await?;
    Ok(connector.call(as_http(url)?).await?.into_inner())
}

/// The connector knows the default ports of `http` and `https` only.
fn as_http(url: &str) -> anyhow::Result<Uri> {
    Ok(url.strip_prefix("ws").map_or_else(|| url.into(), |rest| format!("http{rest}")).parse()?)
}

#[cfg(test)]
mod tests {
    use std::convert::Infallible;
    use std::future::{Ready, ready};
    use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr};
    use std::task::{Context, Poll};
    use std::time::Duration;

    use tokio::net::{TcpListener, TcpSocket};
    use tokio::time::timeout;

    use super::*;

    /// Gives these addresses for any name.
    #[derive(Clone)]
    struct Resolver([SocketAddr; 2]);

    impl Service<Name> for Resolver {
        type Response = std::array::IntoIter<SocketAddr, 2>;
        type Error = Infallible;
        type Future = Ready<Result<Self::Response, Infallible>>;

        fn poll_ready(&mut self, _: &mut Context) -> Poll<Result<(), Infallible>> {
            Poll::Ready(Ok(()))
        }

        fn call(&mut self, _: Name) -> Self::Future {
            ready(Ok(self.0.into_iter()))
        }
    }

    #[tokio::test]
    async fn ipv4_is_used_when_ipv6_stays_silent() {
        // A listener whose queue is full ignores new connections, as a broken route does.
        let silent = TcpSocket::new_v6().unwrap();
        silent.bind((Ipv6Addr::LOCALHOST, 0).into()).unwrap();
        let silent = silent.listen(1).unwrap();
        let (broken, mut queued) = (silent.local_addr().unwrap(), Vec::new());
        let moment = Duration::from_millis(200);
        while let Ok(Ok(stream)) = timeout(moment, TcpStream::connect(broken)).await {
            queued.push(stream);
            assert!(queued.len() < 200, "the queue never fills");
        }
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).await.unwrap();
        let working = listener.local_addr().unwrap();

        let connecting = connect_through(Resolver([broken, working]), "ws://game.test/socket");
        let stream = timeout(Duration::from_secs(5), connecting).await.unwrap().unwrap();
        assert_eq!(stream.peer_addr().unwrap(), working);
        assert!(stream.nodelay().unwrap());
    }

    #[tokio::test]
    async fn an_ipv6_address_is_reached_by_its_number() {
        let listener = TcpListener::bind((Ipv6Addr::LOCALHOST, 0)).await.unwrap();
        let address = listener.local_addr().unwrap();
        let stream = connect(&format!("ws://{address}/socket")).await.unwrap();
        assert_eq!(stream.peer_addr().unwrap(), address);
    }

    #[test]
    fn a_secure_socket_keeps_its_default_port() {
        assert_eq!(as_http("wss://game.test/socket").unwrap(), "https://game.test/socket");
        assert_eq!(as_http("ws://game.test:81/ws").unwrap(), "http://game.test:81/ws");
    }
}
