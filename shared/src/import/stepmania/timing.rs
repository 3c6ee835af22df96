//! When each beat of a StepMania chart comes, through tempo changes, stops, delays and warps.

use super::tags::Tags;
use crate::import::beats::{self, BeatRun, Tempo};

/// StepMania counts in rows, of which a beat has this many.
pub(super) const ROWS_PER_BEAT: f64 = 48.0;
/// A note that is this much before a time already reached was not moved there by rounding.
const ROUNDING_MS: f64 = 0.01;

/// A chart with any of these has a timing of its own, and none of its song's.
pub(super) const TAGS: [&str; 7] =
    ["BPMS", "STOPS", "DELAYS", "WARPS", "FAKES", "SPEEDS", "SCROLLS"];

/// What can happen on a row, in the order that it does. The row's notes come after the delay.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Change {
    Tempo,
    Delay,
    Stop,
    Warp,
    WarpEnd,
    Fake,
}

/// A row on which something changes, and what holds from there to the next. Times are in milliseconds.
#[derive(Clone, Copy, Default)]
struct Point {
    row: f64,
    /// When the row's own notes come, and when the chart moves on.
    arrival: f64,
    departure: f64,
    /// The latest time before each of those. A negative tempo or stop goes back behind it.
    reached: [f64; 2],
    /// Zero inside a warp.
    beat_length: f64,
    has_pause: bool,
    is_warped: bool,
    fake_until: f64,
}

/// The timing of a song or of one chart.
pub(super) struct Timing {
    /// The first is at or before row zero.
    points: Vec<Point>,
    pub(super) has_scroll_effects: bool,
}

/// Each `beat=value` of a tag, with the beat as a row. Further values are passed over.
fn pairs(tags: &Tags, name: &str) -> Result<Vec<(f64, f64)>, String> {
    let pair = |text: &str| {
        let number = |part: &str| part.trim().parse::<f64>().ok().filter(|it| it.is_finite());
        let mut numbers = text.split('=').map(number);
        let pair = numbers.next().flatten().zip(numbers.next().flatten());
        let shown: String = text.trim().chars().take(24).collect();
        let (beat, value) =
            pair.ok_or_else(|| format!("#{name} has {shown:?}, not beat=number"))?;
        Ok(((beat * ROWS_PER_BEAT).round(), value))
    };
    tags.get(name).split(',').filter(|text| !text.trim().is_empty()).map(pair).collect()
}

impl Timing {
    /// `song` supplies the offset and the tempos, if `own` has none.
    pub(super) fn new(own: &Tags, song: &Tags) -> Result<Self, String> {
        let holder = |name: &str| if own.get(name).is_empty() { song } else { own };
        let offset = match holder("OFFSET").get("OFFSET") {
            "" => 0.0,
            text => text.parse::<f64>().map_err(|_| "#OFFSET is not a number of seconds")?,
        };
        let mut tempos = pairs(holder("BPMS"), "BPMS")?;
        tempos.retain(|&(_, bpm)| bpm != 0.0);
        let earliest = tempos.iter().min_by(|one, other| one.0.total_cmp(&other.0));
        let &(_, first_bpm) = earliest.ok_or("#BPMS gives no tempo")?;

        let mut changes = vec![(0.0, Change::Delay, 0.0)];
        changes.extend(tempos.iter().map(|&(row, bpm)| (row.max(0.0), Change::Tempo, bpm)));
        for (name, change) in [
            ("DELAYS", Change::Delay),
            ("STOPS", Change::Stop),
            ("FREEZES", Change::Stop),
            ("WARPS", Change::Warp),
            ("FAKES", Change::Fake),
        ] {
            for (row, value) in pairs(own, name)? {
                let (row, end) = (row.max(0.0), row + (value * ROWS_PER_BEAT).round());
                match change {
                    Change::Warp if end <= row => {}
                    Change::Warp => {
                        changes.extend([(row, change, end), (end, Change::WarpEnd, 0.0)])
                    }
                    Change::Fake => changes.push((row, change, end)),
                    _ => changes.push((row, change, 1000.0 * value)),
                }
            }
        }
        changes.sort_by(|one, other| one.0.total_cmp(&other.0).then(one.1.cmp(&other.1)));

        // Effects are left out, so a slip in one costs nothing.
        let is_uneven = |name| pairs(own, name).is_ok_and(|all| all.iter().any(|it| it.1 != 1.0));
        let has_scroll_effects = is_uneven("SCROLLS") || is_uneven("SPEEDS");
        Ok(Self { points: points(&changes, -1000.0 * offset, first_bpm), has_scroll_effects })
    }

    fn point(&self, row: f64) -> &Point {
        &self.points[self.points.partition_point(|point| point.row <= row).saturating_sub(1)]
    }

    /// When a row comes, and whether its notes are played: those in a warp or a fake stretch are not.
    pub(super) fn time(&self, row: f64) -> (f64, bool) {
        let point = self.point(row);
        let (time, reached, is_warped) = if row == point.row {
            (point.arrival, point.reached[0], point.is_warped && !point.has_pause)
        } else {
            let since = (row - point.row) / ROWS_PER_BEAT * point.beat_length;
            (point.departure + since, point.reached[1], point.is_warped)
        };
        let is_skipped = is_warped || time < reached - ROUNDING_MS || row < point.fake_until;
        (time.max(reached), !is_skipped)
    }

    pub(super) fn beats(&self) -> Vec<BeatRun> {
        let tempos = self.points.iter().flat_map(|point| {
            let tempo = |start, rows_on: f64, beat_length| {
                let start_beat = (point.row + rows_on) / ROWS_PER_BEAT;
                Tempo { start, start_beat, beat_length, beats_in_bar: 4 }
            };
            let (stop, length) = (point.departure - point.arrival, point.beat_length);
            // A beat that has a stop is heard as the stop begins, and lasts until the row after.
            let is_on_beat = point.row % ROWS_PER_BEAT == 0.0;
            let pause = tempo(point.arrival, 0.0, if is_on_beat { stop + length } else { 0.0 });
            let onward = tempo(point.departure + length / ROWS_PER_BEAT, 1.0, length);
            if stop > 0.0 { vec![pause, onward] } else { vec![tempo(point.departure, 0.0, length)] }
        });
        beats::runs(&tempos.collect::<Vec<_>>())
    }
}

/// `changes` are in order, and start on row zero, which comes at `start`.
fn points(changes: &[(f64, Change, f64)], start: f64, first_bpm: f64) -> Vec<Point> {
    let (mut bpm, mut warp_until) = (first_bpm, 0.0_f64);
    let mut last = Point { departure: start, reached: [start; 2], ..Point::default() };
    let on_row = |changes: &[(f64, Change, f64)]| {
        let row = changes[0].0;
        let due = last.departure + (row - last.row) / ROWS_PER_BEAT * last.beat_length;
        let (mut delay, mut stop, mut fake_until) = (0.0, 0.0, last.fake_until);
        for &(_, change, value) in changes {
            match change {
                Change::Tempo => bpm = value,
                Change::Delay => delay += value,
                Change::Stop => stop += value,
                Change::Warp => warp_until = warp_until.max(value),
                Change::WarpEnd => {}
                Change::Fake => fake_until = fake_until.max(value),
            }
        }
        let (arrival, is_warped) = (due + delay, row < warp_until);
        let reached = last.reached[1].max(due);
        last = Point {
            row,
            arrival,
            departure: arrival + stop,
            reached: [reached, reached.max(arrival).max(arrival + stop)],
            beat_length: if is_warped { 0.0 } else { 60_000.0 / bpm },
            has_pause: delay > 0.0 || stop > 0.0,
            // The row on which time turns back is the first of the warp that this makes.
            is_warped: is_warped || bpm < 0.0,
            fake_until,
        };
        last
    };
    changes.chunk_by(|one, next| one.0 == next.0).map(on_row).collect()
}
