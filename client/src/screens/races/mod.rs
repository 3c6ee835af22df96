//! The ways into a race: quick match, a room of one's own, a code or an invite, and the open rooms.

pub(crate) mod fixtures;
mod quick;
pub(super) mod spectate;
#[cfg(all(test, feature = "embedded-server"))]
mod tests;

use pulsegrid_shared::protocol::limits::ROOM_MEMBERS;
use pulsegrid_shared::protocol::{Access, Phase, Rating, RoomListing};
use pulsegrid_shared::run::Mode;
use pulsegrid_shared::{Millis, words};
pub(super) use quick::open as quick_match;

use super::fetch::Fetch;
use super::standings::Label;
use super::{Context, EntryPoint, Frame, Go, Handlers, Screen, flow};
use crate::platform::Moment;
use crate::platform::input::Nav;
use crate::services::online::KnownItems;
use crate::ui::prelude::*;

const REFRESH: Millis = Millis(3000);
const QUICK_MATCH: &str = "Quick match";
/// What a room's row is given when it is to be watched and not joined.
const WATCH: Input = Input::Step(1);

#[derive(Default)]
struct Races {
    rooms: Fetch<KnownItems<Vec<RoomListing>>>,
    ratings: Fetch<Vec<Rating>>,
    refresh_at: Moment,
}

pub(crate) fn open() -> Box<dyn Screen> {
    Box::<Races>::default()
}

impl Races {
    fn rating(&self, mode: Mode) -> Node {
        let (figure, note) =
            match self.ratings.get().into_iter().flatten().find(|rating| rating.mode == mode) {
                Some(rating @ Rating { races: 1.., .. }) => {
                    let doubt = rating.provisional.then(|| text("?", 38.0, MUTED));
                    (
                        row![lettering(rating.rating, 38.0, GOLD), doubt],
                        format!("Won {} of {}", rating.wins, rating.races),
                    )
                }
                _ => (row![lettering("Unrated", 26.0, MUTED)], "Play a quick match".into()),
            };
        let name = caption(&format!("{} rating", mode.name()));
        col![name, figure.min_height(54.0), text(note, BODY, MUTED)].gap(2.0).share(1.0)
    }

    fn open_rooms(&self, ui: &Ui) -> Node {
        let heading = caption(&match self.rooms.get().map_or(0, |rooms| rooms.newer) {
            0 => "Open rooms".into(),
            newer => format!("Open rooms · update needed for {newer} more"),
        });
        let heading = row![heading].pad(PADDING, 6.0).plate(CYAN);
        let rooms = self.rooms.get().map_or(&[][..], |rooms| &rooms.known);
        let Some(first) = rooms.first().map(|room| room.code) else {
            let none = "No room is open just now.\nOpen one and list it, and it shows here.";
            let said = self.rooms.get().map(|_| none).or(self.rooms.problem());
            return col![heading, message(said.unwrap_or("Looking…")).grow()];
        };
        let switch = match rooms.iter().any(|room| ui.is_focused(room.code)) {
            true => shortcut(Nav::Switch, "Other ways").does(|_| Go::Focus(Id::of(QUICK_MATCH))),
            false => shortcut(Nav::Switch, "Open rooms").does(move |_| Go::Focus(Id::of(first))),
        };
        col![heading, col![rooms.iter().map(room_row)].scrolls("rooms"), switch]
    }
}

/// Its id is its room's code, so that a refresh cannot change what a press joins.
fn room_row(room: &RoomListing) -> Node {
    let (code, has_space, count) = (room.code, room.has_space(), room.players.len());
    let (state, color) = match room.phase {
        _ if room.access == Access::QuickMatch => (QUICK_MATCH.into(), PINK),
        Phase::Lobby if has_space => (format!("Open {count}/{ROOM_MEMBERS}"), GREEN),
        Phase::Lobby => (format!("Full {count}/{ROOM_MEMBERS}"), MUTED),
        _ => (format!("Racing {count}/{ROOM_MEMBERS}"), PINK),
    };
    let people = match &room.players[..] {
        [one, other] if room.access == Access::QuickMatch => {
            format!("{} v {}", Label(one), Label(other))
        }
        players => players.first().map(|host| Label(host).to_string()).unwrap_or_default(),
    };
    let title = text(words::race_title(&room.course, false), BODY, TEXT).bold().one_line();
    let about = col![
        row![title.share(1.0), text(state, SMALL, color).bold().rigid()],
        text(format!("{} · {people}", words::race_label(&room.course)), SMALL, MUTED).one_line(),
    ];
    let watch =
        row![text("Watch", SMALL, CYAN).bold()].centered().width(88.0).plate(CYAN).sends(WATCH);
    let row = row![about.gap(2.0).pad(16.0, 11.0).share(1.0), watch].gap(0.0).stretch();
    let (choose, other) = if has_space { ("Join", "Watch") } else { ("Watch", "") };
    let row = row.plate(CYAN).id(code).hint(choose).key(Nav::Erase, WATCH, other);
    row.on_input(move |_: &mut Races, input, _| match input {
        Input::Press if has_space => Go::Push(flow::join_room(code)),
        Input::Press | Input::Step(_) => Go::Push(flow::watch_room(code)),
        _ => Go::Stay,
    })
}

impl Screen for Races {
    fn view(&self, ui: &Ui, context: &Context) -> Node {
        let ratings = panel(row![context.modes.iter().map(|mode| self.rating(mode.mode()))]);
        let ways = [
            item(QUICK_MATCH, "One rival of your strength, rated", CYAN)
                .does(|context| quick::open(None, context)),
            item("Open a room", "For friends, bots or anyone", CYAN)
                .does(|context| context.open(EntryPoint::RaceCourse)),
            item("Join a room", "With its code or an invite", CYAN).does(|_| flow::ask_for_room()),
        ];
        let body = ui.panes(0.56, col![ratings, ways.map(Node::grow)], self.open_rooms(ui));
        Frame::new("Race").aside("Head to head, live").around(body, ui, context)
    }

    fn shown(&mut self, context: &mut Context) {
        context.room = None;
        context.music.ensure_background();
        self.rooms.replace(context, |api| async move { api.open_rooms().await });
        self.ratings.replace(context, |api| async move { api.own_ratings().await });
        self.refresh_at = context.now + REFRESH;
    }

    fn update(&mut self, context: &mut Context) -> Go {
        if context.now >= self.refresh_at && !self.rooms.is_under_way() {
            self.refresh_at = context.now + REFRESH;
            self.rooms.refresh(context);
        }
        self.rooms.update(context);
        self.ratings.update(context);
        Go::Stay
    }
}
