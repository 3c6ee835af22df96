//! The card that shows a lobby's next race.

use pulsegrid_shared::protocol::{Access, Phase, RoomView};
use pulsegrid_shared::words;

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
    let picker = view.turn.filter(|turn| turn.has_picked).and_then(|turn| view.member(turn.player));
    let heading = words::line([
        Some("Next race".into()),
        picker.map(|it| format!("{}’s pick", it.player.name)),
    ]);
    let later = view.queue.first().map(|next| {
        let more = (view.queue.len() > 1).then(|| format!("{} more", view.queue.len() - 1));
        let next = format!("Then {}", words::race_title(&next.course, next.fresh));
        text(words::line([Some(next), more]), SMALL, MUTED).one_line()
    });
    let course = col![
        caption(&heading).one_line(),
        text(title, LARGE + 4.0, WHITE).bold().one_line(),
        text(facts, BODY, MUTED),
        later,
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
    let news = match_news(room, view);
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
        _ if news.is_some() => return news.unwrap_or_default(),
        _ if view.host_away_until.is_some() && view.members.len() < 2 => {
            ("The host is away for a moment. The room is yours until they are back.", CYAN)
        }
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

/// Who has won the match, or else whose pick the room is waiting for.
fn match_news(room: &Room, view: &RoomView) -> Option<(String, Color)> {
    if let Some(winner) = &view.winner {
        return Some((format!("{} wins the match!", Label(winner)), GOLD));
    }
    let picker = view.member(view.turn.filter(|turn| !turn.has_picked)?.player)?;
    Some(match room.has_pick() {
        true => ("It is your turn to pick.".into(), GOLD),
        false => (format!("{} is picking the next course…", picker.player.name), CYAN),
    })
}
