//! A version whose tree is built only when someone asks for it.
//!
//! Building every node takes about as long as the parse, and most rewrites look at few. So a page from
//! the standard parser starts as that parser's flat drafts. A rewrite of attributes builds its matches
//! from them and notes their replacements as a [`Step`], and the result is written back from those
//! notes. Any other call builds the tree, around the nodes that exist, and the drafts are then freed.

use std::ops::Range;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use ahash::AHashSet;

use super::Html;
use super::handle::{Built, Tree};
use super::noscript::holds_markup_as_text;
use crate::parse::standard::DraftId;
use crate::parse::standard::read::Drafted;
use crate::provenance::{ParsedSource, Provenance, Record, Splice};
use crate::select::Selector;
use crate::syntax::Tag;
use crate::tree::{AddressMap, Buffer, Dialect, Node, Splicer};
use crate::write_back::{ChangedTag, Grain, WriteBack};

/// How many steps may lie between the drafts and a version. It keeps them all alive, and each match
/// of the next rewrite goes through them.
const MOST_STEPS: usize = 16;
/// The deepest tree to which a step is applied, since that recurses.
const MOST_LEVELS: usize = 100;

pub(super) struct Unbuilt {
    pub(super) dialect: Dialect,
    pub(super) source: Buffer,
    built: OnceLock<Built>,
    /// What `built` will be made from, until it is.
    plan: Mutex<Option<Steps>>,
}

/// A parse, and the rewrites that lead from it to a version.
#[derive(Clone)]
struct Steps {
    parse: Arc<Parse>,
    steps: Vec<Arc<Step>>,
}

struct Parse {
    /// `None` once the tree has been built.
    drafted: Mutex<Option<Drafted>>,
    built: OnceLock<Built>,
    source: Buffer,
    /// Where the start tag of each copy of a formatting element begins.
    copied_tags: Vec<usize>,
}

/// What one rewrite changed. The tree keeps its shape.
#[derive(Default)]
struct Step {
    replacements: Mutex<Replacements>,
    tags: Vec<(DraftId, ChangedTag<Node>)>,
    /// The new content of each `noscript` in which something changed.
    markup: Vec<Splice>,
}

/// The node that takes the place of each changed one, by the old one's address. Ancestors are added as
/// they are built, so that each is built once. The earlier steps and the parse keep the old nodes alive.
#[derive(Default)]
struct Replacements {
    by_address: AddressMap<Node>,
    /// The summary bits of the changed elements' tags.
    names: u64,
}

/// An element that a selector may match, or in whose markup it may.
pub(crate) struct Candidate {
    id: DraftId,
    parsed: Node,
    start: Option<usize>,
    /// The source of the markup, if it is a `noscript` that may hold matches.
    markup: Option<Range<usize>>,
}

/// A [`Step`] in the making.
pub(crate) struct NextStep {
    earlier: Steps,
    replacements: Replacements,
    tags: Vec<(DraftId, ChangedTag<Node>)>,
    markup: Vec<Splice>,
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
        Unbuilt::new(dialect, Steps { parse: Arc::new(parse), steps: Vec::new() })
    }

    fn new(dialect: Dialect, steps: Steps) -> Unbuilt {
        let source = steps.parse.source.clone();
        Unbuilt { dialect, source, built: OnceLock::new(), plan: Mutex::new(Some(steps)) }
    }

    #[inline]
    pub(super) fn built(&self) -> &Built {
        self.built.get_or_init(|| lock(&self.plan).take().expect("it is built once").build())
    }
}

impl Steps {
    fn build(self) -> Built {
        let parsed = self.parse.built.get_or_init(|| {
            Built::parsed(lock(&self.parse.drafted).take().expect("it is built once").finish())
        });
        if self.steps.is_empty() {
            return parsed.clone();
        }
        let root = self.apply(&parsed.root);
        let changes_only_attributes = self.steps.iter().all(|step| step.markup.is_empty());
        Built { provenance: parsed.provenance.in_same_shape(&root, changes_only_attributes), root }
    }

    /// What these steps made of a `parsed` node.
    fn apply(&self, parsed: &Node) -> Node {
        let mut node = parsed.clone();
        for step in &self.steps {
            node = lock(&step.replacements).of(&node).unwrap_or(node);
        }
        node
    }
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

impl Candidate {
    /// The markup that its `node` holds as text, if there may be matches in that.
    pub(crate) fn markup_in<'a>(&self, node: &'a Node) -> Option<&'a str> {
        self.markup.as_ref().and(node.children().first()?.as_text())
    }
}

impl NextStep {
    /// The node of `candidate` in the version that is being rewritten.
    pub(crate) fn node_before(&self, candidate: &Candidate) -> Node {
        self.earlier.apply(&candidate.parsed)
    }

    /// That node, with the changes made so far inside it.
    pub(crate) fn with_changed_children(&mut self, before: &Node) -> Node {
        self.replacements.of_children(before).unwrap_or_else(|| before.clone())
    }

    /// Gives a candidate other attributes.
    pub(crate) fn change_tag(&mut self, candidate: Candidate, before: &Node, new: Node) {
        self.replacements.insert(before, new.clone());
        self.tags.push((
            candidate.id,
            ChangedTag { start: candidate.start, old: candidate.parsed, new },
        ));
    }

    /// Gives a `noscript` other `markup`, which `new` holds.
    pub(crate) fn change_markup(
        &mut self,
        candidate: &Candidate,
        before: &Node,
        new: Node,
        markup: String,
    ) {
        self.replacements.insert(before, new);
        self.markup.extend(candidate.markup.clone().map(|range| Splice::new(range, markup)));
    }

    /// The version after `page`, on which this step began.
    pub(crate) fn finish(self, page: &Html) -> Html {
        let NextStep { mut earlier, replacements, tags, markup } = self;
        if replacements.by_address.is_empty() {
            return page.clone();
        }
        earlier.steps.push(Arc::new(Step { replacements: Mutex::new(replacements), tags, markup }));
        page.with_tree(Tree::Unbuilt(Arc::new(Unbuilt::new(page.dialect(), earlier))))
    }
}

impl Html {
    /// Whether this version's tree has yet to be built, as after a standard parse. The first call that
    /// needs it, such as [`Html::document`], then takes about as long as the parse did.
    pub fn is_unbuilt(&self) -> bool {
        matches!(self.tree(), Tree::Unbuilt(unbuilt) if unbuilt.built.get().is_none())
    }

    fn steps(&self) -> Option<Steps> {
        match self.tree() {
            Tree::Unbuilt(unbuilt) if !self.is_cleaned() => lock(&unbuilt.plan).clone(),
            _ => None,
        }
    }

    /// Begins a rewrite of the matches of `selector` without the tree, if that can be done. Each
    /// candidate comes after those inside it.
    pub(crate) fn begin_step(&self, selector: &Selector) -> Option<(NextStep, Vec<Candidate>)> {
        let earlier =
            self.steps().filter(|own| own.steps.len() < MOST_STEPS && selector.is_local())?;
        let mut drafted = lock(&earlier.parse.drafted);
        let Drafted { drafts, built, .. } =
            drafted.as_mut().filter(|it| it.depth <= MOST_LEVELS)?;

        let names = selector.name_summary();
        let changed = earlier.steps.iter().flat_map(|step| &step.tags);
        let changed = changed.filter(|(_, tag)| tag.old.tag().summary_bit() & names != 0);
        let changed: AHashSet<DraftId> = changed.map(|(id, _)| *id).collect();
        let names = names | Tag::Noscript.summary_bit() | Tag::Selectedcontent.summary_bit();
        let mut found = Vec::new();
        for element in drafts.elements(|tag| tag.summary_bit() & names != 0) {
            let tag = element.tag();
            let may_match = selector.may_match(tag, &|name| element.attribute(name))
                || (!changed.is_empty() && changed.contains(&element.id));
            let markup = match (tag, element.only_text()) {
                // The parser fills it with a copy of an option, as attributes decide.
                (Tag::Selectedcontent, _) => return None,
                // Their attributes may come from several tags, and their nodes are the whole tree.
                (Tag::Html | Tag::Body, _)
                    if may_match
                        || (drafts.has_merged_attributes() && selector.may_match_tag(tag)) =>
                {
                    return None;
                }
                (Tag::Noscript, Some((text, range))) if selector.may_match_in(text) => Some(range?),
                _ => None,
            };
            if may_match || markup.is_some() {
                found.push((element, markup));
            }
        }
        let candidates = found.into_iter().map(|(element, markup)| {
            let parsed = element.build(built);
            let markup = markup.filter(|_| holds_markup_as_text(&parsed, self.dialect()));
            Candidate { id: element.id, parsed, start: element.start(), markup }
        });
        let candidates: Vec<_> = candidates.collect();
        drop(drafted);
        let replacements =
            Replacements { by_address: AddressMap::with_capacity(candidates.len()), names: 0 };
        let tags = Vec::with_capacity(candidates.len());
        Some((NextStep { earlier, replacements, tags, markup: Vec::new() }, candidates))
    }

    /// The source with no tree, and the splices that give this version exactly. `None` if that takes the
    /// tree, or if there is one already.
    pub(super) fn unbuilt_splices(&self) -> Option<(ParsedSource, Vec<Splice>)> {
        let Steps { parse, steps } = self.steps()?;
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
        splices.sort_by_key(|splice| splice.range.start);
        Some((parsed, splices))
    }
}
