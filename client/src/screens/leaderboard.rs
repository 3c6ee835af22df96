//! A panel that fetches and shows one leaderboard.

use macroquad::prelude::{Rect, vec2};
use pulsegrid_shared::LeaderboardId;
use pulsegrid_shared::protocol::{Entry, Leaderboard, League};

use crate::game::Context;
use crate::online::Failure;
use crate::platform::input::{Event, Nav, Touch};
use crate::platform::task::Task;
use crate::synth::Cue;
use crate::ui::chrome::inset;
use crate::ui::theme::{BODY, CYAN, GOLD, MUTED, PADDING, SMALL, TEXT, Tint};
use crate::ui::{Canvas, Style, format};

const HEADER: f32 = 58.0;
const ROW: f32 = 34.0;

pub(super) struct LeaderboardPanel {
    area: Rect,
    id: Option<LeaderboardId>,
    league: League,
    was_online: bool,
    fetching: Task<Result<Leaderboard, Failure>>,
    /// The leaderboard, or why it cannot be shown. `None` while it is on its way.
    shown: Option<Result<Leaderboard, String>>,
}

impl LeaderboardPanel {
    pub(super) fn new(area: Rect) -> Self {
        Self {
            area,
            id: None,
            league: League::People,
            was_online: true,
            fetching: Task::default(),
            shown: None,
        }
    }

    pub(super) fn place(&mut self, area: Rect) {
        self.area = area;
    }

    pub(super) fn load(&mut self, id: LeaderboardId, context: &Context) {
        (self.id, self.was_online) = (Some(id), context.connection.session().is_ok());
        (self.fetching, self.shown) = match context.connection.session() {
            Ok(session) => {
                let (api, league) = (session.api.clone(), self.league);
                (Task::spawn(async move { api.leaderboard(id, league).await }), None)
            }
            Err(reason) => (Task::default(), Some(Err(reason.into()))),
        };
    }

    /// Changes league on the second action, or on a press of the panel's header.
    pub(super) fn handle(&mut self, event: &Event, context: &Context) {
        let header = Rect { h: HEADER, ..self.area };
        let switches = match *event {
            Event::Pointer(Touch::Press, at) => header.contains(at),
            _ => *event == Event::Nav(Nav::Switch),
        };
        if let Some(id) = self.id.filter(|_| switches) {
            self.league = if self.league == League::People { League::Bots } else { League::People };
            context.audio().cue(Cue::Move);
            self.load(id, context);
        }
    }

    pub(super) fn update(&mut self, context: &mut Context) {
        let is_online = context.connection.session().is_ok();
        if let Some(id) = self.id.filter(|_| is_online && !self.was_online) {
            self.load(id, context);
        }
        self.was_online = is_online;
        if let Some(result) = self.fetching.poll() {
            if let Err(failure) = &result {
                context.connection.report(failure, context.now);
            }
            self.shown = Some(result.map_err(|failure| failure.to_string()));
        }
    }

    pub(super) fn draw(&self, canvas: &mut Canvas) {
        canvas.panel(self.area);
        let inner = inset(self.area, PADDING);
        let mut at = vec2(inner.right(), self.area.y + 32.0);
        canvas.caption("Leaderboard", vec2(inner.x, at.y));
        for (league, name) in [(League::Bots, "Bots"), (League::People, "People")] {
            let style =
                Style::new(SMALL, if league == self.league { CYAN } else { MUTED.fade(0.6) });
            at.x -= canvas.text(name, at, style.bold().right()) + 18.0;
        }
        let body = Rect::new(inner.x, self.area.y + HEADER, inner.w, self.area.h - HEADER - 12.0);
        let remark = match &self.shown {
            None => return,
            Some(Ok(board)) if !board.entries.is_empty() => {
                return draw_entries(canvas, body, board);
            }
            Some(Ok(_)) if self.league == League::Bots => "No bot has played this yet.".into(),
            Some(Ok(_)) => "No scores yet. First place is open.".into(),
            Some(Err(reason)) => format::sentence(reason),
        };
        canvas.paragraph(&remark, body.offset(vec2(0.0, 8.0)), Style::new(BODY, MUTED));
    }
}

/// The top entries that fit, with the player's own in the last row if it is further down.
fn draw_entries(canvas: &mut Canvas, area: Rect, board: &Leaderboard) {
    let rows = (area.h / ROW) as usize;
    let below = board.own.as_ref().filter(|own| own.rank as usize > rows);
    let top = board.entries.iter().take(rows - usize::from(below.is_some()));
    for (row, Entry { rank, name, score, player_id, .. }) in top.chain(below).enumerate() {
        let own = board.own.as_ref().is_some_and(|own| own.player_id == *player_id);
        let line = Rect::new(area.x - 8.0, area.y + ROW * row as f32, area.w + 16.0, ROW - 3.0);
        if own {
            canvas.shade_across(line, CYAN.fade(0.25), CYAN.fade(0.06));
        }
        let (y, ink) = (line.center().y, Style::new(BODY, if own { CYAN } else { TEXT }));
        let place = Style::new(BODY, if *rank == 1 { GOLD } else { MUTED }).bold();
        let indent = canvas.text(&rank.to_string(), vec2(area.x, y), place).max(24.0) + 14.0;
        let used = canvas.text(&format::number(*score), vec2(area.right(), y), ink.bold().right());
        canvas.text(
            name.as_str(),
            vec2(area.x + indent, y),
            ink.within(area.w - indent - used - 14.0),
        );
    }
}
