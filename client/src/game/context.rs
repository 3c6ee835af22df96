//! What outlives any one screen.

use super::debug::DebugPanel;
use super::jukebox::Jukebox;
use super::notices::Notices;
use super::verdicts::Verdicts;
use super::{LastRace, Room};
use crate::library::Library;
use crate::online::{Connection, Target};
use crate::platform::audio::Audio;
use crate::platform::input::Controls;
use crate::platform::{Moment, Storage};
use crate::profile::{Deed, Profile};
use crate::settings::{Keeper, Settings};
use crate::ui::Page;

/// What the game keeps in the data folder that other users of the computer must not read.
const PRIVATE: &[&str] = &[
    "accounts",
    "cache",
    "embedded-server",
    "exports",
    "journal",
    "library",
    "notices",
    "outbox",
    "profile.json",
    "replays",
    "servers.json",
    "settings.toml",
    "tickets",
];

pub(crate) struct Context {
    /// When this frame began.
    pub(crate) now: Moment,
    pub(crate) page: Page,
    pub(crate) controls: Controls,
    pub(crate) music: Jukebox,
    pub(crate) library: Library,
    pub(crate) connection: Connection,
    pub(crate) room: Option<Room>,
    pub(crate) storage: Storage,
    /// The last race that the player played to its end.
    pub(crate) last_race: Option<LastRace>,
    pub(crate) notices: Notices,
    pub(super) verdicts: Verdicts,
    pub(crate) debug: DebugPanel,
    /// Whether the pad is to shake at the end of this frame.
    pub(super) shakes: bool,
    profile: Profile,
    pub(super) settings: Keeper,
    /// The revision of the settings that the sound follows.
    configured: Option<u64>,
}

impl Context {
    pub(crate) fn new(audio: Audio, target: Target, storage: Storage, profile: Profile) -> Self {
        storage.make_private(PRIVATE);
        Self {
            now: Moment::now(),
            page: Page::WIDE,
            controls: Controls::default(),
            music: Jukebox::new(audio),
            library: Library::start(storage.clone()),
            connection: Connection::start(target, storage.clone(), profile.name.clone()),
            room: None,
            last_race: None,
            notices: Notices::load(storage.clone()),
            verdicts: Verdicts::default(),
            storage,
            profile,
            debug: DebugPanel::new(),
            shakes: false,
            settings: Keeper::default(),
            configured: None,
        }
    }

    /// For fixtures, benchmarks and tests: with no sound device, and no server that answers.
    pub(crate) fn unplugged(storage: Storage, profile: Profile) -> Self {
        let mut context = Self::new(Audio::unplugged(), Target::Embedded, storage, profile);
        context.connection.pose(Target::Embedded, None);
        context
    }

    pub(crate) fn audio(&self) -> &Audio {
        self.music.audio()
    }

    pub(crate) fn settings(&self) -> &Settings {
        self.settings.get()
    }

    /// Changes take effect in the next frame, and are saved in the background.
    pub(crate) fn settings_mut(&mut self) -> &mut Settings {
        self.settings.get_mut()
    }

    /// Why the settings file cannot be used, if it cannot.
    pub(crate) fn settings_trouble(&self) -> Option<&str> {
        self.settings.trouble()
    }

    /// Takes the settings from their file.
    pub(crate) fn read_settings(&mut self) {
        (self.settings, self.configured) = (Keeper::open(&self.storage), None);
    }

    pub(crate) fn profile(&self) -> &Profile {
        &self.profile
    }

    /// Changes are saved in the background.
    pub(crate) fn profile_mut(&mut self) -> &mut Profile {
        &mut self.profile
    }

    /// Reports something that achievements count.
    pub(crate) fn record(&mut self, deed: Deed) {
        self.profile.record(deed);
    }

    /// Shakes the pad, if the player likes that.
    pub(crate) fn rumble(&mut self) {
        self.shakes = self.settings().play.rumble;
    }

    /// Shows a message about something that went wrong, which the debug panel keeps.
    pub(crate) fn complain(&mut self, trouble: &str) {
        self.debug.add_error(trouble);
        self.notify(trouble);
    }

    /// Shows a message for a few seconds, over whichever screen is up.
    pub(crate) fn notify(&mut self, message: &str) {
        self.notices.add(message);
    }

    pub(crate) fn update(&mut self, now: Moment) {
        self.debug.add_frame(now.seconds_since(self.now));
        self.now = now;
        if self.configured.replace(self.settings.revision()) != self.configured {
            self.music.configure(self.settings.get());
        }
        if let Some(trouble) = self.settings.update(now) {
            self.complain(&trouble);
        }
        self.music.update(now);
        self.update_verdicts();
        if let Some(notice) = self.connection.take_notice() {
            self.notify(&notice);
        }
        if let Some(refusal) = self.room.as_mut().and_then(|room| room.update(now)) {
            self.complain(&refusal);
        }
        let link = self.room.as_ref().map(|room| &room.link);
        if let Some(deed) = self.last_race.as_mut().and_then(|race| race.update(link, now)) {
            self.record(deed);
        }
        if let Some(trouble) = self.profile.update(now) {
            self.complain(&trouble);
        }
        self.notices.save();
    }

    pub(crate) fn is_saving(&self) -> bool {
        self.profile.is_saving()
            || self.settings.is_saving()
            || self.library.is_saving()
            || self.connection.is_sending()
            || self.connection.has_answers()
            || self.notices.is_saving()
    }
}
