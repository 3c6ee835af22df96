//! Tells a finger's taps from its swipes, outside runs, and lets a swipe coast.

use macroquad::math::Vec2;

use crate::platform::Moment;
use crate::platform::input::Touch;

/// A finger that strays less than this is tapping. On a phone it is 11 px.
const SLOP: f32 = 15.0;
/// A coast loses two thirds of its speed in this long.
const COAST_SECONDS: f32 = 0.35;
/// A finger's speed is averaged over about this long.
const MEMORY_SECONDS: f32 = 0.05;
/// A coast ends below this many units a second.
const STILL: f32 = 150.0;

/// What a finger is doing.
pub(super) enum GestureEvent {
    Tap(Vec2),
    /// It came down at `from`, and has just gone on `by`, either across or down.
    Swipe {
        from: Vec2,
        by: Vec2,
    },
}

/// The progress of one finger.
#[derive(Default)]
pub(super) struct Gesture {
    /// Where the finger came down, and where it was last.
    from: Vec2,
    to: Vec2,
    is_down: bool,
    /// The way that it swipes, once it does.
    axis: Option<Vec2>,
    /// A finger that stops a coast chooses nothing.
    is_brake: bool,
    /// How far down it has gone since the last frame.
    travel: f32,
    speed: f32,
    framed_at: Moment,
}

impl Gesture {
    pub(super) fn is_down(&self) -> bool {
        self.is_down
    }

    pub(super) fn handle(&mut self, touch: Touch, at: Vec2) -> Option<GestureEvent> {
        if touch == Touch::Press {
            let (is_brake, framed_at) = (self.speed.abs() > STILL, self.framed_at);
            *self =
                Self { from: at, to: at, is_down: true, is_brake, framed_at, ..Self::default() };
            return None;
        }
        if !self.is_down {
            return None;
        }
        self.is_down = touch == Touch::Move;
        let strayed = (at - self.from).abs();
        if self.axis.is_none() && strayed.length() > SLOP {
            self.axis = Some(if strayed.x > strayed.y { Vec2::X } else { Vec2::Y });
        }
        let Some(axis) = self.axis else {
            return (!self.is_down && !self.is_brake).then_some(GestureEvent::Tap(self.from));
        };
        let by = (at - std::mem::replace(&mut self.to, at)) * axis;
        self.travel += by.y;
        Some(GestureEvent::Swipe { from: self.from, by })
    }

    /// Called once a frame. For a swipe whose finger has lifted, gives where it began and how much
    /// further down it goes.
    pub(super) fn coast(&mut self, now: Moment) -> Option<(Vec2, f32)> {
        let seconds = now.seconds_since(std::mem::replace(&mut self.framed_at, now)).max(0.001);
        let travel = std::mem::take(&mut self.travel);
        if self.is_down || travel != 0.0 {
            self.speed += (travel / seconds - self.speed) * (seconds / MEMORY_SECONDS).min(1.0);
            return None;
        }
        self.speed *= (-seconds / COAST_SECONDS).exp();
        (self.speed.abs() > STILL).then_some((self.from, self.speed * seconds))
    }
}

#[cfg(test)]
mod tests {
    use macroquad::math::vec2;
    use pulsegrid_shared::Millis;

    use super::*;

    /// Swipes up at 2,500 units a second, rests for some frames, and lifts.
    fn flick(rest: i32) -> (Gesture, impl FnMut(&mut Gesture) -> bool) {
        let (mut gesture, mut now) = (Gesture::default(), Moment(0));
        let mut frame = move |gesture: &mut Gesture| {
            now = now + Millis(16);
            gesture.coast(now).is_some()
        };
        gesture.handle(Touch::Press, vec2(0.0, 400.0));
        for step in 1..=10 + rest {
            gesture.handle(Touch::Move, vec2(0.0, 400.0 - 40.0 * step.min(10) as f32));
            frame(&mut gesture);
        }
        assert!(!matches!(gesture.handle(Touch::Release, Vec2::ZERO), Some(GestureEvent::Tap(_))));
        (gesture, frame)
    }

    #[test]
    fn a_flick_coasts_to_a_stop_and_a_finger_that_rested_does_not() {
        for (rest, frames) in [(0, 30..90), (15, 0..1)] {
            let (mut gesture, mut frame) = flick(rest);
            let coasted = (0..200).filter(|_| frame(&mut gesture)).count();
            assert!(frames.contains(&coasted), "{coasted}");
        }
    }

    #[test]
    fn the_tap_that_stops_a_coast_chooses_nothing_and_the_next_one_does() {
        let (mut gesture, mut frame) = flick(0);
        let taps = [(); 2].map(|()| {
            gesture.handle(Touch::Press, Vec2::ZERO);
            matches!(gesture.handle(Touch::Release, vec2(9.0, 9.0)), Some(GestureEvent::Tap(_)))
        });
        assert_eq!((taps, frame(&mut gesture)), ([false, true], false));
    }
}
