//! Finished runs wait on disk until their server has answered for them.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use pulsegrid_shared::protocol::{Submission, Verdict};
use pulsegrid_shared::run::Checkpoint;
use pulsegrid_shared::{CourseId, PlayerId, ServerId, TicketId};
use serde::{Deserialize, Serialize};

use super::keys::Keys;
use super::{Api, Failure, RankedRun, Target, persist};
use crate::platform::embedded::Embedded;
use crate::platform::{Storage, task};
use crate::services::document::{self, Document, Migration};

const FOLDER: &str = "outbox";
/// The player is waiting for the verdict, so a hiccup is sat out.
const FIRST_TRIES: usize = 3;

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Waiting {
    pub(super) server: ServerId,
    pub(super) player: PlayerId,
    pub(super) run: Submission,
    /// Those of a puzzle run that the server did not have when the run ended.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    checkpoints: Vec<Checkpoint>,
}

impl Document for Waiting {
    const NAME: &str = "waiting run";
    /// Version 2 adds `checkpoints`. A run from before it has none.
    const MIGRATIONS: &[Migration] = &[|_| {}];
}

/// What came of sending a run.
#[derive(Clone, Debug)]
pub(crate) struct Answer {
    pub(crate) ticket: TicketId,
    pub(crate) course: CourseId,
    pub(crate) result: Result<Verdict, Failure>,
    /// Whether it is from the server inside the game.
    pub(crate) is_embedded: bool,
    /// Whether the run could not be sent when it ended. Such a run's answer is always final.
    pub(crate) has_waited: bool,
}

#[derive(Default)]
struct OutboxState {
    /// The answers that the game has not taken yet.
    answers: Vec<Answer>,
    /// Runs on their first way to the server, which a round leaves alone.
    in_hand: BTreeSet<TicketId>,
    /// Runs that the disk would not take, and why. They last as long as the game is open.
    unsaved: BTreeMap<TicketId, (Waiting, String)>,
    /// How each account last posted a run, if its server had named other nodes by then.
    with_other_nodes: BTreeMap<(ServerId, PlayerId), Api>,
}

/// What came of trying every waiting run.
#[derive(Debug)]
pub(super) struct RetryResult {
    pub(super) still_waiting: usize,
    /// Each file that cannot be read or written, by its name and the cause.
    pub(super) problems: Vec<String>,
}

#[derive(Clone)]
pub(super) struct Outbox {
    storage: Storage,
    embedded: Embedded,
    memory: Arc<Mutex<OutboxState>>,
}

fn file(ticket: TicketId) -> String {
    format!("{FOLDER}/{ticket}.json")
}

impl Outbox {
    pub(super) fn new(storage: Storage, embedded: Embedded) -> Self {
        Self { storage, embedded, memory: Arc::default() }
    }

    /// Starts saving a run at once, so that closing the game does not lose it, and then sends it.
    /// Whatever comes of that is also among the next [`Self::take_answers`].
    pub(super) fn post(
        &self,
        ranked: RankedRun,
        run: Submission,
    ) -> impl Future<Output = Result<Verdict, Failure>> + use<> {
        let (session, ticket) = (&ranked.session, run.ticket);
        let checkpoints = ranked.checkpoints.undelivered();
        let waiting =
            Waiting { server: session.server, player: session.player.id, run, checkpoints };
        self.memory().in_hand.insert(ticket);
        if session.api.nodes.has_others() {
            let account = (waiting.server, waiting.player);
            self.memory().with_other_nodes.insert(account, session.api.clone());
        }
        let (outbox, saver) = (self.clone(), self.clone());
        let saved = task::blocking(move || {
            saver.save(&waiting);
            waiting
        });
        async move {
            let (waiting, api) = (saved.await, &ranked.session.api);
            let result = async {
                ranked.deliver_checkpoints().await;
                // A song is long enough for another server to take over the address.
                persist(FIRST_TRIES, || api.expect_server(waiting.server)).await?;
                outbox.send(api, &waiting.run, ranked.checkpoints.undelivered(), file(ticket)).await
            }
            .await;
            let mut memory = outbox.memory();
            memory.answers.push(Answer {
                ticket,
                course: waiting.run.course_id,
                result: result.clone(),
                is_embedded: ranked.session.embedded,
                has_waited: false,
            });
            memory.in_hand.remove(&ticket);
            result
        }
    }

    pub(super) fn take_answers(&self) -> Vec<Answer> {
        std::mem::take(&mut self.memory().answers)
    }

    pub(super) fn has_answers(&self) -> bool {
        !self.memory().answers.is_empty()
    }

    /// Whether a finished run is still on its first way to the disk or the server.
    pub(super) fn is_posting(&self) -> bool {
        !self.memory().in_hand.is_empty()
    }

    /// Tries every waiting run, whichever server and account the game is on now.
    pub(super) async fn drain(self) -> RetryResult {
        let reader = self.clone();
        let (runs, problems) = task::blocking(move || reader.read()).await;
        let mut round = RetryResult { problems, still_waiting: runs.len() };
        let mut by_account = BTreeMap::<_, Vec<_>>::new();
        for (name, Waiting { server, player, run, checkpoints }) in runs {
            by_account.entry((server, player)).or_default().push((name, run, checkpoints));
        }
        for ((server, player), runs) in by_account {
            let Some((api, is_embedded)) = self.reach(server, player).await else { continue };
            for (name, run, checkpoints) in runs {
                match self.send(&api, &run, checkpoints, name).await {
                    // One run that the server chokes on must not hold up the next.
                    Err(failure) if failure.keeps_run() => {
                        if api.expect_server(server).await.is_err() {
                            break;
                        }
                    }
                    result => {
                        let (ticket, course) = (run.ticket, run.course_id);
                        let answer =
                            Answer { ticket, course, result, is_embedded, has_waited: true };
                        self.memory().answers.push(answer);
                        round.still_waiting -= 1;
                    }
                }
            }
            self.end_left_over_token(&api, server, player).await;
        }
        round
    }

    /// The players who have runs waiting.
    pub(super) async fn players(&self) -> Vec<PlayerId> {
        let reader = self.clone();
        task::blocking(move || reader.read().0.into_iter().map(|(_, run)| run.player).collect())
            .await
    }

    /// Ends a token that a sign-out kept for waiting runs, once the last of them has gone.
    async fn end_left_over_token(&self, api: &Api, server: ServerId, player: PlayerId) {
        let keys = Keys::load(&self.storage, server).await;
        if keys.is_ok_and(|keys| keys.is_left_over(player))
            && !self.players().await.contains(&player)
        {
            api.end_session().await;
            Keys::change(&self.storage, server, move |keys| keys.forget_token(player, false))
                .await
                .ok();
        }
    }

    /// Drops the runs of an account that nobody can sign in to any more.
    pub(super) fn discard(&self, player: PlayerId) -> impl Future<Output = ()> + use<> {
        let outbox = self.clone();
        task::blocking(move || {
            for (name, waiting) in outbox.read().0 {
                if waiting.player == player {
                    outbox.remove(&name, waiting.run.ticket);
                }
            }
        })
    }

    /// The first address that the account's token may go to and at which its server answers,
    /// and whether that is the server inside the game.
    async fn reach(&self, server: ServerId, player: PlayerId) -> Option<(Api, bool)> {
        for key in Keys::load(&self.storage, server).await.ok()?.of(player) {
            let Some(token) = &key.token else { continue };
            for place in key.places.iter().rev() {
                if let Ok(api) = place.api(&self.embedded).await
                    && api.expect_server(server).await.is_ok()
                    && let api = api.signed_in(token.clone())
                    && api.me().await.is_ok()
                {
                    return Some((api, *place == Target::Embedded));
                }
            }
        }
        let api = self.memory().with_other_nodes.get(&(server, player)).cloned()?;
        api.expect_server(server).await.is_ok().then_some((api, false))
    }

    /// Sends a run, and forgets it unless a later try might do better. Sending twice is harmless.
    async fn send(
        &self,
        api: &Api,
        run: &Submission,
        checkpoints: Vec<Checkpoint>,
        name: String,
    ) -> Result<Verdict, Failure> {
        // A missing checkpoint would cut the run off at its board, so the run waits for them.
        for checkpoint in checkpoints {
            if let Err(failure) = api.checkpoint_before_run(run.ticket, checkpoint).await
                && failure.keeps_run()
            {
                return Err(failure);
            }
        }
        let answer = api.submit(run).await;
        if !answer.as_ref().is_err_and(Failure::keeps_run) {
            let (outbox, ticket) = (self.clone(), run.ticket);
            task::blocking(move || outbox.remove(&name, ticket)).await;
        }
        answer
    }

    fn save(&self, waiting: &Waiting) {
        let ticket = waiting.run.ticket;
        let result = document::save(&self.storage, &file(ticket), waiting);
        let unsaved = &mut self.memory().unsaved;
        match result {
            Ok(()) => unsaved.remove(&ticket),
            Err(error) => unsaved.insert(ticket, (waiting.clone(), format!("{error:#}"))),
        };
    }

    fn remove(&self, name: &str, ticket: TicketId) {
        self.memory().unsaved.remove(&ticket);
        self.storage.remove(name).ok();
    }

    /// The runs that wait, each with its file's name, and what is wrong with the other files.
    pub(super) fn read(&self) -> (Vec<(String, Waiting)>, Vec<String>) {
        let unsaved: Vec<_> = self.memory().unsaved.values().cloned().collect();
        unsaved.iter().for_each(|(waiting, _)| self.save(waiting));
        let (mut runs, mut problems) = (Vec::new(), Vec::new());
        for name in self.storage.list(FOLDER) {
            match document::load::<Waiting>(&self.storage, &name) {
                Ok(waiting) => runs.extend(waiting.map(|waiting| (name, waiting))),
                Err(error) => problems.push(format!("{error:#}")),
            }
        }
        let memory = self.memory();
        for (&ticket, (waiting, cause)) in &memory.unsaved {
            runs.push((file(ticket), waiting.clone()));
            problems.push(format!("a run is lost if you quit before it is sent: {cause}"));
        }
        runs.retain(|(_, waiting)| !memory.in_hand.contains(&waiting.run.ticket));
        (runs, problems)
    }

    fn memory(&self) -> MutexGuard<'_, OutboxState> {
        self.memory.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
