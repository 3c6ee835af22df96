//! What every request shares.

use std::sync::Arc;

use pulsegrid_shared::ServerId;
use pulsegrid_shared::protocol::Date;
use tokio::sync::{Notify, Semaphore};

use crate::addresses::Addresses;
use crate::arrivals::Arrivals;
use crate::charts::Charts;
use crate::clock::Clock;
use crate::daily::Dailies;
use crate::metrics::Metrics;
use crate::recent_courses::RecentCourses;
use crate::rooms::{Relays, Renewal, Rooms};
use crate::songs::AudioFiles;
use crate::store::{SECRET, Store};
use crate::web::Bundle;
use crate::workers::Workers;
use crate::{Config, StartError, courses, limits};

pub(crate) type Shared = axum::extract::State<Arc<App>>;

pub(crate) struct App {
    pub(crate) id: ServerId,
    /// What nobody may guess follows from this.
    pub(crate) secret: String,
    pub(crate) clock: Clock,
    pub(crate) store: Store,
    pub(crate) audio: AudioFiles,
    pub(crate) recent_courses: RecentCourses,
    pub(crate) charts: Charts,
    /// Turns at storing a ticket and its course.
    pub(crate) ticket_turns: Semaphore,
    /// The same for long songs, whose courses are megabytes.
    pub(crate) long_song_turns: Semaphore,
    /// Told of each ticket for a puzzle.
    pub(crate) puzzle_begun: Notify,
    pub(crate) arrivals: Arrivals,
    pub(crate) dailies: Dailies,
    pub(crate) rooms: Rooms,
    pub(crate) renewal: Renewal,
    pub(crate) bundle: Bundle,
    pub(crate) relays: Relays,
    /// For uploads, which take seconds. Their queue is apart so that they never hold up a score.
    pub(crate) analysts: Workers,
    /// For judging runs, and for reading and writing courses.
    pub(crate) workers: Workers,
    /// For replays, which anyone may ask for.
    pub(crate) replayers: Workers,
    /// For passwords, so that a flood of guesses holds up nothing else.
    pub(crate) hashers: Workers,
    pub(crate) addresses: Addresses,
    pub(crate) metrics: Metrics,
}

impl App {
    pub(crate) async fn open(config: &Config, clock: Clock) -> Result<Self, StartError> {
        let audio = AudioFiles::open(config).await?;
        let store = Store::open(config.database_url.as_deref(), &config.data_dir).await?;
        let (id, secret, first_day) = identity(&store, Date::of(clock.now()))
            .await
            .map_err(|e| StartError::Database(e.to_string()))?;
        (courses::open_leaderboards(&store).await)
            .map_err(|e| StartError::Database(e.to_string()))?;
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        let app = Self {
            id,
            store,
            audio,
            recent_courses: RecentCourses::new(),
            charts: Charts::new(cores.div_ceil(2)),
            ticket_turns: Semaphore::new(limits::TICKETS_AT_ONCE),
            long_song_turns: Semaphore::new(1),
            puzzle_begun: Notify::new(),
            arrivals: Arrivals::default(),
            dailies: Dailies::new((!config.local_daily).then(|| secret.clone()), first_day),
            secret,
            rooms: Rooms::new(clock.clone(), config)?,
            renewal: Renewal::default(),
            clock,
            bundle: Bundle::new(config.web_dir.clone()),
            // Half of the cores, so that races beside an upload keep their pace.
            analysts: Workers::new(cores.div_ceil(2), limits::UPLOADS),
            relays: Relays::start(cores.div_ceil(2)).map_err(StartError::Threads)?,
            workers: Workers::new(cores, limits::SHORT_JOBS),
            replayers: Workers::new(cores.div_ceil(2), limits::DOWNLOADS),
            hashers: Workers::new(cores.div_ceil(2), limits::PASSWORD_JOBS),
            addresses: Addresses::new(config),
            metrics: Metrics::new(),
        };
        // No command may work on such a database: its backup would replace a good one.
        let refusal = match crate::songs::is_database_emptied(&app).await {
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
}

/// The server's id, its secret and the calendar's first day, all made on first start.
async fn identity(store: &Store, today: Date) -> anyhow::Result<(ServerId, String, Date)> {
    let id = store.setting_or("server_id", &ServerId(random()).to_string()).await?;
    let secret = blake3::Hash::from_bytes(random()).to_string();
    let first_day = today.plus_days(-limits::BACK_DAYS).to_string();
    let first_day = store.setting_or("first_day", &first_day).await?;
    Ok((id.parse()?, store.setting_or(SECRET, &secret).await?, first_day.parse()?))
}

/// Bytes that nobody can guess.
pub(crate) fn random<const N: usize>() -> [u8; N] {
    let mut bytes = [0; N];
    getrandom::fill(&mut bytes).expect("the system has a source of randomness");
    bytes
}

/// Bytes that follow from `text`, and differ for each purpose.
pub(crate) fn derive<const N: usize>(purpose: &str, text: &str) -> [u8; N] {
    let mut bytes = [0; N];
    blake3::Hasher::new_derive_key(purpose).update(text.as_bytes()).finalize_xof().fill(&mut bytes);
    bytes
}
