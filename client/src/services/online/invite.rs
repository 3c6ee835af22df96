//! An invite: one link that names a server and a room on it.

use std::fmt;
use std::str::FromStr;

use pulsegrid_shared::protocol::RoomCode;

use super::{Destination, Link};
use crate::platform::http::Address;

const MARKER: &str = "/join/";
/// Room for a chat message around the link, and for a tunnel's long host name.
pub(crate) const PASTED_CHARS: usize = 600;

/// `ADDRESS/join/CODE`, which in a browser is a page that explains itself.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Invite {
    pub(crate) address: Address,
    pub(crate) code: RoomCode,
}

impl fmt::Display for Invite {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{MARKER}{}", self.address, self.code)
    }
}

impl FromStr for Invite {
    type Err = String;

    /// Finds the link among whatever a chat program or a person put around it.
    fn from_str(text: &str) -> Result<Self, String> {
        let mut links = words(text).filter_map(|word| {
            let at = word.to_ascii_lowercase().rfind(MARKER)?;
            Some(Self::from_parts(&word[..at], &word[at + MARKER.len()..]))
        });
        let first = links.next().ok_or("an invite is a link that ends in /join/ and a code")?;
        // A link's label may be a shortened copy of it.
        first.or_else(|problem| links.flatten().next().ok_or(problem))
    }
}

impl Invite {
    fn from_parts(address: &str, rest: &str) -> Result<Self, String> {
        let code = rest.split(|c: char| !c.is_ascii_alphanumeric() && c != '-').next();
        let code = code.unwrap_or_default().parse()?;
        Ok(Self { address: linked_address(address)?, code })
    }
}

/// Plain servers have a port in their links, so one shown with no port or scheme is behind https.
pub(super) fn linked_address(text: &str) -> Result<Address, String> {
    match text.split('/').next().unwrap_or_default().contains(':') {
        true => text.parse(),
        false => format!("https://{text}").parse(),
    }
}

/// What a player gives to enter a room: its code, or an invite.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct TypedRoom {
    /// `None` for the server that the game is on.
    pub(crate) server: Option<Address>,
    pub(crate) code: RoomCode,
}

impl FromStr for TypedRoom {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        if text.contains('/') {
            return match text.parse()? {
                Link { address, to: Destination::Room(code) } => {
                    Ok(Self { server: Some(address), code })
                }
                _ => Err("that link is not to a room".into()),
            };
        }
        let code = words(text).collect::<String>().trim_end_matches(['.', '!']).parse()?;
        Ok(Self { server: None, code })
    }
}

/// What a player gives to reach a server: its address, or a link to something on it.
pub(crate) fn typed_server(text: &str) -> Result<Link, String> {
    if let Some(link) = Link::find(text) {
        return link;
    }
    let link = words(text).find(|word| word.contains("://"));
    let address = link.as_deref().unwrap_or(text).trim().trim_end_matches(['.', ',', '!']);
    Ok(Link { address: address.parse()?, to: Destination::Menu })
}

/// The stretches of `text` that could be links, each from its scheme on if it has one.
pub(super) fn words(text: &str) -> impl Iterator<Item = String> {
    let is_hidden =
        |c| matches!(c, '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{2060}'..='\u{2069}' | '\u{feff}');
    text.split(|c: char| c.is_whitespace() || "<>()|*`\"'“”‘’«»".contains(c)).map(move |word| {
        let word = word.replace(is_hidden, "");
        let lower = word.to_ascii_lowercase();
        let start = ["http://", "https://"].iter().filter_map(|scheme| lower.find(scheme)).min();
        word[start.unwrap_or(0)..].to_owned()
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_invite_reads_back_as_it_was_written() {
        for link in [
            "http://127.0.0.1:7878/join/K7MQ2",
            "http://[::1]:7878/join/K7MQ2",
            "http://localhost/join/K7MQ2",
            "https://localhost/join/game/join/K7MQ2",
        ] {
            assert_eq!(link.parse::<Invite>().unwrap().to_string(), link);
        }
    }

    #[test]
    fn an_invite_is_found_however_it_was_pasted() {
        for pasted in [
            "  https://localhost/join/K7MQ2\r\n",
            "race me: https://localhost/join/K7MQ2.",
            "here:https://localhost/join/K7MQ2, be quick",
            "<https://localhost/join/K7MQ2>",
            "<https://localhost/join/K7MQ2|join me>",
            "[https://localhost/join/K7…](https://localhost/join/K7MQ2)",
            "**https://localhost/join/K7MQ2**",
            "_https://localhost/join/K7MQ2_",
            "“https://localhost/join/K7MQ2”",
            "`pulsegrid https://localhost/join/K7MQ2`",
            "\u{2068}https://local\u{200b}host/join/K7M\u{ad}Q2\u{2069}",
            "HTTPS://LOCALHOST/JOIN/k7mq2/",
            "https://localhost/join/K7MQ2?utm_source=chat#top",
            "来吧https://localhost/join/K7MQ2。",
            "localhost/join/K7MQ2",
        ] {
            let invite = pasted.parse::<Invite>().map(|invite| invite.to_string());
            assert_eq!(invite.as_deref(), Ok("https://localhost/join/K7MQ2"), "{pasted}");
        }
        let bare = "127.0.0.1:7878/join/K7MQ2".parse::<Invite>().unwrap();
        assert_eq!(bare.address.to_string(), "http://127.0.0.1:7878");
    }

    #[test]
    fn what_is_not_an_invite_is_refused_with_the_cause() {
        for (text, cause) in [
            ("", "/join/"),
            ("https://localhost", "/join/"),
            ("https://localhost/join/K7MQ", "5 letters"),
            ("https://localhost/join/K7MQ22", "5 letters"),
            ("ftp://localhost/join/K7MQ2", "http://"),
            ("https://friend@localhost/join/K7MQ2", "user name"),
        ] {
            let problem = text.parse::<Invite>().unwrap_err();
            assert!(problem.contains(cause), "{text}: {problem}");
        }
    }

    #[test]
    fn a_room_is_typed_as_a_code_or_an_invite() {
        let code = "K7MQ2".parse().unwrap();
        assert_eq!("“k7m q2”.".parse(), Ok(TypedRoom { server: None, code }));
        let server = "localhost:9".parse().ok();
        assert_eq!("http://localhost:9/join/K7MQ2".parse(), Ok(TypedRoom { server, code }));
    }

    #[test]
    fn a_server_is_typed_as_an_address_or_an_invite() {
        let address: Address = "localhost:9".parse().unwrap();
        for typed in ["localhost:9", "I am at <http://localhost:9/>.", "http://localhost:9."] {
            let link = Link { address: address.clone(), to: Destination::Menu };
            assert_eq!(typed_server(typed), Ok(link), "{typed}");
        }
        let to = Destination::Room("K7MQ2".parse().unwrap());
        assert_eq!(typed_server("localhost:9/join/K7MQ2"), Ok(Link { address, to }));
    }
}
