//! A socket that both its own task and its room write to.
//!
//! Waking a rival's task to write a `progress` costs more than judging the batch did. So the room
//! writes it at once where it can. Whoever writes gives whole frames, and all of them are taken, so
//! that frames never interleave.

use std::io;
use std::pin::Pin;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};
use std::task::{Context, Poll, ready};

use tokio::io::{AsyncRead, AsyncWrite, ReadBuf};

use crate::listener::Stream;

/// The socket task's own handle. It reads through this too, since TLS has one state for both ways.
pub(super) struct SharedWriter(Arc<Mutex<Output>>);

/// The room's handle on a writer, which does not keep the socket open. The default writes nothing.
#[derive(Default)]
pub(super) struct DirectWriter(Weak<Mutex<Output>>);

struct Output {
    stream: Stream,
    /// Bytes that were accepted, but that the socket had no room for yet.
    rest: Vec<u8>,
}

/// How much of a frame the socket took.
pub(super) enum Written {
    All,
    /// The socket's task must flush the rest.
    Part,
    Nothing,
}

impl SharedWriter {
    pub(super) fn new(stream: Stream) -> Self {
        Self(Arc::new(Mutex::new(Output { stream, rest: Vec::new() })))
    }

    pub(super) fn direct_writer(&self) -> DirectWriter {
        DirectWriter(Arc::downgrade(&self.0))
    }
}

impl DirectWriter {
    /// Never waits. A socket that has failed takes nothing, and its own task finds out why.
    pub(super) fn try_write(&self, frame: &[u8]) -> Written {
        let Some(output) = self.0.upgrade() else { return Written::Nothing };
        let mut output = lock(&output);
        let is_idle = output.rest.is_empty() && !output.stream.needs_flush();
        match is_idle.then(|| output.stream.try_write(frame)) {
            Some(Ok(written)) if written == frame.len() && !output.stream.needs_flush() => {
                Written::All
            }
            Some(Ok(written)) => {
                output.rest = frame[written..].into();
                Written::Part
            }
            Some(Err(_)) | None => Written::Nothing,
        }
    }
}

impl Output {
    fn poll_rest(&mut self, context: &mut Context<'_>) -> Poll<io::Result<()>> {
        while !self.rest.is_empty() {
            let written = ready!(Pin::new(&mut self.stream).poll_write(context, &self.rest))?;
            self.rest = self.rest.split_off(written);
        }
        Pin::new(&mut self.stream).poll_flush(context)
    }
}

impl AsyncRead for SharedWriter {
    fn poll_read(
        self: Pin<&mut Self>,
        context: &mut Context<'_>,
        buffer: &mut ReadBuf<'_>,
    ) -> Poll<io::Result<()>> {
        Pin::new(&mut lock(&self.0).stream).poll_read(context, buffer)
    }
}

impl AsyncWrite for SharedWriter {
    fn poll_write(
        self: Pin<&mut Self>,
        context: &mut Context<'_>,
        frames: &[u8],
    ) -> Poll<io::Result<usize>> {
        let mut output = lock(&self.0);
        ready!(output.poll_rest(context))?;
        let written = ready!(Pin::new(&mut output.stream).poll_write(context, frames))?;
        output.rest = frames[written..].into();
        Poll::Ready(Ok(frames.len()))
    }

    fn poll_flush(self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<io::Result<()>> {
        lock(&self.0).poll_rest(context)
    }

    fn poll_shutdown(self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<io::Result<()>> {
        let mut output = lock(&self.0);
        ready!(output.poll_rest(context))?;
        Pin::new(&mut output.stream).poll_shutdown(context)
    }
}

fn lock(output: &Mutex<Output>) -> MutexGuard<'_, Output> {
    output.lock().unwrap_or_else(PoisonError::into_inner)
}

#[cfg(test)]
mod tests {
    use tokio::io::{AsyncReadExt, AsyncWriteExt};
    use tokio::net::{TcpListener, TcpStream};

    use super::*;

    #[tokio::test]
    async fn a_frame_that_fills_the_socket_is_finished_before_any_other() {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let mut far = TcpStream::connect(listener.local_addr().unwrap()).await.unwrap();
        let near = listener.accept().await.unwrap().0;
        near.writable().await.unwrap();
        let mut writer = SharedWriter::new(Stream::Plain(near));
        let (direct_writer, large) = (writer.direct_writer(), vec![1; 32 << 20]);
        assert!(matches!(direct_writer.try_write(&[0]), Written::All));
        assert!(matches!(direct_writer.try_write(&large), Written::Part));
        assert!(matches!(direct_writer.try_write(&[9]), Written::Nothing));
        tokio::spawn(async move { writer.write_all(&[2]).await.and(writer.flush().await) });
        let mut heard = Vec::new();
        far.read_to_end(&mut heard).await.unwrap();
        assert!(heard == [&[0][..], &large, &[2]].concat());
        assert!(matches!(direct_writer.try_write(&[9]), Written::Nothing));
    }
}
