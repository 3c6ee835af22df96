//! The beats and their parts: which of them each sound is on, and how far they can be trusted.

use std::collections::BTreeMap;

use crate::Millis;
use crate::audio::{Beat, Onset};

/// Ticks in a beat: eighths and sixths both fall on one.
pub(super) const TICKS: i32 = 24;
const QUARTER: i32 = TICKS / 4;

/// The beat that a song without any is given, only to cut it into phrases.
const NOMINAL_BEAT: Millis = Millis(500);

/// Beats are taken to be this far apart at least.
const SHORTEST_BEAT: Millis = Millis(100);

/// How far a sound may be from a quarter of a beat, from a third, and from a finer part.
const TOLERANCE: Millis = Millis(32);
const THIRD_TOLERANCE: Millis = Millis(20);
const FINE_TOLERANCE: Millis = Millis(10);

/// Beats to each side whose sounds say how far the grid can be trusted at a beat.
const TRUST_REACH: usize = 16;

/// The percentages of those sounds that are close to the grid by chance, and on a grid that is right.
const BY_CHANCE: i64 = 45;
const BEYOND_DOUBT: i64 = 70;

/// The trust from which sounds are moved onto the grid.
const TRUSTED: i32 = 250;

/// The most that a band is ahead of its click, or behind it.
const MOST_LAG: Millis = Millis(55);

/// Beats that differ in length by no more than their rounding are taken to be sequenced.
const STEADY: Millis = Millis(2);

/// A sound this close to its place is left where it is.
const EXACT: Millis = Millis(3);

/// A part of the beat whose sounds are usually this far off it is swung, or laid back, on purpose.
const GROOVE: Millis = Millis(10);

/// How strong a place in the bar is, strongest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Step {
    Downbeat,
    MidBar,
    Beat,
    Half,
    Third,
    Quarter,
    Fine,
    Loose,
}

/// Where a sound is on the grid. Beats are all alike here: none is a `Downbeat` or a `MidBar`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Position {
    /// From the first beat.
    pub(super) tick: i32,
    pub(super) step: Step,
    /// When the tick is, and how long after it the sound comes, apart from the lag of the whole band.
    time: Millis,
    error: Millis,
}

impl Position {
    pub(super) fn beat(self) -> usize {
        (self.tick / TICKS) as usize
    }
}

pub(super) struct Grid {
    /// From before the first sound to two bars after the last.
    pub(super) beats: Vec<Beat>,
    is_made_up: bool,
}

impl Grid {
    pub(super) fn new(beats: &[Beat], end: Millis) -> Self {
        Self { beats: covering(beats, end), is_made_up: beats.len() < 2 }
    }

    /// The last beat or half beat at or before `time`.
    pub(super) fn half_beat_before(&self, time: Millis) -> Millis {
        let (beat, length) = self.beat_at(time);
        let start = self.beats[beat].time;
        if (time - start).0 >= length / 2 { start + Millis(length / 2) } else { start }
    }

    /// The index of the beat in which `time` falls, and its length.
    pub(super) fn beat_at(&self, time: Millis) -> (usize, i32) {
        let next =
            self.beats.partition_point(|beat| beat.time <= time).clamp(1, self.beats.len() - 1);
        (next - 1, (self.beats[next].time - self.beats[next - 1].time).0)
    }

    /// The place nearest to `time` among every so many ticks.
    pub(super) fn nearest(&self, time: Millis, every: i32) -> Position {
        let (beat, length) = self.beat_at(time);
        let offset = (time - self.beats[beat].time).0;
        let tick = (2 * offset * (TICKS / every) + length) / (2 * length) * every;
        let step = match tick % TICKS {
            0 => Step::Beat,
            12 => Step::Half,
            8 | 16 => Step::Third,
            6 | 18 => Step::Quarter,
            _ => Step::Fine,
        };
        let exact = self.beats[beat].time + Millis((2 * length * tick + TICKS) / (2 * TICKS));
        Position { tick: beat as i32 * TICKS + tick, step, time: exact, error: time - exact }
    }

    /// The sounds without the lag of a band that plays a little ahead of its click, or behind it.
    fn without_lag(&self, onsets: &[Onset]) -> Vec<Millis> {
        // For each beat, the strength and the lateness of the strongest sound near it.
        let mut on_beats: Vec<Option<(u16, Millis)>> = vec![None; self.beats.len()];
        for onset in onsets {
            let place = self.nearest(onset.time, TICKS);
            if place.error.abs() <= MOST_LAG.min(Millis(self.beat_at(onset.time).1 / 6)) {
                let strongest = &mut on_beats[place.beat()];
                *strongest = (*strongest).max(Some((onset.strength, place.error)));
            }
        }
        let lag = |beat: usize| {
            let near = on_beats[beat.saturating_sub(2)..].iter().take(6).flatten();
            let mut lags: Vec<Millis> = near.map(|sound| sound.1).collect();
            lags.sort_unstable();
            if lags.len() >= 4 && self.is_steady(beat) {
                lags[lags.len() / 2]
            } else {
                Millis::ZERO
            }
        };
        let lags: Vec<Millis> = (0..self.beats.len()).map(lag).collect();
        let in_time = |onset: &Onset| onset.time - lags[self.beat_at(onset.time).0];
        onsets.iter().map(|onset| in_time(onset).max(Millis::ZERO)).collect()
    }

    /// Each sound's place. A triplet or a finer part is accepted only with another of its kind
    /// within a beat: alone, it is more likely a quarter that was played or heard loosely.
    pub(super) fn places(&self, onsets: &[Onset]) -> Vec<Position> {
        let times = self.without_lag(onsets);
        let unusual = |&time: &Millis| {
            let [quarter, sixth, eighth] = [QUARTER, 4, 3].map(|every| self.nearest(time, every));
            let place = if sixth.error.abs() <= eighth.error.abs() { sixth } else { eighth };
            let most = if place.step == Step::Third { THIRD_TOLERANCE } else { FINE_TOLERANCE };
            (place.error.abs() <= most && place.error.abs() < quarter.error.abs()).then_some(place)
        };
        let unusual: Vec<Option<Position>> = times.iter().map(unusual).collect();
        let mut ticks: Vec<i32> = unusual.iter().flatten().map(|place| place.tick).collect();
        ticks.sort_unstable();
        let has_partner = |place: &Position| {
            let from = &ticks[ticks.partition_point(|&tick| tick < place.tick - TICKS)..];
            let mut near = from.iter().take_while(|&&tick| tick <= place.tick + TICKS);
            near.any(|&tick| tick != place.tick && tick % 2 == place.tick % 2)
        };
        let place = |(&time, unusual): (&Millis, &Option<Position>)| {
            let quarter = self.nearest(time, QUARTER);
            match unusual.filter(has_partner) {
                Some(place) => place,
                None if quarter.error.abs() <= TOLERANCE => quarter,
                None => Position { step: Step::Loose, ..self.nearest(time, 1) },
            }
        };
        times.iter().zip(&unusual).map(place).collect()
    }

    /// For each beat, how far the sounds around it keep to the grid: from 0 (no more than by
    /// chance) to 1000.
    pub(super) fn trust(&self, onsets: &[Onset], places: &[Position]) -> Vec<i32> {
        // For each beat, the strength of its sounds that are close to the grid, and of them all.
        let mut strengths = vec![(0, 0); self.beats.len()];
        for (onset, place) in onsets.iter().zip(places).filter(|_| !self.is_made_up) {
            let reach = Millis((self.beat_at(onset.time).1 / TICKS).min(20));
            let is_close = place.step <= Step::Quarter && place.error.abs() <= reach;
            let (close, all) = &mut strengths[place.beat()];
            *all += i64::from(onset.strength);
            *close += i64::from(onset.strength) * i64::from(is_close);
        }
        let of_beat = |beat: usize| {
            let near = strengths.iter().take(beat + TRUST_REACH + 1);
            let near = near.skip(beat.saturating_sub(TRUST_REACH));
            let (close, all) = near.fold((0, 1), |sums, one| (sums.0 + one.0, sums.1 + one.1));
            let excess = 100 * close / all - BY_CHANCE;
            (1000 * excess / (BEYOND_DOUBT - BY_CHANCE)).clamp(0, 1000) as i32
        };
        (0..self.beats.len()).map(of_beat).collect()
    }

    /// Moves each sound onto its place, where the grid is steady and trusted. `parts` gives each
    /// sound's part of the song, within which the groove is taken to stay the same.
    pub(super) fn snap(
        &self,
        onsets: &mut [Onset],
        places: &[Position],
        trust: &[i32],
        parts: &[usize],
    ) {
        let mut errors: BTreeMap<(usize, i32), Vec<Millis>> = BTreeMap::new();
        for (place, &part) in places.iter().zip(parts) {
            errors.entry((part, place.tick % TICKS)).or_default().push(place.error);
        }
        errors.values_mut().for_each(|errors| errors.sort_unstable());
        for ((onset, place), &part) in onsets.iter_mut().zip(places).zip(parts) {
            let usual = &errors[&(part, place.tick % TICKS)];
            // Three quarters of them must be off to the same side.
            let (low, high) = (usual[usual.len() / 4], usual[3 * usual.len() / 4]);
            let is_groove = usual.len() >= 4 && (low >= GROOVE || Millis::ZERO - high >= GROOVE);
            let exact = place.time + if is_groove { usual[usual.len() / 2] } else { Millis::ZERO };
            let is_held = trust[place.beat()] >= TRUSTED && self.is_steady(place.beat());
            if is_held && place.step != Step::Loose && (onset.time - exact).abs() > EXACT {
                onset.time = exact.max(Millis::ZERO);
            }
        }
    }

    fn is_steady(&self, beat: usize) -> bool {
        let near = &self.beats[beat.saturating_sub(4)..(beat + 5).min(self.beats.len())];
        let lengths = || near.windows(2).map(|pair| pair[1].time - pair[0].time);
        lengths().max().zip(lengths().min()).is_some_and(|(most, least)| most - least <= STEADY)
    }
}

/// The beats, carried on at their first and last tempo so that every time up to `end` is in one.
fn covering(beats: &[Beat], end: Millis) -> Vec<Beat> {
    let mut known: Vec<Beat> = Vec::new();
    for &beat in beats.iter().filter(|beat| (Millis::ZERO..=end).contains(&beat.time)) {
        if known.last().is_none_or(|last| beat.time - last.time >= SHORTEST_BEAT) {
            known.push(beat);
        }
    }
    if known.len() < 2 {
        known =
            vec![Beat { time: Millis::ZERO, in_bar: 0 }, Beat { time: NOMINAL_BEAT, in_bar: 1 }];
    }
    let bar = Beat::usual_bar(&known);
    let onwards = |edge: Beat, inner: Beat, places: u8| {
        let next = move |beat: &Beat| {
            let in_bar = (beat.in_bar % bar + places) % bar;
            Some(Beat { time: beat.time + (edge.time - inner.time), in_bar })
        };
        std::iter::successors(Some(edge), next)
    };
    let before = onwards(known[0], known[1], bar - 1);
    let count = before.clone().take_while(|beat| beat.time > Millis::ZERO).count();
    let mut all: Vec<Beat> = before.skip(1).take(count).collect();
    all.reverse();
    all.extend(&known);
    // Two bars more, so that the last bar of the song is whole.
    let after = onwards(known[known.len() - 1], known[known.len() - 2], 1);
    let count = after.clone().take_while(|beat| beat.time <= end).count() + 8;
    all.extend(after.skip(1).take(count));
    all
}
