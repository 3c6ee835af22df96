//! Shown while background work runs. Going back abandons the work.

use super::dialog::centered_panel;
use super::{Context, Fixture, Frame, Go, Screen};
use crate::platform::Moment;
use crate::platform::task::Task;
use crate::services::song::Progress;
use crate::ui::prelude::*;

/// Work that ends sooner than this shows nothing, which is calmer than a flash.
const SHOW_AFTER_SECONDS: f32 = 0.25;

pub(super) const FIXTURES: &[Fixture] = &[Fixture::new("waiting", |_| {
    let (progress, doing) = (Progress::default(), "Listening to the song");
    progress.set(doing, Some(620));
    let (work, cancel) = (Task::default(), Box::new(|_: &Context| Go::Back));
    Box::new(Waiting { start: None, work, cancel, progress, doing, since: Moment::now() })
})];

/// What to do, back in the frame loop, once the work is done.
pub(crate) type Then = Box<dyn FnOnce(&mut Context) -> Go + Send>;

pub(crate) fn then(next: impl FnOnce(&mut Context) -> Go + Send + 'static) -> Then {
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
pub(crate) fn wait_for<Work: Future<Output = Then> + Send + 'static>(
    doing: &'static str,
    start: impl FnOnce(&Context, Progress) -> Work + 'static,
) -> Box<dyn Screen> {
    wait_or_cancel(doing, |_| Go::Back, start)
}

/// Like [`wait_for`], but `cancel` says where going back leads once the work has begun.
pub(crate) fn wait_or_cancel<Work: Future<Output = Then> + Send + 'static>(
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
    fn view(&self, ui: &Ui, context: &Context) -> Node {
        let waited = context.now.seconds_since(self.since);
        if waited < SHOW_AFTER_SECONDS {
            return Frame::new("").back("").around(col![], ui, context);
        }
        let (doing, done) = self.progress.get();
        let progress =
            done.map_or(busy_bar(waited), |done| bar(f32::from(done) / 1000.0, 4.0, CYAN));
        let content = col![lettering(doing, 22.0, CYAN).centered(), progress];
        Frame::new("").back("Cancel").around(centered_panel(620.0, content, ui), ui, context)
    }

    fn leave(&mut self, context: &mut Context) -> Go {
        if self.start.is_some() { Go::Back } else { (self.cancel)(context) }
    }

    fn update(&mut self, context: &mut Context) -> Go {
        if let Some(start) = self.start.take_if(|_| !context.connection.is_starting()) {
            self.progress.set(self.doing, None);
            self.work = start(context, self.progress.clone());
        }
        self.work.poll().map_or(Go::Stay, |next| next(context))
    }
}
