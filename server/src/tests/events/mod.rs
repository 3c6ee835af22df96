//! Events, seasons and their announcements.

#[cfg(feature = "webhook")]
mod announcements;
mod lifetime;
mod month;
mod organising;
mod standings;

use pulsegrid_shared::{EventId, LaneCount, Timestamp};

use super::*;

const HOUR: Millis = Millis::from_seconds(60 * 60);

/// A day-long event with [`short_song`] at any difficulty and on any lanes.
pub(super) fn cup(server: &TestServer) -> NewEvent {
    NewEvent {
        name: "Friday cup".into(),
        starts_at: None,
        ends_at: server.now() + DAY,
        attempts: None,
        is_private: false,
        courses: vec![any_way(short_song())],
    }
}

fn any_way(pick: Pick) -> NewEventCourse {
    NewEventCourse::Picked { pick, any_difficulty: true, any_lanes: true }
}

fn as_it_is(pick: Pick) -> NewEventCourse {
    NewEventCourse::Picked { pick, any_difficulty: false, any_lanes: false }
}

pub(super) fn attempt(event: EventId, position: u8, difficulty: usize) -> Pick {
    let (difficulty, lanes) = (Some(Difficulty::ALL[difficulty]), LaneCount::EIGHT);
    Pick::Event { event, position, difficulty, lanes, practice: false }
}

fn practice(event: EventId, position: u8) -> Pick {
    let (difficulty, lanes) = (Some(Difficulty::ALL[0]), LaneCount::EIGHT);
    Pick::Event { event, position, difficulty, lanes, practice: true }
}

/// A run that hits the first few notes exactly and no more. Two of those score the same, and are
/// too short to be taken for copies.
fn opening_notes(ticket: &Ticket, moves: usize) -> Submission {
    submission(ticket, run_of(ticket, 1000).play.moves[..moves].into())
}

impl TestServer {
    pub(super) async fn organiser(&self, name: &str) -> Caller {
        let player = self.person(name).await;
        self.app.store.set_organiser(player.id(), true).await.unwrap();
        player
    }

    async fn play_opening(&self, player: &Caller, pick: Pick, moves: usize) -> Verdict {
        let ticket = player.ticket(pick).await;
        self.pass(ticket.course.longest_run());
        player.submit(&opening_notes(&ticket, moves)).await.ok()
    }

    /// Waits until standings and skill have taken in every run so far.
    pub(super) async fn recounted(&self) {
        self.app.recounts.count_all().await.unwrap();
    }
}

impl Caller {
    pub(super) async fn make_event(&self, event: &NewEvent) -> EventId {
        self.post("/events", event).await.ok::<EventDetails>().summary.id
    }

    async fn event(&self, id: EventId) -> EventDetails {
        self.get(&format!("/events/{id}")).await.ok()
    }

    async fn events(&self) -> Vec<EventSummary> {
        self.get("/events").await.ok::<EventList>().events
    }

    async fn standings(&self, id: EventId, query: &str) -> Standings {
        self.get(&format!("/events/{id}/standings{query}")).await.ok()
    }

    async fn awards(&self, player: &Caller) -> Vec<String> {
        let awards: Vec<Award> = self.get(&format!("/players/{}/awards", player.id())).await.ok();
        awards.iter().map(|award| format!("{}: {}", award.name, award.title())).collect()
    }
}

fn places(standings: &Standings) -> Vec<(u32, &str)> {
    standings.entries.iter().map(|entry| (entry.rank, entry.name.as_str())).collect()
}
