//! A node's place among the others: one leased row, which stands for all of its rooms.

use std::convert::Infallible;

use pulsegrid_shared::Timestamp;
use tokio::time::sleep;

use super::Rooms;
use super::limits::{DEAD_NODE_GRACE, GUESS_PERIOD, LEASE, STORE_RETRY, TIDYING};
use crate::limits::LEASE_STALE;
use crate::store::{Node, QUERY_TIME, within};

/// This node's row among the running nodes, which it must keep renewing.
pub(crate) struct Lease(Node);

impl Lease {
    pub(crate) async fn take(rooms: &Rooms, node: Node) -> sqlx::Result<Self> {
        rooms.store.succeed_node_at(&node.address).await?;
        let lease = Self(node);
        lease.renew(rooms).await?;
        Ok(lease)
    }

    /// A node whose lease has run out goes on with its races, since no other takes them over.
    pub(super) async fn keep(&self, rooms: &Rooms) -> Infallible {
        let renewing = async {
            loop {
                sleep(rooms.timers.lease_renewal).await;
                if let Err(error) = self.renew(rooms).await {
                    tracing::error!("cannot renew this node's lease: {error}");
                    while self.renew(rooms).await.is_err() {
                        sleep(STORE_RETRY).await;
                    }
                    tracing::info!("this node's lease is renewed");
                }
            }
        };
        let tidying = async {
            loop {
                sleep(TIDYING).await;
                tidy(rooms).await;
            }
        };
        tokio::select! {
            never = renewing => never,
            never = tidying => never,
        }
    }

    pub(super) async fn give_up(&self, rooms: &Rooms) {
        if let Err(error) = rooms.store.remove_node(&self.0.id).await {
            tracing::warn!("this node's lease is left to run out: {error}");
        }
    }

    async fn renew(&self, rooms: &Rooms) -> sqlx::Result<()> {
        within(LEASE_STALE, self.check_in(rooms))
            .await
            .inspect_err(|_| rooms.store.reconnect_lease())?;
        rooms.uptime.note_renewal();
        Ok(())
    }

    async fn check_in(&self, rooms: &Rooms) -> sqlx::Result<()> {
        let node = Node { is_draining: rooms.is_draining(), ..self.0.clone() };
        if !rooms.store.lease_node(&node, LEASE).await? {
            // It was away for so long that its rooms' rows may have been deleted.
            rooms.publish_again();
        }
        rooms.uptime.report(false).await?;
        rooms.set_peers(rooms.store.nodes_besides(&node.id).await?);
        Ok(())
    }
}

/// Deletes rows that no longer count. Any node may, and nothing depends on when.
pub(crate) async fn tidy(rooms: &Rooms) {
    let (store, now) = (&rooms.store, rooms.clock.steady());
    let tidied = async {
        store.forget_dead_nodes(DEAD_NODE_GRACE).await?;
        store.forget_silent_searches(now).await?;
        store.forget_wrong_codes(Timestamp(now.0 - i64::from(GUESS_PERIOD.0))).await
    };
    if let Err(error) = within(QUERY_TIME, tidied).await {
        tracing::warn!("cannot delete the rows of closed rooms and ended searches: {error}");
    }
}
