//! The styles, and the vocabulary of each.

use std::ops::RangeInclusive;

use super::harmony::Mode::{self, Dorian, Major, Minor, Phrygian};
use super::pattern::Pattern;

/// The genre of a composed song.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Style {
    /// Slow and wide, with a lazy backbeat.
    Dreamwave,
    /// Four on the floor under a running bass.
    Outrun,
    /// Heavy and distorted, in the darkest modes.
    Darksynth,
    /// Fast and bright, with a galloping bass.
    Spacesynth,
    /// Broken beats over long bass notes.
    Breakbeat,
}

/// What a song in some style chooses from.
pub(super) struct Idiom {
    pub(super) name: &'static str,
    pub(super) bpm: RangeInclusive<i32>,
    pub(super) modes: &'static [Mode],
    pub(super) kicks: &'static [Pattern],
    pub(super) verse_kick: Pattern,
    pub(super) snares: &'static [Pattern],
    pub(super) verse_snare: Pattern,
    pub(super) hats: &'static [Pattern],
    pub(super) basses: &'static [Pattern],
    pub(super) verse_basses: &'static [Pattern],
    pub(super) arpeggios: &'static [Pattern],
    /// Rhythms for the first bar of the hook's motif.
    pub(super) calls: &'static [Pattern],
}

impl Style {
    pub const ALL: [Self; 5] =
        [Self::Dreamwave, Self::Outrun, Self::Darksynth, Self::Spacesynth, Self::Breakbeat];

    pub(super) fn idiom(self) -> &'static Idiom {
        match self {
            Self::Dreamwave => &DREAMWAVE,
            Self::Outrun => &OUTRUN,
            Self::Darksynth => &DARKSYNTH,
            Self::Spacesynth => &SPACESYNTH,
            Self::Breakbeat => &BREAKBEAT,
        }
    }
}

const FOUR_ON_THE_FLOOR: Pattern = "X...X...X...X...";
const BACKBEAT: Pattern = "....X.......X...";
const SIXTEENTHS: Pattern = "XxxxXxxxXxxxXxxx";
const EIGHTHS: Pattern = "X-x-X-x-X-x-X-x-";

static DREAMWAVE: Idiom = Idiom {
    name: "Dreamwave",
    bpm: 85..=98,
    modes: &[Major, Major, Minor, Dorian],
    kicks: &["X.....x.X.......", "X.......X.x.....", "X..x....X.x.....", "X.....x.X.....x."],
    verse_kick: "X.......X.......",
    snares: &[BACKBEAT],
    verse_snare: BACKBEAT,
    hats: &["xgXgxgXgxgXgxgO.", "x.Xgx.Xgx.XgxgXg"],
    basses: &[EIGHTHS, "X--x--x-X-x-o-x-", "X-xxX-x-X-xxX-o-"],
    verse_basses: &["X-----x-X-------", "X-----x-X---f-o-"],
    arpeggios: &[SIXTEENTHS, "XxxXxxXxXxxXxxXx"],
    calls: &[
        "X--x--x-X-xxx---",
        "X-xx--x-X--x--x-",
        "..x-x-xxX--x--x-",
        "X--xx-x-X---x-x-",
        "X-x-xx-x--x-X---",
        "X---..xxX-x-x-x-",
    ],
};

static OUTRUN: Idiom = Idiom {
    name: "Outrun",
    bpm: 104..=120,
    modes: &[Minor, Minor, Minor, Dorian],
    kicks: &[FOUR_ON_THE_FLOOR],
    verse_kick: "X.......X.x.....",
    snares: &[BACKBEAT],
    verse_snare: BACKBEAT,
    hats: &["xgXgxgXgxgXgxgO.", "xgO.xgXgxgO.xgXg", "x.O.x.O.x.O.xgO."],
    basses: &["xxXxxxXxxxXxxxXx", "xxoxxxoxxxoxxxoo", "X-ooX-ooX-ooX-of"],
    verse_basses: &[EIGHTHS, "X-x-x-xxX-x-x-o-"],
    arpeggios: &[SIXTEENTHS, "XxxXxxXxxXxxXxXx"],
    calls: &[
        "X--x--x-X--x--x-",
        "X--x--X---x-x-x-",
        "X-x-x--x--x-X---",
        "..x-x-x-X--x--x-",
        "X---x-xxX-x-x---",
        "X--x--x--x--X-x-",
        "X-xx-x-xX---x-x-",
    ],
};

static DARKSYNTH: Idiom = Idiom {
    name: "Darksynth",
    bpm: 122..=134,
    modes: &[Phrygian, Phrygian, Minor],
    kicks: &[FOUR_ON_THE_FLOOR, "X...X...X...X.x."],
    verse_kick: "X.....x...x.....",
    snares: &[BACKBEAT],
    verse_snare: "........X.......",
    hats: &["..O...O...O...O.", "xgXgxgXgxgXgxgXg", "x.Xgx.O.x.Xgx.O."],
    basses: &["xxXxxxXxxxXxxoXx", "XxxoxxoxXxxoxxox", "X-xxX-xxX-xxXoxo"],
    verse_basses: &["X--x--x-x-X--xx-", "X-xx..x-X-xx..o-"],
    arpeggios: &["XxxXxxXxXxxXxxXx", "X-xxX-xxX-xxX-xx"],
    calls: &[
        "X--x--x-X--x--x-",
        "X-.xx-x-X--x--x-",
        "X-x-.xx-X-x-x---",
        "X--x--x--x--x-x-",
        "X-xxx-x-X-----x-",
        "X-----x-x-x-X-x-",
    ],
};

static SPACESYNTH: Idiom = Idiom {
    name: "Spacesynth",
    bpm: 138..=150,
    modes: &[Minor, Minor, Major, Dorian],
    kicks: &[FOUR_ON_THE_FLOOR],
    verse_kick: FOUR_ON_THE_FLOOR,
    snares: &[BACKBEAT],
    verse_snare: BACKBEAT,
    hats: &["x.O.x.O.x.O.x.O.", "xgO.xgO.xgO.xgOg"],
    basses: &["X-ooX-ooX-ooX-oo", "X-xxX-xxX-xxX-oo", "X-o-X-o-X-o-X-of"],
    verse_basses: &["..X-..X-..X-..X-", "X-o-X-o-X-o-X-o-"],
    arpeggios: &[SIXTEENTHS, "X-xxX-xxX-xxXxxx"],
    calls: &[
        "X--x--x-X--x--x-",
        "X--x--x--x--X-x-",
        "X-x-x-x-X--x--x-",
        "X---x-x-X-xxx-x-",
        "X-xxx-x-X---x---",
        "X--x--X---x-x-x-",
    ],
};

static BREAKBEAT: Idiom = Idiom {
    name: "Breakbeat",
    bpm: 165..=175,
    modes: &[Minor, Minor, Dorian, Major],
    kicks: &["X.........X.....", "X.x.......X.....", "X.....x...X....."],
    verse_kick: "X.........x.....",
    snares: &["....X..g.g..X...", "....X..g....X..g", "....X....g..X..."],
    verse_snare: BACKBEAT,
    hats: &["X.x.X.x.X.x.X.O.", "X.x.X.xgX.O.X.x."],
    basses: &["X---------X---o-", "X-----x---X-----", "X-----x---X-f-o-"],
    verse_basses: &["X---------x-----", "X-------------o-"],
    arpeggios: &[EIGHTHS, "X-x-X-xxX-x-X-x-"],
    calls: &[
        "X-----x-----X-x-",
        "X---x-x---x-X---",
        "X-x-x---X-x---x-",
        "X--x--x-X---x---",
        "....x-x-X-x-x---",
        "X---x---x-X---x-",
    ],
};
