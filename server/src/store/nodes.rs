//! The nodes that are running, each on a lease that the database's own clock times.

use std::net::{IpAddr, Ipv4Addr};
use std::sync::PoisonError;

use pulsegrid_shared::Millis;
use sqlx::any::AnyRow;
use sqlx::{AnyPool, Row};

use super::{Dialect, Result, Store};

/// A running server process, as the others know it.
#[derive(Clone, Debug)]
pub(crate) struct Node {
    /// New at each start, as rooms end with their process.
    pub(crate) id: String,
    /// The host and port at which other nodes reach it.
    pub(crate) address: String,
    /// Where players reach it and no other node, with no final slash.
    pub(crate) url: Option<String>,
    pub(crate) is_draining: bool,
}

impl Store {
    pub(super) fn lease(&self) -> AnyPool {
        self.lease.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }

    /// A pool pings a connection that it gets back, with no deadline, so silence at that moment
    /// takes the lease's only one.
    pub(crate) fn reconnect_lease(&self) {
        let mut pool = self.lease.lock().unwrap_or_else(PoisonError::into_inner);
        if self.dialect == Dialect::Postgres && !pool.is_closed() {
            *pool = pool.options().clone().connect_lazy_with((*pool.connect_options()).clone());
        }
    }

    /// The address from which this machine reaches the database: loopback, for a file or a socket.
    pub(crate) async fn own_host(&self) -> Result<IpAddr> {
        let seen: Option<String> = if self.dialect == Dialect::Postgres {
            let query = sqlx::query_scalar("SELECT COALESCE(host(inet_client_addr()), '')");
            Some(query.fetch_one(&self.readers).await?)
        } else {
            None
        };
        Ok(seen.and_then(|host| host.parse().ok()).unwrap_or(Ipv4Addr::LOCALHOST.into()))
    }

    /// Ends the lease of whichever node had this address before.
    pub(crate) async fn succeed_node_at(&self, address: &str) -> Result<()> {
        let query = sqlx::query("DELETE FROM nodes WHERE address = $1");
        query.bind(address).execute(&self.writer).await.map(drop)
    }

    /// Makes a node's lease run for `lease` from now, and says whether it had one, run out or not.
    pub(crate) async fn lease_node(&self, node: &Node, lease: Millis) -> Result<bool> {
        let renewed = sqlx::query(
            "UPDATE nodes SET draining = $2, leased_until = (SELECT millis FROM database_time) + $3
             WHERE id = $1",
        )
        .bind(&node.id)
        .bind(i64::from(node.is_draining))
        .bind(i64::from(lease.0))
        .execute(&self.lease())
        .await?;
        if renewed.rows_affected() > 0 {
            return Ok(true);
        }
        sqlx::query(
            "INSERT INTO nodes (id, address, url, draining, leased_until)
             SELECT $1, $2, $3, $4, millis + $5 FROM database_time",
        )
        .bind(&node.id)
        .bind(&node.address)
        .bind(node.url.as_deref())
        .bind(i64::from(node.is_draining))
        .bind(i64::from(lease.0))
        .execute(&self.lease())
        .await?;
        Ok(false)
    }

    /// The other nodes whose leases run.
    pub(crate) async fn nodes_besides(&self, own: &str) -> Result<Vec<Node>> {
        let query = sqlx::query(
            "SELECT id, address, url, draining FROM nodes, database_time
             WHERE leased_until > millis AND id <> $1 ORDER BY id",
        );
        query.bind(own).fetch_all(&self.lease()).await?.iter().map(node).collect()
    }

    /// Ends a node's lease, and with it its rooms.
    pub(crate) async fn remove_node(&self, id: &str) -> Result<()> {
        let query = sqlx::query("DELETE FROM nodes WHERE id = $1");
        query.bind(id).execute(&self.writer).await.map(drop)
    }

    /// Deletes the nodes whose leases ran out more than `grace` ago, and the rooms of no node.
    pub(crate) async fn forget_dead_nodes(&self, grace: Millis) -> Result<()> {
        sqlx::query(
            "DELETE FROM nodes WHERE leased_until + $1 < (SELECT millis FROM database_time)",
        )
        .bind(i64::from(grace.0))
        .execute(&self.writer)
        .await?;
        let query = sqlx::query("DELETE FROM rooms WHERE node_id NOT IN (SELECT id FROM nodes)");
        query.execute(&self.writer).await.map(drop)
    }
}

pub(super) fn node(row: &AnyRow) -> Result<Node> {
    Ok(Node {
        id: row.try_get("id")?,
        address: row.try_get("address")?,
        url: row.try_get("url")?,
        is_draining: row.try_get::<i64, _>("draining")? != 0,
    })
}
