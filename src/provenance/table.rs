//! One version's side table.

use std::sync::{Mutex, OnceLock, PoisonError};

use triomphe::Arc;

use super::ledger::Ledger;
use super::{Identity, Origin, Reading, Record, Span};
use crate::tree::{Address, AddressMap, AddressSet, Derivations, Lineage, Node};

/// What is known about the nodes of one version. It answers for no others.
#[derive(Clone)]
pub(crate) struct Provenance {
    pub(super) reading: Option<Arc<Reading>>,
    pub(super) ledger: Lazy,
}

#[derive(Clone)]
pub(super) enum Lazy {
    Ready(Ledger),
    /// Most results are written out and dropped with no question asked, so the first step away
    /// from a parse is only noted. Later steps are not: each would keep the version before it.
    Noted(Arc<Noted>),
}

pub(super) struct Noted {
    step: Mutex<Option<(Node, Derivations)>>,
    pub(super) ledger: OnceLock<Ledger>,
}

impl Provenance {
    /// The provenance of a reading's own tree.
    pub(crate) fn of_reading(reading: Reading) -> Provenance {
        if reading.source().len() > Reading::MAX_BYTES {
            return Provenance::without_source(reading.root());
        }
        Provenance { reading: Some(Arc::new(reading)), ledger: Lazy::Ready(Ledger::default()) }
    }

    /// The provenance of a tree that was not parsed here.
    pub(crate) fn without_source(root: &Node) -> Provenance {
        Provenance::noted(None, root, Derivations::default())
    }

    /// The provenance of `after`, which `derivations` made from this version's root `before`.
    pub(crate) fn derive(
        &self,
        before: &Node,
        after: &Node,
        derivations: Derivations,
    ) -> Provenance {
        if Node::ptr_eq(before, after) && derivations.is_empty() {
            self.clone()
        } else if self.is_pristine() {
            Provenance::noted(self.reading.clone(), after, derivations)
        } else {
            let ledger = self.advance(self.ledger(), Some(before), after, &derivations);
            Provenance { reading: self.reading.clone(), ledger: Lazy::Ready(ledger) }
        }
    }

    /// The provenance of `after`, which a pass made from a version with the provenance `input`.
    ///
    /// With the pass's `previous` output, only the nodes that are new since then are asked their
    /// `origin`. The result lists every node, so the next input may be of another reading.
    pub(crate) fn rederive(
        input: &Provenance,
        previous: Option<(&Provenance, &Node)>,
        after: &Node,
        origin: impl Fn(&Node) -> Option<Origin>,
    ) -> Provenance {
        let (ledger, before) = previous
            .map_or((Ledger::starting_from(None), None), |(previous, root)| {
                (previous.ledger().clone(), Some(root))
            });
        let newcomer = |node: &Node| origin(node).unwrap_or_else(Origin::made);
        let ledger = ledger.advance(None, (before, after), AddressMap::default(), newcomer);
        Provenance { reading: input.reading.clone(), ledger: Lazy::Ready(ledger) }
    }

    /// Whether each node that both versions hold has the same place in the source in both.
    pub(crate) fn agrees_with(&self, other: &Provenance) -> bool {
        let place = |table: &Provenance, address| {
            table.ledger().get(table.reading(), address).map(|entry| entry.origin)
        };
        let agree = |address| match (place(self, address), place(other, address)) {
            (Some(a), Some(b)) => a.parsed() == b.parsed() && a.pieces() == b.pieces(),
            _ => true,
        };
        self.ledger().differences(other.ledger()).is_some_and(|mut addresses| addresses.all(agree))
    }

    /// The parse or splice that this version descends from.
    pub(crate) fn reading(&self) -> Option<&Reading> {
        self.reading.as_deref()
    }

    /// Whether this version is its reading's own tree, with nothing done to it.
    pub(crate) fn is_pristine(&self) -> bool {
        matches!(&self.ledger, Lazy::Ready(ledger) if ledger.is_pristine())
    }

    /// What `node` stands for; `None` if this version does not hold it.
    pub(crate) fn origin(&self, node: &Node) -> Option<Origin> {
        Some(self.ledger().get(self.reading(), node.address())?.origin)
    }

    /// [`Provenance::origin`], for a caller that asks only about nodes which this version holds.
    /// If its step is still only noted, that spares counting which nodes those are.
    pub(crate) fn held_origins(&self) -> impl Fn(&Node) -> Option<Origin> {
        let as_parsed = |node: &Node| self.as_parsed(node);
        let derived = match &self.ledger {
            Lazy::Ready(_) => None,
            Lazy::Noted(noted) => {
                let step = noted.step.lock().unwrap_or_else(PoisonError::into_inner);
                step.as_ref().map(|(_, derivations)| origins(derivations, as_parsed))
            }
        };
        move |node| match &derived {
            Some(derived) => derived.get(&node.address()).cloned().or_else(|| as_parsed(node)),
            None => self.origin(node),
        }
    }

    /// The address of the parsed node that `node` stands for.
    pub(crate) fn parsed_origin(&self, node: &Node) -> Option<Address> {
        self.origin(node)?.parsed()
    }

    /// The record of the parsed node that `node` stands for.
    pub(crate) fn record(&self, node: &Node) -> Option<Record> {
        let reading = self.reading()?;
        reading.record(if self.is_pristine() { node.address() } else { self.parsed_origin(node)? })
    }

    pub(crate) fn span(&self, node: &Node) -> Option<Span> {
        Some(self.reading()?.source().span(self.record(node)?.range()?))
    }

    pub(crate) fn identity(&self, node: &Node) -> Option<Identity> {
        match self.origin(node)? {
            Origin::Parsed(address) => self.reading()?.identity(address),
            Origin::Made(number) => Some(Identity::Made(number)),
            Origin::Joined(pieces) => Some(Identity::Made(pieces.header.header)),
        }
    }

    /// The origin of `node` if it is one of the reading's own.
    fn as_parsed(&self, node: &Node) -> Option<Origin> {
        self.reading()?.identity(node.address()).map(|_| Origin::Parsed(node.address()))
    }

    fn noted(reading: Option<Arc<Reading>>, after: &Node, derivations: Derivations) -> Provenance {
        let step = Mutex::new(Some((after.clone(), derivations)));
        Provenance {
            reading,
            ledger: Lazy::Noted(Arc::new(Noted { step, ledger: OnceLock::new() })),
        }
    }

    pub(super) fn ledger(&self) -> &Ledger {
        let noted = match &self.ledger {
            Lazy::Ready(ledger) => return ledger,
            Lazy::Noted(noted) => noted,
        };
        noted.ledger.get_or_init(|| {
            let before = self.reading().map(Reading::root);
            let start = Ledger::starting_from(self.reading());
            match noted.step.lock().unwrap_or_else(PoisonError::into_inner).take() {
                Some((after, derivations)) => self.advance(&start, before, &after, &derivations),
                None => start,
            }
        })
    }

    fn advance(
        &self,
        ledger: &Ledger,
        before: Option<&Node>,
        after: &Node,
        derivations: &Derivations,
    ) -> Ledger {
        let reading = self.reading();
        // A parsed node that was cut from an earlier version has its span back when pasted.
        let as_parsed = |node: &Node| self.as_parsed(node);
        let held = |node: &Node| {
            ledger
                .get(reading, node.address())
                .map(|entry| entry.origin)
                .or_else(|| as_parsed(node))
        };
        let newcomer = |node: &Node| as_parsed(node).unwrap_or_else(Origin::made);
        ledger.advance(reading, (before, after), origins(derivations, held), newcomer)
    }
}

/// The origin of each node that `derivations` lists, given those of the nodes that it started from.
fn origins(
    derivations: &Derivations,
    held: impl Fn(&Node) -> Option<Origin>,
) -> AddressMap<Origin> {
    let mut origins = AddressMap::with_capacity(derivations.log().len());
    let mut replacements = AddressSet::default();
    for (node, lineage) in derivations.log() {
        let known = |node: &Node| origins.get(&node.address()).cloned().or_else(|| held(node));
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
