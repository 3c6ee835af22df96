//! Finished runs wait on disk until their server has answered for them.

use pulsegrid_shared::protocol::{Submission, Verdict};
use pulsegrid_shared::{ServerId, TicketId};

use super::{Failure, Session};
use crate::document;
use crate::platform::{Storage, task};

fn folder(server: ServerId) -> String {
    format!("outbox/{server}")
}

fn file(server: ServerId, ticket: TicketId) -> String {
    format!("{}/{ticket}.json", folder(server))
}

/// Starts saving a run at once, so that closing the game does not lose it.
pub(super) fn keep(
    storage: Storage,
    server: ServerId,
    run: Submission,
) -> impl Future<Output = anyhow::Result<()>> {
    task::blocking(move || document::save(&storage, &file(server, run.ticket), &run))
}

/// Sends a run, and forgets it unless a later try might do better. Sending twice is harmless.
pub(super) async fn send(
    session: &Session,
    storage: &Storage,
    run: &Submission,
) -> Result<Verdict, Failure> {
    let result = session.api.submit(run).await;
    if !result.as_ref().is_err_and(Failure::is_passing) {
        let (storage, name) = (storage.clone(), file(session.server, run.ticket));
        task::blocking(move || storage.remove(&name).ok()).await;
    }
    result
}

/// Tries every run that waits for this server, and gives what came of each.
pub(super) async fn drain(session: Session, storage: Storage) -> Vec<Result<Verdict, Failure>> {
    let (reader, folder) = (storage.clone(), folder(session.server));
    let waiting: Vec<Submission> = task::blocking(move || {
        let read = |name: &String| {
            document::load(&reader, name).inspect_err(|error| tracing::warn!("{error:#}")).ok()?
        };
        reader.list(&folder).iter().filter_map(read).collect()
    })
    .await;
    let mut answers = Vec::new();
    for run in &waiting {
        answers.push(send(&session, &storage, run).await);
    }
    answers
}
