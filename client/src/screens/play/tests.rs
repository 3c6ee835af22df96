//! The play screen on a made-up clock, with no window or sound.

use pulsegrid_shared::rhythm::{self, Chart, Lane, Note};
use pulsegrid_shared::run::{Rate, State};
use pulsegrid_shared::{Difficulty, Seed};

use super::*;
use crate::app::{Driver, offline};
use crate::platform::input::{Command, Nav};
use crate::screens::Fixture;
use crate::services::settings::Offset;

const FIRST: i32 = 20_000;

struct Bench {
    play: Play,
    context: Context,
    _folder: tempfile::TempDir,
}

impl Bench {
    /// A tap in each lane half a second apart from `FIRST`, and then a 3 s hold in lane 0.
    fn new(practice: PracticeOptions) -> Self {
        let (mut context, folder) = offline();
        let song = Fixture::song();
        let note = |step: usize| Note {
            time: Millis(FIRST + 500 * step as i32),
            lane: Lane::ALL[step % Lane::COUNT],
            hold: Millis(if step == 8 { 3000 } else { 0 }),
        };
        let notes = (0..9).map(note).collect();
        let chart =
            Chart::generated(song.id, Default::default(), Difficulty::ALL[4], Seed(0), notes)
                .unwrap();
        let request = PlayRequest {
            song: Some(song),
            practice,
            ..PlayRequest::of_course("", "", chart.clone().into())
        };
        let play = Play::new(request, chart.into(), Err("a test".into()), None, &mut context);
        Self { play, context, _folder: folder }
    }

    fn frame(&mut self, micros: i64) {
        self.context.now.0 += micros;
        self.play.update(&mut self.context);
    }

    fn run_to(&mut self, time: i32) {
        while self.play.clock.time() < Millis(time) {
            self.frame(5000);
        }
    }

    fn send(&mut self, event: Event) {
        self.play.handle(&event, &mut self.context);
    }

    fn lane(&mut self, lane: usize, down: bool) {
        self.send(Event::Lane { lane, down, at: self.context.now });
    }

    fn states(&self) -> &[rhythm::NoteState] {
        let State::Rhythm(judge) = self.play.run.judge().state() else { panic!() };
        judge.states()
    }

    fn aids(&self) -> Vec<Aid> {
        self.play.run.play().aids.iter().copied().collect()
    }
}

#[test]
fn the_same_presses_score_the_same_at_any_frame_rate_and_across_a_stall() {
    let runs = [(33_333, 0), (16_667, 0), (4167, 0), (16_667, 200_000)].map(|(frame, stall)| {
        let mut bench = Bench::new(PracticeOptions::default());
        bench.run_to(FIRST - 500);
        let zero = bench.play.clock.zero();
        let errors = [0, -25, 26, -51, 94, 7, -95, 96].into_iter().zip(0..);
        let mut presses = errors
            .map(|(error, step)| (step, zero + Millis(FIRST + 500 * step + error)))
            .peekable();
        let mut stall = Some(stall);
        while bench.play.clock.time() < Millis(FIRST + 3900) {
            let stalled = stall.take_if(|_| bench.play.clock.time() > Millis(FIRST + 1990));
            bench.context.now.0 += frame + stalled.unwrap_or(0);
            while let Some((step, at)) = presses.next_if(|&(_, at)| at <= bench.context.now) {
                bench.send(Event::Lane { lane: step as usize, down: true, at });
            }
            bench.frame(0);
        }
        (bench.play.run.play().moves.clone(), bench.play.run.judge().standing().score)
    });
    assert!(runs[0].0.len() == 8 && runs[0].1 > 300_000, "{:?}", runs[0]);
    assert!(runs.iter().all(|run| *run == runs[0]), "{runs:?}");
}

#[test]
fn skipping_the_intro_keeps_the_run_ranked_and_is_over_before_the_first_note() {
    let mut bench = Bench::new(PracticeOptions::default());
    bench.send(Event::Command(Command::Skip));
    assert_eq!((bench.play.clock.time(), bench.aids()), (Millis(FIRST - 2500), vec![]));
    bench.run_to(FIRST - 100);
    bench.send(Event::Command(Command::Skip));
    assert_eq!(bench.play.clock.time(), Millis(FIRST - 100));
}

#[test]
fn a_hold_survives_a_pause_only_if_it_is_held_again_by_the_end_of_the_count_in() {
    for (held_again, end) in [(true, rhythm::NoteState::Cleared), (false, rhythm::NoteState::Lost)]
    {
        let mut bench = Bench::new(PracticeOptions::default());
        bench.run_to(FIRST + 4000);
        bench.lane(0, true);
        bench.run_to(FIRST + 4500);
        bench.send(Event::FocusLost);
        bench.lane(0, false);
        bench.frame(60_000_000);
        bench.send(Event::Escape);
        assert_eq!((bench.play.count_in(), bench.aids()), (Some(3.0), vec![Aid::Pause]));
        bench.run_to(FIRST + 4000);
        bench.lane(0, held_again);
        bench.run_to(FIRST + 7100);
        assert_eq!(bench.states()[8], end);
    }
}

#[test]
fn song_time_runs_at_the_rate_and_the_windows_stay_as_long_in_real_time() {
    for percent in [50_u8, 200] {
        let rate = Rate::try_from(percent).unwrap();
        let mut bench = Bench::new(PracticeOptions {
            rate,
            from: Some(Millis(FIRST)),
            ..PracticeOptions::default()
        });
        assert_eq!(bench.aids(), [Aid::Seek]);
        // The run-up is two seconds of real time, and the Good window 95 ms.
        bench.frame(2_090_000);
        assert_eq!(bench.play.clock.time(), Millis(FIRST + 90 * i32::from(percent) / 100));
        bench.lane(0, true);
        assert_eq!(bench.states()[0], rhythm::NoteState::Cleared, "{percent}%");
    }
}

#[test]
fn a_loop_goes_round_with_fresh_notes_at_the_same_times() {
    let mut bench = Bench::new(PracticeOptions {
        from: Some(Millis(FIRST)),
        loops: true,
        ..PracticeOptions::default()
    });
    for pass in 1..=50 {
        bench.run_to(FIRST);
        bench.lane(0, true);
        bench.lane(0, false);
        assert_eq!(bench.play.run.play().moves.first().map(|press| press.at), Some(Millis(FIRST)));
        assert_eq!(
            (bench.states()[0], bench.aids()),
            (rhythm::NoteState::Cleared, vec![Aid::Seek, Aid::Loop])
        );
        while bench.play.passes < pass {
            bench.frame(100_000);
        }
    }
}

#[test]
fn a_loop_speeds_up_after_each_clean_pass_and_no_further_than_double() {
    let (rate, from) = (Rate::try_from(185).unwrap(), Some(Millis(FIRST)));
    let mut bench =
        Bench::new(PracticeOptions { rate, from, loops: true, speed_up: 10, is_test: false });
    let rates = [false, true, false, true, true].map(|is_clean| {
        let passes = bench.play.passes;
        for step in (0..9).filter(|_| is_clean) {
            bench.run_to(FIRST + 500 * step);
            bench.lane(step as usize % 8, true);
            if step < 8 {
                bench.lane(step as usize, false);
            }
        }
        while bench.play.passes == passes {
            bench.frame(100_000);
        }
        bench.lane(0, false);
        bench.play.rate().percent()
    });
    assert_eq!(
        (rates, bench.context.profile.career().clean_passes),
        ([185, 195, 195, 200, 200], 3)
    );
}

#[test]
fn a_songs_own_offset_is_in_song_time_and_adds_to_the_audio_offset() {
    for (percent, lead) in [(100, 230), (50, 260), (200, 215)] {
        let (mut context, _folder) = offline();
        let timing = &mut context.settings_mut().timing;
        timing.audio = Offset::new(Millis(200));
        timing.set_song(Fixture::song().id, Millis(30));
        context.update(context.now);
        context.music.perform(&Fixture::song(), context.now, Rate::try_from(percent).unwrap());
        assert_eq!(context.audio().lead(), Millis(lead));
    }
}

#[test]
fn a_visual_offset_moves_the_picture_and_not_the_judging() {
    let mut bench = Bench::new(PracticeOptions::default());
    bench.context.settings_mut().timing.visual = Offset::new(Millis(120));
    bench.run_to(FIRST);
    bench.lane(0, true);
    assert_eq!(bench.play.shown_time(&bench.context), Millis(FIRST + 120));
    assert_eq!(bench.play.run.play().moves[0].at, Millis(FIRST));
}

#[test]
fn a_race_goes_on_by_the_system_clock_when_the_device_goes() {
    let mut bench = Bench::new(PracticeOptions::default());
    bench.play.racing = true;
    bench.context.audio().pretend(Some(bench.play.clock.zero()), false);
    bench.run_to(FIRST);
    bench.context.audio().pretend(None, false);
    bench.frame(0);
    bench.frame(5_000_000);
    assert_eq!((bench.play.clock.time(), bench.aids()), (Millis(FIRST + 5000), vec![]));
}

#[test]
fn a_solo_run_pauses_when_the_device_goes_and_lanes_still_being_played_choose_nothing() {
    let (mut bench, mut game) = (Bench::new(PracticeOptions::default()), Driver::offline());
    bench.context.audio().pretend(Some(bench.play.clock.zero()), false);
    bench.run_to(FIRST);
    game.context = bench.context;
    game.go(Go::Push(Box::new(bench.play)));
    game.context.audio().pretend(None, false);
    game.skip(Millis::ZERO);
    for _ in 0..10 {
        game.skip(Millis(300));
        game.press([Nav::Confirm]);
        game.send(Event::Lane { lane: 5, down: true, at: game.context.now });
        assert!(!game.screen::<Play>().is_running());
    }
    game.skip(Millis(1000));
    game.press([Nav::Confirm]);
    let play: &Play = game.screen();
    assert_eq!((play.is_running(), play.clock.time()), (true, Millis(FIRST - 2000)));
}

#[test]
fn dropouts_raise_the_buffer_and_the_run_goes_on_with_no_aid() {
    let mut bench = Bench::new(PracticeOptions::default());
    bench.context.audio().pretend(Some(bench.play.clock.zero()), false);
    for gaps in 0..6 {
        bench.context.audio().pretend_gaps(gaps);
        bench.frame(200_000);
    }
    assert_eq!(bench.context.settings().sound.buffer_frames, 1024);
    assert_eq!((bench.play.is_running(), bench.aids()), (true, vec![]));
}

#[test]
fn a_clock_at_the_wrong_speed_makes_the_run_unranked() {
    let mut bench = Bench::new(PracticeOptions::default());
    bench.context.audio().pretend(Some(bench.play.clock.zero()), true);
    bench.frame(5000);
    assert_eq!(bench.aids(), [Aid::Rate]);
}
