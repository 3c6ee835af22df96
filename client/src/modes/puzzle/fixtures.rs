//! Puzzle runs, played through the real screen up to a chosen moment.

use pulsegrid_shared::puzzle::{self, Board, BoardSet, Level, NodeId, NodeKind, Timing, generate};
use pulsegrid_shared::run::{Action, Course, Judge, Rate, Skill};
use pulsegrid_shared::{Millis, Seed};

use super::field::state_of;
use super::{LESSONS, place_on, requests};
use crate::platform::input::{Command, Device, Event, Touch};
use crate::screens::flow::PlayRequest;
use crate::screens::play::{Script, ScriptedRun};
use crate::screens::races::fixtures::mid_race;
use crate::screens::{Context, Fixture, Screen};
use crate::ui::{Page, Palette};

const SEED: Seed = Seed(5);
const GOOD: Skill = Skill::per_mille(860);
/// A drag from one node to the next is reported in this many parts.
const DRAG_PARTS: i32 = 12;

pub(super) const FIXTURES: &[Fixture] = &[
    Fixture::new("race-puzzle", |context| {
        mid_race(context, 4, |context| boards(18, context).until(Millis(7400), context))
    }),
    Fixture::new("puzzle-touch", |context| {
        context.controls.is_touch = true;
        boards(1, context).idle().until(Millis(1700), context)
    }),
    Fixture::new("puzzle", |context| boards(17, context).until(Millis(30_000), context)),
    Fixture::new("puzzle-first", |context| boards(1, context).idle().until(Millis(1700), context)),
    Fixture::new("puzzle-densest", |context| densest_boards(context).until(Millis(6000), context)),
    Fixture::new("puzzle-clear", |context| {
        let boards = vec![first_board(30)];
        let course = BoardSet::new(boards, Timing::Timed).expect("one board is a set").into();
        let request = requests::practice(Level::LAST_RANKED, Timing::Timed, Some(SEED));
        take(request, &course, GOOD, context).finished(Millis(700), context)
    }),
    Fixture::new("puzzle-mistake", |context| {
        let mut screen = boards(12, context).idle().until(Millis(3000), context);
        let board = first_board(12);
        let dead = board.nodes().iter().position(|node| node.kind == NodeKind::Disabled);
        drag(&mut *screen, &board, &[board.source(), NodeId(dead.unwrap_or(0) as u8)], context);
        screen
    }),
    Fixture::new("puzzle-arrows", |context| {
        boards(26, context).idle().until(Millis(3000), context)
    }),
    Fixture::new("puzzle-hint", |context| {
        let (mut screen, board) =
            (boards(20, context).idle().until(Millis(3000), context), first_board(20));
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
            (boards(9, context).idle().until(Millis(3000), context), first_board(9));
        let [from, to] = board.arrows()[0].0;
        drag(&mut *screen, &board, &[to, from], context);
        screen
    }),
    Fixture::new("puzzle-lesson", |context| {
        let course = Course::from(LESSONS.clone());
        let request = requests::lessons();
        take(request, &course, Skill::FLAWLESS, context).until(Millis(9000), context)
    }),
    Fixture::new("puzzle-pad", |context| {
        context.controls.device = Device::Pad;
        let mut screen = boards(8, context).idle().until(Millis(52_300), context);
        screen.handle(&Event::Direction { side: 3, down: true }, context);
        screen
    }),
    Fixture::new("puzzle-out-of-time", |context| {
        boards(30, context).idle().until(Millis(45_500), context)
    }),
    Fixture::new("puzzle-low-effects", |context| {
        let display = &mut context.settings_mut().display;
        (display.low_effects, display.palette) = (true, Palette::RedGreen);
        boards(18, context).until(Millis(7400), context)
    }),
];

fn first_board(level: u32) -> Board {
    generate(level.try_into().expect("the level exists"), SEED)
}

/// Drags through these nodes, and keeps hold for a moment.
fn drag(screen: &mut dyn Screen, board: &Board, nodes: &[NodeId], context: &mut Context) {
    for (index, &node) in nodes.iter().enumerate() {
        let touch = if index == 0 { Touch::Press } else { Touch::Move };
        screen.handle(&Event::Pointer(touch, place_on(&context.page, board, node)), context);
    }
    screen.update(context);
    context.now = context.now + Millis(100);
}

/// The autoplayer's run, as the drags that a person would have made.
fn script(course: &Course, skill: Skill, page: &Page) -> Script {
    let (mut judge, mut script) = (Judge::new(course, Rate::NORMAL), Script::new());
    let (mut since, mut from) = (Millis::ZERO, page.size / 2.0);
    for next in course.autoplay(skill, Seed(1)) {
        judge.apply(next, |_| {}).expect("the autoplayer keeps the rules");
        let Action::Puzzle(step) = next.action else { continue };
        let place = |node| place_on(page, state_of(&judge).board(), node);
        let event = match step {
            puzzle::Action::Begin(node) => Event::Pointer(Touch::Press, place(node)),
            puzzle::Action::Extend(node) => {
                script.extend((1..DRAG_PARTS).map(|part| {
                    let at = from.lerp(place(node), part as f32 / DRAG_PARTS as f32);
                    (
                        since + Millis((next.at - since).0 * part / DRAG_PARTS),
                        Event::Pointer(Touch::Move, at),
                    )
                }));
                Event::Pointer(Touch::Move, place(node))
            }
            puzzle::Action::End => Event::Pointer(Touch::Release, from),
            puzzle::Action::Undo => Event::Command(Command::Undo),
            puzzle::Action::Restart => Event::Command(Command::Restart),
        };
        if let Event::Pointer(_, at) = event {
            (since, from) = (next.at, at);
        }
        script.push_back((next.at, event));
    }
    script
}

fn take(request: PlayRequest, course: &Course, skill: Skill, context: &mut Context) -> ScriptedRun {
    let script = script(course, skill, &context.page);
    ScriptedRun::new(request, course, context, |_| script)
}

fn practice(level: u32) -> (PlayRequest, Course) {
    let level = level.try_into().expect("the level exists");
    (
        requests::practice(level, Timing::Timed, Some(SEED)),
        BoardSet::practice(level, SEED, Timing::Timed).into(),
    )
}

fn boards(level: u32, context: &mut Context) -> ScriptedRun {
    let (request, course) = practice(level);
    take(request, &course, GOOD, context)
}

/// The levels from 26, which have the most nodes and edges, with hints on.
pub(crate) fn densest_boards(context: &mut Context) -> ScriptedRun {
    // Reaching a level for the first time would save the profile.
    context.profile.modes.puzzle_level = 99.try_into().expect("the level exists");
    let (request, course) = practice(26);
    let mut take = take(ScriptedRun::with_ghost(request, &course, context), &course, GOOD, context);
    take.screen.handle(&Event::Command(Command::Hints), context);
    take
}
