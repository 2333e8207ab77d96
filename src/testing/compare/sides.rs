//! One output, cut at its paired start tags into stretches that `trees` compares with the other's.

use std::ops::Range;

use super::change::kind_of;
use super::tokens::{FlatToken, Item, Tokens};

/// One output, sorted into what has a partner and what has none. Items are given by their indexes.
pub(super) struct Side {
    pub(super) paired: Vec<u32>,
    /// One before the first paired item, and one after the start of each.
    pub(super) stretches: Vec<Stretch>,
}

/// The text from one paired start tag to the next, and the other tags that stand in it.
#[derive(Default)]
pub(super) struct Stretch {
    pub(super) text: String,
    /// For each byte of the text, its token.
    places: Vec<u32>,
    pub(super) ends: Vec<End>,
    /// The items without a partner that begin in it, and the first that ends in it.
    pub(super) unpaired: Vec<Unpaired>,
    pub(super) unpaired_end: Option<Unpaired>,
}

/// The end tag of a paired item.
pub(super) struct End {
    /// Where in the text it stands.
    pub(super) offset: usize,
    /// The item's position in [`Side::paired`], which is the same on both sides.
    pub(super) pair: usize,
    pub(super) item: u32,
}

#[derive(Clone, Copy)]
pub(super) struct Unpaired {
    pub(super) item: u32,
    /// The hash of its content, if that has no partner either.
    pub(super) content: Option<u64>,
    /// Which of the [pieces](Stretch::pieces) of its stretch it begins in.
    pub(super) piece: usize,
}

impl Side {
    pub(super) fn new(tokens: &Tokens<'_>, partners: &[Option<u32>]) -> Side {
        let mut kept_before = vec![0];
        for (at, (token, partner)) in tokens.list.iter().zip(partners).enumerate() {
            kept_before.push(kept_before[at] + u32::from(token.is_content() && partner.is_some()));
        }

        let mut side = Side { paired: Vec::new(), stretches: Vec::new() };
        let (mut stretch, mut gone_until) = (Stretch::default(), 0);
        // For each item that has begun, its position among the paired ones, or else what it is.
        let mut begun: Vec<Option<Result<usize, Unpaired>>> = vec![None; tokens.items.len()];
        for (at, (&token, partner)) in tokens.list.iter().zip(partners).enumerate() {
            match token {
                _ if at < gone_until && partner.is_none() => {}
                FlatToken::Char(c) => {
                    stretch.text.push(c);
                    stretch.places.resize(stretch.text.len(), at as u32);
                }
                FlatToken::Open(item) if partner.is_some() => {
                    begun[item as usize] = Some(Ok(side.paired.len()));
                    side.paired.push(item);
                    side.stretches.push(std::mem::take(&mut stretch));
                }
                FlatToken::Open(item) => {
                    let own = tokens.item(item);
                    let is_gone = kept_before[at] == kept_before[own.tokens.end];
                    gone_until = if is_gone { own.tokens.end } else { gone_until };
                    let unpaired = Unpaired {
                        item,
                        piece: stretch.ends.len(),
                        content: is_gone.then(|| content_hash(tokens, own)),
                    };
                    begun[item as usize] = Some(Err(unpaired));
                    stretch.unpaired.push(unpaired);
                }
                FlatToken::Close(item) => match begun[item as usize] {
                    Some(Ok(pair)) => {
                        stretch.ends.push(End { offset: stretch.text.len(), pair, item })
                    }
                    Some(Err(unpaired)) => {
                        stretch.unpaired_end = stretch.unpaired_end.or(Some(unpaired))
                    }
                    None => {}
                },
            }
        }
        side.stretches.push(stretch);
        side
    }
}

/// Knows an item again after a move: by its name and its words, or if it has none, by all of it.
fn content_hash(tokens: &Tokens<'_>, item: &Item<'_>) -> u64 {
    let is_letter =
        |&at: &usize| matches!(tokens.list[at], FlatToken::Char(c) if c.is_alphanumeric());
    let mut letters = item.tokens.clone().filter(is_letter).peekable();
    let seed = if letters.peek().is_some() { item.name_hash } else { item.hash };
    letters.fold(seed, |hash, at| hash.wrapping_mul(31).wrapping_add(tokens.key(at)))
}

impl Stretch {
    /// The bytes of the text, cut wherever an element ends.
    pub(super) fn pieces(&self) -> impl Iterator<Item = Range<usize>> {
        let cuts = self.ends.iter().map(|end| end.offset).chain([self.text.len()]);
        cuts.scan(0, |from, to| Some(std::mem::replace(from, to)..to))
    }

    /// Which of those pieces the byte at `offset` is in.
    pub(super) fn piece_at(&self, offset: usize) -> usize {
        self.ends.partition_point(|end| end.offset <= offset)
    }

    /// The tokens that spell some `bytes` of the text; `None` if there are no bytes.
    pub(super) fn tokens(&self, bytes: &Range<usize>) -> Option<Range<usize>> {
        let places = &self.places[bytes.clone()];
        Some(*places.first()? as usize..*places.last()? as usize + 1)
    }

    /// The text with the end tags of paired items in it.
    pub(super) fn with_end_tags(&self, tokens: &Tokens<'_>) -> String {
        let tags =
            self.ends.iter().map(|end| format!("</{}>", kind_of(tokens.item(end.item).node)));
        let pieces = self.pieces().zip(tags.chain([String::new()]));
        pieces.map(|(piece, tag)| self.text[piece].to_owned() + &tag).collect()
    }
}
