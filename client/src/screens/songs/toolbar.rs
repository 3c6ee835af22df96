//! The row above the songs: the search field, and a button for everything else.

use macroquad::prelude::{Rect, Vec2, vec2};

use crate::game::Context;
use crate::library::View;
use crate::platform::IN_BROWSER;
use crate::platform::input::Device;
use crate::ui::symbols::ring;
use crate::ui::theme::{BODY, CYAN, GOLD, MUTED, SMALL, TEXT, WHITE};
use crate::ui::{Canvas, List, Page, Style};

const HEIGHT: f32 = 38.0;
/// For a finger.
const TALL_HEIGHT: f32 = 64.0;
const GAP: f32 = 8.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Tool {
    Search,
    Sort,
    Show,
    Add,
    Manage,
    Fresh,
    Puzzle,
}

impl Tool {
    /// Its share of a row's width.
    fn weight(self) -> f32 {
        match self {
            Self::Search => 2.5,
            Self::Sort => 1.25,
            Self::Show => 1.45,
            _ => 1.0,
        }
    }

    pub(super) fn purpose(self) -> &'static str {
        match self {
            Self::Search => "Search",
            Self::Sort => "Next order",
            Self::Show => "Next group",
            Self::Add if IN_BROWSER => "Add files",
            Self::Add => "Add a file or folder",
            Self::Manage => "Remove songs or folders",
            Self::Fresh => "A track that nobody has heard",
            Self::Puzzle => "Race on three fresh boards",
        }
    }
}

pub(super) struct Toolbar {
    tools: Vec<(Tool, Rect)>,
    selected: usize,
    /// Whether the arrows and Confirm work here, and not on the songs.
    pub(super) is_focused: bool,
    hovered: Option<Tool>,
}

impl Toolbar {
    pub(super) fn new(with_puzzle: bool) -> Self {
        use Tool::{Add, Fresh, Manage, Puzzle, Search, Show, Sort};
        let tools = [Search, Sort, Show, Add, Manage, Fresh].into_iter();
        let tools = tools.chain(with_puzzle.then_some(Puzzle)).map(|tool| (tool, Rect::default()));
        Self { tools: tools.collect(), selected: 0, is_focused: false, hovered: None }
    }

    /// Takes the top of the page's content, and gives what is left below it.
    pub(super) fn arrange(&mut self, page: &Page) -> Rect {
        let (content, count) = (page.content(), self.tools.len());
        let (mut y, height) = (content.y - 2.0, if page.is_tall { TALL_HEIGHT } else { HEIGHT });
        let (first, second) = self.tools.split_at_mut(if page.is_tall { 3 } else { count });
        for row in [first, second].into_iter().filter(|row| !row.is_empty()) {
            let unit = (content.w + GAP) / row.iter().map(|(tool, _)| tool.weight()).sum::<f32>();
            let mut x = content.x;
            for (tool, area) in row {
                *area = Rect::new(x, y, unit * tool.weight() - GAP, height);
                x += area.w + GAP;
            }
            y += height + GAP;
        }
        Rect { y, h: content.bottom() - y, ..content }
    }

    pub(super) fn selected(&self) -> Tool {
        self.tools[self.selected].0
    }

    pub(super) fn step(&mut self, forward: bool) {
        let count = self.tools.len();
        self.selected = (self.selected + if forward { 1 } else { count - 1 }) % count;
    }

    /// Lights the tool under the pointer, and gives it.
    pub(super) fn hover(&mut self, at: Vec2) -> Option<Tool> {
        self.hovered = self.tools.iter().find(|(_, area)| area.contains(at)).map(|(tool, _)| *tool);
        self.hovered
    }

    pub(super) fn draw(&self, canvas: &mut Canvas, view: &View, context: &Context) {
        for &(tool, area) in &self.tools {
            let is_lit =
                if self.is_focused { tool == self.selected() } else { self.hovered == Some(tool) };
            let (name, value) = match tool {
                Tool::Search => {
                    List::plate(canvas, area, CYAN, is_lit || !view.query().is_empty());
                    draw_search(canvas, area, view.query(), context);
                    continue;
                }
                Tool::Sort => ("Sort ", view.order().name()),
                Tool::Show => ("Show ", view.shelf().name()),
                Tool::Add => ("", "Add music"),
                Tool::Manage => ("", "Manage"),
                Tool::Fresh => ("", "New track"),
                Tool::Puzzle => ("", "Puzzle"),
            };
            List::plate(canvas, area, if name.is_empty() { GOLD } else { CYAN }, is_lit);
            let ink = if name.is_empty() { GOLD } else { TEXT };
            let styles = [
                Style::new(SMALL, MUTED),
                Style::new(SMALL, if is_lit { WHITE } else { ink }).bold(),
            ];
            let [first, second] =
                [canvas.text_width(name, styles[0]), canvas.text_width(value, styles[1])];
            let at = area.center() - vec2((first + second) / 2.0, 0.0);
            canvas.text(name, at, styles[0]);
            canvas.text(value, at + vec2(first, 0.0), styles[1]);
        }
    }
}

fn draw_search(canvas: &mut Canvas, area: Rect, query: &str, context: &Context) {
    let lens = vec2(area.x + 22.0, area.center().y - 2.0);
    canvas.stroke(&ring::<15>(lens, Vec2::splat(6.0), 0.0), 1.6, CYAN);
    canvas.stroke(&[lens + 5.0, lens + 9.5], 1.8, CYAN);
    let (at, room) = (vec2(area.x + 42.0, area.center().y), area.w - 60.0);
    if query.is_empty() {
        let invitation = if context.controls.device == Device::Pad || context.controls.is_touch {
            "Search"
        } else {
            "Type to search"
        };
        canvas.text(invitation, at, Style::new(SMALL, MUTED));
        return;
    }
    // The end of a long query is what is being typed, so that is what stays in view.
    let style = Style::new(BODY, WHITE).bold();
    let mut tails = query.char_indices().map(|(from, _)| &query[from..]);
    let shown = tails.find(|tail| canvas.text_width(tail, style) <= room).unwrap_or_default();
    let width = canvas.text(shown, at, style);
    canvas.rect(Rect::new(at.x + width + 3.0, at.y - 10.0, 2.0, 20.0), CYAN);
}
