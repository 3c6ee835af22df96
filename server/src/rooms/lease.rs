//! A node's place among the others: one leased row, which stands for all of its rooms.

use std::convert::Infallible;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Instant;

use pulsegrid_shared::Timestamp;
use tokio::time::sleep;

use super::limits::{
    DEAD_NODE_GRACE, GUESS_PERIOD, LEASE, LEASE_RENEWAL, LEASE_STALE, STORE_RETRY, TIDYING,
};
use super::node::Node;
use crate::app::App;
use crate::store::{QUERY_TIME, within};
use crate::uptime;

/// When this node's lease was last renewed, if it has one.
#[derive(Default)]
pub(crate) struct Renewal(Mutex<Option<Instant>>);

impl Renewal {
    pub(crate) fn is_stale(&self) -> bool {
        self.last().is_some_and(|last| last.elapsed() > LEASE_STALE)
    }

    fn last(&self) -> MutexGuard<'_, Option<Instant>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

pub(crate) struct Lease(Node);

impl Lease {
    pub(crate) async fn take(app: &App, node: Node) -> sqlx::Result<Self> {
        app.store.succeed_node_at(&node.address).await?;
        let lease = Self(node);
        lease.renew(app).await?;
        Ok(lease)
    }

    /// A node whose lease has run out goes on with its races, since no other takes them over.
    pub(super) async fn keep(&self, app: &App) -> Infallible {
        let renewing = async {
            loop {
                sleep(LEASE_RENEWAL).await;
                if let Err(error) = self.renew(app).await {
                    tracing::error!("cannot renew this node's lease: {error}");
                    while self.renew(app).await.is_err() {
                        sleep(STORE_RETRY).await;
                    }
                    tracing::info!("this node's lease is renewed");
                }
            }
        };
        let tidying = async {
            loop {
                sleep(TIDYING).await;
                tidy(app).await;
            }
        };
        tokio::select! {
            never = renewing => never,
            never = tidying => never,
        }
    }

    pub(super) async fn give_up(&self, app: &App) {
        if let Err(error) = app.store.remove_node(&self.0.id).await {
            tracing::warn!("this node's lease is left to run out: {error}");
        }
    }

    async fn renew(&self, app: &App) -> sqlx::Result<()> {
        within(LEASE_STALE, self.check_in(app))
            .await
            .inspect_err(|_| app.store.reconnect_lease())?;
        *app.renewal.last() = Some(Instant::now());
        Ok(())
    }

    async fn check_in(&self, app: &App) -> sqlx::Result<()> {
        let node = Node { is_draining: app.rooms.is_draining(), ..self.0.clone() };
        if !app.store.lease_node(&node, LEASE).await? {
            // It was away for so long that its rooms' rows may have been deleted.
            app.rooms.publish_again();
        }
        uptime::report(app, false).await?;
        app.rooms.set_peers(app.store.nodes_besides(&node.id).await?);
        Ok(())
    }
}

/// Deletes rows that no longer count. Any node may, and nothing depends on when.
pub(crate) async fn tidy(app: &App) {
    let (store, now) = (&app.store, app.clock.steady());
    let tidied = async {
        store.forget_dead_nodes(DEAD_NODE_GRACE).await?;
        store.forget_silent_searches(now).await?;
        store.forget_wrong_codes(Timestamp(now.0 - i64::from(GUESS_PERIOD.0))).await
    };
    if let Err(error) = within(QUERY_TIME, tidied).await {
        tracing::warn!("cannot delete the rows of closed rooms and ended searches: {error}");
    }
}
