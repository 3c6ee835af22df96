//! How a lobby shows its members.

use pulsegrid_shared::protocol::limits::ROOM_MEMBERS;
use pulsegrid_shared::protocol::{Access, Member, MemberState, Phase, RacerStatus, RoomView};
use pulsegrid_shared::{PlayerId, words};

use crate::platform::Moment;
use crate::screens::standings::{self, Label, WinMarks};
use crate::services::room::Room;
use crate::ui::prelude::*;

/// A seat for each member, which `finish` may make a control; and the empty ones if there is room.
pub(crate) fn seats(
    room: &Room,
    view: &RoomView,
    ui: &Ui,
    now: Moment,
    finish: &dyn Fn(PlayerId, Node) -> Node,
) -> Node {
    let is_duel = view.access == Access::QuickMatch;
    let height = if ui.is_phone() { 56.0 } else { 48.0 };
    let taken = view.members.iter().map(|member| {
        let id = member.player.id;
        let emote = room.activity.emote(id, now).map(|emote| (format!("“{}”", emote.text()), GOLD));
        let (state, color) = emote.unwrap_or_else(|| state(member, view));
        let ink = if room.link.id() == Some(id) { CYAN } else { TEXT };
        let (large, small) = if is_duel { (LARGE + 4.0, BODY) } else { (BODY, SMALL) };
        let name = text(Label(&member.player), large, ink).bold().one_line();
        let state = text(state, small, color).bold().right().rigid();
        let seat = if is_duel { duellist } else { racer }(member, view, name, state);
        finish(id, seat.min_height(height).plate(CYAN))
    });
    let most = if is_duel { 2 } else { ROOM_MEMBERS };
    let places = if ui.is_phone() { 0 } else { most };
    let empty = (view.members.len()..places)
        .map(|_| row![].min_height(height).card(PANEL.fade(0.6), VIOLET.fade(0.25)));
    col![taken.chain(empty).map(|seat| seat.when(places > 0, Node::grow))].gap(6.0)
}

fn state(member: &Member, view: &RoomView) -> (String, Color) {
    let is_racing =
        view.racer(member.player.id).is_some_and(|own| own.status == RacerStatus::Playing);
    let owes_pick =
        view.turn.is_some_and(|turn| turn.player == member.player.id && !turn.has_picked);
    let (text, color) = match (member.state, member.download) {
        _ if !member.connected => ("Away", ORANGE),
        _ if is_racing => ("Racing", PINK),
        (_, Some(percent)) => return (format!("Song {percent}%"), GOLD),
        (MemberState::Spectating, _) => ("Watching", MUTED),
        (MemberState::Loading, _) => ("Loading", GOLD),
        (MemberState::Ready | MemberState::Loaded, _) => ("Ready", GREEN),
        (MemberState::Idle, _) if owes_pick => ("Picking", GOLD),
        (MemberState::Idle, _) => ("Not ready", MUTED),
    };
    (text.into(), color)
}

fn wins(member: &Member, view: &RoomView) -> Node {
    let wins = WinMarks::of(view, member.player.id);
    let marks = picture(move |canvas, area| wins.draw(canvas, vec2(area.x, area.center().y)));
    marks.size(wins.width(), 16.0).rigid()
}

/// The chart that a member will play, or a bot's strength.
fn detail(member: &Member, view: &RoomView) -> Option<Node> {
    let (choice, course) = (view.choice_of(member), &view.course);
    let (words, color) = match member.bot {
        Some(strength) => (words::bot_strength(strength, course), MUTED),
        None if !course.mode.has_song() => return None,
        None => (words::chart_label(course, choice), standings::chart_color(course, choice)),
    };
    Some(text(words, TINY, color).one_line())
}

fn racer(member: &Member, view: &RoomView, name: Node, state: Node) -> Node {
    let has_results = view.phase == Phase::Lobby && !view.racers.is_empty();
    let racer = view.racer(member.player.id).filter(|_| has_results);
    let color = if racer.is_some_and(|racer| racer.place == 1) { GOLD } else { MUTED };
    let host = (view.host == Some(member.player.id)).then(|| text("Host", SMALL, GOLD).rigid());
    let who = col![row![name, host, wins(member, view)], detail(member, view)].gap(0.0);
    let score = racer.map(|racer| text(words::number(racer.standing.score), TINY, color).right());
    let line = row![
        has_results
            .then(|| row![racer.map(|racer| lettering(racer.place, 14.0, color))].width(18.0)),
        who.share(1.0).min_width(0.0),
        col![state, score].gap(0.0).min_width(78.0).rigid(),
    ];
    let download = member.download.map(|percent| bar(f32::from(percent) / 100.0, 2.0, GOLD));
    col![line, download].gap(3.0).pad(16.0, 0.0).midway()
}

fn duellist(member: &Member, view: &RoomView, name: Node, state: Node) -> Node {
    let racer = view.racer(member.player.id).filter(|_| view.phase == Phase::Lobby);
    let result = racer.map(|racer| {
        let color = if racer.place == 1 { GOLD } else { MUTED };
        let word = match (racer.place, racer.status) {
            _ if view.racers.iter().all(|racer| racer.place == 1) => "Draw",
            (1, _) => "Winner",
            (_, RacerStatus::Left) => "Gave up",
            _ => "",
        };
        let score = lettering(words::number(racer.standing.score), 28.0, color);
        row![score, text(word, LARGE, color).bold()].spread()
    });
    let rating = match (racer.and_then(|racer| racer.rating), member.rating) {
        (Some(change), _) => {
            let (words, color) = standings::describe_change(change);
            Some(text(words, BODY, color).bold())
        }
        (_, rating) => rating.map(|rating| text(format!("Rating {rating}"), BODY, MUTED)),
    };
    col![row![name, wins(member, view)], result, row![rating, spacer(), state]]
        .pad(PADDING, 12.0)
        .spread()
}
