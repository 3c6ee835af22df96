//! What an operator does to a server's data. A server may be running meanwhile.

use std::fs::File;
use std::path::Path;

use pulsegrid_shared::audio::Analysis;
use pulsegrid_shared::protocol::{EventKind, League, Password, Player, Song, Subject, Unranked};
use pulsegrid_shared::{EventId, FileHash, Invitation, RunId, SongId, SoundHash, Timestamp};
use serde::Serialize;

use crate::accounts::passwords;
use crate::app::App;
use crate::clock::Clock;
use crate::http::Refusal;
use crate::secrets::random;
use crate::songs::packs::{self, Pack, PackSong};
use crate::store::{DATABASE_FILE, Dialect, Store, named_file};
use crate::{Config, ServerHandle, leaderboards, past_runs, songs};

/// A server's data, opened for moderation, the library and backups.
pub struct Operator(App);

/// For a program that has the server inside it. It shares that server's connections, so do not close it.
impl From<ServerHandle> for Operator {
    fn from(handle: ServerHandle) -> Self {
        Self(handle.0)
    }
}

/// Why an operator's command failed, in one line.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct OperatorError(String);

type Result<T> = std::result::Result<T, OperatorError>;

impl From<Refusal> for OperatorError {
    fn from(refusal: Refusal) -> Self {
        let error = refusal.0;
        Self(error.message)
    }
}

/// Unlike a player, an operator may be told what the database said.
fn failed(error: impl ToString) -> OperatorError {
    OperatorError(error.to_string())
}

/// A ranked run whose timing is too even for a person.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct FlaggedRun {
    pub run_id: RunId,
    pub player: Player,
    pub subject: Subject,
    pub score: u32,
    pub received_at: Timestamp,
    pub reason: String,
}

/// What adding a file, a folder or an archive to the library came to.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct AddedSongs {
    /// Each song, with the number of people's charts that came with it.
    pub songs: Vec<(Song, usize)>,
    /// The charts that cannot be played here, each with the reason.
    pub skipped: Vec<String>,
    /// What could not be read.
    pub problems: Vec<String>,
}

impl Operator {
    /// Opens a server's data, which must exist: a mistyped folder would seem to have no players.
    pub async fn open(config: &Config) -> Result<Self> {
        let file = match config.database_url.as_deref() {
            None => Some(config.data_dir.join(DATABASE_FILE)),
            Some(url) => named_file(url),
        };
        if let Some(file) = file.filter(|file| !file.exists()) {
            return Err(failed(format!("no server has been started with {}", file.display())));
        }
        Self::open_or_create(config).await
    }

    /// Opens a server's data, or prepares it for a first start.
    pub async fn open_or_create(config: &Config) -> Result<Self> {
        App::open(config, Clock::system()).await.map(Self).map_err(failed)
    }

    pub async fn close(self) {
        self.0.store.close().await;
    }

    /// The latest first.
    pub async fn flagged_runs(&self, limit: u32) -> Result<Vec<FlaggedRun>> {
        let mut flagged = Vec::new();
        for run in self.0.store.flagged_runs(limit).await.map_err(failed)? {
            flagged.push(FlaggedRun {
                run_id: run.id,
                subject: leaderboards::subject(
                    &self.0.store,
                    &self.0.clock,
                    Some(&run.player),
                    run.leaderboard,
                )
                .await?,
                player: run.player,
                score: run.score,
                received_at: run.received_at,
                reason: run.flag.unwrap_or_default(),
            });
        }
        Ok(flagged)
    }

    /// Takes a run off its leaderboard, where its player's next best then counts. Returns them.
    pub async fn remove_score(&self, run: RunId) -> Result<Player> {
        let run = past_runs::find(&self.0.store, run).await?;
        self.0.store.remove_score(&run).await.map_err(failed)?;
        Ok(run.player)
    }

    /// Makes a run rank that was removed, or that the server's checks wrongly kept off. Returns its
    /// player.
    pub async fn restore_score(&self, run: RunId) -> Result<Player> {
        use Unranked::{Aided, KnownBoards, NoPoints, NotFirst, PastDay, Practice};
        let run = past_runs::find(&self.0.store, run).await?;
        if let Some(
            reason @ (Aided { .. } | PastDay | KnownBoards | NotFirst | NoPoints | Practice),
        ) = run.unranked
        {
            return Err(failed(format!("that run could never rank: {reason}")));
        }
        self.0.store.restore_score(&run).await.map_err(failed)?;
        Ok(run.player)
    }

    /// Keeps a player, named by id or by name, from playing, and hides all that they have done;
    /// or undoes that.
    pub async fn set_banned(&self, player: &str, is_banned: bool) -> Result<Player> {
        let player = self.player(player).await?;
        self.0.store.set_banned(player.id, is_banned).await.map_err(failed)?;
        Ok(player)
    }

    /// Lets a player make events, or stops them from making more.
    pub async fn set_organiser(&self, player: &str, is_allowed: bool) -> Result<Player> {
        let player = self.player(player).await?;
        if player.league == League::Bots {
            return Err(failed("a bot cannot make events"));
        }
        self.0.store.set_organiser(player.id, is_allowed).await.map_err(failed)?;
        Ok(player)
    }

    /// Removes an event that a player made, with its standings and awards. Returns its name.
    pub async fn remove_event(&self, id: EventId) -> Result<String> {
        let found = self.0.store.event(id, self.0.clock.now()).await.map_err(failed)?;
        let (event, _) = found.ok_or_else(|| failed("there is no such event"))?;
        if event.kind != EventKind::Custom {
            return Err(failed("weeklies and seasons cannot be removed"));
        }
        self.0.store.remove_event(id).await.map_err(failed)?;
        Ok(event.name)
    }

    /// Makes an invitation with which this many accounts can be made, within this many days.
    pub async fn invite(&self, uses: u32, days: u16) -> Result<Invitation> {
        let (invitation, life) = (Invitation(random()), i64::from(days) * 24 * 60 * 60 * 1000);
        let expires_at = Timestamp(self.0.clock.now().0 + life);
        self.0.store.add_invitation(invitation, uses, expires_at).await.map_err(failed)?;
        Ok(invitation)
    }

    /// The accounts that were made with it stay.
    pub async fn revoke_invitation(&self, invitation: Invitation) -> Result<()> {
        let was_there = self.0.store.remove_invitation(invitation).await.map_err(failed)?;
        was_there.then_some(()).ok_or_else(|| failed("there is no such invitation"))
    }

    /// Gives a player a new random password, and ends all their tokens.
    pub async fn reset_password(&self, player: &str) -> Result<(Player, Password)> {
        /// Easy to read out and to type with a pad. Sixteen of them are 80 bits.
        const LETTERS: &[u8; 32] = b"abcdefghijkmnpqrstuvwxyz23456789";
        let player = self.player(player).await?;
        let letters = random::<16>().map(|byte| char::from(LETTERS[usize::from(byte % 32)]));
        let password = String::from_iter(letters).as_str().into();
        let hash = passwords::hash(&self.0.accounts, &password).await?;
        self.0.store.reset_password(player.id, &hash).await.map_err(failed)?;
        Ok((player, password))
    }

    /// Copies an audio file into the library, for every player to pick and download.
    pub async fn add_song(&self, path: &Path) -> Result<Song> {
        let file = File::open(path).map_err(failed)?;
        if !file.metadata().map_err(failed)?.is_file() {
            return Err(failed("it is not a file"));
        }
        songs::require_own_store(&self.0.songs).await?;
        let name = path.file_stem().unwrap_or_default().to_string_lossy();
        self.library_song(songs::add_to_library(&self.0.songs, file, &name).await?).await
    }

    /// Adds an audio file, or each song that the chart files in a pack name, with its charts.
    pub async fn add_songs(&self, path: &Path) -> Result<AddedSongs> {
        let mut added = AddedSongs::default();
        if !packs::is_pack(path) {
            added.songs.push((self.add_song(path).await?, 0));
            return Ok(added);
        }
        songs::require_own_store(&self.0.songs).await?;
        for place in packs::places(path, &mut added.problems) {
            let pack = Pack::open(&place, &mut added.problems);
            let pack = pack.map_err(|error| added.problems.push(format!("{place:?}: {error}")));
            let Ok(pack) = pack else { continue };
            for song in pack.songs() {
                if let Err(error) = self.add_pack_song(&pack, &song, &mut added).await {
                    added.problems.push(format!("{:?}: {error}", song.audio));
                }
            }
        }
        if added.songs.is_empty() && added.problems.is_empty() {
            return Err(failed("it has no chart files; name its audio files to add those"));
        }
        Ok(added)
    }

    async fn add_pack_song(
        &self,
        pack: &Pack,
        song: &PackSong<'_>,
        added: &mut AddedSongs,
    ) -> Result<()> {
        let (songs, store, courses) = (&self.0.songs, &self.0.store, &self.0.courses);
        let file =
            pack.audio(song, songs.audio.scratch().await.map_err(failed)?).map_err(failed)?;
        let name = song.audio.file_stem().unwrap_or_default().to_string_lossy();
        let hash = songs::add_to_library(songs, file, &name).await?;
        let names = [song.heading.title.clone(), song.heading.artist.clone()];
        store.name_song(None, hash, names).await.map_err(failed)?;
        let mut charts = Vec::new();
        for (path, file) in pack.charts(song) {
            match file {
                Ok(file) => {
                    let skipped = file.skipped.into_iter();
                    added
                        .skipped
                        .extend(skipped.map(|it| format!("{path:?}, {}: {}", it.name, it.reason)));
                    charts.extend(file.charts);
                }
                Err(error) => added.problems.push(format!("{path:?}: {error}")),
            }
        }
        let (listed, count) = (self.library_song(hash).await?, charts.len());
        courses.add_to_library(hash, &listed, charts).await?;
        added.songs.push((listed, count));
        Ok(())
    }

    async fn library_song(&self, hash: FileHash) -> Result<Song> {
        let song = self.0.store.file_for(None, hash.into()).await.map_err(failed)?;
        song.ok_or_else(|| failed("it was removed as it was added"))
    }

    /// Whether a song's file lacks some of its audio.
    pub async fn is_cut_short(&self, song: SongId) -> Result<bool> {
        let json = self.0.songs.analysis_json(song).await?;
        Ok(serde_json::from_slice::<Analysis>(&json).map_err(failed)?.is_cut_short)
    }

    pub async fn songs(&self) -> Result<Vec<Song>> {
        self.0.store.library().await.map_err(failed)
    }

    /// Its leaderboards stay.
    pub async fn remove_song(&self, song: SoundHash) -> Result<()> {
        songs::require_own_store(&self.0.songs).await?;
        if !self.0.store.remove_from_library(song).await.map_err(failed)? {
            return Err(failed("the library has no such song"));
        }
        songs::sweep(&self.0.songs).await;
        Ok(())
    }

    /// Makes the configured folder or bucket the database's audio store, in place of one that is
    /// lost. Files that it lacks must be sent again.
    pub async fn adopt_audio_store(&self) -> Result<()> {
        Ok(songs::adopt_store(&self.0.songs).await?)
    }

    /// Writes a SQLite database, as it is at this moment, to a new file.
    pub async fn back_up(&self, path: &Path) -> Result<()> {
        (self.0.store.back_up(path).await)
            .map_err(|error| failed(format!("cannot back up to {}: {error}", path.display())))
    }

    /// Copies a SQLite database, as it is at this moment, into an empty PostgreSQL one: all of it
    /// or nothing. Returns the number of rows.
    pub async fn copy_to_postgres(&self, url: &str) -> Result<u64> {
        let copying = async {
            anyhow::ensure!(self.0.store.dialect == Dialect::Sqlite, "the source is not SQLite");
            let is_postgres = matches!(Dialect::of(Some(url)), Ok(Dialect::Postgres));
            anyhow::ensure!(is_postgres, "its URL must begin with postgres://");
            let target = Store::open(Some(url), Path::new("")).await?;
            let copied = self.0.store.copy_to(&target).await;
            target.close().await;
            copied
        };
        copying.await.map_err(|error| failed(format!("cannot copy to PostgreSQL: {error}")))
    }

    /// An id comes first, so that nobody escapes a ban by taking another's id as their name.
    async fn player(&self, text: &str) -> Result<Player> {
        let mut found = None;
        if let Ok(id) = text.parse() {
            found = self.0.store.player(id).await.map_err(failed)?;
        }
        if let (None, Ok(name)) = (&found, text.parse()) {
            found = self.0.store.player_named(&name).await.map_err(failed)?;
        }
        let missing = || failed(format!("no player has the id or name {text:?}"));
        found.map(|stored| stored.player).ok_or_else(missing)
    }
}
