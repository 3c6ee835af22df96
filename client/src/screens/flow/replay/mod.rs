//! From a replay to watching it, racing its ghost or exporting it, by way of finding its song.

use std::path::PathBuf;
use std::sync::Arc;

use pulsegrid_shared::SongId;
use pulsegrid_shared::protocol::Pick;
use pulsegrid_shared::puzzle::{BoardSet, Level, Timing};
use pulsegrid_shared::run::{Content, Replay};

use super::{Offer, Purpose, take};
use crate::game::Context;
use crate::ghost::Ghost;
use crate::platform::{IN_BROWSER, clipboard, task};
use crate::profile::{Run, replays};
use crate::screens::dialog::Dialog;
use crate::screens::waiting::{then, wait_for};
use crate::screens::{Go, Screen, watch};
use crate::song::{self, LoadError, Need, Progress, Sharing, Song, Source};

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
pub(in crate::screens) fn with_saved_replay(
    run: Run,
    next: impl FnOnce(Replay) -> Box<dyn Screen> + Send + 'static,
) -> Box<dyn Screen> {
    after(OPENING, move |context| replays::saved(&context.storage, &run), next)
}

pub(in crate::screens) fn export_replay(replay: Replay, title: String) -> Box<dyn Screen> {
    let write = |context: &Context| {
        let storage = context.storage.clone();
        task::blocking(move || replays::export(&storage, &replay, &title))
    };
    after(["Exporting", "Cannot export"], write, |path| {
        let path = path.display().to_string();
        let advice = "To watch it, drop it on the game's window.";
        if IN_BROWSER {
            let text = format!("It is in your downloads.\n\n{advice}");
            return Dialog::new("Exported", text).choice("Done", |_| Go::Back).open();
        }
        Dialog::new("Exported", format!("{path}\n\n{advice}"))
            .choice("Done", |_| Go::Back)
            .choice("Copy the path", move |context| {
                clipboard::copy(&path);
                context.notify("the path is copied");
                Go::Back
            })
            .open()
    })
}

pub(crate) fn watch_replay(replay: Replay) -> Box<dyn Screen> {
    watch_titled(replay, None)
}

/// Without a `title`, the song's is used.
pub(in crate::screens) fn watch_titled(replay: Replay, title: Option<String>) -> Box<dyn Screen> {
    with_song(replay, "Cannot watch", move |replay, song, context| {
        let title = title.unwrap_or_else(|| match replay.course.content() {
            Content::Puzzle(_) => "Puzzle".into(),
            Content::Rhythm(chart) => {
                let song = song.as_ref().ok().and_then(Option::as_ref);
                let best = context.profile().best_run(replay.course.id().into());
                let title = song.map(|song| &song.title).or(best.map(|best| &best.title));
                let title = title.map_or("Unknown song", String::as_str);
                format!("{title} · {}", chart.difficulty().name())
            }
        });
        match song {
            Ok(song) => watch::open(replay, song, title),
            Err(reason) => watch::open_silent(replay, &reason, title),
        }
    })
}

/// Plays the replay's course against it.
pub(in crate::screens) fn race_ghost(replay: Replay, name: String) -> Box<dyn Screen> {
    const FAILED: &str = "Cannot race this ghost";
    with_song(replay, FAILED, move |replay, song, _| {
        let offer = match (replay.course.content(), song) {
            (Content::Rhythm(chart), Ok(Some(song))) => {
                let offer = Offer::of_chart(&song, (**chart).clone());
                // A chart from another generator ranks only where that very chart is stored.
                let stored = Some(Pick::Course { course: replay.course.id() });
                if song.makes(chart) { offer } else { Offer { pick: stored, ..offer } }
            }
            (Content::Rhythm(_), song) => {
                return Dialog::failure(FAILED, &song.err().unwrap_or_default());
            }
            (Content::Puzzle(set), _) if is_ladder(set) && replay.course.has_newest_judge() => {
                Offer::ladder()
            }
            (Content::Puzzle(_), _) => {
                let (course, practice) =
                    (replay.course.clone(), Offer::practice(Level::FIRST, Timing::Timed, None));
                Offer { local: Some(Arc::new(move || course.clone())), ..practice }
            }
        };
        against(offer, &replay, name)
    })
}

/// Plays `offer` against the player's best on it, or alone if there is none.
pub(in crate::screens) fn race_best(offer: Offer, context: &Context) -> Box<dyn Screen> {
    match context.profile().best_run(offer.leaderboard) {
        Some(best) => {
            with_saved_replay(best.clone(), move |best| against(offer, &best, OWN_BEST.into()))
        }
        None => take(offer, Purpose::Solo),
    }
}

fn against(mut offer: Offer, replay: &Replay, name: String) -> Box<dyn Screen> {
    offer.ghost = Some(Arc::new(Ghost::new(replay, name)));
    take(offer, Purpose::Solo)
}

/// Ladder runs rank together whatever their boards, so their ghosts are raced on fresh ones.
fn is_ladder(set: &BoardSet) -> bool {
    let levels = set.boards().iter().map(|board| board.level().number());
    set.timing() == Timing::Timed && levels.eq(1..=Level::LAST_RANKED.number())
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
        let id = replay.course.content().song();
        let finding = id.map(|id| find_song(id, context, progress));
        // Just after launch the library has not been read; once it has, it holds the album at least.
        let is_early =
            matches!(id, Some(SongId::File(_))) && context.library.contents().entries.is_empty();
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
                task::blocking(move || Ok(song?.map(|song| song.with_beat_of(&course)))).await;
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
        SongId::File(_) => context.library.locate(id).map(Source::File),
    };
    let sharing = match context.connection.session() {
        Ok(session) => Sharing::Yes {
            session: session.clone().into(),
            need: Need::AnyAnalysis,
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
        let load = |sharing| song::load(source.clone(), sharing, storage.clone(), progress.clone());
        let mut loaded = load(sharing).await;
        if matches!(loaded, Err(LoadError::NeedsConsent)) {
            loaded = load(Sharing::No("the file was not sent".into())).await;
        }
        match loaded {
            Ok(song) if song.id == id => Ok(song),
            Err(LoadError::Unplayable { cause, .. }) => Err(format!("{cause:#}")),
            _ => Err("the song's file has changed since this run".into()),
        }
    }
}
