//! Short codes that name a chart, to be read out, typed or pasted.

use std::fmt;
use std::str::FromStr;
use std::sync::LazyLock;

use data_encoding::{Encoding, Specification};

use crate::Difficulty;
use crate::audio::BeatFix;
use crate::run::Modifiers;
use crate::{ComposedId, LaneCount, Seed, SongId, SoundHash};

/// A first byte holds the kind of code, times this, plus the difficulty.
const KIND: u8 = 8;
const GROUP: usize = 4;

/// Crockford's base 32: case does not matter, and the letters that look like digits read as them.
static BASE32: LazyLock<Encoding> = LazyLock::new(|| {
    let mut specification = Specification::new();
    specification.symbols.push_str(ShareCode::ALPHABET);
    specification.translate.from.push_str("OIL");
    specification.translate.to.push_str("011");
    specification.encoding().expect("the alphabet has 32 symbols")
});

/// A short code that names a generated chart.
///
/// ```
/// use pulsegrid_shared::{Difficulty, Seed, ShareCode, SharedSong};
///
/// let standard = ShareCode::new(SharedSong::File([1, 2, 3, 4]), Difficulty::ALL[2]);
/// let code = ShareCode { seed: Seed(7), ..standard };
/// assert_eq!(code.to_string().to_lowercase().parse(), Ok(code));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ShareCode {
    pub song: SharedSong,
    pub difficulty: Difficulty,
    pub seed: Seed,
    pub beat: BeatFix,
    pub lanes: LaneCount,
    pub modifiers: Modifiers,
}

/// A song as a code names it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SharedSong {
    Composed(ComposedId),
    /// The start of its sound's hash, which is enough to find it among a player's own.
    File([u8; 4]),
}

impl From<SongId> for SharedSong {
    fn from(song: SongId) -> Self {
        match song {
            SongId::Composed(id) => Self::Composed(id),
            SongId::File(SoundHash([a, b, c, d, ..])) => Self::File([a, b, c, d]),
        }
    }
}

/// Why some text is not a share code.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ShareCodeError {
    #[error("a share code has no {0:?} in it")]
    Character(char),
    #[error("that is not a whole share code; check each character")]
    Mistyped,
    #[error("update needed: that share code is from a newer version of the game")]
    Newer,
}

impl ShareCode {
    pub const ALPHABET: &str = "0123456789ABCDEFGHJKMNPQRSTVWXYZ";
    /// The most characters that are read as a code, with its dashes and any spaces.
    pub const LONGEST: usize = 64;

    /// The code of a song's standard eight-lane chart.
    pub fn new(song: SharedSong, difficulty: Difficulty) -> Self {
        let (seed, beat, lanes, modifiers) = Default::default();
        Self { song, difficulty, seed, beat, lanes, modifiers }
    }

    fn from_numbers(first: u8, numbers: &[u32]) -> Option<Self> {
        let (song, rest) = match (first / KIND, numbers) {
            (1, &[version, song, seconds, ref rest @ ..]) => {
                let (version, seconds) = (version.try_into().ok()?, seconds.try_into().ok()?);
                (SharedSong::Composed(ComposedId { version, seed: Seed(song), seconds }), rest)
            }
            (2, [hash, rest @ ..]) => (SharedSong::File(hash.to_be_bytes()), rest),
            _ => return None,
        };
        let standard = Self::new(song, (first % KIND).try_into().ok()?);
        let fixed = |seed, beat: u32| {
            Some(Self { seed: Seed(seed), beat: *BeatFix::ALL.get(beat as usize)?, ..standard })
        };
        match *rest {
            [seed] => fixed(seed, 0),
            [seed, beat] if beat > 0 => fixed(seed, beat),
            [seed, beat, lanes, rate, mirror @ (0 | 1)] => {
                let lanes = LaneCount::try_from(u8::try_from(lanes).ok()?).ok()?;
                let rate = u8::try_from(rate).ok()?.try_into().ok()?;
                let modifiers = Modifiers::new(rate, mirror == 1).ok()?;
                // Each chart has one code.
                let needs_these = !(lanes.is_default() && modifiers.is_none());
                let code = Self { lanes, modifiers, ..fixed(seed, beat)? };
                (needs_these && lanes.is_generated()).then_some(code)
            }
            _ => None,
        }
    }
}

fn check(bytes: &[u8]) -> [u8; 2] {
    let [a, b, ..] = *blake3::hash(bytes).as_bytes();
    [a, b]
}

/// The first byte, then numbers in LEB128, then two check bytes. The numbers are the song's, the
/// seed, the fix of the beat, the lanes, the rate and whether it is mirrored. The last three are left
/// out if they are the defaults, and then so is the fix if there is none.
impl fmt::Display for ShareCode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (kind, numbers) = match self.song {
            SharedSong::Composed(id) => (1, vec![id.version.into(), id.seed.0, id.seconds.into()]),
            SharedSong::File(hash) => (2, vec![u32::from_be_bytes(hash)]),
        };
        let mut bytes = vec![kind * KIND + u8::from(self.difficulty)];
        let Self { seed, beat, lanes, modifiers, .. } = *self;
        let (rate, mirror) = (modifiers.rate().percent().into(), modifiers.is_mirrored().into());
        let choices = [seed.0, beat as u32, lanes.get() as u32, rate, mirror];
        let count = match lanes.is_default() && modifiers.is_none() {
            true => 1 + usize::from(!beat.is_as_heard()),
            false => choices.len(),
        };
        for &number in numbers.iter().chain(&choices[..count]) {
            leb128::write::unsigned(&mut bytes, number.into()).map_err(|_| fmt::Error)?;
        }
        bytes.extend(check(&bytes));
        for (index, symbol) in BASE32.encode(&bytes).chars().enumerate() {
            write!(f, "{}{symbol}", if index > 0 && index % GROUP == 0 { "-" } else { "" })?;
        }
        Ok(())
    }
}

/// Spaces and punctuation, such as the quotes and dashes that chat programs add, are passed over.
impl FromStr for ShareCode {
    type Err = ShareCodeError;

    fn from_str(text: &str) -> Result<Self, ShareCodeError> {
        if text.chars().nth(Self::LONGEST).is_some() {
            return Err(ShareCodeError::Mistyped);
        }
        let symbols: String = text.chars().filter(|c| c.is_alphanumeric()).collect();
        let symbols = symbols.to_ascii_uppercase();
        if let Some(stranger) = symbols.chars().find(|&c| !c.is_ascii() || c == 'U') {
            return Err(ShareCodeError::Character(stranger));
        }
        let bytes = BASE32.decode(symbols.as_bytes()).map_err(|_| ShareCodeError::Mistyped)?;
        let content = bytes.split_last_chunk().filter(|(content, sum)| check(content) == **sum);
        let (&first, mut rest) = content
            .and_then(|(content, _)| content.split_first())
            .ok_or(ShareCodeError::Mistyped)?;
        let mut numbers = Vec::new();
        while !rest.is_empty() {
            let number = leb128::read::unsigned(&mut rest).ok().and_then(|n| n.try_into().ok());
            numbers.push(number.ok_or(ShareCodeError::Newer)?);
        }
        Self::from_numbers(first, &numbers).ok_or(ShareCodeError::Newer)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn codes() -> Vec<ShareCode> {
        let longest = ComposedId { version: u16::MAX, seed: Seed(u32::MAX), seconds: u16::MAX };
        let short = ComposedId { version: 1, seed: Seed(63), seconds: 0 };
        let songs = [
            SongId::Composed(short),
            SongId::Composed(longest),
            SongId::File(SoundHash([0xa7; 32])),
        ];
        let charts = songs.into_iter().zip([0, 4, 2]).zip([0, u32::MAX, 9999]);
        let chart = |((song, difficulty), seed): ((SongId, usize), u32)| ShareCode {
            song: song.into(),
            difficulty: Difficulty::ALL[difficulty],
            seed: Seed(seed),
            beat: BeatFix::AsHeard,
            lanes: Default::default(),
            modifiers: Default::default(),
        };
        let fixes = |code| BeatFix::ALL.map(|beat| ShareCode { beat, ..code });
        charts.map(chart).flat_map(fixes).collect()
    }

    #[test]
    fn a_code_is_read_however_it_is_typed_or_pasted() {
        for code in codes() {
            let text = code.to_string();
            let pasted = format!(" “{}”.\r\n", text.replace('-', "–"));
            let typed = text.to_lowercase().replace('-', " ").replace('0', "o").replace('1', "l");
            for text in [text, pasted, typed] {
                assert_eq!(text.parse(), Ok(code), "{text}");
            }
        }
    }

    #[test]
    fn codes_keep_their_form() {
        assert_eq!(codes()[0].to_string(), "100K-Y000-H04G");
    }

    #[test]
    fn one_wrong_or_missing_character_is_noticed() {
        for text in codes().iter().map(|code| code.to_string().replace('-', "")) {
            for at in 0..text.len() {
                let others = ShareCode::ALPHABET.split("").filter(|&other| other != &text[at..=at]);
                for slip in others.map(|other| format!("{}{other}{}", &text[..at], &text[at + 1..]))
                {
                    assert_eq!(slip.parse::<ShareCode>(), Err(ShareCodeError::Mistyped), "{slip}");
                }
            }
        }
        assert_eq!("AB曲".parse::<ShareCode>(), Err(ShareCodeError::Character('曲')));
    }

    #[test]
    fn an_unknown_kind_asks_for_an_update() {
        let bytes = [&[9 * KIND, 1][..], &check(&[9 * KIND, 1])].concat();
        assert_eq!(BASE32.encode(&bytes).parse::<ShareCode>(), Err(ShareCodeError::Newer));
    }
}
