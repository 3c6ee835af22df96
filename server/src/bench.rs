//! What `benches/leaderboard.rs` needs of the server's insides.

use pulsegrid_shared::protocol::{Player, Token, ladder_leaderboard};

use crate::Config;
use crate::app::{App, random};
use crate::clock::Clock;

/// Rows of one transaction, which keeps the write-ahead log small.
const BATCH: usize = 20_000;

/// Enters the scores on the ladder, in order, and gives every `stride`th player a token.
pub async fn fill_ladder(
    config: &Config,
    scores: &[(Player, u32)],
    stride: usize,
) -> anyhow::Result<Vec<Token>> {
    let app = App::open(config, Clock::system()).await?;
    let mut tokens = Vec::new();
    for (player, _) in scores.iter().step_by(stride) {
        let token = Token::from_random(random());
        anyhow::ensure!(
            app.store.add_player(player, &token, app.clock.now()).await?,
            "a taken name"
        );
        tokens.push(token);
    }
    for batch in scores.chunks(BATCH) {
        app.store.fill(ladder_leaderboard(), batch, 0).await?;
    }
    app.store.close().await;
    Ok(tokens)
}
