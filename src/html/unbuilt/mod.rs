//! A version whose tree is built only when someone asks for it.
//!
//! Building every node takes about as long as the parse, and most rewrites look at few. So a page from
//! the standard parser starts as that parser's flat drafts. A rewrite builds its matches from them and
//! notes what becomes of each as a [`Rewrite`], and the result is written back from those notes. Any other
//! call builds the tree, around the nodes that exist, and the drafts are then freed.

mod next_step;
mod reshaping;

use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use reshaping::Reshaping;
pub(crate) use reshaping::{Replay, Reshape};

use super::Html;
use super::handle::{Built, Tree};
use crate::parse::standard::DraftId;
use crate::parse::standard::read::Drafted;
use crate::provenance::{ParsedSource, Provenance, Reach, Record, Splice};
use crate::tree::{AddressMap, Buffer, Derivations, Dialect, Lineage, Node, Splicer, lockstep};
use crate::write_back::{ChangedTag, Grain, WriteBack, with_line_ends_of};

pub(super) struct Unbuilt {
    pub(super) dialect: Dialect,
    pub(super) source: Buffer,
    built: OnceLock<Built>,
    /// What `built` will be made from, until it is.
    plan: Mutex<Option<Rewrites>>,
}

/// A parse, and the rewrites that lead from it to a version.
#[derive(Clone)]
struct Rewrites {
    parse: Arc<Parse>,
    steps: Vec<Arc<Rewrite>>,
}

struct Parse {
    /// `None` once the tree has been built.
    drafted: Mutex<Option<Drafted>>,
    built: OnceLock<Built>,
    source: Buffer,
    /// Where the start tag of each copy of a formatting element begins.
    copied_tags: Vec<usize>,
}

/// What one rewrite changed.
struct Rewrite {
    replacements: Mutex<Replacements>,
    tags: Vec<(DraftId, ChangedTag<Node>)>,
    /// The new content of each `noscript` in which something changed.
    markup: Vec<Splice>,
    /// What came and went after those changes, with the way to make that in a tree.
    reshaping: Option<(Reshaping, Replay)>,
    /// The tree after this step, if it or an earlier one has a reshaping. Later versions share it.
    built: OnceLock<Built>,
}

/// The node that takes the place of each changed one, by the old one's address. Ancestors are added as
/// they are built, so that each is built once. The earlier steps and the parse keep the old nodes alive.
#[derive(Default)]
struct Replacements {
    by_address: AddressMap<Node>,
    /// The summary bits of the changed elements' tags.
    names: u64,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Unbuilt {
    pub(super) fn of(mut drafted: Drafted) -> Unbuilt {
        let (source, dialect) = (drafted.drafts.source().clone(), drafted.drafts.dialect());
        let copied_tags = std::mem::take(&mut drafted.copied_tags);
        let parse = Parse {
            drafted: Mutex::new(Some(drafted)),
            built: OnceLock::new(),
            source,
            copied_tags,
        };
        Unbuilt::new(dialect, Rewrites { parse: Arc::new(parse), steps: Vec::new() })
    }

    fn new(dialect: Dialect, steps: Rewrites) -> Unbuilt {
        let source = steps.parse.source.clone();
        Unbuilt { dialect, source, built: OnceLock::new(), plan: Mutex::new(Some(steps)) }
    }

    #[inline]
    pub(super) fn built(&self) -> &Built {
        self.built.get_or_init(|| lock(&self.plan).take().expect("it is built once").build())
    }
}

impl Rewrites {
    fn build(self) -> Built {
        let parsed = self.parse.built.get_or_init(|| {
            Built::parsed(lock(&self.parse.drafted).take().expect("it is built once").finish())
        });
        let reshaping = self.steps.iter().position(|step| step.reshaping.is_some());
        let (same_shape, later) = self.steps.split_at(reshaping.unwrap_or(self.steps.len()));
        let mut built = parsed.clone();
        if !same_shape.is_empty() {
            built.root = apply(same_shape, &parsed.root);
            let changes_only_attributes = same_shape.iter().all(|step| step.markup.is_empty());
            built.provenance =
                parsed.provenance.in_same_shape(&built.root, changes_only_attributes);
        }
        later
            .iter()
            .fold(built, |before, step| step.built.get_or_init(|| step.build(before)).clone())
    }
}

impl Rewrite {
    fn build(&self, mut built: Built) -> Built {
        if let Some(root) = lock(&self.replacements).of(&built.root) {
            let mut derivations = Derivations::default();
            for pair in lockstep(&built.root, &root) {
                derivations.record(pair.new, Lineage::From(pair.old.clone()));
            }
            let roots = (&built.root, &root);
            let provenance =
                built.provenance.derive(roots, derivations, Vec::new(), Reach::Anything);
            built = Built { root, provenance };
        }
        match &self.reshaping {
            Some((_, replay)) => replay(&Html::new(Tree::Built(built))).built().clone(),
            None => built,
        }
    }
}

/// What `steps` made of a `parsed` node in which nothing came or went.
fn apply(steps: &[Arc<Rewrite>], parsed: &Node) -> Node {
    let mut node = parsed.clone();
    for step in steps {
        node = lock(&step.replacements).of(&node).unwrap_or(node);
    }
    node
}

impl Replacements {
    /// `None` if nothing in `node` changed.
    fn of(&mut self, node: &Node) -> Option<Node> {
        if node.name_summary() & self.names == 0 {
            return None;
        } else if let Some(new) = self.by_address.get(&node.address()) {
            return Some(new.clone());
        }
        self.of_children(node)
    }

    /// `node` around the replacements of its children; `None` if they have none.
    fn of_children(&mut self, node: &Node) -> Option<Node> {
        let (mut rest, mut splicer) = (node.children().search_from(0), None);
        while let Some((index, child)) = rest.next_holding(self.names) {
            if let Some(new) = self.of(child) {
                let splicer = splicer.get_or_insert_with(|| Splicer::new(node));
                splicer.remove(index..index + 1);
                splicer.add([new]);
            }
        }
        let new = splicer?.finish();
        self.by_address.insert(node.address(), new.clone());
        Some(new)
    }

    fn insert(&mut self, old: &Node, new: Node) {
        self.names |= old.tag().summary_bit();
        self.by_address.insert(old.address(), new);
    }
}

impl Html {
    /// Whether this version's tree has yet to be built, as after a standard parse. The first call that
    /// needs it, such as [`Html::document`], then takes about as long as the parse did.
    pub fn is_unbuilt(&self) -> bool {
        matches!(self.tree(), Tree::Unbuilt(unbuilt) if unbuilt.built.get().is_none())
    }

    /// False if no comment of this version has `word`, where that can be told with no tree.
    pub(crate) fn may_have_comment_with(&self, word: &str) -> bool {
        self.steps().is_none_or(|Rewrites { parse, steps }| {
            let reshapings = steps.iter().filter_map(|step| step.reshaping.as_ref());
            let inserted = reshapings.flat_map(|(own, _)| &own.list).map(|own| &*own.splice.text);
            let finder = memchr::memmem::Finder::new(word);
            inserted.chain([&*parse.source]).any(|text| finder.find(text.as_bytes()).is_some())
        })
    }

    fn steps(&self) -> Option<Rewrites> {
        match self.tree() {
            Tree::Unbuilt(unbuilt) if !self.is_cleaned() => lock(&unbuilt.plan).clone(),
            _ => None,
        }
    }

    /// The source with no tree, and the splices that give this version exactly. `None` if that takes the
    /// tree, or if there is one already.
    pub(super) fn unbuilt_splices(&self) -> Option<(ParsedSource, Vec<Splice>)> {
        let Rewrites { parse, steps } = self.steps()?;
        let empty = Node::document([""; 0]).with_dialect(self.dialect());
        let parsed =
            ParsedSource::new(empty.clone(), parse.source.clone(), vec![Record::new(0..0)]);

        // The latest change of an element has all its attributes, so it comes first and alone stays.
        let mut tags: Vec<_> = steps.iter().rev().flat_map(|step| &step.tags).collect();
        tags.sort_by_key(|(id, _)| id.index());
        tags.dedup_by_key(|(id, _)| *id);
        let mut markup: Vec<_> = steps.iter().rev().flat_map(|step| &step.markup).collect();
        markup.sort_by_key(|splice| splice.range.start);
        markup.dedup_by_key(|splice| splice.range.start);

        let provenance = Provenance::without_source(&empty);
        let origins = provenance.held_origins();
        let tags = tags.into_iter().map(|(_, tag)| tag.as_ref());
        let mut splices = WriteBack::new(&empty, &parsed, &origins).tags(
            tags,
            &parse.copied_tags,
            Grain::Values,
        )?;
        for splice in markup {
            let line_ends = |text: &str| text.matches(['\n', '\r']).count();
            if line_ends(&splice.text) != line_ends(&parse.source[splice.range.clone()]) {
                return None;
            }
            splices.push(splice.clone());
        }
        let reshapings = steps.iter().filter_map(|step| step.reshaping.as_ref());
        let mut reshaped: Vec<_> = reshapings.flat_map(|(own, _)| &own.list).collect();
        reshaped.sort_by_key(|own| own.leads);
        for Splice { range, text, .. } in reshaped.into_iter().map(|own| &own.splice) {
            let text = Some(with_line_ends_of(&parsed, text)).filter(|it| !it.ends_with('\r'))?;
            splices.push(Splice::new(range.clone(), text));
        }
        splices.sort_by_key(|splice| (splice.range.start, splice.range.end));
        // An element may have been changed, and then removed with an ancestor.
        splices.dedup_by(|later, earlier| later.range.start < earlier.range.end);
        Some((parsed, splices))
    }
}
