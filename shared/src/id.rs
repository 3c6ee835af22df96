//! Ids, each a type of its own and written as lower-case hex.

/// Text that is not the id it was read as.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("not a valid {0}")]
pub struct InvalidId(pub(crate) &'static str);

/// Serialises a type through its `Display` and `FromStr`.
macro_rules! serde_as_text {
    ($name:ident, $description:literal) => {
        impl serde::Serialize for $name {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.collect_str(self)
            }
        }

        impl<'de> serde::Deserialize<'de> for $name {
            fn deserialize<D: serde::Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
                String::deserialize(from)?.parse().map_err(serde::de::Error::custom)
            }
        }

        #[cfg(feature = "openapi")]
        impl utoipa::PartialSchema for $name {
            fn schema() -> utoipa::openapi::RefOr<utoipa::openapi::Schema> {
                utoipa::openapi::ObjectBuilder::new()
                    .schema_type(utoipa::openapi::Type::String)
                    .description(Some($description))
                    .into()
            }
        }

        #[cfg(feature = "openapi")]
        impl utoipa::ToSchema for $name {}
    };
}
pub(crate) use serde_as_text;

macro_rules! hex_id {
    ($name:ident, $bytes:literal, $noun:literal, $description:literal) => {
        #[doc = $description]
        #[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(pub [u8; $bytes]);

        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                // On the stack, since a room writes a player's id for every batch.
                let mut digits = [0; 2 * $bytes];
                hex::encode_to_slice(self.0, &mut digits).map_err(|_| std::fmt::Error)?;
                f.pad(str::from_utf8(&digits).map_err(|_| std::fmt::Error)?)
            }
        }

        impl std::fmt::Debug for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                write!(f, "{}({self})", stringify!($name))
            }
        }

        impl std::str::FromStr for $name {
            type Err = InvalidId;

            fn from_str(text: &str) -> Result<Self, InvalidId> {
                hex::FromHex::from_hex(text).map(Self).map_err(|_| InvalidId($noun))
            }
        }

        serde_as_text!($name, $description);
    };
}

hex_id!(FileHash, 32, "file hash", "The BLAKE3 hash of an audio file's bytes: 64 hex digits.");
hex_id!(SoundHash, 32, "sound hash", "A hash of a song's audio, without its tags: 64 hex digits.");
hex_id!(CourseId, 16, "course id", "A hash of a course and its judge's version: 32 hex digits.");
hex_id!(LeaderboardId, 16, "leaderboard id", "Names a leaderboard: 32 hex digits.");
hex_id!(TicketId, 16, "ticket id", "Names the right to submit one run: 32 hex digits.");
hex_id!(RunId, 16, "run id", "Names a run that the server has judged: 32 hex digits.");
hex_id!(RaceId, 16, "race id", "Names one race of one room: 32 hex digits.");
hex_id!(EventId, 16, "event id", "Names an event, and is the key to a private one: 32 hex digits.");
hex_id!(Invitation, 8, "invitation", "Lets its holder make an account: 16 hex digits.");
hex_id!(ServerId, 16, "server id", "Names a server, whatever its address: 32 hex digits.");
hex_id!(PlayerId, 8, "player id", "Names an account on one server: 16 hex digits.");

impl FileHash {
    pub fn of_bytes(bytes: &[u8]) -> Self {
        Self(blake3::hash(bytes).into())
    }

    /// Hashes everything that `reader` yields.
    pub fn of(reader: impl std::io::Read) -> std::io::Result<Self> {
        Ok(Self(blake3::Hasher::new().update_reader(reader)?.finalize().into()))
    }
}

/// A course's own leaderboard has the course's id.
impl From<CourseId> for LeaderboardId {
    fn from(course: CourseId) -> Self {
        Self(course.0)
    }
}
