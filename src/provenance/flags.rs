//! The 32 bits in which a parser notes facts about a node. Every bit is assigned here.
//!
//! | Bits | Hold |
//! |---|---|
//! | 0 to 3 | How the standard parser made the node. History files store these, so they never change |
//! | 4 to 9 | The [`ParserState`] after the element's start tag, or 0 |
//! | 10 to 15 | The `ParserState` at the node's end, or 0 |
//! | 16 | Whether a template's start tag stands alone |
//! | 17 to 31 | The length of the start tag, or 0. It is known if there is a state after it |
//!
//! A place with a state is a checkpoint, from which [`reparse`](crate::parse::reparse) can resume.

use std::num::NonZeroU8;
use std::ops::{BitOr, BitOrAssign};

use crate::provenance::InsertionMode;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Flags(u32);

const START_STATE_AT: u32 = 4;
const END_STATE_AT: u32 = 10;
const TAG_LEN_AT: u32 = 17;
const STATE_MASK: u32 = 63;
const STORED_MASK: u32 = (1 << START_STATE_AT) - 1;

impl Flags {
    pub(crate) const NONE: Flags = Flags(0);
    /// No one stretch of the source stands for the node, so it has no span. It is an element whose
    /// start tag was left out, or text that was joined across other markup.
    pub(crate) const INFERRED: Flags = Flags(1);
    /// A formatting element that the parser reopened, as the second `b` in `<p><b>1<p>2`. Its
    /// record begins at the original's start tag.
    pub(crate) const COPY: Flags = Flags(1 << 1);
    /// An element that the adoption agency closed early. Its record covers only its start tag.
    pub(crate) const CUT_SHORT: Flags = Flags(1 << 2);
    /// The parser moved this node, or content into or out of it, so its descendants need not be in
    /// source order. Checkpoints inside it are void.
    pub(crate) const DISTURBED: Flags = Flags(1 << 3);
    /// A template's start tag reads as it would by itself: nothing before it was read with a look into
    /// it, it was read with no look past its end, and it lies in no raw block and opens none.
    pub(crate) const STANDS_ALONE: Flags = Flags(1 << 16);
    /// Either flag of a record that is not the source of just what its node holds.
    pub(crate) const MISNESTED: Flags = Flags(Flags::COPY.0 | Flags::CUT_SHORT.0);

    /// Whether any of `flags` is set.
    #[inline]
    pub(crate) fn has(self, flags: Flags) -> bool {
        self.0 & flags.0 != 0
    }

    /// The flags for a checkpoint after a start tag of `len` bytes. A very long tag gets none.
    #[inline]
    pub(crate) fn checkpoint_after_start_tag(len: usize, state: Option<ParserState>) -> Flags {
        match len < 1 << (u32::BITS - TAG_LEN_AT) {
            true => Flags((len as u32) << TAG_LEN_AT | state_bits(state) << START_STATE_AT),
            false => Flags::NONE,
        }
    }

    /// The flags for a checkpoint at a node's end.
    #[inline]
    pub(crate) fn checkpoint_at_end(state: Option<ParserState>) -> Flags {
        Flags(state_bits(state) << END_STATE_AT)
    }

    /// The length of the start tag and the state after it, if that is a checkpoint.
    pub(crate) fn after_start_tag(self) -> Option<(usize, ParserState)> {
        Some(((self.0 >> TAG_LEN_AT) as usize, self.state(START_STATE_AT)?))
    }

    /// The length of the start tag, if that was noted.
    pub(crate) fn start_tag_len(self) -> Option<usize> {
        Some((self.0 >> TAG_LEN_AT) as usize).filter(|&len| len > 0)
    }

    /// The state at the node's end, if that is a checkpoint.
    pub(crate) fn at_end(self) -> Option<ParserState> {
        self.state(END_STATE_AT)
    }

    /// These flags, but [`DISTURBED`](Flags::DISTURBED) only if `other` are.
    pub(crate) fn disturbed_as(self, other: Flags) -> Flags {
        self.taking(Flags::DISTURBED.0, other)
    }

    /// The flags that an old history file stores. Checkpoints hold a parser's private state, which a
    /// later release could not trust.
    pub(crate) fn from_stored(bits: usize) -> Option<Flags> {
        u32::try_from(bits).ok().filter(|&bits| bits <= STORED_MASK).map(Flags)
    }

    /// These flags, with those that are settled at a node's end taken from `other`.
    pub(super) fn ending_as(self, other: Flags) -> Flags {
        self.taking(STATE_MASK << END_STATE_AT, other).disturbed_as(other)
    }

    fn taking(self, mask: u32, other: Flags) -> Flags {
        Flags(self.0 & !mask | other.0 & mask)
    }

    fn state(self, at: u32) -> Option<ParserState> {
        NonZeroU8::new((self.0 >> at & STATE_MASK) as u8).map(ParserState)
    }
}

impl BitOr for Flags {
    type Output = Flags;

    #[inline]
    fn bitor(self, other: Flags) -> Flags {
        Flags(self.0 | other.0)
    }
}

impl BitOrAssign for Flags {
    #[inline]
    fn bitor_assign(&mut self, other: Flags) {
        self.0 |= other.0;
    }
}

/// What a parser knows at a checkpoint, besides which elements are open. It fits in six bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct ParserState(NonZeroU8);

/// What the standard parser's form element pointer points to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum FormPointer {
    None,
    /// The innermost open `form`.
    Open,
    /// A `form` that has been closed, and still makes the parser ignore `<form>` tags.
    Closed,
}

/// The modes that can have checkpoints. A state's low three bits are a position here, from 1.
const MODES: [InsertionMode; 7] = [
    InsertionMode::InBody,
    InsertionMode::InCell,
    InsertionMode::InRow,
    InsertionMode::InTableBody,
    InsertionMode::InTable,
    InsertionMode::InHead,
    InsertionMode::InCaption,
];
const MODE_MASK: u8 = 7;
const FRAMESET_OK: u8 = 1 << 3;
const FORM_AT: u8 = 4;

impl ParserState {
    /// The lenient parser's only state: it needs nothing but the open elements.
    pub(crate) const LENIENT: ParserState = ParserState(NonZeroU8::MIN);

    /// A state of the standard parser; `None` in a mode that has no checkpoints.
    #[inline(always)]
    pub(crate) fn standard(
        mode: InsertionMode,
        frameset_ok: bool,
        form: FormPointer,
    ) -> Option<ParserState> {
        let mode = MODES.iter().position(|&listed| listed == mode)? as u8 + 1;
        let bits = mode | (u8::from(frameset_ok) * FRAMESET_OK) | (form as u8) << FORM_AT;
        NonZeroU8::new(bits).map(ParserState)
    }

    pub(crate) fn mode(self) -> InsertionMode {
        MODES[usize::from(self.0.get() & MODE_MASK) - 1]
    }

    pub(crate) fn frameset_ok(self) -> bool {
        self.0.get() & FRAMESET_OK != 0
    }

    pub(crate) fn form(self) -> FormPointer {
        [FormPointer::None, FormPointer::Open, FormPointer::Closed]
            [usize::from(self.0.get() >> FORM_AT)]
    }
}

#[inline]
fn state_bits(state: Option<ParserState>) -> u32 {
    state.map_or(0, |state| state.0.get().into())
}
