//! Requests about the songs that a server has.

use pulsegrid_shared::SongId;
use pulsegrid_shared::audio::BeatFix;
use pulsegrid_shared::protocol::{CourseSummary, Song};

use super::Failure;
use super::api::{Api, TRANSFER};
use crate::platform::http::{Body, Method};

impl Api {
    /// The operator's songs.
    pub(crate) async fn library(&self) -> Result<Vec<Song>, Failure> {
        Ok(self.get_list("/library", &[]).await?.known)
    }

    /// The song's standard chart at each difficulty.
    pub(crate) async fn charts(
        &self,
        song: SongId,
        beat: BeatFix,
    ) -> Result<Vec<CourseSummary>, Failure> {
        let query = [("beat", &*beat.to_string())];
        Ok(self.get_list(&format!("/songs/{song}/charts"), &query).await?.known)
    }

    pub(crate) async fn audio(&self, song: SongId) -> Result<Vec<u8>, Failure> {
        self.call(Method::GET, &format!("/songs/{song}/audio"), &[], Body::None, TRANSFER).await
    }
}
