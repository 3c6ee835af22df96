//! Getting the first certificate, and each next one in good time.

use std::convert::Infallible;
use std::time::Duration;

use anyhow::Context;
use jiff::Timestamp;
use tokio::time::sleep;

use super::certificate::Certificate;
use super::{Https, lock};

/// The pause after a first failure. Each further one is four times as long, which keeps within the
/// five failures an hour that Let's Encrypt allows.
const FIRST_PAUSE: Duration = Duration::from_secs(15);
/// The longest pause, after a failure or between looks at the date. Timers stand still while a
/// machine sleeps, and certificates age all the same.
const LONGEST_PAUSE: Duration = Duration::from_secs(60 * 60);

impl Https {
    /// Runs for as long as the server does. Open connections are not disturbed by a renewal.
    pub(crate) async fn keep_certificate(&self) -> Infallible {
        let domain = &self.domain;
        let mut pause = FIRST_PAUSE;
        if self.certificates.usable().is_some() {
            tracing::info!("using the stored certificate for {domain}");
        }
        loop {
            while let Some(wait) = self.time_until_due() {
                sleep(wait.min(LONGEST_PAUSE)).await;
            }
            tracing::info!("asking for a certificate for {domain}");
            match self.renew().await {
                Ok(()) => pause = FIRST_PAUSE,
                Err(error) => {
                    let state = match self.certificates.usable() {
                        Some(_) => "the old one still serves",
                        None => "https does not work without one",
                    };
                    tracing::error!(
                        "no new certificate for {domain}; {state}, and the next try is in {} s: \
                         {error:#}",
                        pause.as_secs()
                    );
                    sleep(pause).await;
                    pause = (4 * pause).min(LONGEST_PAUSE);
                }
            }
        }
    }

    fn time_until_due(&self) -> Option<Duration> {
        let due = lock(&self.certificates.current).as_ref()?.due;
        due.duration_since(Timestamp::now()).try_into().ok()
    }

    async fn renew(&self) -> anyhow::Result<()> {
        let show = |challenge| *lock(&self.certificates.challenge) = Some(challenge);
        let ordered = self.authority.order(&self.domain, self.files.account_key()?, show).await;
        *lock(&self.certificates.challenge) = None;
        let pem = ordered?;
        let certificate =
            Certificate::parse(pem.as_bytes()).context("the authority's is unusable")?;
        if let Err(error) = self.files.write(&self.files.certificate, &pem) {
            let path = self.files.certificate.display();
            tracing::error!("the certificate will be lost at a restart: {path}: {error}");
        }
        let expires = certificate.expires;
        *lock(&self.certificates.current) = Some(certificate);
        tracing::info!("got a certificate for {}, good until {expires}", self.domain);
        // Counting it as a success would order the next one at once, and so on without end.
        self.time_until_due()
            .map(drop)
            .context("it is due already, so this machine's clock is wrong")
    }
}
