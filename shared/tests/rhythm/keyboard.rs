//! The style of generated four- and six-lane charts.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use pulsegrid_shared::compose::{ALBUM, compose};
use pulsegrid_shared::rhythm::{Chart, ChartError, Generator, Note};
use pulsegrid_shared::run::Rate;
use pulsegrid_shared::{ComposedId, Difficulty, LaneCount, Millis, Seed, SongId};

fn generator(seed: Seed) -> Generator {
    let id = ComposedId::full(seed);
    Generator::new(SongId::Composed(id), &compose(id).unwrap().analysis())
}

/// For each song of the album, on four lanes and on six, its chart at each difficulty.
static CHARTS: LazyLock<Vec<[Chart; 5]>> = LazyLock::new(|| {
    let of_song = |generator: Generator| {
        let on = |lanes| Difficulty::ALL.map(|it| generator.chart(lanes, it, Seed(0)).unwrap());
        [LaneCount::FOUR, LaneCount::SIX].map(on)
    };
    ALBUM.into_iter().map(generator).flat_map(of_song).collect()
});

fn rows(chart: &Chart) -> Vec<&[Note]> {
    chart.notes().chunk_by(|one, next| one.time == next.time).collect()
}

#[test]
fn each_difficulty_is_harder_than_the_last_and_shares_its_notes_among_all_lanes() {
    for charts in &*CHARTS {
        assert!(charts.is_sorted_by(|a, b| a.rating(Rate::NORMAL) < b.rating(Rate::NORMAL)));
        for chart in charts {
            let fair = chart.notes().len() / chart.lanes().get();
            for lane in chart.lanes().iter() {
                let count = chart.notes().iter().filter(|note| note.lane == lane).count();
                assert!(5 * count.abs_diff(fair) <= fair + 10, "{count} notes, not about {fair}");
            }
        }
    }
}

#[test]
fn no_jack_is_too_fast_and_a_held_lane_has_time_to_be_let_go() {
    for (chart, least) in CHARTS.iter().flat_map(|it| it.iter().zip([400, 300, 220, 170, 135])) {
        for pair in rows(chart).windows(2) {
            let is_jack =
                pair[0].iter().any(|one| pair[1].iter().any(|next| next.lane == one.lane));
            assert!(!is_jack || pair[1][0].time - pair[0][0].time >= Millis(least), "{pair:?}");
        }
        for hold in chart.notes().iter().filter(|note| note.is_hold()) {
            let mut later =
                chart.notes().iter().filter(|it| it.lane == hold.lane && it.time > hold.time);
            assert!(later.next().is_none_or(|next| next.time - hold.end() >= Millis(90)));
        }
    }
}

#[test]
fn the_masters_have_every_pattern_and_the_easy_charts_no_hard_one() {
    let patterns = |chart: &Chart| {
        let (rows, notes) = (rows(chart), chart.notes());
        let lane = |row: &[Note]| (row.len() == 1).then(|| row[0].lane.index());
        let is_quick = |rows: &[&[Note]]| {
            rows[rows.len() - 1][0].time - rows[0][0].time < Millis(130 * rows.len() as i32)
        };
        let is_roll = |run: &[&[Note]]| {
            run.windows(2).all(|it| lane(it[0]).is_some_and(|at| lane(it[1]) == Some((at + 1) % 4)))
        };
        let is_under_hold =
            |note: &Note| notes.iter().any(|hold| hold.time < note.time && note.time < hold.end());
        let found = [
            ("hand", rows.iter().any(|row| row.len() == 3)),
            (
                "jumpstream",
                rows.windows(5).any(|run| {
                    is_quick(run) && run.iter().map(|row| row.len()).eq([2, 1, 2, 1, 2])
                }),
            ),
            ("roll", rows.windows(5).any(|run| is_quick(run) && is_roll(run))),
            ("tap under a hold", notes.iter().any(is_under_hold)),
        ];
        found.into_iter().filter_map(|(name, is_there)| is_there.then_some(name))
    };
    let four_lanes = || CHARTS.iter().step_by(2);
    assert_eq!(four_lanes().flat_map(|it| patterns(&it[4])).collect::<BTreeSet<_>>().len(), 4);
    assert_eq!(four_lanes().flat_map(|it| patterns(&it[0])).next(), None);
}

#[test]
fn a_seed_changes_the_lanes_alone_and_other_lane_counts_are_refused() {
    let (generator, hard) = (generator(ALBUM[0]), Difficulty::ALL[3]);
    let [standard, other] =
        [0, 1].map(|seed| generator.chart(LaneCount::FOUR, hard, Seed(seed)).unwrap());
    let rhythm = |chart: &Chart| {
        let mut notes: Vec<_> = chart.notes().iter().map(|note| (note.time, note.hold)).collect();
        notes.sort();
        notes
    };
    assert!(rhythm(&standard) == rhythm(&other) && standard.notes() != other.notes());
    assert_eq!(generator.chart(LaneCount::ALL[3], hard, Seed(0)), Err(ChartError::NotGenerated));
}
