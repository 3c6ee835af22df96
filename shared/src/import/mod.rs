//! Reads the charts that people have written for osu!mania, StepMania, Etterna and Quaver.
//!
//! A chart's times stay the file's own here. [`offset`] finds what aligns them with our decoding of
//! the song.

mod align;
mod archive;
mod beats;
mod chart;
mod error;
mod osu;
mod quaver;
mod references;
mod signature;
mod stepmania;

use std::borrow::Cow;
use std::io::Read;
use std::path::Path;

pub use align::{Alignment, offset};
pub use archive::{Archive, Directory, MAX_NESTED_ARCHIVES, is_archive};
pub(crate) use chart::LONGEST_MS;
pub use chart::{AFTER_SONG, ImportedChart, ImportedNote, LeftOut, Skipped};
pub use error::ImportError;
pub(crate) use osu::FIELD_WIDTH as OSU_FIELD_WIDTH;
pub use references::{
    AUDIO_EXTENSIONS, ListedChartFile, is_audio, is_other_audio, is_picture, is_superseded,
};
use serde::{Deserialize, Serialize};
pub(crate) use signature::{signed, signed_offset};

use crate::Millis;

/// The largest that people make, with a scroll effect on every millisecond, are about 5 MiB.
pub const MAX_CHART_FILE_BYTES: u64 = 16 << 20;
/// A file's heading is nearly always within this much of its start.
const HEADING_BYTES: u64 = 8 << 10;

/// The extensions of chart files, and of the archives that hold them.
pub const EXTENSIONS: [&str; 8] = ["osu", "qua", "sm", "ssc", "osz", "qp", "smzip", "zip"];

/// A kind of chart file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum ChartFormat {
    Osu,
    Quaver,
    /// Both `.sm` and `.ssc`, which Etterna also uses.
    StepMania,
}

/// What a chart file says of its song.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Heading {
    pub title: Option<String>,
    pub artist: Option<String>,
    /// The names of the audio and of a picture, relative to the chart file.
    pub audio: Option<String>,
    pub art: Option<String>,
    /// Where a preview of the song starts.
    pub preview: Option<Millis>,
}

/// The charts of one file.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct ChartFile {
    pub charts: Vec<ImportedChart>,
    pub skipped: Vec<Skipped>,
}

impl FromIterator<Result<ImportedChart, Skipped>> for ChartFile {
    fn from_iter<T: IntoIterator<Item = Result<ImportedChart, Skipped>>>(results: T) -> Self {
        let mut file = Self::default();
        for result in results {
            match result {
                Ok(chart) => file.charts.push(chart),
                Err(skipped) => file.skipped.push(skipped),
            }
        }
        file
    }
}

impl ChartFormat {
    /// The format that a file's name says it has.
    pub fn of(path: &Path) -> Option<Self> {
        match path.extension()?.to_str()?.to_ascii_lowercase().as_str() {
            "osu" => Some(Self::Osu),
            "qua" => Some(Self::Quaver),
            "sm" | "ssc" => Some(Self::StepMania),
            _ => None,
        }
    }

    /// Reads no more of a file than its heading needs, so that thousands can be listed quickly.
    pub fn read_heading(self, mut file: impl Read) -> Result<Heading, ImportError> {
        let parse = match self {
            Self::Osu => osu::heading,
            Self::Quaver => quaver::heading,
            Self::StepMania => stepmania::heading,
        };
        let mut bytes = Vec::with_capacity(HEADING_BYTES as usize);
        if file.by_ref().take(HEADING_BYTES).read_to_end(&mut bytes)? as u64 == HEADING_BYTES {
            let start = text(&bytes);
            let heading = parse(&start[..start.rfind('\n').unwrap_or(0)]);
            if heading.title.is_some() && heading.audio.is_some() {
                return Ok(heading);
            }
            read_rest(file, &mut bytes)?;
        }
        Ok(parse(&text(&bytes)))
    }

    /// Reads every chart of a file.
    ///
    /// ```
    /// use pulsegrid_shared::import::ChartFormat;
    ///
    /// let file = "#BPMS:0=120; #NOTES:dance-single:Ann:Hard:9::\n1000\n0001\n;";
    /// let chart = &ChartFormat::StepMania.read(file.as_bytes())?.charts[0];
    /// assert_eq!((chart.credit.name(), chart.notes[1].time.0), ("Hard", 1000));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn read(self, file: impl Read) -> Result<ChartFile, ImportError> {
        let mut bytes = Vec::new();
        read_rest(file, &mut bytes)?;
        let text = text(&bytes);
        if text.trim().is_empty() {
            return Err(ImportError::Empty);
        }
        let mut file: ChartFile = match self {
            Self::Osu => [osu::read(&text)?].into_iter().collect(),
            Self::Quaver => [quaver::read(&text)?].into_iter().collect(),
            Self::StepMania => stepmania::read(&text)?,
        };
        let stated_offset = signed_offset(&text);
        for chart in &mut file.charts {
            (chart.format, chart.stated_offset) = (self, stated_offset);
        }
        Ok(file)
    }
}

fn read_rest(file: impl Read, bytes: &mut Vec<u8>) -> Result<(), ImportError> {
    file.take(MAX_CHART_FILE_BYTES + 1).read_to_end(bytes)?;
    if bytes.len() as u64 > MAX_CHART_FILE_BYTES { Err(ImportError::ChartTooLarge) } else { Ok(()) }
}

/// Lines end with a line feed, however the file ended them.
fn text(bytes: &[u8]) -> Cow<'_, str> {
    let (text, ..) = encoding_rs::UTF_8.decode(bytes);
    // Some editors add a byte-order mark each time that they save.
    match text.contains('\r') || text.starts_with('\u{feff}') {
        true => {
            text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n").into()
        }
        false => text,
    }
}

/// A file's name as a chart gives it, unless it gives none.
fn reference(name: &str) -> Option<String> {
    Some(name.trim()).filter(|name| !name.is_empty()).map(Into::into)
}
