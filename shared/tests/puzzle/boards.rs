//! Checks generated boards as they are written, in floating point, with none of the crate's own
//! geometry, formulas or graph code. `PULSEGRID_SEEDS` says how many of each level.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use super::support::walker::Walker;
use pulsegrid_shared::{Seed, puzzle};
use serde::Deserialize;

static SEEDS: LazyLock<u32> =
    LazyLock::new(|| std::env::var("PULSEGRID_SEEDS").map_or(100, |text| text.parse().unwrap()));

type Point = (f64, f64);

#[derive(Clone, Debug, Deserialize)]
struct Node {
    x: f64,
    y: f64,
    kind: String,
}

#[derive(Clone, Debug, Deserialize)]
struct Written {
    level: u64,
    time_limit_s: i64,
    par: usize,
    nodes: Vec<Node>,
    edges: Vec<[usize; 2]>,
    #[serde(default)]
    arrows: Vec<[usize; 2]>,
    #[serde(skip)]
    solution: Vec<Vec<usize>>,
}

fn generate(level: u32, seed: u32) -> puzzle::Board {
    puzzle::generate(level.try_into().unwrap(), Seed(seed))
}

fn write(board: &puzzle::Board) -> Written {
    let indices = |stroke: &Vec<puzzle::NodeId>| stroke.iter().map(|node| node.index()).collect();
    let solution = board.solution().iter().map(indices).collect();
    Written { solution, ..serde_json::from_str(&serde_json::to_string(board).unwrap()).unwrap() }
}

fn written(level: u32, seed: u32) -> Written {
    write(&generate(level, seed))
}

static BOARDS: LazyLock<Vec<Vec<puzzle::Board>>> = LazyLock::new(|| {
    // Other tests wait for these, so their cores are free.
    std::thread::scope(|scope| {
        let boards = |level| (0..*SEEDS).map(|seed| generate(level, seed)).collect();
        let levels: Vec<_> = (1..=30).map(|level| scope.spawn(move || boards(level))).collect();
        levels.into_iter().map(|level| level.join().unwrap()).collect()
    })
});

static LEVELS: LazyLock<Vec<Vec<Written>>> =
    LazyLock::new(|| BOARDS.iter().map(|boards| boards.iter().map(write).collect()).collect());

fn distance(a: Point, b: Point) -> f64 {
    (a.0 - b.0).hypot(a.1 - b.1)
}

fn distance_to_segment(point: Point, [a, b]: [Point; 2]) -> f64 {
    let (dx, dy) = (b.0 - a.0, b.1 - a.1);
    let share = (((point.0 - a.0) * dx + (point.1 - a.1) * dy) / (dx * dx + dy * dy)).clamp(0., 1.);
    distance(point, (a.0 + share * dx, a.1 + share * dy))
}

fn degrees_between(one: [Point; 2], other: [Point; 2]) -> f64 {
    let heading = |[a, b]: [Point; 2]| (b.1 - a.1).atan2(b.0 - a.0).to_degrees();
    let apart = (heading(one) - heading(other)).abs();
    apart.min(360.0 - apart)
}

fn crosses([a, b]: [Point; 2], [c, d]: [Point; 2]) -> bool {
    let side = |p: Point, q: Point, r: Point| (q.0 - p.0) * (r.1 - p.1) - (q.1 - p.1) * (r.0 - p.0);
    side(a, b, c) * side(a, b, d) < 0.0 && side(c, d, a) * side(c, d, b) < 0.0
}

fn sorted([a, b]: [usize; 2]) -> [usize; 2] {
    [a.min(b), a.max(b)]
}

impl Written {
    fn at(&self, node: usize) -> Point {
        (self.nodes[node].x, self.nodes[node].y)
    }

    fn segment(&self, edge: [usize; 2]) -> [Point; 2] {
        edge.map(|end| self.at(end))
    }

    fn of_kind(&self, kinds: &[&str]) -> Vec<usize> {
        (0..self.nodes.len()).filter(|&node| kinds.contains(&&*self.nodes[node].kind)).collect()
    }

    fn active(&self) -> Vec<usize> {
        self.of_kind(&["source", "normal", "target"])
    }

    fn neighbours(&self, node: usize) -> Vec<usize> {
        self.edges.iter().filter(|edge| edge.contains(&node)).map(|[a, b]| a + b - node).collect()
    }

    fn broken_rules(&self) -> Vec<&'static str> {
        let (level, active, all) = (self.level, self.active(), 0..self.nodes.len());
        let nodes = (5 + 7 * level / 10).min(12);
        let edges = (nodes - 1 + level / 2).min(2 * nodes) as usize;
        let distinct: BTreeSet<_> = self.edges.iter().copied().map(sorted).collect();
        let mut reached = BTreeSet::from([active[0]]);
        for _ in &active {
            reached.extend(reached.clone().into_iter().flat_map(|node| self.neighbours(node)));
        }
        let is_odd = |node: &usize| self.neighbours(*node).len() % 2 == 1;
        let one_odd = |kind| matches!(self.of_kind(&[kind])[..], [node] if is_odd(&node));
        let inside = |node: &Node| [node.x, node.y].iter().all(|at| (60.0..=940.0).contains(at));
        let apart = |a: usize| (0..a).all(|b| distance(self.at(a), self.at(b)) >= 160.0);
        let clear = |node: usize| {
            (self.edges.iter().filter(|edge| !edge.contains(&node)))
                .all(|&edge| distance_to_segment(self.at(node), self.segment(edge)) >= 50.0)
        };
        let open = |node: usize| {
            let rays: Vec<_> =
                self.neighbours(node).iter().map(|&to| self.segment([node, to])).collect();
            (0..rays.len()).all(|a| (0..a).all(|b| degrees_between(rays[a], rays[b]) >= 14.0))
        };
        let rules = [
            ("nodes", active.len() == nodes as usize),
            ("decoys", self.of_kind(&["disabled"]).len() <= if level >= 11 { 2 } else { 0 }),
            ("edges", self.edges.len() == edges && distinct.len() == edges),
            ("loops", self.edges.iter().all(|[a, b]| a != b)),
            ("seconds", self.time_limit_s == (60 - 2 * (level as i64 / 3)).max(45)),
            ("connected", reached.iter().eq(&active)),
            ("terminals", one_odd("source") && one_odd("target")),
            ("par", self.par == all.clone().filter(is_odd).count() / 2),
            (
                "arrows",
                self.arrows.is_empty() == (level < 4)
                    && self.arrows.iter().all(|&arrow| distinct.contains(&sorted(arrow))),
            ),
            ("border", self.nodes.iter().all(inside)),
            ("spacing", all.clone().all(apart)),
            ("clearance", all.clone().all(clear)),
            ("angles", all.clone().all(open)),
        ];
        rules.into_iter().filter(|&(_, holds)| !holds).map(|(rule, _)| rule).collect()
    }

    /// Whether a mirror or a turn about the active nodes' centre maps the pattern onto itself.
    fn is_symmetric(&self) -> bool {
        let active = self.active();
        let mean = |of: fn(&Node) -> f64| {
            active.iter().map(|&node| of(&self.nodes[node])).sum::<f64>() / active.len() as f64
        };
        let (cx, cy) = (mean(|node| node.x), mean(|node| node.y));
        let turn = |fold: f64| {
            let (sine, cosine) = libm::sincos(std::f64::consts::TAU / fold);
            [cosine, -sine, sine, cosine]
        };
        [[-1., 0., 0., 1.], [1., 0., 0., -1.], turn(2.), turn(3.), turn(5.)].iter().any(
            |[a, b, c, d]| {
                let image = |node: usize| {
                    let (x, y) = (self.nodes[node].x - cx, self.nodes[node].y - cy);
                    let landing = (cx + a * x + b * y, cy + c * x + d * y);
                    active.iter().copied().find(|&other| distance(self.at(other), landing) < 10.0)
                };
                self.edges.iter().all(|&[from, to]| {
                    image(from)
                        .zip(image(to))
                        .is_some_and(|ends| self.edges.contains(&sorted(ends.into())))
                })
            },
        )
    }
}

#[test]
fn every_board_meets_the_formulas_and_is_readable() {
    for board in LEVELS.iter().flatten() {
        assert_eq!(board.broken_rules(), [""; 0], "{board:?}");
    }
}

#[test]
fn levels_past_the_ladder_follow_the_same_rules() {
    for level in [31, 99, 65_536, u32::MAX] {
        for seed in (0..20).chain([u32::MAX]) {
            assert_eq!(written(level, seed).broken_rules(), [""; 0], "level {level}, seed {seed}");
        }
    }
}

#[test]
fn the_checker_catches_spoiled_boards() {
    let broken = |spoil: fn(&mut Written)| {
        let mut board = written(12, 0);
        spoil(&mut board);
        board.broken_rules()
    };
    fn move_to_first_edge(board: &mut Written, node: usize) {
        let [a, b] = board.segment(board.edges[0]);
        (board.nodes[node].x, board.nodes[node].y) = ((a.0 + b.0) / 2.0, (a.1 + b.1) / 2.0);
    }
    assert!(broken(|board| board.nodes[0].x = 59.0).contains(&"border"));
    assert!(broken(|board| board.nodes[12] = board.nodes[0].clone()).contains(&"spacing"));
    assert!(broken(|board| move_to_first_edge(board, 12)).contains(&"clearance"));
    assert!(broken(|board| board.edges.push(board.edges[0])).contains(&"angles"));
    assert!(broken(|board| board.edges.retain(|edge| !edge.contains(&5))).contains(&"connected"));
    assert_eq!(broken(|board| board.par += 1), ["par"]);
}

#[test]
fn the_solution_draws_the_pattern_in_par_along_its_arrows_starting_from_source_to_target() {
    for board in LEVELS.iter().flatten() {
        let steps = board.solution.iter().flat_map(|stroke| stroke.windows(2));
        assert!(steps.clone().all(|step| !board.arrows.contains(&[step[1], step[0]])), "{board:?}");
        let mut drawn: Vec<_> = steps.map(|step| sorted([step[0], step[1]])).collect();
        drawn.sort_unstable();
        assert_eq!((&drawn, board.solution.len()), (&board.edges, board.par), "{board:?}");
        let first = &board.solution[0];
        let kinds = [first[0], first[first.len() - 1]].map(|node| &*board.nodes[node].kind);
        assert_eq!(kinds, ["source", "target"], "{board:?}");
    }
}

/// Only the active nodes' places count: not their order, their kinds, the edges or the decoys.
#[test]
fn over_nine_boards_in_ten_differ_in_their_places_when_rounded_to_100_units() {
    for (way, round) in [("to nearest", f64::round as fn(f64) -> f64), ("down", f64::floor)] {
        let rough = |board: &Written| -> BTreeSet<_> {
            let place = |node| <[f64; 2]>::from(board.at(node)).map(|at| round(at / 100.0) as i32);
            board.active().into_iter().map(place).collect()
        };
        for boards in LEVELS.iter() {
            let distinct = boards.iter().map(rough).collect::<BTreeSet<_>>().len();
            let level = boards[0].level;
            println!("level {level}, rounded {way}: {distinct} of {} differ", *SEEDS);
            assert!(10 * distinct > 9 * boards.len(), "level {level}, rounded {way}: {distinct}");
        }
    }
}

#[test]
fn boards_fill_the_space_and_crossings_are_few_and_clear() {
    for board in LEVELS.iter().flatten() {
        for along in [|node: &Node| node.x, |node: &Node| node.y] {
            let places = || board.active().into_iter().map(|node| along(&board.nodes[node]));
            let span = places().fold(0.0, f64::max) - places().fold(1000.0, f64::min);
            assert!(span >= 655.0, "{board:?}");
        }
        let segments: Vec<_> = board.edges.iter().map(|&edge| board.segment(edge)).collect();
        let angles: Vec<_> = (0..segments.len())
            .flat_map(|a| (0..a).map(move |b| (a, b)))
            .filter(|&(a, b)| crosses(segments[a], segments[b]))
            .map(|(a, b)| degrees_between(segments[a], segments[b]))
            .collect();
        let most = match board.level {
            ..=5 => 0,
            6..=15 => 1,
            16.. => 4,
        };
        assert!(angles.len() <= most, "{board:?}");
        assert!(angles.iter().all(|angle| (49.9..=130.1).contains(angle)), "{board:?}");
    }
}

#[test]
fn each_band_of_levels_has_its_shapes() {
    for board in LEVELS.iter().flatten() {
        let degrees = || board.active().into_iter().map(|node| board.neighbours(node).len());
        let has_shape = match board.level {
            1 => board.par == 1 && degrees().all(|degree| degree <= 2),
            2..=5 => board.par <= 3,
            6..=15 => board.is_symmetric(),
            _ => board.is_symmetric() && degrees().all(|degree| degree >= 2),
        };
        assert!(has_shape && board.par <= 3, "{board:?}");
        assert_eq!(board.of_kind(&["disabled"]).is_empty(), board.level < 11, "{board:?}");
    }
}

#[test]
fn deduction_finishes_every_board_and_must_go_deeper_in_each_band_of_five_levels() {
    let mean_depth = |levels: &[Vec<puzzle::Board>]| {
        let depths =
            levels.iter().flatten().map(|board| board.complexity().expect("no guess").depth);
        f64::from(depths.sum::<u32>()) / f64::from(levels.len() as u32 * *SEEDS)
    };
    let bands: Vec<_> = BOARDS.chunks(5).map(mean_depth).collect();
    let top: Vec<_> = BOARDS[25..].chunks(1).map(mean_depth).collect();
    println!("mean depth by band {bands:.2?}, and at levels 26 to 30 {top:.2?}");
    assert!(bands.is_sorted_by(|lower, higher| lower + 0.3 < *higher));
    assert!(top[0] + 0.2 < top[4]);
}

#[test]
fn a_walker_seldom_makes_par_from_level_6() {
    for (level, boards) in (1..).zip(BOARDS.iter()) {
        let [random, wary] = [Walker::Random, Walker::Wary].map(|walker| {
            let pars = (0..).zip(boards).filter(|&(seed, board)| walker.makes_par(board, seed));
            100.0 * pars.count() as f64 / boards.len() as f64
        });
        println!(
            "level {level}: par for {random:.1}% of random walks, and {wary:.1}% of wary ones"
        );
        let allowed = match level {
            // With no arrows the walker cannot fail, which shows that it is no straw man.
            ..=3 => 100.0..=100.0,
            4..=5 => 0.0..=100.0,
            6..=15 => 0.0..=35.0,
            _ => 0.0..=15.0,
        };
        assert!(allowed.contains(&random), "level {level}");
    }
}

#[test]
fn a_daily_rises_from_a_warm_up_to_a_finale_as_deep_as_the_top_of_the_ladder() {
    for seed in (0..8).map(Seed) {
        let set = puzzle::BoardSet::daily(seed);
        let depths: Vec<_> =
            set.boards().iter().map(|board| board.complexity().unwrap().depth).collect();
        assert!(depths.is_sorted() && depths[0] == 1 && depths[4] == 5, "{depths:?}");
        assert_eq!(write(&set.boards()[4]).broken_rules(), [""; 0]);
    }
}
