//! Passing a chart on: a generated one by its code, and a person's by a link to it on the server.

use pulsegrid_shared::protocol::Pick;
use pulsegrid_shared::{ShareCode, SharedSong};

use super::ChartRow;
use crate::modes::rhythm::Generated;
use crate::platform::clipboard;
use crate::screens::dialog::Dialog;
use crate::screens::waiting::then;
use crate::screens::{Context, Go, Screen, flow};
use crate::services::online::{ChartLink, Destination};
use crate::services::song::Song;

const FAILED: &str = "Cannot share this";

pub(super) fn open(song: &Song, chart: &ChartRow) -> Box<dyn Screen> {
    let shared = SharedSong::from(song.id);
    let file = if let SharedSong::File(hash) = shared { Some(hash) } else { None };
    let needs = if file.is_some() { " They need the same song file." } else { "" };
    let Some(Generated { lanes, difficulty, seed, modifiers }) = Generated::of(&chart.course)
    else {
        return match (&song.unranked, chart.request.chart_to_send()) {
            (Some(reason), _) => {
                Dialog::failure(FAILED, &format!("the server lacks the song: {reason}"))
            }
            (None, to_send) => link(chart, to_send.is_some(), file, needs),
        };
    };
    let code = ShareCode { song: shared, difficulty, seed, beat: song.beat(), lanes, modifiers };
    let text = format!(
        "{code}\n\nA friend opens the link, or enters the code under Code in the main menu.{needs}"
    );
    Dialog::new("Share", text)
        .choice("Copy a link", copying(Destination::Code(code)))
        .choice("Copy the code", move |context| {
            clipboard::copy(&code.to_string());
            context.notify("the share code is copied");
            Go::Back
        })
        .open()
}

/// Sends the chart if it `is_to_be_sent`, and offers its link. The others are on the server already.
fn link(
    chart: &ChartRow,
    is_to_be_sent: bool,
    file: Option<[u8; 4]>,
    needs: &'static str,
) -> Box<dyn Screen> {
    let plain = chart.plain();
    flow::with_server("Sending the chart", FAILED, move |session, _| async move {
        let sent = if is_to_be_sent { Some(session.api.send_course(&plain).await?) } else { None };
        let course = if let Some(Pick::Course { course, .. }) = sent { course } else { plain.id() };
        let text = format!(
            "The chart is on the server. Whoever opens its link can play it and rank on its leaderboard.{needs}\n\n\
             The link is to the chart as it is now. After an edit, share it again."
        );
        Ok(then(move |_| {
            let copy = copying(Destination::Chart(ChartLink { course, file }));
            Go::Replace(Dialog::new("Share", text).choice("Copy a link", copy).open())
        }))
    })
}

fn copying(to: Destination) -> impl Fn(&mut Context) -> Go {
    move |context| {
        flow::copy_link(to, context);
        Go::Back
    }
}
