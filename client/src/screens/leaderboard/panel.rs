//! A small panel that fetches and shows the top of one leaderboard.

use macroquad::prelude::{Rect, vec2};
use pulsegrid_shared::LeaderboardId;
use pulsegrid_shared::protocol::{Leaderboard, League, View};

use super::line;
use crate::game::Context;
use crate::platform::input::{Event, Nav, Touch};
use crate::screens::fetch::Fetch;
use crate::synth::Cue;
use crate::ui::chrome::inset;
use crate::ui::theme::{BODY, CYAN, MUTED, PADDING, SMALL, Tint, VIOLET};
use crate::ui::{Canvas, Style, format};

const HEADER: f32 = 58.0;
const ROW: f32 = 34.0;

pub(in crate::screens) struct LeaderboardPanel {
    area: Rect,
    id: Option<LeaderboardId>,
    league: League,
    top: Fetch<Leaderboard>,
}

impl LeaderboardPanel {
    pub(in crate::screens) fn new(area: Rect) -> Self {
        Self { area, id: None, league: League::People, top: Fetch::default() }
    }

    /// For fixtures: shows sample entries, with the player's own further down.
    pub(in crate::screens) fn pose(&mut self, context: &Context) {
        self.top = Fetch::ready(super::fixtures::sample(1, context));
    }

    pub(in crate::screens) fn place(&mut self, area: Rect) {
        self.area = area;
    }

    pub(in crate::screens) fn load(&mut self, id: LeaderboardId, context: &Context) {
        let league = self.league;
        self.id = Some(id);
        self.top = Fetch::new(context, move |api| async move { api.leaderboard(id, league).await });
    }

    /// Changes league on the second action, or on a press of the panel's header.
    pub(in crate::screens) fn handle(&mut self, event: &Event, context: &Context) {
        let header = Rect { h: HEADER, ..self.area };
        let switches = match *event {
            Event::Pointer(Touch::Press, at) => header.contains(at),
            _ => *event == Event::Nav(Nav::Switch),
        };
        if let Some(id) = self.id.filter(|_| switches) {
            self.league = line::other(self.league);
            context.audio().cue(Cue::Move);
            self.load(id, context);
        }
    }

    pub(in crate::screens) fn update(&mut self, context: &mut Context) {
        self.top.update(context);
    }

    pub(in crate::screens) fn draw(&self, canvas: &mut Canvas) {
        canvas.panel(self.area);
        let (inner, y) = (inset(self.area, PADDING), self.area.y + 32.0);
        let width = canvas.caption("Leaderboard", vec2(inner.x, y));
        line::leagues(canvas, vec2(inner.right(), y), self.league);
        let body = Rect::new(inner.x, self.area.y + HEADER, inner.w, self.area.h - HEADER - 12.0);
        let remark = match self.top.get() {
            Some(top) if !top.entries.is_empty() => {
                let at = vec2(inner.x + width + 12.0, y);
                canvas.text(format::number(top.total), at, Style::new(SMALL, MUTED));
                return draw_entries(canvas, body, top);
            }
            Some(_) => line::emptiness(self.league, View::Top),
            None => self.top.problem().unwrap_or_default(),
        };
        canvas.paragraph(remark, body.offset(vec2(0.0, 8.0)), Style::new(BODY, MUTED));
    }
}

/// The top entries that fit, with the player's own in the last row if it is further down.
fn draw_entries(canvas: &mut Canvas, area: Rect, top: &Leaderboard) {
    let rows = ((area.h / ROW) as usize).max(1);
    let below = top.own.as_ref().filter(|own| own.rank as usize > rows);
    let first = top.entries.iter().take(rows - usize::from(below.is_some()));
    for (row, entry) in first.chain(below).enumerate() {
        let is_own = top.own.as_ref().is_some_and(|own| own.player_id == entry.player_id);
        let line = Rect { y: area.y + ROW * row as f32, h: ROW - 3.0, ..area };
        if is_own {
            let lit = Rect { x: line.x - 8.0, w: line.w + 16.0, ..line };
            canvas.shade_across(lit, CYAN.fade(0.25), CYAN.fade(0.06));
        } else if row > 0 {
            canvas.rect(Rect { y: line.y - 2.0, h: 1.0, ..line }, VIOLET.fade(0.14));
        }
        line::entry(canvas, line, entry, is_own);
    }
}
