//! Quick match: choosing a queue, and waiting in it.

use std::f32::consts::TAU;

use macroquad::prelude::{Rect, Vec2, vec2};
use pulsegrid_shared::Millis;
use pulsegrid_shared::protocol::{Queue, Search};
use pulsegrid_shared::rhythm::Difficulty;
use pulsegrid_shared::run::Mode;

use super::mode_name;
use crate::game::{Context, Room};
use crate::online::Failure;
use crate::platform::Moment;
use crate::platform::input::{Event, Nav};
use crate::platform::task::{self, Task};
use crate::screens::focus::{Focus, cells, split};
use crate::screens::{Go, Screen, flow, lobby};
use crate::synth::Cue;
use crate::ui::chrome::inset;
use crate::ui::format::{self, Length};
use crate::ui::symbols::ring;
use crate::ui::theme::{
    BODY, CYAN, DIFFICULTIES, GOLD, GREEN, MUTED, ORANGE, PADDING, SMALL, TEXT, Tint, VIOLET, WHITE,
};
use crate::ui::{Canvas, List, Page, Row, Style};

const RENEW: Millis = Millis(1000);
const RULES: &str = "You race one rival near your rating, on a song or boards that neither of you has seen.\n\n\
    Winning raises your rating, in up to 3 matches a day with one rival. Leaving counts as a loss, and so does closing or reloading the game. A dropped connection does not: play on, and the race catches up.";

#[derive(Clone, Copy, PartialEq)]
enum Control {
    Search,
    Bot,
    Mode(Mode),
    Difficulty(Difficulty),
}

#[derive(Default)]
struct Waiting {
    since: Moment,
    renew_at: Moment,
    asking: Option<Task<Result<Search, Failure>>>,
    search: Option<Search>,
    trouble: Option<String>,
}

pub(super) struct Quick {
    queue: Queue,
    focus: Focus<Control>,
    waiting: Option<Waiting>,
}

/// With a queue, it starts searching at once.
pub(in crate::screens) fn open(queue: Option<Queue>, context: &Context) -> Box<dyn Screen> {
    let usual = Queue { mode: Mode::Rhythm, difficulty: context.profile().difficulty };
    let waiting = queue.map(|_| Waiting::from(context.now));
    Box::new(Quick { queue: queue.unwrap_or(usual), focus: Focus::on(Control::Search), waiting })
}

impl From<Moment> for Waiting {
    fn from(since: Moment) -> Self {
        Self { since, ..Self::default() }
    }
}

impl Quick {
    /// For fixtures.
    pub(super) fn posed(queue: Queue, search: Search, now: Moment) -> Self {
        let waiting =
            Waiting { since: now - search.waited, search: Some(search), ..Waiting::default() };
        Self { queue, focus: Focus::on(Control::Search), waiting: Some(waiting) }
    }

    fn search(&self) -> Option<&Search> {
        self.waiting.as_ref()?.search.as_ref()
    }

    fn stop(&mut self, context: &Context) {
        if let (Some(_), Ok(session)) = (self.waiting.take(), context.connection.session()) {
            let api = session.api.clone();
            // If this is lost, the search ends by itself in a few seconds.
            task::detach(async move { drop(api.end_search().await) });
        }
    }

    fn draw_choice(canvas: &mut Canvas, area: Rect, row: Row, is_on: bool) {
        let Row { label, detail: note, color } = row;
        let ink = if is_on { WHITE } else { MUTED };
        let lift = if note.is_empty() { 0.0 } else { 10.0 };
        canvas.text(
            label,
            area.center() - vec2(0.0, lift),
            Style::new(BODY, ink).bold().centered(),
        );
        canvas.text(
            note,
            area.center() + vec2(0.0, 15.0),
            Style::new(SMALL, GREEN).bold().centered(),
        );
        if is_on {
            let y = area.bottom() - 9.0;
            canvas.neon(&[vec2(area.x + 22.0, y), vec2(area.right() - 22.0, y)], 3.0, color);
        }
    }

    fn draw_search(&self, canvas: &mut Canvas, area: Rect, waiting: &Waiting, now: Moment) {
        let (center, seconds) =
            (vec2(area.center().x, area.y + 190.0), now.seconds_since(waiting.since));
        let motion = if canvas.restraint.reduced_motion { 0.3 } else { seconds };
        for index in 0..3 {
            let grown = (motion * 0.3 + index as f32 / 3.0).fract();
            let wave = ring::<49>(center, Vec2::splat(72.0 + 78.0 * grown), 0.0);
            canvas.stroke(&wave, 2.0, CYAN.fade(0.8 * (1.0 - grown)));
        }
        canvas.neon(&ring::<49>(center, Vec2::splat(72.0), 0.0), 2.0, VIOLET);
        canvas.halo(
            center + Vec2::from_angle(motion * TAU / 3.0) * 72.0,
            Vec2::splat(20.0),
            CYAN.light(1.0),
        );
        canvas.lettering(
            Length(now.since(waiting.since)),
            center,
            Style::new(28.0, WHITE).centered(),
        );

        let reach = match self.search() {
            Some(&Search { rating, reach: Some(reach), .. }) => {
                let [low, high] = [-1, 1].map(|side| (rating + side * reach as i32).max(0));
                format!("Looking for a rival rated {low} to {high}")
            }
            Some(_) => "Looking for a rival of any rating".into(),
            None => "Joining the queue…".into(),
        };
        let style = Style::new(BODY, TEXT).bold().centered().within(area.w - 2.0 * PADDING);
        canvas.text(reach, vec2(center.x, area.y + 384.0), style);
        let (note, color) = match (&waiting.trouble, self.search()) {
            (Some(trouble), _) => (trouble.as_str(), ORANGE),
            (_, Some(search)) if search.bot_offered => {
                ("Nobody else is waiting here. Race a bot, or stay in the queue.", GOLD)
            }
            _ => ("The search widens as you wait.", MUTED),
        };
        let below = Rect { y: area.y + 410.0, h: 90.0, ..inset(area, PADDING) };
        canvas.paragraph(note, below, Style::new(BODY, color).centered());
    }
}

/// The panel of choices, the modes' and the difficulties' rows in it, and the buttons below it.
fn layout(page: &Page) -> [Rect; 4] {
    let (panel, buttons) = split(page.left, 340.0);
    let row = |down: f32| Rect { y: panel.y + down, h: 92.0, ..inset(panel, PADDING) };
    [panel, row(58.0), row(218.0), buttons]
}

impl Screen for Quick {
    fn arrange(&mut self, page: &Page) {
        let [_, modes, difficulties, buttons] = layout(page);
        let bot = self.search().is_some_and(|search| search.bot_offered).then_some(Control::Bot);
        let buttons = [Control::Search].into_iter().chain(bot).zip(cells(buttons, 1, 2));
        let modes =
            [Mode::Rhythm, Mode::Puzzle].map(Control::Mode).into_iter().zip(cells(modes, 2, 1));
        let difficulties =
            Difficulty::ALL.map(Control::Difficulty).into_iter().zip(cells(difficulties, 5, 1));
        self.focus.place(buttons.chain(modes).chain(difficulties));
    }

    fn handle(&mut self, event: &Event, context: &mut Context) -> Go {
        let before = self.queue;
        match self.focus.handle(event, context.audio()) {
            Some(Control::Mode(mode)) => self.queue.mode = mode,
            Some(Control::Difficulty(difficulty)) => self.queue.difficulty = difficulty,
            Some(Control::Search) if self.waiting.is_some() => self.stop(context),
            Some(Control::Search) => self.waiting = Some(context.now.into()),
            Some(Control::Bot) => {
                let rating = self.search().map_or(0, |search| search.rating);
                return Go::Replace(flow::race_a_bot(self.queue, rating));
            }
            None => {}
        }
        if let Some(waiting) = self.waiting.as_mut().filter(|_| self.queue != before) {
            *waiting = context.now.into();
        }
        Go::Stay
    }

    fn back(&mut self, context: &mut Context) -> Go {
        let was_searching = self.waiting.is_some();
        self.stop(context);
        if was_searching { Go::Stay } else { Go::FromMenu(super::open()) }
    }

    fn closing(&mut self, context: &mut Context) {
        self.stop(context);
    }

    fn update(&mut self, context: &mut Context) -> Go {
        self.arrange(&context.page);
        let (now, queue) = (context.now, self.queue);
        let Some(waiting) = &mut self.waiting else { return Go::Stay };
        let session = match context.connection.session() {
            Ok(session) => session,
            Err(reason) => {
                waiting.trouble = Some(format::sentence(reason));
                return Go::Stay;
            }
        };
        if waiting.asking.is_none() && now >= waiting.renew_at {
            let api = session.api.clone();
            waiting.asking = Some(Task::spawn(async move { api.search(queue).await }));
            waiting.renew_at = now + RENEW;
        }
        let Some(answer) = waiting.asking.as_mut().and_then(Task::poll) else { return Go::Stay };
        (waiting.asking, waiting.trouble) = (None, None);
        match answer {
            Ok(Search { room: Some(address), .. }) => {
                context.room = Some(Room::enter(session.clone(), address, None));
                context.audio().cue(Cue::Fanfare);
                return Go::FromMenu(lobby::open());
            }
            Ok(search) => waiting.search = Some(search),
            Err(failure) => {
                waiting.trouble = Some(format::sentence(&failure.to_string()));
                context.connection.report(&failure, now);
            }
        }
        Go::Stay
    }

    fn draw(&self, canvas: &mut Canvas, context: &Context) {
        let ([panel, modes, difficulties, _], side) = (layout(&context.page), context.page.right);
        canvas.heading("Quick match", "");
        canvas.panel(panel);
        canvas.caption("Mode", modes.point() - vec2(0.0, 24.0));
        canvas.caption("Difficulty", difficulties.point() - vec2(0.0, 24.0));
        for (control, area, is_selected) in self.focus.each() {
            let (label, is_on, color, others) = match control {
                Control::Mode(mode) => (mode_name(mode), mode == self.queue.mode, CYAN, 0),
                Control::Difficulty(level) => {
                    let others = self.search().map_or(0, |search| search.waiting[level.index()]);
                    (
                        level.name(),
                        level == self.queue.difficulty,
                        DIFFICULTIES[level.index()],
                        others,
                    )
                }
                Control::Search | Control::Bot => {
                    let row = match (control, &self.waiting) {
                        (Control::Bot, _) => Row {
                            detail: "Not rated",
                            color: GOLD,
                            ..Row::new("Race a bot instead")
                        },
                        (_, Some(_)) => Row { color: ORANGE, ..Row::new("Stop searching") },
                        (_, None) => Row { color: GREEN, ..Row::new("Find a rival") },
                    };
                    List::draw_row(canvas, area, row, is_selected);
                    continue;
                }
            };
            List::plate(canvas, area, color, is_selected);
            let note = if others > 0 { format!("{others} waiting") } else { String::new() };
            Self::draw_choice(canvas, area, Row { label, detail: &note, color }, is_on);
        }
        canvas.panel(side);
        if let Some(waiting) = &self.waiting {
            self.draw_search(canvas, side, waiting, context.now);
        } else {
            canvas.caption("How it works", side.point() + vec2(PADDING, 34.0));
            canvas.paragraph(RULES, split(inset(side, PADDING), 28.0).1, Style::new(BODY, TEXT));
        }
        let back = if self.waiting.is_some() { "Stop searching" } else { "Back" };
        canvas.hints(&[(Nav::Confirm, "Choose"), (Nav::Back, back)]);
    }
}
