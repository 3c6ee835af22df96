//! From a replay to watching it, racing its ghost or exporting it, by way of finding its song.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use pulsegrid_shared::run::Replay;
use pulsegrid_shared::{SongId, words};

use super::{PlayRequest, play};
use crate::platform::{IN_BROWSER, clipboard, task};
use crate::screens::dialog::Dialog;
use crate::screens::play::Ghost;
use crate::screens::waiting::{then, wait_for};
use crate::screens::{Context, Go, Screen, watch};
use crate::services::profile::{Run, replays};
use crate::services::song::{self, LoadError, Need, Progress, Sharing, Song, Source};

#[cfg(all(test, feature = "embedded-server"))]
mod tests;

const OWN_BEST: &str = "Your best";

/// Does `work` off the frame and goes on with what it gives, or says why it failed.
fn after<T: Send + 'static, Work: Future<Output = anyhow::Result<T>> + Send + 'static>(
    [doing, failed]: [&'static str; 2],
    work: impl FnOnce(&Context) -> Work + 'static,
    next: impl FnOnce(T) -> Box<dyn Screen> + Send + 'static,
) -> Box<dyn Screen> {
    wait_for(doing, move |context, _| {
        let work = work(context);
        async move {
            let done = work.await;
            then(move |_| {
                Go::Replace(
                    done.map_or_else(|error| Dialog::failure(failed, &format!("{error:#}")), next),
                )
            })
        }
    })
}

const OPENING: [&str; 2] = ["Opening the replay", "Cannot open the replay"];

/// Watches a replay file.
pub(crate) fn open_replay(path: PathBuf) -> Box<dyn Screen> {
    after(OPENING, |_| replays::load(path), watch_replay)
}

/// Reads the replay of a run of the history, and goes on with it.
pub(crate) fn with_saved_replay(
    run: Run,
    next: impl FnOnce(Replay) -> Box<dyn Screen> + Send + 'static,
) -> Box<dyn Screen> {
    after(OPENING, move |context| replays::saved(&context.storage, &run), next)
}

pub(crate) fn export_replay(replay: Replay, title: String) -> Box<dyn Screen> {
    let write = |context: &Context| {
        let storage = context.storage.clone();
        task::blocking(move || replays::export(&storage, &replay, &title))
    };
    after(["Exporting", "Cannot export"], write, |path| {
        exported(&path, "To watch it, drop it on the game's window.")
    })
}

/// Says where a file that has been exported is, and what to do with it.
pub(crate) fn exported(path: &Path, advice: &str) -> Box<dyn Screen> {
    if IN_BROWSER {
        let text = format!("It is in your downloads.\n\n{advice}");
        return Dialog::new("Exported", text).choice("Done", |_| Go::Back).open();
    }
    let path = path.display().to_string();
    Dialog::new("Exported", format!("{path}\n\n{advice}"))
        .choice("Done", |_| Go::Back)
        .choice("Copy the path", move |context| {
            clipboard::copy(&path);
            context.notify("the path is copied");
            Go::Back
        })
        .open()
}

pub(crate) fn watch_replay(replay: Replay) -> Box<dyn Screen> {
    watch_titled(replay, None)
}

/// Without a `title`, the song's is used.
pub(crate) fn watch_titled(replay: Replay, title: Option<String>) -> Box<dyn Screen> {
    with_song(replay, "Cannot watch", move |replay, song, context| {
        let title = title.unwrap_or_else(|| {
            let (course, song) = (&replay.course, song.as_ref().ok().and_then(Option::as_ref));
            let best = context.profile.best_run(course.id().into());
            let title = song.map(|song| &song.title).or(best.map(|best| &best.title));
            match course.mode().has_song() {
                true => format!(
                    "{} · {}",
                    title.map_or("Unknown song", String::as_str),
                    words::course_name(course)
                ),
                false => words::course_name(course),
            }
        });
        match song {
            Ok(song) => watch::open(replay, song, title),
            Err(reason) => watch::open_silent(replay, &reason, title),
        }
    })
}

/// Plays the replay's course against it.
pub(crate) fn race_ghost(replay: Replay, name: String) -> Box<dyn Screen> {
    const FAILED: &str = "Cannot race this ghost";
    with_song(replay, FAILED, move |replay, song, context| {
        match context.mode(replay.course.mode()).ghost_request(&replay, song.clone().ok().flatten())
        {
            Some(request) => {
                against(request, Ghost::new(&replay, name, context.mode(replay.course.mode())))
            }
            None => Dialog::failure(FAILED, &song.err().unwrap_or_default()),
        }
    })
}

/// Plays `request` against the player's best on it, or alone if there is none.
pub(crate) fn race_best(request: PlayRequest, context: &Context) -> Box<dyn Screen> {
    match context.profile.best_run(request.leaderboard) {
        Some(best) => {
            let ruleset = context.mode(best.tally.mode());
            with_saved_replay(best.clone(), move |best| {
                against(request, Ghost::new(&best, OWN_BEST.into(), ruleset))
            })
        }
        None => play(request),
    }
}

fn against(request: PlayRequest, ghost: Ghost) -> Box<dyn Screen> {
    play(PlayRequest { ghost: Some(Arc::new(ghost)), ..request })
}

/// The song of a course that has one, or why it cannot be had.
type Found = Result<Option<Arc<Song>>, String>;

/// Verifies the replay, which may have come from anywhere, and looks for its song.
fn with_song(
    replay: Replay,
    failed: &'static str,
    next: impl FnOnce(Replay, Found, &Context) -> Box<dyn Screen> + Send + 'static,
) -> Box<dyn Screen> {
    wait_for("Loading", move |context, progress| {
        let (id, ruleset) = (replay.course.content().song(), context.mode(replay.course.mode()));
        let finding = id.map(|id| find_song(id, context, progress));
        let is_early = matches!(id, Some(SongId::File(_))) && !context.library.has_been_read();
        async move {
            if is_early {
                return then(move |_| Go::Replace(with_song(replay, failed, next)));
            }
            let replay = match task::blocking(move || replay.verify().map(|_| replay)).await {
                Ok(replay) => replay,
                Err(error) => {
                    return then(move |_| Go::Replace(Dialog::failure(failed, &error.to_string())));
                }
            };
            let song = match finding {
                Some(finding) => finding.await.map(Some),
                None => Ok(None),
            };
            let course = replay.course.clone();
            let song =
                task::blocking(move || Ok(song?.map(|song| ruleset.song_for(&course, song)))).await;
            then(move |context| Go::Replace(next(replay, song, context)))
        }
    })
}

/// No file goes to a remote server from here: one that the server lacks is played unranked.
fn find_song(
    id: SongId,
    context: &Context,
    progress: Progress,
) -> impl Future<Output = Result<Arc<Song>, String>> + use<> {
    let source = match id {
        SongId::Composed(id) => Some(Source::Composed(id)),
        SongId::File(_) => context.find_song(|known| known == id).map(Source::File),
    };
    let known = context.library.known(source.as_ref().and_then(Source::path));
    // A replay of version 0.1 has another id for its song than the library does now.
    let listed = known.song;
    let sharing = match context.connection.session() {
        Ok(session) => Sharing::Yes {
            session: session.clone().into(),
            need: Need::AnyAnalysis(id),
            consented: false,
        },
        Err(reason) => Sharing::No(reason.into()),
    };
    let (storage, session) = (context.storage.clone(), context.connection.session().ok().cloned());
    async move {
        let Some(source) = source else {
            // The server gives out the songs of its operator's library, and no others.
            let missing = "the song's file is not in your library";
            return song::from_server(&session.ok_or(missing)?, id).await.or(Err(missing.into()));
        };
        let load = |sharing| {
            song::load(source.clone(), known.clone(), sharing, storage.clone(), progress.clone())
        };
        let mut loaded = load(sharing).await;
        if matches!(loaded, Err(LoadError::NeedsConsent)) {
            loaded = load(Sharing::No("the file was not sent".into())).await;
        }
        match loaded {
            Ok(song)
                if song.id == id
                    || Some(song.id) == listed
                    || song.identity.is_some_and(|it| it.former == id) =>
            {
                Ok(song)
            }
            Err(LoadError::Unplayable { cause, .. }) => Err(format!("{cause:#}")),
            _ => Err("the song's file has changed since this run".into()),
        }
    }
}
