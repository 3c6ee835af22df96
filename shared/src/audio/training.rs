//! What the programs in `shared/training` learn from. Not a stable API.

use super::salience::Salience;
use super::signal::FRAME_MS;
use super::{AudioError, Decoder, features, hear, listen};

/// The listening network's inputs, a step of 40 ms at a time: four fast frames, and then the slow one.
pub fn listener_inputs(decoder: Decoder) -> Result<Vec<f32>, AudioError> {
    let signal = listen::listen(decoder, |_| {})?;
    let mut inputs = Vec::new();
    for step in features::steps(&signal) {
        inputs.extend(step.fast.as_flattened().iter().chain(&step.slow));
    }
    Ok(inputs)
}

/// For each sound, its time in seconds and then the charting network's inputs.
pub fn charter_inputs(mut decoder: Decoder) -> Result<Vec<f32>, AudioError> {
    let heard = hear(&mut decoder, |_| {})?;
    let salience = Salience::new(&heard.cues, &heard.beats, &heard.sounds);
    let row =
        |&time: &f64| [time as f32 * FRAME_MS / 1000.0].into_iter().chain(salience.inputs(time));
    Ok(heard.sounds.iter().flat_map(row).collect())
}
