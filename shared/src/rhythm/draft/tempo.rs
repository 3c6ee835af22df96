//! A draft's tempos, which say where its beats and bars fall.

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use crate::Millis;
use crate::audio::Beat;
use crate::rhythm::chart::{LATEST_NOTE, MAX_BEATS};

/// A position counts beats through all the tempos, in this many parts of a beat.
pub(in crate::rhythm) const BEAT: i64 = 48_000;
/// Every line that a note can snap to is on a 48th of a beat.
const FINEST_LINE: i64 = BEAT / 48;
const NANOS_PER_MILLI: i64 = 1_000_000;
/// A beat's nanoseconds, times its thousandths of a beat per minute.
const NANOS_BY_MILLI_BPM: i64 = 60_000_000_000_000;
/// From 1,000 beats a minute down to 10.
const BEAT_NANOS: RangeInclusive<i64> = 60 * NANOS_PER_MILLI..=6000 * NANOS_PER_MILLI;
/// Rounding to whole milliseconds leaves a beat or a note this far from its line.
const ROUNDING: Millis = Millis(1);
/// A line that comes this soon before a change of tempo is the line of that change.
const AT_CHANGE: Millis = Millis(3);

/// A tempo, which lasts until the next one starts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Tempo {
    /// There is a beat at this time.
    #[serde(rename = "start_ms")]
    pub start: Millis,
    pub beat_nanos: i64,
    pub beats_in_bar: u8,
    /// The place of its first beat in the bar: 0 is the downbeat.
    pub first_in_bar: u8,
}

/// Tempos that are out of order or out of range.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("a tempo is 10 to 1,000 BPM with 1 to 16 beats a bar, and starts after the one before it")]
pub struct InvalidTempo;

impl Tempo {
    pub const BEATS_IN_BAR: RangeInclusive<u8> = 1..=16;
    /// For a song in which no beat was found.
    const DEFAULT: Self = Self {
        start: Millis::ZERO,
        beat_nanos: 500 * NANOS_PER_MILLI,
        beats_in_bar: 4,
        first_in_bar: 0,
    };

    /// In thousandths of a beat per minute.
    pub fn milli_bpm(self) -> u32 {
        divide_rounding(NANOS_BY_MILLI_BPM, self.beat_nanos) as u32
    }

    pub fn with_milli_bpm(self, milli_bpm: u32) -> Self {
        Self { beat_nanos: divide_rounding(NANOS_BY_MILLI_BPM, milli_bpm.max(1).into()), ..self }
    }

    fn is_valid(&self) -> bool {
        self.start.abs() <= LATEST_NOTE
            && BEAT_NANOS.contains(&self.beat_nanos)
            && Self::BEATS_IN_BAR.contains(&self.beats_in_bar)
            && self.first_in_bar < self.beats_in_bar
    }

    /// The position of a time, counted from this tempo's start.
    fn position(&self, time: Millis) -> i64 {
        let nanos = i64::from((time - self.start).0) * NANOS_PER_MILLI;
        divide_rounding(nanos.saturating_mul(BEAT), self.beat_nanos)
    }
}

/// One or more tempos in time order. The first also holds before its start.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "Vec<Tempo>", into = "Vec<Tempo>")]
pub struct TempoMap {
    tempos: Vec<Tempo>,
    /// The position of each one's start. It is a whole beat, even if that cuts the last one short.
    starts: Vec<i64>,
}

impl TryFrom<Vec<Tempo>> for TempoMap {
    type Error = InvalidTempo;

    fn try_from(tempos: Vec<Tempo>) -> Result<Self, InvalidTempo> {
        let are_valid = (1..=MAX_BEATS).contains(&tempos.len())
            && tempos.iter().all(Tempo::is_valid)
            && tempos.is_sorted_by(|earlier, later| earlier.start < later.start);
        if !are_valid {
            return Err(InvalidTempo);
        }
        let mut starts = vec![0];
        for pair in tempos.windows(2) {
            let beats = pair[0].position(pair[1].start - AT_CHANGE).max(0) / BEAT + 1;
            starts.push(starts[starts.len() - 1] + beats * BEAT);
        }
        Ok(Self { tempos, starts })
    }
}

impl From<TempoMap> for Vec<Tempo> {
    fn from(map: TempoMap) -> Self {
        map.tempos
    }
}

impl TempoMap {
    /// As few tempos as put a beat within a millisecond of each of these.
    pub fn of_beats(beats: &[Beat]) -> Self {
        let (mut tempos, mut rest) = (Vec::new(), &beats[..beats.len().min(MAX_BEATS)]);
        while rest.len() > 1 {
            let (tempo, covered) = steady_start(rest);
            tempos.push(tempo);
            rest = &rest[covered..];
        }
        tempos.try_into().unwrap_or_else(|_| Self { tempos: vec![Tempo::DEFAULT], starts: vec![0] })
    }

    pub fn tempos(&self) -> &[Tempo] {
        &self.tempos
    }

    /// The index of the tempo that holds at a time.
    pub fn index_at(&self, time: Millis) -> usize {
        self.tempos.partition_point(|tempo| tempo.start <= time).saturating_sub(1)
    }

    /// The tempo that holds for most of the time up to `end`.
    pub fn prevailing(&self, end: Millis) -> Tempo {
        let ends = self.tempos[1..].iter().map(|next| next.start.min(end)).chain([end]);
        let longest = self.tempos.iter().zip(ends).max_by_key(|(tempo, end)| *end - tempo.start);
        longest.map_or(Tempo::DEFAULT, |(tempo, _)| *tempo)
    }

    /// The position of a time. A time within a millisecond of a grid line counts as on the line.
    pub(in crate::rhythm) fn position(&self, time: Millis) -> i64 {
        let index = self.index_at(time);
        let exact = self.starts[index] + self.tempos[index].position(time);
        let line = divide_rounding(exact, FINEST_LINE) * FINEST_LINE;
        if (self.time(line) - time).abs() <= ROUNDING { line } else { exact }
    }

    pub(in crate::rhythm) fn time(&self, position: i64) -> Millis {
        let index = self.index_of(position);
        let tempo = &self.tempos[index];
        let length = (position - self.starts[index]).saturating_mul(tempo.beat_nanos);
        let length = divide_rounding(length, BEAT * NANOS_PER_MILLI);
        let time = tempo.start + Millis(length as i32);
        match self.tempos.get(index + 1) {
            Some(next) if time > tempo.start && time > next.start - AT_CHANGE => next.start,
            _ => time,
        }
    }

    fn index_of(&self, position: i64) -> usize {
        self.starts.partition_point(|&start| start <= position).saturating_sub(1)
    }

    /// The place in its bar of the beat that a position is in.
    pub(in crate::rhythm) fn in_bar(&self, position: i64) -> u8 {
        let index = self.index_of(position);
        let (tempo, beats) = (self.tempos[index], (position - self.starts[index]).div_euclid(BEAT));
        (beats + i64::from(tempo.first_in_bar)).rem_euclid(tempo.beats_in_bar.into()) as u8
    }

    /// The lines that cut each beat into `parts`, within a span. Each comes with the beat's place in
    /// its bar if it is on a beat.
    pub fn lines(
        &self,
        span: RangeInclusive<Millis>,
        parts: u8,
    ) -> impl Iterator<Item = (Millis, Option<u8>)> {
        let (step, (from, to)) = (BEAT / i64::from(parts.max(1)), span.into_inner());
        let positions = (self.position(from).div_euclid(step)..).map(move |line| line * step);
        // Lines that a change of tempo has cut off fall on the change.
        let kept = positions.filter(move |&at| self.time(at) < self.time(at + step));
        let lines = kept.map(|at| (self.time(at), (at % BEAT == 0).then(|| self.in_bar(at))));
        lines.skip_while(move |line| line.0 < from).take_while(move |line| line.0 <= to)
    }

    pub fn beats(&self, span: RangeInclusive<Millis>) -> impl Iterator<Item = Beat> {
        self.lines(span, 1).filter_map(|(time, in_bar)| Some(Beat { time, in_bar: in_bar? }))
    }
}

/// The tempo of the first of two or more beats, and the index of the beat where another must start.
fn steady_start(beats: &[Beat]) -> (Tempo, usize) {
    let first = beats[0];
    // The bar ends at the first downbeat after this beat.
    let bar = beats.windows(2).take(32).find(|pair| pair[1].in_bar == 0);
    let beats_in_bar = bar.map_or(4, |pair| pair[0].in_bar.saturating_add(1));
    let beats_in_bar = beats_in_bar.min(*Tempo::BEATS_IN_BAR.end());
    let first_in_bar = first.in_bar % beats_in_bar;
    let (mut shortest, mut longest, mut covered) = (i64::MIN, i64::MAX, 1);
    for (beat, count) in beats[1..].iter().zip(1..) {
        let length = |error: i32| i64::from((beat.time - first.time).0 + error) * NANOS_PER_MILLI;
        let bounds = (length(-ROUNDING.0) / count, length(ROUNDING.0) / count);
        if bounds.0 > longest || bounds.1 < shortest {
            break;
        }
        (shortest, longest, covered) = (shortest.max(bounds.0), longest.min(bounds.1), count);
        if i64::from(beat.in_bar) != (i64::from(first_in_bar) + count) % i64::from(beats_in_bar) {
            break;
        }
    }
    let beat_nanos = shortest.midpoint(longest).clamp(*BEAT_NANOS.start(), *BEAT_NANOS.end());
    let middle = Tempo { start: first.time, beat_nanos, beats_in_bar, first_in_bar };
    // Music is made at round tempos, so the roundest that fits is taken.
    let rounded = [1000, 100, 10].map(|unit| {
        middle.with_milli_bpm((divide_rounding(middle.milli_bpm().into(), unit) * unit) as u32)
    });
    let fitting = rounded.into_iter().find(|it| (shortest..=longest).contains(&it.beat_nanos));
    (fitting.unwrap_or(middle), covered as usize)
}

/// `divisor` is positive. Halves round up.
fn divide_rounding(value: i64, divisor: i64) -> i64 {
    value.saturating_add(divisor / 2).div_euclid(divisor)
}
