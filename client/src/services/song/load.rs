//! Loads a song for the game, with the server's analysis when there is a server to rank it.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::ensure;
use pulsegrid_shared::audio::Analysis;
use pulsegrid_shared::protocol::{self, ErrorCode, RoomCode};
use pulsegrid_shared::run::Course;
use pulsegrid_shared::{ComposedId, EventId, FileHash, Millis, Seed, SongId, SoundHash};

use super::{Imports, Progress, Song, SongFile, Source, sound};
use crate::platform::http::Meter;
use crate::platform::work::{self, JobInput, NativeOnly};
use crate::platform::{Storage, task};
use crate::services::library::Known;
use crate::services::online::{Failure, Session};

/// Play begins once this much of the sound is made. The rest is made many times faster than it plays.
const HEAD_START: Millis = Millis(4000);

/// What a file may be used for.
#[derive(Clone)]
pub(crate) enum Sharing {
    /// It stays here, and its runs are unranked for this reason.
    No(String),
    /// The server analyses it.
    Yes { session: Box<Session>, need: Need, consented: bool },
}

/// What the server must have of a file.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Need {
    /// An analysis, even one by an earlier version, for a stored chart that has this id for the song.
    AnyAnalysis(SongId),
    NewestAnalysis,
    /// That, and a copy for a room's members.
    Copy,
}

/// Why a song was not loaded.
pub(crate) enum LoadError {
    /// The file would have to go to a remote server, and the player has not agreed to that.
    NeedsConsent,
    /// The song cannot be played. `fallback` is a track to offer in its place.
    Unplayable { cause: anyhow::Error, fallback: ComposedId },
}

/// `known` is what the library has on a file.
pub(crate) async fn load(
    source: Source,
    known: Known,
    sharing: Sharing,
    storage: Storage,
    progress: Progress,
) -> Result<Arc<Song>, LoadError> {
    match source {
        Source::Composed(id) => {
            progress.set("Composing", None);
            composed(id).await.map_err(unplayable(SongId::Composed(id)))
        }
        Source::File(path) => {
            Ok(ready(file(path, known, sharing, storage, &progress).await?).await)
        }
    }
}

/// Gets a room's song: composes it, or downloads the host's file.
pub(crate) async fn for_room(
    session: Session,
    code: RoomCode,
    song: protocol::Song,
    meter: Meter,
) -> anyhow::Result<Arc<Song>> {
    if let SongId::Composed(id) = song.id {
        return composed(id).await;
    }
    let bytes = session.api.room_song(code, meter).await?;
    let analysis = session.api.room_analysis(code).await?;
    downloaded(song, bytes, analysis, Imports::default()).await
}

/// Gets the song of one of an event's courses: composes it, or downloads its file.
pub(crate) async fn for_event(
    session: &Session,
    event: EventId,
    position: u8,
    song: protocol::Song,
) -> Result<Arc<Song>, Failure> {
    Ok(match song.id {
        SongId::Composed(id) => composed(id).await?,
        SongId::File(_) => {
            let (bytes, analysis) = session.api.event_song(event, position).await?;
            downloaded(song, bytes, analysis, Imports::default()).await?
        }
    })
}

/// Downloads a song of the operator's library.
pub(crate) async fn from_server(session: &Session, id: SongId) -> Result<Arc<Song>, Failure> {
    let (song, analysis) = (session.api.song(id).await?, session.api.analysis(id).await?);
    let song = match id {
        SongId::Composed(id) => composed(id).await,
        SongId::File(_) => {
            let imports = Imports::default().with_served(session.api.imported_charts(id).await?);
            downloaded(song, session.api.audio(id).await?, analysis, imports).await
        }
    };
    song.map_err(|error| Failure::Unreadable(format!("{error:#}")))
}

async fn downloaded(
    song: protocol::Song,
    bytes: Vec<u8>,
    analysis: Analysis,
    imports: Imports,
) -> anyhow::Result<Arc<Song>> {
    let file = JobInput::Bytes(bytes.into());
    let found = work::run(file.clone(), (), |bytes, (), _| Ok(FileHash::of(bytes.open()?.0)?));
    let wanted = song.file.map_or(song.id, SongId::from);
    ensure!(
        SongId::from(found.await?) == wanted,
        "the download is not the song that was asked for"
    );
    let header = sound::header(file.clone()).await?;
    let (track, byline) = (sound::decoded(file, &header), song.artist.unwrap_or_default());
    let song = Song::new(song.id, [song.title, byline], analysis, track);
    Ok(ready(Song { imports: imports.into(), ..song }).await)
}

async fn ready(song: Song) -> Arc<Song> {
    while !song.track.has(HEAD_START) {
        task::sleep(Millis(10)).await;
    }
    Arc::new(song)
}

pub(crate) async fn composed(id: ComposedId) -> anyhow::Result<Arc<Song>> {
    let (track, id) = (sound::rendered(id), SongId::Composed(id));
    let (title, byline, analysis) = work::run(JobInput::None, id, |_, id, _| {
        let score = sound::composition(id)?;
        Ok((score.title().to_owned(), score.style_name().to_owned(), score.analysis()))
    })
    .await?;
    Ok(ready(Song::new(id, [title, byline], analysis, track)).await)
}

async fn file(
    path: PathBuf,
    known: Known,
    sharing: Sharing,
    storage: Storage,
    progress: &Progress,
) -> Result<Song, LoadError> {
    progress.set("Reading the file", None);
    // A file that cannot be played has no sound to seed its fallback, so its path does.
    let by_path = FileHash::of_bytes(path.as_os_str().as_encoded_bytes()).into();
    let content = JobInput::File(path.clone());
    let file = work::run(content.clone(), path.clone(), |_, path, _| SongFile::open(&path));
    let file = file.await.map_err(unplayable(by_path))?;
    let unplayable = unplayable(file.id());
    let header = sound::header(content.clone()).await;
    let header = header.map_err(|error| unplayable(error.context(file.name())))?;

    let from_server = match &sharing {
        Sharing::No(reason) => Err(reason.clone()),
        Sharing::Yes { session, need, consented } => {
            match server_analysis(&file, &known, session, *need, *consented, progress).await {
                Ok(Some(found)) => Ok(found),
                Ok(None) => return Err(LoadError::NeedsConsent),
                Err(error) => match error.downcast_ref().and_then(Failure::code) {
                    Some(ErrorCode::BadAudio) => {
                        return Err(unplayable(error.context(file.name())));
                    }
                    _ => Err(format!("{error:#}")),
                },
            }
        }
    };
    let (analysis, served, unranked) = match from_server {
        Ok((analysis, served)) => (analysis, served, None),
        Err(reason) => {
            let (input, progress) =
                ((file.clone(), NativeOnly::from(storage.clone())), progress.clone());
            let report = move |done| progress.set("Listening to the song", Some(done));
            let analysis = work::run_reporting(
                content.clone(),
                input,
                |_, (file, cache), report| file.analyze(cache.value.as_ref(), report),
                report,
            );
            (analysis.await.map_err(unplayable)?, None, Some(reason))
        }
    };
    let [title, artist] = known.names();
    let title = file.title(title.or(header.title.as_deref()));
    let artist = artist.or(header.artist.as_deref());
    let (id, byline) = (file.id(), artist.and_then(protocol::tidy_title).unwrap_or_default());
    let pack = known.pack.unwrap_or_default();
    let charts = pack.read().await;
    let (imports, analysis) =
        task::blocking(move || (Imports::new(&pack, charts, id, &analysis), analysis)).await;

    let mut may_be_sent = false;
    if let (Sharing::Yes { session, need, consented }, None) = (sharing, &unranked) {
        let is_served =
            |own: &Course| served.iter().flatten().any(|served| served.id() == own.id());
        let has_new = !imports.courses().all(is_served);
        may_be_sent = session.embedded
            || has_new
                && task::blocking(move || agrees_to_charts(&storage, &session, id, consented))
                    .await;
        // A replay or a ghost is of a chart that has been sent, or else is unranked.
        if has_new && !may_be_sent && !matches!(need, Need::AnyAnalysis(_)) {
            return Err(LoadError::NeedsConsent);
        }
    }
    let imports = imports.with_served(served.unwrap_or_default());
    let imports = Imports { may_be_sent, art: imports.art.or(Some(path)), ..imports }.into();
    let track = sound::decoded(content, &header);
    Ok(Song {
        id,
        identity: Some(file.identity),
        title,
        byline,
        analysis,
        track,
        imports,
        unranked,
        fixed: None,
    })
}

/// Whether the player agrees now, or has before, to this server's having their charts of the song.
fn agrees_to_charts(storage: &Storage, session: &Session, song: SongId, agrees_now: bool) -> bool {
    let note = format!("consent/{}-{song}", session.server);
    if agrees_now {
        // Without the note they are only asked again.
        storage.write(&note, &[]).ok();
    }
    agrees_now || storage.read(&note).is_ok_and(|found| found.is_some())
}

/// The analysis and, for a song of the server's library, the people's charts that it has there.
/// `None` if the file must be sent and the player has not agreed to it.
async fn server_analysis(
    file: &SongFile,
    known: &Known,
    session: &Session,
    need: Need,
    consented: bool,
    progress: &Progress,
) -> anyhow::Result<Option<(Analysis, Option<Vec<Course>>)>> {
    let keep = need == Need::Copy;
    let mut id = if let Need::AnyAnalysis(id) = need { id } else { file.id() };
    let served = session.api.song(id).await;
    let in_library = served.as_ref().is_ok_and(|song| song.in_library);
    let has_it = match served {
        // The server renews its library's analyses by itself.
        Ok(song) if song.outdated && song.is_personal() => matches!(need, Need::AnyAnalysis(_)),
        // A room's members get the file's tags, so those must be the ones that it has now.
        Ok(song) if keep && song.is_personal() => {
            let mut names = known.names().into_iter().zip([Some(song.title), song.artist]);
            song.playable_in_rooms
                && song.file.map(SongId::from) == Some(file.identity.former)
                && names.all(|(own, sent)| own.is_none_or(|own| protocol::tidy_title(own) == sent))
        }
        Ok(song) => song.playable_in_rooms || !keep,
        Err(failure) if failure.code() == Some(ErrorCode::NotFound) => false,
        Err(failure) => return Err(failure.into()),
    };
    if !has_it {
        if !(consented || session.embedded) {
            return Ok(None);
        }
        progress
            .set(if session.embedded { "Listening to the song" } else { "Sending the song" }, None);
        let names = known.names();
        let sent = session.api.upload(file.body().await?, &file.title(None), names, keep).await?;
        // A server of version 0.1 names a song by its file's bytes.
        ensure!(sent.id != file.identity.former, "the server needs an update to rank this song");
        ensure!(sent.id == file.id(), "the file changed while it was being read");
        id = sent.id;
    }
    let served = match in_library {
        true => Some(session.api.imported_charts(id).await?),
        false => None,
    };
    Ok(Some((session.api.analysis(id).await?, served)))
}

/// The track that stands in for a song that cannot be played. It is the same one every time.
pub(crate) fn fallback(song: SongId) -> ComposedId {
    ComposedId::full(match song {
        SongId::File(SoundHash([a, b, c, d, ..])) => Seed(u32::from_be_bytes([a, b, c, d])),
        SongId::Composed(id) => id.seed,
    })
}

fn unplayable(song: SongId) -> impl Fn(anyhow::Error) -> LoadError + Copy {
    move |cause| LoadError::Unplayable { cause, fallback: fallback(song) }
}
