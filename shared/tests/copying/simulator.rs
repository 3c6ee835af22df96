//! Simulated players and cheats, for the test and the benchmark of copying.

use pulsegrid_shared::Difficulty;
use pulsegrid_shared::LaneCount;
use pulsegrid_shared::copying::{self, Secret, Signature};
use pulsegrid_shared::rhythm::{self, Action};
use pulsegrid_shared::run::{Content, Course, Move, Play, Success};
use pulsegrid_shared::{ComposedId, Millis, Seed, SongId, compose};
use rand_core::Rng;
use rand_pcg::Pcg32;

pub(crate) fn chart(seconds: u16, difficulty: usize) -> Course {
    let id = ComposedId { seconds, ..ComposedId::full(Seed(1)) };
    let analysis = compose::compose(id).unwrap().analysis();
    let difficulty = Difficulty::ALL[difficulty];
    rhythm::generate(SongId::Composed(id), &analysis, LaneCount::EIGHT, difficulty, Seed(0))
        .unwrap()
        .into()
}

/// Plays one chart, as different people or as a cheat.
pub(crate) struct Simulator {
    course: Course,
    rng: Pcg32,
    /// An error that everyone makes on each note, as on one that is off the beat, in its deviations.
    common: Vec<f64>,
}

impl Simulator {
    pub(crate) fn new(course: &Course) -> Self {
        let mut simulator = Self { course: course.clone(), rng: Pcg32::new(1, 1), common: vec![] };
        simulator.common = (0..simulator.notes().len()).map(|_| simulator.normal()).collect();
        simulator
    }

    pub(crate) fn notes(&self) -> &[rhythm::Note] {
        let Content::Rhythm(chart) = self.course.content() else { panic!("not a chart") };
        chart.notes()
    }

    /// From 0 to 1.
    pub(crate) fn uniform(&mut self) -> f64 {
        (f64::from(self.rng.next_u32()) + 0.5) / (f64::from(u32::MAX) + 1.0)
    }

    fn normal(&mut self) -> f64 {
        (-2.0 * libm::log(self.uniform())).sqrt()
            * libm::cos(std::f64::consts::TAU * self.uniform())
    }

    /// A press for each note, with this much scatter of the player's own and this much in common.
    pub(crate) fn presses(&mut self, own_ms: f64, common_ms: f64) -> Vec<Move> {
        let notes = self.common.len();
        let press = |index: usize| {
            let error = own_ms * self.normal() + common_ms * self.common[index];
            let note = self.notes()[index];
            Move {
                at: note.time + Millis(error.round() as i32),
                action: Action::Down(note.lane).into(),
            }
        };
        (0..notes).map(press).collect()
    }

    /// Moves a tenth of the presses, each by `by` in either direction.
    pub(crate) fn nudge(&mut self, presses: &[Move], by: Millis) -> Vec<Move> {
        let mut order: Vec<_> = (0..presses.len()).map(|at| (self.rng.next_u32(), at)).collect();
        order.sort_unstable();
        let mut presses = presses.to_vec();
        for &(random, index) in &order[..order.len() / 10] {
            presses[index].at += if random % 2 == 0 { by } else { Millis::ZERO - by };
        }
        presses
    }

    pub(crate) fn successes(&self, mut moves: Vec<Move>) -> Vec<Success> {
        moves.sort_by_key(|next| next.at);
        Play { moves, ..Play::default() }.examine(&self.course).unwrap().successes
    }

    /// Whether a server with a new secret would find the earlier run from the later one.
    pub(crate) fn is_found(&mut self, earlier: &[Success], later: &[Success]) -> bool {
        let (id, secret) =
            (pulsegrid_shared::CourseId([0; 16]), Secret::new(&self.uniform().to_string()));
        let keys = Signature::of(earlier, id, secret).keys;
        Signature::of(later, id, secret).look_ups.iter().any(|key| keys.contains(key))
    }

    /// Whether a server would find the earlier run, and call the later one its copy.
    pub(crate) fn is_caught(&mut self, earlier: &[Success], later: &[Success]) -> bool {
        let is_copy = |shared: Vec<_>| {
            let seen = |run: usize, _| pulsegrid_shared::Timestamp(run as i64);
            copying::is_copied(&shared, [earlier.len(), later.len()], seen) == [false, true]
        };
        self.is_found(earlier, later) && copying::matches(earlier, later).is_some_and(is_copy)
    }
}
