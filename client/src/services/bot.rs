//! A computer player that is a real client: it gets tickets, plays in real time and submits runs.

use anyhow::{Context, bail};
use pulsegrid_shared::protocol::{
    MemberState, Phase, Pick, RoomAddress, RoomView, Ticket, Verdict,
};
use pulsegrid_shared::run::{Rate, Recorder, Replay, Skill};
use pulsegrid_shared::{Millis, Seed};

use crate::platform::{self, Moment, task};
use crate::services::online::{RankedRun, RoomEvent, RoomLink, Session, persist};

const TICK: Millis = Millis(10);
const ASK_AGAIN: Millis = Millis(500);
/// A run is sent up to this many times, a second apart, while the server cannot take it.
const SUBMIT_TRIES: usize = 30;

/// A program that plays on a server, with an account of its own.
pub(crate) struct Bot {
    pub(crate) session: Session,
    pub(crate) skill: Skill,
}

/// A finished run, as each side judged it.
pub(crate) struct Finished {
    pub(crate) replay: Replay,
    pub(crate) client_score: u32,
    pub(crate) verdict: Verdict,
}

impl Bot {
    pub(crate) async fn play_alone(&self, pick: Pick) -> anyhow::Result<Finished> {
        let ticket = self.session.api.ticket(pick).await?;
        self.play(ticket, Moment::now(), Seed(platform::random()), None, &mut |_| {}).await
    }

    pub(crate) fn enter(&self, room: RoomAddress) -> RoomLink {
        RoomLink::join(self.session.clone(), room)
    }

    /// Readies up, and plays the room's next race. `watch` sees the room as it changes.
    pub(crate) async fn race(
        &self,
        link: &mut RoomLink,
        mut watch: impl FnMut(&RoomView),
    ) -> anyhow::Result<Finished> {
        let (ticket, start) = line_up(link, &mut watch).await?;
        self.play(ticket, start, Seed(platform::random()), Some(link), &mut watch).await
    }

    /// Plays the moves that `seed` gives, from `start`, and submits them.
    pub(crate) async fn play(
        &self,
        ticket: Ticket,
        start: Moment,
        seed: Seed,
        mut link: Option<&mut RoomLink>,
        watch: &mut impl FnMut(&RoomView),
    ) -> anyhow::Result<Finished> {
        let plan = ticket.course.autoplay(self.skill, seed);
        let mut plan = plan.into_iter().peekable();
        let mut run = Recorder::new(ticket.course.clone(), Rate::NORMAL);
        let enter = if link.is_some() { RankedRun::in_race } else { RankedRun::new };
        let (mut ranked, mut judgments) = (enter(self.session.clone(), ticket), Vec::new());
        while !run.judge().is_over() {
            let time = Moment::now().since(start);
            while let Some(next) = plan.next_if(|next| next.at <= time) {
                run.act(next.at, next.action, |judgment| judgments.push(judgment));
            }
            run.advance(time, |judgment| judgments.push(judgment));
            ranked.send_checkpoints(&run);
            match &mut link {
                Some(link) => {
                    link.stream(&run, &judgments);
                    tend(link, watch).await;
                }
                None => task::sleep(TICK).await,
            }
            judgments.clear();
        }
        // The last note's window has to pass on the server's clock.
        for _ in 0..30 {
            match &mut link {
                Some(link) => drop(tend(link, watch).await),
                None => task::sleep(TICK).await,
            }
        }
        while let Some(link) =
            link.as_mut().filter(|link| link.is_racing() && link.ended().is_none())
        {
            tend(link, watch).await;
        }
        let (replay, outcome) = run.finish(|_| {});
        ranked.deliver_checkpoints().await;
        let run = ranked.submission(&replay.play, outcome.score);
        let verdict = persist(SUBMIT_TRIES, || self.session.api.submit(&run)).await;
        let verdict = verdict.context("the run was not stored")?;
        Ok(Finished { replay, client_score: outcome.score, verdict })
    }
}

/// Readies up, loads, and waits for a countdown to run out. Gives the ticket and run time zero.
pub(crate) async fn line_up(
    link: &mut RoomLink,
    watch: &mut impl FnMut(&RoomView),
) -> anyhow::Result<(Ticket, Moment)> {
    let (mut ticket, mut start, mut asked_at) = (None, None, Moment(i64::MIN));
    loop {
        let now = tend(link, watch).await;
        if let Some(reason) = link.ended() {
            bail!("{reason}");
        }
        let (Some(view), Some(me)) = (link.view(), link.me()) else { continue };
        // Fixed when it is first known, as in the game.
        start = start.or(link.start());
        if view.phase == Phase::Lobby {
            (ticket, start) = (None, None);
            if me.state != MemberState::Ready && now > asked_at + ASK_AGAIN {
                asked_at = now;
                link.set_ready(true);
            }
        } else if me.state == MemberState::Loading && ticket.is_none() {
            ticket = Some(link.ask_for_ticket().await?);
            link.set_loaded();
        } else if let Some(start) = start.filter(|&start| now + TICK >= start)
            && let Some(ticket) = ticket.take()
        {
            return Ok((ticket, start));
        }
    }
}

/// Waits a tick, and lets the link do its work.
pub(crate) async fn tend(link: &mut RoomLink, watch: &mut impl FnMut(&RoomView)) -> Moment {
    task::sleep(TICK).await;
    let now = Moment::now();
    link.update(now, |event| {
        if let RoomEvent::Refused(error) = event {
            tracing::debug!("the room refused a bot: {error}");
        }
    });
    if let Some(view) = link.view() {
        watch(view);
    }
    now
}
