//! The tutorial, played from start to end on a clock that the test turns.

use pulsegrid_shared::rhythm::{Lane, Note};

use super::*;
use crate::app::offline;
use crate::services::profile::Grade;

const FRAME: Millis = Millis(16);

struct Pupil {
    tutorial: Tutorial,
    context: Context,
    notes: Vec<Note>,
    _folder: tempfile::TempDir,
}

impl Pupil {
    fn new() -> Self {
        let (mut context, folder) = offline();
        let song = task::block_on(song::composed(lessons::SONG)).unwrap();
        let notes = lessons::chart(&song, Default::default()).unwrap().notes().to_vec();
        Self {
            tutorial: Tutorial::new(song, &mut context).unwrap(),
            context,
            notes,
            _folder: folder,
        }
    }

    fn key(&mut self, lane: Lane, down: bool) {
        let event = Event::Lane { lane: lane.index(), down, at: self.context.now };
        self.tutorial.handle(&event, &mut self.context);
    }

    /// Calls `play` each frame until the results open, and gives the score and the time it took.
    fn learn(mut self, mut play: impl FnMut(&mut Self)) -> (u32, Millis) {
        let began = self.context.now;
        for _ in 0..20_000 {
            self.context.now = self.context.now + FRAME;
            play(&mut self);
            if let Go::Replace(_) = self.tutorial.update(&mut self.context) {
                assert!(self.context.profile.career().tutorial_done);
                let (replay, outcome) = self.tutorial.coach.run.finish(|_| {});
                assert_eq!(replay.verify().unwrap().score, outcome.score);
                return (outcome.score, self.context.now.since(began));
            }
        }
        panic!("the tutorial never ended");
    }

    /// Plays every note `error` from its time.
    fn follow(&mut self, error: Millis) {
        let time = self.tutorial.clock.time_at(self.context.now) - error;
        for lane in Lane::ALL {
            let is_on = |note: &Note| {
                note.lane == lane && (note.time..note.end() + Millis(50)).contains(&time)
            };
            let down = self.notes.iter().any(is_on);
            if down != self.tutorial.coach.held[lane.index()] {
                self.key(lane, down);
            }
        }
    }
}

fn is_cleared(score: u32) -> bool {
    Grade::of_score(score) >= Grade::C
}

#[test]
fn every_note_is_on_a_beat_of_the_song_and_in_a_lane_that_its_lesson_shows() {
    let Pupil { tutorial: Tutorial { song, .. }, notes, .. } = Pupil::new();
    for note in notes {
        let is_near = |time: Millis| (time - note.time).abs() <= Millis(1);
        assert!(song.analysis.onsets.iter().any(|onset| is_near(onset.time)), "{note:?}");
        let lesson = &lessons::LESSONS[lessons::at(note.time, &song).0];
        assert!(lesson.lanes.contains(&note.lane.index()), "{note:?}");
    }
}

#[test]
fn a_player_who_keeps_time_is_never_stopped_and_takes_about_a_minute() {
    let (score, took) = Pupil::new().learn(|pupil| {
        assert!(pupil.tutorial.wait.is_none());
        pupil.follow(Millis::ZERO);
    });
    assert!(score > 980_000 && (55_000..65_000).contains(&took.0), "{score} in {took:?}");
}

#[test]
fn a_player_who_is_always_far_off_still_clears_it() {
    for error in [-200, 180] {
        assert!(is_cleared(Pupil::new().learn(|pupil| pupil.follow(Millis(error))).0), "{error}");
    }
}

#[test]
fn a_player_who_only_ever_taps_what_the_song_waits_for_clears_it() {
    let (score, _) = Pupil::new().learn(|pupil| {
        let time = pupil.tutorial.clock.time();
        let awaited = pupil.tutorial.coach.awaited(time).next().map(|note| note.lane);
        for lane in Lane::ALL {
            let down = awaited == Some(lane);
            if down != pupil.tutorial.coach.held[lane.index()] {
                pupil.key(lane, down);
            }
        }
    });
    assert!(is_cleared(score), "{score}");
}

#[test]
fn a_player_who_mashes_clears_it() {
    let mut frame = 0;
    let (score, _) = Pupil::new().learn(|pupil| {
        frame += 1;
        pupil.key(Lane::ALL[frame * 3 % 8], frame / 8 % 2 == 0);
    });
    assert!(is_cleared(score), "{score}");
}

#[test]
fn the_song_waits_for_the_right_control_and_is_skipped_only_by_asking_twice() {
    let mut pupil = Pupil::new();
    for _ in 0..2000 {
        pupil.context.now = pupil.context.now + FRAME;
        pupil.key(Lane::ALL[5], true);
        pupil.tutorial.update(&mut pupil.context);
    }
    assert_eq!(pupil.tutorial.shown_time(&pupil.context), pupil.notes[0].time);
    let mut escape = || pupil.tutorial.handle(&Event::Escape, &mut pupil.context);
    assert!(matches!([escape(), escape()], [Go::Stay, Go::Back]));
    assert!(!pupil.context.profile.career().tutorial_done);
}
