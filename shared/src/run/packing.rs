//! Plays and courses as columns of small numbers, which compress to a tenth of their JSON.
//!
//! Each is a header in JSON and then its columns. A server stores these bytes, so a change needs a
//! new first byte and a reader for the old one.

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{Course, Move, Play, content};
use crate::Millis;

/// The first byte, which says what follows.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Kind {
    Play = 1,
    /// A generated eight-lane chart with no modifiers and no beats.
    PlainChart = 2,
    /// A course that is all header, such as a puzzle's.
    WholeCourse = 3,
    AnyChart = 4,
}

impl Kind {
    fn read(from: &mut &[u8]) -> Result<Self, UnpackError> {
        let byte: u8 = number(from)?;
        let kinds = [Self::Play, Self::PlainChart, Self::WholeCourse, Self::AnyChart];
        let kind = kinds.into_iter().find(|&kind| kind as u8 == byte);
        kind.ok_or_else(|| damaged("they are of an unknown kind"))
    }
}

/// Room for every verb in the low bits of a move's action.
const VERBS: u32 = 8;

/// The error for packed bytes that are damaged.
#[derive(Debug, thiserror::Error)]
#[error("the packed bytes are damaged: {0}")]
pub struct UnpackError(String);

pub(crate) fn damaged(cause: impl ToString) -> UnpackError {
    UnpackError(cause.to_string())
}

/// Something that can be stored compactly.
pub trait Pack: Sized {
    /// The header, and then each column. They are apart since each compresses best alone.
    fn pack(&self) -> Vec<Vec<u8>>;

    /// Reads what [`Pack::pack`] gave, joined.
    fn unpack(bytes: &[u8]) -> Result<Self, UnpackError>;
}

impl Pack for Play {
    fn pack(&self) -> Vec<Vec<u8>> {
        let mut recent = RecentNumbers::new();
        let actions = self.moves.iter().map(|next| {
            let [verb, number] = next.action_bytes();
            u32::from(recent.place_of(number)) * VERBS + u32::from(verb)
        });
        let times = self.moves.iter().map(|next| next.at);
        vec![header(Kind::Play, &(self.rate, &self.aids)), pack_times(times), column(actions)]
    }

    fn unpack(mut bytes: &[u8]) -> Result<Self, UnpackError> {
        let from = &mut bytes;
        if Kind::read(from)? != Kind::Play {
            return Err(damaged("they are not a play"));
        }
        let (rate, aids) = read_header(from)?;
        let (times, actions) = (read_times(from)?, read_column(from)?);
        let mut recent = RecentNumbers::new();
        let read_move = |(at, action): (Millis, u32)| {
            let number = recent.take(u8::try_from(action / VERBS).map_err(damaged)?);
            Move::from_action_bytes(at, [(action % VERBS) as u8, number]).map_err(damaged)
        };
        let moves = times.into_iter().zip(actions).map(read_move).collect::<Result<_, _>>()?;
        Ok(Self { rate, aids, moves })
    }
}

/// Every lane or node, the one that was used last first. A release is nearly always of a lane that
/// was just pressed, so its place in this list compresses better than its number.
struct RecentNumbers([u8; 256]);

impl RecentNumbers {
    fn new() -> Self {
        Self(std::array::from_fn(|place| place as u8))
    }

    /// Where `number` was before this moved it to the front.
    fn place_of(&mut self, number: u8) -> u8 {
        let place =
            self.0.iter().position(|&one| one == number).expect("it has every number") as u8;
        self.take(place);
        place
    }

    /// Moves the number at `place` to the front, and gives it.
    fn take(&mut self, place: u8) -> u8 {
        self.0[..=place.into()].rotate_right(1);
        self.0[0]
    }
}

impl Pack for Course {
    fn pack(&self) -> Vec<Vec<u8>> {
        content::pack(self)
    }

    fn unpack(mut bytes: &[u8]) -> Result<Self, UnpackError> {
        content::unpack(Kind::read(&mut bytes)?, &mut bytes)
    }
}

pub(crate) fn header(kind: Kind, value: &impl Serialize) -> Vec<u8> {
    let json = serde_json::to_vec(value).expect("a header has only string keys");
    let mut bytes = vec![kind as u8];
    push(&mut bytes, json.len() as u32);
    bytes.extend(json);
    bytes
}

pub(crate) fn read_header<T: DeserializeOwned>(from: &mut &[u8]) -> Result<T, UnpackError> {
    let length = number(from)?;
    let json = from.split_off(..length).ok_or_else(|| damaged("the header is cut short"))?;
    serde_json::from_slice(json).map_err(damaged)
}

/// A column of the steps between times. It is compact if they are in order.
pub fn pack_times(times: impl ExactSizeIterator<Item = Millis>) -> Vec<u8> {
    let mut last = 0;
    column(
        times.map(|Millis(time)| {
            time.wrapping_sub(std::mem::replace(&mut last, time)).cast_unsigned()
        }),
    )
}

/// Takes a column that [`pack_times`] wrote off the front of `from`.
pub fn read_times(from: &mut &[u8]) -> Result<Vec<Millis>, UnpackError> {
    let mut last = 0_i32;
    let add = |step: u32| {
        last = last.wrapping_add_unsigned(step);
        Millis(last)
    };
    Ok(read_column(from)?.into_iter().map(add).collect())
}

/// Its length, and then its numbers.
pub(crate) fn column(numbers: impl ExactSizeIterator<Item = u32>) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(2 * numbers.len());
    push(&mut bytes, numbers.len() as u32);
    numbers.for_each(|number| push(&mut bytes, number));
    bytes
}

pub(crate) fn read_column<T: TryFrom<u64>>(from: &mut &[u8]) -> Result<Vec<T>, UnpackError> {
    (0..number::<usize>(from)?).map(|_| number(from)).collect()
}

/// A number below 255 is one byte, which most steps between moves are. A larger one is 255 and then
/// the rest as a LEB128.
fn push(bytes: &mut Vec<u8>, number: u32) {
    bytes.push(number.try_into().unwrap_or(u8::MAX));
    if let Some(rest) = number.checked_sub(u8::MAX.into()) {
        leb128::write::unsigned(bytes, rest.into()).expect("memory takes every write");
    }
}

fn number<T: TryFrom<u64>>(from: &mut &[u8]) -> Result<T, UnpackError> {
    let &first = from.split_off_first().ok_or_else(|| damaged("they are cut short"))?;
    let rest = if first == u8::MAX { leb128::read::unsigned(from).map_err(damaged)? } else { 0 };
    rest.saturating_add(first.into()).try_into().map_err(|_| damaged("a number is too large"))
}
