//! A server with many players on it, of whom some race at the same time.

use std::convert::Infallible;
use std::future::pending;
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Duration;

use anyhow::{Result, ensure};
use futures_util::{StreamExt, stream};
use pulsegrid_shared::protocol::RoomAddress;
use tokio::sync::watch;
use tokio::task::JoinSet;
use tokio::time::{Instant, sleep};

use super::api::Api;
use super::meter::{Figures, Meter};
use super::process::{Server, Usage};
use super::racer::{Racer, open_room};

/// For every so many players, one room is being opened at a time. A rush would leave its requests'
/// buffers in the memory that is put down to racers.
const PLAYERS_PER_OPENING: u32 = 1000;
/// Between one room's start and the next one's.
const STAGGER: Duration = Duration::from_millis(6);
/// From the last racer's start to the first measurement.
const WARM_UP: Duration = Duration::from_secs(3);
/// A song's last note comes before its end.
const OUTRO: Duration = Duration::from_secs(7);

pub(super) struct Field {
    players: JoinSet<Result<Infallible>>,
    shared: Arc<Shared>,
    racers: u32,
    seats: u32,
    /// The room that was opened last.
    pub(super) room: Option<RoomAddress>,
    pub(super) server: Server,
    pub(super) idle: Usage,
}

struct Shared {
    api: Api,
    meter: Mutex<Meter>,
    start: watch::Sender<bool>,
}

/// How long a song must be for all racers to be measured together for `seconds`.
pub(super) fn song_seconds(racers: u32, seconds: u16) -> u16 {
    seconds + (STAGGER * racers / 2 + WARM_UP + OUTRO).as_secs() as u16
}

impl Field {
    /// Starts a server, and seats the players in rooms of `seats`.
    pub(super) async fn gather(
        players: u32,
        racers: u32,
        seats: u32,
        song_seconds: u16,
    ) -> Result<Self> {
        let fill_rooms = players.is_multiple_of(seats) && racers.is_multiple_of(seats);
        ensure!(fill_rooms, "players come in rooms of {seats}");
        ensure!((2..=players).contains(&racers), "from 2 to {players} of the players can race");
        let server = Server::start()?;
        let (api, start) = (Api::new(server.address), watch::Sender::new(false));
        let shared = Arc::new(Shared { api, meter: Mutex::default(), start });
        let (idle, began) = (server.usage()?, Instant::now());
        let mut field = Self {
            players: JoinSet::new(),
            shared: shared.clone(),
            racers,
            seats,
            room: None,
            server,
            idle,
        };

        let open = |room| open_room(&shared.api, room, seats, song_seconds);
        let at_once = players.div_ceil(PLAYERS_PER_OPENING) as usize;
        let mut rooms = stream::iter(0..players / seats).map(open).buffer_unordered(at_once);
        let mut opened = 0;
        while let Some(opening) = field.during(rooms.next()).await? {
            let delay = (opened < racers / seats).then_some(STAGGER * opened);
            let (room, members) = opening?;
            field.room = Some(room);
            for racer in members {
                field.players.spawn(attend(racer, delay, Arc::clone(&shared)));
            }
            opened += 1;
        }
        field.until(|meter| meter.seated == players).await?;
        let (time, pid) = (began.elapsed(), field.server.id());
        eprintln!("{players} players are seated after {time:.1?}; the server is process {pid}");
        Ok(field)
    }

    /// Starts the races, and measures a stretch in which all of them are under way.
    pub(super) async fn measure(&mut self, seconds: u16) -> Result<Figures> {
        let racers = self.racers;
        self.shared.start.send_replace(true);
        self.until(|meter| meter.started == racers).await?;
        self.during(sleep(WARM_UP)).await?;
        let (before, began, first) = (self.usage()?, Instant::now(), self.meter().delays.len());
        self.during(sleep(Duration::from_secs(seconds.into()))).await?;
        let (usage, length) = ([self.idle, before, self.usage()?], began.elapsed());
        Ok(Figures::new(racers, usage, length, self.seats - 1, &self.meter().delays[first..]))
    }

    pub(super) fn usage(&self) -> Result<Usage> {
        self.server.usage()
    }

    pub(super) fn meter(&self) -> MutexGuard<'_, Meter> {
        self.shared.meter.lock().unwrap()
    }

    /// It cannot hang, since each player gives up on whatever they wait for.
    pub(super) async fn until(&mut self, is_done: impl Fn(&Meter) -> bool) -> Result<()> {
        while !is_done(&self.meter()) {
            self.during(sleep(Duration::from_millis(100))).await?;
        }
        Ok(())
    }

    /// Players stay to the end, so one who stops has failed, and the run with them.
    pub(super) async fn during<T>(&mut self, work: impl Future<Output = T>) -> Result<T> {
        tokio::select! {
            done = work => Ok(done),
            Some(stopped) = self.players.join_next() => {
                let Err(error) = stopped?;
                Err(error.context("a player failed"))
            }
        }
    }
}

/// A player with a `delay` races that long after the signal. One without stays in the lobby.
async fn attend(
    mut racer: Racer,
    delay: Option<Duration>,
    shared: Arc<Shared>,
) -> Result<Infallible> {
    let Shared { api, meter, start } = &*shared;
    let script = if delay.is_some() { Some(racer.prepare(api).await?) } else { None };
    meter.lock().unwrap().seated += 1;
    if let Some((script, delay)) = script.zip(delay) {
        let mut start = start.subscribe();
        racer.line.during(async { start.wait_for(|&is_on| is_on).await.map(drop) }).await??;
        racer.line.during(sleep(delay)).await?;
        racer.race(api, script, meter).await?;
    }
    racer.line.during(pending()).await
}
