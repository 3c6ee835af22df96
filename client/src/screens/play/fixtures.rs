//! Runs of both modes, played through the real screen up to a chosen moment.

use std::sync::Arc;

use pulsegrid_shared::audio::Beat;
use pulsegrid_shared::puzzle::{Board, BoardSet, Level, NodeId, NodeKind, Timing, generate};
use pulsegrid_shared::rhythm::{Chart, Difficulty, Lane, Note};
use pulsegrid_shared::run::{Course, Skill};
use pulsegrid_shared::{Millis, Seed};

use super::{Script, field};
use crate::game::Context;
use crate::ghost::Ghost;
use crate::platform::input::{Command, Device, Event, Touch};
use crate::platform::task;
use crate::profile::samples;
use crate::puzzle;
use crate::screens::flow::Offer;
use crate::screens::races::fixtures::mid_race;
use crate::screens::{Fixture, Screen};
use crate::settings::{Palette, Settings};
use crate::song::Song;
use crate::ui::Theme;

/// A busy moment of the title track.
const MIDWAY: Millis = Millis(47_640);
const SEED: Seed = Seed(5);
const FRAME: Millis = Millis(10);
const GOOD: Skill = Skill::per_mille(860);

pub(in crate::screens) const FIXTURES: &[Fixture] = &[
    Fixture::new("rhythm", |context| Take::song(3, GOOD, context).until(MIDWAY, context)),
    Fixture::new("rhythm-start", |context| {
        Take::song(0, GOOD, context).until(Millis(-300), context)
    }),
    Fixture::new("rhythm-sloppy", |context| {
        Take::song(4, Skill::per_mille(300), context).until(MIDWAY, context)
    }),
    Fixture::new("rhythm-densest", |context| {
        Take::densest_chart(context).until(Millis(12_200), context)
    }),
    Fixture::new("rhythm-full-combo", |context| {
        Take::song(1, Skill::FLAWLESS, context).finished(Millis(400), context)
    }),
    Fixture::new("rhythm-paused", |context| {
        let screen = Take::song(3, GOOD, context).until(MIDWAY, context);
        Fixture::after(screen, [Event::Escape], context)
    }),
    Fixture::new("rhythm-count-in", |context| {
        let screen = Take::song(3, GOOD, context).until(MIDWAY, context);
        Fixture::after(screen, [Event::Escape, Event::Escape], context)
    }),
    Fixture::new("rhythm-debug", |context| {
        context.debug.is_open = true;
        (0..200)
            .for_each(|frame| context.debug.add_frame(0.015 + 0.001 * (frame * frame % 5) as f32));
        with(context, |_| {})
    }),
    Fixture::new("race", |context| mid_race(context, 2, |context| with(context, |_| {}))),
    Fixture::new("race-of-eight", |context| mid_race(context, 8, |context| with(context, |_| {}))),
    Fixture::new("race-puzzle", |context| {
        mid_race(context, 4, |context| Take::boards(18, context).until(Millis(7400), context))
    }),
    Fixture::new("rhythm-notice", |context| {
        let screen = with(context, |_| {});
        context.notify("a run is lost if you quit before it is sent: cannot save it, since there is no space left");
        context.notify("pass 3: 98.86%");
        screen
    }),
    Fixture::new("rhythm-pad", |context| {
        context.controls.device = Device::Pad;
        with(context, |_| {})
    }),
    Fixture::new("rhythm-touch", |context| {
        context.controls.is_touch = true;
        mid_race(context, 4, |context| with(context, |_| {}))
    }),
    Fixture::new("puzzle-touch", |context| {
        context.controls.is_touch = true;
        Take::boards(1, context).idle().until(Millis(1700), context)
    }),
    Fixture::new("rhythm-low-effects", |context| {
        with(context, |set| set.display.low_effects = true)
    }),
    Fixture::new("rhythm-reduced-flash", |context| {
        with(context, |set| set.display.reduced_flash = true)
    }),
    Fixture::new("rhythm-reduced-motion", |context| {
        with(context, |set| set.display.reduced_motion = true)
    }),
    Fixture::new("rhythm-red-green", |context| {
        with(context, |set| set.display.palette = Palette::RedGreen)
    }),
    Fixture::new("rhythm-blue-yellow", |context| {
        with(context, |set| set.display.palette = Palette::BlueYellow)
    }),
    Fixture::new("rhythm-fast", |context| {
        with(context, |set| (set.play.scroll_speed, set.play.perspective) = (200, 200))
    }),
    Fixture::new("rhythm-flat", |context| {
        with(context, |set| (set.play.scroll_speed, set.play.perspective) = (50, 0))
    }),
    Fixture::new("theme-mainframe", |context| in_theme(context, Theme::Mainframe)),
    Fixture::new("theme-ember", |context| in_theme(context, Theme::Ember)),
    Fixture::new("theme-vapor", |context| in_theme(context, Theme::Vapor)),
    Fixture::new("theme-toxic", |context| in_theme(context, Theme::Toxic)),
    Fixture::new("theme-aurora", |context| in_theme(context, Theme::Aurora)),
    Fixture::new("theme-noir", |context| in_theme(context, Theme::Noir)),
    Fixture::new("theme-gilded", |context| in_theme(context, Theme::Gilded)),
    Fixture::new("puzzle", |context| Take::boards(17, context).until(Millis(30_000), context)),
    Fixture::new("puzzle-first", |context| {
        Take::boards(1, context).idle().until(Millis(1700), context)
    }),
    Fixture::new("puzzle-densest", |context| {
        Take::densest_boards(context).until(Millis(6000), context)
    }),
    Fixture::new("puzzle-clear", |context| {
        let boards = vec![first_board(30)];
        let course = BoardSet::new(boards, Timing::Timed).expect("one board is a set").into();
        let offer = Offer::practice(Level::LAST_RANKED, Timing::Timed, Some(SEED));
        Take::new(offer, course, GOOD, context).finished(Millis(700), context)
    }),
    Fixture::new("puzzle-mistake", |context| {
        let mut screen = Take::boards(12, context).idle().until(Millis(3000), context);
        let board = first_board(12);
        let dead = board.nodes().iter().position(|node| node.kind == NodeKind::Disabled);
        drag(&mut *screen, &board, &[board.source(), NodeId(dead.unwrap_or(0) as u8)], context);
        screen
    }),
    Fixture::new("puzzle-arrows", |context| {
        Take::boards(26, context).idle().until(Millis(3000), context)
    }),
    Fixture::new("puzzle-hint", |context| {
        let (mut screen, board) =
            (Take::boards(20, context).idle().until(Millis(3000), context), first_board(20));
        // Hints go on, and then to their second deduction.
        drag(&mut *screen, &board, &board.solution()[0][..2], context);
        for _ in 0..2 {
            screen.handle(&Event::Command(Command::Hints), context);
            screen.update(context);
        }
        screen
    }),
    Fixture::new("puzzle-par-lost", |context| {
        let (mut screen, board) =
            (Take::boards(9, context).idle().until(Millis(3000), context), first_board(9));
        let [from, to] = board.arrows()[0].0;
        drag(&mut *screen, &board, &[to, from], context);
        screen
    }),
    Fixture::new("puzzle-lesson", |context| {
        let course = Course::from(puzzle::LESSONS.clone());
        let offer = Offer::unranked(course.clone(), "How to play".into());
        Take::new(offer, course, Skill::FLAWLESS, context).until(Millis(9000), context)
    }),
    Fixture::new("puzzle-pad", |context| {
        context.controls.device = Device::Pad;
        let screen = Take::boards(8, context).idle().until(Millis(52_300), context);
        Fixture::after(screen, [Event::Direction { side: 3, down: true }], context)
    }),
    Fixture::new("puzzle-out-of-time", |context| {
        Take::boards(30, context).idle().until(Millis(45_500), context)
    }),
    Fixture::new("puzzle-low-effects", |context| {
        let display = &mut context.settings_mut().display;
        (display.low_effects, display.palette) = (true, Palette::RedGreen);
        Take::boards(18, context).until(Millis(7400), context)
    }),
];

fn with(context: &mut Context, change: fn(&mut Settings)) -> Box<dyn Screen> {
    change(context.settings_mut());
    Take::song(3, GOOD, context).until(MIDWAY, context)
}

fn first_board(level: u32) -> Board {
    generate(level.try_into().expect("the level exists"), SEED)
}

/// Drags through these nodes, and keeps hold for a moment.
fn drag(screen: &mut dyn Screen, board: &Board, nodes: &[NodeId], context: &mut Context) {
    for (index, &node) in nodes.iter().enumerate() {
        let touch = if index == 0 { Touch::Press } else { Touch::Move };
        screen
            .handle(&Event::Pointer(touch, puzzle::place_on(&context.page, board, node)), context);
    }
    screen.update(context);
    context.now = context.now + Millis(100);
}

fn in_theme(context: &mut Context, theme: Theme) -> Box<dyn Screen> {
    context.profile_mut().theme = theme;
    with(context, |_| {})
}

/// A play screen that has just opened, and what its player is going to do.
pub(crate) struct Take {
    pub(crate) screen: Box<dyn Screen>,
    pub(crate) script: Script,
    song: Option<Arc<Song>>,
}

impl Take {
    fn new(mut offer: Offer, course: Course, skill: Skill, context: &mut Context) -> Self {
        // It is no ranked run that has lost its ticket, so there is nothing to warn of.
        offer.pick = None;
        let zero = context.now + field::for_course(&course, &offer, context).pacing().lead_in;
        let (script, song) = (Script::new(&course, skill, zero, &context.page), offer.song.clone());
        let mut screen = super::open(
            offer,
            course,
            Err("a sample".into()),
            context.room.is_some().then_some(zero),
            context,
        );
        screen.arrange(&context.page);
        Self { screen, script, song }
    }

    fn against_ghost(
        mut offer: Offer,
        course: Course,
        skill: Skill,
        context: &mut Context,
    ) -> Self {
        offer.ghost = Some(Ghost::new(&samples::replay(&course, 750), "Pilot 2049".into()).into());
        Self::new(offer, course, skill, context)
    }

    fn song(difficulty: usize, skill: Skill, context: &mut Context) -> Self {
        let song = Fixture::song();
        let chart = song.chart(Difficulty::ALL[difficulty], Seed(0)).expect("the album has notes");
        Self::new(Offer::of_chart(&song, chart.clone()), chart.into(), skill, context)
    }

    /// A minute at 200 BPM with notes as close together as any chart may have them, and a hold a bar.
    pub(crate) fn densest_chart(context: &mut Context) -> Self {
        let (title, difficulty) = (Fixture::song(), Difficulty::ALL[4]);
        let mut analysis = title.analysis.clone();
        analysis.beats = (0..210)
            .map(|beat| Beat { time: Millis(300 * beat), in_bar: (beat % 4) as u8 })
            .collect();
        let (id, track) = (title.id, Arc::clone(&title.track));
        let song = Song {
            id,
            title: "Overclock".into(),
            byline: String::new(),
            analysis,
            track,
            unranked: None,
            fixed: None,
        };
        // The hands take turns, and a hold takes its hand's next turn too.
        let notes = (0..1000).filter(|step| step % 20 != 2).map(|step: usize| Note {
            time: Millis(1200 + 60 * step as i32),
            lane: Lane::ALL[step % 2 * 4 + [0, 2, 1, 3, 0, 1, 2, 3][step / 2 % 8]],
            hold: Millis(if step.is_multiple_of(20) { 120 } else { 0 }),
        });
        let chart =
            Chart::new(id, difficulty, Seed(0), notes.collect()).expect("the gaps are kept");
        let offer = Offer::of_chart(&Arc::new(song), chart.clone());
        Self::against_ghost(offer, chart.into(), Skill::per_mille(940), context)
    }

    fn boards(level: u32, context: &mut Context) -> Self {
        let level = level.try_into().expect("the level exists");
        let course = BoardSet::practice(level, SEED, Timing::Timed).into();
        Self::new(Offer::practice(level, Timing::Timed, Some(SEED)), course, GOOD, context)
    }

    /// The levels from 26, which have the most nodes and edges, with hints on.
    pub(crate) fn densest_boards(context: &mut Context) -> Self {
        // Reaching a level for the first time would save the profile.
        context.profile_mut().puzzle_level = 99.try_into().expect("the level exists");
        let level = 26.try_into().expect("the level exists");
        let course = BoardSet::practice(level, SEED, Timing::Timed).into();
        let offer = Offer::practice(level, Timing::Timed, Some(SEED));
        let mut take = Self::against_ghost(offer, course, GOOD, context);
        take.screen.handle(&Event::Command(Command::Hints), context);
        take
    }

    /// Waits until the song's sound has been made as far as `time`.
    pub(crate) fn wait_for_sound(&self, time: Millis) {
        while self.song.as_ref().is_some_and(|song| !song.track.has(time)) {
            task::block_on(task::sleep(FRAME));
        }
    }

    fn idle(mut self) -> Self {
        while self.script.end().and_then(|end| self.script.due(end)).is_some() {}
        self
    }

    fn until(mut self, time: Millis, context: &mut Context) -> Box<dyn Screen> {
        self.wait_for_sound(time.min(MIDWAY));
        while context.now < self.script.zero + time {
            context.now = context.now + FRAME;
            while let Some(event) = self.script.due(context.now) {
                self.screen.handle(&event, context);
            }
            self.screen.update(context);
        }
        self.screen
    }

    /// Plays it all, and waits a little `longer`.
    fn finished(self, longer: Millis, context: &mut Context) -> Box<dyn Screen> {
        let end = self.script.end().map_or(Millis::ZERO, |end| end.since(self.script.zero));
        self.until(end + longer, context)
    }
}
