//! A song's form: which passages it has, and for how many bars.

use std::ops::RangeInclusive;

use super::sheet::{BAR, BEAT, Tempo};
use crate::Millis;
use crate::rng::Rng;
use Role::{Break, Build, Drop, Intro, Outro, Peak, Verse};

/// What a passage is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Role {
    Intro,
    Verse,
    Build,
    Drop,
    /// The drop again, with an ornamented and harmonised hook.
    Peak,
    Break,
    Outro,
}

/// The least time that the last chord gets to ring in a track of a given length.
const SHORTEST_ENDING: Millis = Millis(900);
/// How long the last chord of a full form rings: until the reverb has gone.
const FULL_ENDING: Millis = Millis(3500);
/// A full form is the longest plan within a length drawn from here, in seconds. Plans are under
/// 23 s apart, which keeps every song between 90 and 180 s.
const FULL_SECONDS: RangeInclusive<i32> = 118..=160;

type Plan = &'static [(Role, i32)];

/// Forms by rising length, at most eight bars apart. Short ones open with a beat.
#[rustfmt::skip]
const PLANS: [Plan; 15] = [
    &[],
    &[(Drop, 8)],
    &[(Build, 2), (Drop, 8)],
    &[(Verse, 4), (Build, 2), (Drop, 8)],
    &[(Verse, 4), (Build, 2), (Drop, 8), (Peak, 4)],
    &[(Verse, 4), (Build, 2), (Drop, 8), (Break, 2), (Peak, 8)],
    &[(Verse, 4), (Build, 2), (Drop, 8), (Break, 4), (Build, 2), (Peak, 8), (Outro, 2)],
    &[(Intro, 4), (Verse, 4), (Build, 2), (Drop, 8), (Break, 4), (Build, 2), (Peak, 8), (Outro, 4)],
    &[(Intro, 4), (Verse, 8), (Build, 4), (Drop, 8), (Break, 4), (Build, 4), (Peak, 8), (Outro, 4)],
    &[(Intro, 4), (Verse, 8), (Build, 4), (Drop, 8), (Break, 4), (Build, 4), (Drop, 8), (Peak, 8), (Outro, 4)],
    &[(Intro, 4), (Verse, 8), (Build, 4), (Drop, 8), (Break, 4), (Verse, 8), (Build, 4), (Drop, 8), (Peak, 8), (Outro, 4)],
    &[(Intro, 4), (Verse, 8), (Build, 4), (Drop, 8), (Peak, 8), (Break, 4), (Verse, 8), (Build, 4), (Drop, 8), (Peak, 8), (Outro, 4)],
    &[(Intro, 8), (Verse, 8), (Build, 4), (Drop, 8), (Peak, 8), (Break, 8), (Verse, 8), (Build, 4), (Drop, 8), (Peak, 8), (Outro, 4)],
    &[(Intro, 8), (Verse, 8), (Build, 4), (Drop, 8), (Peak, 8), (Break, 8), (Verse, 8), (Build, 8), (Drop, 8), (Peak, 8), (Outro, 8)],
    &[(Intro, 8), (Verse, 8), (Verse, 8), (Build, 4), (Drop, 8), (Peak, 8), (Break, 8), (Verse, 8), (Build, 8), (Drop, 8), (Peak, 8), (Outro, 8)],
];

/// Goes before the outro, as often as needed, in a track longer than any plan.
const ENCORE: Plan = &[(Break, 8), (Verse, 8), (Build, 4), (Drop, 8), (Peak, 8)];

fn length(plan: &[(Role, i32)]) -> i32 {
    plan.iter().map(|(_, bars)| bars).sum()
}

fn longest_within(bars: i32) -> Plan {
    PLANS.into_iter().rfind(|plan| length(plan) <= bars).unwrap_or_default()
}

pub(super) struct Form {
    passages: Vec<(Role, i32)>,
    pub(super) duration: Millis,
}

impl Form {
    pub(super) fn full(rng: &mut Rng, tempo: Tempo) -> Self {
        let limit = Millis::from_seconds(rng.between(FULL_SECONDS));
        let plan = longest_within(tempo.whole_bars_in(limit));
        Self { passages: plan.to_vec(), duration: tempo.time(length(plan) * BAR) + FULL_ENDING }
    }

    pub(super) fn fit(seconds: u16, tempo: Tempo) -> Self {
        let duration = Millis::from_seconds(seconds.into());
        let mut bars = tempo.whole_bars_in(duration - SHORTEST_ENDING);
        let mut encores = Vec::new();
        while bars > length(PLANS[PLANS.len() - 1]) {
            encores.extend(ENCORE);
            bars -= length(ENCORE);
        }
        let mut passages = longest_within(bars).to_vec();
        let spare = bars - length(&passages);
        let outro = passages.pop_if(|(role, _)| *role == Outro).map_or(0, |(_, bars)| bars);
        passages.append(&mut encores);
        if outro + spare > 0 {
            passages.push((if passages.is_empty() { Drop } else { Outro }, outro + spare));
        }
        Self { passages, duration }
    }

    /// The step of the closing chord, which follows the last bar.
    pub(super) fn last_step(&self) -> i32 {
        length(&self.passages) * BAR
    }

    pub(super) fn bars(&self) -> impl Iterator<Item = Bar> {
        self.passages.iter().enumerate().flat_map(|(at, &(role, of))| {
            let before = &self.passages[..at];
            let first = length(before);
            let visit = before.iter().filter(|(earlier, _)| *earlier == role).count();
            (0..of).map(move |index| Bar { step: (first + index) * BAR, role, index, of, visit })
        })
    }
}

/// One bar, and where it stands in the form.
#[derive(Clone, Copy)]
pub(super) struct Bar {
    /// Its first step, counted from the start of the song.
    pub(super) step: i32,
    pub(super) role: Role,
    /// Its place in a passage of `of` bars.
    pub(super) index: i32,
    pub(super) of: i32,
    /// How many passages of this role came before.
    pub(super) visit: usize,
}

impl Bar {
    pub(super) fn is_last(self) -> bool {
        self.index + 1 == self.of
    }

    pub(super) fn in_second_half(self) -> bool {
        self.index * 2 >= self.of
    }

    /// A value that slides from `from` to `to` over the passage, at one of this bar's steps.
    pub(super) fn sweep(self, step: i32, from: i32, to: i32) -> i32 {
        from + (to - from) * (self.index * BAR + step) / (self.of * BAR)
    }

    /// How many of its steps are played: the beat before a drop is silent.
    pub(super) fn played_steps(self) -> i32 {
        if self.role == Build && self.is_last() { BAR - BEAT } else { BAR }
    }
}
