//! Courses that were lately used, since reading one costs more than judging a run of it.

use axum::body::Bytes;
use pulsegrid_shared::CourseId;
use pulsegrid_shared::run::Course;

use super::Courses;
use crate::cache::Cache;
use crate::http::{Refusal, Result};

/// For each form: some 250 charts of the hardest difficulty, or a few of the longest.
const BYTES: u64 = 8 << 20;
/// About ten minutes of the hardest difficulty. A smaller course's JSON is not worth keeping.
const LARGE_BYTES: usize = 48 << 10;

/// A course's id is its hash, so nothing here goes stale.
pub(super) struct RecentCourses {
    courses: Cache<CourseId, Course>,
    json: Cache<CourseId, Bytes>,
}

impl RecentCourses {
    pub(super) fn new() -> Self {
        Self { courses: Cache::new(BYTES), json: Cache::new(BYTES) }
    }
}

impl Courses {
    /// A course that is in the store.
    pub(crate) async fn stored(&self, id: CourseId) -> Result<Course> {
        let read = async {
            let stored = async { Ok(self.store.course(id).await?) };
            let course =
                self.workers.reserve()?.run_on(stored, |stored| Ok(stored.read()?)).await?;
            let bytes = course.content().memory_bytes();
            Ok((course, bytes))
        };
        self.recent.courses.get(id, read).await
    }

    /// A course as a ticket carries it. All the replies that have a large one share these bytes.
    pub(crate) async fn json(&self, id: CourseId, course: &Course) -> Result<Bytes> {
        let (course, is_large) = (course.clone(), course.content().memory_bytes() > LARGE_BYTES);
        let write = move || {
            let json = serde_json::to_vec(&course).map_err(Refusal::internal)?.into_boxed_slice();
            let bytes = json.len();
            Ok((json.into(), bytes))
        };
        match is_large {
            true => self.recent.json.get(id, self.workers.run(write)).await,
            false => Ok(self.workers.run(write).await?.0),
        }
    }
}
