//! StepMania's and Etterna's `.sm` and `.ssc` files, each of which holds all of a song's charts.

mod steps;
mod tags;
mod timing;

use tags::{Tag, Tags, tags};
use timing::Timing;

use super::chart::Draft;
use super::{ChartFile, Heading, ImportError, ImportedChart, Skipped, reference};
use crate::Millis;
use crate::protocol::tidy_title;

/// A song with every difficulty of every game has about sixty.
const MAX_CHARTS: usize = 256;
/// The song's tempo changes, stops and the like, times its charts, each of which has them all.
/// A song that is full of such tricks has about 50,000.
const MAX_TIMING_CHANGES: usize = 1_000_000;
/// What the fields of a `.sm` file's `#NOTES` are called in a `.ssc` file.
const NOTES_FIELDS: [&str; 6] =
    ["STEPSTYPE", "DESCRIPTION", "DIFFICULTY", "METER", "RADARVALUES", "NOTES"];

/// The song's tags, and then each chart's.
fn sections(text: &str) -> impl Iterator<Item = Tags> {
    let (mut tags, mut is_first) = (tags(text).peekable(), true);
    let starts_chart =
        |tag: &Tag| tag.name == "NOTEDATA" || tag.name.starts_with("NOTES") && tag.fields.len() > 1;
    std::iter::from_fn(move || {
        let mut section = Tags::default();
        if !std::mem::take(&mut is_first) {
            let Tag { mut fields, .. } = tags.next()?;
            // An attack inside the notes has colons of its own.
            let notes = fields.split_off(fields.len().min(NOTES_FIELDS.len() - 1)).join(":");
            section.0.extend(NOTES_FIELDS.map(Into::into).into_iter().zip(fields));
            section.0.insert("NOTES".into(), notes);
        }
        while let Some(Tag { name, fields }) = tags.next_if(|tag| !starts_chart(tag)) {
            section
                .0
                .insert(if name == "NOTES2" { "NOTES".into() } else { name }, fields.join(":"));
        }
        Some(section)
    })
}

pub(super) fn heading(text: &str) -> Heading {
    let song = sections(text).next().unwrap_or_default();
    let preview = song.get("SAMPLESTART").parse::<f64>().ok().filter(|&seconds| seconds > 0.0);
    Heading {
        title: tidy_title(song.first(["TITLE", "TITLETRANSLIT"])),
        artist: tidy_title(song.first(["ARTIST", "ARTISTTRANSLIT"])),
        audio: reference(song.get("MUSIC")),
        art: reference(song.first(["BACKGROUND", "BANNER", "JACKET"])),
        preview: preview.map(|seconds| Millis((1000.0 * seconds) as i32)),
    }
}

pub(super) fn read(text: &str) -> Result<ChartFile, ImportError> {
    let malformed = |problem| Err(ImportError::Malformed { game: "StepMania", problem });
    let mut sections = sections(text);
    let song = sections.next().unwrap_or_default();
    let charts: Vec<Tags> = sections.take(MAX_CHARTS + 1).collect();
    match charts.len() {
        0 => return malformed("it has no #NOTES".into()),
        1..=MAX_CHARTS => {}
        _ => return malformed(format!("it has more than {MAX_CHARTS} charts")),
    }
    let changes: usize = song.0.values().map(|value| value.matches('=').count()).sum();
    if changes * charts.len() > MAX_TIMING_CHANGES {
        return malformed(format!(
            "its charts have more than {MAX_TIMING_CHANGES} changes of timing"
        ));
    }
    let timing = Timing::new(&song, &song);
    Ok(charts.iter().map(|tags| chart(tags, &song, &timing)).collect())
}

fn chart(
    tags: &Tags,
    song: &Tags,
    song_timing: &Result<Timing, String>,
) -> Result<ImportedChart, Skipped> {
    // An edit's description is its name, and any other's is by custom its author.
    let (name, author) = match tags.get("DIFFICULTY") {
        edit if edit.eq_ignore_ascii_case("edit") => {
            (tags.first(["CHARTNAME", "DESCRIPTION", "DIFFICULTY"]), tags.get("CREDIT"))
        }
        difficulty => (difficulty, tags.first(["CREDIT", "DESCRIPTION"])),
    };
    let mut draft = Draft::new(name, if author.is_empty() { song.get("CREDIT") } else { author });
    let (game, notes) = (tags.get("STEPSTYPE").to_ascii_lowercase(), tags.get("NOTES"));
    if game.ends_with("couple") || game.ends_with("routine") {
        return Err(draft.skip("it is for two players"));
    }
    if game.starts_with("lights") {
        return Err(draft.skip("it is for a cabinet's lights"));
    }
    if !["", song.get("MUSIC")].contains(&tags.get("MUSIC")) {
        return Err(draft.skip("it is for other audio than its song's"));
    }
    let has_own_timing = timing::TAGS.iter().any(|name| !tags.get(name).is_empty());
    let own_timing = has_own_timing.then(|| Timing::new(tags, song));
    let timing = own_timing.as_ref().unwrap_or(song_timing).as_ref();
    let timing = timing.map_err(|problem| draft.skip(problem))?;
    steps::read(notes, timing, &mut draft).map_err(|problem| draft.skip(problem))?;
    (draft.beats, draft.left_out.scroll_effects) = (timing.beats(), timing.has_scroll_effects);
    match steps::width(notes) {
        0 => Err(draft.skip("it has no notes")),
        lanes => draft.finish(lanes),
    }
}
