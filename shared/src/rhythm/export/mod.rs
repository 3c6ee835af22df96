//! Writes a draft as a chart for another game.

mod osu;
mod stepmania;

use std::io::{self, Cursor, Write};
use std::sync::Arc;

use rawzip::ZipArchiveWriter;

use super::draft::{Draft, Snap};
use crate::Millis;
use crate::audio::Decoder;
use crate::import::{Archive, ChartFormat, signed_offset};

/// A draft, and what a chart file says of its song.
#[derive(Clone, Copy, Debug)]
pub struct Export<'a> {
    pub draft: &'a Draft,
    pub title: &'a str,
    pub artist: &'a str,
    /// The name of the audio file, which lies beside the chart file.
    pub audio: &'a str,
    /// Whether that is the song's own file, and not our decoding of it.
    pub is_audio_original: bool,
    pub preview: Millis,
}

impl Export<'_> {
    /// How much earlier the file's times are than the draft's. An imported chart gets back the
    /// timing that it had in its own game.
    fn offset(&self, format: ChartFormat) -> Millis {
        let alignment = self.draft.alignment().filter(|_| self.is_audio_original);
        alignment.map_or(Millis::ZERO, |alignment| alignment.offset_for(format))
    }

    /// An osu!mania archive of the chart and its audio. Times are exact.
    pub fn osz(&self, audio: &[u8]) -> io::Result<Vec<u8>> {
        let (credit, chart) = (self.draft.credit(), osu::write(self));
        let name = format!("{} [{}].osu", file_stem(self.title), file_stem(credit.name()));
        let mut zip = ZipArchiveWriter::new(Vec::with_capacity(chart.len() + audio.len() + 4096));
        for (name, bytes) in [(&*name, chart.as_bytes()), (self.audio, audio)] {
            let (mut entry, config) = zip.new_file(name).start().map_err(io::Error::other)?;
            let mut data = config.wrap(&mut entry);
            data.write_all(bytes)?;
            let (_, sizes) = data.finish().map_err(io::Error::other)?;
            entry.finish(sizes).map_err(io::Error::other)?;
        }
        zip.finish().map_err(io::Error::other)
    }

    /// A StepMania file. Each note starts and ends within a millisecond of its time.
    pub fn sm(&self) -> String {
        stepmania::write(self)
    }
}

/// How many of a draft's notes start or end off StepMania's rows, so that a `.sm` bends its tempo for them.
pub fn notes_off_rows(draft: &Draft) -> usize {
    let is_off = |time| (Snap::FINEST.nearest(time, draft.tempos(), &[]) - time).abs() > Millis(1);
    draft.notes().iter().filter(|note| is_off(note.time) || is_off(note.end())).count()
}

/// Whether a file is an `.osz` or a `.sm` just as it was exported.
pub fn is_export(file: &[u8]) -> bool {
    let chart =
        Archive::open(Cursor::new(file)).ok().and_then(
            |archive| match &archive.chart_files()[..] {
                [Ok(only)] => archive.read(&only.file).ok(),
                _ => None,
            },
        );
    signed_offset(&String::from_utf8_lossy(chart.as_deref().unwrap_or(file))).is_some()
}

/// The extension of an audio file that other games play as it is: MP3, Ogg Vorbis or a plain WAV.
pub fn playable_extension(audio: Arc<[u8]>) -> Option<&'static str> {
    let container = infer::get(&audio)?.extension();
    Decoder::open(Cursor::new(audio)).ok()?.usual_extension().filter(|&usual| usual == container)
}

/// A short name for a file, with nothing that any system or chart format gives a meaning to.
pub fn file_stem(text: &str) -> String {
    const CHARACTERS: usize = 28;
    let words = text.split(|character: char| !character.is_alphanumeric());
    let words: Vec<&str> = words.filter(|word| !word.is_empty()).collect();
    let stem: String = words.join(" ").chars().take(CHARACTERS).collect();
    if stem.is_empty() { "Untitled".into() } else { stem.trim_end().into() }
}

/// Text on one line.
fn one_line(text: &str) -> String {
    text.replace(char::is_control, " ")
}
