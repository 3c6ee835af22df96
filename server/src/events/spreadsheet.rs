//! An event's whole standings as a CSV file.

use std::sync::Arc;

use axum::Extension;
use axum::extract::{Path, Query, State};
use axum::http::header::{CONTENT_DISPOSITION, CONTENT_TYPE};
use axum::response::IntoResponse;
use pulsegrid_shared::protocol::StandingsEntry;
use pulsegrid_shared::{Difficulty, EventId};

use super::Events;
use super::standings::Division;
use crate::addresses::{Addresses, Origin};
use crate::http::{Refusal, Result};

/// Without this mark at its start, Excel does not read a file as UTF-8.
const BYTE_ORDER_MARK: &str = "\u{feff}";

/// All the people in an event's standings, with their points from each course, for a spreadsheet.
#[utoipa::path(
    get,
    path = "/events/{id}/standings.csv",
    params(("id" = EventId, Path), Division),
    responses((status = OK, description = "The file", body = String, content_type = "text/csv"))
)]
pub(super) async fn event_spreadsheet(
    State(events): State<Arc<Events>>,
    State(addresses): State<Arc<Addresses>>,
    Extension(origin): Extension<Origin>,
    Path(id): Path<EventId>,
    Query(Division { division }): Query<Division>,
) -> Result<impl IntoResponse> {
    let permit = addresses.admit_download(origin)?;
    let event = events.details(None, id).await?;
    let mut file = csv::Writer::from_writer(Vec::from(BYTE_ORDER_MARK));
    let heading = ["rank", "name", "points", "division"].map(String::from).into_iter();
    let mut written =
        file.write_record(heading.chain(event.parts.iter().map(|part| as_text(part))));
    let write = |entry: StandingsEntry| {
        let division = entry.division.map_or("", Difficulty::name).into();
        let cells = [
            entry.rank.to_string(),
            as_text(entry.name.as_str()),
            entry.points.to_string(),
            division,
        ];
        let part = |index| {
            entry
                .parts
                .get(index)
                .copied()
                .flatten()
                .map_or(String::new(), |it: u32| it.to_string())
        };
        if written.is_ok() {
            written = file.write_record(cells.into_iter().chain((0..event.parts.len()).map(part)));
        }
    };
    events.store.whole_standings(id, division, write).await?;
    written.map_err(Refusal::internal)?;
    // An event's name is a user's text, so it stays out of the header.
    let name = format!("attachment; filename=\"pulsegrid-standings-{:.8}.csv\"", id);
    let headers = [(CONTENT_TYPE, "text/csv; charset=utf-8".into()), (CONTENT_DISPOSITION, name)];
    Ok((headers, permit.hold_until_sent(file.into_inner().map_err(Refusal::internal)?)))
}

/// Puts an apostrophe before whatever a spreadsheet would take for a formula. That can also follow
/// a semicolon, at which Excel splits cells in much of the world.
fn as_text(text: &str) -> String {
    let guard = |piece: &str| {
        let is_formula = piece
            .trim_start_matches([' ', '"'])
            .starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']);
        format!("{}{piece}", if is_formula { "'" } else { "" })
    };
    text.split_inclusive(';').map(guard).collect()
}

#[cfg(test)]
mod tests {
    use super::as_text;

    #[test]
    fn nothing_that_a_spreadsheet_could_take_for_a_formula_is_left_bare() {
        for (name, cell) in [
            ("=1+1", "'=1+1"),
            ("@SUM(A1)", "'@SUM(A1)"),
            ("-2", "'-2"),
            ("＋2", "'＋2"),
            ("a;=1", "a;'=1"),
            ("a;\"=1\"", "a;'\"=1\""),
            ("Ann-Marie = 1; ok", "Ann-Marie = 1; ok"),
        ] {
            assert_eq!(as_text(name), cell);
        }
    }
}
