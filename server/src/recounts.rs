//! Keeping events' standings and players' skill in step with the leaderboards.

use std::collections::{BTreeMap, BTreeSet};
use std::convert::Infallible;
use std::sync::Arc;
use std::time::{Duration, Instant};

use futures_util::FutureExt;
use pulsegrid_shared::run::{Modifiers, Tally};
use pulsegrid_shared::{CourseId, LaneCount, PlayerId, RunId, SongId};
use tokio::sync::Notify;
use tokio::time::{sleep, timeout};

use crate::cache::Cache;
use crate::clock::Clock;
use crate::courses::Courses;
use crate::http::Result;
use crate::store::{Performance, QUERY_TIME, Store, within};
use crate::timers::Timers;
use crate::{seasons, skill_points};

/// Recounts in one transaction, which then takes some tens of milliseconds.
const BATCH: u32 = 32;
/// Between two transactions, so that another process finds a gap in which to write.
const PAUSE: Duration = Duration::from_millis(15);
/// While scores keep arriving, the pause is this many times the transaction, since those come first.
const BUSY_PAUSE: u32 = 4;
/// A shorter chart shows a moment's speed, and not skill.
const SHORTEST_CHART_MILLIS: i32 = 30_000;

/// Counts the runs that have changed. Every node does, and takes what the others have not.
pub(crate) struct Recounts {
    store: Store,
    clock: Clock,
    courses: Arc<Courses>,
    timers: Timers,
    /// `None` for a course that shows no skill.
    charts: Cache<CourseId, Option<RatedChart>>,
    changed: Notify,
}

/// What skill needs to know of a course.
#[derive(Clone, Copy)]
struct RatedChart {
    song: SongId,
    lanes: LaneCount,
    rating: u16,
    /// For a person's chart, its id with no modifiers, by which the library would list it.
    imported: Option<CourseId>,
}

impl Recounts {
    pub(crate) fn new(
        store: &Store,
        clock: &Clock,
        courses: &Arc<Courses>,
        timers: Timers,
    ) -> Self {
        Self {
            store: store.clone(),
            clock: clock.clone(),
            courses: Arc::clone(courses),
            timers,
            charts: Cache::new(1 << 20),
            changed: Notify::new(),
        }
    }

    /// This node has ranked a run. What other processes change is found a few seconds later.
    pub(crate) fn note_change(&self) {
        self.changed.notify_one();
    }

    pub(crate) async fn keep_counting(&self) -> Infallible {
        loop {
            timeout(self.timers.recount_check, self.changed.notified()).await.ok();
            // Runs that arrive close together then share a transaction.
            sleep(self.timers.recount_delay).await;
            if let Err(refusal) = self.count_all().await {
                tracing::warn!("standings and skill are not up to date yet: {}", refusal.0);
            }
        }
    }

    pub(crate) async fn count_all(&self) -> Result<()> {
        loop {
            let started = Instant::now();
            if !self.count_some(None).await? {
                return Ok(());
            }
            let is_busy = self.changed.notified().now_or_never().is_some();
            sleep(if is_busy { started.elapsed() * BUSY_PAUSE } else { PAUSE }).await;
        }
    }

    /// Counts one player's latest runs at once, so that the next thing they see includes those. If
    /// that fails they are counted later, which is no reason to refuse a request.
    pub(crate) async fn catch_up(&self, player: PlayerId) {
        if let Err(refusal) = self.count_some(Some(player)).await {
            tracing::warn!("a player's points are not up to date yet: {}", refusal.0);
        }
    }

    /// Returns whether there was anything to count.
    async fn count_some(&self, player: Option<PlayerId>) -> Result<bool> {
        within(QUERY_TIME, async {
            let mut recounts = self.store.recounts(player, BATCH).await?;
            if recounts.is_empty() {
                return Ok(false);
            }
            for day in recounts.iter().filter_map(|one| one.new_day).collect::<BTreeSet<_>>() {
                seasons::add_day(&self.store, &self.courses, day).await?;
            }
            for recount in &mut recounts {
                for (course, (run, accuracy)) in most_accurate(&recount.runs) {
                    recount.performances.extend(self.performance(run, course, accuracy).await?);
                }
            }
            self.store.recount(recounts, self.clock.now()).await?;
            Ok(true)
        })
        .await
    }

    async fn performance(
        &self,
        run: RunId,
        course: CourseId,
        accuracy: u16,
    ) -> Result<Option<Performance>> {
        let Some(RatedChart { song, lanes, rating, imported }) = self.chart(course).await? else {
            return Ok(None);
        };
        let is_ranked = match (imported, song) {
            (None, _) => true,
            (Some(id), SongId::File(hash)) => self.store.library_charts(hash).await?.contains(&id),
            (Some(_), SongId::Composed(_)) => false,
        };
        let skill = skill_points::of_run(rating, accuracy);
        Ok(Some(Performance { run, course, song, lanes, rating, accuracy, skill, is_ranked }))
    }

    async fn chart(&self, id: CourseId) -> Result<Option<RatedChart>> {
        let rate = async {
            let packed = self.store.course(id).await?;
            let job = move || {
                // A course that cannot be read must not hold up everyone else's points.
                let course = packed.read().ok()?;
                let (content, modifiers) = (course.content(), course.modifiers());
                let (start, end) = content.span()?;
                let plain = || Some(course.with_modifiers(Modifiers::NONE).ok()?.id());
                let chart = RatedChart {
                    song: content.song()?,
                    lanes: content.lanes()?,
                    rating: content.rating(modifiers)?,
                    imported: if content.generated_from().is_some() {
                        None
                    } else {
                        Some(plain()?)
                    },
                };
                Some(chart).filter(|_| {
                    modifiers.rate().to_real_time(end - start).0 >= SHORTEST_CHART_MILLIS
                })
            };
            Ok((self.courses.workers.run(move || Ok(job())).await?, size_of::<RatedChart>()))
        };
        self.charts.get(id, rate).await
    }
}

/// The first of the most accurate runs of each course. It need not have the best score, which
/// counts combos too. A leaderboard has several charts only if it is shared by numbers of lanes.
fn most_accurate(runs: &[(RunId, CourseId, Tally)]) -> BTreeMap<CourseId, (RunId, u16)> {
    let mut best = BTreeMap::new();
    for &(run, course, tally) in runs {
        if let Some(accuracy) = tally.accuracy()
            && best.get(&course).is_none_or(|&(_, held)| accuracy > held)
        {
            best.insert(course, (run, accuracy));
        }
    }
    best
}
