//! Vector search for the next byte that matters.
//!
//! Runs in markup are mostly short, so this is inlined and has no set-up. For runs that are
//! expected to be long, such as a script's body, `memchr` and its wider registers do better.

use wide::u8x16;

/// The index of the first of `needles` at or after `from`, or else the length of `bytes`.
#[inline(always)]
pub(crate) fn find<const N: usize>(bytes: &[u8], from: usize, needles: [u8; N]) -> usize {
    let mut at = from;
    while let Some(block) = bytes.get(at..).and_then(<[u8]>::first_chunk) {
        let hits = mask(block, needles);
        if hits != 0 {
            return at + hits.trailing_zeros() as usize;
        }
        at += block.len();
    }
    find_in_tail(bytes, at, needles)
}

/// One bit for each byte of `block` that is among `needles`.
#[inline(always)]
pub(crate) fn mask<const N: usize>(block: &[u8; 16], needles: [u8; N]) -> u32 {
    let block = u8x16::from_array(*block);
    let mut hits = u8x16::splat(0);
    for needle in needles {
        hits |= block.simd_eq(u8x16::splat(needle));
    }
    hits.to_bitmask()
}

/// The bytes of `block` from `first` up to `last`, which may wrap round past 255.
#[inline(always)]
pub(crate) fn within(block: u8x16, first: u8, last: u8) -> u8x16 {
    let from_first = block - u8x16::splat(first);
    from_first.simd_eq(from_first.min(u8x16::splat(last.wrapping_sub(first))))
}

/// Searches the last few bytes, as the end of one overlapping block where there is room.
#[inline]
fn find_in_tail<const N: usize>(bytes: &[u8], from: usize, needles: [u8; N]) -> usize {
    let left = bytes.len().saturating_sub(from);
    let found = match bytes.last_chunk() {
        Some(block) => (mask(block, needles) >> (16 - left)).trailing_zeros() as usize,
        None => {
            let tail = &bytes[bytes.len() - left..];
            tail.iter().position(|byte| needles.iter().any(|needle| needle == byte)).unwrap_or(left)
        }
    };
    bytes.len().min(from + found)
}

#[cfg(test)]
mod tests {
    use super::find;

    #[test]
    fn agrees_with_a_plain_search_at_every_alignment() {
        for len in 0..50 {
            for hit in 0..=len {
                let bytes: Vec<u8> =
                    (0..len).map(|at| if at == hit { b'<' } else { b'x' }).collect();
                for from in 0..=len + 1 {
                    let expected = if hit >= from { hit } else { len };
                    assert_eq!(find(&bytes, from, [b'&', b'<']), expected);
                }
            }
        }
    }
}
