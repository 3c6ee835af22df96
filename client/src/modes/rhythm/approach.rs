//! How far away a moment of the song is.

use pulsegrid_shared::run::Rate;
use pulsegrid_shared::{Difficulty, Millis};

use crate::grid::Projection;

/// How strongly notes speed up as they near, at the default setting.
const PERSPECTIVE: f32 = 1.3;
/// How long a note is in view, by difficulty: dense charts move faster, which spreads them out.
const IN_VIEW: [Millis; 5] = [Millis(2400), Millis(2050), Millis(1750), Millis(1500), Millis(1300)];
/// A note that was not taken is drawn until this depth, past the line.
pub(super) const PASSED: f32 = -0.25;

#[derive(Clone, Copy)]
pub(super) struct Approach {
    pub(super) now: Millis,
    /// The song's milliseconds from the vanishing point to the judgment line.
    window: f32,
    strength: f32,
}

impl Approach {
    /// `speed` and `perspective` are the player's settings, in percent.
    pub(super) fn new(
        now: Millis,
        difficulty: Difficulty,
        rate: Rate,
        speed: u16,
        perspective: u16,
    ) -> Self {
        let window =
            IN_VIEW[difficulty.index()].0 as f32 * f32::from(rate.percent()) / f32::from(speed);
        Self { now, window, strength: PERSPECTIVE * f32::from(perspective) / 100.0 }
    }

    /// 1 at the vanishing point, and 0 on the judgment line.
    pub(super) fn depth(self, time: Millis) -> f32 {
        (time - self.now).0 as f32 / self.window
    }

    pub(super) fn scale(self, time: Millis) -> f32 {
        Projection::scale_for(self.depth(time).clamp(PASSED, 1.0), self.strength)
    }
}

#[cfg(test)]
mod tests {
    use pulsegrid_shared::rhythm::Lane;

    use super::*;
    use crate::modes::rhythm::road::{Road, SCENE};
    use crate::ui::Page;

    const NOW: Millis = Millis(3_500_000);

    fn approach(rate: u8, speed: u16, perspective: u16) -> Approach {
        Approach::new(NOW, Difficulty::ALL[0], rate.try_into().unwrap(), speed, perspective)
    }

    /// The road at a perspective, as the camera rests and as it breathes.
    fn roads(page: Page, perspective: u16, upscroll: bool) -> [Road; 2] {
        let (mut context, _folder) = crate::app::offline();
        context.page = page;
        let settings = context.settings_mut();
        (settings.play.perspective, settings.field.upscroll) = (perspective, upscroll);
        [0.0, 0.6].map(|breath| Road::new(&context.for_field(), Default::default(), breath, false))
    }

    #[test]
    fn a_note_goes_from_the_vanishing_point_to_its_receptor_however_the_camera_is_set() {
        for (page, perspective) in [(Page::WIDE, 100), (Page::of((390.0, 844.0).into()), 200)] {
            let ([still, road], approach) =
                (roads(page, perspective, false), approach(100, 100, perspective));
            for lane in Lane::ALL {
                let at = |after: i32| road.point(lane, approach.scale(NOW + Millis(after)));
                assert_eq!(at(2400), SCENE.vanishing(page.size, 0.6));
                assert!(at(0).abs_diff_eq(still.point(lane, 1.0), 0.001));
            }
        }
    }

    #[test]
    fn with_no_perspective_a_note_keeps_its_lane_its_size_and_its_speed_from_the_windows_edge() {
        for (upscroll, edge) in [(false, 0.0), (true, 720.0)] {
            let ([still, road], approach) = (roads(Page::WIDE, 0, upscroll), approach(100, 100, 0));
            for (lane, quarter) in Lane::ALL.into_iter().zip([0, 1, 2, 3, 4].into_iter().cycle()) {
                let (scale, receptor) =
                    (approach.scale(NOW + Millis(600 * quarter)), still.point(lane, 1.0));
                let expected = receptor.lerp((receptor.x, edge).into(), quarter as f32 / 4.0);
                assert!(road.point(lane, scale).abs_diff_eq(expected, 0.01));
                assert_eq!(road.size(scale), 1.0);
            }
        }
    }

    #[test]
    fn a_note_is_in_view_for_the_same_real_time_at_any_rate() {
        for (rate, speed, song_time) in
            [(100, 100, 2400), (50, 100, 1200), (200, 100, 4800), (150, 400, 900)]
        {
            assert_eq!(approach(rate, speed, 100).depth(NOW + Millis(song_time)), 1.0);
        }
    }

    #[test]
    fn perspective_speeds_notes_up_as_they_near_and_none_keeps_them_steady() {
        let halfway = |perspective| approach(100, 100, perspective).scale(NOW + Millis(1200));
        assert!(halfway(0) == 0.5 && halfway(100) < 0.35 && halfway(200) < halfway(100));
    }
}
