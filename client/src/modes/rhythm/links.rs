//! From a share code, or a link to a person's chart, to its song's screen.

use pulsegrid_shared::compose::compose;
use pulsegrid_shared::protocol::ErrorCode;
use pulsegrid_shared::run::Course;
use pulsegrid_shared::{ShareCode, SharedSong, SongId};

use super::loading::{FAILED, Purpose, load_from_server, load_song};
use crate::platform::task;
use crate::screens::dialog::Dialog;
use crate::screens::flow::with_server;
use crate::screens::waiting::{then, wait_for};
use crate::screens::{Go, Screen};
use crate::services::online::{ChartLink, Session};
use crate::services::song::{Song, Source};

const NEEDS_FILE: &str =
    "is for a song file that your library has not read; add the same file first";

/// Opens the song's screen on a person's chart. A file comes from the player's library if it is
/// there, and otherwise from the server's.
pub(super) fn open_linked(link: ChartLink) -> Box<dyn Screen> {
    let purpose = Purpose::Linked(link.course);
    with_server("Fetching the chart", FAILED, move |session, context| {
        let is_wanted = |song| link.file.map(SharedSong::File) == Some(SharedSong::from(song));
        let (own, is_early) = (context.find_song(is_wanted), !context.library.has_been_read());
        async move {
            if own.is_some() || is_early {
                let open = move |path| load_song(Source::File(path), purpose);
                return Ok(then(move |_| Go::Replace(own.map_or_else(|| open_linked(link), open))));
            }
            let song = match session.api.course(link.course).await {
                Err(failure)
                    if link.file.is_some() && failure.code() == Some(ErrorCode::NotFound) =>
                {
                    None
                }
                course => course?.content().song(),
            };
            let is_served = match song {
                Some(id @ SongId::File(_)) => session.api.song(id).await?.in_library,
                _ => false,
            };
            Ok(then(move |context| {
                let own = song.and_then(|song| context.library.locate(song));
                Go::Replace(match (song, own) {
                    (Some(SongId::Composed(id)), _) => load_song(Source::Composed(id), purpose),
                    (_, Some(path)) => load_song(Source::File(path), purpose),
                    (Some(id), None) if is_served => load_from_server(id, purpose),
                    _ => Dialog::failure(FAILED, &format!("that link {NEEDS_FILE}")),
                })
            }))
        }
    })
}

/// The chart that a link names, if a link is why the song was loaded.
pub(super) async fn linked_chart(
    song: &Song,
    purpose: Purpose,
    session: Result<&Session, &str>,
) -> Result<Option<Course>, String> {
    let Purpose::Linked(id) = purpose else { return Ok(None) };
    if let Some(reason) = &song.unranked {
        return Err(format!(
            "the server gives a chart only to those who send it the song, and {reason}"
        ));
    }
    let course = session?.api.course(id).await.map_err(|failure| failure.to_string())?;
    match course.content().song() == Some(song.id) {
        true => Ok(Some(course)),
        false => Err(format!("that link {NEEDS_FILE}")),
    }
}

/// Opens the song's screen on the code's chart.
pub(super) fn open_shared(code: ShareCode) -> Box<dyn Screen> {
    let play = move |source| Go::Replace(load_song(source, Purpose::Shared(code)));
    wait_for("Loading", move |_, _| async move {
        if let SharedSong::Composed(id) = code.song {
            // No other track may stand in for one that this version cannot compose.
            let refusal = task::blocking(move || compose(id).err()).await;
            return then(move |_| match refusal {
                Some(refusal) => Go::Replace(Dialog::failure(FAILED, &refusal.to_string())),
                None => play(Source::Composed(id)),
            });
        }
        then(move |context| match context.find_song(|song| SharedSong::from(song) == code.song) {
            Some(path) => play(Source::File(path)),
            None if !context.library.has_been_read() => Go::Replace(open_shared(code)),
            None => Go::Replace(Dialog::failure(FAILED, &format!("that code {NEEDS_FILE}"))),
        })
    })
}
