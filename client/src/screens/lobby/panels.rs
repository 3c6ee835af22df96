//! How a lobby shows its course and its members.

use pulsegrid_shared::protocol::limits::ROOM_MEMBERS;
use pulsegrid_shared::protocol::{Access, Member, MemberState, Phase, RacerStatus, RoomView};
use pulsegrid_shared::{PlayerId, words};

use crate::platform::Moment;
use crate::screens::Context;
use crate::screens::standings::{self, Label};
use crate::services::room::Room;
use crate::ui::prelude::*;

/// The width of the card's left side.
const SIDE: f32 = 150.0;

/// The next race, how others get in, and what the room is waiting for.
pub(super) fn card(room: &Room, view: &RoomView, context: &Context) -> Node {
    let is_sample = view.fresh && view.phase == Phase::Lobby;
    let (title, label) =
        (words::race_title(&view.course, is_sample), words::race_label(&view.course));
    let song = view.course.song.as_ref().filter(|_| !is_sample);
    let facts = song.map_or(label.clone(), |song| {
        words::song_facts(&label, view.course.beat.milli_bpm(song.milli_bpm), song.duration)
    });
    let course = col![
        caption("Next race"),
        text(title, LARGE + 4.0, WHITE).bold().one_line(),
        text(facts, BODY, MUTED)
    ];
    let (word, [about, detail]) = access(room, view, context);
    let access = col![text(about, BODY, TEXT), text(detail, SMALL, MUTED)];
    let (status, color) = status(room, view, context.now);
    let download = room.link.me().and_then(|me| room.song.download().or(me.download));
    panel(col![
        row![cover(title, None).size(SIDE, 100.0), course.gap(2.0).share(1.0)].gap(PADDING),
        row![word.centered().width(SIDE), access.gap(0.0).share(1.0)].gap(PADDING),
        text(status, BODY, color).bold(),
        download.map(|percent| bar(f32::from(percent) / 100.0, 4.0, GOLD)),
    ])
}

/// The room's code, or whether a quick match is rated; and two lines about that.
fn access(room: &Room, view: &RoomView, context: &Context) -> (Node, [String; 2]) {
    if view.access == Access::QuickMatch {
        let player = room.link.id().filter(|_| view.phase == Phase::Lobby && view.result.is_some());
        let (word, lines) = match player
            .and_then(|id| standings::why_not_rated(view.access, &view.racers, id))
        {
            Some(reason) => {
                (lettering("Unrated", 26.0, MUTED), ["Your last race was not rated", reason])
            }
            None => (
                lettering("Rated", 26.0, GOLD),
                ["Up to 3 races a day with one rival", "Leaving or reloading in a race is a loss"],
            ),
        };
        return (word, lines.map(String::from));
    }
    let about = if view.access == Access::Open {
        "Open: anyone may join or watch"
    } else {
        "Private: by code or invite only"
    };
    let invite = context.connection.invite(view.code).map(|invite| invite.to_string());
    let detail = invite.unwrap_or_else(|| "Only bots can reach this machine so far".into());
    // Lettering would make B and 8, or S and 5, too alike to read out.
    (text(view.code, 38.0, GOLD).bold().one_line(), [about.into(), detail])
}

fn status(room: &Room, view: &RoomView, now: Moment) -> (String, Color) {
    let is_quick = view.access == Access::QuickMatch;
    let download = room.song.download().or(room.link.me().and_then(|me| me.download));
    let last_call = view.last_call.and_then(|call| room.link.moment(call));
    let (text, color) = match (room.song.problem(), download, last_call) {
        _ if !room.link.is_connected() => ("Reconnecting…", ORANGE),
        (Some(problem), ..) => return (words::sentence(problem), ORANGE),
        (_, Some(percent), _) => return (format!("Downloading the song: {percent}%"), GOLD),
        (.., Some(call)) => {
            let seconds = call.seconds_since(now).ceil().max(0.0);
            return (format!("The race starts in {seconds} s, with those who are ready."), GOLD);
        }
        _ if view.phase == Phase::Loading => ("The race is loading…", GREEN),
        _ if view.phase != Phase::Lobby => ("A race is on. You can join the next one.", GOLD),
        _ if is_quick && view.members.len() < 2 => ("Your rival has left.", ORANGE),
        _ if view.members.len() < 2 => {
            ("A race needs a rival: invite a friend, or add a bot.", CYAN)
        }
        _ if is_quick && room.is_ready() => ("Waiting for your rival…", CYAN),
        _ if is_quick => ("A rematch starts when you both want one.", CYAN),
        _ => ("The race starts when everyone is ready.", CYAN),
    };
    (text.into(), color)
}

/// A seat for each member, which `finish` may make a control; and the empty ones if there is room.
pub(crate) fn seats(
    room: &Room,
    view: &RoomView,
    ui: &Ui,
    now: Moment,
    finish: &dyn Fn(PlayerId, Node) -> Node,
) -> Node {
    let is_duel = view.access == Access::QuickMatch;
    let taken = view.members.iter().map(|member| {
        let id = member.player.id;
        let emote = room.activity.emote(id, now).map(|emote| (format!("“{}”", emote.text()), GOLD));
        let (state, color) = emote.unwrap_or_else(|| state(member, view));
        let ink = if room.link.id() == Some(id) { CYAN } else { TEXT };
        let (large, small) = if is_duel { (LARGE + 4.0, BODY) } else { (BODY, SMALL) };
        let name = text(Label(&member.player), large, ink).bold().one_line();
        let state = text(state, small, color).bold().right().rigid();
        let seat = if is_duel { duellist } else { racer }(member, view, name, state);
        finish(id, seat.min_height(44.0).plate(CYAN))
    });
    let most = if is_duel { 2 } else { ROOM_MEMBERS };
    let places = if ui.is_phone() { 0 } else { most };
    let empty = (view.members.len()..places)
        .map(|_| row![].min_height(44.0).card(PANEL.fade(0.6), VIOLET.fade(0.25)));
    col![taken.chain(empty).map(|seat| seat.when(places > 0, Node::grow))].gap(6.0)
}

fn state(member: &Member, view: &RoomView) -> (String, Color) {
    let is_racing =
        view.racer(member.player.id).is_some_and(|own| own.status == RacerStatus::Playing);
    let (text, color) = match (member.state, member.download) {
        _ if !member.connected => ("Connecting", ORANGE),
        _ if is_racing => ("Racing", PINK),
        (_, Some(percent)) => return (format!("Song {percent}%"), GOLD),
        (MemberState::Spectating, _) => ("Watching", MUTED),
        (MemberState::Loading, _) => ("Loading", GOLD),
        (MemberState::Ready | MemberState::Loaded, _) => ("Ready", GREEN),
        (MemberState::Idle, _) => ("Not ready", MUTED),
    };
    (text.into(), color)
}

fn racer(member: &Member, view: &RoomView, name: Node, state: Node) -> Node {
    let has_results = view.phase == Phase::Lobby && !view.racers.is_empty();
    let racer = view.racer(member.player.id).filter(|_| has_results);
    let color = if racer.is_some_and(|racer| racer.place == 1) { GOLD } else { MUTED };
    let line = row![
        has_results
            .then(|| row![racer.map(|racer| lettering(racer.place, 14.0, color))].width(18.0)),
        name,
        (view.host == Some(member.player.id)).then(|| text("Host", SMALL, GOLD)),
        spacer(),
        racer.map(|racer| text(words::number(racer.standing.score), SMALL, color)),
        state.min_width(92.0),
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
    col![name, result, row![rating, spacer(), state]].pad(PADDING, 12.0).spread()
}
