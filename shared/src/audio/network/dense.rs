//! A dense layer, which is where nearly all of a network's time goes.
//!
//! Vectors run across the outputs, and each output adds up its inputs in order with no fused
//! multiply-add. So SSE, NEON and WebAssembly's SIMD all give the bits that scalar code would.

use wide::f32x4;

/// Outputs are worked out this many at a time for two rows, which fills half of SSE's registers.
const TILE: usize = 16;
type Tile = [f32x4; TILE / 4];

pub(in crate::audio) struct Dense {
    inputs: usize,
    /// For each tile of outputs, its weights for each input.
    weights: Vec<Tile>,
    biases: Vec<Tile>,
}

impl Dense {
    /// Takes the next layer from a weights file, as `shared/training/weights.py` writes it: a scale
    /// and a bias for each output, and then a signed byte for each input and output.
    pub(super) fn read(file: &mut &[u8], inputs: usize, outputs: usize) -> Self {
        let mut take = |bytes: usize| file.split_off(..bytes).expect("the weights are built in");
        let floats = take(8 * outputs).as_chunks::<4>().0;
        let (bytes, float) = (take(inputs * outputs), |at: usize| f32::from_le_bytes(floats[at]));
        let (mut weights, mut biases) = (Vec::new(), Vec::new());
        for first in (0..outputs).step_by(TILE) {
            biases.push(tile(|at| float(outputs + first + at)));
            let rows = bytes.chunks(outputs);
            weights.extend(rows.map(|row| {
                tile(|at| f32::from(row[first + at].cast_signed()) * float(first + at))
            }));
        }
        Self { inputs, weights, biases }
    }

    /// A row of outputs for each row of inputs.
    pub(in crate::audio) fn apply(&self, rows: &[f32]) -> Vec<f32> {
        let (inputs, outputs) = (self.inputs, TILE * self.biases.len());
        let mut result = vec![0.0; rows.len() / inputs * outputs];
        for (index, (weights, bias)) in self.weights.chunks(inputs).zip(&self.biases).enumerate() {
            for (pair, result) in rows.chunks(2 * inputs).zip(result.chunks_mut(2 * outputs)) {
                // A last row with no partner is worked out twice.
                let sums = two_rows(weights, *bias, &pair[..inputs], &pair[pair.len() - inputs..]);
                for (row, sums) in result.chunks_mut(outputs).zip(sums) {
                    row[index * TILE..][..TILE]
                        .copy_from_slice(sums.map(f32x4::to_array).as_flattened());
                }
            }
        }
        result
    }

    /// The same, with negative outputs made zero.
    pub(in crate::audio) fn apply_rectified(&self, rows: &[f32]) -> Vec<f32> {
        rectified(self.apply(rows))
    }
}

pub(super) fn rectified(mut values: Vec<f32>) -> Vec<f32> {
    values.iter_mut().for_each(|value| *value = crate::audio::series::larger(*value, 0.0));
    values
}

fn tile(value: impl Fn(usize) -> f32) -> Tile {
    std::array::from_fn(|vector| {
        f32x4::from_array(std::array::from_fn(|lane| value(4 * vector + lane)))
    })
}

/// Written out in full, so that the sums stay in registers in a debug build too.
fn two_rows(weights: &[Tile], bias: Tile, one: &[f32], other: &[f32]) -> [Tile; 2] {
    let ([mut a, mut b, mut c, mut d], [mut e, mut f, mut g, mut h]) = (bias, bias);
    for ((weights, &one), &other) in weights.iter().zip(one).zip(other) {
        let ([w, x, y, z], one, other) = (*weights, f32x4::splat(one), f32x4::splat(other));
        (a, b, c, d) = (a + w * one, b + x * one, c + y * one, d + z * one);
        (e, f, g, h) = (e + w * other, f + x * other, g + y * other, h + z * other);
    }
    [[a, b, c, d], [e, f, g, h]]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn vectors_give_the_bits_of_plain_arithmetic() {
        let (inputs, outputs) = (7, 32);
        let floats: Vec<f32> = (0..2 * outputs).map(|at| 0.013 * at as f32 - 0.31).collect();
        let bytes: Vec<u8> = (0..inputs * outputs).map(|at| (at * 89 % 256) as u8).collect();
        let mut file: Vec<u8> = floats.iter().flat_map(|float| float.to_le_bytes()).collect();
        file.extend(&bytes);
        let rows: Vec<f32> = (0..3 * inputs).map(|at| libm::sinf(at as f32)).collect();
        let plain = |row: &[f32], output: usize| {
            let weight = |at: usize| f32::from(bytes[at * outputs + output] as i8) * floats[output];
            (0..inputs).fold(floats[outputs + output], |sum, at| sum + weight(at) * row[at])
        };
        let expected = rows.chunks(inputs).flat_map(|row| (0..outputs).map(|at| plain(row, at)));
        let layer = Dense::read(&mut &file[..], inputs, outputs);
        assert_eq!(layer.apply(&rows), expected.collect::<Vec<_>>());
    }
}
