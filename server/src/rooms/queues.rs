//! The queues from a room to its members' sockets.

use pulsegrid_shared::PlayerId;
use pulsegrid_shared::protocol::{ApiError, ServerMessage};

use super::mailbox::{self, Receiver, Sender};
use super::message_socket::framed;

/// Identifies one connection of a member's. It is ignored once a later one replaces it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct ConnectionId {
    pub(super) member: PlayerId,
    number: u64,
}

/// Dropping a queue closes its socket, once what is in it has been sent.
#[derive(Default)]
pub(super) struct SocketQueues {
    members: Vec<(ConnectionId, Sender)>,
    connections_made: u64,
}

impl SocketQueues {
    pub(super) fn open(&mut self, member: PlayerId) -> (ConnectionId, Receiver) {
        self.connections_made += 1;
        let connection = ConnectionId { member, number: self.connections_made };
        // Members are few, so the limit on the number of messages is enough.
        let (sender, receiver) = mailbox::open(usize::MAX);
        self.members.push((connection, sender));
        (connection, receiver)
    }

    pub(super) fn is_current(&self, connection: ConnectionId) -> bool {
        self.members.iter().any(|(current, _)| *current == connection)
    }

    pub(super) fn close(&mut self, connection: ConnectionId) {
        self.members.retain(|(open, _)| *open != connection);
    }

    /// Closes a member's queue, and tells them why.
    pub(super) fn dismiss(&mut self, member: PlayerId, reason: ApiError) {
        self.send(member, &ServerMessage::Error(reason));
        self.keep_members(|other| other != member);
    }

    pub(super) fn keep_members(&mut self, is_member: impl Fn(PlayerId) -> bool) {
        self.members.retain(|(connection, _)| is_member(connection.member));
    }

    /// Closes the member's queue if it is full, and says whether it was.
    pub(super) fn send(&mut self, member: PlayerId, message: &ServerMessage) -> bool {
        let before = self.members.len();
        self.members.retain(|(open, queue)| open.member != member || queue.send(framed(message)));
        self.members.len() < before
    }
}
