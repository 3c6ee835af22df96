//! Starting a run of an event's course. Where attempts are limited, none is spent without asking.

use pulsegrid_shared::protocol::{EventPhase, Pick};

use super::request::play_on;
use super::{PlayRequest, with_server};
use crate::screens::dialog::Dialog;
use crate::screens::waiting::then;
use crate::screens::{Go, Screen};

/// Starts at once, for a screen that has already said what that costs.
pub(crate) fn start_attempt(request: PlayRequest) -> Box<dyn Screen> {
    play_on(request, None)
}

/// Asks the server how many attempts are left, since the last run may have spent one.
pub(super) fn ask_before_attempt(request: PlayRequest) -> Box<dyn Screen> {
    let Some(Pick::Event { event, position, difficulty, lanes, .. }) = request.pick else {
        return start_attempt(request);
    };
    with_server("Getting ready", "Cannot start", move |session, _| async move {
        let details = session.api.event(event).await?;
        Ok(then(move |_| {
            let course = details.courses.get(usize::from(position));
            let is_open = details.summary.phase == EventPhase::Open;
            let limited = course.and_then(|course| Some((course, course.attempts?)));
            let pick = Some(Pick::Event { event, position, difficulty, lanes, practice: true });
            let practice = PlayRequest { pick, ..request.clone() };
            let practise = move |_: &mut _| Go::Replace(start_attempt(practice.clone()));
            let spent = |title, text: &str| {
                Dialog::new(title, text.into()).choice("Practice", practise.clone())
            };
            let dialog = match limited {
                _ if !is_open => {
                    spent("Time is up", "This event has ended, so no more runs count.")
                }
                None => return Go::Replace(start_attempt(request)),
                Some((course, _)) if course.attempts_left() == Some(0) => {
                    spent("No attempts left", "Your best run stands. Practice is unranked.")
                }
                Some((course, allowed)) => {
                    let text = match course.mode.has_secret_course() {
                        true => "You have one attempt, and it cannot be paused.".into(),
                        false => format!(
                            "This is attempt {} of {allowed}. It is used as soon as the song starts, and earns nothing if you pause.",
                            course.attempts_used + 1
                        ),
                    };
                    let start = move |_: &mut _| Go::Replace(start_attempt(request.clone()));
                    let dialog = Dialog::new("Ready?", text).choice("Start", start);
                    match course.mode.has_secret_course() {
                        true => dialog,
                        false => dialog.choice("Practice", practise),
                    }
                }
            };
            Go::Replace(dialog.choice("Back", |_| Go::Back).open())
        }))
    })
}
