//! The bots that a player has brought into their room. Each races for as long as the player stays.

use pulsegrid_shared::protocol::{League, Phase, PlayerName, RacerStatus, RoomAddress, RoomView};
use pulsegrid_shared::run::Skill;
use tokio::sync::Notify;

use crate::platform::task::{self, Task};
use crate::services::bot::Bot;
use crate::services::online::{Api, Session, persist};

/// Each bot's name and skill in thousandths, weakest first.
const BOTS: [(&str, u16); 7] = [
    ("Static", 150),
    ("Raster", 400),
    ("Neon", 580),
    ("Vector", 700),
    ("Chrome", 790),
    ("Laser", 860),
    ("Turbo", 930),
];
/// The rating that earns the second bot as a rival, and the step to each one after it.
const RATINGS: (i32, i32) = (1400, 150);
/// A bot's account is deleted up to this many times, a second apart, while the server is away.
const DELETE_TRIES: usize = 30;

/// A bot's account, which goes with the bot so that its name is free again.
struct Guest(Session);

impl Drop for Guest {
    fn drop(&mut self) {
        let api = self.0.api.clone();
        task::detach(async move {
            if let Err(failure) = persist(DELETE_TRIES, || api.delete_account(None)).await {
                tracing::debug!("a bot's account stays: {failure}");
            }
        });
    }
}

/// The bots that this game has added to its room.
#[derive(Default)]
pub(crate) struct Bots {
    /// Where they go. One who only watches can bring none.
    room: Option<(Api, RoomAddress)>,
    racing: Vec<Task<anyhow::Result<()>>>,
    /// Which of [`BOTS`] comes next.
    next: usize,
}

impl Bots {
    pub(super) fn for_room(api: Api, address: RoomAddress) -> Self {
        Self { room: Some((api, address)), ..Self::default() }
    }

    /// Whether the next will be stronger than the last.
    pub(crate) fn are_rising(&self) -> bool {
        self.next > 0
    }

    /// Brings in one that suits a player with this rating.
    pub(crate) fn add_rival(&mut self, rating: i32) {
        let rank = (rating - RATINGS.0).div_euclid(RATINGS.1) + 1;
        self.next = rank.clamp(0, BOTS.len() as i32 - 1) as usize;
        self.add();
    }

    pub(crate) fn add(&mut self) {
        let Some((api, address)) = self.room.clone() else { return };
        let (name, skill) = BOTS[self.next];
        self.next = (self.next + 1) % BOTS.len();
        self.racing.push(Task::spawn(async move {
            let name: PlayerName = name.parse().map_err(anyhow::Error::msg)?;
            let signing_up = async move { Session::for_bot(&api, name).await.map(Guest) };
            let guest = task::to_completion(signing_up).await?;
            let bot = Bot { session: guest.0.clone(), skill: Skill::per_mille(skill) };
            let mut link = bot.enter(address);
            loop {
                let deserted = Notify::new();
                let watch = |view: &RoomView| {
                    if is_deserted(view) {
                        deserted.notify_one()
                    }
                };
                let end = tokio::select! {
                end = bot.race(&mut link, watch) => end.map(Some),
                () = deserted.notified() => Ok(None),
                };
                match end {
                    Ok(Some(_)) => {}
                    Ok(None) => link.give_up(),
                    // It was sent away, which is no news to anyone.
                    Err(_) if link.ended().is_some() && link.view().is_some() => return Ok(()),
                    Err(error) => return Err(error),
                }
            }
        }));
    }

    /// Gives a message for the player, if one has failed.
    pub(super) fn update(&mut self) -> Option<String> {
        let mut failure = None;
        self.racing.retain_mut(|bot| {
            let Some(end) = bot.poll() else { return true };
            failure = end.err().map(|error| format!("a bot cannot play: {error:#}"));
            false
        });
        failure
    }
}

/// Whether bots are racing on with every person having given up, who would have to wait for them.
fn is_deserted(view: &RoomView) -> bool {
    let racers = |league| view.racers.iter().filter(move |racer| racer.player.league == league);
    matches!(view.phase, Phase::Racing { .. })
        && racers(League::People).next().is_some()
        && racers(League::People).all(|racer| racer.status == RacerStatus::Left)
        && racers(League::Bots).any(|racer| racer.status == RacerStatus::Playing)
}

#[cfg(all(test, feature = "embedded-server"))]
mod tests {
    use pulsegrid_shared::Millis;

    use super::*;
    use crate::platform::Moment;
    use crate::services::online::RoomLink;
    use crate::services::online::tests::machine::{Machine, Server, short_song};

    #[test]
    fn a_bot_does_not_keep_a_player_who_gave_up_waiting() {
        let server = Server::start();
        let mut machine = Machine::on(&server.address);
        let api = machine.session().api;
        let room = task::block_on(api.create_room(short_song(), false)).unwrap();
        let mut link = RoomLink::join(machine.session(), room.clone());
        let mut bots = Bots::for_room(api, room);
        bots.add();
        let mut until = |link: &mut RoomLink, done: &dyn Fn(&RoomView) -> bool| {
            machine.until(|_| {
                link.update(Moment::now(), |_| {});
                link.view().is_some_and(done)
            });
        };
        until(&mut link, &|view| view.members.len() == 2);
        let (_, start) =
            task::block_on(crate::services::bot::line_up(&mut link, &mut |_| {})).unwrap();
        until(&mut link, &|_| Moment::now() > start + Millis(300));
        link.give_up();
        until(&mut link, &|view| view.phase == Phase::Lobby);
        let racers = link.view().unwrap().racers.iter();
        let ends: Vec<_> =
            racers.map(|racer| (racer.player.league, racer.status, racer.place)).collect();
        assert!(ends.contains(&(League::Bots, RacerStatus::Left, 1)), "{ends:?}");
    }

    #[test]
    fn a_bot_that_has_left_gives_its_name_back() {
        let server = Server::start();
        let mut machine = Machine::on(&server.address);
        let api = machine.session().api;
        let room = task::block_on(api.create_room(short_song(), false)).unwrap();
        let mut link = RoomLink::join(machine.session(), room.clone());
        let mut bots = Bots::for_room(api.clone(), room);
        bots.add();
        machine.until(|_| {
            link.update(Moment::now(), |_| {});
            link.view().is_some_and(|view| view.members.len() == 2)
        });
        let is_free =
            || task::block_on(api.sign_up(BOTS[0].0.parse().unwrap(), League::People)).is_ok();
        assert!(!is_free());
        drop(bots);
        machine.until(|_| is_free());
    }
}
