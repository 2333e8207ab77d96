//! What a page declares that it is about, for telling whether a passage is about that too.

use memchr::memmem;

use crate::content::article::metadata::Declared;
use crate::syntax::prefix_within;

/// How many bytes at the start of a passage are looked for in the descriptions.
const MATCHED_BYTES: usize = 24;

pub(super) struct Subject {
    /// The start of each declared description.
    descriptions: String,
    /// A set of hashes of the words of the titles. A false match does little harm.
    words: [bool; 1024],
}

impl Subject {
    pub(super) fn of(declared: &Declared) -> Subject {
        let descriptions = declared.description.iter().chain(&declared.product_description);
        let mut words = [false; 1024];
        let titles = declared.titles.iter().take(2).map(|title| prefix_within(title, 200));
        titles.flat_map(hashes).for_each(|hash| words[hash] = true);
        let sites = declared.sites.iter().take(2).map(|site| prefix_within(site, 200));
        sites.flat_map(hashes).for_each(|hash| words[hash] = false);
        Subject {
            descriptions: descriptions.map(|text| prefix_within(text, 2000)).collect(),
            words,
        }
    }

    /// Whether a description has the words that `text` starts with.
    pub(super) fn is_described_with(&self, text: &str) -> bool {
        let start = text.as_bytes().get(..MATCHED_BYTES);
        start.is_some_and(|start| memmem::find(self.descriptions.as_bytes(), start).is_some())
    }

    /// How many words of `text` are in the title.
    pub(super) fn words_in(&self, text: &str) -> usize {
        hashes(text).filter(|&hash| self.words[hash]).count()
    }
}

/// A hash of the first four bytes of each word that has as many, in any case.
fn hashes(text: &str) -> impl Iterator<Item = usize> {
    let starts = text.as_bytes().split(|&byte| byte == b' ').filter_map(<[u8]>::first_chunk);
    starts.map(|&start| {
        ((u32::from_le_bytes(start) | 0x2020_2020).wrapping_mul(0x9E37_79B9) >> 22) as usize
    })
}
