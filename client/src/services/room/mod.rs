//! The room that the player is in or watches: its link, its song, its bots and what goes on in it.

mod activity;
mod bots;
mod song;

use std::sync::Arc;

use pulsegrid_shared::protocol::{MemberState, Phase, RoomAddress};

use self::activity::Activity;
use self::bots::Bots;
pub(crate) use self::song::RoomSong;
use crate::platform::Moment;
use crate::services::online::{RoomEvent, RoomLink, Session};
use crate::services::song::Song;

/// The room that the player is in or watches.
pub(crate) struct Room {
    pub(crate) link: RoomLink,
    pub(crate) song: RoomSong,
    pub(crate) bots: Bots,
    pub(crate) activity: Activity,
    /// Whether the player wants to race, which the room is told as soon as they can.
    is_eager: bool,
}

impl Room {
    /// `song` saves fetching the room's song, if it is that one.
    pub(crate) fn enter(session: Session, address: RoomAddress, song: Option<Arc<Song>>) -> Self {
        let bots = Bots::for_room(session.api.clone(), address.clone());
        Self { bots, song: RoomSong::with(song), ..Self::of(RoomLink::join(session, address)) }
    }

    pub(crate) fn of(link: RoomLink) -> Self {
        let (song, bots, activity) = Default::default();
        Self { link, song, bots, activity, is_eager: false }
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
        self.link.update(now, |event| match event {
            RoomEvent::Judged(rival, judgment) => self.activity.judged(rival, judgment, now),
            RoomEvent::Emoted(member, emote) => self.activity.emoted(member, emote, now),
            RoomEvent::Refused(error) => refusal = Some(error.message),
        });
        let view = self.link.view()?;
        if !was_in {
            tracing::info!("in room {}", view.code);
        }
        self.activity.update(view, self.link.id(), now);
        self.song.update(&self.link);
        let can_race = view.fresh || self.song.is_at_hand(view);
        if self.is_eager && can_race && view.phase == Phase::Lobby && self.link.is_connected() {
            self.is_eager = false;
            self.link.set_ready(true);
        }
        refusal.or_else(|| self.bots.update())
    }
}
