//! Getting the song that a room plays, and telling the room how that is going.

use std::sync::Arc;

use pulsegrid_shared::SongId;
use pulsegrid_shared::protocol::{Access, ClientMessage, Phase, RoomView};

use crate::platform::http::Meter;
use crate::platform::task::Task;
use crate::services::online::RoomLink;
use crate::services::song::{self, Song};

/// The room hears of a download in steps of this many percent, which keeps it within its rate.
const STEP: u8 = 4;

/// The song of the room's course, as far as it has been loaded.
#[derive(Default)]
pub(crate) struct RoomSong {
    wanted: Option<SongId>,
    fetching: Task<anyhow::Result<Arc<Song>>>,
    meter: Meter,
    result: Option<Result<Arc<Song>, String>>,
    /// What the room was last told, on this connection.
    reported: Option<Option<u8>>,
}

impl RoomSong {
    pub(crate) fn with(song: Option<Arc<Song>>) -> Self {
        Self { wanted: song.as_ref().map(|song| song.id), result: song.map(Ok), ..Self::default() }
    }

    pub(crate) fn get(&self) -> Option<&Arc<Song>> {
        self.result.as_ref()?.as_ref().ok()
    }

    /// Why it could not be had, if it could not.
    pub(crate) fn problem(&self) -> Option<&str> {
        self.result.as_ref()?.as_ref().err().map(String::as_str)
    }

    /// Whether the room's course can be played: it has no song, or the song is here.
    pub(crate) fn is_at_hand(&self, view: &RoomView) -> bool {
        view.course.song.as_ref().map(|song| song.id) == self.get().map(|song| song.id)
    }

    /// How much of a file has come, in percent, while it is on its way.
    pub(crate) fn download(&self) -> Option<u8> {
        let is_coming = matches!(self.wanted, Some(SongId::File(_))) && self.result.is_none();
        is_coming.then(|| self.meter.percent())
    }

    pub(crate) fn try_again(&mut self) {
        self.wanted = None;
    }

    pub(super) fn update(&mut self, link: &RoomLink) {
        let Some(view) = link.view() else { return };
        // Only a quick match's first song is known before it loads, and only members get files.
        let is_sample =
            view.fresh && view.phase == Phase::Lobby && view.access != Access::QuickMatch;
        let can_get = |id| link.id().is_some() || matches!(id, SongId::Composed(_));
        let song = view.course.song.as_ref().filter(|song| can_get(song.id));
        if self.wanted != song.map(|song| song.id) && !is_sample {
            *self = Self {
                wanted: song.map(|song| song.id),
                reported: self.reported,
                ..Self::default()
            };
            if let Some(song) = song.cloned() {
                let (session, meter) = (link.session().clone(), self.meter.clone());
                self.fetching = Task::spawn(song::for_room(session, view.code, song, meter));
            }
        }
        if let Some(result) = self.fetching.poll() {
            self.result = Some(result.map_err(|error| format!("{error:#}")));
        }
        let percent = self.download().map(|percent| percent - percent % STEP);
        if !link.is_connected() {
            self.reported = None;
        } else if link.id().is_some() && self.reported.replace(percent) != Some(percent) {
            link.send(&ClientMessage::Download { percent });
        }
    }
}
