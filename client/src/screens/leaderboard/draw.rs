//! How the full leaderboard looks.

use macroquad::prelude::{Rect, Vec2, vec2};
use pulsegrid_shared::protocol::{Date, Entry, Leaderboard};

use super::{Action, Full, line};
use crate::platform::input::Nav;
use crate::ui::chrome::inset;
use crate::ui::symbols::ring;
use crate::ui::theme::{
    BODY, CYAN, DISABLED, GREEN, MUTED, ORANGE, PADDING, PINK, SMALL, TEXT, TITLE, Tint, VIOLET,
    WHITE,
};
use crate::ui::{Canvas, List, Row, Style, format};

const BROWSING: [(Nav, &str); 4] = [
    (Nav::Confirm, "Actions"),
    (Nav::Right, "Next view"),
    (Nav::Switch, "People or bots"),
    (Nav::Back, "Back"),
];

pub(super) fn screen(canvas: &mut Canvas, full: &Full) {
    let listing = full.pages.listing;
    canvas.heading("Leaderboard", &full.title);
    full.views.draw(canvas);
    line::leagues(
        canvas,
        vec2(full.leagues.right() - 8.0, full.leagues.center().y),
        listing.league,
    );
    match (full.pages.joined.get(), full.entry()) {
        (Some(page), Some(entry)) => {
            rows(canvas, full, page);
            card(canvas, full, page, entry);
            actions(canvas, full, is_own(page, entry), full.is_followed(entry));
        }
        (page, _) => {
            let remark = match page {
                Some(_) => line::emptiness(listing.league, listing.view),
                None => full.pages.joined.problem().unwrap_or("Fetching…"),
            };
            let panel = Rect { h: 110.0, ..full.list };
            canvas.panel(panel);
            canvas.paragraph(remark, inset(panel, PADDING), Style::new(BODY, MUTED));
        }
    }
    let hints: &[_] = match full.is_acting {
        true => &[(Nav::Confirm, "Choose"), (Nav::Back, "Entries")],
        false if full.entry().is_none() => &BROWSING[1..],
        false => &BROWSING,
    };
    canvas.hints(hints);
}

fn is_own(page: &Leaderboard, entry: &Entry) -> bool {
    page.own.as_ref().is_some_and(|own| own.player_id == entry.player_id)
}

fn rows(canvas: &mut Canvas, full: &Full, page: &Leaderboard) {
    full.rows.draw_each(canvas, |canvas, index, area| {
        let (entry, color) = (&page.entries[index], if full.is_acting { VIOLET } else { CYAN });
        List::plate(canvas, area, color, index == full.rows.selected());
        if is_own(page, entry) {
            canvas.shade_across(inset(area, 4.0), CYAN.fade(0.22), CYAN.fade(0.0));
        }
        let text = Rect { x: area.x + PADDING, w: area.w - 2.0 * PADDING, ..area };
        let name_end = line::entry(canvas, text, entry, is_own(page, entry));
        if full.is_followed(entry) {
            canvas.fill(&ring::<5>(name_end + vec2(16.0, 0.0), Vec2::splat(6.0), 0.0), PINK);
        }
    });
}

fn card(canvas: &mut Canvas, full: &Full, page: &Leaderboard, entry: &Entry) {
    canvas.panel(full.card);
    let inner = inset(full.card, PADDING);
    let at = |down: f32| vec2(inner.x, full.card.y + down);
    let rank = Style::new(30.0, line::rank_color(entry.rank).mix(TEXT, 0.2));
    let width = canvas.lettering(format!("#{}", format::number(entry.rank)), at(44.0), rank);
    let among =
        format!("of {} · top {}%", format::number(page.total), entry.top_percent(page.total));
    let aside = Style::new(SMALL, MUTED).within(inner.w - width - 18.0);
    canvas.text(among, at(53.0) + vec2(width + 18.0, 0.0), aside);
    canvas.text(&entry.name, at(96.0), Style::new(TITLE, WHITE).bold().within(inner.w));
    canvas.lettering(format::number(entry.score), at(144.0), Style::new(26.0, CYAN));
    let gap = match page.own.as_ref().map(|own| (own.score, own.player_id == entry.player_id)) {
        None => String::new(),
        Some((_, true)) => " · your best".into(),
        Some((own, _)) if own == entry.score => " · level with you".into(),
        Some((own, _)) => {
            let side = if entry.score > own { "ahead of" } else { "behind" };
            format!(" · {} {side} you", format::number(own.abs_diff(entry.score)))
        }
    };
    let facts = format!("Set on {}{gap}", Date::of(entry.set_at));
    canvas.text(facts, at(182.0), Style::new(SMALL, MUTED).within(inner.w));

    let Some((_, check)) = full.verification.as_ref().filter(|(run, _)| *run == entry.run_id)
    else {
        return;
    };
    let (said, color) = match (check.get(), check.problem()) {
        (Some(Ok(said)), _) => (said.as_str(), GREEN),
        (Some(Err(said)), _) => (said.as_str(), ORANGE),
        (None, problem) => (problem.unwrap_or("Judging its moves…"), MUTED),
    };
    let area = Rect { y: at(202.0).y, h: 54.0, ..inner };
    canvas.paragraph(said, area, Style::new(SMALL, color).bold());
}

fn actions(canvas: &mut Canvas, full: &Full, is_own: bool, is_followed: bool) {
    full.actions.draw_each(canvas, |canvas, index, area| {
        let (label, detail) = match Action::ALL[index] {
            Action::Watch => ("Watch", "The replay"),
            Action::Race => ("Race the ghost", "On the same course"),
            Action::Verify => ("Verify", "Judge its moves here"),
            Action::Follow if is_own => ("Follow", "This is you"),
            Action::Follow if is_followed => ("Unfollow", "Followed"),
            Action::Follow => ("Follow", "On every leaderboard"),
            Action::CopyLink => ("Copy link", "To its web page"),
        };
        let color = if is_own && Action::ALL[index] == Action::Follow { DISABLED } else { CYAN };
        let is_selected = full.is_acting && index == full.actions.selected();
        List::draw_row(canvas, area, Row { detail, color, ..Row::new(label) }, is_selected);
    });
}
