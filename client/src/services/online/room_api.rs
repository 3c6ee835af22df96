//! The routes of rooms, quick match and ratings, typed.

use pulsegrid_shared::audio::Analysis;
use pulsegrid_shared::protocol::{
    Pick, Queue, RaceResult, Rating, RoomAddress, RoomCode, RoomListing, Search,
};
use pulsegrid_shared::{PlayerId, RaceId};

use super::api::{DEFAULT_LIMITS, TRANSFER, json, parse};
use super::{Api, Failure, KnownItems};
use crate::platform::http::{Body, Meter, Method};

impl Api {
    pub(crate) async fn open_rooms(&self) -> Result<KnownItems<Vec<RoomListing>>, Failure> {
        self.get_list("/rooms", &[]).await
    }

    pub(crate) async fn create_room(
        &self,
        pick: Pick,
        listed: bool,
    ) -> Result<RoomAddress, Failure> {
        let query = [("listed", if listed { "true" } else { "false" })];
        parse(&self.call(Method::POST, "/rooms", &query, json(&pick), DEFAULT_LIMITS).await?)
    }

    pub(crate) async fn find_room(&self, code: RoomCode) -> Result<RoomAddress, Failure> {
        self.get(&format!("/rooms/{code}"), &[]).await
    }

    pub(crate) async fn set_course(&self, code: RoomCode, pick: Pick) -> Result<(), Failure> {
        self.call(Method::PUT, &format!("/rooms/{code}/course"), &[], json(&pick), DEFAULT_LIMITS)
            .await?;
        Ok(())
    }

    pub(crate) async fn queue_course(&self, code: RoomCode, pick: Pick) -> Result<(), Failure> {
        let (path, query) = (format!("/rooms/{code}/course"), [("queued", "true")]);
        self.call(Method::PUT, &path, &query, json(&pick), DEFAULT_LIMITS).await.map(drop)
    }

    pub(crate) async fn room_analysis(&self, code: RoomCode) -> Result<Analysis, Failure> {
        self.get(&format!("/rooms/{code}/analysis"), &[]).await
    }

    pub(crate) async fn room_song(&self, code: RoomCode, meter: Meter) -> Result<Vec<u8>, Failure> {
        let path = format!("/rooms/{code}/song");
        self.metered(meter).call(Method::GET, &path, &[], Body::None, TRANSFER).await
    }

    /// Begins or renews a search for a quick match.
    pub(crate) async fn search(&self, queue: Queue) -> Result<Search, Failure> {
        self.send(Method::PUT, "/quick-match", &queue).await
    }

    pub(crate) async fn end_search(&self) -> Result<(), Failure> {
        self.call(Method::DELETE, "/quick-match", &[], Body::None, DEFAULT_LIMITS).await.map(drop)
    }

    pub(crate) async fn room_for_a_bot(&self, queue: Queue) -> Result<RoomAddress, Failure> {
        self.send(Method::POST, "/quick-match/bot", &queue).await
    }

    pub(crate) async fn race(&self, id: RaceId) -> Result<RaceResult, Failure> {
        self.get(&format!("/races/{id}"), &[]).await
    }

    /// The player's latest races.
    pub(crate) async fn races_of(&self, player: PlayerId) -> Result<Vec<RaceResult>, Failure> {
        Ok(self.get_list(&format!("/players/{player}/races"), &[]).await?.known)
    }

    pub(crate) async fn own_ratings(&self) -> Result<Vec<Rating>, Failure> {
        Ok(self.get_list(&format!("/players/{}/ratings", self.me().await?.id), &[]).await?.known)
    }
}
