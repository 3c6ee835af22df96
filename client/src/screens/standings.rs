//! A race's racers in order, with what each has just done.

use macroquad::prelude::{Color, Rect, vec2};
use pulsegrid_shared::protocol::{League, Player, Racer, RacerStatus};
use pulsegrid_shared::run::{Judgment, Standing};

use crate::game::Room;
use crate::platform::Moment;
use crate::ui::chrome::cut_corners;
use crate::ui::theme::{BODY, CYAN, GOLD, GREEN, MUTED, PANEL, SMALL, TEXT, Tint, VIOLET};
use crate::ui::{Canvas, Style, format};
use crate::{puzzle, rhythm};

const TALLEST_ROW: f32 = 62.0;
/// A row shorter than this has no room for its second line.
const TWO_LINES: f32 = 46.0;
const WORD_SECONDS: f32 = 0.8;

fn describe(judgment: Judgment) -> (&'static str, Color) {
    match judgment {
        Judgment::Rhythm(judgment) => rhythm::describe(judgment),
        Judgment::Puzzle(judgment) => puzzle::describe(judgment),
    }
}

/// A player's name, marked if it is a bot's.
pub(super) fn label(player: &Player) -> String {
    let mark = if player.league == League::Bots { " (bot)" } else { "" };
    format!("{}{mark}", player.name)
}

/// `own` is the player's standing as judged here, which the room does not send back.
pub(super) fn draw(
    canvas: &mut Canvas,
    area: Rect,
    room: &Room,
    own: Option<Standing>,
    now: Moment,
) {
    let Some(view) = room.link.view() else { return };
    let me = room.link.session().player.id;
    let standing = |racer: &Racer| own.filter(|_| racer.player.id == me).unwrap_or(racer.standing);
    let step = (area.h / view.racers.len() as f32).min(TALLEST_ROW);
    for (index, racer) in view.racers.iter().enumerate() {
        let Standing { score, combo, progress } = standing(racer);
        let better = |other: &&Racer| standing(other).score > score;
        let rank = view.racers.iter().filter(better).count();
        let ties =
            view.racers[..index].iter().filter(|other| standing(other).score == score).count();
        let row = Rect::new(
            area.x,
            area.y + step * (rank + ties) as f32,
            area.w,
            step - if step < TWO_LINES { 2.0 } else { 5.0 },
        );
        let is_me = racer.player.id == me;
        canvas.fill(&cut_corners(row, 7.0), PANEL.fade(0.9));
        canvas.stroke(&cut_corners(row, 7.0), 1.2, if is_me { CYAN } else { VIOLET.fade(0.6) });

        let track = Rect::new(row.x + 4.0, row.bottom() - 3.0, row.w - 14.0, 2.0);
        canvas.rect(Rect { w: track.w * f32::from(progress.min(1000)) / 1000.0, ..track }, GREEN);

        let two_lines = step >= TWO_LINES;
        let y = if two_lines { row.y + row.h * 0.33 } else { row.center().y - 1.5 };
        let (left, right) = (row.x + 38.0, row.right() - 12.0);
        let place =
            Style::new((row.h / 2.0).min(17.0), if rank == 0 { GOLD } else { MUTED }).centered();
        canvas.lettering(&(rank + 1).to_string(), vec2(row.x + 19.0, row.center().y), place);
        let ink = if is_me { CYAN } else { TEXT };
        let used = canvas.text(
            &format::number(score),
            vec2(right, y),
            Style::new(BODY, ink).bold().right(),
        );
        let name = Style::new(SMALL, ink).bold().within(right - left - used - 8.0);
        canvas.text(&label(&racer.player), vec2(left, y), name);

        let y = if two_lines { row.y + row.h * 0.73 } else { row.bottom() - 6.5 };
        if racer.status == RacerStatus::Playing {
            let half = if two_lines { 4.5 } else { 1.5 };
            for (age, &(judgment, _)) in room.recent(racer.player.id).rev().enumerate() {
                let tick = Rect::new(left + 4.0 * age as f32, y - half, 3.0, 2.0 * half);
                canvas.rect(tick, describe(judgment).1.fade(1.0 - age as f32 / 28.0));
            }
        }
        if two_lines {
            let style = |color| Style::new(13.0, color).bold().right();
            let state = match racer.status {
                RacerStatus::Playing => format!("×{combo}"),
                RacerStatus::Finished => "Finished".into(),
                RacerStatus::Left => "Left the race".into(),
            };
            let used = canvas.text(&state, vec2(right, y), style(MUTED));
            if let Some(&(judgment, at)) = room.recent(racer.player.id).next_back() {
                let ((word, color), left) =
                    (describe(judgment), WORD_SECONDS - now.seconds_since(at));
                let style = style(color.fade(left * 4.0)).within(area.w - used - 160.0);
                canvas.text(word, vec2(right - used - 10.0, y), style);
            }
        }
    }
}
