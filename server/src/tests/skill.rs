//! Skill across songs.

use pulsegrid_shared::LaneCount;
use pulsegrid_shared::rhythm::{Chart, Note};
use pulsegrid_shared::run::{Content, Credit};

use super::*;
use crate::picked::Picked;
use crate::skill_points::{combine, of_run};

fn song(seed: u32, difficulty: usize, lanes: LaneCount) -> Pick {
    let (song, difficulty) = (composed(seed, 45), Difficulty::ALL[difficulty]);
    let (beat, modifiers) = Default::default();
    Pick::Song { song, difficulty, lanes, seed: Seed(0), beat, modifiers }
}

/// Plays it, and gives the skill that the run should show.
async fn play(server: &TestServer, player: &Caller, pick: Pick, bot: u16) -> (u32, Verdict) {
    let course = player.ticket(pick).await.course;
    let verdict = server.play_pick(player, pick, bot).await;
    let rating = course.content().rating(course.modifiers()).unwrap();
    (of_run(rating, verdict.tally.accuracy().unwrap()), verdict)
}

async fn skill(viewer: &Caller, player: &Caller) -> Vec<LaneSkill> {
    viewer.get(&format!("/players/{}/skill", player.id())).await.ok()
}

#[tokio::test]
async fn skill_takes_the_best_run_of_each_song_on_each_number_of_lanes_and_keeps_its_history() {
    let server = TestServer::start().await;
    let (ann, bob, eight) =
        (server.person("Ann").await, server.person("Bob").await, LaneCount::EIGHT);
    play(&server, &ann, song(1, 1, eight), 900).await;
    let (first, _) = play(&server, &ann, song(1, 3, eight), 900).await;
    let (on_four, _) = play(&server, &ann, song(1, 2, LaneCount::FOUR), 900).await;
    // Too short to count, and with no rating.
    server.play_pick(&ann, short_song(), 990).await;
    server.play_pick(&ann, Pick::Ladder, 900).await;
    server.recounted().await;
    server.pass(DAY);
    let (second, best) = play(&server, &ann, song(2, 4, eight), 950).await;
    play(&server, &bob, song(2, 0, eight), 900).await;
    server.recounted().await;

    let [four, eight] = &skill(&bob, &ann).await[..] else { panic!("she has played two layouts") };
    assert_eq!((four.lanes, four.skill), (LaneCount::FOUR, combine(&[on_four])));
    let figures = [combine(&[first]), combine(&[second, first])];
    assert_eq!(eight.history.iter().map(|day| day.skill).collect::<Vec<_>>(), figures);
    assert_eq!((eight.skill, eight.rank, eight.total), (figures[1], Some(1), 2));
    assert_eq!(eight.best.iter().map(|run| run.skill).collect::<Vec<_>>(), [second, first]);
    let ranking = async || {
        let page: Standings = server.stranger.get("/skill/8").await.ok();
        page.entries.iter().map(|entry| entry.name.to_string()).collect::<Vec<_>>()
    };
    assert_eq!(ranking().await, ["Ann", "Bob"]);
    assert!(server.stranger.page("/skill").await.1.contains(&skill_text(figures[1])));

    let operator = server.operator().await;
    operator.remove_score(best.run_id).await.unwrap();
    assert_eq!(skill(&bob, &ann).await[1].skill, figures[0]);
    operator.set_banned("Ann", true).await.unwrap();
    assert_eq!(ranking().await, ["Bob"]);
    operator.set_banned("Ann", false).await.unwrap();
    server.recounted().await;
    assert_eq!(ranking().await, ["Ann", "Bob"]);
}

#[tokio::test]
async fn runs_on_different_lanes_of_an_events_course_each_show_skill() {
    let server = TestServer::start().await;
    let ann = server.organiser("Ann").await;
    let pick = song(1, 2, LaneCount::EIGHT);
    let courses = vec![NewEventCourse::Picked { pick, any_difficulty: false, any_lanes: true }];
    let new = NewEvent { courses, is_private: true, ..events::cup(&server) };
    let event = ann.make_event(&new).await;
    let mut shown = Vec::new();
    for (lanes, bot) in [(LaneCount::EIGHT, 800), (LaneCount::FOUR, 990), (LaneCount::SIX, 700)] {
        let difficulty = Some(Difficulty::ALL[2]);
        let pick = Pick::Event { event, position: 0, difficulty, lanes, practice: false };
        shown.push((lanes, combine(&[play(&server, &ann, pick, bot).await.0]), 1));
    }
    shown.sort();
    let figures = async |viewer| {
        let skills = skill(viewer, &ann).await;
        skills.iter().map(|it| (it.lanes, it.skill, it.best.len())).collect::<Vec<_>>()
    };
    assert_eq!(figures(&ann).await, shown);
    // The figures are public, but their runs would lead to the private event.
    shown.iter_mut().for_each(|line| line.2 = 0);
    assert_eq!(figures(&server.stranger).await, shown);
}

#[tokio::test]
async fn a_players_own_chart_counts_only_for_them_until_the_operator_adds_it() {
    let server = TestServer::start().await;
    let ann = server.person("Ann").await;
    let library_song = server.library_song("Open", 0.5).await;
    let (song, file) = (library_song.id, library_song.file.unwrap());
    // It is stored directly, since it is longer than the test's song.
    let Content::Rhythm(generated) = ann.ticket(pick(song)).await.course.content().clone() else {
        panic!()
    };
    let lane = generated.notes()[0].lane;
    let notes =
        (0..170).map(|step| Note { time: Millis(200 * step), lane, hold: Millis::ZERO }).collect();
    let chart =
        Chart::by_person(song, LaneCount::EIGHT, Credit::new("Mine", "Ann").unwrap(), notes)
            .unwrap();
    let mut picked = Picked::new(chart);
    picked.summary.song = Some(library_song);
    server.app.courses.ensure_stored(&picked, None).await.unwrap();
    let stored = picked.summary;
    let (shown, _) = play(&server, &ann, Pick::course(stored.id), 900).await;

    let own = skill(&ann, &ann).await.remove(0);
    assert_eq!((own.skill, own.ranked_skill, own.rank), (combine(&[shown]), 0, None));
    assert_eq!(skill(&server.stranger, &ann).await, []);
    let SongId::File(sound) = song else { panic!() };
    server.app.store.add_library_chart(file, stored.id).await.unwrap();
    assert_eq!(skill(&server.stranger, &ann).await[0].skill, own.skill);
    server.operator().await.remove_song(sound).await.unwrap();
    assert_eq!(skill(&server.stranger, &ann).await, []);
}

#[tokio::test]
async fn suggestions_are_near_a_players_skill_and_can_be_played() {
    let server = TestServer::start().await;
    let (ann, bob, eight) =
        (server.person("Ann").await, server.person("Bob").await, LaneCount::EIGHT);
    let suggest =
        async |player: &Caller| player.get("/skill/8/suggestions").await.ok::<Vec<Suggestion>>();
    let for_newcomer = suggest(&ann).await;
    assert!(
        for_newcomer.len() == 2 && for_newcomer.iter().all(|it| it.rating < 60),
        "{for_newcomer:?}"
    );

    let (shown, _) = play(&server, &ann, song(1, 4, eight), 900).await;
    let for_ann = suggest(&ann).await;
    assert!(
        for_ann.iter().all(|it| (u32::from(it.rating) * 10).abs_diff(shown) < shown / 4),
        "{shown} {for_ann:?}"
    );
    let new = for_ann.last().unwrap();
    assert_eq!(ann.ticket(new.pick).await.summary.id, new.course.id);

    // What Bob plays at her level is then offered to her.
    play(&server, &bob, new.pick, 900).await;
    server.recounted().await;
    let popular = suggest(&ann).await.into_iter().find(|it| it.reason == "Played at your level");
    assert_eq!(popular.map(|it| it.course.id), Some(new.course.id));
}

#[tokio::test]
async fn quick_match_starts_a_newcomer_from_their_skill() {
    let server = TestServer::start().await;
    let mut ratings = Vec::new();
    for (name, difficulty) in [("Low", Some(0)), ("Unknown", None), ("High", Some(4))] {
        let player = server.person(name).await;
        for seed in (1..6).filter(|_| difficulty.is_some()) {
            play(&server, &player, song(seed, difficulty.unwrap(), LaneCount::FOUR), 950).await;
        }
        server.recounted().await;
        let search = async |mode| {
            let queue = json!({"mode": mode, "difficulty": 1});
            let search: Search = player.call("PUT", "/quick-match", &queue).await.ok();
            player.send("DELETE", "/quick-match", ()).await;
            search.rating
        };
        assert_eq!(search("puzzle").await, 1500);
        ratings.push(search("rhythm").await);
    }
    assert!(ratings[0] < 1400 && ratings[1] == 1500 && ratings[2] > 1550, "{ratings:?}");
}
