//! The services, as every screen is given them.

use std::path::PathBuf;

use pulsegrid_shared::run::Mode;
use pulsegrid_shared::{Millis, SongId};

use super::events::Draft;
use super::{EntryPoint, GameMode, Modes, Screen};
use crate::platform::audio::{Audio, Cue};
use crate::platform::input::Controls;
use crate::platform::{Moment, Storage};
use crate::ruleset::FieldContext;
use crate::services::art::Art;
use crate::services::autosave::Autosave;
use crate::services::diagnostics::Diagnostics;
use crate::services::last_race::LastRace;
use crate::services::library::Library;
use crate::services::music::Music;
use crate::services::notices::Notices;
use crate::services::online::{Connection, Target};
use crate::services::profile::{Profile, ProgressEvent};
use crate::services::room::Room;
use crate::services::settings::{Settings, SettingsStore};
use crate::services::verdicts::Verdicts;
use crate::ui::Page;

/// What the game keeps in the data folder that other users of the computer must not read.
const PRIVATE: &[&str] = &[
    "accounts",
    "cache",
    "charts",
    "consent",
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

/// What outlives any one screen.
pub(crate) struct Context {
    /// When this frame began.
    pub(crate) now: Moment,
    pub(crate) page: Page,
    pub(crate) controls: Controls,
    pub(crate) modes: Modes,
    pub(crate) music: Music,
    pub(crate) library: Library,
    pub(crate) art: Art,
    pub(crate) autosave: Autosave,
    pub(crate) connection: Connection,
    pub(crate) room: Option<Room>,
    pub(crate) storage: Storage,
    /// The last race that the player played to its end.
    pub(crate) last_race: Option<LastRace>,
    pub(crate) event_draft: Draft,
    pub(crate) notices: Notices,
    pub(crate) verdicts: Verdicts,
    pub(crate) debug: Diagnostics,
    /// Changes are saved in the background.
    pub(crate) profile: Profile,
    pub(crate) settings: SettingsStore,
    /// Whether the pad is to shake at the end of this frame.
    pub(crate) wants_rumble: bool,
    /// The revision of the settings that the sound follows.
    configured: Option<u64>,
}

impl Context {
    pub(crate) fn new(
        modes: Modes,
        audio: Audio,
        target: Target,
        storage: Storage,
        mut profile: Profile,
    ) -> Self {
        storage.make_private(PRIVATE);
        profile.set_mode_achievements(modes.iter().flat_map(|mode| mode.achievements()).collect());
        Self {
            now: Moment::now(),
            page: Page::WIDE,
            controls: Controls::default(),
            modes,
            music: Music::new(audio),
            library: Library::start(storage.clone()),
            connection: Connection::start(target, storage.clone(), profile.name.clone()),
            art: Art::default(),
            autosave: Autosave::new(storage.clone()),
            room: None,
            last_race: None,
            event_draft: Draft::default(),
            notices: Notices::load(storage.clone()),
            verdicts: Verdicts::default(),
            storage,
            profile,
            debug: Diagnostics::new(),
            wants_rumble: false,
            settings: SettingsStore::default(),
            configured: None,
        }
    }

    pub(crate) fn mode(&self, mode: Mode) -> &'static dyn GameMode {
        *self.modes.iter().find(|known| known.mode() == mode).expect("the game has every mode")
    }

    pub(crate) fn open(&self, entry: EntryPoint) -> Box<dyn Screen> {
        self.modes.iter().find_map(|mode| mode.open(entry)).expect("some mode has each entry point")
    }

    /// The part of it that a field gets.
    pub(crate) fn for_field(&self) -> FieldContext<'_> {
        let Self { now, page, controls, profile, .. } = self;
        FieldContext {
            now: *now,
            page,
            controls,
            settings: self.settings(),
            theme: profile.theme,
            audio: self.audio(),
        }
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

    /// Takes the settings from their file.
    pub(crate) fn read_settings(&mut self) {
        (self.settings, self.configured) = (SettingsStore::open(&self.storage), None);
    }

    /// Shakes the pad, if the player likes that.
    pub(crate) fn rumble(&mut self) {
        self.wants_rumble = self.settings().play.rumble;
    }

    /// Shows a message about something that went wrong, which the debug panel keeps.
    pub(crate) fn report_error(&mut self, trouble: &str) {
        self.debug.last_error = Some(trouble.into());
        self.notify(trouble);
    }

    /// Shows a message for a few seconds, whichever screen is up.
    pub(crate) fn notify(&mut self, message: &str) {
        self.notices.add(message);
    }

    /// Updates the services, at the start of a frame.
    pub(crate) fn update(&mut self, now: Moment) {
        self.debug.add_frame(now.seconds_since(self.now));
        self.now = now;
        if self.configured.replace(self.settings.revision()) != self.configured {
            self.music.configure(self.settings.get());
        }
        if let Some(trouble) = self.settings.update(now) {
            self.report_error(&trouble);
        }
        self.music.update(now);
        self.art.update();
        self.verdicts.update(&mut self.connection, &mut self.profile, &mut self.notices, now);
        if let Some(notice) = self.connection.take_notice() {
            self.notify(&notice);
        }
        if let Some(refusal) = self.room.as_mut().and_then(|room| room.update(now)) {
            self.report_error(&refusal);
        }
        let link = self.room.as_ref().map(|room| &room.link);
        if let Some(event) = self.last_race.as_mut().and_then(|race| race.update(link, now)) {
            self.profile.record(event);
        }
        if let Some(trouble) = self.profile.update(now) {
            self.report_error(&trouble);
        }
        if let Some(trouble) = self.autosave.update(now) {
            self.report_error(&trouble);
        }
        self.notices.save(now);
    }

    /// A file of the song that has a wanted id, or had one in version 0.1.
    pub(crate) fn find_song(&self, is_wanted: impl Fn(SongId) -> bool) -> Option<PathBuf> {
        self.library.find(&is_wanted).or_else(|| {
            let mut songs = self.profile.career().former_ids.iter();
            self.library.locate(*songs.find(|(_, ids)| ids.iter().any(|&id| is_wanted(id)))?.0)
        })
    }

    /// Gives a song the bests and the offset that version 0.1 kept under its file's hash.
    pub(crate) fn follow_song(&mut self, former: SongId, song: SongId) {
        self.profile.record(ProgressEvent::SongIdentified { former, song });
        if self.settings().timing.song(former) != Millis::ZERO {
            self.settings_mut().timing.follow_song(former, song);
        }
    }

    /// Updates those that stand still or keep quiet while a run `is_playing`.
    pub(crate) fn update_around_run(&mut self, is_playing: bool) {
        if let Some(notice) = self.library.update(is_playing) {
            self.notify(&notice);
        }
        for (former, song) in self.library.take_identified() {
            self.follow_song(former, song);
        }
        if let count @ 1.. = self.library.take_arrivals() {
            tracing::info!("{count} songs joined the library");
            self.profile.record(ProgressEvent::SongsAdded(count));
        }
        if self.notices.announce(self.profile.take_rewards(), self.now, is_playing) {
            self.audio().cue(Cue::Complete);
        }
        self.notices.count_frame(self.now, is_playing);
    }

    pub(crate) fn is_saving(&self) -> bool {
        self.profile.is_saving()
            || self.settings.is_saving()
            || self.autosave.is_saving()
            || self.library.is_saving()
            || self.connection.is_sending()
            || self.connection.has_answers()
            || self.notices.is_saving()
    }
}
