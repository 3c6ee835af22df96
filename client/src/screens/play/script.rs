//! The autoplayer's run as the keys and drags that a person would have made, for fixtures and the
//! frame benchmark.

use std::collections::VecDeque;

use pulsegrid_shared::puzzle::Action as Step;
use pulsegrid_shared::rhythm::Action as Key;
use pulsegrid_shared::run::{Action, Course, Judge, Rate, Skill, State};
use pulsegrid_shared::{Millis, Seed};

use crate::platform::Moment;
use crate::platform::input::{Command, Event, Touch};
use crate::puzzle;
use crate::ui::Page;

/// A drag from one node to the next is reported in this many parts.
const DRAG_PARTS: i32 = 12;

pub(crate) struct Script {
    /// When run time is zero.
    pub(crate) zero: Moment,
    events: VecDeque<(Millis, Event)>,
}

impl Script {
    pub(super) fn new(course: &Course, skill: Skill, zero: Moment, page: &Page) -> Self {
        let (mut judge, mut events) = (Judge::new(course, Rate::NORMAL), VecDeque::new());
        let mut pointer = (Millis::ZERO, page.size / 2.0);
        for next in course.autoplay(skill, Seed(1)) {
            judge.apply(next, |_| {}).expect("the autoplayer keeps the rules");
            let key = |lane, down| Event::Lane { lane, down, at: zero + next.at };
            let place = |node| match judge.state() {
                State::Puzzle(state) => puzzle::place_on(page, state.board(), node),
                State::Rhythm(_) => unreachable!("a chart has no nodes"),
            };
            let event = match next.action {
                Action::Rhythm(Key::Down(lane)) => key(lane, true),
                Action::Rhythm(Key::Up(lane)) => key(lane, false),
                Action::Puzzle(Step::Begin(node)) => Event::Pointer(Touch::Press, place(node)),
                Action::Puzzle(Step::Extend(node)) => {
                    let (since, from) = pointer;
                    events.extend((1..DRAG_PARTS).map(|part| {
                        let at = from.lerp(place(node), part as f32 / DRAG_PARTS as f32);
                        (
                            since + Millis((next.at - since).0 * part / DRAG_PARTS),
                            Event::Pointer(Touch::Move, at),
                        )
                    }));
                    Event::Pointer(Touch::Move, place(node))
                }
                Action::Puzzle(Step::End) => Event::Pointer(Touch::Release, pointer.1),
                Action::Puzzle(Step::Undo) => Event::Command(Command::Undo),
                Action::Puzzle(Step::Restart) => Event::Command(Command::Restart),
            };
            if let Event::Pointer(_, at) = event {
                pointer = (next.at, at);
            }
            events.push_back((next.at, event));
        }
        Self { zero, events }
    }

    /// The next event, if it has happened by `now`.
    pub(crate) fn due(&mut self, now: Moment) -> Option<Event> {
        self.events.pop_front_if(|(at, _)| self.zero + *at <= now).map(|(_, event)| event)
    }

    /// When the last event happens, unless it has.
    pub(crate) fn end(&self) -> Option<Moment> {
        self.events.back().map(|&(at, _)| self.zero + at)
    }
}
