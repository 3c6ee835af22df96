//! The colours that a theme and a colour-blind palette give a frame.
//!
//! Screens draw with the named colours of [`super::theme`]. The canvas swaps each for the one that
//! plays its part here, as an arcade board swaps its palette, so no screen has to know of themes.

use macroquad::color::Color;
use serde::{Deserialize, Serialize};

use super::Theme;
use super::theme::{
    BLUE, CYAN, GOLD, GREEN, MUTED, NIGHT, NODE_SOURCE, ORANGE, PANEL, PINK, RED, VIOLET, hex,
};
use super::theme_colors::ThemeColors;

/// A set of colours for lanes and judgments, of which two are for colour blindness.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Palette {
    #[default]
    Standard,
    RedGreen,
    BlueYellow,
}

/// The named colours that a theme replaces, and then those that a palette does.
const NAMED: [Color; 12] =
    [CYAN, PINK, VIOLET, MUTED, PANEL, NIGHT, GOLD, GREEN, BLUE, ORANGE, RED, NODE_SOURCE];

/// The colours of a frame, from the theme and the palette.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Colors {
    pub(crate) theme: &'static ThemeColors,
    /// The left hand is cool and the right warm, and a hand's side lanes are paler than its middle
    /// ones. No theme changes them.
    pub(crate) lanes: [Color; 8],
    swaps: [Color; NAMED.len()],
}

impl Default for Colors {
    fn default() -> Self {
        Self::new(Theme::default(), Palette::Standard)
    }
}

impl Colors {
    pub(crate) fn new(theme: Theme, palette: Palette) -> Self {
        let [left_side, left_middle, right_side, right_middle] = match palette {
            Palette::Standard => [0x50f4ff, 0x4a94ff, 0xffb454, 0xff48b8],
            Palette::RedGreen => [0xa8f0ff, 0x4a94ff, 0xffee58, 0xff8a1e],
            Palette::BlueYellow => [0x9ffcff, 0x10b4bc, 0xffc4d2, 0xff4c60],
        }
        .map(hex);
        let [gold, green, blue, orange, red, source] = match palette {
            Palette::Standard => [GOLD, GREEN, BLUE, ORANGE, RED, NODE_SOURCE],
            Palette::RedGreen => {
                [0xfff060, 0x78dcff, 0x7478ff, 0xffb478, 0xf25a14, 0xfff6a0].map(hex)
            }
            Palette::BlueYellow => {
                [0xffe8ec, 0x2ef0d4, 0x3c96b4, 0xff96a4, 0xff304c, 0xf0fff4].map(hex)
            }
        };
        let theme = theme.colors();
        let ThemeColors { accent, second, trim, muted, panel, night, .. } = *theme;
        Self {
            theme,
            lanes: [
                left_side,
                left_middle,
                left_middle,
                left_side,
                right_side,
                right_middle,
                right_middle,
                right_side,
            ],
            swaps: [
                accent, second, trim, muted, panel, night, gold, green, blue, orange, red, source,
            ],
        }
    }

    /// What stands for `color`, if it is a named colour at any strength. A mixture is left as it is,
    /// so swap first and then mix.
    pub(crate) fn ink(&self, color: Color) -> Color {
        let sum = color.r + color.g + color.b;
        for (named, swap) in NAMED.iter().zip(&self.swaps) {
            let strength = sum / (named.r + named.g + named.b);
            if (color.r - named.r * strength).abs() + (color.g - named.g * strength).abs()
                < 1e-5 * sum
            {
                let [r, g, b] = [swap.r, swap.g, swap.b].map(|part| part * strength);
                return Color::new(r, g, b, color.a);
            }
        }
        color
    }
}

#[cfg(test)]
mod tests {
    use macroquad::math::{Mat3, Vec3, vec3};

    use super::*;
    use crate::ui::theme::{DIFFICULTIES, TEXT, Tint, WHITE};

    const PALETTES: [Palette; 3] = [Palette::Standard, Palette::RedGreen, Palette::BlueYellow];

    fn linear(color: Color) -> Vec3 {
        color.to_vec().truncate().powf(2.2)
    }

    fn luminance(color: Color) -> f32 {
        linear(color).dot(vec3(0.2126, 0.7152, 0.0722))
    }

    #[test]
    fn a_named_colour_is_swapped_once_at_any_strength() {
        for (theme, palette) in
            Theme::ALL.into_iter().flat_map(|theme| PALETTES.map(|palette| (theme, palette)))
        {
            let colors = Colors::new(theme, palette);
            for (named, swap) in NAMED.into_iter().zip(colors.swaps) {
                let twice = colors.ink(colors.ink(named.light(0.3)));
                assert!(twice.to_vec().abs_diff_eq(swap.light(0.3).to_vec(), 1e-5), "{theme:?}");
            }
            for kept in colors.lanes.into_iter().chain([WHITE, TEXT, DIFFICULTIES[1]]) {
                assert_eq!(colors.ink(kept), kept);
            }
        }
    }

    #[test]
    fn text_stands_out_from_its_panel_in_every_theme() {
        for theme in Theme::ALL {
            let theme = theme.colors();
            for ink in [theme.muted, theme.accent, theme.second] {
                let contrast = (luminance(ink) + 0.05) / (luminance(theme.panel) + 0.05);
                assert!(contrast >= 4.5, "{theme:?}: {contrast}");
            }
        }
    }

    #[test]
    fn hands_and_judgments_stay_apart_for_the_eyes_that_a_palette_is_for() {
        // Machado, Oliveira and Fernandes's matrices for protanopia, deuteranopia and tritanopia.
        let eyes = [
            (Palette::RedGreen, [0.152, 1.053, -0.205, 0.115, 0.786, 0.099, -0.004, -0.048, 1.052]),
            (Palette::RedGreen, [0.367, 0.861, -0.228, 0.280, 0.673, 0.047, -0.012, 0.043, 0.969]),
            (
                Palette::BlueYellow,
                [1.256, -0.077, -0.179, -0.078, 0.931, 0.148, 0.005, 0.691, 0.304],
            ),
        ];
        for (palette, rows) in eyes {
            let (colors, eye) =
                (Colors::new(Theme::default(), palette), Mat3::from_cols_array(&rows).transpose());
            let seen = |color| (eye * linear(color)).clamp(Vec3::ZERO, Vec3::ONE).powf(1.0 / 2.2);
            let lanes = [0, 1, 4, 5].map(|lane| colors.lanes[lane]);
            for set in [lanes, [GOLD, GREEN, BLUE, RED].map(|color| colors.ink(color))] {
                for (index, &a) in set.iter().enumerate() {
                    for &b in &set[..index] {
                        assert!(seen(a).distance(seen(b)) > 0.25, "{palette:?}: {a:?} and {b:?}");
                    }
                }
            }
        }
    }
}
