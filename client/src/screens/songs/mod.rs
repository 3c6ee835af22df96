//! Choosing a song: the album, the player's files and the server's, in one list.

mod carousel;
mod cover;
mod details;
mod fixtures;
mod manage;
mod picker;
mod preview;
mod served;
mod toolbar;

use std::cell::Cell;
use std::path::PathBuf;
use std::rc::Rc;

use carousel::Carousel;
pub(super) use cover::Cover;
pub(super) use details::draw_density;
pub(super) use fixtures::{FIXTURES, play_some};
use macroquad::prelude::{Rect, Vec2};
use preview::Preview;
use pulsegrid_shared::{ComposedId, Seed};
use served::Served;
use toolbar::{Tool, Toolbar};

use super::flow::{self, Offer, Purpose};
use super::{Go, Screen, entry};
use crate::game::Context;
use crate::library::{Origin, View};
use crate::platform::input::{Device, Event, Nav, Touch};
use crate::platform::{self, Moment, clipboard};
use crate::song::Source;
use crate::synth::Cue;
use crate::ui::chrome::inset;
use crate::ui::theme::{BODY, PADDING, TEXT};
use crate::ui::{Canvas, Page, Style, format};

/// Longer than anybody types to find a song.
const LONGEST_QUERY: usize = 60;

struct Songs {
    purpose: Purpose,
    view: View,
    toolbar: Toolbar,
    carousel: Carousel,
    details: Rect,
    preview: Preview,
    served: Served,
    /// Where the entry screen leaves a search.
    entered: Rc<Cell<Option<String>>>,
    /// Whether the pointer has hold of the scroll bar.
    is_dragging: bool,
    updated_at: Moment,
}

pub(super) fn open(purpose: Purpose) -> Box<dyn Screen> {
    Box::new(Songs::new(purpose))
}

impl Songs {
    fn new(purpose: Purpose) -> Self {
        Self {
            purpose,
            view: View::default(),
            toolbar: Toolbar::new(purpose.is_race()),
            carousel: Carousel::default(),
            details: Rect::default(),
            preview: Preview::default(),
            served: Served::default(),
            entered: Rc::default(),
            is_dragging: false,
            updated_at: Moment::now(),
        }
    }

    fn choose(&self, context: &mut Context) -> Go {
        let Some(entry) = self.view.current() else { return Go::Stay };
        context.audio().cue(Cue::Confirm);
        Go::Push(match &entry.origin {
            Origin::Album(id) => flow::load_song(Source::Composed(*id), self.purpose),
            Origin::File(path) => flow::load_song(Source::File(path.clone()), self.purpose),
            Origin::Server(id) => flow::load_from_server(*id, self.purpose),
        })
    }

    fn use_tool(&mut self, tool: Tool, context: &mut Context) -> Go {
        context.audio().cue(Cue::Confirm);
        let next = match tool {
            Tool::Sort => {
                self.view.sort_by(self.view.order().next());
                context.library.remember_order(self.view.order());
                return Go::Stay;
            }
            Tool::Show => {
                self.view.next_shelf();
                return Go::Stay;
            }
            Tool::Search => self.ask_for_query(),
            Tool::Add if platform::files::pick() => {
                self.toolbar.is_focused = false;
                return Go::Stay;
            }
            Tool::Add => picker::open(context),
            Tool::Manage => manage::open(self.view.current().cloned()),
            Tool::Puzzle => flow::take(Offer::puzzle_race(), self.purpose),
            Tool::Fresh => {
                let id = ComposedId::full(Seed(platform::random()));
                flow::load_song(Source::Composed(id), self.purpose)
            }
        };
        self.toolbar.is_focused = false;
        Go::Push(next)
    }

    fn ask_for_query(&self) -> Box<dyn Screen> {
        let (entered, help) =
            (Rc::clone(&self.entered), "Any part of a title, an artist or a folder");
        let question = entry::Question::new("Search", help, LONGEST_QUERY);
        question.starting_with(self.view.query()).ask(move |text, _| {
            entered.set(Some(text.into()));
            Ok(Go::Back)
        })
    }

    fn edit_query(&mut self, edit: impl FnOnce(&mut String)) {
        let mut query = self.view.query().to_owned();
        edit(&mut query);
        self.view.search(query.trim_start().chars().take(LONGEST_QUERY).collect());
        self.toolbar.is_focused = false;
    }

    fn navigate(&mut self, nav: Nav, context: &mut Context) -> Go {
        let (row, count) = (self.view.selected(), self.view.len().max(1));
        match (nav, self.toolbar.is_focused) {
            (Nav::Confirm, true) => return self.use_tool(self.toolbar.selected(), context),
            (Nav::Confirm, false) => return self.choose(context),
            (Nav::Erase, _) if context.controls.device == Device::Pad => {
                return self.use_tool(Tool::Search, context);
            }
            (Nav::Erase, _) => self.edit_query(|query| _ = query.pop()),
            (Nav::Switch, _) | (Nav::Up | Nav::Down, true) => self.toolbar.is_focused ^= true,
            (Nav::Left | Nav::Right, true) => self.toolbar.step(nav == Nav::Right),
            (Nav::Left | Nav::Right, false) => self.view.leap(nav == Nav::Right),
            (Nav::Up, false) => self.view.select((row + count - 1) % count),
            (Nav::Down, false) => self.view.select((row + 1) % count),
            (Nav::Back, _) => {}
        }
        context.audio().cue(Cue::Move);
        Go::Stay
    }

    /// One press selects a song, so that it can be heard, and another chooses it.
    fn point(&mut self, touch: Touch, at: Vec2, context: &mut Context) -> Go {
        let (tool, count) = (self.toolbar.hover(at), self.view.len());
        if touch != Touch::Move {
            self.is_dragging = touch == Touch::Press && self.carousel.rail().contains(at);
            self.toolbar.is_focused = false;
        }
        match (touch, tool, self.carousel.row_at(at, count)) {
            _ if self.is_dragging => self.view.select(self.carousel.row_on_rail(at.y, count)),
            (Touch::Press, Some(tool), _) => return self.use_tool(tool, context),
            (Touch::Press, _, Some(row)) if row != self.view.selected() => {
                context.audio().cue(Cue::Move);
                self.view.select(row);
            }
            (Touch::Press, _, row) if row.is_some() || self.details.contains(at) => {
                return self.choose(context);
            }
            _ => {}
        }
        Go::Stay
    }

    fn draw_hints(&self, canvas: &mut Canvas, context: &Context) {
        let (device, is_searching) = (context.controls.device, !self.view.query().is_empty());
        let back = (Nav::Back, if is_searching { "Clear" } else { "Back" });
        let (choose, leap, tools) =
            ((Nav::Confirm, "Choose"), (Nav::Right, "Leap"), (Nav::Switch, "Tools"));
        let hints: &[_] = match device {
            _ if self.toolbar.is_focused => {
                &[(Nav::Confirm, self.toolbar.selected().purpose()), (Nav::Switch, "Songs")]
            }
            Device::Pad => &[choose, leap, (Nav::Erase, "Search"), tools, back],
            Device::Keyboard => &[choose, leap, tools, back],
        };
        canvas.hints(hints);
    }
}

/// How far the scan has got, or how to give it something to do.
fn scan_status(context: &Context) -> String {
    let contents = context.library.contents();
    let [files, heard] =
        [contents.files, contents.files - contents.waiting].map(|n| format::number(n as u32));
    match (contents.files, contents.waiting) {
        (0, _) if contents.is_walking && !contents.choices.added.is_empty() => {
            "Looking for songs…".into()
        }
        (0, _) if context.controls.is_touch => String::new(),
        (0, _) => "Drop your music on this window".into(),
        (_, 0) => String::new(),
        _ => format!("Scanned {heard} of {files}"),
    }
}

impl Screen for Songs {
    fn arrange(&mut self, page: &Page) {
        let rest = self.toolbar.arrange(page);
        self.details =
            Rect { w: if page.is_tall { rest.w } else { 520.0 }, h: details::HEIGHT, ..rest };
        let (x, y) = match page.is_tall {
            true => (rest.x, self.details.bottom() + 14.0),
            false => (self.details.right() + 20.0, rest.y + 4.0),
        };
        self.carousel.place(Rect::new(x, y, rest.right() - x, rest.bottom() - y));
    }

    fn shown(&mut self, context: &mut Context) {
        self.preview.restart();
        self.is_dragging = false;
        if self.view.is_loading() {
            self.view = View::new(context.library.contents(), context.library.last_selected);
        }
        if let Some(entered) = self.entered.take() {
            self.edit_query(|query| *query = entered);
        }
    }

    fn handle(&mut self, event: &Event, context: &mut Context) -> Go {
        match *event {
            Event::Nav(nav) => return self.navigate(nav, context),
            Event::Pointer(touch, at) => return self.point(touch, at, context),
            Event::Swipe { from, to, .. } if self.carousel.rail().contains(from) => {
                self.view.select(self.carousel.row_on_rail(to.y, self.view.len()));
            }
            Event::Swipe { by, .. } => {
                let rows = self.carousel.pull(by.y);
                self.view.select(self.view.selected().saturating_add_signed(rows));
            }
            Event::Text(character) => self.edit_query(|query| query.push(character)),
            Event::Paste => {
                let pasted = clipboard::paste().unwrap_or_default().replace(char::is_control, " ");
                self.edit_query(|query| query.push_str(&pasted));
            }
            _ => {}
        }
        Go::Stay
    }

    fn back(&mut self, _: &mut Context) -> Go {
        match (std::mem::take(&mut self.toolbar.is_focused), self.view.query()) {
            (true, _) => {}
            (false, "") => return Go::Back,
            (false, _) => self.edit_query(String::clear),
        }
        Go::Stay
    }

    fn dropped(&mut self, paths: Vec<PathBuf>, context: &mut Context) -> Go {
        flow::take_drop(paths, false, context, || Go::Stay)
    }

    fn update(&mut self, context: &mut Context) -> Go {
        if let Some(place) = context.library.take_reveal() {
            self.view.reveal(place);
        }
        let before = self.view.selected();
        self.view.update(context.library.contents());
        self.carousel.shift(self.view.selected() as f32 - before as f32);
        let seconds =
            context.now.seconds_since(std::mem::replace(&mut self.updated_at, context.now));
        let is_still = context.settings().display.reduced_motion;
        self.carousel.glide(&self.view, if is_still { f32::INFINITY } else { seconds.max(0.0) });

        let current = self.view.current().map(|entry| &**entry);
        let rows = self.carousel.rows(self.view.len()).filter_map(|(row, ..)| self.view.row(row));
        context.library.attend(current.into_iter().chain(rows.map(|entry| &**entry)));
        context.library.last_selected =
            current.map(|entry| entry.key).or(context.library.last_selected);
        self.preview.update(current, context);
        self.served.update(&mut self.view, self.preview.has_rested(context.now), context);
        Go::Stay
    }

    fn draw(&self, canvas: &mut Canvas, context: &Context) {
        canvas.heading(
            if self.purpose.is_race() { "Course" } else { "Songs" },
            &scan_status(context),
        );
        self.toolbar.draw(canvas, &self.view, context);
        match self.view.current() {
            Some(entry) => details::draw(canvas, self.details, entry, self.preview.since, context),
            None if self.view.is_loading() => {}
            None => {
                let area = Rect { h: 110.0, ..self.details };
                let text = match self.view.query() {
                    "" => "There are no songs in this group.".into(),
                    query => format!("No title, artist or file name here has “{query}”."),
                };
                canvas.panel(area);
                canvas.paragraph(&text, inset(area, PADDING), Style::new(BODY, TEXT));
            }
        }
        self.carousel.draw(canvas, &self.view, !self.toolbar.is_focused, context);
        self.draw_hints(canvas, context);
    }
}
