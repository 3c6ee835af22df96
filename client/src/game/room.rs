//! The room that the player is in: its link, its song, its bots and what rivals have just done.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use pulsegrid_shared::protocol::{Phase, PlayerName, RoomAddress};
use pulsegrid_shared::run::{Judgment, Skill};
use pulsegrid_shared::{PlayerId, SongId};

use crate::bot::Bot;
use crate::online::{RoomEvent, RoomLink, Session};
use crate::platform::Moment;
use crate::platform::task::Task;
use crate::song::{self, Song};

/// How many of each rival's judgments are kept to show.
const RECENT_JUDGMENTS: usize = 24;
/// Each bot's name and skill in thousandths. The first is a fair match for a newcomer.
const BOTS: [(&str, u16); 7] = [
    ("Static", 150),
    ("Raster", 400),
    ("Neon", 580),
    ("Vector", 700),
    ("Chrome", 790),
    ("Laser", 860),
    ("Turbo", 930),
];

pub(crate) struct Room {
    pub(crate) link: RoomLink,
    address: RoomAddress,
    /// The song that has been asked for, and the work of getting it.
    fetching: Option<(SongId, Task<anyhow::Result<Arc<Song>>>)>,
    song: Option<Result<Arc<Song>, String>>,
    bots: Vec<Task<anyhow::Result<()>>>,
    recent: BTreeMap<PlayerId, VecDeque<(Judgment, Moment)>>,
}

impl Room {
    /// `song` saves fetching the room's song, if it is that one.
    pub(crate) fn enter(session: Session, address: RoomAddress, song: Option<Arc<Song>>) -> Self {
        Self {
            link: RoomLink::join(session, address.clone()),
            address,
            fetching: None,
            song: song.map(Ok),
            bots: Vec::new(),
            recent: BTreeMap::new(),
        }
    }

    /// The room's song, or why it could not be had. `None` while it is on its way.
    pub(crate) fn song(&self) -> Option<&Result<Arc<Song>, String>> {
        self.song.as_ref()
    }

    /// Tries again to get a song that failed.
    pub(crate) fn refetch(&mut self) {
        (self.song, self.fetching) = (None, None);
    }

    /// A rival's latest judgments, oldest first, each with when it came.
    pub(crate) fn recent(
        &self,
        rival: PlayerId,
    ) -> impl DoubleEndedIterator<Item = &(Judgment, Moment)> {
        self.recent.get(&rival).into_iter().flatten()
    }

    /// Brings in a bot, which races for as long as this player stays.
    pub(crate) fn add_bot(&mut self) {
        let (api, address) = (self.link.session().api.clone(), self.address.clone());
        let (name, skill) = BOTS[self.bots.len() % BOTS.len()];
        let skill = Skill::per_mille(skill);
        self.bots.push(Task::spawn(async move {
            let name: PlayerName = name.parse().map_err(anyhow::Error::msg)?;
            let bot = Bot { session: Session::for_bot(&api, name).await?, skill };
            let mut link = bot.enter(address);
            loop {
                bot.race(&mut link, |_| {}).await?;
            }
        }));
    }

    pub(crate) fn has_bots(&self) -> bool {
        !self.bots.is_empty()
    }

    /// Sends away the bot that came last.
    pub(crate) fn remove_bot(&mut self) {
        self.bots.pop();
    }

    /// Gives a message for the player, if something was refused.
    pub(super) fn update(&mut self, now: Moment) -> Option<String> {
        let (mut refusal, was_in) = (None, self.link.me().is_some());
        self.link.update(now, |event| match event {
            RoomEvent::Judged(rival, judgment) => {
                let recent = self.recent.entry(rival).or_default();
                if recent.len() == RECENT_JUDGMENTS {
                    recent.pop_front();
                }
                recent.push_back((judgment, now));
            }
            RoomEvent::Emoted(..) => {}
            RoomEvent::Refused(error) => refusal = Some(error.message),
        });
        if !was_in && self.link.me().is_some() {
            tracing::info!("in room {}", self.link.code());
        }
        if self.link.view().is_some_and(|view| view.phase == Phase::Loading) {
            self.recent.clear();
        }
        self.fetch_song();
        self.bots.retain_mut(|bot| {
            let Some(Err(error)) = bot.poll() else { return true };
            refusal = Some(format!("a bot cannot play: {error:#}"));
            false
        });
        refusal
    }

    fn fetch_song(&mut self) {
        let Some(view) = self.link.view() else { return };
        let Some(wanted) = &view.course.song else { return self.refetch() };
        let has_it = matches!(&self.song, Some(Ok(song)) if song.id == wanted.id);
        match &mut self.fetching {
            Some((id, task)) if *id == wanted.id => {
                if let Some(result) = task.poll() {
                    self.song = Some(result.map_err(|error| format!("{error:#}")));
                }
            }
            _ if has_it => {}
            _ => {
                let fetch = song::for_room(
                    self.link.session().clone(),
                    view.code,
                    wanted.clone(),
                    Default::default(),
                );
                (self.fetching, self.song) = (Some((wanted.id, Task::spawn(fetch))), None);
            }
        }
    }
}
