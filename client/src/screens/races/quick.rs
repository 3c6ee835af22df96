//! Quick match: choosing a queue, and waiting in it.

use std::f32::consts::TAU;

use pulsegrid_shared::protocol::{Queue, Search};
use pulsegrid_shared::{Difficulty, LaneCount, Millis, words};

use crate::platform::Moment;
use crate::platform::audio::Cue;
use crate::platform::task::{self, Task};
use crate::screens::{Context, Frame, Go, Handlers, Screen, flow, lobby};
use crate::services::online::Failure;
use crate::services::room::Room;
use crate::ui::prelude::*;

const RENEW: Millis = Millis(1000);
const RULES: &str = "You race one rival near your rating, on a song or boards that neither of you has seen.\n\n\
    Winning raises your rating, in up to 3 matches a day with one rival. Leaving counts as a loss, and so does closing or reloading the game. A dropped connection does not: play on, and the race catches up.";

/// A search that is under way.
#[derive(Default)]
pub(super) struct Waiting {
    since: Moment,
    renew_at: Moment,
    asking: Option<Task<Result<Search, Failure>>>,
    pub(super) search: Option<Search>,
    trouble: Option<String>,
}

/// The quick match screen.
pub(super) struct Quick {
    pub(super) queue: Queue,
    pub(super) waiting: Option<Waiting>,
}

/// With a queue, it starts searching at once.
pub(crate) fn open(queue: Option<Queue>, context: &Context) -> Box<dyn Screen> {
    let default = Queue {
        mode: context.modes[0].mode(),
        difficulty: context.profile.difficulty,
        lanes: context.profile.lanes.nearest_generated(),
    };
    Box::new(Quick {
        queue: queue.unwrap_or(default),
        waiting: queue.map(|_| Waiting::from(context.now)),
    })
}

impl From<Moment> for Waiting {
    fn from(since: Moment) -> Self {
        Self { since, ..Self::default() }
    }
}

impl Quick {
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

    /// A tile that moves the search to `queue`. `others` are waiting there.
    fn tile(&self, label: &str, color: Color, queue: Queue, others: u32) -> Node {
        let is_on = queue == self.queue;
        let note = (others > 0).then(|| text(format!("{others} waiting"), SMALL, GREEN).bold());
        let tile = col![text(label, BODY, if is_on { WHITE } else { MUTED }).bold(), note]
            .gap(0.0)
            .centered();
        let tile = tile.min_height(76.0).share(1.0).painted_lit(move |canvas, area, is_lit| {
            canvas.plate(area, color, is_lit);
            let y = area.bottom() - 7.0;
            if is_on {
                canvas.neon(&[vec2(area.x + 22.0, y), vec2(area.right() - 22.0, y)], 3.0, color);
            }
        });
        tile.on(move |screen: &mut Self, context| {
            if std::mem::replace(&mut screen.queue, queue) != queue {
                screen.waiting = screen.waiting.take().map(|_| context.now.into());
            }
        })
    }

    fn choices(&self, context: &Context) -> Node {
        let modes = context.modes.iter().map(|mode| mode.mode());
        let modes = modes.map(|mode| {
            let lanes = match mode.has_song() {
                true if mode == self.queue.mode => self.queue.lanes,
                true => context.profile.lanes.nearest_generated(),
                false => LaneCount::default(),
            };
            self.tile(mode.name(), CYAN, Queue { mode, lanes, ..self.queue }, 0)
        });
        let lanes = LaneCount::GENERATED.into_iter().filter(|_| self.queue.mode.has_song());
        let lanes = lanes.map(|lanes| {
            self.tile(&format!("{lanes} lanes"), PINK, Queue { lanes, ..self.queue }, 0)
        });
        let difficulties = Difficulty::ALL.map(|difficulty| {
            let others = self.search().map_or(0, |search| search.waiting[difficulty.index()]);
            let color = DIFFICULTIES[difficulty.index()];
            self.tile(difficulty.name(), color, Queue { difficulty, ..self.queue }, others)
        });
        let queue = col![
            caption("Mode"),
            row![modes, lanes].stretch(),
            caption("Difficulty"),
            row![difficulties].stretch()
        ];
        let search = match self.waiting {
            Some(_) => button("Stop searching", ORANGE)
                .on(|screen: &mut Self, context| screen.stop(context)),
            None => button("Find a rival", GREEN)
                .on(|screen: &mut Self, context| screen.waiting = Some(context.now.into())),
        };
        let bot =
            self.search().filter(|search| search.bot_offered).map(|&Search { rating, .. }| {
                let queue = self.queue;
                item("Race a bot instead", "Not rated", GOLD)
                    .does(move |_| Go::Replace(flow::race_a_bot(queue, rating)))
            });
        col![panel(queue.gap(14.0)), search.id("search").preferred(true).min_height(72.0), bot]
    }

    fn progress(&self, waiting: &Waiting, now: Moment) -> Node {
        let reach = match self.search() {
            Some(&Search { rating, reach: Some(reach), .. }) => {
                let [low, high] = [-1, 1].map(|side| (rating + side * reach as i32).max(0));
                format!("Looking for a rival rated {low} to {high}")
            }
            Some(_) => "Looking for a rival of any rating".into(),
            None => "Joining the queue…".into(),
        };
        let (note, color) = match (&waiting.trouble, self.search()) {
            (Some(trouble), _) => (trouble.as_str(), ORANGE),
            (_, Some(search)) if search.bot_offered => {
                ("Nobody else is waiting here. Race a bot, or stay in the queue.", GOLD)
            }
            _ => ("The search widens as you wait.", MUTED),
        };
        let waited = now.since(waiting.since);
        let radar =
            picture(move |canvas, area| draw_radar(canvas, area, waited)).height(220.0).grow();
        col![
            radar,
            text(reach, BODY, TEXT).bold().centered(),
            text(note, BODY, color).centered().min_height(54.0)
        ]
    }
}

/// Rings that spread from the time waited.
fn draw_radar(canvas: &mut Canvas, area: Rect, waited: Millis) {
    let (center, reach) = (area.center(), (area.size().min_element() / 2.0).min(150.0));
    let motion = if canvas.limits.reduced_motion { 0.3 } else { waited.0 as f32 / 1000.0 };
    for index in 0..3 {
        let grown = (motion * 0.3 + index as f32 / 3.0).fract();
        let wave = ring::<49>(center, Vec2::splat(72.0 + (reach - 72.0) * grown), 0.0);
        canvas.stroke(&wave, 2.0, CYAN.fade(0.8 * (1.0 - grown)));
    }
    canvas.neon(&ring::<49>(center, Vec2::splat(72.0), 0.0), 2.0, VIOLET);
    let at = center + Vec2::from_angle(motion * TAU / 3.0) * 72.0;
    canvas.halo(at, Vec2::splat(20.0), CYAN.light(1.0));
    canvas.lettering(words::Length(waited), center, Style::new(28.0, WHITE).centered());
}

impl Screen for Quick {
    fn view(&self, ui: &Ui, context: &Context) -> Node {
        let (side, back) = match &self.waiting {
            Some(waiting) => (self.progress(waiting, context.now), "Stop searching"),
            None => (col![caption("How it works"), text(RULES, BODY, TEXT)], "Back"),
        };
        let frame = Frame::new("Quick match")
            .back_hint(context.controls.nav(crate::platform::input::Nav::Back), back);
        frame.around(ui.panes(0.56, self.choices(context), panel(side)), ui, context)
    }

    fn back(&mut self, context: &mut Context) -> Go {
        if self.waiting.is_none() {
            return self.leave(context);
        }
        self.stop(context);
        Go::Stay
    }

    fn leave(&mut self, context: &mut Context) -> Go {
        self.stop(context);
        Go::FromMenu(super::open())
    }

    fn closing(&mut self, context: &mut Context) {
        self.stop(context);
    }

    fn update(&mut self, context: &mut Context) -> Go {
        let (now, queue) = (context.now, self.queue);
        let Some(waiting) = &mut self.waiting else { return Go::Stay };
        let session = match context.connection.session() {
            Ok(session) => session,
            Err(reason) => {
                waiting.trouble = Some(words::sentence(reason));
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
                waiting.trouble = Some(words::sentence(&failure.to_string()));
                context.connection.report(&failure, now);
            }
        }
        Go::Stay
    }
}
