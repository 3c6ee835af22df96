//! `pulsegrid screenshot`: draws screens from sample data, with no window.

use std::path::{Path, PathBuf};

use anyhow::Context;
use clap::Args;
use clap::builder::PossibleValuesParser;
use macroquad::math::{Vec2, vec2};
use serde_json::json;

use super::{Common, output};
use crate::app::Headless;
use crate::modes;
use crate::screens::Fixture;

/// In pixels: from a thumbnail to an 8K display, whose picture takes about 1 GB to make.
const SIDES: std::ops::RangeInclusive<u16> = 64..=7680;

#[derive(Args)]
pub(super) struct ScreenshotArgs {
    /// The screens or states to draw
    #[arg(
        value_name = "NAME",
        required_unless_present = "all",
        value_parser = PossibleValuesParser::new(Fixture::all(modes::ALL).map(|fixture| fixture.name)),
    )]
    names: Vec<String>,
    /// Draw every one
    #[arg(long, conflicts_with = "names")]
    all: bool,
    /// The window's size in pixels
    #[arg(long, value_name = "WxH", default_value = "1280x720", value_parser = size)]
    size: Vec2,
    /// A .png file for one picture, or else a folder that gets NAME.png for each
    #[arg(long, value_name = "PATH")]
    out: PathBuf,
}

fn size(text: &str) -> Result<Vec2, String> {
    let side = |side: &str| side.parse().ok().filter(|side| SIDES.contains(side)).map(f32::from);
    text.split_once('x')
        .and_then(|(width, height)| Some(vec2(side(width)?, side(height)?)))
        .ok_or_else(|| {
            format!(
                "a size is like 1280x720, with each side from {} to {}",
                SIDES.start(),
                SIDES.end()
            )
        })
}

pub(super) fn run(args: ScreenshotArgs, common: &Common) -> anyhow::Result<()> {
    let is_file =
        args.out.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("png"));
    if is_file && args.names.len() != 1 {
        super::usage_error("a .png file holds one picture; give --out a folder");
    }
    let fixtures = match args.all {
        true => Fixture::all(modes::ALL).collect::<Vec<_>>(),
        false => args
            .names
            .iter()
            .filter_map(|name| Fixture::all(modes::ALL).find(|fixture| fixture.name == name))
            .collect(),
    };
    for fixture in fixtures {
        let path =
            if is_file { args.out.clone() } else { args.out.join(format!("{}.png", fixture.name)) };
        let picture = Headless::of(fixture, args.size)?.picture().to_png()?;
        std::fs::create_dir_all(path.parent().unwrap_or(Path::new(".")))
            .and_then(|()| std::fs::write(&path, picture))
            .with_context(|| format!("cannot write {}", path.display()))?;
        let shown = path.display().to_string();
        output::print(common, &json!({ "name": fixture.name, "path": shown }), || {
            output::plain(&shown)
        })?;
    }
    Ok(())
}
