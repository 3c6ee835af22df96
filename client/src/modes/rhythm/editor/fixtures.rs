//! The editor, for screenshots and for the frame benchmark.

use std::sync::Arc;

use pulsegrid_shared::rhythm::draft::{Draft, Edit};
use pulsegrid_shared::run::Credit;
use pulsegrid_shared::{Difficulty, LaneCount, Millis};

use super::{EditorScreen, Panel, choose, sheet};
use crate::modes::rhythm::drafts::OwnChart;
use crate::modes::rhythm::{Charts, Generated, chart_of};
use crate::platform::task;
use crate::screens::{Context, Fixture, Screen};

pub(crate) const FIXTURES: &[Fixture] = &[
    Fixture::new("editor", |context| fixture(LaneCount::FOUR, Panel::Tools, context)),
    Fixture::new("editor-menu", |context| fixture(LaneCount::EIGHT, Panel::Menu, context)),
    Fixture::new("editor-tempo", |context| fixture(LaneCount::SIX, Panel::Tempo, context)),
    Fixture::new("editor-start", |_| {
        let course = Fixture::song().course(Difficulty::ALL[2]).expect("the album has notes");
        choose(Fixture::song(), course, vec![own_chart(LaneCount::FOUR)])
    }),
];

fn own_chart(lanes: LaneCount) -> OwnChart {
    let (song, credit) =
        (Fixture::song(), Credit::new("Midnight", "Pilot 1984").expect("it is short"));
    let course =
        song.course(Generated { lanes, ..Difficulty::ALL[4].into() }).expect("the album has notes");
    OwnChart::new(Draft::of_chart(chart_of(&course), &song.analysis, credit))
}

fn fixture(lanes: LaneCount, panel: Panel, context: &mut Context) -> Box<dyn Screen> {
    let song = Fixture::song();
    let mut screen = EditorScreen::new(Arc::clone(&song), own_chart(lanes), true);
    let holds =
        screen.draft().notes().iter().filter(|note| note.is_hold() && note.time > song.liveliest());
    let time = holds.map(|note| note.time).next().unwrap_or_default() - Millis(900);
    screen.seek(screen.snapped(time), context);
    (screen.shown.0, screen.panel) = (screen.cursor.0.into(), panel);
    if panel == Panel::Tempo {
        let mut tempos = screen.draft().tempos().tempos().to_vec();
        let start = screen.snapped(time + Millis(600));
        tempos.push(
            pulsegrid_shared::rhythm::draft::Tempo { start, ..tempos[0] }.with_milli_bpm(174_500),
        );
        screen.edit(Edit::Tempos(tempos), context);
    }
    screen.editor.select(|note, _| (time + Millis(200)..time + Millis(700)).contains(&note.time));
    let reach = sheet::reach(screen.zoom);
    while !song.track.has(time + reach + reach) {
        task::block_on(task::sleep(Millis(5)));
    }
    (0..20).for_each(|_| screen.waveform.fill(&song.track, time, reach));
    Box::new(screen)
}

/// The editor on a draft of this many notes, twenty a second, in a song that is made long enough.
#[cfg(feature = "bench")]
pub(crate) fn long_draft(notes: i32) -> Box<dyn Screen> {
    use pulsegrid_shared::audio::Analysis;
    use pulsegrid_shared::rhythm::{Chart, Lane, Note};

    use crate::platform::audio::Track;
    use crate::services::song::Song;

    let (song, duration) = (Fixture::song(), Millis(50 * notes + 5000));
    let note = |index: i32| Note {
        time: Millis(1000 + 50 * index),
        lane: Lane::ALL[index as usize * 3 % 8],
        hold: Millis(if index % 7 == 0 { 300 } else { 0 }),
    };
    let credit = Credit::new("Marathon", "").expect("it is short");
    let chart =
        Chart::by_person(song.id, LaneCount::EIGHT, credit.clone(), (0..notes).map(note).collect());
    let draft = Draft::of_chart(&chart.expect("no notes overlap"), &song.analysis, credit);
    let track = Track::fill(44_100, move |mut writer| {
        let second: Vec<_> = (0..44_100).map(|frame| [(frame % 200) as f32 / 400.0; 2]).collect();
        (0..duration.0 / 1000).for_each(|_| _ = writer.write(&second));
    });
    while track.length().is_none() {
        task::block_on(task::sleep(Millis(5)));
    }
    let analysis = Analysis { duration, ..song.analysis.clone() };
    let long = Song::new(song.id, Default::default(), analysis, track);
    Box::new(EditorScreen::new(long.into(), OwnChart::new(draft), false))
}
