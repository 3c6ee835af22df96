//! What a room's people have just done, kept for drawing.

use std::collections::{BTreeMap, VecDeque};

use pulsegrid_shared::protocol::{Emote, Phase, Racer, RacerStatus, RoomView};
use pulsegrid_shared::run::{Judgment, Standing};
use pulsegrid_shared::{Millis, PlayerId};

use crate::platform::Moment;

/// How many of each rival's judgments are kept: enough to cross a spectator's screen.
const JUDGMENTS: usize = 64;
const EMOTE_LIFE: Millis = Millis(4000);
/// A row closes most of the way to its place in this long. A rival's score arrives in steps and
/// late, so rows that jumped would flicker in a close race.
const SETTLE_SECONDS: f32 = 0.12;
/// [`Standing::progress`] counts to this.
const WHOLE: usize = 1000;

#[derive(Default)]
struct Trace {
    judgments: VecDeque<(Judgment, Moment)>,
    emote: Option<(Emote, Moment)>,
    row: Option<f32>,
}

/// The latest emote and judgment of each member.
#[derive(Default)]
pub(crate) struct Activity {
    traces: BTreeMap<PlayerId, Trace>,
    /// The player's own score at each step of progress so far.
    own_scores: Vec<u32>,
    phase: Option<Phase>,
    updated_at: Moment,
}

impl Activity {
    /// A rival's latest judgments, newest first, each with when it came.
    pub(crate) fn judgments(&self, rival: PlayerId) -> impl Iterator<Item = &(Judgment, Moment)> {
        self.traces.get(&rival).into_iter().flat_map(|trace| &trace.judgments)
    }

    pub(crate) fn emote(&self, member: PlayerId, now: Moment) -> Option<Emote> {
        let (emote, at) = self.traces.get(&member)?.emote?;
        (now < at + EMOTE_LIFE).then_some(emote)
    }

    /// Where a racer's row is in the standings, from 0, on its way to their place.
    pub(crate) fn row(&self, racer: PlayerId) -> Option<f32> {
        self.traces.get(&racer)?.row
    }

    /// How far the player is ahead of a rival. In a song the two are compared at the same point, so
    /// that neither the rival's lag nor their chart looks like a lead.
    pub(crate) fn lead(&self, view: &RoomView, own: &Racer, rival: &Racer) -> i64 {
        if view.is_mixed() {
            return i64::from(view.comparable_score(own)) - i64::from(view.comparable_score(rival));
        }
        let (own, rival) = (own.standing, rival.standing);
        let is_late = view.course.mode.has_song() && rival.progress < own.progress;
        let then = self.own_scores.get(usize::from(rival.progress)).filter(|_| is_late);
        i64::from(then.copied().unwrap_or(own.score)) - i64::from(rival.score)
    }

    pub(crate) fn judged(&mut self, rival: PlayerId, judgment: Judgment, now: Moment) {
        let judgments = &mut self.traces.entry(rival).or_default().judgments;
        judgments.truncate(JUDGMENTS - 1);
        judgments.push_front((judgment, now));
    }

    pub(crate) fn emoted(&mut self, member: PlayerId, emote: Emote, now: Moment) {
        self.traces.entry(member).or_default().emote = Some((emote, now));
    }

    pub(crate) fn update(&mut self, view: &RoomView, own: Option<PlayerId>, now: Moment) {
        if self.phase.replace(view.phase) != Some(view.phase) && view.phase != Phase::Lobby {
            self.begin_race(view);
        }
        if let Some(Standing { score, progress, .. }) =
            own.and_then(|id| Some(view.racer(id)?.standing))
        {
            let (step, last) = (usize::from(progress).min(WHOLE), self.own_scores.last().copied());
            if step + 1 >= self.own_scores.len() {
                self.own_scores.resize(step + 1, last.unwrap_or(0));
                self.own_scores[step] = score;
            }
        }
        let elapsed = now.seconds_since(std::mem::replace(&mut self.updated_at, now));
        let closed = 1.0 - (-elapsed / SETTLE_SECONDS).exp();
        for (index, racer) in view.racers.iter().enumerate() {
            // The room's own order settles ties, and it alone knows who left last.
            let key =
                |(index, racer): (usize, &Racer)| (merit(view, racer), std::cmp::Reverse(index));
            let ahead =
                view.racers.iter().enumerate().filter(|&other| key(other) > key((index, racer)));
            let place = ahead.count() as f32;
            let row = self.traces.entry(racer.player.id).or_default().row.get_or_insert(place);
            *row += (place - *row) * closed;
        }
    }

    /// Makes all the room that the race will need, so that none of its frames has to.
    fn begin_race(&mut self, view: &RoomView) {
        self.own_scores = Vec::with_capacity(WHOLE + 1);
        self.traces.retain(|&id, _| view.member(id).is_some());
        for racer in &view.racers {
            let trace = self.traces.entry(racer.player.id).or_default();
            (trace.judgments, trace.row) = (VecDeque::with_capacity(JUDGMENTS), None);
        }
    }
}

fn merit(view: &RoomView, racer: &Racer) -> Option<u32> {
    (racer.status != RacerStatus::Left).then(|| view.comparable_score(racer))
}
