//! Whether the database can be reached.

use super::{Result, Store};

impl Store {
    pub(crate) async fn ping(&self) -> Result<()> {
        sqlx::query("SELECT 1").execute(&self.readers).await.map(drop)
    }
}
