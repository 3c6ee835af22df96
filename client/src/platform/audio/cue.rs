//! The short sounds that the game can play over the music.

/// A short sound.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Cue {
    Hit,
    Miss,
    Move,
    Confirm,
    Back,
    Count,
    Go,
    Fanfare,
    Connect,
    Refuse,
    Complete,
    Warning,
}

impl Cue {
    /// In order of declaration, so that `cue as usize` indexes it.
    pub(crate) const ALL: [Self; 12] = [
        Self::Hit,
        Self::Miss,
        Self::Move,
        Self::Confirm,
        Self::Back,
        Self::Count,
        Self::Go,
        Self::Fanfare,
        Self::Connect,
        Self::Refuse,
        Self::Complete,
        Self::Warning,
    ];
}

/// How the cues sound.
#[derive(Clone, Copy)]
pub(crate) struct CueSounds {
    /// Makes a cue's stereo frames.
    pub(crate) render: fn(Cue) -> Vec<[f32; 2]>,
    pub(crate) sample_rate: u32,
}
