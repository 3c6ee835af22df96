//! The queues from a room to its sockets.

use pulsegrid_shared::PlayerId;
use pulsegrid_shared::protocol::{ApiError, ServerMessage};
use pulsegrid_shared::race::{Delivery, Recipient};

use super::mailbox::{self, Receiver, Sender};
use super::message_socket::encode;

/// Identifies one connection. A member's is ignored once a later one replaces it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct ConnectionId {
    pub(super) to: Recipient,
    number: u64,
}

/// Dropping a queue closes its socket, once what is in it has been sent.
#[derive(Default)]
pub(super) struct SocketQueues {
    members: Vec<(ConnectionId, Sender)>,
    watchers: Vec<(ConnectionId, Sender)>,
    connections_made: u64,
}

impl SocketQueues {
    /// A new queue, which starts with `first`.
    pub(super) fn open(
        &mut self,
        to: Recipient,
        first: Option<&ServerMessage>,
    ) -> (ConnectionId, Receiver) {
        self.connections_made += 1;
        let connection = ConnectionId { to, number: self.connections_made };
        let (sender, receiver) = mailbox::open();
        if let Some(first) = first {
            sender.send(encode(first));
        }
        self.queues(to).push((connection, sender));
        (connection, receiver)
    }

    pub(super) fn is_current(&self, connection: ConnectionId) -> bool {
        self.members.iter().any(|(current, _)| *current == connection)
    }

    pub(super) fn watchers(&self) -> usize {
        self.watchers.len()
    }

    pub(super) fn close(&mut self, connection: ConnectionId) {
        self.queues(connection.to).retain(|(open, _)| *open != connection);
    }

    /// Closes the queues of `to`, and tells them why.
    pub(super) fn dismiss(&mut self, to: Recipient, reason: ApiError) {
        let reason = encode(&ServerMessage::Error(reason));
        for (_, queue) in self.queues(to).extract_if(.., |(connection, _)| connection.to == to) {
            queue.send(reason.clone());
        }
    }

    pub(super) fn keep_members(&mut self, is_member: impl Fn(PlayerId) -> bool) {
        self.members.retain(
            |(connection, _)| matches!(connection.to, Recipient::Member(id) if is_member(id)),
        );
    }

    /// Closes any queue that is full, and says whether there was one.
    pub(super) fn send(&mut self, Delivery { to, message }: &Delivery) -> bool {
        let (text, queues) = (encode(message), self.queues(*to));
        let before = queues.len();
        queues.retain(|(connection, queue)| connection.to != *to || queue.send(text.clone()));
        queues.len() < before
    }

    fn queues(&mut self, to: Recipient) -> &mut Vec<(ConnectionId, Sender)> {
        match to {
            Recipient::Member(_) => &mut self.members,
            Recipient::Watchers => &mut self.watchers,
        }
    }
}
