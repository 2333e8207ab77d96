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

/// Calls `found` with the index of each of `needles`, in order.
#[inline(always)]
pub(crate) fn for_each<const N: usize>(
    bytes: &[u8],
    needles: [u8; N],
    mut found: impl FnMut(usize),
) {
    let (blocks, tail) = bytes.as_chunks();
    let last =
        tail.iter().rev().fold(0, |hits, byte| hits << 1 | u32::from(needles.contains(byte)));
    for (block, mut hits) in
        blocks.iter().map(|block| mask(block, needles)).chain([last]).enumerate()
    {
        while hits != 0 {
            found(16 * block + hits.trailing_zeros() as usize);
            hits &= hits - 1;
        }
    }
}

/// Like [`find`], for the first place at which `is_hit` holds. That is given the 16 bytes from a place,
/// and those from the two places after it, so it can ask for a sequence. Past the end lie zeros.
#[inline(always)]
pub(crate) fn find_sequence(
    bytes: &[u8],
    from: usize,
    is_hit: impl Fn([u8x16; 3]) -> u8x16,
) -> usize {
    let (mut at, mut tail) = (from, [0; 18]);
    while at < bytes.len() {
        let window: &[u8; 18] = match bytes[at..].first_chunk() {
            Some(window) => window,
            None => {
                tail.fill(0);
                tail[..bytes.len() - at].copy_from_slice(&bytes[at..]);
                &tail
            }
        };
        let ([first @ .., _, _], [_, second @ .., _], [_, _, third @ ..]) =
            (window, window, window);
        let found = is_hit([
            u8x16::from_array(*first),
            u8x16::from_array(*second),
            u8x16::from_array(*third),
        ])
        .to_bitmask();
        if found != 0 {
            return bytes.len().min(at + found.trailing_zeros() as usize);
        }
        at += 16;
    }
    bytes.len()
}

/// The bytes of `block` that are among `needles`.
#[inline(always)]
pub(crate) fn among<const N: usize>(block: u8x16, needles: [u8; N]) -> u8x16 {
    let mut hits = u8x16::splat(0);
    for needle in needles {
        hits |= block.simd_eq(u8x16::splat(needle));
    }
    hits
}

/// One bit for each byte of `block` that is among `needles`.
#[inline(always)]
pub(crate) fn mask<const N: usize>(block: &[u8; 16], needles: [u8; N]) -> u32 {
    among(u8x16::from_array(*block), needles).to_bitmask()
}

/// Where the small letters, digits, colons and hyphens from `from` end: what nearly every name is
/// made of. It may stop short near the end of `bytes`.
#[inline(always)]
pub(crate) fn skip_plain(bytes: &[u8], from: usize) -> usize {
    let mut at = from;
    while let Some(block) = bytes.get(at..).and_then(<[u8]>::first_chunk) {
        let block = u8x16::from_array(*block);
        let plain = within(block, b'a', b'z')
            | within(block, b'0', b':')
            | block.simd_eq(u8x16::splat(b'-'));
        let run = plain.to_bitmask().trailing_ones() as usize;
        at += run;
        if run < 16 {
            break;
        }
    }
    at
}

/// The bytes of `block` from `first` up to `last`, which may wrap round past 255.
#[inline(always)]
pub(crate) fn within(block: u8x16, first: u8, last: u8) -> u8x16 {
    let from_first = block - u8x16::splat(first);
    from_first.simd_eq(from_first.min(u8x16::splat(last.wrapping_sub(first))))
}

/// Searches the last few bytes, by reading the two ends of `bytes` so that they overlap.
#[inline]
fn find_in_tail<const N: usize>(bytes: &[u8], from: usize, needles: [u8; N]) -> usize {
    let len = bytes.len();
    let ends = |first: u64, last: u64, width: usize| {
        let hits = mask(&(u128::from(first) | u128::from(last) << 64).to_le_bytes(), needles);
        let part = (1 << width) - 1;
        (hits & part | (hits >> 8 & part) << (len - width)) >> from
    };
    let hits = if from >= len {
        0
    } else if let Some(block) = bytes.last_chunk() {
        mask(block, needles) >> (16 - (len - from))
    } else if let (Some(first), Some(last)) = (bytes.first_chunk(), bytes.last_chunk()) {
        ends(u64::from_le_bytes(*first), u64::from_le_bytes(*last), 8)
    } else if let (Some(first), Some(last)) = (bytes.first_chunk(), bytes.last_chunk()) {
        ends(u32::from_le_bytes(*first).into(), u32::from_le_bytes(*last).into(), 4)
    } else if let (Some(first), Some(last)) = (bytes.first_chunk(), bytes.last_chunk()) {
        ends(u16::from_le_bytes(*first).into(), u16::from_le_bytes(*last).into(), 2)
    } else {
        ends(bytes[0].into(), bytes[0].into(), 1)
    };
    if hits == 0 { len } else { from + hits.trailing_zeros() as usize }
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
                    assert_eq!(find(&bytes, from, [0, b'<']), expected);
                }
            }
        }
    }
}
