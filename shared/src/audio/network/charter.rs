//! The charting network: how likely a person is to put a note on a sound.

use std::sync::LazyLock;

use super::dense::Dense;

/// What `salience` says of one sound and its surroundings.
pub(in crate::audio) const CHARTER_INPUTS: usize = 78;

const HIDDEN: usize = 64;

/// The last layer's width, of which only the first output is used.
const LAST: usize = 16;

static LAYERS: LazyLock<[Dense; 2]> = LazyLock::new(|| {
    let file = &mut &include_bytes!("charter.bin")[..];
    let layers = [Dense::read(file, CHARTER_INPUTS, HIDDEN), Dense::read(file, HIDDEN, LAST)];
    assert!(file.is_empty(), "the weights are for another network");
    layers
});

/// The log odds of a note in a hardest chart, if the sound were on a quarter of a beat.
pub(in crate::audio) fn chart_odds(inputs: &[f32; CHARTER_INPUTS]) -> f32 {
    LAYERS[1].apply(&LAYERS[0].apply_rectified(inputs))[0]
}
