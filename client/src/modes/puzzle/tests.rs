use pulsegrid_shared::Millis;

use super::*;
use crate::platform::Moment;
use crate::platform::input::Event;

#[test]
fn a_lesson_is_tried_again_until_it_is_at_par_and_unlocks_no_level() {
    use crate::platform::input::Touch;

    let mut game = crate::app::Driver::on(crate::services::online::Target::Embedded);
    let (set, page) = (LESSONS.clone(), game.context.page);
    game.go(Go::Push(flow::play(requests::lessons())));
    game.until_playing();
    let mut now = Moment::now();
    let mut drag = |game: &mut crate::app::Driver, board, nodes: &[_]| {
        now = now + Millis(2000);
        game.frame(now);
        for (index, &node) in nodes.iter().enumerate() {
            let touch = if index == 0 { Touch::Press } else { Touch::Move };
            game.send(Event::Pointer(touch, place_on(&page, board, node)));
        }
        game.send(Event::Pointer(Touch::Release, place_on(&page, board, nodes[nodes.len() - 1])));
        game.frame(now);
    };
    for board in set.boards() {
        let solution = board.solution();
        drag(&mut game, board, &solution[0][..if board.par() == 1 { 2 } else { 3 }]);
        assert!(game.shows("par lost"), "level {}", board.level());
        solution.iter().for_each(|stroke| drag(&mut game, board, stroke));
    }
    let profile = game.context.profile;
    assert_eq!((profile.career().modes.puzzle.at_par, profile.modes.puzzle_level.number()), (3, 1));
}
