//! The daily: every mode's courses and the player's results, beside a calendar of past days.

mod calendar;
mod cards;
mod fixtures;
mod local;
mod share;
#[cfg(all(test, feature = "embedded-server"))]
mod tests;

pub(crate) use cards::attempts;
pub(super) use fixtures::FIXTURES;
use pulsegrid_shared::protocol::{Calendar, Daily, DailyResult, Date};
use pulsegrid_shared::run::Mode;
use pulsegrid_shared::{LaneCount, Millis};
pub(crate) use share::{SubmissionStatus, share_text, standing};

use super::fetch::Fetch;
use super::{Context, Frame, Go, Screen};
use crate::platform::task::Task;
use crate::platform::{self, IN_BROWSER, Moment};
use crate::services::online::{KnownItems, SignInError};
use crate::services::profile::ProgressEvent;
use crate::ui::{Id, Node, Ui};

/// Ranks move, and the game's clock stands still while the computer sleeps.
const REFRESH: Millis = Millis(60_000);
/// The least wait between two requests for a day that should have ended.
const ROLL_OVER: Millis = Millis(1000);

#[derive(Default)]
struct DailyScreen {
    /// The day that is shown, and when it ends. The player's own date and time are never used.
    day: Fetch<(KnownItems<Daily>, Moment)>,
    refreshed_at: Moment,
    /// Those that the day was asked for with.
    lanes: LaneCount,
    /// The first day of the month that is shown, once the server has said what day it is.
    month: Option<Date>,
    calendar: Fetch<Calendar>,
    /// Whether a request for a one-attempt course has had no reply, and the check that finds out.
    is_unanswered: bool,
    checking: Task<bool>,
    /// Whether the first card is to get the focus once the day has come.
    is_chosen: bool,
}

pub(crate) fn open() -> Box<dyn Screen> {
    Box::<DailyScreen>::default()
}

impl DailyScreen {
    fn daily(&self) -> Option<&Daily> {
        self.day.get().map(|(daily, _)| &daily.known)
    }

    /// `None` is whichever day it is on the server.
    fn show_day(&mut self, date: Option<Date>, context: &Context) {
        self.refreshed_at = context.now;
        let lanes = context.profile.lanes;
        self.lanes = lanes;
        self.day = Fetch::new(context, move |api| async move {
            let daily = api.day(date, lanes).await?;
            let ends = Moment::now() + daily.known.remaining;
            Ok((daily, ends))
        });
    }

    fn show_month(&mut self, day: Date, context: &Context) {
        self.month = Some(day.first_of_month());
        self.calendar.replace(context, move |api| async move { api.calendar(day).await });
    }

    fn choose_day(&mut self, date: Date, context: &Context) {
        let today = self.calendar.get().map(|calendar| calendar.today);
        self.show_day(Some(date).filter(|_| Some(date) != today), context);
        self.is_chosen = true;
    }
}

pub(crate) fn is_over(daily: &Daily) -> bool {
    daily.remaining <= Millis::ZERO
}

pub(crate) fn results(daily: &Daily, mode: Mode) -> impl Iterator<Item = &DailyResult> {
    daily.results.iter().filter(move |result| result.mode == mode)
}

impl Screen for DailyScreen {
    fn view(&self, ui: &Ui, context: &Context) -> Node {
        let aside = match self.day.get() {
            Some((KnownItems { newer: 1.., .. }, _)) => "Update needed for some of this day",
            Some((KnownItems { known, .. }, _)) if known.local => {
                "Local: the same on every computer"
            }
            _ => "",
        };
        let body = ui.panes(0.54, self.cards(context), self.calendar_panel(ui, context));
        Frame::new("Daily").aside(aside).around(body, ui, context)
    }

    fn shown(&mut self, context: &mut Context) {
        context.music.ensure_background();
        if let Ok(session) = context.connection.session() {
            self.checking = Task::spawn(session.clone().has_unanswered_request());
        }
        match self.month {
            Some(_) if self.lanes == context.profile.lanes => self.day.refresh(context),
            _ => self.show_day(self.daily().filter(|it| is_over(it)).map(|it| it.date), context),
        }
    }

    fn update(&mut self, context: &mut Context) -> Go {
        self.is_unanswered = self.checking.poll().unwrap_or(self.is_unanswered);
        let is_offline =
            matches!(context.connection.sign_in_error(), Some(SignInError::Offline(_)));
        if IN_BROWSER && is_offline && self.month.is_none() {
            return Go::Replace(local::open(Date::of(platform::calendar::now()), context.modes));
        }
        let has_ended = self
            .day
            .get()
            .is_some_and(|(daily, ends)| !is_over(&daily.known) && context.now >= *ends);
        let due = self.refreshed_at + if has_ended { ROLL_OVER } else { REFRESH };
        if context.now >= due && !self.day.is_under_way() {
            self.refreshed_at = context.now;
            self.day.refresh(context);
        }
        if self.day.update(context)
            && let Some(&Daily { date, streak, .. }) = self.daily()
        {
            if let Some(streak) = streak.filter(|streak| streak.current > 0) {
                context.profile.record(ProgressEvent::DailyStreak(streak.current));
            }
            let is_new_day = self.calendar.get().is_none_or(|calendar| calendar.today < date);
            self.show_month(self.month.filter(|_| !is_new_day).unwrap_or(date), context);
        }
        self.calendar.update(context);
        let is_ready = self.daily().is_some() && std::mem::take(&mut self.is_chosen);
        if is_ready { Go::Focus(Id::of(context.modes[0].mode())) } else { Go::Stay }
    }
}
