//! A source text, the tree that it parses to, and the place of each node in the text.
//!
//! A parser makes one from a flat list of records. [`reparse`](crate::parse::reparse) makes the next from
//! it by adding a [`SpliceLayer`], and leaves that list as it is. So finding a record means finding
//! the newest layer that has one, and moving its offsets through the layers above.

use std::ops::Range;
use std::sync::OnceLock;

use triomphe::Arc;

use super::layers::{Batch, KeyChange, Layers};
use super::splices::SpliceLayer;
use super::{
    ByteId, IdRun, Identity, ParseDetails, ParsedNode, Placement, Record, Shifts, Source, Splice,
};
use crate::tree::{Address, AddressMap, Buffer, Edge, Node, Traverse};

/// A source text with its tree. No node occurs in the tree twice, and each has a record.
pub(crate) struct ParsedSource {
    root: Node,
    source: Source,
    original: Arc<Original>,
    pub(super) layers: Layers<SpliceLayer>,
    /// The stretch of the source that was parsed, if a splice made this.
    reparsed: Option<Range<usize>>,
    /// Where the splice that made this was typed, if it needed no parser.
    plain_stretch: Option<PlainStretch>,
    details: Option<Arc<ParseDetails>>,
    /// Whether its parser takes a leading U+FEFF for a byte order mark, which stays in the source
    /// and makes no node. The two specifications' own calls take it for text.
    skips_mark: bool,
    like_code: OnceLock<(usize, Vec<Range<usize>>)>,
    /// The diagnostics of a template or of XML, once they have been asked for.
    pub(crate) template_errors: OnceLock<Vec<super::Diagnostic>>,
}

/// Part of a text node's source that reads as it is written, whatever plain words are typed in it.
#[derive(Clone)]
pub(crate) struct PlainStretch {
    pub(crate) range: Range<usize>,
    /// Where it begins in the node's text.
    pub(crate) in_text: usize,
}

/// What the parser wrote. Everything that is spliced from one parse shares it.
struct Original {
    root: Node,
    /// One for each node, children before their parent.
    records: Vec<Record>,
    /// The identities of the nodes, in the same order.
    identities: Vec<IdRun>,
    byte_ids: Vec<IdRun>,
    /// Each node's position in `records`. Built on first use: hashing every node would slow the
    /// parse by a tenth.
    ordinals: OnceLock<AddressMap<u32>>,
}

impl ParsedSource {
    /// The longest source that records can describe.
    pub(crate) const MAX_BYTES: usize = u32::MAX as usize - 1;

    /// Takes one record for each node under `root`, children before their parent.
    pub(crate) fn new(root: Node, source: Buffer, records: Vec<Record>) -> ParsedSource {
        let identities = IdRun::new(0..records.len(), Identity::reserve(records.len()).0);
        let byte_ids = IdRun::new(0..source.len(), ByteId::reserve(source.len()).0);
        ParsedSource::with_ids(root, source, records, vec![identities], vec![byte_ids])
    }

    /// [`ParsedSource::new`], for nodes and bytes that have ids already. The runs cover them all.
    pub(crate) fn with_ids(
        root: Node,
        source: Buffer,
        mut records: Vec<Record>,
        identities: Vec<IdRun>,
        byte_ids: Vec<IdRun>,
    ) -> ParsedSource {
        debug_assert_eq!(records.len(), root.expanded_nodes());
        records.shrink_to_fit();
        let ordinals = OnceLock::new();
        let original = Original { root: root.clone(), records, identities, byte_ids, ordinals };
        ParsedSource {
            template_errors: OnceLock::new(),
            root,
            source: Source::new(source),
            original: Arc::new(original),
            layers: Layers::default(),
            reparsed: None,
            plain_stretch: None,
            details: None,
            skips_mark: false,
            like_code: OnceLock::new(),
        }
    }

    /// A fresh parse, with the ids and the `settings` that the same text had before. `None` if
    /// anything has been made from it.
    pub(crate) fn restored(
        mut self,
        identities: Option<Vec<IdRun>>,
        byte_ids: Vec<IdRun>,
        settings: Option<&ParseDetails>,
    ) -> Option<ParsedSource> {
        let original = Arc::get_mut(&mut self.original)?;
        original.byte_ids = byte_ids;
        if let Some(identities) = identities {
            original.identities = identities;
        }
        if let Some((details, settings)) = self.details.as_mut().zip(settings) {
            let details = Arc::get_mut(details)?;
            (details.budgets, details.captures_spans, details.retains_source) =
                (settings.budgets, settings.captures_spans, settings.retains_source);
        }
        Some(self)
    }

    /// The identities of all the nodes, children before their parent.
    pub(crate) fn identities(&self) -> Vec<IdRun> {
        let one = |(at, node): (usize, ParsedNode<'_>)| IdRun::new(at..at + 1, node.identity().0);
        match self.layers.is_empty() {
            true => self.original.identities.clone(),
            false => IdRun::tidied(self.post_order().enumerate().map(one).collect()),
        }
    }

    pub(crate) fn with_details(self, details: ParseDetails) -> ParsedSource {
        ParsedSource { details: Some(Arc::new(details)), ..self }
    }

    pub(crate) fn with_reparsed(self, range: Range<usize>) -> ParsedSource {
        ParsedSource { reparsed: Some(range), ..self }
    }

    pub(crate) fn with_plain_stretch(self, stretch: PlainStretch) -> ParsedSource {
        ParsedSource { plain_stretch: Some(stretch), ..self }
    }

    pub(crate) fn plain_stretch(&self) -> Option<PlainStretch> {
        self.plain_stretch.clone()
    }

    pub(crate) fn skipping_mark(self, skips_mark: bool) -> ParsedSource {
        ParsedSource { skips_mark, ..self }
    }

    pub(crate) fn skips_mark(&self) -> bool {
        self.skips_mark
    }

    /// Where the guard on template code keeps what looks like code in the source, so that it reads the
    /// source once however many versions are written back.
    pub(crate) fn like_code(&self) -> &OnceLock<(usize, Vec<Range<usize>>)> {
        &self.like_code
    }

    pub(crate) fn root(&self) -> &Node {
        &self.root
    }

    pub(crate) fn source(&self) -> &Source {
        &self.source
    }

    /// What the standard parser left behind; `None` after a lenient parse.
    pub(crate) fn details(&self) -> Option<&ParseDetails> {
        self.details.as_deref()
    }

    pub(crate) fn reparsed(&self) -> Option<Range<usize>> {
        self.reparsed.clone()
    }

    /// Whether the records mean anything. The standard parser can be told to capture no spans.
    pub(crate) fn has_spans(&self) -> bool {
        self.details().is_none_or(|details| details.captures_spans)
    }

    /// Whether users may be given the source. The standard parser can be told not to retain it.
    pub(crate) fn retains_source(&self) -> bool {
        self.details().is_none_or(|details| details.retains_source)
    }

    /// The place of a node of this tree; `None` for any other address.
    pub(crate) fn record(&self, address: Address) -> Option<Record> {
        self.placement(address).map(|placement| placement.record)
    }

    /// Every record, children before their parent, unless the source has been spliced. Reading them
    /// by position spares building the index of addresses.
    pub(crate) fn unspliced_records(&self) -> Option<&[Record]> {
        self.layers.is_empty().then_some(&self.original.records)
    }

    /// The identity of a node of this tree; `None` for any other address.
    pub(crate) fn identity(&self, address: Address) -> Option<Identity> {
        self.latest(address).map(|(placement, _)| placement.identity)
    }

    pub(crate) fn placement(&self, address: Address) -> Option<Placement> {
        let (Placement { record, identity }, age) = self.latest(address)?;
        Some(Placement { record: shift_through(record, self.layers.iter(), age), identity })
    }

    /// A test of whether a node ends at `offset` or before, for binary searches. It moves the offset
    /// back through the layers once, where [`ParsedSource::record`] would move each record forward.
    pub(crate) fn ends_by(&self, offset: usize) -> impl Fn(&Node) -> bool {
        let mut by_age = vec![offset as u32];
        for (age, layer) in self.layers.iter().enumerate() {
            by_age.push(layer.shifts.undo(by_age[age]));
        }
        move |node| {
            let latest = self.latest(node.address());
            latest.is_some_and(|(placement, age)| placement.record.end <= by_age[age])
        }
    }

    /// A node's position in the parser's own tree, counting children before their parent.
    pub(crate) fn ordinal(&self, address: Address) -> Option<usize> {
        let ordinals = self.original.ordinals.get_or_init(|| {
            let mut ordinals = AddressMap::with_capacity(self.original.records.len());
            let closed = Traverse::uncapped(&self.original.root).filter_map(|edge| match edge {
                Edge::Close(node) => Some(node.address()),
                Edge::Open(_) => None,
            });
            ordinals.extend(closed.zip(0..));
            ordinals
        });
        ordinals.get(&address).map(|&ordinal| ordinal as usize)
    }

    /// The parsed source after `splices`, which are in order, with the tree `root`.
    ///
    /// `placements` says, in the new offsets, what became of each node that left (`None`), that
    /// came, or that may not simply have moved with its text. No address is listed twice.
    pub(crate) fn spliced(
        &self,
        splices: &[Splice],
        root: Node,
        placements: impl IntoIterator<Item = (Address, Option<Placement>)>,
    ) -> ParsedSource {
        let shifts = Shifts::of(splices, self.source.len());
        let change = |(address, now): (Address, Option<Placement>)| {
            let before = self.placement(address);
            let only_moves = before.zip(now).is_some_and(|(before, now)| {
                before.record.is_anchored(&shifts) && before.shifted(&shifts) == now
            });
            (!only_moves).then_some(KeyChange { address, was_live: before.is_some(), now })
        };
        let placements = Batch::new(placements.into_iter().filter_map(change).collect());
        ParsedSource {
            template_errors: OnceLock::new(),
            root,
            source: self.source.spliced(splices),
            original: self.original.clone(),
            layers: self.layers.with(SpliceLayer::new(splices, shifts, placements)),
            reparsed: None,
            plain_stretch: None,
            details: self.details.clone(),
            skips_mark: self.skips_mark,
            like_code: OnceLock::new(),
        }
    }

    /// Whether the two descend from one parse, and so can be compared by their layers.
    pub(crate) fn is_related_to(&self, other: &ParsedSource) -> bool {
        self.family() == other.family()
    }

    /// A number that is equal for all that descend from one parse, for as long as they live.
    pub(crate) fn family(&self) -> usize {
        self.original.heap_ptr().addr()
    }

    /// The ids of the bytes of the text that was first parsed.
    pub(super) fn original_byte_ids(&self) -> &[IdRun] {
        &self.original.byte_ids
    }

    /// A node's newest placement, and how many layers have shifted the text since.
    fn latest(&self, address: Address) -> Option<(Placement, usize)> {
        let mut age = 0;
        for layer in self.layers.iter() {
            if let Some(change) = layer.placements.get(address) {
                return change.now.map(|placement| (placement, age));
            }
            age += 1;
        }
        let ordinal = self.ordinal(address)?;
        let identity = IdRun::within(&self.original.identities, ordinal..ordinal + 1).next()?;
        let record = *self.original.records.get(ordinal)?;
        Some((Placement { record, identity: Identity(identity.first) }, age))
    }
}

/// `record` as shifted by the first `count` of `layers`, which come newest first. The recursion is
/// as deep as there are layers, which is logarithmic in the number of splices.
fn shift_through<'a>(
    record: Record,
    mut layers: impl Iterator<Item = &'a SpliceLayer>,
    count: usize,
) -> Record {
    match layers.next() {
        Some(layer) if count > 0 => shift_through(record, layers, count - 1).shifted(&layer.shifts),
        _ => record,
    }
}
