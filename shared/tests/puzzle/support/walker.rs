//! Players who do not think, written with none of the crate's own graph code.

use pulsegrid_shared::puzzle::Board;
use rand_core::Rng;
use rand_pcg::Pcg32;

type Step = [usize; 2];

/// Both start each stroke at an odd node, obey the arrows, and cross a bridge only when they must.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Walker {
    Random,
    /// It also starts at the source, never at the target, and takes no step that it can see leaves
    /// it stuck at a node that still has edges.
    Wary,
}

struct Walk {
    left: Vec<Step>,
    arrows: Vec<Step>,
}

impl Walk {
    fn degree(&self, node: usize) -> usize {
        self.left.iter().filter(|edge| edge.contains(&node)).count()
    }

    fn steps_from(&self, node: usize) -> Vec<Step> {
        let edges = self.left.iter().filter(|edge| edge.contains(&node));
        let steps = edges.map(|[one, other]| [node, one + other - node]);
        steps.filter(|&[from, to]| !self.arrows.contains(&[to, from])).collect()
    }

    fn after(&self, [from, to]: Step) -> Self {
        let left = self.left.iter().filter(|edge| !(edge.contains(&from) && edge.contains(&to)));
        Self { left: left.copied().collect(), arrows: self.arrows.clone() }
    }

    fn is_bridge(&self, [from, to]: Step) -> bool {
        let (after, mut reached) = (self.after([from, to]), vec![from]);
        while let Some(edge) =
            after.left.iter().find(|[a, b]| reached.contains(a) != reached.contains(b))
        {
            reached.extend(edge);
        }
        !reached.contains(&to)
    }

    fn gets_stuck(&self, step: Step) -> bool {
        let after = self.after(step);
        after.degree(step[1]) > 0 && after.steps_from(step[1]).is_empty()
    }
}

/// Keeps the wanted ones, unless there are none.
fn prefer<T>(choices: &mut Vec<T>, is_wanted: impl Fn(&T) -> bool) {
    if choices.iter().any(&is_wanted) {
        choices.retain(is_wanted);
    }
}

impl Walker {
    /// The strokes with which it draws a board, each as its nodes.
    pub(crate) fn strokes(self, board: &Board, seed: u64) -> Vec<Vec<u8>> {
        let mut rng = Pcg32::new(seed, 19);
        let mut below = |count: usize| rng.next_u32() as usize % count;
        let mut walk = Walk {
            left: board.edges().iter().map(|edge| edge.0.map(|node| node.index())).collect(),
            arrows: board.arrows().iter().map(|arrow| arrow.0.map(|node| node.index())).collect(),
        };
        let mut strokes = Vec::new();
        while !walk.left.is_empty() {
            let nodes = 0..board.nodes().len();
            let mut starts: Vec<_> =
                nodes.filter(|&node| !walk.steps_from(node).is_empty()).collect();
            prefer(&mut starts, |&node| walk.degree(node) % 2 == 1);
            if self == Self::Wary {
                prefer(&mut starts, |&node| strokes.is_empty() && node == board.source().index());
                prefer(&mut starts, |&node| node != board.target().index());
            }
            let mut at = starts[below(starts.len())];
            let mut stroke = vec![at as u8];
            while let mut steps = walk.steps_from(at)
                && !steps.is_empty()
            {
                prefer(&mut steps, |&step| !walk.is_bridge(step));
                prefer(&mut steps, |&step| self == Self::Random || !walk.gets_stuck(step));
                let step = steps[below(steps.len())];
                (walk, at) = (walk.after(step), step[1]);
                stroke.push(at as u8);
            }
            strokes.push(stroke);
        }
        strokes
    }

    pub(crate) fn makes_par(self, board: &Board, seed: u64) -> bool {
        self.strokes(board, seed).len() as u32 == board.par()
    }
}
