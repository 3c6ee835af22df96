//! The operator's subcommands of `pulsegrid-server`.

use std::io::Write;
use std::path::PathBuf;

use clap::Subcommand;
use pulsegrid_server::{Config, FlaggedRun, Operator};
use pulsegrid_shared::{EventId, Invitation, RunId, SoundHash, words};

/// An operator's command.
#[derive(Subcommand)]
pub(crate) enum Command {
    /// List ranked runs whose timing is too even for a person, the latest first
    Flagged {
        /// The most runs to list
        #[arg(long, default_value_t = 100)]
        limit: u32,
        /// Print a JSON array
        #[arg(long)]
        json: bool,
    },
    /// Take a run off its leaderboard; its player's next best counts instead
    RemoveScore { run: RunId },
    /// Make a run rank that was removed, or wrongly taken for a copy, late or inhuman
    RestoreScore { run: RunId },
    /// Keep a player from playing, and hide their scores
    Ban {
        /// An id or a name
        player: String,
    },
    /// Lift a ban, and restore the player's scores
    Unban {
        /// An id or a name
        player: String,
    },
    /// Print a new password for a player, and sign them out everywhere
    ResetPassword {
        /// An id or a name
        player: String,
    },
    /// Let a player make events in the game
    AllowEvents {
        /// An id or a name
        player: String,
    },
    /// Stop a player from making more events
    DisallowEvents {
        /// An id or a name
        player: String,
    },
    /// Remove an event that a player made, with its standings and awards
    RemoveEvent { id: EventId },
    /// Print invitations to a server that runs with --invite-only, one on each line
    Invite {
        /// How many to make
        #[arg(long, default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..=1000))]
        count: u32,
        /// How many accounts each can make
        #[arg(long, default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..))]
        uses: u32,
        /// How long each lasts
        #[arg(long, default_value_t = 30, value_parser = clap::value_parser!(u16).range(1..))]
        days: u16,
    },
    /// End an invitation; the accounts that it has made stay
    RevokeInvitation {
        /// Its code, or its whole link
        #[arg(value_parser = |text: &str| text.rsplit('=').next().unwrap_or(text).parse::<Invitation>())]
        code: Invitation,
    },
    /// Copy audio files and packs of charts into the library, for every player to pick and download
    AddSongs {
        /// Audio files; or folders, archives and chart files of osu!mania, StepMania, Etterna or Quaver
        #[arg(required = true, value_name = "PATH")]
        files: Vec<PathBuf>,
    },
    /// List the library
    Songs,
    /// Take a song out of the library; its leaderboards stay
    RemoveSong { id: SoundHash },
    /// Use this songs folder or --audio-url from now on, in place of a store that is lost
    AdoptAudioStore,
    /// Write the SQLite database to a new file, without stopping the server
    Backup { file: PathBuf },
    /// Copy the SQLite database into an empty PostgreSQL one; stop the server first
    CopyToPostgres {
        /// A postgres:// URL. Its password may be in PGPASSWORD instead
        url: String,
    },
}

impl Command {
    pub(crate) async fn run(self, config: &Config) -> anyhow::Result<()> {
        let operator = match self {
            Self::AddSongs { .. } => Operator::open_or_create(config).await?,
            _ => Operator::open(config).await?,
        };
        let result = self.carry_out(&operator, config, &mut std::io::stdout()).await;
        operator.close().await;
        result
    }

    async fn carry_out(
        self,
        operator: &Operator,
        config: &Config,
        out: &mut impl Write,
    ) -> anyhow::Result<()> {
        match self {
            Self::Flagged { limit, json: true } => {
                writeln!(out, "{}", serde_json::to_string(&operator.flagged_runs(limit).await?)?)?;
            }
            Self::Flagged { limit, json: false } => {
                let runs = operator.flagged_runs(limit).await?;
                if runs.is_empty() {
                    writeln!(out, "No run is flagged.")?;
                }
                for FlaggedRun { run_id, player, score, reason, .. } in runs {
                    writeln!(
                        out,
                        "{run_id}  {score:>9}  {} ({}): {reason}",
                        player.name, player.id
                    )?;
                }
            }
            Self::RemoveScore { run } => {
                let player = operator.remove_score(run).await?;
                writeln!(out, "Removed that run of {} ({}).", player.name, player.id)?;
            }
            Self::RestoreScore { run } => {
                let player = operator.restore_score(run).await?;
                writeln!(out, "That run of {} ({}) ranks.", player.name, player.id)?;
            }
            Self::Ban { player } => {
                let player = operator.set_banned(&player, true).await?;
                writeln!(out, "Banned {} ({}).", player.name, player.id)?;
            }
            Self::Unban { player } => {
                let player = operator.set_banned(&player, false).await?;
                writeln!(out, "{} ({}) may play again.", player.name, player.id)?;
            }
            Self::ResetPassword { player } => {
                let (player, password) = operator.reset_password(&player).await?;
                writeln!(out, "The password of {} is now {}", player.name, password.reveal())?;
            }
            Self::AllowEvents { player } => {
                let player = operator.set_organiser(&player, true).await?;
                writeln!(out, "{} ({}) may make events.", player.name, player.id)?;
            }
            Self::DisallowEvents { player } => {
                let player = operator.set_organiser(&player, false).await?;
                writeln!(out, "{} ({}) may make no more events.", player.name, player.id)?;
            }
            Self::RemoveEvent { id } => {
                writeln!(out, "Removed {}.", operator.remove_event(id).await?)?
            }
            Self::Invite { count, uses, days } => {
                let site = config.public_url.as_deref().map(|url| url.trim_end_matches('/'));
                let link = site.map(|site| format!("{site}/play/?invitation=")).unwrap_or_default();
                for _ in 0..count {
                    writeln!(out, "{link}{}", operator.invite(uses, days).await?)?;
                }
            }
            Self::RevokeInvitation { code } => operator.revoke_invitation(code).await?,
            Self::AddSongs { files } => add_songs(operator, &files, out).await?,
            Self::Songs => {
                for song in operator.songs().await? {
                    writeln!(out, "{}  {}", song.id, song.title)?;
                }
            }
            Self::RemoveSong { id } => operator.remove_song(id).await?,
            Self::AdoptAudioStore => {
                operator.adopt_audio_store().await?;
                writeln!(
                    out,
                    "This is now the audio store. Files that it lacks must be sent again."
                )?;
            }
            Self::Backup { file } => {
                operator.back_up(&file).await?;
                writeln!(out, "Wrote {}. Kept audio is not in it.", file.display())?;
            }
            Self::CopyToPostgres { url } => {
                let rows = operator.copy_to_postgres(&url).await?;
                writeln!(out, "Copied {rows} rows. Start the server with that --database-url.")?;
            }
        }
        Ok(())
    }
}

/// One bad file does not keep the rest of an album out.
async fn add_songs(
    operator: &Operator,
    files: &[PathBuf],
    out: &mut impl Write,
) -> anyhow::Result<()> {
    let mut failures = Vec::new();
    for path in files {
        match operator.add_songs(path).await {
            Ok(added) => {
                for (song, charts) in added.songs {
                    let charts = (charts > 0).then(|| words::count(charts as u32, "chart"));
                    let flaw =
                        operator.is_cut_short(song.id).await?.then(|| words::CUT_SHORT.into());
                    writeln!(
                        out,
                        "{}  {}",
                        song.id,
                        words::line([Some(song.title), charts, flaw])
                    )?;
                }
                for skipped in added.skipped {
                    writeln!(out, "Skipped {skipped}")?;
                }
                failures.extend(added.problems);
            }
            Err(error) => failures.push(format!("{path:?}: {error}")),
        }
    }
    anyhow::ensure!(failures.is_empty(), "cannot add {}", failures.join("; "));
    Ok(())
}
