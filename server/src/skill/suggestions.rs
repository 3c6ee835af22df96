//! What to play next: charts that would raise a player's skill if they played them well.

use std::sync::Arc;

use axum::extract::{Path, State};
use axum::{Extension, Json};
use pulsegrid_shared::audio::BeatFix;
use pulsegrid_shared::compose::ALBUM;
use pulsegrid_shared::protocol::{Date, ErrorCode, Pick, Song, Suggestion};
use pulsegrid_shared::run::{Modifiers, Rate};
use pulsegrid_shared::{
    ComposedId, CourseId, Difficulty, LaneCount, PlayerId, Seed, SongId, words,
};

use crate::addresses::{Addresses, Origin};
use crate::auth::SignedIn;
use crate::clock::Clock;
use crate::courses::Courses;
use crate::http::Result;
use crate::picked::Picked;
use crate::recounts::Recounts;
use crate::secrets::derive;
use crate::skill_points;
use crate::songs::{self, Songs};
use crate::store::{Performance, Store};

/// The most of each kind: charts to play better, charts that others play, and new songs.
const OF_EACH_KIND: usize = 2;
/// The rating, in tenths, for a player with no runs: that of a usual Normal chart.
const FIRST_RATING: u16 = 40;
/// Others' entries that are looked at, and the charts that are taken from among those.
const SAMPLE: [u32; 2] = [5000, 40];
/// A run with this accuracy leaves little to gain, in hundredths of a percent.
const MASTERED: u16 = 9600;
/// The fastest that a new song is suggested at, as a percentage.
const FASTEST: u8 = 150;

/// Charts that suit this player's skill on this many lanes.
#[utoipa::path(
    get,
    path = "/skill/{lanes}/suggestions",
    security(("token" = [])),
    params(("lanes" = LaneCount, Path)),
    responses((status = OK, description = "Up to six charts", body = Vec<Suggestion>))
)]
#[expect(clippy::too_many_arguments, reason = "each is a part of the request")]
pub(super) async fn suggestions(
    State(store): State<Store>,
    State(clock): State<Clock>,
    State(addresses): State<Arc<Addresses>>,
    State(songs): State<Arc<Songs>>,
    State(courses): State<Arc<Courses>>,
    State(recounts): State<Arc<Recounts>>,
    SignedIn(player): SignedIn,
    Extension(origin): Extension<Origin>,
    Path(lanes): Path<LaneCount>,
) -> Result<Json<Vec<Suggestion>>> {
    addresses.budget(player.id, origin, clock.steady()).count_pick()?;
    recounts.catch_up(player.id).await;
    let best = store.best_performances(player.id, lanes, false).await?;
    let best: Vec<_> = best.into_iter().map(|(_, performance)| performance).collect();
    let target = target_rating(&best);
    let near = [target - target / 8, target.saturating_add(target / 8)];
    let mut list = Suggestions { clock, courses, player: player.id, found: Vec::new() };

    let can_improve =
        |own: &&Performance| own.accuracy < MASTERED && (near[0]..=near[1]).contains(&own.rating);
    let improvable = best.iter().filter(can_improve);
    list.add_stored(
        improvable
            .map(|own| (own.course, format!("Beat your {}", words::percent(own.accuracy))))
            .collect(),
    )
    .await?;

    let is_new = |song| best.iter().all(|own| own.song != song);
    let popular = store.charts_played(lanes, near, SAMPLE).await?.into_iter();
    let popular = popular.filter(|&(_, song)| is_new(song));
    list.add_stored(popular.map(|(course, _)| (course, "Played at your level".into())).collect())
        .await?;

    let new_songs = new_songs(player.id, Date::of(list.clock.now()));
    let new_songs = new_songs.filter(|&song| is_new(song) && !list.has(song));
    for song in
        new_songs.take(if lanes.is_generated() { OF_EACH_KIND } else { 0 }).collect::<Vec<_>>()
    {
        list.add_nearest(&songs::describe(&songs, player.id, song).await?, lanes, target).await?;
    }
    Ok(Json(list.found))
}

/// The rating, in tenths, that stretches a player a little. It goes by their best three songs, since
/// their figure lags behind while they have played few.
fn target_rating(best: &[Performance]) -> u16 {
    let top = &best[..best.len().min(3)];
    let mean = top.iter().map(|own| own.skill).sum::<u32>().checked_div(top.len() as u32);
    let all: Vec<_> = best.iter().map(|own| own.skill).collect();
    mean.map_or(FIRST_RATING, |mean| (mean.max(skill_points::combine(&all)) * 103 / 1000) as u16)
}

/// The album, and after it composed songs without end, which are the same for a player all day.
fn new_songs(player: PlayerId, today: Date) -> impl Iterator<Item = SongId> {
    let drawn = (0..).map(move |index| {
        Seed(u32::from_le_bytes(derive(
            "pulsegrid suggestion",
            &format!("{player} {today} {index}"),
        )))
    });
    ALBUM.into_iter().chain(drawn).map(|seed| SongId::Composed(ComposedId::full(seed)))
}

/// Gathers suggestions, each of a different song.
struct Suggestions {
    clock: Clock,
    courses: Arc<Courses>,
    player: PlayerId,
    found: Vec<Suggestion>,
}

impl Suggestions {
    fn has(&self, song: SongId) -> bool {
        self.found.iter().any(|one| one.course.song.as_ref().is_some_and(|it| it.id == song))
    }

    /// Adds the first few of these courses whose songs the server can hand out.
    async fn add_stored(&mut self, candidates: Vec<(CourseId, String)>) -> Result<()> {
        let enough = self.found.len() + OF_EACH_KIND;
        for (course, reason) in candidates.into_iter().take(SAMPLE[1] as usize) {
            let pick = Pick::course(course);
            let picked = match self.courses.resolve(self.player, pick, self.clock.now()).await {
                Err(refusal) if refusal.0.code == ErrorCode::NotFound => continue,
                other => other?,
            };
            if picked.summary.song.as_ref().is_some_and(|it| !it.is_personal() && !self.has(it.id))
            {
                self.add(pick, picked, reason);
            }
            if self.found.len() == enough {
                break;
            }
        }
        Ok(())
    }

    /// Adds the song's chart whose rating is nearest the target. The hardest may be sped up.
    async fn add_nearest(&mut self, song: &Song, lanes: LaneCount, target: u16) -> Result<()> {
        let (seed, beat, mut choices) = (Seed(0), BeatFix::AsHeard, Vec::new());
        for difficulty in Difficulty::ALL {
            let chart = self.courses.charts.get(song, lanes, difficulty, seed, beat).await?;
            let is_hardest = Difficulty::ALL.last() == Some(&difficulty);
            let fastest = if is_hardest { FASTEST } else { Rate::NORMAL.percent() };
            let rates = Modifiers::rates().filter(|rate| (100..=fastest).contains(&rate.percent()));
            for modifiers in rates.filter_map(|rate| Modifiers::new(rate, false).ok()) {
                let rating = chart.course.content().rating(modifiers).unwrap_or_default();
                choices.push((rating.abs_diff(target), difficulty, modifiers));
            }
        }
        if let Some((_, difficulty, modifiers)) = choices.into_iter().min_by_key(|choice| choice.0)
        {
            let pick = Pick::Song { song: song.id, difficulty, lanes, seed, beat, modifiers };
            let picked = self.courses.resolve(self.player, pick, self.clock.now()).await?;
            self.add(pick, picked, "New to you".into());
        }
        Ok(())
    }

    fn add(&mut self, pick: Pick, Picked { summary, course }: Picked, reason: String) {
        let rating = course.content().rating(course.modifiers()).unwrap_or_default();
        self.found.push(Suggestion { pick, course: summary, rating, reason });
    }
}
