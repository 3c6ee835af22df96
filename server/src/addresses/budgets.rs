//! What one account may have stored, so that it cannot quickly fill the disk.

use pulsegrid_shared::{PlayerId, Timestamp};

use super::attempts::Attempts;
use super::permits::{Holder, PermitPool};
use super::{Addresses, Origin, Permit, too_many};
use crate::http::Result;
use crate::limits::{
    BUDGET_PERIOD, CHART_KIB, PICK_PERIOD, PICKS, RUN_KIB, SENT_FILES, UPLOADS, UPLOADS_PER_ACCOUNT,
};

pub(super) struct Budgets {
    picks: Attempts<PlayerId>,
    run_kib: Attempts<PlayerId>,
    chart_kib: Attempts<PlayerId>,
    files: Attempts<PlayerId>,
    uploads: PermitPool,
}

impl Budgets {
    pub(super) fn new() -> Self {
        Self {
            picks: Attempts::new(PICKS, PICK_PERIOD),
            run_kib: Attempts::new(RUN_KIB, BUDGET_PERIOD),
            chart_kib: Attempts::new(CHART_KIB, BUDGET_PERIOD),
            files: Attempts::new(SENT_FILES, BUDGET_PERIOD),
            uploads: PermitPool::new("uploads under way", UPLOADS, UPLOADS_PER_ACCOUNT),
        }
    }
}

/// An account's share of the budgets. From an unlimited address, nothing is counted.
pub(crate) struct Budget<'a> {
    budgets: &'a Budgets,
    player: Option<PlayerId>,
    now: Timestamp,
}

impl Addresses {
    pub(crate) fn budget(&self, player: PlayerId, origin: Origin, now: Timestamp) -> Budget<'_> {
        Budget { budgets: &self.budgets, player: self.limited(origin).map(|_| player), now }
    }
}

impl Budget<'_> {
    /// A ticket or a room's course, either of which may store a new chart.
    pub(crate) fn count_pick(&self) -> Result<()> {
        self.spend(&self.budgets.picks, 1, "tickets and picks from your account")
    }

    /// A course that the server did not have yet.
    pub(crate) fn pay_for_course(&self, bytes: usize) -> Result<()> {
        self.spend(&self.budgets.chart_kib, kib(bytes), "new charts from your account")
    }

    /// A run that `storing` fails to store costs nothing, since its outbox will send it again.
    pub(crate) async fn pay_for_run<T>(
        &self,
        bytes: usize,
        storing: impl Future<Output = Result<T>>,
    ) -> Result<T> {
        let kib = kib(bytes);
        self.spend(&self.budgets.run_kib, kib, "runs from your account")?;
        let stored = storing.await;
        if let (Err(_), Some(player)) = (&stored, &self.player) {
            self.budgets.run_kib.refund(player, kib);
        }
        stored
    }

    pub(crate) fn admit_upload(&self) -> Result<Permit> {
        let permit = self.budgets.uploads.take_as(self.player.map(Holder::Account))?;
        self.spend(&self.budgets.files, 1, "uploads from your account")?;
        Ok(permit)
    }

    fn spend(&self, from: &Attempts<PlayerId>, amount: u32, what: &str) -> Result<()> {
        let spent = self.player.map_or(Ok(()), |player| from.spend(player, amount, self.now));
        spent.map_err(|wait| too_many(what, wait))
    }
}

fn kib(bytes: usize) -> u32 {
    u32::try_from(bytes.div_ceil(1 << 10)).unwrap_or(u32::MAX)
}
