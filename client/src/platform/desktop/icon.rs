//! The window's icon, made smaller from the one that the release archive holds.

use macroquad::miniquad::conf::Icon;
use macroquad::prelude::Image;

pub(super) fn window_icon() -> Option<Icon> {
    let image =
        Image::from_file_with_format(include_bytes!("../../../../packaging/pulsegrid.png"), None)
            .ok()?;
    Some(Icon { small: shrunk(&image), medium: shrunk(&image), big: shrunk(&image) })
}

/// A square of RGBA pixels, each the mean of the block of `image` that it covers.
fn shrunk<const BYTES: usize>(image: &Image) -> [u8; BYTES] {
    let (side, width) = ((BYTES / 4).isqrt(), image.width());
    let block = width / side;
    std::array::from_fn(|byte| {
        let (left, top) = (byte / 4 % side * block, byte / 4 / side * block);
        let covered =
            (top..top + block).flat_map(|y| (left..left + block).map(move |x| y * width + x));
        let sum: usize = covered.map(|pixel| usize::from(image.bytes[pixel * 4 + byte % 4])).sum();
        (sum / (block * block)) as u8
    })
}

#[cfg(test)]
mod tests {
    #[test]
    fn each_size_has_clear_corners_and_the_sun_above_its_middle() {
        let icon = super::window_icon().unwrap();
        for (side, bytes) in [(16, &icon.small[..]), (32, &icon.medium), (64, &icon.big)] {
            let sun = &bytes[(side / 4 * side + side / 2) * 4..][..4];
            assert_eq!((bytes[3], sun[0], sun[3]), (0, 255, 255), "{side}");
        }
    }
}
