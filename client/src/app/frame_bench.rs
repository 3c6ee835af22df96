//! The busiest run of each mode, stepped a frame at a time through the real screens.

use macroquad::prelude::{Vec2, next_frame};
use pulsegrid_shared::Millis;
use pulsegrid_shared::run::Mode;

use super::Headless;
use crate::modes;
use crate::platform::{Moment, window};
use crate::screens::play::{Script, ScriptedRun};
use crate::ui::{Gpu, Page};

/// Sixty frames a second.
const FRAME_MICROS: i64 = 16_667;
/// It stops here, a little before the densest chart does.
const LENGTH: Millis = Millis(60_000);

/// For the frame benchmark alone, which is a crate of its own. It may change at any time.
pub struct FrameBench {
    pub(super) headless: Headless,
    /// What the player has yet to do, and when run time is zero.
    script: (Script, Moment),
}

impl FrameBench {
    /// The busiest run of the mode with this key, at 1280×720.
    pub fn new(mode: &str, low_effects: bool) -> anyhow::Result<Self> {
        Self::with(mode, Page::WIDE.size, |settings| settings.display.low_effects = low_effects)
    }

    pub(super) fn with(
        mode: &str,
        window: Vec2,
        change: impl FnOnce(&mut crate::services::settings::Settings),
    ) -> anyhow::Result<Self> {
        let known = Mode::ALL.into_iter().find(|known| known.key() == mode);
        let mode = known.ok_or_else(|| anyhow::anyhow!("there is no mode called {mode}"))?;
        let mut script = None;
        let mut headless = Headless::open(window, |context| {
            change(context.settings_mut());
            let take = modes::busiest_run(mode, context);
            take.wait_for_sound(LENGTH);
            context.now.0 += FRAME_MICROS;
            script = Some((take.script, take.zero));
            take.screen
        })?;
        headless.finish_saving();
        headless.draw();
        Ok(Self { headless, script: script.expect("the headless builds its screen") })
    }

    /// Does all of our own work for one frame, unless a minute has been played.
    pub fn frame(&mut self) -> bool {
        let Headless { context, stack, .. } = &mut self.headless;
        let mut now = context.now;
        now.0 += FRAME_MICROS;
        if now > self.script.1 + LENGTH {
            return false;
        }
        context.update(now);
        while let Some(event) = ScriptedRun::due(&mut self.script.0, self.script.1, now) {
            stack.handle(&event, context);
        }
        stack.update(context);
        self.headless.draw();
        true
    }

    /// Plays it in a window as fast as it will go, for as long as `go_on` says after each frame.
    pub fn show(mut self, mut go_on: impl FnMut() -> bool + 'static) -> anyhow::Result<()> {
        window::check_display()?;
        window::open(async move {
            let mut gpu = Gpu::new().expect("the graphics driver can draw");
            while go_on() && self.frame() {
                gpu.show(&mut self.headless.view.canvas);
                next_frame().await;
            }
        });
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use macroquad::math::{vec2, vec3};

    use super::*;
    use crate::ui::Picture;

    #[test]
    fn a_frame_of_any_mode_allocates_nothing() {
        for mode in Mode::ALL.map(|mode| mode.key()) {
            let (mut run, mut frames) = (FrameBench::new(mode, false).unwrap(), 0);
            let counted = allocation_counter::measure(|| {
                while frames < 1500 && run.frame() {
                    frames += 1;
                }
            });
            assert_eq!((counted.count_total, frames), (0, 1500), "{mode}");
        }
    }

    /// The most flashes in one second in any part of the picture.
    ///
    /// WCAG counts a rise and fall of 10% in luminance over a quarter of a block that is a third of
    /// the screen each way. This counts any that moves such a block's mean as much, which is stricter.
    fn most_flashes_a_second(reduced_flash: bool) -> usize {
        const LEAST_CHANGE: f32 = 0.1 / 4.0;
        let mut run = FrameBench::with("rhythm", vec2(192.0, 108.0), |settings| {
            settings.display.reduced_flash = reduced_flash
        })
        .unwrap();
        (0..600).for_each(|_| assert!(run.frame()));
        let frames = (0..240).map(|_| {
            assert!(run.frame());
            let Picture { width, pixels } = run.headless.picture();
            let luminance: Vec<f32> = pixels
                .iter()
                .map(|pixel| pixel.powf(2.2).dot(vec3(0.2126, 0.7152, 0.0722)))
                .collect();
            std::array::from_fn::<f32, 25, _>(|block| {
                let rows = luminance.chunks(width).skip(block / 5 * 18).take(36);
                rows.flat_map(|row| &row[block % 5 * 32..][..64]).sum::<f32>() / (64.0 * 36.0)
            })
        });
        let frames: Vec<_> = frames.collect();
        let flashes = |second: &[[f32; 25]], block: usize| {
            let (mut extreme, mut direction, mut turns) = (second[0][block], 0.0, 0);
            for level in second.iter().map(|frame| frame[block]) {
                let change = level - extreme;
                if change * direction > 0.0 {
                    extreme = level;
                } else if change.abs() >= LEAST_CHANGE {
                    (extreme, direction, turns) = (level, change.signum(), turns + 1);
                }
            }
            turns / 2
        };
        frames
            .windows(60)
            .flat_map(|second| (0..25).map(|block| flashes(second, block)))
            .max()
            .unwrap()
    }

    #[test]
    fn reduced_flash_stays_under_three_flashes_a_second_at_200_bpm() {
        let (reduced, usual) = (most_flashes_a_second(true), most_flashes_a_second(false));
        assert!(reduced < 3 && usual >= 3, "{reduced} flashes, and {usual} without the option");
    }
}
