//! Links into the game, which mean the same in a browser and to the desktop game.

use std::fmt;
use std::str::FromStr;

use pulsegrid_shared::protocol::RoomCode;
use pulsegrid_shared::{CourseId, EventId, Invitation, RunId, ShareCode};

use super::invite::{Invite, linked_address, words};
use crate::platform::http::Address;

/// What a link leads to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Destination {
    Menu,
    Room(RoomCode),
    Daily,
    Code(ShareCode),
    Chart(ChartLink),
    Run(RunId),
    Events,
    Event(EventId),
    Invitation(Invitation),
}

/// Names a person's chart on a server.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct ChartLink {
    pub(crate) course: CourseId,
    /// If its song is a file: the start of its sound's hash, by which a player's own copy is found.
    pub(crate) file: Option<[u8; 4]>,
}

impl fmt::Display for ChartLink {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.course.fmt(f)?;
        self.file.map_or(Ok(()), |file| write!(f, "-{:08x}", u32::from_be_bytes(file)))
    }
}

impl ChartLink {
    fn read(text: &str) -> Option<Self> {
        let Some((course, file)) = text.split_once('-') else {
            return Some(Self { course: text.parse().ok()?, file: None });
        };
        let file = u32::from_str_radix(file, 16).ok().filter(|_| file.len() == 8)?;
        Some(Self { course: course.parse().ok()?, file: Some(file.to_be_bytes()) })
    }
}

impl Destination {
    /// The first key that names something counts. Others, such as chat programs add, do not.
    pub(crate) fn from_query(query: &str) -> Result<Self, String> {
        let mut pairs = query.trim_start_matches('?').split('&');
        let named = pairs.find_map(|pair| {
            let (key, value) = pair.split_once('=').unwrap_or((pair, ""));
            Some(match key {
                "room" => value.parse().map(Self::Room).map_err(Into::into),
                "daily" => Ok(Self::Daily),
                "code" => value.parse().map(Self::Code).map_err(|error| error.to_string()),
                "chart" => ChartLink::read(value).map(Self::Chart).ok_or(not_whole("chart")),
                "replay" => Self::run(value),
                "event" => Self::event(value),
                "invitation" => {
                    value.parse().map(Self::Invitation).or(Err(not_whole("invitation")))
                }
                _ => return None,
            })
        });
        named.unwrap_or(Ok(Self::Menu))
    }

    fn run(id: &str) -> Result<Self, String> {
        id.parse().map(Self::Run).or(Err(not_whole("replay")))
    }

    /// With no id, it is the list of them.
    fn event(id: &str) -> Result<Self, String> {
        if id.is_empty() {
            Ok(Self::Events)
        } else {
            id.parse().map(Self::Event).or(Err(not_whole("event")))
        }
    }
}

fn not_whole(what: &str) -> String {
    format!("the {what}'s link is not whole; copy it again")
}

/// A web address that opens something in the game.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Link {
    pub(crate) address: Address,
    pub(crate) to: Destination,
}

/// A room, a run and an event have pages, which give a chat a preview and lead on into the game.
impl fmt::Display for Link {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let address = &self.address;
        match self.to {
            Destination::Menu => write!(f, "{address}/play/"),
            Destination::Room(code) => Invite { address: address.clone(), code }.fmt(f),
            Destination::Daily => write!(f, "{address}/play/?daily"),
            Destination::Code(code) => write!(f, "{address}/play/?code={code}"),
            Destination::Chart(chart) => write!(f, "{address}/play/?chart={chart}"),
            Destination::Run(id) => write!(f, "{address}/runs/{id}"),
            Destination::Events => write!(f, "{address}/events"),
            Destination::Event(id) => write!(f, "{address}/events/{id}"),
            Destination::Invitation(code) => write!(f, "{address}/play/?invitation={code}"),
        }
    }
}

impl Link {
    /// The link in `text`, among whatever is around it, if it has something that is meant as one.
    pub(crate) fn find(text: &str) -> Option<Result<Self, String>> {
        let mut links = words(text).filter_map(|word| Self::read(&word));
        let first = links.next()?;
        // A link's label may be a shortened copy of it.
        Some(first.or_else(|problem| links.flatten().next().ok_or(problem)))
    }

    fn read(word: &str) -> Option<Result<Self, String>> {
        if word.to_ascii_lowercase().contains("/join/") {
            let room = |Invite { address, code }| Self { address, to: Destination::Room(code) };
            return Some(word.parse().map(room));
        }
        let word = word.split('#').next()?.trim_end_matches(|c: char| !c.is_ascii_alphanumeric());
        let (page, query) = word.split_once('?').unwrap_or((word, ""));
        // Two slashes come before a host, which may be called anything.
        let split = |path| str::rsplit_once(path, '/').filter(|(rest, _)| !rest.ends_with('/'));
        let (above, last) = split(page.trim_end_matches("index.html").trim_end_matches('/'))?;
        let (address, to) = match (split(above), last) {
            (_, "play") => (above, Destination::from_query(query)),
            (_, "daily") => (above, Ok(Destination::Daily)),
            (Some((address, "daily")), _) => (address, Ok(Destination::Daily)),
            (Some((address, "runs")), id) => (address, Destination::run(id)),
            (_, "events") => (above, Ok(Destination::Events)),
            (Some((address, "events")), id) => (address, Destination::event(id)),
            _ => return None,
        };
        Some(to.and_then(|to| Ok(Self { address: linked_address(address)?, to })))
    }
}

impl FromStr for Link {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let other = "that is no link to a room, the daily, an event, a chart or a replay";
        Self::find(text).unwrap_or(Err(other.into()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const CODE: &str = "100K-Y000-H04G";
    const RUN: &str = "00112233445566778899aabbccddeeff";

    #[test]
    fn a_link_is_read_as_written_and_however_it_was_pasted() {
        let chart = |file| Destination::Chart(ChartLink { course: RUN.parse().unwrap(), file });
        for (query, to) in [
            (String::new(), Destination::Menu),
            ("room=K7MQ2".into(), Destination::Room("K7MQ2".parse().unwrap())),
            ("daily".into(), Destination::Daily),
            (format!("code={CODE}"), Destination::Code(CODE.parse().unwrap())),
            (format!("replay={RUN}"), Destination::Run(RUN.parse().unwrap())),
            (format!("chart={RUN}"), chart(None)),
            (format!("chart={RUN}-000000ff"), chart(Some([0, 0, 0, 255]))),
        ] {
            let link = Link { address: "https://localhost/play".parse().unwrap(), to };
            for pasted in [
                link.to_string(),
                format!("https://localhost/play/play/?{query}"),
                format!("try <https://localhost/play/play?utm_source=chat&{query}#top>!"),
                format!("“localhost/play/play/index.html?{query}.”"),
            ] {
                assert_eq!(pasted.parse().as_ref(), Ok(&link), "{pasted}");
            }
        }
        let shared = "Pulsegrid daily 2031-03-19\n🧩 48,260\nhttp://localhost:9/daily/2031-03-19";
        assert_eq!(shared.parse::<Link>().map(|link| link.to), Ok(Destination::Daily));
    }

    #[test]
    fn a_servers_bare_address_is_no_link() {
        for text in ["", "K7MQ2", "localhost:9", "http://play", "http://daily/x", "localhost/a/b"] {
            assert_eq!(Link::find(text), None, "{text}");
        }
    }

    #[test]
    fn a_broken_link_names_its_fault() {
        for (query, cause) in [
            ("room=K7M", "5 letters"),
            ("room", "5 letters"),
            ("code=100K-Y000", "whole share code"),
            ("replay=0011", "not whole"),
            (&format!("chart={RUN}-00f"), "not whole"),
        ] {
            let problem = Destination::from_query(query).unwrap_err();
            assert!(problem.contains(cause), "{query}: {problem}");
        }
    }
}
