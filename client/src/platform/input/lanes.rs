//! Takes the bounce out of the switches under the eight lanes.

use pulsegrid_shared::Millis;

use super::Event;
use crate::platform::Moment;

/// A switch that closes again within this long only bounced. A release counts from the end of the
/// wait, so that events are in time order however they fall into frames.
const BOUNCE: Millis = Millis(8);

#[derive(Default)]
pub(super) struct Lanes {
    /// When each lane will count as released, unless it bounces.
    releasing: [Option<Moment>; super::LANES],
    settled: Vec<(Moment, usize, bool)>,
}

impl Lanes {
    pub(super) fn change(&mut self, lane: usize, down: bool, at: Moment) {
        let releasing = &mut self.releasing[lane];
        match releasing.take() {
            _ if !down => *releasing = Some(at + BOUNCE),
            Some(release) if at < release => {}
            release => {
                self.settled.extend(release.map(|release| (release, lane, false)));
                self.settled.push((at, lane, true));
            }
        }
    }

    pub(super) fn drain(&mut self, now: Moment, events: &mut Vec<Event>) {
        for (lane, releasing) in self.releasing.iter_mut().enumerate() {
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
