//! Shown while background work runs. Going back abandons the work.

use macroquad::prelude::{Rect, vec2};

use super::{Fixture, Go, Screen};
use crate::game::Context;
use crate::platform::Moment;
use crate::platform::input::{Event, Nav};
use crate::platform::task::Task;
use crate::song::Progress;
use crate::ui::theme::CYAN;
use crate::ui::{Canvas, Style};

/// Work that ends sooner than this shows nothing, which is calmer than a flash.
const PATIENCE_SECONDS: f32 = 0.25;

pub(super) const FIXTURES: &[Fixture] = &[Fixture::new("waiting", |_| {
    let (progress, doing) = (Progress::default(), "Listening to the song");
    progress.set(doing, Some(620));
    let (work, cancel) = (Task::default(), Box::new(|_: &Context| Go::Back));
    Box::new(Waiting { start: None, work, cancel, progress, doing, since: Moment::now() })
})];

/// What to do, back in the frame loop, once the work is done.
pub(super) type Then = Box<dyn FnOnce(&mut Context) -> Go + Send>;

pub(super) fn then(next: impl FnOnce(&mut Context) -> Go + Send + 'static) -> Then {
    Box::new(next)
}

type Start = Box<dyn FnOnce(&Context, Progress) -> Task<Then>>;

struct Waiting {
    start: Option<Start>,
    work: Task<Then>,
    cancel: Box<dyn Fn(&Context) -> Go>,
    progress: Progress,
    doing: &'static str,
    since: Moment,
}

/// A screen that runs the work that `start` gives, once it is known whether the game is online.
pub(super) fn wait_for<Work: Future<Output = Then> + Send + 'static>(
    doing: &'static str,
    start: impl FnOnce(&Context, Progress) -> Work + 'static,
) -> Box<dyn Screen> {
    wait_or_cancel(doing, |_| Go::Back, start)
}

/// Like [`wait_for`], but `cancel` says where going back leads once the work has begun.
pub(super) fn wait_or_cancel<Work: Future<Output = Then> + Send + 'static>(
    doing: &'static str,
    cancel: impl Fn(&Context) -> Go + 'static,
    start: impl FnOnce(&Context, Progress) -> Work + 'static,
) -> Box<dyn Screen> {
    let start: Start = Box::new(|context, progress| Task::spawn(start(context, progress)));
    let progress = Progress::default();
    progress.set("Connecting", None);
    Box::new(Waiting {
        start: Some(start),
        work: Task::default(),
        cancel: Box::new(cancel),
        progress,
        doing,
        since: Moment::now(),
    })
}

impl Screen for Waiting {
    fn handle(&mut self, _: &Event, _: &mut Context) -> Go {
        Go::Stay
    }

    fn back(&mut self, context: &mut Context) -> Go {
        if self.start.is_some() { Go::Back } else { (self.cancel)(context) }
    }

    fn update(&mut self, context: &mut Context) -> Go {
        if let Some(start) = self.start.take_if(|_| !context.connection.is_starting()) {
            self.progress.set(self.doing, None);
            self.work = start(context, self.progress.clone());
        }
        self.work.poll().map_or(Go::Stay, |next| next(context))
    }

    fn draw(&self, canvas: &mut Canvas, context: &Context) {
        let waited = context.now.seconds_since(self.since);
        if waited < PATIENCE_SECONDS {
            return;
        }
        let (doing, done) = self.progress.get();
        let panel = context.page.centered(620.0, 128.0);
        let track = Rect::new(panel.x + 40.0, panel.y + 88.0, panel.w - 80.0, 4.0);
        canvas.panel(panel);
        canvas.lettering(
            doing,
            vec2(panel.center().x, panel.y + 48.0),
            Style::new(22.0, CYAN).centered().within(track.w),
        );
        let sweep = waited.fract() * 1.3;
        let (from, to) = done.map_or((sweep - 0.3, sweep), |done| (0.0, f32::from(done) / 1000.0));
        canvas.bar(track, from, to, CYAN);
        canvas.hints(&[(Nav::Back, "Cancel")]);
    }
}
