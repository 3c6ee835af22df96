//! The game in its window: the frame loop, the stack of screens and the debug panel.

mod debug;
#[cfg(test)]
mod driver;
#[cfg(feature = "bench")]
mod editor_bench;
#[cfg(any(feature = "bench", test))]
#[cfg_attr(not(feature = "bench"), allow(unreachable_pub, dead_code))]
mod frame_bench;
mod headless;
#[cfg(feature = "bench")]
mod library_bench;
mod opening;
mod pacer;
#[cfg(target_family = "wasm")]
pub(crate) mod page;
#[cfg(target_family = "wasm")]
mod page_state;
mod stack;
#[cfg(all(test, feature = "embedded-server"))]
mod tests;
mod view;

#[cfg(test)]
pub(crate) use driver::{Driver, offline};
#[cfg(feature = "bench")]
pub use editor_bench::EditorBench;
#[cfg(feature = "bench")]
pub use frame_bench::FrameBench;
pub(crate) use headless::Headless;
#[cfg(feature = "bench")]
pub use library_bench::LibraryBench;
use macroquad::prelude::{
    is_quit_requested, next_frame, prevent_quit, screen_dpi_scale, screen_height, screen_width,
    vec2,
};
pub(crate) use opening::Opening;
use pacer::Pacer;
use pulsegrid_shared::compose::ALBUM;
use pulsegrid_shared::{ComposedId, Millis};
use stack::Stack;
use view::View;

use crate::platform::audio::Audio;
use crate::platform::input::{Command, Event, Input};
use crate::platform::{Moment, Storage, window};
use crate::screens::{Context, Go, settings};
use crate::services::online::Target;
use crate::services::profile::Profile;
use crate::ui::{Gpu, Page};
use crate::{modes, synth};

/// The least and the most time that the game takes to close.
const SHUTDOWN_WAIT: (Millis, Millis) = (Millis(100), Millis(2000));

pub(crate) async fn run(
    opening: Opening,
    target: Target,
    host: bool,
    storage: Storage,
    profile: Profile,
) {
    let mut gpu = Gpu::new().unwrap_or_else(|error| {
        window::give_up(&format!("cannot draw with this graphics driver: {error:#}"))
    });
    let mut input = Input::start(&storage);
    let mut context =
        Context::new(modes::ALL, Audio::start(synth::CUE_SOUNDS), target, storage, profile);
    context.music.title_track = Some(ComposedId::full(ALBUM[0]));
    context.read_settings();
    context.update(Moment::now());
    if host {
        context.connection.hosting.open();
    }
    context.page = Page::of(vec2(screen_width(), screen_height()));
    if context.settings.is_new() {
        settings::note_first_visit(&mut context);
    }
    let opening = if context.profile.awaits_welcome { opening.after_welcome() } else { opening };
    let mut stack = Stack::new(opening, &mut context);
    if let Some(trouble) = context.settings.trouble().map(str::to_owned) {
        stack.follow(Go::Push(settings::mistyped_settings(&trouble)), &mut context);
    }
    let mut pacer = Pacer::default();
    #[cfg(target_family = "wasm")]
    let mut page_state = page_state::PageState::default();
    let mut view = View::new();
    let mut events = Vec::new();
    prevent_quit();
    loop {
        // The time is read before the input, so that nothing is judged past a press not yet seen.
        let now = Moment::now();
        input.poll(now, &context.settings().controls, stack.lanes(&context), &mut events);
        context.controls = input.controls();
        context.update(now);
        let window = vec2(screen_width(), screen_height());
        context.page = Page::of(window);
        let viewport = context.page.viewport();
        for mut event in events.drain(..) {
            match &mut event {
                Event::Pointer(_, at) | Event::Finger { at, .. } => *at = viewport.to_screen(*at),
                #[cfg(target_family = "wasm")]
                Event::HistoryBack => {
                    page_state.note_back();
                    event = Event::Escape;
                }
                Event::Closing => stack.close(&mut context),
                Event::Trouble(trouble) => context.report_error(trouble),
                Event::Command(Command::DebugPanel) => context.debug.is_open ^= true,
                Event::Command(Command::FullScreen) => {
                    context.settings_mut().display.full_screen ^= true
                }
                _ => {}
            }
            stack.handle(&event, &mut context);
        }
        stack.update(&mut context);
        if std::mem::take(&mut context.wants_rumble) {
            input.rumble();
        }
        if is_quit_requested() {
            stack.close(&mut context);
        }

        if stack.top().is_none() {
            break;
        }
        view.draw(&stack, &context, screen_dpi_scale());
        gpu.show(&mut view.canvas);
        let room = context.room.as_ref().and_then(|room| Some(room.link.view()?.code));
        pacer.set_state(stack.is_unfinished(), room);
        // iOS shows its keyboard only if the field opens in the frame that answers the tap.
        #[cfg(target_family = "wasm")]
        page_state.update(&stack);
        next_frame().await;
        pacer.end_frame(context.settings().display);
    }
    // The room is told that the player has gone, and a last run and the profile get to leave.
    context.room = None;
    context.music.stop();
    context.library.save();
    let asked = Moment::now();
    while context.now < asked + SHUTDOWN_WAIT.0
        || context.is_saving() && context.now < asked + SHUTDOWN_WAIT.1
    {
        context.update(Moment::now());
        next_frame().await;
    }
}
