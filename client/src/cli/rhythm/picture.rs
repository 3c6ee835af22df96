//! Draws a chart over its song's spectrogram, in rows that read like lines of music.

use std::f32::consts::PI;
use std::fs::File;
use std::io::BufWriter;
use std::path::Path;

use pulsegrid_shared::Millis;
use pulsegrid_shared::audio::Analysis;
use pulsegrid_shared::rhythm::{Chart, Hand, Lane};
use rustfft::algorithm::Radix4;
use rustfft::num_complex::Complex32;
use rustfft::{Fft, FftDirection};

type Colour = [u8; 3];

const MS_PER_COLUMN: usize = 10;

/// Twenty seconds a row, so that an hour is 180 rows and 80 MB of pixels.
const WIDTH: usize = 2000;

/// A row, from the top: the sections, the spectrogram, the onsets, and the lanes from 7 down to 0.
const SECTION_HEIGHT: usize = 6;
const SPECTRUM_HEIGHT: usize = 64;
const ONSET_HEIGHT: usize = 12;
const LANE_HEIGHT: usize = 8;
const LANES_TOP: usize = SECTION_HEIGHT + SPECTRUM_HEIGHT + ONSET_HEIGHT;
const ROW_HEIGHT: usize = LANES_TOP + Lane::COUNT * LANE_HEIGHT + 10;

/// The spectrogram spans eight octaves from 50 Hz, and 50 dB down from the loudest.
const LOWEST_HERTZ: f32 = 50.0;
const OCTAVES: f32 = 8.0;
const DECIBELS: f32 = 50.0;

const HANDS: [Colour; 2] = [[0, 212, 255], [255, 70, 170]];
const LABELS: [Colour; 8] = [
    [90, 140, 255],
    [255, 150, 40],
    [70, 210, 110],
    [235, 70, 70],
    [190, 120, 255],
    [240, 225, 70],
    [70, 220, 220],
    [200, 200, 200],
];

/// A song's spectrum, column by column, gathered as it plays.
pub(super) struct Spectrogram {
    rate: usize,
    fft: Radix4<f32>,
    window: Vec<f32>,
    /// The first bin of each pixel, from the bottom, and the end of the last.
    edges: Vec<usize>,
    pending: Vec<f32>,
    /// Samples that have left `pending`.
    passed: usize,
    /// In decibels.
    columns: Vec<[i8; SPECTRUM_HEIGHT]>,
}

impl Spectrogram {
    pub(super) fn new(sample_rate: u32) -> Self {
        let rate = sample_rate as usize;
        let length = (rate / 32).next_power_of_two();
        let hann = |at: usize| (1.0 - (2.0 * PI * at as f32 / length as f32).cos()) / length as f32;
        let edge = |pixel: usize| {
            let hertz = LOWEST_HERTZ * (OCTAVES * pixel as f32 / SPECTRUM_HEIGHT as f32).exp2();
            ((hertz * length as f32 / rate as f32).round() as usize).min(length / 2)
        };
        Self {
            rate,
            fft: Radix4::new(length, FftDirection::Forward),
            window: (0..length).map(hann).collect(),
            edges: (0..=SPECTRUM_HEIGHT).map(edge).collect(),
            pending: vec![0.0; length / 2],
            passed: 0,
            columns: Vec::new(),
        }
    }

    pub(super) fn push(&mut self, frames: &[[f32; 2]]) {
        self.pending.extend(frames.iter().map(|[left, right]| left + right));
        loop {
            let start = self.columns.len() * MS_PER_COLUMN * self.rate / 1000 - self.passed;
            let Some(samples) = self.pending.get(start..start + self.window.len()) else {
                self.pending.drain(..start);
                self.passed += start;
                return;
            };
            let mut bins: Vec<Complex32> = samples
                .iter()
                .zip(&self.window)
                .map(|(sample, gain)| (sample * gain).into())
                .collect();
            self.fft.process(&mut bins);
            self.columns.push(std::array::from_fn(|pixel| {
                let (first, end) = (self.edges[pixel], self.edges[pixel + 1]);
                let power: f32 =
                    bins[first..end.max(first + 1)].iter().map(Complex32::norm_sqr).sum();
                (10.0 * power.log10()) as i8
            }));
        }
    }
}

pub(super) fn write(
    path: &Path,
    spectrogram: &Spectrogram,
    analysis: &Analysis,
    chart: &Chart,
) -> anyhow::Result<()> {
    let canvas = draw(spectrogram, analysis, chart);
    let (width, height) = (WIDTH as u32, (canvas.0.len() / WIDTH) as u32);
    let mut encoder = png::Encoder::new(BufWriter::new(File::create(path)?), width, height);
    encoder.set_color(png::ColorType::Rgb);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(canvas.0.as_flattened())?;
    Ok(writer.finish()?)
}

fn draw(spectrogram: &Spectrogram, analysis: &Analysis, chart: &Chart) -> Canvas {
    let end = column(analysis.duration);
    let mut canvas = Canvas(vec![[8, 6, 18]; (end / WIDTH + 1) * ROW_HEIGHT * WIDTH]);
    let loudest = spectrogram.columns.as_flattened().iter().copied().max().unwrap_or(0);
    for (at, levels) in spectrogram.columns.iter().enumerate() {
        for (pixel, &level) in levels.iter().rev().enumerate() {
            let heat = (1.0 + (f32::from(level) - f32::from(loudest)) / DECIBELS).max(0.0);
            let colour = [heat * 1.4, heat * heat * heat, heat * (1.6 - 1.2 * heat)];
            let colour = colour.map(|part| (255.0 * part) as u8);
            canvas.fill(at..at + 1, SECTION_HEIGHT + pixel, 1, colour);
        }
    }
    for (index, section) in analysis.sections.iter().enumerate() {
        let next = analysis.sections.get(index + 1).map_or(end, |next| column(next.start));
        let colour = LABELS[usize::from(section.label) % LABELS.len()];
        canvas.fill(column(section.start) + 6..next, 0, SECTION_HEIGHT - 1, colour);
    }
    canvas.fill(0..end, LANES_TOP + 4 * LANE_HEIGHT, 1, [40, 40, 60]);
    for beat in &analysis.beats {
        let (at, bottom) = (column(beat.time), LANES_TOP + Lane::COUNT * LANE_HEIGHT);
        let (top, grey) = if beat.in_bar == 0 { (SECTION_HEIGHT, 130) } else { (LANES_TOP, 45) };
        canvas.fill(at..at + 1, top, bottom - top, [grey; 3]);
    }
    for onset in &analysis.onsets {
        let (at, height) = (column(onset.time), 1 + usize::from(onset.strength.min(1000)) / 100);
        let colour = if onset.pitch.is_some() { [120, 255, 140] } else { [200; 3] };
        canvas.fill(at..at + 2, LANES_TOP - height, height, colour);
    }
    for note in chart.notes() {
        let (at, top) = (column(note.time), lane_top(note.lane));
        let colour = HANDS[usize::from(note.lane.hand(chart.lanes()) == Hand::Right)];
        let faint = colour.map(|part| part / 3 * 2);
        canvas.fill(at..column(note.end()), top + 2, LANE_HEIGHT - 4, faint);
        canvas.fill(at.saturating_sub(2)..at + 4, top, LANE_HEIGHT - 1, colour);
    }
    canvas
}

fn column(time: Millis) -> usize {
    time.0.max(0) as usize / MS_PER_COLUMN
}

fn lane_top(lane: Lane) -> usize {
    LANES_TOP + (Lane::COUNT - 1 - lane.index()) * LANE_HEIGHT
}

struct Canvas(Vec<Colour>);

impl Canvas {
    /// Fills a box that is placed in one endless row, wrapping it and cutting it off at the end.
    fn fill(&mut self, columns: std::ops::Range<usize>, top: usize, height: usize, colour: Colour) {
        for at in columns {
            for line in top..top + height {
                let index = (at / WIDTH * ROW_HEIGHT + line) * WIDTH + at % WIDTH;
                if let Some(pixel) = self.0.get_mut(index) {
                    *pixel = colour;
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use pulsegrid_shared::rhythm::Note;
    use pulsegrid_shared::{Difficulty, Seed, SongId, SoundHash};

    use super::*;

    #[test]
    fn a_note_is_drawn_under_its_sound_in_a_later_row() {
        let mut spectrogram = Spectrogram::new(8000);
        let mut frames = vec![[0.0; 2]; 26 * 8000];
        frames[25 * 8000] = [1.0; 2];
        frames.chunks(777).for_each(|block| spectrogram.push(block));
        let (beats, onsets, sections) = Default::default();
        let analysis = Analysis {
            duration: Millis(26_000),
            is_cut_short: false,
            milli_bpm: 0,
            beats,
            onsets,
            sections,
        };
        let note = Note { time: Millis(25_000), lane: Lane::ALL[6], hold: Millis::ZERO };
        let song = SongId::File(SoundHash([0; 32]));
        let chart =
            Chart::generated(song, Default::default(), Difficulty::ALL[0], Seed(0), vec![note])
                .unwrap();

        let canvas = draw(&spectrogram, &analysis, &chart);
        let pixel = |at: usize, line: usize| canvas.0[(ROW_HEIGHT + line) * WIDTH + at];
        assert_eq!(pixel(500, lane_top(note.lane)), HANDS[1]);
        assert_eq!(pixel(500, SECTION_HEIGHT + 20)[0], 255);
        assert_eq!(pixel(490, SECTION_HEIGHT + 20), [0; 3]);
    }
}
