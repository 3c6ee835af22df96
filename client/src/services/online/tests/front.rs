//! A proxy on loopback that stands in front of a server, misbehaves on demand, and records.

use std::net::Ipv4Addr;
use std::sync::{Arc, Mutex};

use pulsegrid_shared::Millis;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::watch;

use crate::platform::http::Address;
use crate::platform::task;

/// What happens to a request.
#[derive(Clone)]
pub(crate) enum Fault {
    /// It is not passed on, and gets this status line and these headers.
    Answer(String),
    /// It is not passed on, and gets this status line and this body.
    Json(&'static str, String),
    /// The server acts on it, and the connection is cut in place of its reply.
    LoseReply,
    /// The server acts on it at once, and its reply takes this long.
    DelayReply(Millis),
    /// It is never passed on or answered.
    Stall,
}

#[derive(Default)]
struct State {
    /// Applies to requests whose first line starts with the text.
    fault: Option<(&'static str, Fault)>,
    faults_met: usize,
    heard: String,
    /// Text in what the server sends, and text of the same length to put in its place.
    rewrites: Vec<(String, String)>,
}

#[derive(Clone)]
pub(crate) struct Front {
    pub(crate) address: Address,
    server: watch::Sender<Address>,
    state: Arc<Mutex<State>>,
}

impl Front {
    pub(crate) fn before(server: &Address) -> Self {
        let listener = task::block_on(TcpListener::bind((Ipv4Addr::LOCALHOST, 0))).unwrap();
        let address = listener.local_addr().unwrap().into();
        let front =
            Self { address, server: watch::Sender::new(server.clone()), state: Arc::default() };
        let serving = front.clone();
        task::detach(async move {
            while let Ok((client, _)) = listener.accept().await {
                let front = serving.clone();
                task::detach(async move { drop(front.carry(client).await) });
            }
        });
        front
    }

    /// Puts another server behind the same address.
    pub(crate) fn lead_to(&self, server: &Address) {
        self.server.send_replace(server.clone());
        self.state.lock().unwrap().heard.clear();
    }

    pub(crate) fn fail(&self, request: &'static str, fault: Fault) {
        self.state.lock().unwrap().fault = Some((request, fault));
    }

    /// From now on, replaces just these texts in every reply and socket message.
    pub(crate) fn rewrite(&self, rewrites: &[(&str, &str)]) {
        assert!(rewrites.iter().all(|(from, to)| from.len() == to.len()));
        let owned = rewrites.iter().map(|&(from, to)| (from.into(), to.into()));
        self.state.lock().unwrap().rewrites = owned.collect();
    }

    pub(crate) fn mend(&self) {
        self.state.lock().unwrap().fault = None;
    }

    pub(crate) fn faults_met(&self) -> usize {
        self.state.lock().unwrap().faults_met
    }

    /// All that clients have sent to the present server.
    pub(crate) fn heard(&self) -> String {
        self.state.lock().unwrap().heard.clone()
    }

    async fn carry(self, mut client: TcpStream) -> std::io::Result<()> {
        let mut leads_to = self.server.subscribe();
        let host = leads_to.borrow_and_update().to_string().replace("http://", "");
        let mut server = TcpStream::connect(host).await?;
        let (mut up, mut down, mut loses_reply) = (vec![0; 1 << 16], vec![0; 1 << 16], false);
        let mut delay = Millis::ZERO;
        loop {
            tokio::select! {
                biased;
                _ = leads_to.changed() => return Ok(()),
                read = client.read(&mut up) => match (read?, &up) {
                    (0, _) => return Ok(()),
                    (count, bytes) => {
                        match self.hear(&bytes[..count]) {
                            Some(Fault::Answer(head)) => return answer(client, &head, "").await,
                            Some(Fault::Json(head, body)) => return answer(client, head, &body).await,
                            Some(Fault::Stall) => return client.read_to_end(&mut Vec::new()).await.map(drop),
                            Some(Fault::LoseReply) => loses_reply = true,
                            Some(Fault::DelayReply(time)) => delay = time,
                            None => {}
                        }
                        server.write_all(&bytes[..count]).await?;
                    }
                },
                read = server.read(&mut down) => match read? {
                    count if count == 0 || loses_reply => return Ok(()),
                    count => {
                        if delay > Millis::ZERO {
                            task::sleep(std::mem::take(&mut delay)).await;
                        }
                        client.write_all(self.rewritten(&mut down[..count])).await?;
                    }
                },
            }
        }
    }

    fn rewritten<'a>(&self, bytes: &'a mut [u8]) -> &'a [u8] {
        let mut state = self.state.lock().unwrap();
        for (from, to) in state.rewrites.clone() {
            for at in 0..bytes.len() {
                if bytes[at..].starts_with(from.as_bytes()) {
                    bytes[at..at + to.len()].copy_from_slice(to.as_bytes());
                    state.faults_met += 1;
                }
            }
        }
        bytes
    }

    fn hear(&self, bytes: &[u8]) -> Option<Fault> {
        let (mut state, text) = (self.state.lock().unwrap(), String::from_utf8_lossy(bytes));
        state.heard += &text;
        let (_, fault) = state.fault.clone().filter(|(request, _)| text.starts_with(request))?;
        state.faults_met += 1;
        Some(fault)
    }
}

async fn answer(mut client: TcpStream, head: &str, body: &str) -> std::io::Result<()> {
    let fixed = format!("content-length: {}\r\nconnection: close", body.len());
    client.write_all(format!("HTTP/1.1 {head}\r\n{fixed}\r\n\r\n{body}").as_bytes()).await?;
    client.read_to_end(&mut Vec::new()).await.map(drop)
}
