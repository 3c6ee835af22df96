//! osu!'s `.osu` files, of which those for osu!mania are charts.

mod spinners;

use rosu_map::Beatmap;
use rosu_map::section::general::{GameMode, General};
use rosu_map::section::hit_objects::HitObjectKind;
use rosu_map::section::hit_objects::hit_samples::HitSampleInfo;
use spinners::Spinners;

use super::beats::{self, Tempo};
use super::chart::Draft;
use super::{Heading, ImportError, ImportedChart, Skipped, reference};
use crate::Millis;
use crate::protocol::tidy_title;

/// A note's lane is given as a place across a playfield of this width.
pub(crate) const FIELD_WIDTH: f32 = 512.0;
const OBJECTS: &str = "[HitObjects]";

/// The file up to the long sections that follow its heading.
fn start(text: &str) -> &str {
    let ends = ["\n[TimingPoints]", "\n[HitObjects]"].into_iter().find_map(|name| text.find(name));
    &text[..ends.unwrap_or(text.len())]
}

/// A name in the `[Metadata]` section. The parser ends one at a colon, as in "Re:Zero", and osu! does not.
fn metadata<'a>(text: &'a str, key: &str) -> &'a str {
    let section = text.split_once("[Metadata]").map_or("", |(_, rest)| rest);
    let lines = section.lines().take_while(|line| !line.trim_start().starts_with('['));
    let pairs = lines.filter_map(|line| line.split_once(':'));
    pairs.filter(|pair| pair.0.trim() == key).last().map_or("", |pair| pair.1.trim())
}

pub(super) fn heading(text: &str) -> Heading {
    let Ok(map) = rosu_map::from_str::<Beatmap>(start(text)) else { return Heading::default() };
    let first = |keys: [&str; 2]| keys.into_iter().find_map(|key| tidy_title(metadata(text, key)));
    Heading {
        title: first(["Title", "TitleUnicode"]),
        artist: first(["Artist", "ArtistUnicode"]),
        audio: reference(&map.audio_file),
        art: reference(&map.background_file),
        preview: (map.preview_time > 0).then_some(Millis(map.preview_time)),
    }
}

pub(super) fn read(text: &str) -> Result<Result<ImportedChart, Skipped>, ImportError> {
    let Some((_, objects)) = text.split_once(OBJECTS) else {
        let problem = format!("it has no {OBJECTS} section");
        return Err(ImportError::Malformed { game: "osu!", problem });
    };
    let other_mode = match rosu_map::from_str::<General>(text)?.mode {
        GameMode::Mania => None,
        GameMode::Osu => Some("osu!standard"),
        GameMode::Taiko => Some("osu!taiko"),
        GameMode::Catch => Some("osu!catch"),
    };
    // The other modes' sliders are curves, which take long to work out.
    let map: Beatmap = rosu_map::from_str(if other_mode.is_some() { start(text) } else { text })?;
    let mut draft = Draft::new(metadata(text, "Version"), metadata(text, "Creator"));
    if let Some(mode) = other_mode {
        return Ok(Err(draft.skip(format!("it is for {mode}, not osu!mania"))));
    }
    let lanes = map.circle_size.round().max(1.0);
    let lane_at = |x: f32| (x * lanes / FIELD_WIDTH).min(lanes - 1.0) as usize;
    let mut spinners = Spinners::new(&map);
    for object in &map.hit_objects {
        let (lane, length) = match &object.kind {
            HitObjectKind::Circle(circle) => (lane_at(circle.pos.x), 0.0),
            HitObjectKind::Hold(hold) => (lane_at(hold.pos_x), hold.duration),
            // Old editors wrote holds as sliders and spinners.
            HitObjectKind::Spinner(spinner) => {
                let has_cymbal =
                    object.samples.iter().any(|it| it.name == HitSampleInfo::HIT_FINISH);
                spinners.next(lanes as usize, spinner.duration, has_cymbal)
            }
            HitObjectKind::Slider(slider) => {
                let distance = slider.path.expected_dist().unwrap_or(0.0);
                (lane_at(slider.pos.x), f64::from(slider.span_count()) * distance / slider.velocity)
            }
        };
        draft.add(lane, object.start_time, object.start_time + length);
    }
    // The parser passes over a line that it cannot read, as osu! does.
    let lines = objects.lines().map(str::trim).take_while(|line| !line.starts_with('['));
    let lines = lines.filter(|line| !line.is_empty() && !line.starts_with("//"));
    draft.mended += lines.clone().count().saturating_sub(map.hit_objects.len()) as u32;
    draft.left_out.key_sounds = lines.clone().any(|line| line.ends_with(char::is_alphabetic));
    let points = &map.control_points;
    draft.left_out.scroll_effects = points.effect_points.iter().any(|at| at.scroll_speed != 1.0);
    let tempos = points.timing_points.iter().map(|point| Tempo {
        start: point.time,
        start_beat: 0.0,
        beat_length: point.beat_len,
        beats_in_bar: point.time_signature.numerator.get(),
    });
    draft.beats = beats::runs(&tempos.collect::<Vec<_>>());
    Ok(draft.finish(lanes as usize))
}
