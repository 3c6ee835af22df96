//! The size of a Vorbis stream's codebooks, found before its decoder builds them.
//!
//! Twenty bytes of a header can describe over 100 MiB of tables, and a header may do so 256 times.

use std::io;

use symphonia::core::io::{BitReaderRtl, ReadBitsRtl};

/// Numbers in all the tables, at four bytes each: eight times the most seen from libvorbis or FFmpeg.
const MAX_TABLE_VALUES: u64 = 8 << 20;

/// The identification header, then the setup header's type and name.
const BEFORE_CODEBOOKS: usize = 30 + 7;

pub(super) fn has_modest_codebooks(headers: &[u8]) -> bool {
    let mut bits = BitReaderRtl::new(headers.get(BEFORE_CODEBOOKS..).unwrap_or_default());
    let mut read = |count| bits.read_bits_leq32(count).map(u64::from);
    // The demuxers of Ogg and Matroska both lay the headers out like this.
    let (Some(1), Ok(last)) = (headers.first(), read(8)) else { return false };
    let total = (0..=last).try_fold(0, |total, _| {
        Some(total + codebook_values(&mut read).ok()?).filter(|&total| total <= MAX_TABLE_VALUES)
    });
    total.is_some()
}

/// Passes over one codebook, as section 3.2.1 of the Vorbis I specification lays it out.
fn codebook_values(read: &mut impl FnMut(u32) -> io::Result<u64>) -> io::Result<u64> {
    let (_sync, dimensions, entries) = (read(24)?, read(16)?, read(24)?);
    // How many code words have each length, from 1 to 32 bits.
    let mut words = [0; 32];
    let is_ordered = read(1)? == 1;
    if is_ordered {
        let (shortest, mut left) = (read(5)?, entries);
        for count in &mut words[shortest as usize..] {
            *count = read(u64::BITS - left.leading_zeros())?;
            left = left.saturating_sub(*count);
        }
    } else {
        let is_sparse = read(1)? == 1;
        for _ in 0..entries {
            if !is_sparse || read(1)? == 1 {
                words[read(5)? as usize] += 1;
            }
        }
    }
    let tree = tree_values(&words);
    let multiplicands = match read(4)? {
        0 => return Ok(tree),
        1 if dimensions > 0 => {
            let fits =
                |root: &u64| root.checked_pow(dimensions as u32).is_some_and(|n| n <= entries);
            (1..).take_while(fits).count() as u64
        }
        2 => entries * dimensions,
        _ => return Err(io::ErrorKind::InvalidData.into()),
    };
    let (_least, _step, width, _is_sequence) = (read(32)?, read(32)?, read(4)? + 1, read(1)?);
    for _ in 0..multiplicands {
        read(width as u32)?;
    }
    Ok(tree + entries * dimensions)
}

/// symphonia reads a word a byte at a time, with 256 pairs for each prefix that needs another byte.
fn tree_values(words: &[u64; 32]) -> u64 {
    let prefixes = |bits: usize| {
        let share: u64 = words[bits..].iter().rev().zip(0..).map(|(count, up)| count << up).sum();
        share.div_ceil(1 << (32 - bits))
    };
    2 * 256 * (1 + prefixes(8) + prefixes(16) + prefixes(24))
}
