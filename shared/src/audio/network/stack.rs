//! Dilated convolutions over time, run as a stream so that a long song takes no more memory.

use super::dense::Dense;

/// Adds to each row what it makes of that row and the two that are `reach` rows away.
pub(super) struct Block {
    width: usize,
    reach: usize,
    spread: Dense,
    mix: Dense,
}

impl Block {
    /// Takes a block for each reach from a weights file.
    pub(super) fn read(file: &mut &[u8], width: usize, reaches: &[usize]) -> Vec<Self> {
        let block = |&reach: &usize| {
            let spread = Dense::read(file, 3 * width, width);
            Self { width, reach, spread, mix: Dense::read(file, width, width) }
        };
        reaches.iter().map(block).collect()
    }
}

/// Blocks one after another, part of the way through a song. Beyond its ends, rows are zero.
pub(super) struct Stack<'a> {
    /// Each block, with the rows that it still needs.
    blocks: Vec<(&'a Block, Vec<f32>)>,
}

impl<'a> Stack<'a> {
    pub(super) fn new(blocks: &'a [Block]) -> Self {
        Self { blocks: blocks.iter().map(|at| (at, vec![0.0; at.reach * at.width])).collect() }
    }

    /// Takes the next rows, and returns those that they complete: all the rest, if `is_last`.
    pub(super) fn push(&mut self, mut rows: Vec<f32>, is_last: bool) -> Vec<f32> {
        for (block, kept) in &mut self.blocks {
            let (width, span) = (block.width, block.reach * block.width);
            kept.append(&mut rows);
            kept.resize(kept.len() + if is_last { span } else { 0 }, 0.0);
            let ready = kept.len().saturating_sub(2 * span);
            let mut triples = Vec::with_capacity(3 * ready);
            for row in (0..ready).step_by(width) {
                for start in [row, row + span, row + 2 * span] {
                    triples.extend_from_slice(&kept[start..start + width]);
                }
            }
            rows = block.mix.apply(&block.spread.apply_rectified(&triples));
            rows.iter_mut().zip(&kept[span..]).for_each(|(change, old)| *change += old);
            kept.drain(..ready);
        }
        rows
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_result_does_not_depend_on_how_the_rows_arrive() {
        // As floats these bytes are about 0.01, and as weights they differ in size and sign.
        let file: Vec<u8> = (0..999).flat_map(|at: u32| [at as u8, 200, 35, 60]).collect();
        let blocks = Block::read(&mut &file[..], 16, &[1, 5]);
        let rows: Vec<f32> = (0..16 * 20).map(|at| libm::sinf(at as f32)).collect();
        let whole = Stack::new(&blocks).push(rows.clone(), true);
        assert!(whole.len() == rows.len() && whole != rows);

        let mut stack = Stack::new(&blocks);
        let mut pieces: Vec<f32> =
            rows.chunks(16 * 3).flat_map(|piece| stack.push(piece.to_vec(), false)).collect();
        pieces.extend(stack.push(Vec::new(), true));
        assert_eq!(pieces, whole);
    }
}
