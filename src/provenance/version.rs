//! One version's side table, which every [`Html`](crate::Html) holds beside its root.

use std::borrow::Cow;
use std::cell::OnceCell;
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};

use triomphe::Arc;

use super::origin_table::OriginTable;
use super::{
    Identity, IdentityIndex, Origin, ParsedSource, Record, SourceRef, Span, Splice, TextPart,
};
use crate::tree::{Address, AddressMap, AddressSet, Derivations, Lineage, Node, Walk, lockstep};

/// How many rewrites of attributes in a row may leave their table to be worked out on demand. That
/// is done from the parse, so asking each of very many versions would take quadratic time.
const MOST_DEFERRED_REWRITES: u32 = 16;

/// What is known about the nodes of one version. It answers for no others.
#[derive(Clone)]
pub(crate) struct Provenance(Arc<Shared>);

struct Shared {
    parsed: Option<Arc<ParsedSource>>,
    /// Whether the version's tree is the parsed tree itself.
    is_as_parsed: bool,
    /// How many steps lead here from the parse, if all of them changed only attributes. Each node
    /// then stands for the parsed node in its place.
    attribute_steps: Option<u32>,
    origins: OnceLock<OriginTable>,
    /// What `origins` will be worked out from, until that is needed.
    deferred: Mutex<Option<Box<Deferred>>>,
    /// The parse of this version's write-back, once it has been needed.
    /// The second is for its canonical HTML: a sanitized version that lost nothing shares this.
    refreshed: [OnceLock<Refreshed>; 2],
    identity_index: IdentityIndex,
}

/// The parse of a version's write-back.
#[derive(Clone)]
pub(crate) struct Refreshed {
    pub(crate) provenance: Provenance,
    pub(crate) is_exact: bool,
    /// The splices that made its text, for the guard on template code.
    pub(crate) splices: std::sync::Arc<[Splice]>,
}

enum Table {
    Known(OriginTable),
    Deferred(Deferred),
}

/// A version whose table has not been worked out. Most are written and dropped with no question
/// asked, so the first step away from a parse is only noted. In general later steps cannot be, since
/// each would keep the version before it alive.
struct Deferred {
    root: Node,
    /// The one step from the parse. `None` stands for several that changed only attributes, which
    /// can be found by comparing the two trees.
    step: Option<NotedEdit>,
}

/// What a step may have changed.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Reach {
    Anything,
    /// The attributes of some elements, which were named by their paths.
    Attributes,
    /// The attributes of a selector's matches, which may be thousands.
    AttributesOfMatches,
}

/// How one tree was made from another.
#[derive(Default)]
struct NotedEdit {
    derivations: Derivations,
    /// The origins of the nodes that were parsed from inserted markup.
    inserted: AddressMap<Origin>,
}

impl Provenance {
    /// The provenance of a parsed tree.
    pub(crate) fn of_parsed(parsed: ParsedSource) -> Provenance {
        if parsed.source().len() > ParsedSource::MAX_BYTES {
            return Provenance::without_source(parsed.root());
        }
        Provenance::with_table(Some(Arc::new(parsed)), OriginTable::default())
    }

    /// The provenance of a tree that was not parsed here.
    pub(crate) fn without_source(root: &Node) -> Provenance {
        let deferred = Deferred { root: root.clone(), step: Some(NotedEdit::default()) };
        Provenance::new(None, Table::Deferred(deferred), None)
    }

    /// The provenance of `after`, which was made from this version's root `before` as `derivations`
    /// say. It may hold nodes of the parsed `markup`.
    pub(crate) fn derive(
        &self,
        (before, after): (&Node, &Node),
        derivations: Derivations,
        markup: Vec<ParsedSource>,
        reach: Reach,
    ) -> Provenance {
        if Node::ptr_eq(before, after) && derivations.is_empty() {
            return self.clone();
        }
        let mut inserted = AddressMap::default();
        for parsed in markup.into_iter().map(Arc::new) {
            let addresses = Walk::uncapped(parsed.root()).map(Node::address);
            inserted.extend(addresses.map(|at| (at, Origin::inserted(parsed.clone(), at))));
        }
        let step = NotedEdit { derivations, inserted };
        let steps = self.0.attribute_steps.filter(|_| reach != Reach::Anything);
        let may_defer = reach == Reach::AttributesOfMatches
            && steps.is_some_and(|steps| steps < MOST_DEFERRED_REWRITES)
            && self.0.origins.get().is_none();
        let table = if self.is_as_parsed() {
            Table::Deferred(Deferred { root: after.clone(), step: Some(step) })
        } else if may_defer {
            Table::Deferred(Deferred { root: after.clone(), step: None })
        } else {
            Table::Known(self.advance(self.table(), Some(before), after, &step))
        };
        Provenance::new(self.0.parsed.clone(), table, steps.map(|steps| steps.saturating_add(1)))
    }

    /// The provenance of `root`, in which each node stands for the one in its place in this parse.
    pub(crate) fn in_same_shape(&self, root: &Node, changes_only_attributes: bool) -> Provenance {
        let table = Table::Deferred(Deferred { root: root.clone(), step: None });
        Provenance::new(self.0.parsed.clone(), table, changes_only_attributes.then_some(1))
    }

    /// The provenance of `after`, which a pass made from a version with the provenance `input`.
    ///
    /// With the pass's `previous` output, only the nodes that are new since then are asked their
    /// `origin`. The result lists every node, so the next input may have another parsed source.
    pub(crate) fn rederive(
        input: &Provenance,
        previous: Option<(&Provenance, &Node)>,
        after: &Node,
        origin: impl Fn(&Node) -> Option<Origin>,
    ) -> Provenance {
        let (table, before) = previous
            .map_or((OriginTable::starting_from(None), None), |(previous, root)| {
                (previous.table().clone(), Some(root))
            });
        let newcomer = |node: &Node| origin(node).unwrap_or_else(Origin::made);
        let table = table.advance(None, (before, after), AddressMap::default(), newcomer);
        Provenance::with_table(input.0.parsed.clone(), table)
    }

    /// Whether each node that both versions hold has the same place in the source in both.
    pub(crate) fn agrees_with(&self, other: &Provenance) -> bool {
        let agree = |address| {
            let [a, b] = [self, other].map(|own| own.table().origin(own.parsed(), address));
            match (a.as_deref(), b.as_deref()) {
                (Some(Origin::Made(_)), Some(Origin::Made(_))) => true,
                (Some(a), Some(b)) => a == b,
                _ => true,
            }
        };
        self.table().differences(other.table()).is_some_and(|mut addresses| addresses.all(agree))
    }

    /// The parse or splice that this version descends from.
    pub(crate) fn parsed(&self) -> Option<&ParsedSource> {
        self.0.parsed.as_deref()
    }

    /// [`Provenance::parsed`], for a holder that outlives this.
    pub(crate) fn shared_parsed(&self) -> Option<Arc<ParsedSource>> {
        self.0.parsed.clone()
    }

    /// Whether this version is the parsed tree itself, with no tree edit made since.
    pub(crate) fn is_as_parsed(&self) -> bool {
        self.0.is_as_parsed
    }

    /// Where the parse of this version's write-back is kept. Its bytes get their ids when it is
    /// made, so there must be only one for offsets to be followed out of this version.
    pub(crate) fn refreshed(&self, is_canonical: bool) -> &OnceLock<Refreshed> {
        &self.0.refreshed[usize::from(is_canonical)]
    }

    pub(super) fn identity_index(&self) -> &IdentityIndex {
        &self.0.identity_index
    }

    /// What `node` stands for; `None` if this version does not hold it.
    pub(crate) fn origin(&self, node: &Node) -> Option<Origin> {
        self.table().origin(self.parsed(), node.address()).map(Cow::into_owned)
    }

    /// A way to ask the origins of nodes that this version is known to hold. If its table is still
    /// deferred, that spares counting which nodes those are.
    pub(crate) fn held_origins(&self) -> HeldOrigins<'_> {
        HeldOrigins { provenance: self, changed: OnceCell::new() }
    }

    /// The origins that differ from the parse, if the table is still deferred.
    fn deferred_origins(&self) -> Option<AddressMap<Origin>> {
        let mut deferred = self.deferred();
        let step = deferred.as_mut()?.step(self.parsed());
        let mut origins = step.origins(|node| self.origin_if_parsed(node));
        for (&address, origin) in &step.inserted {
            origins.entry(address).or_insert_with(|| origin.clone());
        }
        Some(origins)
    }

    fn deferred(&self) -> MutexGuard<'_, Option<Box<Deferred>>> {
        self.0.deferred.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The address of the parsed node that `node` stands for.
    pub(crate) fn parsed_origin(&self, node: &Node) -> Option<Address> {
        self.table().origin(self.parsed(), node.address())?.parsed()
    }

    /// The record of the parsed node that `node` stands for.
    pub(crate) fn record(&self, node: &Node) -> Option<Record> {
        let parsed = self.parsed()?;
        parsed.record(if self.is_as_parsed() { node.address() } else { self.parsed_origin(node)? })
    }

    pub(crate) fn span(&self, node: &Node) -> Option<Span> {
        Some(self.parsed()?.source().span(self.record(node)?.range()?))
    }

    pub(crate) fn identity(&self, node: &Node) -> Option<Identity> {
        match self.parsed() {
            Some(parsed) if self.is_as_parsed() => parsed.identity(node.address()),
            parsed => self.table().origin(parsed, node.address())?.identity(parsed),
        }
    }

    /// Whether this is a tree with no source, of which nothing has been asked. No other version can
    /// then share an identity with it.
    pub(crate) fn is_untouched(&self) -> bool {
        self.parsed().is_none() && self.0.origins.get().is_none()
    }

    pub(super) fn with_table(parsed: Option<Arc<ParsedSource>>, table: OriginTable) -> Provenance {
        let attribute_steps = table.is_empty().then_some(0);
        Provenance::new(parsed, Table::Known(table), attribute_steps)
    }

    pub(super) fn table(&self) -> &OriginTable {
        self.0.origins.get_or_init(|| {
            let before = self.parsed().map(ParsedSource::root);
            let start = OriginTable::starting_from(self.parsed());
            let Some(mut deferred) = self.deferred().take() else { return start };
            let after = deferred.root.clone();
            self.advance(&start, before, &after, deferred.step(self.parsed()))
        })
    }

    fn new(
        parsed: Option<Arc<ParsedSource>>,
        table: Table,
        attribute_steps: Option<u32>,
    ) -> Provenance {
        let (origins, deferred) = match table {
            Table::Known(table) => (OnceLock::from(table), None),
            Table::Deferred(deferred) => (OnceLock::new(), Some(Box::new(deferred))),
        };
        Provenance(Arc::new(Shared {
            parsed,
            is_as_parsed: origins.get().is_some_and(OriginTable::is_empty),
            attribute_steps,
            origins,
            deferred: Mutex::new(deferred),
            refreshed: Default::default(),
            identity_index: IdentityIndex::default(),
        }))
    }

    fn origin_if_parsed(&self, node: &Node) -> Option<Origin> {
        self.parsed()?.identity(node.address()).map(|_| Origin::Parsed(node.address()))
    }

    fn advance(
        &self,
        table: &OriginTable,
        before: Option<&Node>,
        after: &Node,
        step: &NotedEdit,
    ) -> OriginTable {
        // A parsed node that was cut from an earlier version has its span back when pasted.
        let held = |node: &Node| {
            let listed = table.origin(self.parsed(), node.address());
            listed.map(Cow::into_owned).or_else(|| self.origin_if_parsed(node))
        };
        let newcomer = |node: &Node| {
            let inserted = || step.inserted.get(&node.address()).cloned();
            self.origin_if_parsed(node).or_else(inserted).unwrap_or_else(Origin::made)
        };
        table.advance(self.parsed(), (before, after), step.origins(held), newcomer)
    }
}

impl Deferred {
    fn step(&mut self, parsed: Option<&ParsedSource>) -> &NotedEdit {
        self.step.get_or_insert_with(|| {
            let mut step = NotedEdit::default();
            for pair in parsed.iter().flat_map(|parsed| lockstep(parsed.root(), &self.root)) {
                step.derivations.record(pair.new, Lineage::From(pair.old.clone()));
            }
            step
        })
    }
}

impl NotedEdit {
    /// The origin of each node that the derivations list, given those of the nodes `held` before.
    fn origins(&self, held: impl Fn(&Node) -> Option<Origin>) -> AddressMap<Origin> {
        let mut origins = AddressMap::with_capacity(self.derivations.log().len());
        let mut replacements = AddressSet::default();
        for (node, lineage) in self.derivations.log() {
            let known = |node: &Node| {
                let listed = origins.get(&node.address()).or(self.inserted.get(&node.address()));
                listed.cloned().or_else(|| held(node))
            };
            if let Lineage::Replaces(_) = lineage {
                if replacements.contains(&node.address()) {
                    // It replaced two nodes, and so stands for neither.
                    origins.insert(node.address(), Origin::made());
                    continue;
                } else if known(node).is_some() {
                    continue;
                }
                replacements.insert(node.address());
            }
            let origin = Origin::of(lineage, known);
            origins.insert(node.address(), origin);
        }
        origins
    }
}

/// The origins of a version's nodes, as write-back asks for them. See [`Provenance::held_origins`].
pub(crate) struct HeldOrigins<'a> {
    provenance: &'a Provenance,
    changed: OnceCell<Option<AddressMap<Origin>>>,
}

impl HeldOrigins<'_> {
    /// Whether the version has the shape of its parse, and each node stands for the one in its place.
    pub(crate) fn changes_only_attributes(&self) -> bool {
        self.provenance.0.attribute_steps.is_some()
    }

    /// The parsed node whose source can spell `node`.
    pub(crate) fn source(&self, node: &Node) -> Option<SourceRef<'_>> {
        let own = self.provenance.parsed();
        match self.origin(node)? {
            Cow::Borrowed(origin) => origin.source(own),
            Cow::Owned(origin) => Some(SourceRef { parsed: own?, address: origin.parsed()? }),
        }
    }

    /// The `text` of a text node in parts, each with its source. There is one part unless it was joined.
    pub(crate) fn parts<'t>(
        &self,
        node: &Node,
        text: &'t str,
    ) -> Vec<(Option<SourceRef<'_>>, &'t str)> {
        let joined = match self.origin(node) {
            Some(Cow::Borrowed(origin)) => origin.parts_of(node),
            _ => Vec::new(),
        };
        let mut rest = text;
        let cut = joined.into_iter().map(|TextPart { origin, len }| {
            let part;
            (part, rest) = rest.split_at_checked(*len)?;
            Some((origin.source(self.provenance.parsed()), part))
        });
        let parts = cut.collect::<Option<Vec<_>>>().filter(|parts| !parts.is_empty());
        parts.unwrap_or_else(|| vec![(self.source(node), text)])
    }

    fn origin(&self, node: &Node) -> Option<Cow<'_, Origin>> {
        let Some(changed) = self.changed.get_or_init(|| self.provenance.deferred_origins()) else {
            return self.provenance.table().origin(self.provenance.parsed(), node.address());
        };
        let listed = changed.get(&node.address()).map(Cow::Borrowed);
        listed.or_else(|| self.provenance.origin_if_parsed(node).map(Cow::Owned))
    }
}
