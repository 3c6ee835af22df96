//! Skill across songs: each player's figures, and the ranking by them.

mod suggestions;

use std::sync::Arc;

use axum::Json;
use axum::extract::{FromRef, Path, Query, State};
use pulsegrid_shared::protocol::{LaneSkill, Player, SkillOnDay, SkillRun, Standings};
use pulsegrid_shared::{LaneCount, PlayerId};
use utoipa_axum::routes;

use crate::addresses::Addresses;
use crate::auth::SignedIn;
use crate::clock::Clock;
use crate::courses::Courses;
use crate::http::{Result, RouterState, Routes};
use crate::leaderboards::{self, Page};
use crate::players::shown;
use crate::recounts::Recounts;
use crate::skill_points::SONGS_COUNTED;
use crate::songs::Songs;
use crate::store::{PageRequest, Performance, SkillDay, Store, skill_ranking_id};

pub(crate) fn routes<S: RouterState>() -> Routes<S>
where
    Store: FromRef<S>,
    Clock: FromRef<S>,
    Arc<Addresses>: FromRef<S>,
    Arc<Songs>: FromRef<S>,
    Arc<Courses>: FromRef<S>,
    Arc<Recounts>: FromRef<S>,
{
    Routes::default()
        .routes(routes!(player_skill))
        .routes(routes!(skill_ranking))
        .routes(routes!(suggestions::suggestions))
}

/// A player's skill on each number of lanes that they have played.
#[utoipa::path(
    get,
    path = "/players/{id}/skill",
    security((), ("token" = [])),
    params(("id" = PlayerId, Path)),
    responses((status = OK, description = "Their skill, by lanes", body = Vec<LaneSkill>))
)]
async fn player_skill(
    State(store): State<Store>,
    State(clock): State<Clock>,
    State(recounts): State<Arc<Recounts>>,
    viewer: Option<SignedIn>,
    Path(id): Path<PlayerId>,
) -> Result<Json<Vec<LaneSkill>>> {
    let player = shown(store.player(id).await?)?.player;
    recounts.catch_up(id).await;
    describe(&store, &clock, SignedIn::viewer(&viewer), &player).await.map(Json)
}

/// Charts that only a player has are left out for everyone else.
pub(crate) async fn describe(
    store: &Store,
    clock: &Clock,
    viewer: Option<&Player>,
    player: &Player,
) -> Result<Vec<LaneSkill>> {
    let is_own = viewer.is_some_and(|viewer| viewer.id == player.id);
    let figure = |day: &SkillDay| if is_own { day.skill } else { day.ranked_skill };
    let mut skills = Vec::new();
    for days in store.skill_days(player.id).await?.chunk_by(|one, next| one.lanes == next.lanes) {
        let latest @ SkillDay { lanes, ranked_skill, .. } = days[days.len() - 1];
        if figure(&latest) == 0 {
            continue;
        }
        let mut history: Vec<_> =
            days.iter().map(|day| SkillOnDay { date: day.date, skill: figure(day) }).collect();
        history.retain(|day| day.skill > 0);
        history.dedup_by_key(|day| day.skill);
        let mut best = Vec::new();
        let performances = store.best_performances(player.id, lanes, !is_own).await?;
        for (leaderboard, performance) in performances.into_iter().take(SONGS_COUNTED) {
            let Performance { run, rating, accuracy, skill, is_ranked, .. } = performance;
            let mut subject = leaderboards::subject(store, clock, viewer, leaderboard).await?;
            // An event's leaderboard may be for any lanes.
            subject.variant.lanes = lanes;
            best.push(SkillRun { run_id: run, subject, rating, accuracy, skill, is_ranked });
        }
        let request = PageRequest {
            league: player.league,
            viewer: Some(player.id),
            ..PageRequest::default()
        };
        let Standings { own, total, .. } =
            store.standings(skill_ranking_id(lanes), None, request).await?;
        let (skill, rank) = (figure(&latest), own.map(|own| own.rank));
        skills.push(LaneSkill { lanes, skill, ranked_skill, rank, total, history, best });
    }
    Ok(skills)
}

/// A page of the players by their skill on this many lanes. Their `points` are its hundredths.
#[utoipa::path(
    get,
    path = "/skill/{lanes}",
    security((), ("token" = [])),
    params(("lanes" = LaneCount, Path), Page),
    responses((status = OK, description = "The page", body = Standings))
)]
async fn skill_ranking(
    State(store): State<Store>,
    viewer: Option<SignedIn>,
    Path(lanes): Path<LaneCount>,
    Query(page): Query<Page>,
) -> Result<Json<Standings>> {
    Ok(Json(store.standings(skill_ranking_id(lanes), None, page.of_standings(viewer)?).await?))
}
