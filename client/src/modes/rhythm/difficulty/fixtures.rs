//! The difficulty screen, for screenshots.

use std::sync::Arc;

use pulsegrid_shared::audio::BeatFix;
use pulsegrid_shared::{FileHash, SongId};

use super::{ChartRow, build};
use crate::modes::rhythm::{Purpose, songs};
use crate::screens::{Context, Fixture, Screen, leaderboard};
use crate::services::song::Song;

pub(crate) const FIXTURES: &[Fixture] = &[
    Fixture::new("difficulty", |context| fixture(Fixture::song(), context)),
    Fixture::new("difficulty-unranked", |context| {
        let title = "A title that is much too long for the room that it has here".into();
        let unranked = Some("the server is out of reach".into());
        fixture(Arc::new(Song { title, unranked, ..file() }), context)
    }),
    Fixture::new("difficulty-shifted", |context| {
        fixture(Arc::new(file()).with_beat(BeatFix::Shifted), context)
    }),
];

/// The title track, as if it were a player's file.
fn file() -> Song {
    let song = Fixture::song();
    Song {
        id: SongId::File(FileHash([7; 32])),
        title: "Night Bus".into(),
        byline: "Zoë Ørsted".into(),
        analysis: song.analysis.clone(),
        track: Arc::clone(&song.track),
        unranked: None,
        fixed: None,
    }
}

fn fixture(song: Arc<Song>, context: &mut Context) -> Box<dyn Screen> {
    songs::play_some(context);
    let charts = ChartRow::all(&song, None).expect("the album has notes");
    let mut screen = build(song, charts, Purpose::Solo, None, context);
    leaderboard::fixtures::fill(&mut screen.leaderboard, context);
    Box::new(screen)
}
