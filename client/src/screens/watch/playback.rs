//! A replay fed to the real judge, up to any time.

use std::sync::Arc;

use pulsegrid_shared::Millis;
use pulsegrid_shared::run::{Judge, Judgment, Move, Replay};

/// What is shown before the first note, and after the last note or move.
const MARGIN: Millis = Millis(2000);
/// The timeline tells mistakes apart to this fineness.
pub(super) const SLOTS: usize = 240;

/// A replay, and how far it has been played.
pub(super) struct Playback {
    pub(super) replay: Arc<Replay>,
    pub(super) judge: Judge,
    pub(super) start: Millis,
    pub(super) end: Millis,
    pub(super) time: Millis,
    /// Whether each stretch of the timeline has a mistake in it.
    pub(super) mistakes: [bool; SLOTS],
    /// The first move that is still to come.
    next: usize,
}

impl Playback {
    pub(super) fn new(replay: Arc<Replay>) -> Self {
        let last_move = replay.play.moves.last().map_or(Millis::ZERO, |last| last.at);
        let (start, last) = replay
            .course
            .content()
            .span()
            .map_or((Millis::ZERO, last_move), |(start, end)| (start - MARGIN, end));
        let mut playback = Self {
            judge: Judge::new(&replay.course, replay.play.rate),
            replay,
            start,
            end: last.max(start) + MARGIN,
            time: start,
            mistakes: [false; SLOTS],
            next: 0,
        };
        playback.mistakes = std::array::from_fn(|slot| {
            let (mut found, until) = (false, playback.time_at((slot + 1) as f32 / SLOTS as f32));
            playback.advance(until, |judgment| found |= judgment.is_mistake());
            found
        });
        playback.seek(start);
        playback
    }

    /// Plays on to `time`, or to the end if that is sooner.
    pub(super) fn advance(&mut self, time: Millis, mut report: impl FnMut(Judgment)) {
        self.time = time.clamp(self.time, self.end);
        while let Some(&next) =
            self.replay.play.moves.get(self.next).filter(|next| next.at <= self.time)
        {
            self.next += 1;
            // Replays are verified before they are shown, so no move is refused.
            _ = self.judge.apply(next, &mut report);
        }
        self.judge.advance(self.time, report);
    }

    /// Jumps to `time`, judging again from the start if it is behind.
    pub(super) fn seek(&mut self, time: Millis) {
        if time < self.time {
            self.judge = Judge::new(&self.replay.course, self.replay.play.rate);
            (self.time, self.next) = (self.start, 0);
        }
        self.advance(time, |_| {});
    }

    /// The moves up to now.
    pub(super) fn played(&self) -> &[Move] {
        &self.replay.play.moves[..self.next]
    }

    /// How much has been played, from 0 to 1.
    pub(super) fn share(&self) -> f32 {
        (self.time - self.start).0 as f32 / (self.end - self.start).0 as f32
    }

    pub(super) fn time_at(&self, share: f32) -> Millis {
        self.start + Millis((f64::from((self.end - self.start).0) * f64::from(share)) as i32)
    }
}

#[cfg(test)]
mod tests {
    use pulsegrid_shared::Difficulty;

    use super::*;
    use crate::services::profile::fixtures;

    #[test]
    fn seeking_gives_what_playing_gives_and_the_end_has_the_runs_score() {
        for course in [fixtures::chart(2, Difficulty::ALL[3]).1, fixtures::boards()] {
            let replay = Arc::new(fixtures::replay(&course, 600));
            let [mut played, mut sought] = [(); 2].map(|()| Playback::new(Arc::clone(&replay)));
            for frame in 0.. {
                played.advance(played.time + Millis(17), |_| {});
                if frame % 200 == 0 {
                    sought.seek(if frame % 400 == 0 { Millis::MAX } else { Millis::MIN });
                    sought.seek(played.time);
                    assert_eq!(sought.judge.standing(), played.judge.standing());
                    assert_eq!(sought.played(), played.played());
                }
                if played.time == played.end {
                    break;
                }
            }
            assert_eq!(played.judge.standing().score, replay.verify().unwrap().score);
        }
    }

    #[test]
    fn the_timeline_marks_mistakes_and_only_them() {
        let mut replay = fixtures::replay(&fixtures::chart(2, Difficulty::ALL[1]).1, 1000);
        assert_eq!(Playback::new(replay.clone().into()).mistakes, [false; SLOTS]);
        replay.play.moves.truncate(replay.play.moves.len() * 3 / 4);
        let mistakes = Playback::new(replay.into()).mistakes;
        assert!(!mistakes[..SLOTS / 2].contains(&true) && mistakes.contains(&true));
    }
}
