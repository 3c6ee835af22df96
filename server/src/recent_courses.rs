//! Courses that were lately used, since reading one costs more than judging a run of it.

use axum::body::Bytes;
use pulsegrid_shared::CourseId;
use pulsegrid_shared::run::{Content, Course};

use crate::app::App;
use crate::cache::Cache;
use crate::http::{Refusal, Result};

/// For each form: some 250 charts of the hardest difficulty, or a few of the longest.
const BYTES: u64 = 8 << 20;
/// About what one of a puzzle's boards takes in memory.
const BOARD_BYTES: usize = 512;

/// A course's id is its hash, so nothing here goes stale.
pub(crate) struct RecentCourses {
    courses: Cache<CourseId, Course>,
    json: Cache<CourseId, Bytes>,
}

impl RecentCourses {
    pub(crate) fn new() -> Self {
        Self { courses: Cache::new(BYTES), json: Cache::new(BYTES) }
    }

    /// A course that is in the store.
    pub(crate) async fn get(&self, app: &App, id: CourseId) -> Result<Course> {
        let read = async {
            let stored = async { Ok(app.store.course(id).await?) };
            let course = app.workers.reserve()?.run_on(stored, |stored| Ok(stored.read()?)).await?;
            let bytes = memory_of(&course);
            Ok((course, bytes))
        };
        self.courses.get(id, read).await
    }

    /// A course as a ticket carries it. All the replies that have it share these bytes.
    pub(crate) async fn json(&self, app: &App, id: CourseId, course: &Course) -> Result<Bytes> {
        let course = course.clone();
        let write = move || {
            let json = serde_json::to_vec(&course).map_err(Refusal::internal)?.into_boxed_slice();
            let bytes = json.len();
            Ok((json.into(), bytes))
        };
        self.json.get(id, app.workers.run(write)).await
    }
}

pub(crate) fn memory_of(course: &Course) -> usize {
    match course.content() {
        Content::Rhythm(chart) => size_of_val(chart.notes()),
        Content::Puzzle(set) => BOARD_BYTES * set.boards().len(),
    }
}
