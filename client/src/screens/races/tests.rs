//! The screens of races, worked with a pad's buttons alone, by several games on one real server.

mod matches;
mod results;

use macroquad::math::Rect;
use pulsegrid_shared::protocol::{
    Access, Emote, League, Phase, Pick, Queue, RacerStatus, RoomView,
};
use pulsegrid_shared::rhythm::{self, Lane};
use pulsegrid_shared::run::{Judgment, Mode, Standing};
use pulsegrid_shared::{Difficulty, Millis, PlayerId};

use crate::app::Driver;
use crate::platform::input::Event;
use crate::platform::input::Nav::{self, Back, Confirm, Down, Erase, Right, Switch};
use crate::platform::{Moment, task};
use crate::screens::{Context, Go, flow, standings};
use crate::services::online::Target;
use crate::services::online::tests::machine::{Server, short_song};
use crate::ui::{Canvas, Page};

fn game(server: &Server) -> Driver {
    Driver::on(Target::Remote(server.address.clone()))
}

fn view(context: &Context) -> Option<&RoomView> {
    context.room.as_ref()?.link.view()
}

/// Runs both games until the first one's room is as wanted.
#[track_caller]
fn until(own: &mut Driver, other: &mut Driver, wanted: impl Fn(&RoomView) -> bool) {
    own.until(|context| {
        other.frame(Moment::now());
        view(context).is_some_and(&wanted)
    });
}

/// A game that hosts a room on the list of open ones.
fn host(server: &Server, pick: Pick) -> Driver {
    let mut host = game(server);
    let api = host.context.connection.session().unwrap().api.clone();
    host.go(Go::Push(flow::join_room(task::block_on(api.create_room(pick, true)).unwrap().code)));
    host.until(|context| view(context).is_some());
    host.frame(Moment::now());
    host
}

/// A game that has found the first open room, and pressed `choice` on it.
fn visitor(server: &Server, choice: Nav) -> Driver {
    let mut visitor = game(server);
    visitor.go(Go::Push(super::open()));
    visitor.until_screen(|races: &super::Races| {
        races.rooms.get().is_some_and(|rooms| !rooms.known.is_empty())
    });
    visitor.press([Switch, choice]);
    visitor.until(|context| view(context).is_some());
    visitor
}

#[test]
fn a_guest_from_the_list_is_heard_and_then_kicked() {
    let server = Server::start();
    let mut host = host(&server, short_song());
    let mut guest = visitor(&server, Confirm);
    let id = guest.context.connection.session().unwrap().player.id;
    guest.send(Event::Text('2'));
    host.until(|context| {
        context.room.as_ref().unwrap().activity.emote(id, context.now) == Some(Emote::GoodLuck)
    });
    host.click_control(id);
    host.choose(Down, "Remove from the room");
    until(&mut host, &mut guest, |view| view.members.len() == 1);
    guest.until(|context| context.room.as_ref().unwrap().link.ended().is_some());
}

#[test]
fn giving_up_a_quick_match_loses_rating_and_keeps_the_room_while_an_outsider_watches() {
    let server = Server::start();
    let [mut ann, mut bob] = [game(&server), game(&server)];
    for game in [&mut ann, &mut bob] {
        game.go(Go::Push(super::open()));
        game.press([Confirm]);
        game.frame(Moment::now());
        game.press([Confirm]);
    }
    until(&mut ann, &mut bob, |view| matches!(view.phase, Phase::Racing { .. }));
    bob.until_playing();
    let mut watcher = visitor(&server, Erase);
    let start = ann.context.room.as_ref().unwrap().link.start().unwrap();
    ann.until(|context| {
        bob.frame(Moment::now());
        watcher.frame(Moment::now());
        context.now > start + Millis(100)
    });
    [Event::Pause, Event::Pause].into_iter().for_each(|event| ann.send(event));
    ann.press([Back]);
    until(&mut bob, &mut ann, |view| view.racers[1].status == RacerStatus::Left);
    [Event::Pause, Event::Pause].into_iter().for_each(|event| bob.send(event));
    until(&mut ann, &mut bob, |view| view.result.is_some());
    until(&mut watcher, &mut ann, |view| view.result.is_some());
    let (room, id) =
        (view(&watcher.context).unwrap(), ann.context.connection.session().unwrap().player.id);
    assert_eq!((room.members.len(), room.racer(id).unwrap().rating.unwrap().after), (2, 1338));

    ann.skip(Millis(1000));
    ann.press([Back]);
    until(&mut bob, &mut ann, |view| view.members.len() == 1);
}

#[test]
fn the_offered_bot_is_labelled_and_its_race_loads_by_itself() {
    let server = Server::start();
    let (mut ann, queue) = (
        game(&server),
        Queue { mode: Mode::Puzzle, difficulty: Difficulty::ALL[0], lanes: Default::default() },
    );
    ann.go(Go::Push(flow::race_a_bot(queue, 1500)));
    ann.until_playing();
    let room = view(&ann.context).unwrap();
    assert_eq!((room.access, room.members[1].player.league), (Access::Private, League::Bots));
    assert_eq!(room.course.difficulty, Some(queue.difficulty));
}

#[test]
fn a_frame_of_a_races_room_and_standings_allocates_nothing() {
    let (mut game, mut canvas) = (Driver::offline(), Canvas::new());
    let context = &mut game.context;
    super::fixtures::mid_match(context, 8, |_| {});
    let mut frame = |now, score| {
        context.now = now;
        let room = context.room.as_mut().unwrap();
        let (rival, own) = (PlayerId([1; 8]), Standing { score, combo: score, progress: 500 });
        let miss = Judgment::Rhythm(rhythm::Judgment::Miss { lane: Lane::ALL[0] });
        room.activity.judged(rival, miss, now);
        room.update(now);
        canvas.begin(Page::WIDE.size, 1.0);
        canvas.now = now;
        standings::draw(&mut canvas, Rect::new(0.0, 0.0, 290.0, 520.0), Some(own), context);
    };
    let mut frames = || (0..100).for_each(|step| frame(Moment(16_000 * step), 9871 * step as u32));
    // The first frames make the glyphs and size the mesh.
    frames();
    assert_eq!(allocation_counter::measure(frames).count_total, 0);
}
