//! How long the server waits, and how often it looks, in real time. Tests set their own.

use std::time::Duration;

use crate::limits::LEASE_STALE;

/// The waits that run on the system's timers, and so cannot follow a [`Clock`](crate::clock::Clock).
#[derive(Clone, Copy)]
pub(crate) struct Timers {
    /// How often rooms are told the time. Their time-outs are tens of seconds.
    pub(crate) room_tick: Duration,
    /// How often rooms are searched for banned players, which reads a row for each member.
    pub(crate) ban_check: Duration,
    /// How often a node renews its lease.
    pub(crate) lease_renewal: Duration,
    /// How long after its last renewal a node stops being ready.
    pub(crate) lease_stale: Duration,
    /// How long a socket has to send `hello`, which a client does as soon as it connects.
    pub(crate) hello: Duration,
    /// How long a socket may send nothing: five missed pings.
    pub(crate) socket_silence: Duration,
    /// How long a write to a socket may stall.
    pub(crate) socket_write: Duration,
    /// How far a request's body may fall behind the least pace: several lost packets in a row.
    pub(crate) body_grace: Duration,
    /// How often a node looks for entries that another process has changed.
    pub(crate) recount_check: Duration,
    /// How long changed entries gather before they are counted.
    pub(crate) recount_delay: Duration,
    /// How often a node with a webhook looks for something to announce.
    #[cfg(feature = "webhook")]
    pub(crate) announcement_check: Duration,
    /// How long the webhook has to answer. A message may arrive twice if it takes longer.
    #[cfg(feature = "webhook")]
    pub(crate) webhook_answer: Duration,
}

impl Default for Timers {
    fn default() -> Self {
        Self {
            room_tick: Duration::from_millis(250),
            ban_check: Duration::from_secs(5),
            lease_renewal: Duration::from_secs(2),
            lease_stale: LEASE_STALE,
            hello: Duration::from_secs(5),
            socket_silence: Duration::from_secs(10),
            socket_write: Duration::from_secs(10),
            body_grace: Duration::from_secs(10),
            recount_check: Duration::from_secs(5),
            recount_delay: Duration::from_millis(250),
            #[cfg(feature = "webhook")]
            announcement_check: Duration::from_secs(2),
            #[cfg(feature = "webhook")]
            webhook_answer: Duration::from_secs(60),
        }
    }
}
