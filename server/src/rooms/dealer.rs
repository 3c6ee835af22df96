//! Courses that nobody has seen, one for each race.

use pulsegrid_shared::protocol::Queue;
use pulsegrid_shared::puzzle::BoardSet;
use pulsegrid_shared::race::Selection;
use pulsegrid_shared::rhythm::Difficulty;
use pulsegrid_shared::run::Mode;
use pulsegrid_shared::{ComposedId, Seed};

use crate::app::App;
use crate::courses::{self, Picked};
use crate::http::Result;
use crate::songs;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Dealer {
    Boards(Option<Difficulty>),
    Song { difficulty: Difficulty, seconds: u16 },
}

/// What a room plays.
pub(crate) struct Programme {
    pub(crate) picked: Picked,
    /// If there is one, each race gets its own course, and `picked` only shows their kind.
    pub(crate) dealer: Option<Dealer>,
    /// Whether it is a player's own file.
    pub(crate) is_personal: bool,
}

impl Programme {
    pub(super) fn split(self) -> (Selection, Option<Dealer>) {
        let Self { picked: Picked { summary, course }, dealer, is_personal } = self;
        (Selection { summary, course, is_fresh: dealer.is_some(), is_personal }, dealer)
    }
}

impl Dealer {
    pub(super) fn for_queue(app: &App, Queue { mode, difficulty }: Queue) -> Self {
        match mode {
            Mode::Rhythm => Self::Song { difficulty, seconds: app.rooms.quick_match_seconds },
            Mode::Puzzle => Self::Boards(Some(difficulty)),
        }
    }

    pub(crate) async fn programme(self, app: &App) -> Result<Programme> {
        Ok(Programme { picked: self.deal(app).await?, dealer: Some(self), is_personal: false })
    }

    /// The course reaches the store with its first ticket.
    pub(super) async fn deal(self, app: &App) -> Result<Picked> {
        let seed = courses::fresh_seed();
        let job = move || match self {
            Self::Boards(None) => Ok(courses::on_own_leaderboard(BoardSet::race(seed))),
            Self::Boards(Some(difficulty)) => {
                let boards = BoardSet::graded_race(difficulty.index(), seed);
                let mut picked = courses::on_own_leaderboard(boards);
                picked.summary.difficulty = Some(difficulty);
                Ok(picked)
            }
            Self::Song { difficulty, seconds } => {
                let (song, music) =
                    songs::composed(ComposedId { seconds, ..ComposedId::full(seed) })?;
                courses::chart(song, &music.analysis(), difficulty, Seed(0))
            }
        };
        app.charts.workers.run(job).await
    }
}
