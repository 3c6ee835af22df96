//! Requests about the songs that a server has.

use pulsegrid_shared::audio::BeatFix;
use pulsegrid_shared::protocol::{CourseSummary, ErrorCode, Pick, Song};
use pulsegrid_shared::run::{Course, Modifiers};
use pulsegrid_shared::{CourseId, LaneCount, SongId};

use super::Failure;
use super::api::{Api, TRANSFER, parse};
use crate::platform::http::{Body, Method};

impl Api {
    /// The operator's songs.
    pub(crate) async fn library(&self) -> Result<Vec<Song>, Failure> {
        Ok(self.get_list("/library", &[]).await?.known)
    }

    /// Sends an audio file. `name` is the file's own, and the others are what its charts call the song.
    /// With `keep`, the server holds on to the file so that a room can play it.
    pub(crate) async fn upload(
        &self,
        file: Body,
        name: &str,
        [title, artist]: [Option<&str>; 2],
        keep: bool,
    ) -> Result<Song, Failure> {
        let keep = Some(if keep { "true" } else { "false" });
        let query = [("name", Some(name)), ("title", title), ("artist", artist), ("keep", keep)];
        let query: Vec<_> =
            query.into_iter().filter_map(|(key, value)| Some((key, value?))).collect();
        parse(&self.call(Method::POST, "/songs", &query, file, TRANSFER).await?)
    }

    /// Sends a person's chart, and gives the pick that then names it with its modifiers.
    pub(crate) async fn send_course(&self, course: &Course) -> Result<Pick, Failure> {
        let plain = course.with_modifiers(Modifiers::NONE).unwrap_or_else(|_| course.clone());
        let body = Body::Json(serde_json::to_vec(&plain).expect("a course is plain data"));
        let stored: CourseSummary =
            parse(&self.call(Method::POST, "/courses", &[], body, TRANSFER).await?)?;
        Ok(Pick::Course { course: stored.id, modifiers: course.modifiers() })
    }

    /// A person's chart that somebody has sent.
    pub(crate) async fn course(&self, id: CourseId) -> Result<Course, Failure> {
        self.get(&format!("/courses/{id}"), &[]).await
    }

    /// The people's charts of a song of the operator's. An earlier release's server has none.
    pub(crate) async fn imported_charts(&self, song: SongId) -> Result<Vec<Course>, Failure> {
        match self.get_list(&format!("/songs/{song}/imported-charts"), &[]).await {
            Err(failure) if failure.code() == Some(ErrorCode::NotFound) => Ok(Vec::new()),
            listed => Ok(listed?.known),
        }
    }

    /// The song's standard chart at each difficulty.
    pub(crate) async fn charts(
        &self,
        song: SongId,
        lanes: LaneCount,
        beat: BeatFix,
    ) -> Result<Vec<CourseSummary>, Failure> {
        let query = [("beat", &*beat.to_string()), ("lanes", &*lanes.to_string())];
        Ok(self.get_list(&format!("/songs/{song}/charts"), &query).await?.known)
    }

    pub(crate) async fn audio(&self, song: SongId) -> Result<Vec<u8>, Failure> {
        self.call(Method::GET, &format!("/songs/{song}/audio"), &[], Body::None, TRANSFER).await
    }
}
