//! The ways into a race: quick match, a room of one's own, a code or an invite, and the open rooms.

pub(super) mod fixtures;
mod quick;
pub(super) mod spectate;
#[cfg(all(test, feature = "embedded-server"))]
mod tests;

use macroquad::prelude::{Rect, vec2};
use pulsegrid_shared::Millis;
use pulsegrid_shared::protocol::limits::ROOM_MEMBERS;
use pulsegrid_shared::protocol::{Access, CourseSummary, Phase, Rating, RoomListing};
use pulsegrid_shared::run::Mode;
pub(super) use quick::open as quick_match;

use super::fetch::Fetch;
use super::flow::{self, Purpose};
use super::focus::{cells, split};
use super::standings::Label;
use super::{Go, Screen, songs};
use crate::game::Context;
use crate::online::Sifted;
use crate::platform::Moment;
use crate::platform::input::{Event, Nav, Touch};
use crate::ui::chrome::inset;
use crate::ui::theme::{BODY, CYAN, GOLD, GREEN, MUTED, PADDING, PINK, SMALL, TEXT, WHITE};
use crate::ui::{Canvas, List, Page, Row, Style, format};

const REFRESH: Millis = Millis(3000);
const RATINGS_HEIGHT: f32 = 176.0;
/// A press on this much of a room's row, at its right, watches it.
const WATCH_WIDTH: f32 = 92.0;

type Way = (&'static str, &'static str, fn(&Context) -> Box<dyn Screen>);

const WAYS: [Way; 4] = [
    ("Quick match", "One rival of your strength, rated", |context| quick::open(None, context)),
    ("Open a room", "For friends, bots or anyone", |_| songs::open(Purpose::Race)),
    ("Join with a code", "Five characters from the host", |_| flow::ask_for_code()),
    ("Join with an invite", "A link from a friend", |_| flow::ask_for_invite()),
];

struct Races {
    ways: List,
    list: List,
    is_in_list: bool,
    rooms: Fetch<Sifted<Vec<RoomListing>>>,
    ratings: Fetch<Vec<Rating>>,
    refresh_at: Moment,
}

pub(super) fn open() -> Box<dyn Screen> {
    Box::new(Races::new())
}

/// What a course is called, and which one of that name it is. `is_fresh` if it is only a sample.
pub(super) fn describe(course: &CourseSummary, is_fresh: bool) -> (&str, String) {
    let title = match &course.song {
        Some(_) if is_fresh => "A new song",
        Some(song) => &song.title,
        None if course.mode == Mode::Puzzle => "Puzzle",
        None => "A song",
    };
    let chart = course.difficulty.map(|difficulty| format::chart_name(difficulty, course.beat));
    (title, chart.unwrap_or_else(|| "Three new boards".into()))
}

fn mode_name(mode: Mode) -> &'static str {
    match mode {
        Mode::Rhythm => "Rhythm",
        Mode::Puzzle => "Puzzle",
    }
}

impl Races {
    fn new() -> Self {
        Self {
            ways: List::column(Page::WIDE.left, 78.0, WAYS.len()),
            list: List::column(Page::WIDE.right, 73.0, 0),
            is_in_list: false,
            rooms: Fetch::default(),
            ratings: Fetch::default(),
            refresh_at: Moment(i64::MAX),
        }
    }

    fn rooms(&self) -> &[RoomListing] {
        self.rooms.get().map_or(&[], |rooms| &rooms.known)
    }

    fn handle_list(&mut self, event: &Event, context: &Context) -> Go {
        let chosen = self.list.handle(event, context.audio()).is_some();
        let Some(room) = self.rooms().get(self.list.selected()) else { return Go::Stay };
        let watches = match *event {
            Event::Pointer(Touch::Press, at) => {
                chosen && at.x > context.page.right.right() - WATCH_WIDTH
            }
            _ => *event == Event::Nav(Nav::Erase),
        };
        if watches || chosen && !room.has_space() {
            Go::Push(flow::watch_room(room.code))
        } else if chosen {
            Go::Push(flow::join_room(room.code))
        } else {
            Go::Stay
        }
    }

    fn draw_ratings(&self, canvas: &mut Canvas, area: Rect) {
        canvas.panel(area);
        let inner = inset(area, PADDING);
        for (mode, cell) in [Mode::Rhythm, Mode::Puzzle].into_iter().zip(cells(inner, 2, 1)) {
            let at = |down: f32| vec2(cell.x + 6.0, cell.y + down);
            canvas.caption(&format!("{} rating", mode_name(mode)), at(12.0));
            let note = Style::new(BODY, MUTED).within(cell.w);
            match self.ratings.get().into_iter().flatten().find(|rating| rating.mode == mode) {
                Some(rating @ Rating { races: 1.., .. }) => {
                    let width = canvas.lettering(rating.rating, at(64.0), Style::new(42.0, GOLD));
                    if rating.provisional {
                        canvas.text(
                            "?",
                            at(64.0) + vec2(width + 12.0, 0.0),
                            Style::new(42.0, MUTED),
                        );
                    }
                    canvas.text(
                        format_args!("Won {} of {}", rating.wins, rating.races),
                        at(118.0),
                        note,
                    );
                }
                _ => {
                    canvas.lettering("Unrated", at(64.0), Style::new(26.0, MUTED));
                    canvas.text("Play a quick match", at(118.0), note);
                }
            }
        }
    }

    fn draw_room(canvas: &mut Canvas, area: Rect, room: &RoomListing, is_selected: bool) {
        List::plate(canvas, area, CYAN, is_selected);
        let (left, right) = (area.x + 18.0, area.right() - WATCH_WIDTH - 12.0);
        let [upper, lower] = [0.33, 0.7].map(|share| area.y + area.h * share);
        let (state, color) = match room.phase {
            Phase::Lobby if room.has_space() => ("Open", GREEN),
            Phase::Lobby => ("Full", MUTED),
            _ => ("Racing", PINK),
        };
        let used = match room.access {
            Access::QuickMatch => canvas.text(
                "Quick match",
                vec2(right, upper),
                Style::new(SMALL, PINK).bold().right(),
            ),
            _ => {
                let text = format_args!("{state} {}/{ROOM_MEMBERS}", room.players.len());
                canvas.text(text, vec2(right, upper), Style::new(SMALL, color).bold().right())
            }
        };
        let (title, label) = describe(&room.course, false);
        let style = Style::new(BODY, if is_selected { WHITE } else { TEXT }).bold();
        canvas.text(title, vec2(left, upper), style.within(right - left - used - 12.0));
        let people = match &room.players[..] {
            [one, other] if room.access == Access::QuickMatch => {
                format!("{} v {}", Label(one), Label(other))
            }
            [host, ..] => Label(host).to_string(),
            [] => String::new(),
        };
        let style = Style::new(SMALL, MUTED).within(right - left);
        canvas.text(format_args!("{label} · {people}"), vec2(left, lower), style);
        let edge = area.right() - WATCH_WIDTH;
        canvas.stroke(&[vec2(edge, area.y + 14.0), vec2(edge, area.bottom() - 14.0)], 1.0, MUTED);
        let at = vec2(edge + WATCH_WIDTH / 2.0, area.center().y);
        canvas.text("Watch", at, Style::new(SMALL, CYAN).bold().centered());
    }
}

impl Screen for Races {
    fn arrange(&mut self, page: &Page) {
        self.ways.place(split(page.left, RATINGS_HEIGHT).1);
        self.list.place(split(page.right, 32.0).1);
    }

    fn shown(&mut self, context: &mut Context) {
        context.room = None;
        context.music.ensure_background();
        self.rooms.replace(context, |api| async move { api.open_rooms().await });
        self.ratings.replace(context, |api| async move { api.own_ratings().await });
        self.refresh_at = context.now + REFRESH;
    }

    fn handle(&mut self, event: &Event, context: &mut Context) -> Go {
        match *event {
            Event::Nav(Nav::Left | Nav::Right | Nav::Switch) => self.is_in_list ^= true,
            Event::Pointer(Touch::Move | Touch::Press, at) | Event::Swipe { from: at, .. } => {
                self.is_in_list = at.x >= context.page.right.x && at.y >= context.page.right.y;
            }
            _ => {}
        }
        self.is_in_list &= !self.rooms().is_empty();
        if self.is_in_list {
            return self.handle_list(event, context);
        }
        let chosen = self.ways.handle(event, context.audio());
        chosen.map_or(Go::Stay, |index| Go::Push(WAYS[index].2(context)))
    }

    fn update(&mut self, context: &mut Context) -> Go {
        if context.now >= self.refresh_at && !self.rooms.is_under_way() {
            self.refresh_at = context.now + REFRESH;
            self.rooms.refresh(context);
        }
        // The selection follows its room, so that a refresh cannot change what a press joins.
        let selected = self.rooms().get(self.list.selected()).map(|room| room.code);
        if self.rooms.update(context) {
            self.list.set_length(self.rooms().len());
            let index = self.rooms().iter().position(|room| Some(room.code) == selected);
            self.list.select(index.unwrap_or(0));
            self.is_in_list &= index.is_some();
        }
        self.ratings.update(context);
        Go::Stay
    }

    fn draw(&self, canvas: &mut Canvas, context: &Context) {
        let page = context.page;
        canvas.heading("Race", "Head to head, live");
        self.draw_ratings(canvas, split(page.left, RATINGS_HEIGHT).0);
        self.ways.draw_each(canvas, |canvas, index, area| {
            let row = Row { detail: WAYS[index].1, ..Row::new(WAYS[index].0) };
            List::draw_row(canvas, area, row, !self.is_in_list && index == self.ways.selected());
        });
        let rooms = self.rooms();
        let caption = match self.rooms.get().map_or(0, |rooms| rooms.newer) {
            0 => "Open rooms".into(),
            newer => format!("Open rooms · update needed for {newer} more"),
        };
        if rooms.is_empty() {
            canvas.panel(page.right);
            let text = match (self.rooms.get(), self.rooms.problem()) {
                (Some(_), _) => {
                    "No room is open just now.\nOpen one and list it, and it shows here."
                }
                (_, problem) => problem.unwrap_or("Looking…"),
            };
            let middle =
                Rect { y: page.right.center().y - 30.0, h: 180.0, ..inset(page.right, PADDING) };
            canvas.paragraph(text, middle, Style::new(BODY, MUTED).centered());
            canvas.caption(&caption, page.right.point() + vec2(PADDING, 34.0));
        } else {
            List::plate(canvas, split(page.right, 32.0).0, CYAN, false);
            canvas.caption(&caption, page.right.point() + vec2(18.0, 16.0));
        }
        self.list.draw_each(canvas, |canvas, index, area| {
            Self::draw_room(
                canvas,
                area,
                &rooms[index],
                self.is_in_list && index == self.list.selected(),
            );
        });
        let back = (Nav::Back, "Back");
        let hints: &[_] = match rooms.get(self.list.selected()).map(RoomListing::has_space) {
            None => &[(Nav::Confirm, "Choose"), back],
            _ if !self.is_in_list => &[(Nav::Confirm, "Choose"), (Nav::Switch, "Open rooms"), back],
            Some(true) => {
                &[(Nav::Confirm, "Join"), (Nav::Erase, "Watch"), (Nav::Switch, "Other ways"), back]
            }
            Some(false) => &[(Nav::Confirm, "Watch"), (Nav::Switch, "Other ways"), back],
        };
        canvas.hints(hints);
    }
}
