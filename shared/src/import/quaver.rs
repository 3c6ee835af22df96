//! Quaver's `.qua` files, which are YAML. A number that is left out is zero.

use std::borrow::Cow;

use saphyr_parser::{Event, Parser};

use super::beats::{self, Tempo};
use super::chart::Draft;
use super::{Heading, ImportError, ImportedChart, Skipped, reference};
use crate::Millis;
use crate::protocol::tidy_title;

/// The format nests five deep: a key sound, in a list, in a note, in a list, in the file.
const MAX_DEPTH: usize = 16;

/// The plain values of one mapping. A list or mapping inside it stands as `NESTED` unless it is empty.
#[derive(Default)]
struct Fields<'a>(Vec<(Cow<'a, str>, Cow<'a, str>)>);

const NESTED: &str = "…";

impl Fields<'_> {
    fn text(&self, key: &str) -> &str {
        self.0.iter().find(|(known, _)| known == key).map_or("", |(_, value)| value)
    }

    fn number(&self, key: &str) -> Result<f64, String> {
        match self.text(key) {
            "" => Ok(0.0),
            text => text.parse().map_err(|_| format!("{key} is not a number")),
        }
    }
}

/// Gathers the file's own values in `top`, and hands `item` each mapping of its lists with the
/// list's name. The file is streamed, since a tree of it would take thirty times its size.
fn walk<'a>(
    text: &'a str,
    top: &mut Fields<'a>,
    mut item: impl FnMut(&str, &Fields) -> Result<(), String>,
) -> Result<(), String> {
    // For each list or mapping that is open, whether it is a mapping, and the key that awaits a value.
    let mut open: Vec<(bool, Option<Cow<str>>)> = Vec::new();
    let mut fields = Fields::default();
    for event in Parser::new_from_str(text) {
        let (event, place) = event.map_err(|error| error.to_string())?;
        let at_line = |problem: String| format!("line {}: {problem}", place.start.line());
        let value = match event {
            Event::MappingStart(..) | Event::SequenceStart(..) if open.len() == MAX_DEPTH => {
                return Err(at_line(format!("it nests more than {MAX_DEPTH} deep")));
            }
            Event::MappingStart(..) | Event::SequenceStart(..) => {
                open.push((matches!(event, Event::MappingStart(..)), None));
                continue;
            }
            Event::MappingEnd => {
                open.pop();
                if let [(true, Some(list)), (false, _)] = &open[..] {
                    item(list, &fields)
                        .map_err(|problem| format!("before {}", at_line(problem)))?;
                    fields.0.clear();
                }
                NESTED.into()
            }
            // A list keeps its last item where a mapping keeps its key.
            Event::SequenceEnd => open.pop().and_then(|list| list.1).unwrap_or_default(),
            Event::Scalar(value, ..) => value,
            Event::Alias(_) => return Err(at_line("it has an alias".into())),
            _ => continue,
        };
        let depth = open.len();
        match open.last_mut() {
            Some((true, key @ Some(_))) => match (depth, key.take()) {
                (1, Some(key)) => top.0.push((key, value)),
                (3, Some(key)) => fields.0.push((key, value)),
                _ => {}
            },
            Some((_, key)) => *key = Some(value),
            None => {}
        }
    }
    Ok(())
}

pub(super) fn heading(text: &str) -> Heading {
    let mut top = Fields::default();
    // The start of a file may end anywhere, and what came before that still counts.
    let lists = text.find("\nTimingPoints:").filter(|&at| text[..at].contains("\nTitle:"));
    walk(&text[..lists.unwrap_or(text.len())], &mut top, |_, _| Ok(())).ok();
    let preview = top.number("SongPreviewTime").ok().filter(|&time| time > 0.0);
    Heading {
        title: tidy_title(top.text("Title")),
        artist: tidy_title(top.text("Artist")),
        audio: reference(top.text("AudioFile")),
        art: reference(top.text("BackgroundFile")).or_else(|| reference(top.text("BannerFile"))),
        preview: preview.map(|time| Millis(time as i32)),
    }
}

pub(super) fn read(text: &str) -> Result<Result<ImportedChart, Skipped>, ImportError> {
    let malformed = |problem| ImportError::Malformed { game: "Quaver", problem };
    let (mut top, mut notes, mut tempos) = (Fields::default(), Vec::new(), Vec::new());
    let mut left_out = super::LeftOut::default();
    let item = |list: &str, fields: &Fields| {
        match list {
            "HitObjects" if fields.text("Type") == "Mine" => left_out.mines += 1,
            "HitObjects" => {
                left_out.key_sounds |= !fields.text("KeySounds").is_empty();
                let [start, end, lane] = ["StartTime", "EndTime", "Lane"].map(|k| fields.number(k));
                notes.push((start?, end?, lane?));
            }
            "TimingPoints" => tempos.push(Tempo {
                start: fields.number("StartTime")?,
                start_beat: 0.0,
                // YAML spells an infinite tempo in a way of its own, and that has no beats either.
                beat_length: fields.number("Bpm").map_or(0.0, |bpm| 60_000.0 / bpm),
                beats_in_bar: match fields.text("Signature") {
                    "Triple" => 3,
                    number => number.parse().unwrap_or(4),
                },
            }),
            "SliderVelocities" => left_out.scroll_effects |= fields.number("Multiplier") != Ok(1.0),
            _ => {}
        }
        Ok(())
    };
    walk(text, &mut top, item).map_err(malformed)?;
    let keys = top.text("Mode").strip_prefix("Keys").and_then(|keys| keys.parse::<u8>().ok());
    let keys = keys.ok_or_else(|| malformed("it has no Mode such as Keys4".into()))?;
    let has_scratch = top.text("HasScratchKey").eq_ignore_ascii_case("true");

    let mut draft = Draft::new(top.text("DifficultyName"), top.text("Creator"));
    for (start, end, lane) in notes {
        let lane = (lane as usize).checked_sub(1).unwrap_or(usize::MAX);
        draft.add(lane, start, if end > 0.0 { end } else { start });
    }
    tempos.sort_by(|one, other| one.start.total_cmp(&other.start));
    (draft.beats, draft.left_out) = (beats::runs(&tempos), left_out);
    Ok(draft.finish(usize::from(keys) + usize::from(has_scratch)))
}
