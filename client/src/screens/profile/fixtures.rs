//! Each tab of the profile, for a player of some weeks and for a new one.

use pulsegrid_shared::protocol::Award;
use pulsegrid_shared::{Difficulty, EventId, Timestamp};

use super::{ProfileScreen, Tab};
use crate::platform::calendar;
use crate::screens::fetch::Fetch;
use crate::screens::{Context, Fixture, Screen};
use crate::services::profile::{Event, JournalEntry, Kind, ProgressEvent, Record, fixtures};

pub(crate) const FIXTURES: &[Fixture] = &[
    Fixture::new("profile", |context| seasoned(Tab::Overview, context)),
    Fixture::new("profile-new", |_| super::open()),
    Fixture::new("profile-statistics", |context| seasoned(Tab::Statistics, context)),
    Fixture::new("profile-history", |context| seasoned(Tab::History, context)),
    Fixture::new("profile-bests", |context| seasoned(Tab::Bests, context)),
    Fixture::new("profile-achievements", |context| seasoned(Tab::Achievements, context)),
    Fixture::new("profile-awards", |_| {
        let award = |(name, division, rank): (&str, Option<Difficulty>, u32)| Award {
            event: EventId([0; _]),
            name: name.into(),
            ended_at: Timestamp(1_931_472_000_000),
            division,
            rank,
            points: 3_712_480 / rank,
        };
        let awards = [
            ("Friday night finals", None, 1),
            ("Week of 10 March 2031", Some(Difficulty::ALL[2]), 1),
            ("February 2031 season", None, 3),
        ];
        let awards = Fetch::ready(awards.map(award).into());
        Box::new(ProfileScreen { tab: Tab::Awards, awards, ..ProfileScreen::default() })
    }),
    Fixture::new("profile-themes", |context| seasoned(Tab::Themes, context)),
    Fixture::new("achievement-earned", |context| {
        context.profile.record(ProgressEvent::TutorialDone);
        context.update_around_run(false);
        context.now = context.now + pulsegrid_shared::Millis(1000);
        super::open()
    }),
];

fn seasoned(tab: Tab, context: &mut Context) -> Box<dyn Screen> {
    let mut screen = ProfileScreen { tab, ..ProfileScreen::default() };
    let rows = (0..24).map(|age: usize| {
        let difficulty = Difficulty::ALL[age * 3 % 4];
        let (title, label, course) = if age % 5 == 1 {
            ("Puzzle".into(), "Daily set", fixtures::boards())
        } else {
            let (title, course) = fixtures::chart(age % 7, difficulty);
            (title, difficulty.name(), course)
        };
        let kind = [Kind::Solo, Kind::Daily, Kind::Race][age % 3];
        let replay = fixtures::replay(&course, 980 - (age * 170 % 600) as u16);
        let run = fixtures::run(age as u64, kind, [&title, label], &replay);
        let at = Timestamp(calendar::now().0 - 150_000 * (age as i64).pow(3));
        context.profile.add(JournalEntry { at, event: Event::Run(run.clone().into()) }, None);
        Record { at, full_combo: run.is_full_combo(), run }
    });
    screen.history.runs.rows = rows.collect();
    for place in [1, 2, 1] {
        context.profile.record(ProgressEvent::RaceFinished { place, racers: 3, people: 1 });
        context.profile.record(ProgressEvent::Ranked { rank: 14, shared: true });
    }
    screen.list_bests(context);
    Box::new(screen)
}
