//! Where an invite leads someone who opens it in a browser.

use std::sync::Arc;

use axum::extract::{Path, State};
use axum::http::HeaderMap;
use maud::html;
use pulsegrid_shared::protocol::RoomCode;
use pulsegrid_shared::words;

use super::{Page, layout, parts, races};
use crate::rooms::{self, Rooms};

/// It is the same for a private room as for a code of no room, so codes cannot be tried out here.
pub(super) async fn page(
    State(rooms): State<Arc<Rooms>>,
    Path(code): Path<RoomCode>,
    headers: HeaderMap,
) -> Page {
    let open = rooms::public(&rooms, code).await.ok().map(|(listing, _)| listing);
    let link = format!("{}join/{code}", layout::root(&headers));
    let body = html! {
        div.column.narrow {
            section.panel.result.pink {
                p.note { "Room code" }
                p.total { (code) }
                p {
                    (parts::play("Join the race", &format!("room={code}")))
                    @if open.is_some() { " " a.button href={ "live/" (code) } { "Watch from here" } }
                }
                p.note { "It plays in this browser, with nothing to install." }
            }
            section.panel {
                h2 { "Or join from the desktop game" }
                pre { code data-own-address { (link) } }
                p { button.button #copy type="button" hidden { "Copy the invite" } }
                ol.steps {
                    li { "Copy the invite." }
                    li { "In Pulsegrid, choose " b { "Online" } ", then " b { "Join a friend" } "." }
                    li { "Paste it. The game connects to this server and takes you to the room." }
                }
                p.note { "An invite lasts as long as its room, which waits 15 minutes for a host who is away." }
            }
        }
    };
    let summary = open.map_or_else(
        || "A friend has a room open for you.".into(),
        |view| {
            format!(
                "{} · {}",
                words::course_title(&view.course),
                races::facts(&view.course, view.access)
            )
        },
    );
    Page::new("Invite", "Come and race", summary).body(body)
}
