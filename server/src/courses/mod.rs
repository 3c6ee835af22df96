//! From a player's pick to a course.

mod dailies;
mod for_events;
mod for_races;
mod imported;
mod recent;
mod song_charts;

use std::sync::Arc;

pub(crate) use dailies::Dailies;
use for_events::EventPick;
pub(crate) use for_events::no_such_event;
pub(crate) use for_races::{RaceCourseGenerator, RoomCourse};
pub(crate) use imported::routes as imported_chart_routes;
use pulsegrid_shared::audio::BeatFix;
use pulsegrid_shared::protocol::{CourseSummary, Date, ErrorCode, Pick, Song, Unranked};
use pulsegrid_shared::run::{Mode, Modifiers};
use pulsegrid_shared::{CourseId, Difficulty, LaneCount, PlayerId, Seed, SongId, Timestamp};
use recent::RecentCourses;
pub(crate) use song_charts::routes;

use crate::addresses::Budget;
use crate::clock::Clock;
use crate::http::{Refusal, Result};
use crate::limits::SHORT_JOBS;
use crate::modes;
use crate::modes::rhythm::Charts;
use crate::picked::Picked;
use crate::secrets::SeedSource;
use crate::songs::{self, Songs};
use crate::store::{Packed, Store, StoredSubject};
use crate::workers::{Workers, cores};

/// Makes, stores and finds the courses that players pick.
pub(crate) struct Courses {
    store: Store,
    clock: Clock,
    songs: Arc<Songs>,
    recent: RecentCourses,
    seeds: SeedSource,
    pub(crate) dailies: Dailies,
    pub(crate) charts: Charts,
    /// For judging runs, and for reading and writing courses.
    pub(crate) workers: Workers,
}

impl Courses {
    /// Also opens the leaderboards that belong to no one course.
    pub(crate) async fn open(
        store: &Store,
        clock: &Clock,
        songs: &Arc<Songs>,
        dailies: Dailies,
        seeds: &SeedSource,
    ) -> sqlx::Result<Self> {
        for mode in Mode::ALL {
            for id in modes::of(mode).permanent_leaderboards() {
                store.add_leaderboard(id, &StoredSubject::of_mode(mode)).await?;
            }
        }
        Ok(Self {
            store: store.clone(),
            clock: clock.clone(),
            songs: Arc::clone(songs),
            recent: RecentCourses::new(),
            seeds: Arc::clone(seeds),
            dailies,
            charts: Charts::new(songs),
            workers: Workers::new(cores(), SHORT_JOBS),
        })
    }

    /// The course that `player` means by `pick` at `now`. A room's course comes from the room instead.
    pub(crate) async fn resolve(
        &self,
        player: PlayerId,
        pick: Pick,
        now: Timestamp,
    ) -> Result<Picked> {
        match pick {
            Pick::Song { song, difficulty, lanes, seed, beat, modifiers } => {
                let song = songs::describe(&self.songs, player, song).await?;
                let picked = self.charts.get(&song, lanes, difficulty, seed, beat).await?;
                self.with_leaderboard(self.modified(picked, modifiers).await?, now).await
            }
            Pick::Course { course, modifiers } => {
                let picked = self.of_id(player, course, now).await?;
                self.with_leaderboard(self.modified(picked, modifiers).await?, now).await
            }
            Pick::PastDaily { date, .. } if date == Date::of(now) => {
                Err(Refusal::new(ErrorCode::NotFound, "that day is not over"))
            }
            Pick::Daily { .. } | Pick::DailyPuzzle | Pick::PastDaily { .. } => {
                let daily = pick.as_daily().expect("each of these names a daily course");
                self.of_day(daily, now).await
            }
            Pick::Ladder => {
                let seed = self.fresh_seed();
                self.songs.generators.run(move || Ok(modes::puzzle::ladder(seed))).await
            }
            Pick::Event { event, position, difficulty, lanes, practice } => {
                let pick = EventPick { event, position, difficulty, lanes, practice };
                self.of_event(player, pick, now).await
            }
            Pick::PuzzleRace | Pick::Room { .. } => {
                Err(Refusal::new(ErrorCode::Malformed, "a race's ticket comes from its room"))
            }
        }
    }

    /// What a room plays once `player` gives it `pick`.
    pub(crate) async fn for_room(&self, player: PlayerId, pick: Pick) -> Result<RoomCourse> {
        let picked = match pick {
            Pick::Song { .. } | Pick::Daily { .. } | Pick::Course { .. } => {
                self.resolve(player, pick, self.clock.now()).await?
            }
            Pick::PuzzleRace => {
                let generator = RaceCourseGenerator::ungraded(Mode::Puzzle);
                return generator.room_course(self).await;
            }
            Pick::Ladder
            | Pick::DailyPuzzle
            | Pick::PastDaily { .. }
            | Pick::Room { .. }
            | Pick::Event { .. } => {
                let message = "a room's course is a song, the daily song or a puzzle race";
                return Err(Refusal::new(ErrorCode::Malformed, message));
            }
        };
        if let Some(reason) = objection(pick, picked.summary.mode) {
            return Err(Refusal::new(ErrorCode::Malformed, format!("no race: {reason}")));
        }
        if picked.summary.song.as_ref().is_some_and(|song| !song.playable_in_rooms) {
            let message = "the server kept no copy of that file; send it again with keep=true";
            return Err(Refusal::new(ErrorCode::NotFound, message));
        }
        if let Some(file) = picked.summary.song.as_ref().and_then(|song| song.file) {
            songs::note_use(&self.songs, file).await;
        }
        let is_personal = picked.summary.song.as_ref().is_some_and(Song::is_personal);
        Ok(RoomCourse { picked, generator: None, is_personal })
    }

    /// A song's chart. The caller has checked that the player may have the song.
    pub(crate) async fn of_song(
        &self,
        song: &Song,
        lanes: LaneCount,
        difficulty: Difficulty,
        seed: Seed,
        beat: BeatFix,
    ) -> Result<Picked> {
        let picked = self.charts.get(song, lanes, difficulty, seed, beat).await?;
        self.with_leaderboard(picked, self.clock.now()).await
    }

    /// A secret course is refused exactly as an unknown one, or else this would confirm a guess at it.
    async fn of_id(&self, player: PlayerId, id: CourseId, now: Timestamp) -> Result<Picked> {
        if !self.store.is_open_course(id, now).await? {
            return Err(no_such_course());
        }
        let course = self.stored(id).await?;
        let mut summary = CourseSummary::of(id, &course);
        if let Some(song) = course.content().song() {
            summary.song = Some(songs::describe(&self.songs, player, song).await?);
        }
        Ok(Picked { summary, course })
    }

    fn fresh_seed(&self) -> Seed {
        let [a, b, c, d, ..] = (self.seeds)();
        Seed(u32::from_le_bytes([a, b, c, d]))
    }

    /// A pick with no modifiers leaves the course as it is.
    pub(crate) async fn modified(&self, picked: Picked, modifiers: Modifiers) -> Result<Picked> {
        if modifiers.is_none() {
            return Ok(picked);
        }
        self.songs.generators.run(move || picked.with_modifiers(modifiers)).await
    }

    /// Sets where a course ranks: one of today's charts on the daily's leaderboard, however it was
    /// picked, and any other course on its own.
    pub(crate) async fn with_leaderboard(
        &self,
        mut picked: Picked,
        now: Timestamp,
    ) -> Result<Picked> {
        let id = picked.summary.id;
        picked.summary.leaderboard_id = id.into();
        if let Some(SongId::Composed(song)) = picked.course.content().song()
            && self.dailies.may_feature(song, now)
            && let Some(daily) = self.of_today(now).await?.iter().find(|one| one.id == id)
        {
            picked.summary.leaderboard_id = daily.listed.leaderboard_id;
        }
        Ok(picked)
    }

    /// Sees that a course and its leaderboard are in the store, and stay there for a ticket's life.
    pub(crate) async fn ensure_stored(
        &self,
        picked: &Picked,
        budget: Option<&Budget<'_>>,
    ) -> Result<()> {
        let now = self.clock.now();
        if !self.store.note_pick(&picked.summary, now).await? {
            let course = picked.course.clone();
            let packed = self.workers.run(move || Ok(Packed::course(&course)?)).await?;
            budget.map_or(Ok(()), |budget| budget.pay_for_course(packed.bytes()))?;
            self.store.add_course(&picked.summary, packed, now).await?;
        }
        Ok(())
    }
}

fn no_such_course() -> Refusal {
    Refusal::new(ErrorCode::NotFound, "this server has no such course")
}

/// Why no run of a course that was picked this way can rank, if none can.
pub(crate) fn objection(pick: Pick, mode: Mode) -> Option<Unranked> {
    match pick {
        Pick::PastDaily { .. } => Some(Unranked::PastDay),
        Pick::Event { practice: true, .. } => Some(Unranked::Practice),
        Pick::Course { .. } if mode.has_secret_course() => Some(Unranked::KnownBoards),
        _ => None,
    }
}
