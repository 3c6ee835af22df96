//! Builds each feature from what it needs, and joins them into a server. No feature imports this.

mod health;
mod housekeeping;
mod metrics;
mod openapi;
mod router;

use std::ops::Deref;
use std::sync::Arc;

use axum::extract::FromRef;
use pulsegrid_shared::ServerId;
use pulsegrid_shared::protocol::Date;

use crate::accounts::Accounts;
use crate::addresses::Addresses;
#[cfg(feature = "webhook")]
use crate::announcer::Announcer;
use crate::clock::Clock;
use crate::courses::{Courses, Dailies};
use crate::events::Events;
use crate::listener::{self, Gate, Listener};
use crate::recounts::Recounts;
use crate::replays::Replays;
use crate::rooms::Rooms;
use crate::runs::Runs;
use crate::secrets::{SeedSource, ServerSecret, random};
use crate::songs::{self, AudioFiles, Songs};
use crate::store::{SECRET, Store};
use crate::tickets::Tickets;
use crate::uptime::Uptime;
use crate::web::Bundle;
use crate::{Config, StartError, limits};

/// The router's state. A clone shares all of it.
#[derive(Clone)]
pub(crate) struct App(Arc<Features>);

/// Every feature, and the services under them.
pub(crate) struct Features {
    id: ServerId,
    secret: ServerSecret,
    gate: Arc<Gate>,
    bundle: Arc<Bundle>,
    runs: Arc<Runs>,
    pub(crate) clock: Clock,
    pub(crate) store: Store,
    pub(crate) addresses: Arc<Addresses>,
    pub(crate) uptime: Arc<Uptime>,
    pub(crate) songs: Arc<Songs>,
    pub(crate) accounts: Arc<Accounts>,
    pub(crate) courses: Arc<Courses>,
    pub(crate) recounts: Arc<Recounts>,
    pub(crate) events: Arc<Events>,
    #[cfg(feature = "webhook")]
    announcer: Option<Arc<Announcer>>,
    pub(crate) rooms: Arc<Rooms>,
    pub(crate) tickets: Arc<Tickets>,
    pub(crate) replays: Arc<Replays>,
}

impl Deref for App {
    type Target = Features;

    fn deref(&self) -> &Features {
        &self.0
    }
}

/// Lets a handler ask for each of these fields as its `State`.
macro_rules! substates {
    ($($field:ident: $kind:ty,)*) => {$(
        impl FromRef<App> for $kind {
            fn from_ref(app: &App) -> Self {
                app.$field.clone()
            }
        }
    )*};
}

substates! {
    secret: ServerSecret,
    clock: Clock,
    store: Store,
    bundle: Arc<Bundle>,
    addresses: Arc<Addresses>,
    songs: Arc<Songs>,
    accounts: Arc<Accounts>,
    courses: Arc<Courses>,
    recounts: Arc<Recounts>,
    events: Arc<Events>,
    rooms: Arc<Rooms>,
    tickets: Arc<Tickets>,
    runs: Arc<Runs>,
    replays: Arc<Replays>,
}

impl App {
    pub(crate) async fn open(config: &Config, clock: Clock) -> Result<Self, StartError> {
        let audio = AudioFiles::open(config).await?;
        let store = Store::open(config.database_url.as_deref(), &config.data_dir).await?;
        let app = Self(Arc::new(Features::build(config, clock, store, audio).await?));
        // No command may work on such a database: its backup would replace a good one.
        let refusal = match songs::is_database_emptied(&app.songs).await {
            Ok(false) => return Ok(app),
            Ok(true) => StartError::Database(
                "it is new or has been emptied, but its audio store has had another: restore a \
                 backup, or to start afresh, move the songs folder away or name an unused prefix in \
                 --audio-url".into(),
            ),
            Err(refusal) => StartError::Audio(refusal.0.message),
        };
        // A log that was left would be applied to a backup that is put in the database's place.
        app.store.close().await;
        Err(refusal)
    }

    /// Serves a listener until `stop` completes and the requests under way have finished.
    pub(crate) async fn serve(&self, listener: Listener, stop: impl Future<Output = ()>) {
        listener::serve(listener, router::router(self.clone()), &self.gate, stop).await;
    }
}

impl Features {
    async fn build(
        config: &Config,
        clock: Clock,
        store: Store,
        audio: AudioFiles,
    ) -> Result<Self, StartError> {
        let (id, secret, first_day) = identity(&store, &config.seeds, Date::of(clock.now()))
            .await
            .map_err(|error| StartError::Database(error.to_string()))?;
        let dailies = Dailies::new((!config.local_daily).then(|| secret.clone()), first_day);
        let secret = ServerSecret(secret.into());
        let addresses = Arc::new(Addresses::new(config));
        let uptime = Arc::new(Uptime::new(&store, &clock, config.timers));
        let songs = Arc::new(Songs::new(&store, &clock, &addresses, audio, id));
        let courses = Courses::open(&store, &clock, &songs, dailies, &config.seeds).await;
        let courses = Arc::new(courses.map_err(|error| StartError::Database(error.to_string()))?);
        let recounts = Arc::new(Recounts::new(&store, &clock, &courses, config.timers));
        let events = Arc::new(Events::new(&store, &clock, &uptime, &songs, &courses, &recounts));
        #[cfg(not(feature = "webhook"))]
        if config.webhook_url.is_some() {
            return Err(StartError::Setting("this build has no webhooks"));
        }
        let rooms =
            Arc::new(Rooms::new(config, &store, &clock, &addresses, &uptime, &songs, &courses)?);
        let tickets = Arc::new(Tickets::new(&store, &clock, &addresses, &uptime, &courses, &rooms));
        Ok(Self {
            id,
            gate: Arc::new(Gate::new(Arc::clone(&addresses), config.timers.body_grace)),
            bundle: Arc::new(Bundle::new(config.web_dir.clone())),
            accounts: Arc::new(Accounts::new(config, &store, &clock, &addresses, &songs)),
            runs: Arc::new(Runs::new(
                &store, &clock, &addresses, &courses, &tickets, &events, &secret,
            )),
            #[cfg(feature = "webhook")]
            announcer: Announcer::new(config, &store, &clock, &events)?,
            replays: Arc::new(Replays::new(&store, &clock, &addresses)),
            secret,
            clock,
            store,
            addresses,
            uptime,
            songs,
            courses,
            recounts,
            events,
            rooms,
            tickets,
        })
    }
}

/// The server's id, its secret and the calendar's first day, all made on first start.
async fn identity(
    store: &Store,
    seeds: &SeedSource,
    today: Date,
) -> anyhow::Result<(ServerId, String, Date)> {
    let id = store.setting_or("server_id", &ServerId(random()).to_string()).await?;
    let secret = blake3::Hash::from_bytes(seeds()).to_string();
    let first_day = today.plus_days(-limits::BACK_DAYS).to_string();
    let first_day = store.setting_or("first_day", &first_day).await?;
    Ok((id.parse()?, store.setting_or(SECRET, &secret).await?, first_day.parse()?))
}
