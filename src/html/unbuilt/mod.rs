//! A version whose tree is built only when someone asks for it.
//!
//! Building every node takes about as long as the parse, and most rewrites look at few. So a page starts
//! as the parser's flat drafts. A rewrite finds its matches in them and notes what becomes of each as a
//! [`Step`], and the result is written back from those notes. Any other call builds the tree, and the
//! drafts are then freed.

mod candidates;
mod next_step;
mod nodes;
mod parse;
mod reshaping;
mod step;
mod tree;
mod write;

use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

pub(crate) use candidates::Candidate;
pub(crate) use next_step::NextStep;
use parse::Parse;
pub(crate) use reshaping::{Replay, Reshape};
use step::Step;

use super::Html;
use super::handle::{Built, Tree};
use super::unmarked_template::first_code;
use crate::parse::drafts::{Drafted, Drafts};
use crate::select::Selector;
use crate::syntax::Syntax;
use crate::tree::{Buffer, Dialect, Node};

pub(super) struct Unbuilt {
    pub(super) dialect: Dialect,
    pub(super) syntax: Option<Syntax>,
    pub(super) source: Buffer,
    built: OnceLock<Built>,
    /// What `built` will be made from, until it is.
    plan: Mutex<Option<Rewrites>>,
}

/// A parse, and the rewrites that lead from it to a version.
#[derive(Clone)]
struct Rewrites {
    parse: Arc<Parse>,
    steps: Steps,
    /// What the steps speak of. It is `None` if there are no steps.
    drafts: Option<Arc<Drafts>>,
}

/// The first is step 1, since the parse counts as 0.
type Steps = Arc<[Arc<Step>]>;

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Unbuilt {
    pub(super) fn of(drafted: Drafted) -> Unbuilt {
        Unbuilt::parsed(Parse::of(drafted))
    }

    pub(super) fn unread(source: Buffer, syntax: Option<Syntax>, skips_mark: bool) -> Unbuilt {
        Unbuilt::parsed(Parse::unread(source, syntax, skips_mark))
    }

    fn parsed(parse: Parse) -> Unbuilt {
        Unbuilt::new(Rewrites { parse: Arc::new(parse), steps: Steps::default(), drafts: None })
    }

    fn new(steps: Rewrites) -> Unbuilt {
        let Parse { dialect, syntax, ref source, .. } = *steps.parse;
        let source = source.clone();
        Unbuilt { dialect, syntax, source, built: OnceLock::new(), plan: Mutex::new(Some(steps)) }
    }

    #[inline]
    pub(super) fn built(&self) -> &Built {
        self.built.get_or_init(|| lock(&self.plan).take().expect("it is built once").build())
    }
}

impl Html {
    /// Whether this version's tree has yet to be built, as after a parse. The first call that needs
    /// it, such as [`Html::document`], then takes time in proportion to the page.
    pub fn is_unbuilt(&self) -> bool {
        matches!(self.tree(), Tree::Unbuilt(unbuilt) if unbuilt.built.get().is_none())
    }

    /// The matches of `selector` in document order, if they can be found with no tree. They are the nodes
    /// that it will have.
    pub(super) fn select_in_drafts(&self, selector: &Selector) -> Option<Vec<Node>> {
        // The markup in a `noscript` is only text to a search.
        let (mut step, candidates) = self.begin_search(selector, false)?;
        // Each match comes after those inside it, and is put before them. `outermost` has the matches that
        // are in no other so far, with their indexes.
        let (mut found, mut outermost) =
            (Vec::with_capacity(candidates.len()), Vec::<(&Candidate, usize)>::new());
        for candidate in &candidates {
            let node = step.kept_node(candidate)?;
            if selector.admits(&node) {
                let mut at = found.len();
                while let Some((_, inner)) =
                    outermost.pop_if(|(it, _)| step.is_inside(it, candidate))
                {
                    at = inner;
                }
                found.insert(at, node);
                outermost.push((candidate, at));
            }
        }
        Some(found)
    }

    /// [`first_code`] of the parsed `source`. All the unbuilt versions of a page share the answer.
    pub(super) fn first_code_in(&self, source: &str) -> Option<(Syntax, String)> {
        match self.steps() {
            Some(rewrites) => rewrites.parse.first_code.get_or_init(|| first_code(source)).clone(),
            None => first_code(source),
        }
    }

    /// False if no comment of this version has `word`, where that can be told with no tree.
    pub(crate) fn may_have_comment_with(&self, word: &str) -> bool {
        self.steps().is_none_or(|Rewrites { parse, steps, .. }| {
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
}
