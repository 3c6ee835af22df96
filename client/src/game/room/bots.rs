//! The bots that a player has brought into their room. Each races for as long as the player stays.

use pulsegrid_shared::protocol::{PlayerName, RoomAddress};
use pulsegrid_shared::run::Skill;

use crate::bot::Bot;
use crate::online::{Api, Session};
use crate::platform::task::Task;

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
            let session = Session::for_bot(&api, name).await?;
            let bot = Bot { session, skill: Skill::per_mille(skill) };
            let mut link = bot.enter(address);
            loop {
                match bot.race(&mut link, |_| {}).await {
                    Ok(_) => {}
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
