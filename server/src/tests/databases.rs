//! Which database the tests run on: SQLite, or with `PULSEGRID_TEST_DATABASE=postgres`, a
//! throwaway cluster.

#[path = "../../tests/support/postgres.rs"]
mod postgres;

use std::sync::LazyLock;

pub(crate) use postgres::Cluster;

/// For tests that leave it running. It goes when the process ends.
pub(crate) static CLUSTER: LazyLock<Cluster> =
    LazyLock::new(|| Cluster::start_in(&std::env::temp_dir(), "fsync = off"));

/// The URL of an empty database, or `None` for SQLite in the server's folder.
pub(crate) fn new_database() -> Option<String> {
    match std::env::var("PULSEGRID_TEST_DATABASE").as_deref() {
        Err(_) | Ok("sqlite") => None,
        Ok("postgres") => Some(CLUSTER.new_database()),
        Ok(other) => panic!("PULSEGRID_TEST_DATABASE is sqlite or postgres, not {other}"),
    }
}
