//! What outlives any one screen.

use pulsegrid_shared::Millis;
use pulsegrid_shared::protocol::Verdict;

use super::Room;
use super::debug::DebugPanel;
use super::jukebox::Jukebox;
use crate::library::Library;
use crate::online::{Connection, Target};
use crate::platform::audio::Audio;
use crate::platform::input::Controls;
use crate::platform::{Moment, Storage};
use crate::profile::{Deed, Profile};
use crate::settings::{Keeper, Settings};
use crate::ui::{Page, format};

const NOTICE_LIFE: Millis = Millis(6000);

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
    /// The answer for the last run that had to wait in the outbox.
    pub(crate) late_verdict: Option<Verdict>,
    pub(crate) debug: DebugPanel,
    /// Whether the pad is to shake at the end of this frame.
    pub(super) shakes: bool,
    profile: Profile,
    pub(super) settings: Keeper,
    /// The revision of the settings that the sound follows.
    configured: Option<u64>,
    notice: Option<(String, Moment)>,
}

impl Context {
    pub(crate) fn new(audio: Audio, target: Target, storage: Storage, profile: Profile) -> Self {
        Self {
            now: Moment::now(),
            page: Page::WIDE,
            controls: Controls::default(),
            music: Jukebox::new(audio),
            library: Library::start(storage.clone()),
            connection: Connection::start(target, storage.clone(), profile.name.clone()),
            room: None,
            late_verdict: None,
            storage,
            profile,
            debug: DebugPanel::new(),
            shakes: false,
            settings: Keeper::default(),
            configured: None,
            notice: None,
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
        tracing::info!("{message}");
        self.notice = Some((format::sentence(message), self.now + NOTICE_LIFE));
    }

    pub(super) fn notice(&self) -> Option<&str> {
        self.notice.as_ref().filter(|(_, until)| self.now < *until).map(|(text, _)| text.as_str())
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
        for answer in self.connection.update(now) {
            self.late_verdict = answer.clone().ok();
            self.notify(&match answer {
                Ok(verdict) => format!("a waiting run was sent: {}", format::number(verdict.score)),
                Err(failure) => format!("a waiting run was refused: {failure}"),
            });
        }
        if let Some(notice) = self.connection.take_notice() {
            self.notify(&notice);
        }
        if let Some(refusal) = self.room.as_mut().and_then(|room| room.update(now)) {
            self.complain(&refusal);
        }
        if let Some(deed) = self.room.as_mut().and_then(Room::take_deed) {
            self.record(deed);
        }
        if let Some(trouble) = self.profile.update(now) {
            self.complain(&trouble);
        }
    }

    pub(crate) fn is_saving(&self) -> bool {
        self.profile.is_saving()
            || self.settings.is_saving()
            || self.library.is_saving()
            || self.connection.is_sending()
    }
}
