//! The viewer, paused in each mode.

use pulsegrid_shared::Difficulty;

use super::Watch;
use crate::screens::{Context, Fixture, Screen};
use crate::services::profile::fixtures;

pub(crate) const FIXTURES: &[Fixture] = &[
    Fixture::new("replay", |context| paused(song(), context)),
    Fixture::new("replay-silent", |context| {
        let silence = Some("No music: the song's file is not in your library".into());
        paused(Watch { song: None, silence, ..song() }, context)
    }),
    Fixture::new("replay-puzzle", |context| {
        let replay = fixtures::replay(&fixtures::boards(), 600);
        paused(Watch::new(replay, None, "Puzzle · Daily set".into()), context)
    }),
];

pub(super) fn song() -> Watch {
    let (title, course) = fixtures::chart(0, Difficulty::ALL[3]);
    Watch::new(fixtures::replay(&course, 750), Some(Fixture::song()), format!("{title} · Expert"))
}

fn paused(mut watch: Watch, context: &mut Context) -> Box<dyn Screen> {
    watch.jump(watch.playback.time_at(0.45), context);
    watch.update(context);
    Box::new(watch)
}
