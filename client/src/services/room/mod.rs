//! The room that the player is in or watches: its link, its song and what goes on in it.

mod activity;
mod song;

use std::sync::Arc;

use pulsegrid_shared::protocol::{
    BotStrength, ChartChoice, ClientMessage, MemberState, Order, Phase, RoomAddress,
};

use self::activity::Activity;
pub(crate) use self::song::RoomSong;
use crate::platform::Moment;
use crate::services::online::{RoomEvent, RoomLink, Session};
use crate::services::song::Song;

/// The room that the player is in or watches.
pub(crate) struct Room {
    pub(crate) link: RoomLink,
    pub(crate) song: RoomSong,
    pub(crate) activity: Activity,
    /// Whether the player wants to race, which the room is told as soon as they can.
    is_eager: bool,
    /// Whether the course that the player has gone to choose is for the queue.
    pub(crate) is_queueing: bool,
    /// A bot to ask for as soon as the player is in.
    pub(crate) rival: Option<BotStrength>,
    /// The player's last choice of chart, if they have made one. A room forgets it along with the
    /// seat of one who is away, so it is told again on each connection.
    chart: Option<Option<ChartChoice>>,
}

impl Room {
    /// `song` saves fetching the room's song, if it is that one.
    pub(crate) fn enter(session: Session, address: RoomAddress, song: Option<Arc<Song>>) -> Self {
        Self { song: RoomSong::with(song), ..Self::of(RoomLink::join(session, address)) }
    }

    pub(crate) fn of(link: RoomLink) -> Self {
        let (song, activity, rival, chart) = Default::default();
        Self { link, song, activity, is_eager: false, is_queueing: false, rival, chart }
    }

    /// The chart that the player has asked for in place of the room's own.
    pub(crate) fn chart(&self) -> Option<ChartChoice> {
        self.chart.unwrap_or_else(|| self.link.me()?.chart)
    }

    pub(crate) fn choose_chart(&mut self, choice: Option<ChartChoice>) {
        self.chart = Some(choice);
        self.link.send(&ClientMessage::Chart(choice));
    }

    pub(crate) fn order(&self, order: Order) {
        self.link.send(&ClientMessage::Order(order));
    }

    pub(crate) fn is_host(&self) -> bool {
        self.link.id().is_some() && self.link.view().is_some_and(|view| view.host == self.link.id())
    }

    /// Whether the next course is the player's to choose.
    pub(crate) fn has_pick(&self) -> bool {
        match self.link.view().filter(|view| view.rules.pick_passes) {
            Some(view) => view.turn.is_some_and(|turn| Some(turn.player) == self.link.id()),
            None => self.is_host(),
        }
    }

    /// Whether the pick has come round to the player, and the others are waiting for it.
    pub(crate) fn owes_pick(&self) -> bool {
        let lobby = self.link.view().filter(|view| view.phase == Phase::Lobby);
        self.has_pick() && lobby.and_then(|view| view.turn).is_some_and(|turn| !turn.has_picked)
    }

    /// Whether the player is ready, or will be once they have the song and the race is over.
    pub(crate) fn is_ready(&self) -> bool {
        use MemberState::{Loaded, Loading, Ready};
        self.is_eager
            || self.link.me().is_some_and(|me| matches!(me.state, Ready | Loading | Loaded))
    }

    pub(crate) fn set_ready(&mut self, ready: bool) {
        self.is_eager = ready;
        if !ready && self.link.view().is_some_and(|view| view.phase == Phase::Lobby) {
            self.link.set_ready(false);
        }
    }

    /// Gives a message for the player, if something was refused.
    pub(crate) fn update(&mut self, now: Moment) -> Option<String> {
        let (mut refusal, was_in) = (None, self.link.view().is_some());
        let was_connected = self.link.is_connected();
        let was_won = self.link.view().is_some_and(|view| view.winner.is_some());
        self.link.update(now, |event| match event {
            RoomEvent::Judged(rival, judgment) => self.activity.judged(rival, judgment, now),
            RoomEvent::Emoted(member, emote) => self.activity.emoted(member, emote, now),
            RoomEvent::Refused(error) => refusal = Some(error.message),
        });
        let view = self.link.view()?;
        if !was_in {
            tracing::info!("in room {}", view.code);
        }
        if let Some(winner) = view.winner.as_ref().filter(|_| !was_won) {
            tracing::info!("{} wins the match", winner.name);
        }
        if self.link.is_connected() && !was_connected {
            self.chart.into_iter().for_each(|choice| self.link.send(&ClientMessage::Chart(choice)));
            if let Some(strength) = self.rival.take() {
                self.link.send(&ClientMessage::Order(Order::AddBot { strength }));
            }
        }
        self.activity.update(view, self.link.id(), now);
        self.song.update(&self.link);
        let can_race = view.fresh || self.song.is_at_hand(view);
        if self.is_eager && can_race && view.phase == Phase::Lobby && self.link.is_connected() {
            self.is_eager = false;
            self.link.set_ready(true);
        }
        refusal
    }
}
