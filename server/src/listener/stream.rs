//! A client's connection, with or without TLS.

use std::io::{self, IoSlice};
use std::pin::Pin;
use std::task::{Context, Poll};

use socket2::SockRef;
use tokio::io::{AsyncRead, AsyncWrite, ReadBuf};
use tokio::net::TcpStream;
#[cfg(feature = "https")]
use tokio_util::either::Either;

/// A TCP stream that can be lifted out from under its TLS session. It is `Right` only while
/// [`Stream::move_to_this_runtime`] has it out.
#[cfg(feature = "https")]
type Removable = Either<TcpStream, tokio::io::Empty>;

/// What every listener gives to the HTTP server, and that in turn to a WebSocket.
pub(crate) enum Stream {
    Plain(TcpStream),
    #[cfg(feature = "https")]
    Tls(Box<tokio_rustls::server::TlsStream<Removable>>),
}

impl Stream {
    /// Has the caller's runtime watch the connection, in place of the one that accepted it, and
    /// bounds what the system holds unsent for it.
    pub(crate) fn move_to_this_runtime(self, unsent_bytes: usize) -> io::Result<Self> {
        let moved = |tcp: TcpStream| {
            SockRef::from(&tcp).set_send_buffer_size(unsent_bytes)?;
            TcpStream::from_std(tcp.into_std()?)
        };
        match self {
            Self::Plain(tcp) => moved(tcp).map(Self::Plain),
            #[cfg(feature = "https")]
            Self::Tls(mut tls) => {
                let place = tls.get_mut().0;
                if let Either::Left(tcp) =
                    std::mem::replace(place, Either::Right(tokio::io::empty()))
                {
                    *place = Either::Left(moved(tcp)?);
                }
                Ok(Self::Tls(tls))
            }
        }
    }

    /// Writes what fits without waiting, and gives the number of bytes that it took. TLS may take
    /// more than it could send, which [`Stream::needs_flush`] then shows.
    pub(crate) fn try_write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match self {
            Self::Plain(tcp) => tcp.try_write(bytes),
            #[cfg(feature = "https")]
            Self::Tls(tls) => {
                let (Either::Left(tcp), session) = tls.get_mut() else { return Ok(0) };
                let taken = io::Write::write(&mut session.writer(), bytes)?;
                // What fails here stays in the session, and the flush meets the error again.
                drop(session.write_tls(&mut &*SockRef::from(&*tcp)));
                Ok(taken)
            }
        }
    }

    /// Whether bytes that were taken have yet to reach the system.
    pub(crate) fn needs_flush(&self) -> bool {
        match self {
            Self::Plain(_) => false,
            #[cfg(feature = "https")]
            Self::Tls(tls) => tls.get_ref().1.wants_write(),
        }
    }
}

/// Calls a method of whichever stream is inside.
macro_rules! delegate {
    ($stream:ident.$method:ident($($argument:expr),*)) => {
        match $stream.get_mut() {
            Stream::Plain(tcp) => Pin::new(tcp).$method($($argument),*),
            #[cfg(feature = "https")]
            Stream::Tls(tls) => Pin::new(tls).$method($($argument),*),
        }
    };
}

impl AsyncRead for Stream {
    fn poll_read(
        self: Pin<&mut Self>,
        context: &mut Context<'_>,
        buffer: &mut ReadBuf<'_>,
    ) -> Poll<io::Result<()>> {
        delegate!(self.poll_read(context, buffer))
    }
}

impl AsyncWrite for Stream {
    fn poll_write(
        self: Pin<&mut Self>,
        context: &mut Context<'_>,
        bytes: &[u8],
    ) -> Poll<io::Result<usize>> {
        delegate!(self.poll_write(context, bytes))
    }

    fn poll_write_vectored(
        self: Pin<&mut Self>,
        context: &mut Context<'_>,
        slices: &[IoSlice<'_>],
    ) -> Poll<io::Result<usize>> {
        delegate!(self.poll_write_vectored(context, slices))
    }

    fn is_write_vectored(&self) -> bool {
        true
    }

    fn poll_flush(self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<io::Result<()>> {
        delegate!(self.poll_flush(context))
    }

    fn poll_shutdown(self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<io::Result<()>> {
        delegate!(self.poll_shutdown(context))
    }
}
