//! `pulsegrid puzzle`

use clap::Args;
use pulsegrid_shared::Seed;
use pulsegrid_shared::puzzle::{self, Arrow, Board, Level, NodeId};
use serde::Serialize;

use crate::cli::{Common, output, usage_error};

#[derive(Args)]
pub(super) struct PuzzleArgs {
    /// From 1 up
    #[arg(long, value_name = "L")]
    level: Level,
    /// The first board's seed
    #[arg(long, value_name = "S", default_value = "0")]
    seed: Seed,
    /// How many boards, one for each seed from the first on
    #[arg(long, value_name = "N", default_value = "1", value_parser = clap::value_parser!(u32).range(1..))]
    count: u32,
}

/// A board as a course holds it, and how to draw it at par.
#[derive(Serialize)]
struct Printed<'a> {
    #[serde(flatten)]
    board: &'a Board,
    /// A board with no arrows leaves the field out, and this puts it back.
    #[serde(rename = "arrows", skip_serializing_if = "Option::is_none")]
    no_arrows: Option<[Arrow; 0]>,
    solution: Vec<Vec<NodeId>>,
    depth: Option<u32>,
}

impl<'a> Printed<'a> {
    fn of(board: &'a Board) -> Self {
        let (no_arrows, depth) =
            (board.arrows().is_empty().then_some([]), board.complexity().map(|it| it.depth));
        Self { board, no_arrows, solution: board.solution(), depth }
    }
}

pub(super) fn run(args: PuzzleArgs, common: &Common) -> anyhow::Result<()> {
    let Some(last) = args.seed.0.checked_add(args.count - 1) else {
        usage_error("--count runs past the last seed, which is 4294967295")
    };
    for seed in args.seed.0..=last {
        let board = puzzle::generate(args.level, Seed(seed));
        let printed = Printed::of(&board);
        output::print(common, &printed, || {
            let stroke = |nodes: &Vec<NodeId>| {
                nodes.iter().map(|node| node.0.to_string()).collect::<Vec<_>>().join("-")
            };
            format!(
                "Seed {seed}: {} nodes, {} edges, {} arrows, {} s, par {}: {}",
                board.nodes().len(),
                board.edges().len(),
                board.arrows().len(),
                board.time_limit().0 / 1000,
                board.par(),
                printed.solution.iter().map(stroke).collect::<Vec<_>>().join(", "),
            )
        })?;
    }
    Ok(())
}
