//! Members who play another chart of the room's song than the room's own.
//!
//! A room cannot make charts. Its caller makes a member's along with their ticket, and hands it in.

use super::Room;
use super::roster::Seat;
use crate::protocol::{Access, ApiError, ChartChoice, ErrorCode, OwnChart};
use crate::run::Course;
use crate::{CourseId, PlayerId};

/// A chart that was made for one member.
#[derive(Clone, Debug)]
pub struct MemberChart {
    /// The room's course, which it stands in for.
    pub instead_of: CourseId,
    pub chart: OwnChart,
    pub course: Course,
}

impl Room {
    /// The chart that this member is to play, unless that is the room's own course.
    pub fn choice_of(&self, player: PlayerId) -> Option<ChartChoice> {
        let choice = self.roster.find(player)?.choice?;
        choice.applies(&self.selection.summary, self.rules).then_some(choice)
    }

    pub(super) fn choose_chart(
        &mut self,
        player: PlayerId,
        choice: Option<ChartChoice>,
    ) -> Result<(), ApiError> {
        let seat = self.roster.seat(player)?;
        let (code, message) = if seat.choice == choice {
            return Ok(());
        } else if self.access == Access::QuickMatch {
            (ErrorCode::Forbidden, "in a quick match both play the same course")
        } else if choice.is_some_and(|choice| !choice.lanes.is_generated()) {
            (ErrorCode::Malformed, "a song is charted for 4, 6 or 8 lanes")
        } else if seat.is_entered() {
            (ErrorCode::WrongPhase, "your chart cannot change while its race loads")
        } else {
            (seat.choice, self.changed) = (choice, true);
            return Ok(());
        };
        Err(ApiError::new(code, message))
    }

    pub(super) fn take_chart(
        &mut self,
        player: PlayerId,
        made: MemberChart,
    ) -> Result<(), ApiError> {
        if !self.is_current(player, &made) {
            let message = "the room's course or your chart has just changed; ask again";
            return Err(ApiError::new(ErrorCode::WrongPhase, message));
        }
        self.roster.seat(player)?.chart = Some(made.into());
        Ok(())
    }

    /// The chart that was made for this seat, if it is the one that they are to play now.
    pub(super) fn own_chart<'a>(&self, seat: &'a Seat) -> Option<&'a MemberChart> {
        seat.chart.as_deref().filter(|made| self.is_current(seat.player.id, made))
    }

    fn is_current(&self, player: PlayerId, made: &MemberChart) -> bool {
        made.instead_of == self.selection.summary.id
            && self.choice_of(player) == Some(made.chart.choice)
    }
}
