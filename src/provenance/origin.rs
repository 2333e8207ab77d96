//! What a node of a derived version stands for.

use std::sync::atomic::{AtomicU64, Ordering};

use triomphe::ThinArc;

use crate::tree::{Address, Lineage, Node};

/// What a node shares with the nodes that were rebuilt from it, and with no others.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Identity {
    /// The address of a node of the original parse, which every later version keeps alive.
    Parsed(Address),
    Made(u64),
}

impl Identity {
    pub(crate) fn fresh() -> Identity {
        Identity::Made(serial_number())
    }
}

fn serial_number() -> u64 {
    static NEXT: AtomicU64 = AtomicU64::new(0);
    NEXT.fetch_add(1, Ordering::Relaxed)
}

#[derive(Clone, PartialEq)]
pub(crate) enum Origin {
    /// This node of the reading. If it is the node's own address, the node is unchanged.
    Parsed(Address),
    /// Nothing in the source. The number is the node's [`Identity::Made`].
    Made(u64),
    /// Text that was joined, and so has no span, though its pieces have their spellings.
    Joined(Pieces),
}

/// The pieces of joined text in order, under the number of its [`Identity::Made`].
pub(crate) type Pieces = ThinArc<u64, Piece>;

/// A stretch of joined text.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Piece {
    /// The text node of the reading that it stands for.
    pub(crate) origin: Option<Address>,
    pub(crate) len: usize,
}

impl Origin {
    pub(crate) fn made() -> Origin {
        Origin::Made(serial_number())
    }

    /// The origin of a node with this lineage, given what is known of its sources.
    pub(crate) fn of(lineage: &Lineage, known: impl Fn(&Node) -> Option<Origin>) -> Origin {
        let of = |source: &Node| known(source).unwrap_or_else(Origin::made);
        match lineage {
            Lineage::From(source) | Lineage::Replaces(source) => of(source),
            Lineage::Joined(texts) => {
                Origin::joined(texts.iter().map(|text| (of(text), text.expanded_bytes())))
            }
            Lineage::Unclear => Origin::made(),
        }
    }

    /// The origin of text joined from parts of these origins and lengths.
    pub(crate) fn joined(parts: impl IntoIterator<Item = (Origin, usize)>) -> Origin {
        let mut pieces: Vec<Piece> = Vec::new();
        for (origin, len) in parts {
            let whole = [Piece { origin: origin.parsed(), len }];
            let inner = Some(origin.pieces())
                .filter(|inner| inner.iter().map(|p| p.len).sum::<usize>() == len);
            for piece in inner.unwrap_or(&whole) {
                match pieces.last_mut() {
                    Some(last) if last.origin.or(piece.origin).is_none() => last.len += piece.len,
                    _ => pieces.push(*piece),
                }
            }
        }
        Origin::of_pieces(&pieces)
    }

    pub(crate) fn of_pieces(pieces: &[Piece]) -> Origin {
        Origin::Joined(ThinArc::from_header_and_slice(serial_number(), pieces))
    }

    pub(crate) fn parsed(&self) -> Option<Address> {
        match self {
            Origin::Parsed(address) => Some(*address),
            _ => None,
        }
    }

    pub(crate) fn pieces(&self) -> &[Piece] {
        match self {
            Origin::Joined(pieces) => &pieces.slice,
            _ => &[],
        }
    }
}
