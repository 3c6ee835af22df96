//! Sample rooms and races.

use pulsegrid_shared::protocol::{
    Access, BotStrength, ChartChoice, CourseSummary, Emote, League, MatchRules, Member,
    MemberState, OwnChart, Phase, Player, Queue, QueuedCourse, Racer, RacerStatus, Rating,
    RatingChange, RoomCode, RoomListing, RoomView, Search, Song, Turn, Wins,
};
use pulsegrid_shared::rhythm::{self, Grade, Lane};
use pulsegrid_shared::run::{Judgment, Mode, Standing};
use pulsegrid_shared::{CourseId, Difficulty, LaneCount, Millis, PlayerId, RaceId, Timestamp};

use super::quick::{self, Quick, Waiting};
use super::{Races, spectate};
use crate::platform::input::Nav;
use crate::screens::fetch::Fetch;
use crate::screens::lobby::Sheet;
use crate::screens::{Context, Fixture, Screen, lobby};
use crate::services::online::KnownItems;
use crate::services::online::fixtures::fake_room;
use crate::services::room::{Room, RoomSong};

const NAMES: [&str; 8] =
    ["", "Mirage", "Böse Katze", "Raster", "夜行列車", "The longest name allowed", "kit", "Vector"];
const MATCH: MatchRules = MatchRules { first_to: Some(3), pick_passes: true, same_chart: false };
const RACING: Phase = Phase::Racing { starts_at: Timestamp(0) };

pub(crate) const FIXTURES: &[Fixture] = &[
    Fixture::new("races", |context| {
        let listing = |(access, players, phase): (Access, usize, Phase)| {
            let RoomView { course, members, .. } = view(context, access, players + 1, phase);
            let code = RoomCode::from_random([
                players as u8,
                u8::from(phase == Phase::Lobby),
                access as u8,
                0,
                0,
            ]);
            let players = members.into_iter().skip(1).map(|member| member.player).rev().collect();
            RoomListing { code, access, course, phase, players }
        };
        let rooms = [
            (Access::Open, 4, Phase::Lobby),
            (Access::Open, 1, Phase::Lobby),
            (Access::Open, 6, RACING),
            (Access::QuickMatch, 2, RACING),
        ];
        let rating = |(mode, rating, races)| Rating {
            mode,
            rating,
            provisional: true,
            races,
            wins: races * 2 / 3,
        };
        let rooms = Fetch::ready(KnownItems { known: rooms.map(listing).into(), newer: 0 });
        let ratings = [(Mode::Rhythm, 1684, 9), (Mode::Puzzle, 1500, 0)].map(rating);
        Box::new(Races { rooms, ratings: Fetch::ready(ratings.into()), ..Races::default() })
    }),
    Fixture::new("races-none-open", |_| {
        Box::new(Races {
            rooms: Fetch::ready(KnownItems { known: Vec::new(), newer: 0 }),
            ..Races::default()
        })
    }),
    Fixture::new("quick-match", |context| quick::open(None, context)),
    Fixture::new("quick-match-searching", |context| {
        let search = Search {
            room: None,
            waited: Millis(9400),
            rating: 1684,
            reach: Some(420),
            waiting: [1, 0, 0, 2, 0],
            bot_offered: true,
        };
        let mut waiting = Waiting::from(context.now - search.waited);
        waiting.search = Some(search);
        Box::new(Quick {
            queue: Queue {
                mode: Mode::Rhythm,
                difficulty: Difficulty::ALL[2],
                lanes: Default::default(),
            },
            waiting: Some(waiting),
        })
    }),
    Fixture::new("quick-match-won", |context| {
        let mut view = view(context, Access::QuickMatch, 2, Phase::Lobby);
        (view.host, view.fresh, view.racers) = (None, true, racers(&view, RacerStatus::Finished));
        view.racers[0].rating = Some(RatingChange { before: 1684, after: 1729 });
        view.racers[1].rating = Some(RatingChange { before: 1702, after: 1671 });
        enter(context, view);
        lobby::open()
    }),
    Fixture::new("quick-match-not-rated", |context| {
        let mut view = view(context, Access::QuickMatch, 2, Phase::Lobby);
        (view.host, view.fresh, view.racers) = (None, true, racers(&view, RacerStatus::Finished));
        view.racers[1].status = RacerStatus::Left;
        view.racers[1].rating = Some(RatingChange { before: 1702, after: 1671 });
        (view.members[0].rating, view.result) = (Some(1684), Some(RaceId([0; _])));
        enter(context, view);
        lobby::open()
    }),
    Fixture::new("lobby", full_lobby),
    Fixture::new("lobby-guest-chosen", full_lobby).after(&[
        Nav::Left,
        Nav::Up,
        Nav::Up,
        Nav::Up,
        Nav::Confirm,
    ]),
    Fixture::new("lobby-match", match_lobby),
    Fixture::new("lobby-chart", |context| at_sheet(Sheet::Chart, context)),
    Fixture::new("lobby-rules", |context| at_sheet(Sheet::Rules(MATCH), context)),
    Fixture::new("lobby-bots", |context| at_sheet(Sheet::Bots, context)),
    Fixture::new("lobby-queue", |context| at_sheet(Sheet::Queue, context)),
    Fixture::new("lobby-downloading", |context| {
        let mut view = view(context, Access::Private, 3, Phase::Lobby);
        (view.host, view.members[0].download) = (Some(view.members[1].player.id), Some(64));
        enter(context, view);
        lobby::open()
    }),
    Fixture::new("spectate", |context| {
        let mut view = view(context, Access::Open, 6, RACING);
        view.members.remove(0);
        make_match(&mut view);
        (view.racers, view.watchers) = (racers(&view, RacerStatus::Playing), 12);
        enter(context, view);
        spectate::open()
    }),
];

/// Does `play` in a race of this many, and leaves the player in a close second place.
pub(crate) fn mid_race<T>(
    context: &mut Context,
    count: usize,
    play: impl FnOnce(&mut Context) -> T,
) -> T {
    let view = view(context, Access::Open, count, RACING);
    race_in(view, context, play)
}

/// The same in a match, on different charts.
pub(crate) fn mid_match<T>(
    context: &mut Context,
    count: usize,
    play: impl FnOnce(&mut Context) -> T,
) -> T {
    let mut view = view(context, Access::Open, count, RACING);
    make_match(&mut view);
    race_in(view, context, play)
}

fn race_in<T>(
    mut view: RoomView,
    context: &mut Context,
    play: impl FnOnce(&mut Context) -> T,
) -> T {
    view.members.swap(0, 1);
    view.racers = racers(&view, RacerStatus::Playing);
    enter(context, view.clone());
    let played = play(context);
    let own = context.room.as_ref().and_then(|room| Some(room.link.own_racer()?.standing));
    let Standing { score, progress, .. } = own.unwrap_or_default();
    for (place, racer) in (0..).zip(&mut view.racers) {
        (racer.standing.score, racer.standing.progress) =
            (score + score / 40 - score / 40 * place, progress);
    }
    enter(context, view);
    played
}

/// Enters a room whose match has ended with the player second, on this score.
pub(crate) fn finished_race(context: &mut Context, score: u32) -> RoomCode {
    let mut view = view(context, Access::Open, 5, Phase::Lobby);
    make_match(&mut view);
    view.members.swap(0, 1);
    view.tally[0].wins = 3;
    view.winner = Some(view.members[0].player.clone());
    view.racers = racers(&view, RacerStatus::Finished);
    for (place, racer) in (0..).zip(&mut view.racers) {
        racer.standing.score = score + 9_417 - 9_417 * place;
    }
    let code = view.code;
    enter(context, view);
    code
}

/// Puts a room in the middle of a match, with every person but the first on a chart of their own.
fn make_match(view: &mut RoomView) {
    for (index, member) in
        view.members.iter_mut().enumerate().skip(1).filter(|(_, it)| it.bot.is_none())
    {
        let (difficulty, lanes) =
            (Difficulty::ALL[index * 4 % 5], LaneCount::GENERATED[(index + 1) % 3]);
        member.chart = Some(ChartChoice { difficulty, lanes });
    }
    let wins = |(index, wins): (usize, u32)| Wins { player: view.members[index].player.id, wins };
    (view.rules, view.tally) = (MATCH, [(1, 2), (0, 1)].map(wins).into());
}

fn match_lobby(context: &mut Context) -> Box<dyn Screen> {
    let mut view = view(context, Access::Private, 4, Phase::Lobby);
    make_match(&mut view);
    view.turn = Some(Turn { player: view.members[0].player.id, has_picked: true });
    view.racers = racers(&view, RacerStatus::Finished);
    for (id, index, title) in
        [(1, 1, "Midnight Causeway"), (2, 2, "夜のドライブ"), (3, 0, "Glass Horizon")]
    {
        let mut course = view.course.clone();
        course.song.iter_mut().for_each(|song| song.title = title.into());
        view.queue.push(QueuedCourse {
            id,
            player: view.members[index].player.id,
            course,
            fresh: false,
        });
    }
    enter(context, view);
    lobby::open()
}

fn at_sheet(sheet: Sheet, context: &mut Context) -> Box<dyn Screen> {
    match_lobby(context);
    lobby::open_at(Some(sheet))
}

fn full_lobby(context: &mut Context) -> Box<dyn Screen> {
    let mut view = view(context, Access::Open, 7, Phase::Lobby);
    view.racers = racers(&view, RacerStatus::Finished);
    view.racers.truncate(5);
    view.result = Some(RaceId([0; _]));
    (view.members[4].connected, view.members[5].download, view.watchers) = (false, Some(36), 2);
    view.members[6].state = MemberState::Spectating;
    enter(context, view);
    context
        .room
        .iter_mut()
        .for_each(|room| room.activity.emoted(PlayerId([2; 8]), Emote::GoodGame, context.now));
    lobby::open()
}

/// A room that the player hosts, and whose first member they are.
fn view(context: &Context, access: Access, count: usize, phase: Phase) -> RoomView {
    let own = context.connection.session().expect("fixtures are signed in").player.clone();
    let member = |index: usize| {
        let league = if index % 4 == 3 { League::Bots } else { League::People };
        let other = NAMES[index].parse().map(|name| Player {
            id: PlayerId([index as u8; 8]),
            name,
            league,
        });
        let state =
            if index % 2 == 1 && index < 4 { MemberState::Ready } else { MemberState::Idle };
        Member {
            player: other.unwrap_or_else(|_| own.clone()),
            connected: true,
            state,
            download: None,
            rating: None,
            chart: None,
            bot: (league == League::Bots).then_some(BotStrength::ALL[index / 2]),
        }
    };
    let (music, id) = (Fixture::song(), CourseId([0; 16]));
    let song = Song {
        id: music.id,
        title: music.title.clone(),
        artist: None,
        duration: music.analysis.duration,
        milli_bpm: 118_000,
        playable_in_rooms: true,
        in_library: false,
        file: None,
        outdated: false,
    };
    let (difficulty, song) = (Some(Difficulty::ALL[count % 5]), Some(song));
    RoomView {
        code: RoomCode::from_random([9, 29, 14, 21, 24]),
        access,
        host: Some(own.id),
        course: CourseSummary {
            beat: Default::default(),
            variant: Default::default(),
            id,
            leaderboard_id: id.into(),
            mode: Mode::Rhythm,
            difficulty,
            song,
        },
        fresh: false,
        phase,
        last_call: None,
        members: (0..count).map(member).collect(),
        watchers: 0,
        racers: Vec::new(),
        result: None,
        raced: None,
        rules: Default::default(),
        tally: Vec::new(),
        winner: None,
        turn: None,
        queue: Vec::new(),
        host_away_until: None,
    }
}

/// The members, placed in their own order.
fn racers(view: &RoomView, status: RacerStatus) -> Vec<Racer> {
    let (top, progress) =
        if status == RacerStatus::Playing { (421_150, 460) } else { (948_210, 1000) };
    let racer = |(index, member): (u32, &Member)| Racer {
        player: member.player.clone(),
        standing: Standing {
            score: top - 4850 * index * index,
            combo: 131 / (1 + index * index),
            progress,
        },
        status,
        place: index as u8 + 1,
        rating: None,
        chart: member
            .chart
            .map(|choice| OwnChart { choice, leaderboard_id: view.course.leaderboard_id }),
    };
    (0..).zip(&view.members).map(racer).collect()
}

fn enter(context: &mut Context, view: RoomView) {
    let session = context.connection.session().expect("fixtures are signed in").clone();
    let mut room = Room::of(fake_room(session, view.clone()));
    room.song = RoomSong::with(Some(Fixture::song()));
    room.activity.update(&view, room.link.id(), context.now);
    for (index, racer) in
        view.racers.iter().enumerate().filter(|(_, r)| Some(r.player.id) != room.link.id())
    {
        for count in 1..80 {
            let (lane, error) = (Lane::ALL[0], Millis::ZERO);
            let judgment = match (count * count + 3 * index) % (23 - 2 * index) {
                2 | 5 => rhythm::Judgment::Miss { lane },
                4 | 8 | 9 => rhythm::Judgment::Hit { lane, grade: Grade::Great, error },
                _ => rhythm::Judgment::Hit { lane, grade: Grade::Perfect, error },
            };
            room.activity.judged(racer.player.id, Judgment::Rhythm(judgment), context.now);
        }
    }
    context.room = Some(room);
}
