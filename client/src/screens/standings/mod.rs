//! A race's racers in order, with what each has just done. Drawing them allocates nothing.

mod lead;
mod result;
mod wins;

use std::fmt::{self, Display};

use pulsegrid_shared::PlayerId;
use pulsegrid_shared::protocol::{
    ChartChoice, CourseSummary, League, MemberState, Phase, Player, Racer, RacerStatus,
    RatingChange, RoomView,
};
use pulsegrid_shared::run::{Judgment, Standing};
use pulsegrid_shared::words::{ChartName, Number};
pub(super) use result::{result, why_not_rated};
pub(super) use wins::WinMarks;

use crate::platform::Moment;
use crate::screens::Context;
use crate::services::room::Room;
use crate::ui::prelude::*;
use crate::ui::text_width;

/// The most that a row takes beside a run, and on a screen of its own.
const TALLEST_ROW: (f32, f32) = (62.0, 116.0);
/// A row shorter than this has no room for its second line.
const TWO_LINES: f32 = 44.0;
/// An area this wide takes a second column, if that is what it takes to keep rows this tall.
const TWO_COLUMNS: Vec2 = vec2(560.0, 34.0);
/// A row narrower than this keeps its space for the name.
const NARROW: f32 = 270.0;
const GAP: f32 = 4.0;
const WORD_SECONDS: f32 = 0.8;
/// Takes the place of a course's label where the racers' charts differ.
pub(super) const MIXED: &str = "Each on their own chart";

/// A player's name, marked if it is a bot's. The mark comes first, so that it is never cut off.
pub(super) struct Label<'a>(pub(super) &'a Player);

impl Display for Label<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let mark = if self.0.league == League::Bots { "[Bot] " } else { "" };
        write!(out, "{mark}{}", self.0.name)
    }
}

/// `Rating 1662 (+162)`, and the colour of its direction.
pub(super) fn describe_change(change: RatingChange) -> (impl Display, Color) {
    let gain = change.after - change.before;
    let (sign, color) = if gain < 0 { ('−', RED) } else { ('+', GREEN) };
    (fmt::from_fn(move |out| write!(out, "Rating {} ({sign}{})", change.after, gain.abs())), color)
}

/// `Expert 8K`, or if `is_shortest`, `Exp 8K`.
fn in_brief(ChartName(course, own): ChartName, is_shortest: bool) -> impl Display {
    let letters = if is_shortest { 3 } else { 6 };
    fmt::from_fn(move |out| match own.or(ChartChoice::of(course)) {
        Some(chart) => write!(out, "{:.letters$} {}K", chart.difficulty.name(), chart.lanes),
        None => ChartName(course, own).fmt(out),
    })
}

/// The colour of the chart that a player has of `course`.
pub(super) fn chart_color(course: &CourseSummary, own: Option<ChartChoice>) -> Color {
    own.or(ChartChoice::of(course)).map_or(MUTED, |chart| DIFFICULTIES[chart.difficulty.index()])
}

/// `own` is the player's standing as judged here, if they are in the race.
pub(super) fn draw(canvas: &mut Canvas, area: Rect, own: Option<Standing>, context: &Context) {
    let Some(room) = &context.room else { return };
    let Some(view) = room.link.view() else { return };
    let mut rows = area;
    if own.is_some() && room.link.is_racing() {
        lead::draw(canvas, Rect { h: lead::HEIGHT, ..area }, room, view);
        rows = Rect { y: area.y + lead::HEIGHT + GAP, h: area.h - lead::HEIGHT - GAP, ..area };
    }
    let is_alone = own.is_none() || area.w > 400.0 && area.h > 400.0;
    let is_over = !matches!(view.phase, Phase::Racing { .. });
    let (racers, player) = (&view.racers, room.link.id());
    let course = Some(view.race_course());
    Table { racers, course, player, own, is_over, room: Some(room), context }
        .draw(canvas, rows, is_alone);
}

/// The rows of one race.
struct Table<'a> {
    racers: &'a [Racer],
    course: Option<&'a CourseSummary>,
    /// Whose row stands out, and their standing as judged here.
    player: Option<PlayerId>,
    own: Option<Standing>,
    is_over: bool,
    /// The room, if it can say what the racers are doing now.
    room: Option<&'a Room>,
    context: &'a Context,
}

impl Table<'_> {
    /// `is_alone` if no run is beside it.
    fn draw(&self, canvas: &mut Canvas, rows: Rect, is_alone: bool) {
        let tallest = if is_alone { TALLEST_ROW.1 } else { TALLEST_ROW.0 };
        let count = self.racers.len().max(1);
        let is_cramped = rows.w >= TWO_COLUMNS.x && rows.h / (count as f32) < TWO_COLUMNS.y;
        let columns = if is_cramped { 2 } else { 1 };
        let down = count.div_ceil(columns) as f32;
        let step = vec2((rows.w + GAP) / columns as f32, ((rows.h + GAP) / down).min(tallest));
        // Last to first, so that a row on its way up passes over the others.
        for (index, racer) in self.racers.iter().enumerate().rev() {
            let moving = self.room.filter(|_| !self.is_over);
            let row =
                moving.and_then(|room| room.activity.row(racer.player.id)).unwrap_or(index as f32);
            let cell = if is_cramped {
                vec2((row.round() / down).floor(), row.round() % down)
            } else {
                vec2(0.0, row)
            };
            let corner = rows.point() + step * cell;
            self.draw_row(canvas, Rect::new(corner.x, corner.y, step.x - GAP, step.y - GAP), racer);
        }
    }

    fn describe(&self, judgment: Judgment) -> (&'static str, Color) {
        self.context.mode(judgment.mode()).describe(judgment)
    }

    fn view(&self) -> Option<&RoomView> {
        self.room?.link.view()
    }

    /// A racer's chart and its colour, unless all play the same.
    fn chart(&self, racer: &Racer) -> Option<(ChartName<'_>, Color)> {
        let course = self.course.filter(|_| self.racers.iter().any(|it| it.chart.is_some()))?;
        let own = racer.chart.map(|own| own.choice);
        Some((ChartName(course, own), chart_color(course, own)))
    }

    fn is_own(&self, racer: &Racer) -> bool {
        Some(racer.player.id) == self.player
    }

    /// A racer's latest judgments, newest first, each with when it came.
    fn judgments(&self, racer: PlayerId) -> impl Iterator<Item = &(Judgment, Moment)> {
        self.room.into_iter().flat_map(move |room| room.activity.judgments(racer))
    }

    /// The room does not send a racer their own standing until they are done.
    fn standing(&self, racer: &Racer) -> Standing {
        let is_live = self.is_own(racer) && racer.status == RacerStatus::Playing;
        self.own.filter(|_| is_live).unwrap_or(racer.standing)
    }

    fn place(&self, racer: &Racer) -> usize {
        if self.is_over || racer.status == RacerStatus::Left {
            return racer.place.into();
        }
        let running = self.racers.iter().filter(|other| other.status != RacerStatus::Left);
        let score = |racer| match self.view().filter(|view| view.is_mixed()) {
            Some(view) => view.comparable_score(racer),
            None => self.standing(racer).score,
        };
        running.filter(|&other| score(other) > score(racer)).count() + 1
    }

    fn draw_row(&self, canvas: &mut Canvas, row: Rect, racer: &Racer) {
        let (Standing { score, progress, .. }, place) = (self.standing(racer), self.place(racer));
        let ink = match racer.status {
            _ if self.is_own(racer) => CYAN,
            RacerStatus::Left => MUTED,
            _ => TEXT,
        };
        let rim = if self.is_own(racer) { CYAN } else { VIOLET.fade(0.6) };
        canvas.card(row, PANEL.fade(0.92), rim);
        let done = (row.w - 14.0) * f32::from(progress.min(1000)) / 1000.0;
        // A row of one line has only its bottom edge for the judgments.
        if row.h >= TWO_LINES {
            canvas.rect(Rect::new(row.x + 4.0, row.bottom() - 3.0, done, 2.0), GREEN.fade(0.8));
        }

        let (name_size, score_size) = match (row.h > 70.0, row.w > 320.0) {
            (true, _) => (LARGE + 3.0, LARGE + 7.0),
            (_, true) => (BODY, BODY),
            _ => (SMALL, BODY),
        };
        let margin = (row.h * 0.62).clamp(30.0, 72.0);
        let (left, right, has_two_lines) = (row.x + margin, row.right() - 12.0, row.h >= TWO_LINES);
        let y = if has_two_lines { row.y + row.h * 0.32 } else { row.center().y - 2.0 };
        let figure = Style::new((row.h * 0.3).max(13.0), if place == 1 { GOLD } else { MUTED });
        canvas.lettering(place, vec2(row.x + margin / 2.0, row.center().y), figure.centered());
        let used =
            canvas.text(Number(score), vec2(right, y), Style::new(score_size, ink).bold().right());
        let mut end = right - used - 8.0;
        // A row of one line has no other place for its chart, which matters more than the wins.
        if let Some((chart, color)) = self.chart(racer).filter(|_| !has_two_lines) {
            let style = Style::new(TINY, color).right().cut_at((end - left) * 0.6);
            end -= canvas.text(in_brief(chart, row.w < NARROW), vec2(end, y), style) + 6.0;
        } else if let Some(view) = self.view().filter(|_| row.w >= NARROW) {
            let wins = WinMarks::of(view, racer.player.id);
            let name = text_width(Label(&racer.player), Style::new(name_size, ink).bold());
            end = (end - wins.width()).min(left + name + 8.0);
            wins.draw(canvas, vec2(end, y));
            end -= 4.0;
        }
        let name = Style::new(name_size, ink).bold().cut_at(end - left);
        canvas.text(Label(&racer.player), vec2(left, y), name);

        if has_two_lines {
            let line = Rect::new(left, row.y + row.h * 0.62, right - left, row.h * 0.2);
            self.draw_second_line(canvas, line, racer, (name_size - 4.0).max(13.0));
        } else if racer.status == RacerStatus::Playing {
            let strip = Rect::new(left, row.bottom() - 3.5, right - left, 3.0);
            self.draw_judgments(canvas, strip, racer);
        }
    }

    fn draw_second_line(&self, canvas: &mut Canvas, mut line: Rect, racer: &Racer, size: f32) {
        let (id, end) = (racer.player.id, vec2(line.right(), line.center().y));
        let style = |color| Style::new(size, color).bold().right();
        let member = self.view().and_then(|view| view.member(id));
        let emote = self.room.and_then(|room| room.activity.emote(id, self.context.now));
        let remark = match (emote, racer.status, member) {
            (Some(emote), ..) => Some((emote.text(), GOLD)),
            (_, RacerStatus::Playing, Some(member)) if !member.connected => {
                Some(("Reconnecting", ORANGE))
            }
            (_, RacerStatus::Playing, _) => None,
            (.., Some(member)) if member.state == MemberState::Ready && member.bot.is_none() => {
                Some(("Ready for more", GREEN))
            }
            (_, RacerStatus::Left, _) => Some(("Gave up", MUTED)),
            _ if self.is_over && racer.place == 1 => Some(("Winner", GOLD)),
            (.., None) if self.room.is_some() => Some(("Finished, and left", MUTED)),
            _ => Some(("Finished", MUTED)),
        };
        let mut used = match remark {
            Some((text, color)) => canvas.text(text, end, style(color)),
            None => canvas.text(format_args!("×{}", self.standing(racer).combo), end, style(MUTED)),
        };
        if let Some(change) = racer.rating {
            let (words, color) = describe_change(change);
            canvas.text(words, vec2(line.x, end.y), Style::new(size, color).bold());
        }
        if let Some((chart, color)) = self.chart(racer) {
            let style = Style::new(size, color).cut_at(line.w - used.max(size * 3.0) - 8.0);
            // All rows' judgments start at one place.
            let width = canvas.text(chart, vec2(line.x, end.y), style).max(size * 8.0) + 6.0;
            (line.x, line.w) = (line.x + width, line.w - width);
        }
        if racer.status != RacerStatus::Playing {
            return;
        }
        // The word has a place of its own, so that nothing moves as it comes and goes.
        used = used.max(size * 3.0) + 8.0;
        let has_word = remark.is_none() && line.w > size * 13.0;
        let space = if has_word { (size * 9.0).min(line.w * 0.4) } else { 0.0 };
        let latest = self.judgments(id).next().filter(|_| has_word);
        if let Some(&(judgment, at)) = latest {
            let ((word, color), left) =
                (self.describe(judgment), WORD_SECONDS - self.context.now.seconds_since(at));
            canvas.text(word, end - vec2(used, 0.0), style(color.fade(left * 4.0)).cut_at(space));
        }
        self.draw_judgments(canvas, Rect { w: line.w - used - space, ..line }, racer);
    }

    /// A tick for each, newest first.
    fn draw_judgments(&self, canvas: &mut Canvas, area: Rect, racer: &Racer) {
        let step = (area.h * 0.45).max(4.0);
        let count = (area.w / step).max(0.0);
        let judgments = self.judgments(racer.player.id).take(count as usize);
        for (age, &(judgment, _)) in judgments.enumerate() {
            let color = self.describe(judgment).1;
            // A mistake is a stub, so that it shows without its colour too.
            let height = if judgment.is_mistake() { area.h * 0.4 } else { area.h };
            let tick =
                Rect::new(area.x + step * age as f32, area.bottom() - height, step * 0.7, height);
            canvas.rect(tick, color.fade(1.1 - age as f32 / count.min(64.0)));
        }
    }
}
