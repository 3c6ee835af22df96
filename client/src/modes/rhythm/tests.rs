//! Presses on the edges of the timing windows, from the play screen to the disk and the server.

use pulsegrid_shared::rhythm::{Chart, Note};
use pulsegrid_shared::run::Tally;
use pulsegrid_shared::{ComposedId, Difficulty, Millis, Seed};

use super::Charts;
use crate::app::Driver;
use crate::platform::input::Event;
use crate::platform::{Moment, task};
use crate::screens::{Go, play};
use crate::services::online::tests::machine::stored_runs;
use crate::services::online::{RankedRun, Target};
use crate::services::profile::replays;
use crate::services::song;

/// Not a whole number of milliseconds, so that frames fall everywhere among the presses.
const FRAME_MICROS: usize = 16_667;

/// How far from each note to press it, and which of Perfect, Great, Good and a miss that earns.
fn plan(chart: &Chart) -> Vec<(&Note, Millis, usize)> {
    let windows = chart.windows();
    let edges = [windows.perfect, windows.great, windows.good].into_iter().enumerate();
    let errors = edges.flat_map(|(grade, Millis(edge))| {
        [(edge - 1, grade), (edge, grade), (edge + 1, grade + 1)]
    });
    let errors: Vec<_> =
        errors.flat_map(|(error, grade)| [(error, grade), (-error, grade)]).collect();
    // A press just outside one note's window must not be inside another's.
    let is_alone = |note: &&Note| {
        let reach = Millis(2 * windows.good.0 + 2);
        let near =
            |other: &&Note| other.time <= note.end() + reach && note.time <= other.end() + reach;
        chart.notes().iter().filter(|other| other.lane == note.lane).filter(near).count() == 1
    };
    assert!(chart.notes().iter().filter(is_alone).count() >= errors.len());
    let mut errors = errors.into_iter().cycle();
    let press = |note| {
        let (error, grade) = if is_alone(&note) { errors.next().unwrap() } else { (0, 0) };
        (note, Millis(error), grade)
    };
    chart.notes().iter().map(press).collect()
}

#[test]
fn live_play_the_saved_replay_and_the_server_agree_on_every_edge_and_a_millisecond_to_each_side() {
    let song =
        task::block_on(song::composed(ComposedId { seconds: 40, ..ComposedId::full(Seed(3)) }))
            .unwrap();
    for difficulty in Difficulty::ALL {
        let mut game = Driver::on(Target::Embedded);
        let session = game.context.connection.session().unwrap().clone();
        let chart = super::chart_of(&song.course(difficulty).unwrap()).clone();
        let request = song.request(chart.clone());
        let ticket = task::block_on(session.ticket(request.pick.unwrap())).unwrap();
        let (course, zero) = (ticket.course.clone(), game.context.now + Millis(1000));
        let leaderboard = ticket.summary.leaderboard_id;
        let ranking = Ok(RankedRun::new(session.clone(), ticket));
        let screen = play::open(request, course, ranking, Some(zero), &mut game.context);
        game.go(Go::Push(screen));

        let (mut expected, mut presses) = ([0; 4], Vec::new());
        for (note, error, grade) in plan(&chart) {
            expected[grade] += 1;
            let (down, up) = (note.time + error, note.end().max(note.time + error) + Millis(10));
            presses.extend([(zero + down, true, note.lane), (zero + up, false, note.lane)]);
        }
        presses.sort_by_key(|&(at, ..)| std::cmp::Reverse(at));
        for now in (game.context.now.0..(zero + chart.end() + Millis(1000)).0)
            .step_by(FRAME_MICROS)
            .map(Moment)
        {
            while let Some((at, down, lane)) = presses.pop_if(|(at, ..)| *at <= now) {
                game.send(Event::Lane { lane: lane.index(), down, at });
            }
            game.frame(now);
        }
        game.until(|context| {
            !context.is_saving() && context.profile.best_run(leaderboard).is_some()
        });

        let live = game.context.profile.best_run(leaderboard).unwrap().clone();
        let Tally::Rhythm(tally) = live.tally else { panic!("it is a chart") };
        assert_eq!([tally.perfect, tally.great, tally.good, tally.miss], expected);
        let saved =
            task::block_on(replays::saved(&game.context.storage, &live)).unwrap().verify().unwrap();
        let [stored] = &stored_runs(&session)[..] else { panic!("the server has one run") };
        assert_eq!(
            [(saved.score, saved.tally), (stored.score, stored.tally)],
            [(live.score, live.tally); 2]
        );
    }
}
