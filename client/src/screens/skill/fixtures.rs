//! Skill made from sample data.

use pulsegrid_shared::protocol::{
    CourseSummary, Date, LaneSkill, Pick, SkillOnDay, SkillRun, Song, Subject, Suggestion,
};
use pulsegrid_shared::run::Mode;
use pulsegrid_shared::{CourseId, Difficulty, LaneCount, Millis, RunId};

use super::{SkillScreen, Tab};
use crate::screens::events::sample_standings;
use crate::screens::fetch::Fetch;
use crate::screens::standings_list::StandingsList;
use crate::screens::{Context, Fixture, Screen};
use crate::services::online::StandingsListing;

const TITLES: [&str; 6] =
    ["Midnight Circuit", "Glass Avenue", "夜のドライブ", "Afterimage", "Low Orbit", "Neon Rain"];

pub(crate) const FIXTURES: &[Fixture] = &[
    Fixture::new("skill", |context| sample(Tab::Next, context)),
    Fixture::new("skill-best", |context| sample(Tab::Best, context)),
    Fixture::new("skill-ranking", |context| sample(Tab::Ranking, context)),
    Fixture::new("skill-new", |_| {
        let (skills, suggestions) =
            (Fetch::ready(Vec::new()), Fetch::ready(vec![suggestion(4), suggestion(5)]));
        Box::new(SkillScreen { skills, suggestions, ..SkillScreen::new(LaneCount::FOUR) })
    }),
];

fn course(index: usize) -> CourseSummary {
    let song = Song {
        id: Fixture::song().id,
        title: TITLES[index % TITLES.len()].into(),
        artist: None,
        duration: Millis(151_000),
        milli_bpm: 118_000,
        playable_in_rooms: true,
        in_library: false,
        file: None,
        outdated: false,
    };
    let difficulty = Some(Difficulty::ALL[3 + index % 2]);
    CourseSummary {
        song: Some(song),
        difficulty,
        ..CourseSummary::bare(CourseId([0; _]), Mode::Rhythm)
    }
}

fn suggestion(index: usize) -> Suggestion {
    let reason = ["Beat your 88.41%", "Played at your level", "New to you"][index / 2].into();
    Suggestion { pick: Pick::Ladder, course: course(index), rating: 118 + 3 * index as u16, reason }
}

fn sample(tab: Tab, context: &Context) -> Box<dyn Screen> {
    let (lanes, first) = (LaneCount::EIGHT, "2031-01-06".parse::<Date>().expect("it is a date"));
    let day = |index: u32| SkillOnDay {
        date: first.plus_days((3 * index + index % 3) as i32),
        skill: 1184 - 7000 / (10 + 2 * index + index % 4 / 2) + 125,
    };
    let run = |index: usize| {
        let CourseSummary { leaderboard_id, mode, difficulty, variant, song, .. } = course(index);
        SkillRun {
            run_id: RunId([0; _]),
            subject: Subject {
                leaderboard_id,
                mode,
                difficulty,
                variant,
                song,
                date: None,
                pick: None,
            },
            rating: 128 - 2 * index as u16,
            accuracy: 9412 - 37 * index as u16,
            skill: 1301 - 29 * index as u32,
            is_ranked: index != 2,
        }
    };
    let (history, best) = ((0..24).map(day).collect(), (0..20).map(run).collect());
    let skill = LaneSkill {
        lanes,
        skill: day(23).skill,
        ranked_skill: 1163,
        rank: Some(57),
        total: 340,
        history,
        best,
    };
    Box::new(SkillScreen {
        lanes,
        tab,
        skills: Fetch::ready(vec![skill]),
        suggestions: Fetch::ready((0..6).map(suggestion).collect()),
        ranking: StandingsList::ready(
            StandingsListing::Skill(lanes),
            sample_standings(2731, context),
        ),
    })
}
