//! `pulsegrid puzzle`

use clap::Args;
use pulsegrid_shared::Seed;
use pulsegrid_shared::puzzle::{self, Level};

use super::{Common, output, usage_error};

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

pub(super) fn run(args: PuzzleArgs, common: &Common) -> anyhow::Result<()> {
    let Some(last) = args.seed.0.checked_add(args.count - 1) else {
        usage_error("--count runs past the last seed, which is 4294967295")
    };
    for seed in args.seed.0..=last {
        let board = puzzle::generate(args.level, Seed(seed));
        output::print(common, &board, || {
            let stroke = |nodes: &Vec<puzzle::NodeId>| {
                nodes.iter().map(|node| node.0.to_string()).collect::<Vec<_>>().join("-")
            };
            format!(
                "Seed {seed}: {} nodes, {} edges, {} s, par {}: {}",
                board.nodes().len(),
                board.edges().len(),
                board.time_limit().0 / 1000,
                board.par(),
                board.solution().iter().map(stroke).collect::<Vec<_>>().join(", "),
            )
        })?;
    }
    Ok(())
}
