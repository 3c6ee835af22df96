//! Messages and achievements that are shown for a few seconds, whichever screen is up. None
//! replaces another.

use std::collections::VecDeque;

use pulsegrid_shared::{Millis, TicketId, words};
use serde::{Deserialize, Serialize};

use super::profile::Reward;
use super::saver::Saver;
use crate::platform::{self, Moment, Storage, calendar};
use crate::services::document::{self, Document};

const FOLDER: &str = "notices";
/// How long each is in view.
const LIFE: Millis = Millis(6000);
/// The same for a reward. Those are shown one at a time.
const REWARD_LIFE: Millis = Millis(3600);
/// Any more wait their turn.
const SHOWN_AT_ONCE: usize = 3;
/// A longer frame, as when the computer has slept, was not looked at for all its length.
const LONGEST_FRAME: Millis = Millis(250);

/// What a kept notice is about, by which it can be withdrawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Topic {
    Run(TicketId),
    SoundBuffer,
    Forfeit,
}

/// The file of a kept notice.
#[derive(Serialize, Deserialize)]
struct Unread {
    text: String,
}

impl Document for Unread {
    const NAME: &str = "notice";
}

struct Notice {
    text: String,
    /// How much longer it is to be in view.
    left: Millis,
    /// The name of its file, if it is kept.
    file: Option<String>,
    topic: Option<Topic>,
}

/// Every notice that has yet to have its time in view, oldest first.
pub(crate) struct Notices {
    storage: Storage,
    notices: Vec<Notice>,
    counted_to: Moment,
    /// Files to write, or with no content to remove, in order.
    unsaved: VecDeque<(String, Option<Unread>)>,
    saver: Saver<()>,
    rewards: VecDeque<Reward>,
    /// The reward in view, and since when.
    reward: Option<(Reward, Moment)>,
}

impl Notice {
    fn may_show(&self, playing: bool) -> bool {
        !playing || self.file.is_none()
    }
}

impl Notices {
    /// Starts with those that were kept and not seen before the game last closed.
    pub(crate) fn load(storage: Storage) -> Self {
        let mut files = storage.list(FOLDER);
        files.sort();
        let read = |file: String| {
            let loaded = document::load(&storage, &file);
            let Unread { text } =
                loaded.inspect_err(|error| tracing::warn!("{error:#}")).ok()??;
            tracing::info!("unread: {text}");
            Some(Notice { text, left: LIFE, file: Some(file), topic: None })
        };
        let notices = files.into_iter().filter_map(read).collect();
        let (unsaved, saver, rewards) = Default::default();
        Self { storage, notices, counted_to: Moment::now(), unsaved, saver, rewards, reward: None }
    }

    /// Shows a message as soon as there is room. One that is there already starts its time again.
    pub(crate) fn add(&mut self, message: &str) {
        tracing::info!("{message}");
        let text = words::sentence(message);
        match self.notices.iter_mut().find(|notice| notice.text == text) {
            Some(same) => same.left = LIFE,
            None => self.notices.push(Notice { text, left: LIFE, file: None, topic: None }),
        }
    }

    /// Adds a message that must not be missed: it waits for a run to end, and is kept on disk
    /// until it has been seen. It takes the place of any earlier one on its topic.
    pub(crate) fn keep(&mut self, message: &str, topic: Topic) {
        tracing::info!("{message}");
        self.withdraw(topic);
        let text = words::sentence(message);
        let file = format!("{FOLDER}/{}-{:08x}.json", calendar::now().0, platform::random());
        self.unsaved.push_back((file.clone(), Some(Unread { text: text.clone() })));
        self.notices.push(Notice { text, left: LIFE, file: Some(file), topic: Some(topic) });
    }

    /// Drops the notice on a topic, since the player has learnt of it in another way.
    pub(crate) fn withdraw(&mut self, topic: Topic) {
        self.remove(|notice| notice.topic == Some(topic));
    }

    /// Those in view. `playing` is whether a run is on the screen.
    pub(crate) fn shown(&self, playing: bool) -> impl Iterator<Item = &str> {
        let shown = self.notices.iter().filter(move |notice| notice.may_show(playing));
        shown.take(SHOWN_AT_ONCE).map(|notice| notice.text.as_str())
    }

    /// Brings on the next reward when one is due, and says whether it did. They wait for a run to end.
    pub(crate) fn announce(&mut self, earned: Vec<Reward>, now: Moment, playing: bool) -> bool {
        self.rewards.extend(earned);
        let is_due = playing || self.reward.is_none_or(|(_, since)| now > since + REWARD_LIFE);
        if is_due {
            self.reward = self.rewards.pop_front_if(|_| !playing).map(|reward| (reward, now));
        }
        is_due && self.reward.is_some()
    }

    /// The reward in view, and the seconds to the nearer end of its time.
    pub(crate) fn reward(&self, now: Moment) -> Option<(Reward, f32)> {
        let (reward, since) = self.reward?;
        Some((reward, now.seconds_since(since).min((since + REWARD_LIFE).seconds_since(now))))
    }

    /// Counts a frame toward the time of those in view.
    pub(crate) fn count_frame(&mut self, now: Moment, playing: bool) {
        let passed = now.since(std::mem::replace(&mut self.counted_to, now));
        let shown = self.notices.iter_mut().filter(|notice| notice.may_show(playing));
        for notice in shown.take(SHOWN_AT_ONCE) {
            notice.left = notice.left - passed.clamp(Millis::ZERO, LONGEST_FRAME);
        }
        self.remove(|notice| notice.left <= Millis::ZERO);
    }

    fn remove(&mut self, is_done: impl Fn(&Notice) -> bool) {
        let done = self.notices.extract_if(.., |notice| is_done(notice));
        self.unsaved.extend(done.filter_map(|notice| Some((notice.file?, None))));
    }

    pub(crate) fn is_saving(&self) -> bool {
        self.saver.is_busy(!self.unsaved.is_empty())
    }

    /// Brings the files up to date in the background. If that fails, a notice is still shown.
    pub(crate) fn save(&mut self, now: Moment) {
        self.saver.poll(now);
        if self.unsaved.is_empty() || !self.saver.can_start(now) {
            return;
        }
        let (storage, changes) = (self.storage.clone(), std::mem::take(&mut self.unsaved));
        self.saver.start(move || {
            for (file, content) in changes {
                match content {
                    Some(unread) => document::save(&storage, &file, &unread).ok(),
                    None => storage.remove(&file).ok(),
                };
            }
            ((), Ok(()))
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn open(folder: &tempfile::TempDir) -> Notices {
        Notices::load(Storage::new(Some(folder.path().into())).unwrap())
    }

    /// Lets a notice's whole life pass, and saves.
    fn wait(notices: &mut Notices, playing: bool) {
        for _ in 0..LIFE.0 / 100 {
            notices.count_frame(notices.counted_to + Millis(100), playing);
        }
        while notices.is_saving() {
            notices.save(notices.counted_to);
            std::thread::yield_now();
        }
    }

    #[test]
    fn each_of_many_notices_has_its_whole_time_in_view_and_a_repeat_is_shown_once() {
        let mut notices = open(&tempfile::tempdir().unwrap());
        ["one", "two", "two", "three", "four"].into_iter().for_each(|text| notices.add(text));
        assert!(notices.shown(false).eq(["One.", "Two.", "Three."]));
        wait(&mut notices, false);
        assert!(notices.shown(false).eq(["Four."]));
        wait(&mut notices, false);
        assert_eq!(notices.shown(false).count(), 0);
    }

    #[test]
    fn a_kept_notice_outlasts_a_run_and_a_restart_until_it_has_been_seen() {
        let folder = tempfile::tempdir().unwrap();
        let mut notices = open(&folder);
        notices.keep("refused", Topic::Run(TicketId([1; 16])));
        wait(&mut notices, true);
        assert_eq!(notices.shown(true).count(), 0);

        let mut notices = open(&folder);
        assert!(notices.shown(false).eq(["Refused."]));
        wait(&mut notices, false);
        assert_eq!(open(&folder).shown(false).count(), 0);
    }
}
