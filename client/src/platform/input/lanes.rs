//! Turns the switches of several devices into clean presses and releases of eight lanes.

use pulsegrid_shared::Millis;
use pulsegrid_shared::rhythm::Lane;

use super::{Device, Event};
use crate::platform::Moment;

/// A switch that closes again within this long only bounced. A release counts from the end of the
/// wait, so that events are in time order however they fall into frames.
const BOUNCE: Millis = Millis(8);

#[derive(Default)]
pub(super) struct Lanes {
    /// Whether each device holds each lane.
    held: [[bool; 2]; Lane::COUNT],
    /// When each lane will count as released, unless it bounces.
    releasing: [Option<Moment>; Lane::COUNT],
    settled: Vec<(Moment, Lane, bool)>,
}

impl Lanes {
    pub(super) fn change(&mut self, lane: Lane, device: Device, down: bool, at: Moment) {
        let held = &mut self.held[lane.index()];
        let was_down = held.contains(&true);
        held[device as usize] = down;
        let releasing = &mut self.releasing[lane.index()];
        match (was_down, held.contains(&true)) {
            (true, false) => *releasing = Some(at + BOUNCE),
            (false, true) => match releasing.take() {
                Some(release) if at < release => {}
                release => {
                    self.settled.extend(release.map(|release| (release, lane, false)));
                    self.settled.push((at, lane, true));
                }
            },
            _ => {}
        }
    }

    pub(super) fn drain(&mut self, now: Moment, events: &mut Vec<Event>) {
        for (lane, releasing) in Lane::ALL.into_iter().zip(&mut self.releasing) {
            let release = releasing.take_if(|release| *release <= now);
            self.settled.extend(release.map(|release| (release, lane, false)));
        }
        self.settled.sort_unstable();
        events.extend(self.settled.drain(..).map(|(at, lane, down)| Event::Lane {
            lane,
            down,
            at,
        }));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use Device::{Keyboard, Pad};

    /// Plays switch changes at a frame length, all in milliseconds.
    fn run(frame: usize, changes: &[(i64, usize, Device, bool)]) -> Vec<(i64, usize, bool)> {
        let (mut lanes, mut events) = (Lanes::default(), Vec::new());
        let mut changes = changes.iter().peekable();
        for now in (0..4000).step_by(frame) {
            while let Some(&(at, lane, device, down)) = changes.next_if(|change| change.0 <= now) {
                lanes.change(Lane::ALL[lane], device, down, Moment(at * 1000));
            }
            lanes.drain(Moment(now * 1000), &mut events);
        }
        let plain = |event| match event {
            Event::Lane { lane, down, at } => (at.0 / 1000, lane.index(), down),
            other => panic!("{other:?}"),
        };
        events.into_iter().map(plain).collect()
    }

    #[test]
    fn bounces_and_repeats_are_one_press_at_any_frame_rate() {
        let changes = [
            (100, 0, Keyboard, true),
            (102, 0, Keyboard, false),
            (108, 0, Keyboard, true),
            (600, 0, Keyboard, true),
            (3100, 0, Keyboard, false),
            (3103, 5, Keyboard, true),
            (3130, 0, Keyboard, true),
        ];
        for frame in [4, 16, 33, 200] {
            let expected = [(100, 0, true), (3103, 5, true), (3108, 0, false), (3130, 0, true)];
            assert_eq!(run(frame, &changes), expected, "{frame} ms frames");
        }
    }

    #[test]
    fn a_lane_is_down_while_any_device_holds_it() {
        let changes = [
            (10, 2, Keyboard, true),
            (20, 2, Pad, true),
            (30, 2, Keyboard, false),
            (90, 2, Pad, false),
        ];
        assert_eq!(run(16, &changes), [(10, 2, true), (98, 2, false)]);
    }
}
