//! Courses that were lately judged against, since reading one costs more than judging a run of it.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use pulsegrid_shared::CourseId;
use pulsegrid_shared::run::Course;

use crate::app::App;
use crate::http::Result;

/// Counted as they are stored: several hundred charts of the hardest difficulty.
const BYTES: usize = 16 << 20;
/// Or short ones, each raced once, would take most of an hour to fill those bytes for nothing.
const COURSES: usize = 512;

/// A course's id is its hash, so nothing here goes stale.
#[derive(Default)]
pub(crate) struct RecentCourses(Mutex<Held>);

#[derive(Default)]
struct Held {
    courses: HashMap<CourseId, Arc<Course>>,
    bytes: usize,
}

impl RecentCourses {
    pub(crate) async fn get(&self, app: &App, id: CourseId) -> Result<Arc<Course>> {
        if let Some(course) = self.held().courses.get(&id) {
            return Ok(Arc::clone(course));
        }
        let stored = app.store.course(id).await?;
        let bytes = stored.bytes();
        let course = Arc::new(app.workers.run(move || Ok(stored.read()?)).await?);
        let mut held = self.held();
        // The few courses that many play are back at once.
        if held.bytes + bytes > BYTES || held.courses.len() >= COURSES {
            *held = Held::default();
        }
        if held.courses.insert(id, Arc::clone(&course)).is_none() {
            held.bytes += bytes;
        }
        Ok(course)
    }

    fn held(&self) -> MutexGuard<'_, Held> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
