//! The difficulty screen, for screenshots.

use std::sync::Arc;

use pulsegrid_shared::audio::BeatFix;
use pulsegrid_shared::import::{LeftOut, Skipped};
use pulsegrid_shared::rhythm::{self, Chart};
use pulsegrid_shared::run::{Credit, Modifiers};
use pulsegrid_shared::{Difficulty, LaneCount, Seed, SongId, SoundHash};

use super::{ChartRow, Setup, build};
use crate::modes::rhythm::{Purpose, songs};
use crate::screens::{Context, Fixture, Screen, leaderboard};
use crate::services::song::{Imported, Imports, Song};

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
    Fixture::new("difficulty-imported", |context| {
        (context.profile.lanes, context.profile.rating) = (LaneCount::FOUR, 200);
        let rate = Modifiers::rates().nth(12).expect("there are 27");
        context.profile.modifiers = Modifiers::new(rate, true).expect("it is a course's rate");
        let imports = Arc::new(imports(&file()));
        fixture(Arc::new(Song { imports, ..file() }), context)
    }),
];

/// Generated charts, as if people had written them.
pub(crate) fn imports(song: &Song) -> Imports {
    let chart = |(name, lanes, level): (&str, LaneCount, usize)| {
        let chart =
            rhythm::generate(song.id, &song.analysis, lanes, Difficulty::ALL[level], Seed(9));
        let notes = chart.expect("the album has notes").notes().to_vec();
        let credit = Credit::new(name, "Anneli").expect("it is short");
        let course =
            Chart::by_person(song.id, lanes, credit, notes).expect("they are valid").into();
        let left_out = LeftOut { mines: 12, key_sounds: false, scroll_effects: true };
        Imported { course, left_out, mended: 2, alignment: None }
    };
    let four = LaneCount::FOUR;
    let charts = [
        ("Beginner", four, 0),
        ("Hyper", four, 3),
        ("Kaito’s Another Dimension", four, 4),
        ("6K Insane", LaneCount::SIX, 4),
    ];
    let skipped =
        Skipped { name: "Oni".into(), reason: "it is for osu!taiko, not osu!mania".into() };
    Imports { charts: charts.map(chart).into(), skipped: vec![skipped], ..Imports::default() }
}

/// The title track, as if it were a player's file.
pub(super) fn file() -> Song {
    let song = Fixture::song();
    let names = ["Night Bus", "Zoë Ørsted"].map(Into::into);
    Song::new(
        SongId::File(SoundHash([7; 32])),
        names,
        song.analysis.clone(),
        Arc::clone(&song.track),
    )
}

fn fixture(song: Arc<Song>, context: &mut Context) -> Box<dyn Screen> {
    songs::play_some(context);
    let setup = Setup::preferred(context, song.beat());
    let charts = ChartRow::all(&song, setup, None, &[]).expect("the album has notes");
    let mut screen = build(song, (setup, charts), Purpose::Solo, None, context);
    leaderboard::fixtures::fill(&mut screen.leaderboard, context);
    Box::new(screen)
}
