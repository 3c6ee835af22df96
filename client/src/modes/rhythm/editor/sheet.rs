//! Where things are on the sheet: the waveform, the lanes and the overview, side by side.

use std::ops::RangeInclusive;

use pulsegrid_shared::rhythm::Lane;
use pulsegrid_shared::{LaneCount, Millis};

use super::EditorScreen;
use crate::screens::Context;
use crate::ui::prelude::*;

pub(super) const DEFAULT_ZOOM: f32 = 0.3;
const ZOOMS: RangeInclusive<f32> = 0.05..=2.4;
const ZOOM_STEP: f32 = 1.25;
/// How far the cursor's line is across the sheet, from the side that the past is on.
const LINE_SHARE: f32 = 0.2;
const WIDEST_LANE: f32 = 96.0;
const OVERVIEW_WIDTH: f32 = 44.0;
/// The waveform has at least this share of the width.
const WAVE_SHARE: f32 = 0.24;

pub(super) fn zoomed(zoom: f32, steps: i32) -> f32 {
    (zoom * ZOOM_STEP.powi(steps)).clamp(*ZOOMS.start(), *ZOOMS.end())
}

/// No sheet shows more than this to either side of the cursor.
pub(super) fn reach(zoom: f32) -> Millis {
    Millis((1200.0 / zoom) as i32)
}

/// Even the smallest sheet shows these times.
pub(super) fn surely_in_view(cursor: Millis, zoom: f32) -> RangeInclusive<Millis> {
    cursor - Millis((50.0 / zoom) as i32)..=cursor + Millis((240.0 / zoom) as i32)
}

/// The sheet in one frame.
#[derive(Clone, Copy)]
pub(super) struct Sheet {
    pub(super) wave: Rect,
    pub(super) lanes: Rect,
    pub(super) overview: Rect,
    /// The height of the cursor's line, and the time that is on it.
    pub(super) line: f32,
    shown: f64,
    /// How far down the next millisecond is.
    pub(super) pitch: f32,
    count: LaneCount,
    duration: Millis,
}

impl EditorScreen {
    pub(super) fn sheet(&self, area: Rect, context: &Context) -> Sheet {
        let (count, is_upward) = (self.draft().lanes(), context.settings().field.upscroll);
        let overview = Rect { x: area.right() - OVERVIEW_WIDTH, w: OVERVIEW_WIDTH, ..area };
        let room = overview.x - GAP - area.x;
        let width = (room * (1.0 - WAVE_SHARE)).min(WIDEST_LANE * count.get() as f32);
        let lanes = Rect { x: area.x + room - width, w: width, ..area };
        Sheet {
            wave: Rect { w: room - width, ..area },
            lanes,
            overview,
            line: area.y + area.h * if is_upward { LINE_SHARE } else { 1.0 - LINE_SHARE },
            shown: self.shown.0,
            pitch: if is_upward { self.zoom } else { -self.zoom },
            count,
            duration: self.song.analysis.duration.max(Millis(1)),
        }
    }
}

impl Sheet {
    pub(super) fn y(&self, time: Millis) -> f32 {
        self.line + (f64::from(time.0) - self.shown) as f32 * self.pitch
    }

    pub(super) fn time(&self, y: f32) -> Millis {
        Millis((self.shown + f64::from((y - self.line) / self.pitch)).round() as i32)
    }

    /// How long a height is.
    pub(super) fn length(&self, height: f32) -> Millis {
        Millis((height / self.pitch.abs()).ceil() as i32)
    }

    /// The times in view, and a little beyond.
    pub(super) fn span(&self) -> RangeInclusive<Millis> {
        let ends = [self.lanes.y - 16.0, self.lanes.bottom() + 16.0].map(|y| self.time(y));
        ends[0].min(ends[1])..=ends[0].max(ends[1])
    }

    pub(super) fn lane_width(&self) -> f32 {
        self.lanes.w / self.count.get() as f32
    }

    pub(super) fn lane_x(&self, index: usize) -> f32 {
        self.lanes.x + self.lane_width() * index as f32
    }

    /// The nearest lane.
    pub(super) fn lane(&self, x: f32) -> Lane {
        Lane::ALL[(((x - self.lanes.x) / self.lane_width()) as usize).min(self.count.get() - 1)]
    }

    /// The overview runs the same way as the lanes.
    pub(super) fn overview_y(&self, time: Millis) -> f32 {
        let share = (time.0 as f32 / self.duration.0 as f32).clamp(0.0, 1.0);
        self.overview.y + self.overview.h * if self.pitch > 0.0 { share } else { 1.0 - share }
    }

    pub(super) fn overview_time(&self, y: f32) -> Millis {
        let share = (y - self.overview.y) / self.overview.h;
        Millis((self.duration.0 as f32 * if self.pitch > 0.0 { share } else { 1.0 - share }) as i32)
    }
}
