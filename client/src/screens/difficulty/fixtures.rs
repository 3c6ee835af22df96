//! The difficulty screen, for screenshots.

use std::sync::Arc;

use pulsegrid_shared::Seed;
use pulsegrid_shared::rhythm::Difficulty;

use super::{Rung, build};
use crate::game::Context;
use crate::screens::flow::Purpose;
use crate::screens::{Fixture, Screen, songs};
use crate::song::Song;

pub(in crate::screens) const FIXTURES: &[Fixture] = &[
    Fixture::new("difficulty", |context| fixture(Fixture::song(), context)),
    Fixture::new("difficulty-unranked", |context| {
        let song = Fixture::song();
        let song = Song {
            title: "A title that is much too long for the room that it has here".into(),
            byline: "Zoë Ørsted".into(),
            unranked: Some("the server is out of reach".into()),
            analysis: song.analysis.clone(),
            track: Arc::clone(&song.track),
            ..*song
        };
        fixture(Arc::new(song), context)
    }),
];

fn fixture(song: Arc<Song>, context: &mut Context) -> Box<dyn Screen> {
    songs::play_some(context);
    let chart = |difficulty| song.chart(difficulty, Seed(0)).expect("the album has notes");
    let rungs = Difficulty::ALL.map(|difficulty| Rung::new(&song, chart(difficulty), None));
    let mut screen = build(song, rungs.into(), Purpose::Solo, None, context);
    screen.leaderboard.pose(context);
    Box::new(screen)
}
