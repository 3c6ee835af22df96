//! How a lobby shows its course and its members.

use macroquad::prelude::{Color, Rect, vec2};
use pulsegrid_shared::PlayerId;
use pulsegrid_shared::protocol::limits::ROOM_MEMBERS;
use pulsegrid_shared::protocol::{Access, Member, MemberState, Phase, RacerStatus, RoomView};

use crate::game::{Context, Room};
use crate::platform::Moment;
use crate::screens::focus::cells;
use crate::screens::races::describe;
use crate::screens::songs::Cover;
use crate::screens::standings::{self, Label};
use crate::ui::chrome::{cut_corners, inset};
use crate::ui::format::{self, Number};
use crate::ui::theme::{
    BODY, CYAN, GOLD, GREEN, LARGE, MUTED, ORANGE, PADDING, PANEL, PINK, SMALL, TEXT, Tint, VIOLET,
    WHITE,
};
use crate::ui::{Canvas, List, Style};

pub(super) const CARD_HEIGHT: f32 = 268.0;
const COVER: f32 = 112.0;

pub(super) fn draw_card(
    canvas: &mut Canvas,
    area: Rect,
    room: &Room,
    view: &RoomView,
    context: &Context,
) {
    canvas.panel(area);
    let inner = inset(area, PADDING);
    let is_sample = view.fresh && view.phase == Phase::Lobby;
    let (title, label) = describe(&view.course, is_sample);
    let cover = Rect { w: COVER * 1.4, h: COVER, ..inner };
    Cover::of(title).draw(canvas, cover, 0.0, context.music.pulse(context.now));
    let (left, width) = (cover.right() + PADDING, inner.w - cover.w - PADDING);
    canvas.caption("Next race", vec2(left, inner.y + 14.0));
    canvas.text(
        title,
        vec2(left, inner.y + 52.0),
        Style::new(LARGE + 4.0, WHITE).bold().within(width),
    );
    let song = view.course.song.as_ref().filter(|_| !is_sample);
    let facts = song.map_or(label.clone(), |song| {
        format::song_facts(&label, view.course.beat.milli_bpm(song.milli_bpm), song.duration)
    });
    canvas.text(facts, vec2(left, inner.y + 90.0), Style::new(BODY, MUTED).within(width));

    let y = cover.bottom() + 40.0;
    let [about, detail] = if view.access == Access::QuickMatch {
        let player = room.link.id().filter(|_| view.phase == Phase::Lobby && view.result.is_some());
        let reason = player.and_then(|id| standings::why_not_rated(view.access, &view.racers, id));
        let (word, color) = if reason.is_some() { ("Unrated", MUTED) } else { ("Rated", GOLD) };
        canvas.lettering(word, vec2(inner.x, y), Style::new(26.0, color).within(cover.w));
        match reason {
            Some(reason) => ["Your last race was not rated", reason],
            None => {
                ["Up to 3 races a day with one rival", "Leaving or reloading in a race is a loss"]
            }
        }
        .map(String::from)
    } else {
        // Lettering would make B and 8, or S and 5, too alike to read out.
        canvas.text(view.code, vec2(cover.center().x, y), Style::new(42.0, GOLD).bold().centered());
        let about = if view.access == Access::Open {
            "Open: anyone may join or watch"
        } else {
            "Private: by code or invite only"
        };
        let invite = context.connection.invite(view.code).map(|invite| invite.to_string());
        [about.into(), invite.unwrap_or_else(|| "Only bots can reach this machine so far".into())]
    };
    canvas.text(about, vec2(left, y - 12.0), Style::new(BODY, TEXT).within(width));
    canvas.text(detail, vec2(left, y + 14.0), Style::new(SMALL, MUTED).within(width));

    let (status, color) = status(room, view, context.now);
    let y = inner.bottom() - 14.0;
    canvas.text(status, vec2(inner.x, y), Style::new(BODY, color).bold().within(inner.w));
    if let Some(percent) = room.link.me().and_then(|me| room.song.download().or(me.download)) {
        canvas.bar(
            Rect::new(inner.x, y + 17.0, inner.w, 4.0),
            0.0,
            f32::from(percent) / 100.0,
            GOLD,
        );
    }
}

fn status(room: &Room, view: &RoomView, now: Moment) -> (String, Color) {
    let is_quick = view.access == Access::QuickMatch;
    let download = room.song.download().or(room.link.me().and_then(|me| me.download));
    let last_call = view.last_call.and_then(|call| room.link.moment(call));
    let (text, color) = match (room.song.problem(), download, last_call) {
        _ if !room.link.is_connected() => ("Reconnecting…", ORANGE),
        (Some(problem), ..) => return (format::sentence(problem), ORANGE),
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

/// Where each place in the room is drawn. A quick match has only two.
pub(super) fn seats(area: Rect, view: &RoomView) -> impl Iterator<Item = Rect> + use<> {
    cells(area, 1, if view.access == Access::QuickMatch { 2 } else { ROOM_MEMBERS })
}

pub(in crate::screens) fn draw_members(
    canvas: &mut Canvas,
    area: Rect,
    room: &Room,
    selected: Option<PlayerId>,
    now: Moment,
) {
    let Some(view) = room.link.view() else { return };
    for (index, seat) in seats(area, view).enumerate() {
        let Some(member) = view.members.get(index) else {
            canvas.fill(&cut_corners(seat, 10.0), PANEL.fade(0.6));
            canvas.stroke(&cut_corners(seat, 10.0), 1.0, VIOLET.fade(0.25));
            continue;
        };
        let id = member.player.id;
        List::plate(canvas, seat, CYAN, selected == Some(id));
        let emote = room.activity.emote(id, now).map(|emote| (format!("“{}”", emote.text()), GOLD));
        let state = emote.unwrap_or_else(|| state(member, view));
        let ink = if room.link.id() == Some(id) { CYAN } else { TEXT };
        if view.access == Access::QuickMatch {
            draw_duellist(canvas, inset(seat, PADDING), member, view, ink, state);
        } else {
            draw_member(canvas, seat, member, view, ink, state);
        }
    }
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

fn draw_member(
    canvas: &mut Canvas,
    seat: Rect,
    member: &Member,
    view: &RoomView,
    ink: Color,
    (state, color): (String, Color),
) {
    let (y, mut left, mut right) = (seat.center().y, seat.x + 16.0, seat.right() - 16.0);
    right -=
        canvas.text(state, vec2(right, y), Style::new(SMALL, color).bold().right()).max(96.0) + 8.0;
    if view.phase == Phase::Lobby && !view.racers.is_empty() {
        if let Some(racer) = view.racer(member.player.id) {
            let color = if racer.place == 1 { GOLD } else { MUTED };
            canvas.lettering(racer.place, vec2(left + 6.0, y), Style::new(14.0, color).centered());
            right -= canvas.text(
                Number(racer.standing.score),
                vec2(right, y),
                Style::new(SMALL, color).right(),
            ) + 8.0;
        }
        left += 26.0;
    }
    let is_host = view.host == Some(member.player.id);
    let name = Style::new(BODY, ink).bold().within(right - left - if is_host { 46.0 } else { 0.0 });
    let used = canvas.text(Label(&member.player), vec2(left, y), name);
    if is_host {
        canvas.text("Host", vec2(left + used + 10.0, y), Style::new(SMALL, GOLD));
    }
    if let Some(percent) = member.download {
        let track = Rect::new(seat.x + 16.0, seat.bottom() - 7.0, seat.w - 32.0, 2.0);
        canvas.bar(track, 0.0, f32::from(percent) / 100.0, GOLD);
    }
}

fn draw_duellist(
    canvas: &mut Canvas,
    area: Rect,
    member: &Member,
    view: &RoomView,
    ink: Color,
    (state, color): (String, Color),
) {
    let (top, foot) = (area.y + 16.0, area.bottom() - 14.0);
    canvas.text(
        Label(&member.player),
        vec2(area.x, top),
        Style::new(LARGE + 4.0, ink).bold().within(area.w),
    );
    canvas.text(state, vec2(area.right(), foot), Style::new(BODY, color).bold().right());
    let racer = view.racer(member.player.id).filter(|_| view.phase == Phase::Lobby);
    if let Some(racer) = racer {
        let (y, color) = (area.center().y, if racer.place == 1 { GOLD } else { MUTED });
        canvas.lettering(Number(racer.standing.score), vec2(area.x, y), Style::new(28.0, color));
        let word = match (racer.place, racer.status) {
            _ if view.racers.iter().all(|racer| racer.place == 1) => "Draw",
            (1, _) => "Winner",
            (_, RacerStatus::Left) => "Gave up",
            _ => "",
        };
        canvas.text(word, vec2(area.right(), y), Style::new(LARGE, color).bold().right());
    }
    match (racer.and_then(|racer| racer.rating), member.rating) {
        (Some(change), _) => standings::draw_change(canvas, change, vec2(area.x, foot), BODY),
        (_, Some(rating)) => canvas.text(
            format_args!("Rating {rating}"),
            vec2(area.x, foot),
            Style::new(BODY, MUTED),
        ),
        _ => 0.0,
    };
}
